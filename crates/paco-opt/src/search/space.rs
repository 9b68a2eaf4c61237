//! What is searched: solutions, their scores, and how far apart two solutions are.

use std::fmt::{self, Debug};

use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};

use super::{Error, Random, Threads, WorkerPool};
use crate::run::Cost;

/// How good a solution is. The order may be partial, as dominance is.
pub trait Score: Clone + Debug + Send + Sync + Serialize + DeserializeOwned {
    /// Whether this is strictly better than `other`.
    fn beats(&self, other: &Self) -> bool;

    /// The one number that targets, progress and history use. An infeasible solution has none.
    fn cost(&self) -> Option<Cost>;

    /// Whether it is as good as `target`.
    fn meets(&self, target: Cost) -> bool {
        self.cost().is_some_and(|cost| cost <= target)
    }

    /// Whether the objective could not be computed. The driver counts such solutions.
    fn is_failure(&self) -> bool {
        false
    }
}

/// A cost to minimise. NaN is worst.
impl Score for f64 {
    fn beats(&self, other: &Self) -> bool {
        self < other || other.is_nan() && !self.is_nan()
    }

    fn cost(&self) -> Option<Cost> {
        self.is_finite().then_some(Cost::Real(*self))
    }
}

/// A set of solutions. It is all that ask and tell needs, since the user does the scoring.
pub trait Space: Send + Sync + 'static {
    /// A tour, an assignment, a point.
    type Solution: Clone + Debug + Send + Sync + Serialize + DeserializeOwned;
    /// What a solution is judged by.
    type Score: Score;

    /// A solution drawn uniformly.
    fn random(&self, random: &mut Random) -> Self::Solution;

    /// How far apart two solutions are (Angus 5.3.3); 0 if they are the same.
    fn difference(&self, a: &Self::Solution, b: &Self::Solution) -> f64;

    /// Fails, with the cause, if a solution from outside is not one of this space's.
    fn check(&self, _solution: &Self::Solution) -> Result<(), String> {
        Ok(())
    }

    /// Whether a solution and its score, read from a saved state, can be this space's.
    fn holds(&self, _solution: &Self::Solution, _score: &Self::Score) -> bool {
        true
    }
}

/// A space that scores its own solutions.
pub trait Objective: Space {
    /// Scores one solution.
    fn score(&self, solution: &Self::Solution) -> Self::Score;

    /// Scores an iteration's solutions, in order. An objective with workers of its own, or one
    /// that can fail, replaces this. Once the threads [must stop](Threads::must_stop), it may
    /// score only the first few.
    fn score_all(
        &self,
        solutions: &[Self::Solution],
        workers: &mut WorkerPool<()>,
        threads: &Threads,
    ) -> Result<Vec<Self::Score>, Error> {
        Ok(workers.map_until(
            threads,
            solutions,
            || (),
            |(), solution| self.score(solution),
        ))
    }

    /// After [`Objective::score_all`] was cut short, the score of a later solution if it was
    /// finished ahead of its turn.
    fn finished(&self, _solution: &Self::Solution) -> Option<Self::Score> {
        None
    }

    /// An objective that can change between runs fails here unless the members of a checkpoint,
    /// of which the first is the best, have its scores.
    fn confirm_restored(
        &self,
        _members: &[&Member<Self>],
        _must_stop: &(dyn Fn() -> bool + Sync),
    ) -> Result<(), Error>
    where
        Self: Sized,
    {
        Ok(())
    }
}

/// A solution with its score.
#[derive(Serialize, Deserialize)]
#[serde(bound = "")]
pub struct Member<P: Space> {
    /// The solution.
    pub solution: P::Solution,
    /// Its score.
    pub score: P::Score,
}

impl<P: Space> Debug for Member<P> {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        write!(out, "{:?}: {:?}", self.solution, self.score)
    }
}

impl<P: Space> Clone for Member<P> {
    fn clone(&self) -> Self {
        Self {
            solution: self.solution.clone(),
            score: self.score.clone(),
        }
    }
}

impl<P: Space> Member<P> {
    /// Whether its score is strictly better than the other's.
    pub fn beats(&self, other: &Self) -> bool {
        self.score.beats(&other.score)
    }

    /// Puts a copy in `record` if that is empty or worse, and says whether it did.
    pub fn breaks(&self, record: &mut Option<Self>) -> bool {
        let is_better = record.as_ref().is_none_or(|record| self.beats(record));
        if is_better {
            *record = Some(self.clone());
        }
        is_better
    }
}

/// A member that none beats; of equals, the first.
pub fn best_of<'a, P: Space>(
    members: impl IntoIterator<Item = &'a Member<P>>,
) -> Option<&'a Member<P>> {
    members
        .into_iter()
        .reduce(|best, other| if other.beats(best) { other } else { best })
}
