//! Builds a harness with Icarus Verilog.

use std::ffi::OsString;
use std::path::{Path, absolute};
use std::process::Command;

use super::Error;
use super::sources::Sources;
use super::wiring::Wiring;
use paco_opt::process;

const HARNESS: &str = include_str!("../../sim/icarus.v");
pub(super) const REMEDY: &str = "install Icarus Verilog, as in `apt install iverilog` or \
    `brew install icarus-verilog`";

pub(super) fn preprocess(sources: &Sources) -> Result<String, Error> {
    let mut compiler = Command::new(process::find("iverilog", REMEDY)?);
    let path = sources.scratch().join("preprocessed");
    sources.compile(compiler.args(["-g2012", "-E", "-o"]).arg(&path))?;
    let bytes = std::fs::read(&path).map_err(Error::file(&path))?;
    Ok(String::from_utf8_lossy(&bytes).into_owned())
}

/// The command that runs the harness.
pub(super) fn build(
    sources: &Sources,
    wiring: &Wiring,
    vcd: Option<&Path>,
) -> Result<Command, Error> {
    let mut compiler = Command::new(process::find("iverilog", REMEDY)?);
    let mut runner = Command::new(process::find("vvp", REMEDY)?);
    let harness = sources.write("harness.v", &wiring.fill(HARNESS))?;
    let program = sources.scratch().join("harness.vvp");
    // An edited design may use SystemVerilog, as it may in Verilator.
    compiler.args(["-g2012", "-s", "Harness", "-o"]);
    sources.compile(compiler.arg(&program).arg(harness))?;
    // `-n` makes `$stop` end the run, where it would read our commands at a prompt.
    runner.arg("-n").arg(program);
    if let Some(path) = vcd {
        let mut argument = OsString::from("+vcd=");
        argument.push(absolute(path).map_err(Error::file(path))?);
        runner.arg(argument);
    }
    Ok(runner)
}
