//! What is fixed when an engine is built, and whether an instance fits it.

use serde::{Deserialize, Serialize};

use super::error::within;
use super::kind::MAX_COST_BITS;
use super::settings::texts;
use super::{
    Architecture, ChipSearch, Kind, Needs, Replacement, RuleError, RuleParameters, Settings,
    Wiring, bits,
};
use crate::protocol::{Register, registers};

/// All that is fixed in an engine's hardware. The engine reports it over its bus.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
pub struct Build {
    /// What it solves.
    pub problem: Kind,
    /// The most cities or facilities.
    pub size: u32,
    /// Pipelines that build solutions side by side.
    pub lanes: u32,
    /// Lanes that share one copy of the large tables.
    pub share: u32,
    /// The width of a distance or matrix entry.
    pub entry_bits: u32,
    /// The width of a solution's cost.
    pub cost_bits: u32,
    /// Whether it holds asymmetric instances too.
    pub asymmetric: bool,
    /// Whether it has the logic for `q0` above 0.
    pub greedy: bool,
    /// Whether a lane for tours keeps an ant's visited cities as one word. That saves a block RAM
    /// for each slot, and takes logic in proportion to the size.
    pub visited_word: bool,
    /// The rule's fixed parameters.
    #[serde(flatten)]
    pub wiring: Wiring,
}

impl std::fmt::Display for Build {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        let (size, items, lanes) = (self.size, self.problem.items(), self.lanes);
        let plural = if lanes == 1 { "" } else { "s" };
        let kind = match self.wiring.search {
            ChipSearch::None => "",
            ChipSearch::ThreeOpt => "search ",
            ChipSearch::Tabu => "tabu ",
        };
        write!(f, "up to {size} {items} in {lanes} {kind}lane{plural}")
    }
}

impl Settings {
    /// The settings that describe `build`, with default run-time parameters.
    ///
    /// # Panics
    /// If `build` fails [`Build::check`].
    pub fn of(build: &Build) -> Self {
        build.settings(&[]).expect("the build is in range")
    }
}

/// The widths of a description's fields, word by word and lowest first.
const FIELDS: [&[u32]; 4] = [
    &[2, 14, 8, 8],
    &[8, 8, 1, 1, 1, 1, 4, 4, 4],
    &[16, 16],
    &[8, 8, 16],
];

impl Build {
    /// Raised by each release whose engines differ from the last one's in a result or a cycle.
    pub const REVISION: u32 = 1;

    /// The smallest engine that meets `needs` and the options in `settings`.
    pub fn new(needs: Needs, settings: &Settings) -> Result<Self, RuleError> {
        let (sizing, parameters) = (settings.sizing, settings.parameters);
        let entry_bits = sizing.entry_bits.unwrap_or(needs.entry_bits);
        let mut build = Self {
            problem: needs.problem,
            size: needs.size,
            lanes: sizing.lanes,
            share: sizing.share.min(sizing.lanes),
            entry_bits,
            cost_bits: sizing.cost_bits.unwrap_or(needs.cost_bits.max(entry_bits)),
            asymmetric: sizing.asymmetric.unwrap_or(needs.asymmetric),
            greedy: sizing.greedy.unwrap_or(parameters.greedy_chances() > 0),
            visited_word: sizing.visited_word.unwrap_or(false),
            wiring: parameters.wiring,
        };
        build.wiring = build.effective(build.wiring);
        build.check()?;
        Ok(build)
    }

    /// Checks every range.
    pub fn check(&self) -> Result<(), RuleError> {
        self.problem.check_size(self.size as usize)?;
        self.wiring.search.check_size(self.size)?;
        self.settings(&[])?;
        within("share", self.share, 1..=self.lanes)?;
        within("cost_bits", self.cost_bits, self.entry_bits..=MAX_COST_BITS)
    }

    /// The settings that describe this engine, but for `overrides`.
    pub fn settings(&self, overrides: &[(String, String)]) -> Result<Settings, RuleError> {
        let built = texts(self).filter(|(name, _)| name != "problem" && name != "size");
        Settings::with(self.problem, built.chain(overrides.iter().cloned()))
    }

    /// Says why this engine cannot run such an instance with such parameters, if it cannot.
    pub(crate) fn admits(
        &self,
        needs: Needs,
        parameters: &RuleParameters,
    ) -> Result<(), RuleError> {
        let word = |what: &str, name: &str, needed: u32, built: u32| {
            format!("{what} needs {needed} bits and would overflow this engine's {name}={built}")
        };
        self.problem.admits(needs.problem)?;
        let cause = if parameters.wiring.search != self.wiring.search {
            let (name, _) = ChipSearch::ALL[self.wiring.search as usize];
            format!("this engine is built with search={name}")
        } else if needs.size > self.size {
            let items = self.problem.items();
            format!(
                "the instance needs {} {items} and this engine holds {}",
                needs.size, self.size
            )
        } else if needs.entry_bits > self.entry_bits
            && self.architecture() == Architecture::ThreeOpt
        {
            let (needed, held) = (needs.entry_bits, self.entry_bits);
            format!(
                "the coordinates span {} bits, and this engine's have {}; build one with \
                 entry_bits={needed}, or scale them onto its grid with grid_bits={1}",
                needed - 1,
                held - 1
            )
        } else if needs.entry_bits > self.entry_bits {
            word(
                "the largest entry",
                "entry_bits",
                needs.entry_bits,
                self.entry_bits,
            )
        } else if needs.cost_bits > self.cost_bits {
            word(
                "a solution's cost",
                "cost_bits",
                needs.cost_bits,
                self.cost_bits,
            )
        } else if needs.asymmetric && !self.asymmetric {
            let or = match self.architecture() {
                Architecture::Tabu => ", or one whose diagonals both vary,",
                _ => "",
            };
            format!("an asymmetric instance{or} needs an engine built with asymmetric=true")
        } else if parameters.greedy_chances() > 0 && !self.greedy {
            "q0 above 0 needs an engine built with greedy=true".into()
        } else if self.effective(parameters.wiring) != self.wiring {
            let built = Settings::of(self);
            let mut wanted = built;
            wanted.parameters.wiring = self.effective(parameters.wiring);
            let (built, wanted) = (built.named(), wanted.named());
            let differing = built
                .iter()
                .filter(|(name, value)| wanted[*name] != **value);
            let differing: Vec<_> = differing
                .map(|(name, value)| format!("{name}={value}"))
                .collect();
            format!("this engine is built with {}", differing.join(", "))
        } else {
            return Ok(());
        };
        Err(RuleError::DoesNotFit(cause))
    }

    /// `wiring` with no more depth than this engine has cities.
    fn effective(&self, wiring: Wiring) -> Wiring {
        let depth = wiring.depth.min(self.size.saturating_sub(1));
        Wiring { depth, ..wiring }
    }

    pub(crate) fn architecture(&self) -> Architecture {
        Architecture::of(self.problem, self.wiring.search)
    }

    /// The places from which solutions reach the shell: each lane, or each ring of search lanes.
    pub(crate) fn stations(&self) -> u32 {
        match self.architecture() {
            Architecture::ThreeOpt => self.lanes.div_ceil(self.share),
            Architecture::Tsp | Architecture::Qap | Architecture::Tabu => self.lanes,
        }
    }

    /// Whether it answers at this register's address.
    pub fn has_register(&self, register: Register) -> bool {
        match register {
            registers::METRIC => self.architecture() == Architecture::ThreeOpt,
            registers::SWAPS | registers::TENURE => self.architecture() == Architecture::Tabu,
            _ => true,
        }
    }

    /// The width of a city's or a location's number.
    pub fn item_bits(&self) -> u32 {
        bits(u64::from(self.size).saturating_sub(1))
    }

    /// The words in which the engine describes itself.
    pub fn description(&self) -> [u32; 4] {
        let w = &self.wiring;
        let fields: [&[u32]; 4] = [
            &[self.problem as u32, self.size, self.lanes, self.share],
            &[
                self.entry_bits,
                self.cost_bits,
                self.asymmetric.into(),
                self.greedy.into(),
                self.visited_word.into(),
                w.elite.into(),
                w.members,
                w.replacement as u32,
                w.search as u32,
            ],
            &[w.member_weight, w.elite_weight],
            &[w.neighbours, w.eta_bits, w.depth],
        ];
        std::array::from_fn(|word| {
            let fields = fields[word].iter().zip(FIELDS[word]).rev();
            fields.fold(0, |packed, (value, width)| packed << width | value)
        })
    }

    /// Tells this engine from every other, and from other revisions of the hardware: the FNV-1a
    /// hash of the description and the revision.
    pub fn identifier(&self) -> u32 {
        self.identifier_in(Self::REVISION)
    }

    pub(crate) fn identifier_in(&self, revision: u32) -> u32 {
        let description = self.description().into_iter().flat_map(u32::to_le_bytes);
        let bytes = description.chain(revision.to_le_bytes());
        bytes.fold(0x811c_9dc5, |hash, byte| {
            (hash ^ u32::from(byte)).wrapping_mul(0x0100_0193)
        })
    }

    /// The build that describes itself with `words`.
    pub(crate) fn from_description(words: [u32; 4]) -> Result<Self, RuleError> {
        let mut fields = words
            .into_iter()
            .zip(FIELDS)
            .flat_map(|(mut word, widths)| {
                widths.iter().map(move |width| {
                    let field = word & ((1 << width) - 1);
                    word >>= width;
                    field
                })
            });
        let mut next = || fields.next().unwrap_or_default();
        let unknown = || RuleError::Mismatch("the engine's description is not one of ours".into());
        let build = Self {
            problem: *Kind::ALL.get(next() as usize).ok_or_else(unknown)?,
            size: next(),
            lanes: next(),
            share: next(),
            entry_bits: next(),
            cost_bits: next(),
            asymmetric: next() == 1,
            greedy: next() == 1,
            visited_word: next() == 1,
            wiring: Wiring {
                elite: next() == 1,
                members: next(),
                replacement: *Replacement::ALL.get(next() as usize).ok_or_else(unknown)?,
                search: ChipSearch::ALL.get(next() as usize).ok_or_else(unknown)?.1,
                member_weight: next(),
                elite_weight: next(),
                neighbours: next(),
                eta_bits: next(),
                depth: next(),
            },
        };
        build.check().map(|()| build)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn general(size: u32) -> Needs {
        Needs::general(Kind::Tsp, size, None).unwrap()
    }

    #[test]
    fn a_description_holds_the_whole_build() {
        let mut settings = Settings::new(Kind::Tsp);
        let largest = "lanes=64 share=63 members=8 neighbours=16 elite_weight=1024 q0=1 \
            replacement=age-probability cost_bits=48 entry_bits=32 eta_bits=8 asymmetric=true \
            visited_word=true";
        for (name, value) in largest.split(' ').filter_map(|pair| pair.split_once('=')) {
            settings.set(name, value).unwrap();
        }
        let build = Build::new(general(4096), &settings).unwrap();
        assert_eq!(Build::from_description(build.description()), Ok(build));
        assert!(Build::from_description([0; 4]).is_err());
    }

    #[test]
    fn a_refusal_names_what_does_not_fit() {
        let settings = Settings::new(Kind::Tsp);
        let build = Build::new(general(100), &settings).unwrap();
        let refusal = |needs, parameters| build.admits(needs, &parameters).unwrap_err().to_string();
        let mut parameters = settings.parameters;
        assert_eq!(build.admits(general(7), &parameters), Ok(()));
        assert!(refusal(general(101), parameters).contains("101 cities"));
        let wide = Needs {
            cost_bits: 30,
            ..general(7)
        };
        assert!(refusal(wide, parameters).contains("overflow this engine's cost_bits=23"));
        parameters.wiring.members = 3;
        assert!(refusal(general(7), parameters).ends_with("built with members=2"));
    }
}
