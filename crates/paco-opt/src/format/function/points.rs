//! Points with their objectives, as CSV or JSON: the best one, the optima, or a front.

use std::path::Path;

use serde::{Deserialize, Serialize};

use crate::format::front::heading;
use crate::format::source::{Source, extension};
use crate::format::{Error, write_text};
use crate::format::{csv_text, table};
use crate::problem::function::{Function, Outcome};
use crate::run::Cost;

/// A point as its user sees it.
#[derive(Clone, Debug, PartialEq, Serialize)]
pub struct Reported {
    /// Its objectives in the user's sign; not finite if it failed, and then `null` in JSON.
    #[serde(flatten)]
    pub costs: Costs,
    /// Its variables in order. Integer ones are whole.
    pub solution: Vec<Cost>,
    /// Whether it meets every constraint.
    pub feasible: bool,
}

/// One objective or several.
#[derive(Clone, Debug, PartialEq, Serialize)]
#[serde(rename_all = "lowercase")]
pub enum Costs {
    /// The only objective.
    Cost(f64),
    /// Each of several.
    Costs(Vec<f64>),
}

impl Reported {
    /// A point of this function with its outcome.
    pub fn new(function: &Function, point: &[f64], outcome: &Outcome) -> Self {
        Self {
            costs: match function.objectives(outcome)[..] {
                [cost] => Costs::Cost(cost),
                ref costs => Costs::Costs(costs.into()),
            },
            solution: spelt(function, point).collect(),
            feasible: outcome.is_feasible(),
        }
    }

    /// Its objectives, however many.
    pub fn objectives(&self) -> &[f64] {
        match &self.costs {
            Costs::Cost(cost) => std::slice::from_ref(cost),
            Costs::Costs(costs) => costs,
        }
    }
}

/// A point's coordinates, which print without a decimal point if the variable is an integer.
pub(in crate::format) fn spelt(function: &Function, point: &[f64]) -> impl Iterator<Item = Cost> {
    let pairs = function.variables().iter().zip(point);
    pairs.map(|(variable, &value)| match variable.is_integer {
        true => Cost::Whole(value as i64),
        false => Cost::Real(value),
    })
}

/// Writes points as JSON if the name ends in `.json`, and otherwise as CSV with a column for each
/// variable, then `min:NAME` or `max:NAME` for each objective, then under constraints `feasible`.
pub fn write_points(
    path: impl AsRef<Path>,
    function: &Function,
    points: &[Reported],
) -> Result<(), Error> {
    let path = path.as_ref();
    let names = function.variables().iter().map(|at| at.name.clone());
    let goals = function.goals().iter().map(ToString::to_string);
    if extension(path) == "json" {
        let document = serde_json::json!({
            "version": env!("CARGO_PKG_VERSION"),
            "variables": names.collect::<Vec<_>>(),
            "objectives": goals.collect::<Vec<_>>(),
            "solutions": points,
        });
        return write_text(path, &format!("{document}\n"));
    }
    let verdict = |text: String| (function.constraints() > 0).then_some(text);
    let header = headings(function).chain(verdict("feasible".into()));
    let row = |point: &Reported| {
        let costs = point.objectives().iter().map(|&cost| Cost::Real(cost));
        let numbers = point.solution.iter().copied().chain(costs);
        let cells = numbers.map(|number| number.to_string());
        cells.chain(verdict(point.feasible.to_string())).collect()
    };
    let rows = std::iter::once(header.collect()).chain(points.iter().map(row));
    write_text(path, &csv_text(rows))
}

/// The columns of the variables and the objectives.
pub(in crate::format) fn headings(function: &Function) -> impl Iterator<Item = String> {
    let names = function.variables().iter().map(|at| heading(&at.name));
    names.chain(function.goals().iter().map(ToString::to_string))
}

/// Reads points to start from: lines of numbers, a CSV with a column for each variable, or the
/// JSON of a run.
pub fn read_points(path: impl AsRef<Path>, function: &Function) -> Result<Vec<Vec<f64>>, Error> {
    let source = Source::read(path.as_ref())?;
    let points = if source.text.trim_start().starts_with('{') {
        json_points(&source, function)?
    } else {
        table::start::read(&source, function)?
    };
    if points.is_empty() {
        return Err(source.error("it holds no point"));
    }
    Ok(points)
}

fn json_points(source: &Source, function: &Function) -> Result<Vec<Vec<f64>>, Error> {
    #[derive(Deserialize)]
    struct Found {
        solution: Option<Vec<f64>>,
        #[serde(default)]
        solutions: Vec<Found>,
    }
    let run: Found = serde_json::from_str(&source.text).map_err(|cause| source.error(cause))?;
    let listed = run.solutions.into_iter().map(|found| found.solution);
    let checked = |point: Vec<f64>| function.check(&point).map(|()| point);
    let points = listed.chain([run.solution]).flatten().map(checked);
    (points.collect::<Result<_, _>>()).map_err(|cause| source.error(cause))
}
