//! A run of the CPU path.

use std::sync::atomic::AtomicBool;
use std::sync::{Arc, OnceLock};

use super::{Cpu, Failure, Task, Work, latest, one_based, spelt, thinned};
use crate::study::measures::Measure;
use crate::study::store::Finding;
use paco_opt::job::solve::{Account, FunctionTask, Instance, Settings, ToursTask};
use paco_opt::local::Method;
use paco_opt::measure::{max_peak_ratio, non_dominated};
use paco_opt::problem::function::{Function, Variable};
use paco_opt::run::Budget;
use paco_opt::search::Score;
use paco_opt::search::function::Points;

impl Task {
    /// Fails unless the problem's program still gives the values of a stored run. Its files'
    /// fingerprint cannot tell, as it may import or open others.
    pub(in crate::study) fn confirm(
        &self,
        stored: &Finding,
        interrupt: &Arc<AtomicBool>,
    ) -> Result<(), Failure> {
        let Work::Function {
            function,
            program: Some(program),
            ..
        } = &*self.work
        else {
            return Ok(());
        };
        let mut program = program.clone();
        program.interrupt = Some(interrupt.clone());
        let space = Points::new(program.compute(function.clone())?);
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
        let unjudged = &cpu.unjudged;
        let local_search = self.local_search()?;
        let mut settings = Settings {
            algorithm: Some(cpu.name.clone()).filter(|name| name != "default"),
            set: self.without(&["local_search"]),
            budget: if is_trial {
                Budget::evaluations(1)
            } else {
                self.budget
            },
            optima: cpu.wants_optima,
            interrupt: Some(interrupt.clone()),
            ..Settings::new(seed)
        };
        match &*self.work {
            Work::Tours(judged) => {
                let mut task = ToursTask::new([&judged[..], unjudged].concat());
                task.local_search = local_search;
                let solved = task.solve(&settings)?;
                let finding = Finding::of(&solved.account, Some(solved.local_search));
                let mut points = solved.front.points();
                (points.iter_mut()).for_each(|point| point.truncate(judged.len()));
                Ok(finding.with_front(&points))
            }
            _ if !unjudged.is_empty() => Err("unjudged is for tours with several files".into()),
            Work::Permutation(instance, watched) => {
                let instance = Instance {
                    local_search,
                    ..instance.clone()
                };
                solve_permutation(&instance, watched, &settings)
            }
            _ if local_search.is_some() => Err("local_search is for tours and assignments".into()),
            Work::Allocation(task) => {
                let solved = task.solve(&settings)?;
                Ok(Finding::of(&solved.account, None).with_front(&solved.front.points()))
            }
            Work::Antenna(task, is_per_baseline) => {
                if self.value("objectives").is_some() {
                    return Err("in a plan, the problem's per_baseline sets the objectives".into());
                } else if *is_per_baseline {
                    settings.set.push(("objectives".into(), "baselines".into()));
                }
                let solved = task.solve(&settings)?;
                let finding = Finding {
                    cost: Some(solved.cost.into()),
                    solution: solved.solution.iter().map(|&x| x.into()).collect(),
                    ..Finding::of(&solved.account, None)
                };
                Ok(match solved.front {
                    Some(front) => finding.with_front(&front.points()),
                    None => finding,
                })
            }
            Work::Function {
                function,
                peaks,
                program,
            } => {
                let complaint = Arc::new(OnceLock::new());
                let function = match program.clone() {
                    None => function.clone(),
                    Some(_) if is_trial => {
                        function.clone().computed_by(|_, values| values.fill(0.0))
                    }
                    Some(mut program) => {
                        program.interrupt = Some(interrupt.clone());
                        let first = complaint.clone();
                        program.listener =
                            Some(Arc::new(move |text| _ = first.set(text.to_owned())));
                        program.compute(function.clone())?
                    }
                };
                solve_function(function, peaks, &settings, &complaint)
            }
        }
    }
}

fn solve_permutation(
    instance: &Instance,
    watched: &[Vec<u32>],
    settings: &Settings,
) -> Result<Finding, Failure> {
    let (solved, census) = match watched {
        [] => (instance.solve(settings)?, Vec::new()),
        _ => instance.census(settings, watched)?,
    };
    let optima = (solved.optima).map(|optima| (Measure::Solutions, optima.len() as f64));
    let account = &solved.account;
    Ok(Finding {
        cost: solved.best.score.cost(),
        solution: one_based(&solved.best.solution),
        census,
        history: thinned(latest(
            &account.history,
            &instance.schedule,
            account.iterations,
        )),
        measures: optima.into_iter().collect(),
        ..Finding::of(account, Some(solved.local_search))
    })
}

/// `complaint` gets the first thing that goes wrong with a program.
fn solve_function(
    function: Function,
    peaks: &[Vec<f64>],
    settings: &Settings,
    complaint: &OnceLock<String>,
) -> Result<Finding, Failure> {
    let task = FunctionTask::new(function);
    let solved = task.solve(settings)?;
    if let Some(cause) = complaint.get().filter(|_| solved.best.score.is_failed()) {
        return Err(format!("no point had a value; first, {cause}").into());
    }
    let mut finding = Finding::of(&solved.account, None);
    if solved.replayed.is_some() {
        let held = Points::witnesses([&solved.best].into_iter().chain(&solved.members));
        finding.witnesses = held.into_iter().cloned().collect();
    }
    if solved.failures > 0 {
        (finding.measures).push((Measure::FailedPoints, solved.failures as f64));
    }
    if task.function.goals().len() > 1 {
        let members = solved.solutions.iter().flatten();
        let feasible = members.filter(|member| member.score.is_feasible());
        let points: Vec<_> = feasible.map(|member| member.score.costs.to_vec()).collect();
        return Ok(finding.with_front(&points));
    }
    finding.cost = solved.best.score.cost();
    finding.solution = solved.best.solution.iter().map(|&x| x.into()).collect();
    if let Some(optima) = &solved.solutions {
        (finding.measures).push((Measure::Solutions, optima.len() as f64));
    }
    let members: Vec<_> = solved.members.iter().map(|at| &at.solution).collect();
    let ranges: Vec<_> = (task.function.variables().iter())
        .map(Variable::range)
        .collect();
    if let Ok(ratio) = max_peak_ratio(&members, peaks, &ranges) {
        finding.measures.push((Measure::MaxPeakRatio, ratio));
    }
    Ok(finding)
}

impl Finding {
    fn of(account: &Account, local_search: Option<Method>) -> Self {
        Self {
            parameters: spelt(&account.parameters, local_search),
            cost: None,
            solution: Vec::new(),
            iterations: account.iterations,
            evaluations: account.evaluations,
            stop: account.stop,
            seconds: account.seconds,
            seconds_to_best: account.seconds_to_best,
            history: thinned(&account.history),
            front: Vec::new(),
            census: Vec::new(),
            measures: Vec::new(),
            witnesses: Vec::new(),
        }
    }

    fn with_front(mut self, points: &[Vec<f64>]) -> Self {
        let best = non_dominated(points).into_iter();
        self.front = best.map(|index| points[index].clone()).collect();
        (self.measures).push((Measure::Solutions, self.front.len() as f64));
        self
    }
}
