//! Runs a command without the interpreter's lock, and turns Ctrl-C into a request to stop.

use std::ffi::OsString;
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::mpsc::{RecvTimeoutError, channel};
use std::time::{Duration, Instant};

use paco::Caller;
use paco::job::Report;
use pyo3::exceptions::{PyBaseException, PyRuntimeError};
use pyo3::prelude::*;

use crate::errors::{invalid, of_command};
use crate::objective::Objective;
use crate::problem::Problem;

/// The time between two looks at Python's signals.
pub const POLL: Duration = Duration::from_millis(20);
/// How long an interrupted command that has no result to lose may take to end by itself.
const PATIENCE: Duration = Duration::from_millis(300);
/// That of a process's first thread, which the command is written for.
const STACK_BYTES: usize = 8 << 20;

/// What a command gave.
#[pyclass(frozen, module = "paco._paco")]
pub(crate) struct Answer {
    #[pyo3(get)]
    result: Option<(String, String)>,
    #[pyo3(get)]
    notes: Vec<String>,
    #[pyo3(get)]
    is_success: bool,
    /// The command's own failure.
    #[pyo3(get)]
    error: Option<Py<PyBaseException>>,
    /// What a signal's handler or the objective raised.
    #[pyo3(get)]
    raised: Option<Py<PyBaseException>>,
    report: Option<Report>,
}

#[pymethods]
impl Answer {
    /// Each improvement's iterations, evaluations, seconds and cost.
    fn history(&self) -> Vec<(u64, u64, f64, f64)> {
        let found = self.report.iter().flat_map(|at| &at.statistics.history);
        Vec::from_iter(found.map(|at| (at.iterations, at.evaluations, at.seconds, at.cost.real())))
    }

    /// The picture of `--plot`, as SVG.
    fn picture(&self, py: Python) -> PyResult<Option<String>> {
        let draw = || self.report.as_ref().map(|at| at.picture().map_err(invalid));
        py.detach(draw).transpose()
    }
}

/// A caller with these problems.
pub(crate) fn caller(problems: &[(String, PyRef<Problem>)]) -> Caller {
    let given = problems
        .iter()
        .map(|(name, at)| (name.clone(), at.0.clone()));
    Caller {
        problems: given.collect(),
        ..Caller::default()
    }
}

/// Runs the command that these arguments name.
#[pyfunction]
pub(crate) fn call(
    py: Python,
    arguments: Vec<OsString>,
    problems: Vec<(String, PyRef<Problem>)>,
    objective: Option<PyRef<Objective>>,
) -> PyResult<Answer> {
    let mut caller = caller(&problems);
    let (answer, raised) = match objective {
        // The objective runs on the user's own thread, where Python also handles signals.
        Some(objective) => {
            (caller.function, caller.interrupt) = objective.lend();
            (
                py.detach(|| caller.run(&arguments)),
                objective.take_raised(),
            )
        }
        None => {
            let flags = [caller.interrupt.clone(), caller.is_listening.clone()];
            interruptible(py, flags, move || caller.run(&arguments))?
        }
    };
    Ok(Answer {
        result: answer.result,
        notes: answer.notes,
        is_success: answer.is_success,
        error: (answer.error).map(|error| of_command(error).into_value(py)),
        raised: raised.map(|error| error.into_value(py)),
        report: answer.report,
    })
}

/// Works on another thread while this one takes signals, and gives what their handler raised.
/// That sets `interrupt`. Work that is not yet listening is left behind, to end by itself.
pub fn interruptible<T: Send + 'static>(
    py: Python,
    [interrupt, is_listening]: [Arc<AtomicBool>; 2],
    work: impl FnOnce() -> T + Send + 'static,
) -> PyResult<(T, Option<PyErr>)> {
    let (sender, mut receiver) = channel();
    let builder = std::thread::Builder::new().stack_size(STACK_BYTES);
    builder.spawn(move || _ = sender.send(work()))?;
    let mut raised: Option<(PyErr, Instant)> = None;
    loop {
        let waiting = &mut receiver;
        match py.detach(move || waiting.recv_timeout(POLL)) {
            Ok(result) => return Ok((result, raised.map(|first| first.0))),
            Err(RecvTimeoutError::Timeout) => {}
            Err(RecvTimeoutError::Disconnected) => {
                return Err(PyRuntimeError::new_err(
                    "paco panicked, which is a fault of its own",
                ));
            }
        }
        if let Err(error) = py.check_signals() {
            interrupt.store(true, Ordering::Relaxed);
            // A second request does not wait for the result.
            if raised.is_some() {
                return Err(error);
            }
            raised = Some((error, Instant::now()));
        }
        let is_deaf = |first: &mut (PyErr, Instant)| {
            first.1.elapsed() > PATIENCE && !is_listening.load(Ordering::Relaxed)
        };
        if let Some((error, _)) = raised.take_if(is_deaf) {
            return Err(error);
        }
    }
}
