//! Ants that build whole solutions from a pheromone map that stands still (Angus, equation 3.4.2).

use std::array::from_fn;

use super::graph::power;
use super::team::{Map, TEAM, Team};
use super::walk::Start;
use super::{Graph, Permutations, Pheromone, Rule, Trails};
use crate::search::{Construct, Crew, Parameters, Random, Turn};
use crate::vector::{LANES, Vector};

/// No candidate weighs less, so a row whose weights all underflow still has a choice.
const LIGHTEST: f32 = 1e-30;

/// How an ant chooses.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Choice {
    /// The exponent of pheromone.
    pub alpha: f64,
    /// The exponent of the heuristic, which is one over the distance.
    pub beta: f64,
    /// The probability of taking the heaviest candidate instead of drawing one.
    pub q0: f64,
}

impl Choice {
    /// The parameters `alpha`, `beta` and `q0`. Without a default for it, there is no heuristic.
    pub fn chosen(parameters: &mut Parameters, beta: Option<f64>, q0: f64) -> Self {
        Self {
            alpha: parameters.real("alpha", 1.0, 0.0..=20.0, "the exponent of pheromone"),
            beta: beta.map_or(0.0, |beta| {
                parameters.real("beta", beta, 0.0..=20.0, "the exponent of the heuristic")
            }),
            q0: parameters.real("q0", q0, 0.0..=1.0, "the probability of a greedy choice"),
        }
    }

    /// Turns rows of pheromone levels and of the heuristic's powers into weights. A row has
    /// `vectors` vectors.
    #[inline(always)]
    pub(super) fn weigh(
        &self,
        weights: &mut [Vector],
        levels: &[f32],
        heuristic: &[f32],
        vectors: usize,
    ) {
        if self.alpha != 1.0 {
            return self.weigh_powers(
                weights.as_flattened_mut(),
                levels,
                heuristic,
                vectors * LANES,
            );
        }
        let factors = levels
            .as_chunks::<LANES>()
            .0
            .iter()
            .zip(heuristic.as_chunks::<LANES>().0);
        for (weights, (&levels, &heuristic)) in weights.iter_mut().zip(factors) {
            *weights = from_fn(|lane| (levels[lane] * heuristic[lane]).max(LIGHTEST));
        }
    }

    fn weigh_powers(&self, weights: &mut [f32], levels: &[f32], heuristic: &[f32], width: usize) {
        let rows = weights
            .chunks_mut(width)
            .zip(levels.chunks(width).zip(heuristic.chunks(width)));
        for (weights, (levels, heuristic)) in rows {
            // Relative to the row's highest level, a power cannot overflow.
            let highest = levels.iter().copied().fold(LIGHTEST, f32::max);
            for (weight, (level, heuristic)) in weights.iter_mut().zip(levels.iter().zip(heuristic))
            {
                *weight = (power(level / highest, self.alpha) * heuristic).max(LIGHTEST);
            }
        }
    }
}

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
