//! An engine whose clock Python turns.

use std::ffi::OsString;
use std::ops::ControlFlow;
use std::sync::atomic::Ordering;
use std::sync::{Mutex, PoisonError};
use std::time::Instant;

use numpy::{PyArray1, PyArray2, PyArrayMethods};
use paco::host::Device;
use paco::job::hardware::Stepped;
use paco::protocol::registers::{self, Register};
use paco_rtl::sim::Probe;
use pyo3::exceptions::{PyKeyError, PyMemoryError};
use pyo3::prelude::*;

use crate::call::{POLL, caller, interruptible};
use crate::errors::{invalid, of_command};
use crate::problem::Problem;

/// The cycles between two looks at the clock.
const STRIDE: u64 = 256;

#[pyclass(frozen, module = "paco._paco")]
pub(crate) struct Simulator {
    engine: Mutex<Stepped>,
    #[pyo3(get)]
    seed: u64,
}

fn unknown(cause: impl ToString) -> PyErr {
    PyKeyError::new_err(cause.to_string())
}

fn register(name: &str) -> PyResult<Register> {
    let found = registers::ALL
        .iter()
        .find(|at| at.name.eq_ignore_ascii_case(name));
    let names = || Vec::from_iter(registers::ALL.iter().map(|at| at.name)).join(", ");
    (found.copied()).ok_or_else(|| unknown(format!("the registers are {}, not {name:?}", names())))
}

impl Simulator {
    /// Works on the engine without the interpreter's lock.
    fn with<T: Send>(&self, py: Python, work: impl FnOnce(&mut Stepped) -> T + Send) -> T {
        py.detach(|| work(&mut self.engine.lock().unwrap_or_else(PoisonError::into_inner)))
    }

    fn probe(&self, py: Python, name: &str) -> PyResult<Probe> {
        self.with(py, |engine| engine.simulator().find(name).map_err(unknown))
    }

    /// Lets `advance` make up to this many cycles, a few at a time, until it makes fewer than it
    /// may. Python takes its signals in between.
    fn pace(
        &self,
        py: Python,
        cycles: u64,
        mut advance: impl FnMut(&mut paco_rtl::sim::Simulator, u64) -> u64 + Send,
    ) -> PyResult<u64> {
        let (mut made, mut is_over) = (0, cycles == 0);
        while !is_over {
            py.check_signals()?;
            self.with(py, |engine| {
                let began = Instant::now();
                while !is_over && began.elapsed() < POLL {
                    let allowed = STRIDE.min(cycles - made);
                    let count = advance(engine.simulator(), allowed);
                    made += count;
                    is_over = count < allowed || made == cycles;
                }
            });
        }
        Ok(made)
    }
}

#[pymethods]
impl Simulator {
    /// Takes the arguments of `paco sim`.
    #[new]
    fn new(
        py: Python,
        arguments: Vec<OsString>,
        problems: Vec<(String, PyRef<Problem>)>,
    ) -> PyResult<Self> {
        let caller = caller(&problems);
        let (interrupt, flags) = (
            caller.interrupt.clone(),
            [caller.interrupt.clone(), Default::default()],
        );
        let start = move || -> anyhow::Result<Self> {
            let job = caller.job(&arguments)?;
            let engine = job.stepped(&mut |_| match interrupt.load(Ordering::Relaxed) {
                true => ControlFlow::Break(()),
                false => ControlFlow::Continue(()),
            })?;
            let (engine, seed) = (engine.into(), job.seed);
            Ok(Self { engine, seed })
        };
        match interruptible(py, flags, start)? {
            (_, Some(raised)) => Err(raised),
            (started, None) => started.map_err(of_command),
        }
    }

    #[getter]
    fn cycle(&self, py: Python) -> u64 {
        self.with(py, |engine| engine.cycle())
    }

    /// Each signal's path, width and number of elements.
    fn signals(&self, py: Python) -> Vec<(String, u32, u32)> {
        self.with(py, |engine| {
            let all = engine.simulator().signals().iter();
            all.map(|at| (at.path.clone(), at.shape.width, at.shape.len))
                .collect()
        })
    }

    fn memories(&self, py: Python) -> Vec<String> {
        self.with(py, |engine| {
            engine
                .simulator()
                .memories()
                .map(|at| at.0.into())
                .collect()
        })
    }

    fn step(&self, py: Python, cycles: u64) -> PyResult<u64> {
        self.pace(py, cycles, |simulator, allowed| {
            simulator.run(allowed);
            allowed
        })
    }

    fn run_until(&self, py: Python, name: &str, value: u64, most: u64) -> PyResult<u64> {
        let probe = self.probe(py, name)?;
        self.pace(py, most, |simulator, allowed| {
            simulator.run_until(probe, value, allowed)
        })
    }

    fn peek(&self, py: Python, name: &str) -> PyResult<Vec<u64>> {
        self.with(py, |engine| {
            engine.simulator().get_vector(name).map_err(unknown)
        })
    }

    fn poke(&self, py: Python, name: &str, values: Vec<u64>) -> PyResult<()> {
        let probe = self.probe(py, name)?;
        self.with(py, |engine| {
            engine
                .simulator()
                .poke_vector(probe, &values)
                .map_err(invalid)
        })
    }

    /// A row for each cycle with every element of these signals, and how many each has.
    fn trace<'py>(
        &self,
        py: Python<'py>,
        names: Vec<String>,
        cycles: usize,
    ) -> PyResult<(Bound<'py, PyArray2<u64>>, Vec<u32>)> {
        let probes: Vec<_> = names
            .iter()
            .map(|name| self.probe(py, name))
            .collect::<PyResult<_>>()?;
        let sampler = self.with(py, |engine| engine.simulator().sampler(&probes));
        let (mut rows, width) = (Vec::new(), sampler.len());
        let too_large = |_| PyMemoryError::new_err("the trace does not fit in memory");
        rows.try_reserve_exact(cycles.saturating_mul(width))
            .map_err(too_large)?;
        self.pace(py, cycles as u64, |simulator, allowed| {
            for _ in 0..allowed {
                let end = rows.len();
                rows.resize(end + width, 0);
                simulator.sample(&sampler, &mut rows[end..]);
                simulator.step();
            }
            allowed
        })?;
        let table = PyArray1::from_vec(py, rows).reshape([cycles, width])?;
        Ok((
            table,
            probes.iter().map(|probe| probe.shape().len).collect(),
        ))
    }

    /// A row for each word of a RAM.
    fn memory<'py>(&self, py: Python<'py>, name: &str) -> PyResult<Bound<'py, PyArray2<u64>>> {
        let (elements, words, width) = self.with(py, |engine| -> PyResult<_> {
            let simulator = engine.simulator();
            let id = simulator.memory(name).map_err(unknown)?;
            let (words, width) = simulator.memory_size(id).map_err(invalid)?;
            let mut elements = vec![0; words * width];
            simulator
                .read_memory(id, 0, &mut elements)
                .map_err(invalid)?;
            Ok((elements, words, width))
        })?;
        PyArray1::from_vec(py, elements).reshape([words, width])
    }

    fn read(&self, py: Python, name: &str) -> PyResult<u64> {
        let transfers = Vec::from_iter(register(name)?.read());
        let words = self.with(py, |engine| {
            engine.bus().transfer(&transfers).map_err(invalid)
        })?;
        Ok(words
            .iter()
            .rfold(0, |high, &word| high << 32 | u64::from(word)))
    }

    fn write(&self, py: Python, name: &str, value: u64) -> PyResult<()> {
        let register = register(name)?;
        if !register.wide && value > u32::MAX.into() {
            return Err(invalid(format!("{} has 32 bits", register.name)));
        }
        let transfers = Vec::from_iter(register.write(value));
        self.with(py, |engine| {
            engine.bus().transfer(&transfers).map(drop).map_err(invalid)
        })
    }

    /// The best solution and its cost, as JSON.
    fn best(&self, py: Python) -> PyResult<String> {
        let best = self.with(py, |engine| engine.best().map_err(invalid))?;
        serde_json::to_string(&best).map_err(invalid)
    }
}
