//! The engine with tabu search against the reference, and the reference against the problem.

use std::ops::ControlFlow::Continue;

use paco::job::hardware::{Backend, EngineChoice};
use paco::problem::{Problem, Qap};
use paco::rule::Reference;
use paco_opt::problem::generate;
use proptest::prelude::*;
use serde_json::Value;

use crate::command::Scratch;
use crate::qap::{checked, engines, job, problems, refusal, scrambled, seeded};

fn tabu() -> EngineChoice {
    EngineChoice::default().with("search", "tabu")
}

fn tabu_engines() -> impl Strategy<Value = EngineChoice> {
    engines(&[
        ("search", "tabu"),
        ("swaps", "1 3 9"),
        ("tenure", "0 0.6 2 56"),
    ])
}

proptest! {
    #![proptest_config(seeded(48))]

    #[test]
    fn the_engine_follows_the_reference(problem in problems(), engine in tabu_engines(), seed: u64) {
        let mut job = job(problem, engine, 5);
        job.seed = seed;
        checked(&job);
    }
}

proptest! {
    #![proptest_config(seeded(256))]

    #[test]
    fn every_ant_has_its_true_cost(problem in problems(), seed: u64) {
        let instance = tabu().instance(&problem).unwrap();
        Reference::new(&instance, seed).iterate(|ant| {
            let (solution, cost) = instance.solution(&ant.solution).unwrap();
            assert_eq!(cost, problem.cost(&solution).unwrap());
            assert!(ant.solution.cost >> instance.needs().cost_bits == 0);
        });
    }
}

/// Two facilities have one swap, which goes from the lowest cost that fits to the highest.
#[test]
fn the_largest_effects_are_exact() {
    for largest in [1, 3, (1 << 24) - 1, (1 << 31) - 1] {
        let other = largest.min((1 << 16) - 1);
        let directed = Qap::new("", 2, vec![0, largest, 0, 0], vec![0, other, 0, 0]);
        let star = |entry| vec![0, entry, 0, entry, 0, 0, 0, 0, 0];
        for qap in [directed, Qap::new("", 3, star(largest), star(other))] {
            let solved = checked(&job(qap.unwrap().into(), tabu().with("ants", 6), 2));
            assert_eq!(solved.outcome.cost, 0);
        }
    }
}

#[test]
fn a_swap_takes_two_sweeps_and_a_few_cycles() {
    for size in [12, 64] {
        let problem = Problem::from(generate::uniform_qap(size, 1).unwrap());
        let cycles = |swaps: u32| {
            let engine = tabu().with("ants", 1).with("swaps", swaps);
            checked(&job(problem.clone(), engine, 1))
                .outcome
                .work
                .cycles
        };
        let (size, added) = (size as u64, cycles(2) - cycles(1));
        let expected = 2 * size + if size == 12 { 30 } else { 32 };
        assert_eq!(added, size * expected);
    }
}

#[test]
fn only_diagonals_that_both_vary_need_the_second_direction() {
    let is_directed = |diagonals: [[i64; 3]; 2]| {
        let [a, b] = diagonals.map(|[x, y, z]| vec![x, 1, 2, 1, y, 3, 2, 3, z]);
        let problem = Qap::new("", 3, a, b).unwrap().into();
        checked(&job(problem, tabu(), 2)).build.asymmetric
    };
    assert!(!is_directed([[1, 2, 3], [-4; 3]]));
    assert!(is_directed([[1, 2, 3], [0, 0, 9]]));
}

/// Such swaps cost nothing and are seldom tabu, so a search that made them would never climb.
#[test]
fn facilities_without_flows_do_not_stall_the_search() {
    let [real, all] = [8, 24].map(|size| generate::uniform_qap(size, 2).unwrap());
    let flow = |cell: usize| match (cell / 24, cell % 24) {
        (i @ ..8, j @ ..8) => real.a_row(i)[j],
        _ => 0,
    };
    let distances = (0..24).flat_map(|i| all.b_row(i)).copied().collect();
    let padded = Qap::new("", 24, (0..24 * 24).map(flow).collect(), distances).unwrap();
    let cost = |swaps: u32| {
        let engine = tabu().with("ants", 1).with("swaps", swaps);
        let solved =
            job(padded.clone().into(), engine, 1).run(Backend::Reference, &mut |_| Continue(()));
        solved.unwrap().outcome.cost
    };
    assert!(cost(100) < cost(1));
}

#[test]
fn what_it_cannot_hold_is_refused_with_a_way_out() {
    let message = refusal(scrambled(65, [1; 2], [true; 2]), tabu());
    assert!(message.contains("64 facilities, not 65") && message.contains("search=none"));
    let small = || scrambled(4, [4; 2], [true; 2]);
    assert!(refusal(small(), tabu().with("swaps", 0)).starts_with("swaps cannot be"));
    let plain = EngineChoice::default().with("swaps", 2);
    assert!(refusal(small(), plain).contains("a parameter of search=tabu"));
    let tour = generate::uniform_tsp(5, 1).unwrap().into();
    assert!(refusal(tour, tabu()).starts_with("search cannot be `tabu`"));
}

#[test]
fn checkpoints_starts_schedules_waveforms_and_studies_work() {
    let plan = "problems = ['plant.dat']\nseeds = 2\nbudget = { iterations = 2 }\n\
        [[algorithms]]\nname = 'engine'\nset = { search = ['none', 'tabu'] }\n";
    let changes = "[[change]]\niteration = 2\nremove = [3]\n";
    let scratch = Scratch::with(&[("plan.toml", plan), ("changes.toml", changes)]);
    scratch.run("generate qap --size 11 --seed 1 -o plant.dat", 0);
    scratch.run("solve plant.dat --seed 1 --iterations 1 -o start.sln", 0);
    let outcome = |result: Value| ["cost", "solution", "signature"].map(|key| result[key].clone());
    for (name, option) in [("a", "--start start.sln"), ("b", "--schedule changes.toml")] {
        let run = format!("sim plant.dat --set search=tabu --seed 1 {option} --iterations");
        let expected = scratch.json(&format!("{run} 5 --on reference"), 0);
        scratch.run(&format!("{run} 3 --checkpoint {name}.state"), 0);
        let resumed = scratch.json(&format!("{run} 5 --checkpoint {name}.state --lanes 3"), 0);
        assert_ne!(resumed["lane_cycles"]["searching"], 0);
        assert_eq!(outcome(resumed), outcome(expected), "{option}");
    }
    let foreign = scratch.refusal("sim plant.dat --seed 1 --checkpoint a.state");
    assert!(foreign.contains("it has search=tabu"), "{foreign}");
    scratch.run(
        "sim plant.dat --set search=tabu --cycles 900 --vcd cells.vcd",
        0,
    );
    let read = |name| std::fs::read_to_string(scratch.path(name)).unwrap();
    assert!(read("cells.vcd").contains("$scope module cell10 "));
    scratch.run("study plan.toml -o results", 0);
    assert_eq!(
        read("results/results.csv")
            .lines()
            .filter(|row| row.contains("tabu"))
            .count(),
        2
    );
}

#[test]
fn the_list_has_this_engines_own_defaults() {
    let listed = Scratch::with(&[]).run("list engine", 0).stdout;
    let listed = String::from_utf8(listed).unwrap();
    let (_, own) = listed.split_once("with search=tabu:").unwrap();
    let words = Vec::from_iter(own.split_whitespace());
    for default in [["ants", "2"], ["swaps", "5"], ["tenure", "0.6"]] {
        assert!(words.windows(2).any(|pair| pair == default), "{own}");
    }
}

#[test]
fn wide_entries_get_fewer_lanes_than_would_fit() {
    let engine = |bits: u32| {
        let build = "fpga build --set search=tabu --max-size 50 --set asymmetric=false";
        let options = format!("--set entry_bits={bits} --board ulx3s-85f --estimate");
        let printed = Scratch::with(&[])
            .run(&format!("{build} {options}"), 0)
            .stdout;
        String::from_utf8(printed).unwrap()
    };
    assert!(engine(4).contains("in 2 tabu lanes"));
    assert!(engine(14).contains("in 1 tabu lane"));
}
