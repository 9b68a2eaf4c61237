//! The native module `paco._paco`. It runs paco's commands in the process, and converts arrays.
//! The package in `python/paco` gives it SciPy's conventions, and `_paco.pyi` lists its contents.

mod call;
mod errors;
mod objective;
mod problem;
mod session;
mod simulator;
mod study;

use std::ffi::OsString;
use std::process::ExitCode;

use pyo3::prelude::*;

/// Runs the `paco` command, which takes over the process's signals, and gives its exit status.
#[pyfunction]
fn command_line(py: Python, arguments: Vec<OsString>) -> u8 {
    let status = py.detach(|| paco::command_line_from(arguments));
    (0..=u8::MAX)
        .find(|&code| ExitCode::from(code) == status)
        .unwrap_or(1)
}

#[pymodule]
fn _paco(module: &Bound<PyModule>) -> PyResult<()> {
    module.add("__version__", env!("CARGO_PKG_VERSION"))?;
    module.add_function(wrap_pyfunction!(command_line, module)?)?;
    module.add_function(wrap_pyfunction!(call::call, module)?)?;
    module.add_class::<call::Answer>()?;
    module.add_class::<objective::Objective>()?;
    module.add_class::<problem::Problem>()?;
    module.add_class::<session::Session>()?;
    module.add_class::<session::Shape>()?;
    module.add_class::<study::Run>()?;
    module.add_class::<study::Study>()?;
    module.add_class::<simulator::Simulator>()
}
