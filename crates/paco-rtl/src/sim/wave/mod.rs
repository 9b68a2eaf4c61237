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

mod background;
mod condition;
mod derived;
mod error;
mod filter;
mod fst;
mod options;
mod output;
mod recorder;
mod save_file;
mod selection;
mod sink;
mod text;
mod vcd;

pub use condition::Condition;
pub use derived::Note;
pub use error::Error;
pub use options::Options;
pub use output::Output;
pub use recorder::Recorder;
