//! Changes at given iterations.

use std::collections::BTreeMap;
use std::ops::Bound::{Excluded, Unbounded};

use super::{Change, ChangeError, Changing};
use crate::problem::Problem;

/// Batches of changes, each due before an iteration starts.
///
/// Iterations count from 0, so the batch at 0 shapes the problem that a run starts with.
#[derive(Clone, Debug, Default, PartialEq, serde::Serialize, serde::Deserialize)]
pub struct Schedule {
    pub(super) batches: BTreeMap<u64, Vec<Change>>,
}

/// Why a schedule does not fit a problem.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error("at iteration {iteration}, {fault}")]
pub struct ScheduleError {
    /// When the refused batch is due.
    pub iteration: u64,
    /// Which of its changes is wrong, and why.
    pub fault: ChangeError,
}

impl Schedule {
    /// Appends a change to the batch that is due before `iteration`.
    pub fn push(&mut self, iteration: u64, change: Change) {
        self.batches.entry(iteration).or_default().push(change);
    }

    pub(crate) fn batches(&self) -> impl Iterator<Item = (u64, &[Change])> {
        (self.batches.iter()).map(|(&iteration, batch)| (iteration, &batch[..]))
    }

    /// The batches due later than `iteration`, in order, each with its iteration.
    pub fn after(&self, iteration: u64) -> impl Iterator<Item = (u64, &[Change])> {
        let later = self.batches.range((Excluded(iteration), Unbounded));
        later.map(|(&iteration, batch)| (iteration, &batch[..]))
    }

    /// The first iteration later than `iteration` before which a batch is due.
    pub fn next_due(&self, iteration: u64) -> Option<u64> {
        self.after(iteration).next().map(|(due, _)| due)
    }

    /// The problem as it stands during `iteration`: 0 to start a run, or later to resume one.
    pub fn state_at(&self, problem: &Problem, iteration: u64) -> Result<Changing, ScheduleError> {
        let mut changing = Changing::new(problem.clone());
        for (&iteration, batch) in self.batches.range(..=iteration) {
            changing
                .apply(batch)
                .map_err(|fault| ScheduleError { iteration, fault })?;
        }
        Ok(changing)
    }

    /// Every problem that a run passes through, the first one included. It ends at an error.
    pub fn problems(
        &self,
        problem: &Problem,
    ) -> impl Iterator<Item = Result<Problem, ScheduleError>> {
        let mut batches = self.after(0);
        let mut state = Some(self.state_at(problem, 0));
        std::iter::from_fn(move || {
            Some(state.take()?.map(|mut changing| {
                let problem = changing.problem().clone();
                state = batches
                    .next()
                    .map(|(iteration, batch)| match changing.apply(batch) {
                        Ok(()) => Ok(changing),
                        Err(fault) => Err(ScheduleError { iteration, fault }),
                    });
                problem
            }))
        })
    }

    /// Checks the whole schedule, and gives the size of the largest problem that it leads to.
    pub fn largest_size(&self, problem: &Problem) -> Result<usize, ScheduleError> {
        self.problems(problem)
            .try_fold(0, |largest, problem| Ok(largest.max(problem?.size())))
    }
}
