//! When a waveform is recorded: a condition over signals and over the rule's own words.

use std::fmt;

use super::notes::Notes;
use super::{Decision, Manner};
use crate::sim::wave::{Condition, Note, WaveError};
use paco_rtl::sim::Simulator;

/// Records around the first cycle in which an expression holds.
#[derive(Debug, Clone, PartialEq, Eq, serde::Serialize, serde::Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Trigger {
    /// Such as `iteration == 50 && ant == 7`.
    pub expression: String,
    /// The cycles to record before that one.
    pub before: u64,
    /// The cycles to record after it.
    pub after: u64,
}

/// Where a [`Trigger`] held.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Fired {
    /// The cycle, counted as in the waveform.
    pub cycle: u64,
    /// The decision that it held for, if it speaks of one.
    pub decision: Option<Decision>,
}

impl fmt::Display for Fired {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        write!(out, "cycle {}", self.cycle)?;
        let Some(decision) = &self.decision else {
            return Ok(());
        };
        write!(out, ", lane {}: {decision}", decision.lane)
    }
}

/// What the engine as a whole does in a cycle.
#[derive(Clone, Copy)]
pub(super) struct Shell {
    pub cycle: u64,
    pub finished: u32,
    pub new_best: bool,
}

#[derive(Clone, Copy)]
enum Word {
    Iteration,
    OfShell(fn(Shell) -> i64),
    OfDecision(fn(&Decision) -> i64),
}

const WORDS: [(&str, Word); 9] = [
    ("iteration", Word::Iteration),
    ("cycle", Word::OfShell(|it| it.cycle as i64)),
    ("new_best", Word::OfShell(|it| it.new_best.into())),
    ("ant", Word::OfDecision(|it| it.ant.into())),
    ("lane", Word::OfDecision(|it| it.lane.into())),
    ("step", Word::OfDecision(|it| it.step.into())),
    ("from", Word::OfDecision(|it| it.from.map_or(-1, i64::from))),
    ("chosen", Word::OfDecision(|it| it.chosen.into())),
    (
        "fallback",
        Word::OfDecision(|it| (it.manner == Manner::Fallback).into()),
    ),
];

/// No iteration is shorter, as the shell waits this long for the clusters in each.
const LEAST_ITERATION_CYCLES: u64 = 16;
/// The most iterations for which a trigger is tried in advance.
const LONGEST_FORESIGHT: u64 = 256;

/// A trigger that has not fired.
pub(super) struct Armed {
    pub trigger: Trigger,
    condition: Condition,
    /// Whether it has a word that only a decision gives a meaning to.
    is_of_decisions: bool,
    /// The finished iterations at the last forecast.
    forecast: Option<u32>,
    /// Whether it cannot hold so soon that the present cycle would be in its waveform.
    pub is_far: bool,
}

impl Armed {
    pub fn new(
        trigger: &Trigger,
        simulator: &Simulator,
        top: &str,
        notes: &Notes,
    ) -> Result<Self, WaveError> {
        let words = WORDS.iter().map(|(name, _)| name.to_string());
        let given = Vec::from_iter(words.chain(notes.notes.iter().map(Note::path)));
        let condition = Condition::new(&trigger.expression, simulator, top, &given)?;
        let mut words = WORDS.iter().enumerate();
        Ok(Self {
            trigger: trigger.clone(),
            is_of_decisions: words.any(|(place, (_, word))| {
                matches!(word, Word::OfDecision(_)) && condition.uses(place)
            }),
            condition,
            forecast: None,
            is_far: false,
        })
    }

    /// Sets `is_far` for the time in which so many iterations are finished.
    pub fn foresee(&mut self, finished: u32) {
        if self.forecast.replace(finished) == Some(finished) {
            return;
        }
        // One iteration is partly over, ants may be one ahead, and a decision has cycles behind it.
        let ahead = self.trigger.before.div_ceil(LEAST_ITERATION_CYCLES) + 3;
        let may_hold = |ahead: u64| {
            let iteration = i64::from(finished) + ahead as i64;
            let is_iteration = |place| matches!(WORDS.get(place), Some((_, Word::Iteration)));
            (self.condition).may_hold(|place| is_iteration(place).then_some(iteration))
        };
        self.is_far = ahead <= LONGEST_FORESIGHT && !(0..=ahead).any(may_hold);
    }

    /// If it holds in this cycle, the station for whose decision it does; or `Some(None)`.
    pub fn test(
        &mut self,
        simulator: &mut Simulator,
        shell: Shell,
        decisions: &[Option<Decision>],
        notes: &[i64],
    ) -> Option<Option<usize>> {
        self.condition.sample(simulator);
        let holds = |decision: Option<&Decision>| {
            self.condition.holds(|place| match WORDS.get(place) {
                Some((_, Word::Iteration)) => {
                    Some(decision.map_or(shell.finished, |it| it.iteration).into())
                }
                Some((_, Word::OfShell(read))) => Some(read(shell)),
                Some((_, Word::OfDecision(read))) => decision.map(read),
                None => Some(notes[place - WORDS.len()]),
            })
        };
        // `fallback || new_best` may hold whatever any ant does.
        if holds(None) {
            return Some(None);
        }
        let fits = |decision: &Option<Decision>| decision.is_some() && holds(decision.as_ref());
        let station = self
            .is_of_decisions
            .then(|| decisions.iter().position(fits));
        station.flatten().map(Some)
    }
}
