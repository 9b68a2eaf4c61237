//! The engine with 3-opt: equal to its reference ant by ant, true to the user's costs, and with all
//! that the engine without search has.

use std::ops::ControlFlow;

use paco::check::Traced;
use paco::host::serial::Emulated;
use paco::host::{Colony, Device, Driver, Error, Limits, Serial, Simulated};
use paco::job::hardware::{Backend, EngineChoice, Job};
use paco::problem::{Metric, Problem, Tsp, generate};
use paco::protocol::{Transfer, registers};
use paco::rule::{Instance, Reference, State};
use paco::run::Budget;
use rand::seq::IndexedRandom;
use rand::{RngExt, SeedableRng};
use rand_xoshiro::Xoshiro256PlusPlus as Random;
use serde_json::Value;

use crate::command::Scratch;

const SEARCH: &str = "--set search=3-opt --seed 1";

fn searching() -> EngineChoice {
    EngineChoice::default().with("search", "3-opt")
}

fn random_choice(random: &mut Random) -> EngineChoice {
    let options: [(&str, &[&str]); 11] = [
        ("lanes", &["1", "2", "3", "5", "7", "12", "13"]),
        ("share", &["2", "12", "12"]),
        ("members", &["1", "2", "2", "4"]),
        ("member_weight", &["1", "16", "1024"]),
        ("replacement", &["age", "quality", "age-probability"]),
        ("neighbours", &["1", "3", "6", "6", "9"]),
        ("eta_bits", &["1", "7"]),
        ("q0", &["0", "0", "0.5"]),
        ("restart", &["0", "0", "1"]),
        ("visited_word", &["false", "true"]),
        ("ants", &["1", "2", "12", "15"]),
    ];
    let with = |choice: EngineChoice, (name, values): (&str, &[&str])| {
        choice.with(name, values.choose(random).unwrap())
    };
    options.into_iter().fold(searching(), with)
}

/// Cities on a line, on a few spots, in the corners of the widest grid, at fractions, or anywhere.
fn random_problem(random: &mut Random, size: usize) -> Problem {
    let side = *[1, 3, 40, 5000, (1 << 24) - 1].choose(random).unwrap();
    let shape = random.random_range(0..6);
    let mut point = || {
        let [x, y] = [0; 2].map(|_| f64::from(random.random_range(0..=side)));
        match shape {
            0 => [x, x, 0.0],
            1 => [-7.0, y, 0.0],
            2 => [x % 2.0 * f64::from(side), y % 2.0 * f64::from(side), 0.0],
            3 => [x * 10.25, y * 10.5, 0.0],
            _ => [x, y, 0.0],
        }
    };
    let points = (0..size).map(|_| point()).collect();
    let metrics = [Metric::Euclidean, Metric::Ceiling, Metric::Att];
    let tsp = Tsp::from_coordinates("random", *metrics.choose(random).unwrap(), points);
    tsp.unwrap().into()
}

fn after(colony: &mut impl Colony, instance: &Instance, seed: u64) -> Result<State, Error> {
    colony.load(instance, seed)?;
    // A stop for stagnation drops the ants of the next iteration in the middle of their search.
    let limits = Limits {
        stagnation: 1,
        ..Limits::until(3)
    };
    colony.run(&limits, &mut |_| std::ops::ControlFlow::Continue(()))?;
    colony.run_to(5)?;
    colony.state()
}

#[test]
fn every_searched_ant_is_the_references() {
    for case in 0..crate::engine::cases() {
        let mut random = Random::seed_from_u64(case);
        let choice = random_choice(&mut random);
        let largest = *[1, 2, 3, 4, 5, 8, 9, 16, 17, 32, 50]
            .choose(&mut random)
            .unwrap();
        let sizes = [largest, random.random_range(1..=largest), largest];
        let instances =
            sizes.map(|size| choice.instance(&random_problem(&mut random, size)).unwrap());
        let needs = instances
            .iter()
            .map(Instance::needs)
            .reduce(|a, b| a.and(b));
        let mut engine = Traced::new(&choice.build(needs).unwrap(), None).unwrap();
        for instance in &instances {
            let (seed, before) = (random.random(), engine.compared());
            let state = after(&mut engine, instance, seed);
            let state = state.unwrap_or_else(|error| panic!("case {case}, {choice:?}: {error}"));
            let expected = after(&mut Reference::new(instance, seed), instance, seed);
            assert_eq!(state, expected.unwrap(), "case {case}");
            assert!(engine.compared() > before);
            // This fails unless the chip's lengths add up to the problem's own cost.
            instance.solution(&state.best.unwrap()).unwrap();
        }
    }
}

#[test]
fn a_board_gets_only_coordinates_and_takes_the_simulators_cycles() {
    let choice = searching().with("lanes", 3);
    let load = |size| {
        let problem = generate::uniform_tsp(size, 1).unwrap().into();
        let instance = choice.instance(&problem).unwrap();
        let general = EngineChoice {
            max_size: Some(256),
            ..choice.clone()
        };
        let build = general.build(Some(instance.needs())).unwrap();
        let line = Emulated::new(&build, paco::engine::MIN_CLOCKS_PER_BIT).unwrap();
        let mut board = Driver::connect(Serial::over(line, 1).unwrap()).unwrap();
        board.load(&instance, 1).unwrap();
        (board, instance)
    };
    let ((mut board, instance), (larger, _)) = (load(30), load(230));
    assert!(larger.device.traffic.sent - board.device.traffic.sent <= 8 * 200);
    let mut simulator = Driver::connect(Simulated::new(board.build()).unwrap()).unwrap();
    simulator.load(&instance, 1).unwrap();
    assert_eq!(board.run_to(3).unwrap(), simulator.run_to(3).unwrap());
    assert_eq!(board.state().unwrap(), simulator.state().unwrap());
}

/// A device that counts the cities that are read from it.
struct Counted(Simulated, usize);

impl Device for Counted {
    fn transfer(&mut self, batch: &[Transfer]) -> Result<Vec<u32>, Error> {
        let is_city = |transfer: &&Transfer| **transfer == Transfer::Read(data_address());
        self.1 += batch.iter().filter(is_city).count();
        self.0.transfer(batch)
    }

    fn wait(&mut self, cycles: u64) -> Result<(), Error> {
        self.0.wait(cycles)
    }
}

fn data_address() -> u32 {
    let data = registers::ALL.iter().find(|one| one.name == "TABLE_DATA");
    data.unwrap().address
}

#[test]
fn a_board_sends_back_only_the_best_tour_unless_there_is_a_checkpoint() {
    let folder = tempfile::tempdir().unwrap();
    let mut job = Job {
        engine: searching(),
        budget: Budget::iterations(4),
        ..Job::new(generate::uniform_tsp(30, 1).unwrap().into(), 1)
    };
    let go_on = &mut |_: &_| ControlFlow::Continue(());
    let expected = job.run(Backend::Simulator, go_on).unwrap();
    for (checkpoint, tours) in [(None, 1), (Some(folder.path().join("state")), 4)] {
        job.checkpoint = checkpoint;
        let device = Counted(Simulated::new(&expected.build).unwrap(), 0);
        let mut board = Driver::connect(device).unwrap();
        let found = job.run_on(&mut board, go_on).unwrap().outcome;
        assert_eq!(found.solution, expected.outcome.solution);
        assert_eq!(found.signature, expected.outcome.signature);
        assert_eq!(board.device.1, tours * 30);
    }
}

fn inputs() -> Scratch {
    let mut random = Random::seed_from_u64(1);
    let mut rows = |scale: f64| -> String {
        let mut number = || random.random_range(0.0..scale);
        (1..=30)
            .map(|k| format!("{k},{:.5},{:.5}\n", number(), number()))
            .collect()
    };
    let mut tsplib = |kind: &str, scale| {
        let cities = rows(scale).replace(',', " ");
        format!("DIMENSION: 30\nEDGE_WEIGHT_TYPE: {kind}\nNODE_COORD_SECTION\n{cities}")
    };
    let files = [
        ("fractions.tsp", tsplib("EUC_2D", 500.0)),
        ("geo.tsp", tsplib("GEO", 9.0)),
        ("manhattan.tsp", tsplib("MAN_2D", 500.0)),
        ("points.csv", format!("id,x,y\n{}", rows(0.01))),
        ("places.csv", format!("id,lat,lon\n{}", rows(20.0))),
        (
            "changes.toml",
            "[[change]]\niteration = 2\nremove = [3]\n".into(),
        ),
    ];
    let scratch = Scratch::with(&files.each_ref().map(|(name, text)| (*name, text.as_str())));
    scratch.run("generate tsp --size 30 --seed 1 -o whole.tsp", 0);
    scratch
}

#[test]
fn scaled_and_projected_cities_have_their_true_cost_and_target() {
    let scratch = inputs();
    for file in ["fractions.tsp", "geo.tsp", "points.csv", "places.csv"] {
        let best = scratch.json(&format!("solve {file} --seed 1 --iterations 30"), 0);
        let target = best["cost"].as_f64().unwrap() * 1.005;
        let run = format!("sim {file} {SEARCH} --lanes 2 --set ants=4 --iterations 200");
        let result = scratch.json(&format!("{run} --target {target} -o best.tour"), 0);
        assert_eq!(result["stop"], "target", "{file}");
        assert!(result["cost"].as_f64().unwrap() <= target);
        assert_eq!(
            result["cost"],
            scratch.json(&format!("eval {file} best.tour"), 0)["cost"]
        );

        // The history needs every better tour, so its last row is the first that meets the target.
        let watched = scratch.json(&format!("{run} --target {target} --history rows.csv"), 0);
        assert_eq!(watched["iterations"], result["iterations"]);
        let history = std::fs::read_to_string(scratch.path("rows.csv")).unwrap();
        let last = history.trim_end().rsplit(',').nth(1).unwrap();
        assert_eq!(last.parse().ok(), result["cost"].as_f64());
    }
}

#[test]
fn what_the_chip_cannot_measure_is_refused_with_a_way_out() {
    let scratch = inputs();
    scratch.run("generate tsp --size 9 --shape asymmetric -o one-way.tsp", 0);
    for problem in [
        "one-way.tsp",
        "manhattan.tsp",
        "whole.tsp --open",
        "whole.tsp --fix 1 2",
        "whole.tsp --forbid 1 2",
    ] {
        let message = scratch.refusal(&format!("sim {problem} {SEARCH}"));
        assert!(message.contains("search=none"), "{problem}: {message}");
    }
    let narrow = format!("sim whole.tsp {SEARCH} --iterations 1 --set entry_bits=8");
    assert!(scratch.refusal(&narrow).contains("grid_bits=7"));
    scratch.run(&format!("{narrow} --set grid_bits=7"), 0);
    let message = scratch.refusal(&format!("sim whole.tsp {SEARCH} --set cost_bits=12"));
    assert!(message.contains("cost_bits"), "{message}");
    assert!(
        scratch
            .refusal(&format!("sim {SEARCH} --set beta=2"))
            .contains("search=none")
    );
}

#[test]
fn checkpoints_starts_and_schedules_work_with_any_lanes() {
    let scratch = inputs();
    let outcome = |result: Value| ["cost", "solution", "signature"].map(|key| result[key].clone());
    scratch.run("solve whole.tsp --seed 1 --iterations 1 -o start.tour", 0);
    for (file, option) in [
        ("whole.tsp", "--start start.tour"),
        ("fractions.tsp", "--schedule changes.toml"),
    ] {
        let run = format!("sim {file} {SEARCH} --set ants=3 {option} --iterations");
        let expected = scratch.json(&format!("{run} 5 --on reference"), 0);
        scratch.run(&format!("{run} 3 --checkpoint {file}.state"), 0);
        let resumed = scratch.json(&format!("{run} 5 --checkpoint {file}.state --lanes 4"), 0);
        let shares = resumed["lane_cycles"].as_object().unwrap();
        assert!(
            ["constructing", "searching", "moving"]
                .iter()
                .all(|&name| shares[name] != 0)
        );
        assert_eq!(outcome(resumed), outcome(expected), "{option}");
    }
}

#[test]
fn a_study_compares_the_engines_with_and_without_search() {
    let scratch = inputs();
    let plan = "problems = ['whole.tsp']\nseeds = 2\nbudget = { iterations = 2 }\n\
        [[algorithms]]\nname = 'engine'\nset = { search = ['none', '3-opt'] }\n";
    std::fs::write(scratch.path("plan.toml"), plan).unwrap();
    scratch.run("study plan.toml -o results", 0);
    let results = std::fs::read_to_string(scratch.path("results/results.csv")).unwrap();
    assert_eq!(
        results.lines().filter(|row| row.contains("3-opt")).count(),
        2
    );
}
