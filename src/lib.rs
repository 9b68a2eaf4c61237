//! Population-based ant colony optimisation (P-ACO) in hardware.

#[cfg(feature = "sim")]
pub mod check;
pub mod engine;
pub mod format;
pub mod fpga;
pub mod host;
pub mod job;
pub mod local;
pub mod measure;
pub mod outside;
pub mod plot;
pub mod problem;
pub mod process;
pub mod protocol;
pub mod rtl;
pub mod rule;
pub mod run;
pub mod search;
#[cfg(feature = "sim")]
pub mod sim;
#[cfg(feature = "sim")]
pub mod study;
mod vector;
