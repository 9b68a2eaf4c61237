//! The errors of co-simulation.

use std::io;
use std::path::PathBuf;

use super::Tool;
use paco_opt::process;
use paco_rtl::rtl::verilog::BadPrefix;

/// Why Verilog could not be run.
#[derive(Debug, thiserror::Error)]
pub(crate) enum Error {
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
    /// The user's folder lacks the top module.
    #[error("no file in {} has the module {top}; was it written with another prefix?", folder.display())]
    NoTop {
        /// The user's folder.
        folder: PathBuf,
        /// The module's name.
        top: String,
    },
    /// The user's Verilog has an error of its own.
    #[error("the Verilog in {} does not compile: {cause}", folder.display())]
    Invalid {
        /// The user's folder.
        folder: PathBuf,
        /// What the tool said.
        cause: process::Error,
    },
    /// The user's Verilog does not fit the harness.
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
    pub(super) fn file(path: impl Into<PathBuf>) -> impl FnOnce(io::Error) -> Self {
        let path = path.into();
        |cause| Error::File { path, cause }
    }
}
