//! How far apart the sides of an equality may be, in a way that does not depend on units.
//!
//! The allowance is the tolerance times the equality's size. That is its constant term, wherever
//! it is written, or else the size of its terms at the point.

use rand::{RngExt, SeedableRng};

use super::code::{Builder, Value};
use super::operation::Operation;
use crate::problem::function::{Evaluator, Variable};
use crate::search::Random;

/// The default share of an equality's size by which its sides may differ.
pub(super) const EQUALITY_TOLERANCE: f64 = 1e-6;
/// This share of the terms' size is always allowed, as their sum is rounded.
const ROUNDING: f64 = 16.0 * f64::EPSILON;
/// Where all terms vanish, as in `x * y == 0`, the size is this share of their usual one.
const LEAST_SHARE: f64 = 1e-3;
/// The points of the box at which the usual sizes are measured.
const SAMPLES: usize = 31;

/// How far from 0 each equality may be, given as its left side less its right.
pub(super) fn allowances(
    code: &mut Builder,
    variables: &[Variable],
    differences: &[Value],
    tolerance: f64,
) -> Vec<Value> {
    if differences.is_empty() {
        return Vec::new();
    }
    let is_continuous = code.dependents(|index| variables[index].is_continuous());
    let (mut constants, mut measures) = (Vec::new(), Vec::new());
    for &difference in differences {
        let (constant, terms) = code.terms(difference);
        let mut size = Value::Constant(constant.abs());
        for (factor, term) in terms {
            let magnitude = code.apply(Operation::Magnitude, &[term]);
            let operands = [Value::Constant(factor.abs()), magnitude, size];
            size = code.apply(Operation::MultiplyAdd, &operands);
        }
        constants.push(constant.abs());
        measures.extend([code.apply(Operation::Magnitude, &[difference]), size]);
    }
    let usual = medians(code, variables, &measures);
    let allowance = |(index, difference): (usize, &Value)| {
        let size = measures[2 * index + 1];
        let (usual_gap, usual_size) = (usual[2 * index], usual[2 * index + 1]);
        let scale = match *difference {
            Value::Register(at) if is_continuous[at as usize] => match constants[index] {
                0.0 => {
                    let least = Value::Constant(LEAST_SHARE * usual_size);
                    code.apply(Operation::Binary(f64::max), &[size, least])
                }
                constant => Value::Constant(constant),
            },
            // Whole numbers meet an equality exactly or miss it.
            _ => Value::Constant(0.0),
        };
        // An origin far from the box, as of a date, must not make all of the box equal.
        let most = Value::Constant(if usual_gap > 0.0 { usual_gap } else { f64::MAX });
        let scale = code.apply(Operation::Binary(f64::min), &[scale, most]);
        let allowed = code.apply(Operation::Multiply, &[scale, Value::Constant(tolerance)]);
        let rounding = code.apply(Operation::Multiply, &[size, Value::Constant(ROUNDING)]);
        code.apply(Operation::Binary(f64::max), &[allowed, rounding])
    };
    differences.iter().enumerate().map(allowance).collect()
}

/// The median of each output over fixed points of the box, or 0 if it is finite at none.
fn medians(code: &Builder, variables: &[Variable], outputs: &[Value]) -> Vec<f64> {
    let (code, mut random) = (code.clone().finish(outputs), Random::seed_from_u64(0));
    let sample = |_| {
        let point: Vec<_> = variables.iter().map(|at| at.at(random.random())).collect();
        let mut values = vec![0.0; outputs.len()];
        code.evaluate(&point, &mut values);
        values
    };
    let rows: Vec<_> = (0..SAMPLES).map(sample).collect();
    let median = |column: usize| {
        let values = rows.iter().map(|row| row[column]);
        let mut values: Vec<_> = values.filter(|value| value.is_finite()).collect();
        values.sort_by(f64::total_cmp);
        values.get(values.len() / 2).copied().unwrap_or(0.0)
    };
    (0..outputs.len()).map(median).collect()
}
