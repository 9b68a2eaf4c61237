//! `paco fpga run`: a run on the board behind a serial port.

use std::fmt;
use std::process::ExitCode;
use std::time::Instant;

use crate::host::serial::Traffic;
use serde::Serialize;

use crate::cli::hardware::{Options, Port};
use crate::cli::print::row;
use crate::cli::run::{Monitor, with_input};
use crate::job::Report;

/// Run on a board; it says which engine it holds
#[derive(clap::Args)]
#[command(
    mut_arg("port", |port| port.required(true)),
    mut_args(|option| match option.get_long() {
        Some("vcd" | "fst" | "signals" | "from-cycle" | "to-cycle" | "verilog" | "prefix") => option.hide(true),
        _ => option,
    }),
    after_help = "Examples:
  paco fpga run kroA100.tsp --port /dev/ttyUSB0 --seconds 1
  paco fpga run kroA100.tsp --port /dev/ttyUSB0 --build build    # refuses any other engine"
)]
pub struct Arguments {
    #[command(flatten)]
    options: Options,
    #[command(flatten)]
    port: Port,
}

#[derive(Serialize)]
struct BoardReport<'a> {
    #[serde(flatten)]
    report: &'a Report,
    identifier: u32,
    link: Traffic,
}

pub fn run(arguments: &Arguments) -> anyhow::Result<ExitCode> {
    let (options, began) = (&arguments.options, Instant::now());
    let (job, table) = options.job()?;
    let mut board = arguments.port.connect(options)?;
    let (reading, mut monitor) = (began.elapsed(), Monitor::after_setup());
    let solved = job.run_on(&mut board, &mut |progress| monitor.observe(progress))?;
    drop(monitor);
    let identifier = solved.build.identifier();
    let report = with_input(job.report(solved, "the board"), table, reading);
    let result = BoardReport {
        report: &report,
        identifier,
        link: board.device.traffic,
    };
    let status = options.deliver(&report, &result);
    crate::cli::caller::keep(report);
    status
}

impl fmt::Display for BoardReport<'_> {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        fmt::Display::fmt(self.report, out)?;
        let Traffic {
            sent,
            received,
            round_trips,
            retries,
            ..
        } = self.link;
        row(
            out,
            "link",
            format_args!(
                "{sent} bytes out and {received} in; {round_trips} round trips, {retries} in vain"
            ),
        )
    }
}
