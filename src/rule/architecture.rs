//! The four designs of a lane, and how many cycles each takes.

use serde::{Deserialize, Serialize};

use super::qap::{MAX_CELLS, SWAP_BITS};
use super::{Kind, RuleError};

/// The stages of the ring that builds tours, and so the ants that it interleaves.
pub(crate) const RING_STAGES: u32 = 12;

/// The local search that an engine makes on the chip.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Serialize, Deserialize)]
pub enum ChipSearch {
    /// None beyond what its construction has.
    #[default]
    #[serde(rename = "none")]
    None,
    /// For tours: sequential 2-opt and 3-opt moves, in lanes of their own.
    #[serde(rename = "3-opt")]
    ThreeOpt,
    /// For assignments: tabu search, with a cell for each facility.
    #[serde(rename = "tabu")]
    Tabu,
}

impl ChipSearch {
    /// Each with its name, in the order of its number in a build's description.
    pub const ALL: [(&str, Self); 3] = [
        ("none", Self::None),
        ("3-opt", Self::ThreeOpt),
        ("tabu", Self::Tabu),
    ];

    /// Its name, as a value of the parameter `search`.
    pub(crate) fn name(self) -> &'static str {
        Self::ALL[self as usize].0
    }

    /// Whether an engine for `problem` can have it.
    pub(super) fn suits(self, problem: Kind) -> bool {
        !matches!(
            (self, problem),
            (Self::ThreeOpt, Kind::Qap) | (Self::Tabu, Kind::Tsp)
        )
    }

    /// Refuses a size that only an engine without this search has.
    pub(super) fn check_size(self, size: u32) -> Result<(), RuleError> {
        if self != Self::Tabu || size <= MAX_CELLS {
            return Ok(());
        }
        Err(RuleError::DoesNotFit(format!(
            "an engine with search=tabu holds 1 to {MAX_CELLS} facilities, not {size}; one with \
             search=none holds up to {}",
            Kind::Qap.max_size()
        )))
    }

    pub(super) fn is_none(&self) -> bool {
        *self == Self::None
    }
}

/// What an engine's lanes are.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(crate) enum Architecture {
    /// Rings that build tours.
    Tsp,
    /// Search lanes behind such rings.
    ThreeOpt,
    /// Lanes that build assignments, and exchange pairs.
    Qap,
    /// Lanes that build assignments, and make a tabu search from each.
    Tabu,
}

impl Architecture {
    pub fn of(problem: Kind, search: ChipSearch) -> Self {
        match (problem, search) {
            (Kind::Tsp, ChipSearch::ThreeOpt) => Self::ThreeOpt,
            (Kind::Tsp, _) => Self::Tsp,
            (Kind::Qap, ChipSearch::Tabu) => Self::Tabu,
            (Kind::Qap, _) => Self::Qap,
        }
    }

    /// What a lane's cycles are counted as.
    pub fn activities(self) -> [&'static str; 4] {
        match self {
            Self::Tsp => ["deciding", "fallback", "closing", "waiting"],
            Self::ThreeOpt => ["constructing", "searching", "moving", "waiting"],
            Self::Qap => ["deciding", "preparing", "exchanging", "waiting"],
            Self::Tabu => ["deciding", "preparing", "searching", "waiting"],
        }
    }

    /// Whether each cycle of the first activity is one decision.
    pub fn counts_decisions(self) -> bool {
        self != Self::ThreeOpt
    }

    /// The cycles that a lane usually needs for one solution of this size, with so many `swaps`.
    pub fn usual_cycles(self, size: u64, swaps: u64) -> u64 {
        match self {
            Self::Tsp => size,
            // From 35 for each city once the population has settled, to 200 while it is empty.
            Self::ThreeOpt => 64 * size + 256,
            // About four rounds of the pairs, with a term for each facility.
            Self::Qap => 2 * size.pow(3) + 32 * size,
            // Setting up takes about as long as a swap for each facility.
            Self::Tabu => (swaps + size) * (2 * size + 32),
        }
    }

    /// About how many of a lane's cycles the reference makes up in the time of one decision.
    pub fn reference_pace(self) -> u64 {
        match self {
            Self::Tsp | Self::Qap | Self::Tabu => 1,
            Self::ThreeOpt => 4,
        }
    }

    /// The cycles before the first ant of a new instance: those that make the neighbour lists.
    pub fn setup_cycles(self, size: u64) -> u64 {
        match self {
            Self::ThreeOpt => size * (size + 6),
            Self::Tsp | Self::Qap | Self::Tabu => 0,
        }
    }

    /// More cycles than one solution of this size can take. An engine that needs more is broken.
    pub fn most_cycles(self, size: u64) -> u64 {
        match self {
            Self::Tsp => 16 * (size + 16).pow(2),
            Self::ThreeOpt => 64 * (size + 256).pow(2),
            Self::Qap => 64 * (size + 16).pow(3),
            Self::Tabu => 4 * self.usual_cycles(size, 1 << SWAP_BITS),
        }
    }

    /// Fewer cycles than lie between the ends of two iterations.
    pub fn fewest_cycles(self, size: u64, ants: u32, lanes: u32) -> u64 {
        match self {
            // Two iterations end close together if both fit into the lanes at once.
            Self::Tsp | Self::ThreeOpt => size * u64::from(ants.div_ceil(lanes) / 16).max(1),
            // The lane that ends one has ants of the next to do, each with a round of the pairs.
            Self::Qap => size.max(size.pow(3) / 4 * u64::from(ants / lanes)),
            // A search may end at once, but not before its fields are made.
            Self::Tabu => size.max(size.pow(2) * u64::from(ants / lanes)),
        }
    }
}
