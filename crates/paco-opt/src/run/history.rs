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
    /// The engine's cycles by then, if an engine found it.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub cycles: Option<u64>,
}

impl Improvement {
    /// A solution of this cost, found when that much was spent.
    pub fn new(spent: &Spent, cost: Cost) -> Self {
        Self {
            iterations: spent.iterations,
            evaluations: spent.evaluations,
            seconds: spent.seconds,
            cost,
            cycles: Some(spent.cycles).filter(|&cycles| cycles > 0),
        }
    }
}

/// A history as CSV, with a row for each improvement. An engine's has one more column, `cycles`.
pub fn history_csv(history: &[Improvement]) -> String {
    let has_cycles = history.iter().any(|at| at.cycles.is_some());
    let row = |at: &Improvement| {
        let cycles = match at.cycles {
            Some(cycles) => format!(",{cycles}"),
            None => ",".repeat(has_cycles.into()),
        };
        format!(
            "{},{},{:.6},{}{cycles}\n",
            at.iterations, at.evaluations, at.seconds, at.cost
        )
    };
    let rows: String = history.iter().map(row).collect();
    let cycles = if has_cycles { ",cycles" } else { "" };
    format!("iterations,evaluations,seconds,cost{cycles}\n{rows}")
}
