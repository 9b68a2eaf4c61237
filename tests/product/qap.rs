//! The QAP engine against the reference, and the reference against the problem itself.

use std::ops::ControlFlow::Continue;

use paco::check::{Difference, Traced};
use paco::host::Colony;
use paco::job::hardware::{Against, Backend, EngineChoice, EngineSolved, Job};
use paco::problem::{Problem, Qap};
use paco::rule::{Build, Instance, Kind, Reference, Settings};
use paco::run::Budget;
use proptest::collection::vec;
use proptest::prelude::*;
use proptest::sample::select;
use proptest::test_runner::RngSeed;

const SEARCHES: [&str; 2] = ["none", "tabu"];

/// The instance whose assignment 2 3 1 costs 79, and its inverse 98.
fn by_hand() -> Problem {
    let flows = vec![0, 1, 2, 3, 0, 4, 5, 6, 0];
    let qap = Qap::new("", 3, flows, vec![0, 7, 1, 2, 0, 9, 4, 3, 0]);
    qap.unwrap().into()
}

/// Entries below `2^bits`, with a diagonal.
pub fn scrambled(size: usize, bits: [u32; 2], symmetric: [bool; 2]) -> Problem {
    let [a, b] = [0, 1].map(|which| {
        let hash = |cell: usize| {
            let mixed = (cell as u64 + 1000 * which as u64 + 1).wrapping_mul(0x9e37_79b9_7f4a_7c15);
            ((mixed ^ mixed >> 29).wrapping_mul(0xbf58_476d_1ce4_e5b9) >> (64 - bits[which])) as i64
        };
        let entries = (0..size * size).map(hash).collect();
        mirrored(size, entries, symmetric[which])
    });
    Qap::new("", size, a, b).unwrap().into()
}

fn mirrored(size: usize, entries: Vec<i64>, symmetric: bool) -> Vec<i64> {
    let source = |cell: usize| match symmetric {
        true => cell.min(cell % size * size + cell / size),
        false => cell,
    };
    (0..size * size).map(|cell| entries[source(cell)]).collect()
}

fn matrix(size: usize, largest: i64) -> impl Strategy<Value = Vec<i64>> {
    let ranges = vec![0..=1, 0..=9, -9..=9, 0..=largest, -largest..=0];
    let entries = select(ranges).prop_flat_map(move |range| vec(range, size * size));
    (entries, any::<[bool; 2]>()).prop_map(move |(mut entries, [symmetric, has_diagonal])| {
        let diagonal = entries.iter_mut().step_by(size + 1);
        diagonal.for_each(|entry| *entry *= i64::from(has_diagonal));
        mirrored(size, entries, symmetric)
    })
}

pub fn problems() -> impl Strategy<Value = Problem> {
    (1..=10usize).prop_flat_map(|size| {
        let matrices = (matrix(size, 65_535), matrix(size, 1 << 24));
        matrices.prop_map(move |(a, b)| Qap::new("", size, a, b).unwrap().into())
    })
}

/// Engines with any of the usual parameters, and any values of those in `more`.
pub fn engines(
    more: &[(&'static str, &'static str)],
) -> impl Strategy<Value = EngineChoice> + use<> {
    let options = [
        ("lanes", "1 2 3 5"),
        ("share", "1 2 4"),
        ("ants", "1 2 3 7"),
        ("members", "1 2 3 8"),
        ("elite", "on off"),
        ("replacement", "age quality probability age-probability"),
        ("member_weight", "1 16 80 1024"),
        ("elite_weight", "1 80 1024"),
        ("q0", "0 0 0.4 1"),
        ("restart", "0 1 3"),
    ];
    let settings = options.iter().chain(more).map(|&(name, values)| {
        let values: Vec<_> = values.split(' ').collect();
        select(values).prop_map(move |value| (name.to_owned(), value.to_owned()))
    });
    Vec::from_iter(settings).prop_map(|set| EngineChoice {
        set,
        ..EngineChoice::default()
    })
}

pub fn job(problem: Problem, engine: EngineChoice, iterations: u64) -> Job {
    Job {
        engine,
        budget: Budget::iterations(iterations),
        ..Job::new(problem, 7)
    }
}

/// A run in which every item, cost and state was the reference's.
#[track_caller]
pub fn checked(job: &Job) -> EngineSolved {
    let verdict = job.check(Against::Reference, &mut |_| Continue(()));
    verdict.unwrap().finding.unwrap()
}

pub fn refusal(problem: Problem, engine: EngineChoice) -> String {
    let refused = job(problem, engine, 1).run(Backend::Reference, &mut |_| Continue(()));
    refused.unwrap_err().to_string()
}

pub fn seeded(cases: u32) -> ProptestConfig {
    ProptestConfig {
        cases,
        rng_seed: RngSeed::Fixed(3),
        failure_persistence: None,
        max_shrink_iters: 50,
        ..ProptestConfig::default()
    }
}

proptest! {
    #![proptest_config(seeded(48))]

    #[test]
    fn the_engine_follows_the_reference(problem in problems(), engine in engines(&[]), seed: u64) {
        checked(&Job { seed, ..job(problem, engine, 12) });
    }
}

proptest! {
    #![proptest_config(seeded(256))]

    #[test]
    fn every_ant_has_its_true_cost_and_no_exchange_helps_it(problem in problems(), seed: u64) {
        let instance = Instance::new(&problem, &Settings::new(Kind::Qap).parameters).unwrap();
        Reference::new(&instance, seed).iterate(|ant| {
            let (solution, cost) = instance.solution(&ant.solution).unwrap();
            assert_eq!(cost, problem.cost(&solution).unwrap());
            assert!(ant.solution.cost >> instance.needs().cost_bits == 0);
            assert!(ant.solution.cost < instance.target_bound(cost));
            assert!(ant.solution.cost >= instance.target_bound(cost - 1));
            for (r, s) in (0..solution.len()).flat_map(|s| (0..s).map(move |r| (r, s))) {
                let mut exchanged = solution.clone();
                exchanged.swap(r, s);
                assert!(problem.cost(&exchanged).unwrap() >= cost);
            }
        });
    }
}

#[test]
fn a_solution_gives_each_facility_its_location() {
    let instance = Instance::new(&by_hand(), &Settings::new(Kind::Qap).parameters).unwrap();
    let cost = |solution| instance.member(solution).unwrap().cost;
    assert_eq!((cost(&[1, 2, 0]), cost(&[2, 0, 1])), (79, 98));
    let outcome = checked(&job(by_hand(), EngineChoice::default(), 2)).outcome;
    let all = [
        [0, 1, 2],
        [0, 2, 1],
        [1, 0, 2],
        [1, 2, 0],
        [2, 0, 1],
        [2, 1, 0],
    ];
    let best = all
        .iter()
        .min_by_key(|p| by_hand().cost(*p).unwrap())
        .unwrap();
    assert_eq!(*outcome.solution, *best);
}

#[test]
fn the_widest_entries_and_costs_are_exact() {
    SEARCHES.into_iter().for_each(is_exact_when_widest);
}

fn is_exact_when_widest(search: &str) {
    for (bits, symmetric) in [
        ([31, 12], [false; 2]),
        ([12, 31], [true, false]),
        ([21, 22], [true; 2]),
    ] {
        let report = checked(&job(
            scrambled(7, bits, symmetric),
            EngineChoice::default().with("search", search),
            3,
        ));
        assert!(report.outcome.cost > 1 << 44);
    }
}

#[test]
fn one_engine_runs_any_instance_that_fits_it() {
    SEARCHES.into_iter().for_each(runs_any_instance);
}

fn runs_any_instance(search: &str) {
    let engine = EngineChoice {
        max_size: Some(17),
        ..EngineChoice::default()
            .with("search", search)
            .with("lanes", 2)
            .with("ants", 3)
    };
    let build = engine.build(Some(needs(&by_hand()))).unwrap();
    let parameters = engine.settings(Some(Kind::Qap)).unwrap().parameters;
    let mut traced = Traced::new(&build, None).unwrap();
    let kinds = [
        (17, [false; 2]),
        (1, [true; 2]),
        (16, [true, false]),
        (2, [false; 2]),
        (9, [true; 2]),
    ];
    for (size, symmetric) in kinds {
        let instance = Instance::new(&scrambled(size, [16; 2], symmetric), &parameters).unwrap();
        traced.load(&instance, 5).unwrap();
        // A stop for stagnation drops the ants of the next iteration in the middle of their work.
        for stagnation in [1, 2] {
            let limits = paco::host::Limits {
                stagnation,
                ..paco::host::Limits::until(8)
            };
            traced.run(&limits, &mut |_| Continue(())).unwrap();
            assert!(traced.state().unwrap().best.is_some());
        }
    }
}

fn needs(problem: &Problem) -> paco::rule::Needs {
    let parameters = Settings::new(Kind::Qap).parameters;
    Instance::new(problem, &parameters).unwrap().needs()
}

#[test]
fn one_asymmetric_matrix_is_folded_if_that_fits_the_usual_width() {
    let shape = |bits, symmetric| {
        let needs = needs(&scrambled(12, bits, symmetric));
        (needs.asymmetric, needs.entry_bits)
    };
    assert_eq!(shape([8, 8], [true, false]), (false, 9));
    assert_eq!(shape([8, 20], [false, true]), (false, 20));
    assert_eq!(shape([8, 16], [true, false]), (true, 16));
    assert_eq!(shape([8, 8], [false, false]), (true, 8));
}

#[test]
fn lanes_change_the_cycles_and_nothing_else() {
    let run = |lanes: u32| {
        let engine = EngineChoice::default().with("lanes", lanes);
        checked(&job(scrambled(9, [8; 2], [true; 2]), engine, 6)).outcome
    };
    let (one, eight) = (run(1), run(8));
    assert_eq!(
        (one.signature, &one.solution),
        (eight.signature, &eight.solution)
    );
    assert!(eight.work.cycles * 6 < one.work.cycles);
}

#[test]
fn a_wrong_entry_in_a_lane_is_found() {
    let settings = Settings::new(Kind::Qap);
    let instance = Instance::new(&scrambled(6, [8; 2], [true; 2]), &settings.parameters).unwrap();
    let mut traced = Traced::new(&Build::new(instance.needs(), &settings).unwrap(), None).unwrap();
    traced.load(&instance, 1).unwrap();
    let simulator = traced.simulator();
    let flows = simulator
        .memories()
        .find(|(path, _)| path.ends_with(".flows"));
    let flows = flows.unwrap().1;
    simulator.write_memory(flows, 0, [0u64]).unwrap();
    assert!(Difference::behind(&traced.run_to(1).unwrap_err()).is_some());
}

#[test]
fn what_no_engine_can_do_is_refused_with_its_cause() {
    let plain = EngineChoice::default;
    let sized = |size, bits| scrambled(size, bits, [true; 2]);
    assert!(refusal(sized(257, [1; 2]), plain()).contains("1 to 256 facilities, not 257"));
    assert!(refusal(sized(4, [33, 1]), plain()).contains("widest entry, 31 bits"));
    assert!(refusal(sized(4, [26, 26]), plain()).contains("widest cost, 48 bits"));
    assert!(refusal(by_hand(), plain().with("beta", 2)).contains("beta is a parameter of tours"));
    assert!(refusal(by_hand(), plain().with("entry_bits", 2)).contains("entry_bits=2"));
    assert!(refusal(by_hand(), plain().with("asymmetric", "no")).contains("asymmetric=true"));
}
