//! Indicators against moocore, test functions against pymoo, and the ends of a known front.

use std::process::Command;

use paco::job::solve::{Settings, ToursTask};
use paco::measure::{
    additive_epsilon, attainment_surface, hypervolume, igd, igd_plus, multiplicative_epsilon,
};
use paco::problem::Problem;
use paco::run::Budget;
use paco_opt::problem::function::builtin::Builtin;
use rand::{RngExt, SeedableRng};
use rand_xoshiro::Xoshiro256PlusPlus;
use serde_json::{Value, json};

/// The lists of numbers that an expression gives for each `case`.
fn python(imports: &str, expression: &str, cases: &[Value]) -> Vec<Vec<f64>> {
    let file = tempfile::NamedTempFile::new().unwrap();
    serde_json::to_writer(std::io::BufWriter::new(&file), cases).unwrap();
    let script = format!(
        "import json, sys, numpy as np\n{imports}\n\
         cases = json.load(open(sys.argv[1]))\n\
         json.dump([np.hstack({expression}).tolist() for case in cases], open(sys.argv[1], 'w'))"
    );
    paco_opt::process::run(
        Command::new("python3")
            .args(["-c", &script])
            .arg(file.path()),
    )
    .unwrap();
    serde_json::from_slice(&std::fs::read(file.path()).unwrap()).unwrap()
}

#[track_caller]
fn assert_close(ours: &[Vec<f64>], theirs: &[Vec<f64>]) {
    assert_eq!(ours.len(), theirs.len());
    for (case, (ours, theirs)) in ours.iter().zip(theirs).enumerate() {
        let is_close = |(a, b): (&f64, &f64)| (a - b).abs() <= 1e-10 * b.abs().max(1.0);
        assert!(
            ours.len() == theirs.len() && ours.iter().zip(theirs).all(is_close),
            "case {case}: {ours:?} {theirs:?}"
        );
    }
}

#[test]
fn the_indicators_equal_moocores_on_random_and_degenerate_sets() {
    let mut random = Xoshiro256PlusPlus::seed_from_u64(1);
    let (mut cases, mut ours) = (Vec::new(), Vec::new());
    for case in 0..210 {
        let (objectives, size) = (2 + case % 7, [1, 2, 9, 40, 300][case % 5]);
        let size = if objectives > 5 { size.min(40) } else { size };
        let mut point = || -> Vec<f64> {
            let point: Vec<f64> = (0..objectives)
                .map(|_| random.random_range(0.1..1.2))
                .collect();
            let sum: f64 = point.iter().sum();
            let shape = |value: &f64| [*value, value / sum, (value * 5.0).ceil() / 5.0][case % 3];
            point.iter().map(shape).collect()
        };
        let sets: [Vec<_>; 3] = [(); 3].map(|()| (0..size).map(|_| point()).collect());
        let [a, b, _] = &sets;
        let values = [
            hypervolume(a, &vec![1.0; objectives]),
            additive_epsilon(a, b),
            multiplicative_epsilon(a, b, &[]),
            igd(a, b),
            igd_plus(a, b),
        ];
        let mut values = values.map(Result::unwrap).to_vec();
        if objectives <= 3 {
            values.extend(attainment_surface(&sets, 50.0).unwrap().concat());
        }
        ours.push(values);
        cases.push(json!(sets));
    }
    let imports = "import moocore as m\n\
        def measured(a, b, c):\n \
        values = [m.hypervolume(a, ref=[1] * len(a[0]))]\n \
        values += [f(a, ref=b) for f in (m.epsilon_additive, m.epsilon_mult, m.igd, m.igd_plus)]\n \
        if len(a[0]) > 3: return values\n \
        surface = m.eaf(np.vstack([a, b, c]), sets=np.repeat([1, 2, 3], len(a)), percentiles=[50])\n \
        return values + sorted(m.filter_dominated(surface[:, :-1]).tolist())";
    assert_close(
        &ours,
        &python(imports, "measured(*map(np.array, case))", &cases),
    );
}

#[test]
fn the_test_functions_equal_pymoos() {
    let mut random = Xoshiro256PlusPlus::seed_from_u64(1);
    let (mut cases, mut ours) = (Vec::new(), Vec::new());
    let is_theirs = |name: &str| {
        ["zdt", "dtlz", "kursawe", "bnh", "tnk"]
            .iter()
            .any(|at| name.starts_with(at))
    };
    for builtin in Builtin::all().filter(|at| is_theirs(at.name)) {
        let function = builtin.function(None).unwrap();
        for _ in 0..20 {
            let point: Vec<_> = function
                .variables()
                .iter()
                .map(|at| at.at(random.random()))
                .collect();
            let outcome = function.evaluate(&point);
            ours.push([&outcome.costs[..], &[outcome.is_feasible().into()]].concat());
            cases.push(json!([builtin.name, point]));
        }
    }
    let imports = "from pymoo.problems import get_problem\n\
        def values(name, x):\n \
        problem = get_problem(name, **({'n_var': len(x)} if name.startswith('dtlz') else {}))\n \
        f, g = problem.evaluate(np.array(x), return_values_of=['F', 'G'])\n \
        return [f, float((g <= 0).all())]";
    assert_close(&ours, &python(imports, "values(*case)", &cases));
}

#[test]
fn kroa100_with_krob100() {
    let read = |name: &str| match paco::format::read_problem(crate::data::path(name)).unwrap() {
        Problem::Tsp(tsp) => tsp,
        Problem::Qap(_) => panic!("{name} is a tour"),
    };
    let task = ToursTask::new(
        ["tsplib/kroA100.tsp", "tsplib/kroB100.tsp"]
            .map(read)
            .into(),
    );
    let settings = Settings {
        budget: Budget::evaluations(2000),
        ..Settings::new(1)
    };
    let front = task.solve(&settings).unwrap().front.points();
    let ends = [front[0][0], front[front.len() - 1][1]];
    assert!(
        ends[0] <= 21282.0 * 1.01 && ends[1] <= 22141.0 * 1.01,
        "{ends:?}"
    );
}
