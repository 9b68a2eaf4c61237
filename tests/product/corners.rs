//! Every allowed combination of an engine's parameters gives hardware, and the reference's result.

use std::ops::ControlFlow::Continue;

use paco::engine;
use paco::host::{Colony, Driver, Limits, Simulated};
use paco::job::hardware::EngineChoice;
use paco::problem::Problem;
use paco::rule::{Build, Kind, Needs, Reference, Replacement, Settings};
use paco_opt::problem::generate;
use paco_rtl::rtl::verilog;
use rand::seq::IndexedRandom;
use rand::{RngExt, SeedableRng};
use rand_xoshiro::Xoshiro256PlusPlus as Random;

/// Runs with frequent looks, so that the watchdog sees every pause of a sound engine.
fn assert_runs(problem: Problem, settings: &str) {
    let pairs = settings.split(' ').filter_map(|pair| pair.split_once('='));
    let choice = pairs.fold(EngineChoice::default(), |c, (name, value)| {
        c.with(name, value)
    });
    let instance = choice.instance(&problem).unwrap();
    let build = choice.build(Some(instance.needs())).unwrap();
    let mut engine = Driver::connect(Simulated::new(&build).unwrap()).unwrap();
    engine.load(&instance, 1).unwrap();
    let limits = Limits {
        watch_closely: true,
        ..Limits::until(3)
    };
    engine.run(&limits, &mut |_| Continue(())).unwrap();
    let mut reference = Reference::new(&instance, 1);
    reference.run_to(3).unwrap();
    let states = (engine.state().unwrap(), Colony::state(&mut reference));
    assert_eq!(states.0, states.1.unwrap(), "{settings}");
}

#[test]
fn all_lanes_can_share_one_copy_of_the_tables() {
    let settings = "lanes=64 share=64 ants=70 neighbours=1";
    assert_runs(generate::uniform_tsp(12, 1).unwrap().into(), settings);
    let settings = "lanes=64 share=64 ants=70";
    assert_runs(generate::uniform_qap(4, 1).unwrap().into(), settings);
}

#[test]
fn the_slowest_engines_are_not_taken_for_broken_ones() {
    for settings in [
        "ants=1 members=1 neighbours=1 depth=0",
        "ants=1 members=8 replacement=age-probability restart=1 neighbours=1 depth=0",
        "ants=40 lanes=3 share=3 members=1 neighbours=1",
    ] {
        assert_runs(generate::clustered_tsp(300, 1).unwrap().into(), settings);
    }
    assert_runs(generate::uniform_qap(24, 1).unwrap().into(), "ants=2");
}

#[test]
fn the_ends_of_every_range_can_be_described() {
    let cases = std::env::var("PACO_CASES").map_or(40, |count| count.parse().unwrap());
    let mut failures = Vec::new();
    for seed in 0..cases {
        let random = &mut Random::seed_from_u64(seed);
        let kind = *[Kind::Tsp, Kind::Qap].choose(random).unwrap();
        let replacement = *Replacement::ALL.choose(random).unwrap();
        let flags: [bool; 4] = random.random();
        let mut pick = |values: &[u32]| *values.choose(random).unwrap();
        let size = pick(&[1, 2, 3, 4, 5, 63, 64, 65, 255, 256, 1025, 4095, 4096]);
        let needs = Needs::general(kind, size.min(kind.max_size()), None).unwrap();
        let mut build = Build::new(needs, &Settings::new(kind)).unwrap();
        build.lanes = pick(&[1, 1, 2, 3, 33, 63, 64]);
        build.share = pick(&[1, 2, 32, 63, 64]).min(build.lanes);
        build.entry_bits = pick(&[1, 2, 16, 31, 31 + u32::from(kind == Kind::Tsp)]);
        build.cost_bits = pick(&[1, 17, 33, 48]).max(build.entry_bits);
        let wiring = &mut build.wiring;
        [
            build.asymmetric,
            build.greedy,
            build.visited_word,
            wiring.elite,
        ] = flags;
        wiring.replacement = replacement;
        wiring.members = pick(&[1, 2, 7, 8]);
        wiring.member_weight = pick(&[1, 3, 1024]);
        wiring.elite_weight = pick(&[1, 3, 1024]);
        if kind == Kind::Tsp {
            wiring.neighbours = pick(&[1, 2, 15, 16]);
            wiring.eta_bits = pick(&[1, 8]);
            wiring.depth = pick(&[0, 1, 17, 4095]).min(build.size - 1);
        }
        match engine::top(&build) {
            Ok(top) => assert!(verilog::print(&top, "paco").is_ok()),
            Err(error) => failures.push(format!("{error}: {build:?}")),
        }
    }
    assert!(failures.is_empty(), "{}", failures.join("\n"));
}
