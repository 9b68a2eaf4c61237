//! When a run stops, and how far it has come.

use std::fmt;
use std::ops::ControlFlow;

use serde::{Deserialize, Serialize};

use super::Cost;

/// When to stop. The first limit that is reached ends the run.
///
/// Every limit counts from the start of the search, also in a resumed run.
#[derive(Debug, Clone, Copy, Default, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Budget {
    /// Iterations in all.
    pub iterations: Option<u64>,
    /// Solutions built in all. The engine rounds this up to a whole iteration.
    pub evaluations: Option<u64>,
    /// Clock cycles of the engine, rounded up to a whole iteration.
    pub cycles: Option<u64>,
    /// Wall-clock time.
    pub seconds: Option<f64>,
    /// A cost that is good enough.
    pub target: Option<Cost>,
    /// Iterations in a row that may pass without a better solution.
    pub stagnation: Option<u64>,
}

/// What a run has used of each limit.
#[derive(Debug, Clone, Copy, Default, PartialEq, Serialize, Deserialize)]
pub struct Spent {
    /// Finished iterations.
    pub iterations: u64,
    /// Solutions built.
    pub evaluations: u64,
    /// Clock cycles of the engine.
    pub cycles: u64,
    /// Seconds of search.
    pub seconds: f64,
    /// Iterations since the best solution was found.
    pub stagnation: u64,
}

impl Budget {
    /// A budget of iterations alone.
    pub fn iterations(iterations: u64) -> Self {
        Self {
            iterations: Some(iterations),
            ..Self::default()
        }
    }

    /// A budget of evaluations alone.
    pub fn evaluations(evaluations: u64) -> Self {
        Self {
            evaluations: Some(evaluations),
            ..Self::default()
        }
    }

    /// A budget of time alone.
    pub fn seconds(seconds: f64) -> Self {
        Self {
            seconds: Some(seconds),
            ..Self::default()
        }
    }

    /// Whether no limit is set, so that a run must choose its own.
    pub fn is_empty(&self) -> bool {
        *self == Self::default()
    }

    /// How far a run has come whose best feasible solution has this cost.
    pub fn progress(&self, spent: &Spent, cost: Option<Cost>) -> Progress {
        Progress {
            iterations: spent.iterations,
            cost,
            fraction: self.fraction(spent),
        }
    }

    /// The limit that is reached, if any. `cost` is that of the best feasible solution.
    pub fn reached(&self, spent: &Spent, cost: Option<Cost>) -> Option<Stop> {
        if cost
            .zip(self.target)
            .is_some_and(|(cost, target)| cost <= target)
        {
            return Some(Stop::Target);
        }
        let mut shares = self.shares(spent);
        shares
            .find(|&(_, share)| share >= 1.0)
            .map(|(stop, _)| stop)
    }

    /// The share of the nearest limit that is used, from 0 to 1; 0 if none can be foreseen.
    pub fn fraction(&self, spent: &Spent) -> f64 {
        let foreseen = self
            .shares(spent)
            .filter(|&(stop, _)| stop != Stop::Stagnation);
        foreseen.fold(0.0, |largest, (_, share)| share.min(1.0).max(largest))
    }

    fn shares(&self, spent: &Spent) -> impl Iterator<Item = (Stop, f64)> {
        let counted =
            |used: u64, limit: Option<u64>| limit.map(|limit| (used as f64, limit as f64));
        [
            (Stop::Iterations, counted(spent.iterations, self.iterations)),
            (
                Stop::Evaluations,
                counted(spent.evaluations, self.evaluations),
            ),
            (Stop::Cycles, counted(spent.cycles, self.cycles)),
            (Stop::Stagnation, counted(spent.stagnation, self.stagnation)),
            (
                Stop::Seconds,
                self.seconds.map(|limit| (spent.seconds, limit)),
            ),
        ]
        .into_iter()
        .filter_map(|(stop, pair)| {
            pair.map(|(used, limit)| (stop, if used < limit { used / limit } else { 1.0 }))
        })
    }
}

/// Which limit ended a run.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Stop {
    /// [`Budget::iterations`].
    Iterations,
    /// [`Budget::evaluations`].
    Evaluations,
    /// [`Budget::cycles`].
    Cycles,
    /// [`Budget::seconds`].
    Seconds,
    /// [`Budget::target`].
    Target,
    /// [`Budget::stagnation`].
    Stagnation,
    /// The user, or an observer, asked for it.
    Interrupted,
}

impl Stop {
    /// The message for a run that this ended with nothing to show.
    pub fn before_any_result(self) -> &'static str {
        match self {
            Self::Seconds => "the time ran out before any result; allow more seconds",
            _ => "interrupted before any result",
        }
    }
}

impl fmt::Display for Stop {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        out.write_str(&format!("{self:?}").to_lowercase())
    }
}

/// How far a run has come.
#[derive(Debug, Clone, Copy, PartialEq)]
pub struct Progress {
    /// Finished iterations.
    pub iterations: u64,
    /// The cost of the best feasible solution so far.
    pub cost: Option<Cost>,
    /// See [`Budget::fraction`].
    pub fraction: f64,
}

/// Sees the progress of a run, and may end it.
pub type Observer<'a> = &'a mut dyn FnMut(&Progress) -> ControlFlow<()>;

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_first_limit_reached_stops_a_run() {
        let budget = Budget {
            evaluations: Some(100),
            target: Some(Cost::Real(7.5)),
            stagnation: Some(4),
            ..Budget::iterations(10)
        };
        let mut spent = Spent {
            iterations: 2,
            evaluations: 50,
            stagnation: 3,
            ..Spent::default()
        };
        assert_eq!(budget.reached(&spent, Some(Cost::Whole(8))), None);
        assert_eq!(budget.fraction(&spent), 0.5);
        assert_eq!(
            budget.reached(&spent, Some(Cost::Whole(7))),
            Some(Stop::Target)
        );
        spent.stagnation = 4;
        assert_eq!(budget.reached(&spent, None), Some(Stop::Stagnation));
        assert_eq!(
            Budget::iterations(0).reached(&Spent::default(), None),
            Some(Stop::Iterations)
        );
    }
}
