//! A run of the engine, in the form that `fpga build` gives it on a board.

use std::ops::ControlFlow;
use std::sync::atomic::{AtomicBool, Ordering};

use super::{Failure, Fitted, Solver, Workload, spelt};
use crate::fpga::{self, Clock};
use crate::job::hardware::{Backend, EngineSolved, Job};
use crate::job::{Report, Task};
use crate::rule::Build;
use crate::study::measures::{MISSED, Measure};
use crate::study::store::Finding;
use crate::{engine, rule};
use paco_opt::local::Method;
use paco_opt::run::{Budget, Cost, Observer, Progress};

/// The parameters that a board chooses and that change a result or the engine's size.
const SIZE: [&str; 2] = ["lanes", "neighbours"];
/// Those that only trade cycles and logic against block RAM.
const FORM: [&str; 2] = ["share", "visited_word"];

/// Gives a job's engine these parameters of a build, where the plan has not set them.
fn adopt(job: &mut Job, build: &Build, names: [&str; 2]) {
    for (name, value) in rule::Settings::of(build).named() {
        let is_free = job.engine.set.iter().all(|given| given.0 != name);
        if is_free && names.contains(&&*name) {
            job.engine.set.push((name, value.to_string()));
        }
    }
}

/// The cycles in which `job`, whose run gave `report`, reaches `target`, if it does. That run
/// stopped the engine at each improvement, which a board would not, so this makes another.
fn cycles_to(
    target: Cost,
    job: Job,
    report: &Report,
    backend: Backend,
    observer: Observer,
) -> Result<Option<u64>, Failure> {
    if report.cost.is_none_or(|cost| cost.real() > target.real()) {
        return Ok(None);
    }
    let job = Job {
        budget: Budget {
            target: Some(target),
            ..Budget::iterations(report.statistics.iterations)
        },
        history: false,
        ..job
    };
    let report = Task::Engine { job, backend }.run(observer)?;
    let solved: &EngineSolved = report.solved().expect("the engine made the run");
    let has_reached = report.cost.is_some_and(|cost| cost.real() <= target.real());
    Ok(has_reached.then_some(solved.outcome.work.cycles))
}

impl Workload {
    /// The job of the very engine whose resources the study reports.
    pub(super) fn job(&self, seed: u64) -> Result<Job, Failure> {
        let mut job = self.unfitted_job(seed)?;
        if let Some(fitted) = self.fitted()? {
            adopt(&mut job, &fitted.build, SIZE);
            adopt(&mut job, &fitted.build, FORM);
        }
        Ok(job)
    }

    fn fitted(&self) -> Result<Option<Fitted>, String> {
        let fit = || self.fit().map_err(|cause| cause.to_string());
        self.fitted.get_or_init(fit).clone()
    }

    /// `None` for a folder of Verilog, of which our netlist says nothing.
    fn fit(&self) -> Result<Option<Fitted>, Failure> {
        let Solver::Engine {
            verilog: None,
            target,
            ..
        } = &*self.solver
        else {
            return Ok(None);
        };
        let (mut job, board) = (self.unfitted_job(0)?, &target.board);
        let prepared = job.prepare(1)?;
        if !target.is_named {
            adopt(&mut job, &prepared.build, SIZE);
        }
        let clock = Clock::at_most(board, board.clock_mhz, board.baud)?;
        let (build, resources, fits) =
            match job.engine.plan(Some(prepared.run.needs()?), board, clock) {
                Ok(plan) => (plan.build, plan.estimate, true),
                // A sweep shows where the chip ends, so an engine that is too large still runs.
                Err(fpga::Error::DoesNotFit(_)) => {
                    let linked = engine::linked(&prepared.build, clock.clocks_per_bit)?;
                    let resources = fpga::estimate(&*fpga::pins(&linked, board)?, board.family);
                    (prepared.build, resources, false)
                }
                Err(cause) => return Err(cause.into()),
            };
        Ok(Some(Fitted {
            build,
            resources,
            fits,
            clock_mhz: target.is_named.then_some(clock.mhz),
        }))
    }

    fn unfitted_job(&self, seed: u64) -> Result<Job, Failure> {
        let Task::Permutation {
            problem: instance, ..
        } = &self.work.task
        else {
            return Err("the engine solves tours and assignments with one objective".into());
        };
        let mut job = Job {
            budget: self.budget,
            schedule: instance.schedule.clone(),
            local_search: self.local_search()?.unwrap_or_default(),
            history: true,
            ..Job::new(instance.problem.clone(), seed)
        };
        job.engine.set = self.without(&["local_search", "max_size"]);
        let max_size = self.value("max_size").map(str::parse).transpose();
        job.engine.max_size = max_size.map_err(|_| "max_size must be a whole number")?;
        if let Solver::Engine { verilog, .. } = &*self.solver {
            job.verilog.folder.clone_from(verilog);
        }
        Ok(job)
    }

    pub(super) fn simulate(
        &self,
        seed: u64,
        interrupt: &AtomicBool,
        backend: Backend,
    ) -> Result<Finding, Failure> {
        let job = self.job(seed)?;
        let mut observer = |_: &Progress| match interrupt.load(Ordering::Relaxed) {
            true => ControlFlow::Break(()),
            false => ControlFlow::Continue(()),
        };
        let schedule = job.schedule.clone();
        let report = Task::Engine {
            job: job.clone(),
            backend,
        }
        .run(&mut observer)?;
        let solved: &EngineSolved = report.solved().expect("the engine made the run");
        let mut measures = Vec::new();
        if backend != Backend::Reference {
            measures.push((Measure::Cycles, solved.outcome.work.cycles as f64));
        }
        if let Some(fitted) = self.fitted()? {
            let kinds = Measure::ENGINE[1..].iter().copied();
            measures.extend(kinds.zip(fitted.resources.named().map(|count| count.1 as f64)));
            measures.push((Measure::Fits, fitted.fits.into()));
            if let Some(mhz) = fitted.clock_mhz {
                measures.push((Measure::Lanes, fitted.build.lanes.into()));
                measures.push((Measure::ClockMhz, mhz));
                // The reference has no cycles, and the host's own search takes none.
                let has_time = backend != Backend::Reference && job.local_search == Method::None;
                if let Some(target) = self.timed_to.filter(|_| fitted.fits && has_time) {
                    let cycles = cycles_to(target, job, &report, backend, &mut observer)?;
                    let seconds = cycles.map_or(MISSED, |cycles| cycles as f64 / (mhz * 1e6));
                    measures.push((Measure::BoardSecondsToTarget, seconds));
                }
            }
        }
        let settings = rule::Settings {
            parameters: solved.parameters,
            ..rule::Settings::of(&solved.build)
        };
        Ok(Finding {
            parameters: spelt(&settings.named(), report.local_search),
            measures,
            ..Finding::of(&report, &schedule, 1)
        })
    }
}
