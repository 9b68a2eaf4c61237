//! Checks answers that no count of lines vouches for, by asking a new copy of the program.

use std::time::{Duration, Instant};

use super::worker::{Answer, Pairing, Worker};
use super::{Mismatch, Program};
use crate::format::source::quoted;
use crate::problem::function::{Fatal, Function, MustStop, Outcome, Values};
use crate::run::Cost;

/// Two answers are the same within this share of their size, as threads may sum in any order.
const ROUNDING: f64 = 1e-12;
/// How long a check of a suspect copy may outlast an interrupt, beyond the time of its answers.
const OVERTIME: Duration = Duration::from_millis(1500);
/// How long a new copy has to end, where nothing but the count of its lines can decide.
const TIME_TO_COUNT: Duration = Duration::from_secs(30);

pub(super) fn is_same(a: &[f64], b: &[f64]) -> bool {
    let is_near = |(a, b): (&f64, &f64)| {
        a == b || a.is_nan() && b.is_nan() || (a - b).abs() / a.abs() <= ROUNDING
    };
    a.iter().zip(b).all(is_near)
}

/// Whether a point of `function` has the outcome that was stored for it, but for rounding.
pub fn is_same_outcome(function: &Function, now: &Outcome, stored: &Outcome) -> bool {
    // With equalities, the violation depends on what the run had measured.
    let is_met_alike = match function.equalities() {
        0 => is_same(&[now.violation], &[stored.violation]),
        _ => is_same(
            &now.constraints[..function.constraints()],
            &stored.constraints,
        ),
    };
    is_same(&now.costs, &stored.costs) && is_met_alike
}

/// A copy of the program that is asked only for points whose values are on record.
pub(super) struct Audit<'a> {
    program: &'a Program,
    width: usize,
    must_stop: MustStop<'a>,
    worker: Option<Worker>,
    began: Instant,
    /// How long it goes on in spite of an interrupt.
    overtime: Duration,
}

impl<'a> Audit<'a> {
    pub fn new(program: &'a Program, width: usize, must_stop: MustStop<'a>) -> Self {
        Self {
            program,
            width,
            must_stop,
            worker: None,
            began: Instant::now(),
            overtime: Duration::ZERO,
        }
    }

    /// Fails unless the answers of a suspect copy prove to be those of their points.
    pub fn clear(
        program: &'a Program,
        suspect: &Worker,
        must_stop: MustStop<'a>,
    ) -> Result<(), Fatal> {
        for (point, values) in &suspect.witnesses {
            let mut audit = Self::new(program, values.len(), must_stop);
            audit.overtime = OVERTIME + 4 * suspect.slowest;
            let is_answered = audit.repeat(point, values)?;
            // A line that every copy starts with agrees with itself, so only a count shows it.
            let needs_count = suspect.answers == 1;
            if (audit.end(needs_count)? == Pairing::Suspect && needs_count)
                || (!is_answered && suspect.has_unread_point())
            {
                return Err(Mismatch::Stray(
                    "the program did not read all of its input and then end, so its answers cannot be matched with their points".into(),
                )
                .into());
            }
        }
        Ok(())
    }

    /// Fails if the program has other values at the point, unless it differs from itself too.
    /// False if there was no time to tell.
    pub fn repeat(&mut self, point: &str, values: &[f64]) -> Result<bool, Fatal> {
        let now = match self.ask(point)? {
            None => return Ok(false),
            Some(Ok(now)) if self.program.is_noisy || is_same(&now, values) => return Ok(true),
            Some(now) => now,
        };
        // The first answer may itself be a stray line, so it says nothing of noise.
        if let (Some(second), Some(third)) = (self.ask(point)?, self.ask(point)?)
            && second != third
        {
            return Ok(true);
        }
        self.end(false)?;
        let cause = contrast(point, values, &now);
        Err(Mismatch::Changed(format!(
            "a stray line of output may have shifted the program's answers: {cause}"
        ))
        .into())
    }

    /// The point's values or why it has none; `None` after an interrupt.
    pub fn ask(&mut self, point: &str) -> Result<Option<Result<Values, String>>, Fatal> {
        let mut worker = match self.worker.take_if(|worker| worker.is_ready) {
            Some(worker) => worker,
            None if !self.may_wait() => return Ok(None),
            None => {
                self.end(false)?;
                Worker::start(self.program, self.width)?
            }
        };
        let answer = worker.ask(point, || self.may_wait())?;
        self.worker = Some(worker);
        Ok(match answer {
            Answer::Values(values) => Some(Ok(values)),
            Answer::Failed(cause) | Answer::Stopped(cause) => Some(Err(cause)),
            Answer::Missing(error) => return Err(error.into()),
            Answer::Exhausted => return self.ask(point),
            Answer::Abandoned => None,
        })
    }

    pub fn end(&mut self, needs_count: bool) -> Result<Pairing, Mismatch> {
        let (began, worker) = (Instant::now(), self.worker.take());
        let may_wait = || needs_count && self.may_wait() && began.elapsed() < TIME_TO_COUNT;
        worker.map_or(Ok(Pairing::Counted), |mut at| {
            at.end(self.must_stop, may_wait)
        })
    }

    fn may_wait(&self) -> bool {
        !(self.must_stop)() || self.began.elapsed() < self.overtime
    }
}

/// A point's values on record, beside those that it has now.
pub(super) fn contrast(point: &str, before: &[f64], now: &Result<Values, String>) -> String {
    let spelt = |values: &[f64]| {
        let words: Vec<_> = values.iter().map(|&x| Cost::Real(x).to_string()).collect();
        quoted(&words.join(" "))
    };
    let now = match now {
        Ok(values) => format!("the program answers {}", spelt(values)),
        Err(cause) => cause.clone(),
    };
    format!("{} gave {}, but now {now}", quoted(point), spelt(before))
}
