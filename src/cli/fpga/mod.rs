//! `paco fpga`: one file for each of its commands.

mod build;
#[cfg(unix)]
mod emulate;
mod program;
mod run;
mod spinner;

use std::process::ExitCode;

pub use spinner::Spinner;

use super::print;

/// Build an engine for an FPGA board, load it and run on it
#[derive(clap::Subcommand)]
pub enum Command {
    Build(Box<build::Arguments>),
    Program(program::Arguments),
    Run(Box<run::Arguments>),
    #[cfg(unix)]
    Emulate(emulate::Arguments),
}

pub fn run(command: &Command) -> anyhow::Result<ExitCode> {
    match command {
        Command::Build(arguments) => verdict(build::run(arguments)),
        Command::Program(arguments) => program::run(arguments),
        Command::Run(arguments) => run::run(arguments),
        #[cfg(unix)]
        Command::Emulate(arguments) => emulate::run(arguments),
    }
}

/// Ends with status 1 where the request was sound and the chip cannot meet it.
pub fn verdict(outcome: anyhow::Result<ExitCode>) -> anyhow::Result<ExitCode> {
    let is_beyond = |error: &anyhow::Error| {
        let cause = match error.downcast_ref() {
            Some(crate::host::Error::Device(cause)) => cause.downcast_ref(),
            _ => error.downcast_ref(),
        };
        cause.is_some_and(crate::fpga::Error::is_beyond_the_chip)
    };
    match outcome {
        Err(error) if is_beyond(&error) => {
            print::aside(format_args!("error: {error}"));
            Ok(ExitCode::FAILURE)
        }
        other => other,
    }
}
