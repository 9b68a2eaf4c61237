//! `paco solve` on a vehicle's network.

use std::fmt;
use std::path::Path;
use std::process::ExitCode;
use std::time::Instant;

use crate::{format, plot};
use anyhow::ensure;
use paco_opt::job::solve::{AllocationSolved, AllocationTask, Placement};
use paco_opt::problem::allocation::{Network, OBJECTIVES};
use paco_opt::search::allocation::Preset;
use serde::Serialize;

use super::front::{front_rows, write_plot};
use super::{Arguments, account_rows};
use crate::cli::print::{self, row};
use crate::cli::run::{Monitor, all_written, kept, written};

/// More allocations are left to `--output` and `--json`.
const MOST_SHOWN: usize = 10;

#[derive(Serialize)]
struct Report<'a> {
    problem: &'a str,
    components: usize,
    units: usize,
    #[serde(flatten)]
    solved: &'a AllocationSolved,
}

pub fn run(
    arguments: &Arguments,
    file: &Path,
    network: Network,
    began: Instant,
) -> anyhow::Result<ExitCode> {
    let (options, picture) = (&arguments.options, &arguments.plot_parameters);
    arguments.refuse_tour_options("allocations")?;
    ensure!(options.start.is_none(), "--start is not for allocations");
    let more = Vec::from_iter(picture.iter().map(|path| (path, format::Output::Picture)));
    options.check_more_outputs(format::Output::Results, &[file], &more)?;
    if let Some(path) = picture {
        plot::check_name(path)?;
        let preset = arguments
            .algorithm
            .as_deref()
            .map(Preset::named)
            .transpose()?;
        let adapts = preset.is_some_and(|preset| !preset.adapted().is_empty());
        ensure!(
            adapts,
            "--plot-parameters needs an algorithm that adapts them: saaco or sa-spea2"
        );
    }
    let (task, settings, reading) = (
        AllocationTask::new(network),
        arguments.settings()?,
        began.elapsed(),
    );
    let mut monitor = Monitor::start();
    let mut solved = task.solve_observed(&settings, &mut |progress| monitor.observe(progress))?;
    drop(monitor);
    solved.account.setup_seconds += reading.as_secs_f64();

    let network = &task.network;
    let components = network.description().components.iter();
    let headings: Vec<_> = components.map(|component| &*component.name).collect();
    let cells = |placement: &Placement| placement.names().map(|(_, unit)| unit.into()).collect();
    let outputs = [
        written(&options.output, |path| {
            Ok(solved.front.write(path, &headings, cells)?)
        }),
        options.write_history(&solved.account.history),
        write_plot(options, network.name(), &solved.front),
        written(picture, |path| {
            Ok(format::write_atomically(
                path,
                plot::charts(&solved.adaptation_charts())?,
            )?)
        }),
        kept(&solved.account.failure),
    ];
    let printed = options.print(&Report {
        problem: network.name(),
        components: network.components(),
        units: network.units(),
        solved: &solved,
    });
    all_written([printed].into_iter().chain(outputs))?;
    let Some(closest) = &solved.closest else {
        return Ok(ExitCode::SUCCESS);
    };
    let breaks = closest.breaks.join("\n  ");
    print::aside(format_args!(
        "no feasible allocation was found; in the closest one:\n  {breaks}"
    ));
    Ok(ExitCode::FAILURE)
}

impl fmt::Display for Report<'_> {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        let AllocationSolved {
            front,
            closest,
            account,
            ..
        } = self.solved;
        row(out, "problem", self.problem)?;
        row(
            out,
            "size",
            format_args!("{} components, {} units", self.components, self.units),
        )?;
        front_rows(out, front)?;
        let shown = front
            .solutions
            .iter()
            .filter(|_| front.solutions.len() <= MOST_SHOWN);
        for entry in shown.chain(closest.iter().map(|closest| &closest.entry)) {
            let costs = OBJECTIVES.iter().zip(&entry.costs);
            let costs: Vec<_> = costs.map(|(name, cost)| format!("{name} {cost}")).collect();
            let pairs = entry
                .solution
                .names()
                .map(|(component, unit)| format!(" {component}={unit}"));
            let pairs = pairs.collect::<String>();
            let name = if entry.feasible {
                "allocation"
            } else {
                "closest"
            };
            row(out, name, format_args!("{}:{pairs}", costs.join(", ")))?;
        }
        account_rows(out, account)
    }
}
