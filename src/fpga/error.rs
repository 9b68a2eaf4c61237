//! The errors of the FPGA flow.

use std::io;
use std::path::{Path, PathBuf};

use crate::rule;
use paco_opt::process;
use paco_rtl::rtl;

/// Why there is no bitstream, or it could not be used.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
pub(crate) enum Error {
    /// The design is too large for the chip. The text says what to reduce.
    #[error("{0}")]
    DoesNotFit(String),
    /// The routed design is slower than its clock.
    #[error(
        "the design misses timing: it runs at up to {fmax_mhz:.2} MHz and its clock is \
         {clock_mhz:.2} MHz, so there is no bitstream. Ask for a slower clock, fewer lanes or \
         another seed; {} shows the slowest path",
        log.display()
    )]
    Timing {
        /// The clock that was asked for.
        clock_mhz: f64,
        /// The fastest clock that the routed design allows.
        fmax_mhz: f64,
        /// The router's log.
        log: PathBuf,
    },
    /// A path of the routed design is too fast for the register at its end, whatever the clock.
    #[error(
        "the design misses timing: it has hold violations, so there is no bitstream. Ask for \
         another seed; {} shows the paths",
        log.display()
    )]
    Hold {
        /// The router's log.
        log: PathBuf,
    },
    /// The router makes no progress on this placement.
    #[error("nextpnr's router makes no progress")]
    Stalled,
    /// A board, a clock or a baud rate that cannot be had.
    #[error("{0}")]
    Unavailable(String),
    /// A file's content is wrong.
    #[error("{}: {cause}", path.display())]
    Invalid {
        /// The file.
        path: PathBuf,
        /// What is wrong, and in which line if that is known.
        cause: String,
    },
    /// A file or folder could not be read or written.
    #[error("{}: {cause}", path.display())]
    File {
        /// Its path.
        path: PathBuf,
        /// What the system said.
        cause: io::Error,
    },
    /// A tool ended with an error.
    #[error("{tool} failed; its log is {}:\n{excerpt}", log.display())]
    Failed {
        /// The tool's name.
        tool: String,
        /// All that it printed.
        log: PathBuf,
        /// Its errors, or else its last lines.
        excerpt: String,
    },
    /// A folder of edited Verilog cannot be used.
    #[error(transparent)]
    Edited(crate::formal::Error),
    /// A tool is missing, or could not be run.
    #[error(transparent)]
    Process(#[from] process::Error),
    /// No engine has these parameters.
    #[error(transparent)]
    Rule(#[from] rule::RuleError),
    /// The design is not a legal netlist.
    #[error(transparent)]
    Design(#[from] rtl::Error),
    /// A module's name is no legal Verilog.
    #[error(transparent)]
    Name(#[from] rtl::verilog::BadPrefix),
}

impl Error {
    /// Whether the request was sound, and the chip is too small or too slow for it.
    pub fn is_beyond_the_chip(&self) -> bool {
        matches!(
            self,
            Self::DoesNotFit(_) | Self::Timing { .. } | Self::Hold { .. }
        )
    }

    pub(crate) fn file(path: impl Into<PathBuf>) -> impl FnOnce(io::Error) -> Self {
        let path = path.into();
        |cause| Self::File { path, cause }
    }

    pub(crate) fn invalid(path: &Path, cause: impl ToString) -> Self {
        Self::Invalid {
            path: path.into(),
            cause: cause.to_string().trim_end().into(),
        }
    }
}

/// A text file, however an editor has encoded it and ended its lines.
pub(super) fn read_text(path: &Path) -> Result<String, Error> {
    let bytes = std::fs::read(path).map_err(Error::file(path))?;
    let (text, ..) = encoding_rs::UTF_8.decode(&bytes);
    Ok(text.replace("\r\n", "\n").replace('\r', "\n"))
}
