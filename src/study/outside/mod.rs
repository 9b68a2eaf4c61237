//! Algorithms that are not ours. They search, and paco counts, times and judges.

mod archive;
mod command;
mod judge;
mod ledger;
mod statement;
mod trial;

use std::sync::{Arc, Mutex};
use std::time::Duration;

pub(super) use command::Command;
pub(super) use judge::Judge;
pub(super) use trial::Terms;
pub use trial::{Refusal, Trial};

/// An algorithm that a study runs beside paco's own; see [`StudyPlan::read_with`](super::StudyPlan::read_with).
///
/// ```
/// use paco::study::{OutsideAlgorithm, Trial};
///
/// /// Visits the cities in the order of their file.
/// struct InOrder;
///
/// impl OutsideAlgorithm for InOrder {
///     fn identity(&self) -> String {
///         "in order, version 1".into()
///     }
///
///     fn run(&self, trial: &Trial) -> Result<(), String> {
///         let tour = Vec::from_iter((0..trial.size()).map(|city| city as f64));
///         trial.submit(&tour).map_err(|refusal| refusal.to_string())
///     }
/// }
/// ```
pub trait OutsideAlgorithm: Send + Sync {
    /// All that decides its results. Stored runs are reused only while it stays the same.
    fn identity(&self) -> String;

    /// Makes a run, or says why it failed. It must ask [`Trial::may_go_on`] many times a second,
    /// and return as soon as that says no.
    fn run(&self, trial: &Trial) -> Result<(), String>;

    /// The number of its first city or location.
    fn counts_from(&self) -> u32 {
        0
    }

    /// Whether it shares state with others that say so, and only one of them may run at a time.
    fn takes_turns(&self) -> bool {
        false
    }

    /// Its time-out, unless the plan gives one.
    fn timeout(&self) -> Option<Duration> {
        None
    }
}

impl std::fmt::Debug for dyn OutsideAlgorithm {
    fn fmt(&self, out: &mut std::fmt::Formatter) -> std::fmt::Result {
        out.write_str(&self.identity())
    }
}

/// An outside algorithm as a plan has it.
pub(super) struct Outside {
    pub algorithm: Arc<dyn OutsideAlgorithm>,
    pub timeout: Option<Duration>,
    /// Held during a run that takes turns. A plan has one.
    pub turn: Arc<Mutex<()>>,
}
