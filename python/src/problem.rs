//! Tours and assignments from arrays.

use numpy::{Element, PyReadonlyArray2};
use paco_opt::format::METRICS;
use paco_opt::problem::{self, Qap, Tsp};
use pyo3::prelude::*;

use crate::errors::invalid;

/// A tour or an assignment.
#[pyclass(frozen, module = "paco._paco")]
pub(crate) struct Problem(pub problem::Problem);

/// Whole entries stay exact beyond 2^53.
#[derive(FromPyObject)]
enum Matrix<'py> {
    Whole(PyReadonlyArray2<'py, i64>),
    Real(PyReadonlyArray2<'py, f64>),
}

/// The number of rows, and the entries row by row.
fn entries<T: Element + Copy>(array: &PyReadonlyArray2<T>) -> (usize, Vec<T>) {
    let view = array.as_array();
    let strided = || view.iter().copied().collect();
    (
        view.nrows(),
        view.as_slice().map_or_else(strided, Vec::from),
    )
}

type Names = Option<Vec<String>>;

fn named(tsp: Result<Tsp, problem::Error>, names: Names) -> PyResult<Problem> {
    let tsp = match names {
        Some(names) => tsp.and_then(|tsp| tsp.with_names(names)),
        None => tsp,
    };
    Ok(Problem(tsp.map_err(invalid)?.into()))
}

#[pymethods]
impl Problem {
    /// Points of two or three coordinates. With no metric, their distances are not rounded.
    #[staticmethod]
    fn points(
        py: Python,
        name: &str,
        array: PyReadonlyArray2<f64>,
        metric: Option<&str>,
        names: Names,
    ) -> PyResult<Self> {
        let view = array.as_array();
        let point =
            |row: usize| [0, 1, 2].map(|axis| view.get((row, axis)).copied().unwrap_or(0.0));
        let (points, axes) = (Vec::from_iter((0..view.nrows()).map(point)), view.ncols());
        let Some(metric) = metric else {
            return py.detach(|| named(Tsp::from_real_points(name, &points), names));
        };
        let fitting = METRICS.iter().filter(|known| known.1.1 == axes);
        let found = fitting
            .clone()
            .find(|known| known.0.eq_ignore_ascii_case(metric));
        let &(_, (metric, _)) = found.ok_or_else(|| {
            let names = Vec::from_iter(fitting.map(|known| known.0)).join(", ");
            invalid(format!(
                "the metrics for {axes} coordinates are {names}, not {metric:?}"
            ))
        })?;
        py.detach(|| named(Tsp::from_coordinates(name, metric, points), names))
    }

    /// Latitudes and longitudes in degrees.
    #[staticmethod]
    fn places(
        py: Python,
        name: &str,
        array: PyReadonlyArray2<f64>,
        names: Names,
    ) -> PyResult<Self> {
        let (_, numbers) = entries(&array);
        py.detach(|| {
            named(
                Tsp::from_latitudes_and_longitudes(name, numbers.as_chunks().0),
                names,
            )
        })
    }

    #[staticmethod]
    fn matrix(py: Python, name: &str, matrix: Matrix, names: Names) -> PyResult<Self> {
        match matrix {
            Matrix::Whole(array) => {
                let (size, costs) = entries(&array);
                py.detach(|| named(Tsp::from_matrix(name, size, costs), names))
            }
            Matrix::Real(array) => {
                let (size, costs) = entries(&array);
                py.detach(|| named(Tsp::from_real_matrix(name, size, costs), names))
            }
        }
    }

    #[staticmethod]
    fn assignment(name: &str, a: Matrix, b: Matrix, names: (Names, Names)) -> PyResult<Self> {
        let qap = match (a, b) {
            (Matrix::Whole(a), Matrix::Whole(b)) => {
                let ((facilities, a), (locations, b)) = (entries(&a), entries(&b));
                Qap::rectangular(name, facilities, locations, a, b)
            }
            (Matrix::Real(a), Matrix::Real(b)) => {
                let ((facilities, a), (locations, b)) = (entries(&a), entries(&b));
                Qap::from_real_matrices(name, facilities, locations, a, b)
            }
            _ => return Err(invalid("both matrices must be of one type")),
        };
        let qap = qap.and_then(|qap| qap.with_names(names.0, names.1));
        Ok(Self(qap.map_err(invalid)?.into()))
    }

    /// From what `__getnewargs__` gave.
    #[new]
    fn new(stored: &[u8]) -> PyResult<Self> {
        ciborium::from_reader(stored).map(Self).map_err(invalid)
    }

    fn __getnewargs__(&self) -> PyResult<(Vec<u8>,)> {
        let mut bytes = Vec::new();
        ciborium::into_writer(&self.0, &mut bytes).map_err(invalid)?;
        Ok((bytes,))
    }

    #[getter]
    fn name(&self) -> &str {
        self.0.name()
    }

    #[getter]
    fn size(&self) -> usize {
        self.0.reported_size()
    }

    /// A solution's cost as JSON, which keeps a whole one exact.
    fn cost(&self, mut solution: Vec<u32>) -> PyResult<String> {
        // Dummy facilities take the locations that are left.
        if solution.len() == self.size() && self.size() < self.0.size() {
            let free = (0..self.0.size() as u32).filter(|at| !solution.contains(at));
            solution.extend(Vec::from_iter(free));
        }
        serde_json::to_string(&self.0.user_cost(&solution).map_err(invalid)?).map_err(invalid)
    }
}
