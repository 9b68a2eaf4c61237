//! Whether the whole numbers that searches move by can still tell an instance's tours apart.
//!
//! Their unit follows the largest length, so one stand-in for "no edge", or one city far from the
//! rest, can round away all that matters.

use rand::{RngExt, SeedableRng};
use rand_xoshiro::Xoshiro256PlusPlus;

use super::Tsp;
use super::Unrounded;
use super::lengths::scaled_distance;
use crate::problem::{Error, Metric, Point};

/// The share of the cheapest tour's cost that rounding a matrix may blur.
const TOLERANCE: f64 = 1e-9;
/// An entry that is rounded to fewer units than this keeps too few digits to be chosen by.
const FEWEST_ENTRY_UNITS: f64 = 1e4;
/// Three quarters of the distances between points have at least this many units.
const FEWEST_DISTANCE_UNITS: f64 = 1e6;
const SAMPLED_PAIRS: usize = 2000;

impl Tsp {
    pub(super) fn check_precision(&self) -> Result<(), Error> {
        let (Some(unrounded), Some(scale)) = (self.unrounded(), self.scale) else {
            return Ok(());
        };
        match unrounded {
            Unrounded::Matrix(costs) if self.resolves(costs, scale) => Ok(()),
            Unrounded::Matrix(costs) => Err(imprecise(self.size, |from, to| {
                self.allowed_cost(costs, from, to)
            })),
            // A hundredth of a millimetre is finer than any place is known.
            _ if (self.space()).is_some_and(|space| space.metric == Metric::GreatCircle) => Ok(()),
            Unrounded::Points { points, .. } => check_points(points, scale),
        }
    }

    /// Whether an entry is held as less than it is; see [`cap`].
    pub(super) fn is_capped(&self, from: usize, to: usize) -> bool {
        let scale = self.scale.unwrap_or(1.0);
        self.scale.is_some()
            && self.given_length(from, to) * scale > self.distance(from, to) as f64 + 4.0
    }

    /// A distance that no best tour's edge reaches; infinity for cities with coordinates.
    pub(crate) fn useful_distance(&self) -> f64 {
        let distance = |from, to| match self.is_forbidden(from, to) {
            true => f64::INFINITY,
            false => self.distance(from, to) as f64,
        };
        match self.space().is_none().then(|| cap(self.size, distance)) {
            Some(cap) if cap > 0.0 => cap,
            _ => f64::INFINITY,
        }
    }

    fn allowed_cost(&self, costs: &[f64], from: usize, to: usize) -> f64 {
        match self.is_forbidden(from, to) {
            true => f64::INFINITY,
            false => costs[from * self.size + to],
        }
    }

    fn resolves(&self, costs: &[f64], scale: f64) -> bool {
        let (size, cost) = (self.size, |from, to| self.allowed_cost(costs, from, to));
        let (mut worst, mut least, mut lowest_capped) = (0.0_f64, f64::INFINITY, f64::INFINITY);
        for from in 0..size {
            let mut blurred = Vec::new();
            for to in (0..size).filter(|&to| cost(from, to).is_finite()) {
                let (given, held) = (cost(from, to), self.distance(from, to) as f64 / scale);
                if self.is_capped(from, to) {
                    lowest_capped = lowest_capped.min(held);
                } else if given != 0.0 {
                    (worst, least) = (worst.max((given - held).abs()), least.min(given.abs()));
                    if given != held && given.abs() * scale < FEWEST_ENTRY_UNITS {
                        blurred.push(given);
                    }
                }
            }
            // With no more such edges than a tour uses, a city has no choice among them.
            let has_choice = blurred.len() > 1 + usize::from(self.symmetric);
            if has_choice && blurred.iter().any(|&given| given != blurred[0]) {
                return false;
            }
        }
        // A change to the problem may have taken away the tours that avoid capped entries.
        if lowest_capped.is_finite() && lowest_capped < cap(size, cost) / 4.0 {
            return false;
        }
        // Rounding errors have either sign, so those of a tour grow with the root of its size.
        let blur = worst * (size as f64).sqrt() / TOLERANCE;
        blur <= least || blur <= least_magnitude(size, cost)
    }
}

/// The error that blames a matrix's largest entry. `cost` is infinite for a forbidden edge.
pub(super) fn imprecise(size: usize, cost: impl Fn(usize, usize) -> f64) -> Error {
    let edges = (0..size * size)
        .rev()
        .map(|cell| (cell / size, cell % size));
    let magnitude = |&(from, to): &(usize, usize)| cost(from, to).abs();
    let finite = edges.filter(|edge| magnitude(edge).is_finite());
    let largest = finite.max_by(|a, b| magnitude(a).total_cmp(&magnitude(b)));
    let (from, to) = largest.unwrap_or_default();
    Error::Imprecise {
        from: from as u32,
        to: to as u32,
    }
}

/// A cost that no best tour's edge reaches, even at a quarter of it, or infinity if none is known.
/// Larger entries can be held as this one.
///
/// If edges lead from and to each city for half of all the cities, they hold a tour
/// (Ghouila-Houri's theorem). One edge dearer than all of that tour's cannot pay.
pub(super) fn cap(size: usize, cost: impl Fn(usize, usize) -> f64) -> f64 {
    if size < 3 {
        return f64::INFINITY;
    }
    let (mut enough, mut lowest) = (0.0_f64, 0.0_f64);
    for (city, leaves) in (0..size).flat_map(|city| [(city, true), (city, false)]) {
        let edge = |other| if leaves { (city, other) } else { (other, city) };
        let edges = (0..size).filter(|&other| other != city).map(edge);
        let mut costs: Vec<_> = edges.map(|(from, to)| cost(from, to)).collect();
        lowest = costs.iter().copied().fold(lowest, f64::min);
        let (_, middle, _) = costs.select_nth_unstable_by(size.div_ceil(2) - 1, f64::total_cmp);
        enough = enough.max(*middle);
    }
    4.0 * (size + 1) as f64 * (enough - lowest)
}

/// No tour or path has a smaller sum of magnitudes: neither its cheapest edges from all cities but
/// one, nor a minimum spanning tree, which also sees past cities that come in groups.
fn least_magnitude(size: usize, cost: impl Fn(usize, usize) -> f64) -> f64 {
    let finite = |cost: f64| if cost.is_finite() { cost } else { 0.0 };
    let cheapest = |from| {
        let others = (0..size).filter(|&to| to != from);
        finite(others.fold(f64::INFINITY, |least, to| least.min(cost(from, to).abs())))
    };
    let mut rows: Vec<_> = (0..size).map(cheapest).collect();
    rows.sort_by(f64::total_cmp);
    // Prim's algorithm: each city outside the tree, with its cheapest edge to it.
    let mut outside: Vec<_> = (1..size).map(|city| (f64::INFINITY, city)).collect();
    let (mut last, mut tree) = (0, 0.0);
    while !outside.is_empty() {
        for (link, city) in &mut outside {
            *link = link.min(cost(last, *city).abs().min(cost(*city, last).abs()));
        }
        let next = (0..outside.len()).min_by(|&a, &b| outside[a].0.total_cmp(&outside[b].0));
        let (link, city) = outside.swap_remove(next.unwrap_or(0));
        (last, tree) = (city, tree + finite(link));
    }
    rows[..size - 1].iter().sum::<f64>().max(tree)
}

/// Fails if a few far cities leave too few units for the distances among the rest. Many tight
/// clusters pass, as most distances, and most of a tour's length, lie between them.
fn check_points(points: &[Point], scale: f64) -> Result<(), Error> {
    let (size, mut random) = (points.len() as u32, Xoshiro256PlusPlus::seed_from_u64(0));
    let (mut apart, mut blurred) = (0, 0);
    for _ in 0..SAMPLED_PAIRS {
        let [a, b] = [(); 2].map(|()| &points[random.random_range(0..size) as usize]);
        // Coordinates that differ in their last bits are one place, computed in two ways.
        let differs = |axis: usize| (a[axis] - b[axis]).abs() > 4.0 * f64::EPSILON * a[axis].abs();
        if (0..3).any(differs) {
            apart += 1;
            blurred += usize::from(scaled_distance(a, b, scale) < FEWEST_DISTANCE_UNITS);
        }
    }
    // Two cities and a far one have only one tour.
    match 4 * blurred <= apart || size <= 3 {
        true => Ok(()),
        false => Err(outlier(points)),
    }
}

/// The error that blames the city farthest from the median of all.
pub(super) fn outlier(points: &[Point]) -> Error {
    let middle = [0, 1, 2].map(|axis| {
        let mut values: Vec<_> = points.iter().map(|point| point[axis]).collect();
        *values
            .select_nth_unstable_by(points.len() / 2, f64::total_cmp)
            .1
    });
    let away = |&city: &usize| {
        (0..3).fold(0.0, |far, axis| {
            (points[city][axis] - middle[axis]).abs().max(far)
        })
    };
    let city = (0..points.len()).max_by(|a, b| away(a).total_cmp(&away(b)));
    Error::Outlier {
        city: city.unwrap_or(0) as u32,
    }
}
