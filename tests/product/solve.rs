//! `paco solve` on tours and assignments, as a user runs it.

use std::io::Read;
use std::process::{Child, Stdio};
use std::time::Duration;

use serde_json::{Value, json};

use crate::command::Scratch;

/// Angus 6.2.2.
const CROWN: &str = "DIMENSION: 6\nEDGE_WEIGHT_TYPE: EUC_2D\nNODE_COORD_SECTION\n\
    1 0 0\n2 0 100\n3 50 50\n4 100 50\n5 150 100\n6 150 0\n";
const SQUARE: &str = "name,x,y\nmill,0,0\nford,0.5,0\ninn,0.5,0.5\nkeep,0,0.5\n";

/// A folder with a tour in `t` and an assignment in `q`.
fn generated(files: &[(&str, &str)]) -> Scratch {
    let scratch = Scratch::with(files);
    scratch.run("generate tsp --size 150 --seed 1 -o t", 0);
    scratch.run("generate qap --size 14 --seed 1 -o q", 0);
    scratch
}

fn bytes(scratch: &Scratch, name: &str) -> Vec<u8> {
    let mut bytes = Vec::new();
    scratch.open(name).read_to_end(&mut bytes).unwrap();
    bytes
}

fn outcome(report: &Value) -> [&Value; 4] {
    ["cost", "solution", "iterations", "evaluations"].map(|key| &report[key])
}

#[test]
fn every_listed_algorithm_reports_the_cost_of_the_solution_that_it_saves() {
    let scratch = generated(&[]);
    for algorithm in scratch.json("list", 0)["algorithms"].as_array().unwrap() {
        let file = match algorithm["problems"].as_str() {
            _ if algorithm["name"] == "engine" => continue,
            Some("tours") => "t",
            Some("assignments") => "q",
            _ => continue,
        };
        let name = algorithm["name"].as_str().unwrap();
        let report = scratch.json(
            &format!(
                "solve {file} --algorithm {name} --evaluations 203 --force -o s --history h --plot p.svg"
            ),
            0,
        );
        assert_eq!(
            report["cost"],
            scratch.json(&format!("eval {file} s"), 0)["cost"]
        );
        assert_eq!(
            (&report["evaluations"], &report["stop"]),
            (&json!(203), &json!("evaluations"))
        );
        assert!(bytes(&scratch, "h").ends_with(format!(",{}\n", report["cost"]).as_bytes()));

        let values = report["parameters"].as_object().unwrap().iter();
        let set: String = values
            .map(|(name, value)| format!(" --set {name}={value}").replace('"', ""))
            .collect();
        let again = format!(
            "solve {file} --algorithm {name} --evaluations 203 --threads 3 --seed {}{set}",
            report["seed"]
        );
        assert_eq!(
            outcome(&scratch.json(&again, 0)),
            outcome(&report),
            "{name}"
        );
    }
}

#[test]
fn crowding_and_sharing_hold_both_optima_of_the_crown() {
    let scratch = Scratch::with(&[("crown", CROWN)]);
    for (name, seed) in ["crowding", "sharing"]
        .into_iter()
        .flat_map(|name| (1..=5).map(move |seed| (name, seed)))
    {
        let report = scratch.json(
            &format!("solve crown --algorithm {name} --optima --iterations 300 --seed {seed}"),
            0,
        );
        let costs: Vec<_> = report["solutions"]
            .as_array()
            .unwrap()
            .iter()
            .map(|found| &found["cost"])
            .collect();
        assert_eq!(costs[..2], [542, 542], "{name} {seed}");
        assert!(costs[2..].iter().all(|&cost| cost != 542));
    }
}

#[test]
fn a_table_of_named_points_takes_constraints_by_name() {
    let scratch = Scratch::with(&[("s.csv", SQUARE)]);
    let solve = |options: &str, status| {
        scratch.json(&format!("solve s.csv --iterations 20 {options}"), status)
    };
    assert_eq!(solve("-o route.csv", 0)["cost"], 2.0);
    assert_eq!(scratch.json("eval s.csv route.csv", 0)["cost"], 2.0);
    let crossed = solve("--fix mill inn", 0)["cost"].as_f64().unwrap();
    assert!((crossed - 1.0 - 2.0_f64.sqrt()).abs() < 1e-12);
    let path = solve("--open --forbid mill 2", 0);
    assert_eq!(path["cost"], 1.5);
    assert!(
        [
            json!(["mill", "keep", "inn", "ford"]),
            json!(["ford", "inn", "keep", "mill"])
        ]
        .contains(&path["names"])
    );
    assert_eq!(solve("--forbid 1 2 --forbid 1 3", 1)["feasible"], false);
    assert!(
        scratch
            .refusal("solve s.csv --fix mill tower")
            .contains("`tower`")
    );
}

#[test]
fn a_wrong_setting_lists_the_right_ones() {
    let scratch = generated(&[]);
    for (options, expected) in [
        ("t --algorithm mmas --set rho=0.1", "evaporation"),
        ("t --algorithm mmas --set evaporation=2", "0 to 1"),
        (
            "t --algorithm paco --set replacement=luck",
            "age-probability",
        ),
        ("t --algorithm bees", "mmas"),
        ("q --local-search 2-opt", "tabu"),
    ] {
        assert!(
            scratch
                .refusal(&format!("solve {options}"))
                .contains(expected),
            "{options}"
        );
    }
}

#[test]
fn a_warm_start_is_never_lost() {
    let scratch = generated(&[]);
    let good = scratch.json("solve t --iterations 20 --seed 1 -o good", 0);
    assert_eq!(
        scratch.json("solve t --algorithm as --iterations 1 --start good", 0)["cost"],
        good["cost"]
    );
}

#[test]
fn a_changing_problem_resumes_across_its_changes() {
    let plan =
        "[[change]]\niteration = 4\nremove = [2, 5]\n[[change]]\niteration = 12\nrestore = [5]";
    let scratch = generated(&[("plan", plan)]);
    for (file, size) in [("t", 149), ("q", 13)] {
        let solve = |options: &str| {
            scratch.json(
                &format!("solve {file} --schedule plan --seed 1 {options}"),
                0,
            )
        };
        for iterations in [4, 7] {
            solve(&format!(
                "--iterations {iterations} --checkpoint {file}.state"
            ));
        }
        let resumed = solve(&format!("--iterations 20 --checkpoint {file}.state"));
        assert_eq!(outcome(&resumed), outcome(&solve("--iterations 20")));
        let solution = resumed["solution"].as_array().unwrap();
        assert!(
            solution.len() == size && solution.contains(&json!(5)) && !solution.contains(&json!(2))
        );
    }
}

/// A run with no end in sight, once it has saved its state.
fn running(scratch: &Scratch, options: &str) -> Child {
    let mut command = scratch.command(&format!(
        "solve {options} --seconds 120 --checkpoint state --json"
    ));
    let state = command.get_current_dir().unwrap().join("state");
    let mut child = command.stdout(Stdio::piped()).spawn().unwrap();
    while !state.exists() && child.try_wait().unwrap().is_none() {
        std::thread::sleep(Duration::from_millis(20));
    }
    child
}

#[test]
fn a_killed_run_resumes_to_the_result_of_an_unbroken_one() {
    for options in [
        "t --seed 5 --threads 1",
        "t --seed 5 --threads 1 --algorithm mmas",
    ] {
        let scratch = generated(&[]);
        let mut child = running(&scratch, options);
        std::thread::sleep(Duration::from_millis(u64::from(child.id()) % 300));
        child.kill().unwrap();
        child.wait().unwrap();
        let reached = scratch.json(
            &format!("solve {options} --iterations 1 --checkpoint state"),
            0,
        )["iterations"]
            .as_u64()
            .unwrap();
        let whole = format!("solve {options} --iterations {}", reached + 30);
        let resumed = scratch.json(&format!("{whole} --checkpoint state"), 0);
        assert_eq!(outcome(&resumed), outcome(&scratch.json(&whole, 0)));
    }
}

#[cfg(unix)]
#[test]
fn ctrl_c_ends_a_run_with_its_best_so_far() {
    let scratch = generated(&[]);
    let child = running(&scratch, "t");
    let interrupt = format!("kill -INT {}", child.id());
    assert!(
        std::process::Command::new("sh")
            .args(["-c", &interrupt])
            .status()
            .unwrap()
            .success()
    );
    let report: Value = serde_json::from_slice(&child.wait_with_output().unwrap().stdout).unwrap();
    assert_eq!(report["stop"], "interrupted");
    assert_eq!(report["solution"].as_array().unwrap().len(), 150);
}

#[test]
fn a_wrong_checkpoint_is_refused_and_left_as_it_is() {
    let scratch = generated(&[]);
    scratch.run("solve t --iterations 3 --seed 1 --checkpoint state", 0);
    let mut state = bytes(&scratch, "state");
    for (options, expected) in [
        ("q", "problem differs"),
        ("t --set ants=3", "ants is 8"),
        ("t --seed 2", "seed is 1"),
    ] {
        assert!(
            scratch
                .refusal(&format!("solve {options} --checkpoint state"))
                .contains(expected),
            "{options}"
        );
        assert_eq!(bytes(&scratch, "state"), state);
    }
    let (mut command, middle) = (
        scratch.command("solve t --checkpoint state"),
        state.len() / 2,
    );
    state[middle] ^= 1;
    std::fs::write(command.get_current_dir().unwrap().join("state"), &state).unwrap();
    assert!(
        String::from_utf8(command.output().unwrap().stderr)
            .unwrap()
            .contains("damaged")
    );
    assert_eq!(bytes(&scratch, "state"), state);
}
