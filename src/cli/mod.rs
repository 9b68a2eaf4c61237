//! Arguments and printing, one file a command.
//!
//! A command returns its exit status: success, or failure (1) for a difference found or an
//! infeasible solution; an interrupted study gives 130. An error is bad input, bad usage or a
//! missing tool, and exits with 2.

mod completions;
mod doctor;
mod eval;
mod fpga;
mod generate;
mod hardware;
mod indicator;
mod list;
pub mod print;
pub mod run;
mod signals;
mod solve;
mod study;
mod table;
#[cfg(test)]
mod tests;

use std::process::ExitCode;

use clap::{CommandFactory, Parser, Subcommand};

/// Population-based ant colony optimisation in hardware.
#[derive(Parser)]
#[command(name = "paco", version)]
struct Arguments {
    #[command(subcommand)]
    command: Command,
}

#[derive(Subcommand)]
enum Command {
    Sim(Box<hardware::sim::Arguments>),
    Check(Box<hardware::check::Arguments>),
    Verilog(hardware::verilog::Arguments),
    Solve(Box<solve::Arguments>),
    Study(study::Arguments),
    Eval(eval::Arguments),
    Generate(generate::Arguments),
    Indicator(indicator::Arguments),
    List(list::Arguments),
    #[command(subcommand)]
    Fpga(fpga::Command),
    Doctor(doctor::Arguments),
    Completions(completions::Arguments),
}

/// Runs the `paco` command that the process's arguments name, and takes over its signals.
pub fn command_line() -> ExitCode {
    run().unwrap_or_else(|error| {
        print::aside(format_args!("error: {error:#}"));
        ExitCode::from(2)
    })
}

fn run() -> anyhow::Result<ExitCode> {
    let command = Arguments::parse().command;
    signals::install();
    match command {
        Command::Sim(arguments) => hardware::sim::run(&arguments),
        Command::Check(arguments) => fpga::verdict(hardware::check::run(&arguments)),
        Command::Verilog(arguments) => hardware::verilog::run(&arguments),
        Command::Solve(arguments) => solve::run(&arguments),
        Command::Indicator(arguments) => indicator::run(&arguments),
        Command::Study(arguments) => study::run(&arguments),
        Command::List(arguments) => list::run(&arguments),
        Command::Eval(arguments) => eval::run(&arguments),
        Command::Generate(arguments) => generate::run(&arguments),
        Command::Fpga(command) => fpga::run(&command),
        Command::Doctor(arguments) => doctor::run(&arguments),
        Command::Completions(arguments) => completions::run(&arguments, Arguments::command()),
    }
}
