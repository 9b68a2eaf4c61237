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
pub use builder::Builder;
pub use bundles::{Bundle, Shaped};
pub use names::Part;
pub(crate) use names::is_identifier;
pub use netlist::{Module, Shape};
pub use parts::{Child, Ram};
pub use ports::{Block, Pins};
pub use signal::{Operand, Signal};
pub use stage::Stage;

/// A mistake in the description of a module.
#[derive(Debug, Clone, PartialEq, Eq, thiserror::Error)]
#[error("module {module}: {cause}")]
pub struct Error {
    /// The module that was being built.
    pub module: String,
    /// What is wrong, and where in the Rust source if that is known.
    pub cause: String,
}

/// The bits needed to hold `largest`; never zero, so that no signal is empty.
pub fn bits_for(largest: u64) -> u32 {
    (u64::BITS - largest.leading_zeros()).max(1)
}
