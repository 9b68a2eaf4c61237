use super::*;
use crate::problem::samples::{self, cases, permutation};
use crate::problem::{Tsp, check_permutation, generate};

const FOR_TOURS: [Method; 5] = [
    Method::TwoOpt,
    Method::OrOpt,
    Method::TwoOptOrOpt,
    Method::ThreeOpt,
    Method::LinKernighan,
];

fn standing(problem: &Problem, solution: &[u32]) -> (usize, i64) {
    (
        problem.unchecked_violations(solution).count(),
        problem.unchecked_cost(solution),
    )
}

/// Don't-look bits may pass over a move, so repeats until a call changes nothing.
fn settle(improver: &mut Improver, problem: &Problem, solution: &mut [u32]) {
    loop {
        let before = solution.to_vec();
        improver.improve(solution).unwrap();
        check_permutation(solution, problem.size()).unwrap();
        if before == solution {
            return;
        }
        assert!(
            standing(problem, solution) < standing(problem, &before),
            "{problem:?} {before:?}"
        );
    }
}

#[test]
fn tours_only_get_better_and_calls_are_independent() {
    for (seed, mut random) in cases(2500) {
        let size = 1 + seed as usize % 29;
        let problem = Problem::Tsp(samples::tsp_or_path(&mut random, size));
        let mut improver = Improver::new(&problem, FOR_TOURS[seed as usize % 5]).unwrap();
        let start = permutation(&mut random, size);
        let [mut first, mut second] = [start.clone(), start];
        settle(&mut improver, &problem, &mut first);
        settle(&mut improver, &problem, &mut second);
        assert_eq!(first, second, "seed {seed}");
    }
}

#[test]
fn two_opt_leaves_no_reversal_that_helps_a_symmetric_tour() {
    for (seed, mut random) in cases(600) {
        // Small enough for the neighbour lists to hold every city.
        let size = 1 + seed as usize % 16;
        let tsp = samples::tsp_or_path(&mut random, size);
        if !tsp.is_symmetric() || tsp.has_forbidden() {
            continue;
        }
        let (problem, mut tour) = (Problem::Tsp(tsp), permutation(&mut random, size));
        settle(
            &mut Improver::new(&problem, Method::TwoOpt).unwrap(),
            &problem,
            &mut tour,
        );
        for (first, last) in (0..size).flat_map(|last| (0..last).map(move |first| (first, last))) {
            let mut other = tour.clone();
            other[first..=last].reverse();
            assert!(
                standing(&problem, &other) >= standing(&problem, &tour),
                "seed {seed}"
            );
        }
    }
}

#[test]
fn or_opt_puts_a_stray_segment_back() {
    let line: Vec<_> = (0..9).map(|x| [f64::from(x) * 10.0, 0.0]).collect();
    let problem = Problem::Tsp(Tsp::from_points("", &line).unwrap().open().unwrap());
    let mut improver = Improver::new(&problem, Method::OrOpt).unwrap();
    for mut path in [
        [0, 5, 1, 2, 3, 4, 6, 7, 8],
        [0, 6, 5, 4, 1, 2, 3, 7, 8],
        [7, 8, 0, 1, 2, 3, 4, 5, 6],
    ] {
        improver.improve(&mut path).unwrap();
        assert_eq!(problem.unchecked_cost(&path), 80);
    }
}

#[test]
fn a_one_way_ring_is_found_from_its_reverse() {
    let entries = (0..36).map(|cell| {
        if (cell / 6 + 1) % 6 == cell % 6 {
            1
        } else {
            50
        }
    });
    let problem = Problem::Tsp(Tsp::from_matrix("", 6, entries.collect()).unwrap());
    let mut tour = [0, 5, 4, 3, 2, 1];
    Improver::new(&problem, Method::TwoOpt)
        .unwrap()
        .improve(&mut tour)
        .unwrap();
    assert_eq!(tour, [0, 1, 2, 3, 4, 5]);
}

#[test]
fn a_large_random_tour_comes_near_the_expected_optimum() {
    let problem = Problem::Tsp(generate::uniform_tsp(2500, 1).unwrap());
    let mut tour: Vec<_> = (0..2500).collect();
    Improver::new(&problem, Method::TwoOptOrOpt)
        .unwrap()
        .improve(&mut tour)
        .unwrap();
    let asymptote = 0.7124 * 50.0 * 10_000.0;
    assert!(
        (problem.unchecked_cost(&tour) as f64) < 1.13 * asymptote,
        "{}",
        problem.unchecked_cost(&tour)
    );
}

#[test]
fn exchange_equals_a_search_that_recomputes_every_cost() {
    for (seed, mut random) in cases(300) {
        let size = 1 + seed as usize % 19;
        let problem = Problem::Qap(samples::qap(&mut random, size));
        let mut fast = permutation(&mut random, size);
        let (mut plain, mut before) = (fast.clone(), Vec::new());
        while before != plain {
            before.clone_from(&plain);
            for (r, s) in (0..size).flat_map(|r| (r + 1..size).map(move |s| (r, s))) {
                let cost = problem.unchecked_cost(&plain);
                plain.swap(r, s);
                if problem.unchecked_cost(&plain) >= cost {
                    plain.swap(r, s);
                }
            }
        }
        Improver::new(&problem, Method::Exchange)
            .unwrap()
            .improve(&mut fast)
            .unwrap();
        assert_eq!(fast, plain, "seed {seed}");
    }
}

#[test]
fn a_wrong_method_is_told_the_right_ones() {
    assert_eq!(
        Method::ALL.map(|method| method.to_string().parse()),
        Method::ALL.map(Ok)
    );
    assert!(
        "4-opt"
            .parse::<Method>()
            .unwrap_err()
            .to_string()
            .contains("none, 2-opt, or-opt")
    );
    let refusal = Improver::new(&Tsp::example().into(), Method::Exchange).err();
    assert_eq!(refusal, Some(Error::NeedsAssignment(Method::Exchange)));
}
