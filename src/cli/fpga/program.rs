//! `paco fpga program`: loads a build onto its board.

use std::ffi::OsString;
use std::fmt;
use std::path::PathBuf;
use std::process::ExitCode;

use crate::fpga::{self, Manifest, Memory};
use crate::job::hardware::Core;
use serde::Serialize;

use crate::cli::print::{self, Style};

/// Load a build onto its board with openFPGALoader
#[derive(clap::Args)]
#[command(after_help = "Examples:
  paco fpga program --build board
  paco fpga program --build board --flash
  paco fpga program --build board --flash -- --offset 0x200000    # behind a ULX3S's bootloader")]
pub struct Arguments {
    /// The folder that `paco fpga build` wrote
    #[arg(long, value_name = "DIR")]
    build: PathBuf,
    /// Replace the design in the board's flash memory, so that the engine outlasts a power cycle
    #[arg(long)]
    flash: bool,
    #[command(flatten)]
    style: Style,
    /// Further options for openFPGALoader
    #[arg(last = true)]
    options: Vec<OsString>,
}

#[derive(Serialize)]
struct Report {
    board: String,
    identifier: u32,
    baud: u32,
}

pub fn run(arguments: &Arguments) -> anyhow::Result<ExitCode> {
    let folder = &arguments.build;
    let is_verilog = !folder.join(Manifest::FILE).exists()
        && Core::open(folder, None).is_ok_and(|core| core.is_some());
    anyhow::ensure!(
        !is_verilog,
        "{} holds Verilog and no bitstream; make one with `paco fpga build --verilog`",
        folder.display()
    );
    let memory = match arguments.flash {
        true => Memory::Flash,
        false => Memory::Chip,
    };
    let show = |line: &str| print::aside(line);
    let manifest = fpga::program(folder, memory, &arguments.options, show)?;
    arguments.style.print(&Report {
        board: manifest.board,
        identifier: manifest.identifier,
        baud: manifest.baud,
    })?;
    Ok(ExitCode::SUCCESS)
}

impl fmt::Display for Report {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        print::row(out, "loaded", &self.board)?;
        print::row(out, "identifier", format_args!("{:08x}", self.identifier))?;
        print::row(out, "baud", self.baud)
    }
}
