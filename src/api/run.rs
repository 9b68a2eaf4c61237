//! Budgets, progress, and why a run stops.

pub use paco_opt::run::{Budget, CheckpointError, Cost, Improvement, Progress, Spent, Stop};
