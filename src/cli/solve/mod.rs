//! `paco solve`: builds a task for the CPU path, runs it and shows its report.

mod arguments;
mod definition;
mod task;

use std::fmt;
use std::process::ExitCode;
use std::time::Instant;

use paco_opt::format::{self, program::Mismatch};
use paco_opt::job::solve::{AllocationSolved, Calibration, Solved};
use paco_opt::{plot, search};
use serde::Serialize;

use super::run::{Monitor, all_written, kept, with_input, written};
use super::{caller, print};
use crate::job::{Report, TaskError};
pub use arguments::Arguments;

/// A report whose summary names the options that give the rest.
#[derive(Serialize)]
struct Shown<'a>(&'a Report);

impl fmt::Display for Shown<'_> {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        self.0.summary("(see --output or --json)").fmt(out)
    }
}

pub fn run(arguments: &Arguments) -> anyhow::Result<ExitCode> {
    let (began, options) = (Instant::now(), &arguments.options);
    let (task, tables) = task::read(arguments)?;
    let (reading, mut monitor) = (began.elapsed(), Monitor::start());
    let report = task.run(&mut |progress| monitor.observe(progress));
    drop(monitor);
    let report = with_input(report.map_err(with_remedy)?, tables, reading);

    let outputs = options.write_outputs(&report);
    let charts = written(&arguments.plot_parameters, |path| {
        let charts = (report.solved().map(AllocationSolved::adaptation_charts))
            .or_else(|| report.solved().map(|at: &Solved| at.adaptation.charts()));
        Ok(format::write_atomically(
            path,
            plot::charts(&charts.unwrap_or_default())?,
        )?)
    });
    let printed = options.print(&Shown(&report));
    if report
        .solved()
        .is_some_and(Calibration::is_short_of_optimum)
    {
        print::aside("the search stopped short of the optimum; --algorithm least-squares gives it");
    }
    let written = all_written([printed, outputs, charts, kept(&report.statistics.failure)]);
    let infeasibility = report.infeasibility.clone();
    caller::keep(report);
    written?;
    infeasibility.iter().for_each(print::aside);
    Ok(ExitCode::from(u8::from(infeasibility.is_some())))
}

/// Names the option that lets a program go on whose answers have changed.
fn with_remedy(error: TaskError) -> anyhow::Error {
    match &error {
        TaskError::Search(search::Error::Objective(cause))
            if matches!(cause.downcast_ref(), Some(Mismatch::Changed(_))) =>
        {
            anyhow::anyhow!(
                "{error}\nfor a changed program, name a new --log or --checkpoint; if its answers \
                 vary by themselves, add --noisy"
            )
        }
        _ => error.into(),
    }
}
