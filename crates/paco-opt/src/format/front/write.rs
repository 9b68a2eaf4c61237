//! A front of tours, allocations or bare points, as CSV or JSON.

use std::path::Path;

use serde::Serialize;

use crate::format::rows::{csv_text, guarded};
use crate::format::source::extension;
use crate::format::{Error, write_text};
use crate::problem::function::Goal;
use crate::run::Cost;

/// Solutions of type `S` with their costs.
#[derive(Clone, Debug, PartialEq, Serialize)]
pub struct Front<S> {
    /// Each objective, as `min:NAME` or `max:NAME`.
    pub objectives: Vec<String>,
    /// The solutions.
    pub solutions: Vec<Entry<S>>,
}

/// One solution of a [`Front`].
#[derive(Clone, Debug, PartialEq, Serialize)]
pub struct Entry<S> {
    /// Its objectives, in the user's sign.
    pub costs: Vec<Cost>,
    /// The solution as its user names it.
    pub solution: S,
    /// Whether it meets every constraint.
    pub feasible: bool,
}

impl<S: Serialize> Front<S> {
    /// These solutions under these objectives.
    pub fn new(goals: &[Goal], solutions: impl IntoIterator<Item = Entry<S>>) -> Self {
        Self {
            objectives: goals.iter().map(ToString::to_string).collect(),
            solutions: solutions.into_iter().collect(),
        }
    }

    /// The costs of each solution.
    pub fn points(&self) -> Vec<Vec<f64>> {
        let point = |entry: &Entry<S>| entry.costs.iter().map(|cost| cost.real()).collect();
        self.solutions.iter().map(point).collect()
    }

    /// Writes JSON if the name ends in `.json`. Otherwise it writes CSV, with the `cells` of each
    /// solution under `headings`, and then its objectives.
    pub fn write(
        &self,
        path: impl AsRef<Path>,
        headings: &[&str],
        cells: impl Fn(&S) -> Vec<String>,
    ) -> Result<(), Error> {
        let path = path.as_ref();
        if extension(path) == "json" {
            let document = serde_json::json!({
                "version": env!("CARGO_PKG_VERSION"),
                "objectives": self.objectives,
                "solutions": self.solutions,
            });
            return write_text(path, &format!("{document}\n"));
        }
        let header = headings.iter().map(|name| super::heading(name));
        let header = header.chain(self.objectives.clone());
        let row = |entry: &Entry<S>| {
            let own = cells(&entry.solution)
                .into_iter()
                .map(|cell| guarded(&cell));
            own.chain(entry.costs.iter().map(Cost::to_string)).collect()
        };
        let rows = std::iter::once(header.collect()).chain(self.solutions.iter().map(row));
        write_text(path, &csv_text(rows))
    }
}
