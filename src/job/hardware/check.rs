//! A job on the simulator, compared with something else as it runs.

use std::sync::Arc;

use super::{EngineSolved, Job, Observer, Prepared, refuse};
use crate::check::lockstep::{self, Lockstep};
use crate::check::{Coverage, Diagnosis, Difference, Traced, VerilogCheck};
use crate::cosim::Tool;
use crate::host::{Driver, Error, Simulated};
use crate::rule::Build;
use crate::sim::wave::Recorder;
use paco_rtl::rtl::Module;
use paco_rtl::sim::Simulator;

/// What the simulator is compared with.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Against {
    /// The reference: every decision, every cost, and the state after every iteration.
    Reference,
    /// An outside simulator on the Verilog: every port and register in every cycle, in the run
    /// and then in exercises of all that the engine can do.
    Cosim(Tool),
}

impl Against {
    /// Cycles of one lane whose comparison takes a few seconds.
    fn usual_cycles(self) -> u64 {
        match self {
            Self::Reference => 10_000_000,
            Self::Cosim(Tool::Verilator) => 200_000,
            Self::Cosim(Tool::Icarus) => 10_000,
        }
    }
}

/// What a check found.
#[derive(Debug, Clone)]
pub struct Verdict {
    /// The engine.
    pub build: Build,
    /// The values that were found equal.
    pub compared: u64,
    /// The run if all were equal, and otherwise the first that was not.
    pub finding: Result<EngineSolved, Difference>,
    /// Why the waveform was not written.
    pub failure: Option<String>,
    /// How far a check against Icarus or Verilator reached.
    pub coverage: Option<Coverage>,
    /// Where the fault lies, if a board differs and still takes commands.
    pub diagnosis: Option<Diagnosis>,
}

impl Job {
    /// Runs on the simulator and on something else. A waveform counts its cycles from the reset,
    /// as a [`Difference`] does, and ends shortly after the first one.
    pub fn check(&self, against: Against, observer: Observer) -> Result<Verdict, Error> {
        self.refuse_explaining()?;
        let mut prepared = self.prepare(against.usual_cycles())?;
        let build = prepared.build;
        match against {
            Against::Reference => {
                self.refuse_verilog()?;
                let mut traced = Traced::new(&build, self.waveform.as_ref())?;
                let result = prepared.drive(&mut traced, observer);
                Verdict::of(build, result, traced.compared(), traced.into_recorder())
            }
            Against::Cosim(tool) => {
                self.refuse_long_run(&build, against.usual_cycles())?;
                let check = VerilogCheck {
                    tool,
                    options: &self.verilog,
                    waveform: self.waveform.as_ref(),
                };
                let checked = check.of(
                    &build,
                    |driver, observer| prepared.drive(driver, observer),
                    observer,
                )?;
                Ok(Verdict {
                    coverage: Some(checked.coverage),
                    ..Verdict::of(build, checked.result, checked.compared, checked.recorder)?
                })
            }
        }
    }

    /// Runs over the bus of the simulator, which what `start` gives follows.
    pub(super) fn follow(
        &self,
        mut prepared: Prepared,
        observer: Observer,
        start: impl FnOnce(&Arc<Module>, &mut Simulator) -> Result<Lockstep, lockstep::Error>,
    ) -> Result<Verdict, Error> {
        let build = prepared.build;
        let mut device = Simulated::watched(&build, Default::default(), |top, simulator| {
            let mut lockstep = start(top, simulator)?;
            if let Some(options) = &self.waveform {
                lockstep.record(options)?;
            }
            Ok(lockstep)
        })?;
        let result = Driver::connect(&mut device)
            .and_then(|mut driver| prepared.drive(&mut driver, observer));
        let lockstep = &mut device.watcher;
        let caught_up = lockstep.catch_up(&mut device.simulator);
        let result = caught_up.map_err(Error::from).and(result);
        Verdict::of(build, result, lockstep.compared(), lockstep.recorder.take())
    }
}

impl Verdict {
    /// Tells a difference from other errors, and finishes the waveform.
    pub(super) fn of(
        build: Build,
        result: Result<EngineSolved, Error>,
        compared: u64,
        recorder: Option<Recorder>,
    ) -> Result<Self, Error> {
        let finding = match result {
            Ok(report) => Ok(report),
            Err(error) => Err(Difference::behind(&error).cloned().ok_or(error)?),
        };
        let (recorded, failure) = match recorder.map(Recorder::finish).transpose() {
            Ok(recorded) => (recorded, None),
            Err(error) => (None, Some(error.to_string())),
        };
        refuse((compared == 0 && finding.is_ok()).then_some(
            "nothing was compared, as the budget was reached before the first iteration",
        ))?;
        let finding = finding.map(|report| EngineSolved { recorded, ..report });
        Ok(Self {
            build,
            compared,
            finding,
            failure,
            coverage: None,
            diagnosis: None,
        })
    }
}
