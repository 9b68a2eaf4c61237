//! What a run of the engine prints.

use std::fmt::{self, Display};
use std::process::ExitCode;
use std::time::Duration;

use crate::job::hardware::{EngineSolved, Job};
use crate::rule::Settings;
use paco_opt::format::Reading;
use paco_opt::run::Stop;
use serde::Serialize;
use serde_json::{Map, Value};

use super::Options;
use crate::cli::print::row;
use crate::cli::run::{all_written, kept};
use crate::cli::table::reading_rows;

/// A run's result, as text or JSON.
#[derive(Serialize)]
pub struct Summary<'a> {
    #[serde(skip)]
    report: &'a EngineSolved,
    #[serde(skip)]
    backend: &'a str,
    /// The ants that the job would have had with a budget.
    #[serde(skip)]
    usual_ants: u32,
    problem: &'a str,
    #[serde(skip_serializing_if = "Option::is_none")]
    table: Option<&'a Reading>,
    cost: i64,
    feasible: bool,
    solution: Vec<u32>,
    seed: u64,
    parameters: Map<String, Value>,
    version: &'static str,
    iterations: u64,
    evaluations: u64,
    stop: Stop,
    setup_seconds: f64,
    seconds: f64,
    signature: u32,
    #[serde(flatten)]
    counters: Option<Counters>,
}

#[derive(Serialize)]
struct Counters {
    cycles: u64,
    decisions: u64,
    lanes: u32,
    /// The lanes' cycles by what they did.
    lane_cycles: Map<String, Value>,
}

impl<'a> Summary<'a> {
    /// `backend` names what ran the job, and `reading` is the time that its input took.
    pub fn new(
        job: &'a Job,
        table: Option<&'a Reading>,
        report: &'a EngineSolved,
        backend: &'a str,
        reading: Duration,
    ) -> Self {
        let (outcome, build) = (&report.outcome, &report.build);
        let settings = Settings {
            parameters: report.parameters,
            ..Settings::of(build)
        };
        let mut parameters = settings.named();
        parameters.insert("depth".into(), build.wiring.depth.into());
        parameters.insert("max_size".into(), build.size.into());
        parameters.insert("local_search".into(), job.local_search.to_string().into());
        let counters = (outcome.work.cycles > 0).then(|| Counters {
            cycles: outcome.work.cycles,
            decisions: outcome.decisions,
            lanes: build.lanes,
            lane_cycles: report
                .lane_cycles()
                .map(|(name, cycles)| (name.into(), cycles.into()))
                .collect(),
        });
        let asked = job.engine.settings(Some(build.problem));
        Self {
            report,
            backend,
            usual_ants: asked.unwrap_or(settings).parameters.ants,
            problem: job.problem.name(),
            table,
            cost: outcome.cost,
            feasible: outcome
                .problem
                .problem()
                .violations(&outcome.solution)
                .is_ok_and(|broken| broken.is_empty()),
            solution: outcome
                .problem
                .labelled(&outcome.solution)
                .expect("a run's result is a solution"),
            seed: job.seed,
            parameters,
            version: env!("CARGO_PKG_VERSION"),
            iterations: outcome.spent.iterations,
            evaluations: outcome.spent.evaluations,
            stop: outcome.stop,
            setup_seconds: reading.as_secs_f64() + report.setup_seconds,
            seconds: outcome.spent.seconds,
            signature: outcome.signature,
            counters,
        }
    }

    /// Prints `result` and writes the run's files. Neither is lost if the other fails.
    pub fn deliver(
        &self,
        options: &Options,
        result: &(impl Serialize + Display),
    ) -> anyhow::Result<ExitCode> {
        let outcome = &self.report.outcome;
        let written =
            options
                .run
                .write_outputs(&outcome.problem, &outcome.solution, &outcome.history);
        all_written([options.print(result), written, kept(&outcome.failure)])?;
        Ok(if self.feasible {
            ExitCode::SUCCESS
        } else {
            ExitCode::FAILURE
        })
    }
}

impl Display for Summary<'_> {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        let (report, items) = (self.report, self.report.build.problem.items());
        let name = self.problem;
        row(
            out,
            "problem",
            format_args!("{name}, {} {items}", self.solution.len()),
        )?;
        reading_rows(out, self.table)?;
        match self.feasible {
            true => row(out, "cost", self.cost)?,
            false => row(out, "cost", "no tour without a forbidden edge was found")?,
        }
        let (iterations, evaluations, stop) = (self.iterations, self.evaluations, self.stop);
        let (iterations, solutions) = (
            counted(iterations, "iteration"),
            counted(evaluations, "solution"),
        );
        row(
            out,
            "search",
            format_args!("{iterations}, {solutions}; stopped by {stop}"),
        )?;
        let (ants, usual) = (report.parameters.ants, self.usual_ants);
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
            format_args!("{} (signature {:08x})", self.seed, self.signature),
        )?;
        let (seconds, cycles) = report.own_work;
        let mut speed = String::new();
        if let Some(counters) = &self.counters {
            let rate = counters.decisions as f64 / counters.cycles as f64;
            let (all, lanes) = (counters.cycles, counted(counters.lanes.into(), "lane"));
            row(
                out,
                "cycles",
                format_args!("{all}, with {rate:.3} decisions a clock in {lanes}"),
            )?;
            // A resumed run may have had other lanes before.
            let total = report
                .lane_cycles()
                .map(|(_, cycles)| cycles as f64)
                .sum::<f64>();
            let share = |(name, cycles): (&str, u64)| {
                format!("{:.1}% {name}", 100.0 * cycles as f64 / total)
            };
            let shares: Vec<_> = report
                .lane_cycles()
                .filter(|(_, cycles)| *cycles > 0)
                .map(share)
                .collect();
            row(out, "lanes", shares.join(", "))?;
        }
        if cycles > 0 {
            speed = format!(" ({} cycles a second)", rounded(cycles as f64 / seconds));
        }
        let (backend, setup) = (self.backend, self.setup_seconds);
        row(
            out,
            "time",
            format_args!("{seconds:.3} s on {backend}{speed}, after {setup:.3} s of setup"),
        )?;
        match report.recorded {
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
