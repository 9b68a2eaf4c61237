//! Readers of damaged input answer or refuse, and never panic. `PROPTEST_CASES` sets how many
//! mutants each test tries, and `PROPTEST_RNG_SEED` which.

use std::fs;
use std::hash::Hasher;
use std::ops::ControlFlow;
use std::path::Path;

use paco::format::Input;
use paco::format::front::Sets;
use paco::format::program::Program;
use paco::job::hardware::{Backend, Job};
use paco::job::solve::{AllocationTask, FunctionTask, Instance, Settings, ToursTask};
use paco::problem::Problem;
use paco::run::Budget;
use paco::study::{Effort, Folder, StudyPlan};
use paco_opt::format;
use paco_opt::format::function::{builtin, read_points};
use paco_opt::format::program::logged_seed;
use paco_opt::problem::{allocation, generate};

use crate::command::Scratch;
use crate::mutants::fuzz;
use crate::pages::copy;

const PROBLEMS: &[&str] = &[
    "NAME: t\nTYPE: TSP\nDIMENSION: 3\nEDGE_WEIGHT_TYPE: GEO\nNODE_COORD_SECTION\n1 0 0\n2 3 0\n\
     3 3.5 4\nFIXED_EDGES_SECTION\n1 2\n-1\nEOF\n",
    "DIMENSION: 2\nEDGE_WEIGHT_TYPE: XRAY1\nNODE_COORD_SECTION\n1 0 0 1\n2 3 0 9\n",
    "TYPE: ATSP\nDIMENSION: 2\nEDGE_WEIGHT_FORMAT: FULL_MATRIX\nEDGE_WEIGHT_SECTION\n0 inf\n2 0\n\
     EDGE_DATA_SECTION\n2 1\n-1\nDISPLAY_DATA_SECTION\n1 0 0\n2 1 1",
    "3 79\n0 1 2\n3 0 4\n5 6 0\n\n0 7 1\n2 0 9\n4 3 0\n",
    "sep=;\nStops\nname;lat;lon\n\"a; b\";1,5;2\nc;3;4\nTotal;4,5;6",
    "1,0,0\n2,3.5,0\n3,3,4",
    "0 0\n1.200 0\n3 4",
    ",a,b,c\na,0,1,inf\nb,1,0,2.5\nc,3,2,0",
    "utc,baseline,band,sx,sy,sz,delay_ns\n2024-03-01T12:30:00,A-B,X,1,0,0,1\n7,B-C,S,0,1,0,2",
    "variables = ['x[2]=0..1', 'n=1..9:int']\nminimize = 'max(x1, -n)^2 / r'\n\
     subject_to = ['0 < x2 <= sin(pi)']\n[define]\nr = 'hypot(x1, 2e3)'",
    include_str!("../../examples/vessel.toml"),
    include_str!("../../examples/doors.toml"),
];

const COMPANIONS: &[&str] = &[
    "DIMENSION: 3\nTOUR_SECTION\n1 2 3 -1",
    "3 79\n2 3 1",
    "city,name,distance\n2,b,0\n1,a,1\n3,c,2\n2,b,3",
    "[[change]]\niteration = 1\nremove = [2]\nadd = [{ at = [1, 2.5] }]\nmove = [{ city = 1, to = [3, 4] }]\n\
     cost = [{ from = 1, to = 3, value = 5 }]\n[[change]]\niteration = 2\nrestore = [2]",
    "[[change]]\niteration = 0\nadd = [{ a_row = [1, 0, 2, 0], b_row = [5, 5, 8, 0] }]\na = [{ from = 1, to = 2, value = 9 }]",
    "[replace]\nfraction = 0.5\nevery = 2\nuntil = 9\nspare = 0.4",
    "x1,x2,min:a,max:b,feasible,set\n1,2,3,4,true,1\n2,1,4,5,no,2",
    "a b\n1 2\n\n# next\n3 4",
    r#"{"variables":["x1","x2"],"objectives":["min:f"],"solutions":[{"cost":1,"solution":[0,1]}]}"#,
    "name,optimum\na,7542",
    "x1,x2,min:f1,seed\n0,1,2,7\n1,1,NaN,7\n",
];

const PLAN: &str = "problems = ['a.tsp', { function = 'sphere', dimensions = [2, 3], peaks = [] }]\n\
                    seeds = [1, 2]\nbudget = { evaluations = 30, seconds = 1 }\n\
                    [[algorithms]]\nname = 'paco'\nset = { ants = [1, 2], beta = 2.5 }";

/// A refusal names the file.
#[track_caller]
fn named<T>(path: &Path, result: Result<T, impl ToString>) -> Option<T> {
    let check = |message: String| assert!(message.contains(path.to_str().unwrap()), "{message}");
    result.map_err(|error| check(error.to_string())).ok()
}

#[test]
fn problems() {
    let scratch = Scratch::with(&[]);
    fuzz(PROBLEMS, 1000, |_, bytes| {
        let path = scratch.path(["file", "file.csv"][bytes.len() % 2]);
        fs::write(&path, bytes).unwrap();
        match named(&path, Input::read(&path)) {
            Some(Input::Permutation(problem)) => {
                let order = Vec::from_iter(0..problem.size() as u32);
                assert!(problem.cost(&order).unwrap().abs() <= paco_opt::problem::MAX_COST);
                problem.violations(&order).unwrap();
            }
            Some(Input::Function(description)) => {
                match description.function() {
                    Ok(function) => drop(function.values(&Vec::from_iter(
                        function.variables().iter().map(|at| at.low),
                    ))),
                    Err(error) => assert!(!error.to_string().is_empty()),
                };
            }
            Some(Input::Antenna(session)) => drop(session.least_squares()),
            Some(Input::Allocation(network)) => {
                drop(network.evaluate(&vec![0; network.components()]))
            }
            None => {}
        }
    });
}

#[test]
fn solutions_schedules_fronts_and_logs() {
    let scratch = Scratch::with(&[("pins.pcf", "")]);
    let path = &scratch.path("board.toml");
    let problems: [Problem; 2] = [
        generate::uniform_tsp(3, 1).unwrap().into(),
        generate::uniform_qap(3, 1).unwrap().into(),
    ];
    let function = builtin("sphere", Some(2), None).unwrap();
    fuzz(COMPANIONS, 500, |_, bytes| {
        fs::write(path, bytes).unwrap();
        for problem in &problems {
            if let Some(solution) = named(path, format::read_solution(path, problem)) {
                paco_opt::problem::check_permutation(&solution, 3).unwrap();
            }
            if let Some(schedule) = named(path, format::read_schedule(path, problem)) {
                schedule.state_at(problem, u64::MAX).unwrap();
            }
        }
        for sets in [Sets::read(path), Sets::read_optima(path)] {
            let Some(Sets { goals, sets, .. }) = named(path, sets) else {
                continue;
            };
            assert!(
                sets.iter()
                    .flatten()
                    .all(|point| point.len() == goals.len())
            );
        }
        named(path, read_points(path, &function));
        named(path, format::read_best_known(path));
        named(path, logged_seed(path));
        let program = Program {
            log: Some((path.clone(), 1)),
            ..Program::new("cat")
        };
        named(path, program.compute(function.clone()));
    });
}

#[test]
fn plans() {
    let scratch = Scratch::with(&[("a.tsp", include_str!("../stored/a.tsp"))]);
    let path = &scratch.path("plan.toml");
    fuzz(
        &[PLAN, include_str!("../stored/plan.toml")],
        50,
        |_, bytes| {
            fs::write(path, bytes).unwrap();
            named(
                path,
                StudyPlan::read(path, None, Effort::default()).and_then(|plan| plan.check()),
            );
        },
    );
}

/// The checksum is made right again, so that the damage reaches what lies behind it.
#[test]
fn checkpoints() {
    let (scratch, problem) = (Scratch::with(&[]), generate::uniform_tsp(6, 1).unwrap());
    let path = &scratch.path("state");
    let network = allocation::Network::new(allocation::generate(4, None, 1).unwrap()).unwrap();
    let tours = ToursTask::new(vec![problem.clone(), generate::uniform_tsp(6, 2).unwrap()]);
    let algorithms = [
        ("engine", &[""][..]),
        ("tour", &["focused", "paco", "mmas", "adaptive"]),
        ("tours", &["front", "cpaco-motsp"]),
        (
            "sphere",
            &["cma-es", "peaks", "crowding", "crowding-ga", "window"],
        ),
        ("mop2", &["front", "paco-mofo", "nsga-ii"]),
        ("allocation", &["front", "saaco", "sa-spea2"]),
    ];
    let each = |(kind, names): (_, &'static [_])| names.iter().map(move |name| (kind, *name));
    let algorithms = Vec::from_iter(algorithms.into_iter().flat_map(each));
    let resume = |index: usize, iterations| {
        let (kind, algorithm) = algorithms[index];
        let (budget, checkpoint) = (Budget::iterations(iterations), Some(path.clone()));
        let is_counted = kind != "sphere";
        let set = Vec::from_iter(is_counted.then(|| ("ants".into(), "2".into())));
        let settings = Settings {
            algorithm: Some(algorithm.into()),
            set: set.clone(),
            budget,
            checkpoint: checkpoint.clone(),
            ..Settings::new(1)
        };
        match kind {
            "engine" => {
                let mut job = Job {
                    budget,
                    checkpoint,
                    ..Job::new(problem.clone().into(), 1)
                };
                job.engine.set = set;
                let ran = job.run(Backend::Reference, &mut |_| ControlFlow::Continue(()));
                ran.is_ok()
            }
            "tour" => Instance::new(problem.clone()).solve(&settings).is_ok(),
            "tours" => tours.solve(&settings).is_ok(),
            "allocation" => AllocationTask::new(network.clone())
                .solve(&settings)
                .is_ok(),
            name => {
                let task = FunctionTask::new(builtin(name, Some(2), None).unwrap());
                task.solve(&settings).is_ok()
            }
        }
    };
    let save = |index| {
        assert!(resume(index, 3), "{:?}", algorithms[index]);
        let bytes = fs::read(path).unwrap();
        fs::remove_file(path).unwrap();
        bytes[..bytes.len() - 8].to_vec()
    };
    fuzz(
        &Vec::from_iter((0..algorithms.len()).map(save)),
        100,
        |index, bytes| {
            let mut hasher = twox_hash::XxHash64::with_seed(0);
            hasher.write(&bytes);
            fs::write(path, [bytes, hasher.finish().to_le_bytes().into()].concat()).unwrap();
            resume(index, 5);
        },
    );
}

/// The same for the first record of a journal; `study.json` has no checksum.
#[test]
fn studies() {
    let scratch = Scratch::with(&[]);
    copy(Path::new("tests/stored/study"), &scratch.path("s"));
    let journal = scratch.path("s/runs").read_dir().unwrap().next().unwrap();
    let (journal, manifest) = (journal.unwrap().path(), scratch.path("s/study.json"));
    let (runs, description) = (fs::read(&journal).unwrap(), fs::read(&manifest).unwrap());
    let (header, frames) = runs.split_at("paco runs 1\n".len());
    let length = u32::from_le_bytes(*frames.first_chunk().unwrap());
    let (record, rest) = frames[8..].split_at(length as usize);
    fuzz(&[record, &description, &runs], 25, |index, bytes| {
        let seal = [bytes.len() as u32, crc32fast::hash(&bytes)].map(u32::to_le_bytes);
        let sealed = [header, seal.as_flattened(), &bytes, rest].concat();
        fs::write(&journal, [&sealed, &runs, &bytes][index]).unwrap();
        fs::write(&manifest, [&description, &bytes, &description][index]).unwrap();
        let _ = Folder::new(scratch.path("s")).report();
    });
}
