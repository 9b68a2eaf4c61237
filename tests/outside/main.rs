//! Tests that need outside tools, or public data from the folder in `PACO_DATA`.

mod data;
mod edits;
mod engine;
mod files;
mod fronts;
mod integration;
mod manual;
mod niching;
#[path = "../product/pages.rs"]
mod pages;
mod qap;
mod solve;
mod studies;
