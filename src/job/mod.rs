//! A run described as data, and the one place that dispatches it.

pub mod catalogue;
#[cfg(feature = "sim")]
pub mod hardware;
pub use paco_opt::job::solve;
