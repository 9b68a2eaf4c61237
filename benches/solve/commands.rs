//! Times to a gap, for whole commands side by side: the CPU time of each process.

use std::path::Path;
use std::process::Command;

use crate::ours::{Case, median};
use crate::{Bench, mean, peers};

/// Runs with a seed, and returns the gap at which it ends.
type Program<'a> = Box<dyn Fn(u64) -> f64 + 'a>;

/// A number from the environment.
fn setting(name: &str, usual: f64) -> f64 {
    std::env::var(name).map_or(usual, |text| text.parse().expect("a number"))
}

/// The CPU seconds of all child processes that have ended.
#[cfg(unix)]
fn clock() -> f64 {
    // SAFETY: the structure holds only numbers, and `getrusage` writes nothing else.
    let usage = unsafe {
        let mut usage: libc::rusage = std::mem::zeroed();
        libc::getrusage(libc::RUSAGE_CHILDREN, &mut usage);
        usage
    };
    let seconds = |time: libc::timeval| time.tv_sec as f64 + time.tv_usec as f64 / 1e6;
    seconds(usage.ru_utime) + seconds(usage.ru_stime)
}

/// Elsewhere, the time of day must do.
#[cfg(not(unix))]
fn clock() -> f64 {
    let since = std::time::UNIX_EPOCH.elapsed();
    since.expect("a clock after 1970").as_secs_f64()
}

/// The gap at which a `paco` command ends.
fn paco_gap(paco: &Path, case: &Case, target: i64, limit: f64, seed: u64) -> f64 {
    let options = format!("--threads 1 --json --target {target} --seconds {limit} --seed {seed}");
    let mut command = Command::new(paco);
    command
        .arg("solve")
        .arg(&case.path)
        .args(options.split(' '));
    let output = command.output().expect("paco starts");
    let report: serde_json::Value = serde_json::from_slice(&output.stdout).expect("a report");
    case.gap(report["cost"].as_f64().expect("a cost"))
}

/// Each program's time to `GAP` per cent, over `SEEDS` seeds of at most `LIMIT` seconds. The
/// programs take turns, so that they meet the same load. `ACOQAP` lists that peer's settings.
///
/// Gives each program's mean milliseconds, in which a run that missed counts until it was stopped.
pub fn race(bench: &Bench, case: &Case, seeds: f64, limit: f64) -> Vec<(String, f64)> {
    let (target, limit) = (case.target(setting("GAP", 0.0)), setting("LIMIT", limit));
    let built = Path::new(env!("CARGO_BIN_EXE_paco"));
    let own = bench.peer("paco").map_or(built, |path| path);
    let paco = |path| Box::new(move |seed| paco_gap(path, case, target, limit, seed));
    let mut programs: Vec<(String, Program)> = vec![("paco".into(), paco(own))];
    if let Some(other) = bench.peer("other") {
        programs.push(("other".into(), paco(other)));
    }
    if let Some(acoqap) = bench.peer("acoqap") {
        let choices = std::env::var("ACOQAP").unwrap_or("-l 1,-l 2,-l 3,-l 4".into());
        for settings in choices.split(',') {
            let options = format!("--mmas {settings} -r 1 -t {limit} -o {target}");
            let gap = move |seed| peers::acotsp_gaps(acoqap, case, &options, seed)[0];
            programs.push((format!("acoqap {settings}"), Box::new(gap)));
        }
    }
    if let Some(eax) = bench.peer("eax") {
        let gap = move |seed| peers::eax_gap(eax, case, target, limit, seed);
        programs.push(("eax".into(), Box::new(gap)));
    }
    if let Some(lkh) = bench.peer("lkh") {
        let gap = move |seed| peers::lkh_gap(lkh, case, target, limit, seed);
        programs.push(("lkh".into(), Box::new(gap)));
    }
    let (seeds, reached) = (setting("SEEDS", seeds) as usize, case.gap(target as f64));
    let mut runs = vec![Vec::new(); programs.len()];
    for seed in 1..=seeds {
        for ((_, program), runs) in programs.iter().zip(&mut runs) {
            let began = clock();
            let gap = program(seed as u64);
            runs.push((1e3 * (clock() - began), gap));
        }
    }
    let mut means = Vec::new();
    for ((name, _), runs) in programs.iter().zip(runs) {
        let (times, gaps): (Vec<_>, Vec<_>) = runs.iter().copied().unzip();
        let hits = gaps.iter().filter(|&&gap| gap <= reached).count();
        let time = |&(time, gap)| if gap <= reached { time } else { f64::INFINITY };
        println!(
            "  {name:<18} mean {:7.1} ms, median {:7.1} ms, {:7.1} ms a hit, {hits} of {seeds} hit, mean gap {:.3}%",
            mean(&times),
            median(runs.iter().map(time).collect()),
            times.iter().sum::<f64>() / hits as f64,
            mean(&gaps)
        );
        means.push((name.clone(), mean(&times)));
    }
    means
}
