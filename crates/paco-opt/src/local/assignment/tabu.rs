//! Tabu search with random tenures, after Taillard's robust tabu search.
//!
//! A table holds what each facility would cost at each location, with the others where they are.
//! A swap changes it by one outer product, and the effect of every other swap by one product of
//! differences. So a step is a few passes over whole rows, which the compiler vectorises.

use std::num::Wrapping;
use std::ops::{Add, Mul, Sub};
use std::sync::Arc;

use rand::{RngExt, SeedableRng};
use rand_xoshiro::Xoshiro256PlusPlus;

use crate::local::{Search, Stop};
use crate::problem::Qap;
use crate::vector::{LANES, vectorised};

pub(in crate::local) fn search(qap: &Qap, swaps: usize) -> Box<dyn Search> {
    let (size, layers) = (qap.size(), super::layers(qap));
    let swaps = swaps.saturating_mul(size).min(1 << 30);
    if largest_difference(qap) < i32::MAX.into() && size < 1 << 15 {
        Box::new(Tabu::<Wrapping<i32>>::new(qap, &layers, swaps))
    } else {
        Box::new(Tabu::<Wrapping<i64>>::new(qap, &layers, swaps))
    }
}

/// No swap changes the cost by more: it moves two rows and two columns of either matrix.
fn largest_difference(qap: &Qap) -> i128 {
    let size = qap.size();
    let measure = |entry: &dyn Fn(usize, usize) -> i64| {
        let entries: Vec<_> = (0..size * size)
            .map(|cell| entry(cell / size, cell % size))
            .collect();
        let cross = |i| {
            (0..size)
                .map(|j| i128::from(entry(i, j).abs() + entry(j, i).abs()))
                .sum::<i128>()
        };
        (
            2 * (0..size).map(cross).max().unwrap_or(0),
            i128::from(super::spread(&entries)),
        )
    };
    let (a, b) = (measure(&|i, j| qap.a(i, j)), measure(&|i, j| qap.b(i, j)));
    (a.0 * b.1).min(b.0 * a.1)
}

/// Sums on the way may wrap; a swap's effect, which fits, still comes out exact.
trait Word:
    Copy
    + Ord
    + Default
    + Add<Output = Self>
    + Sub<Output = Self>
    + Mul<Output = Self>
    + Send
    + Sync
    + 'static
{
    const MAX: Self;
    const MIN: Self;
    fn narrow(value: i64) -> Self;
    fn widen(self) -> i64;
}

macro_rules! word {
    ($type:ty) => {
        impl Word for Wrapping<$type> {
            const MAX: Self = Self(<$type>::MAX);
            const MIN: Self = Self(<$type>::MIN);

            fn narrow(value: i64) -> Self {
                Self(value as $type)
            }

            fn widen(self) -> i64 {
                self.0.into()
            }
        }
    };
}
word!(i32);
word!(i64);

/// Every table has `size` rows of `stride` words.
#[derive(Clone)]
struct Tabu<W> {
    qap: Qap,
    size: usize,
    stride: usize,
    swaps: usize,
    pair_matters: bool,
    layers: Arc<[[Vec<W>; 2]]>,
    /// By facility and location: the cost there, and the step until which a return is tabu.
    placed: Vec<W>,
    banned: Vec<W>,
    /// By two facilities, the higher first: a swap's effect, and the step until which it is tabu.
    /// Other cells of `until` hold `MAX`.
    effect: Vec<W>,
    until: Vec<W>,
    /// Four rows to work in.
    rows: [Vec<W>; 4],
}

impl<W: Word> Tabu<W> {
    fn new(qap: &Qap, layers: &[super::Layer], swaps: usize) -> Self {
        let size = qap.size();
        let stride = size.next_multiple_of(LANES);
        let pad = |entries: &Vec<i64>| {
            let row = |row: &[i64]| {
                (0..stride)
                    .map(|j| W::narrow(*row.get(j).unwrap_or(&0)))
                    .collect::<Vec<_>>()
            };
            entries.chunks(size).flat_map(row).collect()
        };
        let table = || vec![W::default(); size * stride];
        Self {
            qap: qap.clone(),
            size,
            stride,
            swaps,
            pair_matters: super::pair_matters(qap),
            layers: layers
                .iter()
                .map(|layer| layer.each_ref().map(pad))
                .collect(),
            placed: table(),
            banned: table(),
            effect: table(),
            until: vec![W::MAX; size * stride],
            rows: [(); 4].map(|()| vec![W::default(); stride]),
        }
    }

    #[inline(always)]
    fn load(&mut self, solution: &[u32], stop: Stop) -> Option<()> {
        let stride = self.stride;
        self.placed.fill(W::default());
        self.banned.fill(W::default());
        // The layers' rows serve as their columns, since each has its transpose among them.
        for [a, b] in self.layers.iter() {
            for (facility, &location) in solution.iter().enumerate() {
                self.go_on(facility + 1, stop)?;
                let (a, b) = (
                    &a[facility * stride..][..stride],
                    &b[location as usize * stride..][..stride],
                );
                add_product(&mut self.placed, a, b);
            }
        }
        (0..self.size).for_each(|facility| self.refresh(solution, facility));
        Some(())
    }

    /// `None` if the search must end. Each step is a pass over a table, so it asks more often the
    /// larger that is.
    #[inline(always)]
    fn go_on(&self, step: usize, stop: Stop) -> Option<()> {
        let period = if self.size > 256 { 8 } else { 256 };
        (!step.is_multiple_of(period) || !stop()).then_some(())
    }

    /// Works out every swap of facility `r` afresh.
    #[inline(always)]
    fn refresh(&mut self, solution: &[u32], r: usize) {
        let (stride, here) = (self.stride, solution[r] as usize);
        let own = &mut self.rows[0][..self.size];
        own.fill(W::default());
        for [a, b] in self.layers.iter() {
            let (a, b) = (&a[r * stride..][..stride], &b[here * stride..][..stride]);
            for ((own, &a), &there) in own.iter_mut().zip(a).zip(solution) {
                *own = *own + a * b[there as usize];
            }
        }
        let (placed_r, banned_r) = (
            &self.placed[r * stride..][..stride],
            &self.banned[r * stride..][..stride],
        );
        let others = self
            .placed
            .chunks_exact(stride)
            .zip(self.banned.chunks_exact(stride));
        for (s, ((placed, banned), (&there, &own))) in
            others.zip(solution.iter().zip(&*own)).enumerate()
        {
            let (there, cell) = (there as usize, r.max(s) * stride + r.min(s));
            let mut effect =
                placed_r[there] + placed[here] - placed_r[here] - placed[there] + own + own;
            if self.pair_matters {
                effect = effect + W::narrow(super::pair_difference(&self.qap, solution, r, s));
            }
            self.effect[cell] = effect;
            self.until[cell] = banned_r[there].min(banned[here]);
        }
        self.until[r * stride + r] = W::MAX;
    }

    /// The best swap that is not tabu at `step`, or that has an effect below `aspiration`.
    #[inline(always)]
    fn best_swap(&self, step: W, aspiration: W) -> Option<(usize, usize)> {
        let (mut best, mut blocks) = ([W::MAX; LANES], [W::default(); LANES]);
        let (effects, untils) = (
            self.effect.as_chunks::<LANES>().0,
            self.until.as_chunks::<LANES>().0,
        );
        for r in 1..self.size {
            let first = r * self.stride / LANES;
            let range = first..first + r.div_ceil(LANES);
            for (block, (effect, until)) in range
                .clone()
                .zip(effects[range.clone()].iter().zip(&untils[range]))
            {
                let block = W::narrow(block as i64);
                for lane in 0..LANES {
                    let bound = if until[lane] == W::MAX {
                        W::MIN
                    } else {
                        aspiration
                    };
                    let bound = if until[lane] < step { W::MAX } else { bound };
                    let is_better = effect[lane] < bound.min(best[lane]);
                    best[lane] = if is_better { effect[lane] } else { best[lane] };
                    blocks[lane] = if is_better { block } else { blocks[lane] };
                }
            }
        }
        let lane = (0..LANES).min_by_key(|&lane| best[lane])?;
        let cell = blocks[lane].widen() as usize * LANES + lane;
        (best[lane] != W::MAX).then_some((cell / self.stride, cell % self.stride))
    }

    #[inline(always)]
    fn swap(&mut self, solution: &mut [u32], r: usize, s: usize) {
        let stride = self.stride;
        let [_, flow, by_location, by_facility] = &mut self.rows;
        for [a, b] in self.layers.iter() {
            subtract_rows(flow, a, r, s);
            subtract_rows(by_location, b, solution[s] as usize, solution[r] as usize);
            for (change, &location) in by_facility.iter_mut().zip(&*solution) {
                *change = by_location[location as usize];
            }
            add_product(&mut self.placed, flow, by_location);
            let columns = flow
                .as_chunks::<LANES>()
                .0
                .iter()
                .zip(by_facility.as_chunks::<LANES>().0);
            for (i, row) in self.effect.chunks_exact_mut(stride).enumerate() {
                let (own_flow, own_change) = (flow[i], by_facility[i]);
                let row = &mut row.as_chunks_mut::<LANES>().0[..i.div_ceil(LANES)];
                for (effect, (flow, change)) in row.iter_mut().zip(columns.clone()) {
                    *effect = std::array::from_fn(|lane| {
                        effect[lane] - (own_flow - flow[lane]) * (own_change - change[lane])
                    });
                }
            }
        }
        solution.swap(r, s);
        self.refresh(solution, r);
        self.refresh(solution, s);
    }

    #[inline(always)]
    fn walk(&mut self, best: &mut [u32], stop: Stop) {
        let mut solution = best.to_vec();
        // The tenures come from the solution, so that the result depends on nothing else.
        let seed = solution.iter().fold(0_u64, |seed, &location| {
            seed.wrapping_mul(1_000_003).wrapping_add(location.into())
        });
        let mut random = Xoshiro256PlusPlus::seed_from_u64(seed);
        if self.load(&solution, stop).is_none() {
            return;
        }
        // How much more the solution costs than the best.
        let mut excess = 0_i64;
        let longest = self.size;
        for step in 1..=self.swaps {
            if self.go_on(step, stop).is_none() {
                break;
            }
            let aspiration = W::narrow((-excess).max(W::MIN.widen()));
            let Some((r, s)) = self.best_swap(W::narrow(step as i64), aspiration) else {
                continue;
            };
            excess += self.effect[r * self.stride + s].widen();
            for facility in [r, s] {
                let until = step + random.random_range(1..=longest as u32) as usize;
                self.banned[facility * self.stride + solution[facility] as usize] =
                    W::narrow(until as i64);
            }
            self.swap(&mut solution, r, s);
            if excess < 0 {
                excess = 0;
                best.copy_from_slice(&solution);
            }
        }
    }
}

/// Row `r` less row `s`.
#[inline(always)]
fn subtract_rows<W: Word>(difference: &mut [W], table: &[W], r: usize, s: usize) {
    let stride = difference.len();
    for ((difference, &r), &s) in difference
        .iter_mut()
        .zip(&table[r * stride..])
        .zip(&table[s * stride..])
    {
        *difference = r - s;
    }
}

/// Adds the outer product of a column and a row to a table.
#[inline(always)]
fn add_product<W: Word>(table: &mut [W], column: &[W], row: &[W]) {
    for (cells, &factor) in table.chunks_exact_mut(row.len()).zip(column) {
        for (cells, row) in cells
            .as_chunks_mut::<LANES>()
            .0
            .iter_mut()
            .zip(row.as_chunks::<LANES>().0)
        {
            *cells = std::array::from_fn(|lane| cells[lane] + factor * row[lane]);
        }
    }
}

impl<W: Word> Search for Tabu<W> {
    fn fork(&self) -> Box<dyn Search> {
        Box::new(self.clone())
    }

    fn improve(&mut self, solution: &mut [u32], stop: Stop) {
        vectorised!(self.walk(solution, stop))
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::problem::samples::{self, cases, permutation};

    fn effects_stay_exact<W: Word>(qap: &Qap, random: &mut samples::Random) {
        let size = qap.size();
        let mut tabu = Tabu::<W>::new(qap, &super::super::layers(qap), 20);
        let mut solution = permutation(random, size);
        tabu.load(&solution, &|| false);
        for _ in 0..4 {
            let r = random.random_range(1..size);
            tabu.swap(&mut solution, r, random.random_range(0..r));
            let mut least = i64::MAX;
            for (r, s) in (0..size).flat_map(|r| (0..r).map(move |s| (r, s))) {
                let mut other = solution.clone();
                other.swap(r, s);
                let effect = qap.unchecked_cost(&other) - qap.unchecked_cost(&solution);
                assert_eq!(tabu.effect[r * tabu.stride + s].widen(), effect);
                least = least.min(effect);
            }
            let (r, s) = tabu.best_swap(W::narrow(1), W::MIN).unwrap();
            assert_eq!(tabu.effect[r * tabu.stride + s].widen(), least);
        }
        let mut portable = solution.clone();
        tabu.walk(&mut portable, &|| false);
        tabu.improve(&mut solution, &|| false);
        assert_eq!(solution, portable);
    }

    #[test]
    fn every_effect_equals_the_difference_of_two_costs() {
        for (seed, mut random) in cases(200) {
            let qap = samples::qap(&mut random, 2 + seed as usize % 17);
            effects_stay_exact::<Wrapping<i64>>(&qap, &mut random);
            if largest_difference(&qap) < i32::MAX.into() {
                effects_stay_exact::<Wrapping<i32>>(&qap, &mut random);
            }
        }
    }
}
