//! How good a point is.

use serde::{Deserialize, Serialize};
use smallvec::SmallVec;

use super::{Goal, Sense};

/// A few numbers, which usually need no allocation.
pub type Values = SmallVec<[f64; 4]>;

/// A point's objectives, all turned into costs to minimise, and how far it is from feasible.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Outcome {
    /// One for each objective; a maximised one is negated. Finite, or all infinite if it failed.
    pub costs: Values,
    /// The sum of the constraints above 0. It is 0 if feasible, and infinite if the point failed.
    pub violation: f64,
    /// The sense of the objective if there is only one, which gives its cost the user's sign.
    pub sense: Option<Sense>,
    /// Each constraint's value, which is met at 0 or less. The equalities come last, twice: by how
    /// much each is too high, then too low. Those of an old checkpoint may be missing.
    #[serde(default, skip_serializing_if = "<[f64]>::is_empty")]
    pub constraints: Box<[f64]>,
}

impl Outcome {
    /// An objective that is not finite, or a constraint that is NaN or +inf, makes a failed point.
    pub(super) fn new(goals: &[Goal], mut values: Values) -> Self {
        let excess = |&value: &f64| if value <= 0.0 { 0.0 } else { value };
        let mut violation = (values[goals.len()..].iter()).fold(0.0, |sum, at| sum + excess(at));
        let constraints = values[goals.len()..].into();
        values.truncate(goals.len());
        values.shrink_to_fit();
        for (value, goal) in values.iter_mut().zip(goals) {
            *value = goal.sense.turn(*value);
        }
        if !violation.is_finite() || values.iter().any(|value| !value.is_finite()) {
            violation = f64::INFINITY;
            values.fill(f64::INFINITY);
        }
        Self {
            costs: values,
            violation,
            sense: (goals.len() == 1).then(|| goals[0].sense),
            constraints,
        }
    }

    /// Whether it has values and meets every constraint.
    pub fn is_feasible(&self) -> bool {
        self.violation == 0.0
    }

    /// Whether it could not be computed. Such a point is worse than any other.
    pub fn is_failed(&self) -> bool {
        self.violation == f64::INFINITY
    }

    /// For one objective, a total order from the best to the worst.
    pub fn order(&self, other: &Self) -> std::cmp::Ordering {
        let by_cost = || self.costs[0].total_cmp(&other.costs[0]);
        self.violation
            .total_cmp(&other.violation)
            .then_with(by_cost)
    }
}
