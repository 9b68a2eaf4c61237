//! Islands for functions and for every kind of front.

use serde_json::Value;

use crate::command::Scratch;
use crate::fronts::{assert_repeatable, costs};

const THREE: &str = "--set islands=3 --set migration=4";

/// A run of each algorithm, and the key of its result.
fn runs() -> Vec<(String, &'static str)> {
    let kinds: [(_, &[_], _); 5] = [
        (
            "--function rastrigin --dimensions 3",
            &[
                "cma-es",
                "acocd",
                "crowding --set horizon=3000",
                "sharing --set horizon=3000",
                "crowding-ga --set members=20",
                "window --set narrow=false --set period=1400 --set inner=acocd",
            ],
            "solution",
        ),
        ("--function foxholes --optima", &["peaks"], "solutions"),
        (
            "--function tnk",
            &[
                "front",
                "paco-mofo --set horizon=3000",
                "nsga-ii --set members=20",
            ],
            "solutions",
        ),
        (
            "a.tsp b.tsp --local-search none",
            &["front", "paco-mo", "cpaco-motsp"],
            "solutions",
        ),
        ("car.toml", &["front", "saaco", "spea2"], "solutions"),
    ];
    let runs = kinds.into_iter().flat_map(|(problem, names, key)| {
        (names.iter()).map(move |name| (format!("{problem} -a {name}"), key))
    });
    runs.collect()
}

fn scratch() -> Scratch {
    let scratch = Scratch::with(&[]);
    scratch.run("generate tsp --size 20 --seed 1 -o a.tsp", 0);
    scratch.run("generate tsp --size 20 --seed 2 -o b.tsp", 0);
    scratch.run("generate allocation --size 14 --seed 1 -o car.toml", 0);
    scratch
}

fn solve(scratch: &Scratch, run: &str) -> Value {
    scratch.json(&format!("solve {run} --seed 3 --evaluations 3000"), 0)
}

#[test]
fn migrants_count_and_threads_and_checkpoints_do_not() {
    let scratch = scratch();
    for (run, key) in runs() {
        let joined = assert_repeatable(&scratch, &format!("{run} {THREE}"), key);
        let apart = solve(&scratch, &format!("{run} {THREE} --set migration=1e9"));
        assert_ne!(joined[key], apart[key], "{run}");
    }
}

#[test]
fn one_island_is_the_algorithm_itself() {
    let scratch = scratch();
    for (run, key) in runs() {
        let one = format!("{run} --set islands=1 --set migration=1");
        let [one, plain] = [&one, &run].map(|run| solve(&scratch, run));
        assert_eq!(one[key], plain[key], "{run}");
    }
}

#[test]
fn islands_report_each_optimum_once() {
    let run = format!("solve --function himmelblau --optima --seed 1 --evaluations 30000 {THREE}");
    let report = Scratch::with(&[]).json(&run, 0);
    let optima = report["solutions"].as_array().unwrap();
    assert_eq!(optima.len(), 4, "{optima:?}");
}

#[test]
fn the_front_of_all_islands_advances_and_stagnates() {
    let run = format!("solve --function zdt1 --seed 1 --stagnation 30 --set members=20 {THREE}");
    let report = Scratch::with(&[]).json(&run, 0);
    assert!(report["stop"] == "stagnation" && report["iterations"].as_u64() > Some(60));
    let front = costs(&report);
    assert!((21..=60).contains(&front.len()), "{}", front.len());
    assert_eq!(paco::measure::non_dominated(&front).len(), front.len());
}

#[test]
fn steps_shrink_over_the_evaluations_of_all_islands() {
    let run = format!("solve --function branin -a crowding --iterations 10 {THREE}");
    let report = Scratch::with(&[]).json(&run, 0);
    assert_eq!(report["evaluations"], 1500);
    assert_eq!(report["parameters"]["horizon"], 1500);
}

#[test]
fn islands_that_are_too_large_together_are_refused() {
    let scratch = Scratch::with(&[]);
    scratch.run("generate tsp --size 1000 --seed 1 -o a.tsp", 0);
    for (run, cause) in [
        ("a.tsp a.tsp", "islands can be at most 134"),
        (
            "--function sphere --dimensions 1000 -a crowding --set members=1000",
            "that many islands, members can be at most 524",
        ),
    ] {
        let message = scratch.refusal(&format!("solve {run} --set islands=256"));
        assert!(message.contains(cause), "{message}");
    }
}
