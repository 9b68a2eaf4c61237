//! Tabu search with random tenures, after Taillard's robust tabu search.
//!
//! A step is about one pass over a triangular table, in the narrowest words that hold every effect.
//! Neither their width nor the processor's instructions change the result.

mod effects;
mod fields;
mod instance;
mod list;
mod word;

use std::num::Wrapping;
use std::sync::Arc;

use rand::{RngExt, SeedableRng};
use rand_xoshiro::Xoshiro256PlusPlus;

use crate::local::{Search, Stop};
use crate::problem::Qap;
use crate::vector::widest;
use effects::Effects;
use instance::{Instance, Reduced};
use list::TabuList;
use word::Word;

pub(in crate::local) fn search(qap: &Qap, swaps: usize) -> Box<dyn Search> {
    let reduced = Reduced::new(qap);
    let swaps = swaps.saturating_mul(qap.size()).min(1 << 30) as u32;
    if reduced.fits::<Wrapping<i16>>() {
        Box::new(Tabu::<Wrapping<i16>, 32>::new(qap, &reduced, swaps))
    } else if reduced.fits::<Wrapping<i32>>() {
        Box::new(Tabu::<Wrapping<i32>, 16>::new(qap, &reduced, swaps))
    } else {
        // No cost is beyond 2^60, so no effect is beyond 2^61.
        Box::new(Tabu::<Wrapping<i64>, 8>::new(qap, &reduced, swaps))
    }
}

/// `L` words fill a cache line.
struct Tabu<W, const L: usize> {
    effects: Effects<W, L>,
    list: TabuList,
    swaps: u32,
}

impl<W: Word, const L: usize> Tabu<W, L> {
    fn new(qap: &Qap, reduced: &Reduced, swaps: u32) -> Self {
        Self::sharing(Arc::new(Instance::new(qap, reduced, L)), swaps)
    }

    fn sharing(instance: Arc<Instance<W>>, swaps: u32) -> Self {
        Self {
            list: TabuList::new(instance.size),
            effects: Effects::new(instance),
            swaps,
        }
    }

    #[inline(always)]
    fn walk(&mut self, best: &mut [u32], stop: Stop) -> Option<()> {
        let Self { effects, list, .. } = self;
        // Each step is a pass over a table, so it asks more often the larger that is.
        let period = if best.len() > 256 { 8 } else { 256 };
        let go_on = |step: usize| step & (period - 1) != 0 || !stop();
        // The tenures come from the solution, so that the result depends on nothing else.
        let seed = best.iter().fold(0_u64, |seed, &location| {
            seed.wrapping_mul(1_000_003).wrapping_add(location.into())
        });
        let mut random = Xoshiro256PlusPlus::seed_from_u64(seed);
        let longest = best.len() as u32;
        effects.load(best, go_on)?;
        list.start(best);
        // How much more the solution costs than the best.
        let mut excess = 0_i64;
        for step in 1..self.swaps + 1 {
            go_on(step as usize).then_some(())?;
            let free = effects.settle();
            // A tabu swap is made if it is the best and beats the record, or if no other is left.
            let bound = free.map_or(i64::MAX, |pair| effects.effect(pair).min(-excess));
            let pair = list.best_below(effects, bound).or(free)?;
            excess += effects.effect(pair);
            effects.swap(pair);
            let mut until = || step + random.random_range(1..=longest);
            list.record(effects, pair, [until(), until()], step);
            if excess < 0 {
                excess = 0;
                best.copy_from_slice(&effects.solution);
            }
        }
        Some(())
    }
}

impl<W: Word, const L: usize> Search for Tabu<W, L> {
    fn fork(&self) -> Box<dyn Search> {
        Box::new(Self::sharing(self.effects.instance.clone(), self.swaps))
    }

    fn improve(&mut self, solution: &mut [u32], stop: Stop) {
        widest!(_ = self.walk(solution, stop))
    }
}

#[cfg(test)]
mod tests;
