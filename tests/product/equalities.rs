//! What counts as equal in a constraint, in any units.

use paco::format::formula::Formulas;
use paco::problem::function::Sense;
use paco_opt::format::function::parse_variables;

use crate::command::Scratch;

fn holds(variables: &str, equality: &str, point: &[f64]) -> bool {
    let variables = variables
        .split(' ')
        .flat_map(|at| parse_variables(at).unwrap());
    let mut formulas = Formulas::new(variables.collect());
    formulas.objective(Sense::Minimize, "x").unwrap();
    formulas.constraint(equality).unwrap();
    formulas.function().unwrap().evaluate(point).is_feasible()
}

#[test]
fn an_equality_means_the_same_in_any_units_and_spelling() {
    for unit in [1e-12, 1e-3, 1.0, 1e9] {
        let variables = format!("x=0..{:e} y=0..{:e}", 10.0 * unit, 10.0 * unit);
        let area = 6.0 * unit * unit;
        for equality in [
            format!("x*y == {area:e}"),
            format!("x*y - {area:e} == 0"),
            format!("0 == ({area:e} - x*y) / 7"),
            format!("x*y / {area:e} == 1"),
            "3*x == 2*y".into(),
        ] {
            let is_met = |miss: f64| {
                holds(
                    &variables,
                    &equality,
                    &[2.0 * unit * (1.0 + miss), 3.0 * unit],
                )
            };
            assert!(is_met(0.0) && is_met(1e-7) && !is_met(1e-5), "{equality}");
        }
    }
}

#[test]
fn vanishing_terms_far_origins_and_whole_numbers_are_judged_fairly() {
    assert!(holds("x=1..4", "sin(x) == 0", &[std::f64::consts::PI]));
    assert!(!holds("x=1..4", "sin(x) == 0", &[3.1]));
    assert!(!holds(
        "x=1e9..1000000010",
        "x == 1000000005",
        &[1e9 + 5.01]
    ));
    let whole = "x=0..1e8:int y=0..1e8:int";
    assert!(holds(whole, "x + y == 5e7", &[2e7, 3e7]));
    assert!(!holds(whole, "x + y == 5e7", &[2e7, 3e7 + 1.0]));
}

#[test]
fn small_units_give_the_true_optimum_and_the_tolerance_can_be_set() {
    let text = "minimize = 'L/1e-6 + C/1e-9'\nsubject_to = 'L*C == 1e-15'\n\
        [variables]\nL = [1e-8, 1e-4]\nC = [1e-11, 1e-7]";
    let loose = format!("equality_tolerance = 0.19\n{text}");
    let scratch = Scratch::with(&[("a.toml", text), ("loose.toml", &loose)]);
    for (arguments, expected) in [
        ("a.toml", 2.0),
        ("a.toml --equality-tolerance 0.36", 1.6),
        ("loose.toml", 1.8),
    ] {
        let result = scratch.json(
            &format!("solve {arguments} --seed 1 --evaluations 50000"),
            0,
        );
        assert!(
            (result["cost"].as_f64().unwrap() - expected).abs() < 1e-3,
            "{result}"
        );
    }
    assert!(
        scratch
            .refusal("solve a.toml --equality-tolerance 2")
            .contains("less than 1")
    );
}
