//! The Hessian of the Lagrangian, as the damped BFGS update learns it (Powell, 1978).

use serde::{Deserialize, Serialize};

use super::differences::Linearisation;
use super::{add_scaled, norm, step_between};
use crate::search::function::Points;
use crate::search::function::factored::{Factored, dot};

/// An update leaves at least this share of the curvature along its step.
const DAMPING: f64 = 0.2;
/// The first update, and each later one, leaves at least this share of the curvature elsewhere.
const LEAST_FACTORS: [f64; 2] = [0.01, 0.5];

#[derive(Clone, Serialize, Deserialize)]
pub(super) struct Hessian {
    pub matrix: Factored,
    pub updates: usize,
}

impl Hessian {
    /// A multiple of the identity, under which the step down the gradient has this length.
    pub fn reaching(gradient: &[f64], length: f64) -> Option<Self> {
        let mut matrix = Factored::identity(gradient.len(), false);
        matrix.decay(norm(gradient) / length);
        (matrix.refactor()).then_some(Self { matrix, updates: 0 })
    }

    /// Learns from the gradients at both ends of a step. `None` if the matrix has collapsed.
    pub fn updated(
        mut self,
        space: &Points,
        [before, after]: [&Linearisation; 2],
        multipliers: &[f64],
    ) -> Option<Self> {
        let step = step_between(space, &before.base.solution, &after.base.solution);
        let mut change = vec![0.0; step.len()];
        for (model, sign) in [(after, 1.0), (before, -1.0)] {
            add_scaled(&mut change, sign, &model.gradients[0]);
            for (row, multiplier) in model.jacobian.iter().zip(multipliers) {
                add_scaled(&mut change, sign * multiplier, row);
            }
        }
        let half = self.matrix.apply_transposed(&step);
        let mut expected: Vec<_> = self.matrix.apply(&half).collect();
        let (mut assumed, found) = (dot(&half, &half), dot(&step, &change));
        if !assumed.is_normal() {
            return Some(self);
        }
        // Oren and Luenberger's scaling: too much curvature elsewhere would take long to unlearn.
        let least = LEAST_FACTORS[self.updates.min(1)];
        let factor = if found > 0.0 {
            (found / assumed).clamp(least, 1.0)
        } else {
            1.0
        };
        self.matrix.decay(factor);
        expected.iter_mut().for_each(|entry| *entry *= factor);
        assumed *= factor;
        if found < DAMPING * assumed {
            let kept = (1.0 - DAMPING) * assumed / (assumed - found);
            change.iter_mut().for_each(|entry| *entry *= kept);
            add_scaled(&mut change, 1.0 - kept, &expected);
        }
        (self.matrix).add_outer_product(&change, 1.0 / dot(&step, &change));
        self.matrix.add_outer_product(&expected, -1.0 / assumed);
        self.updates += 1;
        self.matrix.refactor().then_some(self)
    }
}
