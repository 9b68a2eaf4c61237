//! Studies against SciPy, under GNU parallel and in Icarus, and every example plan in its quick form.

use std::fs;
use std::path::{Path, PathBuf};
use std::process::Command;

use paco::measure::{Alternative, Summary, friedman, kruskal_wallis, mann_whitney};
use serde_json::Value;

use crate::data;

const PACO: &str = env!("CARGO_BIN_EXE_paco");

fn source(name: &str) -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join(name)
}

#[track_caller]
fn output(command: &mut Command) -> String {
    let output = command.env("PACO", PACO).output().unwrap();
    assert!(output.status.success(), "{command:?}: {output:?}");
    String::from_utf8(output.stdout).unwrap()
}

#[track_caller]
fn study(plan: &Path, folder: &Path, more: &[&str]) -> Value {
    let mut command = Command::new(PACO);
    command.arg("study").arg(plan).arg("-o").arg(folder);
    serde_json::from_str(&output(command.arg("--json").args(more))).unwrap()
}

/// Each run's problem, algorithm, parameters, seed and cost.
fn results(folder: &Path) -> Vec<Vec<String>> {
    let mut reader = csv::Reader::from_path(folder.join("results.csv")).unwrap();
    let row = |row: csv::StringRecord| row.iter().take(5).map(String::from).collect();
    reader.records().map(Result::unwrap).map(row).collect()
}

#[test]
fn the_statistics_equal_scipys() {
    let cases = output(Command::new("python3").arg(source("tests/outside/scipy_cases.py")));
    let cases: Vec<(Vec<Vec<f64>>, Vec<f64>)> = serde_json::from_str(&cases).unwrap();
    assert!(cases.len() > 250);
    for (samples, expected) in cases {
        let summary = Summary::of(&samples[0]).unwrap();
        let pair = mann_whitney(&samples[0], &samples[1], Alternative::TwoSided).unwrap();
        let all = kruskal_wallis(&samples).unwrap();
        let found = [
            &summary.quartiles[..],
            &[summary.mean, pair.u, pair.p, all.h, all.p],
        ]
        .concat();
        // Where H is 0, SciPy's is a rounding error, whose root shows in its p-value.
        let compared = if all.h == 0.0 { 8 } else { 10 };
        for (ours, theirs) in found.iter().zip(&expected).take(compared) {
            assert!(
                (ours - theirs).abs() <= 1e-9 * theirs.abs(),
                "{found:?}, not {expected:?}"
            );
        }
    }
}

#[test]
fn friedmans_test_and_its_ranks_equal_scipys() {
    let cases = output(Command::new("python3").arg(source("tests/outside/friedman_cases.py")));
    let cases: Vec<(Vec<Vec<f64>>, Vec<f64>)> = serde_json::from_str(&cases).unwrap();
    assert!(cases.len() > 250);
    for (blocks, expected) in cases {
        let test = friedman(&blocks).unwrap();
        let found = [&test.mean_ranks[..], &[test.chi_squared, test.p]].concat();
        // Where the statistic is 0, SciPy's is a rounding error.
        let slack = if test.chi_squared == 0.0 { 1e-12 } else { 0.0 };
        let is_close = |(a, b): (&f64, &f64)| (a - b).abs() <= 1e-9 * b.abs() + slack;
        assert!(
            found.len() == expected.len() && found.iter().zip(&expected).all(is_close),
            "{found:?}, not {expected:?}"
        );
    }
}

#[test]
fn a_studys_igd_plus_is_moocores_of_the_fronts_that_it_writes() {
    let scratch = tempfile::tempdir().unwrap();
    let path = |name| scratch.path().join(name);
    let plan = "problems = [{ file = 'f.toml', reference_set = 'best.txt' }]\nseeds = 5\n\
                algorithms = ['nsga-ii', 'default']\nbudget = { evaluations = 200 }";
    let function = "variables = ['x=0..1', 'y=0..1']\nminimize = 'x + y'\nmaximize = 'sqrt(x) - y'";
    let best = (0..=20).map(|at| f64::from(at) / 20.0);
    let best = String::from_iter(best.map(|x| format!("{x} {}\n", x.sqrt())));
    for (name, text) in [
        ("plan.toml", plan),
        ("f.toml", function),
        ("best.txt", &best),
    ] {
        fs::write(path(name), text).unwrap();
    }
    study(&path("plan.toml"), &path("out"), &[]);
    let script = "import csv, moocore, numpy as np
rows = list(csv.reader(open('out/tables/1_f_fronts.csv')))
for run in csv.DictReader(open('out/results.csv')):
    front = np.array([at[2:4] for at in rows if at[:2] == [run['algorithm'], run['seed']]], float)
    theirs = moocore.igd_plus(front, ref=np.loadtxt('best.txt'), maximise=[False, True])
    print(abs(float(run['igd_plus']) / theirs - 1) < 1e-10)";
    let mut python = Command::new("python3");
    let verdicts = output(python.args(["-c", script]).current_dir(&scratch));
    assert_eq!(verdicts, "True\n".repeat(10));
}

#[test]
fn the_pycma_example_solves_its_problems_and_repeats_itself() {
    let scratch = tempfile::tempdir().unwrap();
    let [first, second] = ["first", "second"].map(|name| {
        let (plan, folder) = (
            "examples/studies/outside/pycma.toml",
            scratch.path().join(name),
        );
        study(&source(plan), &folder, &["--seeds", "1", "--scale", "0.5"]);
        results(&folder)
    });
    assert_eq!(first, second);
    let rows = first.iter().filter(|row| row[1] == "pycma");
    let costs = Vec::from_iter(rows.map(|row| row[4].parse::<f64>().unwrap()));
    // The cheapest vessel costs 6059.71.
    let is_near = costs[0] < 1e-8 && costs[1] < 5.0 && (6059.0..9000.0).contains(&costs[2]);
    assert!(is_near, "{costs:?}");
}

#[test]
fn every_example_plan_runs_in_its_quick_form() {
    let (scratch, data) = (tempfile::tempdir().unwrap(), data::path(""));
    let folders = ["examples/papers", "examples/studies"].map(|name| fs::read_dir(source(name)));
    let files = folders.into_iter().flat_map(Result::unwrap);
    let mut plans: Vec<_> = files.map(|file| file.unwrap().path()).collect();
    plans.retain(|path| path.extension() == Some("toml".as_ref()));
    assert!(plans.len() > 10);
    for plan in plans {
        let summary = study(
            &plan,
            scratch.path(),
            &["--quick", "--data", data.to_str().unwrap()],
        );
        assert_eq!(summary["study"]["finished"], summary["runs"], "{plan:?}");
        assert!(
            fs::read_to_string(scratch.path().join("report.html"))
                .unwrap()
                .contains("<svg")
        );
    }
}

#[test]
fn the_slurm_script_shares_a_study_out_under_gnu_parallel() {
    let scratch = tempfile::tempdir().unwrap();
    let [whole, shared] = ["whole", "<b>=1+1_& $x"].map(|name| scratch.path().join(name));
    let plan = source("examples/studies/compare.toml");
    study(&plan, &whole, &["--quick"]);
    let mut command = Command::new("parallel");
    command.args([
        "--will-cite",
        "--quote",
        "--jobs",
        "3",
        "env",
        "SLURM_ARRAY_TASK_ID={}",
    ]);
    command.args([&source("examples/studies/study.sbatch"), &plan, &shared]);
    command.envs([("SLURM_ARRAY_TASK_MIN", "0"), ("SLURM_ARRAY_TASK_MAX", "2")]);
    command.args(["--quick", ":::", "0", "1", "2"]);
    let gapped = command.env("SLURM_ARRAY_TASK_COUNT", "2").output().unwrap();
    assert!(!gapped.status.success() && !shared.exists());
    output(command.env("SLURM_ARRAY_TASK_COUNT", "3"));
    assert_eq!(study(&plan, &shared, &["--quick"])["made"], 0);
    assert_eq!(results(&shared), results(&whole));
}

#[test]
fn the_target_runner_prints_the_cost_and_no_more() {
    let scratch = tempfile::tempdir().unwrap();
    let instance = scratch.path().join("<b>=1+1_& .tsp");
    let crown = fs::read_to_string(source("examples/papers/data/crown.tsp")).unwrap();
    fs::write(&instance, crown.replace("crown", "a,\"cost\":1")).unwrap();
    let mut runner = Command::new(source("examples/studies/irace/target-runner"));
    runner.args(["1", "1", "7"]).arg(&instance);
    assert_eq!(output(runner.args(["--set", "beta=2"])), "542\n");
}

#[test]
fn an_edited_folder_of_verilog_runs_again() {
    let scratch = tempfile::tempdir().unwrap();
    let path = |name| scratch.path().join(name);
    fs::copy(source("examples/papers/data/crown.tsp"), path("crown.tsp")).unwrap();
    let mut export = Command::new(PACO);
    output(
        export
            .args(["verilog", "crown.tsp", "-o", "rtl"])
            .current_dir(&scratch),
    );
    let plan = r#"problems = ["crown.tsp"]
        seeds = 1
        budget = { iterations = 1 }
        algorithms = [
            { name = "engine", set = { ants = 16 } },
            { name = "engine", set = { ants = 16 }, label = "mine", verilog = "rtl", on = "icarus" },
        ]"#;
    fs::write(path("plan.toml"), plan).unwrap();
    let made = || study(&path("plan.toml"), &path("out"), &[])["made"].clone();
    assert_eq!([made(), made()], [2, 0]);
    let rows = results(&path("out"));
    assert_eq!(rows[0][4], rows[1][4]);
    let top = fs::read_to_string(path("rtl/paco_top.v")).unwrap();
    fs::write(path("rtl/paco_top.v"), top + "// edited\n").unwrap();
    assert_eq!(made(), 1);
}

#[test]
fn a_check_finds_verilog_that_cannot_run_the_plan() {
    let scratch = tempfile::tempdir().unwrap();
    let paco = |arguments: &str| {
        let mut command = Command::new(PACO);
        command
            .args(arguments.split(' '))
            .current_dir(&scratch)
            .output()
            .unwrap()
    };
    let plan = "problems = ['a.tsp']\nbudget = { iterations = 1 }\n\
                algorithms = [{ name = 'engine', verilog = 'rtl', on = 'icarus' }]";
    fs::write(scratch.path().join("plan.toml"), plan).unwrap();
    fs::create_dir(scratch.path().join("rtl")).unwrap();
    paco("generate tsp --size 12 --seed 1 -o a.tsp");
    for (engine, status) in [(None, 2), (Some("--max-size 8"), 2), (Some("a.tsp"), 0)] {
        engine.map(|engine| paco(&format!("verilog {engine} -o rtl")));
        assert_eq!(
            paco("study plan.toml --check").status.code(),
            Some(status),
            "{engine:?}"
        );
    }
}
