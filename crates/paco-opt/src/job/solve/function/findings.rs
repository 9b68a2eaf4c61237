//! The report of a run on a function: its JSON, summary, file and picture.

use std::any::Any;
use std::fmt;
use std::path::Path;

use serde::Serialize;

use super::{FunctionSolved, FunctionTask};
use crate::format::function::{Reported, write_points};
use crate::job::solve::report::{Findings, Json, Report, Statistics, row};
use crate::measure::max_peak_ratio;
use crate::problem::function::builtin::Builtin;
use crate::problem::function::{Function, Origin, Variable};
use crate::run::{Cost, Improvement};
use crate::search::function::Sample;
use crate::{format, plot};

/// A summary leaves out more points, or more variables.
const MOST_SHOWN: usize = 40;

/// The report as JSON.
#[derive(Serialize)]
struct Object<'a> {
    problem: &'a str,
    variables: Vec<&'a str>,
    objectives: Vec<String>,
    /// Not for a front, which has no best.
    #[serde(flatten)]
    best: Option<Reported>,
    #[serde(skip_serializing_if = "Option::is_none")]
    solutions: Option<Vec<Reported>>,
    /// For a front, whether it has a point.
    #[serde(rename = "feasible", skip_serializing_if = "Option::is_none")]
    has_front: Option<bool>,
    /// If no point was feasible, the one with the least violation.
    #[serde(skip_serializing_if = "Option::is_none")]
    nearest_miss: Option<Reported>,
    /// For the optima of one of the thesis's functions.
    #[serde(skip_serializing_if = "Option::is_none")]
    max_peak_ratio: Option<f64>,
    failures: u64,
    /// For a program.
    #[serde(skip_serializing_if = "Option::is_none")]
    replayed: Option<u64>,
    #[serde(flatten)]
    statistics: &'a Statistics,
}

impl<'a> Object<'a> {
    fn new(function: &'a Function, solved: &'a FunctionSolved, statistics: &'a Statistics) -> Self {
        let reported = |point: &Sample| Reported::new(function, &point.solution, &point.score);
        Self {
            problem: function.name(),
            variables: function.variables().iter().map(|at| &*at.name).collect(),
            objectives: function.goals().iter().map(ToString::to_string).collect(),
            best: (function.goals().len() == 1).then(|| reported(&solved.best)),
            solutions: (solved.solutions.as_ref()).map(|all| all.iter().map(reported).collect()),
            has_front: (function.goals().len() > 1).then(|| solved.best.score.is_feasible()),
            nearest_miss: solved.nearest_miss().map(reported),
            max_peak_ratio: solved.max_peak_ratio(function),
            failures: solved.failures,
            replayed: solved.replayed,
            statistics,
        }
    }

    fn place(&self, point: &Reported, elsewhere: &str) -> String {
        if self.variables.len() > MOST_SHOWN {
            return elsewhere.into();
        }
        let pairs = self.variables.iter().zip(&point.solution);
        let pairs = pairs.map(|(name, value)| format!("{name}={value}"));
        pairs.collect::<Vec<_>>().join(" ")
    }
}

fn costs(point: &Reported) -> String {
    let costs = point.objectives().iter();
    let costs: Vec<_> = costs.map(|&cost| Cost::Real(cost).to_string()).collect();
    costs.join(" ") + if point.feasible { "" } else { " (infeasible)" }
}

impl FunctionSolved {
    fn max_peak_ratio(&self, function: &Function) -> Option<f64> {
        let Some(Origin::Builtin { name, .. }) = function.origin() else {
            return None;
        };
        let points: Vec<_> = self
            .solutions
            .as_ref()?
            .iter()
            .map(|at| &at.solution)
            .collect();
        let ranges: Vec<_> = function.variables().iter().map(Variable::range).collect();
        let targets = Builtin::named(name).ok()?.targets(ranges.len())?;
        max_peak_ratio(&points, &targets, &ranges).ok()
    }
}

impl Findings for (FunctionTask, FunctionSolved) {
    fn solved(&self) -> &dyn Any {
        &self.1
    }

    fn solution(&self) -> Vec<Cost> {
        let best = (self.0.function.goals().len() == 1).then_some(&self.1.best.solution);
        best.into_iter()
            .flatten()
            .copied()
            .map(Cost::Real)
            .collect()
    }

    fn json<'a>(&'a self, report: &'a Report) -> Json<'a> {
        Box::new(Object::new(&self.0.function, &self.1, &report.statistics))
    }

    fn rows(&self, report: &Report, out: &mut fmt::Formatter, elsewhere: &str) -> fmt::Result {
        let object = Object::new(&self.0.function, &self.1, &report.statistics);
        row(out, "problem", object.problem)?;
        if let Some(best) = &object.best {
            row(out, "cost", costs(best))?;
            row(out, "solution", object.place(best, elsewhere))?;
        }
        if let Some(miss) = &object.nearest_miss {
            if object.best.is_none() {
                let place = object.place(miss, elsewhere);
                row(
                    out,
                    "nearest miss",
                    format_args!("{}: {place}", costs(miss)),
                )?;
            }
            row(out, "violation", Cost::Real(self.1.best.score.violation))?;
        }
        if let Some(points) = &object.solutions {
            let (all, each) = match object.best {
                Some(_) => ("optima", "optimum"),
                None => ("front", "point"),
            };
            if points.len() > MOST_SHOWN {
                let count = points.len();
                row(out, all, format_args!("{count} {elsewhere}"))?;
            } else {
                row(out, all, points.len())?;
            }
            // The first optima are the best, but the first points of a front are only its edge.
            let is_shown = object.best.is_some() || points.len() <= MOST_SHOWN;
            for point in points.iter().take(if is_shown { MOST_SHOWN } else { 0 }) {
                let line = format_args!("{}: {}", costs(point), object.place(point, elsewhere));
                row(out, each, line)?;
            }
        }
        if let Some(ratio) = object.max_peak_ratio {
            row(out, "max-peak", format_args!("{ratio:.2e}"))?;
        }
        if object.failures > 0 {
            row(out, "failures", object.failures)?;
        }
        if let Some(count @ 1..) = object.replayed {
            row(out, "replayed", count)?;
        }
        report.statistics.rows(out)
    }

    fn write_solution(&self, path: &Path) -> Result<(), format::Error> {
        let (FunctionTask { function, .. }, solved) = self;
        let reported = |point: &Sample| Reported::new(function, &point.solution, &point.score);
        write_points(
            path,
            function,
            &Vec::from_iter(solved.reported().iter().map(reported)),
        )
    }

    fn picture(&self, history: &[Improvement]) -> Result<String, plot::Error> {
        let (function, points) = (&self.0.function, self.1.reported().iter());
        let note = self.1.nearest_miss().map_or("", |_| "the nearest miss of ");
        let function = &function
            .clone()
            .named(&format!("{note}{}", function.name()));
        if function.goals().len() > 1 {
            let goals: Vec<_> = function.goals().iter().map(ToString::to_string).collect();
            let costs: Vec<_> = points.map(|at| function.objectives(&at.score)).collect();
            return plot::front(function.name(), &goals, &costs);
        }
        let landscape = plot::Landscape {
            function,
            points: points
                .map(|at| (&at.solution[..], function.objectives(&at.score)[0]))
                .collect(),
            // A program or a user's closure may be dear, and is never run for the sake of a picture.
            is_cheap: matches!(
                function.origin(),
                Some(Origin::Builtin { .. } | Origin::Formulas { .. })
            ),
        };
        plot::optima(&landscape, history)
    }
}
