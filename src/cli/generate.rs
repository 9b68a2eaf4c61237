//! `paco generate`: seeded random instances.

use std::fmt;
use std::path::PathBuf;
use std::process::ExitCode;

use anyhow::{bail, ensure};
use clap::ValueEnum;
use paco_opt::format::{self, application};
use paco_opt::problem::{Problem, allocation, antenna, generate};
use serde::Serialize;

use super::print::{Style, row};

/// Write a random instance, or synthetic data for one of the applications
#[derive(clap::Args)]
#[command(
    after_help = "Example:\n  paco generate tsp --size 200 --shape clustered --seed 1 -o towns.tsp"
)]
pub struct Arguments {
    /// The problem
    kind: Kind,
    /// How large [default: 100 cities, 30 facilities, 5 antennas, 23 components]
    #[arg(long, value_name = "N")]
    size: Option<usize>,
    /// The instance's structure
    #[arg(long, value_enum, default_value_t = Shape::Uniform)]
    shape: Shape,
    /// The control units of an allocation [default: 5 for every 23 components]
    #[arg(long, value_name = "N")]
    units: Option<usize>,
    /// The deviation of the noise on antennas' delays, in nanoseconds [default: 0.5]
    #[arg(long, value_name = "NS")]
    noise: Option<f64>,
    /// The same seed gives the same file [default: drawn and reported]
    #[arg(long, value_name = "N")]
    seed: Option<u64>,
    /// The file to write; - is standard output
    #[arg(short, long, value_name = "FILE", default_value = "-")]
    output: PathBuf,
    #[command(flatten)]
    force: super::run::Force,
    #[command(flatten)]
    style: Style,
}

#[derive(Clone, Copy, ValueEnum, Serialize)]
#[serde(rename_all = "lowercase")]
enum Kind {
    /// Travelling salesman
    Tsp,
    /// Quadratic assignment
    Qap,
    /// Residual delays between radio antennas, as CSV
    Antenna,
    /// Components and control units, as TOML
    Allocation,
}

#[derive(Clone, Copy, ValueEnum, Serialize)]
#[serde(rename_all = "lowercase")]
enum Shape {
    /// Cities spread over a square, or matrix entries from 0 to 99
    Uniform,
    /// Cities in clusters (tsp)
    Clustered,
    /// A different length in each direction (tsp)
    Asymmetric,
    /// Sparse flows, and distances on a grid (qap)
    Structured,
}

#[derive(Serialize)]
struct Report {
    problem: String,
    kind: Kind,
    shape: Shape,
    size: usize,
    seed: u64,
    output: String,
    version: &'static str,
    /// Each antenna's true corrections.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    planted: Vec<antenna::Corrections>,
}

pub fn run(arguments: &Arguments) -> anyhow::Result<ExitCode> {
    let &Arguments {
        kind,
        shape,
        style,
        ref output,
        ..
    } = arguments;
    let is_piped = format::is_standard_output(output);
    if is_piped && style.json {
        bail!("--json needs standard output for itself, so name a file with -o");
    }
    format::check_writable(output)?;
    arguments.force.allows(output, format::Output::Instance)?;
    let seed = arguments.seed.unwrap_or_else(super::run::fresh_seed);
    let size = arguments.size.unwrap_or(match kind {
        Kind::Tsp => 100,
        Kind::Qap => 30,
        Kind::Antenna => 5,
        Kind::Allocation => 23,
    });
    ensure!(
        arguments.units.is_none() || matches!(kind, Kind::Allocation),
        "--units is for an allocation"
    );
    ensure!(
        arguments.noise.is_none() || matches!(kind, Kind::Antenna),
        "--noise is for antennas"
    );
    let saved = |problem: Problem| {
        format::write_problem(output, &problem).map(|()| problem.name().to_owned())
    };
    let mut planted = Vec::new();
    let problem = match (kind, shape) {
        (Kind::Tsp, Shape::Uniform) => saved(generate::uniform_tsp(size, seed)?.into())?,
        (Kind::Tsp, Shape::Clustered) => saved(generate::clustered_tsp(size, seed)?.into())?,
        (Kind::Tsp, Shape::Asymmetric) => saved(generate::asymmetric_tsp(size, seed)?.into())?,
        (Kind::Tsp, _) => bail!("the --shape of a tsp is uniform, clustered or asymmetric"),
        (Kind::Qap, Shape::Uniform) => saved(generate::uniform_qap(size, seed)?.into())?,
        (Kind::Qap, Shape::Structured) => saved(generate::structured_qap(size, seed)?.into())?,
        (Kind::Qap, _) => bail!("the --shape of a qap is uniform or structured"),
        (Kind::Antenna, Shape::Uniform) => {
            let synthetic = antenna::generate(size, arguments.noise.unwrap_or(0.5), seed)?;
            application::write_session(output, &synthetic)?;
            planted = synthetic.planted;
            synthetic.session.name
        }
        (Kind::Allocation, Shape::Uniform) => {
            let description = allocation::generate(size, arguments.units, seed)?;
            application::write_network(output, &description)?;
            description.name.unwrap_or_default()
        }
        _ => bail!("--shape is for a tsp or a qap"),
    };
    if !is_piped {
        style.print(&Report {
            problem,
            planted,
            kind,
            shape,
            size,
            seed,
            output: output.display().to_string(),
            version: env!("CARGO_PKG_VERSION"),
        })?;
    } else if arguments.seed.is_none() {
        super::print::aside(format_args!("seed {seed}"));
    }
    Ok(ExitCode::SUCCESS)
}

impl fmt::Display for Report {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        row(out, "problem", &self.problem)?;
        row(out, "size", self.size)?;
        row(out, "seed", self.seed)?;
        row(out, "written to", &self.output)
    }
}
