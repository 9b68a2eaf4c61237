//! The errors of waveforms.

use std::io;
use std::ops::RangeInclusive;
use std::path::PathBuf;

use crate::sim::error::suggest;

/// Why a waveform could not be written.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
pub enum Error {
    /// A glob with a mistake in it.
    #[error(transparent)]
    Glob(#[from] globset::Error),
    /// A glob that chooses nothing.
    #[error("no signal matches {glob}{}", suggest(near))]
    NoMatch {
        /// The glob.
        glob: String,
        /// Similar names that exist, the closest first.
        near: Vec<String>,
    },
    /// A glob that chooses no RAM.
    #[error("no RAM matches {glob}; the RAMs are called {}", names.join(", "))]
    NoRam {
        /// The glob.
        glob: String,
        /// The name of each RAM, without its path.
        names: Vec<String>,
    },
    /// RAMs that would swamp a waveform.
    #[error("a waveform can hold {most} words of RAM, and {path} takes it to {words}")]
    LargeRam {
        /// The RAM that is one too many.
        path: String,
        /// The variables of that and of those before it.
        words: usize,
        /// The limit.
        most: usize,
    },
    /// A [`Condition`](super::Condition) that cannot be read.
    #[error("the trigger `{text}`: {cause}")]
    Trigger {
        /// The expression.
        text: String,
        /// What is wrong.
        cause: String,
    },
    /// More cycles before a trigger than memory should hold.
    #[error(
        "only {0} cycles of these signals can be kept before a trigger; choose fewer of either"
    )]
    LongWait(usize),
    /// A window with no cycle in it.
    #[error("the waveform would end at cycle {}, before it starts at cycle {}", .0.end(), .0.start())]
    Window(RangeInclusive<u64>),
    /// See [`BadPrefix`](crate::rtl::verilog::BadPrefix).
    #[error(transparent)]
    Prefix(#[from] crate::rtl::verilog::BadPrefix),
    /// A file could not be written.
    #[error("cannot write {}: {cause}", path.display())]
    Write {
        /// Its path.
        path: PathBuf,
        /// What is wrong.
        cause: io::Error,
    },
}

impl Error {
    pub(super) fn write(path: &std::path::Path) -> impl Fn(io::Error) -> Self {
        |cause| Error::Write {
            path: path.into(),
            cause,
        }
    }
}
