//! Studies: a plan of problems, algorithms and seeds, a folder of finished runs, and a report.
//!
//! ```no_run
//! use paco::study::{Effort, Folder, RunOptions, StudyPlan};
//!
//! let plan = StudyPlan::read("plan.toml", None, Effort::default())?;
//! let folder = Folder::new("out");
//! let tally = folder.run(&plan, &RunOptions::default(), &|_| {})?;
//! assert!(tally.failures.is_empty());
//! folder.report()?;
//! # Ok::<(), paco::study::StudyError>(())
//! ```

mod error;
mod fingerprint;
mod folder;
mod manifest;
mod measures;
mod merge;
mod outside;
mod plan;
mod report;
mod runner;
mod store;
mod task;

pub(crate) use error::Error;
pub use error::Error as StudyError;

pub use folder::Folder;
pub use outside::{OutsideAlgorithm, Refusal, Trial};
pub use plan::{Effort, StudyPlan};
pub use runner::{RunOptions, Shard, Tally};
pub use store::Standing;
