//! What a kind of problem gives to the command line, to studies and to the list of algorithms.

use serde::Serialize;

use super::report::Report;
use super::settings::Settings;
use crate::local::Method;
use crate::problem::function::Goal;
use crate::run::Observer;
use crate::search::{Error, Parameter, Parameters};

/// A kind of problem that the CPU path solves.
pub trait Solve {
    /// The problem's name, objectives and size under these settings.
    fn outline(&self, settings: &Settings) -> Outline;

    /// Searches until the budget ends, or the observer breaks.
    fn report(&self, settings: &Settings, observer: Observer) -> Result<Report, Error>;

    /// The algorithms for this kind of problem.
    fn algorithms() -> Listing
    where
        Self: Sized;
}

/// What is known of a problem before a run.
#[derive(Clone, Debug)]
pub struct Outline {
    /// Its name.
    pub name: String,
    /// Its objectives.
    pub goals: Vec<Goal>,
    /// Its cities, facilities, variables, components or antennas.
    pub size: usize,
}

/// Algorithms, or why one could not be built on its sample problem.
pub type Listing = Result<Vec<AlgorithmInfo>, Box<dyn std::error::Error>>;

/// An algorithm on one kind of problem.
#[derive(Clone, Debug, Serialize)]
pub struct AlgorithmInfo {
    /// Its name in settings and plans.
    pub name: &'static str,
    /// The kind of problem, in words.
    pub problems: &'static str,
    /// What it is.
    pub about: &'static str,
    /// Its own local search, if the CPU path has any for these problems.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub local_search: Option<Method>,
    /// With the defaults of a sample problem, as some depend on the size.
    pub parameters: Vec<Parameter>,
}

impl AlgorithmInfo {
    pub(super) fn new(
        name: &'static str,
        about: &'static str,
        problems: &'static str,
        local_search: Option<Method>,
        parameters: &Parameters,
    ) -> Self {
        Self {
            name,
            problems,
            about,
            local_search,
            parameters: parameters.list().into(),
        }
    }
}
