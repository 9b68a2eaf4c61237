//! The engines with search: their cycles to a given gap, and the whole job over the serial link.
//! `docs/search.md` and `docs/tabu.md` have the method.
//!
//!     cargo bench --bench search -- --optima optima.csv FILE...

use std::ops::ControlFlow;
use std::path::PathBuf;
use std::time::Instant;

use anyhow::Context;
use clap::Parser;
use paco::engine::MIN_CLOCKS_PER_BIT;
use paco::format::read_problem;
use paco::host::serial::Emulated;
use paco::host::{Device, Driver, Error, Serial};
use paco::job::hardware::{Backend, EngineChoice, Job};
use paco::problem::Problem;
use paco::protocol::Transfer;
use paco::protocol::registers::{STATUS, status};
use paco::rule::Table;
use paco::run::{Budget, Cost, Stop};
use rayon::prelude::*;

/// At 3,000,000 baud.
const BYTES_PER_MILLISECOND: f64 = 300.0;

#[derive(Parser)]
struct Arguments {
    /// TSPLIB files, for 3-opt, or QAPLIB files, for tabu search
    files: Vec<PathBuf>,
    /// A CSV of each instance's name and optimum
    #[arg(long)]
    optima: PathBuf,
    /// The gap to reach, in percent
    #[arg(long, default_value_t = 0.5)]
    gap: f64,
    #[arg(long, default_value_t = 15)]
    seeds: u64,
    /// By default, 12 for tours and 2 for assignments
    #[arg(long)]
    lanes: Option<u32>,
    /// The clock that turns cycles into time
    #[arg(long, default_value_t = 80.0)]
    mhz: f64,
    /// A run that has not reached the gap by then has failed
    #[arg(long, default_value_t = 40_000_000)]
    cycles: u64,
    /// A parameter of the engine, as NAME=VALUE
    #[arg(long)]
    set: Vec<String>,
    /// Also count the bytes and round trips of the whole job, at 1 ms a round trip
    #[arg(long)]
    link: bool,
    #[arg(long, hide = true)]
    bench: bool,
}

/// A serial link that counts the traffic which the engine has to wait for: all but the host's looks
/// at it while it is busy.
struct Counted {
    link: Serial<Emulated>,
    is_busy: bool,
    bytes: u64,
    round_trips: u64,
}

impl Device for Counted {
    fn transfer(&mut self, batch: &[Transfer]) -> Result<Vec<u32>, Error> {
        let before = self.link.traffic;
        let values = self.link.transfer(batch)?;
        if batch.first() == Some(&Transfer::Read(STATUS.address)) {
            self.is_busy = values[0] & status::BUSY.value != 0;
        }
        if !self.is_busy {
            let after = self.link.traffic;
            self.bytes += after.sent + after.received - before.sent - before.received;
            self.round_trips += after.round_trips - before.round_trips;
        }
        Ok(values)
    }

    /// The link sends these rows with the next transfer.
    fn fill(&mut self, table: &Table, first_row: u32, entries: &[u32]) -> Result<(), Error> {
        self.link.fill(table, first_row, entries)
    }

    fn wait(&mut self, cycles: u64) -> Result<(), Error> {
        self.link.wait(cycles)
    }
}

fn main() -> anyhow::Result<()> {
    let arguments = Arguments::parse();
    let optima = std::fs::read_to_string(&arguments.optima)?;
    println!("| instance | reached | median cycles | ms | median gap | link |");
    println!("| --- | --- | --- | --- | --- | --- |");
    for file in &arguments.files {
        let name = file.file_stem().unwrap_or_default().to_string_lossy();
        let row = optima
            .lines()
            .find_map(|row| row.strip_prefix(&format!("{name},")));
        let optimum: f64 = row.context(format!("no optimum of {name}"))?.parse()?;
        let problem = read_problem(file)?;
        let (search, lanes) = match problem {
            Problem::Tsp(_) => ("3-opt", 12),
            Problem::Qap(_) => ("tabu", 2),
        };
        let usual = EngineChoice::default()
            .with("search", search)
            .with("lanes", arguments.lanes.unwrap_or(lanes));
        let settings = arguments.set.iter().filter_map(|pair| pair.split_once('='));
        let job = Job {
            engine: settings.fold(usual, |choice, (name, value)| choice.with(name, value)),
            budget: Budget {
                target: Some(Cost::Real(optimum * (1.0 + arguments.gap / 100.0))),
                cycles: Some(arguments.cycles),
                ..Budget::default()
            },
            ..Job::new(problem, 1)
        };
        let run = |seed| {
            let job = Job {
                seed,
                ..job.clone()
            };
            let outcome = job
                .run(Backend::Simulator, &mut |_| ControlFlow::Continue(()))?
                .outcome;
            let is_reached = outcome.stop == Stop::Target;
            let cycles = if is_reached {
                outcome.work.cycles as f64
            } else {
                f64::INFINITY
            };
            Ok((cycles, 100.0 * (outcome.cost as f64 / optimum - 1.0)))
        };
        let runs: anyhow::Result<Vec<_>> = (1..=arguments.seeds).into_par_iter().map(run).collect();
        let (cycles, gaps): (Vec<_>, Vec<_>) = runs?.into_iter().unzip();
        let reached = cycles.iter().filter(|cycles| cycles.is_finite()).count();
        let (all, gap) = (cycles, median(gaps));
        let cycles = median(all.clone());
        let seed = 1 + all.iter().take_while(|&&other| other != cycles).count() as u64;
        let milliseconds = cycles / arguments.mhz / 1e3;
        let link = match arguments.link {
            true => over_the_link(Job { seed, ..job }, arguments.mhz)?,
            false => String::new(),
        };
        let seeds = arguments.seeds;
        println!(
            "| {name} | {reached} of {seeds} | {cycles} | {milliseconds:.2} | {gap:.2}% | {link} |"
        );
    }
    Ok(())
}

/// The whole job, from connecting to the solution read back.
fn over_the_link(job: Job, mhz: f64) -> anyhow::Result<String> {
    let began = Instant::now();
    let instance = job.engine.instance(&job.problem)?;
    let host = began.elapsed().as_secs_f64() * 1e3;
    let build = job.engine.build(Some(instance.needs()))?;
    let link = Serial::over(Emulated::new(&build, MIN_CLOCKS_PER_BIT)?, 1)?;
    let mut board = Driver::connect(Counted {
        link,
        is_busy: false,
        bytes: 0,
        round_trips: 0,
    })?;
    let solved = job.run_on(&mut board, &mut |_| ControlFlow::Continue(()))?;
    let run = solved.outcome.work.cycles as f64 / mhz / 1e3;
    let Counted {
        bytes, round_trips, ..
    } = board.device;
    let whole = host + bytes as f64 / BYTES_PER_MILLISECOND + round_trips as f64 + run;
    Ok(format!(
        "{host:.1} ms on the host, {bytes} bytes, {round_trips} round trips: {whole:.1} ms in all"
    ))
}

fn median(mut values: Vec<f64>) -> f64 {
    values.sort_by(f64::total_cmp);
    values[values.len() / 2]
}
