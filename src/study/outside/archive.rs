//! The best of the solutions that an outside algorithm has named.

use paco_opt::measure::non_dominated;
use paco_opt::problem::function::Values;
use paco_opt::search::function::Sample;

/// A front is not pruned before it has this many points.
const LEAST_PRUNED: usize = 1024;

#[derive(Default)]
pub(super) struct Archive {
    /// The least violation, and then the least first cost.
    pub best: Option<Sample>,
    /// With several objectives, the costs of feasible solutions. Some may be dominated.
    points: Vec<Values>,
    /// How many of them the last pruning left.
    pruned: usize,
}

impl Archive {
    pub fn add(&mut self, sample: &Sample) {
        if (self.best.as_ref()).is_none_or(|best| sample.score.order(&best.score).is_lt()) {
            self.best = Some(sample.clone());
        }
        if sample.score.costs.len() > 1 && sample.score.is_feasible() {
            self.points.push(sample.score.costs.clone());
            if self.points.len() >= LEAST_PRUNED.max(2 * self.pruned) {
                self.points = self.front().into_iter().map(Values::from).collect();
                self.pruned = self.points.len();
            }
        }
    }

    pub fn front(&self) -> Vec<Vec<f64>> {
        let best = non_dominated(&self.points).into_iter();
        best.map(|index| self.points[index].to_vec()).collect()
    }
}
