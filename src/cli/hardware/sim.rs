//! `paco sim`.

use std::path::PathBuf;
use std::process::ExitCode;
use std::time::Instant;

use crate::cosim::Tool;
use crate::job::hardware::{Backend, Job};

use super::{Options, WAVEFORM};
use crate::cli::run::{Monitor, with_input};
use crate::cli::{caller, print};
use crate::job::Task;
use crate::sim::explain::Trigger;
use paco_opt::format;

/// Run the engine on a tour or an assignment, cycle by cycle
#[derive(clap::Args)]
#[command(after_help = "Examples:
  paco sim
  paco sim kroA100.tsp --lanes 4 --evaluations 100000 --output best.tour
  paco sim kroA100.tsp --from-iteration 500 --iterations 501 --fst run.fst --to-cycle 2000
  paco sim kroA100.tsp --iterations 9 --trigger 'iteration == 5 && fallback' --fst run.fst
  paco sim kroA100.tsp --iterations 3 --decisions decisions.csv")]
pub struct Arguments {
    /// What runs the engine
    #[arg(long, value_name = "NAME", default_value = "sim")]
    on: On,
    #[command(flatten)]
    options: Options,
    #[command(flatten)]
    explanation: Explanation,
}

/// What only the compiled simulator can say of a run.
#[derive(clap::Args)]
#[command(next_help_heading = WAVEFORM)]
struct Explanation {
    /// Record around the first cycle in which this holds, such as 'iteration == 50 && ant == 7'
    ///
    /// It has C's operators. It takes signals and states; iteration, cycle and new_best; and a
    /// decision's ant, lane, step, from, chosen and fallback.
    #[arg(long, value_name = "EXPRESSION", requires = "waveform")]
    trigger: Option<String>,
    /// The cycles to record before the trigger's
    #[arg(long, value_name = "N", default_value = "100", requires = "trigger")]
    before: u64,
    /// The cycles to record after it
    #[arg(long, value_name = "N", default_value = "100", requires = "trigger")]
    after: u64,
    /// Also record each word of the RAMs that match, such as 'solutions'; may be repeated
    #[arg(long, value_name = "GLOB", requires = "waveform")]
    ram: Vec<String>,
    /// Write a row of CSV for each decision: its cycle, lane, ant, candidates, weights and draw
    #[arg(long, value_name = "FILE.csv")]
    decisions: Option<PathBuf>,
}

#[derive(Clone, Copy, clap::ValueEnum)]
enum On {
    Sim,
    Reference,
    Icarus,
    Verilator,
}

impl Arguments {
    /// Reads the input, and makes sure that the outputs can be written.
    pub fn job(&self) -> anyhow::Result<(Job, Vec<format::Reading>)> {
        let explanation = &self.explanation;
        let log = (explanation.decisions.as_ref()).map(|path| (path, format::Output::Decisions));
        let (mut job, table) = self.options.job_with(log)?;
        job.decisions.clone_from(&explanation.decisions);
        job.trigger = explanation.trigger.clone().map(|expression| Trigger {
            expression,
            before: explanation.before,
            after: explanation.after,
        });
        if let Some(waveform) = &mut job.waveform {
            waveform.rams.clone_from(&explanation.ram);
        }
        Ok((job, table))
    }
}

pub fn run(arguments: &Arguments) -> anyhow::Result<ExitCode> {
    let backend = match arguments.on {
        On::Sim => Backend::Simulator,
        On::Reference => Backend::Reference,
        On::Icarus => Backend::Cosim(Tool::Icarus),
        On::Verilator => Backend::Cosim(Tool::Verilator),
    };
    let (options, began) = (&arguments.options, Instant::now());
    let (job, table) = arguments.job()?;
    let (reading, mut monitor) = (began.elapsed(), Monitor::after_setup());
    let report = Task::Engine { job, backend }.run(&mut |progress| monitor.observe(progress))?;
    drop(monitor);
    let report = with_input(report, table, reading);
    let log = arguments.explanation.decisions.as_ref();
    let status = match log.is_some_and(format::is_standard_output) {
        true => options.deliver_by(&report, || {
            print::aside(report.to_string().trim_end());
            Ok(())
        }),
        false => options.deliver(&report, &report),
    };
    caller::keep(report);
    status
}
