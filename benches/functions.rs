//! The figures of docs/functions.md and docs/objectives.md.
//!
//! `cargo bench --bench functions -- one|thesis|formulas|workers`, or `-- cec2013 DATA [SEEDS]`.

use std::error::Error;
use std::path::Path;
use std::time::Instant;

use paco::format::formula::Formulas;
use paco::format::program::Program;
use paco::job::solve::{FunctionSolved, FunctionTask, Settings};
use paco::measure::Peaks;
use paco::problem::function::{Function, Sense, Variable};
use paco::run::{Budget, Stop};
use paco::search::function::Points;
use paco::search::{Context, Objective, Space};
use paco_opt::format::function::builtin;
use paco_opt::measure::max_peak_ratio;
use paco_opt::problem::function::builtin::{Builtin, CEC_2013, NichingProblem};
use paco_opt::search::function::Sample;
use paco_opt::search::{Threads, WorkerPool};

type Done<T = ()> = Result<T, Box<dyn Error>>;

fn main() -> Done {
    let words: Vec<_> = std::env::args().filter(|word| word != "--bench").collect();
    match words[1..].iter().map(String::as_str).collect::<Vec<_>>()[..] {
        ["one"] => one(),
        ["thesis"] => thesis(),
        ["formulas"] => formulas(),
        ["workers"] => workers(),
        ["cec2013", data] => cec(data.as_ref(), 10),
        ["cec2013", data, seeds] => cec(data.as_ref(), seeds.parse()?),
        _ => Err("choose one, thesis, formulas, workers, or cec2013 DATA [SEEDS]".into()),
    }
}

fn settings(seed: u64, evaluations: u64) -> Settings {
    Settings {
        budget: Budget::evaluations(evaluations),
        ..Settings::new(seed)
    }
}

fn solve(function: &Function, settings: &Settings) -> Done<FunctionSolved> {
    Ok(FunctionTask::new(function.clone()).solve(settings)?)
}

fn median(mut values: Vec<f64>) -> f64 {
    values.sort_by(f64::total_cmp);
    values.get(values.len() / 2).copied().unwrap_or(f64::NAN)
}

fn one() -> Done {
    println!("runs of 30 that reach 1e-8 within 100,000 evaluations, and their median");
    for name in ["ellipsoid", "rosenbrock"] {
        let function = builtin(name, Some(10), None)?;
        for algorithm in ["cma-es", "acocd"] {
            let mut needed = Vec::new();
            for seed in 1..=30 {
                let mut settings = settings(seed, 100_000);
                settings.budget.target = Some(1e-8.into());
                settings.algorithm = Some(algorithm.into());
                let account = solve(&function, &settings)?.account;
                needed.extend((account.stop == Stop::Target).then_some(account.evaluations as f64));
            }
            println!(
                "{name:12} {algorithm:8} {:3} {}",
                needed.len(),
                median(needed)
            );
        }
    }
    Ok(())
}

fn thesis() -> Done {
    let names = [
        "himmelblau",
        "branin",
        "three-pot-holes",
        "foxholes",
        "schwefel",
        "schaffer",
    ];
    println!("median modified max-peak ratio, 5 seeds, 50,000 evaluations: {names:?}");
    for (algorithm, set) in [
        ("peaks", &[][..]),
        ("crowding", &[("setting", "fair")]),
        ("crowding", &[("setting", "balanced")]),
        ("crowding", &[("setting", "greedy")]),
        ("sharing", &[]),
        ("crowding-ga", &[]),
        ("random-crowding", &[]),
        ("acocd", &[]),
        ("acocd", &[("q", "0.85"), ("xi", "0.0001")]),
    ] {
        for name in names {
            let builtin = Builtin::named(name)?;
            let (function, targets) = (builtin.function(None)?, builtin.targets(2));
            let ranges: Vec<_> = function.variables().iter().map(Variable::range).collect();
            let ratio = |seed| -> Done<f64> {
                let mut settings = settings(seed, 50_000);
                (settings.algorithm, settings.optima) = (Some(algorithm.into()), true);
                settings.set = set.iter().map(|&(a, b)| (a.into(), b.into())).collect();
                let found = solve(&function, &settings)?.solutions.unwrap_or_default();
                let points: Vec<_> = found.into_iter().map(|at| at.solution).collect();
                Ok(max_peak_ratio(
                    &points,
                    targets.as_deref().unwrap_or_default(),
                    &ranges,
                )?)
            };
            print!("{:8.0e}", median((1..=5).map(ratio).collect::<Done<_>>()?));
        }
        println!("  {algorithm} {set:?}");
    }
    Ok(())
}

fn cec(data: &Path, seeds: u64) -> Done {
    let mut total = 0.0;
    for problem in CEC_2013 {
        let function = builtin(problem.name, None, Some(data))?;
        let peaks = Peaks {
            count: problem.optima,
            cost: -problem.height,
            radius: problem.radius,
        };
        let mut mean = 0.0;
        // The constants of `peaks` were chosen with seeds from 1.
        for seed in 101..101 + seeds {
            let mut settings = settings(seed, problem.evaluations);
            settings.optima = true;
            let found = solve(&function, &settings)?.solutions.unwrap_or_default();
            let row = |at: &Sample| [&at.solution[..], &at.score.costs].concat();
            let rows: Vec<_> = found.iter().map(row).collect();
            for accuracy in NichingProblem::ACCURACIES {
                mean += peaks.ratio(&rows, accuracy)? / (5 * seeds) as f64;
            }
        }
        println!("{:12} {mean:.3}", problem.name);
        total += mean / CEC_2013.len() as f64;
    }
    println!("{:12} {total:.4}", "mean");
    Ok(())
}

/// The least time for a point, in iterations of 12 points as the default has them in 10 dimensions.
fn nanoseconds(function: Function) -> Done<f64> {
    let space = Points::new(function);
    let random = &mut Context::new(&space, 1, 0).random(0);
    let points: Vec<_> = (0..12_000).map(|_| space.random(random)).collect();
    let mut least = f64::INFINITY;
    for _ in 0..30 {
        let (began, workers) = (Instant::now(), &mut WorkerPool::default());
        for ants in points.chunks(12) {
            std::hint::black_box(space.score_all(ants, workers, Threads::ONE)?);
        }
        least = least.min(began.elapsed().as_secs_f64());
    }
    Ok(least * 1e9 / points.len() as f64)
}

fn formulas() -> Done {
    println!("ns a point: built-in, formula, ratio");
    for (name, dimensions, text) in [
        (
            "himmelblau",
            2,
            "((x1^2 + x2 - 11)^2 + (x1 + x2^2 - 7)^2) / 2186",
        ),
        ("sphere", 10, "sum(i, 1, 10, x[i]^2)"),
        (
            "rosenbrock",
            10,
            "sum(i, 1, 9, 100*(x[i+1] - x[i]^2)^2 + (1 - x[i])^2)",
        ),
        (
            "rastrigin",
            10,
            "100 + sum(i, 1, 10, x[i]^2 - 10*cos(2*pi*x[i]))",
        ),
    ] {
        let function = builtin(name, Some(dimensions), None)?;
        let mut formulas = Formulas::new(function.variables().into());
        formulas.objective(Sense::Minimize, text)?;
        let (native, formula) = (nanoseconds(function)?, nanoseconds(formulas.function()?)?);
        println!(
            "{name:12} {native:6.1} {formula:6.1} {:5.2}",
            formula / native
        );
    }
    Ok(())
}

fn workers() -> Done {
    let mut results = Vec::new();
    for workers in [1, 4] {
        let program = Program {
            workers,
            ..Program::new("while read x y; do sleep 0.05; echo $x; done")
        };
        let function = program.compute(builtin("sphere", Some(2), None)?)?;
        let solved = solve(&function, &settings(1, 160))?;
        results.push((solved.account.seconds, solved.best.solution));
    }
    let [(one, first), (four, second)] = &results[..] else {
        return Err("a run is missing".into());
    };
    let (ratio, is_same) = (one / four, first == second);
    println!("1 worker {one:.2} s, 4 workers {four:.2} s, {ratio:.2}x; same result: {is_same}");
    Ok(())
}
