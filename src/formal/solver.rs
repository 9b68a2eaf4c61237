//! Runs Yosys: to read Verilog, and to prove claims with its SAT solver.

use std::fmt::Write;
use std::fs;
use std::path::Path;
use std::process::Command;

use super::Error;
use super::rtlil::{self, Design};
use crate::fpga::Tool;
use paco_opt::process;

/// The seconds that all claims of a proof share, and the most that one may take.
const SECONDS: usize = 90;
const SECONDS_EACH: usize = 30;

/// That a combinational module's output `holds` is 1, whatever its inputs.
pub(super) struct Claim {
    /// The module's body, as RTLIL.
    pub module: String,
    /// The solver must model X, which is slower.
    pub can_be_unknown: bool,
}

/// Runs `script` in `folder`, and gives the log. YoWASP's Yosys sees only relative paths.
fn run(folder: &Path, script: &str) -> Result<String, Error> {
    let (path, log) = (folder.join(".script.ys"), folder.join(".log"));
    fs::write(&path, script).map_err(Error::file(&path))?;
    let mut yosys = Command::new(Tool::Yosys.find()?);
    yosys.args(["-q", "-q", "-l", ".log", "-s", ".script.ys"]);
    process::run(yosys.current_dir(folder))?;
    read(&log)
}

fn read(path: &Path) -> Result<String, Error> {
    let bytes = fs::read(path).map_err(Error::file(path))?;
    Ok(String::from_utf8_lossy(&bytes).into_owned())
}

/// The line of a script that reads a file of a [`Folder`](super::Folder).
pub(crate) fn read_command(path: &str) -> String {
    let dialect = if path.ends_with(".sv") { "-sv" } else { "" };
    format!("read_verilog -noblackbox {dialect} \"./{path}\"\n")
}

/// Reads `files` in `folder`. Nothing is optimised, since that would give X a value. Modules other
/// than those `kept` are dissolved in their parents, so that an edit may move logic into new ones.
/// With the design comes Yosys's log.
pub(super) fn elaborate(
    folder: &Path,
    files: &[&str],
    top: &str,
    kept: &[&str],
) -> Result<(Design, String), Error> {
    let mut script = String::from_iter(files.iter().map(|file| read_command(file)));
    let kept = kept.iter().map(|name| format!(" {name} $paramod*{name}*"));
    let kept: String = kept.collect();
    _ = writeln!(
        script,
        "hierarchy -check -top {top}
        proc -norom -noopt
        setattr -mod -set keep_hierarchy 1{kept}
        flatten
        write_rtlil .design.il"
    );
    let log = run(folder, &script)?;
    let design = rtlil::parse(&read(&folder.join(".design.il"))?).map_err(Error::Netlist)?;
    Ok((design, log))
}

/// For each claim, why it is not proved; or nothing if it is.
pub(super) fn decide(folder: &Path, claims: &[Claim]) -> Result<Vec<Option<String>>, Error> {
    if claims.is_empty() {
        return Ok(Vec::new());
    }
    let seconds = (SECONDS / claims.len()).clamp(1, SECONDS_EACH);
    let (mut design, mut script) = (String::new(), String::from("read_rtlil .claims.il\n"));
    for (index, claim) in claims.iter().enumerate() {
        _ = writeln!(design, "module \\claim{index}\n{}end", claim.module);
        let unknowns = match claim.can_be_unknown {
            true => "-enable_undef -set-def-inputs",
            false => "",
        };
        _ = writeln!(
            script,
            "tee -q -o .claim{index} sat {unknowns} -timeout {seconds} -prove holds 1 claim{index}"
        );
    }
    let path = folder.join(".claims.il");
    fs::write(&path, design).map_err(Error::file(&path))?;
    run(folder, &script)?;
    let verdict = |index| {
        let log = read(&folder.join(format!(".claim{index}")))?;
        Ok(if log.contains("no model found: SUCCESS!") {
            None
        } else if log.contains("model found: FAIL!") {
            Some("differs for some values of the module's inputs and state".into())
        } else {
            Some(format!("was not decided in {seconds} s"))
        })
    };
    (0..claims.len()).map(verdict).collect()
}
