//! The 20 problems of the CEC 2013 niching suite (Li, Engelbrecht and Epitropakis), all maximised.

use std::f64::consts::{LN_2, PI, TAU};

use libm::{cos, exp, log, pow, sin};

use super::classic::himmelblau;
use super::{Builtin, Request, composition};
use crate::problem::function::{Error, Function, Variable};

/// What the suite knows of a problem. It is for judging a result, and no algorithm sees it.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct NichingProblem {
    /// The function's name.
    pub name: &'static str,
    /// The official budget.
    pub evaluations: u64,
    /// The number of global optima.
    pub optima: usize,
    /// Their value.
    pub height: f64,
    /// Points no further apart than this count as one optimum.
    pub radius: f64,
}

macro_rules! suite {
    ($($number:literal: $dimensions:literal, $thousands:literal, $optima:literal, $height:literal,
       $radius:literal, $about:literal, $make:expr;)*) => {
        pub(super) const ALL: &[Builtin] = &[$(Builtin {
            name: concat!("cec2013-", $number),
            about: concat!($about, "; global maxima: ", $optima),
            dimensions: $dimensions,
            scales: $dimensions..=$dimensions,
            make: $make,
        }),*];

        /// The CEC 2013 niching suite, in order.
        pub const CEC_2013: &[NichingProblem] = &[$(NichingProblem {
            name: concat!("cec2013-", $number),
            evaluations: $thousands * 1000,
            optima: $optima,
            height: $height,
            radius: $radius,
        }),*];
    };
}

// Number: dimensions, thousands of evaluations, optima, height, radius, description, function.
suite! {
    1: 1, 50, 2, 200.0, 0.01, "five-uneven-peak trap", |r| cube(r, 0.0, 30.0, trap);
    2: 1, 50, 5, 1.0, 0.01, "equal maxima", |r| cube(r, 0.0, 1.0, |x| comb(x[0]));
    3: 1, 50, 1, 1.0, 0.01, "uneven decreasing maxima", |r| cube(r, 0.0, 1.0, decreasing);
    4: 2, 50, 4, 200.0, 0.01, "Himmelblau", |r| cube(r, -6.0, 6.0, |x| 200.0 - himmelblau(x));
    5: 2, 50, 2, 1.031628453489877, 0.5, "six-hump camel back", |_| camel();
    6: 2, 200, 18, 186.7309088310239, 0.5, "Shubert", |r| cube(r, -10.0, 10.0, shubert);
    7: 2, 200, 36, 1.0, 0.2, "Vincent", |r| cube(r, 0.25, 10.0, vincent);
    8: 3, 400, 81, 2709.09350557282, 0.5, "Shubert", |r| cube(r, -10.0, 10.0, shubert);
    9: 3, 400, 216, 1.0, 0.2, "Vincent", |r| cube(r, 0.25, 10.0, vincent);
    10: 2, 200, 12, -2.0, 0.01, "modified Rastrigin", |r| cube(r, 0.0, 1.0, grid);
    11: 2, 200, 6, 0.0, 0.01, "composition 1, needs the suite's data", |r| composition::make(r, 1);
    12: 2, 200, 8, 0.0, 0.01, "composition 2, needs the suite's data", |r| composition::make(r, 2);
    13: 2, 200, 6, 0.0, 0.01, "composition 3, needs the suite's data", |r| composition::make(r, 3);
    14: 3, 400, 6, 0.0, 0.01, "composition 3, needs the suite's data", |r| composition::make(r, 3);
    15: 3, 400, 8, 0.0, 0.01, "composition 4, needs the suite's data", |r| composition::make(r, 4);
    16: 5, 400, 6, 0.0, 0.01, "composition 3, needs the suite's data", |r| composition::make(r, 3);
    17: 5, 400, 8, 0.0, 0.01, "composition 4, needs the suite's data", |r| composition::make(r, 4);
    18: 10, 400, 6, 0.0, 0.01, "composition 3, needs the suite's data", |r| composition::make(r, 3);
    19: 10, 400, 8, 0.0, 0.01, "composition 4, needs the suite's data", |r| composition::make(r, 4);
    20: 20, 400, 8, 0.0, 0.01, "composition 4, needs the suite's data", |r| composition::make(r, 4);
}

impl NichingProblem {
    /// The accuracies at which the suite counts optima.
    pub const ACCURACIES: [f64; 5] = [1e-1, 1e-2, 1e-3, 1e-4, 1e-5];
}

fn cube(
    request: &Request,
    low: f64,
    high: f64,
    height: fn(&[f64]) -> f64,
) -> Result<Function, Error> {
    Function::maximize(Variable::many(request.dimensions, low, high), height)
}

/// Straight lines between these corners.
fn trap(point: &[f64]) -> f64 {
    const PLACES: [f64; 9] = [0.0, 2.5, 5.0, 7.5, 12.5, 17.5, 22.5, 27.5, 30.0];
    const HEIGHTS: [f64; 9] = [200.0, 0.0, 160.0, 0.0, 140.0, 0.0, 160.0, 0.0, 200.0];
    let left = PLACES[1..8].partition_point(|&place| place <= point[0]);
    let slope = (HEIGHTS[left + 1] - HEIGHTS[left]) / (PLACES[left + 1] - PLACES[left]);
    HEIGHTS[left] + slope * (point[0] - PLACES[left])
}

fn comb(x: f64) -> f64 {
    sin(5.0 * PI * x).powi(6)
}

fn decreasing(point: &[f64]) -> f64 {
    exp(-2.0 * LN_2 * ((point[0] - 0.08) / 0.854).powi(2)) * comb(pow(point[0], 0.75) - 0.05)
}

fn camel() -> Result<Function, Error> {
    let variables = [("x1", 1.9), ("x2", 1.1)].map(|(name, end)| Variable::real(name, -end, end));
    Function::maximize(variables.into(), |point| {
        let (xx, yy) = (point[0] * point[0], point[1] * point[1]);
        -((4.0 - 2.1 * xx + xx * xx / 3.0) * xx + point[0] * point[1] + (4.0 * yy - 4.0) * yy)
    })
}

fn shubert(point: &[f64]) -> f64 {
    let waves = |x: &f64| [1.0, 2.0, 3.0, 4.0, 5.0].map(|j| j * cos((j + 1.0) * x + j));
    let sums = point.iter().map(|x| waves(x).iter().sum::<f64>());
    -sums.product::<f64>()
}

fn vincent(point: &[f64]) -> f64 {
    point.iter().map(|&x| sin(10.0 * log(x))).sum::<f64>() / point.len() as f64
}

fn grid(point: &[f64]) -> f64 {
    -20.0 - 9.0 * (cos(TAU * 3.0 * point[0]) + cos(TAU * 4.0 * point[1]))
}
