//! Studies whose algorithms are Python functions.
//!
//! A study's threads never enter the interpreter. They queue their runs, and Python's own threads
//! take them, so a function that hangs holds up nothing here.

use std::ffi::OsString;
use std::sync::mpsc::{Receiver, RecvTimeoutError, Sender, channel};
use std::sync::{Arc, Mutex, OnceLock, PoisonError};
use std::time::Duration;

use numpy::PyArray1;
use paco::Caller;
use paco::study::{OutsideAlgorithm, Refusal, Trial};
use pyo3::exceptions::PyBaseException;
use pyo3::prelude::*;

use crate::call::{POLL, interruptible};
use crate::errors::{invalid, of_command};

/// The result as JSON and as text, and what a signal's handler raised.
type Ending = (Option<(String, String)>, Option<Py<PyBaseException>>);

/// A study, and the queue of its runs that Python is to make. `None` ends the queue.
#[pyclass(frozen, module = "paco._paco")]
pub(crate) struct Study {
    sender: Sender<Option<Run>>,
    receiver: Mutex<Receiver<Option<Run>>>,
}

#[pymethods]
impl Study {
    #[new]
    fn new() -> Self {
        let (sender, receiver) = channel();
        let receiver = receiver.into();
        Self { sender, receiver }
    }

    /// Runs the command with these functions, each given by its name and its identity.
    fn run(
        &self,
        py: Python,
        arguments: Vec<OsString>,
        functions: Vec<(String, String)>,
        timeout: Option<f64>,
    ) -> PyResult<Ending> {
        let time = |seconds| {
            let time = Duration::try_from_secs_f64(seconds).ok();
            (time.filter(|time| !time.is_zero()))
                .ok_or_else(|| invalid("timeout must be a number above 0"))
        };
        let timeout = timeout.map(time).transpose()?;
        let algorithm = |(name, identity): (String, String)| {
            let function = Function {
                name: name.clone(),
                identity,
                timeout,
                queue: self.sender.clone(),
            };
            (name, Arc::new(function) as _)
        };
        let caller = Caller {
            algorithms: functions.into_iter().map(algorithm).collect(),
            ..Caller::default()
        };
        let flags = [caller.interrupt.clone(), caller.is_listening.clone()];
        match interruptible(py, flags, move || caller.run(&arguments))? {
            (
                paco::Answer {
                    error: Some(error), ..
                },
                raised,
            ) => Err(raised.unwrap_or_else(|| of_command(error))),
            (answer, raised) => Ok((answer.result, raised.map(|at| at.into_value(py)))),
        }
    }

    /// Waits for a run, or for `close`.
    fn next(&self, py: Python) -> Option<Run> {
        let receiver = || self.receiver.lock().unwrap_or_else(PoisonError::into_inner);
        py.detach(|| receiver().recv().ok().flatten())
    }

    fn close(&self) {
        _ = self.sender.send(None);
    }
}

struct Function {
    name: String,
    identity: String,
    timeout: Option<Duration>,
    queue: Sender<Option<Run>>,
}

impl OutsideAlgorithm for Function {
    fn identity(&self) -> String {
        self.identity.clone()
    }

    fn run(&self, trial: &Trial) -> Result<(), String> {
        let (verdict, verdicts) = channel();
        let ended = Arc::new(OnceLock::new());
        // If nothing takes it, the run is dropped, and so is its sender.
        _ = self.queue.send(Some(Run {
            name: self.name.clone(),
            trial: trial.clone(),
            verdict,
            ended: ended.clone(),
        }));
        let verdict = loop {
            match verdicts.recv_timeout(POLL) {
                Ok(failure) => break failure.map_or(Ok(()), Err),
                Err(RecvTimeoutError::Timeout) if trial.may_go_on() => {}
                // The trial knows whether this is a hang, or a budget that is spent.
                Err(RecvTimeoutError::Timeout) => break Ok(()),
                Err(RecvTimeoutError::Disconnected) => break Err("Python did not run it".into()),
            }
        };
        _ = ended.set(());
        verdict
    }

    /// Functions share the interpreter's lock, and perhaps NumPy's global generator.
    fn takes_turns(&self) -> bool {
        true
    }

    fn timeout(&self) -> Option<Duration> {
        self.timeout
    }
}

/// One run of a function.
#[pyclass(frozen, module = "paco._paco")]
pub(crate) struct Run {
    /// The function's.
    #[pyo3(get)]
    name: String,
    trial: Trial,
    /// Takes the cause of a failure, or `None`.
    verdict: Sender<Option<String>>,
    ended: Arc<OnceLock<()>>,
}

/// `None` once the run is over.
fn granted<T>(answer: Result<T, Refusal>) -> PyResult<Option<T>> {
    match answer {
        Err(Refusal::Over) => Ok(None),
        answer => answer.map(Some).map_err(invalid),
    }
}

#[pymethods]
impl Run {
    fn statement(&self) -> String {
        self.trial.statement().to_string()
    }

    /// The costs and then the constraints, or `None` once the run is over.
    fn evaluate(&self, py: Python, solution: Vec<f64>) -> PyResult<Option<Vec<f64>>> {
        let outcome = granted(py.detach(|| self.trial.evaluate(&solution)))?;
        Ok(outcome.map(|at| [&at.costs[..], &at.constraints].concat()))
    }

    /// False once the run is over.
    fn submit(&self, py: Python, solution: Vec<f64>) -> PyResult<bool> {
        Ok(granted(py.detach(|| self.trial.submit(&solution)))?.is_some())
    }

    fn matrices<'py>(&self, py: Python<'py>) -> Vec<Bound<'py, PyArray1<f64>>> {
        let all = py.detach(|| self.trial.matrices()).into_iter();
        all.map(|matrix| PyArray1::from_vec(py, matrix)).collect()
    }

    fn points(&self) -> Option<Vec<Vec<f64>>> {
        self.trial.points()
    }

    fn finish(&self, failure: Option<String>) {
        _ = self.verdict.send(failure);
    }

    /// Waits until the run is finished, or the study has given it up.
    fn wait(&self, py: Python) {
        py.detach(|| _ = self.ended.wait());
    }
}
