//! Files that a released paco stored must open in every later one.

use std::path::Path;

use paco_opt::search::{allocation, function, permutation, tours};

use crate::command::Scratch;
use crate::pages::copy;

pub fn stored() -> Scratch {
    let scratch = Scratch::with(&[]);
    copy(Path::new("tests/stored"), &scratch.path("s"));
    scratch
}

/// The name of a checkpoint, and the run that wrote it with `--seed 1 --iterations 3`.
pub fn runs() -> Vec<(String, String)> {
    let mut runs = Vec::new();
    let mut add = |kind: &str, problem: &str, names: Vec<&str>| {
        let run = |name: &str| {
            (
                // The fixture has the name that release 1 gave the algorithm.
                format!("{kind}-{}", name.replace("cma-es", "kernel")),
                format!("solve {problem} -a {name}"),
            )
        };
        runs.extend(names.into_iter().map(run));
    };
    let names = |presets: &[function::Preset]| presets.iter().map(|at| at.name).collect();
    add(
        "tour",
        "s/a.tsp",
        permutation::Preset::ALL.iter().map(|at| at.name).collect(),
    );
    add(
        "tours",
        "s/a.tsp s/a.tsp",
        tours::Preset::ALL.iter().map(|at| at.name).collect(),
    );
    add(
        "network",
        "s/network.toml",
        allocation::Preset::ALL.iter().map(|at| at.name).collect(),
    );
    add(
        "function",
        "--function branin",
        names(function::Preset::SINGLE),
    );
    add("front", "--function mop1", names(function::Preset::FRONTS));
    let others = [
        (
            "engine-tour",
            "sim s/a.tsp --set ants=4 --fix 1 3 --forbid 1 2",
        ),
        (
            "engine-assignment",
            "sim s/b.dat --set ants=4 --schedule s/changes.toml",
        ),
        ("assignment", "solve s/b.dat --schedule s/changes.toml"),
        ("matrix", "solve s/costs.csv --open"),
        ("optima", "solve --function branin --optima"),
        ("antennas", "solve s/delays.csv"),
    ];
    runs.extend(others.map(|(name, run)| (name.into(), run.into())));
    runs
}

#[test]
fn a_checkpoint_whose_problem_was_rounded_more_coarsely_goes_on() {
    let scratch = Scratch::with(&[]);
    copy(Path::new("tests/rounded"), &scratch.path("s"));
    for (name, optimum) in [("stand-in", 3533.5), ("remote", 40.0)] {
        let run = format!("solve s/{name}.csv --checkpoint s/{name}");
        // The second run opens what the first one saved.
        for iterations in [30, 40] {
            let report = scratch.json(&format!("{run} --iterations {iterations}"), 0);
            assert_eq!(report["cost"].as_f64(), Some(optimum), "{name}");
            assert_eq!(report["seed"], 1, "{name}");
        }
    }
}

#[test]
fn a_checkpoint_of_every_algorithm_opens_and_goes_on() {
    let scratch = stored();
    for (name, run) in runs() {
        let file = format!("s/checkpoints/{name}");
        assert!(scratch.path(&file).exists(), "{name} has no fixture: {run}");
        let resumed = |budget| {
            scratch.json(
                &format!("{run} --checkpoint {file} --iterations {budget}"),
                0,
            )
        };
        let parameters = &resumed(3)["parameters"];
        // These follow the budget.
        if parameters
            .get("horizon")
            .or(parameters.get("period"))
            .is_none()
        {
            assert_eq!(
                [1, 4].map(|budget| resumed(budget)["iterations"].clone()),
                [3, 4],
                "{name}"
            );
        }
        if name.starts_with("engine") {
            let whole = scratch.json(&format!("{run} --seed 1 --iterations 9"), 0);
            assert_eq!(
                resumed(9)["signature"].as_u64().unwrap(),
                whole["signature"]
            );
        }
    }
}

#[test]
fn colonies_from_a_checkpoint_of_release_1_keep_the_files_order() {
    let scratch = stored();
    for name in ["aco", "saaco"] {
        let run = format!("solve s/network.toml -a {name} --seed 1 --iterations 9");
        let resume = format!("{run} --checkpoint s/checkpoints/network-{name}");
        let message = scratch.refusal(&format!("{resume} --set order=random"));
        assert!(message.contains("order=random"), "{message}");
        let [resumed, whole] =
            [resume, format!("{run} --set order=file")].map(|run| scratch.json(&run, 0));
        for key in ["solutions", "parameters", "evaluations"] {
            assert_eq!(resumed[key], whole[key], "{name}");
        }
    }
}

#[test]
fn a_programs_log_is_replayed() {
    let scratch = stored();
    let run = "solve --command cat --variable x=0..1 -a random --evaluations 5 --log s/log.csv";
    let result = scratch.json(run, 0);
    assert_eq!(
        (&result["evaluations"], &result["replayed"]),
        (&5.into(), &5.into())
    );
}

#[test]
fn a_log_that_another_search_wrote_is_not_lost() {
    let scratch = stored();
    let run = "solve --command cat --variable x=0..1 --log s/log.csv --evaluations";
    let written = scratch.json(&format!("{run} 40 -a crowding"), 0);
    let result = scratch.json(&format!("{run} 40"), 0);
    assert_eq!(result["replayed"], result["evaluations"]);
    assert!(result["cost"].as_f64() <= written["cost"].as_f64());
    let more = scratch.json(&format!("{run} 90"), 0);
    assert_eq!(
        (&more["cost"], &more["evaluations"]),
        (&0.0.into(), &90.into())
    );
}

#[test]
fn what_a_later_version_stored_is_left_as_it_is() {
    let scratch = stored();
    let edit = |name: &str, old: &str, new: &str| {
        let text = std::fs::read_to_string(scratch.path(name)).unwrap();
        assert!(text.contains(old));
        std::fs::write(scratch.path(name), text.replace(old, new)).unwrap();
    };
    scratch.run("study s/plan.toml -o other", 0);
    edit("s/study/study.json", "\"format\":1", "\"format\":2");
    for arguments in ["s/plan.toml", "--merge other"] {
        let message = scratch.refusal(&format!("study -o s/study {arguments}"));
        assert!(message.contains("it has format 2"), "{message}");
    }
    edit("s/build/build.json", "\"revision\": 1", "\"revision\": 2");
    edit("s/build/build.json", "1484078310", "139001301");
    assert!(
        scratch
            .refusal("verilog --build s/build -o rtl")
            .contains("revision 2")
    );
}

#[test]
fn a_builds_manifest_gives_its_engine() {
    let manifest = std::fs::read("tests/stored/build/build.json").unwrap();
    let manifest: serde_json::Value = serde_json::from_slice(&manifest).unwrap();
    let written = stored().json("verilog --build s/build -o rtl", 0);
    assert_eq!(written["identifier"], manifest["identifier"]);
}

#[test]
fn a_study_gives_all_its_runs() {
    let scratch = stored();
    scratch.run("study -o merged --merge s/study", 0);
    let results = std::fs::read_to_string(scratch.path("merged/results.csv")).unwrap();
    assert_eq!(results.lines().count(), 1 + 4);
}
