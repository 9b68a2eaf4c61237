//! `paco solve` on several files of the same cities.

use std::fmt;
use std::path::PathBuf;
use std::process::ExitCode;
use std::time::Instant;

use anyhow::{bail, ensure};
use paco_opt::format::{self, Reading, front::Front};
use paco_opt::job::solve::{Account, ToursTask};
use paco_opt::local::Method;
use paco_opt::problem::Problem;
use serde::Serialize;

use super::front::{front_rows, write_plot};
use super::{Arguments, account_rows};
use crate::cli::print::{self, row};
use crate::cli::run::{Monitor, all_written, kept, written};
use crate::cli::table::reading_rows;

#[derive(Serialize)]
struct Report<'a> {
    problem: String,
    size: usize,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    tables: Vec<Reading>,
    #[serde(flatten)]
    front: &'a Front<Vec<u32>>,
    #[serde(skip_serializing_if = "Option::is_none")]
    names: Option<&'a [String]>,
    local_search: Method,
    #[serde(flatten)]
    account: &'a Account,
}

pub fn run(arguments: &Arguments, files: &[PathBuf]) -> anyhow::Result<ExitCode> {
    let (began, options) = (Instant::now(), &arguments.options);
    ensure!(
        options.schedule.is_none(),
        "--schedule is for one objective, so give one file"
    );
    options.check_outputs(
        format::Output::Results,
        &files.iter().map(PathBuf::as_path).collect::<Vec<_>>(),
    )?;
    let mut task = ToursTask::new(Vec::new());
    task.local_search = options.local_search;
    let mut tables = Vec::new();
    for file in files {
        let (problem, table) = arguments.table.problem(file)?;
        tables.extend(table);
        let Problem::Tsp(tsp) = options.constrained(problem)? else {
            bail!(
                "{} is a QAP; only tours can have several objectives",
                file.display()
            );
        };
        task.objectives.push(tsp);
    }
    if let Some(path) = &options.start {
        task.start = vec![format::read_solution(
            path,
            &task.objectives[0].clone().into(),
        )?];
    }
    let (settings, reading) = (arguments.settings()?, began.elapsed());
    let mut monitor = Monitor::start();
    let mut solved = task.solve_observed(&settings, &mut |progress| monitor.observe(progress))?;
    drop(monitor);
    solved.account.setup_seconds += reading.as_secs_f64();

    // Files and the JSON count cities from 1.
    for entry in &mut solved.front.solutions {
        entry.solution = print::one_based(&entry.solution);
    }

    let problems: Vec<_> = task.objectives.iter().map(|tsp| tsp.name()).collect();
    let report = Report {
        problem: problems.join(" + "),
        size: task.objectives[0].size(),
        tables,
        front: &solved.front,
        names: task.objectives.iter().find_map(|tsp| tsp.names()),
        local_search: solved.local_search,
        account: &solved.account,
    };
    let cell = |tour: &Vec<u32>| {
        let stop = |&city: &u32| match report.names {
            Some(names) => names[city as usize - 1].clone(),
            None => city.to_string(),
        };
        let separator = if report.names.is_some() { " > " } else { " " };
        vec![tour.iter().map(stop).collect::<Vec<_>>().join(separator)]
    };
    let output = written(&options.output, |path| {
        Ok(solved.front.write(path, &["tour"], cell)?)
    });
    let history = options.write_history(&solved.account.history);
    let picture = write_plot(options, &report.problem, &solved.front);
    let checkpoint = kept(&solved.account.failure);
    all_written([options.print(&report), output, history, picture, checkpoint])?;
    if !solved.front.solutions.is_empty() {
        return Ok(ExitCode::SUCCESS);
    }
    print::aside("no feasible tour was found: each uses a forbidden edge or lacks a fixed one");
    Ok(ExitCode::FAILURE)
}

impl fmt::Display for Report<'_> {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        row(out, "problem", &self.problem)?;
        row(out, "size", self.size)?;
        reading_rows(out, &self.tables)?;
        front_rows(out, self.front)?;
        account_rows(out, self.account)
    }
}
