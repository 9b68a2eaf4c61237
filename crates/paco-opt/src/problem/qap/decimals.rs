//! Entries that are not whole numbers.
//!
//! As with a tour's lengths, searches move by whole multiples of a power of ten, and a reported
//! cost comes from the user's own numbers. Each matrix takes the fewest digits that hold it, since
//! narrow entries are the fastest to search. Digits are lost only if a cost could overflow.

use std::sync::Arc;

use super::{Qap, check_shapes};
use crate::problem::{Error, MAX_COST, MAX_ENTRY, check_permutation};
use crate::run::Cost;

/// An entry that is rounded to fewer units than this keeps too few digits to be chosen by.
const FEWEST_UNITS: f64 = 1e4;
/// The share of the cheapest assignment's cost that rounding such entries may blur.
const TOLERANCE: f64 = 1e-6;
/// The product of two scales stays finite.
const MOST_DIGITS: f64 = 150.0;

#[derive(Debug, PartialEq)]
pub(super) struct Decimals {
    /// What each matrix was multiplied by.
    scales: [f64; 2],
    /// The user's matrices, without dummies, if rounding changed either.
    given: Option<[Vec<f64>; 2]>,
}

impl Qap {
    /// As [`Qap::rectangular`], from real entries. If all are whole, so are the costs. Magnitudes
    /// so mixed that assignments cannot be told apart are an error.
    ///
    /// ```
    /// # use paco_opt as paco;
    /// let (flows, distances) = (vec![0.0, 0.1, 0.2, 0.0], vec![0.0, 1.5, 1.5, 0.0]);
    /// let qap = paco::problem::Qap::from_real_matrices("", 2, 2, flows, distances)?;
    /// assert_eq!(qap.user_cost(&[0, 1])?.real(), 0.45);
    /// # Ok::<(), paco::problem::Error>(())
    /// ```
    pub fn from_real_matrices(
        name: &str,
        facilities: usize,
        locations: usize,
        a: Vec<f64>,
        b: Vec<f64>,
    ) -> Result<Self, Error> {
        let (sizes, given) = ([facilities, locations], [a, b]);
        check_shapes(sizes, [&given[0], &given[1]])?;
        let entries = || given.iter().flatten();
        if !entries().all(|entry| entry.is_finite()) {
            return Err(Error::Unsuited("an assignment's entries must be finite"));
        } else if entries().any(|entry| entry.abs() > MAX_ENTRY as f64) {
            return Err(Error::Overflow);
        }
        let is_whole = entries().all(|entry| entry.fract() == 0.0);
        let scales = if is_whole { [1.0; 2] } else { scales(&given) };
        let [a, b] = [0, 1].map(|matrix| {
            let units = |entry: &f64| (entry * scales[matrix]).round() as i64;
            given[matrix].iter().map(units).collect()
        });
        let mut qap = Self::rectangular(name, facilities, locations, a, b)?;
        if !is_whole {
            let is_exact = (0..2).all(|matrix| holds_all(&given[matrix], scales[matrix]));
            if !is_exact {
                check_precision(&given, sizes, scales)?;
            }
            let given = (!is_exact).then_some(given);
            qap.decimals = Some(Arc::new(Decimals { scales, given }));
        }
        Ok(qap)
    }

    /// For an instance with decimals, how many units of [`Qap::cost`] make one of the user's.
    pub fn scale(&self) -> Option<f64> {
        (self.decimals.as_ref()).map(|decimals| decimals.scales[0] * decimals.scales[1])
    }

    /// An assignment's cost from the user's own numbers: the one to report.
    pub fn user_cost(&self, assignment: &[u32]) -> Result<Cost, Error> {
        check_permutation(assignment, self.size).map(|()| self.unchecked_user_cost(assignment))
    }

    /// [`Qap::user_cost`] of what is known to be an assignment.
    pub(crate) fn unchecked_user_cost(&self, assignment: &[u32]) -> Cost {
        let Some([a, b]) = self.decimals.as_ref().and_then(|at| at.given.as_ref()) else {
            return Cost::scaled(self.unchecked_cost(assignment), self.scale());
        };
        let row_cost = |(a, &location): (&[f64], &u32)| -> f64 {
            let b = &b[location as usize * self.size..];
            let terms = a.iter().zip(assignment);
            terms.map(|(a, &other)| a * b[other as usize]).sum()
        };
        let rows = a.chunks(self.facilities).zip(assignment);
        // Adding zero makes the two zeros alike.
        Cost::Real(rows.map(row_cost).sum::<f64>() + 0.0)
    }

    /// An entry of the first matrix (0) or the second (1) as the user gave it; 0 for a dummy.
    #[doc(hidden)]
    pub fn given(&self, matrix: usize, i: usize, j: usize) -> Cost {
        let (size, held) = (
            [self.facilities, self.size][matrix],
            [&self.a, &self.b][matrix],
        );
        let decimals = self.decimals.as_deref();
        match decimals.and_then(|decimals| decimals.given.as_ref()) {
            Some(given) if i.max(j) < size => Cost::Real(given[matrix][i * size + j]),
            _ => Cost::scaled(
                held[i * self.size + j],
                decimals.map(|at| at.scales[matrix]),
            ),
        }
    }

    /// The rows of such entries, without the dummies.
    pub(crate) fn given_rows(
        &self,
        matrix: usize,
    ) -> impl Iterator<Item = impl Iterator<Item = Cost>> {
        let size = [self.facilities, self.size][matrix];
        (0..size).map(move |i| (0..size).map(move |j| self.given(matrix, i, j)))
    }
}

fn power_of_ten(digits: i32) -> f64 {
    // Parsing gives the nearest number, which a power function need not.
    format!("1e{digits}").parse().expect("it is a number")
}

fn holds(entry: f64, scale: f64) -> bool {
    (entry * scale).round() / scale == entry
}

fn holds_all(entries: &[f64], scale: f64) -> bool {
    entries.iter().all(|&entry| holds(entry, scale))
}

/// A power of ten for each matrix, under which no cost overflows.
fn scales(given: &[Vec<f64>; 2]) -> [f64; 2] {
    let magnitudes = |matrix: usize| given[matrix].iter().map(|entry| entry.abs());
    let largest = [0, 1].map(|matrix| magnitudes(matrix).fold(0.0, f64::max));
    let sums = [0, 1].map(|matrix| magnitudes(matrix).sum::<f64>());
    let counts = [0, 1].map(|matrix| magnitudes(matrix).filter(|&at| at > 0.0).count() as f64);
    let mut digits = [0, 1].map(|matrix| {
        let room = libm::log10(MAX_ENTRY as f64 / 2.0 / largest[matrix]);
        let most = room.clamp(0.0, MOST_DIGITS) as i32;
        let is_enough = |&digits: &i32| holds_all(&given[matrix], power_of_ten(digits));
        (0..most).find(is_enough).unwrap_or(most)
    });
    loop {
        let scales = digits.map(power_of_ten);
        // Rounding adds up to half a unit to each entry.
        let bound = (sums[0] * scales[0] + counts[0]) * (largest[1] * scales[1] + 1.0);
        if bound <= MAX_COST as f64 / 2.0 {
            return scales;
        }
        // The matrix whose mean entry has more digits can best spare one.
        let units = [0, 1].map(|matrix| sums[matrix] / counts[matrix].max(1.0) * scales[matrix]);
        digits[usize::from(units[1] > units[0])] -= 1;
    }
}

/// Fails if a quarter of a matrix's values keep too few digits, unless they are too small to matter.
fn check_precision(
    given: &[Vec<f64>; 2],
    sizes: [usize; 2],
    scales: [f64; 2],
) -> Result<(), Error> {
    for (matrix, (entries, scale)) in given.iter().zip(scales).enumerate() {
        // However often a stand-in for infinity appears, it is one value.
        let mut values = sorted_magnitudes(entries.iter());
        values.dedup();
        let is_blurred = |&&value: &&f64| value * scale < FEWEST_UNITS && !holds(value, scale);
        if 4 * values.iter().filter(is_blurred).count() <= values.len() {
            continue;
        }
        // Rounding errors have either sign, so they add up as the root of their squares.
        let squares: f64 = given[1 - matrix].iter().map(|entry| entry * entry).sum();
        if 0.5 / scale * squares.sqrt() > TOLERANCE * least_magnitude(given, sizes) {
            let is_largest = |entry: &f64| Some(&entry.abs()) == values.last();
            let cell = entries.iter().position(is_largest).unwrap_or(0);
            return Err(Error::ImpreciseEntry {
                matrix,
                row: (cell / sizes[matrix]) as u32,
                column: (cell % sizes[matrix]) as u32,
            });
        }
    }
    Ok(())
}

fn sorted_magnitudes<'a>(entries: impl Iterator<Item = &'a f64>) -> Vec<f64> {
    let mut magnitudes = Vec::from_iter(entries.map(|entry| entry.abs()));
    magnitudes.sort_unstable_by(f64::total_cmp);
    magnitudes
}

/// No assignment has a smaller sum of magnitudes, by the rearrangement inequality.
fn least_magnitude(given: &[Vec<f64>; 2], sizes: [usize; 2]) -> f64 {
    let [a, b] = [0, 1].map(|matrix| {
        let cells = given[matrix].iter().enumerate();
        let off_diagonal = cells.filter(|(cell, _)| cell % (sizes[matrix] + 1) != 0);
        sorted_magnitudes(off_diagonal.map(|(_, entry)| entry))
    });
    a.iter().rev().zip(b).map(|(a, b)| a * b).sum()
}
