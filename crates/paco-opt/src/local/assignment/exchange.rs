//! Pair exchange for assignments: first improvement, until no swap helps.
//!
//! The second matrix is kept in the solution's order, so the effect of a swap is a dot product of
//! contiguous rows, which the compiler vectorises.

use crate::local::{Search, Stop};
use crate::problem::Qap;
use crate::vector::vectorised;

pub(in crate::local) fn search(qap: &Qap) -> Box<dyn Search> {
    let layers = super::layers(qap);
    if layers.iter().all(|layer| fits_16_bits(qap.size(), layer)) {
        Box::new(Exchange::<i16>::new(qap, &layers))
    } else {
        Box::new(Exchange::<i64>::new(qap, &layers))
    }
}

/// Whether differences of entries fit 16 bits, and a row's sum of their products 32.
fn fits_16_bits(size: usize, layer: &[Vec<i64>; 2]) -> bool {
    let [a, b] = layer.each_ref().map(|entries| super::spread(entries));
    a.max(b) <= i16::MAX.into() && a * b * size as i64 <= i32::MAX.into()
}

trait Entry: Copy + Default + Into<i64> + Send + Sync + 'static {
    fn narrow(value: i64) -> Self;
    /// The sum over `k` of `(a[0][k] - a[1][k]) * (b[1][k] - b[0][k])`.
    fn dot(a: [&[Self]; 2], b: [&[Self]; 2]) -> i64;
}

// Wrapping arithmetic never wraps here; it only keeps overflow checks out of the vector loop.
macro_rules! entry {
    ($entry:ty, $sum:ty) => {
        impl Entry for $entry {
            fn narrow(value: i64) -> Self {
                value as Self
            }

            #[inline(always)]
            fn dot(a: [&[Self]; 2], b: [&[Self]; 2]) -> i64 {
                let mut sum: $sum = 0;
                for ((a0, a1), (b0, b1)) in a[0].iter().zip(a[1]).zip(b[0].iter().zip(b[1])) {
                    let (a, b) = (a0.wrapping_sub(*a1), b1.wrapping_sub(*b0));
                    sum = sum.wrapping_add(<$sum>::from(a).wrapping_mul(b.into()));
                }
                sum.into()
            }
        }
    };
}
entry!(i16, i32);
entry!(i64, i64);

/// Two matrices with zero diagonals, whose rows are padded with zeros to `stride`.
#[derive(Clone)]
struct Layer<T> {
    a: Vec<T>,
    b: Vec<T>,
    /// `b`, with rows and columns in the solution's order.
    placed: Vec<T>,
}

#[derive(Clone)]
struct Exchange<T> {
    qap: Qap,
    stride: usize,
    layers: Vec<Layer<T>>,
    pair_matters: bool,
    pinned: Vec<bool>,
}

impl<T: Entry> Exchange<T> {
    fn new(qap: &Qap, layers: &[[Vec<i64>; 2]]) -> Self {
        let size = qap.size();
        // Whole vectors, so that no row ends in a scalar loop.
        let stride = size.next_multiple_of(32 / size_of::<T>());
        let pad = |entries: &[i64]| {
            let mut padded = vec![T::default(); size * stride];
            for (cell, &entry) in entries.iter().enumerate() {
                padded[cell / size * stride + cell % size] = T::narrow(entry);
            }
            padded
        };
        let layer = |[a, b]: &[Vec<i64>; 2]| Layer {
            a: pad(a),
            b: pad(b),
            placed: pad(&[]),
        };
        Self {
            qap: qap.clone(),
            stride,
            layers: layers.iter().map(layer).collect(),
            pair_matters: super::pair_matters(qap),
            pinned: super::pinned(qap),
        }
    }

    /// The change in cost if facilities `r` and `s` swap their locations.
    #[inline(always)]
    fn difference(&self, solution: &[u32], r: usize, s: usize) -> i64 {
        let mut difference = 0;
        for layer in &self.layers {
            let a = [r, s].map(|i| &layer.a[i * self.stride..][..self.stride]);
            let b = [r, s].map(|i| &layer.placed[i * self.stride..][..self.stride]);
            // The dot product's terms for columns r and s are not part of the difference.
            let own = a[1][r].into() * b[1][r].into() + a[0][s].into() * b[0][s].into();
            difference += T::dot(a, b) + own;
        }
        if self.pair_matters {
            difference += super::pair_difference(&self.qap, solution, r, s);
        }
        difference
    }

    #[inline(always)]
    fn descend(&mut self, solution: &mut [u32], stop: Stop) {
        let size = solution.len();
        let pairs = size * (size - 1) / 2;
        let mut untried = pairs;
        while untried > 0 {
            for r in 0..size {
                if r % 32 == 0 && stop() {
                    return;
                }
                for s in r + 1..size {
                    if self.difference(solution, r, s) < 0 && !(self.pinned[r] || self.pinned[s]) {
                        self.swap(r, s);
                        solution.swap(r, s);
                        untried = pairs;
                    }
                    untried -= 1;
                    if untried == 0 {
                        return;
                    }
                }
            }
        }
    }

    fn swap(&mut self, r: usize, s: usize) {
        for layer in &mut self.layers {
            let (low, high) = layer.placed.split_at_mut(s * self.stride);
            low[r * self.stride..][..self.stride].swap_with_slice(&mut high[..self.stride]);
            layer
                .placed
                .chunks_exact_mut(self.stride)
                .for_each(|row| row.swap(r, s));
        }
    }
}

impl<T: Entry> Search for Exchange<T> {
    fn fork(&self) -> Box<dyn Search> {
        Box::new(self.clone())
    }

    fn improve(&mut self, solution: &mut [u32], stop: Stop) {
        for layer in &mut self.layers {
            for (row, &location) in layer.placed.chunks_exact_mut(self.stride).zip(&*solution) {
                let source = &layer.b[location as usize * self.stride..];
                for (entry, &other) in row.iter_mut().zip(&*solution) {
                    *entry = source[other as usize];
                }
            }
        }
        vectorised!(self.descend(solution, stop))
    }
}
