//! The local searches by name.

use crate::problem::{self, Problem};
use std::fmt;
use std::str::FromStr;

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
