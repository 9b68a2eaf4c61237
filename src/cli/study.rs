//! `paco study`.

use std::fmt;
use std::path::PathBuf;
use std::process::ExitCode;
use std::time::{Duration, Instant};

use crate::study::{Effort, Error, Folder, RunOptions, Shard, Standing, StudyPlan, Tally};
use indicatif::{HumanDuration, ProgressBar, ProgressFinish, ProgressState, ProgressStyle};
use serde::Serialize;

use super::caller;
use super::print::{self, Style, row};
use super::run::{Monitor, count, seconds};

/// Further failures are left to the report.
const MOST_FAILURES: usize = 10;

/// Compare algorithms or engines over problems and seeds, and write a report
///
/// Each run is stored as it ends, so the same command goes on where it was stopped, and after a
/// change makes only the runs that are new. Exits with status 1 if a run failed.
#[derive(clap::Args)]
#[command(after_help = "Examples:\n  \
    paco study plan.toml -o out\n  \
    paco study plan.toml -o part2 --shard 2/3\n  \
    paco study -o all --merge part1 part2 part3")]
pub struct Arguments {
    /// The plan, in TOML
    #[arg(required_unless_present = "merge")]
    plan: Option<PathBuf>,
    /// The folder for the runs, results.csv and report.html
    #[arg(short, long, value_name = "DIR", required_unless_present = "check")]
    output: Option<PathBuf>,
    /// Make only part I of N, with I from 1
    #[arg(long, value_name = "I/N")]
    shard: Option<Shard>,
    /// Run nothing, but join these studies: shards, or those of different builds
    #[arg(long, value_name = "DIR", num_args = 1.., conflicts_with_all = ["shard", "check"])]
    merge: Vec<PathBuf>,
    /// Run nothing, but look for mistakes in the plan and count its runs
    #[arg(long)]
    check: bool,
    /// Where to look for files that are not beside the plan [default: $PACO_DATA]
    #[arg(long, value_name = "DIR")]
    data: Option<PathBuf>,
    /// Try the plan out: two seeds, a hundredth of each budget, and the ends of each list
    #[arg(long)]
    quick: bool,
    /// Use seeds 1 to N in place of the plan's
    #[arg(long, value_name = "N", value_parser = count)]
    seeds: Option<u64>,
    /// Multiply every budget by this
    #[arg(long, value_name = "FACTOR", value_parser = seconds)]
    scale: Option<f64>,
    /// Runs at once; 0 is one for each core
    #[arg(long, value_name = "N", default_value_t = 0, value_parser = clap::value_parser!(u16).range(..=1024))]
    threads: u16,
    /// Store the runs, but write no results.csv and no report
    #[arg(long)]
    no_report: bool,
    /// Replace a results.csv, report.html, tables or figures that no study wrote
    #[arg(long)]
    force: bool,
    #[command(flatten)]
    style: Style,
}

#[derive(Default, Serialize)]
struct Summary {
    #[serde(flatten)]
    tally: Option<Tally>,
    study: Option<Standing>,
    report: Option<String>,
}

pub fn run(arguments: &Arguments) -> anyhow::Result<ExitCode> {
    study(arguments).map_err(|cause| match cause.downcast() {
        Ok(cause @ Error::Occupied(_)) => {
            anyhow::anyhow!("{cause}; name another folder, or give --force to write there anyway")
        }
        Ok(cause @ Error::NoData(_)) => {
            anyhow::anyhow!("{cause}; --data names another folder to look in")
        }
        // A program that calls the command tells a file's errors by their type.
        Ok(Error::File(cause)) => cause.into(),
        Ok(cause) => cause.into(),
        Err(cause) => cause,
    })
}

fn study(arguments: &Arguments) -> anyhow::Result<ExitCode> {
    let effort = Effort {
        quick: arguments.quick,
        seeds: arguments.seeds,
        scale: arguments.scale,
    };
    let data = (arguments.data.clone()).or_else(|| std::env::var_os("PACO_DATA").map(Into::into));
    let own = caller::with(|caller, _| caller.algorithms.clone()).unwrap_or_default();
    let read = |path| StudyPlan::read_with(path, data.as_deref(), effort, &own);
    let (plan, mut summary) = (
        arguments.plan.as_ref().map(read).transpose()?,
        Summary::default(),
    );
    let Some(path) = arguments.output.as_ref().filter(|_| !arguments.check) else {
        let plan = plan.expect("--check needs a plan");
        plan.check()?;
        summary.tally = Some(Tally {
            runs: plan.runs(),
            ..Tally::default()
        });
        return arguments.style.print(&summary).map(|()| ExitCode::SUCCESS);
    };
    let folder = Folder::new(path).force(arguments.force);
    match &plan {
        Some(plan) if arguments.merge.is_empty() => {
            summary.tally = Some(make(arguments, &folder, plan)?)
        }
        plan => folder.merge(&arguments.merge, plan.as_ref())?,
    }
    let tally = summary.tally.clone().unwrap_or_default();
    for failure in tally.failures.iter().take(MOST_FAILURES) {
        print::aside(format_args!("failed: {failure}"));
    }
    if !arguments.no_report {
        summary.study = Some(folder.report()?);
        summary.report = Some(path.join("report.html").display().to_string());
    }
    arguments.style.print(&summary)?;
    Ok(if tally.left() > 0 {
        print::aside("interrupted; the same command goes on from here");
        ExitCode::from(130)
    } else {
        ExitCode::from(u8::from(!tally.failures.is_empty()))
    })
}

/// Makes the runs, with a bar on a terminal.
fn make(arguments: &Arguments, folder: &Folder, plan: &StudyPlan) -> anyhow::Result<Tally> {
    // It takes over Ctrl-C, and leaves the terminal to our own bar.
    drop(Monitor::start());
    let options = RunOptions {
        shard: arguments.shard,
        threads: arguments.threads.into(),
        interrupt: Monitor::interrupt(),
    };
    // Runs come in a random order, so the mean so far foretells better than the latest rate.
    let began = Instant::now();
    let left = move |state: &ProgressState, out: &mut dyn fmt::Write| {
        let (made, all) = (state.pos() as f64, state.len().unwrap_or(0) as f64);
        let seconds = began.elapsed().as_secs_f64() * (all - made) / made;
        if let Ok(left) = Duration::try_from_secs_f64(seconds) {
            let _ = write!(out, ", about {} left", HumanDuration(left));
        }
    };
    let style = ProgressStyle::with_template("{elapsed:>4} [{bar:24}] {pos} of {len} runs{left}")?;
    let bar = caller::with(|_, _| ProgressBar::hidden()).unwrap_or_else(ProgressBar::no_length);
    let bar = bar.with_style(style.with_key("left", left).progress_chars("=> "));
    let bar = bar.with_finish(ProgressFinish::AndClear);
    if !bar.is_hidden() {
        bar.enable_steady_tick(Duration::from_millis(200));
    }
    Ok(folder.run(plan, &options, &|tally| {
        let wanted = tally.runs - tally.reused;
        bar.set_length(wanted as u64);
        bar.set_position((wanted - tally.left()) as u64);
    })?)
}

impl fmt::Display for Summary {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        if let Some(tally) = &self.tally {
            row(out, "runs", tally.runs)?;
            let counts = [
                ("reused", tally.reused),
                ("made", tally.made),
                ("failed", tally.failures.len()),
            ];
            (counts.into_iter().filter(|count| count.1 > 0))
                .try_for_each(|(name, count)| row(out, name, count))?;
        }
        if let Some((
            Standing {
                finished,
                failed,
                missing,
            },
            report,
        )) = self.study.zip(self.report.as_ref())
        {
            row(
                out,
                "study",
                format_args!("{finished} finished, {failed} failed, {missing} missing"),
            )?;
            row(out, "report", report)?;
        }
        Ok(())
    }
}
