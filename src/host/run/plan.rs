//! What a run is asked to do, and what it gives.

use std::path::PathBuf;

use crate::host::Work;
use crate::rule::RuleParameters;
use paco_opt::local::Method;
use paco_opt::problem::{Changing, Permutation, Problem, Schedule};
use paco_opt::run::{Cost, Identity, Improvement, Spent, Stop};

/// All that decides the states of a run, and what it keeps of them.
#[derive(Debug, Clone)]
pub struct Plan {
    /// The problem before any change.
    pub problem: Problem,
    /// The rule's parameters.
    pub parameters: RuleParameters,
    /// The key of every random stream.
    pub seed: u64,
    /// Changes to the problem during the run.
    pub schedule: Schedule,
    /// A solution to start from.
    pub start: Option<Permutation>,
    /// What the host does to each iteration's winner.
    pub local_search: Method,
    /// The file that the state is saved in, and resumed from.
    pub checkpoint: Option<PathBuf>,
    /// Whether every improvement is wanted. Otherwise some may be missing from the history.
    pub history: bool,
}

impl Plan {
    /// A run of the rule alone.
    pub fn new(problem: Problem, parameters: RuleParameters, seed: u64) -> Self {
        Self {
            problem,
            parameters,
            seed,
            schedule: Schedule::default(),
            start: None,
            local_search: Method::None,
            checkpoint: None,
            history: false,
        }
    }

    /// Neither the back end nor the lanes are part of it, so a run can move between them.
    pub(super) fn identity(&self) -> Identity {
        let mut parameters = self.parameters;
        // An engine cuts the depth to its size, which changes no result.
        let largest = self
            .schedule
            .largest_size(&self.problem)
            .unwrap_or(usize::MAX);
        parameters.wiring.depth = parameters
            .wiring
            .depth
            .min(largest.saturating_sub(1) as u32);
        let identity = Identity::new(self.seed)
            .with("algorithm", "engine")
            .hashed("problem", self.problem.canonical_form())
            .hashed("schedule", self.schedule.canonical_form())
            .starting_from(self.start.as_slice())
            .with("local search", self.local_search);
        let named = serde_json::to_value(parameters).unwrap_or_default();
        let named = named.as_object().into_iter().flatten();
        named.fold(identity, |identity, (name, value)| {
            identity.with(name, value)
        })
    }
}

/// A run that has stopped.
#[derive(Debug, Clone)]
pub struct RunResult {
    /// The problem as it stands at the end.
    pub problem: Changing,
    /// The best solution of that problem.
    pub solution: Permutation,
    /// Its cost, computed from the problem itself, in that problem's whole units. For distances
    /// with decimals, see [`user_cost`](Self::user_cost).
    pub cost: i64,
    /// Whether the engine searched a grid that only approximates the cities.
    pub is_scaled: bool,
    /// Why it stopped.
    pub stop: Stop,
    /// What it used.
    pub spent: Spent,
    /// The engine's counters.
    pub work: Work,
    /// The decisions of the finished iterations that `work` counts.
    pub decisions: u64,
    /// A hash of every decision and cost.
    pub signature: u32,
    /// Its improvements.
    pub history: Vec<Improvement>,
    /// Why a checkpoint or a waveform was not written, or how the engine was lost. All but a
    /// waveform end the run.
    pub failure: Option<String>,
}

impl RunResult {
    /// The solution's cost in the user's own numbers.
    pub fn user_cost(&self) -> Cost {
        let own = self.problem.problem().user_cost(&self.solution);
        own.unwrap_or(Cost::Whole(self.cost))
    }
}
