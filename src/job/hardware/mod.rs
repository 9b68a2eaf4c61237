//! A run of the engine: which engine, on what back end, and what comes of it.
//!
//! ```
//! use std::ops::ControlFlow;
//! use paco::job::hardware::{Backend, Job};
//! use paco::problem::Tsp;
//! use paco::run::Budget;
//!
//! let mut job = Job::new(Tsp::example().into(), 7);
//! job.budget = Budget::iterations(5);
//! let simulated = job.run(Backend::Simulator, &mut |_| ControlFlow::Continue(()))?;
//! let expected = job.run(Backend::Reference, &mut |_| ControlFlow::Continue(()))?;
//! assert_eq!(simulated.outcome.solution, expected.outcome.solution);
//! # Ok::<(), paco::host::Error>(())
//! ```

mod board;
mod check;
mod choice;
mod edited;
#[cfg(feature = "cli")]
mod example;
mod export;
mod formal;
mod fpga;
mod job;
mod prepared;
mod report;
mod run;
mod stepped;
mod usual;

pub use crate::formal::{Doubt, Proof};
pub use check::{Against, Verdict};
pub use choice::EngineChoice;
pub(crate) use edited::EditedVerilog;
pub use export::{Bus, Core, Export, Pin, Uart, Vectors};
#[cfg(any(feature = "cli", test))]
pub(crate) use fpga::Product;
use job::refuse;
pub use job::{Backend, EngineSolved, Job};
use paco_opt::run::Observer;
use prepared::Prepared;
pub use stepped::Stepped;
