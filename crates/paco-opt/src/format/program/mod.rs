//! An outside program as an objective. It reads a line of variables, answers a line of objectives
//! and then constraints, and keeps running.
//!
//! ```
//! # use paco_opt as paco;
//! use paco::format::program::Program;
//! use paco::problem::function::{Function, Goal, Variable};
//!
//! let shape = Function::new(Variable::many(2, 0.0, 9.0), vec![Goal::minimize("f")])?;
//! let function = Program::new("while read x y; do echo $y; done").compute(shape)?;
//! assert_eq!(function.values(&[1.0, 2.5])[0], 2.5);
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```

mod audit;
mod log;
mod mismatch;
mod options;
mod pool;
mod worker;

use std::sync::Arc;

use super::Error;
use crate::problem::function::{Function, Origin};
pub use audit::is_same_outcome;
pub use log::logged_seed;
pub use mismatch::Mismatch;
pub use options::{Listener, Program};
use pool::Pool;
pub use worker::shell;

impl Program {
    /// A function with the variables, objectives, constraints and equalities of `shape`, which this program
    /// computes. Workers start when they are needed, and end when the function is dropped.
    pub fn compute(self, shape: Function) -> Result<Function, Error> {
        let function = shape.clone().named(&self.command);
        let origin = Origin::Program {
            command: self.command.clone(),
            workers: self.workers,
            timeout: self.timeout,
            log: self.log.clone(),
            is_noisy: self.is_noisy,
        };
        let pool = Arc::new(Pool::new(self, shape)?);
        Ok(function.with_evaluator(pool).made_from(origin))
    }
}
