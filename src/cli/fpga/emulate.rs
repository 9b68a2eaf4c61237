//! `paco fpga emulate`: a simulated board on a pseudo-terminal.

use std::fmt;

use std::process::ExitCode;

use crate::engine::MIN_CLOCKS_PER_BIT;
use crate::host::serial::{Emulated, Terminal};
use anyhow::Context;
use serde::Serialize;

use crate::cli::hardware::Design;
use crate::cli::print::{Style, aside};

/// Serve a simulated board on a pseudo-terminal until Ctrl-C; its path is the first line
#[derive(clap::Args)]
#[command(after_help = "Examples:
  paco fpga emulate --build build
  paco fpga emulate --max-size 128 --lanes 2    # needs no FPGA tools")]
pub struct Arguments {
    #[command(flatten)]
    style: Style,
    #[command(flatten)]
    design: Design,
}

#[derive(Serialize)]
struct Served {
    port: String,
    identifier: u32,
}

pub fn run(arguments: &Arguments) -> anyhow::Result<ExitCode> {
    let (choice, instance) = arguments.design.read()?;
    let build = choice.build(instance.map(|instance| instance.needs()))?;
    let built = arguments.design.engine.serial()?;
    let clocks_per_bit = built.map_or(MIN_CLOCKS_PER_BIT, |(_, cycles)| cycles);
    let mut board = Emulated::new(&build, clocks_per_bit)?;
    let mut terminal = Terminal::open().context("cannot make a pseudo-terminal")?;
    arguments.style.print(&Served {
        port: terminal.path().display().to_string(),
        identifier: build.identifier(),
    })?;
    aside(format_args!("emulating {build}; Ctrl-C ends it"));
    terminal
        .serve(&mut board, |_| true)
        .context("the pseudo-terminal failed")?;
    Ok(ExitCode::SUCCESS)
}

impl fmt::Display for Served {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        writeln!(out, "{}", self.port)
    }
}
