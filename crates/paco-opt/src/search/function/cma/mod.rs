//! One run of CMA-ES, with the best point that it drew and its termination criteria.
//!
//! Its offspring are called ants, as the solutions of every algorithm's iteration are.

mod axis;
mod categorical;
mod distribution;

use std::collections::VecDeque;

use serde::{Deserialize, Serialize};

use super::sampling::in_time;
use super::{Points, Sample};
use crate::problem::function::Outcome;
use crate::search::Context;
use distribution::Distribution;

/// Costs that differ by less than this share of their size differ only by rounding.
const ROUNDING: f64 = 1e-14;
/// A distribution this narrow, as a share of the ranges, has run out of digits.
const NARROWEST: f64 = 1e-16;

#[derive(Clone, Serialize, Deserialize)]
pub(super) struct CmaRun {
    #[serde(rename = "kernel")]
    distribution: Distribution,
    best: Option<Sample>,
    /// The best and the median [`fitness`] of the last few iterations.
    recent: VecDeque<[f64; 2]>,
    best_median: Option<Outcome>,
    /// Iterations since the best or the median set a record.
    idle: usize,
    is_done: bool,
    is_lenient: bool,
}

/// The usual ants of a run. A multiple of four keeps two or four workers busy.
pub(super) fn usual_ants(space: &Points) -> usize {
    let variables = space.variables().len() as f64;
    (4 + (3.0 * libm::log(variables)) as usize)
        .next_multiple_of(4)
        .max(8)
}

/// What a run lowers: the violation, and once there is none, the cost.
pub(super) fn fitness(outcome: &Outcome) -> f64 {
    match outcome.is_feasible() {
        true => outcome.costs[0],
        false => outcome.violation,
    }
}

impl CmaRun {
    /// Starts around a point, with a deviation of `width` of each range, and at least four ants.
    pub fn new(space: &Points, point: &[f64], width: f64, ants: usize) -> Self {
        Self {
            distribution: Distribution::new(space, point, width, ants),
            best: None,
            recent: VecDeque::new(),
            best_median: None,
            idle: 0,
            is_done: false,
            is_lenient: false,
        }
    }

    /// Until it has a feasible point, the half with the least violation is ranked by cost. A strict
    /// run collapses onto an equality before it has seen the objective; a lenient one may stop
    /// short of a small feasible region. So a search needs both.
    pub fn lenient(mut self) -> Self {
        self.is_lenient = true;
        self
    }

    /// Whether a run from a checkpoint can be one of this many variables.
    pub fn fits(&self, variables: usize) -> bool {
        self.distribution.fits(variables)
            && self
                .best
                .iter()
                .all(|best| best.solution.len() == variables && best.score.costs.len() == 1)
            && self
                .best_median
                .iter()
                .all(|median| median.costs.len() == 1)
    }

    pub fn ants(&self) -> usize {
        self.distribution.ants()
    }

    pub fn generation(&self) -> u64 {
        self.distribution.generation()
    }

    pub fn width(&self) -> f64 {
        self.distribution.width()
    }

    pub fn best(&self) -> Option<&Sample> {
        self.best.as_ref()
    }

    /// Whether it has converged or stalled.
    pub fn is_done(&self) -> bool {
        self.is_done
    }

    /// How much the recent fitnesses differ; infinite until there are enough to tell.
    pub fn spread(&self, space: &Points) -> f64 {
        let fitnesses = self.recent.iter().flatten().copied();
        let spread =
            fitnesses.clone().fold(f64::MIN, f64::max) - fitnesses.fold(f64::MAX, f64::min);
        match self.recent.len() < self.memory(space) {
            true => f64::INFINITY,
            false => spread,
        }
    }

    /// How many iterations the termination criteria look back.
    fn memory(&self, space: &Points) -> usize {
        3 + 4 * space.variables().len().min(100) / self.ants()
    }

    /// Samples `count` offspring, or fewer if time runs out.
    pub fn ask(&mut self, context: &Context<Points>, count: usize) -> Vec<Vec<f64>> {
        let sample = |ant| {
            self.distribution
                .sample(context.space, ant, &mut context.random(ant))
        };
        in_time(context, count).map(sample).collect()
    }

    /// Takes the evaluated offspring. A whole generation updates the distribution, and may end the
    /// run; a part of one only updates the best point.
    pub fn tell(&mut self, space: &Points, ants: &[Sample]) {
        let mut order: Vec<_> = (0..ants.len()).collect();
        order.sort_by(|&a, &b| ants[a].score.order(&ants[b].score));
        let (first, median) = (&ants[order[0]], &ants[order[ants.len() / 2]].score);
        self.idle = if first.breaks(&mut self.best) {
            0
        } else {
            self.idle + 1
        };
        if ants.len() < self.ants() {
            return;
        }
        if (self.best_median.as_ref()).is_none_or(|record| median.order(record).is_lt()) {
            (self.best_median, self.idle) = (Some(median.clone()), 0);
        }
        // Beside a constraint or a region that fails, the worse half says nothing of the slope.
        let is_alike = |ant: &&Sample| ant.score.is_feasible() == first.score.is_feasible();
        let better = order[..=ants.len() / 2].iter().map(|&ant| &ants[ant]);
        let last = better.filter(is_alike).rfind(|ant| !ant.score.is_failed());
        let fitnesses = [first, last.unwrap_or(first)].map(|ant| fitness(&ant.score));
        self.recent.push_front(fitnesses);
        self.recent.truncate(self.memory(space));

        let is_outside = self.best().is_some_and(|best| !best.score.is_feasible());
        if self.is_lenient && is_outside && self.idle <= self.memory(space) {
            let parents = &mut order[..ants.len() / 2];
            parents.sort_by(|&a, &b| ants[a].score.costs[0].total_cmp(&ants[b].score.costs[0]));
        }
        self.distribution.update_categories(space, ants, &order);
        let patience = 30 + 100 * space.variables().len() / self.ants();
        self.is_done = !self.distribution.update(&order)
            || self.idle > patience
            || self.spread(space) <= ROUNDING * fitnesses[0].abs()
            || self.width() < NARROWEST && self.idle > self.memory(space);
    }
}
