//! Backtracking on the ℓ1 merit function, with a second-order correction against the Maratos effect
//! (Nocedal and Wright, "Numerical Optimization", 15.4 to 15.6).

use serde::{Deserialize, Serialize};

use super::differences::Linearisation;
use super::subproblem::Subproblem;
use super::{moved, norm};
use crate::problem::function::Outcome;
use crate::search::function::factored::{Factored, dot};
use crate::search::function::{Points, Sample};

/// Armijo's share of the predicted gain that a step must make.
const SUFFICIENT: f64 = 1e-3;
/// A correction goes further by this share of its way, so that it tends to end feasible.
const OVERSHOOT: f64 = 0.05;
const MOST_TRIALS: usize = 10;
/// No step is shorter, as a share of the ranges.
const SHORTEST: f64 = 1e-15;

#[derive(Clone, Serialize, Deserialize)]
pub(super) struct LineSearch {
    /// The point to evaluate next.
    pub point: Vec<f64>,
    pub direction: Vec<f64>,
    /// Of the cost, and of each constraint's excess.
    weights: (f64, Vec<f64>),
    /// What the model predicts for the merit's change over the whole step.
    pub slope: f64,
    length: f64,
    trials: usize,
    /// While a correction is tried, the whole step's result.
    uncorrected: Option<Sample>,
}

pub(super) enum Verdict {
    GoOn,
    Accept(Sample),
    Fail,
}

impl LineSearch {
    pub fn new(
        space: &Points,
        model: &Linearisation,
        direction: Vec<f64>,
        weights: (f64, Vec<f64>),
    ) -> Self {
        let point = moved(space, &model.base.solution, &direction, 1.0);
        let excess = |values: &[f64]| penalty(&weights.1, values);
        let slope = weights.0 * dot(&model.gradients[0], &direction)
            + excess(&model.constraints_at(space, &point))
            - excess(&model.base.score.constraints);
        Self {
            point,
            direction,
            weights,
            slope,
            length: 1.0,
            trials: 0,
            uncorrected: None,
        }
    }

    /// How much worse an outcome's merit is than the base's.
    fn change(&self, base: &Outcome, outcome: &Outcome) -> f64 {
        let excess = |outcome: &Outcome| penalty(&self.weights.1, &outcome.constraints);
        match outcome.is_failed() {
            true => f64::INFINITY,
            false => {
                self.weights.0 * (outcome.costs[0] - base.costs[0]) + excess(outcome) - excess(base)
            }
        }
    }

    /// Takes the result at its point. A step that came from a Hessian can be corrected.
    pub fn tell(
        &mut self,
        space: &Points,
        model: &Linearisation,
        hessian: Option<&Factored>,
        sample: &Sample,
    ) -> Verdict {
        let base = &model.base;
        self.trials += 1;
        if self.trials == 1
            && !sample.score.is_feasible()
            && !sample.score.is_failed()
            && let Some(point) = hessian.and_then(|at| self.corrected(space, model, at, sample))
        {
            (self.point, self.uncorrected) = (point, Some(sample.clone()));
            return Verdict::GoOn;
        }
        let plain = self.uncorrected.take().unwrap_or_else(|| sample.clone());
        let changes = [&plain, sample].map(|at| self.change(&base.score, &at.score));
        if changes[0].min(changes[1]) < SUFFICIENT * self.length * self.slope {
            return Verdict::Accept(if changes[1] < changes[0] {
                sample.clone()
            } else {
                plain
            });
        }
        // The minimum of the parabola through what is known.
        let predicted = self.length * self.slope;
        let share = predicted / (2.0 * (predicted - changes[0]));
        self.length *= if share > 0.1 { share.min(0.5) } else { 0.1 };
        self.point = moved(space, &base.solution, &self.direction, self.length);
        let is_short = self.length * norm(&self.direction) < SHORTEST;
        match self.trials >= MOST_TRIALS || is_short || self.point == base.solution {
            true => Verdict::Fail,
            false => Verdict::GoOn,
        }
    }

    /// The step again, with the constraints' curvature along it taken into account.
    fn corrected(
        &self,
        space: &Points,
        model: &Linearisation,
        hessian: &Factored,
        sample: &Sample,
    ) -> Option<Vec<f64>> {
        let (base, found) = (&model.base, &sample.score.constraints);
        let predicted = model.constraints_at(space, &sample.solution);
        let shifted =
            |index: usize| base.score.constraints[index] + found[index] - predicted[index];
        let subproblem = Subproblem {
            space,
            model,
            point: &base.solution,
            values: &Vec::from_iter((0..found.len()).map(shifted)),
        };
        let step = subproblem.solve(Some(hessian), |index| OVERSHOOT * found[index].max(0.0))?;
        Some(moved(space, &base.solution, &step.direction, 1.0)).filter(|at| *at != sample.solution)
    }
}

fn penalty(weights: &[f64], constraints: &[f64]) -> f64 {
    let pairs = weights.iter().zip(constraints);
    pairs.map(|(weight, value)| weight * value.max(0.0)).sum()
}
