//! Optimisation on the CPU: problems, their files, budgets, local search, ant colonies, measures
//! and plots. It knows nothing of hardware. The crate `paco-hw` re-exports it.

#[macro_use]
mod debug;
pub mod format;
pub mod job;
pub mod local;
pub mod measure;
pub mod plot;
pub mod problem;
pub mod process;
pub mod run;
pub mod search;
mod vector;
