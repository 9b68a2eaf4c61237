//! `paco solve` on a tour or an assignment.

use std::fmt;
use std::path::Path;
use std::process::ExitCode;
use std::time::Instant;

use paco_opt::format::Reading;
use paco_opt::job::solve::{Account, Instance};
use paco_opt::local::Method;
use paco_opt::problem::{Changing, Problem};
use paco_opt::run::Cost;
use paco_opt::search::permutation::Graded;
use serde::Serialize;

use super::{Arguments, account_rows};
use crate::cli::print::{self, row};
use crate::cli::run::{Input, Monitor, all_written, kept};
use crate::cli::table::reading_rows;

/// A longer solution is left to `--output` and `--json`.
const MOST_SHOWN: usize = 200;

#[derive(Serialize)]
struct Report<'a> {
    problem: &'a str,
    size: usize,
    #[serde(skip_serializing_if = "Option::is_none")]
    table: Option<Reading>,
    #[serde(flatten)]
    best: Found,
    #[serde(skip_serializing_if = "Option::is_none")]
    solutions: Option<Vec<Found>>,
    local_search: Method,
    #[serde(flatten)]
    account: &'a Account,
}

#[derive(Serialize)]
struct Found {
    cost: Cost,
    solution: Vec<u32>,
    #[serde(skip_serializing_if = "Option::is_none")]
    names: Option<Vec<String>>,
    feasible: bool,
}

pub fn run(
    arguments: &Arguments,
    file: &Path,
    problem: Problem,
    table: Option<Reading>,
    began: Instant,
) -> anyhow::Result<ExitCode> {
    let options = &arguments.options;
    options.check_outputs(paco_opt::format::Output::solution_of(&problem), &[file])?;
    let Input {
        problem,
        schedule,
        start,
    } = options.complete(problem)?;
    let instance = Instance {
        problem,
        schedule,
        start,
        local_search: options.local_search,
    };
    let (settings, reading) = (arguments.settings()?, began.elapsed());
    let mut monitor = Monitor::start();
    let mut solved =
        instance.solve_observed(&settings, &mut |progress| monitor.observe(progress))?;
    drop(monitor);
    solved.account.setup_seconds += reading.as_secs_f64();

    let problem = &solved.problem;
    let written = options.write_outputs(problem, &solved.best.solution, &solved.account.history);
    let found = |member| Found::new(problem, member);
    let report = Report {
        problem: problem.problem().name(),
        size: problem.problem().size(),
        table,
        best: found(&solved.best),
        solutions: solved
            .optima
            .as_ref()
            .map(|optima| optima.iter().map(found).collect()),
        local_search: solved.local_search,
        account: &solved.account,
    };
    all_written([
        options.print(&report),
        written,
        kept(&solved.account.failure),
    ])?;
    if report.best.feasible {
        return Ok(ExitCode::SUCCESS);
    }
    print::aside(
        "no feasible tour was found: the best one uses a forbidden edge or lacks a fixed one",
    );
    Ok(ExitCode::FAILURE)
}

impl Found {
    fn new(problem: &Changing, member: &Graded) -> Self {
        let in_order = |names: &[String]| {
            member
                .solution
                .iter()
                .map(|&city| names[city as usize].clone())
                .collect()
        };
        Self {
            cost: member.score.cost,
            solution: problem
                .labelled(&member.solution)
                .expect("a run's result is a solution"),
            names: problem.problem().names().map(in_order),
            feasible: member.score.violations == 0,
        }
    }
}

impl fmt::Display for Found {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        let (items, separator): (Vec<_>, _) = match &self.names {
            _ if self.solution.len() > MOST_SHOWN => {
                return out.write_str("(see --output or --json)");
            }
            Some(names) => (names.clone(), " > "),
            None => (self.solution.iter().map(u32::to_string).collect(), " "),
        };
        out.write_str(&items.join(separator))
    }
}

impl fmt::Display for Report<'_> {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        row(out, "problem", self.problem)?;
        row(out, "size", self.size)?;
        reading_rows(out, &self.table)?;
        let remark = if self.best.feasible {
            ""
        } else {
            " (infeasible)"
        };
        row(out, "cost", format_args!("{}{remark}", self.best.cost))?;
        row(out, "solution", &self.best)?;
        for found in self.solutions.iter().flatten() {
            row(out, "optimum", format_args!("{}: {found}", found.cost))?;
        }
        account_rows(out, self.account)
    }
}
