//! Tests of private items that need outside tools: `cargo test --lib -- --ignored outside::`.

mod formal;
mod fpga;
mod harness;
mod lockstep;
mod printer;
mod waveforms;

// The integration tests share these, and use more of them.
#[allow(dead_code)]
#[path = "../../../tests/outside/data.rs"]
mod data;
#[allow(dead_code)]
#[path = "../../../tests/product/random_netlist/mod.rs"]
mod random_netlist;
#[allow(dead_code)]
#[path = "../../../tests/product/waves_read.rs"]
mod waves_read;
