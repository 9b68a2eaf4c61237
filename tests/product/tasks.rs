//! Every kind of task gives the same report after a trip through JSON.

use std::ops::ControlFlow;

use paco::format::formula::Formulas;
use paco::job::Task;
use paco::job::solve::{AllocationTask, AntennaTask, FunctionTask, Instance, Settings, ToursTask};
use paco::problem::function::{Function, Sense, Variable};
use paco::problem::{Change, Problem, Tsp};
use paco::run::Budget;
use paco_opt::format::function::builtin;
use paco_opt::problem::{allocation, antenna, generate};
use serde_json::{Value, json};

fn settings() -> Settings {
    Settings {
        budget: Budget::evaluations(120),
        ..Settings::new(u64::MAX - 1)
    }
}

fn permutation(problem: Instance) -> Task {
    Task::Permutation {
        problem,
        settings: settings(),
    }
}

fn function(function: Function) -> Task {
    Task::Function {
        problem: FunctionTask::new(function),
        settings: settings(),
    }
}

/// The report's JSON without its times, and the file of its solution.
fn result(task: &Task) -> (Value, String) {
    let report = task.run(&mut |_| ControlFlow::Continue(())).unwrap();
    assert!(report.picture().unwrap().contains("<svg"));
    assert!(report.to_string().starts_with("problem ") && !report.to_string().contains(" --"));
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("solution");
    report.write_solution(&path).unwrap();
    let mut json = serde_json::to_value(&report).unwrap();
    assert!(json["evaluations"].as_u64() > Some(0));
    (json.as_object_mut().unwrap()).retain(|key, _| !key.contains("seconds"));
    (json, std::fs::read_to_string(path).unwrap())
}

#[track_caller]
fn assert_survives(task: Task) {
    let text = serde_json::to_string(&task).unwrap();
    let copy: Task = serde_json::from_str(&text).unwrap();
    assert_eq!(serde_json::to_string(&copy).unwrap(), text);
    assert_eq!(result(&copy), result(&task));
}

fn tours() -> Vec<Tsp> {
    let wave = |at: usize| (at as f64 * 1.7).sin();
    let points: Vec<_> = (0..9).map(|at| [wave(at), wave(at * at), 0.0]).collect();
    let places: Vec<_> = points
        .iter()
        .map(|at| [at[0] * 80.0, at[1] * 170.0])
        .collect();
    let cost = |from, to| {
        if (from, to) == (1, 2) {
            f64::INFINITY
        } else {
            2.0 + wave(from * 9 + to)
        }
    };
    let ring: Vec<_> = (0..9)
        .flat_map(|at| [(at, (at + 1) % 9), (at, (at + 2) % 9)])
        .collect();
    let plain = generate::uniform_tsp(9, 1).unwrap();
    let names = (0..9).map(|at| format!("city {at}")).collect();
    let made = [
        Tsp::from_real_points("real", &points)
            .unwrap()
            .with_names(names),
        Tsp::from_latitudes_and_longitudes("globe", &places),
        Tsp::from_fn("matrix", 9, cost),
        plain.clone().with_only_edges(&ring),
        plain.clone().with_ends(Some(2), Some(2)),
        plain.clone().with_ends(None, Some(3)),
        plain.clone().open().unwrap().with_fixed_edges(&[(4, 1)]),
        plain.directed().unwrap().with_forbidden_edges(&[(5, 0)]),
    ];
    made.map(Result::unwrap).into()
}

#[test]
fn tours_and_assignments_survive_json() {
    let qap = generate::uniform_qap(9, 1).unwrap().into();
    for problem in tours().into_iter().map(Problem::from).chain([qap]) {
        let text = serde_json::to_string(&problem).unwrap();
        assert_eq!(serde_json::from_str::<Problem>(&text).unwrap(), problem);
        assert_survives(permutation(Instance::new(problem)));
    }
    let mut changing = Instance::new(generate::uniform_tsp(9, 2).unwrap());
    let edit = Change::SetCost {
        from: 1,
        to: 2,
        value: 3,
    };
    changing.schedule.push(0, edit);
    changing.schedule.push(1, Change::Remove(4));
    changing.start = Some(Vec::from_iter(0..9).try_into().unwrap());
    let edited = changing.schedule.state_at(&changing.problem, 0).unwrap();
    assert_survives(permutation(Instance::new(edited.problem().clone())));
    assert_survives(permutation(changing));
}

#[test]
fn functions_survive_json() {
    let mut formulas = Formulas::new(Variable::many(2, -3.0, 3.1));
    formulas.definition("r = hypot(x1, x2)").unwrap();
    formulas
        .objective(Sense::Maximize, "gain = x1 - r")
        .unwrap();
    formulas.constraint("x1 + x2 == 1").unwrap();
    formulas.equality_tolerance(0.1);
    let formulas = formulas.function().unwrap();
    assert_survives(function(formulas.within([(0.0, 1.0)]).named("part")));
    assert_survives(function(builtin("rastrigin", Some(3), None).unwrap()));
    assert_survives(function(builtin("zdt1", None, None).unwrap()));
    #[cfg(unix)]
    {
        let program = paco::format::program::Program::new("while read x y; do echo $y; done");
        let shape = builtin("sphere", Some(2), None).unwrap();
        assert_survives(function(program.compute(shape).unwrap()));
    }
}

#[test]
fn fronts_and_applications_survive_json() {
    let objectives = [1, 2].map(|seed| generate::uniform_tsp(9, seed).unwrap());
    assert_survives(Task::Tours {
        problem: ToursTask::new(objectives.into()),
        settings: settings(),
    });
    let network = allocation::Network::new(allocation::generate(4, None, 1).unwrap());
    assert_survives(Task::Allocation {
        problem: AllocationTask::new(network.unwrap()),
        settings: settings(),
    });
    let session = antenna::generate(3, 0.5, 1).unwrap().session;
    let last = session.antennas()[2].clone();
    let session = session.with_reference(&last).unwrap();
    assert_survives(Task::Antenna {
        problem: AntennaTask { session },
        settings: settings(),
    });
}

#[cfg(feature = "sim")]
#[test]
fn a_job_of_the_engine_survives_json() {
    use paco::job::hardware::{Backend, Job};

    let mut job = Job::new(generate::uniform_tsp(9, 1).unwrap().into(), 7);
    (job.budget, job.engine) = (Budget::iterations(3), job.engine.with("lanes", 2));
    for backend in [Backend::Reference, Backend::Simulator] {
        assert_survives(Task::Engine {
            job: job.clone(),
            backend,
        });
    }
}

#[test]
fn a_closure_is_refused_even_in_place_of_a_built_in_function() {
    let own = Function::minimize(Variable::many(1, 0.0, 1.0), |x| x[0]).unwrap();
    let replaced =
        (builtin("sphere", None, None).unwrap()).computed_by(|x, values| values[0] = x[0]);
    for task in [own, replaced].map(function) {
        let message = serde_json::to_string(&task).unwrap_err().to_string();
        assert!(message.contains("a closure computes it"), "{message}");
    }
}

#[test]
fn a_task_whose_parts_disagree_is_refused() {
    let whole = serde_json::to_value(permutation(Instance::new(tours().remove(2)))).unwrap();
    for (place, value) in [
        ("problem/tsp/size", json!(8)),
        ("problem/tsp/symmetric", json!(true)),
        ("problem/tsp/fixed", json!([[0, 9]])),
        ("problem/tsp/unrounded", json!({ "matrix": [0.5] })),
        ("start", json!([0, 0, 1])),
    ] {
        let mut task = whole.clone();
        let pointer = format!("/permutation/problem/{place}");
        *task.pointer_mut(&pointer).unwrap() = value;
        assert!(serde_json::from_value::<Task>(task).is_err(), "{place}");
    }
}
