//! The TSP engine on public instances, and its Verilog in Icarus, Verilator and Yosys.

use std::ops::ControlFlow;
use std::process::Command;

use paco::cosim::{CosimOptions, Tool};
use paco::host::{Plan, Run};
use paco::job::hardware::{Against, Backend, EngineChoice, Export, Job, Verdict};
use paco::local::Method;
use paco::problem::{Problem, Schedule, Turnover};
use paco::rule::{Kind, Reference, RuleParameters};
use paco::run::{Budget, Progress};
use paco_opt::problem::generate;
use paco_opt::{format, measure, process};
use rayon::prelude::*;

use crate::data;

fn go_on(_: &Progress) -> ControlFlow<()> {
    ControlFlow::Continue(())
}

fn choice(settings: &str) -> EngineChoice {
    let pairs = settings.split(' ').filter_map(|pair| pair.split_once('='));
    pairs.fold(EngineChoice::default(), |choice, (name, value)| {
        choice.with(name, value)
    })
}

/// The exercises take seconds for each check, and have tests of their own.
pub fn run_only() -> CosimOptions {
    CosimOptions {
        run_only: true,
        ..CosimOptions::default()
    }
}

fn job(problem: Problem, settings: &str, iterations: u64) -> Job {
    Job {
        engine: choice(settings),
        budget: Budget::iterations(iterations),
        verilog: run_only(),
        ..Job::new(problem, 1)
    }
}

fn public(name: &str) -> Problem {
    format::read_problem(data::path(&format!("tsplib/{name}"))).unwrap()
}

#[track_caller]
fn assert_equal(job: &Job, against: Against) {
    let Verdict {
        finding, compared, ..
    } = job.check(against, &mut go_on).unwrap();
    let report = finding.unwrap_or_else(|found| panic!("{}: {found}", job.problem.name()));
    assert!(compared > report.outcome.decisions);
}

const EVERY_OPTION: &str = "lanes=3 share=2 members=3 replacement=age-probability q0=0.3 restart=2 \
    depth=2 neighbours=3 asymmetric=true ants=7";

#[test]
fn public_tours_are_built_as_the_reference_builds_them() {
    let files = data::path("tsplib")
        .read_dir()
        .unwrap()
        .map(|entry| entry.unwrap().path());
    let files = files.filter(|path| {
        path.extension()
            .is_some_and(|end| end == "tsp" || end == "atsp")
    });
    let problems = files.map(|path| format::read_problem(path).unwrap());
    let problems: Vec<_> = problems.filter(|problem| problem.size() <= 1002).collect();
    assert!(problems.len() > 40);
    problems
        .into_par_iter()
        .for_each(|problem| assert_equal(&job(problem, "", 10), Against::Reference));
    assert_equal(
        &job(public("kroA100.tsp"), "lanes=16", 200),
        Against::Reference,
    );
}

#[test]
fn icarus_and_verilator_agree_in_every_cycle() {
    let (icarus, verilator) = (
        Against::Cosim(Tool::Icarus),
        Against::Cosim(Tool::Verilator),
    );
    assert_equal(&job(public("burma14.tsp"), "ants=15", 4), icarus);
    assert_equal(&job(public("ftv33.atsp"), "ants=3", 2), icarus);
    assert_equal(
        &job(generate::uniform_tsp(1, 1).unwrap().into(), "ants=2", 2),
        icarus,
    );
    assert_equal(
        &job(
            generate::clustered_tsp(12, 1).unwrap().into(),
            EVERY_OPTION,
            7,
        ),
        icarus,
    );
    assert_equal(&job(public("ftv33.atsp"), EVERY_OPTION, 30), verilator);
    assert_equal(&job(public("kroA100.tsp"), "", 5), verilator);
}

#[test]
fn the_engine_with_3_opt_equals_the_reference_icarus_and_verilator() {
    for name in ["att48.tsp", "ch130.tsp", "gr202.tsp", "dsj1000.tsp"] {
        let job = job(public(name), "search=3-opt lanes=3 ants=3", 4);
        assert_equal(&job, Against::Reference);
    }
    let small = generate::clustered_tsp(7, 1).unwrap().into();
    let small = job(small, "search=3-opt ants=1 neighbours=4", 3);
    assert_equal(&small, Against::Cosim(Tool::Icarus));
    let large = job(public("att48.tsp"), "search=3-opt lanes=5 ants=7", 4);
    assert_equal(&large, Against::Cosim(Tool::Verilator));
}

#[test]
fn the_same_driver_runs_the_verilog() {
    let mut job = job(public("burma14.tsp"), "ants=6", 4);
    job.local_search = Method::TwoOpt;
    let run = |backend| job.run(backend, &mut go_on).unwrap().outcome;
    let expected = run(Backend::Simulator);
    for tool in [Tool::Icarus, Tool::Verilator] {
        let outcome = run(Backend::Cosim(tool));
        assert_eq!(
            (outcome.signature, outcome.work),
            (expected.signature, expected.work)
        );
        assert_eq!(outcome.solution, expected.solution);
    }
}

#[test]
fn the_smallest_the_default_and_the_largest_engine_pass_lint() {
    let largest = "lanes=5 members=8 neighbours=16 eta_bits=8 elite_weight=1024 entry_bits=32 q0=1 \
        asymmetric=true replacement=quality";
    let smallest = "members=1 neighbours=1 eta_bits=1 member_weight=1 elite=false entry_bits=1";
    for (size, settings) in [
        (1, smallest),
        (2, "members=1"),
        (128, ""),
        (33, EVERY_OPTION),
        (4096, largest),
        (
            1,
            "search=3-opt members=1 neighbours=1 eta_bits=1 entry_bits=2",
        ),
        (1024, "search=3-opt lanes=12"),
        (
            4096,
            "search=3-opt lanes=13 neighbours=16 members=8 q0=1 entry_bits=25",
        ),
    ] {
        let build = EngineChoice {
            max_size: Some(size),
            ..choice(settings)
        }
        .build(None)
        .unwrap();
        let (folder, export) = (
            tempfile::tempdir().unwrap(),
            Export::new(&build, "paco").unwrap(),
        );
        export.write(folder.path()).unwrap();
        // The one waiver is about the user's files, which may have a time scale.
        let lines = export.files.iter().flat_map(|file| file.text.lines());
        for waiver in lines.filter(|line| line.contains("lint_off")) {
            assert_eq!(waiver, "/* verilator lint_off TIMESCALEMOD */");
        }
        let mut lint = Command::new("verilator");
        lint.args(["--lint-only", "-Wall", "--top-module", "paco_top"])
            .current_dir(&folder);
        lint.args(export.files.iter().map(|file| &file.name));
        process::run(&mut lint).unwrap_or_else(|error| panic!("{size} cities: {error}"));
    }
}

#[test]
fn broken_verilog_is_caught_at_the_broken_signal() {
    // The module, a register or port in it, what its expression gets, and who is to see it.
    let faults = [
        ("lane", "gather_cost_q", "+ 1'b1"),
        ("lane", "issue_polarity_q", "&& 1'b0"),
        ("lane", "pick_x_q", "^ 32'h100"),
        ("lane", "issue_valid_q", "&& 1'bx"),
        ("roulette", "draw_threshold_q", ">> 1"),
        ("roulette", "pick_slot_q", "| 3'd4"),
        ("seeder", "round_q", "+ 4'd1"),
        ("solution_buffer", "hash_term_q", "+ 32'd1"),
        ("best_selection", "best_key_q", "- 1'b1"),
        ("population", "improved_q", "&& 1'b0"),
        ("publisher", "previous_q", "^ 1'b1"),
        ("counters", "cycles_q", "+ 48'd1"),
        ("bus", "rsp_data_o", "^ 32'h80000000"),
    ];
    let job = job(generate::uniform_tsp(6, 1).unwrap().into(), "ants=14", 3);
    let needs = job.engine.instance(&job.problem).unwrap().needs();
    let build = job.engine.build(Some(needs)).unwrap();
    let find = |(module, signal, change): (&str, &str, &str), tool| {
        let (folder, mut export) = (
            tempfile::tempdir().unwrap(),
            Export::new(&build, "paco").unwrap(),
        );
        let file = export
            .files
            .iter_mut()
            .find(|file| file.name == format!("paco_{module}.v"))
            .unwrap();
        file.text = broken(&file.text, signal, change);
        export.write(folder.path()).unwrap();
        let mut job = job.clone();
        job.verilog.folder = Some(folder.path().into());
        let found = job
            .check(Against::Cosim(tool), &mut go_on)
            .unwrap()
            .finding
            .unwrap_err();
        assert!(found.cycle.is_some() && found.simulator != found.other);
        // A register's value is also on the ports that it drives, and those may be named first.
        let stem = signal.trim_end_matches("_q").trim_end_matches("_o");
        let stem = stem.strip_prefix("best_").map_or(stem, |_| "winner_cost");
        assert!(
            found.signal.contains(stem) || found.signal.ends_with(signal),
            "{signal}: {found}"
        );
    };
    faults
        .into_par_iter()
        .for_each(|fault| find(fault, Tool::Icarus));
    find(faults[0], Tool::Verilator);
}

/// `text` with `change` applied to the first expression that `signal` gets.
fn broken(text: &str, signal: &str, change: &str) -> String {
    let assigns = |&(at, _): &(usize, &str)| {
        let rest = text[at + signal.len()..].trim_start();
        text[..at].ends_with(' ') && (rest.starts_with("<=") || rest.starts_with("= "))
    };
    let (at, _) = text.match_indices(signal).find(assigns).unwrap();
    let start = at + text[at..].find('=').unwrap() + 1;
    let end = start + text[start..].find(';').unwrap();
    format!(
        "{} ({}) {change}{}",
        &text[..start],
        &text[start..end],
        &text[end..]
    )
}

/// Compares the sum of the best costs at the ends of the four periods that follow a change.
#[test]
fn a_repaired_population_beats_a_restart() {
    let mut schedule = Schedule::default();
    let turnover = Turnover {
        fraction: 0.05,
        every: 50,
        until: 200,
        spare: 0.1,
        seed: 1,
    };
    schedule.add_turnover(200, turnover).unwrap();
    let changing = Job {
        schedule,
        ..job(public("kroA200.tsp"), "", 1)
    };
    let sums = |seed| {
        let plan = Plan {
            schedule: changing.schedule.clone(),
            ..Plan::new(
                changing.problem.clone(),
                RuleParameters::new(Kind::Tsp),
                seed,
            )
        };
        let mut run = Run::new(plan).unwrap();
        let mut colony = Reference::new(run.instance(), seed);
        let (mut repaired, mut restarted) = (0.0, 0.0);
        for end in [100, 150, 200, 250] {
            let outcome = run
                .drive(&mut colony, &Budget::iterations(end), &mut go_on)
                .unwrap();
            let afresh = Job {
                seed: seed + end,
                ..job(outcome.problem.problem().clone(), "", 50)
            };
            repaired += outcome.cost as f64;
            restarted += afresh
                .run(Backend::Reference, &mut go_on)
                .unwrap()
                .outcome
                .cost as f64;
        }
        (repaired, restarted)
    };
    let (repaired, restarted): (Vec<_>, Vec<_>) = (0..20).into_par_iter().map(sums).unzip();
    let test = measure::mann_whitney(&repaired, &restarted, measure::Alternative::Less).unwrap();
    let [ours, theirs] = [repaired, restarted].map(|sums| sums.iter().sum::<f64>() / 80.0);
    println!("mean cost {ours:.0} repaired, {theirs:.0} restarted; {test:?}");
    assert!(test.p < 0.01, "{test:?}");
}

#[test]
fn verilog_that_never_finishes_is_stopped_by_the_watchdog() {
    let mut job = job(generate::uniform_tsp(20, 1).unwrap().into(), "", 50);
    let instance = job.engine.instance(&job.problem).unwrap();
    let build = job.engine.build(Some(instance.needs())).unwrap();
    let folder = tempfile::tempdir().unwrap();
    let export = Export::new(&build, "paco").unwrap();
    export.write(folder.path()).unwrap();
    let roulette = folder.path().join("paco_roulette.v");
    let text = std::fs::read_to_string(&roulette).unwrap();
    std::fs::write(roulette, text.replace(" < ", " <= ")).unwrap();
    job.verilog.folder = Some(folder.path().into());
    for tool in [Tool::Icarus, Tool::Verilator] {
        let error = job.run(Backend::Cosim(tool), &mut go_on).unwrap_err();
        assert!(error.to_string().contains(" at cycle "), "{error}");
        let verdict = job.check(Against::Cosim(tool), &mut go_on).unwrap();
        assert!(verdict.finding.is_err());
    }
}

#[test]
fn an_interrupt_between_exercises_leaves_the_rest_unexercised() {
    let mut job = job(generate::uniform_tsp(5, 1).unwrap().into(), "ants=2", 1);
    let check = |job: &Job, allowed: usize| {
        let mut calls = 0;
        let verdict = job.check(Against::Cosim(Tool::Icarus), &mut |_| {
            calls += 1;
            match calls > allowed {
                true => ControlFlow::Break(()),
                false => ControlFlow::Continue(()),
            }
        });
        let goals = verdict.unwrap().coverage.unwrap().goals;
        (calls, goals.iter().map(|at| at.never.len()).sum::<usize>())
    };
    let (calls_of_the_run, unmet_by_the_run) = check(&job, usize::MAX);
    job.verilog.run_only = false;
    let (_, unmet) = check(&job, calls_of_the_run + 1);
    assert!(0 < unmet && unmet < unmet_by_the_run, "{unmet}");
}

#[test]
fn a_check_against_verilog_writes_its_waveform() {
    let folder = tempfile::tempdir().unwrap();
    let mut paco = Command::new(env!("CARGO_BIN_EXE_paco"));
    let arguments =
        "check --against icarus --run-only --iterations 1 --set ants=1 --seed 1 --vcd run.vcd";
    process::run(paco.args(arguments.split(' ')).current_dir(&folder)).unwrap();
    let text = std::fs::read_to_string(folder.path().join("run.vcd")).unwrap();
    assert!(text.lines().filter(|line| line.starts_with('#')).count() > 64 * 12);
}
