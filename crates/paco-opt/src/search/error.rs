//! The errors of a search.

/// Why a search cannot start or go on.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
pub enum Error {
    /// An algorithm or parameter is unknown or out of range, or does not suit the problem.
    #[error("{0}")]
    Setting(String),
    /// The local search does not suit the problem.
    #[error(transparent)]
    Local(#[from] crate::local::Error),
    /// A schedule of changes does not fit the problem.
    #[error(transparent)]
    Schedule(#[from] crate::problem::ScheduleError),
    /// A checkpoint was refused, or could not be saved.
    #[error(transparent)]
    Checkpoint(#[from] crate::run::CheckpointError),
    /// The objective failed in a way that ends the run.
    #[error("{0}")]
    Objective(Box<dyn std::error::Error + Send + Sync>),
    /// The time ran out, or the run was interrupted, before any solution had a score.
    #[error("{}", .0.before_any_result())]
    NoResult(crate::run::Stop),
    /// [`tell`](super::Search::tell) got other scores than [`ask`](super::Search::ask) asked for.
    #[error("{told} scores were told, but {asked} solutions await one")]
    Tell {
        /// The solutions that await a score.
        asked: usize,
        /// The scores given.
        told: usize,
    },
}
