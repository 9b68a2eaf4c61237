//! Antenna calibration and the allocation of components.

use std::io::read_to_string;

use paco::job::solve::{AllocationTask, AntennaTask, Settings};
use paco::measure::non_dominated;
use paco::problem::allocation::Network;
use paco::problem::antenna::Session;
use paco::run::Budget;
use paco_opt::problem::allocation;
use paco_opt::problem::antenna;

use crate::command::Scratch;
use crate::fronts::{assert_repeatable, costs};

const DOORS: &str = r#"
[[units]]
name = "front"
resources = { memory = 4 }

[[units]]
name = "=rear"
resources = { memory = 6 }

[[components]]
name = "lock"
needs = { memory = 5 }

[[components]]
name = "key"
needs = { memory = 3 }
"#;

fn settings(seed: u64, evaluations: u64) -> Settings {
    Settings {
        budget: Budget::evaluations(evaluations),
        ..Settings::new(seed)
    }
}

#[test]
fn the_default_calibration_equals_least_squares_and_finds_what_was_planted() {
    let synthetic = antenna::generate(5, 0.5, 11).unwrap();
    let task = AntennaTask {
        session: synthetic.session,
    };
    for formulation in ["separate", "relative", "full"] {
        let mut settings = settings(1, 100_000);
        settings
            .set
            .push(("formulation".into(), formulation.into()));
        let found = task.solve(&settings).unwrap();
        assert!(
            found.cost < 1.001 * found.least_squares_rms,
            "{formulation}"
        );
        for (at, planted) in found
            .corrections
            .iter()
            .zip(synthetic.planted[1..].concat())
        {
            assert!(
                (at.value.unwrap() - planted).abs() < 4.0 * at.error.unwrap(),
                "{at:?}"
            );
        }
    }
}

#[test]
fn a_narrowed_window_helps_and_a_moving_one_leaves_the_thesis_ranges() {
    let session = antenna::generate(2, 0.5, 5).unwrap().session;
    let excess = |offset: f64, set: [(&str, &str); 2]| {
        let mut observations = session.observations().to_vec();
        observations.iter_mut().for_each(|at| at.delay += offset);
        let session = Session::new(
            "",
            session.antennas().into(),
            session.bands().into(),
            observations,
        );
        let mut settings = settings(1, 100_000);
        settings.algorithm = Some("crowding".into());
        settings.set = set.map(|(name, value)| (name.into(), value.into())).into();
        let found = AntennaTask {
            session: session.unwrap(),
        }
        .solve(&settings)
        .unwrap();
        found.cost / found.least_squares_rms - 1.0
    };
    let plain = [("narrow", "false"), ("shifts", "0")];
    assert!(excess(0.0, [("narrow", "true"), ("shifts", "9")]) < excess(0.0, plain));
    assert!(excess(20.0, [("narrow", "false"), ("shifts", "9")]) < excess(20.0, plain) / 4.0);
}

#[test]
fn estimated_ranges_leave_the_fit_to_the_search_and_moving_them_reaches_the_optimum() {
    let scratch = Scratch::with(&[]);
    scratch.run("generate antenna --size 2 --seed 1 -o delays.csv", 0);
    let excess = |options: &str| {
        let solve =
            "solve delays.csv -a crowding --seed 1 --set selection=rank --set setting=greedy";
        let found = scratch.json(&format!("{solve} --set ranges=estimated {options}"), 0);
        found["cost"].as_f64().unwrap() / found["least_squares_rms"].as_f64().unwrap() - 1.0
    };
    let fixed = excess("--evaluations 20000");
    assert!(fixed < excess("--evaluations 500"));
    assert!(excess("--evaluations 20000 --set shifts=4") < fixed.min(0.01));
}

#[test]
fn a_calibration_from_file_to_files() {
    let scratch = Scratch::with(&[("bad.csv", "time,baseline,band,sx,sy,delay_ns\n")]);
    scratch.run("generate antenna --seed 1 -o delays.csv", 0);
    let exact = scratch.json(
        "solve delays.csv -a least-squares -o found.csv --plot fit.svg",
        0,
    );
    assert!((exact["cost"].as_f64().unwrap() - 0.5).abs() < 0.03);
    assert_eq!(
        read_to_string(scratch.open("found.csv"))
            .unwrap()
            .lines()
            .count(),
        29
    );
    assert!(
        read_to_string(scratch.open("fit.svg"))
            .unwrap()
            .contains("A1-A5")
    );
    assert_repeatable(&scratch, "delays.csv", "solution");
    let front = scratch.json(
        "solve delays.csv --set objectives=baselines --evaluations 500",
        0,
    );
    assert_eq!(costs(&front)[0].len(), 4);
    assert!(
        scratch
            .refusal("solve bad.csv")
            .contains("line 1: there is no column `sz`")
    );
    assert!(
        scratch
            .refusal("solve delays.csv --reference-antenna B")
            .contains("no antenna `B`")
    );
}

#[test]
fn the_front_of_a_small_network_is_the_true_one() {
    for seed in 1..=5 {
        let network = Network::new(allocation::generate(10, Some(3), seed).unwrap()).unwrap();
        let allocation = |code: u32| {
            (0..10)
                .map(|at| (code / 3_u32.pow(at) % 3) as u16)
                .collect::<Vec<_>>()
        };
        let outcomes = (0..3_u32.pow(10)).map(|code| network.evaluate(&allocation(code)));
        let feasible: Vec<_> = outcomes
            .filter(|at| at.is_feasible())
            .map(|at| at.costs.to_vec())
            .collect();
        let truth: Vec<_> = non_dominated(&feasible)
            .into_iter()
            .map(|at| feasible[at].clone())
            .collect();
        let solved = AllocationTask::new(network.clone())
            .solve(&settings(seed, 20_000))
            .unwrap();
        assert_eq!(solved.front.points(), truth, "{seed}");
        assert!(
            solved
                .front
                .solutions
                .iter()
                .all(|at| network.breaches(&at.solution.units).is_empty())
        );
    }
}

#[test]
fn the_papers_size_and_ten_times_that_are_feasible() {
    for components in [23, 230] {
        let network = Network::new(allocation::generate(components, None, 7).unwrap()).unwrap();
        let solved = AllocationTask::new(network)
            .solve(&settings(1, 20_000))
            .unwrap();
        assert!(solved.closest.is_none() && !solved.front.solutions.is_empty());
    }
}

#[test]
fn every_allocation_algorithm_repeats() {
    let scratch = Scratch::with(&[]);
    scratch.run(
        "generate allocation --size 9 --units 3 --seed 1 -o car.toml",
        0,
    );
    for algorithm in ["front", "aco", "saaco", "spea2", "sa-spea2"] {
        assert_repeatable(&scratch, &format!("car.toml -a {algorithm}"), "solutions");
    }
}

#[test]
fn allocations_are_named_and_so_are_their_faults() {
    let scratch = Scratch::with(&[
        ("doors.toml", DOORS),
        ("tight.toml", &DOORS.replace("memory = 6", "memory = 4.5")),
        ("typo.toml", &DOORS.replace("memory = 3", "memry = 3")),
    ]);
    let report = scratch.json("solve doors.toml --evaluations 200 -o front.csv", 0);
    assert_eq!(report["solutions"][0]["solution"]["lock"], "=rear");
    assert!(
        read_to_string(scratch.open("front.csv"))
            .unwrap()
            .contains("\n'=rear,front,0,0,0,0")
    );
    let failed = scratch.run("solve tight.toml --evaluations 200", 1);
    let printed = String::from_utf8(failed.stdout).unwrap();
    assert!(
        printed.contains("cost 0, busload 0, consumption 0, suppliers 0: lock="),
        "{printed}"
    );
    assert!(
        String::from_utf8(failed.stderr)
            .unwrap()
            .contains("unit `=rear` needs 5 of `memory`, and has 4.5")
    );
    assert!(
        scratch
            .refusal("solve typo.toml")
            .contains("line 14: component `key`: there is no resource `memry`")
    );
}
