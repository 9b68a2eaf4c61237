//! The generic parts and the driver, on a problem that is no permutation: a point on a line.

use std::ops::ControlFlow;

use rand::RngExt;
use rand::seq::IndexedRandom;

use super::replacement::{Age, Crowding};
use super::*;
use crate::run::{Budget, Identity, Stop};

/// Minima of 0 at -3 and 3.
#[derive(Debug)]
pub struct Line;

impl Space for Line {
    type Solution = f64;
    type Score = f64;

    fn random(&self, random: &mut Random) -> f64 {
        random.random_range(-10.0..10.0)
    }

    fn difference(&self, a: &f64, b: &f64) -> f64 {
        (a - b).abs()
    }
}

impl Objective for Line {
    fn score(&self, x: &f64) -> f64 {
        (x.abs() - 3.0).abs()
    }
}

pub fn member(solution: f64, score: f64) -> Member<Line> {
    Member { solution, score }
}

fn colony() -> Box<dyn Algorithm<Line>> {
    let step = |_: &Context<Line>, population: &Population<Line>, random: &mut Random| {
        population.queue().choose(random).unwrap().solution + random.random_range(-0.3..0.3)
    };
    let population = Population::new(8, Intake::All, Box::new(Crowding { window: 1.0 }));
    Box::new(Colony::new(5, step, population.starting_random()))
}

fn islands() -> Search<Line> {
    Search::new(Line, Box::new(Islands::new(vec![colony(), colony()], 3)), 1)
}

fn places(search: &Search<Line>) -> Vec<f64> {
    search
        .members()
        .iter()
        .map(|member| member.solution)
        .collect()
}

#[test]
fn crowding_holds_both_minima_within_an_exact_budget() {
    let mut search = Search::new(Line, colony(), 1);
    assert_eq!(
        search.run(&Budget::evaluations(1001)).unwrap(),
        Stop::Evaluations
    );
    assert_eq!(search.spent().evaluations, 1001);
    let peaks = niche::peaks(&Line, &search.members(), 2.0);
    assert!(peaks[0].solution * peaks[1].solution < -8.8 && peaks[1].score < 0.02);
    assert!(search.history().is_sorted_by(|a, b| a.cost > b.cost));
}

#[test]
fn ask_and_tell_is_the_same_search() {
    let (mut driven, mut asked) = (islands().with_threads(3), islands());
    driven.run(&Budget::iterations(20)).unwrap();
    assert!(asked.tell(vec![]).is_err());
    for _ in 0..20 {
        let scores: Vec<_> = asked.ask().iter().map(|x| Line.score(x)).collect();
        assert!(asked.tell(scores[1..].to_vec()).is_err());
        asked.tell(scores).unwrap();
    }
    assert_eq!(places(&driven), places(&asked));
}

#[test]
fn a_run_goes_on_from_wherever_it_stopped() {
    let folder = tempfile::tempdir().unwrap();
    let resumed = || {
        islands()
            .with_checkpoint(folder.path().join("state"), Identity::new(1))
            .unwrap()
    };
    let stop = resumed().run_observed(&Budget::default(), |_| ControlFlow::Break(()));
    assert_eq!(stop.unwrap(), Stop::Interrupted);
    // This budget ends within an iteration.
    resumed().run(&Budget::evaluations(53)).unwrap();
    let (mut broken, mut whole) = (resumed(), islands());
    assert_eq!(broken.spent().evaluations, 46);
    broken.run(&Budget::iterations(12)).unwrap();
    whole.run(&Budget::iterations(12)).unwrap();
    assert_eq!(places(&broken), places(&whole));
}

#[test]
fn the_best_member_travels_round_the_ring() {
    let island = |place: f64| {
        let stay = move |_: &Context<Line>, _: &Population<Line>, _: &mut Random| place;
        let population = Population::new(0, Intake::Best, Box::new(Age)).with_elite(true);
        Box::new(Colony::new(1, stay, population)) as Box<dyn Algorithm<Line>>
    };
    let mut search = Search::new(
        Line,
        Box::new(Islands::new([3.0, 5.0, 4.0].map(island).into(), 2)),
        1,
    );
    for (iterations, expected) in [(1, [3.0, 5.0, 4.0]), (3, [3.0, 3.0, 4.0]), (4, [3.0; 3])] {
        search.run(&Budget::iterations(iterations)).unwrap();
        assert_eq!(places(&search), expected);
    }
}

#[test]
fn a_new_elite_does_not_enter_the_queue() {
    let mut population = Population::new(2, Intake::Best, Box::new(Age)).with_elite(true);
    for cost in [5.0, 7.0, 4.0, 8.0, 6.0] {
        population.update(
            &Context::new(&Line, 1, 0),
            &[member(0.0, 9.0), member(0.0, cost)],
        );
    }
    let costs: Vec<_> = population
        .members()
        .iter()
        .map(|member| member.score)
        .collect();
    assert_eq!(costs, [4.0, 8.0, 6.0]);
}

#[test]
fn no_two_streams_are_alike() {
    let mut seen = std::collections::HashSet::new();
    for case in 0..4096 {
        let context = Context::new(&Line, case & 7, case >> 3 & 7).fork(case as usize >> 6 & 7);
        assert!(seen.insert(context.random(case as usize >> 9).random::<u64>()));
    }
}

#[test]
fn islands_learn_from_an_iteration_that_was_cut_short() {
    let mut islands = Islands::new(vec![colony(), colony(), colony()], 3);
    let context = Context::new(&Line, 1, 0);
    let asked = islands.ask(&context, islands.ants());
    let scored = asked[..11].iter().map(|&x| member(x, Line.score(&x)));
    islands.tell(&context, &Vec::from_iter(scored));
    assert_eq!(islands.members().len(), 11);
}
