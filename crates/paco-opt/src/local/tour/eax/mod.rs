//! Edge assembly crossover (EAX): Nagata and Kobayashi, "A powerful genetic algorithm using edge
//! assembly crossover for the traveling salesman problem", INFORMS Journal on Computing 25, 2013.
//!
//! A child is parent A with the edges of some AB-cycles, its E-set, exchanged for parent B's. That
//! leaves subtours, which are merged by the local search's candidate edges and under its costs.

mod block2;
mod child;
mod cycles;
mod entropy;
mod parent;
mod subtours;
#[cfg(test)]
mod tests;

use std::sync::Arc;

use rand_xoshiro::Xoshiro256PlusPlus as Random;
use serde::{Deserialize, Serialize};

use super::costs::Costs;
use super::search::Lists;
use block2::Block2;
use child::Draft;
use cycles::AbCycles;
pub(crate) use entropy::Frequencies;
pub(crate) use parent::Parent;

/// How an E-set is chosen.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub(crate) enum Strategy {
    /// One AB-cycle, so that a child stays close to parent A.
    Single,
    /// Several that leave few subtours, for when no single one gains.
    Block2,
}

/// How a child differs from parent A.
#[derive(Clone, Default)]
pub(crate) struct Change {
    removed: Vec<[u32; 2]>,
    added: Vec<[u32; 2]>,
    /// Cities with their new neighbours.
    links: Vec<(u32, [u32; 2])>,
}

pub(crate) trait Crossover: Send + Sync {
    /// Another one, for another thread.
    fn twin(&self) -> Box<dyn Crossover>;

    fn parent(&self, tour: &[u32]) -> Parent;

    /// The best of some children that are shorter than parent A, if there is one. With the
    /// `frequencies` of A's population, that is the one that gains most for the entropy that it
    /// costs; without, the shortest.
    fn cross(
        &mut self,
        parents: [&Parent; 2],
        strategy: Strategy,
        frequencies: Option<&Frequencies>,
        random: &mut Random,
    ) -> Option<(Parent, Change)>;
}

/// The children of two parents under each strategy.
const CHILDREN: usize = 30;
const BLOCK2_CHILDREN: usize = 20;
/// A child that costs no entropy counts as costing this much.
const LEAST_LOSS: f64 = 1e-9;

#[derive(Clone)]
pub(super) struct Eax<C: Costs> {
    gap: Option<u32>,
    cycles: AbCycles,
    block2: Block2,
    draft: Draft<C>,
}

impl<C: Costs> Eax<C> {
    pub fn new(costs: C, lists: Arc<Lists<C::Length>>, gap: Option<u32>) -> Self {
        Self {
            gap,
            cycles: AbCycles::default(),
            block2: Block2::default(),
            draft: Draft::new(costs, lists),
        }
    }
}

impl<C: Costs> Crossover for Eax<C> {
    fn twin(&self) -> Box<dyn Crossover> {
        Box::new(self.clone())
    }

    fn parent(&self, tour: &[u32]) -> Parent {
        let mut order: Vec<_> = tour.iter().copied().chain(self.gap).collect();
        // Every parent starts as a child does, so one that is saved and restored is the same.
        let first = order.iter().position(|&city| city == 0);
        order.rotate_left(first.unwrap_or(0));
        let mut parent = Parent::new(order, 0);
        parent.length = self.draft.sum(parent.edges());
        parent
    }

    fn cross(
        &mut self,
        [a, b]: [&Parent; 2],
        strategy: Strategy,
        frequencies: Option<&Frequencies>,
        random: &mut Random,
    ) -> Option<(Parent, Change)> {
        let is_symmetric = self.draft.is_symmetric();
        let centres: Vec<_> = match strategy {
            Strategy::Single => {
                self.cycles.find([a, b], is_symmetric, CHILDREN, random);
                (0..self.cycles.count().min(CHILDREN)).collect()
            }
            Strategy::Block2 => {
                self.cycles.find([a, b], is_symmetric, usize::MAX, random);
                let largest = self.block2.centres(a, &self.cycles).into_iter();
                largest.take(BLOCK2_CHILDREN).collect()
            }
        };
        self.draft.load(a);
        let (mut e_set, mut change) = (Vec::new(), Change::default());
        let (mut best, mut best_merit, mut best_gain) = (Change::default(), 0.0, None);
        for centre in centres {
            match strategy {
                Strategy::Single => drop(e_set.splice(.., [centre])),
                Strategy::Block2 => self.block2.choose(&self.cycles, centre, &mut e_set, random),
            }
            let Some(gain) = self.draft.assemble(a, &self.cycles, &e_set, &mut change) else {
                continue;
            };
            // One as long as B is most likely B again, which brings the population nothing.
            if frequencies.is_some() && a.length - gain == b.length {
                continue;
            }
            let loss = frequencies.map_or(1.0, |frequencies| frequencies.loss(&change));
            let merit = gain as f64 / loss.max(LEAST_LOSS);
            if merit > best_merit {
                std::mem::swap(&mut best, &mut change);
                (best_merit, best_gain) = (merit, Some(gain));
            }
        }
        Some((self.draft.finish(&best, a.length - best_gain?), best))
    }
}
