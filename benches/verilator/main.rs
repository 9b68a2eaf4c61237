//! The simulator beside Verilator at its best, on one thread and on the same engine.
//!
//! `cargo bench --bench verilator -- FILE... [--lanes 1,16] [--verilator PATH] [--vcd | --fst]`

mod peer;

use std::path::{Path, PathBuf};
use std::time::Instant;

use anyhow::{Result, ensure};
use clap::Parser;
use paco::host::{Colony, Driver, Replay, Simulated, Watcher};
use paco::job::hardware::{EngineChoice, Export};
use paco::rule::{Build, Instance};
use paco::sim::wave;
use paco_opt::format;
use peer::{Peer, Timing};

const SEED: u64 = 1;

#[derive(Parser)]
struct Arguments {
    files: Vec<PathBuf>,
    #[arg(long, value_delimiter = ',', default_value = "1,16")]
    lanes: Vec<u32>,
    #[arg(long, default_value = "verilator")]
    verilator: PathBuf,
    /// Sets of further flags for Verilator, of which the fastest counts
    #[arg(long, allow_hyphen_values = true, default_values = ["", "-fno-inline"])]
    flags: Vec<String>,
    /// Cycles of all lanes together in each run
    #[arg(long, default_value_t = 10_000_000)]
    cycles: u64,
    /// Runs of each, in turn; the fastest counts
    #[arg(long, default_value_t = 5)]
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

fn main() -> Result<()> {
    let arguments = Arguments::parse();
    println!("| instance | lanes | paco, cycles a second | Verilator | its flags | ratio |");
    println!("| --- | --- | --- | --- | --- | --- |");
    for file in &arguments.files {
        for &lanes in &arguments.lanes {
            compare(&arguments, file, lanes)?;
        }
    }
    Ok(())
}

fn compare(arguments: &Arguments, file: &Path, lanes: u32) -> Result<()> {
    let (problem, choice) = (
        format::read_problem(file)?,
        EngineChoice::default().with("lanes", lanes),
    );
    let instance = choice.instance(&problem)?;
    let build = choice.build(Some(instance.needs()))?;
    let trace = match (arguments.vcd, arguments.fst) {
        (true, _) => "--trace",
        (_, true) => "--trace-fst",
        _ => "",
    };
    let cycles = arguments.cycles / if trace.is_empty() { 1 } else { 100 };
    let each = instance.solution_cycles() * u64::from(instance.parameters().ants);
    let iterations = cycles.div_ceil(each) as u32;

    let script = |iterations| -> Result<String> {
        Ok(Replay::record(Simulated::new(&build)?, &instance, SEED, iterations)?.script())
    };
    let (training, script) = (script(iterations.div_ceil(4))?, script(iterations)?);
    let (engine, mut peers) = (Export::new(&build, "paco")?, Vec::new());
    for flags in &arguments.flags {
        let flags = format!("{flags} {trace}");
        peers.push(Peer::build(
            &arguments.verilator,
            &engine,
            flags.trim(),
            &training,
        )?);
    }

    let (mut ours, mut theirs) = (0.0_f64, (0.0, ""));
    for _ in 0..arguments.rounds {
        let own = match trace.is_empty() {
            false => with_waveform(&build, &instance, iterations, arguments.fst)?,
            true => time(Simulated::new(&build)?, &instance, iterations, |()| Ok(()))?,
        };
        ours = ours.max(own.cycles as f64 / own.seconds);
        for peer in &peers {
            let timing = peer.run(&script)?;
            let same = (timing.cycles, timing.signature) == (own.cycles, own.signature);
            ensure!(same, "Verilator's run is not the simulator's");
            let speed = timing.cycles as f64 / timing.seconds;
            if speed > theirs.0 {
                theirs = (speed, &peer.flags);
            }
        }
    }
    let (name, (speed, flags)) = (problem.name(), theirs);
    println!(
        "| {name} | {lanes} | {ours:.0} | {speed:.0} | {flags} | {:.2} |",
        ours / speed
    );
    Ok(())
}

fn with_waveform(
    build: &Build,
    instance: &Instance,
    iterations: u32,
    is_fst: bool,
) -> Result<Timing> {
    let folder = tempfile::tempdir_in(env!("CARGO_TARGET_TMPDIR"))?;
    let path = Some(folder.path().join("waveform"));
    let options = wave::Options {
        vcd: path.clone().filter(|_| !is_fst),
        fst: path.filter(|_| is_fst),
        ..Default::default()
    };
    let device = Simulated::recording(build, &options)?;
    time(device, instance, iterations, |recorder| {
        Ok(recorder.finish().map(drop)?)
    })
}

fn time<W: Watcher>(
    device: Simulated<W>,
    instance: &Instance,
    iterations: u32,
    finish: impl FnOnce(W) -> Result<()>,
) -> Result<Timing> {
    let mut driver = Driver::connect(device)?;
    driver.load(instance, SEED)?;
    let began = Instant::now();
    let cycles = driver.run_to(iterations)?.cycles;
    let signature = driver.state()?.signature;
    finish(driver.device.watcher)?;
    Ok(Timing {
        seconds: began.elapsed().as_secs_f64(),
        cycles,
        signature,
    })
}
