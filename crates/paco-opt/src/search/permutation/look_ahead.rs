//! An assignment's heuristic: one over what each location would add to the cost of the facilities
//! placed so far (Randall, equation 4). That may be 0 or less, so the least is made at least 1.

use std::array::from_fn;

use super::graph::power;
use super::visited::Visited;
use super::walk::Walk;
use crate::problem::Qap;
use crate::vector::{LANES, Vector};

/// Vectors of locations that are summed at once, in registers.
const BLOCK: usize = 4;

pub(super) struct LookAhead {
    /// For each facility, the earlier or fixed ones that have a flow to it, with that flow.
    flows: Vec<Vec<(usize, f32)>>,
    /// For each block of locations, the distances to them from each location.
    distances: Vec<Vec<[Vector; BLOCK]>>,
    heuristic: Vec<f32>,
}

impl LookAhead {
    pub fn new(qap: &Qap) -> Self {
        let size = qap.size();
        let flows = |facility| {
            let earlier = (0..size).filter(|&other| other < facility || qap.is_fixed(other));
            let earlier = earlier.map(|placed| (placed, qap.a(placed, facility) as f32));
            earlier.filter(|&(_, flow)| flow != 0.0).collect()
        };
        let block = |first: usize| {
            let distance = |from, to| qap.b_row(from).get(to).map_or(0.0, |&entry| entry as f32);
            let row = |from| {
                from_fn(|vector| from_fn(|lane| distance(from, first + vector * LANES + lane)))
            };
            (0..size).map(row).collect()
        };
        Self {
            flows: (0..size).map(flows).collect(),
            distances: (0..size).step_by(BLOCK * LANES).map(block).collect(),
            heuristic: vec![0.0; size.next_multiple_of(BLOCK * LANES)],
        }
    }

    /// For an ant that places the facilities in their order. Only free locations get a true value.
    #[inline(always)]
    pub fn heuristic(&mut self, walk: &Walk, visited: Visited, beta: f64) -> &[f32] {
        let flows = &self.flows[walk.row as usize];
        for (added, distances) in self
            .heuristic
            .chunks_exact_mut(BLOCK * LANES)
            .zip(&self.distances)
        {
            let mut sums = [0.0; BLOCK * LANES];
            for &(placed, flow) in flows {
                let distances = distances[walk.solution[placed] as usize].as_flattened();
                for (sum, distance) in sums.iter_mut().zip(distances) {
                    *sum += flow * distance;
                }
            }
            added.copy_from_slice(&sums);
        }
        let row = &mut self.heuristic[..self.flows.len().next_multiple_of(LANES)];
        let (mut least, marks) = ([f32::MAX; LANES], visited.marks.as_chunks::<LANES>().0);
        for (added, marks) in row.as_chunks_mut::<LANES>().0.iter_mut().zip(marks) {
            *added = from_fn(|lane| match marks[lane] & visited.bit {
                0 => added[lane],
                _ => f32::INFINITY,
            });
            least = from_fn(|lane| {
                if added[lane] < least[lane] {
                    added[lane]
                } else {
                    least[lane]
                }
            });
        }
        let least = least.into_iter().fold(f32::MAX, f32::min);
        let floor = least.max(1.0);
        row.iter_mut()
            .for_each(|added| *added = floor / (*added - least + floor));
        // With a constant exponent, the loop is one of vectors.
        if beta == 2.0 {
            row.iter_mut()
                .for_each(|closeness| *closeness = power(*closeness, 2.0));
        } else {
            let free = row.iter_mut().filter(|closeness| **closeness > 0.0);
            free.for_each(|closeness| *closeness = power(*closeness, beta));
        }
        row
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::problem::generate;
    use crate::search::Context;
    use crate::search::permutation::Graph;
    use crate::search::permutation::walk::Start;

    #[test]
    fn a_location_is_as_good_as_the_cost_that_it_adds_is_low() {
        let qap = generate::structured_qap(37, 1).unwrap();
        let graph = Graph::new(&qap.clone().into(), 0);
        let mut ahead = LookAhead::new(&qap);
        let random = Context::new(&(), 1, 0).random(0);
        let mut marks = [&[0; 37][..], &[u32::MAX; LANES]].concat();
        let mut walk = Walk::new(&graph, Start::InOrder, random, &mut marks, 4);
        for facility in 0..37 {
            let added = |to| -> i64 {
                let term =
                    |placed| qap.a(placed, facility) * qap.b(walk.solution[placed] as usize, to);
                (0..facility).map(term).sum()
            };
            let free: Vec<_> = (0..37).filter(|&to| marks[to] == 0).collect();
            let least = free.iter().map(|&to| added(to)).min().unwrap();
            for beta in [2.0, 0.5] {
                let found = ahead.heuristic(&walk, walk.visited(&marks), beta);
                for &to in &free {
                    let closeness = least.max(1) as f64 / (added(to) - least + least.max(1)) as f64;
                    assert!((f64::from(found[to]) / closeness.powf(beta) - 1.0).abs() < 1e-5);
                }
            }
            walk.take(&graph, (facility * 5 % 37) as u32, &mut marks);
        }
    }
}
