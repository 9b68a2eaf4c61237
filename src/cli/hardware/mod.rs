//! The commands that use an engine, and the options that they share.

pub mod check;
mod engine;
mod port;
pub mod sim;

pub mod verilog;

use std::path::PathBuf;
use std::process::ExitCode;

use crate::cosim;
use crate::job::hardware::{Core, Job};
use crate::sim::wave;
pub use engine::Design;
use engine::Engine;
use paco_opt::format;
use paco_opt::format::Reading;
use paco_opt::job::solve::Report;
use paco_opt::run::Budget;

pub use port::Port;

use super::run::{self, BUDGETS, all_written, count, kept};
use super::table::Table;

const WAVEFORM: &str = "Waveform";

/// The options of a run of the engine.
#[derive(clap::Args)]
#[group(skip)]
pub struct Options {
    /// A TSPLIB or QAPLIB file, or a table of whole costs [default: a built-in tour of 64 cities, or assignment of 12]
    ///
    /// With --problem qap, two tables are an assignment's flows and distances.
    #[arg(value_name = "FILE", num_args = 0..=2)]
    files: Vec<PathBuf>,
    #[command(flatten)]
    table: Table,
    /// Run or prove the Verilog in this folder, in place of a fresh copy
    #[arg(long, value_name = "DIR")]
    verilog: Option<PathBuf>,
    /// What the modules' names start with, in that folder and in a waveform [default: the folder's, or paco]
    #[arg(long, value_name = "NAME")]
    prefix: Option<String>,
    /// What every run has.
    #[command(flatten)]
    pub run: run::Options,
    /// Stop at the end of the iteration in which the engine has run this many cycles
    #[arg(long, value_name = "N", value_parser = count, help_heading = BUDGETS)]
    cycles: Option<u64>,
    #[command(flatten)]
    engine: Engine,
    #[command(flatten)]
    waveform: Waveform,
}

#[derive(clap::Args)]
#[command(next_help_heading = WAVEFORM, group = clap::ArgGroup::new("waveform").multiple(true))]
struct Waveform {
    /// Write a VCD, and a GTKWave save file beside it
    #[arg(long, value_name = "OUT", group = "waveform")]
    vcd: Option<PathBuf>,
    /// Write an FST, which is far smaller
    #[arg(long, value_name = "OUT", group = "waveform")]
    fst: Option<PathBuf>,
    /// Record only the signals that match, such as '*.roulette.*'; may be repeated
    #[arg(long, value_name = "GLOB", requires = "waveform")]
    signals: Vec<String>,
    /// The first cycle to record
    #[arg(long, value_name = "N", requires = "waveform")]
    from_cycle: Option<u64>,
    /// The last cycle to record
    #[arg(long, value_name = "N", requires = "waveform")]
    to_cycle: Option<u64>,
    /// Let the reference make the first N iterations; cycles count from there
    #[arg(long, value_name = "N")]
    from_iteration: Option<u64>,
}

impl Options {
    /// What the folder of `--verilog` says that it holds.
    fn core(&self) -> anyhow::Result<Option<Core>> {
        let folder = self.verilog.as_ref().filter(|folder| folder.is_dir());
        Ok(folder.map_or(Ok(None), |folder| {
            Core::open(folder, self.prefix.as_deref())
        })?)
    }

    /// Reads the input, and makes sure that the outputs can be written. With the job comes
    /// how its tables were read.
    pub fn job(&self) -> anyhow::Result<(Job, Vec<Reading>)> {
        self.job_with(None)
    }

    /// The same for a command that has one more output.
    fn job_with(
        &self,
        more: Option<(&PathBuf, format::Output)>,
    ) -> anyhow::Result<(Job, Vec<Reading>)> {
        let Waveform {
            vcd,
            fst,
            signals,
            from_cycle,
            to_cycle,
            from_iteration,
        } = &self.waveform;
        let mut engine = self.engine.choice(&self.run.set)?;
        let mut prefix = self.prefix.clone().unwrap_or_else(|| "paco".into());
        if let Some(core) = self.core()? {
            (engine, prefix) = (core.settle(engine)?, core.prefix);
        }
        if self.files.is_empty() {
            self.table.refuse()?;
        }
        let (problem, tables) = match &self.files[..] {
            [] => (engine.example()?, Vec::new()),
            files => engine::read(&self.table, files, &engine)?,
        };
        let input = self.run.complete(problem)?;
        let waveforms = vcd.iter().chain(fst);
        let waveforms = Vec::from_iter(waveforms.map(|path| (path, format::Output::Waveform)));
        let solution = format::Output::solution_of(&input.problem);
        let inputs = Vec::from_iter(self.files.iter().map(PathBuf::as_path));
        let outputs = Vec::from_iter(waveforms.iter().copied().chain(more));
        (self.run).check_outputs(solution, &inputs, &outputs)?;
        let waveform = (!waveforms.is_empty()).then(|| wave::Options {
            vcd: vcd.clone(),
            fst: fst.clone(),
            signals: signals.clone(),
            cycles: from_cycle.unwrap_or(0)..=to_cycle.unwrap_or(u64::MAX),
            prefix: prefix.clone(),
            ..wave::Options::default()
        });
        let job = Job {
            engine,
            budget: Budget {
                cycles: self.cycles,
                ..self.run.budget()
            },
            schedule: input.schedule,
            start: input.start,
            local_search: self.run.local_search.unwrap_or_default(),
            checkpoint: self.run.checkpoint.clone(),
            history: self.run.history.is_some() || self.run.plot.is_some(),
            from_iteration: from_iteration.unwrap_or(0),
            waveform,
            verilog: cosim::Options {
                folder: self.verilog.clone(),
                prefix: prefix.clone(),
                ..cosim::Options::default()
            },
            ..Job::new(input.problem, self.run.seed()?)
        };
        Ok((job, tables))
    }

    /// Prints `result` and writes the report's files. Neither is lost if the other fails.
    pub fn deliver(
        &self,
        report: &Report,
        result: &(impl serde::Serialize + std::fmt::Display),
    ) -> anyhow::Result<ExitCode> {
        self.deliver_by(report, || self.print(result))
    }

    fn deliver_by(
        &self,
        report: &Report,
        print: impl FnOnce() -> anyhow::Result<()>,
    ) -> anyhow::Result<ExitCode> {
        let written = self.run.write_outputs(report);
        all_written([print(), written, kept(&report.statistics.failure)])?;
        Ok(ExitCode::from(u8::from(report.infeasibility.is_some())))
    }

    /// Prints a result; to standard error if a waveform has taken standard output.
    pub fn print(
        &self,
        result: &(impl serde::Serialize + std::fmt::Display),
    ) -> anyhow::Result<()> {
        if self
            .waveform
            .vcd
            .as_ref()
            .is_some_and(format::is_standard_output)
        {
            super::print::aside(result.to_string().trim_end());
            return Ok(());
        }
        self.run.print(result)
    }
}
