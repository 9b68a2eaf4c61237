//! A job on an engine that is there already: a board on a serial port, or a core in the fabric.

use super::{EngineChoice, EngineSolved, Job, Observer, Prepared, Verdict};
use crate::check::BoardLockstep;
use crate::host::{Device, Driver, Error};
use crate::rule::{self, Build};

/// Cycles of one lane that take a board a few seconds.
const USUAL_CYCLES: u64 = 500_000_000;
/// Cycles of one lane that the simulator follows in a moment.
const USUAL_CHECKED_CYCLES: u64 = 10_000_000;

impl Job {
    /// Runs on the engine behind `driver`. If the job names an engine, it must be that one.
    ///
    /// ```no_run
    /// use std::ops::ControlFlow;
    /// use paco::host::{Driver, Serial};
    /// use paco::job::hardware::Job;
    /// use paco::problem::Tsp;
    ///
    /// let mut board = Driver::connect(Serial::open("/dev/ttyUSB0", 3_000_000)?)?;
    /// let job = Job::new(Tsp::example().into(), 7);
    /// let report = job.run_on(&mut board, &mut |_| ControlFlow::Continue(()))?;
    /// println!("{}", report.outcome.cost);
    /// # Ok::<(), paco::host::Error>(())
    /// ```
    pub fn run_on<D: Device>(
        &self,
        driver: &mut Driver<D>,
        observer: Observer,
    ) -> Result<EngineSolved, Error> {
        self.refuse_waveform()?;
        let mut prepared = self.prepare_for(driver.build(), USUAL_CYCLES)?;
        prepared.run.expect_loss();
        prepared.run.discard_last_state();
        prepared.drive(driver, observer)
    }

    /// Runs on the engine behind `driver` and on the simulator, and compares their states and
    /// counters. Bisection finds the first iteration that differs, which a waveform then shows,
    /// and further runs narrow the fault to a lane or a table.
    pub fn check_on<D: Device>(
        &self,
        driver: &mut Driver<D>,
        observer: Observer,
    ) -> Result<Verdict, Error> {
        let build = *driver.build();
        let mut prepared = self.prepare_for(&build, USUAL_CHECKED_CYCLES)?;
        let mut lockstep = BoardLockstep::new(driver, &build, self.waveform.as_ref())?;
        let result = prepared.drive(&mut lockstep, observer);
        let verdict = Verdict::of(build, result, lockstep.compared(), None)?;
        let diagnosis = match verdict.finding {
            Ok(_) => None,
            Err(_) => lockstep.diagnose()?,
        };
        let failure = lockstep.failure;
        Ok(Verdict {
            failure,
            diagnosis,
            ..verdict
        })
    }

    fn prepare_for(&self, held: &Build, usual_cycles: u64) -> Result<Prepared, Error> {
        self.refuse_verilog()?;
        let EngineChoice {
            problem,
            max_size,
            built,
            ..
        } = self.engine;
        let named = [
            built
                .filter(|built| built != held)
                .map(|built| described(&built)),
            problem
                .filter(|&kind| kind != held.problem)
                .map(|kind| format!("an engine for {}", kind.items())),
            max_size
                .filter(|&size| size != held.size)
                .map(|size| format!("an engine of size {size}")),
        ];
        if let Some(named) = named.into_iter().flatten().next() {
            let cause = format!("the board holds {}, not {named}", described(held));
            return Err(rule::RuleError::Mismatch(cause).into());
        }
        let mut job = self.clone();
        job.engine.built = Some(*held);
        job.prepare(usual_cycles)
    }
}

fn described(build: &Build) -> String {
    format!("build {:08x} ({build})", build.identifier())
}
