//! `paco eval`: the cost of a solution.

use std::fmt;
use std::path::PathBuf;
use std::process::ExitCode;

use paco_opt::format::{self, Reading, SolutionFile};
use paco_opt::job::solve::Readings;
use paco_opt::problem::Problem;
use paco_opt::run::Cost;
use serde::Serialize;

use super::print::{self, Style, row};
use super::run::{Ends, opened};
use super::table::{Table, reading_rows};
use crate::rule::Kind;

/// Print the cost of a tour or an assignment
///
/// Exits with status 1 if a tour uses a forbidden edge or lacks a fixed edge or end.
#[derive(clap::Args)]
#[command(
    after_help = "Examples:\n  paco eval berlin52.tsp berlin52.opt.tour\n  paco eval --problem qap flows.csv distances.csv layout.csv"
)]
pub struct Arguments {
    /// A TSPLIB or QAPLIB instance, or a table of points or costs, perhaps gzipped; - is standard input
    file: PathBuf,
    /// A .tour, a .sln, a CSV or a plain list [default: the order 1, 2, ..., n]
    ///
    /// If FILE holds an assignment's flows, its distances come here, and then the solution.
    #[arg(value_name = "SOLUTION", num_args = 0..=2)]
    more: Vec<PathBuf>,
    /// What FILE holds, tsp or qap; with qap, a table holds the flows, and the distances follow
    #[arg(long, value_name = "NAME")]
    problem: Option<Kind>,
    /// Cost the tour as an open path, with no closing edge
    #[arg(long)]
    open: bool,
    #[command(flatten)]
    ends: Ends,
    #[command(flatten)]
    table: Table,
    #[command(flatten)]
    style: Style,
}

#[derive(Serialize)]
struct Report<'a> {
    problem: String,
    size: usize,
    #[serde(flatten)]
    readings: Readings<'a>,
    #[serde(skip)]
    tables: &'a [Reading],
    cost: Cost,
    solution: Vec<u32>,
    feasible: bool,
    forbidden_edges_used: Vec<[u32; 2]>,
    fixed_edges_missing: Vec<[u32; 2]>,
    #[serde(skip_serializing_if = "Option::is_none")]
    start_missed: Option<u32>,
    #[serde(skip_serializing_if = "Option::is_none")]
    end_missed: Option<u32>,
    #[serde(skip_serializing_if = "Option::is_none")]
    stated_cost: Option<Cost>,
    #[serde(skip_serializing_if = "Option::is_none")]
    warning: Option<String>,
    version: &'static str,
}

impl Arguments {
    /// The problem, how its tables were read, and the solution's file.
    fn read(&self) -> anyhow::Result<(Problem, Vec<Reading>, Option<&PathBuf>)> {
        // Of two files, the second is a solution only if the first holds a whole assignment.
        let count = match (self.problem, self.more.len()) {
            (_, 2) => 2,
            (Some(Kind::Qap), 1) if format::is_table(&self.file)? => 2,
            _ => 1,
        };
        let files = [std::slice::from_ref(&self.file), &self.more].concat();
        let (problem, tables) = self.table.instance(&files[..count], self.problem)?;
        Ok((problem, tables, self.more.get(count - 1)))
    }
}

pub fn run(arguments: &Arguments) -> anyhow::Result<ExitCode> {
    let (problem, tables, solution) = arguments.read()?;
    let problem = arguments.ends.apply(opened(problem, arguments.open)?)?;
    let solution = match solution {
        Some(path) => format::read_solution_file(path, &problem)?,
        None => SolutionFile {
            permutation: (0..problem.size() as u32).collect(),
            stated_cost: None,
            is_inverse: false,
        },
    };
    let cost = problem.user_cost(&solution.permutation)?;
    let violations = problem.violations(&solution.permutation)?;
    let warning = solution
        .stated_cost
        .filter(|&stated| cost != stated)
        .map(|stated| {
            let whose = if solution.is_inverse {
                ", which is that of its inverse permutation"
            } else {
                ""
            };
            format!("the solution costs {cost} as written, but states a cost of {stated}{whose}")
        });
    if let Some(warning) = &warning {
        print::aside(format_args!("warning: {warning}"));
    }
    let numbered =
        |edges: &[(u32, u32)]| edges.iter().map(|(from, to)| [from + 1, to + 1]).collect();
    arguments.style.print(&Report {
        problem: problem.name().into(),
        size: problem.reported_size(),
        readings: tables[..].into(),
        tables: &tables,
        cost,
        solution: print::one_based(&solution.permutation[..problem.reported_size()]),
        feasible: violations.is_empty(),
        forbidden_edges_used: numbered(&violations.forbidden_used),
        fixed_edges_missing: numbered(&violations.fixed_missing),
        start_missed: violations.start_missed.map(|city| city + 1),
        end_missed: violations.end_missed.map(|city| city + 1),
        stated_cost: solution.stated_cost,
        warning,
        version: env!("CARGO_PKG_VERSION"),
    })?;
    Ok(if violations.is_empty() {
        ExitCode::SUCCESS
    } else {
        ExitCode::FAILURE
    })
}

impl fmt::Display for Report<'_> {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        row(out, "problem", &self.problem)?;
        row(out, "size", self.size)?;
        reading_rows(out, self.tables)?;
        row(out, "cost", self.cost)?;
        for [from, to] in &self.forbidden_edges_used {
            row(
                out,
                "infeasible",
                format_args!("uses the forbidden edge from {from} to {to}"),
            )?;
        }
        for [from, to] in &self.fixed_edges_missing {
            row(
                out,
                "infeasible",
                format_args!("lacks the fixed edge from {from} to {to}"),
            )?;
        }
        for (verb, city) in [("start", self.start_missed), ("end", self.end_missed)] {
            if let Some(city) = city {
                row(out, "infeasible", format_args!("does not {verb} at {city}"))?;
            }
        }
        Ok(())
    }
}
