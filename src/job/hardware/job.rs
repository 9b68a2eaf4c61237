//! A run of the engine as data, and what it gives.

use std::path::PathBuf;

use super::EngineChoice;
use crate::cosim::{self, Tool};
use crate::host::{Error, RunResult};
use crate::rule::{self, Build, RuleParameters};
use crate::sim::explain::{Fired, Trigger};
use crate::sim::wave;
use paco_opt::local::Method;
use paco_opt::problem::{Permutation, Problem, Schedule};
use paco_opt::run::Budget;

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
    pub(super) fn usual_cycles(self) -> u64 {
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
    pub engine: EngineChoice,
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
    /// Narrows the waveform's window to the cycles around the first in which this holds.
    #[serde(default)]
    pub trigger: Option<Trigger>,
    /// Where the simulator writes a row of CSV for each decision.
    #[serde(default)]
    pub decisions: Option<PathBuf>,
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
    pub parameters: RuleParameters,
    /// The time for tables, compiling and loading.
    pub setup_seconds: f64,
    /// The time that the back end ran for, and its cycles in that time.
    pub own_work: (f64, u64),
    /// The cycles in the waveform, if one was written.
    pub recorded: Option<u64>,
    /// Where the trigger fired.
    pub fired: Option<Fired>,
    /// The rows in the log of decisions, if one was written.
    pub logged: Option<u64>,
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
            engine: EngineChoice::default(),
            seed,
            budget: Budget::default(),
            schedule: Schedule::default(),
            start: None,
            local_search: Method::None,
            checkpoint: None,
            history: false,
            from_iteration: 0,
            waveform: None,
            trigger: None,
            decisions: None,
            verilog: cosim::Options::default(),
        }
    }

    /// Only Icarus and Verilator have a use for a folder of Verilog.
    pub(super) fn refuse_verilog(&self) -> Result<(), Error> {
        let has_folder = self.verilog.folder.is_some();
        refuse(has_folder.then_some("only Icarus and Verilator run a folder of Verilog"))
    }

    pub(super) fn refuse_waveform(&self) -> Result<(), Error> {
        self.refuse_explaining()?;
        let records = self.waveform.is_some();
        refuse(records.then_some("only the compiled simulator writes waveforms"))
    }

    /// Triggers and decisions need a plain run on the simulator.
    pub(super) fn refuse_explaining(&self) -> Result<(), Error> {
        let explains = self.trigger.is_some() || self.decisions.is_some();
        refuse(
            explains.then_some(
                "only a run on the compiled simulator takes a trigger or logs decisions",
            ),
        )
    }
}

pub(super) fn refuse(mistake: Option<&str>) -> Result<(), Error> {
    mistake.map_or(Ok(()), |cause| {
        Err(rule::RuleError::Parameter(cause.into()).into())
    })
}
