//! Builds a harness with Icarus Verilog.

use std::ffi::OsString;
use std::path::{Path, absolute};
use std::process::Command;

use super::Error;
use super::channel::{Encoding, FOUR_STATE, TWO_STATE};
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
    encoding: Encoding,
    vcd: Option<&Path>,
) -> Result<Command, Error> {
    let mut compiler = Command::new(process::find("iverilog", REMEDY)?);
    let mut runner = runner(&process::find("vvp", REMEDY)?, encoding);
    let harness = sources.write("harness.v", &speaking(&wiring.fill(HARNESS), encoding))?;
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

fn runner(vvp: &Path, encoding: Encoding) -> Command {
    if encoding == Encoding::Text {
        return Command::new(vvp);
    }
    // Frames leave by descriptor 3, and whatever the design prints joins the log.
    let mut shell = Command::new("/bin/sh");
    shell.args(["-c", r#"exec "$@" 3>&1 1>&2"#, "sh"]).arg(vvp);
    shell
}

/// Fills in how the harness reads and writes.
fn speaking(harness: &str, encoding: Encoding) -> String {
    let (is_text, [two_state, four_state]) = match encoding {
        Encoding::Binary => ("0", ["%u", "%z"].map(String::from)),
        // The design may have left a line unfinished.
        Encoding::Text => (
            "1",
            [TWO_STATE, FOUR_STATE].map(|mark| format!(r"\n{mark}%b\n")),
        ),
    };
    harness
        .replace("@IS_TEXT@", is_text)
        .replace("@TWO_STATE@", &two_state)
        .replace("@FOUR_STATE@", &four_state)
}
