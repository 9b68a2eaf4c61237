//! Points with their objectives, as CSV or JSON: the best one, the optima, or a front.

use std::path::Path;

use serde::{Deserialize, Serialize};
use serde_json::Value;

use crate::format::front::heading;
use crate::format::source::{Source, extension, quoted};
use crate::format::{Error, write_text};
use crate::format::{csv_text, table};
use crate::problem::function::{Function, Outcome, Spelt, Variable};
use crate::run::Cost;

/// A point as its user sees it.
#[derive(Clone, Debug, PartialEq, Serialize)]
pub struct Reported {
    /// Its objectives in the user's sign; not finite if it failed, and then `null` in JSON.
    #[serde(flatten)]
    pub costs: Costs,
    /// Its variables in order. Integer ones are whole, and categories have their names.
    pub solution: Vec<Spelt>,
    /// Whether it meets every constraint.
    pub feasible: bool,
    /// If it does not, the sum of the amounts by which it misses them.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub violation: Option<f64>,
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
            violation: (!outcome.is_feasible()).then_some(outcome.violation),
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

/// A point's coordinates as its user writes them.
pub(in crate::format) fn spelt(function: &Function, point: &[f64]) -> impl Iterator<Item = Spelt> {
    let pairs = function.variables().iter().zip(point);
    pairs.map(|(variable, &value)| variable.spell(value))
}

/// Writes points as JSON if the name ends in `.json`, and otherwise as CSV with a column for each
/// variable, then `min:NAME` or `max:NAME` for each objective, then under constraints `feasible`.
/// A nearest miss also has its `violation`.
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
    let is_constrained = function.all_constraints() > 0;
    let has_miss = is_constrained && points.iter().any(|point| !point.feasible);
    let verdict = |cells: [String; 2]| {
        (cells.into_iter()).take(usize::from(is_constrained) + usize::from(has_miss))
    };
    let header = headings(function).chain(verdict(["feasible", "violation"].map(Into::into)));
    let row = |point: &Reported| {
        let real = |&number: &f64| Cost::Real(number).to_string();
        let cells = point.solution.iter().map(Spelt::to_string);
        let judged = [
            point.feasible.to_string(),
            real(&point.violation.unwrap_or(0.0)),
        ];
        (cells
            .chain(point.objectives().iter().map(real))
            .chain(verdict(judged)))
        .collect()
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
        solution: Option<Vec<Value>>,
        #[serde(default)]
        solutions: Vec<Found>,
        nearest_miss: Option<Box<Found>>,
    }
    let run: Found = serde_json::from_str(&source.text).map_err(|cause| source.error(cause))?;
    let own = run
        .solution
        .or(run.nearest_miss.and_then(|miss| miss.solution));
    let listed = run.solutions.into_iter().map(|found| found.solution);
    let point = |cells: Vec<Value>| {
        let value = |(index, cell): (usize, &Value)| {
            let word = cell.as_str().map_or_else(|| cell.to_string(), String::from);
            value_of(function.variables().get(index), &word, cell.as_f64())
        };
        let point: Vec<_> = cells
            .iter()
            .enumerate()
            .map(value)
            .collect::<Result<_, _>>()?;
        function.check(&point).map_err(|cause| cause.to_string())?;
        Ok(point)
    };
    let points = listed.chain([own]).flatten().map(point);
    (points.collect::<Result<_, String>>()).map_err(|cause| source.error(cause))
}

/// The value of a variable that is written as `word`, which reads as `number` if it is one.
pub(in crate::format) fn value_of(
    variable: Option<&Variable>,
    word: &str,
    number: Option<f64>,
) -> Result<f64, String> {
    let named = variable.and_then(|variable| variable.named_value(word));
    match variable.filter(|variable| !variable.categories().is_empty()) {
        Some(own) => named.ok_or_else(|| format!("{} is not a category of {own}", quoted(word))),
        None => (number.or(named)).ok_or_else(|| format!("{} is not a number", quoted(word))),
    }
}
