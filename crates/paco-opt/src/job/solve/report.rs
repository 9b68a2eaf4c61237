//! The one report of a run: its JSON, its summary, its solution's file and its picture.

use std::any::Any;
use std::fmt::{self, Display};
use std::path::Path;

use serde::{Serialize, Serializer};
use serde_json::{Map, Value};

use crate::format::front::Front;
use crate::format::{self, Reading};
use crate::local::Method;
use crate::plot;
use crate::run::{Cost, Improvement, Stop};

/// What a run found, whatever the problem. It serialises to the JSON that `paco` prints.
pub struct Report {
    /// The cost of the best feasible solution, if there is a best one.
    pub cost: Option<Cost>,
    /// With several objectives, the costs of the feasible front, each turned to be minimised.
    pub front: Option<Vec<Vec<f64>>>,
    /// The number of distinct optima, if they were asked for.
    pub optima: Option<usize>,
    /// If no feasible solution was found, a sentence that says what is amiss.
    pub infeasibility: Option<String>,
    /// The local search, if the problem can have one.
    pub local_search: Option<Method>,
    /// How the problem's tables were read. Whoever read them may add that, for the report to show.
    pub tables: Vec<Reading>,
    /// The work done.
    pub statistics: Statistics,
    findings: Box<dyn Findings>,
}

/// The work that a run did, and all that is needed to repeat it.
#[derive(Clone, Debug, Serialize)]
pub struct Statistics {
    /// The algorithm's name.
    pub algorithm: String,
    /// The value of each of its parameters.
    pub parameters: Map<String, Value>,
    /// The seed.
    pub seed: u64,
    /// Finished iterations.
    pub iterations: u64,
    /// Solutions scored.
    pub evaluations: u64,
    /// The budget that ended the run.
    pub stop: Stop,
    /// The time before the search began.
    pub setup_seconds: f64,
    /// The time of the search, with that of any run that it resumed.
    pub seconds: f64,
    /// When the best solution was found, if it has a cost.
    pub seconds_to_best: Option<f64>,
    /// Why a checkpoint or a program's log was not written, which ended the run with its best so far.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub failure: Option<String>,
    /// The version of paco.
    pub version: &'static str,
    /// Every improvement.
    #[serde(skip)]
    pub history: Vec<Improvement>,
}

/// A value of any type that serialises.
pub type Json<'a> = Box<dyn erased_serde::Serialize + 'a>;

/// The part of a [`Report`] that depends on the kind of problem.
pub trait Findings: Send + Sync {
    /// See [`Report::solved`].
    fn solved(&self) -> &dyn Any;

    /// See [`Report::solution`].
    fn solution(&self) -> Vec<Cost> {
        Vec::new()
    }

    /// The whole report as one object.
    fn json<'a>(&'a self, report: &'a Report) -> Json<'a>;

    /// Writes the rows of [`Report::summary`].
    fn rows(&self, report: &Report, out: &mut fmt::Formatter, elsewhere: &str) -> fmt::Result;

    /// See [`Report::write_solution`].
    fn write_solution(&self, path: &Path) -> Result<(), format::Error>;

    /// See [`Report::picture`].
    fn picture(&self, history: &[Improvement]) -> Result<String, plot::Error>;
}

impl Report {
    /// A report whose other fields are still to be filled in.
    pub fn new(statistics: Statistics, findings: impl Findings + 'static) -> Self {
        Self {
            cost: None,
            front: None,
            optima: None,
            infeasibility: None,
            local_search: None,
            tables: Vec::new(),
            statistics,
            findings: Box::new(findings),
        }
    }

    /// The result in full, if it is of this type: [`Solved`](super::Solved) for a tour or an
    /// assignment, [`FunctionSolved`](super::FunctionSolved) for a function, and so on.
    pub fn solved<T: Any>(&self) -> Option<&T> {
        self.findings.solved().downcast_ref()
    }

    /// The best solution: a permutation that counts from 1, or a point. A front has none.
    pub fn solution(&self) -> Vec<Cost> {
        self.findings.solution()
    }

    /// A few rows for a person to read. `elsewhere` stands for what is too long to show.
    pub fn summary(&self, elsewhere: &str) -> impl Display {
        fmt::from_fn(move |out| self.findings.rows(self, out, elsewhere))
    }

    /// Writes the solution, the optima or the front, in the format that the name's ending asks for.
    pub fn write_solution(&self, path: impl AsRef<Path>) -> Result<(), format::Error> {
        self.findings.write_solution(path.as_ref())
    }

    /// A picture of the result, as SVG.
    pub fn picture(&self) -> Result<String, plot::Error> {
        self.findings.picture(&self.statistics.history)
    }

    /// Writes the rows that say how the tables were read.
    pub fn table_rows(&self, out: &mut fmt::Formatter) -> fmt::Result {
        (self.tables.iter()).try_for_each(|reading| row(out, "read as", reading))
    }
}

impl Serialize for Report {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        self.findings.json(self).serialize(serializer)
    }
}

impl Display for Report {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        self.findings.rows(self, out, "(not shown)")
    }
}

debug_fields!(Report { cost, statistics });

impl Statistics {
    /// Writes the last rows of a summary.
    pub(super) fn rows(&self, out: &mut fmt::Formatter) -> fmt::Result {
        row(out, "algorithm", &self.algorithm)?;
        row(out, "seed", self.seed)?;
        row(out, "iterations", self.iterations)?;
        row(out, "evaluations", self.evaluations)?;
        row(out, "seconds", format_args!("{:.3}", self.seconds))?;
        row(out, "stop", self.stop)
    }
}

/// Writes a line of a summary, with values aligned from line to line.
pub fn row(out: &mut fmt::Formatter, name: &str, value: impl Display) -> fmt::Result {
    // A name from a user's file must not steer the terminal.
    let line = format!("{name:<12} {value}").replace(char::is_control, " ");
    writeln!(out, "{line}")
}

/// The size of a front, and the range of each objective.
pub(super) fn front_rows<S>(
    out: &mut fmt::Formatter,
    front: &Front<S>,
    elsewhere: &str,
) -> fmt::Result {
    let count = front.solutions.len();
    row(out, "front", format_args!("{count} {elsewhere}"))?;
    for (axis, name) in front.objectives.iter().enumerate() {
        let costs = front.solutions.iter().map(|entry| entry.costs[axis]);
        let least = costs.clone().reduce(|a, b| if b < a { b } else { a });
        let most = costs.reduce(|a, b| if b > a { b } else { a });
        if let Some((least, most)) = least.zip(most) {
            row(out, name, format_args!("{least} to {most}"))?;
        }
    }
    Ok(())
}
