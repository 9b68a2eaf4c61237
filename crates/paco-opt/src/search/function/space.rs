//! A function's box as a space to search, and its outcomes as scores.

use rand::RngExt;

use crate::problem::function::{Function, MustStop, Outcome, Scale, Sense, Variable};
use crate::run::Cost;
use crate::search::{Error, Member, Objective, Random, Score, Space, Threads, WorkerPool};

/// The points of a function, in the user's units. Every one is within the bounds.
#[derive(Clone, Debug)]
pub struct Points {
    function: Function,
    /// What each variable's squared difference counts for.
    weights: Vec<f64>,
    is_linear: bool,
    reals: Vec<usize>,
}

/// A point with its outcome.
pub type Sample = Member<Points>;

impl Points {
    /// The points of this function.
    pub fn new(function: Function) -> Self {
        let root = (function.variables().len() as f64).sqrt();
        let weight = |variable: &Variable| match variable.range() {
            0.0 => 0.0,
            range => (1.0 / (range * root)).min(f64::MAX),
        };
        let is_real = |&index: &usize| {
            let variable: &Variable = &function.variables()[index];
            variable.is_continuous() && variable.range() > 0.0
        };
        Self {
            reals: (0..function.variables().len()).filter(is_real).collect(),
            weights: function.variables().iter().map(weight).collect(),
            is_linear: function.variables().iter().all(|at| at.scale.is_linear()),
            function,
        }
    }

    /// The function.
    pub fn function(&self) -> &Function {
        &self.function
    }

    /// The function's variables.
    pub fn variables(&self) -> &[Variable] {
        self.function.variables()
    }

    /// The indices of the real variables that are not fixed.
    pub(super) fn reals(&self) -> &[usize] {
        &self.reals
    }

    /// The few samples that stand for all when they are evaluated again: the first, which should be
    /// the best, and the worst that did not fail.
    pub fn witnesses<'a>(samples: impl IntoIterator<Item = &'a Sample>) -> Vec<&'a Sample> {
        let mut answered = samples.into_iter().filter(|at| !at.score.is_failed());
        let first = answered.next();
        let others = answered.filter(|at| first.is_some_and(|first| first.solution != at.solution));
        let worst = others.max_by(|a, b| a.score.order(&b.score));
        first.into_iter().chain(worst).collect()
    }

    /// Fails unless the function still gives the samples, which come from `store`, their outcomes.
    pub fn confirm(
        &self,
        store: &str,
        samples: &[&Sample],
        must_stop: MustStop,
    ) -> Result<(), Error> {
        let pairs: Vec<_> = samples
            .iter()
            .map(|at| (&at.solution[..], &at.score))
            .collect();
        let confirmed = self
            .function
            .evaluator()
            .map(|at| at.confirm(store, &pairs, must_stop));
        confirmed.unwrap_or(Ok(())).map_err(Error::Objective)
    }
}

impl Space for Points {
    type Solution = Vec<f64>;
    type Score = Outcome;

    fn check(&self, point: &Vec<f64>) -> Result<(), String> {
        self.function
            .check(point)
            .map_err(|cause| cause.to_string())
    }

    fn holds(&self, point: &Vec<f64>, outcome: &Outcome) -> bool {
        self.function.check(point).is_ok() && outcome.costs.len() == self.function.goals().len()
    }

    fn random(&self, random: &mut Random) -> Vec<f64> {
        let variables = self.variables().iter();
        variables.map(|at| at.at(random.random())).collect()
    }

    /// Euclidean, with each range scaled to the same length and the box's diagonal to 1.
    /// Two categories are a whole range apart.
    fn difference(&self, a: &Vec<f64>, b: &Vec<f64>) -> f64 {
        if !self.is_linear {
            let square = |((&a, &b), variable): ((&f64, &f64), &Variable)| match variable.scale {
                Scale::Categories(_) => f64::from(a != b),
                _ => (variable.share(a) - variable.share(b)).powi(2),
            };
            let sum: f64 = a.iter().zip(b).zip(self.variables()).map(square).sum();
            return (sum / a.len() as f64).sqrt();
        }
        let terms = a.iter().zip(b).zip(&self.weights);
        let squares = terms.map(|((a, b), weight)| ((a - b) * weight).powi(2));
        squares.sum::<f64>().sqrt()
    }
}

impl Objective for Points {
    fn score(&self, point: &Vec<f64>) -> Outcome {
        self.function.evaluate(point)
    }

    fn score_all(
        &self,
        points: &[Vec<f64>],
        workers: &mut WorkerPool<()>,
        threads: &Threads,
    ) -> Result<Vec<Outcome>, Error> {
        let evaluator = self.function.evaluator().ok_or_else(|| {
            Error::Setting("nothing computes the function, so it suits only ask and tell".into())
        })?;
        let Some(rows) = evaluator.evaluate_until(points, &|| threads.must_stop()) else {
            return Ok(workers.map_until(threads, points, || (), |(), point| self.score(point)));
        };
        let rows = rows.map_err(Error::Objective)?;
        let outcomes = rows.iter().map(|values| self.function.outcome(values));
        let outcomes: Result<_, _> = outcomes.collect();
        outcomes.map_err(|error| Error::Objective(error.into()))
    }

    fn finished(&self, point: &Vec<f64>) -> Option<Outcome> {
        let values = self.function.evaluator()?.finished(point)?;
        self.function.outcome(&values).ok()
    }

    fn confirm_restored(&self, members: &[&Sample], must_stop: MustStop) -> Result<(), Error> {
        self.confirm(
            "the checkpoint",
            &Self::witnesses(members.iter().copied()),
            must_stop,
        )
    }
}

/// The lesser violation wins. Between equals, dominance decides: for one objective, the cost.
impl Score for Outcome {
    #[inline]
    fn beats(&self, other: &Self) -> bool {
        if self.violation != other.violation {
            return self.violation < other.violation;
        }
        crate::measure::dominates(&self.costs, &other.costs)
    }

    fn cost(&self) -> Option<Cost> {
        let sense = self.sense.filter(|_| self.is_feasible())?;
        Some(Cost::Real(sense.turn(self.costs[0])))
    }

    fn meets(&self, target: Cost) -> bool {
        let is_met = |sense: Sense| self.costs[0] <= sense.turn(target.real());
        self.is_feasible() && self.sense.is_some_and(is_met)
    }

    fn is_failure(&self) -> bool {
        self.is_failed()
    }
}
