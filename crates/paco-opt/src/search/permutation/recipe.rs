//! The steps that presets share: reading the usual parameters, and putting parts together.

use std::sync::Arc;

use super::{Ants, Choice, Graph, Permutations, Pheromone, Quality, Rule};
use crate::local::{Improver, Method, Stop, TABU_SWAPS};
use crate::problem::Problem;
use crate::search::Algorithm;
use crate::search::{
    Colony, Construct, Context, Error, Improve, Memory, Parameters, Space, WorkerPool,
};

/// No table or iteration of a preset has more entries: about 4 GB in all.
const MOST_ENTRIES: usize = 1 << 28;

/// One of [`local`](crate::local)'s searches as a part.
pub struct LocalSearch {
    improver: Improver,
    workers: WorkerPool<Improver>,
}

debug_fields!(LocalSearch { improver });

impl From<Improver> for LocalSearch {
    fn from(improver: Improver) -> Self {
        Self {
            improver,
            workers: WorkerPool::default(),
        }
    }
}

impl<P: Space<Solution = Vec<u32>>> Improve<P> for LocalSearch {
    fn improve(&mut self, context: &Context<P>, solutions: &mut [Vec<u32>]) {
        self.workers.map(
            context.threads,
            solutions,
            || self.improver.clone(),
            |improver, solution| {
                if !context.must_stop() {
                    improver.unchecked_improve(solution, &|| context.must_stop());
                }
            },
        );
    }
}

/// Fails if the islands together would pass the limit of [`Recipe::count`].
pub(super) fn check_islands(parameters: &Parameters, size: usize) -> Result<(), Error> {
    let values = parameters.values();
    let count = |name| values.get(name).and_then(|value| value.as_u64());
    let most = MOST_ENTRIES as u64 / size as u64 / count("islands").unwrap_or(1);
    let mut names = ["ants", "members", "neighbours"].into_iter();
    names
        .find(|name| count(*name) > Some(most))
        .map_or(Ok(()), |name| {
            Err(Error::Setting(format!(
                "at size {size} and with that many islands, {name} can be at most {most}"
            )))
        })
}

/// What a preset is made from, and the steps that presets share.
pub(super) struct Recipe<'a> {
    pub space: &'a Permutations,
    /// What defaults and limits go by.
    pub size: usize,
    pub parameters: &'a mut Parameters,
    pub method: Method,
    /// Islands share it.
    pub graph: &'a mut Option<Arc<Graph>>,
    /// Whether to give up. Once it has said so, it says so ever after, and the graph is of no use.
    pub stop: Stop<'a>,
}

impl Recipe<'_> {
    pub fn is_tour(&self) -> bool {
        matches!(self.space.problem(), Problem::Tsp(_))
    }

    /// A number of solutions, or of entries for each city, that fits in memory.
    pub fn count(&mut self, name: &'static str, default: usize, about: &'static str) -> usize {
        let most = (MOST_ENTRIES / self.size).min(100_000);
        self.parameters
            .count(name, default.clamp(1, most), 1..=most, about)
    }

    pub fn ants(&mut self, default: usize) -> usize {
        self.count("ants", default, "solutions built in an iteration")
    }

    /// One ant for each city, as in the papers, while that is affordable.
    pub fn many_ants(&mut self) -> usize {
        self.ants(self.size.min(500))
    }

    pub fn members(&mut self, default: usize) -> usize {
        self.count("members", default, "solutions in the population")
    }

    pub fn share(&mut self, name: &'static str, default: f64, about: &'static str) -> f64 {
        self.parameters.real(name, default, 0.0..=1.0, about)
    }

    pub fn evaporation(&mut self, default: f64) -> f32 {
        self.share(
            "evaporation",
            default,
            "the share of pheromone lost in an update",
        ) as f32
    }

    /// Only a tour has a heuristic that is known in advance.
    pub fn choice(&mut self, beta: f64, q0: f64) -> Choice {
        let beta = self.is_tour().then_some(beta);
        Choice::chosen(self.parameters, beta, q0)
    }

    pub fn neighbours(&mut self, default: usize) -> usize {
        match self.is_tour() {
            true => self.count(
                "neighbours",
                default,
                "the nearest cities that an ant chooses among",
            ),
            false => self.size,
        }
    }

    pub fn graph(&mut self, default: usize) -> Arc<Graph> {
        let neighbours = self.neighbours(default);
        let build = || Arc::new(Graph::until(self.space.problem(), neighbours, self.stop));
        self.graph.get_or_insert_with(build).clone()
    }

    pub fn graph_and_quality(&mut self) -> (Arc<Graph>, Quality) {
        let graph = self.graph(20);
        let quality = Quality::until(self.space, &graph, self.stop);
        (graph, quality)
    }

    pub fn pheromone<R: Rule>(&mut self, rule: R) -> Pheromone<R> {
        let (graph, quality) = self.graph_and_quality();
        Pheromone::new(graph, quality, rule)
    }

    pub fn local_search(&mut self, tabu_swaps: usize) -> Result<Option<LocalSearch>, Error> {
        let swaps = match self.method {
            Method::None => return Ok(None),
            Method::Tabu => self.parameters.count(
                "tabu_swaps",
                tabu_swaps,
                1..=100_000,
                "the swaps of a tabu search, for each facility",
            ),
            _ => 0,
        };
        Ok(Some(
            Improver::with_tabu_swaps(self.space.problem(), self.method, swaps)?.into(),
        ))
    }

    pub fn colony<M: Memory<Permutations> + 'static>(
        &mut self,
        ants: usize,
        construct: impl Construct<Permutations, M> + 'static,
        memory: M,
    ) -> Built {
        Ok(Box::new(
            Colony::new(ants, construct, memory).improved_by(self.local_search(TABU_SWAPS)?),
        ))
    }

    pub fn classic(&mut self, ants: usize, beta: f64, rule: impl Rule) -> Built {
        let (choice, memory) = (self.choice(beta, 0.0), self.pheromone(rule));
        self.colony(ants, Ants::new(memory.trails.graph(), choice), memory)
    }
}

pub(super) type Built = Result<Box<dyn Algorithm<Permutations>>, Error>;
