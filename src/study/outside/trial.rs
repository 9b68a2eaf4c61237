//! One run of an outside algorithm: what it may ask, and when it must end.

use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::{Arc, Mutex, MutexGuard, PoisonError, TryLockError};
use std::time::Duration;

use serde_json::{Map, Value};

use super::Judge;
use super::ledger::Ledger;
use crate::study::store::Finding;
use paco_opt::problem::function::Outcome;
use paco_opt::run::Budget;
use paco_opt::search::function::Sample;

/// The time-out without a budget in seconds.
const USUAL_TIMEOUT: Duration = Duration::from_secs(300);
/// With one, the time-out is twice the budget and this much to start.
const TIME_TO_START: Duration = Duration::from_secs(10);

/// Why a solution was not taken.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum Refusal {
    /// The budget is spent, the target is reached, or the study has given the run up.
    #[error("the run is over")]
    Over,
    /// It is no solution of the problem.
    #[error("{0}")]
    Invalid(String),
}

/// All of a trial but its problem.
pub(in crate::study) struct Terms {
    pub seed: u64,
    pub budget: Budget,
    pub parameters: Map<String, Value>,
    pub counts_from: u32,
    pub timeout: Option<Duration>,
    pub interrupt: Arc<AtomicBool>,
}

/// A run, as an [`OutsideAlgorithm`](super::OutsideAlgorithm) sees it. Clones share the run.
///
/// The result is the best of what was submitted, or else of what was evaluated.
#[derive(Clone)]
pub struct Trial {
    pub(super) terms: Arc<Terms>,
    /// It cannot compute a function, so a clone that outlives the run keeps no program alive.
    pub(super) shape: Judge,
    /// `None` after the run.
    ledger: Arc<Mutex<Option<Ledger>>>,
}

debug_by_name!(Trial);

impl Trial {
    pub(in crate::study) fn new(judge: Judge, terms: Terms) -> Self {
        let shape = match &judge {
            Judge::Function(function) => Judge::Function(function.clone().computed_by(|_, _| {})),
            other => other.clone(),
        };
        Self {
            terms: Arc::new(terms),
            shape,
            ledger: Arc::new(Mutex::new(Some(Ledger::new(judge)))),
        }
    }

    /// Counts an evaluation. Its costs are all to be minimised, and its constraints met at 0 or less.
    pub fn evaluate(&self, solution: &[f64]) -> Result<Outcome, Refusal> {
        let solution = self.admit(solution)?;
        let mut ledger = self.ledger();
        let sample = (ledger.as_mut().ok_or(Refusal::Over)?).pay_for(solution, &self.terms)?;
        Ok(sample.score)
    }

    /// Returns a solution, or one of a front. A function's point that was never evaluated counts
    /// as an evaluation.
    pub fn submit(&self, solution: &[f64]) -> Result<(), Refusal> {
        let solution = self.admit(solution)?;
        let mut ledger = self.ledger();
        (ledger.as_mut().ok_or(Refusal::Over)?).submit(solution, &self.terms)
    }

    /// False after an interrupt or the time-out, and soon after an evaluation was refused.
    pub fn may_go_on(&self) -> bool {
        if self.terms.is_interrupted() {
            return false;
        }
        match self.ledger.try_lock() {
            Ok(mut ledger) => ledger.as_mut().is_some_and(|at| at.may_go_on(&self.terms)),
            // The time that an evaluation takes is not the algorithm's.
            Err(cause) => matches!(cause, TryLockError::WouldBlock),
        }
    }

    /// Leaves the time so far out of the run's, as it went into preparing the problem.
    pub(super) fn start_clock(&self) {
        if let Some(ledger) = &mut *self.ledger() {
            ledger.start_clock();
        }
    }

    /// Ends the run of an algorithm that came back with `verdict`. Also gives the best solution.
    pub(in crate::study) fn close(
        &self,
        verdict: Result<(), String>,
    ) -> Result<(Finding, Sample), String> {
        let ledger = self.ledger().take().expect("a trial is closed once");
        match (&ledger.fault, verdict) {
            _ if self.terms.is_interrupted() => Err("it was interrupted".into()),
            (Some(fault), _) => Err(fault.clone()),
            (None, Err(cause)) => Err(cause),
            (None, Ok(())) => ledger.finding(&self.terms),
        }
    }

    /// Whether an evaluation was refused because of the budget. An algorithm that was not written
    /// for that may end in any way.
    pub fn was_stopped(&self) -> bool {
        (self.ledger().as_ref()).is_none_or(|ledger| ledger.stop.is_some())
    }

    fn admit(&self, solution: &[f64]) -> Result<Vec<f64>, Refusal> {
        (self.shape.admit(solution, self.terms.counts_from)).map_err(Refusal::Invalid)
    }

    fn ledger(&self) -> MutexGuard<'_, Option<Ledger>> {
        self.ledger.lock().unwrap_or_else(PoisonError::into_inner)
    }
}

impl Terms {
    pub(super) fn is_interrupted(&self) -> bool {
        self.interrupt.load(Ordering::Relaxed)
    }

    pub(super) fn timeout(&self) -> Duration {
        let doubled = |seconds: f64| Duration::try_from_secs_f64(2.0 * seconds).ok();
        let usual = self.budget.seconds.and_then(doubled);
        let usual = usual.map_or(USUAL_TIMEOUT, |time| time.saturating_add(TIME_TO_START));
        self.timeout.unwrap_or(usual)
    }
}
