//! What computes a function's values.

use super::{Outcome, Values};
use crate::run::Spent;

/// A failure of an [`Evaluator`] that ends the run.
pub type Fatal = Box<dyn std::error::Error + Send + Sync>;

/// Says whether the run's time is over, or it was interrupted.
pub type MustStop<'a> = &'a (dyn Fn() -> bool + Sync);

/// Computes a point's values: its objectives in the user's sign, then its constraints, which are
/// met at 0 or less, then its equalities, which are met at 0. The values start as NaN, and a NaN makes the point a failed one.
pub trait Evaluator: Send + Sync {
    /// Computes one point.
    fn evaluate(&self, point: &[f64], values: &mut [f64]);

    /// An evaluator with workers of its own computes all of an iteration's points here.
    /// If it is interrupted, it gives the values of only the first few, which ends the run.
    /// Any other gives `None`, and the search shares the points among its threads.
    fn evaluate_all(&self, _points: &[Vec<f64>]) -> Option<Result<Vec<Values>, Fatal>> {
        None
    }

    /// The same, but it gives up once it must stop. A search calls this.
    fn evaluate_until(
        &self,
        points: &[Vec<f64>],
        _must_stop: MustStop,
    ) -> Option<Result<Vec<Values>, Fatal>> {
        self.evaluate_all(points)
    }

    /// After an interrupt, a point's values if it was finished ahead of its turn.
    fn finished(&self, _point: &[f64]) -> Option<Values> {
        None
    }

    /// An evaluator that can change between runs fails here unless these outcomes are its own.
    /// Its message calls their source `store`.
    fn confirm(
        &self,
        _store: &str,
        _stored: &[(&[f64], &Outcome)],
        _must_stop: MustStop,
    ) -> Result<(), Fatal> {
        Ok(())
    }

    /// An evaluator that keeps a log gives the evaluations of this run that it held at first, in
    /// their order.
    fn logged(&self, _must_stop: MustStop) -> Result<Vec<(Vec<f64>, Values)>, Fatal> {
        Ok(Vec::new())
    }

    /// Hears of the best point after each iteration of a run.
    fn observe(&self, _point: &[f64], _outcome: &Outcome, _spent: &Spent) {}

    /// Ends a run that is about to report these points, and fails if its values cannot be trusted.
    /// An evaluator that replays stored values gives the number of evaluations that it did not.
    fn conclude(&self, _reported: &[&[f64]], _must_stop: MustStop) -> Result<Option<u64>, Fatal> {
        Ok(None)
    }
}

impl<F: Fn(&[f64], &mut [f64]) + Send + Sync> Evaluator for F {
    fn evaluate(&self, point: &[f64], values: &mut [f64]) {
        self(point, values);
    }
}
