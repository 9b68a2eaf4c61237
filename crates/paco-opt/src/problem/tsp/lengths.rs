//! The user's own lengths, from which every reported cost is computed.
//!
//! Searches move by the whole numbers of [`Tsp::distance`]. Where those are rounded, the instance
//! also keeps the numbers that it was made from.

use std::sync::Arc;

use super::Tsp;
use super::unrounded::Unrounded;
use crate::problem::{Error, Metric, Point, check_permutation};
use crate::run::Cost;

/// A sum of lengths that does not depend on their order, so a tour has one cost from any start.
#[derive(Default)]
struct Sum {
    /// In the units of [`Tsp::distance`].
    units: i64,
    /// What rounding took from them, in parts of [`PARTS`] to a unit.
    parts: i128,
    /// Lengths above the cap, in the user's units.
    capped: Vec<f64>,
}

const PARTS: f64 = (1_u64 << 60) as f64;

impl Sum {
    #[inline]
    fn add(&mut self, units: i64, rest: f64) {
        self.units += units;
        self.parts += i128::from((rest * PARTS) as i64);
    }

    fn cost(&mut self, scale: Option<f64>) -> Cost {
        let Some(scale) = scale else {
            return Cost::Whole(self.units);
        };
        self.capped.sort_by(f64::total_cmp);
        let capped: f64 = self.capped.iter().sum();
        Cost::Real((self.units as f64 + self.parts as f64 / PARTS) / scale + capped)
    }
}

impl Tsp {
    /// A tour's cost in the user's units, from the user's own numbers: the one to report.
    ///
    /// ```
    /// # use paco_opt as paco;
    /// let tsp = paco::problem::Tsp::from_real_matrix("", 2, vec![0.0, 0.1, 0.2, 0.0])?;
    /// assert_eq!(tsp.user_cost(&[0, 1])?.real(), 0.3);
    /// # Ok::<(), paco::problem::Error>(())
    /// ```
    pub fn user_cost(&self, tour: &[u32]) -> Result<Cost, Error> {
        check_permutation(tour, self.size).map(|()| self.unchecked_user_cost(tour))
    }

    /// [`Tsp::user_cost`] of what is known to be a tour.
    pub(crate) fn unchecked_user_cost(&self, tour: &[u32]) -> Cost {
        if self.unrounded.is_none() {
            return Cost::scaled(self.unchecked_cost(tour), self.scale);
        }
        let mut sum = Sum::default();
        self.edges(tour).for_each(|edge| self.add(&mut sum, edge));
        sum.cost(self.scale)
    }

    /// The cost so far after each of a tour's edges. The last is [`Tsp::user_cost`].
    pub(crate) fn running_costs(&self, tour: &[u32]) -> impl Iterator<Item = Cost> {
        let mut sum = Sum::default();
        self.edges(tour).map(move |edge| {
            self.add(&mut sum, edge);
            sum.cost(self.scale)
        })
    }

    #[inline]
    fn add(&self, sum: &mut Sum, (from, to): (u32, u32)) {
        let (a, b, scale) = (from as usize, to as usize, self.scale.unwrap_or(1.0));
        let length = match self.unrounded.as_deref() {
            None => return sum.add(self.distance(a, b), 0.0),
            Some(Unrounded::Matrix(costs)) => costs[a * self.size + b],
            Some(Unrounded::Points { points, edits, .. }) => match edits.get(&(from, to)) {
                Some(&length) => length,
                None => {
                    let units = match self.space().filter(|at| at.metric == Metric::GreatCircle) {
                        Some(globe) => globe.unrounded_great_circle(a, b),
                        None => scaled_distance(&points[a], &points[b], scale),
                    };
                    return sum.add(units as i64, units - (units as i64) as f64);
                }
            },
        };
        // A decimal that the units hold has no rest, so such decimals add up exactly.
        let units = self.distance(a, b);
        match (length - units as f64 / scale) * scale {
            rest if rest.abs() <= 4.0 => sum.add(units, rest),
            _ => sum.capped.push(length),
        }
    }

    /// An entry of a matrix, or an edge whose length was set, as the user gave it.
    #[doc(hidden)]
    pub fn given_length(&self, from: usize, to: usize) -> f64 {
        let given = match self.unrounded.as_deref() {
            Some(Unrounded::Matrix(costs)) => Some(costs[from * self.size + to]),
            Some(Unrounded::Points { edits, .. }) => edits.get(&(from as u32, to as u32)).copied(),
            None => None,
        };
        given.unwrap_or_else(|| self.distance(from, to) as f64 / self.scale.unwrap_or(1.0))
    }

    pub(in crate::problem) fn unrounded(&self) -> Option<&Unrounded> {
        self.unrounded.as_deref()
    }

    /// What turns the user's coordinates into the instance's: an origin to subtract, and a factor.
    #[doc(hidden)]
    pub fn frame(&self) -> (Point, f64) {
        let is_globe = (self.space()).is_some_and(|space| space.metric == Metric::GreatCircle);
        match (self.unrounded(), self.scale) {
            (Some(Unrounded::Points { origin, .. }), Some(scale)) if !is_globe => (*origin, scale),
            _ => ([0.0; 3], 1.0),
        }
    }

    /// Says what the distances were scaled by and rounded from, and fails if too much was lost.
    pub(in crate::problem) fn rounded_from(
        mut self,
        unrounded: Unrounded,
        scale: f64,
    ) -> Result<Self, Error> {
        (self.scale, self.unrounded) = (Some(scale), None);
        let is_held = |(cell, &cost)| self.given_length(cell / self.size, cell % self.size) == cost;
        if !matches!(&unrounded, Unrounded::Matrix(all) if all.iter().enumerate().all(is_held)) {
            self.unrounded = Some(Arc::new(unrounded));
        }
        self.check_precision().map(|()| self)
    }
}

/// Scaling comes before squaring, which then cannot overflow.
#[inline]
pub(super) fn scaled_distance(a: &Point, b: &Point, scale: f64) -> f64 {
    let [x, y, z] = [0, 1, 2].map(|axis| (a[axis] - b[axis]) * scale);
    (x * x + y * y + z * z).sqrt()
}
