//! Ants that build whole solutions from a pheromone map that stands still (Angus, equation 3.4.2).

use super::batch::{Batch, FixedWeights};
use super::choice::Choice;
use super::lanes::BATCH;
use super::walk::Start;
use super::{Graph, Permutations, Pheromone, Rule, Trails};
use crate::search::{Construct, Context, Random, WorkerPool};
use crate::vector::LANES;

/// Builds solutions from [`Trails`], whatever the space that they are for.
pub struct Ants {
    choice: Choice,
    heuristic: Vec<f32>,
    weights: Vec<f32>,
    workers: WorkerPool<()>,
}

impl Ants {
    /// Ants for a graph.
    pub fn new(graph: &Graph, choice: Choice) -> Self {
        let heuristic = graph.heuristic(choice.beta);
        Self {
            choice,
            weights: heuristic.clone(),
            heuristic,
            workers: WorkerPool::default(),
        }
    }

    /// The weight of every candidate under these trails.
    pub(super) fn weigh(&mut self, trails: &Trails) -> &[f32] {
        self.choice.weigh(
            self.weights.as_chunks_mut().0,
            trails.listed(),
            &self.heuristic,
            trails.graph().width() / LANES,
        );
        &self.weights
    }

    /// Builds `count` solutions. Ant `k` draws from `context.random(k)`.
    pub fn build_from<P: Sync>(
        &mut self,
        context: &Context<P>,
        trails: &Trails,
        count: usize,
    ) -> Vec<Vec<u32>> {
        self.finish(context, trails, count, |_| Start::Anywhere)
    }

    /// Takes `count` ants from wherever `start` puts them to the end.
    pub(super) fn finish<P: Sync>(
        &mut self,
        context: &Context<P>,
        trails: &Trails,
        count: usize,
        start: impl Fn(&mut Random) -> Start + Sync,
    ) -> Vec<Vec<u32>> {
        self.weigh(trails);
        let map = FixedWeights {
            weights: &self.weights,
            trails,
            choice: &self.choice,
        };
        // Threads get a batch each, unless the whole iteration is too short to share.
        let threads = if count * trails.graph().size() < 15_000 {
            1
        } else {
            context.threads.count()
        };
        let batches = count.div_ceil(BATCH).next_multiple_of(threads).min(count);
        let solutions = self.workers.map(
            context.threads,
            0..batches,
            || (),
            |(), batch| {
                let ants = batch * count / batches..(batch + 1) * count / batches;
                // The first batch always works, so that the iteration has a solution.
                let ants = ants.take(if batch > 0 && context.must_stop() {
                    0
                } else {
                    count
                });
                let ants = ants.map(|ant| {
                    let mut random = context.random(ant);
                    (start(&mut random), map.choice.q0, random)
                });
                let mut batch = Batch::new(trails.graph(), ants);
                batch.finish(map, &|| context.must_stop());
                Vec::from_iter(batch.solutions())
            },
        );
        solutions.into_iter().flatten().collect()
    }
}

impl<R: Rule> Construct<Permutations, Pheromone<R>> for Ants {
    fn build(
        &mut self,
        context: &Context<Permutations>,
        memory: &mut Pheromone<R>,
        count: usize,
    ) -> Vec<Vec<u32>> {
        self.build_from(context, &memory.trails, count)
    }
}
