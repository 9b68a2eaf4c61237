//! Co-simulation: runs the Verilog of any netlist in Icarus Verilog or Verilator.

mod batch;
mod cache;
mod channel;
mod error;
mod icarus;
mod inventory;
mod options;
mod outline;
mod programs;
mod session;
mod sharing;
mod sources;
mod verilator;
mod wiring;
mod wrapper;

pub(crate) use batch::{Answers, Batch, Input, Output, Stream};
#[cfg(test)]
pub(crate) use channel::Encoding;
pub(crate) use error::Error;
#[cfg(feature = "sim")]
pub(crate) use inventory::texts;
pub use inventory::{Inventory, PassedOver};
pub(crate) use options::Options;
pub use options::{Options as CosimOptions, Tool};
pub(crate) use outline::Outline;
#[cfg(feature = "sim")]
pub(crate) use programs::programs;
#[cfg(feature = "sim")]
pub(crate) use session::{Record, Session};
pub(crate) use wrapper::Wrapper;
// For the benchmark, which builds Verilator's model by itself.
#[doc(hidden)]
pub use sharing::Sharing;
pub(crate) use wiring::Observed;
#[cfg(feature = "sim")]
pub(crate) use wiring::Role;
