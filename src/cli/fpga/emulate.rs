//! `paco fpga emulate`: a simulated board on a pseudo-terminal.

use std::fmt;
use std::path::{Path, PathBuf};
use std::process::ExitCode;

use crate::engine::MIN_CLOCKS_PER_BIT;
use crate::host::StuckBit;
use crate::host::serial::{Emulated, Terminal, Verilated};
use crate::job::hardware::Bus;
use crate::rule::Build;
use anyhow::Context;
use serde::Serialize;

use crate::cli::hardware::Design;
use crate::cli::print::{Style, aside};

/// Serve a simulated board on a pseudo-terminal until Ctrl-C; its path is the first line
#[derive(clap::Args)]
#[command(after_help = "Examples:
  paco fpga emulate --build build
  paco fpga emulate --max-size 128 --lanes 2    # needs no FPGA tools
  paco fpga emulate --verilog edited
  paco fpga emulate --lanes 4 --stuck cluster0.station1.ant_dispatch.ant_q:2=1")]
pub struct Arguments {
    /// Let Verilator run the edited Verilog in this folder, in place of the simulator
    #[arg(long, value_name = "DIR")]
    verilog: Option<PathBuf>,
    /// Let a bit of a register, of a table's RAM, or of one [ROW] of that stick; may be repeated
    #[arg(long, value_name = "PATH:BIT=VALUE", conflicts_with = "verilog")]
    stuck: Vec<StuckBit>,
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
    let built = arguments.design.engine.serial()?;
    let clocks_per_bit = built.map_or(MIN_CLOCKS_PER_BIT, |(_, cycles)| cycles);
    if let Some(folder) = &arguments.verilog {
        return run_edited(arguments, folder, clocks_per_bit);
    }
    let (choice, instance) = arguments.design.read()?;
    let build = choice.build(instance.map(|instance| instance.needs()))?;
    let mut board = Emulated::new(&build, clocks_per_bit)?;
    for stuck in &arguments.stuck {
        board.plant(stuck)?;
    }
    open(arguments, &build)?
        .serve(&mut board, |_| true)
        .context("the pseudo-terminal failed")?;
    Ok(ExitCode::SUCCESS)
}

fn run_edited(arguments: &Arguments, folder: &Path, usual_bit: u32) -> anyhow::Result<ExitCode> {
    let (edited, ..) = arguments.design.read_edited(folder)?;
    let clocks_per_bit = match edited.core.bus {
        Bus::Uart(uart) => uart.clocks_per_bit(),
        _ => usual_bit,
    };
    let mut board = Verilated::start(&edited, clocks_per_bit)?;
    let mut terminal = open(arguments, &edited.core.build)?;
    loop {
        let is_at_rest = board.is_at_rest();
        (terminal.relay(&mut board, is_at_rest)).context("the emulated board failed")?;
    }
}

/// Makes the terminal, and says where it is.
fn open(arguments: &Arguments, build: &Build) -> anyhow::Result<Terminal> {
    let terminal = Terminal::open().context("cannot make a pseudo-terminal")?;
    arguments.style.print(&Served {
        port: terminal.path().display().to_string(),
        identifier: build.identifier(),
    })?;
    aside(format_args!("emulating {build}; Ctrl-C ends it"));
    Ok(terminal)
}

impl fmt::Display for Served {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        writeln!(out, "{}", self.port)
    }
}
