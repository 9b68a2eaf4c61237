//! Ant System (Angus 3.4.1).

use crate::search::permutation::{Feedback, Graph, Rule, Trails};

/// Everything evaporates, and every ant deposits its quality.
pub struct AntSystem {
    /// The ants of an iteration.
    pub ants: usize,
    /// The share of pheromone lost in an iteration.
    pub evaporation: f32,
}

impl Rule for AntSystem {
    fn initial(&self, _: &Graph) -> f32 {
        self.ants as f32
    }

    fn update(&mut self, trails: &mut Trails, feedback: Feedback) {
        trails.change_all(|level| level * (1.0 - self.evaporation));
        for ant in feedback.ants {
            trails.deposit(&ant.solution, feedback.quality.of(&ant.score));
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::search::permutation::tests::{A, B, C, assert_levels, memory, teach};

    #[test]
    fn every_ant_deposits() {
        let mut memory = memory(AntSystem {
            ants: 3,
            evaporation: 0.25,
        });
        teach(&mut memory, &[(A, 10), (B, 20), (C, 40)]);
        assert_levels(
            &memory.trails,
            [2.25 + 1.0 + 0.5, 2.25 + 1.0 + 0.25, 2.25 + 0.5 + 0.25],
        );
    }
}
