//! The simulator, in each of its instruction sets, beside Verilator at its best: on one thread, on
//! the same engine and on the same run.
//!
//! `cargo bench --bench verilator -- FILE... [--lanes 1,16] [--set NAME=VALUE] [--vcd | --fst]`

mod ours;
mod peer;

use std::path::{Path, PathBuf};

use anyhow::{Context, Result, ensure};
use clap::Parser;
use paco::cosim::Sharing;
use paco::engine;
use paco::job::hardware::EngineChoice;
use paco::rtl::verilog;
use paco_opt::format;
use peer::Peers;

#[derive(Parser)]
struct Arguments {
    /// TSPLIB or QAPLIB files
    #[arg(required = true)]
    files: Vec<PathBuf>,
    #[arg(long, value_delimiter = ',', default_value = "1,16")]
    lanes: Vec<u32>,
    /// A parameter of the engine, such as search=3-opt
    #[arg(long, value_name = "NAME=VALUE")]
    set: Vec<String>,
    #[arg(long, default_value = "verilator")]
    verilator: PathBuf,
    /// Where Verilator's models are kept for later runs
    #[arg(long, value_name = "DIR", default_value = env!("CARGO_TARGET_TMPDIR"))]
    keep: PathBuf,
    /// Also try a model with these flags in place of the tuned settings; the fastest counts
    #[arg(long, allow_hyphen_values = true)]
    flags: Vec<String>,
    /// Cycles of all lanes together in each run, rounded up to whole iterations
    #[arg(long, default_value_t = 10_000_000, value_parser = clap::value_parser!(u64).range(100..))]
    cycles: u64,
    /// Runs of each, in turn; the fastest counts
    #[arg(long, default_value_t = 5, value_parser = clap::value_parser!(u32).range(1..))]
    rounds: u32,
    /// Both write a full VCD, for a hundredth of the cycles
    #[arg(long)]
    vcd: bool,
    /// The same with an FST
    #[arg(long, conflicts_with = "vcd")]
    fst: bool,
    /// Cargo passes this
    #[arg(long, hide = true)]
    bench: bool,
}

#[derive(Clone, Copy, PartialEq)]
enum Waveform {
    Vcd,
    Fst,
}

/// One timed run.
#[derive(Debug, Clone, Copy)]
struct Timing {
    seconds: f64,
    cycles: u64,
    signature: u32,
}

fn main() -> Result<()> {
    let arguments = Arguments::parse();
    let peers = Peers::new(&arguments.verilator, &arguments.keep)?;
    println!("Vector instructions: {}", ours::features().join(", "));
    println!("{}\n", peers.versions);
    println!(
        "| instance | lanes | paco's code | paco, ns a cycle | Verilator | its settings | ratio |"
    );
    println!("| --- | --- | --- | --- | --- | --- | --- |");
    for file in &arguments.files {
        for &lanes in &arguments.lanes {
            compare(&arguments, &peers, file, lanes)
                .with_context(|| format!("{} at {lanes} lanes", file.display()))?;
        }
    }
    Ok(())
}

fn compare(arguments: &Arguments, peers: &Peers, file: &Path, lanes: u32) -> Result<()> {
    let mut choice = EngineChoice::default().with("lanes", lanes);
    for setting in &arguments.set {
        let (name, value) = setting.split_once('=').context("--set takes NAME=VALUE")?;
        ensure!(name != "lanes", "give the lanes with --lanes");
        choice = choice.with(name, value);
    }
    let problem = format::read_problem(file)?;
    let instance = choice.instance(&problem)?;
    let build = choice.build(Some(instance.needs()))?;
    let waveform =
        (arguments.vcd.then_some(Waveform::Vcd)).or(arguments.fst.then_some(Waveform::Fst));
    let cycles = arguments.cycles / if waveform.is_some() { 100 } else { 1 };
    let each = instance.solution_cycles() * u64::from(instance.parameters().ants);
    let run = ours::Run {
        build: &build,
        instance: &instance,
        iterations: cycles.div_ceil(each).try_into()?,
        waveform,
    };

    let (script, top) = (run.script(1)?, engine::top(&build)?);
    let (files, training) = (verilog::print(&top, "paco")?, run.script(4)?);
    let model = |sharing: &Sharing, flags| peers.build(&files, sharing, flags, waveform, &training);
    let mut models = vec![model(&Sharing::of(&top, "paco"), "")?];
    for flags in &arguments.flags {
        models.push(model(&Sharing::default(), flags)?);
    }

    let ways = ours::ways();
    let (mut own, mut theirs) = (vec![f64::MAX; ways.len()], (f64::MAX, ""));
    let mut first = None;
    // The nanoseconds a cycle of a run that is the same as all the others.
    let mut checked = |name: &str, timing: Timing| {
        let first = *first.get_or_insert(timing);
        let is_same = (timing.cycles, timing.signature) == (first.cycles, first.signature);
        ensure!(is_same, "{name} gave {timing:?}, after {first:?}");
        Ok(1e9 * timing.seconds / timing.cycles as f64)
    };
    for _ in 0..arguments.rounds {
        for ((name, options), best) in ways.iter().zip(&mut own) {
            *best = best.min(checked(name, run.time(*options)?)?);
        }
        for model in &models {
            let time = checked("Verilator", model.run(&script)?)?;
            if time < theirs.0 {
                theirs = (time, &model.settings);
            }
        }
    }
    let mut name = vec![problem.name().to_string()];
    name.extend(arguments.set.iter().cloned());
    let (name, (theirs, settings)) = (name.join(" "), theirs);
    for ((way, _), own) in ways.iter().zip(own) {
        let ratio = theirs / own;
        println!("| {name} | {lanes} | {way} | {own:.1} | {theirs:.1} | {settings} | {ratio:.2} |");
    }
    Ok(())
}
