//! What every kind of run has: a budget, progress on the way, a reason to stop, and checkpoints.

mod bookkeeper;
mod budget;
mod checkpoint;
mod cost;
pub mod file;
mod history;
mod identity;
pub mod temporary;

pub use bookkeeper::Bookkeeper;
pub use budget::{Budget, Observer, Progress, Spent, Stop};
pub use checkpoint::{Checkpoint, CheckpointError};
pub use cost::Cost;
pub use history::{Improvement, history_csv};
pub use identity::Identity;
pub use temporary::discard_drafts;
