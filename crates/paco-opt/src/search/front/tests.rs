use super::*;
use crate::problem::function::{Function, Goal, Sense, Variable};
use crate::search::function::{Points, Sample};
use crate::search::replacement::Crowding;
use crate::search::{Context, Replacement};

/// A point is its own two costs and its constraint.
fn space() -> Points {
    let goals = Goal::numbered(&[Sense::Minimize; 2]);
    let function = Function::new(Variable::many(3, 0.0, 10.0), goals).unwrap();
    let copy = |point: &[f64], values: &mut [f64]| values.copy_from_slice(point);
    Points::new(function.with_constraints(1).unwrap().computed_by(copy))
}

fn members(points: &[[f64; 3]]) -> Vec<Sample> {
    let member = |point: &[f64; 3]| Member {
        solution: point.to_vec(),
        score: space().function().evaluate(point),
    };
    points.iter().map(member).collect()
}

const MIXED: [[f64; 3]; 7] = [
    [0.0, 0.0, 2.0],
    [1.0, 9.0, 0.0],
    [5.0, 5.0, 0.0],
    [6.0, 6.0, 0.0],
    [9.0, 1.0, 0.0],
    [5.1, 4.99, 0.0],
    [9.0, 1.0, 0.0],
];

#[test]
fn the_infeasible_rank_last_and_enter_no_front() {
    let all = members(&MIXED);
    assert_eq!(
        ranks(&all.iter().collect::<Vec<_>>()),
        [2, 0, 0, 1, 0, 0, 0]
    );
    let expected = [[1.0, 9.0], [5.0, 5.0], [5.1, 4.99], [9.0, 1.0]];
    assert_eq!(costs(front(&all)), expected);
    assert!(front(&members(&[[f64::NAN, 0.0, 0.0]])).is_empty());
}

#[test]
fn every_memory_keeps_the_ends_and_one_of_the_middle() {
    let is_spread = |held: &[Sample]| {
        let firsts: Vec<_> = front(held)
            .iter()
            .map(|at| at.solution[0].floor())
            .collect();
        held.len() == 3 && firsts == [1.0, 5.0, 9.0]
    };
    let mut archive = Archive::new(3);
    archive.offer(&members(&MIXED));
    assert!(is_spread(archive.queue()));
    for selection in [
        Selection::Thinning,
        Selection::CrowdingDistance,
        Selection::Strength,
    ] {
        let mut survivors = Survivors::new(3, 0, selection);
        for ants in members(&MIXED).chunks(4) {
            survivors.offer(&space(), ants);
        }
        assert!(is_spread(survivors.queue()), "{selection:?}");
    }
}

#[test]
fn crowding_replaces_only_the_strongly_dominated() {
    let strategy = FrontCrowding {
        crowding: Crowding { window: 1.0 },
        closeness: Closeness::Objectives,
    };
    let (space, held) = (space(), members(&MIXED[1..3]));
    let random = &mut Context::new(&space, 1, 0).random(0);
    let leavers = members(&[[4.0, 4.0, 0.0], [5.0, 4.0, 0.0], [4.0, 4.0, 1.0]])
        .iter()
        .map(|new| strategy.leaver(&space, &held, new, random))
        .collect::<Vec<_>>();
    assert_eq!(leavers, [Some(1), None, None]);
}

#[test]
fn a_point_far_behind_is_dominated_despite_its_least_gain() {
    let goals = Goal::numbered(&[Sense::Minimize; 3]);
    let function = Function::new(Variable::many(1, 0.0, 1.0), goals).unwrap();
    let member = |values: [f64; 3]| Sample {
        solution: vec![0.0],
        score: function.outcome(&values).unwrap(),
    };
    let lattice = (0..5).flat_map(|a| (0..5 - a).map(move |b| [a, b, 4 - a - b]));
    let good: Vec<_> = lattice.map(|at| member(at.map(f64::from))).collect();
    let all = [&good[..], &[member([-1e-3, 0.0, 5000.0])]].concat();
    let mut survivors = Survivors::new(20, 0, Selection::Thinning);
    survivors.offer(&Points::new(function), &all);
    assert_eq!(costs(survivors.queue()), costs(&good));
}

#[test]
fn crowding_by_the_nearest_neighbour_drops_the_closest_pair_even_at_an_end() {
    let firsts = [0.0, 0.1, 4.0, 7.0, 10.0];
    let mut survivors = Survivors::new(3, 0, Selection::NearestNeighbour);
    survivors.offer(&space(), &members(&firsts.map(|x| [x, 10.0 - x, 0.0])));
    let kept = survivors.queue().iter().map(|at| at.solution[0]);
    assert_eq!(Vec::from_iter(kept), firsts[2..]);
}
