//! The step that meets linearised constraints and the bounds: the shortest, or the best under a
//! quadratic model of the cost.

use super::differences::Linearisation;
use super::norm;
use super::quadratic::{ActiveSet, Cut};
use crate::search::function::Points;
use crate::search::function::factored::{Factored, dot};

/// A step aims this share of a constraint's terms inside it, so that rounding leaves it met.
const ROUNDING: f64 = 32.0 * f64::EPSILON;
/// In an elastic step, a length of 1 costs as much as this distance from a constraint.
const ELASTICITY: f64 = 0.05;
/// Beyond this many, missed constraints share their slack variables.
const MOST_SLACKS: usize = 100;

/// A quadratic programme, for a step from `point` by the Jacobian of `model`.
pub(super) struct Subproblem<'a> {
    pub space: &'a Points,
    pub model: &'a Linearisation,
    pub point: &'a [f64],
    /// The constraints at the point.
    pub values: &'a [f64],
}

pub(super) struct Step {
    pub direction: Vec<f64>,
    /// Lagrange's, one for each constraint.
    pub multipliers: Vec<f64>,
}

impl Subproblem<'_> {
    /// The step that is best under this Hessian, or with none the shortest. It aims each
    /// constraint's `inset` inside it, or half way between the sides of an equality.
    pub fn solve(&self, hessian: Option<&Factored>, inset: impl Fn(usize) -> f64) -> Option<Step> {
        let function = self.space.function();
        let size = |&index: &usize| self.point[index].abs() / self.space.variables()[index].range();
        let sizes: Vec<_> = self.space.reals().iter().map(size).collect();
        let tightened = |(index, (row, value)): (usize, (&Vec<f64>, &f64))| {
            let terms: f64 = row.iter().zip(&sizes).map(|(a, b)| a.abs() * b).sum();
            let other = function.other_side(index).map(|other| self.values[other]);
            let most = other.map_or(f64::MAX, |other| (-0.45 * (value + other)).max(0.0));
            value + (ROUNDING * terms + inset(index)).min(most)
        };
        let rows = self.model.jacobian.iter().zip(self.values).enumerate();
        let tight: Vec<_> = rows.map(tightened).collect();
        (self.nearest(&tight, hessian, &[])).or_else(|| self.nearest(self.values, hessian, &[]))
    }

    /// Where no step meets them all, a short one that brings the missed constraints nearest, as
    /// Levenberg and Marquardt's does.
    pub fn elastic(&self) -> Option<Step> {
        let missed = (0..self.values.len()).filter(|&index| self.values[index] > 0.0);
        self.nearest(self.values, None, &Vec::from_iter(missed))
    }

    /// In the metric of the Hessian, the programme is one for the nearest point. Each of the
    /// `soft` constraints has a further coordinate as its slack.
    fn nearest(&self, values: &[f64], hessian: Option<&Factored>, soft: &[usize]) -> Option<Step> {
        let (reals, rows) = (self.space.reals(), &self.model.jacobian);
        let (count, slacks) = (reals.len(), soft.len().min(MOST_SLACKS));
        let norms: Vec<_> = rows.iter().map(|row| norm(row)).collect();
        let slack = |row| (soft.binary_search(&row).ok()).map(|place| count + place % slacks);
        let mut point = vec![0.0; count + slacks];
        if let Some(hessian) = hessian {
            super::add_scaled(&mut point, -1.0, &self.model.gradients[0]);
            hessian.solve(&mut point);
        }
        let mut active = ActiveSet::default();
        // The method ends by itself, unless rounding makes it cycle.
        for _ in 0..10 * (count + slacks + 10) {
            let mut direction = point[..count].to_vec();
            (hessian.iter()).for_each(|hessian| hessian.solve_transposed(&mut direction));
            // The rows come first, then an upper and a lower bound for each variable.
            let excess = |index: usize| match index.checked_sub(rows.len()) {
                None if norms[index] == 0.0 => 0.0,
                None => {
                    let given = slack(index).map_or(0.0, |at| ELASTICITY * point[at]);
                    (values[index] + dot(&rows[index], &direction)) / norms[index] - given
                }
                Some(bound) => {
                    let (column, variable) = (bound / 2, &self.space.variables()[reals[bound / 2]]);
                    let (limit, sign) = [(variable.high, 1.0), (variable.low, -1.0)][bound % 2];
                    let room = (limit - self.point[reals[column]]) / variable.range();
                    sign * (direction[column] - room)
                }
            };
            let least = 1e-13 * norm(&direction).min(1.0);
            let violated = (0..rows.len() + 2 * count)
                .map(|index| (index, excess(index)))
                .filter(|(index, excess)| *excess > least && !active.indices.contains(index));
            let Some((index, excess)) = violated.max_by(|a, b| a.1.total_cmp(&b.1)) else {
                let mut multipliers = vec![0.0; rows.len()];
                for (&index, multiplier) in active.indices.iter().zip(&active.multipliers) {
                    if index < rows.len() {
                        multipliers[index] = multiplier / norms[index];
                    }
                }
                let is_finite = direction.iter().chain(&multipliers).all(|x| x.is_finite());
                return is_finite.then_some(Step {
                    direction,
                    multipliers,
                });
            };
            let mut normal = vec![0.0; count + slacks];
            match index.checked_sub(rows.len()) {
                None => super::add_scaled(&mut normal, 1.0 / norms[index], &rows[index]),
                Some(bound) => normal[bound / 2] = [1.0, -1.0][bound % 2],
            }
            hessian
                .iter()
                .for_each(|hessian| hessian.solve(&mut normal));
            slack(index)
                .into_iter()
                .for_each(|at| normal[at] = -ELASTICITY);
            let cut = Cut {
                index,
                normal,
                excess,
            };
            active.add(&mut point, cut)?;
        }
        None
    }
}
