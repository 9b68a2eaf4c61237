//! Ants that each have their own weights for the objectives, and improve their tours by them.

use super::Tours;
use super::trail::Trail;
use super::walk::Tables;
use crate::local::{Method, improve_once};
use crate::search::{Construct, Context, Random, WorkerPool};

/// Turns a memory into pheromone, and says what each ant aims at.
pub(super) trait Guide<M>: Send + Sync {
    /// What all ants of an iteration share.
    type Shared: Sync;

    fn prepare(&self, context: &Context<Tours>, tables: &Tables, memory: &M) -> Self::Shared;

    /// Calls `walk` with one ant's weighed trail and its weights, which sum to 1.
    fn lead(
        &self,
        guidance: &Guidance<M, Self::Shared>,
        random: &mut Random,
        walk: impl FnOnce(&Trail, &[f32], &mut Random) -> Vec<u32>,
    ) -> Vec<u32>;
}

pub(super) struct Guidance<'a, M, S> {
    pub space: &'a Tours,
    pub tables: &'a Tables,
    pub memory: &'a M,
    pub shared: S,
}

pub(super) struct Ants<G> {
    guide: G,
    tables: Tables,
    method: Method,
    workers: WorkerPool<()>,
}

impl<G> Ants<G> {
    pub fn new(guide: G, tables: Tables, method: Method) -> Self {
        Self {
            guide,
            tables,
            method,
            workers: WorkerPool::default(),
        }
    }
}

impl<M: Sync, G: Guide<M>> Construct<Tours, M> for Ants<G> {
    fn build(&mut self, context: &Context<Tours>, memory: &mut M, count: usize) -> Vec<Vec<u32>> {
        let (space, tables, guide, method) =
            (context.space, &self.tables, &self.guide, self.method);
        let guidance = Guidance {
            space,
            tables,
            shared: guide.prepare(&context.fork(0), tables, memory),
            memory,
        };
        let walk = |trail: &Trail, weights: &[f32], random: &mut Random| {
            let mut tour = tables.walk(space, trail, weights, random);
            if method != Method::None {
                let mixed = tables.mixed(space, weights);
                improve_once(&mixed, method, &mut tour, &|| context.must_stop());
            }
            tour
        };
        let ant = |(): &mut (), ant: usize| {
            let is_wanted = ant == 0 || !context.must_stop();
            is_wanted.then(|| guide.lead(&guidance, &mut context.random(ant), walk))
        };
        let tours = self.workers.map(context.threads, 0..count, || (), ant);
        tours.into_iter().flatten().collect()
    }
}
