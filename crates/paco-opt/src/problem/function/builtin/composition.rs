//! The CEC 2013 suite's compositions: shifted, stretched and rotated functions, blended by nearness.

use std::f64::consts::TAU;

use libm::{cos, exp, sincos};
use smallvec::SmallVec;

use super::Request;
use super::classic::{rastrigin, sphere};
use crate::problem::function::{Error, Function, Variable};

const BOUND: f64 = 5.0;
/// Each part is scaled to have this value at a distance of [`BOUND`] in every coordinate.
const HEIGHT: f64 = 2000.0;

type Shape = fn(&[f64]) -> f64;
type Numbers = SmallVec<[f64; 20]>;

/// Two parts of one shape, each with its stretch and its reach.
type Pair = (Shape, [(f64, f64); 2]);

const RECIPES: [&[Pair]; 4] = [
    &[
        (griewank, [(1.0, 1.0); 2]),
        (weierstrass, [(8.0, 1.0); 2]),
        (sphere, [(0.2, 1.0); 2]),
    ],
    &[
        (rastrigin, [(1.0, 1.0); 2]),
        (weierstrass, [(10.0, 1.0); 2]),
        (griewank, [(0.1, 1.0); 2]),
        (sphere, [(1.0 / 7.0, 1.0); 2]),
    ],
    &[
        (griewank_of_rosenbrock, [(0.25, 1.0), (0.1, 1.0)]),
        (weierstrass, [(2.0, 2.0), (1.0, 2.0)]),
        (griewank, [(2.0, 2.0), (5.0, 2.0)]),
    ],
    &[
        (rastrigin, [(4.0, 1.0), (1.0, 1.0)]),
        (griewank_of_rosenbrock, [(4.0, 1.0), (1.0, 1.0)]),
        (weierstrass, [(0.1, 1.0), (0.2, 2.0)]),
        (griewank, [(0.1, 2.0), (0.025, 2.0)]),
    ],
];

struct Part {
    shape: Shape,
    stretch: f64,
    reach: f64,
    centre: Vec<f64>,
    rotation: Option<Vec<Vec<f64>>>,
    scale: f64,
}

/// Composition `number`, from 1 to 4.
pub(super) fn make(request: &Request, number: usize) -> Result<Function, Error> {
    let (size, recipe) = (request.dimensions, RECIPES[number - 1]);
    let table = |file: &str, count: usize| {
        let rows = (request.data)(file)?;
        let cut = |row: &Vec<f64>| row.get(..size).map(Vec::from);
        let used = rows.get(..count);
        let used: Option<Vec<_>> = used.and_then(|rows| rows.iter().map(cut).collect());
        used.ok_or_else(|| Error(format!("{file} must have {count} rows of {size} numbers")))
    };
    let centres = table("optima.dat", 2 * recipe.len())?;
    let rotations = match number {
        1 | 2 => Vec::new(),
        _ => table(&format!("CF{number}_M_D{size}.dat"), centres.len() * size)?,
    };
    let definition = format!("{centres:?} {rotations:?}");
    let mut rotations = rotations.chunks(size);
    let kinds = (recipe.iter()).flat_map(|&(shape, pair)| pair.map(|sizes| (shape, sizes)));
    let part = |((shape, (stretch, reach)), centre)| {
        let mut part = Part {
            shape,
            stretch,
            reach,
            centre,
            rotation: rotations.next().map(Vec::from),
            scale: 1.0,
        };
        part.scale = HEIGHT / part.value(std::iter::repeat_n(BOUND, size));
        part
    };
    let parts: Vec<_> = kinds.zip(centres).map(part).collect();
    let variables = Variable::many(size, -BOUND, BOUND);
    Ok(Function::maximize(variables, move |point| -blend(&parts, point))?.defined_as(&definition))
}

impl Part {
    fn offset(&self, point: &[f64]) -> impl Iterator<Item = f64> {
        point.iter().zip(&self.centre).map(|(x, centre)| x - centre)
    }

    fn value(&self, offset: impl Iterator<Item = f64>) -> f64 {
        let stretched = offset.map(|x| x / self.stretch);
        let Some(rotation) = &self.rotation else {
            return self.scale * (self.shape)(&stretched.collect::<Numbers>());
        };
        let mut turned = Numbers::from_elem(0.0, rotation.len());
        for (x, row) in stretched.zip(rotation) {
            (turned.iter_mut().zip(row)).for_each(|(sum, entry)| *sum += x * entry);
        }
        self.scale * (self.shape)(&turned)
    }
}

fn blend(parts: &[Part], point: &[f64]) -> f64 {
    let nearness = |part: &Part| {
        let squares: f64 = part.offset(point).map(|x| x * x).sum();
        exp(-squares / (2.0 * point.len() as f64 * part.reach * part.reach))
    };
    let weights: Numbers = parts.iter().map(nearness).collect();
    let greatest = weights.iter().copied().fold(0.0, f64::max);
    let damping = 1.0 - greatest.powi(10);
    let (mut sum, mut total) = (0.0, 0.0);
    for (part, weight) in parts.iter().zip(weights) {
        let weight = weight * if weight == greatest { 1.0 } else { damping };
        sum += weight * part.value(part.offset(point));
        total += weight;
    }
    sum / total
}

fn griewank(point: &[f64]) -> f64 {
    let waves = (point.iter().zip(1..)).map(|(x, number)| cos(x / f64::from(number).sqrt()));
    sphere(point) / 4000.0 - waves.product::<f64>() + 1.0
}

/// Each of the 21 terms has three times the angle of the last, so cubing a complex number takes
/// the place of a cosine of a huge angle, and is no less exact.
fn weierstrass(point: &[f64]) -> f64 {
    let (mut sines, mut cosines): (Numbers, Numbers) =
        point.iter().map(|x| sincos(TAU * x)).unzip();
    let (mut sum, mut weight) = (0.0, 1.0);
    for _ in 0..=20 {
        sum += weight * cosines.iter().map(|cosine| 1.0 - cosine).sum::<f64>();
        weight /= 2.0;
        for (s, c) in sines.iter_mut().zip(&mut cosines) {
            let (ss, cc) = (*s * *s, *c * *c);
            (*s, *c) = (*s * (3.0 * cc - ss), *c * (cc - 3.0 * ss));
        }
    }
    sum
}

fn griewank_of_rosenbrock(point: &[f64]) -> f64 {
    let term = |(x, y): (&f64, &f64)| {
        let valley = 100.0 * ((x + 1.0).powi(2) - (y + 1.0)).powi(2) + x * x;
        1.0 + valley * valley / 4000.0 - cos(valley)
    };
    let next = point.iter().cycle().skip(1);
    point.iter().zip(next).map(term).sum()
}
