//! Population-based ant colony optimisation (P-ACO) in hardware.

#[cfg(feature = "sim")]
pub mod check;
#[cfg(feature = "cli")]
mod cli;
pub mod cosim;
pub mod engine;
pub mod fpga;
pub mod host;
pub mod job;
pub mod protocol;
pub mod rule;
#[cfg(feature = "sim")]
pub mod sim;
#[cfg(feature = "sim")]
pub mod study;

#[cfg(feature = "cli")]
pub use cli::command_line;
pub use paco_opt::{format, local, measure, plot, problem, process, run, search};
pub use paco_rtl::rtl;
