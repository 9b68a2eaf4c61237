//! How much of a chip a design may use and still route.

use super::{Family, Plan};
use crate::rule::Architecture;

/// The shares of a chip that count as there.
#[derive(Clone, Copy)]
pub(super) struct Fill {
    logic: f64,
    /// Of block RAM, once more than [`CROWDED`] of the logic is used.
    crowded_ram: f64,
}

const CROWDED: f64 = 0.4;
pub(super) const WHOLE: Fill = Fill {
    logic: 1.0,
    crowded_ram: 1.0,
};
/// With more logic, routing takes far longer and gives a slower clock. With more block RAM, some of
/// it lies far from its lane.
const ECP5_FILL: Fill = Fill {
    logic: 0.78,
    crowded_ram: 0.85,
};
/// Each cell of a tabu lane lies between a multiplier and a block RAM, so its wires are long. On an
/// ECP5, two lanes routed at 42% of the logic, and at 56% they did not.
const TABU_FILL: Fill = Fill {
    logic: 0.45,
    ..ECP5_FILL
};
/// A Gowin chip's flip-flops share their enables and resets in pairs, which slows its placer
/// already at a third of them. This share is a cautious guess, and no measured limit.
const GOWIN_FILL: Fill = Fill {
    logic: 0.6,
    ..WHOLE
};
/// An HX8K routed in two minutes at 90% of its logic, and at 98% it did not converge.
const ICE40_FILL: Fill = Fill {
    logic: 0.93,
    ..WHOLE
};
/// An estimate of logic may be too high by this factor, so up to there the tools decide.
pub(super) const DOUBT: Fill = Fill {
    logic: 1.12,
    ..WHOLE
};
/// Only one in four of a Gowin chip's tiles, of eight LUTs, can be a RAM.
const GOWIN_CELLS_PER_LUT_RAM: u64 = 32;

/// One kind of part of a chip.
struct Part {
    name: &'static str,
    used: u64,
    had: u64,
    /// How many count as there.
    allowed: f64,
}

impl Part {
    fn load(&self) -> f64 {
        self.used as f64 / self.allowed.max(0.5)
    }
}

impl Plan {
    /// The shares of its chip within which such an engine is likely to route.
    pub(super) fn fill(&self) -> Fill {
        match self.board.family {
            Family::Ecp5 if self.build.architecture() == Architecture::Tabu => TABU_FILL,
            Family::Ecp5 => ECP5_FILL,
            Family::Ice40 => ICE40_FILL,
            Family::Gowin => GOWIN_FILL,
        }
    }

    pub(super) fn is_within(&self, fill: Fill) -> bool {
        self.load(fill) <= 1.0
    }

    /// The fullest kind of part, as a share of what counts as there.
    pub(super) fn load(&self, fill: Fill) -> f64 {
        self.parts(fill).iter().map(Part::load).fold(0.0, f64::max)
    }

    /// Each kind of part of which it needs more than `fill` allows, in words.
    pub(super) fn excess(&self, fill: Fill) -> String {
        let words = |part: &Part| {
            let Part {
                name,
                used,
                had,
                allowed,
            } = *part;
            match used > had {
                true => format!("{used} {name} where there are {had}"),
                false => {
                    format!("{used} {name} where {allowed:.0} of the {had} are likely to route")
                }
            }
        };
        let parts = self.parts(fill);
        Vec::from_iter(parts.iter().filter(|part| part.load() > 1.0).map(words)).join(" and ")
    }

    /// Why it is not worth running the tools on, if it is not.
    pub(super) fn refusal(&self) -> Option<String> {
        let (used, had) = (self.estimate.logic_cells, self.board.capacity.logic_cells);
        let is_crowded =
            self.board.family == Family::Ice40 && used as f64 > ICE40_FILL.logic * had as f64;
        match self.is_within(DOUBT) {
            true => is_crowded
                .then(|| format!("{used} of {had} logic cells, which is too full to route")),
            false => Some(self.excess(WHOLE)),
        }
    }

    fn parts(&self, fill: Fill) -> Vec<Part> {
        let capacity = self.board.capacity;
        let logic = self.estimate.logic_cells as f64 / capacity.logic_cells as f64;
        let ram_fill = if logic > CROWDED {
            fill.crowded_ram
        } else {
            1.0
        };
        let part = |name, used, had: u64, share: f64| Part {
            name,
            used,
            had,
            allowed: had as f64 * share,
        };
        let pairs = self.estimate.named().into_iter().zip(capacity.named());
        let mut parts: Vec<_> = (pairs.zip([fill.logic, fill.logic, ram_fill, 1.0]))
            .map(|(((name, used), (_, had)), share)| part(name, used, had, share))
            .collect();
        if self.board.family == Family::Gowin {
            let had = capacity.logic_cells / GOWIN_CELLS_PER_LUT_RAM;
            parts.push(part("LUT RAMs", self.lut_rams, had, 1.0));
        }
        parts
    }
}
