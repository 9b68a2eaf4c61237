//! One ant's walk over full matrices. Its weights depend on its own mix of the objectives, so
//! there are no lists of candidates to share.

use std::array::from_fn;

use rand::RngExt;

use super::Tours;
use super::trail::Trail;
use crate::problem::{Tsp, completed_tour};
use crate::search::permutation::Choice;
use crate::search::{Random, roulette};
use crate::vector::{LANES, Vector, vectorised};

/// The logarithm of a forbidden edge's heuristic, whatever `beta` is.
const FORBIDDEN: f32 = -1e6;
/// No edge's heuristic is less, so that a row never sums to 0.
const LIGHTEST: f32 = 1e-30;
/// Mixed lengths are whole numbers, with this for the mean edge.
const MEAN_LENGTH: f32 = 1e6;

/// How the objectives' heuristics combine.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Blend {
    /// A weighted sum of each objective's own probabilities (Angus, equation 4.4.1).
    Probabilities,
    /// A product of heuristics with weighted exponents (equation 7.4.1).
    Exponents,
}

/// Each objective's matrices.
pub(super) struct Tables {
    size: usize,
    choice: Choice,
    blend: Blend,
    /// The heuristic to the power of `beta`; under [`Blend::Exponents`], its logarithm.
    /// Each row is padded to whole vectors.
    heuristics: Vec<Vec<f32>>,
    /// Lengths in units of their mean, so that weights mean the same in each objective.
    lengths: Vec<Vec<f32>>,
    /// The costs that those units stand for.
    pub units: Vec<f64>,
}

impl Tables {
    pub fn new(space: &Tours, choice: Choice, blend: Blend) -> Self {
        let (size, frame) = (space.size(), space.frame());
        let is_edge = |cell: usize| {
            cell / size != cell % size && !frame.is_forbidden(cell / size, cell % size)
        };
        let (mut heuristics, mut lengths, mut units) = (Vec::new(), Vec::new(), Vec::new());
        for tsp in space.objectives() {
            // These tables keep few digits, so stand-ins for infinity must not set their unit.
            let most = tsp.useful_distance();
            let length = |cell| {
                is_edge(cell).then(|| (tsp.distance(cell / size, cell % size) as f64).min(most))
            };
            let all = || (0..size * size).filter_map(length);
            // The heuristic needs lengths above 0. A shift changes every tour's cost alike.
            let shift = -all().fold(0.0, f64::min);
            let positive = |length: f64| (length + shift).max(0.1);
            let unit = (all().map(positive).sum::<f64>() / all().count() as f64).max(0.1);
            let scaled = |cell| length(cell).map_or(0.0, |at| (positive(at) / unit) as f32);
            let scaled: Vec<_> = (0..size * size).map(scaled).collect();
            let heuristic = scaled.chunks(size).flat_map(|row| {
                let edges = row.iter().copied().filter(|&length| length > 0.0);
                let (least, beta) = (edges.fold(f32::MAX, f32::min), choice.beta as f32);
                let padded = row.iter().chain(&[0.0; LANES]);
                let padded = padded.take(size.next_multiple_of(LANES));
                padded.map(move |&length| match (blend, length > 0.0) {
                    (Blend::Exponents, true) => beta * libm::logf(least / length),
                    (Blend::Exponents, false) => FORBIDDEN,
                    (_, true) => libm::powf(least / length, beta).max(LIGHTEST),
                    (_, false) => 0.0,
                })
            });
            heuristics.push(heuristic.collect());
            lengths.push(scaled);
            units.push(unit / tsp.scale().unwrap_or(1.0));
        }
        Self {
            size,
            choice,
            blend,
            heuristics,
            lengths,
            units,
        }
    }

    /// Turns a trail's levels into what [`Tables::walk`] applies to a heuristic.
    pub fn weighed(&self, trail: Trail) -> Trail {
        let logarithm = |level: f32| self.choice.alpha as f32 * libm::logf(level);
        match self.blend {
            Blend::Exponents => trail.map(logarithm),
            Blend::Probabilities if self.choice.alpha == 1.0 => trail,
            Blend::Probabilities => trail.map(|level| libm::expf(logarithm(level).min(60.0))),
        }
    }

    /// The instance whose lengths are the objectives' weighted sum.
    pub fn mixed(&self, space: &Tours, weights: &[f32]) -> Tsp {
        let mut entries = Vec::with_capacity(self.size * self.size);
        // A row at a time, so that the sums stay in the cache.
        let mut sums = vec![0.0; self.size];
        for row in 0..self.size {
            sums.fill(0.0);
            for (lengths, &weight) in self.lengths.iter().zip(weights) {
                let (weight, lengths) = (weight * MEAN_LENGTH, &lengths[row * self.size..]);
                (sums.iter_mut().zip(lengths)).for_each(|(sum, length)| *sum += weight * length);
            }
            entries.extend(sums.iter().map(|&sum: &f32| i64::from(sum as i32)));
        }
        space.with_lengths(entries)
    }

    /// A tour from a path's start or a random city, on a [weighed](Tables::weighed) trail.
    pub fn walk(
        &self,
        space: &Tours,
        trail: &Trail,
        weights: &[f32],
        random: &mut Random,
    ) -> Vec<u32> {
        let tour = self.cities(space.frame().ends(), trail, weights, random);
        if space.frame().has_fixed_parts() {
            completed_tour(space.frame(), &tour)
        } else {
            tour
        }
    }

    fn cities(
        &self,
        [from, to]: [Option<u32>; 2],
        trail: &Trail,
        weights: &[f32],
        random: &mut Random,
    ) -> Vec<u32> {
        vectorised!({
            let (size, vectors) = (self.size, self.size.div_ceil(LANES));
            // 0 for a city that is still to visit, and minus infinity for any other.
            let mut closed = vec![[f32::NEG_INFINITY; LANES]; vectors];
            closed.as_flattened_mut()[..size].fill(0.0);
            let (mut scores, mut own) = (closed.clone(), closed.clone());
            let mut felt = vec![(0, 0.0); vectors * LANES];
            let mut tour = Vec::with_capacity(size);
            // A path's end is kept for the last step.
            let last = to.filter(|_| size > 1);
            let drawn = random.random_range(0..size as u32 - u32::from(last.is_some()));
            let drawn = drawn + u32::from(last.is_some_and(|last| drawn >= last));
            let mut city = from.unwrap_or(drawn) as usize;
            if let Some(last) = last {
                closed.as_flattened_mut()[last as usize] = f32::NEG_INFINITY;
            }
            loop {
                tour.push(city as u32);
                closed.as_flattened_mut()[city] = f32::NEG_INFINITY;
                if tour.len() + usize::from(last.is_some()) == size {
                    tour.extend(last);
                    break tour;
                }
                scores.copy_from_slice(&closed);
                for (all, &weight) in self.heuristics.iter().zip(weights) {
                    let row = &all.as_chunks().0[city * vectors..][..vectors];
                    if self.blend == Blend::Exponents {
                        add(&mut scores, row, weight);
                        continue;
                    }
                    for ((own, row), closed) in own.iter_mut().zip(row).zip(&closed) {
                        *own = from_fn(|at| if closed[at] == 0.0 { row[at] } else { 0.0 });
                    }
                    for &(end, level) in trail.row(city) {
                        own.as_flattened_mut()[end as usize] *= level;
                    }
                    let total = fold(&own, 0.0, |sum, value| sum + value);
                    add(&mut scores, &own, weight / total.max(LIGHTEST));
                }
                if self.blend == Blend::Exponents {
                    for &(end, level) in trail.row(city) {
                        scores.as_flattened_mut()[end as usize] += level;
                    }
                }
                let (best, most) = greatest(&scores);
                city = if random.random::<f64>() < self.choice.q0 {
                    best
                } else {
                    let drawn = self.draw(scores.as_flattened(), most, &mut felt, random);
                    drawn.unwrap_or(best)
                };
            }
        })
    }

    /// A city in proportion to its weight. `felt` is room for each city with its weight.
    fn draw(
        &self,
        scores: &[f32],
        most: f32,
        felt: &mut [(u32, f32)],
        random: &mut Random,
    ) -> Option<usize> {
        // With logarithms, less than this is lost when it is added to the greatest.
        let (origin, least) = match self.blend {
            Blend::Exponents => (most, -17.0),
            Blend::Probabilities => (0.0, 0.0),
        };
        // Which cities are visited cannot be predicted, so they are dropped without a branch.
        let mut count = 0;
        for (city, score) in (0..).zip(scores) {
            felt[count] = (city, score - origin);
            count += usize::from(score - origin > least);
        }
        let felt = &mut felt[..count];
        if self.blend == Blend::Exponents {
            felt.iter_mut().for_each(|at| at.1 = libm::expf(at.1));
        }
        roulette(felt.iter().map(|at| at.1.into()), random).map(|slot| felt[slot].0 as usize)
    }
}

#[inline(always)]
fn add(sums: &mut [Vector], values: &[Vector], weight: f32) {
    for (sum, value) in sums.iter_mut().zip(values) {
        *sum = from_fn(|lane| sum[lane] + weight * value[lane]);
    }
}

#[inline(always)]
fn fold(values: &[Vector], start: f32, join: impl Fn(f32, f32) -> f32) -> f32 {
    let mut lanes = [start; LANES];
    for values in values {
        lanes = from_fn(|lane| join(lanes[lane], values[lane]));
    }
    lanes.into_iter().fold(start, join)
}

/// The first of the greatest scores: its place, and itself.
#[inline(always)]
fn greatest(scores: &[Vector]) -> (usize, f32) {
    let greater = |a: f32, b: f32| if a > b { a } else { b };
    let most = fold(scores, f32::NEG_INFINITY, greater);
    // Places count down from the end, as real numbers, so that this is a loop of vectors too.
    let size = (scores.len() * LANES) as i32;
    let (mut places, mut firsts): (Vector, _) =
        (from_fn(|at| (size - at as i32) as f32), [0.0; LANES]);
    for scores in scores {
        let found: Vector = from_fn(|at| if scores[at] == most { places[at] } else { 0.0 });
        firsts = from_fn(|at| greater(firsts[at], found[at]));
        places = places.map(|place| place - LANES as f32);
    }
    ((size - fold(&[firsts], 0.0, greater) as i32) as usize, most)
}
