//! Turns the clock of an engine, and looks at each cycle that something is wanted of.

use std::path::Path;

use super::log::Log;
use super::notes::Notes;
use super::progress::Progress;
use super::station::{Moment, Station};
use super::taps::{DEPTH, Samples, Tapper};
use super::trigger::{Armed, Shell};
use super::{Decision, Fired, Trigger};
use crate::host::{Error, Simulated, Watcher};
use crate::rule::Build;
use crate::sim::wave::{self, Recorder};
use paco_rtl::sim::{self, Probe, Simulator};

/// What is to be written, beside the cycle of each improvement.
#[derive(Clone, Copy)]
pub(crate) struct Wanted<'a> {
    pub waveform: Option<&'a wave::Options>,
    pub trigger: Option<&'a Trigger>,
    pub decisions: Option<&'a Path>,
}

/// What has been written.
#[derive(Default)]
pub(crate) struct Written {
    pub cycles: Option<u64>,
    pub fired: Option<Fired>,
    pub decisions: Option<u64>,
    /// Why anything else was not.
    pub failures: Vec<String>,
}

pub(crate) struct Explainer {
    /// The file's number for each of the engine's items.
    pub(super) numbers: Vec<u32>,
    progress: Progress,
    done: Probe,
    stations: Vec<Station>,
    samples: Samples,
    /// Each station's, in the last cycle that was read.
    decisions: Vec<Option<Decision>>,
    notes: Notes,
    recorder: Option<Recorder>,
    armed: Option<Armed>,
    /// With the station that it fired for.
    fired: Option<(Fired, usize)>,
    log: Option<Log>,
    /// The first cycle of the first run, and of the latest.
    origin: u64,
    start: u64,
    improvements: Vec<(u32, u64)>,
}

impl Simulated<Explainer> {
    /// An engine whose cycles count from the first start.
    pub(crate) fn explained(build: &Build, wanted: Wanted) -> Result<Self, Error> {
        Self::watched(build, sim::Options::default(), |top, simulator| {
            Explainer::new(build, &top.name, simulator, wanted)
        })
    }
}

impl Explainer {
    fn new(build: &Build, top: &str, simulator: &Simulator, wanted: Wanted) -> Result<Self, Error> {
        let mut tapper = Tapper::new(simulator);
        let stations = Station::all(build, &mut tapper).map_err(Error::device)?;
        let notes = Notes::of(&stations);
        let armed = wanted.trigger.zip(wanted.waveform).map(|(trigger, wave)| {
            Armed::new(
                trigger,
                simulator,
                &format!("{}_{top}", wave.prefix),
                &notes,
            )
        });
        let armed = armed.transpose().map_err(Error::device)?;
        let open = |options| Recorder::explained(simulator, options, &notes.notes);
        let mut recorder = (wanted.waveform.map(open).transpose()).map_err(Error::device)?;
        if let Some(recorder) = &mut recorder {
            recorder.set_origin(u64::MAX);
            if let Some(armed) = &armed {
                recorder.arm(armed.trigger.before);
            }
        }
        let log = wanted.decisions.map(Log::create).transpose();
        Ok(Self {
            numbers: Vec::new(),
            progress: Progress::new(simulator).map_err(Error::device)?,
            done: simulator.find("done_o").map_err(Error::device)?,
            decisions: vec![None; stations.len()],
            stations,
            samples: tapper.finish(),
            notes,
            recorder,
            armed,
            fired: None,
            log: log.map_err(|cause| Error::Device(cause.into()))?,
            origin: u64::MAX,
            start: 0,
            improvements: Vec::new(),
        })
    }

    /// Puts the files in place. A trigger that never fired leaves no waveform.
    pub fn finish(mut self, finished: u32) -> Written {
        let mut written = Written::default();
        if let Some(mut log) = self.log {
            log.stop(finished);
            written.decisions = (log.finish().map_err(|cause| written.failures.push(cause))).ok();
        }
        let Some(mut recorder) = self.recorder.take() else {
            return written;
        };
        if let Some(armed) = self.armed.filter(|_| recorder.failure().is_none()) {
            written.failures.push(format!(
                "the trigger `{}` never fired, so no waveform was written; the run \
                 ended before iteration {finished}",
                armed.trigger.expression
            ));
            return written;
        }
        let station = self.fired.as_ref().map_or(0, |fired| fired.1);
        recorder.feature("shell", vec!["shell.control.state_name".into()]);
        for (title, paths) in self.notes.featured(station) {
            recorder.feature(&format!("{}: {title}", self.stations[station].scope), paths);
        }
        let cycles = recorder.finish();
        written.cycles = (cycles.map_err(|cause| written.failures.push(cause.to_string()))).ok();
        written.fired = self.fired.map(|(fired, _)| fired);
        written
    }

    fn is_trigger_far(&self) -> bool {
        self.armed.as_ref().is_some_and(|armed| armed.is_far)
    }

    /// The cycles from this one on in which the stations need not be read.
    fn idle_cycles(&self, simulator: &Simulator) -> u64 {
        match (&self.log, &self.recorder) {
            (Some(_), _) => self.origin.saturating_sub(simulator.cycle()),
            _ if self.is_trigger_far() => u64::MAX,
            // A decision in the window's first cycle has its slots from before.
            (_, Some(recorder)) => (recorder.idle_cycles(simulator)).saturating_sub(DEPTH as u64),
            _ => u64::MAX,
        }
    }

    fn read_cycle(&mut self, simulator: &mut Simulator, new_best: bool) {
        self.samples.take(simulator);
        let (cycle, finished) = (
            simulator.cycle().saturating_sub(self.origin),
            self.progress.finished,
        );
        let at = Moment {
            simulator,
            samples: &self.samples,
            cycle,
            finished,
            numbers: &self.numbers,
        };
        for (decision, station) in self.decisions.iter_mut().zip(&self.stations) {
            *decision = station.decision(at);
        }
        let is_near = !self.is_trigger_far();
        let recorder = self.recorder.as_mut().filter(|_| is_near);
        if let Some(recorder) = recorder.filter(|it| it.idle_cycles(simulator) == 0) {
            for (note, value) in recorder.notes_mut().iter_mut().enumerate() {
                *value = self.notes.value(note, at, &self.stations, &self.decisions);
            }
            if let Some(armed) = &mut self.armed {
                let shell = Shell {
                    cycle,
                    finished,
                    new_best,
                };
                let notes = recorder.notes_mut();
                if let Some(station) = armed.test(simulator, shell, &self.decisions, notes) {
                    recorder.fire(simulator, armed.trigger.after);
                    let decision = station.and_then(|station| self.decisions[station].clone());
                    self.fired = Some((Fired { cycle, decision }, station.unwrap_or(0)));
                    self.armed = None;
                }
            }
            recorder.record(simulator);
        }
        if let Some(log) = &mut self.log {
            (self.decisions.iter_mut().filter_map(Option::take)).for_each(|it| log.push(it));
            match simulator.peek(self.done) {
                0 => log.confirm(finished),
                _ => log.stop(finished),
            }
        }
    }
}

impl Watcher for Explainer {
    const PACE: u64 = 1 << 16;

    fn clock(
        &mut self,
        simulator: &mut Simulator,
        cycles: u64,
        until: Option<Probe>,
    ) -> Result<(), Error> {
        let mut left = cycles;
        while left > 0 && until.is_none_or(|probe| simulator.peek(probe) == 0) {
            let new_best = self.progress.look(simulator);
            if new_best {
                let cycle = simulator.cycle() - self.start;
                self.improvements.push((self.progress.finished, cycle));
            }
            if let Some(armed) = &mut self.armed {
                armed.foresee(self.progress.finished);
            }
            let idle = self.idle_cycles(simulator);
            if idle > 0 && until == Some(self.done) {
                left -= self.progress.skip(simulator, idle.min(left));
                continue;
            } else if idle == 0 {
                self.read_cycle(simulator, new_best);
            }
            simulator.step();
            left -= 1;
        }
        Ok(())
    }

    fn starting(&mut self, cycle: u64) {
        (self.origin, self.start) = (self.origin.min(cycle), cycle);
        if let Some(recorder) = &mut self.recorder {
            recorder.set_origin(self.origin);
        }
    }

    fn take_improvements(&mut self) -> Vec<(u32, u64)> {
        std::mem::take(&mut self.improvements)
    }
}
