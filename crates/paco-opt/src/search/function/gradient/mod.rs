//! Methods that follow gradients, which they estimate by finite differences: a local search, and a
//! repair of points that miss their constraints. Neither is an ant algorithm.
//!
//! Their gradients move only the real variables, and they measure a step in shares of each range.
//! They are written as ask and tell, so that their evaluations are counted, shared among workers and
//! checkpointed like any others. The SQP libraries for Rust own their loop, and allow none of that.

mod differences;
mod hessian;
mod line_search;
mod pattern;
mod quadratic;
mod repair;
mod sqp;
mod subproblem;

use super::Points;
pub(super) use repair::Repaired;
pub(super) use sqp::Sqp;

/// A step takes time in the cube of the real variables: at this many, up to half a second.
const MOST_REALS: usize = 400;
/// The most entries of a Jacobian.
const MOST_ENTRIES: usize = 1 << 20;

/// Whether the function has real variables, and is small enough for dense matrices.
pub(super) fn is_applicable(space: &Points) -> bool {
    let count = space.reals().len();
    (1..=MOST_REALS).contains(&count) && count * space.function().sides() <= MOST_ENTRIES
}

/// The point that a step leads to.
fn moved(space: &Points, point: &[f64], step: &[f64], length: f64) -> Vec<f64> {
    let mut point = point.to_vec();
    for (&index, share) in space.reals().iter().zip(step) {
        let variable = &space.variables()[index];
        let value = point[index] + length * share * variable.range();
        // A step that ends on a bound should not miss it by rounding.
        let slack = 8.0 * f64::EPSILON * (value - point[index]).abs();
        let is_reached = |bound: &f64| (value - bound).abs() <= slack;
        let bound = [variable.low, variable.high].into_iter().find(is_reached);
        point[index] = variable.nearest(bound.unwrap_or(value));
    }
    point
}

/// The step between two points.
fn step_between(space: &Points, from: &[f64], to: &[f64]) -> Vec<f64> {
    let share = |&index: &usize| (to[index] - from[index]) / space.variables()[index].range();
    space.reals().iter().map(share).collect()
}

fn norm(vector: &[f64]) -> f64 {
    super::factored::dot(vector, vector).sqrt()
}

/// Adds a multiple of `other`.
fn add_scaled(vector: &mut [f64], factor: f64, other: &[f64]) {
    (vector.iter_mut().zip(other)).for_each(|(own, other)| *own += factor * other);
}
