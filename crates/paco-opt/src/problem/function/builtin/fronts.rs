//! Functions with several objectives: MOP1 to MOP7 (Angus 7.5.2), ZDT, DTLZ, BNH and TNK.

use std::f64::consts::{FRAC_PI_2, PI};
use std::ops::RangeInclusive;

use libm::{atan2, cos, exp, pow, sin};

use super::{Builtin, Request};
use crate::problem::function::{Error, Function, Goal, MAX_VARIABLES, Sense, Variable};

type Make = fn(&Request) -> Result<Function, Error>;

const fn entry(
    name: &'static str,
    about: &'static str,
    dimensions: usize,
    scales: RangeInclusive<usize>,
    make: Make,
) -> Builtin {
    Builtin {
        name,
        about,
        dimensions,
        scales,
        make,
    }
}

const ANY: usize = MAX_VARIABLES;

#[rustfmt::skip]
pub(super) const ALL: &[Builtin] = &[
    entry("mop1", "Schaffer: a short convex front in a wide range", 1, 1..=1, |at| cube(at, 1e5, mop1)),
    entry("mop2", "Fonseca: a concave front", 2, 1..=ANY, |at| cube(at, 4.0, mop2)),
    entry("mop3", "Poloni: two pieces, maximised", 2, 2..=2, |_| function(Variable::many(2, -PI, PI), Sense::Maximize, mop3)),
    entry("mop4", "Kursawe as Angus prints it, with sin(x)^3", 2, 2..=ANY, |at| cube(at, 5.0, |x| kursawe(x, |x| sin(x).powi(3)))),
    entry("kursawe", "Kursawe as usual, with sin(x^3)", 3, 2..=ANY, |at| cube(at, 5.0, |x| kursawe(x, |x| sin(x.powi(3))))),
    entry("mop5", "Viennet 3: a curve in three objectives", 2, 2..=2, |at| cube(at, 3.0, mop5)),
    entry("mop6", "Deb: four pieces", 2, 2..=2, |at| unit(at, mop6)),
    entry("mop7", "Viennet 2: a surface in three objectives", 2, 2..=2, |at| cube(at, 4.0, mop7)),
    entry("zdt1", "a convex front", 30, 2..=ANY, |at| unit(at, |x| convex(x[0], linear(x)))),
    entry("zdt2", "a concave front", 30, 2..=ANY, |at| unit(at, |x| concave(x[0], linear(x)))),
    entry("zdt3", "five pieces", 30, 2..=ANY, |at| unit(at, zdt3)),
    entry("zdt4", "a convex front behind many local ones", 10, 2..=ANY, zdt4),
    entry("zdt6", "a concave front, unevenly reached", 10, 2..=ANY, |at| unit(at, zdt6)),
    entry("dtlz1", "a triangle behind many local fronts", 7, 3..=ANY, |at| unit(at, dtlz1)),
    entry("dtlz2", "an octant of a sphere", 12, 3..=ANY, |at| unit(at, |x| sphere(x[0], x[1], bowl(x)))),
    entry("dtlz3", "the octant behind many local fronts", 12, 3..=ANY, |at| unit(at, |x| sphere(x[0], x[1], ripples(x)))),
    entry("dtlz4", "the octant, unevenly reached", 12, 3..=ANY, |at| unit(at, |x| sphere(pow(x[0], 100.0), pow(x[1], 100.0), bowl(x)))),
    entry("dtlz5", "a curve on the octant", 12, 3..=ANY, |at| unit(at, |x| curve(x, bowl(x)))),
    entry("dtlz6", "the same curve, harder to reach", 12, 3..=ANY, |at| unit(at, |x| curve(x, x[2..].iter().map(|&x| pow(x, 0.1)).sum()))),
    entry("dtlz7", "four patches in three objectives", 22, 3..=ANY, |at| unit(at, dtlz7)),
    entry("bnh", "Binh and Korn: two objectives under two constraints", 2, 2..=2, |_| constrained([5.0, 3.0], bnh)),
    entry("tnk", "Tanaka: a front on the wavy edge of a constraint", 2, 2..=2, |_| constrained([PI, PI], tnk)),
];

fn function<const N: usize>(
    variables: Vec<Variable>,
    sense: Sense,
    compute: impl Fn(&[f64]) -> [f64; N] + Send + Sync + 'static,
) -> Result<Function, Error> {
    let function = Function::new(variables, Goal::numbered(&[sense; N]))?;
    Ok(function.computed_by(move |point, values| values.copy_from_slice(&compute(point))))
}

fn cube<const N: usize>(
    request: &Request,
    bound: f64,
    compute: fn(&[f64]) -> [f64; N],
) -> Result<Function, Error> {
    let variables = Variable::many(request.dimensions, -bound, bound);
    function(variables, Sense::Minimize, compute)
}

fn unit<const N: usize>(
    request: &Request,
    compute: fn(&[f64]) -> [f64; N],
) -> Result<Function, Error> {
    let variables = Variable::many(request.dimensions, 0.0, 1.0);
    function(variables, Sense::Minimize, compute)
}

fn constrained(highs: [f64; 2], compute: fn(f64, f64) -> [f64; 4]) -> Result<Function, Error> {
    let variables = vec![
        Variable::real("x1", 0.0, highs[0]),
        Variable::real("x2", 0.0, highs[1]),
    ];
    let function = Function::new(variables, Goal::numbered(&[Sense::Minimize; 2]))?;
    let compute = move |x: &[f64], values: &mut [f64]| values.copy_from_slice(&compute(x[0], x[1]));
    Ok(function.with_constraints(2)?.computed_by(compute))
}

fn mop1(x: &[f64]) -> [f64; 2] {
    [x[0].powi(2), (x[0] - 2.0).powi(2)]
}

fn mop2(x: &[f64]) -> [f64; 2] {
    let offset = (x.len() as f64).sqrt().recip();
    [offset, -offset].map(|centre| 1.0 - exp(-x.iter().map(|x| (x - centre).powi(2)).sum::<f64>()))
}

fn mop3(point: &[f64]) -> [f64; 2] {
    let waves = |x: f64, y: f64| {
        let (sx, cx, sy, cy) = (sin(x), cos(x), sin(y), cos(y));
        let first = 0.5 * sx - 2.0 * cx + sy - 1.5 * cy;
        (first, 1.5 * sx - cx + 2.0 * sy - 0.5 * cy)
    };
    let (x, y) = (point[0], point[1]);
    let (a, b) = (waves(1.0, 2.0), waves(x, y));
    [
        -(1.0 + (a.0 - b.0).powi(2) + (a.1 - b.1).powi(2)),
        -((x + 3.0).powi(2) + (y + 1.0).powi(2)),
    ]
}

fn kursawe(x: &[f64], wave: fn(f64) -> f64) -> [f64; 2] {
    let pair = |x: &[f64]| -10.0 * exp(-0.2 * (x[0] * x[0] + x[1] * x[1]).sqrt());
    let single = |&x: &f64| pow(x.abs(), 0.8) + 5.0 * wave(x);
    [x.windows(2).map(pair).sum(), x.iter().map(single).sum()]
}

fn mop5(point: &[f64]) -> [f64; 3] {
    let (x, y) = (point[0], point[1]);
    let square = x * x + y * y;
    [
        0.5 * square + sin(square),
        (3.0 * x - 2.0 * y + 4.0).powi(2) / 8.0 + (x - y + 1.0).powi(2) / 27.0 + 15.0,
        1.0 / (square + 1.0) - 1.1 * exp(-square),
    ]
}

fn mop6(point: &[f64]) -> [f64; 2] {
    let (x, g) = (point[0], 1.0 + 10.0 * point[1]);
    [x, g * (1.0 - (x / g).powi(2) - x / g * sin(8.0 * PI * x))]
}

fn mop7(point: &[f64]) -> [f64; 3] {
    let (x, y) = (point[0], point[1]);
    [
        (x - 2.0).powi(2) / 2.0 + (y + 1.0).powi(2) / 13.0 + 3.0,
        (x + y - 3.0).powi(2) / 36.0 + (y - x + 2.0).powi(2) / 8.0 - 17.0,
        (x + 2.0 * y - 1.0).powi(2) / 175.0 + (2.0 * y - x).powi(2) / 17.0 - 13.0,
    ]
}

fn mean(values: &[f64]) -> f64 {
    values.iter().sum::<f64>() / values.len() as f64
}

/// The distance function of ZDT1 to ZDT3, which is 1 on the front.
fn linear(x: &[f64]) -> f64 {
    1.0 + 9.0 * mean(&x[1..])
}

fn convex(first: f64, g: f64) -> [f64; 2] {
    [first, g * (1.0 - (first / g).sqrt())]
}

fn concave(first: f64, g: f64) -> [f64; 2] {
    [first, g * (1.0 - (first / g).powi(2))]
}

fn zdt3(x: &[f64]) -> [f64; 2] {
    let [first, second] = convex(x[0], linear(x));
    [first, second - first * sin(10.0 * PI * first)]
}

fn zdt4(request: &Request) -> Result<Function, Error> {
    let mut variables = Variable::many(request.dimensions, -5.0, 5.0);
    (variables[0].low, variables[0].high) = (0.0, 1.0);
    function(variables, Sense::Minimize, |x| {
        let ripple = |&x: &f64| 10.0 + x * x - 10.0 * cos(4.0 * PI * x);
        convex(x[0], 1.0 + x[1..].iter().map(ripple).sum::<f64>())
    })
}

fn zdt6(x: &[f64]) -> [f64; 2] {
    let first = 1.0 - exp(-4.0 * x[0]) * sin(6.0 * PI * x[0]).powi(6);
    concave(first, 1.0 + 9.0 * mean(&x[1..]).sqrt().sqrt())
}

/// The distance function of DTLZ2, which is 0 on the front.
fn bowl(x: &[f64]) -> f64 {
    x[2..].iter().map(|x| (x - 0.5).powi(2)).sum()
}

/// That of DTLZ1 and DTLZ3.
fn ripples(x: &[f64]) -> f64 {
    let ripple = |x: &f64| 1.0 + (x - 0.5).powi(2) - cos(20.0 * PI * (x - 0.5));
    100.0 * x[2..].iter().map(ripple).sum::<f64>()
}

fn dtlz1(x: &[f64]) -> [f64; 3] {
    let size = 0.5 * (1.0 + ripples(x));
    [x[0] * x[1], x[0] * (1.0 - x[1]), 1.0 - x[0]].map(|share| size * share)
}

fn sphere(up: f64, around: f64, g: f64) -> [f64; 3] {
    let (up, around) = (up * FRAC_PI_2, around * FRAC_PI_2);
    [cos(up) * cos(around), cos(up) * sin(around), sin(up)].map(|share| (1.0 + g) * share)
}

fn curve(x: &[f64], g: f64) -> [f64; 3] {
    sphere(x[0], (1.0 + 2.0 * g * x[1]) / (2.0 * (1.0 + g)), g)
}

fn dtlz7(x: &[f64]) -> [f64; 3] {
    let dent = |x: f64| x * (1.0 + sin(3.0 * PI * x));
    let top = 3.0 * (2.0 + 9.0 * mean(&x[2..]));
    [x[0], x[1], top - dent(x[0]) - dent(x[1])]
}

fn bnh(x: f64, y: f64) -> [f64; 4] {
    [
        4.0 * (x * x + y * y),
        (x - 5.0).powi(2) + (y - 5.0).powi(2),
        (x - 5.0).powi(2) + y * y - 25.0,
        7.7 - (x - 8.0).powi(2) - (y + 3.0).powi(2),
    ]
}

fn tnk(x: f64, y: f64) -> [f64; 4] {
    let inner = 1.0 + 0.1 * cos(16.0 * atan2(x, y)) - x * x - y * y;
    [x, y, inner, (x - 0.5).powi(2) + (y - 0.5).powi(2) - 0.5]
}
