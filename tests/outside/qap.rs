//! The QAP engine on QAPLIB instances: against the reference, Icarus and Verilator.

use std::ops::ControlFlow::Continue;
use std::process::Command;

use paco::cosim::Tool;
use paco::format::{read_problem, read_solution};
use paco::job::hardware::{Against, Backend, EngineChoice, EngineSolved, Export, Job};
use paco::rule::Kind;
use paco::run::Budget;

use crate::data;

/// Symmetric; asymmetric with a diagonal; with 17-bit entries; with one matrix that is folded.
const INSTANCES: [&str; 4] = ["nug12", "bur26a", "els19", "tai50b"];

fn job(name: &str, engine: EngineChoice, iterations: u64) -> Job {
    let problem = read_problem(data::path(&format!("qaplib/{name}.dat"))).unwrap();
    Job {
        engine,
        budget: Budget::iterations(iterations),
        verilog: crate::engine::run_only(),
        ..Job::new(problem, 1)
    }
}

/// A run that equals `against` throughout, and ends as the reference does.
#[track_caller]
fn checked(job: &Job, against: Against) -> EngineSolved {
    let verdict = job.check(against, &mut |_| Continue(())).unwrap();
    let report = verdict.finding.unwrap();
    let reference = job.run(Backend::Reference, &mut |_| Continue(())).unwrap();
    assert_eq!(report.outcome.signature, reference.outcome.signature);
    assert_eq!(report.outcome.solution, reference.outcome.solution);
    report
}

#[test]
fn the_engine_follows_the_reference() {
    for name in INSTANCES {
        let engine = EngineChoice::default().with("lanes", 3).with("ants", 4);
        checked(&job(name, engine, 4), Against::Reference);
    }
}

#[test]
fn verilator_follows_the_simulator() {
    for name in INSTANCES {
        let engine = EngineChoice::default().with("ants", 1);
        checked(&job(name, engine, 3), Against::Cosim(Tool::Verilator));
    }
}

/// A random start would take Icarus many minutes on the larger instances. So one greedy ant copies
/// the best known solution, with its first two locations exchanged, and must put them back.
#[test]
fn icarus_follows_the_simulator() {
    let best_known = data::costs("qaplib/best-known.csv");
    for name in INSTANCES {
        let mut job = job(
            name,
            EngineChoice::default().with("ants", 1).with("q0", 1),
            1,
        );
        let file = data::path(&format!("qaplib/{name}.sln"));
        let mut start = read_solution(file, &job.problem).unwrap();
        start.swap(0, 1);
        job.start = Some(start.try_into().unwrap());
        let cost = checked(&job, Against::Cosim(Tool::Icarus)).outcome.cost;
        assert!(best_known.contains(&(name.into(), cost)));
    }
}

#[test]
fn icarus_follows_several_lanes_through_several_iterations() {
    let problem = paco_opt::problem::generate::uniform_qap(5, 1).unwrap();
    let job = Job {
        engine: EngineChoice::default().with("lanes", 2).with("ants", 3),
        budget: Budget::iterations(4),
        verilog: crate::engine::run_only(),
        ..Job::new(problem.into(), 1)
    };
    checked(&job, Against::Cosim(Tool::Icarus));
}

#[test]
fn the_engine_with_tabu_search_equals_the_reference_icarus_and_verilator() {
    let tabu = || {
        EngineChoice::default()
            .with("search", "tabu")
            .with("swaps", 1)
    };
    for name in INSTANCES {
        checked(&job(name, tabu().with("lanes", 2), 3), Against::Reference);
    }
    checked(
        &job("bur26a", tabu().with("lanes", 2), 3),
        Against::Cosim(Tool::Verilator),
    );
    // Two cells have no facility, and their RAMs stay unknown.
    let engine = EngineChoice {
        max_size: Some(6),
        ..tabu().with("ants", 1)
    };
    let small = Job {
        problem: paco_opt::problem::generate::uniform_qap(4, 1)
            .unwrap()
            .into(),
        ..job("nug12", engine, 3)
    };
    checked(&small, Against::Cosim(Tool::Icarus));
}

#[test]
fn with_no_budget_icarus_is_checked_through_a_few_ants() {
    let mut job = job("nug12", EngineChoice::default(), 1);
    job.budget = Budget::default();
    let verdict = job.check(Against::Cosim(Tool::Icarus), &mut |_| Continue(()));
    let outcome = verdict.unwrap().finding.unwrap().outcome;
    assert!(outcome.spent.iterations > 1 && outcome.work.cycles < 10_000);
}

#[test]
fn the_defaults_find_the_optima_of_small_instances() {
    let best_known = data::costs("qaplib/best-known.csv");
    for name in ["nug12", "nug15", "els19", "nug20"] {
        let (_, optimum) = best_known.iter().find(|(known, _)| known == name).unwrap();
        let mut job = job(name, EngineChoice::default(), 200);
        job.budget.target = Some((*optimum).into());
        let report = job.run(Backend::Simulator, &mut |_| Continue(()));
        assert_eq!(report.unwrap().outcome.cost, *optimum, "{name}");
    }
}

#[test]
fn the_smallest_the_usual_and_the_largest_engine_pass_lint() {
    let engines = [
        (1, "entry_bits=1 members=1 asymmetric=false"),
        (64, "lanes=16"),
        (1, "search=tabu entry_bits=1 members=1 asymmetric=false"),
        (35, "search=tabu entry_bits=7 lanes=2 asymmetric=false"),
        (64, "search=tabu entry_bits=31 members=8 q0=0.5"),
        (
            256,
            "lanes=5 entry_bits=31 members=8 q0=0.5 replacement=probability",
        ),
    ];
    for (size, settings) in engines {
        let general = EngineChoice {
            problem: Some(Kind::Qap),
            max_size: Some(size),
            ..EngineChoice::default()
        };
        let settings = settings.split(' ').filter_map(|pair| pair.split_once('='));
        let engine = settings.fold(general, |engine, (name, value)| engine.with(name, value));
        let export = Export::new(&engine.build(None).unwrap(), "paco").unwrap();
        let folder = tempfile::tempdir().unwrap();
        export.write(folder.path()).unwrap();
        let names = export.files.iter().map(|file| &file.name);
        let lint = Command::new("verilator")
            .args(["--lint-only", "-Wall", "--top-module", "paco_top"])
            .args(names.filter(|name| name.ends_with(".v")))
            .current_dir(&folder)
            .output()
            .expect("Verilator must be installed");
        let warnings = String::from_utf8_lossy(&lint.stderr);
        assert!(lint.status.success(), "size {size}: {warnings}");
    }
}
