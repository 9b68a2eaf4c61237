//! A run of the CPU path. [`Settings`] and [`Report`] serve every kind of problem, and each kind
//! has a file that implements [`Solve`].
//!
//! ```
//! # use paco_opt as paco;
//! use paco::job::solve::{Instance, Settings};
//! use paco::problem::Tsp;
//! use paco::run::Budget;
//!
//! let settings = Settings { budget: Budget::iterations(20), ..Settings::new(1) };
//! let solved = Instance::new(Tsp::example()).solve(&settings)?;
//! assert_eq!(solved.best.solution.len(), 64);
//! # Ok::<(), paco::search::Error>(())
//! ```

mod adaptation;
mod allocation;
mod antenna;
mod ask_tell;
mod function;
mod kind;
mod names;
mod permutation;
mod report;
mod settings;
mod tours;

pub use allocation::{AllocationSolved, AllocationTask, Closest, Placement};
pub use antenna::{AntennaTask, BaselineFit, Calibration};
pub use ask_tell::AskTell;
pub use function::{FunctionSolved, FunctionTask};
pub use kind::{AlgorithmInfo, Listing, Outline, Solve};
pub use names::{Names, Readings};
pub use permutation::{Instance, Solved};
pub use report::{Findings, Json, Report, Statistics, row};
pub use settings::Settings;
pub use tours::{ToursSolved, ToursTask};
