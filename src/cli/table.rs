//! The options that settle how a table is read, for every command that reads one.

use std::fmt;
use std::path::{Path, PathBuf};

use anyhow::{anyhow, bail};
use clap::builder::{PossibleValuesParser, TypedValueParser};
use paco_opt::format::{self, Error, Input, Layout, Reading, TableOptions};
use paco_opt::problem::Problem;

use super::caller;
use super::print::row;
use crate::rule::Kind;

/// `--as` and `--columns`, for a command to flatten into its arguments.
#[derive(clap::Args)]
pub struct Table {
    /// What the rows of a table are, if it does not say
    #[arg(
        long = "as",
        value_name = "LAYOUT",
        value_parser = PossibleValuesParser::new(Layout::ALL.map(Layout::name)).try_map(|name| name.parse::<Layout>())
    )]
    layout: Option<Layout>,
    /// A table's columns, by heading or number: x,y[,z], or latitude,longitude, or from,to,cost
    ///
    /// In JSON that holds several matrices, the key of one.
    #[arg(long, value_name = "A,B", value_delimiter = ',')]
    columns: Vec<String>,
}

impl Table {
    fn options(&self) -> TableOptions {
        TableOptions {
            layout: self.layout,
            columns: self.columns.clone(),
        }
    }

    /// Fails if an option was given, for a command that was given no file.
    pub fn refuse(&self) -> anyhow::Result<()> {
        anyhow::ensure!(
            self.options().is_empty(),
            "--as and --columns need a file to read"
        );
        Ok(())
    }

    /// A tour or an assignment, and how its table was read.
    pub fn problem(&self, file: &Path) -> anyhow::Result<(Problem, Option<Reading>)> {
        if let Some(given) = caller::problem(file) {
            return self.refuse().map(|()| (given, None));
        }
        format::read_problem_with(file, &self.options()).map_err(with_flags)
    }

    /// The one tour or assignment that these files hold, which must be of the `kind` if one is
    /// given, and how their tables were read.
    pub fn instance(
        &self,
        files: &[PathBuf],
        kind: Option<Kind>,
    ) -> anyhow::Result<(Problem, Vec<Reading>)> {
        match (files, kind) {
            ([file], _) => {
                let (problem, table) = self.problem(file)?;
                match (kind, Kind::of(&problem)) {
                    (Some(Kind::Qap), Kind::Tsp) => bail!(
                        "{} is no assignment; --problem qap takes a QAPLIB file, or two tables: \
                         the flows and then the distances",
                        file.display()
                    ),
                    (Some(Kind::Tsp), Kind::Qap) => {
                        bail!(
                            "--problem tsp is for tours, and {} is a QAP",
                            file.display()
                        )
                    }
                    _ => Ok((problem, Vec::from_iter(table))),
                }
            }
            ([flows, distances], Some(Kind::Qap)) => {
                let (qap, tables) = format::read_assignment(flows, distances, &self.options())
                    .map_err(with_flags)?;
                Ok((qap.into(), tables.into()))
            }
            (_, Some(Kind::Qap)) => {
                bail!(
                    "--problem qap takes a QAPLIB file, or two tables: the flows and then the distances"
                )
            }
            _ => bail!("give one file, or an assignment's flows and distances with --problem qap"),
        }
    }

    /// A problem of any kind, and how its table was read.
    pub fn input(&self, file: &Path) -> anyhow::Result<(Input, Option<Reading>)> {
        if let Some(given) = caller::problem(file) {
            return self.refuse().map(|()| (Input::Permutation(given), None));
        }
        Input::read_with(file, &self.options()).map_err(with_flags)
    }
}

/// The error, with what would settle it spelt as options of the command line.
pub fn with_flags(error: Error) -> anyhow::Error {
    let Error::Ambiguous { fault, choices } = error else {
        return error.into();
    };
    let flags = |choice: &TableOptions| {
        let layout = choice
            .layout
            .map(|layout| format!("--as {}", layout.name()));
        let list = choice.columns.join(",").replace(char::is_control, " ");
        let is_plain = list
            .chars()
            .all(|at| at.is_alphanumeric() || ",._-".contains(at));
        let list = if is_plain {
            list
        } else {
            format!("'{}'", list.replace('\'', r"'\''"))
        };
        let columns = (!list.is_empty()).then(|| format!("--columns {list}"));
        Vec::from_iter(layout.into_iter().chain(columns)).join(" ")
    };
    let choices = Vec::from_iter(choices.iter().map(flags)).join(", or ");
    anyhow!("{fault}; settle it with {choices}")
}

/// The lines of a summary that say how tables were read.
pub fn reading_rows<'a>(
    out: &mut fmt::Formatter,
    readings: impl IntoIterator<Item = &'a Reading>,
) -> fmt::Result {
    (readings.into_iter()).try_for_each(|reading| row(out, "read as", reading))
}
