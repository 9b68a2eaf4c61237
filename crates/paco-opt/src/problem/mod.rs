//! What is optimised and what a solution costs: tours, quadratic assignments and [`function`]s.
//!
//! A tour or an assignment is a permutation of `0..size`. Files and messages count from 1.

pub mod allocation;
pub mod antenna;
mod canonical;
mod change;
mod edges;
mod error;
pub mod function;
pub mod generate;
mod limits;
mod matrix;
mod metric;
mod names;
mod permutation;
mod qap;
#[cfg(test)]
pub(crate) mod samples;
mod tsp;

pub use change::{Border, Change, ChangeError, Changing, Label, Schedule, ScheduleError, Turnover};
pub(crate) use change::{completed_tour, fixed_paths};
pub use edges::Violations;
pub use error::Error;
pub(crate) use metric::euclidean;
pub use metric::{Metric, Point};
pub use permutation::{Permutation, check_permutation, inverse};
pub use qap::Qap;
pub use tsp::Tsp;

use crate::run::Cost;
use limits::check_costs;
pub(crate) use limits::check_size;
pub use limits::{MAX_CITIES, MAX_COST, MAX_ENTRY, MAX_MATRIX_SIZE};

/// An instance of either problem. Cheap to clone.
#[derive(Clone, Debug, PartialEq, serde::Serialize, serde::Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Problem {
    /// A travelling salesman problem.
    Tsp(Tsp),
    /// A quadratic assignment problem.
    Qap(Qap),
}

impl Problem {
    /// The instance's name.
    pub fn name(&self) -> &str {
        match self {
            Self::Tsp(tsp) => tsp.name(),
            Self::Qap(qap) => qap.name(),
        }
    }

    /// The number of cities or locations; at least 1.
    pub fn size(&self) -> usize {
        match self {
            Self::Tsp(tsp) => tsp.size(),
            Self::Qap(qap) => qap.size(),
        }
    }

    /// How many of a solution's entries are reported: all but those of a [`Qap`]'s dummies.
    pub fn reported_size(&self) -> usize {
        match self {
            Self::Tsp(tsp) => tsp.size(),
            Self::Qap(qap) => qap.facilities(),
        }
    }

    /// The whole-number cost of a permutation; see [`Tsp::cost`] and [`Qap::cost`].
    pub fn cost(&self, solution: &[u32]) -> Result<i64, Error> {
        check_permutation(solution, self.size()).map(|()| self.unchecked_cost(solution))
    }

    /// [`Problem::cost`] of what is known to be a permutation.
    ///
    /// # Panics
    /// It may, if the solution is no permutation of this problem.
    pub fn unchecked_cost(&self, solution: &[u32]) -> i64 {
        match self {
            Self::Tsp(tsp) => tsp.unchecked_cost(solution),
            Self::Qap(qap) => qap.unchecked_cost(solution),
        }
    }

    /// The cost to report, from the user's own numbers; see [`Tsp::user_cost`].
    pub fn user_cost(&self, solution: &[u32]) -> Result<Cost, Error> {
        match self {
            Self::Tsp(tsp) => tsp.user_cost(solution),
            Self::Qap(qap) => qap.user_cost(solution),
        }
    }

    /// What real costs were multiplied by to make them whole; see [`Tsp::scale`] and [`Qap::scale`].
    pub fn scale(&self) -> Option<f64> {
        match self {
            Self::Tsp(tsp) => tsp.scale(),
            Self::Qap(qap) => qap.scale(),
        }
    }

    /// The names of the cities or the locations, if they have any.
    pub fn names(&self) -> Option<&[String]> {
        match self {
            Self::Tsp(tsp) => tsp.names(),
            Self::Qap(qap) => qap.location_names(),
        }
    }

    /// The constraints that a permutation breaks.
    pub fn violations(&self, solution: &[u32]) -> Result<Violations, Error> {
        check_permutation(solution, self.size()).map(|()| self.unchecked_violations(solution))
    }

    /// [`Problem::violations`] of what is known to be a permutation.
    ///
    /// # Panics
    /// It may, if the solution is no permutation of this problem.
    pub fn unchecked_violations(&self, solution: &[u32]) -> Violations {
        match self {
            Self::Tsp(tsp) => tsp.unchecked_violations(solution),
            Self::Qap(qap) => qap.unchecked_violations(solution),
        }
    }

    /// Writes the same solution as it is reported.
    pub fn orient(&self, solution: &mut [u32]) {
        match self {
            Self::Tsp(tsp) => tsp.orient(solution),
            Self::Qap(qap) => {
                let dummies = solution.get_mut(qap.facilities()..);
                dummies.unwrap_or_default().sort_unstable();
            }
        }
    }

    /// A permutation as a solution to start from, with a path's ends and the fixed facilities in place.
    pub fn start(&self, solution: &[u32]) -> Result<Vec<u32>, Error> {
        check_permutation(solution, self.size()).map(|()| match self {
            Self::Tsp(tsp) => tsp.fitted_to_ends(solution),
            Self::Qap(qap) => {
                let mut solution = solution.to_vec();
                qap.move_fixed_home(&mut solution);
                solution
            }
        })
    }
}

impl From<Tsp> for Problem {
    fn from(tsp: Tsp) -> Self {
        Self::Tsp(tsp)
    }
}

impl From<Qap> for Problem {
    fn from(qap: Qap) -> Self {
        Self::Qap(qap)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_permutations_pass() {
        assert_eq!(check_permutation(&[2, 0, 1], 3), Ok(()));
        let message = |solution: &[u32]| check_permutation(solution, 3).unwrap_err().to_string();
        assert_eq!(message(&[0, 1, 1]), "2 appears twice");
        assert_eq!(message(&[0, 1, 3]), "4 is not between 1 and 3");
        assert!(message(&[0, 1]).contains("2 entries"));
    }
}
