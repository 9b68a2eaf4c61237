//! Runs a job on a back end.

use super::{Backend, EngineSolved, Job, Observer, Prepared, refuse};
use crate::cosim;
use crate::host::{Driver, Error, Simulated, Verilog};
use crate::rule::Reference;
use crate::sim::explain::{Numbered, Wanted};

impl Job {
    /// Runs it.
    pub fn run(&self, backend: Backend, observer: Observer) -> Result<EngineSolved, Error> {
        let counts_in_vain = backend == Backend::Reference && self.budget.cycles.is_some();
        refuse(counts_in_vain.then_some("the reference has no cycles to count"))?;
        if backend != Backend::Simulator {
            self.refuse_waveform()?;
        }
        let is_vain = self.trigger.is_some() && self.waveform.is_none();
        refuse(is_vain.then_some("a trigger needs a waveform to record"))?;
        if !matches!(backend, Backend::Cosim(_)) {
            self.refuse_verilog()?;
        }
        let mut prepared = self.prepare(backend.usual_cycles())?;
        let build = prepared.build;
        let is_explained = self.history || self.waveform.is_some() || self.decisions.is_some();
        match backend {
            Backend::Reference => {
                let mut reference = Reference::new(prepared.run.instance(), self.seed);
                prepared.drive(&mut reference, observer)
            }
            Backend::Cosim(tool) => {
                self.refuse_long_run(&build, backend.usual_cycles())?;
                let device = Verilog::start(tool, &build, &self.verilog)?;
                prepared.run.expect_loss();
                prepared.drive(&mut Driver::connect(device)?, observer)
            }
            Backend::Simulator if is_explained => self.explain(prepared, observer),
            Backend::Simulator => {
                prepared.drive(&mut Driver::connect(Simulated::new(&build)?)?, observer)
            }
        }
    }

    /// Runs on the simulator while something looks at its cycles.
    fn explain(&self, mut prepared: Prepared, observer: Observer) -> Result<EngineSolved, Error> {
        let wanted = Wanted {
            waveform: self.waveform.as_ref(),
            trigger: self.trigger.as_ref(),
            decisions: self.decisions.as_deref(),
        };
        let device = Simulated::explained(&prepared.build, wanted)?;
        let mut colony = Numbered::new(device, &self.problem, &self.schedule)?;
        let mut solved = prepared.drive(&mut colony, observer)?;
        let finished = solved.outcome.spent.iterations as u32;
        let written = colony.driver.device.watcher.finish(finished);
        let failures = solved.outcome.failure.into_iter().chain(written.failures);
        solved.outcome.failure = failures.reduce(|first, second| format!("{first}; {second}"));
        (solved.recorded, solved.fired) = (written.cycles, written.fired);
        solved.logged = written.decisions;
        Ok(solved)
    }

    /// Finds what would make a run on `backend` fail with any seed.
    pub(crate) fn rehearse(&self, backend: Backend) -> Result<(), Error> {
        let Prepared { run, build, .. } = self.prepare(1)?;
        let Backend::Cosim(tool) = backend else {
            return Ok(());
        };
        if self.verilog.folder.is_none() {
            let mut needed = cosim::programs().into_iter().filter(|at| at.tool == tool);
            let found = needed.try_for_each(|program| program.path.map(drop));
            return Ok(found.map_err(cosim::Error::from)?);
        }
        let driver = Driver::connect(Verilog::start(tool, &build, &self.verilog)?)?;
        Ok((driver.build()).admits(run.needs()?, run.instance().parameters())?)
    }
}
