//! `paco check`.

mod formal;

use std::fmt;
use std::path::PathBuf;
use std::process::ExitCode;
use std::time::Instant;

use crate::check::{Coverage, Diagnosis, Difference};
use crate::cosim::Tool;
use crate::fpga::{Board, Progress};
use crate::job::hardware::{Against, Job, Product, Verdict};
use paco_opt::run::Observer;
use serde::Serialize;

use super::{Options, Port};
use crate::cli::fpga::Spinner;
use crate::cli::print::row;
use crate::cli::run::{Monitor, kept, with_input};
use crate::job::Report;

/// Compare the simulator with the reference, the Verilog in another tool, a build or a board
#[derive(clap::Args)]
#[command(after_help = "Examples:
  paco check kroA100.tsp --against reference --iterations 200
  paco check kroA100.tsp --against verilator --verilog edited --fst difference.fst
  paco check --against formal --verilog edited
  paco check att48.tsp --against bitstream --build small
  paco check kroA100.tsp --against board --port /dev/ttyUSB0 --fst difference.fst")]
pub struct Arguments {
    /// What the simulator is compared with
    #[arg(long, value_name = "NAME", default_value = "reference")]
    against: Other,
    /// Without an FPGA build, the board that a netlist or a bitstream is made for [default: ulx3s-85f
    /// for a netlist, ice40-hx8k for a bitstream]
    #[arg(long, value_name = "NAME")]
    board: Option<PathBuf>,
    /// Compare the Verilog in the run alone, without the exercises of every register, command,
    /// limit and reset
    #[arg(long)]
    run_only: bool,
    /// Compare only the ports of the Verilog's top, if its registers have been resized or retimed
    #[arg(long)]
    ports_only: bool,
    #[command(flatten)]
    options: Options,
    #[command(flatten)]
    port: Port,
}

#[derive(Clone, Copy, PartialEq, clap::ValueEnum)]
enum Other {
    Reference,
    Icarus,
    Verilator,
    Formal,
    Netlist,
    Bitstream,
    Board,
}

impl Other {
    fn name(self) -> &'static str {
        match self {
            Self::Reference => "the simulator and the reference",
            Self::Icarus => "the simulator and Icarus",
            Self::Verilator => "the simulator and Verilator",
            Self::Formal => "Yosys",
            Self::Netlist => "the simulator and the netlist",
            Self::Bitstream => "the simulator and the bitstream",
            Self::Board => "the simulator and the board",
        }
    }
}

#[derive(Serialize)]
struct Finding<'a> {
    equal: bool,
    compared: u64,
    #[serde(skip_serializing_if = "Option::is_none")]
    coverage: Option<&'a Coverage>,
    #[serde(flatten)]
    detail: Detail<'a>,
}

#[derive(Serialize)]
#[serde(untagged)]
enum Detail<'a> {
    Equal(&'a Report),
    Different {
        #[serde(flatten)]
        difference: &'a Difference,
        #[serde(skip_serializing_if = "Option::is_none")]
        diagnosis: Option<&'a Diagnosis>,
        seed: u64,
    },
}

pub fn run(arguments: &Arguments) -> anyhow::Result<ExitCode> {
    let (against, options) = (arguments.against, &arguments.options);
    let is_idle = against != Other::Board && arguments.port.port.is_some();
    anyhow::ensure!(!is_idle, "--port needs --against board");
    let is_idle =
        !matches!(against, Other::Netlist | Other::Bitstream) && arguments.board.is_some();
    anyhow::ensure!(!is_idle, "--board needs --against netlist or bitstream");
    let is_idle = !matches!(against, Other::Icarus | Other::Verilator)
        && (arguments.run_only || arguments.ports_only);
    anyhow::ensure!(
        !is_idle,
        "--run-only and --ports-only need --against icarus or verilator"
    );
    let (name, began) = (against.name(), Instant::now());
    let (mut job, table) = options.job()?;
    (job.verilog.run_only, job.verilog.ports_only) = (arguments.run_only, arguments.ports_only);
    let (reading, mut monitor) = (began.elapsed(), Monitor::after_setup());
    let observer: Observer = &mut |progress| monitor.observe(progress);
    let verdict = match against {
        Other::Reference => job.check(Against::Reference, observer)?,
        Other::Icarus => job.check(Against::Cosim(Tool::Icarus), observer)?,
        Other::Verilator => job.check(Against::Cosim(Tool::Verilator), observer)?,
        Other::Formal => return formal::run(options, &job),
        Other::Netlist => check_product(arguments, &job, Product::Netlist, observer)?,
        Other::Bitstream => check_product(arguments, &job, Product::Bitstream, observer)?,
        Other::Board => job.check_on(&mut arguments.port.connect(options)?, observer)?,
    };
    drop(monitor);
    let (compared, coverage) = (verdict.compared, verdict.coverage.as_ref());
    let status = match verdict.finding {
        Ok(solved) => {
            let report = with_input(job.report(solved, name), table, reading);
            let result = Finding {
                equal: true,
                compared,
                coverage,
                detail: Detail::Equal(&report),
            };
            let status = options.deliver(&report, &result);
            crate::cli::caller::keep(report);
            status.map(|_| ExitCode::SUCCESS)
        }
        Err(ref difference) => {
            let detail = Detail::Different {
                difference,
                diagnosis: verdict.diagnosis.as_ref(),
                seed: job.seed,
            };
            options.print(&Finding {
                equal: false,
                compared,
                coverage,
                detail,
            })?;
            Ok(ExitCode::FAILURE)
        }
    };
    status.and_then(|status| kept(&verdict.failure).map(|()| status))
}

fn check_product(
    arguments: &Arguments,
    job: &Job,
    product: Product,
    observer: Observer,
) -> anyhow::Result<Verdict> {
    let spinner = Spinner::new();
    let tools: Progress = &mut |step, line| spinner.show(step, line);
    let observer: Observer = &mut |progress| {
        spinner.hide();
        observer(progress)
    };
    let engine = &arguments.options.engine;
    if let Some((folder, _)) = engine.build.as_ref().zip(engine.manifest()?) {
        anyhow::ensure!(
            arguments.board.is_none(),
            "--board cannot be used with an FPGA build, which has its own"
        );
        return Ok(job.check_build(product, folder, tools, observer)?);
    }
    let board = Board::find(arguments.board.clone().unwrap_or(match product {
        Product::Netlist => "ulx3s-85f".into(),
        Product::Bitstream => "ice40-hx8k".into(),
    }))?;
    Ok(job.check_fresh(product, &board, tools, observer)?)
}

impl fmt::Display for Finding<'_> {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        let compared = self.compared;
        let coverage = |out: &mut fmt::Formatter| {
            let mut rows = self.coverage.into_iter().flat_map(Coverage::rows);
            rows.try_for_each(|(heading, text)| row(out, heading, text))
        };
        match &self.detail {
            Detail::Equal(report) => {
                fmt::Display::fmt(report, out)?;
                coverage(out)?;
                row(out, "equal", format_args!("all {compared} values"))
            }
            Detail::Different {
                difference,
                diagnosis,
                seed,
            } => {
                row(out, "different", difference)?;
                if let Some(diagnosis) = diagnosis {
                    row(out, "suspect", diagnosis)?;
                }
                coverage(out)?;
                row(
                    out,
                    "equal",
                    format_args!("the {compared} values before it"),
                )?;
                row(out, "seed", seed)
            }
        }
    }
}
