//! A tour or an assignment that changes as a schedule says (Angus 4.3).

use std::collections::VecDeque;

use super::{Permutations, Preset};
use crate::local::Method;
use crate::problem::{Change, Changing, Schedule, ScheduleError};
use crate::search::{Algorithm, Changes, Error, Parameters};

/// A schedule's changes, and the preset that starts afresh from the repaired members after each.
pub struct Scheduled {
    changing: Changing,
    batches: VecDeque<(u64, Vec<Change>)>,
    preset: &'static Preset,
    parameters: Parameters,
    method: Method,
}

impl Scheduled {
    /// `first` is the problem as it stands in iteration 0.
    pub fn new(
        first: Changing,
        schedule: &Schedule,
        preset: &'static Preset,
        parameters: Parameters,
        method: Method,
    ) -> Self {
        let batches = schedule
            .after(0)
            .map(|(iteration, batch)| (iteration, batch.into()))
            .collect();
        Self {
            changing: first,
            batches,
            preset,
            parameters,
            method,
        }
    }
}

impl Changes<Permutations> for Scheduled {
    fn due(&self) -> Option<u64> {
        self.batches.front().map(|&(iteration, _)| iteration)
    }

    fn advance(&mut self) -> Result<Permutations, Error> {
        if let Some((iteration, batch)) = self.batches.pop_front() {
            self.changing
                .apply(&batch)
                .map_err(|fault| ScheduleError { iteration, fault })?;
        }
        Ok(Permutations::new(self.changing.problem().clone()))
    }

    fn repair(&self, solution: &Vec<u32>) -> Vec<u32> {
        self.changing.unchecked_repair(solution)
    }

    fn algorithm(&self, space: &Permutations) -> Result<Box<dyn Algorithm<Permutations>>, Error> {
        self.preset
            .build(space, &mut self.parameters.clone(), Some(self.method))
    }
}
