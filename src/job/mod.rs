//! A run described as data, and the one place that dispatches it.

#[cfg(feature = "cli")]
pub(crate) mod catalogue;
#[cfg(feature = "sim")]
pub mod hardware;
mod task;

pub use paco_opt::job::solve::{Outline, Report};
pub use task::{Task, TaskError};

/// The problems and settings of the CPU path, and their typed results.
pub mod solve {
    pub use paco_opt::job::solve::{
        AllocationTask, AntennaTask, AskTell, FunctionSolved, FunctionTask, Instance, Settings,
        Solved, Statistics, ToursSolved, ToursTask,
    };
}
