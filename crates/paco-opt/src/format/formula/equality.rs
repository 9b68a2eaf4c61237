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
/// Where all terms vanish, as in `x * y == 0`, the size is this share of the least that any of
/// them has over the box. A usual size would not do: that of `x^3` may dwarf the `y` that it equals.
const LEAST_SHARE: f64 = 1e-3;
/// The points of the box at which the sizes are measured.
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
    let (mut constants, mut measures, mut floors) = (Vec::new(), Vec::new(), Vec::new());
    for &difference in differences {
        let (constant, terms) = code.terms(difference);
        let mut size = Value::Constant(constant.abs());
        let mut magnitudes = Vec::new();
        for &(factor, term) in &terms {
            let magnitude = code.apply(Operation::Magnitude, &[term]);
            magnitudes.push(magnitude);
            let operands = [Value::Constant(factor.abs()), magnitude, size];
            size = code.apply(Operation::MultiplyAdd, &operands);
        }
        floors.push((terms, magnitudes));
        constants.push(constant.abs());
        measures.extend([code.apply(Operation::Magnitude, &[difference]), size]);
    }
    // For each equality, its gap and its size; and then every term of every one.
    let first_term = measures.len();
    measures.extend(floors.iter().flat_map(|at| &at.1));
    let sampled = sampled(code, variables, &measures);
    let least = |values: &Vec<f64>| values.iter().copied().find(|&value| value > 0.0);
    let mut columns = sampled[first_term..].iter();
    let floors = Vec::from_iter(floors.iter().map(|(terms, _)| {
        let sizes = terms.iter().zip(&mut columns);
        let sizes = sizes.filter_map(|(term, values)| Some(term.0.abs() * least(values)?));
        sizes.reduce(f64::min).unwrap_or(0.0)
    }));
    let allowance = |(index, difference): (usize, &Value)| {
        let (size, gaps) = (measures[2 * index + 1], &sampled[2 * index]);
        let usual_gap = gaps.get(gaps.len() / 2).copied().unwrap_or(0.0);
        let scale = match *difference {
            Value::Register(at) if is_continuous[at as usize] => match constants[index] {
                0.0 => {
                    let least = Value::Constant(LEAST_SHARE * floors[index]);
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

/// The finite values of each output at fixed points of the box, rising.
fn sampled(code: &Builder, variables: &[Variable], outputs: &[Value]) -> Vec<Vec<f64>> {
    let (code, mut random) = (code.clone().finish(outputs), Random::seed_from_u64(0));
    let sample = |_| {
        let point: Vec<_> = variables.iter().map(|at| at.at(random.random())).collect();
        let mut values = vec![0.0; outputs.len()];
        code.evaluate(&point, &mut values);
        values
    };
    let rows: Vec<_> = (0..SAMPLES).map(sample).collect();
    let sorted = |column: usize| {
        let values = rows.iter().map(|row| row[column]);
        let mut values: Vec<_> = values.filter(|value| value.is_finite()).collect();
        values.sort_by(f64::total_cmp);
        values
    };
    (0..outputs.len()).map(sorted).collect()
}
