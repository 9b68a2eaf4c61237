//! Ant Colony System's global update (Angus, equation 3.4.7). Its ants make the local one.

use crate::search::permutation::{Feedback, Graph, Rule, Trails};

/// Only the components of the best solution so far change: they move towards its quality.
pub struct ColonySystem {
    /// How far they move.
    pub evaporation: f32,
}

impl Rule for ColonySystem {
    fn initial(&self, graph: &Graph) -> f32 {
        1.0 / graph.size() as f32
    }

    fn update(&mut self, trails: &mut Trails, feedback: Feedback) {
        let quality = feedback.quality.of(&feedback.best.score);
        trails.change_along(&feedback.best.solution, |level| {
            level + self.evaporation * (quality - level)
        });
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::search::Context;
    use crate::search::permutation::Choice;
    use crate::search::permutation::stepwise::{AntParameters, Stepwise};
    use crate::search::permutation::tests::{A, B, assert_levels, memory, teach};

    #[test]
    fn the_best_so_far_gains_and_an_ant_wears_it_down() {
        let mut memory = memory(ColonySystem { evaporation: 0.5 });
        teach(&mut memory, &[(B, 20), (A, 10)]);
        assert_levels(&memory.trails, [0.625, 0.625, 0.25]);
        teach(&mut memory, &[(B, 20)]);
        assert_levels(&memory.trails, [0.8125, 0.8125, 0.25]);
        let choice = Choice {
            alpha: 1.0,
            beta: 0.0,
            q0: 1.0,
        };
        let ant = (
            AntParameters {
                choice,
                local_evaporation: 0.2,
            },
            Context::new(&(), 1, 0).random(0),
        );
        Stepwise::default().walk(&mut memory, vec![ant], &|| false);
        assert_levels(&memory.trails, [0.7, 0.7, 0.25]);
    }
}
