//! Runs each peer in a scratch folder, and reads what it reports.
//!
//! A time is infinite if the peer missed its target, and absent if it could not read the instance.

use std::path::Path;
use std::process::Command;
use std::time::Instant;

use serde_json::Value;

use crate::ours::Case;

pub struct Run {
    pub seconds: f64,
    pub cost: f64,
}

/// The peer's standard output, if it succeeded. `options` have spaces between them.
fn output(peer: &Path, folder: &Path, options: &str, file: &Path) -> Option<String> {
    let mut command = Command::new(peer);
    let output = command
        .args(options.split_whitespace())
        .arg(file)
        .current_dir(folder)
        .output();
    let output = output.expect("the peer starts");
    output
        .status
        .success()
        .then(|| String::from_utf8_lossy(&output.stdout).into())
}

fn scratch() -> tempfile::TempDir {
    tempfile::tempdir().expect("a scratch folder")
}

/// What FocusedACO, or its adaptive successor, records of one trial.
fn focused_record(
    peer: &Path,
    case: &Case,
    options: &str,
    iterations: u64,
    seed: u64,
) -> Option<Value> {
    let folder = scratch();
    std::fs::write(folder.path().join("best-known.json"), "{}").ok()?;
    let options = format!(
        "{options} --threads 1 --picture=false --results-dir out -i {iterations} --seed {seed} -p"
    );
    output(peer, folder.path(), &options, &case.path)?;
    let file = std::fs::read_dir(folder.path().join("out"))
        .ok()?
        .next()?
        .ok()?;
    let mut record: Value = serde_json::from_slice(&std::fs::read(file.path()).ok()?).ok()?;
    let mut trial = record["executions"][0].take();
    trial["setup"] = record["nn and backup lists calc time"].take();
    Some(trial)
}

fn number(value: &Value) -> f64 {
    value.as_f64().expect("the peer's record has this number")
}

pub fn focused(peer: &Path, case: &Case, options: &str, iterations: u64, seed: u64) -> Run {
    let record = focused_record(peer, case, options, iterations, seed).expect("the peer runs");
    Run {
        seconds: number(&record["execution time"]),
        cost: number(&record["final cost"]),
    }
}

/// It has no budget of time, so a short run first finds its pace.
pub fn focused_time(peer: &Path, case: &Case, target: i64, limit: f64, seed: u64) -> Option<f64> {
    let mut iterations = 10;
    loop {
        let record = focused_record(peer, case, "", iterations, seed)?;
        let costs = record["best sol cost values"].as_array();
        if let Some(index) =
            costs.and_then(|costs| costs.iter().position(|cost| number(cost) <= target as f64))
        {
            return Some(number(&record["setup"]) + number(&record["best sol cost times"][index]));
        }
        let seconds = number(&record["execution time"]);
        if seconds >= limit {
            return Some(f64::INFINITY);
        }
        iterations = (iterations as f64 * 1.3 * limit / seconds) as u64;
    }
}

/// The gap of each try of `acotsp` or `acoqap`.
pub fn acotsp_gaps(peer: &Path, case: &Case, options: &str, seed: u64) -> Vec<f64> {
    let text = output(
        peer,
        scratch().path(),
        &format!("{options} --seed {seed} -i"),
        &case.path,
    )
    .expect("the peer runs");
    let cost = |line: &str| {
        line.trim()
            .strip_prefix("Best Solution in try")?
            .rsplit(' ')
            .next()?
            .parse()
            .ok()
    };
    text.lines()
        .filter_map(cost)
        .map(|cost| case.gap(cost))
        .collect()
}

pub fn acotsp_time(peer: &Path, case: &Case, target: i64, limit: f64, seed: u64) -> Option<f64> {
    let (began, options) = (
        Instant::now(),
        format!("--mmas -l 3 -r 1 -t {limit} -o {target} --seed {seed} -i"),
    );
    output(peer, scratch().path(), &options, &case.path)?;
    Some(
        Some(began.elapsed().as_secs_f64())
            .filter(|&seconds| seconds < limit)
            .unwrap_or(f64::INFINITY),
    )
}

/// What LKH prints of one run, which ends at `target`. `more` are further lines of its settings.
fn lkh(peer: &Path, case: &Case, target: i64, more: &str, seed: u64) -> Option<String> {
    let (folder, file) = (scratch(), case.path.display());
    let settings =
        format!("PROBLEM_FILE = {file}\nOPTIMUM = {target}\nRUNS = 1\nSEED = {seed}\n{more}");
    std::fs::write(folder.path().join("run.par"), settings).ok()?;
    output(peer, folder.path(), "", "run.par".as_ref())
}

pub fn lkh_time(peer: &Path, case: &Case, seed: u64) -> Option<f64> {
    let began = Instant::now();
    lkh(peer, case, case.optimum, "", seed).map(|_| began.elapsed().as_secs_f64())
}

/// The cost that follows the last `label` in a peer's output.
fn cost_after(text: Option<String>, label: &str) -> f64 {
    let cost = || text?.rsplit_once(label)?.1.split(',').next()?.parse().ok();
    cost().expect("the peer reports a cost")
}

/// The gap at which LKH ends, with as many trials as fit the limit.
pub fn lkh_gap(peer: &Path, case: &Case, target: i64, limit: f64, seed: u64) -> f64 {
    let more = format!("MAX_TRIALS = 1000000000\nTIME_LIMIT = {limit}\n");
    case.gap(cost_after(
        lkh(peer, case, target, &more, seed),
        "Cost.min = ",
    ))
}

/// The gap at which GA-EAX-restart ends, with 100 members and 30 children.
pub fn eax_gap(peer: &Path, case: &Case, target: i64, limit: f64, seed: u64) -> f64 {
    // Its instance comes first, among words that must hold no spaces.
    let folder = scratch();
    std::fs::copy(&case.path, folder.path().join("a.tsp")).expect("a copy of the instance");
    let options = format!("a.tsp 100 30 {target} {}", limit.ceil());
    let text = output(peer, folder.path(), &options, seed.to_string().as_ref());
    case.gap(cost_after(text, "bestval = "))
}
