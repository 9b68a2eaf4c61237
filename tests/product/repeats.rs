//! Repeated cities, tight clusters, long fixed edges, and set-up that can be stopped.

use std::cell::Cell;

use paco::job::solve::{Instance, Settings};
use paco::local::{Improver, Method};
use paco::problem::{Problem, Tsp};
use paco::run::Budget;
use paco_opt::problem::generate;
use rand::seq::SliceRandom;
use rand::{RngExt, SeedableRng};
use rand_xoshiro::Xoshiro256PlusPlus;

use crate::command::Scratch;

const SPACING: f64 = 100_000.0;
/// A grid of 6 by 8 has a tour of 48 shortest edges, and a path of 47.
const TOUR: f64 = 48.0 * SPACING;

/// The points of that grid, each up to 20 times and moved by up to `jitter`, shuffled.
fn grid(jitter: f64) -> Vec<[f64; 2]> {
    let (mut random, mut points) = (Xoshiro256PlusPlus::seed_from_u64(1), Vec::new());
    for place in 0..48 {
        for _ in 0..random.random_range(1..=20) {
            let moved = |step| f64::from(step) * SPACING + jitter * random.random::<f64>();
            points.push([place / 8, place % 8].map(moved));
        }
    }
    points.shuffle(&mut random);
    points
}

/// The cost of the default's tour, which must be feasible.
fn solved(tsp: &Tsp, seed: u64, iterations: u64) -> f64 {
    let mut settings = Settings::new(seed);
    settings.budget = Budget::iterations(iterations);
    let best = Instance::new(tsp.clone()).solve(&settings).unwrap().best;
    assert_eq!(best.score.violations, 0);
    best.score.cost.real()
}

#[test]
fn repeats_cost_nothing_in_any_kind_of_tour() {
    let points = grid(0.0);
    let plane = Tsp::from_points("", &points).unwrap();
    let real: Vec<_> = points.iter().map(|&[x, y]| [x, y, 0.0]).collect();
    let matrix = |slope: f64| {
        let climb = |from: usize, to: usize| slope * (points[to][0] - points[from][0]);
        let cost = |from, to| plane.distance(from, to) as f64 + climb(from, to);
        Tsp::from_fn("", points.len(), cost).unwrap()
    };
    let at = |place: [f64; 2]| points.iter().position(|&point| point == place).unwrap() as u32;
    let corner = [(at([0.0; 2]), at([0.0, SPACING]))];
    let middle = [(at([2.0 * SPACING; 2]), at([3.0 * SPACING; 2]))];
    for (kind, tsp, best) in [
        ("plane", plane.clone(), TOUR),
        ("real", Tsp::from_real_points("", &real).unwrap(), TOUR),
        ("matrix", matrix(0.0), TOUR),
        ("asymmetric", matrix(0.5), TOUR),
        ("open", plane.clone().open().unwrap(), TOUR - SPACING),
        (
            "fixed",
            plane.clone().with_fixed_edges(&corner).unwrap(),
            TOUR,
        ),
        (
            "forbidden",
            plane.clone().with_forbidden_edges(&middle).unwrap(),
            TOUR,
        ),
    ] {
        for seed in 1..=2 {
            assert_eq!(solved(&tsp, seed, 20), best, "{kind}, seed {seed}");
        }
    }
}

#[test]
fn tight_clusters_are_visited_in_the_best_order() {
    // Any other order has a diagonal, which adds 0.8%.
    let tsp = Tsp::from_points("", &grid(50.0)).unwrap();
    for seed in 1..=3 {
        assert!(solved(&tsp, seed, 20) < 1.004 * TOUR, "seed {seed}");
    }
}

#[test]
fn a_repeat_is_passed_twice_where_that_is_shorter() {
    // Seven spokes, and their hub seven times. Only the way through the hub is short.
    let cost = |from: usize, to: usize| [0.0, 1.0, 100.0][from / 7 + to / 7];
    assert_eq!(solved(&Tsp::from_fn("", 14, cost).unwrap(), 1, 50), 14.0);
}

#[test]
fn a_local_search_orders_repeated_cities() {
    let tsp = Tsp::from_points("", &grid(0.0)).unwrap();
    for method in [Method::TwoOptOrOpt, Method::LinKernighan] {
        let mut tour: Vec<_> = (0..tsp.size() as u32).collect();
        let mut improver = Improver::new(&tsp.clone().into(), method).unwrap();
        improver.improve(&mut tour).unwrap();
        assert_eq!(tour[0], 0);
        assert!(
            tsp.user_cost(&tour).unwrap().real() < 1.06 * TOUR,
            "{method}"
        );
    }
}

#[test]
fn a_run_on_repeated_places_resumes_as_if_it_had_gone_on() {
    let row = |[x, y]: [f64; 2]| format!("{},{}\n", 52.0 + x / 1e7, 13.0 + y / 1e7);
    for jitter in [0.0, 50.0] {
        let rows: String = grid(jitter).into_iter().map(row).collect();
        let scratch = Scratch::with(&[("a.csv", &format!("lat,lon\n{rows}"))]);
        let run = |more: &str| scratch.json(&format!("solve a.csv --seed 1 {more}"), 0);
        run("--iterations 2 --checkpoint saved");
        let resumed = run("--iterations 6 --checkpoint saved --threads 2");
        let whole = run("--iterations 6 --threads 1");
        assert!(whole["solution"].is_array());
        assert_eq!(resumed["solution"], whole["solution"]);
    }
}

#[test]
fn a_large_tour_keeps_its_long_fixed_edges() {
    let tsp = generate::clustered_tsp(6000, 1).unwrap();
    let fixed: Vec<_> = (0..60).map(|city| (city, city + 3000)).collect();
    let length = |&(from, to): &(u32, u32)| tsp.distance(from as usize, to as usize) as f64;
    let bound = solved(&tsp, 1, 1) + fixed.iter().map(length).sum::<f64>();
    let bound_tsp = tsp.clone().with_fixed_edges(&fixed).unwrap();
    assert!(solved(&bound_tsp, 1, 1) < 1.1 * bound);
}

#[test]
fn a_search_that_is_stopped_in_its_set_up_changes_nothing_and_works_later() {
    let tour = Problem::from(generate::clustered_tsp(1000, 1).unwrap());
    let assignment = Problem::from(generate::uniform_qap(260, 1).unwrap());
    for (problem, method, patience) in [
        (&tour, Method::LinKernighan, 3),
        (&tour, Method::LinKernighan, 40),
        (&tour, Method::LinKernighan, 80),
        (&tour, Method::TwoOpt, 25),
        (&assignment, Method::Tabu, 3),
    ] {
        let mut improver = Improver::new(problem, method).unwrap();
        let start: Vec<_> = (0..problem.size() as u32).collect();
        let (mut solution, asked) = (start.clone(), Cell::new(0));
        improver
            .improve_until(&mut solution, &|| {
                asked.replace(asked.get() + 1) >= patience
            })
            .unwrap();
        assert_eq!(solution, start, "{method} {patience}");
        if method != Method::Tabu {
            let mut fresh = start;
            improver.improve(&mut solution).unwrap();
            Improver::new(problem, method)
                .unwrap()
                .improve(&mut fresh)
                .unwrap();
            assert_eq!(solution, fresh);
        }
    }
}
