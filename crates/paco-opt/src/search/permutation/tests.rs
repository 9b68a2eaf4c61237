//! A worked example that the rules share, and what must hold for every preset.

use std::sync::Arc;

use super::*;
use crate::local::Method;
use crate::problem::samples::{self, cases};
use crate::problem::{Problem, Tsp, check_permutation, generate};
use crate::run::{Budget, Cost};
use crate::search::niche::Sharing;
use crate::search::replacement::Age;
use crate::search::{Context, Intake, Memory, Objective, Parameters, Population, Search, Space};

/// The three tours of four cities. From city 0, A and B share the edge to 1, A and C that to 3,
/// and B and C that to 2.
pub const A: [u32; 4] = [0, 1, 2, 3];
pub const B: [u32; 4] = [0, 1, 3, 2];
pub const C: [u32; 4] = [0, 2, 1, 3];
/// A cost of 10 has the quality 1.
const QUALITY: Quality = Quality { reference: 10.0 };

pub fn square() -> Permutations {
    Permutations::new(
        Tsp::from_points("", &[[0.0, 0.0], [3.0, 0.0], [3.0, 2.0], [0.0, 2.0]]).unwrap(),
    )
}

pub fn graded(tour: [u32; 4], cost: i64) -> Graded {
    Graded {
        solution: tour.into(),
        score: Grade {
            violations: 0,
            cost: cost.into(),
        },
    }
}

pub fn memory<R: Rule>(rule: R) -> Pheromone<R> {
    Pheromone::new(Arc::new(Graph::new(square().problem(), 3)), QUALITY, rule)
}

pub fn teach(memory: &mut impl Memory<Permutations>, ants: &[([u32; 4], i64)]) {
    let ants: Vec<_> = ants
        .iter()
        .map(|&(tour, cost)| graded(tour, cost))
        .collect();
    memory.update(&Context::new(&square(), 1, 0), &ants);
}

/// The levels, either way, of the edges in A and B, in A and C, and in B and C.
#[track_caller]
pub fn assert_levels(trails: &Trails, expected: [f32; 3]) {
    for edges in [[(0, 1), (0, 3), (0, 2)], [(3, 2), (2, 1), (3, 1)]] {
        let levels = edges.map(|(from, to)| trails.level(from, to));
        assert!(
            levels
                .iter()
                .zip(expected)
                .all(|(level, expected)| (level - expected).abs() < 1e-5),
            "{levels:?}"
        );
    }
}

#[test]
fn a_population_lays_its_own_trails_and_no_others() {
    // With one candidate a city, most of these edges are extras.
    let mut trails = Trails::new(Arc::new(Graph::new(square().problem(), 1)), 1.0);
    let mut population = Population::new(2, Intake::All, Box::new(Age)).with_elite(true);
    teach(&mut population, &[(A, 10), (C, 40), (B, 20), (B, 20)]);
    let sharing = Sharing {
        radius: 0.1,
        power: 1.0,
    };
    for (deposit, expected) in [
        (
            Deposit::Fixed {
                elite: 4.0,
                member: 3.0,
            },
            [11.0, 5.0, 7.0],
        ),
        (Deposit::Quality(QUALITY), [3.0, 2.0, 2.0]),
        (Deposit::Shared(QUALITY, sharing), [2.5, 2.0, 1.5]),
    ] {
        deposit.lay(&mut trails, &Context::new(&square(), 0, 0), &population);
        assert_levels(&trails, expected);
    }
}

#[test]
fn an_ant_follows_pheromone_beyond_its_candidates() {
    let (space, choice) = (
        Permutations::new(Tsp::example()),
        Choice {
            alpha: 1.0,
            beta: 1.0,
            q0: 0.0,
        },
    );
    let graph = Arc::new(Graph::new(space.problem(), 1));
    let mut trails = Trails::new(graph.clone(), 1.0);
    // Each city's one candidate is in this tour, but its other edge need not be short.
    let tour = graph.plain_solution(0, &|| false);
    trails.deposit(&tour, 1e9);
    let context = Context::new(&space, 1, 0);
    let least = |trails: &Trails| {
        let built = Ants::new(&graph, choice).build_from(&context, trails, 20);
        built
            .iter()
            .map(|other| space.difference(&tour, other))
            .sum::<f64>()
    };
    assert!(least(&trails) < least(&Trails::new(graph.clone(), 1.0)));
}

#[test]
fn differences_ignore_the_start_and_for_symmetric_tours_the_direction() {
    let tsp = Tsp::from_points("", &[[0.0, 0.0]; 4]).unwrap();
    let differences = |problem: Problem| {
        let space = Permutations::new(problem);
        [[1, 2, 3, 0], [3, 2, 1, 0], B].map(|other| space.difference(&A.into(), &other.into()))
    };
    assert_eq!(differences(tsp.clone().into()), [0.0, 0.0, 0.5]);
    assert_eq!(
        differences(tsp.clone().directed().unwrap().into()),
        [0.0, 1.0, 0.75]
    );
    assert_eq!(
        differences(tsp.open().unwrap().into()),
        [1.0 / 3.0, 0.0, 1.0 / 3.0]
    );
    assert_eq!(
        differences(generate::uniform_qap(4, 1).unwrap().into()),
        [1.0, 1.0, 0.5]
    );
}

fn search(
    preset: &Preset,
    problem: &Problem,
    method: Option<Method>,
    set: &[(&str, &str)],
) -> Search<Permutations> {
    let space = Permutations::new(problem.clone());
    let algorithm = preset
        .build(&space, &mut Parameters::new(set.iter().copied()), method)
        .unwrap();
    Search::new(space, algorithm, 1)
}

#[test]
fn every_preset_builds_valid_solutions_of_any_problem() {
    for (seed, mut random) in cases(1100) {
        let (preset, size) = (&Preset::ALL[seed as usize % 11], 1 + seed as usize % 23);
        let problem: Problem = match seed % 4 {
            0 => samples::qap(&mut random, size).into(),
            _ => samples::tsp_or_path(&mut random, size).into(),
        };
        let method = Method::ALL[seed as usize / 11 % 8];
        let mut search = search(
            preset,
            &problem,
            method.check(&problem).ok().map(|()| method),
            &[("ants", "3")],
        );
        for iterations in 1..=4 {
            search.run(&Budget::iterations(iterations)).unwrap();
            for ant in search.last() {
                check_permutation(&ant.solution, size).unwrap();
                // Local search may give up a fixed edge, but only to be rid of a forbidden one.
                let may_trade = matches!(&problem, Problem::Tsp(tsp) if tsp.has_forbidden());
                assert!(may_trade || ant.score.violations == 0, "seed {seed}");
            }
        }
    }
}

#[test]
fn neither_threads_nor_a_pause_change_a_result() {
    let problems: [Problem; 3] = [
        generate::clustered_tsp(90, 1).unwrap().into(),
        generate::asymmetric_tsp(40, 1).unwrap().into(),
        generate::uniform_qap(11, 1).unwrap().into(),
    ];
    for (preset, problem) in Preset::ALL
        .iter()
        .flat_map(|preset| problems.iter().map(move |problem| (preset, problem)))
    {
        let new = || {
            search(
                preset,
                problem,
                None,
                &[("ants", "13"), ("islands", "2"), ("migration", "3")],
            )
        };
        let (mut whole, mut first, mut second) =
            (new(), new().with_threads(3), new().with_threads(2));
        whole.run(&Budget::iterations(8)).unwrap();
        first.run(&Budget::iterations(4)).unwrap();
        second.restore(&first.save()).unwrap();
        second.run(&Budget::iterations(8)).unwrap();
        let last = |search: &Search<Permutations>| {
            search
                .last()
                .iter()
                .map(|ant| ant.solution.clone())
                .collect::<Vec<_>>()
        };
        assert_eq!(last(&whole), last(&second), "{}", preset.name);
    }
}

#[test]
fn the_default_finds_the_optimum_of_small_problems() {
    fn least(space: &Permutations, solution: &mut Vec<u32>, from: usize, best: &mut Grade) {
        if from == solution.len() && space.score(solution) < *best {
            *best = space.score(solution);
        }
        for other in from..solution.len() {
            solution.swap(from, other);
            least(space, solution, from + 1, best);
            solution.swap(from, other);
        }
    }
    for (seed, mut random) in cases(160) {
        let size = 1 + seed as usize % 7;
        let problem: Problem = match seed % 4 {
            0 => samples::qap(&mut random, size).into(),
            _ => samples::tsp_or_path(&mut random, size).into(),
        };
        let mut search = search(&Preset::ALL[0], &problem, None, &[]);
        search.run(&Budget::iterations(10)).unwrap();
        let mut best = Grade {
            violations: usize::MAX,
            cost: Cost::Whole(0),
        };
        least(
            search.space(),
            &mut (0..size as u32).collect(),
            0,
            &mut best,
        );
        assert_eq!(search.best().unwrap().score, best, "seed {seed}");
    }
}

#[test]
fn extreme_exponents_still_give_tours() {
    let problem = generate::clustered_tsp(60, 1).unwrap().into();
    for (alpha, beta, evaporation) in [("20", "20", "1"), ("0", "0", "0"), ("0.5", "19.5", "1")] {
        for name in ["as", "rank", "acs", "mmas", "cluster"] {
            let set = [
                ("alpha", alpha),
                ("beta", beta),
                ("evaporation", evaporation),
                ("ants", "4"),
            ];
            let mut search = search(Preset::named(name).unwrap(), &problem, None, &set);
            search.run(&Budget::iterations(10)).unwrap();
            search
                .last()
                .iter()
                .for_each(|ant| check_permutation(&ant.solution, 60).unwrap());
        }
    }
}
