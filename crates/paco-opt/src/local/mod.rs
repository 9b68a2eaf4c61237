//! Local search: 2-opt, Or-opt, 3-opt and Lin-Kernighan for tours; pair exchange and tabu search
//! for assignments.

mod assignment;
mod clusters;
mod method;
mod near;
mod search;
mod tour;

use crate::problem::{Problem, check_permutation};
pub(crate) use clusters::Clusters;
pub use method::{Error, Method};
pub(crate) use near::Near;
pub use search::Stop;
pub(crate) use search::{Search, go_on};
pub(crate) use tour::{
    Crossover, Editor, Flip, Frequencies, Parent, Strategy, breeding, editor, improve_once,
};

/// A tabu search makes this many swaps for each facility, unless told otherwise.
pub(crate) const TABU_SWAPS: usize = 4;

/// A local search prepared for one problem, to be used on many of its solutions.
///
/// ```
/// # use paco_opt as paco;
/// use paco::local::Improver;
/// use paco::problem::{Problem, Tsp};
///
/// let problem = Problem::Tsp(Tsp::example());
/// let mut tour: Vec<u32> = (0..64).collect();
/// let before = problem.cost(&tour)?;
/// Improver::new(&problem, "2-opt+or-opt".parse()?)?.improve(&mut tour)?;
/// assert!(problem.cost(&tour)? < before / 2);
/// # Ok::<(), paco::local::Error>(())
/// ```
pub struct Improver {
    size: usize,
    search: Option<Box<dyn Search>>,
}

debug_fields!(Improver { size });

/// A clone is for another thread, and shares the neighbour lists.
impl Clone for Improver {
    fn clone(&self) -> Self {
        Self {
            size: self.size,
            search: self.search.as_ref().map(|search| search.fork()),
        }
    }
}

impl Improver {
    /// Prepares the method. A tour's neighbour lists are built when they are first needed.
    pub fn new(problem: &Problem, method: Method) -> Result<Self, Error> {
        Self::with_tabu_swaps(problem, method, TABU_SWAPS)
    }

    /// The same, with a tabu search that makes `swaps` swaps for each facility.
    pub(crate) fn with_tabu_swaps(
        problem: &Problem,
        method: Method,
        swaps: usize,
    ) -> Result<Self, Error> {
        method.check(problem)?;
        let search = match (problem, method) {
            (_, Method::None) => None,
            (Problem::Qap(qap), Method::Tabu) => Some(assignment::tabu::search(qap, swaps)),
            (Problem::Qap(qap), _) => Some(assignment::exchange::search(qap)),
            (Problem::Tsp(tsp), _) => Some(Box::new(tour::Staged::new(tsp, method)) as _),
        };
        Ok(Self {
            size: problem.size(),
            search,
        })
    }

    /// Improves a permutation in place. The result depends on nothing but that permutation.
    ///
    /// A tour never ends with more violations, and costs more only if it ends with fewer. A closed
    /// tour keeps its first city, and a fixed facility stays where it is.
    pub fn improve(&mut self, solution: &mut [u32]) -> Result<(), Error> {
        self.improve_until(solution, &|| false)
    }

    /// The same, but ends early once `stop` says so.
    pub fn improve_until(&mut self, solution: &mut [u32], stop: Stop) -> Result<(), Error> {
        check_permutation(solution, self.size)?;
        self.unchecked_improve(solution, stop);
        Ok(())
    }

    /// [`Improver::improve_until`] of what is known to be a permutation.
    pub(crate) fn unchecked_improve(&mut self, solution: &mut [u32], stop: Stop) {
        if let Some(search) = &mut self.search {
            search.improve(solution, stop);
        }
    }
}

#[cfg(test)]
mod tests;
