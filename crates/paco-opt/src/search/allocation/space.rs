//! Allocations as a search space.

use crate::problem::allocation::{Network, OBJECTIVES};
use crate::problem::function::Outcome;
use crate::search::{Member, Objective, Random, Space};
use rand::seq::IndexedRandom;
use serde::{Deserialize, Serialize};
use smallvec::SmallVec;
use std::sync::Arc;

/// The allocations of a network.
#[derive(Clone, Debug)]
pub struct Allocations(pub Arc<Network>);

/// An allocation, and what an algorithm notes on it.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Allocation {
    /// Each component's unit.
    pub units: Vec<u16>,
    /// The colony that built it.
    pub(super) colony: u16,
    /// For each self-adapting parameter, the step of its range that it was built with.
    pub(super) steps: SmallVec<[u8; 8]>,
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

pub(super) fn any(open: &[u16], random: &mut Random) -> u16 {
    *open
        .choose(random)
        .expect("a network leaves each component a unit")
}

/// The steps of a parameter's range (Foerster et al. 4.4).
pub(super) const GRANULARITY: u8 = 20;
