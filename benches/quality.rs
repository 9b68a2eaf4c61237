//! The gap between the engine's results and the best known costs.
//!
//! `cargo bench --bench quality -- --optima OPTIMA.csv FILE... [--set NAME=VALUE]`

use std::ops::ControlFlow;
use std::path::PathBuf;

use anyhow::{Context, Result};
use clap::Parser;
use paco::job::hardware::{Backend, EngineChoice, EngineSolved, Job};
use paco::local::Method;
use paco::run::Budget;
use paco_opt::format;
use rayon::prelude::*;

#[derive(Parser)]
struct Arguments {
    files: Vec<PathBuf>,
    /// Rows of `name,cost`, where the name is a file's without its extension
    #[arg(long)]
    optima: PathBuf,
    #[arg(long, default_value_t = 10)]
    seeds: u64,
    /// Solutions for each city; the reference makes them, as it has the engine's results
    #[arg(long, default_value_t = 1000)]
    per_item: u64,
    /// A budget of cycles in its place, on the simulator
    #[arg(long)]
    cycles: Option<u64>,
    #[arg(long, value_name = "NAME=VALUE")]
    set: Vec<String>,
    #[arg(long, default_value = "none")]
    local_search: Method,
    /// Cargo passes this
    #[arg(long, hide = true)]
    bench: bool,
}

fn main() -> Result<()> {
    let arguments = Arguments::parse();
    let optima = std::fs::read_to_string(&arguments.optima)?;
    let mut engine = EngineChoice::default();
    for setting in &arguments.set {
        let (name, value) = setting.split_once('=').context("write NAME=VALUE")?;
        engine = engine.with(name, value);
    }
    println!("| instance | mean gap | worst gap |\n| --- | --- | --- |");
    let mut sum = 0.0;
    for file in &arguments.files {
        let name = file.file_stem().unwrap_or_default().to_string_lossy();
        let optimum = optima
            .lines()
            .find_map(|row| row.strip_prefix(&format!("{name},")));
        let optimum: f64 = optimum
            .with_context(|| format!("{name} has no optimum"))?
            .parse()?;
        let problem = format::read_problem(file)?;
        let (backend, budget) = match arguments.cycles {
            None => (
                Backend::Reference,
                Budget::evaluations(arguments.per_item * problem.size() as u64),
            ),
            cycles => (
                Backend::Simulator,
                Budget {
                    cycles,
                    ..Budget::default()
                },
            ),
        };
        let gap = |seed| -> Result<f64> {
            let job = Job {
                engine: engine.clone(),
                budget,
                local_search: arguments.local_search,
                ..Job::new(problem.clone(), seed)
            };
            let EngineSolved { outcome, .. } =
                job.run(backend, &mut |_| ControlFlow::Continue(()))?;
            Ok(100.0 * (outcome.cost as f64 / optimum - 1.0))
        };
        let gaps: Vec<f64> = (1..=arguments.seeds)
            .into_par_iter()
            .map(gap)
            .collect::<Result<_>>()?;
        let mean = gaps.iter().sum::<f64>() / gaps.len() as f64;
        println!(
            "| {name} | {mean:.2}% | {:.2}% |",
            gaps.into_iter().fold(0.0, f64::max)
        );
        sum += mean;
    }
    println!("| mean | {:.2}% | |", sum / arguments.files.len() as f64);
    Ok(())
}
