//! Tests across modules that need private items.

mod boards;
mod bus;
mod decisions;
mod frames;
mod link;
mod misuse;
#[path = "../../tests/product/mutants.rs"]
mod mutants;
mod outside;
mod polling;
mod watchdog;
