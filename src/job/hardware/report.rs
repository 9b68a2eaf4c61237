//! The report of a run of the engine.

use std::any::Any;
use std::fmt;
use std::path::Path;

use serde::Serialize;
use serde_json::{Map, Value};

use super::{EngineSolved, Job};
use crate::rule::Settings;
use paco_opt::format;
use paco_opt::job::solve::{Findings, Json, Names, Readings, Report, Statistics, row};
use paco_opt::plot;
use paco_opt::run::{Cost, Improvement, Stop};

struct EngineFindings {
    solved: EngineSolved,
    problem: String,
    backend: String,
    /// The ants that the job would have had with a budget.
    usual_ants: u32,
}

/// The report as JSON.
#[derive(Serialize)]
struct Object<'a> {
    problem: &'a str,
    #[serde(flatten)]
    tables: Readings<'a>,
    cost: Cost,
    /// Whether the engine searched a grid that only approximates the cities.
    #[serde(skip_serializing_if = "std::ops::Not::not")]
    scaled: bool,
    feasible: bool,
    solution: Vec<u32>,
    #[serde(flatten)]
    names: Names,
    seed: u64,
    parameters: &'a Map<String, Value>,
    version: &'static str,
    iterations: u64,
    evaluations: u64,
    stop: Stop,
    setup_seconds: f64,
    seconds: f64,
    signature: u32,
    #[serde(flatten)]
    counters: Option<Counters>,
    #[serde(skip_serializing_if = "Option::is_none")]
    trigger_cycle: Option<u64>,
}

#[derive(Serialize)]
struct Counters {
    cycles: u64,
    decisions: u64,
    lanes: u32,
    /// The lanes' cycles by what they did.
    lane_cycles: Map<String, Value>,
}

impl Job {
    /// The report of one of this job's runs. `backend` names what made it, such as "the board".
    pub fn report(&self, solved: EngineSolved, backend: &str) -> Report {
        let (outcome, build) = (&solved.outcome, &solved.build);
        let settings = Settings {
            parameters: solved.parameters,
            ..Settings::of(build)
        };
        let mut parameters = settings.named();
        parameters.insert("depth".into(), build.wiring.depth.into());
        parameters.insert("max_size".into(), build.size.into());
        parameters.insert("local_search".into(), self.local_search.to_string().into());
        let statistics = Statistics {
            algorithm: "engine".into(),
            parameters,
            seed: self.seed,
            iterations: outcome.spent.iterations,
            evaluations: outcome.spent.evaluations,
            stop: outcome.stop,
            setup_seconds: solved.setup_seconds,
            seconds: outcome.spent.seconds,
            seconds_to_best: outcome.history.last().map(|found| found.seconds),
            failure: outcome.failure.clone(),
            version: env!("CARGO_PKG_VERSION"),
            history: outcome.history.clone(),
        };
        let problem = outcome.problem.problem();
        let is_feasible = problem.unchecked_violations(&outcome.solution).is_empty();
        let cost = is_feasible.then(|| outcome.user_cost());
        // A board's search, on which the defaults depend, need not have been named.
        let asked = (self.engine.clone()).with("search", build.wiring.search.name());
        let asked = asked.settings(Some(build.problem));
        let findings = EngineFindings {
            problem: self.problem.name().into(),
            backend: backend.into(),
            usual_ants: asked.unwrap_or(settings).parameters.ants,
            solved,
        };
        let mut report = Report::new(statistics, findings);
        (report.cost, report.local_search) = (cost, Some(self.local_search));
        report.infeasibility =
            (!is_feasible).then(|| "no tour without a forbidden edge was found".into());
        report
    }
}

impl EngineFindings {
    fn counters(&self) -> Option<Counters> {
        let EngineSolved { outcome, build, .. } = &self.solved;
        (outcome.work.cycles > 0).then(|| Counters {
            cycles: outcome.work.cycles,
            decisions: outcome.decisions,
            lanes: build.lanes,
            lane_cycles: self
                .solved
                .lane_cycles()
                .map(|(name, cycles)| (name.into(), cycles.into()))
                .collect(),
        })
    }
}

impl Findings for EngineFindings {
    fn solved(&self) -> &dyn Any {
        &self.solved
    }

    fn solution(&self) -> Vec<Cost> {
        let outcome = &self.solved.outcome;
        let items = outcome.solution.one_based().into_iter();
        let items = items.take(outcome.problem.problem().reported_size());
        items.map(|item| Cost::Whole(item.into())).collect()
    }

    fn json<'a>(&'a self, report: &'a Report) -> Json<'a> {
        let (outcome, statistics) = (&self.solved.outcome, &report.statistics);
        let solution = outcome.problem.labelled(&outcome.solution);
        Box::new(Object {
            problem: &self.problem,
            tables: report.tables[..].into(),
            cost: outcome.user_cost(),
            scaled: outcome.is_scaled,
            feasible: report.infeasibility.is_none(),
            solution: solution.expect("a run's result is a solution"),
            names: Names::new(outcome.problem.problem(), &outcome.solution),
            seed: statistics.seed,
            parameters: &statistics.parameters,
            version: statistics.version,
            iterations: statistics.iterations,
            evaluations: statistics.evaluations,
            stop: statistics.stop,
            setup_seconds: statistics.setup_seconds,
            seconds: statistics.seconds,
            signature: outcome.signature,
            counters: self.counters(),
            trigger_cycle: self.solved.fired.as_ref().map(|fired| fired.cycle),
        })
    }

    fn write_solution(&self, path: &Path) -> Result<(), format::Error> {
        let outcome = &self.solved.outcome;
        format::write_labelled_solution(path, &outcome.problem, &outcome.solution)
    }

    fn picture(&self, history: &[Improvement]) -> Result<String, plot::Error> {
        let outcome = &self.solved.outcome;
        plot::run(outcome.problem.problem(), &outcome.solution, history)
    }

    fn rows(&self, report: &Report, out: &mut fmt::Formatter, _: &str) -> fmt::Result {
        let (solved, outcome) = (&self.solved, &self.solved.outcome);
        let (name, items) = (&self.problem, solved.build.problem.items());
        let Statistics {
            iterations,
            evaluations,
            stop,
            seed,
            setup_seconds: setup,
            ..
        } = report.statistics;
        row(
            out,
            "problem",
            format_args!(
                "{name}, {} {items}",
                outcome.problem.problem().reported_size()
            ),
        )?;
        report.table_rows(out)?;
        match &report.infeasibility {
            None => row(out, "cost", outcome.user_cost())?,
            Some(cause) => row(out, "cost", cause)?,
        }
        if outcome.is_scaled {
            row(
                out,
                "grid",
                "the engine searched scaled coordinates; the cost is the file's own",
            )?;
        }
        let (iterations, solutions) = (
            counted(iterations, "iteration"),
            counted(evaluations, "solution"),
        );
        row(
            out,
            "search",
            format_args!("{iterations}, {solutions}; stopped by {stop}"),
        )?;
        let (ants, usual) = (solved.parameters.ants, self.usual_ants);
        if ants != usual {
            row(
                out,
                "ants",
                format_args!("{ants} in place of {usual}, to end soon; a budget keeps them all"),
            )?;
        }
        row(
            out,
            "seed",
            format_args!("{seed} (signature {:08x})", outcome.signature),
        )?;
        let (seconds, cycles) = solved.own_work;
        let mut speed = String::new();
        if let Some(counters) = self.counters() {
            let rate = counters.decisions as f64 / counters.cycles as f64;
            let (all, lanes) = (counters.cycles, counted(counters.lanes.into(), "lane"));
            row(
                out,
                "cycles",
                format_args!("{all}, with {rate:.3} decisions a clock in {lanes}"),
            )?;
            // A resumed run may have had other lanes before.
            let total = solved
                .lane_cycles()
                .map(|(_, cycles)| cycles as f64)
                .sum::<f64>();
            let share = |(name, cycles): (&str, u64)| {
                format!("{:.1}% {name}", 100.0 * cycles as f64 / total)
            };
            let shares: Vec<_> = solved
                .lane_cycles()
                .filter(|(_, cycles)| *cycles > 0)
                .map(share)
                .collect();
            row(out, "lanes", shares.join(", "))?;
        }
        if cycles > 0 {
            speed = format!(" ({} cycles a second)", rounded(cycles as f64 / seconds));
        }
        let backend = &self.backend;
        row(
            out,
            "time",
            format_args!("{seconds:.3} s on {backend}{speed}, after {setup:.3} s of setup"),
        )?;
        if let Some(rows) = solved.logged {
            row(out, "log", counted(rows, "decision"))?;
        }
        if let Some(fired) = &solved.fired {
            row(out, "trigger", fired)?;
        }
        match solved.recorded {
            Some(0) => row(
                out,
                "waveform",
                "empty: the run ended before the first cycle to record",
            ),
            Some(cycles) => row(out, "waveform", format_args!("{cycles} cycles")),
            None => Ok(()),
        }
    }
}

fn rounded(count: f64) -> String {
    match count {
        1e6.. => format!("{:.1} million", count / 1e6),
        _ => format!("{count:.0}"),
    }
}

fn counted(count: u64, noun: &str) -> String {
    format!("{count} {noun}{}", if count == 1 { "" } else { "s" })
}
