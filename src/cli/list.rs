//! `paco list`: the names that other commands take.

use std::fmt;
use std::process::ExitCode;

use crate::fpga::Board;
use crate::job::catalogue;
use paco_opt::job::solve::AlgorithmInfo;
use paco_opt::local::Method;
use paco_opt::problem::function::builtin::Builtin;
use paco_opt::search::Parameter;
use serde::Serialize;

use super::print::Style;

/// List the algorithms, their parameters, the local searches and the built-in functions
#[derive(clap::Args)]
#[command(after_help = "Examples:
  paco list
  paco list mmas
  paco list engine")]
pub struct Arguments {
    /// Show only this algorithm
    name: Option<String>,
    #[command(flatten)]
    style: Style,
}

#[derive(Serialize)]
struct Report {
    algorithms: Vec<AlgorithmInfo>,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    local_searches: Vec<LocalSearch>,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    boards: Vec<Board>,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    functions: Vec<TestFunction>,
}

#[derive(Serialize)]
struct LocalSearch {
    name: Method,
    about: &'static str,
}

#[derive(Serialize)]
struct TestFunction {
    name: &'static str,
    dimensions: usize,
    /// Whether `--dimensions` can change that.
    scales: bool,
    about: &'static str,
}

pub fn run(arguments: &Arguments) -> anyhow::Result<ExitCode> {
    let mut report = Report {
        algorithms: catalogue::algorithms(),
        boards: Board::built_in().collect(),
        local_searches: Method::ALL
            .map(|name| LocalSearch {
                name,
                about: name.about(),
            })
            .into(),
        functions: Builtin::all()
            .map(|builtin| TestFunction {
                name: builtin.name,
                dimensions: builtin.dimensions,
                scales: builtin.scales.start() < builtin.scales.end(),
                about: builtin.about,
            })
            .collect(),
    };
    if let Some(name) = &arguments.name {
        report
            .algorithms
            .retain(|algorithm| algorithm.name.eq_ignore_ascii_case(name));
        report.local_searches.clear();
        report.boards.clear();
        report.functions.clear();
        anyhow::ensure!(
            !report.algorithms.is_empty(),
            "`{}` is not an algorithm; `paco list` names them",
            name.escape_debug()
        );
    }
    arguments.style.print(&report)?;
    Ok(ExitCode::SUCCESS)
}

impl fmt::Display for Report {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        writeln!(
            out,
            "Algorithms (--algorithm) and their parameters (--set), with the defaults at size 64"
        )?;
        for algorithm in &self.algorithms {
            writeln!(
                out,
                "\n{} for {}: {}",
                algorithm.name, algorithm.problems, algorithm.about
            )?;
            if let Some(method) = algorithm.local_search {
                writeln!(out, "  {:<18} {method}", "--local-search")?;
            }
            for parameter in &algorithm.parameters {
                let Parameter {
                    name, about, valid, ..
                } = parameter;
                writeln!(
                    out,
                    "  {name:<18} {:<10} {about} ({valid})",
                    parameter.text()
                )?;
            }
        }
        if !self.functions.is_empty() {
            writeln!(
                out,
                "\nFunctions (--function) and their variables (* takes --dimensions)"
            )?;
        }
        for function in &self.functions {
            let size = format!(
                "{}{}",
                function.dimensions,
                if function.scales { "*" } else { "" }
            );
            writeln!(out, "  {:<18} {size:<4} {}", function.name, function.about)?;
        }
        if !self.boards.is_empty() {
            writeln!(out, "\nBoards (--board)")?;
        }
        for board in &self.boards {
            let (name, mhz, capacity) = (&board.name, board.clock_mhz, board.capacity);
            writeln!(out, "  {name:<18} {mhz} MHz; {capacity}")?;
        }
        if !self.local_searches.is_empty() {
            writeln!(out, "\nLocal searches (--local-search)")?;
        }
        self.local_searches
            .iter()
            .try_for_each(|search| writeln!(out, "  {:<18} {}", search.name.name(), search.about))
    }
}
