//! A Python function as an evaluator.

use std::sync::atomic::{AtomicBool, AtomicU64, Ordering};
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};

use numpy::{PyArray1, PyArrayDyn, PyArrayMethods, PyUntypedArrayMethods};
use paco_opt::format::program::is_same_outcome;
use paco_opt::problem::function::{Evaluator, Fatal, Function, MustStop, Outcome, Values};
use paco_opt::run::Spent;
use pyo3::prelude::*;
use pyo3::types::PyFloat;

use crate::errors::invalid;
use crate::session::Shape;

#[pyclass(frozen, module = "paco._paco")]
pub(crate) struct Objective(Arc<Callable>);

struct Callable {
    shape: Function,
    /// Takes a point, or if it is vectorised a column for each point.
    compute: Py<PyAny>,
    /// Turns any other answer into an array of floats of a given shape, or raises.
    coerce: Py<PyAny>,
    /// Takes the best point so far, and says whether to stop.
    callback: Option<Py<PyAny>>,
    is_vectorized: bool,
    is_noisy: bool,
    /// The point that showed how many values there are, until the search asks for it.
    known: Mutex<Option<(Vec<f64>, Values)>>,
    /// The points that were computed.
    calls: AtomicU64,
    interrupt: Arc<AtomicBool>,
    raised: Mutex<Option<PyErr>>,
}

fn lock<T>(mutex: &Mutex<T>) -> MutexGuard<'_, T> {
    mutex.lock().unwrap_or_else(PoisonError::into_inner)
}

#[pymethods]
impl Objective {
    #[new]
    fn new(
        shape: &Shape,
        callables: (Py<PyAny>, Py<PyAny>, Option<Py<PyAny>>),
        switches: (bool, bool),
        known: (Vec<f64>, Vec<f64>),
    ) -> Self {
        let ((compute, coerce, callback), (is_vectorized, is_noisy)) = (callables, switches);
        Self(Arc::new(Callable {
            shape: shape.0.clone(),
            compute,
            coerce,
            callback,
            is_vectorized,
            is_noisy,
            known: Some((known.0, known.1.into())).into(),
            calls: 1.into(),
            interrupt: Arc::default(),
            raised: None.into(),
        }))
    }

    /// Ends its run, as Ctrl-C would.
    fn stop(&self) {
        self.0.interrupt.store(true, Ordering::Relaxed);
    }

    #[getter]
    fn calls(&self) -> u64 {
        self.0.calls.load(Ordering::Relaxed)
    }
}

impl Objective {
    /// The function, and the flag with which it ends a run.
    pub fn lend(&self) -> (Option<Function>, Arc<AtomicBool>) {
        let function = self.0.shape.clone().with_evaluator(self.0.clone());
        (Some(function), self.0.interrupt.clone())
    }

    pub fn take_raised(&self) -> Option<PyErr> {
        lock(&self.0.raised).take()
    }
}

impl Callable {
    /// An exception ends the run as Ctrl-C does, so that its best is kept.
    fn attached(&self, work: impl FnOnce(Python) -> PyResult<()>) {
        if self.interrupt.load(Ordering::Relaxed) {
            return;
        }
        if let Err(error) = Python::attach(|py| py.check_signals().and_then(|()| work(py))) {
            *lock(&self.raised) = Some(error);
            self.interrupt.store(true, Ordering::Relaxed);
        }
    }

    /// An answer's numbers, which must have this shape. A single row needs no first axis.
    fn numbers(&self, answer: Bound<PyAny>, shape: &[usize]) -> PyResult<Vec<f64>> {
        let read = |answer: &Bound<PyAny>| {
            let array = answer.cast_exact::<PyArrayDyn<f64>>().ok()?;
            let fits = array.shape() == shape || shape[0] == 1 && array.shape() == &shape[1..];
            let array = array.try_readonly().ok().filter(|_| fits)?;
            Some(array.as_array().iter().copied().collect())
        };
        match read(&answer) {
            Some(numbers) => Ok(numbers),
            None => read(&self.coerce.bind(answer.py()).call1((answer, shape))?)
                .ok_or_else(|| invalid("the objective's answer is no array of numbers")),
        }
    }

    fn compute_one(&self, py: Python, point: &[f64]) -> PyResult<Values> {
        self.calls.fetch_add(1, Ordering::Relaxed);
        let answer = self
            .compute
            .bind(py)
            .call1((PyArray1::from_slice(py, point),))?;
        match answer.cast::<PyFloat>() {
            Ok(number) if self.shape.width() == 1 => Ok(Values::from_elem(number.value(), 1)),
            _ => self
                .numbers(answer, &[self.shape.width()])
                .map(Values::from_vec),
        }
    }

    fn compute_many(&self, py: Python, points: &[Vec<f64>]) -> PyResult<Vec<Values>> {
        let (count, size, width) = (points.len(), points[0].len(), self.shape.width());
        self.calls.fetch_add(count as u64, Ordering::Relaxed);
        let mut columns = Vec::with_capacity(count * size);
        (0..size).for_each(|row| columns.extend(points.iter().map(|point| point[row])));
        let columns = PyArray1::from_vec(py, columns).reshape([size, count])?;
        let numbers = self.numbers(self.compute.bind(py).call1((columns,))?, &[width, count])?;
        let values = |point: usize| numbers[point..].iter().step_by(count).copied().collect();
        Ok((0..count).map(values).collect())
    }

    /// The values of the points, or of the first few if the run is to end.
    fn compute(&self, points: &[Vec<f64>], must_stop: MustStop) -> Vec<Values> {
        let mut rows = Vec::with_capacity(points.len());
        let known = lock(&self.known).take_if(|known| points.first() == Some(&known.0));
        rows.extend(known.map(|known| known.1));
        let points = &points[rows.len()..];
        self.attached(|py| {
            if self.is_vectorized && !points.is_empty() {
                rows.extend(self.compute_many(py, points)?);
                return Ok(());
            }
            for point in points.iter().take_while(|_| !must_stop()) {
                rows.push(self.compute_one(py, point)?);
            }
            Ok(())
        });
        rows
    }
}

impl Evaluator for Callable {
    fn evaluate(&self, point: &[f64], values: &mut [f64]) {
        let rows = self.compute(&[point.into()], &|| false);
        rows.iter().for_each(|row| values.copy_from_slice(row));
    }

    fn evaluate_until(
        &self,
        points: &[Vec<f64>],
        must_stop: MustStop,
    ) -> Option<Result<Vec<Values>, Fatal>> {
        Some(Ok(self.compute(points, must_stop)))
    }

    fn confirm(
        &self,
        store: &str,
        stored: &[(&[f64], &Outcome)],
        must_stop: MustStop,
    ) -> Result<(), Fatal> {
        for &(point, outcome) in stored.iter().filter(|_| !self.is_noisy) {
            let now = self
                .compute(&[point.into()], must_stop)
                .pop()
                .ok_or("the run was stopped")?;
            if !is_same_outcome(&self.shape, &self.shape.outcome(&now)?, outcome) {
                return Err(format!(
                    "{store} holds another function's results; if this one's vary, give noisy=True"
                )
                .into());
            }
        }
        Ok(())
    }

    fn observe(&self, point: &[f64], outcome: &Outcome, spent: &Spent) {
        let Some(callback) = &self.callback else {
            return;
        };
        self.attached(|py| {
            let best = (
                PyArray1::from_slice(py, point),
                self.shape.objectives(outcome),
                outcome.violation,
            );
            let wants_end = callback
                .bind(py)
                .call1((best, spent.iterations, spent.evaluations))?;
            self.interrupt
                .fetch_or(wants_end.is_truthy()?, Ordering::Relaxed);
            Ok(())
        });
    }
}
