//! The CEC 2013 niching suite, against its published optima.

use paco::job::solve::{FunctionTask, Settings};
use paco::problem::function::Function;
use paco::run::Budget;
use paco_opt::format::function::{builtin, read_rows};
use paco_opt::problem::function::builtin::CEC_2013;

use crate::data;

fn function(number: usize) -> Function {
    builtin(
        CEC_2013[number - 1].name,
        None,
        Some(&data::path("niching")),
    )
    .unwrap()
}

#[test]
fn every_published_optimum_has_the_published_height() {
    let simple = [
        "F1", "F2", "F3", "F4", "F5", "F6_2D", "F7_2D", "F6_3D", "F7_3D", "F8_2D",
    ];
    for (index, problem) in CEC_2013.iter().enumerate() {
        let function = function(index + 1);
        let file = (simple.get(index)).map_or("optima".into(), |name| format!("{name}_opt"));
        let rows = read_rows(&data::path(&format!("niching/{file}.dat"))).unwrap();
        for row in &rows[..problem.optima] {
            let height = function.values(&row[..function.variables().len()])[0];
            assert!(
                (height - problem.height).abs() < 1e-6,
                "{}: {height}",
                problem.name
            );
        }
    }
}

/// What the suite's own Python code gives where coordinate `i`, from 1, is at the fractional part
/// of `0.37 i` of its range.
#[rustfmt::skip]
const HEIGHTS: [f64; 20] = [
    1.008000000000e+02, 8.755492676824e-03, 2.334817057217e-03, 1.675943116800e+02,
    2.091600159520e-01, -3.671839367580e+01, 8.768656440628e-01, 4.253479382270e+02,
    6.977338962460e-01, -3.565186763514e+01, -6.462752270383e+02, -3.783166893932e+02,
    -1.208738954470e+03, -1.885381287214e+03, -4.961203278863e+02, -1.579384200289e+03,
    -6.395886200275e+02, -1.987073150740e+03, -1.154471449520e+03, -1.316661764874e+03,
];

#[test]
fn values_agree_with_the_suite_s_own_code() {
    for (index, expected) in HEIGHTS.into_iter().enumerate() {
        let function = function(index + 1);
        let places = function.variables().iter().zip(1..);
        let point: Vec<_> = places
            .map(|(at, i)| at.at((0.37 * f64::from(i)).fract()))
            .collect();
        let height = function.values(&point)[0];
        assert!(
            (height / expected - 1.0).abs() < 1e-9,
            "{}: {height}",
            function.name()
        );
    }
}

#[test]
fn the_default_finds_every_maximum_of_the_compositions_in_two_dimensions() {
    for number in 11..=13 {
        let problem = CEC_2013[number - 1];
        let settings = Settings {
            optima: true,
            budget: Budget::evaluations(problem.evaluations),
            ..Settings::new(1)
        };
        let solved = FunctionTask::new(function(number))
            .solve(&settings)
            .unwrap();
        let found = solved.solutions.unwrap().into_iter();
        assert_eq!(
            found.filter(|at| at.score.costs[0] < 1e-5).count(),
            problem.optima
        );
    }
}
