use rand::{RngExt, SeedableRng};

use super::neighbours::{Candidates, Measured};
use super::{Tour, Tours};
use crate::job::solve::{Settings, ToursTask};
use crate::measure::{hypervolume, non_dominated};
use crate::problem::Tsp;
use crate::problem::generate::{asymmetric_tsp, uniform_tsp};
use crate::run::Budget;
use crate::search::{Objective, Random, Space};

/// Two instances, which may be asymmetric, real, open, or have a forbidden edge.
fn pair(size: usize, random: &mut Random) -> Vec<Tsp> {
    let (is_open, forbids) = (random.random_bool(0.3), size > 4 && random.random_bool(0.3));
    let one = |_| {
        let tsp = match random.random_range(0..3) {
            0 if size > 2 => uniform_tsp(size, random.random()),
            1 if size > 2 => asymmetric_tsp(size, random.random()),
            _ => Tsp::from_real_matrix(
                "",
                size,
                (0..size * size).map(|_| random.random()).collect(),
            ),
        };
        let tsp = if is_open { tsp.unwrap().open() } else { tsp };
        let forbidden = &[(0, 1)][..usize::from(forbids)];
        tsp.unwrap().with_forbidden_edges(forbidden).unwrap()
    };
    (0..2).map(one).collect()
}

fn solved(objectives: &[Tsp], evaluations: u64) -> Vec<Vec<f64>> {
    let settings = Settings {
        budget: Budget::evaluations(evaluations),
        threads: 1,
        ..Settings::new(1)
    };
    let solved = ToursTask::new(objectives.into()).solve(&settings);
    solved.unwrap().front.points()
}

fn enumerated(objectives: &[Tsp]) -> Vec<Vec<f64>> {
    fn visit(space: &Tours, tour: &mut Vec<u32>, placed: usize, all: &mut Vec<Vec<f64>>) {
        if placed == tour.len() {
            let score = space.score(tour);
            all.extend(score.is_feasible().then(|| score.costs.to_vec()));
        }
        for next in placed..tour.len() {
            tour.swap(placed, next);
            visit(space, tour, placed + 1, all);
            tour.swap(placed, next);
        }
    }
    let (space, mut all) = (Tours::new(objectives.into()).unwrap(), Vec::new());
    let mut tour = (0..space.size() as u32).collect();
    visit(
        &space,
        &mut tour,
        usize::from(!objectives[0].is_open()),
        &mut all,
    );
    let front = non_dominated(&all).into_iter();
    front.map(|index| all[index].clone()).collect()
}

#[test]
fn up_to_nine_cities_give_the_whole_front() {
    let random = &mut Random::seed_from_u64(1);
    for size in (2..=9).cycle().take(40) {
        let objectives = pair(size, random);
        assert_eq!(
            solved(&objectives, 1),
            enumerated(&objectives),
            "{objectives:?}"
        );
    }
}

#[test]
fn pareto_local_search_finds_the_hollows_of_ten_cities() {
    for make in [uniform_tsp, asymmetric_tsp] {
        let objectives = [1, 2].map(|seed| make(10, seed).unwrap());
        let (found, whole) = (solved(&objectives, 500), enumerated(&objectives));
        let missed = whole.iter().filter(|point| !found.contains(point)).count();
        assert!(missed <= whole.len() / 20, "{missed} of {}", whole.len());
    }
}

#[test]
fn a_larger_front_has_more_tours_than_there_were_ants() {
    let objectives = [1, 2].map(|seed| uniform_tsp(50, seed).unwrap());
    let (early, late) = (solved(&objectives, 32), solved(&objectives, 128));
    assert!(late.len() > 200, "{}", late.len());
    let reference = [0, 1].map(|axis| late.iter().map(|at| at[axis]).fold(0.0, f64::max));
    assert!(hypervolume(&late, &reference).unwrap() > hypervolume(&early, &reference).unwrap());
}

#[test]
fn a_move_costs_what_its_tour_does() {
    let random = &mut Random::seed_from_u64(2);
    for size in [4, 5, 11, 40].into_iter().cycle().take(24) {
        let space = Tours::new(pair(size, random)).unwrap();
        let tours = [(); 3].map(|()| {
            let solution = space.random(random);
            let score = space.score(&solution);
            Tour { solution, score }
        });
        let (tour, mut count) = (&tours[0], 0);
        let measured = Measured::new(&space, tour);
        Candidates::of(space.frame(), &tours).moves(&tour.solution, |made| {
            let mut costs = [0.0; 2];
            measured.costs(&made, &mut costs);
            let exact = space.costs(&made.applied(&tour.solution)).unwrap();
            for (cost, exact) in costs.into_iter().zip(exact) {
                assert!((cost - exact.real()).abs() < 1e-4, "{cost} for {exact:?}");
            }
            count += 1;
        });
        assert!(count >= size);
    }
}
