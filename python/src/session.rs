//! A function's variables and values, and ask and tell for a caller that computes those itself.

use std::sync::{Mutex, MutexGuard, PoisonError};

use numpy::{PyArray1, PyArray2, PyArrayMethods, PyReadonlyArray2};
use paco::job::solve::{AskTell, FunctionTask, Settings};
use paco_opt::format::function::{Reported, parse_variables};
use paco_opt::problem::function::{Function, Goal, Sense};
use paco_opt::search::function::Sample;
use pyo3::prelude::*;

use crate::errors::invalid;

/// A function that nothing computes.
#[pyclass(frozen, module = "paco._paco")]
pub(crate) struct Shape(pub Function);

#[pymethods]
impl Shape {
    /// Variables and senses are written as on the command line.
    #[new]
    fn new(
        name: &str,
        variables: Vec<String>,
        senses: Vec<String>,
        counts: (usize, usize),
        tolerance: Option<f64>,
    ) -> PyResult<Self> {
        let (constraints, equalities) = counts;
        let make = || {
            let variables = variables.iter().map(|text| parse_variables(text));
            let senses: Vec<Sense> = senses
                .iter()
                .map(|at| at.parse())
                .collect::<Result<_, _>>()?;
            let variables = variables.collect::<Result<Vec<_>, _>>()?.concat();
            let function = Function::new(variables, Goal::numbered(&senses))?.named(name);
            (function.with_constraints(constraints)?).with_equalities(equalities, tolerance)
        };
        make().map(Self).map_err(invalid)
    }

    /// Each variable's name and categories.
    #[getter]
    fn variables(&self) -> Vec<(String, Vec<String>)> {
        let variables = self.0.variables().iter();
        variables
            .map(|at| (at.name.clone(), at.categories().into()))
            .collect()
    }
}

#[pyclass(frozen, module = "paco._paco")]
pub(crate) struct Session(Mutex<AskTell>);

/// A row for each point.
pub fn table<'py>(py: Python<'py>, points: &[Vec<f64>]) -> PyResult<Bound<'py, PyArray2<f64>>> {
    let width = points.first().map_or(0, Vec::len);
    PyArray1::from_vec(py, points.concat()).reshape([points.len(), width])
}

impl Session {
    /// Call it without the interpreter's lock, which another holder of this one may wait for.
    fn lock(&self) -> MutexGuard<'_, AskTell> {
        self.0.lock().unwrap_or_else(PoisonError::into_inner)
    }
}

#[pymethods]
impl Session {
    /// The settings are JSON.
    #[new]
    fn new(shape: &Shape, settings: &str, start: Vec<Vec<f64>>) -> PyResult<Self> {
        let settings: Settings = serde_json::from_str(settings).map_err(invalid)?;
        let function = shape.0.clone();
        let session = FunctionTask { function, start }.session(&settings);
        Ok(Self(session.map_err(invalid)?.into()))
    }

    fn ask<'py>(&self, py: Python<'py>) -> PyResult<Bound<'py, PyArray2<f64>>> {
        table(py, &py.detach(|| self.lock().ask().to_vec()))
    }

    fn tell(&self, py: Python, values: PyReadonlyArray2<f64>) -> PyResult<()> {
        let view = values.as_array();
        let rows = Vec::from_iter(view.rows().into_iter().map(|row| row.to_vec()));
        py.detach(|| self.lock().tell(&rows).map_err(invalid))
    }

    /// What has been found, as JSON with the keys of `paco solve`.
    fn found(&self, py: Python) -> String {
        py.detach(|| {
            let session = self.lock();
            let (search, function) = (session.search(), session.search().space().function());
            let reported = |at: &Sample| Reported::new(function, &at.solution, &at.score);
            let found = serde_json::json!({
                "variables": Vec::from_iter(function.variables().iter().map(|at| &at.name)),
                "objectives": Vec::from_iter(function.goals().iter().map(Goal::to_string)),
                "best": search.best().map(reported),
                "solutions": session.solutions().map(|all| Vec::from_iter(all.iter().map(reported))),
                "failures": search.failures(),
                "iterations": search.spent().iterations,
                "evaluations": search.spent().evaluations,
            });
            found.to_string()
        })
    }

    fn save(&self, py: Python) -> PyResult<Vec<u8>> {
        let (state, mut bytes) = (py.detach(|| self.lock().search().save()), Vec::new());
        ciborium::into_writer(&state, &mut bytes).map_err(invalid)?;
        Ok(bytes)
    }

    fn restore(&self, py: Python, stored: &[u8]) -> PyResult<()> {
        let state = ciborium::from_reader(stored).map_err(invalid)?;
        py.detach(|| self.lock().restore(&state).map_err(invalid))
    }
}
