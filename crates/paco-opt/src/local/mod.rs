//! Local search: 2-opt, Or-opt, 3-opt and Lin-Kernighan for tours; pair exchange and tabu search
//! for assignments.

mod assignment;
mod clusters;
mod near;
mod tour;

use std::fmt;
use std::str::FromStr;

use crate::problem::{self, Problem, check_permutation};
pub(crate) use clusters::Clusters;
pub(crate) use near::Near;
pub(crate) use tour::{Editor, Flip, editor, improve_once};

/// A tabu search makes this many swaps for each facility, unless told otherwise.
pub(crate) const TABU_SWAPS: usize = 4;

/// Asked now and then whether a long search must end early.
pub type Stop<'a> = &'a dyn Fn() -> bool;

/// For a loop over cities: `None` if it must end at this one. It asks only now and then.
#[inline]
pub(crate) fn go_on(step: u32, stop: Stop) -> Option<()> {
    (step % 64 != 63 || !stop()).then_some(())
}

/// A local search, named as on the command line.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Method {
    /// `none`: leaves a solution as it is.
    #[default]
    None,
    /// `2-opt`: reverses a part of a tour.
    TwoOpt,
    /// `or-opt`: moves one to three consecutive cities elsewhere, either way round.
    OrOpt,
    /// `2-opt+or-opt`: both kinds of move.
    TwoOptOrOpt,
    /// `3-opt`: replaces up to three edges at once.
    ThreeOpt,
    /// `lin-kernighan`: chains 3-opt moves while their gain so far is positive.
    LinKernighan,
    /// `exchange`: swaps the locations of two facilities.
    Exchange,
    /// `tabu`: robust tabu search over such swaps, which also climbs out of local optima.
    Tabu,
}

impl Method {
    /// Every method.
    pub const ALL: [Self; 8] = [
        Self::None,
        Self::TwoOpt,
        Self::OrOpt,
        Self::TwoOptOrOpt,
        Self::ThreeOpt,
        Self::LinKernighan,
        Self::Exchange,
        Self::Tabu,
    ];

    /// Fails if the method is for the other kind of problem.
    pub fn check(self, problem: &Problem) -> Result<(), Error> {
        match (problem, self) {
            (_, Self::None) | (Problem::Qap(_), Self::Exchange | Self::Tabu) => Ok(()),
            (Problem::Qap(_), _) => Err(Error::NeedsTour(self)),
            (Problem::Tsp(_), Self::Exchange | Self::Tabu) => Err(Error::NeedsAssignment(self)),
            (Problem::Tsp(_), _) => Ok(()),
        }
    }

    /// What it does.
    pub fn about(self) -> &'static str {
        match self {
            Self::None => "leaves a solution as it is",
            Self::TwoOpt => "reverses a part of a tour",
            Self::OrOpt => "moves one to three cities of a tour elsewhere",
            Self::TwoOptOrOpt => "both of those",
            Self::ThreeOpt => "replaces up to three edges of a tour at once",
            Self::LinKernighan => "chains such moves while their gain so far is positive",
            Self::Exchange => "swaps the locations of two facilities",
            Self::Tabu => "tabu search over such swaps",
        }
    }

    /// The name that [`FromStr`] reads.
    pub fn name(self) -> &'static str {
        match self {
            Self::None => "none",
            Self::TwoOpt => "2-opt",
            Self::OrOpt => "or-opt",
            Self::TwoOptOrOpt => "2-opt+or-opt",
            Self::ThreeOpt => "3-opt",
            Self::LinKernighan => "lin-kernighan",
            Self::Exchange => "exchange",
            Self::Tabu => "tabu",
        }
    }
}

impl serde::Serialize for Method {
    fn serialize<S: serde::Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.serialize_str(self.name())
    }
}

impl<'de> serde::Deserialize<'de> for Method {
    fn deserialize<D: serde::Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        String::deserialize(deserializer)?
            .parse()
            .map_err(serde::de::Error::custom)
    }
}

impl fmt::Display for Method {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        out.write_str(self.name())
    }
}

impl FromStr for Method {
    type Err = Error;

    fn from_str(name: &str) -> Result<Self, Error> {
        let named = |method: &Self| method.name().eq_ignore_ascii_case(name);
        Self::ALL
            .into_iter()
            .find(named)
            .ok_or_else(|| Error::Unknown(name.into()))
    }
}

/// Why a local search cannot be used.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum Error {
    /// No method has this name.
    #[error("`{0}` is not a local search; choose from {names}", names = Method::ALL.map(Method::name).join(", "))]
    Unknown(String),
    /// The method is for tours, and the problem is an assignment.
    #[error("{0} improves tours; for an assignment, choose exchange or tabu")]
    NeedsTour(Method),
    /// The method is for assignments, and the problem is a tour.
    #[error(
        "{0} improves assignments; for a tour, choose 2-opt, or-opt, 2-opt+or-opt, 3-opt or lin-kernighan"
    )]
    NeedsAssignment(Method),
    /// What was to be improved is no permutation of the problem.
    #[error(transparent)]
    Solution(#[from] problem::Error),
}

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

pub(crate) trait Search: Send + Sync {
    fn fork(&self) -> Box<dyn Search>;
    fn improve(&mut self, solution: &mut [u32], stop: Stop);
}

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
    /// tour keeps its first city.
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
