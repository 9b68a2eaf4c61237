//! Gradients by finite differences.

use serde::{Deserialize, Serialize};

use super::{add_scaled, step_between};
use crate::search::function::factored::dot;
use crate::search::function::{Points, Sample};

/// A difference is taken over a share of the variable's value, or else of this share of its range.
const LEAST_SIZE: f64 = 1e-3;

/// Where the function is evaluated around a point.
#[derive(Clone, Copy, PartialEq, Serialize, Deserialize)]
pub(super) enum Stencil {
    /// One point for each variable, which gives about eight digits.
    Forward,
    /// Two, which give about ten.
    Central,
    /// Two far apart, for a function that has few digits, as one that a program prints may.
    Coarse,
}

impl Stencil {
    /// The number of its points for each variable.
    pub fn width(self) -> usize {
        if self == Self::Forward { 1 } else { 2 }
    }

    pub fn probes(self, space: &Points, point: &[f64]) -> impl Iterator<Item = Vec<f64>> {
        let around = move |&index: &usize| {
            let (variable, value) = (&space.variables()[index], point[index]);
            let size = (value.abs()).clamp(LEAST_SIZE * variable.range(), variable.range());
            let step = match self {
                Self::Forward => 1.5e-8 * size,
                Self::Central => 2e-6 * size,
                Self::Coarse => 1e-3 * variable.range(),
            };
            let step = step.max(16.0 * f64::EPSILON * value.abs());
            let step = if value + step > variable.high {
                -step
            } else {
                step
            };
            let probe = move |step: f64| {
                let mut probe = point.to_vec();
                probe[index] = variable.nearest(value + step);
                probe
            };
            // At a bound, both lie on one side.
            let is_inside = (variable.low..=variable.high).contains(&(value - step));
            [step, if is_inside { -step } else { step / 4.0 }]
                .into_iter()
                .take(self.width())
                .map(probe)
        };
        space.reals().iter().flat_map(around)
    }
}

/// A function's first-order model around a point.
#[derive(Clone, Serialize, Deserialize)]
pub(super) struct Linearisation {
    pub base: Sample,
    /// Of each cost.
    pub gradients: Vec<Vec<f64>>,
    /// A row for each constraint.
    pub jacobian: Vec<Vec<f64>>,
}

impl Linearisation {
    /// From a sample that has not failed, and all the probes of a stencil around it. A probe that
    /// failed is left out.
    pub fn new(space: &Points, base: &Sample, probes: &[Sample]) -> Self {
        let count = space.reals().len();
        let mut gradients = vec![vec![0.0; count]; base.score.costs.len()];
        let mut jacobian = vec![vec![0.0; count]; base.score.constraints.len()];
        let columns = space
            .reals()
            .iter()
            .zip(probes.chunks(probes.len() / count));
        for (column, (&index, probes)) in columns.enumerate() {
            let probe = |at: usize| probes.get(at).filter(|probe| !probe.score.is_failed());
            let [a, b] = [0, 1].map(|at| probe(at).unwrap_or(base));
            let run = (a.solution[index] - b.solution[index]) / space.variables()[index].range();
            let costs = a.score.costs.iter().zip(&b.score.costs);
            let pairs = costs.chain(a.score.constraints.iter().zip(&b.score.constraints));
            for (row, (a, b)) in gradients.iter_mut().chain(&mut jacobian).zip(pairs) {
                let slope = (a - b) / run;
                row[column] = if slope.is_finite() { slope } else { 0.0 };
            }
        }
        Self {
            base: base.clone(),
            gradients,
            jacobian,
        }
    }

    /// Whether one from a checkpoint can be of this function.
    pub fn fits(&self, space: &Points) -> bool {
        let mut rows = self.gradients.iter().chain(&self.jacobian);
        let sides = space.function().sides();
        crate::search::Space::holds(space, &self.base.solution, &self.base.score)
            && (self.jacobian.len(), self.base.score.constraints.len()) == (sides, sides)
            && self.gradients.len() == self.base.score.costs.len()
            && rows.all(|row| row.len() == space.reals().len())
    }

    /// The constraints that it predicts at a point.
    pub fn constraints_at(&self, space: &Points, point: &[f64]) -> Vec<f64> {
        let step = step_between(space, &self.base.solution, point);
        let pairs = self.jacobian.iter().zip(&self.base.score.constraints);
        pairs.map(|(row, value)| value + dot(row, &step)).collect()
    }

    /// Moves to a sample that has not failed, and learns from the way there by Broyden's update.
    pub fn move_to(&mut self, space: &Points, sample: &Sample) {
        let step = step_between(space, &self.base.solution, &sample.solution);
        let (from, to, square) = (&self.base.score, &sample.score, dot(&step, &step));
        let costs = from.costs.iter().zip(&to.costs);
        let pairs = costs.chain(from.constraints.iter().zip(&to.constraints));
        for (row, (from, to)) in self
            .gradients
            .iter_mut()
            .chain(&mut self.jacobian)
            .zip(pairs)
        {
            let factor = (to - from - dot(row, &step)) / square;
            // Over a shorter step, the difference is mostly rounding.
            if factor.is_finite() && square > 1e-20 {
                add_scaled(row, factor, &step);
            }
        }
        self.base = sample.clone();
    }
}
