//! The programs that the Verilog simulators need.

use std::path::PathBuf;

use super::{Tool, icarus, verilator};
use paco_opt::process;

/// A program that a [`Tool`] needs.
#[derive(Debug)]
pub struct Program {
    /// Its usual name.
    pub name: &'static str,
    /// The tool that needs it.
    pub tool: Tool,
    /// The option that makes it print its version.
    pub version_option: &'static str,
    /// Where it is, or how to get it.
    pub path: Result<PathBuf, process::Error>,
}

/// Looks for every program that the tools need.
pub fn programs() -> [Program; 4] {
    let program = |name, tool, path| Program {
        name,
        tool,
        version_option: match tool {
            Tool::Icarus => "-V",
            Tool::Verilator => "--version",
        },
        path,
    };
    let named = |name, tool, remedy| program(name, tool, process::find(name, remedy));
    [
        named("iverilog", Tool::Icarus, icarus::REMEDY),
        named("vvp", Tool::Icarus, icarus::REMEDY),
        program("verilator", Tool::Verilator, verilator::translator()),
        program("c++", Tool::Verilator, verilator::compiler()),
    ]
}
