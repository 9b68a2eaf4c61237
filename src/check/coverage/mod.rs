//! What a check against Verilog has exercised and compared, and what it has not.

mod tally;

use serde::Serialize;

use crate::cosim::Inventory;
pub use tally::Group;
pub(crate) use tally::Tally;

/// The names in a list of the summary. The JSON has them all.
const SHOWN: usize = 6;

/// How far a check against Verilog reached.
#[derive(Debug, Clone, PartialEq, Eq, Serialize)]
pub struct Coverage {
    /// The bus through which the engine was driven.
    pub bus: &'static str,
    /// The cycles that were found equal.
    pub cycles: u64,
    /// What the check was doing at the first difference.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub during: Option<&'static str>,
    /// What the engine was made to do. Empty after a difference.
    pub goals: Vec<Share>,
    /// Which bits were seen both as 0 and as 1.
    pub toggles: Toggles,
    /// Whether only the top's ports were compared.
    pub ports_only: bool,
    /// The registers, ports and instances that the Verilog no longer has under their names.
    pub absent: Vec<String>,
    /// The files of the user's folder.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub files: Option<Inventory>,
}

/// The goals of one kind.
#[derive(Debug, Clone, PartialEq, Eq, Serialize)]
pub struct Share {
    /// Their kind.
    pub group: Group,
    /// How many were met.
    pub exercised: usize,
    /// How many there are.
    pub of: usize,
    /// Those that were not met.
    pub never: Vec<String>,
}

/// The toggle coverage of the registers and of the top's ports.
#[derive(Debug, Clone, Default, PartialEq, Eq, Serialize)]
pub struct Toggles {
    /// The bits that took both values.
    pub toggled: u64,
    /// All bits that were compared.
    pub bits: u64,
    /// The signals that have other bits.
    pub never: Vec<Still>,
}

/// A signal with bits that never changed.
#[derive(Debug, Clone, PartialEq, Eq, Serialize)]
pub struct Still {
    /// Its path.
    pub signal: String,
    /// Those bits, counted through all its elements.
    pub bits: Vec<u32>,
    /// All its bits.
    pub of: u32,
}

impl Coverage {
    /// Adds what the simulation of the serial link around this engine has reached.
    pub(super) fn add_link(&mut self, link: Self) {
        (self.bus, self.absent, self.files) = (link.bus, link.absent, link.files);
        if self.during.is_some() {
            return;
        }
        self.cycles += link.cycles;
        self.toggles.toggled += link.toggles.toggled;
        self.toggles.bits += link.toggles.bits;
        self.toggles.never.extend(link.toggles.never);
        for more in link.goals.into_iter().filter(|at| at.group == Group::Bus) {
            if let Some(share) = self.goals.iter_mut().find(|at| at.group == Group::Bus) {
                share.exercised += more.exercised;
                share.of += more.of;
                share.never.extend(more.never);
            }
        }
    }

    /// The rows of a summary, each with its heading.
    pub fn rows(&self) -> Vec<(&'static str, String)> {
        let mut rows = Vec::new();
        rows.extend(self.during.map(|during| ("during", during.into())));
        let (bus, cycles) = (self.bus, self.cycles);
        let way = match bus {
            "uart" => "the serial link, and the engine's own bus behind it".into(),
            _ => format!("the {bus} bus"),
        };
        rows.push(("driven", format!("for {cycles} cycles, through {way}")));
        if self.during.is_none() {
            self.add_shares(&mut rows);
        }
        if self.ports_only {
            rows.push(("left out", "all but the top's ports".into()));
        }
        if !self.absent.is_empty() {
            let names = some(self.absent.iter().map(String::as_str));
            rows.push((
                "left out",
                format!("what the Verilog no longer has: {names}"),
            ));
        }
        if let Some(files) = &self.files {
            rows.push(("files", format!("{} checked", files.checked.len())));
            let others = files.passed_over.iter();
            rows.extend(others.map(|at| ("unchecked", format!("{}: {}", at.file, at.reason))));
        }
        rows
    }

    fn add_shares(&self, rows: &mut Vec<(&'static str, String)>) {
        let count = |at: &Share| format!("{} of {} {}", at.exercised, at.of, at.group.name());
        for shares in self.goals.chunks(4) {
            rows.push((
                "exercised",
                Vec::from_iter(shares.iter().map(count)).join(", "),
            ));
        }
        let Toggles {
            toggled,
            bits,
            never,
        } = &self.toggles;
        rows.push((
            "toggled",
            format!("{toggled} of {bits} bits of registers and outer ports"),
        ));
        for share in self.goals.iter().filter(|share| !share.never.is_empty()) {
            rows.push(("never", some(share.never.iter().map(String::as_str))));
        }
        let whole = never
            .iter()
            .filter(|still| still.bits.len() == still.of as usize);
        let names = some(whole.map(|still| still.signal.as_str()));
        rows.extend((!names.is_empty()).then(|| ("never", format!("a change of {names}"))));
    }
}

fn some<'a>(mut names: impl Iterator<Item = &'a str>) -> String {
    let shown = Vec::from_iter(names.by_ref().take(SHOWN)).join(", ");
    match names.count() {
        0 => shown,
        more => format!("{shown}, and {more} more that --json lists"),
    }
}
