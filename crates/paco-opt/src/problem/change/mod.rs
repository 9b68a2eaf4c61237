//! Problems that change during a run (Angus 4.2.2 and 4.3).

mod assignment;
mod edit;
mod pool;
mod repair;
mod schedule;
mod table;
mod turnover;
mod unrounded;

use super::{Error, Problem, check_permutation};
pub use edit::{Border, Change, Label};
use edit::{index_of, names_of};
use pool::Pool;
pub(crate) use repair::fixed_paths;
pub(crate) use repair::tour as completed_tour;
pub use schedule::{Schedule, ScheduleError};
pub use turnover::Turnover;

/// Why a batch of changes was refused.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error("{cause}")]
pub struct ChangeError {
    /// The change at fault; the last one, if it is the batch's outcome that is wrong.
    pub index: usize,
    /// What is wrong.
    pub cause: Error,
}

/// A problem that changes, and the labels that its items keep throughout.
///
/// ```
/// # use paco_opt as paco;
/// use paco::problem::{Change, Changing, Tsp};
///
/// let tsp = Tsp::from_points("", &[[0.0, 0.0], [4.0, 0.0], [9.0, 9.0], [0.0, 3.0]])?;
/// let mut changing = Changing::new(tsp.into());
/// changing.apply(&[Change::Remove(3), Change::AddPoint([4.0, 3.0, 0.0])])?;
/// let tour = changing.repair(&[0, 1, 2, 3])?;
/// assert_eq!(changing.labelled(&tour)?, [1, 2, 5, 4]);
/// assert_eq!(changing.problem().cost(&tour)?, 14);
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[derive(Clone, Debug)]
pub struct Changing {
    pool: Pool,
    problem: Problem,
    labels: Vec<Label>,
    earlier_labels: Vec<Label>,
}

impl Changing {
    /// Starts from a problem whose items are all present.
    pub fn new(problem: Problem) -> Self {
        let labels: Vec<_> = (1..=problem.size() as Label).collect();
        Self {
            pool: Pool::new(&problem),
            problem,
            earlier_labels: labels.clone(),
            labels,
        }
    }

    /// The problem as it is now, whose items are the present ones in the order of their labels.
    pub fn problem(&self) -> &Problem {
        &self.problem
    }

    /// The label of each of the current problem's items, in rising order.
    pub fn labels(&self) -> &[Label] {
        &self.labels
    }

    /// A solution of the current problem in the user's terms, without dummy facilities.
    pub fn labelled(&self, solution: &[u32]) -> Result<Vec<Label>, Error> {
        check_permutation(solution, self.labels.len())?;
        let label = |&item: &u32| self.labels[item as usize];
        let reported = &solution[..self.problem.reported_size()];
        Ok(reported.iter().map(label).collect())
    }

    /// Applies changes in order: all of them or, on an error, none.
    pub fn apply(&mut self, batch: &[Change]) -> Result<(), ChangeError> {
        let mut pool = self.pool.clone();
        for (index, change) in batch.iter().enumerate() {
            pool.apply(change)
                .map_err(|cause| ChangeError { index, cause })?;
        }
        let labels = pool.present_labels();
        let index = batch.len().saturating_sub(1);
        self.problem = pool
            .problem(&labels)
            .map_err(|cause| ChangeError { index, cause })?;
        self.earlier_labels = std::mem::replace(&mut self.labels, labels);
        self.pool = pool;
        Ok(())
    }

    /// Turns a solution of the problem before the last batch into one of the current problem.
    ///
    /// What left is dropped, and what came is inserted where it costs least. A tour ends with all
    /// its fixed edges and ends. Insertion avoids forbidden edges, but dropping a city may leave one.
    pub fn repair(&self, solution: &[u32]) -> Result<Vec<u32>, Error> {
        check_permutation(solution, self.earlier_labels.len())
            .map(|()| self.unchecked_repair(solution))
    }

    /// [`Changing::repair`] of what is known to be a solution.
    ///
    /// # Panics
    /// It may, if the solution is not one of the problem before the last changes.
    pub fn unchecked_repair(&self, solution: &[u32]) -> Vec<u32> {
        let now = |item: u32| index_of(&self.labels, self.earlier_labels[item as usize]);
        match &self.problem {
            Problem::Tsp(tsp) => {
                let kept: Vec<_> = solution.iter().filter_map(|&city| now(city)).collect();
                repair::tour(tsp, &kept)
            }
            Problem::Qap(qap) => {
                let kept = |(facility, &location)| now(facility).zip(now(location));
                repair::assignment(qap, (0..).zip(solution).filter_map(kept).collect())
            }
        }
    }
}

#[cfg(test)]
mod tests;
