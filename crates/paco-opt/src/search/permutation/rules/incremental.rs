//! Population-based incremental learning (Angus 4.8.1), carried from bits to permutations.
//!
//! A bit's probability becomes a row's distribution over its candidates.

use rand::RngExt;

use crate::search::permutation::{Feedback, Graph, Rule, Trails};

/// Every row moves towards the iteration's best solution, and a few towards a random candidate.
pub struct Incremental {
    /// How far a row moves towards the best.
    pub learning_rate: f32,
    /// The probability that a row mutates.
    pub mutation: f64,
    /// How far it then moves.
    pub mutation_shift: f32,
}

impl Rule for Incremental {
    /// An undirected row sums to 2, for a city's two edges.
    fn initial(&self, graph: &Graph) -> f32 {
        (1.0 + f32::from(graph.is_undirected())) / graph.neighbours() as f32
    }

    fn update(&mut self, trails: &mut Trails, mut feedback: Feedback) {
        trails.change_all(|level| level * (1.0 - self.learning_rate));
        trails.deposit(&feedback.winner.solution, self.learning_rate);
        let graph = trails.graph().clone();
        for row in trails.listed_mut().chunks_mut(graph.width()) {
            if feedback.random.random_bool(self.mutation) {
                let row = &mut row[..graph.neighbours()];
                let moved = row.iter().sum::<f32>() * self.mutation_shift;
                row.iter_mut()
                    .for_each(|level| *level *= 1.0 - self.mutation_shift);
                row[feedback.random.random_range(0..graph.neighbours() as u32) as usize] += moved;
            }
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::search::permutation::tests::{A, B, assert_levels, memory, teach};

    #[test]
    fn rows_move_towards_the_winner_and_keep_their_sum() {
        let mut memory = memory(Incremental {
            learning_rate: 0.25,
            mutation: 0.0,
            mutation_shift: 1.0,
        });
        teach(&mut memory, &[(B, 20), (A, 10)]);
        assert_levels(&memory.trails, [0.75, 0.75, 0.5]);
        memory.rule.mutation = 1.0;
        teach(&mut memory, &[(B, 20)]);
        let mut row = [1, 2, 3].map(|end| memory.trails.level(0, end));
        row.sort_by(f32::total_cmp);
        assert_eq!(row, [0.0, 0.0, 2.0]);
    }
}
