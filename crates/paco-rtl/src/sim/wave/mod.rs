//! Waveforms of a simulation, as VCD and FST, with the names and hierarchy of the Verilog.
//!
//! ```
//! # use paco_rtl as paco;
//! use paco::rtl::Builder;
//! use paco::sim::{Simulator, wave};
//!
//! let m = Builder::new("counter", "Counts cycles.");
//! let count = m.control("count", 16, 0);
//! count.set(count + 1);
//! m.output("count", count);
//! let mut simulator = Simulator::new(&m.finish()?)?;
//!
//! let folder = tempfile::tempdir()?;
//! let options = wave::Options {
//!     vcd: Some(folder.path().join("counter.vcd")),
//!     cycles: 1_000..=1_009,
//!     ..wave::Options::default()
//! };
//! let mut recorder = <wave::Recorder>::new(&simulator, &options)?;
//! recorder.run(&mut simulator, 1_000_000);
//! assert_eq!(recorder.finish()?, 10);
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```

mod courier;
mod fst;
mod output;
mod recorder;
mod save_file;
mod selection;
mod text;
mod vcd;

use std::io;
use std::ops::RangeInclusive;
use std::path::PathBuf;

pub use output::Output;
pub use recorder::Recorder;

/// Nanoseconds in a cycle. `clk` is high for the first half.
const PERIOD: u64 = 10;

const VERSION: &str = concat!("paco ", env!("CARGO_PKG_VERSION"));

/// What a [`Recorder`] writes, and where.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Options {
    /// Where the VCD goes. It may be a pipe, or `-` for standard output.
    pub vcd: Option<PathBuf>,
    /// Where the FST goes.
    pub fst: Option<PathBuf>,
    /// Whether a GTKWave save file goes beside the waveform, with the extension `gtkw`. One that
    /// the user has saved there is kept.
    pub save_file: bool,
    /// Globs that choose the signals; none chooses all. Each is tried on a signal's path, with and
    /// without the top module, on its name, and on the paths of the instances that it is in. The
    /// top's `clk` and `rst` are always there.
    pub signals: Vec<String>,
    /// The window: the cycles to record, counted from the [origin](Recorder::set_origin).
    pub cycles: RangeInclusive<u64>,
    /// What the top module's name starts with, as in the Verilog.
    pub prefix: String,
}

impl Default for Options {
    fn default() -> Self {
        Self {
            vcd: None,
            fst: None,
            save_file: true,
            signals: Vec::new(),
            cycles: 0..=u64::MAX,
            prefix: "paco".into(),
        }
    }
}

/// Why a waveform could not be written.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
pub enum Error {
    /// A glob with a mistake in it.
    #[error(transparent)]
    Glob(#[from] globset::Error),
    /// A glob that chooses nothing.
    #[error("no signal matches {glob}{}", super::suggest(near))]
    NoMatch {
        /// The glob.
        glob: String,
        /// Similar names that exist, the closest first.
        near: Vec<String>,
    },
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
    fn write(path: &std::path::Path) -> impl Fn(io::Error) -> Self {
        |cause| Error::Write {
            path: path.into(),
            cause,
        }
    }
}

/// The values of one cycle.
#[derive(Clone, Copy)]
struct Cycle<'a> {
    time: u64,
    /// Every element of every trace, as the cycle ends: the clock is 0.
    values: &'a [u64],
    /// The traces that differ from the last cycle's, but for the clock.
    changed: &'a [u32],
}

/// A file format.
trait Sink: Send {
    fn cycle(&mut self, cycle: Cycle) -> io::Result<()>;

    /// Ends the waveform at `time`, and puts its file in place.
    fn finish(self: Box<Self>, time: u64) -> io::Result<()>;
}
