//! The record of a run's improvements.

use serde::{Deserialize, Serialize};

use super::{Cost, Spent};

/// A new best solution. After a problem changes, the next one may cost more than the last.
#[derive(Debug, Clone, Copy, PartialEq, Serialize, Deserialize)]
pub struct Improvement {
    /// Iterations finished when it was found, its own included.
    pub iterations: u64,
    /// Solutions built by then.
    pub evaluations: u64,
    /// Seconds of search by then.
    pub seconds: f64,
    /// Its cost.
    pub cost: Cost,
}

impl Improvement {
    /// A solution of this cost, found when that much was spent.
    pub fn new(spent: &Spent, cost: Cost) -> Self {
        Self {
            iterations: spent.iterations,
            evaluations: spent.evaluations,
            seconds: spent.seconds,
            cost,
        }
    }
}

/// A history as CSV, with a row for each improvement.
pub fn history_csv(history: &[Improvement]) -> String {
    let row = |at: &Improvement| {
        format!(
            "{},{},{:.6},{}\n",
            at.iterations, at.evaluations, at.seconds, at.cost
        )
    };
    let rows: String = history.iter().map(row).collect();
    format!("iterations,evaluations,seconds,cost\n{rows}")
}
