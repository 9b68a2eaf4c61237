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
mod pool;
mod worker;

use std::path::PathBuf;
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};
use std::time::Duration;

use super::Error;
use super::source::quoted;
use crate::problem::function::Function;
pub use log::logged_seed;
use pool::Pool;

/// Why values cannot be taken for those of their points. It ends a run with no result.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
pub enum Mismatch {
    /// The program's lines are not one for each point.
    #[error("{0}")]
    Stray(String),
    /// A point was evaluated again, and had other values. See [`Program::is_noisy`].
    #[error("{0}")]
    Changed(String),
}

impl Mismatch {
    fn stray(line: &str) -> Self {
        Self::Stray(format!(
            "the program printed more lines than it had read points ({} was left over), so its \
             answers cannot be matched with them; print anything but the answers to stderr",
            quoted(line.trim())
        ))
    }
}

/// Hears of each failed point, and of other trouble that does not end the run.
pub type Listener = Arc<dyn Fn(&str) + Send + Sync>;

/// How to run a program.
#[derive(Clone)]
pub struct Program {
    /// A command line for the system's shell.
    pub command: String,
    /// Copies that run at once. They never change the result.
    pub workers: usize,
    /// How long one point may take, with the program's start if it is the first.
    pub timeout: Option<Duration>,
    /// A CSV file to append each evaluation to, with the run's seed to record there.
    /// A point that it already holds is not computed again, once a few have been checked.
    pub log: Option<(PathBuf, u64)>,
    /// Whether its answers vary, so that stored ones are trusted without being evaluated again.
    pub is_noisy: bool,
    /// Abandons the points in progress when it is set.
    pub interrupt: Option<Arc<AtomicBool>>,
    /// Gets the messages.
    pub listener: Option<Listener>,
}

impl Program {
    /// One worker, with no time-out and no log.
    pub fn new(command: impl Into<String>) -> Self {
        Self {
            command: command.into(),
            workers: 1,
            timeout: None,
            log: None,
            is_noisy: false,
            interrupt: None,
            listener: None,
        }
    }

    /// A function with the variables, objectives and constraints of `shape`, which this program
    /// computes. Workers start when they are needed, and end when the function is dropped.
    pub fn compute(self, shape: Function) -> Result<Function, Error> {
        let function = shape.clone().named(&self.command);
        Ok(function.with_evaluator(Arc::new(Pool::new(self, shape)?)))
    }

    fn is_interrupted(&self) -> bool {
        (self.interrupt.as_ref()).is_some_and(|flag| flag.load(Ordering::Relaxed))
    }

    fn say(&self, message: &str) {
        self.listener.iter().for_each(|listener| listener(message));
    }
}
