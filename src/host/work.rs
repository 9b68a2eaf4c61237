//! What a run has done: its counters, and what is left if it is abandoned.

use serde::{Deserialize, Serialize};

use crate::rule::State;

/// What is left of a run that was abandoned within an iteration. It is too little to go on from.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct PartialRun {
    /// The iteration, stagnation, signature and best solution after the last whole iteration.
    pub state: State,
    /// The counters of the call that was abandoned.
    pub work: Work,
}

/// An engine's counters. All are 0 for the reference.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Work {
    /// Clock cycles from start to done.
    pub cycles: u64,
    /// What the lanes did in them, in the order of `docs/registers.md`.
    pub activities: [u64; 4],
}

impl std::ops::AddAssign for Work {
    fn add_assign(&mut self, more: Self) {
        self.cycles += more.cycles;
        self.activities = std::array::from_fn(|k| self.activities[k] + more.activities[k]);
    }
}
