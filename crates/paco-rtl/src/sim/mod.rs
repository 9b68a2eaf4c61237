//! A cycle-accurate simulator that compiles a netlist to machine code.
//!
//! ```
//! # use paco_rtl as paco;
//! use paco::{rtl::Builder, sim::Simulator};
//!
//! let m = Builder::new("counter", "Adds `step` in each cycle.");
//! let count = m.control("count", 16, 0);
//! count.set(count + m.input("step", 16));
//! m.output("count", count);
//!
//! let mut simulator = Simulator::new(&m.finish()?)?;
//! simulator.set("step_i", 3)?;
//! simulator.run(10);
//! assert_eq!(simulator.get("count_o")?, 30);
//!
//! let count = simulator.find("count_q")?;
//! assert_eq!(simulator.run_until(count, 300, 1_000), 90);
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```

mod compile;
mod design;
mod error;
mod event;
mod flatten;
mod layout;
mod log;
mod machines;
mod memories;
mod options;
mod signals;
mod simd;
mod simulator;
mod sleep;
mod stack;
mod state;
pub mod wave;

pub use design::SignalKind;
pub use error::Error;
pub use event::Event;
pub use memories::MemoryId;
pub use options::{Instances, Instructions, Options, Simd};
pub use signals::{Probe, SignalInfo};
pub use simulator::{Sampler, Simulator};
