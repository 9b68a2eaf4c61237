//! Reported costs are the user's own numbers, and precision that cannot tell tours apart is refused.

use paco::job::solve::{Instance, Settings};
use paco::problem::Tsp;
use paco::run::Budget;
use paco_opt::problem::Error;
use rand::{RngExt, SeedableRng};
use rand_xoshiro::Xoshiro256PlusPlus as Random;

use crate::command::Scratch;

/// Every order of `size` cities.
pub fn orders(size: u32) -> Vec<Vec<u32>> {
    (0..size).fold(vec![vec![]], |shorter, city| {
        let grow = |order: Vec<u32>| {
            (0..=order.len()).map(move |at| [&order[..at], &[city], &order[at..]].concat())
        };
        shorter.into_iter().flat_map(grow).collect()
    })
}

fn legs(tour: &[u32], length: &impl Fn(usize, usize) -> f64) -> Vec<f64> {
    let next = tour.iter().cycle().skip(1);
    let leg = |(&from, &to): (&u32, &u32)| length(from as usize, to as usize);
    tour.iter().zip(next).map(leg).collect()
}

/// By how much one tour is longer than another. Equal legs cancel first, however large they are.
fn excess(ours: &[f64], theirs: &[f64]) -> f64 {
    let negated = theirs.iter().map(|leg| -leg);
    let mut terms: Vec<_> = ours.iter().copied().chain(negated).collect();
    terms.sort_by(|a, b| b.abs().total_cmp(&a.abs()));
    terms.iter().sum()
}

/// Solves it, and checks the cost against `length`, and the tour against every other.
fn assert_optimal(tsp: Tsp, length: impl Fn(usize, usize) -> f64, seed: u64) {
    let settings = Settings {
        budget: Budget::iterations(40),
        ..Settings::new(seed)
    };
    let size = tsp.size() as u32;
    let solved = Instance::new(tsp).solve(&settings).unwrap();
    let (own, cost) = (legs(&solved.best.solution, &length), solved.best.score.cost);
    let sum: f64 = own.iter().sum();
    assert!((cost.real() - sum).abs() <= 2e-15 * sum, "seed {seed}");
    assert_eq!(solved.account.history.last().unwrap().cost, cost);
    for other in orders(size).iter().filter(|order| order[0] == 0) {
        let excess = excess(&own, &legs(other, &length));
        assert!(excess <= 1e-15 * sum, "seed {seed}: {excess} of {sum}");
    }
}

#[test]
fn matrices_of_mixed_magnitudes_get_their_optimum_or_a_refusal() {
    let (mut solved, mut refused) = (0, 0);
    for seed in 0..1500 {
        let random = &mut Random::seed_from_u64(seed);
        let size = random.random_range(4..=7_usize);
        let highest = [9, 20, 308][seed as usize % 3];
        let exponents = [(); 3].map(|()| random.random_range(-9..=highest));
        let (odd_share, digits) = (
            random.random_range(0.0..0.6),
            [0, 2, 16][seed as usize / 3 % 3],
        );
        let mut costs = vec![0.0; size * size];
        for (from, to) in (0..size * size).map(|cell| (cell / size, cell % size)) {
            let exponent = match random.random_bool(odd_share) {
                true => exponents[random.random_range(1..3_usize)],
                false => exponents[0],
            };
            let mantissa: f64 = random.random_range(1.0..if exponent == 308 { 1.4 } else { 9.9 });
            costs[from * size + to] = match seed % 2 == 0 && to < from {
                true => costs[to * size + from],
                false => format!("{mantissa:.digits$}e{exponent}").parse().unwrap(),
            };
        }
        match Tsp::from_real_matrix("", size, costs.clone()) {
            Ok(tsp) => {
                assert_optimal(tsp, |from, to| costs[from * size + to], seed);
                solved += 1;
            }
            Err(error) => {
                assert!(error.to_string().contains("`inf`"), "seed {seed}: {error}");
                refused += 1;
            }
        }
    }
    println!("{solved} solved, {refused} refused");
    assert!(solved > 600 && refused > 100, "{solved} and {refused}");
}

#[test]
fn a_far_point_gives_the_optimum_or_is_named() {
    for exponent in (0..20).chain([100, 308]) {
        let random = &mut Random::seed_from_u64(exponent);
        let mut points = [(); 7].map(|()| [random.random(), random.random(), 0.0]);
        points[2][0] = 10_f64.powi(exponent as i32);
        let length = |a: usize, b: usize| {
            f64::hypot(points[a][0] - points[b][0], points[a][1] - points[b][1])
        };
        match Tsp::from_real_points("", &points) {
            Ok(tsp) if exponent < 9 => assert_optimal(tsp, length, exponent),
            Err(Error::Outlier { city: 2 }) if exponent > 5 => {}
            other => panic!("1e{exponent}: {other:?}"),
        }
    }
}

#[test]
fn ordinary_data_are_not_refused() {
    let random = &mut Random::seed_from_u64(1);
    let mut places = |count: usize, origin: f64, spread: f64, copies: usize| {
        let mut points = Vec::new();
        for _ in 0..count {
            let centre = [(); 2].map(|()| origin + 1e3 * random.random::<f64>());
            for _ in 0..copies {
                let [x, y] = centre.map(|at| at + spread * random.random::<f64>());
                points.push([x, y, 0.0]);
            }
        }
        points
    };
    for points in [
        places(300, 0.0, 0.0, 1),
        places(30, 0.0, 0.0, 10),
        places(30, 5e6, 1e-3, 10),
        places(2, 0.0, 1e-2, 50),
        places(50, 1e15, 0.0, 1),
        places(1, 7.0, 0.0, 5),
    ] {
        let length = |a: usize, b: usize| {
            f64::hypot(points[a][0] - points[b][0], points[a][1] - points[b][1])
        };
        let tour: Vec<_> = (0..points.len() as u32).collect();
        let sum: f64 = legs(&tour, &length).iter().sum();
        let with_stand_ins = |a: usize, b: usize| match a.abs_diff(b) {
            7 | 11 => 1e9,
            _ => length(a, b),
        };
        for tsp in [
            Tsp::from_real_points("", &points),
            Tsp::from_fn("", points.len(), length),
            Tsp::from_fn("", points.len(), with_stand_ins),
        ] {
            let cost = tsp.unwrap().user_cost(&tour).unwrap().real();
            assert!((cost - sum).abs() <= 1e-14 * sum, "{cost} and {sum}");
        }
    }
}

const STAND_IN: &str =
    "0,1.5,9223372036854775807,4.5\n1.5,0,2.5,7.5\n9223372036854775807,2.5,0,3.5\n4.5,7.5,3.5,0\n";

#[test]
fn a_stand_in_changes_no_output() {
    let scratch = Scratch::with(&[
        ("m.csv", STAND_IN),
        (
            "far.csv",
            "0,1.5,1e30,1e30\n1.5,0,2.5,7.5\n1e30,2.5,0,3.5\n1e30,7.5,3.5,0\n",
        ),
        ("through.txt", "1 3 2 4"),
    ]);
    let solve = "solve m.csv --iterations 5 -o route.csv --history history.csv";
    assert_eq!(scratch.json(solve, 0)["cost"], 12.0);
    for file in ["route.csv", "history.csv"] {
        let text = std::fs::read_to_string(scratch.path(file)).unwrap();
        assert!(text.trim_end().ends_with(",12"), "{text}");
    }
    assert_eq!(scratch.json("eval m.csv route.csv", 0)["cost"], 12.0);
    let through = scratch.json("eval m.csv through.txt", 0);
    assert_eq!(through["cost"], 2_f64.powi(63));
    let front = scratch.json("solve m.csv m.csv --iterations 5", 0);
    assert_eq!(front["solutions"][0]["costs"][1], 12.0);
    for forced in ["solve far.csv", "solve m.csv --fix 1 3"] {
        let message = scratch.refusal(forced);
        assert!(message.contains("from 1 to 3") && message.contains("`inf`"));
    }
}

#[test]
fn a_schedules_numbers_count_in_full() {
    let change = |text| format!("[[change]]\niteration = 2\n{text}");
    let scratch = Scratch::with(&[
        (
            "m.csv",
            "0,1.5,9e4,4.5\n1.5,0,2.5,7.5\n9e4,2.5,0,3.5\n4.5,7.5,3.5,0\n",
        ),
        ("p.csv", "x,y\n0,0\n3,0\n3,4\n1e6,0\n"),
        (
            "set.toml",
            &change("cost = [{ from = 1, to = 2, value = 0.123456789012 }]"),
        ),
        (
            "add.toml",
            &change("add = [{ row = [0.123456789012, 9, 9, 1, 0] }]"),
        ),
        (
            "move.toml",
            &change("move = [{ city = 4, to = [1.23456789012, 0] }]"),
        ),
    ]);
    for (arguments, expected) in [
        ("m.csv --schedule set.toml", 10.623456789012),
        ("m.csv --schedule add.toml", 8.623456789012),
        ("p.csv --schedule move.toml", 12.0),
    ] {
        let report = scratch.json(&format!("solve {arguments} --iterations 9"), 0);
        let cost = report["cost"].as_f64().unwrap();
        assert!((cost - expected).abs() < 1e-14, "{arguments}: {cost}");
    }
}
