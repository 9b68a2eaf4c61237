//! The defaults follow equalities and thin feasible regions, in any units, and report a miss.

use std::f64::consts::FRAC_1_SQRT_2;

use paco::job::solve::{FunctionSolved, FunctionTask, Settings};
use paco::problem::function::{Function, Goal, Variable};
use paco::run::Budget;
use paco_opt::format::function::{Description, Role, parse_variables};
use paco_opt::problem::function::Sense;

use crate::command::Scratch;

pub fn formulas(variables: &str, objectives: &[&str], constraints: &[&str]) -> Function {
    let objectives = objectives
        .iter()
        .map(|at| (Role::Objective(Sense::Minimize), at));
    let all = objectives.chain(constraints.iter().map(|at| (Role::Constraint, at)));
    let description = Description {
        variables: (variables
            .split(' ')
            .flat_map(|at| parse_variables(at).unwrap()))
        .collect(),
        formulas: all
            .map(|(role, &text)| (role, text.into(), String::new()))
            .collect(),
        ..Description::default()
    };
    description.function().unwrap()
}

pub fn settings(seed: u64, evaluations: u64) -> Settings {
    Settings {
        budget: Budget::evaluations(evaluations),
        ..Settings::new(seed)
    }
}

pub fn solve(function: &Function, settings: &Settings) -> FunctionSolved {
    FunctionTask::new(function.clone()).solve(settings).unwrap()
}

/// Problem 71 of Hock and Schittkowski, with each variable and constraint in a unit of its own.
fn hock_schittkowski(units: [f64; 6]) -> Function {
    let variable = |at: usize| Variable::real(format!("x{at}"), units[at], 5.0 * units[at]);
    let shape = Function::new((0..4).map(variable).collect(), vec![Goal::minimize("f")]);
    let shape = shape.unwrap().with_constraints(1).unwrap();
    (shape.with_equalities(1, None).unwrap()).computed_by(move |point, values| {
        let [a, b, c, d] = [0, 1, 2, 3].map(|at| point[at] / units[at]);
        values[0] = a * d * (a + b + c) + c;
        values[1] = (25.0 - a * b * c * d) * units[4];
        values[2] = (a * a + b * b + c * c + d * d - 40.0) * units[5];
    })
}

#[test]
fn an_equality_is_followed_in_any_units() {
    let mut units = [1e-15, 1e6, 1.0, 1e-6, 1e12, 3e3];
    for seed in 1..=12 {
        units.rotate_left(1);
        let best = solve(&hock_schittkowski(units), &settings(seed, 1500)).best;
        assert!(best.score.is_feasible(), "{units:?}");
        assert!((best.score.costs[0] - 17.014_017).abs() < 1e-5, "{best:?}");
    }
}

#[test]
fn thin_regions_are_found_however_they_are_written() {
    for constraints in [
        &["1 <= x^2 + y^2 <= 1.00001"][..],
        &["abs(x^2 + y^2 - 1) <= 1e-5"],
        &["abs(x^2 + y^2 - 1) - 1e-5 <= 0"],
        &["x^2 + y^2 == 1", "2*x^2 + 2*y^2 == 2"],
        &[
            "max(1 - hypot(x, y), hypot(x, y) - 1) <= 1e-3",
            "x^2 + y^2 <= 1",
        ],
    ] {
        let function = formulas("x=-900..1000 y=-3..3", &["x + y"], constraints);
        for seed in 1..=4 {
            let best = solve(&function, &settings(seed, 2000)).best;
            let is_right = (best.score.costs[0] + 2.0 * FRAC_1_SQRT_2).abs() < 1e-4;
            assert!(
                best.score.is_feasible() && is_right,
                "{constraints:?} {best:?}"
            );
        }
    }
}

#[test]
fn every_optimum_on_an_equality_is_reported_once() {
    let function = formulas("x[3]=-2..2", &["x1*x2*x3"], &["x1^2 + 2*x2^2 + x3^2 == 1"]);
    for seed in 1..=5 {
        let settings = Settings {
            optima: true,
            ..settings(seed, 5000)
        };
        let optima = solve(&function, &settings).solutions.unwrap();
        let is_right = |cost: f64| (cost + (1.0_f64 / 54.0).sqrt()).abs() < 1e-5;
        assert!(
            optima.len() == 4 && optima.iter().all(|at| is_right(at.score.costs[0])),
            "{optima:?}"
        );
    }
}

#[test]
fn a_front_follows_an_equality_or_a_thin_ring() {
    for constraint in ["x^2 + y^2 == 1", "1 <= x^2 + y^2 <= 1.0001"] {
        let function = formulas("x=-2..2 y=-2..2", &["x", "y"], &[constraint]);
        let front = solve(&function, &settings(1, 5000)).solutions.unwrap();
        let angle =
            |at: &paco_opt::search::function::Sample| (-at.solution[1]).atan2(-at.solution[0]);
        let mut angles: Vec<_> = front.iter().map(angle).collect();
        angles.extend([0.0, std::f64::consts::FRAC_PI_2]);
        angles.sort_by(f64::total_cmp);
        assert!(
            angles.windows(2).all(|two| two[1] - two[0] < 0.1),
            "{angles:?}"
        );
    }
}

#[test]
fn a_run_resumes_exactly_from_any_iteration() {
    let variables = "x=-2..2 y=1e-3..2:log z={0,0.5,2} m={a,b}";
    let (first, second) = ("x + z + cos(9*x) + (m == a)", "y - z");
    for (objectives, optima) in [
        (&[first][..], false),
        (&[first], true),
        (&[first, second], false),
    ] {
        let task = FunctionTask::new(formulas(
            variables,
            objectives,
            &["x^2 + y^2 == 1", "x < y"],
        ));
        let settings = Settings {
            optima,
            ..Settings::new(1)
        };
        let [mut whole, mut broken] = [(); 2].map(|()| task.session(&settings).unwrap());
        for _ in 0..if objectives.len() == 1 { 400 } else { 40 } {
            broken.restore(&broken.search().save()).unwrap();
            let points = whole.ask().to_vec();
            assert_eq!(points, broken.ask());
            let values = Vec::from_iter(points.iter().map(|at| task.function.values(at)));
            [&mut whole, &mut broken]
                .into_iter()
                .for_each(|at| at.tell(&values).unwrap());
        }
    }
}

#[test]
fn a_start_is_refined_at_once() {
    let smooth = "sum(i, 1, 5, 100*(x[i+1] - x[i]^2)^2 + (1 - x[i])^2)";
    let noisy = "sum(i, 1, 6, (1 - x[i])^2) * (1 + 0.2*sin(1e12*sum(i, 1, 6, i*x[i])))";
    for (objective, step, evaluations, gain) in [
        (smooth, "0", 200, 1e-5),
        (noisy, "0", 400, 0.1),
        (noisy, "1e-4", 400, 0.1),
    ] {
        let mut task = FunctionTask::new(formulas("x[6]=-5..10", &[objective], &[]));
        task.start
            .push(vec![1.002, 0.998, 1.001, 1.003, 0.999, 1.0]);
        let mut settings = settings(1, evaluations);
        settings.set.push(("step".into(), step.into()));
        let before = task.function.values(&task.start[0])[0];
        let after = task.solve(&settings).unwrap().best.score.costs[0];
        assert!(
            after < gain * before,
            "{objective} {step}: {before} {after}"
        );
    }
}

#[test]
fn a_sweep_solves_a_function_whose_variables_do_not_interact() {
    let rastrigin = "sum(i, 1, 8, (x[i] - i/3)^2 + 10 - 10*cos(2*pi*(x[i] - i/3)))";
    let function = formulas("x[8]=-5..5", &[rastrigin], &[]);
    for seed in 1..=3 {
        assert!(solve(&function, &settings(seed, 8000)).best.score.costs[0] < 1e-6);
    }
}

#[test]
#[cfg(unix)]
fn a_program_has_equalities_and_its_log_replays() {
    // It prints six digits, as awk does unless told otherwise, and its equality has a small unit.
    let program = "while read x y; do awk \"BEGIN { x = $x; y = $y; \
        print x + y, -x - 0.6, 1e-12 * (x * x + y * y - 1) }\"; done";
    let scratch = Scratch::with(&[
        ("f.sh", program),
        ("f.toml", "variables = ['x=-2..2', 'y=-2..2']"),
    ]);
    let run =
        "solve f.toml --command=.\t./f.sh --constraints 1 --equalities 1 --seed 1 --log l.csv";
    let first = scratch.json(&format!("{run} --evaluations 600"), 0);
    assert!(
        (first["cost"].as_f64().unwrap() + 1.4).abs() < 1e-4,
        "{first}"
    );
    let log = std::fs::read_to_string(scratch.path("l.csv")).unwrap();
    assert!(log.starts_with("x,y,min:f,g1,h1,seed\n"));
    let second = scratch.json(&format!("{run} --evaluations 620"), 0);
    assert!(
        second["replayed"].as_u64() >= Some(600)
            && second["cost"].as_f64() <= first["cost"].as_f64()
    );
}

#[test]
fn an_infeasible_run_reports_its_nearest_miss_in_every_output() {
    let scratch = Scratch::with(&[]);
    for aim in ["", "--optima", "--maximize y"] {
        let run = format!(
            "solve --variable x=0..1 --variable y=0..1 --subject-to x+y>=2.5 --minimize x {aim} \
             --seed 1 --evaluations 3000"
        );
        let run = run.replace("  ", " ");
        let result = scratch.json(&format!("{run} -o a.csv --plot a.svg"), 1);
        let miss = &result["nearest_miss"];
        assert_eq!(result["feasible"], false);
        assert!(
            (miss["violation"].as_f64().unwrap() - 0.5).abs() < 1e-3,
            "{result}"
        );
        let read = |name| std::fs::read_to_string(scratch.path(name)).unwrap();
        let table = read("a.csv");
        assert!(
            table.contains(",feasible,violation\n") && table.contains(",false,0.5"),
            "{table}"
        );
        assert!(read("a.svg").contains("nearest miss"));
        let summary = scratch.run(&format!("{run} -o a.json"), 1).stdout;
        assert!(
            String::from_utf8(summary)
                .unwrap()
                .contains("violation    0.5")
        );
        assert!(read("a.json").contains("\"violation\":0.5"));
    }
}

#[test]
fn a_term_that_is_huge_over_the_box_does_not_loosen_its_equality() {
    let cubic = formulas("x=0..1e4 y=8..27", &["x"], &["x^3 == y"]);
    let shape = Function::new(cubic.variables().into(), vec![Goal::minimize("f")]);
    let shape = shape.unwrap().with_equalities(1, None).unwrap();
    let residual = shape.computed_by(|x, out| out.copy_from_slice(&[x[0], x[0].powi(3) - x[1]]));
    let exponential = formulas("x=0..100 y=8..27", &["x"], &["exp(x) == y"]);
    for (function, least) in [(cubic, 2.0), (residual, 2.0), (exponential, 8_f64.ln())] {
        let best = solve(&function, &settings(1, 2000)).best;
        assert!(
            best.score.is_feasible() && (best.solution[0] - least).abs() < 1e-3,
            "{best:?}"
        );
    }
}

#[test]
fn integers_reach_their_optimum_under_an_equality() {
    let variables = "x=0..500 y=0..500 n=1..1000:int";
    for (equality, optimum) in [("x + y == 1", 0.5), ("10*(x + y) == n", 4.5)] {
        let function = formulas(variables, &["(n-30)^2 + x^2 + y^2"], &[equality]);
        for seed in 1..=5 {
            let best = solve(&function, &settings(seed, 5000)).best;
            assert!(
                (best.score.costs[0] - optimum).abs() < 1e-3,
                "{equality}: {best:?}"
            );
        }
    }
}

#[test]
fn a_maximum_on_an_equality_is_no_optimum() {
    let function = formulas("x=-2..2 y=-2..2", &["x*y"], &["x^2 + y^2 == 1"]);
    for seed in 1..=5 {
        let settings = Settings {
            optima: true,
            ..settings(seed, 10_000)
        };
        let optima = solve(&function, &settings).solutions.unwrap();
        let is_least = optima.iter().all(|at| at.score.costs[0] < -0.499);
        assert!(optima.len() == 2 && is_least, "{optima:?}");
    }
}

#[test]
fn a_repaired_front_has_no_more_points_than_members() {
    let function = formulas("x=0..5 y=0..5", &["x", "y"], &["x*y == 1"]);
    for evaluations in (3000..3060).step_by(4).chain([10_000]) {
        let front = solve(&function, &settings(1, evaluations)).solutions;
        assert!(front.unwrap().len() <= 100);
    }
}
