//! The ants of Ant Colony System, which make the local pheromone update as they go (Angus,
//! equation 3.4.6).
//!
//! Each sees what the others did a step ago, so they move in lock step on one thread.

use std::collections::HashMap;
use std::ops::Range;

use super::batch::{Batch, Weighting};
use super::lanes::BATCH;
use super::look_ahead::LookAhead;
use super::rules::ColonySystem;
use super::visited::Visited;
use super::walk::{Start, Walk};
use super::{Choice, Graph, Permutations, Pheromone, Rule, Trails};
use crate::local::{Stop, go_on};
use crate::problem::Problem;
use crate::search::{Construct, Context, Random};
use crate::vector::{LANES, Vector, vectorised};

/// One ant's parameters.
#[derive(Clone, Copy)]
pub(super) struct AntParameters {
    pub choice: Choice,
    pub local_evaporation: f32,
}

/// Walks ants, each with parameters of its own.
#[derive(Default)]
pub(super) struct Stepwise {
    /// The heuristic's powers, by the bits of the exponent.
    heuristics: HashMap<u64, Vec<f32>>,
    look_ahead: Option<LookAhead>,
    /// See [`Graph::mirror`]. Empty unless edges are undirected.
    mirror: Vec<Option<u32>>,
}

/// A batch, with the parameters of each ant and its powers of the heuristic.
struct AcsBatch<'a> {
    batch: Batch,
    ants: Vec<(AntParameters, &'a [f32])>,
}

/// What all steps of an iteration share.
struct SharedState<'a> {
    trails: &'a mut Trails,
    initial: f32,
    look_ahead: Option<&'a mut LookAhead>,
    mirror: &'a [Option<u32>],
    /// Room for a row.
    weights: Vec<Vector>,
}

impl Weighting for (&mut SharedState<'_>, &[(AntParameters, &[f32])]) {
    #[inline(always)]
    fn weigh(&mut self, ant: usize, walk: &Walk, visited: Visited, cells: Range<usize>) -> &[f32] {
        let (shared, (AntParameters { choice, .. }, heuristic)) = (&mut *self.0, &self.1[ant]);
        let heuristic = match &mut shared.look_ahead {
            Some(ahead) if choice.beta > 0.0 => ahead.heuristic(walk, visited, choice.beta),
            _ => &heuristic[cells.clone()],
        };
        let (levels, vectors) = (&shared.trails.listed()[cells], shared.weights.len());
        choice.weigh(&mut shared.weights, levels, heuristic, vectors);
        shared.weights.as_flattened()
    }

    #[inline(always)]
    fn beyond(&self, ant: usize) -> (&Trails, &Choice) {
        (self.0.trails, &self.1[ant].0.choice)
    }

    #[inline(always)]
    fn passed(&mut self, ant: usize, (row, end): (u32, u32), cell: Option<usize>) {
        let (shared, tuning) = (&mut *self.0, &self.1[ant].0);
        let (levels, local_update) = (
            shared.trails.listed_mut(),
            tuning.local_update(shared.initial),
        );
        match cell.map(|cell| (cell, shared.mirror.get(cell))) {
            Some((cell, None)) => levels[cell] = local_update(levels[cell]),
            Some((cell, Some(&Some(back)))) => {
                levels[cell] = local_update(levels[cell]);
                levels[back as usize] = local_update(levels[back as usize]);
            }
            _ => shared.trails.change(row, end, local_update),
        }
    }
}

impl SharedState<'_> {
    /// In each round the ants of a batch all choose, and then all make the local update.
    #[inline(always)]
    fn tour(&mut self, graph: &Graph, groups: &mut [AcsBatch], stop: Stop) -> Option<()> {
        for round in 0..groups
            .first()
            .map_or(0, |group| group.batch.decisions().end)
        {
            go_on(round as u32, stop)?;
            for AcsBatch { batch, ants } in &mut *groups {
                batch.draw();
                batch.step(0..ants.len(), graph, (&mut *self, &ants[..]));
            }
        }
        Some(())
    }

    /// All ants place the facilities in one order. Each is a step behind the one before it, so
    /// that it sees that one's choice.
    #[inline(always)]
    fn assign(&mut self, graph: &Graph, groups: &mut [AcsBatch], stop: Stop) -> Option<()> {
        for AcsBatch { batch, ants } in groups {
            let decisions = batch.decisions().end;
            for begun in 1..decisions + ants.len() {
                go_on(begun as u32, stop)?;
                let under_way = begun.saturating_sub(decisions)..begun.min(ants.len());
                batch.draw();
                batch.step(under_way, graph, (&mut *self, &ants[..]));
            }
        }
        Some(())
    }

    /// `None` if it must stop before the ants have arrived.
    fn march(&mut self, graph: &Graph, groups: &mut [AcsBatch], stop: Stop) -> Option<()> {
        vectorised!(match graph.problem() {
            Problem::Tsp(_) => self.tour(graph, groups, stop),
            Problem::Qap(_) => self.assign(graph, groups, stop),
        })
    }
}

impl AntParameters {
    #[inline(always)]
    fn local_update(&self, initial: f32) -> impl Fn(f32) -> f32 + use<> {
        let rate = self.local_evaporation;
        move |level| level + rate * (initial - level)
    }
}

impl Stepwise {
    pub fn walk(
        &mut self,
        memory: &mut Pheromone<ColonySystem>,
        ants: Vec<(AntParameters, Random)>,
        stop: Stop,
    ) -> Vec<Vec<u32>> {
        let graph = memory.trails.graph().clone();
        for (tuning, _) in &ants {
            let beta = tuning.choice.beta;
            let powers = self.heuristics.entry(beta.to_bits());
            powers.or_insert_with(|| graph.heuristic(beta));
        }
        if let (Problem::Qap(qap), None) = (graph.problem(), &self.look_ahead) {
            self.look_ahead = Some(LookAhead::new(qap));
        } else if graph.is_undirected() && self.mirror.is_empty() {
            self.mirror = graph.mirror();
        }
        let powers = |tuning: &AntParameters| &self.heuristics[&tuning.choice.beta.to_bits()][..];
        let group = |ants: &[(AntParameters, Random)]| AcsBatch {
            batch: Batch::new(
                &graph,
                ants.iter()
                    .map(|ant| (Start::InOrder, ant.0.choice.q0, ant.1.clone())),
            ),
            ants: ants.iter().map(|ant| (ant.0, powers(&ant.0))).collect(),
        };
        let mut groups: Vec<_> = ants.chunks(BATCH).map(group).collect();
        let initial = memory.rule.initial(&graph);
        let mut shared = SharedState {
            trails: &mut memory.trails,
            initial,
            look_ahead: self.look_ahead.as_mut(),
            mirror: &self.mirror,
            weights: vec![[0.0; LANES]; graph.width() / LANES],
        };
        if shared.march(&graph, &mut groups, stop).is_none() {
            (groups.iter_mut()).for_each(|group| group.batch.hurry(&graph));
        }
        let solutions = groups.into_iter().flat_map(|group| group.batch.solutions());
        let solutions: Vec<_> = solutions.collect();
        if matches!(graph.problem(), Problem::Tsp(tsp) if !tsp.is_open()) {
            for ((tuning, _), tour) in ants.iter().zip(&solutions) {
                (memory.trails).change(tour[tour.len() - 1], tour[0], tuning.local_update(initial));
            }
        }
        solutions
    }
}

/// Ant Colony System's construction, in which all ants have the same parameters.
pub(super) struct Alike(pub AntParameters, pub Stepwise);

impl Construct<Permutations, Pheromone<ColonySystem>> for Alike {
    fn build(
        &mut self,
        context: &Context<Permutations>,
        memory: &mut Pheromone<ColonySystem>,
        count: usize,
    ) -> Vec<Vec<u32>> {
        self.1.walk(
            memory,
            (0..count)
                .map(|ant| (self.0, context.random(ant)))
                .collect(),
            &|| context.must_stop(),
        )
    }
}

#[cfg(test)]
mod tests {
    use std::sync::Arc;

    use super::*;
    use crate::problem::generate;
    use crate::search::permutation::Quality;

    #[test]
    fn each_ant_wears_down_each_of_its_candidates_once() {
        let problems: [Problem; 3] = [
            generate::clustered_tsp(50, 1).unwrap().into(),
            generate::asymmetric_tsp(50, 1).unwrap().into(),
            generate::structured_qap(11, 1).unwrap().into(),
        ];
        for (problem, neighbours) in problems.iter().flat_map(|at| [(at, 5), (at, 30)]) {
            let graph = Arc::new(Graph::new(problem, neighbours));
            let [mut memory, mut expected] = [(); 2].map(|()| {
                let rule = ColonySystem { evaporation: 0.1 };
                let mut memory = Pheromone::new(graph.clone(), Quality { reference: 1.0 }, rule);
                memory.trails.change_all(|_| 1.0);
                memory
            });
            let (alpha, beta, q0) = (1.0, 2.0, 0.5);
            let tuning = AntParameters {
                choice: Choice { alpha, beta, q0 },
                local_evaporation: 0.1,
            };
            let ants = (0..BATCH + 3).map(|ant| (tuning, Context::new(&(), 1, 0).random(ant)));
            let local_update = tuning.local_update(memory.rule.initial(&graph));
            for solution in Stepwise::default().walk(&mut memory, ants.collect(), &|| false) {
                expected.trails.change_along(&solution, &local_update);
            }
            assert_eq!(memory.trails.listed(), expected.trails.listed());
        }
    }
}
