//! A run of the engine.

use std::ops::ControlFlow;
use std::sync::atomic::{AtomicBool, Ordering};

use super::{Failure, Solver, Task, Work, latest, one_based, spelt, thinned};
use crate::fpga::{Family, estimate};
use crate::job::hardware::{Backend, Job};
use crate::run::{Cost, Progress};
use crate::study::measures::Measure;
use crate::study::store::Finding;
use crate::{engine, rule};

impl Task {
    pub(super) fn job(&self, seed: u64) -> Result<Job, Failure> {
        let Work::Permutation(instance, _) = &*self.work else {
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
        family: Family,
    ) -> Result<Finding, Failure> {
        let job = self.job(seed)?;
        let mut observer = |_: &Progress| match interrupt.load(Ordering::Relaxed) {
            true => ControlFlow::Break(()),
            false => ControlFlow::Continue(()),
        };
        let report = job.run(backend, &mut observer)?;
        let (outcome, mut measures) = (&report.outcome, Vec::new());
        if backend != Backend::Reference {
            measures.push((Measure::Cycles, outcome.work.cycles as f64));
        }
        // The estimate is of our netlist, which says nothing of an edited copy.
        if job.verilog.folder.is_none() {
            let counts = estimate(&*engine::top(&report.build)?, family).named();
            let kinds = Measure::ENGINE[1..].iter().copied();
            measures.extend(kinds.zip(counts.map(|count| count.1 as f64)));
        }
        let settings = rule::Settings {
            parameters: report.parameters,
            ..rule::Settings::of(&report.build)
        };
        let problem = outcome.problem.problem();
        let is_feasible = problem.violations(&outcome.solution).is_empty();
        Ok(Finding {
            parameters: spelt(&settings.named(), Some(job.local_search)),
            cost: is_feasible.then(|| Cost::scaled(outcome.cost, problem.scale())),
            solution: one_based(&outcome.solution),
            iterations: outcome.spent.iterations,
            evaluations: outcome.spent.evaluations,
            stop: outcome.stop,
            seconds: outcome.spent.seconds,
            seconds_to_best: outcome.history.last().map(|found| found.seconds),
            history: thinned(latest(
                &outcome.history,
                &job.schedule,
                outcome.spent.iterations,
            )),
            front: Vec::new(),
            census: Vec::new(),
            measures,
        })
    }
}
