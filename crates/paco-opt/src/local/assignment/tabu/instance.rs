//! An instance as a tabu search sees it: the smallest numbers that rank the swaps as the costs do,
//! a bound on the effect of a swap, and which swaps are not worth making.

use super::word::{Aligned, Word};
use crate::local::assignment::{Layer, layers, pinned, spread};
use crate::problem::Qap;

/// Matrices whose effects are the instance's, divided by a common factor.
pub(super) struct Reduced {
    size: usize,
    layers: Vec<Layer>,
    /// Zeros if either is constant, for then they add the same to every cost.
    diagonals: [Vec<i64>; 2],
    /// The common factor.
    #[cfg(test)]
    pub unit: i64,
}

impl Reduced {
    pub fn new(qap: &Qap) -> Self {
        let (size, mut layers) = (qap.size(), layers(qap));
        let mut diagonals: [Vec<_>; 2] =
            [Qap::a, Qap::b].map(|entry| (0..size).map(|i| entry(qap, i, i)).collect());
        let is_constant = |diagonal: &Vec<i64>| diagonal.iter().all(|&entry| entry == diagonal[0]);
        if diagonals.iter().any(is_constant) {
            diagonals = [vec![0; size], vec![0; size]];
        }
        let _factors = [0, 1].map(|side| {
            // A second layer has the entries of the first.
            let entries = layers[0][side].iter().chain(&diagonals[side]);
            let factor = entries.fold(0, |factor, &entry| gcd(entry, factor)).max(1);
            let matrices = layers.iter_mut().map(|layer| &mut layer[side]);
            for entries in matrices.chain([&mut diagonals[side]]) {
                entries.iter_mut().for_each(|entry| *entry /= factor);
            }
            factor
        });
        Self {
            size,
            layers,
            diagonals,
            #[cfg(test)]
            unit: _factors[0] * _factors[1],
        }
    }

    /// Whether every effect is within the word's limit.
    ///
    /// A layer's part of an effect is at most a dot product of the difference of two rows of one
    /// matrix with such a difference of the other. Hölder's inequality bounds that in three ways.
    pub fn fits<W: Word>(&self) -> bool {
        let product = |a: u128, b: u128| a.saturating_mul(b);
        let layer = |layer: &Layer| {
            let [a, b] = layer
                .each_ref()
                .map(|entries| Norms::new(entries, self.size));
            let rows = product(a.sum, b.largest)
                .min(product(a.largest, b.sum))
                .min(product(a.euclidean, b.euclidean));
            // Between two asymmetric matrices, the pair's own entries change as well.
            let pair = product(a.largest, b.largest);
            rows.saturating_add(if self.layers.len() > 1 { pair } else { 0 })
        };
        let [a, b] = self.diagonals.each_ref().map(|entries| spread(entries));
        let diagonal = product(a as u128, b as u128);
        let bound = self.layers.iter().map(layer);
        bound.fold(diagonal, u128::saturating_add) < W::LIMIT as u128
            && (self.size as i64) < W::LIMIT
    }
}

fn gcd(a: i64, b: i64) -> i64 {
    if b == 0 { a.abs() } else { gcd(b, a % b) }
}

/// Bounds on the norms of the difference of any two rows of a matrix.
struct Norms {
    sum: u128,
    euclidean: u128,
    largest: u128,
}

impl Norms {
    fn new(entries: &[i64], size: usize) -> Self {
        // A constant cancels in a difference, so rows may be measured from any.
        let total: i128 = entries.iter().map(|&entry| i128::from(entry)).sum();
        let mean = (total / entries.len() as i128) as i64;
        let longest = |origin: i64, power: u32| {
            let term = |&entry: &i64| u128::from(entry.abs_diff(origin)).pow(power);
            let row = |row: &[i64]| row.iter().map(term).fold(0, u128::saturating_add);
            entries.chunks(size).map(row).max().unwrap_or(0)
        };
        Self {
            sum: 2 * longest(0, 1),
            euclidean: 2 * (longest(mean, 2).isqrt() + 1),
            largest: spread(entries) as u128,
        }
    }
}

/// For each row of a matrix, the first whose exchange with it leaves the matrix as it is.
fn kinds(size: usize, entry: impl Fn(usize, usize) -> i64) -> Vec<i64> {
    // Interchangeable rows have the same entries in another order, so this tells most others apart.
    let squares = |i| {
        (0..size)
            .map(|k| entry(i, k).wrapping_pow(2))
            .fold(0, i64::wrapping_add)
    };
    let squares: Vec<_> = (0..size).map(squares).collect();
    let are_alike = |i: usize, j: usize| {
        let mut others = (0..size).filter(|&k| k != i && k != j);
        squares[i] == squares[j]
            && (entry(i, i), entry(i, j)) == (entry(j, j), entry(j, i))
            && others.all(|k| (entry(i, k), entry(k, i)) == (entry(j, k), entry(k, j)))
    };
    let first = |i| (0..i).find(|&j| are_alike(i, j)).unwrap_or(i) as i64;
    (0..size).map(first).collect()
}

/// What the threads of a search share. Every row is padded to `stride` words.
pub(super) struct Instance<W> {
    pub size: usize,
    pub stride: usize,
    pub layers: Vec<[Aligned<W>; 2]>,
    pub diagonals: [Aligned<W>; 2],
    /// The flows between two facilities, in both directions together.
    pub mutual: Aligned<W>,
    /// Of facilities, and of locations. A swap within a kind changes nothing.
    pub kinds: [Aligned<W>; 2],
    /// The sign bit for each facility that must stay where it is.
    pub pinned: Aligned<W>,
}

impl<W: Word> Instance<W> {
    pub fn new(qap: &Qap, reduced: &Reduced, lanes: usize) -> Self {
        let (size, layers) = (reduced.size, &reduced.layers);
        let stride = size.next_multiple_of(lanes);
        let pad = |values: &Vec<i64>| Aligned::padded(values, size, stride);
        let directions = layers[0][0].iter().zip(&layers[layers.len() - 1][0]);
        let sign = |is_pinned| if is_pinned { W::SIGN.widen() } else { 0 };
        Self {
            size,
            stride,
            layers: layers
                .iter()
                .map(|layer| layer.each_ref().map(pad))
                .collect(),
            diagonals: reduced.diagonals.each_ref().map(pad),
            mutual: pad(&directions.map(|(out, back)| out + back).collect()),
            kinds: [Qap::a, Qap::b].map(|entry| pad(&kinds(size, |i, j| entry(qap, i, j)))),
            pinned: pad(&pinned(qap).into_iter().map(sign).collect()),
        }
    }
}
