//! Synchronous hardware as data: a builder, its netlist, a Verilog printer, and a compiled
//! simulator with waveforms. It knows nothing of ants. The crate `paco-hw` re-exports it.

pub mod rtl;
#[cfg(feature = "sim")]
pub mod sim;
