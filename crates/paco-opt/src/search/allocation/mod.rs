//! Allocations of components to control units: ACO and SAACO (Foerster et al. 2007), SPEA2 as the
//! control, and our default.

mod colonies;
mod packing;
mod presets;
mod recorded;
mod spea;

use std::sync::Arc;

use rand::seq::IndexedRandom;
use serde::{Deserialize, Serialize};
use smallvec::SmallVec;

use super::{Member, Objective, Random, Space};
use crate::problem::allocation::{Network, OBJECTIVES};
use crate::problem::function::Outcome;
pub use presets::Preset;
use recorded::GRANULARITY;
pub use recorded::{Adaptation, Knob};

/// The allocations of a network.
#[derive(Clone, Debug)]
pub struct Allocations(pub Arc<Network>);

/// An allocation, and what an algorithm notes on it.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Allocation {
    /// Each component's unit.
    pub units: Vec<u16>,
    /// The colony that built it.
    colony: u16,
    /// For each self-adapting parameter, the step of its range that it was built with.
    steps: SmallVec<[u8; 8]>,
}

/// An allocation with its outcome.
pub type Allocated = Member<Allocations>;

impl From<Vec<u16>> for Allocation {
    fn from(units: Vec<u16>) -> Self {
        Self {
            units,
            ..Self::default()
        }
    }
}

impl Space for Allocations {
    type Solution = Allocation;
    type Score = Outcome;

    fn check(&self, allocation: &Allocation) -> Result<(), String> {
        let mut places = allocation.units.iter().zip(&self.0.allowed);
        let fits = allocation.units.len() == self.0.components()
            && places.all(|(unit, open)| open.contains(unit))
            && allocation.steps.iter().all(|&step| step <= GRANULARITY);
        fits.then_some(())
            .ok_or_else(|| "it does not put each component on a unit that may hold it".into())
    }

    fn holds(&self, allocation: &Allocation, outcome: &Outcome) -> bool {
        self.check(allocation).is_ok() && outcome.costs.len() == OBJECTIVES.len()
    }

    fn random(&self, random: &mut Random) -> Allocation {
        let units = self.0.allowed.iter().map(|open| any(open, random));
        units.collect::<Vec<_>>().into()
    }

    /// The share of components that are on different units.
    fn difference(&self, a: &Allocation, b: &Allocation) -> f64 {
        let pairs = a.units.iter().zip(&b.units);
        pairs.filter(|(a, b)| a != b).count() as f64 / a.units.len() as f64
    }
}

impl Objective for Allocations {
    fn score(&self, allocation: &Allocation) -> Outcome {
        self.0.evaluate(&allocation.units)
    }
}

fn any(open: &[u16], random: &mut Random) -> u16 {
    *open
        .choose(random)
        .expect("a network leaves each component a unit")
}
