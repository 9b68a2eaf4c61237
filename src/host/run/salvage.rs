//! The best so far of a run that did not reach the end of an iteration: one that was abandoned
//! within it, or whose engine was lost.
//!
//! A busy engine shows its best cost, but not the solution. As every colony makes the same states,
//! the reference can find that solution again, from the last state that was read.

use super::{Run, RunResult};
use crate::cosim;
use crate::host::serial::LinkError;
use crate::host::{Error, PartialRun, Status};
use crate::rule::Reference;
use paco_opt::local::Method;
use paco_opt::run::Stop;

/// Cycles of one lane that the reference makes again after a loss, in a few seconds.
const REPLAY_CYCLES: u64 = 1 << 27;
/// The same when the run was asked to end at once.
const HASTY_REPLAY_CYCLES: u64 = 1 << 23;
/// The most cycles of one lane between two readings of a fragile colony.
const MOST_UNREAD_CYCLES: u64 = 1 << 32;

impl Run {
    /// Says that the colony may vanish, as a board or an outside simulator can. The run then
    /// gives its best so far, with the cause as its failure.
    pub(crate) fn expect_loss(&mut self) {
        self.is_fragile = true;
    }

    /// The iteration at which a fragile colony's state is next read. Each stop costs cycles, so
    /// the clock has no say in it, and the intervals double.
    pub(super) fn next_reading(&self) -> Option<u64> {
        let now = u64::from(self.state.iteration);
        let [least, most] = [REPLAY_CYCLES, MOST_UNREAD_CYCLES].map(|at| self.iterations_in(at));
        (self.is_fragile).then_some(now + now.clamp(least.max(1), most.max(1)))
    }

    /// What can be saved of a run that `error` ended, or else that error.
    pub(super) fn salvage(&mut self, error: Error) -> Result<RunResult, Error> {
        let stop = self.books.cut_short(self.journal.seconds);
        let loss = match error {
            Error::Abandoned(Some(partial)) if partial.state.iteration > self.state.iteration => {
                return self.outcome_of(&partial, stop);
            }
            Error::Abandoned(_) => None,
            error if self.is_fragile && is_loss(&error) => Some(error),
            error => return Err(error),
        };
        self.replay(if loss.is_some() {
            REPLAY_CYCLES
        } else {
            HASTY_REPLAY_CYCLES
        });
        let reached = self.state.iteration.into();
        self.journal.history.retain(|row| row.iterations <= reached);
        match (loss, &self.state.best) {
            (Some(loss), None) => Err(loss),
            (None, None) => Err(Error::NoResult(stop)),
            (loss, Some(_)) => {
                let failure = loss.or(self.save().err()).map(|error| error.to_string());
                self.outcome(&self.state, &self.journal, stop, failure)
            }
        }
    }

    /// The run itself stays at its last whole state, which is also what its checkpoint holds.
    fn outcome_of(
        &self,
        PartialRun { state, work }: &PartialRun,
        stop: Stop,
    ) -> Result<RunResult, Error> {
        let mut journal = self.journal.clone();
        journal.note(&self.instance, state, 0);
        let iterations = u64::from(state.iteration - self.state.iteration);
        journal.count(*work, iterations * self.decisions_per_iteration());
        self.outcome(state, &journal, stop, None)
    }

    /// Takes the state on to the best solution that the colony last showed, if that needs at most
    /// `cycles`, and if the reference finds the same cost there.
    fn replay(&mut self, cycles: u64) {
        let Some(seen) = self
            .unread
            .take()
            .filter(|_| self.plan.local_search == Method::None)
        else {
            return;
        };
        let found = seen.iteration.saturating_sub(seen.stagnation);
        if u64::from(found.saturating_sub(self.state.iteration)) > self.iterations_in(cycles) {
            return;
        }
        let mut reference = Reference::new(&self.instance, self.plan.seed);
        reference.state = self.state.clone();
        while reference.state.iteration < found {
            reference.iterate(|_| {});
        }
        if Status::of(&reference.state, 0).best == seen.best {
            self.state = reference.state;
            (self.journal).note(&self.instance, &self.state, 0);
        }
    }

    fn iterations_in(&self, cycles: u64) -> u64 {
        let cycles = cycles * self.instance.architecture().reference_pace();
        cycles / self.instance.solution_cycles() / u64::from(self.instance.parameters().ants)
    }
}

/// Whether the device has gone, as opposed to having done something wrong.
fn is_loss(error: &Error) -> bool {
    let Error::Device(cause) = error else {
        return false;
    };
    let has_ended = |error: &cosim::Error| matches!(error, cosim::Error::Stopped(_));
    cause.is::<LinkError>() || cause.downcast_ref().is_some_and(has_ended)
}
