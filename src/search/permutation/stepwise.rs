//! The ants of Ant Colony System, which wear down the trail as they go (Angus, equation 3.4.6).
//!
//! Each sees what the others have just done, so they move in lock step on one thread.

use std::collections::HashMap;

use super::look_ahead::LookAhead;
use super::rules::ColonySystem;
use super::walk::Walk;
use super::wheel::LANES;
use super::{Choice, Permutations, Pheromone, Rule};
use crate::problem::Problem;
use crate::search::{Construct, Random, Turn};
use crate::vector::vectorised;

/// One ant's parameters.
#[derive(Clone, Copy)]
pub(super) struct Habits {
    pub choice: Choice,
    pub local_evaporation: f32,
}

/// Walks ants, each with habits of its own.
#[derive(Default)]
pub(super) struct Stepwise {
    /// The heuristic's powers, by the bits of the exponent.
    heuristics: HashMap<u64, Vec<f32>>,
    look_ahead: Option<LookAhead>,
}

impl Stepwise {
    pub fn walk(
        &mut self,
        memory: &mut Pheromone<ColonySystem>,
        ants: Vec<(Habits, Random)>,
    ) -> Vec<Vec<u32>> {
        vectorised!(self.walk_together(memory, ants))
    }

    #[inline(always)]
    fn walk_together(
        &mut self,
        memory: &mut Pheromone<ColonySystem>,
        ants: Vec<(Habits, Random)>,
    ) -> Vec<Vec<u32>> {
        let graph = memory.trails.graph().clone();
        let (initial, width) = (memory.rule.initial(&graph), graph.width());
        for (habits, _) in &ants {
            let beta = habits.choice.beta;
            self.heuristics
                .entry(beta.to_bits())
                .or_insert_with(|| graph.heuristic(beta));
        }
        let start = |(habits, random): (Habits, Random)| {
            let walk = match graph.problem() {
                Problem::Tsp(_) => Walk::start(&graph, random),
                Problem::Qap(qap) => {
                    Walk::completing(&graph, random, &vec![None; qap.size()], false)
                }
            };
            (
                habits,
                &self.heuristics[&habits.choice.beta.to_bits()],
                walk,
            )
        };
        let mut ants: Vec<_> = ants.into_iter().map(start).collect();
        let (mut weights, mut open) = (vec![0.0; width], vec![[0.0; LANES]; width / LANES]);
        let wear = |habits: &Habits| {
            let rate = habits.local_evaporation;
            move |level: f32| level + rate * (initial - level)
        };
        while ants.iter().any(|(.., walk)| walk.decisions_left() > 0) {
            for (habits, heuristic, walk) in ants
                .iter_mut()
                .filter(|(.., walk)| walk.decisions_left() > 0)
            {
                let (row, choice) = (walk.row, &habits.choice);
                let heuristic = match graph.problem() {
                    Problem::Qap(qap) if choice.beta > 0.0 => {
                        let ahead = self
                            .look_ahead
                            .get_or_insert_with(|| LookAhead::new(qap, width));
                        ahead.heuristic(walk, choice.beta)
                    }
                    _ => graph.row(heuristic, row),
                };
                choice.weigh(
                    &mut weights,
                    graph.row(memory.trails.listed(), row),
                    heuristic,
                    width,
                );
                let taken = walk.step(&memory.trails, (&weights, &mut open), choice);
                memory.trails.change_at(row, taken, wear(habits));
            }
        }
        if matches!(graph.problem(), Problem::Tsp(tsp) if !tsp.is_open()) {
            for (habits, _, walk) in &ants {
                memory
                    .trails
                    .change(walk.row, walk.solution[0], wear(habits));
            }
        }
        ants.into_iter().map(|(.., walk)| walk.solution).collect()
    }
}

/// Ant Colony System's construction, in which all ants have the same habits.
pub(super) struct Alike(pub Habits, pub Stepwise);

impl Construct<Permutations, Pheromone<ColonySystem>> for Alike {
    fn build(
        &mut self,
        turn: &Turn<Permutations>,
        memory: &mut Pheromone<ColonySystem>,
        count: usize,
    ) -> Vec<Vec<u32>> {
        self.1.walk(
            memory,
            (0..count).map(|ant| (self.0, turn.random(ant))).collect(),
        )
    }
}
