//! A run of the CPU path, described as data.

pub mod solve;
