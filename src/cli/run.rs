//! What every command that runs a search shares: its options, input, progress and outputs.

use std::ops::ControlFlow;
use std::path::{Path, PathBuf};
use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::{Arc, LazyLock, Once};
use std::time::{Duration, Instant};

use anyhow::{Context, anyhow, bail};
use indicatif::{ProgressBar, ProgressFinish, ProgressStyle};
use paco::local::Method;
use paco::problem::{Changing, Problem, Schedule};
use paco::run::{Budget, Checkpoint, Cost, Improvement, Progress, history_csv};
use paco::{format, plot};

use super::print::{self, Style};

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
    /// Require the edge between two cities, given by name or number; may be repeated
    #[arg(long, num_args = 2, value_names = ["FROM", "TO"])]
    pub fix: Vec<String>,
    /// Forbid the edge between two cities; may be repeated
    #[arg(long, num_args = 2, value_names = ["FROM", "TO"])]
    pub forbid: Vec<String>,
    /// Start from this .tour, .sln or plain list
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
    /// Text or JSON.
    #[command(flatten, next_help_heading = OUTPUTS)]
    pub style: Style,
}

/// The heading of the budgets in a command's help.
pub const BUDGETS: &str = "Budgets (the first one reached stops the run)";
/// The heading of the outputs in a command's help.
pub const OUTPUTS: &str = "Outputs";

/// What a run on a tour or an assignment reads.
pub struct Input {
    /// The problem before any change.
    pub problem: Problem,
    /// Empty without `--schedule`.
    pub schedule: Schedule,
    /// A solution of the problem as it stands in iteration 0.
    pub start: Option<Vec<u32>>,
}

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
        // 32 bits are short to type, and survive any reader of JSON.
        Ok(known.unwrap_or_else(|| rand::random::<u32>().into()))
    }

    /// Constrains the problem, and reads what goes with it.
    pub fn complete(&self, problem: Problem) -> anyhow::Result<Input> {
        let problem = self.constrained(problem)?;
        let schedule = match &self.schedule {
            Some(path) => format::read_schedule(path, &problem)?,
            None => Schedule::default(),
        };
        let start = match &self.start {
            Some(path) => Some(format::read_solution(
                path,
                schedule.state_at(&problem, 0)?.problem(),
            )?),
            None => None,
        };
        Ok(Input {
            problem,
            schedule,
            start,
        })
    }

    /// The problem under `--open`, `--fix` and `--forbid`.
    pub fn constrained(&self, problem: Problem) -> anyhow::Result<Problem> {
        let tsp = match opened(problem, self.open)? {
            problem if self.fix.is_empty() && self.forbid.is_empty() => return Ok(problem),
            Problem::Qap(qap) => bail!(
                "--fix and --forbid are for tours, and {} is a QAP",
                qap.name()
            ),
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

    /// Fails now if an output could not be written later, or would replace an input or another output.
    pub fn check_outputs(&self, inputs: &[&Path]) -> anyhow::Result<()> {
        self.check_more_outputs(inputs, &[])
    }

    /// The same, for a command that has `more` outputs of its own.
    pub fn check_more_outputs(&self, inputs: &[&Path], more: &[&PathBuf]) -> anyhow::Result<()> {
        if let Some(path) = &self.plot {
            plot::check_name(path)?;
        }
        let inputs = inputs.iter().copied().chain(self.schedule.as_deref());
        let mut taken: Vec<_> = inputs.filter_map(file_behind).collect();
        let outputs = [&self.output, &self.history, &self.plot, &self.checkpoint];
        for path in outputs.into_iter().flatten().chain(more.iter().copied()) {
            claim(path, &mut taken, self.style)?;
            // The solution may replace the one that the run started from; nothing else may.
            if Some(path) == self.output.as_ref() {
                taken.extend(self.start.as_deref().and_then(file_behind));
            }
        }
        Ok(())
    }

    /// Writes the solution, history and picture. One that fails does not keep back the others.
    ///
    /// `problem` is as it stands at the end of the run, and `solution` is a solution of that.
    pub fn write_outputs(
        &self,
        problem: &Changing,
        solution: &[u32],
        history: &[Improvement],
    ) -> anyhow::Result<()> {
        let output = written(&self.output, |path| {
            Ok(format::write_labelled_solution(path, problem, solution)?)
        });
        let plot = written(&self.plot, |path| {
            Ok(format::write_atomically(
                path,
                plot::run(problem.problem(), solution, history)?,
            )?)
        });
        all_written([output, self.write_history(history), plot])
    }

    /// Writes the history, if it was asked for.
    pub fn write_history(&self, history: &[Improvement]) -> anyhow::Result<()> {
        written(&self.history, |path| {
            Ok(format::write_atomically(path, history_csv(history))?)
        })
    }

    /// Prints the result; to standard error if standard output is taken by an output, or fails.
    pub fn print(
        &self,
        result: &(impl serde::Serialize + std::fmt::Display),
    ) -> anyhow::Result<()> {
        let outputs = [&self.output, &self.history, &self.plot];
        if outputs
            .into_iter()
            .flatten()
            .any(format::is_standard_output)
        {
            print::aside(result.to_string().trim_end());
            return Ok(());
        }
        let printed = self.style.print(result);
        printed.inspect_err(|_| match serde_json::to_string(result) {
            Ok(json) if self.style.json => print::aside(json),
            _ => print::aside(result.to_string().trim_end()),
        })
    }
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

/// Writes an output, if it was asked for. One that fails goes to the temporary folder instead.
pub fn written(
    path: &Option<PathBuf>,
    write: impl Fn(&Path) -> anyhow::Result<()>,
) -> anyhow::Result<()> {
    let Some(path) = path else { return Ok(()) };
    write(path).map_err(|error| {
        // The name's ending chooses the format.
        let name = path.file_name().unwrap_or_default().display();
        let name = format!("paco-{:016x}-{name}", rand::random::<u64>());
        let refuge = std::env::temp_dir().join(name);
        match write(&refuge) {
            Ok(()) => anyhow!("{error:#}; it is in {} instead", refuge.display()),
            Err(_) => error,
        }
    })
}

/// The first failure among a run's outputs, all of which were tried. The others are printed.
pub fn all_written(outputs: impl IntoIterator<Item = anyhow::Result<()>>) -> anyhow::Result<()> {
    let mut failures = outputs.into_iter().filter_map(Result::err);
    let first = failures.next();
    failures.for_each(|error| print::aside(format_args!("error: {error:#}")));
    first.map_or(Ok(()), Err)
}

/// Whether the files that a run writes as it goes were written.
pub fn kept(failure: &Option<String>) -> anyhow::Result<()> {
    failure.as_ref().map_or(Ok(()), |cause| bail!("{cause}"))
}

/// Fails if an output could not be written, or is among the files that are `taken`; else takes it.
pub fn claim(path: &Path, taken: &mut Vec<PathBuf>, style: Style) -> anyhow::Result<()> {
    format::check_writable(path)?;
    let name = path.display();
    if style.json && format::is_standard_output(path) {
        bail!("standard output can hold the JSON or {name}, but not both");
    }
    let file = file_behind(path);
    if file.as_ref().is_some_and(|file| taken.contains(file)) {
        bail!("{name} is named twice, and one use would overwrite the other");
    }
    taken.extend(file);
    Ok(())
}

/// One name for each ordinary file, present or not; none for a stream, which many may share.
pub fn file_behind(path: &Path) -> Option<PathBuf> {
    if path == "-" || path.exists() && !path.is_file() {
        return None;
    }
    path.canonicalize()
        .or_else(|_| std::path::absolute(path))
        .ok()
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

static INTERRUPTED: LazyLock<Arc<AtomicBool>> = LazyLock::new(Arc::default);
const BAR_STEPS: f64 = 1000.0;

/// Shows a run's progress on a terminal, and turns Ctrl-C into a request to stop.
///
/// A second Ctrl-C ends the process at once. The bar goes when the monitor is dropped.
pub struct Monitor {
    bar: ProgressBar,
    next_drawing: Instant,
}

impl Monitor {
    /// Takes over Ctrl-C, so call it just before the run.
    pub fn start() -> Self {
        static HANDLER: Once = Once::new();
        HANDLER.call_once(|| {
            // Without a handler, Ctrl-C keeps its usual meaning, and the run is still right.
            let _ = ctrlc::set_handler(|| {
                if INTERRUPTED.swap(true, Ordering::Relaxed) {
                    std::process::exit(130);
                }
            });
        });
        let style = ProgressStyle::with_template("{elapsed:>4} [{bar:24}] {wide_msg}");
        let style = style.expect("the template is valid").progress_chars("=> ");
        let bar = ProgressBar::new(BAR_STEPS as u64).with_style(style);
        Self {
            bar: bar.with_finish(ProgressFinish::AndClear),
            next_drawing: Instant::now(),
        }
    }

    /// The flag that Ctrl-C sets once a monitor has started.
    pub fn interrupt() -> Arc<AtomicBool> {
        INTERRUPTED.clone()
    }

    /// Shows the progress, and says whether to go on. Cheap enough for every iteration.
    pub fn observe(&mut self, progress: &Progress) -> ControlFlow<()> {
        if !self.bar.is_hidden() && Instant::now() >= self.next_drawing {
            self.next_drawing = Instant::now() + Duration::from_millis(100);
            let cost = progress.cost.map(|cost| format!(", best {cost}"));
            self.bar
                .set_position((progress.fraction * BAR_STEPS) as u64);
            self.bar.set_message(format!(
                "iteration {}{}",
                progress.iterations,
                cost.unwrap_or_default()
            ));
        }
        if INTERRUPTED.load(Ordering::Relaxed) {
            ControlFlow::Break(())
        } else {
            ControlFlow::Continue(())
        }
    }
}
