//! A command that a program runs within its own process, as the Python package does.
//!
//! It has the command line's options and results. But it prints nothing, takes over no signal, and
//! may be given a problem in memory.

use std::cell::RefCell;
use std::ffi::OsString;
use std::path::Path;
use std::process::ExitCode;
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};

use clap::Parser;
use paco_opt::problem::Problem;
use paco_opt::problem::function::Function;

use super::{Arguments, Command};
use crate::job::Report;
use crate::job::hardware::Job;
use crate::study::OutsideAlgorithm;

/// What a program gives a command, beside its arguments.
#[derive(Debug, Default)]
pub struct Caller {
    /// Problems that the arguments name in place of files.
    pub problems: Vec<(String, Problem)>,
    /// What `solve` optimises if it is given no file.
    pub function: Option<Function>,
    /// The algorithms that `study` runs beside paco's, with their names.
    pub algorithms: Vec<(String, Arc<dyn OutsideAlgorithm>)>,
    /// Asks the command to stop with its best so far.
    pub interrupt: Arc<AtomicBool>,
    /// The command sets this once it has a result to lose. Before that it may ignore `interrupt`.
    pub is_listening: Arc<AtomicBool>,
}

/// What a command would have printed.
#[derive(Debug, Default)]
pub struct Answer {
    /// Its result as JSON and as text, if it had one.
    pub result: Option<(String, String)>,
    /// The report of its run, if it made one.
    pub report: Option<Report>,
    /// The lines for standard error.
    pub notes: Vec<String>,
    /// Whether it would have exited with status 0.
    pub is_success: bool,
    /// Why it failed, which may be after it had its result.
    pub error: Option<anyhow::Error>,
}

thread_local! {
    static CALL: RefCell<Option<(Caller, Answer)>> = const { RefCell::new(None) };
}

impl Caller {
    /// Runs the command that these arguments name. A mistake in them is a [`clap::Error`].
    pub fn run(self, arguments: &[OsString]) -> Answer {
        let (status, mut answer) = self.during(|| super::dispatch(parse(arguments)?));
        answer.is_success = matches!(status, Ok(ExitCode::SUCCESS));
        answer.error = status.err();
        answer
    }

    /// The job that `paco sim` would run with these arguments.
    pub fn job(self, arguments: &[OsString]) -> anyhow::Result<Job> {
        let read = || match parse(arguments)? {
            Command::Sim(arguments) => Ok(arguments.job()?.0),
            _ => anyhow::bail!("only `sim` has a job"),
        };
        self.during(read).0
    }

    /// An objective may itself run a command, and may panic.
    fn during<T>(self, work: impl FnOnce() -> T) -> (T, Answer) {
        struct Outer(Option<(Caller, Answer)>);

        impl Drop for Outer {
            fn drop(&mut self) {
                CALL.replace(self.0.take());
            }
        }

        let _outer = Outer(CALL.replace(Some((self, Answer::default()))));
        let result = work();
        (result, CALL.take().unwrap_or_default().1)
    }
}

fn parse(arguments: &[OsString]) -> anyhow::Result<Command> {
    let all = std::iter::once("paco".into()).chain(arguments.iter().cloned());
    Ok(Arguments::try_parse_from::<_, OsString>(all)?.command)
}

/// Does something with this thread's caller and its answer, if a program has called.
pub(super) fn with<T>(act: impl FnOnce(&Caller, &mut Answer) -> T) -> Option<T> {
    CALL.with_borrow_mut(|call| call.as_mut().map(|(caller, answer)| act(caller, answer)))
}

/// Whether a program has called, so that nothing may be printed.
pub(super) fn is_present() -> bool {
    CALL.with_borrow(Option::is_some)
}

/// The problem that the caller gave under this name.
pub(super) fn problem(name: &Path) -> Option<Problem> {
    let find = |caller: &Caller, _: &mut Answer| {
        let found = caller.problems.iter().find(|given| *name == *given.0);
        found.map(|given| given.1.clone())
    };
    with(find).flatten()
}

/// Hands a run's report to the caller.
pub(super) fn keep(report: Report) {
    with(|_, answer| answer.report = Some(report));
}

/// Says that there is now a result to lose, and gives the request to stop.
pub(super) fn listen() -> Option<bool> {
    with(|caller, _| {
        caller.is_listening.store(true, Ordering::Relaxed);
        caller.interrupt.load(Ordering::Relaxed)
    })
}
