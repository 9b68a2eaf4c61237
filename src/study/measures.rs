//! The numbers by which runs can be compared.

use serde::{Deserialize, Serialize};

/// The stored time of a run that never reached its target, as a journal holds only finite numbers.
pub(super) const MISSED: f64 = -1.0;

/// A number that a run has, or that its front has among the study's others.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub(super) enum Measure {
    Cost,
    Gap,
    Hypervolume,
    Epsilon,
    IgdPlus,
    MaxPeakRatio,
    Solutions,
    FailedPoints,
    Evaluations,
    Seconds,
    SecondsToBest,
    Cycles,
    LogicCells,
    FlipFlops,
    BlockRams,
    Multipliers,
    /// 1 if the engine fits its board, and else 0.
    Fits,
    /// On a board that the plan names.
    Lanes,
    ClockMhz,
    /// The engine's cycles to the target, at that clock.
    BoardSecondsToTarget,
}

impl Measure {
    /// What only the engine has.
    pub const ENGINE: [Self; 9] = [
        Self::Cycles,
        Self::LogicCells,
        Self::FlipFlops,
        Self::BlockRams,
        Self::Multipliers,
        Self::Fits,
        Self::Lanes,
        Self::ClockMhz,
        Self::BoardSecondsToTarget,
    ];

    /// Its name in plans, columns and files.
    pub fn name(self) -> String {
        match self {
            Self::IgdPlus => "igd_plus".into(),
            _ => self.words().replace([' ', '-'], "_"),
        }
    }

    pub fn words(self) -> &'static str {
        match self {
            Self::Cost => "cost",
            Self::Gap => "gap",
            Self::Hypervolume => "hypervolume",
            Self::Epsilon => "epsilon",
            Self::IgdPlus => "IGD+",
            Self::MaxPeakRatio => "max-peak ratio",
            Self::Solutions => "solutions",
            Self::FailedPoints => "failed points",
            Self::Evaluations => "evaluations",
            Self::Seconds => "seconds",
            Self::SecondsToBest => "seconds to best",
            Self::Cycles => "cycles",
            Self::LogicCells => "logic cells",
            Self::FlipFlops => "flip flops",
            Self::BlockRams => "block rams",
            Self::Multipliers => "multipliers",
            Self::Fits => "fits",
            Self::Lanes => "lanes",
            Self::ClockMhz => "clock mhz",
            Self::BoardSecondsToTarget => "board seconds to target",
        }
    }

    /// Its name with its unit, on an axis or above a column.
    pub fn heading(self) -> &'static str {
        match self {
            Self::Gap => "gap (%)",
            Self::FlipFlops => "flip-flops",
            Self::BlockRams => "block RAMs",
            Self::ClockMhz => "clock (MHz)",
            _ => self.words(),
        }
    }

    /// What a reader of the report must know about it.
    pub fn note(self) -> &'static str {
        match self {
            Self::Gap => {
                "The gap is the distance from the best known cost, in per cent of it. Where the \
                 plan gives none, the study's best stands in for it."
            }
            Self::Hypervolume => {
                "Up to the plan's reference point, in the objectives' own units. Without one, \
                 objectives are scaled to run from 0 to 1 over the best points of all of a \
                 problem's fronts, and the reference point is 1.1 in each. Larger is better."
            }
            Self::Epsilon => {
                "The additive epsilon to the best points of all of a problem's fronts, with \
                 objectives scaled to run from 0 to 1 over those points. Smaller is better."
            }
            Self::IgdPlus => {
                "The mean distance from each point of the plan's reference set to the region that \
                 the front dominates, in the objectives' own units. Smaller is better."
            }
            Self::MaxPeakRatio => {
                "The mean distance from each known optimum to the nearest member of the last \
                 population, where the box's diagonal is 1 (Angus 2008, Algorithm 10). Smaller is \
                 better."
            }
            Self::BoardSecondsToTarget => {
                "The simulator's cycles until the target is reached, at the board's default clock \
                 and without loading. No board has run them. A run that misses the target counts \
                 as infinitely slow."
            }
            _ => "",
        }
    }
}
