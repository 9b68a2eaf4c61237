//! Times each feature through the library, the command line and Python, on a small and a large
//! generated input, beside its peer. `docs/benchmarks.md` has the method.
//!
//! `cargo bench --bench features -- [PART OF A NAME]... [PEER=PATH]...`

mod catalogue;
mod hardware;
mod inputs;

use std::collections::HashMap;
use std::io::{BufRead, BufReader};
use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};
use std::time::Instant;

use anyhow::{Context, Result, ensure};
use catalogue::Feature;

const PACO: &str = env!("CARGO_BIN_EXE_paco");
/// A time is the least of this many runs, or of fewer if they take longer than a second.
const RUNS: usize = 5;
/// The commands that the Python package has as functions.
const IN_PYTHON: [&str; 6] = ["solve", "sim", "check", "verilog", "study", "fpga run"];

fn main() -> Result<()> {
    let (mut wanted, mut peers) = (Vec::new(), HashMap::new());
    for word in std::env::args().skip(1).filter(|word| word != "--bench") {
        match word.split_once('=') {
            Some((peer, path)) => drop(peers.insert(peer.to_owned(), std::path::absolute(path)?)),
            None => wanted.push(word),
        }
    }
    let scratch = tempfile::tempdir()?;
    std::env::set_current_dir(&scratch)?;
    std::fs::write("peers.py", include_str!("peers.py"))?;
    std::fs::write("package.py", include_str!("through_python.py"))?;
    // FocusedACO does not start without it.
    std::fs::write("best-known.json", "{}")?;
    println!("| feature | size | library, ms | command, ms | Python, ms | peer, ms | ratio |");
    println!("| --- | --- | --- | --- | --- | --- | --- |");
    for feature in catalogue::all() {
        if wanted.is_empty() || wanted.iter().any(|part| feature.name.contains(part)) {
            for size in feature.sizes {
                row(&feature, size, &peers).with_context(|| feature.name.clone())?;
            }
        }
    }
    Ok(())
}

fn row(feature: &Feature, size: usize, peers: &HashMap<String, PathBuf>) -> Result<()> {
    let fill = |text: &str| text.replace("SIZE", &size.to_string());
    let arguments = fill(&feature.command);
    for word in arguments.split(' ') {
        inputs::make(word, size)?;
    }
    let library = feature
        .library
        .as_ref()
        .map(|call| least(|| timed(|| call(size)).map(|(seconds, ())| seconds)))
        .transpose()?;
    let through = |program: &Path, arguments: &str| match &feature.server {
        None => run(program, arguments),
        Some(server) => served(&fill(server), program, arguments),
    };
    let command = least(|| Ok(through(PACO.as_ref(), &arguments)?.0))?;
    let has_function = IN_PYTHON.iter().any(|start| arguments.starts_with(start));
    let python = peers.get("package").filter(|_| has_function).map(|python| {
        least(|| {
            Ok(through(python, &format!("package.py {arguments}"))?
                .1
                .trim()
                .parse()?)
        })
    });
    let mut beside = " | ".to_owned();
    if let Some((name, arguments)) = &feature.peer
        && let Some(path) = peers.get(*name)
    {
        // Python gives the time of the call alone, and a program is timed whole.
        let is_python = *name == "python";
        let peer = least(|| match run(path, &fill(arguments))? {
            (_, output) if is_python => Ok(output.trim().parse()?),
            (seconds, _) => Ok(seconds),
        })?;
        let ours = library.filter(|_| is_python).unwrap_or(command);
        beside = format!("{:.1} | {:.1}", 1e3 * peer, peer / ours);
    }
    let times = [library, Some(command), python.transpose()?];
    let times = times.map(|time| time.map_or(String::new(), |time| format!("{:.1}", 1e3 * time)));
    println!(
        "| {} | {size} | {} | {beside} |",
        feature.name,
        times.join(" | ")
    );
    Ok(())
}

fn least(mut seconds: impl FnMut() -> Result<f64>) -> Result<f64> {
    let (began, mut least) = (Instant::now(), f64::INFINITY);
    for _ in (0..RUNS).take_while(|_| began.elapsed().as_secs() == 0) {
        inputs::clear_outputs()?;
        least = least.min(seconds()?);
    }
    Ok(least)
}

fn timed<T>(work: impl FnOnce() -> Result<T>) -> Result<(f64, T)> {
    let began = Instant::now();
    work().map(|result| (began.elapsed().as_secs_f64(), result))
}

/// A program's time and its output. `arguments` have spaces between them.
fn run(program: &Path, arguments: &str) -> Result<(f64, String)> {
    timed(|| {
        let output = Command::new(program).args(arguments.split(' ')).output()?;
        let errors = String::from_utf8_lossy(&output.stderr);
        // A search that finds nothing feasible has done its work too.
        let is_done = output.status.success() || errors.starts_with("no feasible");
        ensure!(is_done, "`{arguments}` failed: {errors}");
        Ok(String::from_utf8(output.stdout)?)
    })
}

/// Runs a program on the port that `server` names in its first line.
fn served(server: &str, program: &Path, arguments: &str) -> Result<(f64, String)> {
    let mut command = Command::new(PACO);
    command.args(server.split(' ')).stdout(Stdio::piped());
    let mut child = command.stderr(Stdio::null()).spawn()?;
    let mut lines = BufReader::new(child.stdout.take().context("a pipe")?).lines();
    let outcome = (lines.next().context("no port"))
        .and_then(|port| run(program, &format!("{arguments} --port {}", port?)));
    child.kill()?;
    child.wait()?;
    outcome
}
