//! Tests of the whole product that need only Rust.

#[cfg(feature = "sim")]
mod compiler;
#[cfg(feature = "sim")]
mod constraints;
mod corners;
#[cfg(feature = "sim")]
mod engine;
#[cfg(feature = "sim")]
mod interpreter;
#[cfg(feature = "sim")]
mod qap;
#[cfg(feature = "sim")]
mod random_netlist;
#[cfg(feature = "sim")]
mod variables;
mod waveforms;
#[cfg(feature = "sim")]
mod waves_read;

#[cfg(feature = "cli")]
mod adapting;
#[cfg(feature = "cli")]
mod applications;
#[cfg(feature = "cli")]
mod assignments;
mod bad_arguments;
#[cfg(all(feature = "cli", unix))]
mod board;
#[cfg(feature = "cli")]
mod command;
#[cfg(feature = "cli")]
mod costs;
#[cfg(feature = "cli")]
mod defaults;
#[cfg(all(feature = "cli", unix))]
mod ending;
#[cfg(feature = "cli")]
mod equalities;
#[cfg(feature = "cli")]
mod explaining;
#[cfg(feature = "cli")]
mod exported;
#[cfg(feature = "cli")]
mod files;
#[cfg(all(feature = "cli", unix))]
mod fpga;
#[cfg(feature = "cli")]
mod fronts;
mod functions;
#[cfg(feature = "cli")]
mod fuzz;
#[cfg(feature = "cli")]
mod islands;
#[cfg(all(feature = "cli", target_os = "linux"))]
mod limits;
#[cfg(feature = "cli")]
mod manual;
#[cfg(feature = "cli")]
mod mutants;
#[cfg(all(feature = "cli", target_os = "linux"))]
mod outputs;
mod package;
#[cfg(feature = "cli")]
mod pages;
#[cfg(all(feature = "cli", unix))]
mod pairing;
#[cfg(feature = "cli")]
mod paths;
#[cfg(feature = "cli")]
mod processors;
#[cfg(all(feature = "cli", unix))]
mod programs;
#[cfg(feature = "cli")]
mod repeats;
#[cfg(feature = "cli")]
mod resuming;
#[cfg(feature = "sim")]
mod side_by_side;
#[cfg(feature = "cli")]
mod sim;
#[cfg(all(feature = "sim", unix))]
mod snippets;
#[cfg(feature = "cli")]
mod solve;
#[cfg(feature = "cli")]
mod stored;
#[cfg(feature = "cli")]
mod study;
#[cfg(all(feature = "cli", unix))]
mod study_outside;
#[cfg(feature = "cli")]
mod study_report;
#[cfg(all(feature = "cli", unix))]
mod study_tables;
#[cfg(feature = "cli")]
mod tables;
mod tabu;
mod tasks;
#[cfg(feature = "cli")]
mod three_opt;
#[cfg(feature = "cli")]
mod weight_types;
