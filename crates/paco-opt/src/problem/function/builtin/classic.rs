//! The eight functions of Angus 6.3.2, and three with one optimum.

use std::f64::consts::{E, PI, TAU};

use libm::{cos, exp, pow, sin};
use rand::{RngExt, SeedableRng};
use rand_distr::StandardNormal;
use rand_xoshiro::Xoshiro256PlusPlus;

use super::{Builtin, Request};
use crate::problem::function::{Error, Function, MAX_VARIABLES, Variable};

pub(super) const ALL: &[Builtin] = &[
    Builtin {
        name: "three-pot-holes",
        about: "three minima of different depths, with wide basins",
        dimensions: 2,
        scales: 1..=MAX_VARIABLES,
        make: |request| cube(request, 10.0, pot_holes),
    },
    Builtin {
        name: "ackley",
        about: "a funnel covered with small dents; 0 at the origin",
        dimensions: 2,
        scales: 1..=MAX_VARIABLES,
        make: |request| cube(request, 32.768, ackley),
    },
    Builtin {
        name: "branin",
        about: "three equal minima of 0.397887 in one flat valley",
        dimensions: 2,
        scales: 2..=2,
        make: |_| {
            let (x, y) = (
                Variable::real("x1", -5.0, 10.0),
                Variable::real("x2", 0.0, 15.0),
            );
            Function::minimize(vec![x, y], branin)
        },
    },
    Builtin {
        name: "himmelblau",
        about: "four minima of 0; divided by 2186, as Angus has it",
        dimensions: 2,
        scales: 2..=2,
        make: |request| cube(request, 6.0, |point| himmelblau(point) / 2186.0),
    },
    Builtin {
        name: "rastrigin",
        about: "a bowl under a grid of minima; 0 at the origin",
        dimensions: 2,
        scales: 1..=MAX_VARIABLES,
        make: |request| cube(request, 5.12, rastrigin),
    },
    Builtin {
        name: "schaffer",
        about: "Schaffer's F6: rings around 0 at the origin",
        dimensions: 2,
        scales: 2..=2,
        make: |request| cube(request, 100.0, schaffer),
    },
    Builtin {
        name: "schwefel",
        about: "the best minimum, -418.9829 a dimension, is far from the next",
        dimensions: 2,
        scales: 1..=MAX_VARIABLES,
        make: |request| cube(request, 500.0, schwefel),
    },
    Builtin {
        name: "foxholes",
        about: "Shekel's foxholes (De Jong's F5): 25 minima of different depths",
        dimensions: 2,
        scales: 2..=2,
        make: |request| cube(request, 65.54, foxholes),
    },
    Builtin {
        name: "sphere",
        about: "the sum of squares",
        dimensions: 10,
        scales: 1..=MAX_VARIABLES,
        make: |request| cube(request, 5.12, sphere),
    },
    Builtin {
        name: "rosenbrock",
        about: "a curved valley; 0 where every variable is 1",
        dimensions: 10,
        scales: 2..=MAX_VARIABLES,
        make: |request| Function::minimize(Variable::many(request.dimensions, -5.0, 10.0), valley),
    },
    Builtin {
        name: "ellipsoid",
        about: "a shifted and rotated bowl of condition 1e6; its minimum is 0",
        dimensions: 10,
        scales: 2..=500,
        make: |request| cube(request, 5.0, ellipsoid(request.dimensions)),
    },
];

fn cube(
    request: &Request,
    bound: f64,
    objective: impl Fn(&[f64]) -> f64 + Send + Sync + 'static,
) -> Result<Function, Error> {
    Function::minimize(Variable::many(request.dimensions, -bound, bound), objective)
}

fn sum(point: &[f64], term: impl Fn(f64) -> f64) -> f64 {
    point.iter().map(|&x| term(x)).sum()
}

pub(super) fn sphere(point: &[f64]) -> f64 {
    sum(point, |x| x * x)
}

/// The thesis prints one root around the whole sum, which leaves a single minimum.
fn pot_holes(point: &[f64]) -> f64 {
    let hole = |(centre, floor): (f64, f64)| {
        let squares = sum(point, |x| (x - centre).powi(2) + floor);
        squares.sqrt().sqrt()
    };
    hole((-8.0, 0.1)) + hole((-2.0, 0.2)) + hole((3.0, 0.0))
}

fn ackley(point: &[f64]) -> f64 {
    let count = point.len() as f64;
    let funnel = 20.0 - 20.0 * exp(-0.2 * (sphere(point) / count).sqrt());
    funnel + (E - exp(sum(point, |x| cos(TAU * x)) / count))
}

fn branin(point: &[f64]) -> f64 {
    let (x, y) = (point[0], point[1]);
    let wall = y - 5.1 / (4.0 * PI * PI) * x * x + 5.0 / PI * x - 6.0;
    wall * wall + 10.0 * (1.0 - 1.0 / (8.0 * PI)) * cos(x) + 10.0
}

pub(super) fn himmelblau(point: &[f64]) -> f64 {
    let (x, y) = (point[0], point[1]);
    (x * x + y - 11.0).powi(2) + (x + y * y - 7.0).powi(2)
}

pub(super) fn rastrigin(point: &[f64]) -> f64 {
    sum(point, |x| x * x - 10.0 * cos(TAU * x) + 10.0)
}

fn schaffer(point: &[f64]) -> f64 {
    let squares = sphere(point);
    0.5 + (sin(squares.sqrt()).powi(2) - 0.5) / (1.0 + 0.001 * squares).powi(2)
}

fn schwefel(point: &[f64]) -> f64 {
    sum(point, |x| -x * sin(x.abs().sqrt()))
}

fn foxholes(point: &[f64]) -> f64 {
    let wall = |x: f64, place: u8| (x - 16.0 * (f64::from(place) - 2.0)).powi(6);
    let hole = |j: u8| 1.0 / (f64::from(j + 1) + wall(point[0], j % 5) + wall(point[1], j / 5));
    1.0 / (0.002 + (0..25).map(hole).sum::<f64>())
}

fn valley(point: &[f64]) -> f64 {
    let term = |x: &[f64]| 100.0 * (x[1] - x[0] * x[0]).powi(2) + (1.0 - x[0]).powi(2);
    point.windows(2).map(term).sum()
}

/// The centre and the axes are random, and the same for each number of dimensions.
fn ellipsoid(dimensions: usize) -> impl Fn(&[f64]) -> f64 + use<> {
    let mut random = Xoshiro256PlusPlus::seed_from_u64(dimensions as u64);
    let dot = |a: &[f64], b: &[f64]| a.iter().zip(b).map(|(a, b)| a * b).sum::<f64>();
    let centre: Vec<f64> = (0..dimensions)
        .map(|_| random.random_range(-4.0..4.0))
        .collect();
    let mut axes: Vec<(Vec<f64>, f64)> = Vec::new();
    for index in 0..dimensions {
        let mut axis: Vec<f64> = (0..dimensions)
            .map(|_| random.sample(StandardNormal))
            .collect();
        for (earlier, _) in &axes {
            let along = dot(&axis, earlier);
            (axis.iter_mut().zip(earlier)).for_each(|(x, earlier)| *x -= along * earlier);
        }
        let length = sphere(&axis).sqrt();
        axis.iter_mut().for_each(|x| *x /= length);
        axes.push((axis, pow(1e6, index as f64 / (dimensions - 1) as f64)));
    }
    move |point| {
        let offset: Vec<_> = point.iter().zip(&centre).map(|(x, c)| x - c).collect();
        let term = |(axis, weight): &(Vec<f64>, f64)| weight * dot(axis, &offset).powi(2);
        axes.iter().map(term).sum()
    }
}

/// The optima that Angus 6.3.2 asks for in each of its functions.
pub(super) fn targets(name: &str, dimensions: usize) -> Option<Vec<Vec<f64>>> {
    let diagonal = |places: &[f64]| places.iter().map(|&x| vec![x; dimensions]).collect();
    let listed = |points: &[[f64; 2]]| points.iter().map(Vec::from).collect();
    let hole = |j: i32| [j % 5, j / 5].map(|place| f64::from(16 * (place - 2)));
    Some(match name {
        "three-pot-holes" => diagonal(&[-7.8526, -1.9878, 3.0]),
        "ackley" | "rastrigin" | "schaffer" => diagonal(&[0.0]),
        "schwefel" => diagonal(&[420.968_746]),
        "branin" => listed(&[[-PI, 12.275], [PI, 2.275], [3.0 * PI, 2.475]]),
        "himmelblau" => listed(&[
            [3.0, 2.0],
            [-2.805_118, 3.131_313],
            [-3.779_310, -3.283_186],
            [3.584_428, -1.848_127],
        ]),
        "foxholes" => listed(&(0..25).map(hole).collect::<Vec<_>>()),
        _ => return None,
    })
}
