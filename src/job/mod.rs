//! A run described as data, and the one place that dispatches it.

pub mod catalogue;
#[cfg(feature = "sim")]
pub mod hardware;
mod task;

pub use paco_opt::job::solve::{self, Report};
pub use task::{Task, TaskError};
