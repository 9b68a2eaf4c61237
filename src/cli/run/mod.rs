//! What every command that runs a search shares: its options, input, progress and outputs.

mod ends;
mod force;
mod monitor;
mod outputs;

use std::path::{Path, PathBuf};
use std::time::Duration;

use anyhow::{Context, bail};
use paco_opt::format::{self, Reading};
use paco_opt::job::solve::{Instance, Report};
use paco_opt::local::Method;
use paco_opt::problem::{Problem, Schedule};
use paco_opt::run::{Budget, Checkpoint, Cost};

use super::print::Style;
pub use ends::Ends;
pub use force::Force;
pub use monitor::Monitor;
pub use outputs::{all_written, claim, kept, written};

/// The options of every run, for a command to flatten into its arguments.
#[derive(clap::Args)]
pub struct Options {
    /// The seed [default: the checkpoint's, or one that is drawn and reported]
    #[arg(long, value_name = "N")]
    pub seed: Option<u64>,
    /// Set a parameter; `paco list` names them
    #[arg(long, value_name = "NAME=VALUE", value_parser = setting)]
    pub set: Vec<(String, String)>,
    /// The local search; `paco list` names them
    #[arg(long, value_name = "NAME")]
    pub local_search: Option<Method>,
    /// Look for an open path, with no closing edge
    #[arg(long)]
    pub open: bool,
    /// A path's fixed ends.
    #[command(flatten)]
    pub ends: Ends,
    /// Require the edge between two cities, or a facility at a location, given by name or number; may be repeated
    #[arg(long, num_args = 2, value_names = ["FROM", "TO"])]
    pub fix: Vec<String>,
    /// Forbid the edge between two cities; may be repeated
    #[arg(long, num_args = 2, value_names = ["FROM", "TO"])]
    pub forbid: Vec<String>,
    /// Start from this .tour, .sln, .csv or plain list
    #[arg(long, value_name = "FILE")]
    pub start: Option<PathBuf>,
    /// Change the problem during the run, as this TOML file says
    #[arg(long, value_name = "FILE")]
    pub schedule: Option<PathBuf>,

    /// Stop after this many iterations
    #[arg(long, value_name = "N", value_parser = count, help_heading = BUDGETS)]
    pub iterations: Option<u64>,
    /// Stop after this many solutions
    #[arg(long, value_name = "N", value_parser = count, help_heading = BUDGETS)]
    pub evaluations: Option<u64>,
    /// Stop after this many seconds of search
    #[arg(long, value_name = "S", value_parser = seconds, help_heading = BUDGETS)]
    pub seconds: Option<f64>,
    /// Stop at this cost or a better one
    #[arg(long, value_name = "COST", allow_hyphen_values = true, help_heading = BUDGETS)]
    pub target: Option<Cost>,
    /// Stop after this many iterations in a row without a better solution
    #[arg(long, value_name = "N", value_parser = count, help_heading = BUDGETS)]
    pub stagnation: Option<u64>,

    /// Save the best solution in its problem's usual format
    #[arg(short, long, value_name = "FILE", help_heading = OUTPUTS)]
    pub output: Option<PathBuf>,
    /// Save each improvement as a row of CSV
    #[arg(long, value_name = "FILE", help_heading = OUTPUTS)]
    pub history: Option<PathBuf>,
    /// Save a picture of the result and its convergence, as SVG
    #[arg(long, value_name = "FILE", help_heading = OUTPUTS)]
    pub plot: Option<PathBuf>,
    /// Save the state every second or so, and resume from it if the file exists
    #[arg(long, value_name = "FILE", help_heading = OUTPUTS)]
    pub checkpoint: Option<PathBuf>,
    /// Whether outputs may replace any file.
    #[command(flatten, next_help_heading = OUTPUTS)]
    pub force: Force,
    /// Text or JSON.
    #[command(flatten, next_help_heading = OUTPUTS)]
    pub style: Style,
}

/// The heading of the budgets in a command's help.
pub const BUDGETS: &str = "Budgets (the first one reached stops the run)";
/// The heading of the outputs in a command's help.
pub const OUTPUTS: &str = "Outputs";

impl Options {
    /// The budget as given, which may be empty.
    pub fn budget(&self) -> Budget {
        Budget {
            iterations: self.iterations,
            evaluations: self.evaluations,
            cycles: None,
            seconds: self.seconds,
            target: self.target,
            stagnation: self.stagnation,
        }
    }

    /// The seed that was given, or the checkpoint's, or a new one. Call it once.
    pub fn seed(&self) -> anyhow::Result<u64> {
        let known = match (self.seed, &self.checkpoint) {
            (None, Some(path)) => Checkpoint::stored_seed(path)?,
            (seed, _) => seed,
        };
        Ok(known.unwrap_or_else(fresh_seed))
    }

    /// Constrains the problem, and reads what goes with it.
    pub fn complete(&self, problem: Problem) -> anyhow::Result<Instance> {
        let problem = self.constrained(problem)?;
        let ending = self.output.as_deref().and_then(Path::extension);
        let ends_in = |text| ending.is_some_and(|ending| ending.eq_ignore_ascii_case(text));
        match &problem {
            Problem::Qap(_) if ends_in("json") => {
                bail!(
                    "--output writes an assignment as QAPLIB's .sln or as .csv; --json prints it as JSON"
                )
            }
            _ if ends_in("json") => {
                bail!("--output writes a tour as .tour or .csv; --json prints it as JSON")
            }
            _ => {}
        }
        let schedule = match &self.schedule {
            Some(path) => format::read_schedule(path, &problem)?,
            None => Schedule::default(),
        };
        let start = match &self.start {
            Some(path) => Some(
                format::read_solution(path, schedule.state_at(&problem, 0)?.problem())?
                    .try_into()?,
            ),
            None => None,
        };
        Ok(Instance {
            schedule,
            start,
            local_search: self.local_search,
            ..Instance::new(problem)
        })
    }

    /// The problem under `--open`, `--from`, `--to`, `--fix` and `--forbid`.
    pub fn constrained(&self, problem: Problem) -> anyhow::Result<Problem> {
        let tsp = match self.ends.apply(opened(problem, self.open)?)? {
            problem if self.fix.is_empty() && self.forbid.is_empty() => return Ok(problem),
            Problem::Qap(qap) if self.forbid.is_empty() => {
                let pairs = self.fix.as_chunks().0;
                return Ok(qap.with_fixed_by_name(pairs).context("--fix")?.into());
            }
            Problem::Qap(qap) => bail!("--forbid is for tours, and {} is a QAP", qap.name()),
            Problem::Tsp(tsp) => tsp,
        };
        let edges = |names: &[String]| -> anyhow::Result<Vec<_>> {
            names
                .chunks(2)
                .map(|pair| Ok((tsp.city(&pair[0])?, tsp.city(&pair[1])?)))
                .collect()
        };
        let (fixed, forbidden) = (
            edges(&self.fix).context("--fix")?,
            edges(&self.forbid).context("--forbid")?,
        );
        Ok(tsp
            .with_fixed_edges(&fixed)?
            .with_forbidden_edges(&forbidden)?
            .into())
    }
}

/// 32 bits are short to type, and survive any reader of JSON.
pub fn fresh_seed() -> u64 {
    rand::random::<u32>().into()
}

/// The problem as an open path, if `open` asks for that.
pub fn opened(problem: Problem, open: bool) -> anyhow::Result<Problem> {
    let name = problem.name().to_owned();
    match problem {
        Problem::Tsp(tsp) if open => Ok(tsp.open().context(name)?.into()),
        Problem::Qap(_) if open => bail!("--open is for tours, and {name} is a QAP"),
        problem => Ok(problem),
    }
}

/// The two sides of `NAME=VALUE`.
pub fn setting(text: &str) -> Result<(String, String), &'static str> {
    let (name, value) = text.split_once('=').ok_or("write NAME=VALUE")?;
    Ok((name.trim().into(), value.trim().into()))
}

/// A count from 1, also as `1e6` or `1_000_000`.
pub fn count(text: &str) -> Result<u64, &'static str> {
    let text = text.replace('_', "");
    let spelt = || {
        text.parse::<f64>()
            .ok()
            .filter(|value| value.fract() == 0.0)
    };
    let count = text
        .parse()
        .ok()
        .or_else(|| spelt().map(|value| value as u64));
    count
        .filter(|&count| count > 0)
        .ok_or("it must be a whole number from 1")
}

/// A time above 0.
pub fn seconds(text: &str) -> Result<f64, &'static str> {
    let is_valid = |seconds: &f64| seconds.is_finite() && *seconds > 0.0;
    text.parse()
        .ok()
        .filter(is_valid)
        .ok_or("it must be a number above 0")
}

/// The report with what only the command knows: how its tables were read, and how long that took.
pub fn with_input(
    mut report: Report,
    tables: impl IntoIterator<Item = Reading>,
    reading: Duration,
) -> Report {
    report.tables.extend(tables);
    report.statistics.setup_seconds += reading.as_secs_f64();
    report
}
