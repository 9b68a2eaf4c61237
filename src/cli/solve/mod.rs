//! `paco solve`: the CPU path. This file has what all kinds of problem share, and picks the kind.

mod allocation;
mod antenna;
mod definition;
mod front;
mod function;
mod permutation;
mod tours;

use std::fmt;
use std::path::PathBuf;
use std::process::ExitCode;
use std::time::Instant;

use anyhow::{bail, ensure};
use paco_opt::format::Input;
use paco_opt::job::solve::{Account, Settings};

use super::print::row;
use super::run::{Monitor, Options};
use super::table::Table;

/// Solve a problem on the CPU
///
/// With no budget, a run ends within seconds. Ctrl-C ends it with its best so far. Exits with
/// status 1 if no feasible solution was found.
#[derive(clap::Args)]
#[command(after_help = "Examples:\n  \
    paco solve berlin52.tsp --plot tour.svg\n  \
    paco solve --function himmelblau --optima\n  \
    paco solve --minimize '(x-1)^2 + y^2' --variable x=-6..6 --variable y=-6..6\n  \
    paco solve kroA100.tsp kroB100.tsp --output front.csv\n  \
    paco solve nug30.dat --seconds 2\n  \
    paco solve kroA100.tsp --algorithm mmas --set beta=2 --evaluations 100000")]
pub struct Arguments {
    /// A TSPLIB or QAPLIB instance, a table of points or costs, or a function in TOML; - is standard input
    ///
    /// Several files of the same cities are one objective each. A file may also be a CSV of
    /// antennas' delays, or a TOML file of components and control units.
    #[arg(value_name = "FILE")]
    files: Vec<PathBuf>,
    /// The algorithm; `paco list` names them [default: the best for the problem]
    #[arg(short, long, value_name = "NAME")]
    algorithm: Option<String>,
    /// Threads, which never change the result; 0 is one for each core
    #[arg(long, value_name = "N", default_value_t = 0, value_parser = clap::value_parser!(u16).range(..=1024))]
    threads: u16,
    /// Report every distinct optimum that was found
    #[arg(long)]
    optima: bool,
    /// For antennas, the one whose corrections are 0 [default: the one in the most baselines]
    #[arg(long, value_name = "NAME")]
    reference_antenna: Option<String>,
    /// For allocations, save a picture of how the self-adapting parameters moved, as SVG
    #[arg(long, value_name = "FILE")]
    plot_parameters: Option<PathBuf>,
    #[command(flatten)]
    table: Table,
    #[command(flatten)]
    options: Options,
    #[command(flatten)]
    function: definition::Definition,
}

pub fn run(arguments: &Arguments) -> anyhow::Result<ExitCode> {
    let began = Instant::now();
    let (files, function) = (&arguments.files[..], &arguments.function);
    let (input, table) = match files {
        [] => (None, arguments.table.refuse().map(|()| None)?),
        [file] => {
            let (input, table) = arguments.table.input(file)?;
            (Some((file, input)), table)
        }
        _ => (None, None),
    };
    ensure!(
        arguments.reference_antenna.is_none() || matches!(input, Some((_, Input::Antenna(_)))),
        "--reference-antenna is for a file of delays"
    );
    ensure!(
        arguments.plot_parameters.is_none() || matches!(input, Some((_, Input::Allocation(_)))),
        "--plot-parameters is for a file of components and units"
    );
    match input {
        None if files.is_empty() => function::run(arguments, None, began),
        None if function.is_given() => {
            bail!("give a function or several files of cities, not both")
        }
        None => tours::run(arguments, files),
        Some((_, Input::Function(description))) => {
            function::run(arguments, Some(description), began)
        }
        Some((file, _)) if function.is_given() => {
            bail!("give a function or {}, not both", file.display())
        }
        Some((file, Input::Permutation(problem))) => {
            permutation::run(arguments, file, problem, table, began)
        }
        Some((file, Input::Antenna(session))) => antenna::run(arguments, file, session, began),
        Some((file, Input::Allocation(network))) => {
            allocation::run(arguments, file, *network, began)
        }
    }
}

impl Arguments {
    /// Fails if an option for tours and assignments was given for this other `kind` of problem.
    fn refuse_tour_options(&self, kind: &str) -> anyhow::Result<()> {
        let options = &self.options;
        for (name, is_given) in [
            ("local-search", options.local_search.is_some()),
            ("open", options.open),
            ("from", options.ends.from.is_some()),
            ("to", options.ends.to.is_some()),
            ("fix", !options.fix.is_empty()),
            ("forbid", !options.forbid.is_empty()),
            ("schedule", options.schedule.is_some()),
        ] {
            ensure!(!is_given, "--{name} is not for {kind}");
        }
        Ok(())
    }

    /// Call it once, as it may draw the seed.
    fn settings(&self) -> anyhow::Result<Settings> {
        Ok(Settings {
            algorithm: self.algorithm.clone(),
            set: self.options.set.clone(),
            seed: self.options.seed()?,
            budget: self.options.budget(),
            threads: self.threads.into(),
            optima: self.optima,
            checkpoint: self.options.checkpoint.clone(),
            interrupt: Some(Monitor::interrupt()),
        })
    }
}

/// The last lines of a summary.
fn account_rows(out: &mut fmt::Formatter, account: &Account) -> fmt::Result {
    row(out, "algorithm", &account.algorithm)?;
    row(out, "seed", account.seed)?;
    row(out, "iterations", account.iterations)?;
    row(out, "evaluations", account.evaluations)?;
    row(out, "seconds", format_args!("{:.3}", account.seconds))?;
    row(out, "stop", account.stop)
}
