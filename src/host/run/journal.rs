//! What a run remembers beside the colony's state. With that state, it is a checkpoint's payload.

use serde::{Deserialize, Serialize};

use crate::host::{Status, Work};
use crate::rule::Instance;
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

    /// What has been used at the time of a status, and the best feasible cost.
    pub fn spent(&self, instance: &Instance, now: Status) -> (Spent, Option<Cost>) {
        let spent = Spent {
            iterations: now.iteration.into(),
            evaluations: u64::from(now.iteration) * u64::from(instance.parameters().ants),
            cycles: self.work.cycles + now.cycles,
            seconds: self.seconds,
            stagnation: now.stagnation.into(),
        };
        (
            spent,
            now.best
                .and_then(|best| instance.user_cost(best))
                .map(Cost::Whole),
        )
    }

    /// Notes the best solution if it is a new one. An engine shows a new best cost a little
    /// before it counts that iteration, so until the run `has_stopped` only the count is trusted.
    pub fn note(&mut self, instance: &Instance, now: Status, has_stopped: bool) {
        let iteration = now.iteration.wrapping_sub(now.stagnation);
        let (spent, Some(cost)) = self.spent(instance, Status { iteration, ..now }) else {
            return;
        };
        let is_new = match self.history.last() {
            None => has_stopped || iteration > 0,
            Some(last) => last.cost != cost && (has_stopped || last.iterations < spent.iterations),
        };
        if is_new {
            self.history.push(Improvement::new(&spent, cost));
        }
    }
}
