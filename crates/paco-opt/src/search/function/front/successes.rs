//! Which of the ants' moves have lately beaten their guides, so that more ants make those.

use rand::seq::IndexedRandom;
use serde::{Deserialize, Serialize};

use crate::problem::function::Outcome;
use crate::search::function::Sample;
use crate::search::{Random, Score};

/// A jump's length is remembered for each of this many halvings of a variable's range.
const OCTAVES: usize = 6;
/// The weight of the latest ant in a rate of success.
const LEARNING_RATE: f64 = 0.005;
/// Neither kind of move starts ahead.
const FIRST_RATE: f64 = 0.2;
/// Moves along a valley keep this much of their share, so that they can prove themselves again.
const LEAST_VALLEY: f64 = 0.15;

/// How an ant left its guide.
#[derive(Clone, Copy, Serialize, Deserialize)]
pub(super) enum Move {
    Valley,
    Stepwise,
    /// By this share of one variable's range.
    Jump(f64),
}

/// An ant that awaits its outcome.
#[derive(Serialize, Deserialize)]
pub(super) struct Trial {
    made: Move,
    guide: Outcome,
}

impl Trial {
    pub fn new(made: Move, guide: &Sample) -> Self {
        let guide = guide.score.clone();
        Self { made, guide }
    }
}

#[derive(Serialize, Deserialize)]
pub(super) struct Successes {
    /// One for each ant of this iteration, unless it has no guide.
    trials: Vec<Option<Trial>>,
    valley_rate: f64,
    other_rate: f64,
    /// The latest good jump of each size. Local fronts often lie at like distances from each other,
    /// and a blind jump seldom lands near enough to the bottom of the next.
    jumps: [Option<f64>; OCTAVES],
}

impl Default for Successes {
    fn default() -> Self {
        Self {
            trials: Vec::new(),
            valley_rate: FIRST_RATE,
            other_rate: FIRST_RATE,
            jumps: [None; OCTAVES],
        }
    }
}

impl Successes {
    /// Notes an iteration's trials. A search that resumes amid a repair asks for the same ants again,
    /// and the trials that it saved then stand.
    pub fn expect(&mut self, trials: Vec<Option<Trial>>) {
        if self.trials.is_empty() {
            self.trials = trials;
        }
    }

    /// Ends the trials.
    pub fn learn(&mut self, ants: &[Sample]) {
        for (trial, ant) in self.trials.drain(..).zip(ants) {
            let Some(trial) = trial else { continue };
            let is_better = ant.score.beats(&trial.guide);
            let note = |rate: &mut f64| *rate += LEARNING_RATE * (f64::from(is_better) - *rate);
            match trial.made {
                Move::Valley => note(&mut self.valley_rate),
                _ => note(&mut self.other_rate),
            }
            if let Move::Jump(length) = trial.made
                && is_better
                && let Some(latest) = self.jumps.get_mut(-libm::log2(length) as usize)
            {
                *latest = Some(length);
            }
        }
    }

    /// How much of their share the moves along a valley deserve.
    pub fn valley(&self) -> f64 {
        if self.valley_rate >= self.other_rate {
            return 1.0;
        }
        (self.valley_rate / self.other_rate).max(LEAST_VALLEY)
    }

    /// The length of the latest good jump of a random size, if there was one.
    pub fn jump(&self, random: &mut Random) -> Option<f64> {
        *self.jumps.choose(random)?
    }
}
