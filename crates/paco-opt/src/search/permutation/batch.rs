//! Ants that walk in lock step, one stage of a decision at a time.
//!
//! One ant's decision is a long chain of steps that each wait for the last. Taking all the ants
//! through a stage before the next gives the processor short chains that it can overlap.

use std::ops::Range;

use rand::RngExt;

#[cfg(target_arch = "x86_64")]
use super::bitsets::Bitsets;
use super::graph::BUNCH;
use super::lanes::{BATCH, Lanes};
use super::simd_rng::SimdRng;
use super::visited::Visited;
use super::walk::{Start, Walk};
use super::wheel;
use super::{Choice, Graph, Trails};
use crate::local::{Stop, go_on};
use crate::search::Random;
use crate::vector::{LANES, vectorised};

/// The weights by which a batch's ants choose.
pub(super) trait Weighting {
    /// The weights in the cells of an ant's row. Those of visited ones do not matter.
    fn weigh(&mut self, ant: usize, walk: &Walk, visited: Visited, cells: Range<usize>) -> &[f32];

    /// What an ant chooses by when it has no candidate left.
    fn beyond(&self, ant: usize) -> (&Trails, &Choice);

    /// Hears of a choice, and of its cell if it was a candidate.
    fn passed(&mut self, _ant: usize, _component: (u32, u32), _cell: Option<usize>) {}
}

pub(super) struct Batch {
    walks: Vec<Walk>,
    marks: Vec<u32>,
    simd_rng: SimdRng,
    /// Each ant's chance of a greedy choice, unless all are 0.
    q0: Option<Lanes>,
    /// For each ant's next decision: what it has drawn, the weights of its row's unvisited
    /// candidates, its slot among them, and that slot's item.
    draws: Lanes,
    open: Vec<Lanes>,
    slots: [u32; BATCH],
    ends: [u32; BATCH],
}

impl Batch {
    /// Up to [`BATCH`] ants, each with its `q0` and its stream.
    pub fn new(graph: &Graph, ants: impl Iterator<Item = (Start, f64, Random)>) -> Self {
        let mut marks = vec![0; graph.size() + LANES];
        marks[graph.size()..].fill(u32::MAX);
        let (mut walks, mut simd_rng, mut chances) =
            (Vec::with_capacity(BATCH), SimdRng::default(), [0.0; BATCH]);
        for (ant, (start, q0, mut random)) in ants.enumerate() {
            simd_rng.seed(ant, random.random());
            chances[ant] = q0 as f32;
            walks.push(Walk::new(graph, start, random, &mut marks, 1 << ant));
        }
        Self {
            open: vec![[0.0; BATCH]; graph.neighbours().next_multiple_of(BUNCH)],
            walks,
            marks,
            simd_rng,
            q0: (chances != [0.0; BATCH]).then_some(chances),
            draws: [0.0; BATCH],
            slots: [0; BATCH],
            ends: [0; BATCH],
        }
    }

    /// The fewest and the most decisions that an ant has to make in all. They differ only among
    /// ants that complete assignments.
    pub fn decisions(&self) -> Range<usize> {
        let all = self.walks.iter().map(|walk| walk.decisions);
        all.clone().min().unwrap_or(0)..all.max().unwrap_or(0)
    }

    /// Comes before each round of decisions.
    #[inline(always)]
    pub fn draw(&mut self) {
        self.simd_rng.draw(&mut self.draws, self.q0.as_ref());
    }

    /// Has some of the ants choose, and then move.
    #[inline(always)]
    pub fn step(&mut self, ants: Range<usize>, graph: &Graph, weighting: impl Weighting) {
        // The usual numbers of neighbours get loops of their own, unrolled.
        match self.open.len() {
            8 => self.step_among(8, ants, graph, weighting),
            20 => self.step_among(20, ants, graph, weighting),
            count => self.step_among(count, ants, graph, weighting),
        }
    }

    #[inline(always)]
    fn step_among(
        &mut self,
        count: usize,
        ants: Range<usize>,
        graph: &Graph,
        mut weighting: impl Weighting,
    ) {
        let (rows, width) = (graph.rows(), count.next_multiple_of(LANES));
        let (marks, walks) = (&self.marks[..], &self.walks[ants.clone()]);
        let open = &mut self.open[..count];
        for (ant, walk) in (ants.start..).zip(walks) {
            let (first, visited) = (walk.row as usize * width, walk.visited(marks));
            let weights = weighting.weigh(ant, walk, visited, first..first + width);
            rows.open(open, ant, weights, first, visited);
        }
        self.choose_among(count, ants, graph, weighting);
    }

    /// The rest of a step, once the weights of the open candidates are known.
    #[inline(always)]
    fn choose_among(
        &mut self,
        count: usize,
        ants: Range<usize>,
        graph: &Graph,
        mut weighting: impl Weighting,
    ) {
        let (rows, width) = (graph.rows(), count.next_multiple_of(LANES));
        let (marks, walks) = (&mut self.marks[..], &mut self.walks[ants.clone()]);
        let open = &self.open[..count];
        for group in ants.start / LANES..ants.end.div_ceil(LANES) {
            let own = |all: &Lanes| all.as_chunks().0[group];
            let (weights, draws) = (open.iter().map(own), own(&self.draws));
            self.slots.as_chunks_mut().0[group] = match self.q0 {
                None => wheel::spin(weights, draws),
                Some(_) => wheel::spin_or_greedy(weights, draws),
            };
        }
        let slots = &self.slots[ants.clone()];
        let (ends, mut stuck) = (&mut self.ends[..walks.len()], 0_u32);
        for ((walk, &slot), end) in walks.iter().zip(slots).zip(&mut *ends).rev() {
            stuck = 2 * stuck + u32::from(slot as usize == count);
            *end = rows.end(walk.row as usize * width + (slot as usize).min(width - 1));
        }
        while stuck != 0 {
            let index = stuck.trailing_zeros() as usize;
            ends[index] = walks[index].fall_back(weighting.beyond(ants.start + index), marks);
            stuck &= stuck - 1;
        }
        for ((ant, walk), (&slot, &end)) in ants.zip(&*walks).zip(slots.iter().zip(&*ends)) {
            let cell = walk.row as usize * width + slot as usize;
            weighting.passed(
                ant,
                (walk.row, end),
                ((slot as usize) < count).then_some(cell),
            );
        }
        if graph.is_plain_tour() {
            for (walk, &city) in walks.iter_mut().zip(&*ends) {
                walk.go_to(city, marks);
            }
        } else {
            for (walk, &end) in walks.iter_mut().zip(&*ends) {
                walk.take(graph, end, marks);
            }
        }
    }

    /// Takes every ant to the end, each as it would walk alone, or in a hurry if it must stop.
    pub fn finish(&mut self, map: FixedWeights, stop: Stop) {
        vectorised!({
            let (graph, decisions) = (&**map.trails.graph(), self.decisions());
            #[cfg(target_arch = "x86_64")]
            if let Some(sets) = Bitsets::new(graph, decisions.start) {
                return match self.open.len() {
                    8 => self.finish_small(8, sets, map),
                    20 => self.finish_small(20, sets, map),
                    count => self.finish_small(count, sets, map),
                };
            }
            for round in 0..decisions.start {
                if go_on(round as u32, stop).is_none() {
                    return self.hurry(graph);
                }
                self.draw();
                self.step(0..self.walks.len(), graph, map);
            }
            for decision in decisions {
                self.draw();
                for ant in 0..self.walks.len() {
                    if decision < self.walks[ant].decisions {
                        self.step(ant..ant + 1, graph, map);
                    }
                }
            }
        })
    }

    /// The same for a tour that is too small to be worth stopping.
    #[cfg(target_arch = "x86_64")]
    #[inline(always)]
    fn finish_small(&mut self, count: usize, mut sets: Bitsets, map: FixedWeights) {
        let graph = &**map.trails.graph();
        for _ in 1..graph.size() {
            self.draw();
            sets.open(&mut self.open[..count], &self.walks, graph, map.weights);
            self.choose_among(count, 0..self.walks.len(), graph, map);
        }
    }

    /// Takes every ant to the end at once, with no choices.
    #[inline(never)]
    pub fn hurry(&mut self, graph: &Graph) {
        for item in graph.rough_order() {
            for walk in &mut self.walks {
                if !walk.visited(&self.marks).has(item) {
                    walk.take(graph, item, &mut self.marks);
                }
            }
        }
    }

    pub fn solutions(self) -> impl Iterator<Item = Vec<u32>> {
        self.walks.into_iter().map(Walk::finish)
    }
}

/// Pheromone that stands still, so that its weights are known in advance.
#[derive(Clone, Copy)]
pub(super) struct FixedWeights<'a> {
    pub trails: &'a Trails,
    /// One for each candidate of each row.
    pub weights: &'a [f32],
    pub choice: &'a Choice,
}

impl Weighting for FixedWeights<'_> {
    #[inline(always)]
    fn weigh(&mut self, _: usize, _: &Walk, _: Visited, cells: Range<usize>) -> &[f32] {
        &self.weights[cells]
    }

    #[inline(always)]
    fn beyond(&self, _: usize) -> (&Trails, &Choice) {
        (self.trails, self.choice)
    }
}

#[cfg(test)]
mod tests {
    use std::sync::Arc;

    use super::*;
    use crate::problem::{check_permutation, generate};
    use crate::search::Context;

    #[test]
    fn ants_in_a_hurry_keep_fixed_edges_and_ends() {
        let plain = generate::clustered_tsp(300, 1).unwrap();
        for tsp in [plain.clone(), plain.directed().unwrap()] {
            let fixed = tsp.with_fixed_edges(&[(1, 200), (200, 7), (30, 4), (90, 5)]);
            let path = fixed.and_then(|tsp| tsp.open()?.with_ends(Some(9), Some(5)));
            let path = path.unwrap();
            let graph = Arc::new(Graph::new(&path.clone().into(), 5));
            let (alpha, beta, q0) = (1.0, 2.0, 0.0);
            let map = FixedWeights {
                weights: &graph.heuristic(beta),
                trails: &Trails::new(graph.clone(), 1.0),
                choice: &Choice { alpha, beta, q0 },
            };
            let start = |ant| (Start::Anywhere, q0, Context::new(&(), 1, 0).random(ant));
            let mut batch = Batch::new(&graph, (0..BATCH).map(start));
            batch.finish(map, &|| true);
            for tour in batch.solutions() {
                assert_eq!(path.violations(&tour).unwrap().count(), 0);
            }
        }
    }

    #[test]
    #[cfg(target_arch = "x86_64")]
    fn bitsets_change_no_tour() {
        use crate::vector::{HIGHEST, Level};
        for (size, neighbours, ants) in [
            (2, 8, 1),
            (33, 5, 9),
            (100, 8, 25),
            (255, 20, 32),
            (256, 8, 3),
        ] {
            let tour = generate::clustered_tsp(size, 1).unwrap();
            let graph = Arc::new(Graph::new(&tour.into(), neighbours));
            let (alpha, beta, q0) = (1.0, 2.0, 0.0);
            let map = FixedWeights {
                weights: &graph.heuristic(beta),
                trails: &Trails::new(graph.clone(), 1.0),
                choice: &Choice { alpha, beta, q0 },
            };
            let [plain, fast] = [Level::Portable, Level::Avx512].map(|level| {
                HIGHEST.set(level);
                let start = |ant| (Start::Anywhere, q0, Context::new(&(), 1, 0).random(ant));
                let mut batch = Batch::new(&graph, (0..ants).map(start));
                batch.finish(map, &|| false);
                Vec::from_iter(batch.solutions())
            });
            assert_eq!(plain, fast, "{size} cities");
        }
    }

    #[test]
    fn an_ant_walks_in_a_team_as_it_does_alone() {
        let tour = generate::clustered_tsp(150, 1).unwrap().into();
        let [small, large] = [20, 45].map(|size| generate::uniform_qap(size, 1).unwrap().into());
        for (problem, neighbours, q0) in [
            (&tour, 5, 0.0),
            (&tour, 16, 0.3),
            (&tour, 20, 0.0),
            (&tour, 50, 0.9),
            (&small, 0, 0.3),
            (&large, 0, 0.3),
        ] {
            let graph = Arc::new(Graph::new(problem, neighbours));
            let (trails, weights) = (Trails::new(graph.clone(), 1.0), graph.heuristic(2.0));
            let (alpha, beta) = (1.0, 2.0);
            let map = FixedWeights {
                weights: &weights,
                trails: &trails,
                choice: &Choice { alpha, beta, q0 },
            };
            let walk = |ants: Range<usize>| {
                let start = |ant| (Start::Anywhere, q0, Context::new(&(), 1, 0).random(ant));
                let mut batch = Batch::new(&graph, ants.map(start));
                batch.finish(map, &|| false);
                batch.solutions()
            };
            for (ant, solution) in walk(0..BATCH).enumerate() {
                check_permutation(&solution, graph.size()).unwrap();
                assert!(walk(ant..ant + 1).eq([solution]));
            }
        }
    }
}
