//! Ants that walk in lock step, one stage of a decision at a time.
//!
//! One ant's decision is a long chain of steps that each wait for the last. Taking all the ants
//! through a stage before the next gives the processor short chains that it can overlap.

use super::walk::Walk;
use super::wheel::{self, LANES, Lanes, Portable, Vector};
use super::{Choice, Trails};

/// The most ants of a team: one for each bit of a mask.
pub(super) const TEAM: usize = 32;

/// What a team reads as it walks.
#[derive(Clone, Copy)]
pub(super) struct Map<'a> {
    pub trails: &'a Trails,
    /// One for each candidate of each row.
    pub weights: &'a [f32],
    pub choice: &'a Choice,
}

/// Takes up to [`TEAM`] ants to the end. Each walks as it would alone.
pub(super) fn finish(walks: &mut [Walk], map: Map) {
    #[cfg(target_arch = "x86_64")]
    if let Some(avx2) = wheel::Avx2::detect() {
        #[target_feature(enable = "avx2")]
        fn with(lanes: impl Lanes, walks: &mut [Walk], map: Map) {
            finish_on(lanes, walks, map);
        }
        // SAFETY: the processor has AVX2.
        return unsafe { with(avx2, walks, map) };
    }
    finish_on(Portable, walks, map);
}

/// The usual widths get loops of their own, unrolled.
#[inline(always)]
fn finish_on(lanes: impl Lanes, walks: &mut [Walk], map: Map) {
    // Only ants that complete assignments differ in their decisions; the longest goes on alone.
    let together = walks.iter().map(Walk::decisions_left).min().unwrap_or(0);
    match map.trails.graph().width() / LANES {
        1 => advance(lanes, walks, map, 1, together),
        2 => advance(lanes, walks, map, 2, together),
        3 => advance(lanes, walks, map, 3, together),
        vectors => advance(lanes, walks, map, vectors, together),
    }
    for walk in walks {
        let left = walk.decisions_left();
        advance(
            lanes,
            std::slice::from_mut(walk),
            map,
            map.trails.graph().width() / LANES,
            left,
        );
    }
}

#[inline(always)]
fn advance(lanes: impl Lanes, walks: &mut [Walk], map: Map, vectors: usize, decisions: usize) {
    if decisions == 0 {
        return;
    }
    let graph = &**map.trails.graph();
    let (all_ends, all_weights) = (graph.all_ends().as_chunks().0, map.weights.as_chunks().0);
    let (q0, is_plain) = (map.choice.q0 as f32, graph.is_plain_tour());
    // The unrolled widths are left without this branch.
    let is_in_order = vectors > 3 && graph.roads.is_none();
    let mut open: Vec<Vector<f32>> = vec![[0.0; LANES]; walks.len() * vectors];
    let (mut slots, mut chosen) = ([0; TEAM], [0; TEAM]);
    for _ in 0..decisions {
        for (walk, open) in walks.iter().zip(open.chunks_exact_mut(vectors)) {
            let first = walk.row as usize * vectors;
            let ends = (!is_in_order).then(|| &all_ends[first..first + vectors]);
            walk.open(open, &all_weights[first..first + vectors], ends);
        }
        for ((walk, open), slot) in walks
            .iter_mut()
            .zip(open.chunks_exact(vectors))
            .zip(&mut slots)
        {
            *slot = lanes.slot(open, q0, walk.draw());
        }
        let mut stuck = 0_u32;
        for (ant, ((walk, &slot), end)) in walks.iter().zip(&slots).zip(&mut chosen).enumerate() {
            let width = vectors * LANES;
            stuck |= u32::from(slot == width) << ant;
            *end = all_ends.as_flattened()[walk.row as usize * width + slot.min(width - 1)];
        }
        while stuck != 0 {
            let ant = stuck.trailing_zeros() as usize;
            chosen[ant] = walks[ant].fall_back(map.trails, map.choice);
            stuck &= stuck - 1;
        }
        if is_plain {
            walks
                .iter_mut()
                .zip(&chosen)
                .for_each(|(walk, &city)| walk.go_to(city));
        } else {
            walks
                .iter_mut()
                .zip(&chosen)
                .for_each(|(walk, &end)| walk.take(graph, end));
        }
    }
}

#[cfg(test)]
mod tests {
    use std::sync::Arc;

    use super::*;
    use crate::problem::generate;
    use crate::search::Turn;
    use crate::search::permutation::Graph;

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
            let (trails, choice) = (
                Trails::new(graph.clone(), 1.0),
                Choice {
                    alpha: 1.0,
                    beta: 2.0,
                    q0,
                },
            );
            let weights = graph.heuristic(choice.beta);
            let start = |ant| Walk::start(&graph, Turn::new(&(), 1, 0).random(ant));
            let mut team: Vec<_> = (0..TEAM).map(start).collect();
            finish(
                &mut team,
                Map {
                    trails: &trails,
                    weights: &weights,
                    choice: &choice,
                },
            );
            for (ant, walk) in team.iter().enumerate() {
                let mut alone = start(ant);
                while alone.decisions_left() > 0 {
                    let open = &mut vec![[0.0; LANES]; graph.width() / LANES];
                    alone.step(&trails, (graph.row(&weights, alone.row), open), &choice);
                }
                assert_eq!(alone.solution, walk.solution);
            }
        }
    }
}
