//! `paco solve` on a function.

use std::fmt;
use std::path::{Path, PathBuf};
use std::process::ExitCode;
use std::time::Instant;

use crate::{format, plot, search};
use paco_opt::format::function::{Description, Reported, read_points, write_points};
use paco_opt::format::program::{Mismatch, logged_seed};
use paco_opt::job::solve::{Account, FunctionSolved, FunctionTask};
use paco_opt::measure::max_peak_ratio;
use paco_opt::problem::function::builtin::Builtin;
use paco_opt::problem::function::{Function, Variable};
use paco_opt::run::Cost;
use paco_opt::search::function::Sample;
use serde::Serialize;

use super::{Arguments, account_rows};
use crate::cli::print::{self, row};
use crate::cli::run::{Monitor, all_written, kept, written};

/// More points, or more variables, are left to `--output` and `--json`.
const MOST_SHOWN: usize = 40;

#[derive(Serialize)]
struct Report<'a> {
    problem: &'a str,
    variables: Vec<&'a str>,
    objectives: Vec<String>,
    /// Not for a front, which has no best.
    #[serde(flatten)]
    best: Option<Reported>,
    #[serde(skip_serializing_if = "Option::is_none")]
    solutions: Option<Vec<Reported>>,
    /// For the optima of one of the thesis's functions.
    #[serde(skip_serializing_if = "Option::is_none")]
    max_peak_ratio: Option<f64>,
    failures: u64,
    /// For a program.
    #[serde(skip_serializing_if = "Option::is_none")]
    replayed: Option<u64>,
    #[serde(flatten)]
    account: &'a Account,
}

pub fn run(
    arguments: &Arguments,
    file: Option<Description>,
    began: Instant,
) -> anyhow::Result<ExitCode> {
    let options = &arguments.options;
    arguments.refuse_tour_options("functions")?;
    let log = arguments.function.log.as_deref();
    let files = arguments.files.iter().map(PathBuf::as_path);
    options.check_outputs(
        format::Output::Results,
        &files.chain(log).collect::<Vec<_>>(),
    )?;
    let mut settings = arguments.settings()?;
    let has_checkpoint = options.checkpoint.as_deref().is_some_and(Path::exists);
    if let Some(log) = log.filter(|_| options.seed.is_none() && !has_checkpoint) {
        settings.seed = logged_seed(log)?.unwrap_or(settings.seed);
    }
    let mut task = FunctionTask::new(arguments.function.read(file, &settings)?);
    if let Some(path) = &options.start {
        task.start = read_points(path, &task.function)?;
    }
    let reading = began.elapsed();
    let mut monitor = Monitor::start();
    let solved = task.solve_observed(&settings, &mut |progress| monitor.observe(progress));
    let mut solved = solved.map_err(with_remedy)?;
    drop(monitor);
    solved.account.setup_seconds += reading.as_secs_f64();

    let mut report = Report::new(&task.function, &solved);
    if let (Some(name), Some(optima)) = (&arguments.function.function, &solved.solutions) {
        let variables = task.function.variables();
        let ranges: Vec<_> = variables.iter().map(Variable::range).collect();
        let points: Vec<_> = optima.iter().map(|optimum| &optimum.solution).collect();
        let targets = Builtin::named(name)?.targets(variables.len());
        report.max_peak_ratio = targets.and_then(|at| max_peak_ratio(&points, &at, &ranges).ok());
    }
    let written = write_outputs(arguments, &task.function, &solved, &report);
    all_written([
        options.print(&report),
        written,
        kept(&solved.account.failure),
    ])?;
    if solved.best.score.is_feasible() {
        return Ok(ExitCode::SUCCESS);
    }
    print::aside(match solved.best.score.is_failed() {
        true => "no feasible point was found: the objective failed at every one".into(),
        false => format!(
            "no feasible point was found: the best one misses its constraints by {} in all",
            Cost::Real(solved.best.score.violation)
        ),
    });
    Ok(ExitCode::FAILURE)
}

/// Names the option that lets a program go on whose answers have changed.
fn with_remedy(error: search::Error) -> anyhow::Error {
    match &error {
        search::Error::Objective(cause)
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

/// One output that fails does not keep back the others.
fn write_outputs(
    arguments: &Arguments,
    function: &Function,
    solved: &FunctionSolved,
    report: &Report,
) -> anyhow::Result<()> {
    let (options, history) = (&arguments.options, &solved.account.history);
    let points = (report.solutions.as_deref()).unwrap_or(report.best.as_slice());
    let output = written(&options.output, |path| {
        Ok(write_points(path, function, points)?)
    });
    let picture = written(&options.plot, |path| {
        let picture = if function.goals().len() > 1 {
            let costs: Vec<_> = points.iter().map(|at| at.objectives().into()).collect();
            plot::front(function.name(), &report.objectives, &costs)?
        } else {
            plot::optima(&landscape(arguments, function, solved), history)?
        };
        Ok(format::write_atomically(path, picture)?)
    });
    all_written([output, options.write_history(history), picture])
}

/// An outside program is never run for the sake of a picture.
fn landscape<'a>(
    arguments: &Arguments,
    function: &'a Function,
    solved: &'a FunctionSolved,
) -> plot::Landscape<'a> {
    let shown = (solved.solutions.as_deref()).unwrap_or(std::slice::from_ref(&solved.best));
    let point = |at: &'a Sample| (&at.solution[..], function.objectives(&at.score)[0]);
    plot::Landscape {
        function,
        points: shown.iter().map(point).collect(),
        is_cheap: arguments.function.command.is_none(),
    }
}

impl<'a> Report<'a> {
    fn new(function: &'a Function, solved: &'a FunctionSolved) -> Self {
        let reported = |point: &Sample| Reported::new(function, &point.solution, &point.score);
        Self {
            problem: function.name(),
            variables: function.variables().iter().map(|at| &*at.name).collect(),
            objectives: function.goals().iter().map(ToString::to_string).collect(),
            best: (function.goals().len() == 1).then(|| reported(&solved.best)),
            solutions: (solved.solutions.as_ref()).map(|all| all.iter().map(reported).collect()),
            max_peak_ratio: None,
            failures: solved.failures,
            replayed: solved.replayed,
            account: &solved.account,
        }
    }

    fn place(&self, point: &Reported) -> String {
        if self.variables.len() > MOST_SHOWN {
            return "(see --output or --json)".into();
        }
        let pairs = self.variables.iter().zip(&point.solution);
        let pairs = pairs.map(|(name, value)| format!("{name}={value}"));
        pairs.collect::<Vec<_>>().join(" ")
    }
}

fn costs(point: &Reported) -> String {
    let costs = point.objectives().iter();
    let costs: Vec<_> = costs.map(|&cost| Cost::Real(cost).to_string()).collect();
    costs.join(" ") + if point.feasible { "" } else { " (infeasible)" }
}

impl fmt::Display for Report<'_> {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        row(out, "problem", self.problem)?;
        if let Some(best) = &self.best {
            row(out, "cost", costs(best))?;
            row(out, "solution", self.place(best))?;
        }
        if let Some(points) = &self.solutions {
            let (all, each) = match self.best {
                Some(_) => ("optima", "optimum"),
                None => ("front", "point"),
            };
            if points.len() > MOST_SHOWN {
                let count = points.len();
                row(out, all, format_args!("{count} (see --output or --json)"))?;
            } else {
                row(out, all, points.len())?;
            }
            // The first optima are the best, but the first points of a front are only its edge.
            let is_shown = self.best.is_some() || points.len() <= MOST_SHOWN;
            for point in points.iter().take(if is_shown { MOST_SHOWN } else { 0 }) {
                let line = format_args!("{}: {}", costs(point), self.place(point));
                row(out, each, line)?;
            }
        }
        if let Some(ratio) = self.max_peak_ratio {
            row(out, "max-peak", format_args!("{ratio:.2e}"))?;
        }
        if self.failures > 0 {
            row(out, "failures", self.failures)?;
        }
        if let Some(count @ 1..) = self.replayed {
            row(out, "replayed", count)?;
        }
        account_rows(out, self.account)
    }
}
