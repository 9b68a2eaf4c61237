//! The algorithms for functions with one objective, through the library.

use std::ops::ControlFlow;

use paco::format::function::Description;
use paco::job::solve::{FunctionSolved, FunctionTask, Settings};
use paco::problem::function::{Function, Goal, Sense, Variable};
use paco::run::{Budget, Stop};
use paco_opt::format::function::builtin;
use paco_opt::measure::max_peak_ratio;
use paco_opt::problem::function::builtin::{Builtin, CEC_2013};
use paco_opt::search::function::Preset;

fn settings(algorithm: &str, evaluations: u64) -> Settings {
    Settings {
        algorithm: Some(algorithm.into()),
        optima: algorithm != "cma-es",
        budget: Budget::evaluations(evaluations),
        ..Settings::new(1)
    }
}

fn solve(function: &Function, settings: &Settings) -> FunctionSolved {
    FunctionTask::new(function.clone()).solve(settings).unwrap()
}

fn optima(solved: FunctionSolved) -> Vec<Vec<f64>> {
    let optima = solved.solutions.unwrap().into_iter();
    optima.map(|optimum| optimum.solution).collect()
}

fn constrained(variables: Vec<Variable>, compute: fn(&[f64]) -> [f64; 2]) -> Function {
    let function = Function::new(variables, vec![Goal::minimize("f")]).unwrap();
    let function = function.with_constraints(1).unwrap();
    function.computed_by(move |point, values| values.copy_from_slice(&compute(point)))
}

#[test]
fn the_default_follows_rotated_and_curved_valleys() {
    for name in ["ellipsoid", "rosenbrock"] {
        let function = builtin(name, Some(10), None).unwrap();
        for seed in 1..=10 {
            let mut settings = Settings::new(seed);
            settings.budget = Budget::evaluations(100_000);
            settings.budget.target = Some(1e-8.into());
            let stop = solve(&function, &settings).account.stop;
            assert_eq!(stop, Stop::Target, "{name}, seed {seed}");
        }
    }
}

#[test]
fn optima_on_bounds_and_constraints_are_reached() {
    let cube = || Variable::many(3, -2.0, 2.0);
    let corner = Function::minimize(cube(), |x| x.iter().sum()).unwrap();
    let ball = constrained(cube(), |x| {
        [x[0] + x[1], x[0].hypot(x[1]).hypot(x[2]) - 1.0]
    });
    let shell = constrained(cube(), |x| {
        [
            x[0] + x[1],
            (x[0].hypot(x[1]).hypot(x[2]) - 1.0).abs() - 1e-6,
        ]
    });
    let vessel = Description::read("examples/vessel.toml").unwrap();
    for (function, least, tolerance) in [
        (corner, -6.0, 1e-12),
        (ball, -(2_f64.sqrt()), 1e-8),
        (shell, -(2_f64.sqrt()), 1e-3),
        (vessel.function().unwrap(), 6059.714, 1e-2),
    ] {
        let best = solve(&function, &settings("cma-es", 100_000)).best.score;
        assert!(
            best.is_feasible() && (best.costs[0] - least).abs() < tolerance,
            "{best:?}"
        );
    }
}

#[test]
fn peaks_reports_each_optimum_once_and_nothing_else() {
    for name in ["himmelblau", "branin", "three-pot-holes", "foxholes"] {
        let builtin = Builtin::named(name).unwrap();
        let (function, targets) = (builtin.function(None).unwrap(), builtin.targets(2).unwrap());
        let found = optima(solve(&function, &settings("peaks", 100_000)));
        let ranges: Vec<_> = function.variables().iter().map(Variable::range).collect();
        assert_eq!(found.len(), targets.len(), "{name}: {found:?}");
        assert!(
            max_peak_ratio(&found, &targets, &ranges).unwrap() < 1e-3,
            "{name}"
        );
    }
    let valley = builtin("rosenbrock", Some(2), None).unwrap();
    assert_eq!(optima(solve(&valley, &settings("peaks", 30_000))).len(), 1);
}

#[test]
fn peaks_finds_every_maximum_of_the_simple_cec_problems() {
    for problem in &CEC_2013[..7] {
        let function = builtin(problem.name, None, None).unwrap();
        let solved = solve(&function, &settings("peaks", problem.evaluations));
        let found = solved.solutions.unwrap().into_iter();
        let global = found.filter(|at| (at.score.costs[0] + problem.height).abs() < 1e-5);
        assert_eq!(global.count(), problem.optima, "{}", problem.name);
    }
}

#[test]
fn the_thesis_s_algorithms_do_what_it_reports() {
    let builtin = Builtin::named("himmelblau").unwrap();
    let (function, targets) = (builtin.function(None).unwrap(), builtin.targets(2).unwrap());
    let ratio = |algorithm| {
        let found = optima(solve(&function, &settings(algorithm, 20_000)));
        max_peak_ratio(&found, &targets, &[12.0; 2]).unwrap()
    };
    assert!(ratio("crowding") < 0.01 && ratio("crowding-ga") < 0.01);
    assert!(ratio("random-crowding") < 0.01 && ratio("acocd") > 0.1);
    assert!(
        solve(&function, &settings("acocd", 20_000))
            .best
            .score
            .costs[0]
            < 1e-8
    );
}

#[test]
fn every_algorithm_survives_degenerate_functions_and_keeps_to_bounds_and_budget() {
    let mixed = vec![
        Variable::real("x", -1.0, 3.0),
        Variable::real("fixed", 2.0, 2.0),
        Variable::integer("n", -2, 5),
    ];
    let objectives: [fn(&[f64]) -> f64; 4] = [
        |_| 1.0,
        |_| f64::NAN,
        |x| x[0].sqrt(),
        |x| x[0].sin() * f64::MAX,
    ];
    let boxes = [
        mixed,
        Variable::many(1, 4.0, 4.0),
        Variable::many(2, -1e150, 1e150),
    ];
    for preset in Preset::SINGLE {
        for (variables, objective) in boxes.iter().flat_map(|at| objectives.map(|f| (at, f))) {
            let shape = Function::minimize(variables.clone(), objective).unwrap();
            let checked = Function::minimize(variables.clone(), move |point| {
                shape.check(point).unwrap();
                objective(point)
            });
            let solved = solve(&checked.unwrap(), &settings(preset.name, 3001));
            assert_eq!(solved.account.evaluations, 3001);
            assert_eq!(solved.best.score.is_failed(), solved.failures == 3001);
            assert!(
                solved
                    .solutions
                    .iter()
                    .flatten()
                    .all(|at| at.score.is_feasible())
            );
        }
    }
}

#[test]
fn threads_a_checkpoint_and_ask_and_tell_change_nothing() {
    let function = builtin("rastrigin", Some(3), None).unwrap();
    let task = FunctionTask::new(function.clone());
    let outcome = |solved: &FunctionSolved| format!("{:?} {:?}", solved.best, solved.solutions);
    for preset in Preset::SINGLE {
        let plain = settings(preset.name, 6000);
        let whole = solve(&function, &plain);

        let folder = tempfile::tempdir().unwrap();
        let saved = Settings {
            checkpoint: Some(folder.path().join("state")),
            threads: 3,
            ..plain.clone()
        };
        let mut halfway = |progress: &paco::run::Progress| match progress.fraction {
            ..0.5 => ControlFlow::Continue(()),
            _ => ControlFlow::Break(()),
        };
        let first = task.solve_observed(&saved, &mut halfway).unwrap();
        assert_eq!(first.account.stop, Stop::Interrupted);
        assert_eq!(
            outcome(&solve(&function, &saved)),
            outcome(&whole),
            "{}",
            preset.name
        );

        let mut session = task.session(&plain).unwrap();
        for _ in 0..first.account.iterations {
            let values: Vec<_> = session.ask().iter().map(|at| function.values(at)).collect();
            assert!(session.tell(&values[1..]).is_err());
            session.tell(&values).unwrap();
        }
        assert_eq!(
            session.search().best().unwrap().solution,
            first.best.solution
        );
    }
}

#[cfg(feature = "cli")]
mod commands {
    use std::io::read_to_string;

    use serde_json::json;

    use crate::command::Scratch;

    #[test]
    fn a_maximum_is_in_the_user_s_sign_and_can_start_another_run() {
        let scratch = Scratch::with(&[]);
        let problem = "solve --maximize -(x-1)^2+n --variable x=-6..6 --variable n=0..9:int \
            --subject-to n<5 --seed 1";
        let run = scratch.json(
            &format!("{problem} --target 3.9999 -o a.csv --plot a.svg"),
            0,
        );
        assert_eq!(
            (&run["stop"], &run["solution"][1]),
            (&json!("target"), &json!(4))
        );
        let table = read_to_string(scratch.open("a.csv")).unwrap();
        assert!(table.starts_with("x,n,max:f,feasible\n") && table.ends_with(",true\n"));
        let again = scratch.json(&format!("{problem} --start a.csv --evaluations 1"), 0);
        assert!(again["cost"].as_f64() >= Some(3.9999));
        assert_eq!(
            (&again["evaluations"], &again["iterations"]),
            (&json!(1), &json!(0))
        );
    }

    #[test]
    fn optima_are_listed_and_saved() {
        let scratch = Scratch::with(&[]);
        let run = scratch.json("solve --function himmelblau --optima --seed 1 -o a.json", 0);
        let saved: serde_json::Value = serde_json::from_reader(scratch.open("a.json")).unwrap();
        assert_eq!(run["solutions"].as_array().unwrap().len(), 4);
        assert_eq!(run["solutions"], saved["solutions"]);
        assert!(run["max_peak_ratio"].as_f64().unwrap() < 1e-6);
    }

    #[test]
    fn no_feasible_point_is_status_1() {
        let problem = "solve --minimize x --variable x=0..1 --subject-to x>=2 --evaluations 99";
        assert_eq!(Scratch::with(&[]).json(problem, 1)["feasible"], false);
    }

    #[test]
    fn mistakes_are_explained() {
        let toml = "variables.x = [0, 1]\n\nminimize = 'x + y'\n";
        let scratch = Scratch::with(&[
            ("a.toml", toml),
            ("far.txt", "0 0\n0 7\n"),
            ("two.txt", "0 0\n0 1\n"),
        ]);
        for (arguments, expected) in [
            ("a.toml", "a.toml, line 3: no variable is called `y`"),
            ("--minimize x+*2 --variable x=0..1", "\n  x+*2\n    ^"),
            ("--minimize x --variable x=1..0", "above its upper bound"),
            ("--minimize x --variable x=0.2..0.8:int", "no integer"),
            ("--minimize x --variable x=0..inf", "bounds must be numbers"),
            (
                "--minimize x --variable x=0..1 --variable x=0..1",
                "two variables",
            ),
            ("--minimize x", "no variable"),
            ("--function branin --dimensions 3", "has 2 dimensions"),
            ("--function cec2013-11", "--data"),
            ("--function himmelblau --start far.txt", "line 2: 7 is not"),
            (
                "--function sphere -a acocd --set members=1",
                "members cannot",
            ),
            (
                "--function cec2013-5 --start two.txt --evaluations 1",
                "2 points to start from",
            ),
            ("--function sphere --open", "not for functions"),
            ("--command cat --variable x=0..1", "needs a budget"),
        ] {
            let message = scratch.refusal(&format!("solve {arguments}"));
            assert!(message.contains(expected), "{arguments}: {message}");
        }
    }
}

#[test]
fn a_session_takes_no_state_of_another_function() {
    let session = |variables, high, goals, algorithm: &str| {
        let goals = Goal::numbered(&vec![Sense::Minimize; goals]);
        let function = Function::new(Variable::many(variables, high - 1.0, high), goals).unwrap();
        let settings = Settings {
            algorithm: Some(algorithm.into()),
            ..Settings::new(1)
        };
        FunctionTask::new(function).session(&settings).unwrap()
    };
    for (goals, algorithm) in [(1, "crowding"), (1, "cma-es"), (2, "nsga-ii"), (2, "front")] {
        let mut first = session(3, 1.0, goals, algorithm);
        let values: Vec<_> = first.ask().iter().map(|x| x[..goals].to_vec()).collect();
        first.tell(&values).unwrap();
        let state = first.search().save();
        let takes = |variables, high, goals| {
            let mut other = session(variables, high, goals, algorithm);
            let is_taken = other.restore(&state).is_ok();
            assert_eq!(other.search().best().is_some(), is_taken);
            is_taken
        };
        assert!(takes(3, 1.0, goals), "{algorithm}");
        assert!(
            !takes(4, 1.0, goals) && !takes(3, 9.0, goals),
            "{algorithm}"
        );
        assert!(goals == 1 || !takes(3, 1.0, 3), "{algorithm}");
    }
}
