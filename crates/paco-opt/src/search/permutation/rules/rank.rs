//! Rank-based Ant System (Angus 3.4.4).

use std::cmp::Ordering;

use crate::search::permutation::{Feedback, Graph, Rule, Trails};

/// The best so far deposits with weight `ranks`, and the iteration's best with one less each.
pub struct RankBased {
    /// The paper's sigma.
    pub ranks: usize,
    /// The share of pheromone lost in an iteration.
    pub evaporation: f32,
}

impl Rule for RankBased {
    /// Where a component would settle if every deposit fell on it.
    fn initial(&self, _: &Graph) -> f32 {
        (self.ranks * (self.ranks + 1) / 2) as f32 / self.evaporation.max(1e-3)
    }

    fn update(&mut self, trails: &mut Trails, feedback: Feedback) {
        trails.change_all(|level| level * (1.0 - self.evaporation));
        let mut ranked: Vec<_> = feedback.ants.iter().collect();
        ranked.sort_by(|a, b| a.score.partial_cmp(&b.score).unwrap_or(Ordering::Equal));
        for (ant, weight) in [feedback.best]
            .into_iter()
            .chain(ranked)
            .zip((1..=self.ranks).rev())
        {
            trails.deposit(
                &ant.solution,
                weight as f32 * feedback.quality.of(&ant.score),
            );
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::search::permutation::tests::{A, B, C, assert_levels, memory, teach};

    #[test]
    fn deposits_fall_with_rank() {
        let mut memory = memory(RankBased {
            ranks: 3,
            evaporation: 0.5,
        });
        // From 12: A gives 3 as the best so far and 2 as the first, B half of 1, and C nothing.
        teach(&mut memory, &[(C, 40), (A, 10), (B, 20)]);
        assert_levels(&memory.trails, [6.0 + 5.0 + 0.5, 6.0 + 5.0, 6.0 + 0.5]);
        teach(&mut memory, &[(C, 40)]);
        assert_levels(&memory.trails, [5.75 + 3.0, 5.5 + 3.0 + 0.5, 3.25 + 0.5]);
    }
}
