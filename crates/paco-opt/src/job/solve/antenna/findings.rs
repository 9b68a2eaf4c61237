//! The report of a calibration: its JSON, summary, file and picture.

use std::any::Any;
use std::fmt;
use std::path::Path;

use serde::Serialize;

use super::{AntennaTask, Calibration};
use crate::format::application::write_corrections;
use crate::job::solve::report::{Findings, Json, Report, Statistics, front_rows, row};
use crate::problem::antenna::{Formulation, Ranges};
use crate::run::{Cost, Improvement};
use crate::{format, plot};

/// The report as JSON.
#[derive(Serialize)]
struct Object<'a> {
    problem: &'a str,
    antennas: &'a [String],
    reference: &'a str,
    bands: &'a [String],
    epoch: f64,
    #[serde(flatten)]
    found: &'a Calibration,
    #[serde(flatten)]
    statistics: &'a Statistics,
}

impl Findings for (AntennaTask, Calibration) {
    fn solved(&self) -> &dyn Any {
        &self.1
    }

    fn solution(&self) -> Vec<Cost> {
        self.1.solution.iter().copied().map(Cost::Real).collect()
    }

    fn json<'a>(&'a self, report: &'a Report) -> Json<'a> {
        let (AntennaTask { session }, found) = self;
        Box::new(Object {
            problem: &session.name,
            antennas: session.antennas(),
            reference: &session.antennas()[session.reference()],
            bands: session.bands(),
            epoch: session.epoch(),
            found,
            statistics: &report.statistics,
        })
    }

    fn rows(&self, report: &Report, out: &mut fmt::Formatter, elsewhere: &str) -> fmt::Result {
        let (AntennaTask { session }, found) = self;
        row(out, "problem", &session.name)?;
        row(out, "reference", &session.antennas()[session.reference()])?;
        row(out, "bands", session.bands().join(", "))?;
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
            .try_for_each(|front| front_rows(out, front, elsewhere))?;
        report.statistics.rows(out)
    }

    fn write_solution(&self, path: &Path) -> Result<(), format::Error> {
        let (AntennaTask { session }, found) = self;
        let Some(front) = &found.front else {
            return write_corrections(path, &found.corrections);
        };
        let variables = session.variables(Formulation::Full, Ranges::Thesis);
        let headings: Vec<_> = variables.iter().map(|variable| &*variable.name).collect();
        front.write(path, &headings, |point| {
            point.iter().map(f64::to_string).collect()
        })
    }

    fn picture(&self, _: &[Improvement]) -> Result<String, plot::Error> {
        plot::delays(&self.0.session, self.1.solution.as_chunks().0)
    }
}
