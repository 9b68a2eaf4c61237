//! `paco sim`.

use std::process::ExitCode;
use std::time::Instant;

use crate::cosim::Tool;
use crate::job::hardware::Backend;

use super::Options;
use crate::cli::run::{Monitor, with_input};
use crate::job::Task;

/// Run the engine on a tour or an assignment, cycle by cycle
#[derive(clap::Args)]
#[command(after_help = "Examples:
  paco sim
  paco sim kroA100.tsp --lanes 4 --evaluations 100000 --output best.tour
  paco sim kroA100.tsp --from-iteration 500 --iterations 501 --fst run.fst --to-cycle 2000")]
pub struct Arguments {
    /// What runs the engine
    #[arg(long, value_name = "NAME", default_value = "sim")]
    on: On,
    #[command(flatten)]
    options: Options,
}

#[derive(Clone, Copy, clap::ValueEnum)]
enum On {
    Sim,
    Reference,
    Icarus,
    Verilator,
}

pub fn run(arguments: &Arguments) -> anyhow::Result<ExitCode> {
    let backend = match arguments.on {
        On::Sim => Backend::Simulator,
        On::Reference => Backend::Reference,
        On::Icarus => Backend::Cosim(Tool::Icarus),
        On::Verilator => Backend::Cosim(Tool::Verilator),
    };
    let (options, began) = (&arguments.options, Instant::now());
    let (job, table) = options.job()?;
    let (reading, mut monitor) = (began.elapsed(), Monitor::after_setup());
    let report = Task::Engine { job, backend }.run(&mut |progress| monitor.observe(progress))?;
    drop(monitor);
    let report = with_input(report, table, reading);
    options.deliver(&report, &report)
}
