//! Runs the Verilog of any netlist in Icarus Verilog or Verilator.
//!
//! ```no_run
//! use paco::outside::{Batch, Options, Outside, Tool};
//! # fn run(counter: &std::sync::Arc<paco::rtl::Module>) -> Result<(), paco::outside::Error> {
//! let mut icarus = Outside::start(Tool::Icarus, counter, &Options::default())?;
//! let mut batch = Batch::new();
//! batch.reset(true).step(1).reset(false);
//! batch.set(icarus.input("enable_i")?, &[1]).step(5);
//! let count = batch.read(icarus.output("count_o")?);
//! assert_eq!(icarus.run(&batch)?.value(count)?, [5]);
//! # Ok(())
//! # }
//! ```

mod batch;
mod cache;
mod icarus;
mod session;
mod sources;
mod verilator;
mod wiring;

use std::path::PathBuf;
use std::time::Duration;
use std::{fmt, io};

pub use batch::{Answers, Batch, Input, Output, Stream, Ticket};
pub use session::{Outside, Record};
pub use wiring::{Observed, Role};

use crate::rtl::verilog::BadPrefix;
use paco_opt::process;

/// A Verilog simulator.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Tool {
    /// Icarus Verilog: slow, but it knows which bits are unknown.
    Icarus,
    /// Verilator: all state starts as zeros. Its builds are kept in the user's cache folder.
    Verilator,
}

impl fmt::Display for Tool {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        fmt::Debug::fmt(self, f)
    }
}

/// A program that a [`Tool`] needs.
pub struct Program {
    /// Its usual name.
    pub name: &'static str,
    /// The tool that needs it.
    pub tool: Tool,
    /// The option that makes it print its version.
    pub version_option: &'static str,
    /// Where it is, or how to get it.
    pub path: Result<PathBuf, process::Error>,
}

/// Looks for every program that the tools need.
pub fn programs() -> [Program; 4] {
    let program = |name, tool, path| Program {
        name,
        tool,
        version_option: match tool {
            Tool::Icarus => "-V",
            Tool::Verilator => "--version",
        },
        path,
    };
    let named = |name, tool, remedy| program(name, tool, process::find(name, remedy));
    [
        named("iverilog", Tool::Icarus, icarus::REMEDY),
        named("vvp", Tool::Icarus, icarus::REMEDY),
        named("verilator", Tool::Verilator, verilator::REMEDY),
        program("c++", Tool::Verilator, verilator::compiler()),
    ]
}

/// How to [start](Outside::start) a tool.
#[derive(Debug, Clone)]
pub struct Options {
    /// What the modules' names start with.
    pub prefix: String,
    /// The folder whose `.v` and `.sv` files are run in place of a fresh copy of the Verilog.
    pub folder: Option<PathBuf>,
    /// Whether [`Outside::observed`] holds every port and register, or only the top's ports.
    pub observe: bool,
    /// Where Icarus writes a VCD of the design, which is complete once the [`Outside`] is dropped.
    /// Verilator writes none.
    pub vcd: Option<PathBuf>,
    /// How long the tool may make no progress before it is taken to hang.
    pub patience: Duration,
}

impl Default for Options {
    fn default() -> Self {
        Self {
            prefix: "paco".into(),
            folder: None,
            observe: false,
            vcd: None,
            patience: Duration::from_secs(30),
        }
    }
}

/// Why Verilog could not be run.
#[derive(Debug, thiserror::Error)]
pub enum Error {
    /// See [`BadPrefix`].
    #[error(transparent)]
    Prefix(#[from] BadPrefix),
    /// A tool is missing, or could not be run.
    #[error(transparent)]
    Tool(#[from] process::Error),
    /// A file or folder could not be read or written.
    #[error("{}: {cause}", path.display())]
    File {
        /// Its path.
        path: PathBuf,
        /// What the system said.
        cause: io::Error,
    },
    /// The user's folder holds no Verilog.
    #[error("{} holds no .v or .sv file", .0.display())]
    Empty(PathBuf),
    /// The tool refused the user's Verilog.
    #[error(
        "the Verilog in {} does not compile and start with this design's ports and registers \
         (was it written for another engine?): {cause}",
        folder.display()
    )]
    Refused {
        /// The user's folder.
        folder: PathBuf,
        /// What the tool said.
        cause: process::Error,
    },
    /// The simulation did not last to the end of a batch.
    #[error("the Verilog ended the simulation, or has a loop that never settles: {0}")]
    Stopped(process::Error),
    /// The tool's answers do not fit the commands.
    #[error("{0} sent something that is no answer to the harness's commands")]
    Garbled(Tool),
    /// The top module has no such port.
    #[error("the design has no {0}")]
    NoPort(String),
    /// A value in a batch does not fit its port.
    #[error("{0}")]
    Misfit(String),
    /// An output that was asked for has bits that are X or Z.
    #[error("{0} is unknown (X or Z)")]
    Unknown(String),
}

impl Error {
    fn file(path: impl Into<PathBuf>) -> impl FnOnce(io::Error) -> Self {
        let path = path.into();
        |cause| Error::File { path, cause }
    }
}
