//! What an outside algorithm is told of its problem.

use serde_json::{Value, json};

use super::{Judge, Trial};
use paco_opt::problem::function::{Scale, Variable};
use paco_opt::problem::{self, Metric, Problem, Qap, Tsp};

/// The longest distance in a file that stands for real lengths. Solvers that hold a hundred times
/// a distance in 32 bits, as LKH does, still have room for their penalties.
const LONGEST: f64 = 1e6;

impl Trial {
    /// The numbers in a solution: cities, facilities or variables.
    pub fn size(&self) -> usize {
        self.shape.size()
    }

    /// A tour or an assignment, or a tour for each objective. A function has none.
    pub fn instances(&self) -> &[Problem] {
        match &self.shape {
            Judge::Permutation(all) => all,
            Judge::Function(_) => &[],
        }
    }

    /// An object with the `problem`, less its arrays, and the `seed`, `budget` and `parameters`.
    /// `docs/outside.md` describes it.
    pub fn statement(&self) -> Value {
        let (terms, first) = (&self.terms, self.terms.counts_from);
        let pairs = |pairs: &[(u32, u32)]| {
            Vec::from_iter(pairs.iter().map(|pair| [pair.0 + first, pair.1 + first]))
        };
        let mut problem = match &self.shape {
            Judge::Function(function) => json!({
                "kind": "function",
                "name": function.name(),
                "bounds": Vec::from_iter(function.variables().iter().map(|at| [at.low, at.high])),
                "variables": Vec::from_iter(function.variables().iter().map(variable)),
                "equalities": function.equalities(),
            }),
            Judge::Permutation(all) => match &all[0] {
                Problem::Tsp(tsp) => json!({
                    "kind": "tsp",
                    "name": tsp.name(),
                    "symmetric": all.iter().all(|at| matches!(at, Problem::Tsp(at) if at.is_symmetric())),
                    "open": tsp.is_open(),
                    "fixed": pairs(tsp.fixed_edges()),
                }),
                Problem::Qap(qap) => json!({
                    "kind": "qap",
                    "name": qap.name(),
                    "locations": qap.size(),
                    "fixed": pairs(qap.fixed()),
                }),
            },
        };
        problem["size"] = self.size().into();
        problem["objectives"] = self.shape.objectives().into();
        problem["constraints"] = self.shape.constraints().into();
        let mut budget = json!(terms.budget);
        if let Judge::Function(function) = &self.shape {
            let turned =
                |target: paco_opt::run::Cost| function.goals()[0].sense.turn(target.real());
            budget["target"] = terms.budget.target.map(turned).into();
        }
        if let Value::Object(limits) = &mut budget {
            limits.retain(|_, limit| !limit.is_null());
        }
        json!({
            "problem": problem,
            "seed": terms.seed,
            "budget": budget,
            "parameters": terms.parameters,
        })
    }

    /// Square matrices in the user's units, row by row: a tour's distances in each objective, with
    /// infinity for a forbidden edge, or an assignment's flows and distances.
    pub fn matrices(&self) -> Vec<Vec<f64>> {
        let of = |problem: &Problem| match problem {
            Problem::Tsp(tsp) => vec![square(tsp.size(), |from, to| length(tsp, from, to))],
            Problem::Qap(qap) => vec![entries(qap, 0), entries(qap, 1)],
        };
        self.instances().iter().flat_map(of).collect()
    }

    /// The coordinates of a single tour's cities as its file has them, if they give its distances.
    pub fn points(&self) -> Option<Vec<Vec<f64>>> {
        let [Problem::Tsp(tsp)] = self.instances() else {
            return None;
        };
        let ((_, points), (origin, factor)) = (tsp.coordinates()?, tsp.frame());
        let axes = 2 + usize::from(points.iter().any(|point| point[2] != 0.0));
        let own = |point: &[f64; 3]| {
            (0..axes)
                .map(|at| point[at] / factor + origin[at])
                .collect()
        };
        Some(points.iter().map(own).collect())
    }
}

fn variable(variable: &Variable) -> Value {
    let (kind, values) = match &variable.scale {
        Scale::Listed(values) => ("listed", json!(values)),
        Scale::Categories(names) => ("category", json!(names)),
        _ if variable.is_integer => ("integer", Value::Null),
        _ => ("real", Value::Null),
    };
    let log = variable.scale == Scale::Logarithmic;
    json!({ "name": variable.name, "kind": kind, "log": log, "values": values })
}

fn square<T>(size: usize, entry: impl Fn(usize, usize) -> T) -> Vec<T> {
    Vec::from_iter((0..size * size).map(|cell| entry(cell / size, cell % size)))
}

fn length(tsp: &Tsp, from: usize, to: usize) -> f64 {
    match from == to {
        true => 0.0,
        false if tsp.is_forbidden(from, to) => f64::INFINITY,
        false => tsp.given_length(from, to),
    }
}

fn entries(qap: &Qap, matrix: usize) -> Vec<f64> {
    let size = [qap.facilities(), qap.size()][matrix];
    square(size, |i, j| qap.given(matrix, i, j).real())
}

/// The nearest problem that a TSPLIB or QAPLIB file holds: real lengths are scaled and rounded,
/// forbidden edges are long, and neither a path's ends nor fixed facilities are stated.
pub(super) fn writable(problem: &Problem) -> Result<Problem, problem::Error> {
    let (name, size) = (problem.name(), problem.size());
    let tsp = match problem {
        Problem::Qap(qap) if qap.fixed().is_empty() => return Ok(problem.clone()),
        Problem::Qap(qap) => {
            let (a, b) = (entries(qap, 0), entries(qap, 1));
            return Ok(Qap::from_real_matrices(name, qap.facilities(), size, a, b)?.into());
        }
        Problem::Tsp(tsp) => tsp,
    };
    let factor = |longest: f64| match tsp.scale() {
        Some(_) if longest > 0.0 => LONGEST / longest,
        _ => 1.0,
    };
    let plain = match tsp.coordinates().filter(|_| !tsp.has_forbidden()) {
        Some((Metric::GreatCircle, places)) => {
            Tsp::from_coordinates(name, Metric::GeographicMetres, places.into())?
        }
        Some((metric, points)) if tsp.scale().is_none() => {
            Tsp::from_coordinates(name, metric, points.into())?
        }
        Some((metric, points)) => {
            let offset = |point: &[f64; 3]| [0, 1, 2].map(|at| point[at] - points[0][at]);
            let radius = |point| offset(point).iter().map(|at| at * at).sum::<f64>().sqrt();
            let factor = factor(2.0 * points.iter().map(radius).fold(0.0, f64::max));
            let scaled = |point| offset(point).map(|value| value * factor);
            Tsp::from_coordinates(name, metric, points.iter().map(scaled).collect())?
        }
        None => {
            let is_allowed = |from, to| from == to || !tsp.is_forbidden(from, to);
            let allowed = square(size, |from, to| match is_allowed(from, to) {
                true => tsp.distance(from, to).abs(),
                false => 0,
            });
            let longest = allowed.into_iter().max().unwrap_or(0) as f64;
            // No tour of allowed edges is as long as one forbidden edge.
            let forbidden = (2.0 * longest + 1.0) * size as f64;
            let factor = factor(if tsp.has_forbidden() {
                forbidden
            } else {
                longest
            });
            let entry = |from, to| match is_allowed(from, to) {
                true if tsp.scale().is_none() => tsp.distance(from, to),
                true => (tsp.distance(from, to) as f64 * factor).round() as i64,
                false => (forbidden * factor) as i64,
            };
            Tsp::from_matrix(name, size, square(size, entry))?
        }
    };
    let plain = if tsp.is_symmetric() {
        plain
    } else {
        plain.directed()?
    };
    Ok(plain.with_fixed_edges(tsp.fixed_edges())?.into())
}
