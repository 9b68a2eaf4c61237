//! A run of the CPU path.

use std::ops::ControlFlow;
use std::sync::atomic::AtomicBool;
use std::sync::{Arc, OnceLock};

use super::{Cpu, Failure, Workload, check_answered, computed};
use crate::job::Task;
use crate::study::measures::Measure;
use crate::study::store::Finding;
use paco_opt::job::solve::{FunctionSolved, Settings, Solved};
use paco_opt::measure::max_peak_ratio;
use paco_opt::problem::Schedule;
use paco_opt::problem::function::{Function, Variable};
use paco_opt::run::Budget;
use paco_opt::search::function::Points;

impl Workload {
    /// Fails unless the problem's program still gives the values of a stored run. Its files'
    /// fingerprint cannot tell, as it may import or open others.
    pub(in crate::study) fn confirm(
        &self,
        stored: &Finding,
        interrupt: &Arc<AtomicBool>,
    ) -> Result<(), Failure> {
        let (Task::Function { problem, .. }, Some(program)) = (&self.work.task, &self.work.program)
        else {
            return Ok(());
        };
        let mut program = program.clone();
        program.interrupt = Some(interrupt.clone());
        let space = Points::new(program.compute(problem.function.clone())?);
        let witnesses: Vec<_> = stored.witnesses.iter().collect();
        Ok(space.confirm("the study's folder", &witnesses, &|| false)?)
    }

    /// A trial ends after one evaluation.
    pub(super) fn solve(
        &self,
        cpu: &Cpu,
        seed: u64,
        interrupt: &Arc<AtomicBool>,
        is_trial: bool,
    ) -> Result<Finding, Failure> {
        let (mut task, local_search) = (self.work.task.clone(), self.local_search()?);
        let objectives = task.outline().goals.len();
        if let Some(settings) = task.settings_mut() {
            *settings = Settings {
                algorithm: Some(cpu.name.clone()).filter(|name| name != "default"),
                set: [self.without(&["local_search"]), settings.set.clone()].concat(),
                budget: if is_trial {
                    Budget::evaluations(1)
                } else {
                    self.budget
                },
                optima: cpu.wants_optima,
                interrupt: Some(interrupt.clone()),
                ..Settings::new(seed)
            };
        }
        let complaint = Arc::new(OnceLock::new());
        let mut schedule = Schedule::default();
        match (&mut task, self.work.program.clone()) {
            (Task::Tours { problem, .. }, _) => {
                problem.objectives.extend_from_slice(&cpu.unjudged);
                problem.local_search = local_search;
            }
            _ if !cpu.unjudged.is_empty() => {
                return Err("unjudged is for tours with several files".into());
            }
            (Task::Permutation { problem, .. }, _) => {
                problem.local_search = local_search;
                schedule.clone_from(&problem.schedule);
            }
            _ if local_search.is_some() => {
                return Err("local_search is for tours and assignments".into());
            }
            (Task::Antenna { .. }, _) if self.value("objectives").is_some() => {
                return Err("in a plan, the problem's per_baseline sets the objectives".into());
            }
            (Task::Function { problem, .. }, Some(_)) if is_trial => {
                problem.function =
                    (problem.function.clone()).computed_by(|_, values| values.fill(0.0));
            }
            (Task::Function { problem, .. }, Some(program)) => {
                problem.function = computed(&program, &problem.function, interrupt, &complaint)?;
            }
            _ => {}
        }
        let report = task.run(&mut |_| ControlFlow::Continue(()))?;
        let mut finding = Finding::of(&report, &schedule, objectives);
        if let Some(solved) = report.solved::<Solved>() {
            finding.census.clone_from(&solved.census);
        }
        if let (Task::Function { problem, .. }, Some(solved)) =
            (&task, report.solved::<FunctionSolved>())
        {
            check_answered(&solved.best, &complaint)?;
            finding.measure_function(&problem.function, solved, &self.work.peaks);
        }
        Ok(finding)
    }
}

impl Finding {
    fn measure_function(
        &mut self,
        function: &Function,
        solved: &FunctionSolved,
        peaks: &[Vec<f64>],
    ) {
        if solved.replayed.is_some() {
            let held = Points::witnesses([&solved.best].into_iter().chain(&solved.members));
            self.witnesses = held.into_iter().cloned().collect();
        }
        if solved.failures > 0 {
            (self.measures).insert(0, (Measure::FailedPoints, solved.failures as f64));
        }
        let members: Vec<_> = solved.members.iter().map(|at| &at.solution).collect();
        let ranges: Vec<_> = function.variables().iter().map(Variable::range).collect();
        if function.goals().len() == 1
            && let Ok(ratio) = max_peak_ratio(&members, peaks, &ranges)
        {
            self.measures.push((Measure::MaxPeakRatio, ratio));
        }
    }
}
