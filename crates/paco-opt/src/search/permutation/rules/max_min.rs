//! MAX-MIN Ant System (Angus 3.4.3).

use crate::search::State;
use crate::search::permutation::{Feedback, Graded, Graph, Rule, Trails};

/// A component counts as in use if it stands this share of the way from its row's lowest level
/// to its highest.
const IN_USE: f32 = 0.05;

/// One solution deposits, levels stay between two limits, and a converged map starts afresh.
pub struct MaxMin {
    evaporation: f32,
    p_best: f64,
    /// The upper limit over the lower, if that is not to follow from `p_best`.
    ratio: Option<f32>,
    best_every: u64,
    restart: u64,
    /// The best solution since the last restart, the updates since then, and those since it.
    record: (Option<Graded>, u64, u64),
}

impl MaxMin {
    /// `p_best` is about the chance that a converged colony builds its best solution again, and
    /// sets the lower limit. The best since the last restart deposits in every `best_every`th
    /// update, and the iteration's best otherwise. A converged map is reset after `restart`
    /// updates with nothing better; with 0, never.
    pub fn new(evaporation: f32, p_best: f64, best_every: u64, restart: u64) -> Self {
        Self {
            evaporation,
            p_best,
            ratio: None,
            best_every: best_every.max(1),
            restart,
            record: (None, 0, 0),
        }
    }

    /// Sets the lower limit to the upper over `ratio`, whatever `p_best` is.
    pub fn with_ratio(self, ratio: Option<f32>) -> Self {
        Self { ratio, ..self }
    }

    fn limits(&self, graph: &Graph, quality: f32) -> (f32, f32) {
        let highest = quality / self.evaporation.max(1e-4);
        let each = libm::pow(self.p_best, 1.0 / graph.size() as f64);
        let rivals = graph.neighbours().div_ceil(2) as f64;
        let share = self
            .ratio
            .map_or(((1.0 - each) / (each * rivals)) as f32, f32::recip);
        (highest * share.min(1.0), highest)
    }
}

/// Whether hardly more components are in use than one solution has.
fn has_converged(trails: &Trails) -> bool {
    let graph = trails.graph();
    let in_use = |levels: &[f32]| {
        let levels = &levels[..graph.neighbours()];
        let (low, high) = levels.iter().fold((f32::MAX, 0.0), |(low, high), level| {
            (level.min(low), level.max(high))
        });
        levels
            .iter()
            .filter(|&&level| level > low + IN_USE * (high - low))
            .count()
    };
    let one_solution = graph.size() * (1 + usize::from(graph.is_undirected()));
    trails
        .listed()
        .chunks(graph.width())
        .map(in_use)
        .sum::<usize>()
        <= one_solution
}

impl Rule for MaxMin {
    fn initial(&self, graph: &Graph) -> f32 {
        self.limits(graph, 1.0).1
    }

    fn update(&mut self, trails: &mut Trails, feedback: Feedback) {
        let (lowest, highest) =
            self.limits(trails.graph(), feedback.quality.of(&feedback.best.score));
        let (record, age, idle) = &mut self.record;
        *age += 1;
        *idle = if feedback.winner.breaks(record) {
            0
        } else {
            *idle + 1
        };
        let teacher = record
            .as_ref()
            .filter(|_| age.is_multiple_of(self.best_every))
            .unwrap_or(feedback.winner);
        let quality = feedback.quality.of(&teacher.score);
        trails.change_all(|level| (level * (1.0 - self.evaporation)).max(lowest).min(highest));
        trails.change_along(&teacher.solution, |level| (level + quality).min(highest));
        // The test reads the whole map, so it is not made in every iteration.
        if (1..=*idle).contains(&self.restart)
            && idle.is_multiple_of(self.restart.min(50))
            && has_converged(trails)
        {
            trails.change_all(|_| highest);
            self.record = (None, 0, 0);
        }
    }

    fn save(&self) -> State {
        State::of(&self.record)
    }

    fn restore(&mut self, state: &State) -> Option<()> {
        self.record = state.get()?;
        Some(())
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::search::permutation::tests::{A, B, C, assert_levels, memory, teach};

    #[test]
    fn levels_stay_within_their_limits_until_a_restart() {
        // Each of four decisions is right with a chance of 0.8, so the limits are 2 and 2 / 8.
        let mut memory = memory(MaxMin::new(0.5, 0.4096, 2, 6));
        teach(&mut memory, &[(A, 10), (C, 40)]);
        assert_levels(&memory.trails, [2.0, 2.0, 1.0]);
        // In every second update the best deposits, and in the others the winner.
        teach(&mut memory, &[(B, 20)]);
        assert_levels(&memory.trails, [2.0, 2.0, 0.5]);
        teach(&mut memory, &[(B, 20)]);
        assert_levels(&memory.trails, [1.5, 1.0, 0.75]);
        (0..3).for_each(|_| teach(&mut memory, &[(A, 10)]));
        assert_levels(&memory.trails, [1.9375, 1.875, 0.25]);
        teach(&mut memory, &[(A, 10)]);
        assert_levels(&memory.trails, [2.0; 3]);
    }
}
