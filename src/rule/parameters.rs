//! The parameters that decide a result.

use serde::{Deserialize, Serialize};

use super::qap::{BAN_PERIOD, MAX_BAN};
use super::stream::CHANCE_BITS;
use super::{Architecture, ChipSearch, Kind};

/// Ants are numbered below this; the stream of this number belongs to the replacement.
pub(crate) const MAX_ANTS: u32 = 0xffff;

/// The most stale winners that a run can wait for before it restarts.
pub(crate) const MAX_RESTART: u32 = 0xffff;

/// Which ordinary member makes way for an iteration's winner (Angus 2008, 4.3.1).
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum Replacement {
    /// The oldest.
    Age,
    /// The worst, if the winner is better.
    Quality,
    /// A random one; the worse, the likelier.
    Probability,
    /// As `Probability`, but the winner itself may be the one to go.
    AgeProbability,
}

impl Replacement {
    /// Every strategy, in the order of its number in a build's description.
    pub const ALL: [Self; 4] = [
        Self::Age,
        Self::Quality,
        Self::Probability,
        Self::AgeProbability,
    ];
}

/// The parameters that shape the hardware, so that changing one needs a new build.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
pub struct Wiring {
    /// The local search on the chip. Files name it only if there is one.
    #[serde(default, skip_serializing_if = "ChipSearch::is_none")]
    pub search: ChipSearch,
    /// Solutions in the population, the elite included.
    pub members: u32,
    /// Whether the first member is the best solution so far.
    pub elite: bool,
    /// How the other members are replaced.
    pub replacement: Replacement,
    /// The pheromone that an ordinary member puts on each of its edges; a listed edge has 1.
    pub member_weight: u32,
    /// The same for the elite.
    pub elite_weight: u32,
    /// Nearest neighbours of a city that have a slot in its roulette.
    pub neighbours: u32,
    /// The width of the heuristic value.
    pub eta_bits: u32,
    /// Further neighbours that the fallback tries in order of distance, before it goes by number.
    pub depth: u32,
}

impl Wiring {
    /// The place of the first member that is not the elite.
    pub(crate) fn first_ordinary(&self) -> usize {
        usize::from(self.elite)
    }

    /// The members that are not the elite.
    pub(crate) fn ordinary(&self) -> u32 {
        self.members - u32::from(self.elite)
    }

    /// The pheromone of the member at `place`.
    pub(crate) fn weight(&self, place: usize) -> u32 {
        if place < self.first_ordinary() {
            self.elite_weight
        } else {
            self.member_weight
        }
    }
}

/// Everything but the instance and the seed that decides a result.
#[derive(Debug, Clone, Copy, PartialEq, Serialize, Deserialize)]
pub struct RuleParameters {
    /// Solutions built in an iteration.
    pub ants: u32,
    /// The exponent of the heuristic value, which the host applies.
    pub beta: f64,
    /// The probability of taking the heaviest choice in place of the roulette's.
    pub q0: f64,
    /// Iterations without progress after which the population is emptied; 0 for never.
    pub restart: u32,
    /// With 3-opt, the width of the grid that the cities are scaled onto; 0 to scale only those
    /// that the chip cannot measure exactly. Files name it only if it is not 0.
    #[serde(default, skip_serializing_if = "is_zero")]
    pub grid_bits: u32,
    /// With tabu search, an ant's swaps for each facility. Files name it only if it is not 0.
    #[serde(default, skip_serializing_if = "is_zero")]
    pub swaps: u32,
    /// With tabu search, the longest ban in swaps for each facility. Files name it only if it is
    /// not 0.
    #[serde(default, skip_serializing_if = "is_zero")]
    pub tenure: f64,
    /// The parameters that are fixed in a build.
    #[serde(flatten)]
    pub wiring: Wiring,
}

impl RuleParameters {
    /// `q0` as the number of values of a stream's chance that make an ant greedy.
    pub(crate) fn greedy_chances(&self) -> u32 {
        (self.q0 * f64::from(1 << CHANCE_BITS)).round() as u32
    }

    /// The most swaps of a tabu search on `size` facilities.
    pub(crate) fn swaps_of_an_ant(&self, size: u32) -> u32 {
        self.swaps * size
    }

    /// The periods of its longest ban.
    pub(crate) fn longest_ban(&self, size: u32) -> u32 {
        ((self.tenure * f64::from(size)) as u32 / BAN_PERIOD).clamp(1, MAX_BAN)
    }

    /// The cycles that a lane usually needs for one solution of this size.
    pub(crate) fn usual_cycles(&self, problem: Kind, size: u32) -> u64 {
        Architecture::of(problem, self.wiring.search)
            .usual_cycles(size.into(), self.swaps_of_an_ant(size).into())
    }
}

fn is_zero<T: Default + PartialEq>(value: &T) -> bool {
    *value == T::default()
}
