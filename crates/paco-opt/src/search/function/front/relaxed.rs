//! A second colony that ignores the constraints and shares its ants with the first, as in CCMO
//! (Tian, Zhang, Xiao, Zhang and Jin 2021). It crosses infeasible regions, and so leads the first out
//! of a local minimum of the violation, or out of a feasible region that is far from the front.

use serde::{Deserialize, Serialize};

use super::moves::GREEDY_EVALUATIONS;
use crate::search::function::{Points, Sample};
use crate::search::{Algorithm, Context, State};

/// The relaxed colony's share of the evaluations: the least, its rise with their rate of success,
/// and the most, which it also is while nothing is feasible.
const LEAST_SHARE: f64 = 0.15;
const RISE: f64 = 2.0;
const MOST_SHARE: f64 = 0.5;
/// The weight of the latest ant in that rate.
const LEARNING_RATE: f64 = 0.005;

/// Two colonies that take turns.
pub(super) struct WithRelaxed {
    strict: Box<dyn Algorithm<Points>>,
    relaxed: Box<dyn Algorithm<Points>>,
    turns: Turns,
}

#[derive(Serialize, Deserialize)]
struct Turns {
    /// The evaluations by which the relaxed colony is behind its share.
    arrears: f64,
    /// The share of its latest ants that dominated one of its members.
    success_rate: f64,
}

impl WithRelaxed {
    pub fn new(strict: Box<dyn Algorithm<Points>>, relaxed: Box<dyn Algorithm<Points>>) -> Self {
        Self {
            strict,
            relaxed,
            turns: Turns {
                arrears: 0.0,
                success_rate: MOST_SHARE / RISE,
            },
        }
    }

    fn is_relaxed_turn(&self) -> bool {
        self.turns.arrears > 0.0
    }

    fn share(&self, context: &Context<Points>) -> f64 {
        if context.evaluations < GREEDY_EVALUATIONS {
            0.0
        } else if self.members().iter().any(|at| at.score.is_feasible()) {
            (LEAST_SHARE + RISE * self.turns.success_rate).min(MOST_SHARE)
        } else {
            MOST_SHARE
        }
    }
}

/// The samples as if they met the constraints.
fn excused(samples: &[Sample]) -> Vec<Sample> {
    let mut samples = samples.to_vec();
    for sample in samples.iter_mut().filter(|at| !at.score.is_failed()) {
        (sample.score.violation, sample.score.constraints) = Default::default();
    }
    samples
}

impl Algorithm<Points> for WithRelaxed {
    fn ants(&self) -> usize {
        if self.is_relaxed_turn() {
            self.relaxed.ants()
        } else {
            self.strict.ants()
        }
    }

    fn ask(&mut self, context: &Context<Points>, count: usize) -> Vec<Vec<f64>> {
        if self.is_relaxed_turn() {
            self.relaxed.ask(context, count)
        } else {
            self.strict.ask(context, count)
        }
    }

    fn tell(&mut self, context: &Context<Points>, ants: &[Sample]) {
        let (excused, count) = (excused(ants), ants.len() as f64);
        if self.is_relaxed_turn() {
            let (members, rate) = (self.relaxed.members(), &mut self.turns.success_rate);
            for ant in &excused {
                let is_success = members.iter().any(|member| ant.beats(member));
                *rate += LEARNING_RATE * (f64::from(is_success) - *rate);
            }
            self.relaxed.tell(context, &excused);
            self.strict.inject(context, ants);
            self.turns.arrears -= count;
        } else {
            self.strict.tell(context, ants);
            self.relaxed.inject(context, &excused);
        }
        self.turns.arrears += self.share(context) * count;
    }

    fn members(&self) -> Vec<&Sample> {
        self.strict.members()
    }

    fn inject(&mut self, context: &Context<Points>, members: &[Sample]) {
        self.strict.inject(context, members);
        self.relaxed.inject(context, &excused(members));
    }

    fn save(&self) -> State {
        State::of(&(self.strict.save(), self.relaxed.save(), &self.turns))
    }

    fn restore(&mut self, state: &State) -> Option<()> {
        // Earlier releases had the strict colony alone.
        let Some((strict, relaxed, turns)) = state.get::<(State, State, Turns)>() else {
            return self.strict.restore(state);
        };
        self.turns = turns;
        self.strict.restore(&strict)?;
        self.relaxed.restore(&relaxed)
    }
}
