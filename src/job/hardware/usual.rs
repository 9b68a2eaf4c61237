//! What a job does when it has no budget: as much as its back end makes in a few seconds.
//!
//! Each back end says what that is in cycles of one lane, so that no clock decides a result.

use super::{Job, refuse};
use crate::host::Error;
use crate::rule::{Architecture, Build, ChipSearch, Instance, Kind, RuleParameters};
use paco_opt::run::Budget;

/// The most solutions for each city or facility.
const SOLUTIONS_PER_ITEM: u64 = 1000;
/// The same where 3-opt or a tabu search improves each.
const SEARCHED_SOLUTIONS_PER_ITEM: u64 = 5;
/// A cycle of an engine with 3-opt takes a simulator about as long as this many of a plain lane.
const SEARCH_WEIGHT: u64 = 4;
/// So many cells of a tabu lane take a simulator about as long as a plain lane.
const CELLS_PER_WEIGHT: u64 = 4;
/// A waveform with no end, or a log of decisions, would fill a disk in the time that the usual run takes.
const WAVEFORM_CYCLES: u64 = 50_000;
/// Until a trigger fires, each cycle may have to be read as for a waveform.
const TRIGGER_CYCLES: u64 = 2_000_000;
/// An iteration keeps all its ants until it takes this many times the usual cycles.
const LONGEST_ITERATION: u64 = 4;
/// The third iteration is the first that builds from a population.
const WANTED_ITERATIONS: u64 = 3;
/// The shortest possible run is refused if it takes this many times the usual cycles.
const LONGEST_RUN: u64 = 32;
/// Loading over the bus takes about this many cycles, times the square of the size.
const LOADING_CYCLES: u64 = 6;

impl Job {
    /// `ants`, or fewer if one iteration of them is far too long. A job that sets them, or that
    /// goes on from another's state, keeps them.
    pub(super) fn usual_ants(&self, ants: u32, cycles: u64) -> u32 {
        let is_set = self
            .engine
            .set
            .iter()
            .any(|(name, _)| name.trim() == "ants");
        let is_bound = is_set || self.checkpoint.is_some() || self.from_iteration > 0;
        let (cycles, each) = (self.affordable(cycles), self.cycles_per_solution());
        if is_bound || each.saturating_mul(ants.into()) <= LONGEST_ITERATION * cycles {
            return ants;
        }
        (cycles / each / WANTED_ITERATIONS).max(1) as u32
    }

    pub(super) fn usual_budget(&self, instance: &Instance, lanes: u32, cycles: u64) -> Budget {
        let needs = instance.needs();
        let each = instance.solution_cycles();
        let solutions = u64::from(needs.size)
            * match instance.architecture() {
                Architecture::ThreeOpt | Architecture::Tabu => SEARCHED_SOLUTIONS_PER_ITEM,
                _ => SOLUTIONS_PER_ITEM,
            };
        let solutions = solutions.min(self.affordable(cycles) / each);
        if let Some(end) = self.late_window(lanes.into(), solutions * each) {
            return Budget {
                cycles: Some(end),
                ..Budget::default()
            };
        }
        let last_change = self.schedule.after(0).last();
        let first = self
            .from_iteration
            .max(last_change.map_or(0, |(due, _)| due));
        let iterations = solutions.div_ceil(instance.parameters().ants.into());
        Budget::iterations(first.saturating_add(iterations.max(1)))
    }

    /// For an outside simulator, which is loaded over the bus: a run of many minutes is made only
    /// if a budget asks for it.
    pub(super) fn refuse_long_run(&self, build: &Build, cycles: u64) -> Result<(), Error> {
        let loading = LOADING_CYCLES * (self.problem.size() as u64).pow(2);
        let least = loading + self.cycles_per_solution();
        let is_long = least * u64::from(build.lanes) > LONGEST_RUN * cycles;
        let cause = format!(
            "loading this instance and building one solution takes about {least} cycles, which is \
             minutes or more on this back end; use a smaller instance or fewer lanes, or run it \
             anyway with a budget, such as 1 iteration with the parameter ants=1"
        );
        refuse((is_long && self.budget.is_empty()).then_some(&cause))
    }

    fn cycles_per_solution(&self) -> u64 {
        let kind = Kind::of(&self.problem);
        let size = self.problem.size().clamp(1, kind.max_size() as usize);
        self.parameters().usual_cycles(kind, size as u32)
    }

    fn parameters(&self) -> RuleParameters {
        let kind = Kind::of(&self.problem);
        let settings = self.engine.settings(Some(kind));
        settings.map_or_else(|_| RuleParameters::new(kind), |at| at.parameters)
    }

    fn affordable(&self, cycles: u64) -> u64 {
        let cycles = cycles
            / match self.parameters().wiring.search {
                ChipSearch::None => 1,
                ChipSearch::ThreeOpt => SEARCH_WEIGHT,
                ChipSearch::Tabu => 1 + self.problem.size() as u64 / CELLS_PER_WEIGHT,
            };
        let is_endless = (self.waveform.as_ref()).is_some_and(|it| *it.cycles.end() == u64::MAX);
        if self.trigger.is_some() {
            cycles.min(TRIGGER_CYCLES)
        } else if is_endless || self.decisions.is_some() {
            cycles.min(WAVEFORM_CYCLES)
        } else {
            cycles
        }
    }

    /// The cycles that it takes to fill the waveform, if it starts late and a run of about
    /// `planned` cycles of one lane might end first.
    fn late_window(&self, lanes: u64, planned: u64) -> Option<u64> {
        let (start, end) = self.waveform.as_ref()?.cycles.clone().into_inner();
        let end = end.checked_add(1);
        let end = end.unwrap_or(start.saturating_add(WAVEFORM_CYCLES / lanes));
        (start > 0 && end > planned / lanes / 2).then_some(end)
    }
}
