//! Synchronous hardware as data: a builder, the netlist that it makes, and a Verilog printer.
//!
//! ```
//! # use paco_rtl as paco;
//! use paco::rtl::Builder;
//!
//! let m = Builder::new("counter", "Counts the cycles in which `enable` is high.");
//! let enable = m.input("enable", 1);
//! let count = m.control("count", 8, 0);
//! m.when(enable, || count.set(count + 1));
//! m.output("count", count);
//! let counter = m.finish()?;
//! assert_eq!(counter.registers[0].name, "count_q");
//! # Ok::<(), paco::rtl::Error>(())
//! ```

mod builder;
mod bundles;
mod error;
mod latency;
mod names;
pub mod netlist;
mod operators;
mod parts;
mod ports;
mod prune;
mod signal;
mod stage;
#[cfg(test)]
mod tests;
mod validate;
pub mod verilog;

#[doc(inline)]
pub use crate::bundle;
pub use builder::{Builder, Signal};
pub use bundles::{Bundle, Shaped};
pub use error::Error;
pub use names::Part;
pub(crate) use names::is_identifier;
pub use netlist::{Module, Shape, bits_for};
pub use parts::{Child, Ram};
pub use ports::{Block, Pins};
pub use signal::Operand;
pub use stage::Stage;
