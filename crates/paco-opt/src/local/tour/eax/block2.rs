//! The block2 strategy: an E-set of several AB-cycles that leaves few subtours.
//!
//! Along parent A, each change between an edge that the E-set removes and the next that it could
//! have removed may start a subtour. A tabu search around a central cycle makes such changes few.

use std::hint::select_unpredictable;

use rand::RngExt;

use super::cycles::{AbCycles, removed};
use super::{Parent, Random};

/// The paper's limits: steps with no better E-set, and steps for which a move is banned.
const PATIENCE: usize = 20;
const LONGEST_TENURE: u32 = 10;

#[derive(Clone, Default)]
pub(super) struct Block2 {
    /// For each cycle, the other cycle at each place where their edges follow each other in A.
    neighbours: Vec<Vec<usize>>,
    states: Vec<State>,
    /// The cycles that the search has come upon. Parents may differ in thousands of others.
    met: Vec<usize>,
}

/// A cycle's part in the search.
#[derive(Clone, Copy, Default)]
struct State {
    is_met: bool,
    is_in: bool,
    /// How many of its neighbours are in the E-set.
    contacts: i32,
    banned_until: usize,
}

impl Block2 {
    /// Prepares for these cycles, and gives them in the order of their size, largest first.
    pub fn centres(&mut self, a: &Parent, cycles: &AbCycles) -> Vec<usize> {
        let count = cycles.count();
        let cuts = |index| removed(cycles.cycle(index)).map(move |edge| (a.cut(edge), index));
        let mut cuts: Vec<_> = (0..count).flat_map(cuts).collect();
        cuts.sort_unstable();
        self.neighbours.iter_mut().for_each(Vec::clear);
        self.neighbours.resize(count, Vec::new());
        for (&(_, one), &(_, other)) in cuts.iter().zip(cuts.iter().cycle().skip(1)) {
            if one != other {
                self.neighbours[one].push(other);
                self.neighbours[other].push(one);
            }
        }
        self.met.clear();
        self.states.clear();
        self.states.resize(count, State::default());
        let mut centres: Vec<_> = (0..count).collect();
        centres.sort_by_key(|&index| std::cmp::Reverse(cycles.cycle(index).len()));
        centres
    }

    /// How the number of changes grows if a cycle enters or leaves the E-set.
    fn effect(&self, cycle: usize) -> i32 {
        let state = self.states[cycle];
        let entering = self.neighbours[cycle].len() as i32 - 2 * state.contacts;
        if state.is_in { -entering } else { entering }
    }

    fn toggle(&mut self, cycle: usize) {
        self.states[cycle].is_in ^= true;
        let step = if self.states[cycle].is_in { 1 } else { -1 };
        for &other in &self.neighbours[cycle] {
            self.states[other].contacts += step;
            if !std::mem::replace(&mut self.states[other].is_met, true) {
                self.met.push(other);
            }
        }
    }

    /// Starts from `centre` and a random half of the smaller cycles beside it.
    fn start(&mut self, cycles: &AbCycles, centre: usize, random: &mut Random) {
        for cycle in self.met.drain(..) {
            self.states[cycle] = State::default();
        }
        self.states[centre].is_met = true;
        self.met.push(centre);
        self.toggle(centre);
        for slot in 1..self.met.len() {
            let cycle = self.met[slot];
            if cycles.cycle(cycle).len() < cycles.cycle(centre).len() && random.random() {
                self.toggle(cycle);
            }
        }
    }

    /// Fills `e_set` with `centre` and the cycles that suit it.
    pub fn choose(
        &mut self,
        cycles: &AbCycles,
        centre: usize,
        e_set: &mut Vec<usize>,
        random: &mut Random,
    ) {
        self.start(cycles, centre, random);
        let (mut above_best, mut best_step) = (0, 0);
        for step in 0.. {
            if step == best_step {
                e_set.clear();
                e_set.extend(self.met.iter().filter(|&&cycle| self.states[cycle].is_in));
            }
            // The effect in the high half, and in the low half a random order among equals.
            let (mut best, order) = ((i64::MAX, centre), random.random::<u32>() | 1);
            for &cycle in &self.met[1..] {
                let (state, effect) = (self.states[cycle], self.effect(cycle));
                let may_move = (state.is_in | (state.contacts > 0))
                    & ((state.banned_until <= step) | (above_best + effect < 0));
                let key = i64::from(effect) << 32 | i64::from(order.wrapping_mul(cycle as u32 + 1));
                best = select_unpredictable(may_move & (key < best.0), (key, cycle), best);
            }
            let cycle = best.1;
            if cycle == centre || step == best_step + PATIENCE {
                return;
            }
            above_best += self.effect(cycle);
            self.toggle(cycle);
            self.states[cycle].banned_until =
                step + 1 + random.random_range(1..=LONGEST_TENURE) as usize;
            if above_best < 0 {
                (above_best, best_step) = (0, step + 1);
            }
        }
    }
}
