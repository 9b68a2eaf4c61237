//! `paco verilog`.

use std::fmt;
use std::io::ErrorKind;
use std::path::PathBuf;
use std::process::ExitCode;

use crate::job::hardware::{Bus, Export, Uart, Vectors};
use crate::rule::{Build, Instance};
use serde::Serialize;

use super::Design;
use crate::cli::print::{Style, row};

/// Write the engine as Verilog-2005, one module a file
#[derive(clap::Args)]
#[command(after_help = "Examples:
  paco verilog kroA100.tsp -o rtl
  paco verilog kroA100.tsp --bus axi4-lite --testbench -o core
  paco verilog --max-size 128 --bus uart --clock 100 --baud 2000000 -o serial
  paco verilog --problem tsp --max-size 512 --lanes 8 --set depth=32 -o rtl")]
pub struct Arguments {
    /// The folder to write to
    #[arg(short, long, value_name = "DIR")]
    output: PathBuf,
    /// What the modules' names start with
    #[arg(long, value_name = "NAME", default_value = "paco")]
    prefix: String,
    /// Replace files in the folder even if they have been edited
    #[arg(long)]
    force: bool,

    /// How a design reaches the registers; axi4-lite and wishbone add a C header and driver
    #[arg(long, value_name = "NAME", default_value = "native")]
    bus: BusName,
    /// With --bus uart, the clock that the design will be given [default: 48]
    #[arg(long, value_name = "MHZ", visible_alias = "clock-mhz")]
    clock: Option<f64>,
    /// With --bus uart, the serial port's rate [default: the fastest common one that suits the clock]
    #[arg(long, value_name = "N")]
    baud: Option<u32>,
    /// Add a self-checking testbench, and the writes that load FILE and start a run on it
    #[arg(long)]
    testbench: bool,
    /// The seed of that run
    #[arg(long, value_name = "N", default_value_t = 1, requires = "testbench")]
    seed: u64,
    /// The iterations of that run
    #[arg(long, value_name = "N", default_value_t = 3, requires = "testbench")]
    iterations: u32,
    #[command(flatten)]
    style: Style,
    #[command(flatten)]
    design: Design,
}

#[derive(Clone, Copy, clap::ValueEnum)]
enum BusName {
    Native,
    Axi4Lite,
    Wishbone,
    Uart,
}

impl Arguments {
    fn bus(&self) -> anyhow::Result<Bus> {
        let is_idle =
            !matches!(self.bus, BusName::Uart) && (self.clock.is_some() || self.baud.is_some());
        anyhow::ensure!(!is_idle, "--clock and --baud need --bus uart");
        Ok(match self.bus {
            BusName::Native => Bus::Native,
            BusName::Axi4Lite => Bus::Axi4Lite,
            BusName::Wishbone => Bus::Wishbone,
            BusName::Uart => {
                Bus::Uart(Uart::new(self.clock.unwrap_or(Uart::USUAL_MHZ), self.baud)?)
            }
        })
    }
}

#[derive(Serialize)]
struct Written<'a> {
    top: &'a str,
    bus: Bus,
    folder: String,
    files: Vec<&'a str>,
    /// The file beside those that names the engine and its bus.
    description: &'a str,
    /// Files of another engine in the folder.
    leftovers: Vec<String>,
    identifier: u32,
    parameters: Build,
    version: &'static str,
}

pub fn run(arguments: &Arguments) -> anyhow::Result<ExitCode> {
    let bus = arguments.bus()?;
    let (choice, instance) = arguments.design.read()?;
    let build = choice.build(instance.as_ref().map(Instance::needs))?;
    let mut vectors = None;
    if arguments.testbench {
        let parameters = choice.settings(Some(build.problem))?.parameters;
        vectors = Some(Vectors {
            instance: instance.map_or_else(|| Vectors::stand_in(&build, &parameters), Ok)?,
            seed: arguments.seed,
            iterations: arguments.iterations,
        });
    }
    let export = Export::core(&build, &arguments.prefix, bus, vectors.as_ref())?;
    match arguments.force {
        true => export.overwrite(&arguments.output)?,
        false => export.write(&arguments.output).map_err(with_remedy)?,
    }
    arguments.style.print(&Written {
        top: &export.top,
        bus,
        folder: arguments.output.display().to_string(),
        files: export.files.iter().map(|file| file.name.as_str()).collect(),
        description: &export.description.name,
        leftovers: export.leftovers(&arguments.output),
        identifier: build.identifier(),
        parameters: build,
        version: env!("CARGO_PKG_VERSION"),
    })?;
    Ok(ExitCode::SUCCESS)
}

/// Names the option that lets a file be replaced which paco would keep.
fn with_remedy(error: paco_opt::format::Error) -> anyhow::Error {
    match &error {
        // The system's own error of this kind is about a file in the folder's place.
        paco_opt::format::Error::Write { cause, .. }
            if cause.kind() == ErrorKind::AlreadyExists && cause.raw_os_error().is_none() =>
        {
            anyhow::anyhow!("{error}; choose another folder, or give --force")
        }
        _ => error.into(),
    }
}

impl fmt::Display for Written<'_> {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        row(out, "engine", self.parameters)?;
        row(out, "identifier", format_args!("{:#010x}", self.identifier))?;
        row(out, "top module", self.top)?;
        if let Bus::Uart(uart) = self.bus {
            let (baud, mhz) = (uart.baud(), uart.clock_mhz());
            row(
                out,
                "serial port",
                format_args!("{baud} baud from a clock of {mhz} MHz"),
            )?;
        }
        row(
            out,
            "files",
            format_args!("{} in {}", self.files.len(), self.folder),
        )?;
        if self.leftovers.is_empty() {
            return Ok(());
        }
        let names = self.leftovers.join(" ");
        row(
            out,
            "leftovers",
            format_args!("not of this engine: {}", names.escape_debug()),
        )
    }
}
