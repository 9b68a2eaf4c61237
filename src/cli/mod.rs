//! Arguments and printing, one file a command.
//!
//! A command returns its exit status: success, or failure (1) for a difference found or an
//! infeasible solution; an interrupted study gives 130. An error is bad input, bad usage or a
//! missing tool, and exits with 2.

mod caller;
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

use std::ffi::OsString;
use std::process::ExitCode;

pub use caller::{Answer, Caller};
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
    command_line_from(std::env::args_os())
}

/// The same with these arguments, of which the first is the program's name.
pub fn command_line_from(arguments: impl IntoIterator<Item = OsString>) -> ExitCode {
    let command = Arguments::parse_from(arguments).command;
    signals::install();
    dispatch(command).unwrap_or_else(|error| {
        print::aside(format_args!("error: {error:#}"));
        ExitCode::from(2)
    })
}

fn dispatch(command: Command) -> anyhow::Result<ExitCode> {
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
