//! What a run remembers beside the colony's state. With that state, it is a checkpoint's payload.

use serde::{Deserialize, Serialize};

use crate::host::{Status, Work};
use crate::rule::{Instance, State};
use paco_opt::run::{Cost, Improvement, Spent};

#[derive(Debug, Clone, Default, Serialize, Deserialize)]
pub(super) struct Journal {
    /// The iteration of the last change to the problem.
    pub changed: u64,
    pub work: Work,
    pub decisions: u64,
    pub seconds: f64,
    pub history: Vec<Improvement>,
}

impl Journal {
    /// Adds an engine's work, and the decisions of the iterations that it finished.
    pub fn count(&mut self, work: Work, decisions: u64) {
        self.work += work;
        if work.cycles > 0 {
            self.decisions += decisions;
        }
    }

    /// What has been used at the time of a status.
    pub fn spent(&self, instance: &Instance, now: Status) -> Spent {
        Spent {
            iterations: now.iteration.into(),
            evaluations: u64::from(now.iteration) * u64::from(instance.parameters().ants),
            cycles: self.work.cycles + now.cycles,
            seconds: self.seconds,
            stagnation: now.stagnation.into(),
        }
    }

    /// Notes the best solution of a running engine, if it is a new one. An engine shows a new best
    /// cost a little before it counts that iteration, so only the count is trusted.
    pub fn note_running(&mut self, instance: &Instance, now: Status) {
        let found = u64::from(now.iteration.wrapping_sub(now.stagnation));
        if found > self.history.last().map_or(0, |last| last.iterations) {
            let cost = now.best.and_then(|best| instance.user_cost(best));
            self.note_cost(instance, now, cost.map(Cost::Whole));
        }
    }

    /// Notes the best solution of a state, if it is a new one. `cycles` are not counted yet.
    pub fn note(&mut self, instance: &Instance, state: &State, cycles: u64) {
        self.note_cost(
            instance,
            Status::of(state, cycles),
            instance.best_cost(state),
        );
    }

    /// Gives the rows from `first` on the cycles in which a colony saw them come, in place of those
    /// in which the host did. The colony's are not counted yet.
    pub fn date(&mut self, first: usize, improvements: &[(u32, u64)]) {
        for row in self.history.iter_mut().skip(first) {
            let found = improvements.binary_search_by_key(&row.iterations, |at| at.0.into());
            if let Ok(found) = found {
                row.cycles = Some(self.work.cycles + improvements[found].1);
            }
        }
    }

    fn note_cost(&mut self, instance: &Instance, now: Status, cost: Option<Cost>) {
        let iteration = now.iteration.wrapping_sub(now.stagnation);
        let spent = self.spent(instance, Status { iteration, ..now });
        let is_new = |cost: &Cost| self.history.last().is_none_or(|last| last.cost != *cost);
        if let Some(cost) = cost.filter(is_new) {
            self.history.push(Improvement::new(&spent, cost));
        }
    }
}
