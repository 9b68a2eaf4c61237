//! A run of the engine: which engine, on what back end, and what comes of it.
//!
//! ```
//! use std::ops::ControlFlow;
//! use paco::job::hardware::{Backend, Job};
//! use paco::problem::Tsp;
//! use paco::run::Budget;
//!
//! let mut job = Job::new(Tsp::example().into(), 7);
//! job.budget = Budget::iterations(5);
//! let simulated = job.run(Backend::Simulator, &mut |_| ControlFlow::Continue(()))?;
//! let expected = job.run(Backend::Reference, &mut |_| ControlFlow::Continue(()))?;
//! assert_eq!(simulated.outcome.solution, expected.outcome.solution);
//! # Ok::<(), paco::host::Error>(())
//! ```

mod board;
mod check;
mod choice;
mod export;
mod fpga;
mod prepared;
mod report;
mod usual;

use std::path::PathBuf;

pub use check::{Against, Verdict};
pub use choice::Choice;
pub use export::{Bus, Export, Vectors};
pub(crate) use fpga::Product;
use prepared::Prepared;

use crate::cosim::{self, Tool};
use crate::host::{Driver, Error, RunResult, Simulated, Verilog};
use crate::rule::{self, Build, Parameters, Reference};
use crate::sim::wave;
use paco_opt::local::Method;
use paco_opt::problem::{Permutation, Problem, Schedule};
use paco_opt::run::{Budget, Observer};

/// What makes the iterations.
#[derive(Debug, Clone, Copy, PartialEq, Eq, serde::Serialize, serde::Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Backend {
    /// The compiled simulator.
    Simulator,
    /// The rule in plain loops.
    Reference,
    /// An outside simulator, on the Verilog.
    Cosim(Tool),
}

impl Backend {
    /// Its name in a summary.
    pub fn name(self) -> &'static str {
        match self {
            Self::Simulator => "the simulator",
            Self::Reference => "the reference",
            Self::Cosim(Tool::Icarus) => "Icarus",
            Self::Cosim(Tool::Verilator) => "Verilator",
        }
    }

    /// Cycles of one lane that take it a few seconds.
    fn usual_cycles(self) -> u64 {
        match self {
            Self::Simulator | Self::Reference => 100_000_000,
            Self::Cosim(Tool::Verilator) => 5_000_000,
            Self::Cosim(Tool::Icarus) => 20_000,
        }
    }
}

/// A run of the engine.
#[derive(Debug, Clone, serde::Serialize, serde::Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Job {
    /// The problem before any change.
    pub problem: Problem,
    /// The engine and the rule's parameters.
    pub engine: Choice,
    /// The key of every random stream.
    pub seed: u64,
    /// If it is empty, 1,000 solutions for each city or facility, or what takes a few seconds;
    /// and fewer ants than usual, if even one iteration takes far longer.
    pub budget: Budget,
    /// See [`Plan::schedule`](crate::host::Plan::schedule).
    pub schedule: Schedule,
    /// See [`Plan::start`](crate::host::Plan::start).
    pub start: Option<Permutation>,
    /// See [`Plan::local_search`](crate::host::Plan::local_search).
    pub local_search: Method,
    /// See [`Plan::checkpoint`](crate::host::Plan::checkpoint).
    pub checkpoint: Option<PathBuf>,
    /// See [`Plan::history`](crate::host::Plan::history).
    pub history: bool,
    /// The reference makes this many iterations, and the back end goes on from its state.
    pub from_iteration: u64,
    /// The simulator's waveform.
    pub waveform: Option<wave::Options>,
    /// Which Verilog an outside simulator runs.
    pub verilog: cosim::Options,
}

/// What a [`Job`] gives.
#[derive(Debug, Clone)]
pub struct EngineSolved {
    /// The result and the work.
    pub outcome: RunResult,
    /// The engine.
    pub build: Build,
    /// The rule's parameters.
    pub parameters: Parameters,
    /// The time for tables, compiling and loading.
    pub setup_seconds: f64,
    /// The time that the back end ran for, and its cycles in that time.
    pub own_work: (f64, u64),
    /// The cycles in the waveform, if one was written.
    pub recorded: Option<u64>,
}

impl EngineSolved {
    /// The cycles of all lanes by what they did. `dropped` are the decisions for an iteration that
    /// was begun early and not finished.
    pub fn lane_cycles(&self) -> impl Iterator<Item = (&'static str, u64)> {
        let (mut counts, decisions) = (self.outcome.work.activities, self.outcome.decisions);
        let architecture = self.build.architecture();
        let dropped = (architecture.counts_decisions()).then(|| {
            (
                "dropped",
                std::mem::replace(&mut counts[0], decisions).saturating_sub(decisions),
            )
        });
        architecture
            .activities()
            .into_iter()
            .zip(counts)
            .chain(dropped)
    }
}

impl Job {
    /// The default engine for `problem`, with the usual budget.
    pub fn new(problem: Problem, seed: u64) -> Self {
        Self {
            problem,
            engine: Choice::default(),
            seed,
            budget: Budget::default(),
            schedule: Schedule::default(),
            start: None,
            local_search: Method::None,
            checkpoint: None,
            history: false,
            from_iteration: 0,
            waveform: None,
            verilog: cosim::Options::default(),
        }
    }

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

    /// Only Icarus and Verilator have a use for a folder of Verilog.
    fn refuse_verilog(&self) -> Result<(), Error> {
        let has_folder = self.verilog.folder.is_some();
        refuse(has_folder.then_some("only Icarus and Verilator run a folder of Verilog"))
    }

    fn refuse_waveform(&self) -> Result<(), Error> {
        let records = self.waveform.is_some();
        refuse(records.then_some("only the compiled simulator writes waveforms"))
    }
}

fn refuse(mistake: Option<&str>) -> Result<(), Error> {
    mistake.map_or(Ok(()), |cause| {
        Err(rule::Error::Parameter(cause.into()).into())
    })
}
