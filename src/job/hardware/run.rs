//! Runs a job on a back end.

use super::{Backend, EngineSolved, Job, Observer, Prepared, refuse};
use crate::cosim;
use crate::host::{Driver, Error, Simulated, Verilog};
use crate::rule::Reference;

impl Job {
    /// Runs it.
    pub fn run(&self, backend: Backend, observer: Observer) -> Result<EngineSolved, Error> {
        let counts_in_vain = backend == Backend::Reference && self.budget.cycles.is_some();
        refuse(counts_in_vain.then_some("the reference has no cycles to count"))?;
        if backend != Backend::Simulator {
            self.refuse_waveform()?;
        }
        if !matches!(backend, Backend::Cosim(_)) {
            self.refuse_verilog()?;
        }
        let mut prepared = self.prepare(backend.usual_cycles())?;
        let build = prepared.build;
        match (backend, &self.waveform) {
            (Backend::Reference, _) => {
                let mut reference = Reference::new(prepared.run.instance(), self.seed);
                prepared.drive(&mut reference, observer)
            }
            (Backend::Cosim(tool), _) => {
                self.refuse_long_run(&build, backend.usual_cycles())?;
                let device = Verilog::start(tool, &build, &self.verilog)?;
                prepared.run.expect_loss();
                prepared.drive(&mut Driver::connect(device)?, observer)
            }
            (Backend::Simulator, None) => {
                prepared.drive(&mut Driver::connect(Simulated::new(&build)?)?, observer)
            }
            (Backend::Simulator, Some(waveform)) => {
                let mut driver = Driver::connect(Simulated::recording(&build, waveform)?)?;
                let mut report = prepared.drive(&mut driver, observer)?;
                match driver.device.watcher.finish() {
                    Ok(cycles) => report.recorded = Some(cycles),
                    Err(error) => report.outcome.failure = Some(error.to_string()),
                }
                Ok(report)
            }
        }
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
