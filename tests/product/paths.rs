//! Where tours and paths start and end.

use paco::job::solve::{Instance, Settings, ToursTask};
use paco::problem::Tsp;
use paco::run::Budget;
use paco_opt::problem::generate;
use paco_opt::search::{permutation, tours};
use serde_json::json;

use crate::command::Scratch;
use crate::costs::orders;

const STOPS: &str = "name,x,y\nDepot,805,808\nAsh,515,286\nBirch,54,383\nCedar,408,45\n\
                     Dell,49,999\nElm,652,235\nFir,435,974\nGorse,898,844\n";

/// Symmetric and asymmetric paths with each kind of ends, with and without fixed edges at them.
fn paths(size: usize) -> Vec<Tsp> {
    let mut paths = Vec::new();
    for make in [generate::uniform_tsp, generate::asymmetric_tsp] {
        for (from, to) in [(Some(2), None), (None, Some(4)), (Some(2), Some(4))] {
            for fixed in [&[][..], &[(2, 0), (1, 4), (3, 5)]] {
                let tsp = make(size, 1).unwrap().with_ends(from, to).unwrap();
                paths.push(tsp.with_fixed_edges(fixed).unwrap());
            }
        }
    }
    paths
}

fn is_feasible(tsp: &Tsp, path: &[u32]) -> bool {
    let [from, to] = tsp.ends();
    let has = |&(a, b): &(u32, u32)| {
        (path.windows(2)).any(|leg| leg == [a, b] || tsp.is_symmetric() && leg == [b, a])
    };
    from.is_none_or(|from| path[0] == from)
        && to.is_none_or(|to| path.last() == Some(&to))
        && tsp.fixed_edges().iter().all(has)
}

fn optimum(tsp: &Tsp) -> i64 {
    let all = orders(tsp.size() as u32);
    let feasible = all.iter().filter(|path| is_feasible(tsp, path));
    feasible
        .map(|path| tsp.user_cost(path).unwrap().floor())
        .min()
        .unwrap()
}

fn settings(algorithm: &str, iterations: u64) -> Settings {
    Settings {
        algorithm: Some(algorithm.into()),
        budget: Budget::iterations(iterations),
        ..Settings::new(1)
    }
}

#[test]
fn the_default_finds_the_best_path_between_its_ends() {
    for tsp in paths(7) {
        let solved = Instance::new(tsp.clone()).solve(&settings("focused", 50));
        let best = solved.unwrap().best;
        assert!(is_feasible(&tsp, &best.solution), "{tsp:?}");
        assert_eq!(best.score.cost, optimum(&tsp).into(), "{tsp:?}");
    }
}

#[test]
fn every_algorithm_keeps_the_ends() {
    for tsp in paths(24) {
        for preset in permutation::Preset::ALL {
            for (method, start) in [
                ("none", None),
                (
                    "3-opt",
                    Some((0..24).collect::<Vec<_>>().try_into().unwrap()),
                ),
            ] {
                let instance = Instance {
                    start,
                    local_search: method.parse().ok(),
                    ..Instance::new(tsp.clone())
                };
                let best = instance.solve(&settings(preset.name, 2)).unwrap().best;
                assert!(is_feasible(&tsp, &best.solution), "{}", preset.name);
                assert_eq!(best.score.violations, 0);
            }
        }
        for preset in tours::Preset::ALL {
            let task = ToursTask::new(vec![tsp.clone(); 2]);
            let front = task.solve(&settings(preset.name, 2)).unwrap().front;
            assert!(is_feasible(&tsp, &front.solutions[0].solution));
        }
    }
}

#[cfg(feature = "sim")]
#[test]
fn the_engine_finds_the_best_path_between_its_ends() {
    let scratch = Scratch::with(&[("start.txt", "1 2 3 4 5 6 7")]);
    for (case, tsp) in paths(7).into_iter().enumerate() {
        let make =
            [generate::asymmetric_tsp, generate::uniform_tsp][usize::from(tsp.is_symmetric())];
        let closed = make(7, 1).unwrap().with_fixed_edges(tsp.fixed_edges());
        paco_opt::format::write_problem(scratch.path("a.tsp"), &closed.unwrap().into()).unwrap();
        let ends = ["from", "to"].into_iter().zip(tsp.ends());
        let ends = ends.filter_map(|(name, city)| Some(format!(" --{name} {}", city? + 1)));
        let ends: String = ends.collect();
        let on = if case % 5 == 0 { "" } else { " --on reference" };
        let run = format!("sim a.tsp --seed 1 --iterations 30 --start start.txt{on}{ends}");
        let report = scratch.json(&format!("{run} --local-search 3-opt"), 0);
        let path: Vec<u32> = serde_json::from_value(report["solution"].clone()).unwrap();
        assert!(is_feasible(
            &tsp,
            &Vec::from_iter(path.iter().map(|city| city - 1))
        ));
        assert_eq!(report["cost"], optimum(&tsp), "{run}");
    }
}

#[test]
fn a_route_starts_where_it_is_asked_to() {
    let scratch = Scratch::with(&[("stops.csv", STOPS)]);
    for (options, first, cost) in [
        ("-o route.csv", "Depot", 3064.21),
        ("-a mmas", "Depot", 3064.21),
        ("--from Elm --to Elm", "Elm", 3064.21),
        ("--from Depot", "Depot", 2482.777),
        ("--from 1 --to Cedar -o path.csv", "Depot", 2509.988),
    ] {
        let report = scratch.json(
            &format!("solve stops.csv --seed 3 --iterations 30 {options}"),
            0,
        );
        assert_eq!(report["names"][0], first);
        assert!((report["cost"].as_f64().unwrap() - cost).abs() < 0.005);
    }
    let route = std::fs::read_to_string(scratch.path("route.csv")).unwrap();
    assert!(route.starts_with("city,name,distance\n1,Depot,0\n"));
    scratch.run("eval stops.csv path.csv --from Depot --to Cedar", 0);
    let report = scratch.json("eval stops.csv path.csv --from Ash --to Cedar", 1);
    assert_eq!(report["start_missed"], json!(2));
    for (options, cause) in [
        ("--from Nowhere", "--from: no city"),
        ("--open --from Ash --to Ash", "both start and end"),
        (
            "--from Ash --to Elm --fix Ash Elm",
            "no path with these ends",
        ),
    ] {
        let message = scratch.refusal(&format!("solve stops.csv {options}"));
        assert!(message.contains(cause), "{message}");
    }
}

#[test]
fn a_schedule_keeps_the_ends() {
    let scratch = Scratch::with(&[
        ("stops.csv", STOPS),
        (
            "swap.toml",
            "[replace]\nfraction = 0.5\nevery = 1\nuntil = 9",
        ),
        ("drop.toml", "[[change]]\niteration = 2\nremove = [4]"),
    ]);
    let solve = "solve stops.csv --from Elm --to Cedar --iterations 12 --schedule";
    let report = scratch.json(&format!("{solve} swap.toml"), 0);
    assert_eq!([&report["names"][0], &report["names"][4]], ["Elm", "Cedar"]);
    let message = scratch.refusal(&format!("{solve} drop.toml"));
    assert!(message.contains("4 cannot be removed"), "{message}");
}
