//! Compares an engine that shows nothing but its bus with the simulator: the state, the signature
//! and the counters, each time that the run stops. Bisection finds where they first part.

mod diagnosis;
#[cfg(test)]
mod tests;

use std::ops::ControlFlow;

use serde_json::Value;

use super::Difference;
use crate::host::{Colony, Device, Driver, Error, Limits, Simulated, StatusObserver, Work};
use crate::rule::{Build, Instance, State};
use crate::sim::wave::{self, Recorder};
pub use diagnosis::Diagnosis;

/// A board and the simulator side by side. It fails with a [`Difference`] once they disagree.
pub(crate) struct BoardLockstep<'a, D> {
    board: &'a mut Driver<D>,
    simulated: Driver<Simulated>,
    /// A second simulator, which runs only the iteration that differs.
    recording: Option<Driver<Simulated<Recorder>>>,
    loaded: Option<(Instance, u64)>,
    /// The last state that both were in.
    agreed: State,
    compared: u64,
    /// Why the waveform was not written.
    pub failure: Option<String>,
}

/// What differs, the simulator's value and the board's.
type Mismatch = (String, Value, Value);

impl<'a, D: Device> BoardLockstep<'a, D> {
    /// `board` holds the engine `build`. A waveform is written only if there is a difference: that
    /// of its iteration, with cycles counted from the iteration's start.
    pub fn new(
        board: &'a mut Driver<D>,
        build: &Build,
        waveform: Option<&wave::Options>,
    ) -> Result<Self, Error> {
        let recording =
            waveform.map(|options| Driver::connect(Simulated::recording(build, options)?));
        Ok(Self {
            board,
            recording: recording.transpose()?,
            simulated: Driver::connect(Simulated::new(build)?)?,
            loaded: None,
            agreed: State::empty(build.wiring.members),
            compared: 0,
            failure: None,
        })
    }

    /// The values that were found equal.
    pub fn compared(&self) -> u64 {
        self.compared
    }

    /// After a difference, narrows its cause down. `None` if the board takes no more commands.
    pub fn diagnose(&mut self) -> Result<Option<Diagnosis>, Error> {
        match &self.loaded {
            Some(loaded) => diagnosis::diagnose(self.board, loaded, &self.agreed),
            None => Ok(None),
        }
    }

    /// Lets the board follow the simulator, which did `work` if its counters can be compared.
    fn follow(&mut self, limits: &Limits, work: Option<Work>) -> Result<Option<Mismatch>, Error> {
        let expected = self.simulated.state()?;
        // A faulty board may miss the limit that stopped the simulator.
        let limits = Limits {
            iteration: limits.iteration.min(expected.iteration.saturating_add(2)),
            ..*limits
        };
        let theirs = match self.board.run(&limits, &mut |_| ControlFlow::Continue(())) {
            Err(Error::Broken(cause)) => {
                return Ok(Some((
                    "the run".into(),
                    "sound".into(),
                    format!("broken ({cause})").into(),
                )));
            }
            other => other?,
        };
        if let Some(mismatch) = expected.first_difference(&self.board.state()?) {
            return Ok(Some(mismatch));
        }
        let mut values = expected.values();
        for (index, (ours, theirs)) in work
            .iter()
            .flat_map(counters)
            .zip(counters(&theirs))
            .enumerate()
        {
            if ours != theirs {
                let name = index
                    .checked_sub(1)
                    .map_or("CYCLES".into(), |k| format!("ACTIVITY_{k}"));
                return Ok(Some((name, ours.into(), theirs.into())));
            }
            values += 1;
        }
        (self.agreed, self.compared) = (expected, self.compared + values);
        Ok(None)
    }

    /// Takes both from the agreed state to `iteration`.
    fn repeat(&mut self, iteration: u32) -> Result<Option<Mismatch>, Error> {
        self.board.set_state(&self.agreed)?;
        self.simulated.set_state(&self.agreed)?;
        let work = self.simulated.run_to(iteration)?;
        self.follow(&Limits::until(iteration), Some(work))
    }

    /// The first difference, given that there was `mismatch` after `end` iterations. The agreed
    /// state is then the one before it, unless it cannot be had again.
    fn locate(&mut self, mut end: u32, mut mismatch: Mismatch) -> Result<Difference, Error> {
        let start = self.agreed.clone();
        let is_located = loop {
            let half = (end - self.agreed.iteration).div_ceil(2);
            let middle = self.agreed.iteration + half;
            match self.repeat(middle) {
                Ok(Some(earlier)) => (end, mismatch) = (middle, earlier),
                Ok(None) if middle < end => continue,
                // Either the fault has passed, or the engine hangs and takes no state.
                Ok(None) | Err(Error::Refused(_)) => break false,
                Err(error) => return Err(error),
            }
            if half <= 1 {
                break true;
            }
        };
        let (mut signal, simulator, other) = mismatch;
        if !is_located {
            let first = start.iteration;
            signal = format!(
                "{signal} (not repeatable; the cause may be as early as iteration {first})"
            );
            self.agreed = start;
        }
        self.record(end)?;
        Ok(Difference {
            cycle: None,
            iteration: Some(end.saturating_sub(1)),
            signal,
            simulator,
            other,
            against: "the board".into(),
        })
    }

    /// Writes the waveform of the last of `end` iterations.
    fn record(&mut self, end: u32) -> Result<(), Error> {
        let (Some(mut recording), Some((instance, seed))) = (self.recording.take(), &self.loaded)
        else {
            return Ok(());
        };
        self.simulated.set_state(&self.agreed)?;
        self.simulated.run_to(end.saturating_sub(1))?;
        recording.load(instance, *seed)?;
        recording.set_state(&self.simulated.state()?)?;
        recording.run_to(end)?;
        let finished = recording.device.watcher.finish();
        self.failure = finished.err().map(|error| error.to_string());
        Ok(())
    }
}

fn counters(work: &Work) -> impl Iterator<Item = u64> + use<> {
    [work.cycles].into_iter().chain(work.activities)
}

impl<D: Device> Colony for BoardLockstep<'_, D> {
    fn load(&mut self, instance: &Instance, seed: u64) -> Result<(), Error> {
        self.board.load(instance, seed)?;
        self.simulated.load(instance, seed)?;
        self.loaded = Some((instance.clone(), seed));
        self.agreed = self.simulated.state()?;
        Ok(())
    }

    fn state(&mut self) -> Result<State, Error> {
        Ok(self.agreed.clone())
    }

    fn set_state(&mut self, state: &State) -> Result<(), Error> {
        self.board.set_state(state)?;
        self.simulated.set_state(state)?;
        self.agreed = state.clone();
        Ok(())
    }

    fn run(&mut self, limits: &Limits, observer: StatusObserver) -> Result<Work, Error> {
        let mut paused = false;
        let work = self.simulated.run(limits, &mut |glimpse| {
            let flow = observer(glimpse);
            paused |= flow.is_break();
            // Only whole iterations can be compared.
            flow.map_break(|_| crate::host::Urgency::AfterIteration)
        })?;
        let end = self.simulated.state()?.iteration;
        // No pause reaches a board in a chosen cycle, and the counters depend on that cycle.
        let mismatch = match paused {
            true => self.follow(&Limits::until(end), None)?,
            false => self.follow(limits, Some(work))?,
        };
        match mismatch {
            None => Ok(work),
            Some(mismatch) => Err(Error::device(self.locate(end, mismatch)?)),
        }
    }
}
