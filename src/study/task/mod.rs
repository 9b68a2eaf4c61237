//! One case's work as a task, and the task's report as a record.

mod cpu;
mod engine;
mod outside;
mod target;

use std::panic::{AssertUnwindSafe, catch_unwind};
use std::path::PathBuf;
use std::sync::atomic::AtomicBool;
use std::sync::{Arc, OnceLock};

use serde_json::{Map, Value};

use super::fingerprint::Lasting;
use super::measures::Measure;
use super::outside::Outside;
use super::store::Finding;
use crate::job::hardware::Backend;
use crate::job::{Report, Task};
use paco_opt::format::program::Program;
use paco_opt::local::Method;
use paco_opt::measure::non_dominated;
use target::Fitted;
pub(super) use target::Target;

use paco_opt::problem::function::Function;
use paco_opt::problem::{Schedule, Tsp};
use paco_opt::run::{Budget, Cost, Improvement};
use paco_opt::search::function::Sample;

/// A history of up to this many improvements is stored whole.
const WHOLE_HISTORY: usize = 300;
/// In a longer one, of those that are closer than this factor in evaluations, only the last is.
const HISTORY_STEP: f64 = 1.02;

type Failure = Box<dyn std::error::Error + Send + Sync>;

/// A problem, read and ready.
pub(super) struct Work {
    /// Each run takes a copy, and adds its own settings.
    pub task: Task,
    /// A function's known optima.
    pub peaks: Vec<Vec<f64>>,
    /// What computes the function, if it does not itself. Each run starts its own copy.
    pub program: Option<Program>,
}

impl From<Task> for Work {
    fn from(task: Task) -> Self {
        Self {
            task,
            peaks: Vec::new(),
            program: None,
        }
    }
}

/// What runs.
pub(super) enum Solver {
    Cpu(Cpu),
    Outside(Outside),
    Engine {
        backend: Backend,
        verilog: Option<PathBuf>,
        target: Box<Target>,
    },
}

impl Solver {
    /// Whether it is an engine on a board that the plan names.
    pub fn has_board(&self) -> bool {
        matches!(self, Self::Engine { target, .. } if target.is_named)
    }
}

/// An algorithm of the CPU path.
pub(super) struct Cpu {
    pub name: String,
    pub wants_optima: bool,
    /// Further objectives, which the search has and the result has not.
    pub unjudged: Vec<Tsp>,
}

/// An algorithm with its parameters and budget on a problem: all of a run but its seed.
#[derive(Clone)]
pub(super) struct Workload {
    pub work: Arc<Work>,
    pub solver: Arc<Solver>,
    /// Parameters, with `local_search` and the engine's `max_size`.
    pub set: Vec<(String, String)>,
    pub budget: Budget,
    /// The cost to which an engine on a board is timed.
    pub timed_to: Option<Cost>,
    /// The cost of a success. The history keeps the improvement that reaches it.
    pub target: Option<f64>,
    /// What each run reads anew.
    pub lasting: Arc<[Lasting]>,
    /// The engine on its board, which is the same for every seed.
    pub fitted: OnceLock<Result<Option<Fitted>, String>>,
}

impl Workload {
    /// Makes a run. A panic is a failure like any other.
    pub fn perform(&self, seed: u64, interrupt: &Arc<AtomicBool>) -> Result<Finding, String> {
        let run = || match *self.solver {
            Solver::Cpu(ref cpu) => self.solve(cpu, seed, interrupt, false),
            Solver::Engine { backend, .. } => self.simulate(seed, interrupt, backend),
            Solver::Outside(ref outside) => self.supervise(outside, seed, interrupt),
        };
        let check = || self.lasting.iter().try_for_each(Lasting::check);
        check()?;
        let result = catch_unwind(AssertUnwindSafe(run));
        check()?;
        match result {
            Ok(Ok(finding)) => Ok(Finding {
                history: thinned(&finding.history, self.target),
                ..finding
            }),
            Ok(Err(cause)) => Err(cause.to_string()),
            Err(panic) => {
                let text = panic.downcast_ref::<String>().map(String::as_str);
                let text = text.or(panic.downcast_ref::<&str>().copied());
                Err(format!("paco panicked: {}", text.unwrap_or("no message")))
            }
        }
    }

    /// Sets a run up, to find what would make every seed fail. It starts no objective's program.
    pub fn check(&self) -> Result<(), String> {
        let checked = match *self.solver {
            Solver::Cpu(ref cpu) => self.solve(cpu, 0, &Arc::new(true.into()), true).map(drop),
            Solver::Outside(_) => self.judge().map(drop),
            Solver::Engine { backend, .. } => {
                self.job(0).and_then(|job| Ok(job.rehearse(backend)?))
            }
        };
        checked.map_err(|cause| cause.to_string())
    }

    fn local_search(&self) -> Result<Option<Method>, Failure> {
        Ok(self.value("local_search").map(str::parse).transpose()?)
    }

    fn value(&self, name: &str) -> Option<&str> {
        let pair = self.set.iter().find(|pair| pair.0 == name);
        pair.map(|pair| &*pair.1)
    }

    fn without(&self, names: &[&str]) -> Vec<(String, String)> {
        let others = self.set.iter().filter(|pair| !names.contains(&&*pair.0));
        others.cloned().collect()
    }
}

impl Finding {
    /// What a study keeps of a report. Only a front's first `objectives` count.
    fn of(report: &Report, schedule: &Schedule, objectives: usize) -> Self {
        let statistics = &report.statistics;
        let judged = |point: &Vec<f64>| point[..objectives].to_vec();
        let points: Vec<_> = report.front.iter().flatten().map(judged).collect();
        let best = non_dominated(&points).into_iter();
        let front: Vec<_> = best.map(|index| points[index].clone()).collect();
        let count = report.front.as_ref().map(|_| front.len()).or(report.optima);
        let history = latest(&statistics.history, schedule, statistics.iterations);
        let point = |at: &Improvement| [at.evaluations as f64, at.seconds, at.cost.real()];
        Self {
            parameters: spelt(&statistics.parameters, report.local_search),
            cost: report.cost,
            solution: report.solution(),
            iterations: statistics.iterations,
            evaluations: statistics.evaluations,
            stop: Some(statistics.stop),
            seconds: statistics.seconds,
            seconds_to_best: statistics.seconds_to_best,
            history: history.iter().map(point).collect(),
            front,
            census: Vec::new(),
            measures: Vec::from_iter(count.map(|count| (Measure::Solutions, count as f64))),
            witnesses: Vec::new(),
        }
    }
}

/// A function that a new copy of `program` computes. The first thing that goes wrong with it
/// becomes the `complaint`.
fn computed(
    program: &Program,
    shape: &Function,
    interrupt: &Arc<AtomicBool>,
    complaint: &Arc<OnceLock<String>>,
) -> Result<Function, Failure> {
    let (mut program, first) = (program.clone(), complaint.clone());
    program.interrupt = Some(interrupt.clone());
    program.listener = Some(Arc::new(move |text| _ = first.set(text.to_owned())));
    Ok(program.compute(shape.clone())?)
}

/// Fails if a program gave no value at all.
fn check_answered(best: &Sample, complaint: &OnceLock<String>) -> Result<(), Failure> {
    match complaint.get().filter(|_| best.score.is_failed()) {
        Some(cause) => Err(format!("no point had a value; first, {cause}").into()),
        None => Ok(()),
    }
}

/// Parameters as `NAME=VALUE`, with spaces between.
fn spelt(parameters: &Map<String, Value>, local_search: Option<Method>) -> String {
    let pair = |(name, value): (&String, &Value)| match value.as_str() {
        Some(text) => format!("{name}={text}"),
        None => format!("{name}={value}"),
    };
    let method = local_search.map(|method| format!("local_search={method}"));
    Vec::from_iter(parameters.iter().map(pair).chain(method)).join(" ")
}

/// The improvements of the problem as it stands at the end. Earlier costs are of other problems.
fn latest<'a>(
    history: &'a [Improvement],
    schedule: &Schedule,
    iterations: u64,
) -> &'a [Improvement] {
    let changes = schedule.after(0).map(|(due, _)| due);
    let Some(last) = changes.take_while(|&due| due < iterations).last() else {
        return history;
    };
    // The change itself adds a row, after any from the iteration before it.
    let later = history.partition_point(|at| at.iterations <= last);
    let is_repaired = history[..later]
        .last()
        .is_some_and(|at| at.iterations == last);
    &history[later - usize::from(is_repaired)..]
}

fn thinned(history: &[[f64; 3]], target: Option<f64>) -> Vec<[f64; 3]> {
    if history.len() <= WHOLE_HISTORY {
        return history.into();
    }
    // Where nothing counted the evaluations, microseconds stand in.
    let work = |at: &[f64; 3]| if at[0] > 0.0 { at[0] } else { at[1] * 1e6 };
    let step = |index: usize| work(&history[index]).log(HISTORY_STEP) as u32;
    let side = |index: usize| target.and_then(|target| history[index][2].partial_cmp(&target));
    let is_kept = |&index: &usize| {
        index + 1 == history.len()
            || step(index) != step(index + 1)
            || side(index) != side(index.saturating_sub(1))
    };
    let kept = (0..history.len()).filter(is_kept);
    kept.map(|index| history[index]).collect()
}

#[cfg(test)]
mod tests {
    #[test]
    fn a_thinned_history_keeps_the_improvement_that_reaches_the_target() {
        let history = Vec::from_iter((1..=9000).map(f64::from).map(|at| [at, 0.0, -at]));
        let kept = super::thinned(&history, Some(-7000.5));
        assert!(kept.len() < 400 && kept.last() == history.last());
        assert_eq!(kept.iter().find(|at| at[2] <= -7000.5).unwrap()[0], 7001.0);
    }
}
