use std::f64::consts::{PI, SQRT_2, TAU};

use libm::{cos, exp, sin};

use crate::measure::hypervolume;
use crate::problem::function::{Function, Goal, Sense, Variable};
use crate::run::Budget;
use crate::search::front::{costs, front};
use crate::search::function::{Points, Preset};
use crate::search::{Parameters, Search};

/// Each variable, objective and constraint has the next of these units.
const UNITS: [f64; 4] = [1e-6, 1.0, 1e6, 1e-2];

fn unit(index: usize) -> f64 {
    UNITS[index % UNITS.len()]
}

/// The default on a function of the unit cube, in other units.
fn search(shape: [usize; 3], compute: fn(&[f64], &mut [f64]), seed: u64) -> Search<Points> {
    search_with(0, &[], shape, compute, seed)
}

/// The same for any of the presets, with parameters.
fn search_with(
    preset: usize,
    set: &[(&str, &str)],
    shape: [usize; 3],
    compute: fn(&[f64], &mut [f64]),
    seed: u64,
) -> Search<Points> {
    let [variables, objectives, constraints] = shape;
    let variable = |index| Variable::real(format!("x{index}"), 0.0, unit(index));
    let goals = Goal::numbered(&vec![Sense::Minimize; objectives]);
    let function = Function::new((0..variables).map(variable).collect(), goals).unwrap();
    let function = function.with_constraints(constraints).unwrap();
    let space = Points::new(function.computed_by(move |point, values| {
        let shares = (0..).zip(point).map(|(index, value)| value / unit(index));
        compute(&Vec::from_iter(shares), values);
        (0..)
            .zip(values)
            .for_each(|(index, value)| *value *= unit(index));
    }));
    let parameters = &mut Parameters::new(set.iter().copied());
    let algorithm = Preset::FRONTS[preset].build(&space, parameters, &Budget::default());
    Search::new(space, algorithm.unwrap(), seed)
}

/// After 15,000 evaluations, as a share of the box up to 1.1 times `nadir` in each objective.
fn volume(mut search: Search<Points>, nadir: f64) -> f64 {
    search.run(&Budget::evaluations(15_000)).unwrap();
    let objectives = 0..search.space().function().goals().len();
    let reference: Vec<_> = objectives.map(|index| 1.1 * nadir * unit(index)).collect();
    let volume = hypervolume(&costs(front(search.members())), &reference);
    volume.unwrap_or(0.0) / reference.iter().product::<f64>()
}

fn mw1(x: &[f64], values: &mut [f64]) {
    let term = |i: usize| 1.0 - exp(-10.0 * (x[i].powi(13) - 0.5 - i as f64 / 30.0).powi(2));
    let (a, b) = (x[0], 1.0 + (1..15).map(term).sum::<f64>() - 0.85 * x[0]);
    values.copy_from_slice(&[
        a,
        b,
        a + b - 1.0 - 0.5 * sin(TAU * SQRT_2 * (b - a)).powi(8),
    ]);
}

fn dtlz1(x: &[f64], values: &mut [f64]) {
    let (place, distance) = x.split_at(values.len() - 1);
    let ripple = |x: &f64| 1.0 + (x - 0.5).powi(2) - cos(20.0 * PI * (x - 0.5));
    let mut left = 0.5 + 50.0 * distance.iter().map(ripple).sum::<f64>();
    for (value, share) in values.iter_mut().zip(place.iter().chain(&[0.0])) {
        *value = left * (1.0 - share);
        left *= share;
    }
}

#[test]
fn the_default_leaves_an_infeasible_local_optimum() {
    for seed in 1..=3 {
        let volume = volume(search([15, 2, 1], mw1, seed), 1.0);
        assert!(volume > 0.48, "{volume}");
    }
}

/// NSGA-III reaches 0.97 in twice as many evaluations.
#[test]
fn five_objectives_converge_past_local_fronts() {
    let volume = volume(search([9, 5, 0], dtlz1, 1), 0.5);
    assert!(volume > 0.95, "{volume}");
}

/// MW1 has turns of both colonies, some of them amid a repair.
#[test]
fn a_search_that_is_restored_after_every_iteration_stays_the_same() {
    for set in [&[][..], &[("islands", "2"), ("migration", "3")]] {
        let fresh = || search_with(0, set, [15, 2, 1], mw1, 1);
        let (mut whole, mut resumed) = (fresh(), fresh());
        for iterations in 1..=300 {
            resumed.run(&Budget::iterations(iterations)).unwrap();
            let state = resumed.save();
            resumed = fresh();
            resumed.restore(&state).unwrap();
        }
        whole.run(&Budget::iterations(300)).unwrap();
        let [whole, resumed] = [whole, resumed].map(|search| format!("{:?}", search.members()));
        assert!(whole == resumed, "{set:?}");
    }
}

#[test]
fn uniform_crossover_makes_new_points_of_old_values() {
    for (recombination, keeps_values) in [("uniform", true), ("sbx", false)] {
        let set = [("recombination", recombination), ("mutation", "0")];
        let mut search = search_with(2, &set, [6, 2, 0], dtlz1, 1);
        search.run(&Budget::iterations(1)).unwrap();
        let children = search.ask().to_vec();
        let parents = Vec::from_iter(search.members().into_iter().map(|at| &at.solution));
        let is_old =
            |(index, value): (usize, f64)| parents.iter().any(|parent| parent[index] == value);
        let mut values = children
            .iter()
            .flat_map(|at| at.iter().copied().enumerate());
        assert_eq!(values.all(is_old), keeps_values);
        assert!(children.iter().any(|child| !parents.contains(&child)));
    }
}
