//! `paco doctor`: which outside tools are there, and how to get the others.

use std::fmt;
use std::path::PathBuf;
use std::process::ExitCode;

use crate::cosim;
use crate::fpga::{Family, Tool};
use paco_opt::process;
use serde::Serialize;

use super::print::Style;

/// Say which outside tools are missing, and how to get them
///
/// Simulating and solving need none of them, so the exit status is 0 even if some are missing.
#[derive(clap::Args)]
#[command(after_help = "Example:
  paco doctor")]
pub struct Arguments {
    #[command(flatten)]
    style: Style,
}

#[derive(Serialize)]
struct Report {
    tools: Vec<Finding>,
}

#[derive(Serialize)]
struct Finding {
    name: String,
    needed_for: &'static str,
    found: bool,
    path: Option<PathBuf>,
    version: Option<String>,
    /// What is wrong, and what to do about it.
    problem: Option<String>,
}

impl Finding {
    fn new(
        name: impl ToString,
        needed_for: &'static str,
        path: Option<PathBuf>,
        version: Result<Option<String>, process::Error>,
    ) -> Self {
        Self {
            name: name.to_string(),
            needed_for,
            found: version.is_ok(),
            path,
            problem: version.as_ref().err().map(ToString::to_string),
            version: version.ok().flatten(),
        }
    }
}

pub fn run(arguments: &Arguments) -> anyhow::Result<ExitCode> {
    let simulators = cosim::programs().map(|program| {
        let needed_for = match program.tool {
            cosim::Tool::Icarus => "sim --on icarus, check --against icarus",
            cosim::Tool::Verilator => {
                "sim --on verilator, check --against verilator, netlist or bitstream"
            }
        };
        let (path, option) = (program.path.as_ref().ok().cloned(), program.version_option);
        let version = (program.path).and_then(|path| process::version(&path, option));
        Finding::new(program.name, needed_for, path, version)
    });
    let builders = [
        (Tool::Yosys, "fpga build, check --against netlist"),
        (Tool::Nextpnr(Family::Ecp5), "fpga build for an ECP5"),
        (Tool::Packer(Family::Ecp5), "fpga build for an ECP5"),
        (Tool::Nextpnr(Family::Ice40), "fpga build for an iCE40"),
        (Tool::Packer(Family::Ice40), "fpga build for an iCE40"),
        (Tool::GowinYosys, "fpga build for a Gowin chip"),
        (Tool::Nextpnr(Family::Gowin), "fpga build for a Gowin chip"),
        (Tool::Packer(Family::Gowin), "fpga build for a Gowin chip"),
        (Tool::Unpacker, "check --against bitstream"),
        (Tool::Decompiler, "check --against bitstream"),
        (Tool::Loader, "fpga program"),
    ];
    let builders = builders
        .map(|(tool, needed_for)| Finding::new(tool, needed_for, tool.find().ok(), tool.version()));
    let tools = simulators.into_iter().chain(builders).collect();
    arguments.style.print(&Report { tools })?;
    Ok(ExitCode::SUCCESS)
}

impl fmt::Display for Report {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        for tool in &self.tools {
            let (name, version) = (&tool.name, tool.version.as_deref().unwrap_or_default());
            match (&tool.problem, &tool.path) {
                (None, Some(path)) => {
                    writeln!(out, "ok       {name:<18} {version:<12} {}", path.display())?;
                }
                (problem, path) => {
                    let state = if path.is_some() { "broken" } else { "missing" };
                    writeln!(out, "{state:<8} {name:<18} for {}", tool.needed_for)?;
                    writeln!(out, "{:8} {}", "", problem.as_deref().unwrap_or_default())?;
                }
            }
        }
        Ok(())
    }
}
