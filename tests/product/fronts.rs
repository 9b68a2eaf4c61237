//! Fronts of functions and tours, and `paco indicator`.

use std::io::read_to_string;

use paco::job::solve::{FunctionTask, Settings};
use paco::measure::hypervolume;
use paco::run::Budget;
use paco_opt::format::function::builtin;
use paco_opt::measure::dominates;
use serde_json::{Value, json};

use crate::command::Scratch;

pub fn costs(report: &Value) -> Vec<Vec<f64>> {
    let solutions = report["solutions"].as_array().unwrap().iter();
    solutions
        .map(|at| serde_json::from_value(at["costs"].clone()).unwrap())
        .collect()
}

/// Threads, and a stop at a checkpoint, change nothing. The stop cuts an iteration short.
#[track_caller]
pub fn assert_repeatable(scratch: &Scratch, problem: &str, key: &str) -> Value {
    let solve = |more: &str| scratch.json(&format!("solve {problem} --seed 3 {more}"), 0);
    let whole = solve("--evaluations 3000 --threads 1");
    let saved = format!("--checkpoint state{}", problem.replace([' ', '='], "_"));
    solve(&format!("--evaluations 1777 --threads 2 {saved}"));
    let resumed = solve(&format!("--evaluations 3000 --threads 3 {saved}"));
    assert_eq!(resumed[key], whole[key], "{problem}");
    assert_eq!(resumed["evaluations"], 3000);
    whole
}

fn two_instances() -> Scratch {
    let scratch = Scratch::with(&[]);
    scratch.run("generate tsp --size 12 --seed 1 -o a.tsp", 0);
    scratch.run(
        "generate tsp --size 12 --seed 2 --shape asymmetric -o b.atsp",
        0,
    );
    scratch
}

#[test]
fn the_default_reaches_the_known_fronts() {
    let scratch = Scratch::with(&[]);
    for (function, reference, least) in [
        ("zdt1", vec![1.1; 2], 0.871),
        ("zdt4", vec![1.1; 2], 0.86),
        ("mop1", vec![4.0; 2], 13.27),
        ("dtlz2", vec![1.1; 3], 0.745),
        ("tnk", vec![1.2; 2], 0.645),
    ] {
        let report = scratch.json(
            &format!("solve --function {function} --seed 1 --evaluations 20000"),
            0,
        );
        let volume = hypervolume(&costs(&report), &reference).unwrap();
        assert!(volume > least, "{function}: {volume}");
    }
}

/// The bars are the medians of pymoo's NSGA-II at its best size, from `benches/fronts.py`.
#[test]
fn five_hundred_evaluations_under_constraints_match_nsga_ii() {
    for (name, reference, bar) in [("bnh", [150.0, 55.0], 6442.0), ("tnk", [1.2, 1.2], 0.589)] {
        let task = FunctionTask::new(builtin(name, None, None).unwrap());
        let is_ahead = |&seed: &u64| {
            let settings = Settings {
                budget: Budget::evaluations(500),
                ..Settings::new(seed)
            };
            let front = task.solve(&settings).unwrap().solutions.unwrap();
            hypervolume(&paco_opt::search::front::costs(&front), &reference).unwrap() > bar
        };
        assert!((1..=41).filter(is_ahead).count() > 20, "{name}");
    }
}

#[test]
fn every_algorithm_repeats_and_reports_a_front() {
    let scratch = two_instances();
    for problem in [
        "--function tnk -a front",
        "--function tnk -a paco-mofo --set horizon=3000",
        "--function tnk -a nsga-ii",
        "a.tsp b.atsp -a front",
        "a.tsp b.atsp -a paco-mo",
        "a.tsp b.atsp -a cpaco-motsp",
    ] {
        let front = costs(&assert_repeatable(&scratch, problem, "solutions"));
        assert!(front.len() > 1, "{problem}");
        assert!(front.iter().all(|a| !front.iter().any(|b| dominates(a, b))));
    }
}

#[test]
fn a_tours_costs_are_those_of_each_file_under_shared_constraints() {
    let scratch = two_instances();
    let solve = "solve a.tsp b.atsp --open --fix 1 2 --forbid 3 4 --seed 1 --evaluations 300";
    let report = scratch.json(solve, 0);
    for found in report["solutions"].as_array().unwrap() {
        let tour: Vec<u32> = serde_json::from_value(found["solution"].clone()).unwrap();
        assert!(
            tour.windows(2).any(|pair| pair == [1, 2])
                && !tour.windows(2).any(|pair| pair == [3, 4])
        );
        let tour: Vec<_> = tour.iter().map(|city| city - 1).collect();
        let a = paco::problem::generate::uniform_tsp(12, 1).unwrap();
        assert_eq!(found["costs"][0], a.open().unwrap().cost(&tour).unwrap());
    }
}

#[test]
fn in_paco_mo_a_tour_and_its_five_neighbours_lay_pheromone() {
    let scratch = Scratch::with(&[("two.csv", "x,y\n0,0\n7,0")]);
    let report = scratch.json("solve two.csv two.csv -a paco-mo --iterations 2", 0);
    assert_eq!(report["parameters"]["members"], 6);
}

#[test]
fn tiny_and_mismatched_tours() {
    let scratch = Scratch::with(&[
        ("one.csv", "x,y\n0,0"),
        ("two.csv", "x,y\n0,0\n7,0"),
        ("same.csv", "x,y\n1,1\n1,1"),
    ]);
    for algorithm in ["front", "paco-mo", "cpaco-motsp"] {
        let front = |files| {
            costs(&scratch.json(&format!("solve {files} -a {algorithm} --iterations 3"), 0))
        };
        assert_eq!(front("one.csv one.csv"), [[0.0, 0.0]]);
        assert_eq!(front("two.csv same.csv"), [[14.0, 0.0]]);
    }
    assert!(
        scratch
            .refusal("solve one.csv two.csv")
            .contains("the same cities")
    );
    assert!(
        scratch
            .refusal("solve two.csv same.csv --target 3")
            .contains("one objective")
    );
}

#[test]
fn failed_points_enter_no_front_and_a_flat_one_stagnates() {
    let scratch = Scratch::with(&[]);
    for algorithm in ["front", "paco-mofo", "nsga-ii"] {
        let solve = format!(
            "solve --variable x=-1..1 --variable n=2..2 -a {algorithm} --seed 1 --stagnation 20"
        );
        let report = scratch.json(&format!("{solve} --minimize sqrt(x) --maximize x"), 0);
        assert!(
            report["failures"].as_u64() > Some(0) && costs(&report).iter().all(|at| at[1] >= 0.0)
        );
        let report = scratch.json(&format!("{solve} --minimize 1 --minimize n"), 0);
        assert_eq!(
            (costs(&report), &report["stop"]),
            (vec![vec![1.0, 2.0]], &json!("stagnation"))
        );
    }
}

#[test]
fn a_written_front_reads_back_with_its_senses() {
    let scratch = Scratch::with(&[]);
    let solve = "solve --function mop3 --seed 1 --evaluations 2000 --plot front.svg -o";
    let negated = |point: &Vec<f64>| [-point[0], -point[1]];
    let front: Vec<_> = costs(&scratch.json(&format!("{solve} front.csv"), 0))
        .iter()
        .map(negated)
        .collect();
    scratch.run(&format!("{solve} front.json"), 0);
    let expected = hypervolume(&front, &[20.0, 30.0]).unwrap();
    let report = scratch.json(
        "indicator hypervolume front.csv front.json --reference -20,-30",
        0,
    );
    for value in report["values"].as_array().unwrap() {
        assert!((value.as_f64().unwrap() - expected).abs() < 1e-9);
    }
    assert!(
        read_to_string(scratch.open("front.svg"))
            .unwrap()
            .contains("max:f2")
    );
}

#[test]
fn each_indicator_by_hand() {
    let scratch = Scratch::with(&[
        ("front.csv", "1,2\n2,1\n2,1\n4,0\n"),
        ("goal.csv", "a,b\n1,1\n"),
        ("runs.dat", "1 3\n3 1\n\n2 2\n"),
        ("optima.csv", "x,max:f\n0,1\n0.01,1\n5,0.99999\n9,0.5\n"),
    ]);
    for (arguments, value) in [
        ("hypervolume front.csv --reference 3,3", json!(3.0)),
        (
            "hypervolume front.csv --reference 0,3 --maximize 1",
            json!(12.0),
        ),
        ("epsilon front.csv --reference-set goal.csv", json!(1.0)),
        (
            "epsilon runs.dat --reference-set goal.csv --multiplicative",
            json!([3.0, 2.0]),
        ),
        ("igd goal.csv --reference-set runs.dat", json!(0.0)),
        (
            "igd front.csv --reference-set goal.csv --classic",
            json!(1.0),
        ),
        (
            "attainment runs.dat --percentile 100",
            json!([[2.0, 3.0], [3.0, 2.0]]),
        ),
        (
            "peak-ratio optima.csv --count 4 --optimum 1 --radius 0.1",
            json!(0.5),
        ),
    ] {
        assert_eq!(
            scratch.json(&format!("indicator {arguments}"), 0)["value"],
            value,
            "{arguments}"
        );
    }
    let refusal = |arguments: &str| scratch.refusal(&format!("indicator {arguments}"));
    assert!(refusal("hypervolume front.csv --reference 3").contains("2 objectives"));
    assert!(
        refusal("epsilon front.csv --reference-set goal.csv --multiplicative").contains("additive")
    );
    assert!(refusal("attainment runs.dat -o runs.dat").contains("named twice"));
}

#[test]
fn an_edge_has_a_direction_if_any_objective_has() {
    let scratch = Scratch::with(&[
        ("one-way.csv", ",A,B,C\nA,0,1,2\nB,3,0,4\nC,5,6,0\n"),
        ("both-ways.csv", ",A,B,C\nA,0,1,2\nB,1,0,4\nC,2,4,0\n"),
    ]);
    let found = scratch.json(
        "solve one-way.csv both-ways.csv --forbid A B --iterations 3",
        0,
    );
    assert_eq!(
        found["solutions"][0]["solution"],
        serde_json::json!([1, 3, 2])
    );
}

#[test]
fn tours_that_are_all_infeasible_give_their_nearest_miss() {
    let scratch = Scratch::with(&[]);
    scratch.run("generate tsp --size 5 --seed 1 -o a.tsp", 0);
    scratch.run("generate tsp --size 5 --seed 2 -o b.tsp", 0);
    let forbidden = "--forbid 1 2 --forbid 1 3 --forbid 1 4";
    let line = format!("solve a.tsp b.tsp {forbidden} --iterations 3 -o f.csv --plot f.svg");
    let found = scratch.json(&line, 1);
    assert_eq!(found["feasible"], false);
    assert_eq!(found["nearest_miss"]["solution"][0], 1);
    let read = |name| std::fs::read_to_string(scratch.path(name)).unwrap();
    assert!(read("f.csv").contains(",false,") && read("f.svg").contains("nearest miss"));
}
