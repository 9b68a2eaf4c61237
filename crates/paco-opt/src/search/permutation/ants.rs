//! Ants that build whole solutions from a pheromone map that stands still (Angus, equation 3.4.2).

use super::choice::Choice;
use super::lanes::TEAM;
use super::team::{Map, Team};
use super::walk::Start;
use super::{Graph, Permutations, Pheromone, Rule, Trails};
use crate::search::{Construct, Crew, Random, Turn};
use crate::vector::LANES;

/// Builds solutions from [`Trails`], whatever the space that they are for.
pub struct Ants {
    choice: Choice,
    heuristic: Vec<f32>,
    weights: Vec<f32>,
    crew: Crew<()>,
}

impl Ants {
    /// Ants for a graph.
    pub fn new(graph: &Graph, choice: Choice) -> Self {
        let heuristic = graph.heuristic(choice.beta);
        Self {
            choice,
            weights: heuristic.clone(),
            heuristic,
            crew: Crew::default(),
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

    /// Builds `count` solutions. Ant `k` draws from `turn.random(k)`.
    pub fn build_from<P: Sync>(
        &mut self,
        turn: &Turn<P>,
        trails: &Trails,
        count: usize,
    ) -> Vec<Vec<u32>> {
        self.finish(turn, trails, count, |_| Start::Anywhere)
    }

    /// Takes `count` ants from wherever `start` puts them to the end.
    pub(super) fn finish<P: Sync>(
        &mut self,
        turn: &Turn<P>,
        trails: &Trails,
        count: usize,
        start: impl Fn(&mut Random) -> Start + Sync,
    ) -> Vec<Vec<u32>> {
        self.weigh(trails);
        let map = Map {
            weights: &self.weights,
            trails,
            choice: &self.choice,
        };
        // Threads get a team each, unless the whole iteration is too short to share.
        let threads = if count * trails.graph().size() < 15_000 {
            1
        } else {
            turn.threads.count()
        };
        let teams = count.div_ceil(TEAM).next_multiple_of(threads).min(count);
        let solutions = self.crew.map(
            turn.threads,
            0..teams,
            || (),
            |(), team| {
                let ants = team * count / teams..(team + 1) * count / teams;
                // The first team always works, so that the iteration has a solution.
                let ants = ants.take(if team > 0 && turn.must_stop() {
                    0
                } else {
                    count
                });
                let ants = ants.map(|ant| {
                    let mut random = turn.random(ant);
                    (start(&mut random), map.choice.q0, random)
                });
                let mut team = Team::new(trails.graph(), ants);
                team.finish(map, &|| turn.must_stop());
                Vec::from_iter(team.solutions())
            },
        );
        solutions.into_iter().flatten().collect()
    }
}

impl<R: Rule> Construct<Permutations, Pheromone<R>> for Ants {
    fn build(
        &mut self,
        turn: &Turn<Permutations>,
        memory: &mut Pheromone<R>,
        count: usize,
    ) -> Vec<Vec<u32>> {
        self.build_from(turn, &memory.trails, count)
    }
}
