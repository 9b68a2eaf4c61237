//! `paco fpga build`: from an engine to a bitstream.

use std::fmt;
use std::path::PathBuf;
use std::process::ExitCode;

use crate::fpga::{Board, Clock, Manifest, Plan, Resources};
use crate::job::hardware::EngineChoice;
use crate::rule::{Build, Instance};
use serde::Serialize;

use super::Spinner;
use crate::cli::hardware::Design;
use crate::cli::print::{Style, row};

/// Build a bitstream with Yosys and nextpnr; without --lanes, of the fastest engine that fits
#[derive(clap::Args)]
#[command(after_help = "Examples:
  paco fpga build att48.tsp --board ice40-hx8k -o small
  paco fpga build att48.tsp --board tang-nano-20k --estimate
  paco fpga build --problem tsp --max-size 128 --board ulx3s-85f -o large")]
pub struct Arguments {
    /// A board that `paco list` names, or a folder with a board.toml
    #[arg(long, value_name = "NAME")]
    board: PathBuf,
    /// The folder for the bitstream, build.json and the tools' logs
    #[arg(short, long, value_name = "DIR", required_unless_present = "estimate")]
    output: Option<PathBuf>,
    /// The engine's clock, or the next below it that the board can make [default: the board's]
    #[arg(long, value_name = "MHZ", visible_alias = "clock-mhz")]
    clock: Option<f64>,
    /// The rate of the serial port [default: the board's]
    #[arg(long, value_name = "N")]
    baud: Option<u32>,
    /// The placer's seed; another may meet a clock that this one misses
    #[arg(long, value_name = "N", default_value_t = 1, value_parser = 1..=i64::from(i32::MAX))]
    seed: i64,
    /// Build the edited Verilog in this folder, which `paco verilog` wrote, and so its engine
    #[arg(long, value_name = "DIR")]
    verilog: Option<PathBuf>,
    /// Only say which engine would be built and what it is likely to use
    #[arg(long)]
    estimate: bool,

    #[command(flatten)]
    style: Style,
    #[command(flatten)]
    design: Design,
}

#[derive(Serialize)]
struct Planned<'a> {
    board: &'a str,
    parameters: Build,
    lanes: u32,
    clock_mhz: f64,
    estimate: Resources,
    /// What was chosen and why, and what would fit more.
    sizing: Vec<String>,
    #[serde(skip)]
    capacity: Resources,
}

#[derive(Serialize)]
struct Built {
    #[serde(flatten)]
    manifest: Manifest,
    estimate: Resources,
    sizing: Vec<String>,
    bitstream: String,
}

pub fn run(arguments: &Arguments) -> anyhow::Result<ExitCode> {
    let (edited, choice, instance) = match &arguments.verilog {
        Some(folder) => {
            let (edited, choice, instance) = arguments.design.read_edited(folder)?;
            (Some(edited), choice, instance)
        }
        None => {
            let (choice, instance) = arguments.design.read()?;
            (None, choice, instance)
        }
    };
    let (plan, sizing) = plan(arguments, &choice, instance)?;
    let Some(folder) = arguments.output.as_ref().filter(|_| !arguments.estimate) else {
        arguments.style.print(&Planned {
            board: &plan.board.name,
            parameters: plan.build,
            lanes: plan.build.lanes,
            clock_mhz: plan.clock.mhz,
            estimate: plan.estimate,
            sizing,
            capacity: plan.board.capacity,
        })?;
        return Ok(ExitCode::SUCCESS);
    };
    let spinner = Spinner::new();
    let seed = arguments.seed.try_into()?;
    let manifest = plan.build_from(edited.as_ref(), seed, folder, &mut |step, line| {
        spinner.show(step, line)
    })?;
    drop(spinner);
    arguments.style.print(&Built {
        bitstream: manifest.bitstream(folder).display().to_string(),
        estimate: plan.estimate,
        sizing,
        manifest,
    })?;
    Ok(ExitCode::SUCCESS)
}

fn plan(
    arguments: &Arguments,
    choice: &EngineChoice,
    instance: Option<Instance>,
) -> anyhow::Result<(Plan, Vec<String>)> {
    let board = Board::find(&arguments.board)?;
    let mhz = arguments.clock.unwrap_or(board.clock_mhz);
    let clock = Clock::at_most(&board, mhz, arguments.baud.unwrap_or(board.baud))?;
    let needs = instance.map(|instance| instance.needs());
    let request = choice.request(needs, &board)?;
    let plan = request.fit(&board, clock)?;
    let sizing = request.explain(&plan)?;
    Ok((plan, sizing))
}

fn usage(
    out: &mut fmt::Formatter,
    used: Resources,
    capacity: Resources,
    about: &str,
) -> fmt::Result {
    let mut pairs = used.named().into_iter().zip(capacity.named());
    pairs.try_for_each(|((name, used), (_, had))| {
        row(out, name, format_args!("{about}{used} of {had}"))
    })
}

impl fmt::Display for Planned<'_> {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        row(out, "engine", self.parameters)?;
        row(
            out,
            "board",
            format_args!("{} at {:.2} MHz", self.board, self.clock_mhz),
        )?;
        usage(out, self.estimate, self.capacity, "about ")?;
        (self.sizing.iter()).try_for_each(|note| row(out, "sizing", note))
    }
}

impl fmt::Display for Built {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        let Manifest {
            board,
            clock_mhz,
            fmax_mhz,
            identifier,
            ..
        } = &self.manifest;
        row(out, "engine", self.manifest.parameters)?;
        row(out, "identifier", format_args!("{identifier:#010x}"))?;
        let clock = format_args!("{board} at {clock_mhz:.2} MHz; timing allows {fmax_mhz:.2}");
        row(out, "board", clock)?;
        usage(
            out,
            self.manifest.resources,
            self.manifest.hardware.capacity,
            "",
        )?;
        (self.sizing.iter()).try_for_each(|note| row(out, "sizing", note))?;
        if let Some(files) = &self.manifest.edited {
            row(
                out,
                "verilog",
                format_args!("{} files of an edited folder, not checked", files.len()),
            )?;
        }
        row(out, "bitstream", &self.bitstream)
    }
}
