//! What the driver hands to every part in one iteration: the problem, random streams and threads.

use rand::{RngExt, SeedableRng};

use super::Threads;

/// The generator of every search. Its stream is the same on every platform.
pub type Random = rand_xoshiro::Xoshiro256PlusPlus;

/// What every part is given in one iteration.
pub struct Context<'a, P> {
    /// The problem as it is now.
    pub space: &'a P,
    /// Counted from 0.
    pub iteration: u64,
    /// Solutions scored before this iteration.
    pub evaluations: u64,
    /// The threads that a [`WorkerPool`](super::WorkerPool) may use.
    pub threads: &'a Threads,
    pub(super) seed: u64,
}

debug_fields!(Context<'a, P> { iteration, evaluations, seed } for 'a, P);

impl<'a, P> Context<'a, P> {
    /// A context outside a [`Search`](super::Search), to try a part on its own.
    pub fn new(space: &'a P, seed: u64, iteration: u64) -> Self {
        Self {
            space,
            iteration,
            evaluations: 0,
            threads: Threads::ONE,
            seed,
        }
    }

    /// Stream `index`, usually an ant's number: a function of it, the seed and the iteration.
    pub fn random(&self, index: usize) -> Random {
        Random::seed_from_u64(mix(mix(self.seed, self.iteration), index as u64))
    }

    /// The same context with streams of its own, for one of several parts or islands.
    pub fn fork(&self, part: usize) -> Self {
        Self {
            seed: mix(self.seed, !(part as u64)),
            ..*self
        }
    }

    /// The same context for a part that searches another space.
    pub(crate) fn over<'b>(&self, space: &'b P) -> Context<'b, P>
    where
        'a: 'b,
    {
        Context { space, ..*self }
    }

    /// Whether time has run out, or the user has interrupted. A part that may work for seconds
    /// asks now and then, and hands in what it has. Such an iteration is not checkpointed.
    pub fn must_stop(&self) -> bool {
        self.threads.must_stop()
    }
}

/// SplitMix64's finaliser, on each word in turn.
fn mix(state: u64, word: u64) -> u64 {
    let scramble = |bits: u64| {
        let bits = bits.wrapping_add(0x9e37_79b9_7f4a_7c15);
        let bits = (bits ^ bits >> 30).wrapping_mul(0xbf58_476d_1ce4_e5b9);
        let bits = (bits ^ bits >> 27).wrapping_mul(0x94d0_49bb_1331_11eb);
        bits ^ bits >> 31
    };
    scramble(scramble(state) ^ word)
}

/// An index drawn in proportion to its weight; none if no weight is above 0.
pub fn roulette(weights: impl Iterator<Item = f64> + Clone, random: &mut Random) -> Option<usize> {
    let positive = weights.enumerate().filter(|&(_, weight)| weight > 0.0);
    let mut left = random.random::<f64>() * positive.clone().map(|(_, weight)| weight).sum::<f64>();
    let mut chosen = None;
    for (index, weight) in positive {
        chosen = Some(index);
        left -= weight;
        if left < 0.0 {
            break;
        }
    }
    chosen
}
