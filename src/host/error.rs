//! What can go wrong between a host and an engine.

use super::work::PartialRun;
use crate::protocol::Transfer;
use crate::rule;
use paco_opt::local;
use paco_opt::problem::ScheduleError;
use paco_opt::run::CheckpointError;

/// Why an engine did not do what was asked.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
pub enum Error {
    /// The instance, a parameter or a state does not suit the engine.
    #[error(transparent)]
    Rule(#[from] rule::RuleError),
    /// The bus gave an error response.
    #[error("the engine refused {0}")]
    Refused(Transfer),
    /// The engine does not behave as one of ours.
    #[error("{0}")]
    Broken(String),
    /// The schedule does not fit the problem.
    #[error(transparent)]
    Schedule(#[from] ScheduleError),
    /// The local search does not fit the problem.
    #[error(transparent)]
    Local(#[from] local::Error),
    /// The checkpoint is another run's, or cannot be read or written.
    #[error(transparent)]
    Checkpoint(#[from] CheckpointError),
    /// The observer ended a run within an iteration. The colony must be loaded again.
    #[error("the run was abandoned within an iteration")]
    Abandoned(Option<Box<PartialRun>>),
    /// The time ran out, or the run was interrupted, before its first iteration ended.
    #[error("{}", .0.before_any_result())]
    NoResult(paco_opt::run::Stop),
    /// The device itself failed.
    #[error(transparent)]
    Device(Box<dyn std::error::Error + Send + Sync>),
}

impl Error {
    /// Wraps a failure of a device.
    pub fn device(cause: impl std::error::Error + Send + Sync + 'static) -> Self {
        Self::Device(Box::new(cause))
    }

    pub(super) fn unanswered(transfer: Transfer) -> Self {
        Self::Broken(format!("the engine did not answer {transfer}"))
    }
}
