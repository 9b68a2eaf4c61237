//! One case's work as a task, and the task's report as a record.

mod cpu;
mod engine;
mod target;

use std::panic::{AssertUnwindSafe, catch_unwind};
use std::path::PathBuf;
use std::sync::atomic::AtomicBool;
use std::sync::{Arc, OnceLock};

use serde_json::{Map, Value};

use super::fingerprint::Lasting;
use super::measures::Measure;
use super::store::Finding;
use crate::job::hardware::Backend;
use crate::job::{Report, Task};
use paco_opt::format::program::Program;
use paco_opt::local::Method;
use paco_opt::measure::non_dominated;
use target::Fitted;
pub(super) use target::Target;

use paco_opt::problem::{Schedule, Tsp};
use paco_opt::run::{Budget, Cost, Improvement};

/// Of improvements that are closer than this factor in evaluations, only the last is stored.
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
        };
        let check = || self.lasting.iter().try_for_each(Lasting::check);
        check()?;
        let result = catch_unwind(AssertUnwindSafe(run));
        check()?;
        match result {
            Ok(result) => result.map_err(|cause| cause.to_string()),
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
        Self {
            parameters: spelt(&statistics.parameters, report.local_search),
            cost: report.cost,
            solution: report.solution(),
            iterations: statistics.iterations,
            evaluations: statistics.evaluations,
            stop: statistics.stop,
            seconds: statistics.seconds,
            seconds_to_best: statistics.seconds_to_best,
            history: thinned(latest(&statistics.history, schedule, statistics.iterations)),
            front,
            census: Vec::new(),
            measures: Vec::from_iter(count.map(|count| (Measure::Solutions, count as f64))),
            witnesses: Vec::new(),
        }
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

fn thinned(history: &[Improvement]) -> Vec<[f64; 3]> {
    let step = |at: &Improvement| (at.evaluations as f64).log(HISTORY_STEP) as u32;
    let groups = history.chunk_by(|a, b| step(a) == step(b));
    let point = |at: &Improvement| [at.evaluations as f64, at.seconds, at.cost.real()];
    groups.filter_map(<[_]>::last).map(point).collect()
}
