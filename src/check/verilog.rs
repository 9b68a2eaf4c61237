//! A check against Icarus or Verilator from its start to its coverage.

use super::bench::{Bench, core_of};
use super::{Coverage, Toggles, exercises};
use crate::cosim::{self, Tool};
use crate::host::{Driver, Error};
use crate::job::hardware::{Bus, Core};
use crate::rule::Build;
use crate::sim::wave::{self, Recorder};
use paco_opt::run::Observer;

/// A check that has not begun.
pub(crate) struct VerilogCheck<'a> {
    pub tool: Tool,
    pub options: &'a cosim::Options,
    pub waveform: Option<&'a wave::Options>,
}

/// A check that has ended, at a difference or not.
pub(crate) struct Checked<T> {
    pub result: Result<T, Error>,
    pub compared: u64,
    pub recorder: Option<Recorder>,
    pub coverage: Coverage,
}

/// The first cycle of each part of a simulation, with its name.
pub(super) type Phases = Vec<(u64, &'static str)>;

impl VerilogCheck<'_> {
    /// Makes `run`, and then the exercises, until `observer` ends either. It goes on seeing the
    /// run's last progress.
    pub fn of<T>(
        &self,
        build: &Build,
        run: impl FnOnce(&mut Driver<&mut Bench>, Observer) -> Result<T, Error>,
        observer: Observer,
    ) -> Result<Checked<T>, Error> {
        let mut core = core_of(build, self.options)?;
        // An access takes thousands of cycles on a serial link. So the link has a simulation of
        // its own, and the engine behind it is driven directly.
        let mut link = None;
        if let Bus::Uart(_) = core.bus {
            let checked = self.simulate(&core, "engine.", |bench, phases| {
                exercises::link(bench, self.tool, phases)
            })?;
            if let Err(error) = checked.result {
                return Ok(Checked {
                    result: Err(error),
                    compared: checked.compared,
                    recorder: checked.recorder,
                    coverage: checked.coverage,
                });
            }
            (link, core.bus) = (Some((checked.compared, checked.coverage)), Bus::Native);
        }
        let mut checked = self.simulate(&core, "", |bench, phases| {
            exercises::want(bench);
            phases.push((0, "the run"));
            let (mut last, mut is_ended) = (None, false);
            let result = run(&mut Driver::connect(&mut *bench)?, &mut |progress| {
                let flow = observer(progress);
                (last, is_ended) = (Some(*progress), flow.is_break());
                flow
            })?;
            if !self.options.run_only && !is_ended {
                let mut may_go_on = || last.is_none_or(|last| observer(&last).is_continue());
                exercises::run(bench, self.tool, phases, &mut may_go_on)?;
            }
            Ok(result)
        })?;
        if let Some((compared, coverage)) = link {
            checked.compared += compared;
            checked.coverage.add_link(coverage);
        }
        Ok(checked)
    }

    /// The signals below `elsewhere`, if that is not empty, count for another simulation's toggles.
    fn simulate<T>(
        &self,
        core: &Core,
        elsewhere: &str,
        drive: impl FnOnce(&mut Bench, &mut Phases) -> Result<T, Error>,
    ) -> Result<Checked<T>, Error> {
        let mut bench = Bench::start(self.tool, core, self.options)?;
        if let Some(waveform) = self.waveform {
            bench.pins.lockstep.record_both(waveform)?;
        }
        let mut phases = vec![(0, "the first reset")];
        let result = bench.reset().and_then(|()| drive(&mut bench, &mut phases));
        let result = bench.catch_up().and(result);
        let lockstep = &mut bench.pins.lockstep;
        let mut coverage = Coverage {
            bus: core.bus.name(),
            cycles: lockstep.cycles(),
            during: None,
            goals: Vec::new(),
            toggles: Toggles::default(),
            ports_only: self.options.ports_only,
            absent: lockstep.absent().into(),
            files: lockstep.inventory().cloned(),
        };
        if result.is_ok() {
            coverage.goals = bench.pins.tally.shares();
            coverage.toggles =
                lockstep.toggles(|path| elsewhere.is_empty() || !path.starts_with(elsewhere));
        } else {
            let phase = phases.iter().rfind(|(first, _)| *first <= coverage.cycles);
            coverage.during = phase.map(|&(_, name)| name);
        }
        Ok(Checked {
            result,
            compared: lockstep.compared(),
            recorder: lockstep.recorder.take(),
            coverage,
        })
    }
}
