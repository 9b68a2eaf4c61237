//! `paco solve` on residual delays.

use std::fmt;
use std::path::Path;
use std::process::ExitCode;
use std::time::Instant;

use crate::{format, plot};
use anyhow::ensure;
use paco_opt::format::application::write_corrections;
use paco_opt::job::solve::{AntennaTask, Calibration};
use paco_opt::problem::antenna::{Formulation, Ranges, Session};
use serde::Serialize;

use super::front::front_rows;
use super::{Arguments, account_rows};
use crate::cli::print::{self, row};
use crate::cli::run::{Monitor, all_written, kept, written};

/// A fit that is further above the optimum, as a share and in nanoseconds, gets a remark.
const CLOSE_ENOUGH: (f64, f64) = (1e-3, 1e-6);

#[derive(Serialize)]
struct Report<'a> {
    problem: &'a str,
    antennas: &'a [String],
    reference: &'a str,
    bands: &'a [String],
    epoch: f64,
    #[serde(flatten)]
    found: &'a Calibration,
}

pub fn run(
    arguments: &Arguments,
    file: &Path,
    mut session: Session,
    began: Instant,
) -> anyhow::Result<ExitCode> {
    let options = &arguments.options;
    arguments.refuse_tour_options("antennas")?;
    ensure!(options.start.is_none(), "--start is not for antennas");
    options.check_outputs(format::Output::Results, &[file])?;
    if let Some(name) = &arguments.reference_antenna {
        session = session.with_reference(name)?;
    }
    let (task, settings, reading) = (
        AntennaTask { session },
        arguments.settings()?,
        began.elapsed(),
    );
    let mut monitor = Monitor::start();
    let mut found = task.solve_observed(&settings, &mut |progress| monitor.observe(progress))?;
    drop(monitor);
    found.account.setup_seconds += reading.as_secs_f64();

    let session = &task.session;
    let output = written(&options.output, |path| {
        let Some(front) = &found.front else {
            return Ok(write_corrections(path, &found.corrections)?);
        };
        let variables = session.variables(Formulation::Full, Ranges::Thesis);
        let headings: Vec<_> = variables.iter().map(|variable| &*variable.name).collect();
        Ok(front.write(path, &headings, |point| {
            point.iter().map(f64::to_string).collect()
        })?)
    });
    let picture = written(&options.plot, |path| {
        Ok(format::write_atomically(
            path,
            plot::delays(session, found.solution.as_chunks().0)?,
        )?)
    });
    let history = options.write_history(&found.account.history);
    let printed = options.print(&Report {
        problem: &session.name,
        antennas: session.antennas(),
        reference: &session.antennas()[session.reference()],
        bands: session.bands(),
        epoch: session.epoch(),
        found: &found,
    });
    if found.cost > found.least_squares_rms * (1.0 + CLOSE_ENOUGH.0) + CLOSE_ENOUGH.1 {
        print::aside("the search stopped short of the optimum; --algorithm least-squares gives it");
    }
    all_written([
        printed,
        output,
        history,
        picture,
        kept(&found.account.failure),
    ])?;
    Ok(ExitCode::SUCCESS)
}

impl fmt::Display for Report<'_> {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        let found = self.found;
        row(out, "problem", self.problem)?;
        row(out, "reference", self.reference)?;
        row(out, "bands", self.bands.join(", "))?;
        let (rms, least) = (found.cost, found.least_squares_rms);
        row(
            out,
            "rms",
            format_args!("{rms:.6} ns (least squares: {least:.6} ns)"),
        )?;
        for fit in &found.baselines {
            let line = format_args!(
                "{}: {:.6} ns over {} delays",
                fit.baseline, fit.rms, fit.observations
            );
            row(out, "baseline", line)?;
        }
        for at in &found.corrections {
            let value = match (at.value, at.error) {
                (Some(value), Some(error)) => format!("{value:>11.5} +- {error:.5} {}", at.unit),
                (Some(value), None) => format!("{value:>11.5} {}", at.unit),
                (None, _) => "not determined by the data".into(),
            };
            row(
                out,
                &at.antenna,
                format_args!("{:<12} {value}", at.parameter),
            )?;
        }
        found
            .front
            .iter()
            .try_for_each(|front| front_rows(out, front))?;
        account_rows(out, &found.account)
    }
}
