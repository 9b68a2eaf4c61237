//! Each feature as a command and as the same work in the library. `SIZE` stands for the size.

use std::hint::black_box;

use anyhow::{Result, bail, ensure};
use paco::format::front::Sets;
use paco::format::{Input, TableOptions, read_assignment, read_problem};
use paco::job::solve::{AllocationTask, AntennaTask, FunctionTask, Instance, Settings, ToursTask};
use paco::problem::Problem;
use paco::run::Budget;
use paco::study::{Effort, Folder, RunOptions, StudyPlan};
use paco_opt::format::function::builtin;
use paco_opt::format::write_problem;
use paco_opt::measure;
use paco_opt::problem::generate;

use crate::hardware;
use crate::inputs::SEED;

/// The work at a size.
type Call = Box<dyn Fn(usize) -> Result<()>>;

pub struct Feature {
    pub name: String,
    pub sizes: [usize; 2],
    /// The arguments of `paco`.
    pub command: String,
    /// Those of a `paco` that must be running for it.
    pub server: Option<String>,
    /// None if only the command has the feature.
    pub library: Option<Call>,
    /// A peer's name, and its arguments for the same work.
    pub peer: Option<(&'static str, String)>,
}

pub fn feature<T>(
    name: impl ToString,
    sizes: [usize; 2],
    command: impl ToString,
    library: impl Fn(usize) -> Result<T> + 'static,
) -> Feature {
    Feature {
        name: name.to_string(),
        sizes,
        command: command.to_string(),
        server: None,
        library: Some(Box::new(move |size| {
            library(size).map(|result| drop(black_box(result)))
        })),
        peer: None,
    }
}

impl Feature {
    fn beside(self, peer: &'static str, arguments: impl ToString) -> Self {
        let peer = Some((peer, arguments.to_string()));
        Self { peer, ..self }
    }
}

pub fn all() -> impl Iterator<Item = Feature> {
    let groups = [
        files(),
        hardware::all(),
        permutations(),
        formulas(),
        others(),
        indicators(),
    ];
    groups.into_iter().flatten()
}

fn files() -> Vec<Feature> {
    let eval = |file: &'static str, sizes| {
        feature(
            format!("eval {file}"),
            sizes,
            format!("eval {file}"),
            move |size| Ok(read_problem(file)?.cost(&Vec::from_iter(0..size as u32))?),
        )
    };
    let command = format!("generate tsp --size SIZE --seed {SEED} -o out/a.tsp");
    vec![
        feature("generate", [1000, 100_000], command, |size| {
            Ok(write_problem(
                "out/a.tsp",
                &generate::uniform_tsp(size, SEED)?.into(),
            )?)
        }),
        eval("a.tsp", [1000, 100_000]).beside("python", "peers.py eval a.tsp"),
        eval("a.atsp", [100, 1000]).beside("python", "peers.py eval a.atsp"),
        eval("a.dat", [100, 1000]),
        eval("places.csv", [1000, 100_000]),
        eval("matrix.csv", [100, 1000]),
        eval("pairs.csv", [100, 1000]),
        eval("matrix.json", [100, 1000]),
    ]
}

/// `paco solve` on one thread. `solve` gets the same settings.
fn search<T>(
    (problem, algorithm): (&str, &'static str),
    sizes: [usize; 2],
    evaluations: u64,
    solve: impl Fn(usize, Settings) -> Result<T> + 'static,
) -> Feature {
    let shown = problem.trim_start_matches("--function ");
    let shown = shown.trim_start_matches("--problem ").split(" --").next();
    let name = format!("{algorithm} {}", shown.unwrap_or_default());
    let options = format!("--algorithm {algorithm} --evaluations {evaluations}");
    let command = format!("solve {problem} {options} --seed 1 --threads 1");
    let settings = Settings {
        algorithm: Some(algorithm.into()),
        budget: Budget::evaluations(evaluations),
        optima: problem.ends_with("--optima"),
        ..Settings::new(1)
    };
    feature(name, sizes, command, move |size| {
        solve(size, settings.clone())
    })
}

fn permutations() -> Vec<Feature> {
    let solve = |file: &'static str, algorithm, sizes, evaluations| {
        search((file, algorithm), sizes, evaluations, move |_, settings| {
            Ok(Instance::new(read_problem(file)?).solve(&settings)?)
        })
    };
    let mut features = vec![
        solve("a.tsp", "focused", [1000, 10_000], 200),
        solve("towns.tsp", "focused", [1000, 10_000], 200),
        solve("a.atsp", "focused", [100, 1000], 200),
        solve("a.dat", "focused", [30, 100], 100),
        solve("places.csv", "focused", [200, 2000], 200),
        solve("matrix.csv", "focused", [100, 1000], 200),
        Feature {
            name: "focused, into edge assembly crossover".into(),
            ..solve("a.tsp", "focused", [200, 2000], 3000)
        },
        Feature {
            name: "focused, a path with fixed ends".into(),
            ..search(
                ("a.tsp --from 1 --to 2", "focused"),
                [200, 2000],
                200,
                |_, settings| {
                    let Problem::Tsp(tour) = read_problem("a.tsp")? else {
                        bail!("the file holds a tour");
                    };
                    Ok(Instance::new(tour.with_ends(Some(0), Some(1))?).solve(&settings)?)
                },
            )
        },
        search(
            ("--problem qap flows.csv matrix.csv", "focused"),
            [30, 100],
            100,
            |_, settings| {
                let (tables, _) =
                    read_assignment("flows.csv", "matrix.csv", &TableOptions::default())?;
                Ok(Instance::new(tables).solve(&settings)?)
            },
        ),
    ];
    let algorithms = "as rank acs mmas paco pbil crowding sharing adaptive cluster";
    for algorithm in algorithms.split(' ') {
        for (file, sizes, peer) in [
            ("a.tsp", [100, 1000], "acotsp"),
            ("a.dat", [30, 100], "acoqap"),
        ] {
            let ours = solve(file, algorithm, sizes, 3000);
            // It stops only when both its solutions and its time are used up.
            let same = format!("-l 0 -r 1 -t 0.001 -s 3000 --quiet -i {file}");
            features.push(match algorithm {
                // Its heuristic for assignments takes n times the work, and ACOQAP has none.
                "acs" if peer == "acoqap" => ours,
                "as" | "mmas" => ours.beside(peer, format!("--{algorithm} -m SIZE {same}")),
                "rank" => ours.beside(peer, format!("--ras -m SIZE {same}")),
                "acs" => ours.beside(peer, format!("--acs -m 10 -q 0.9 {same}")),
                _ => ours,
            });
        }
    }
    for algorithm in ["front", "paco-mo", "cpaco-motsp"] {
        let files = ("a.tsp towns.tsp", algorithm);
        features.push(search(files, [50, 500], 1000, |_, settings| {
            let problems = (read_problem("a.tsp")?, read_problem("towns.tsp")?);
            let (Problem::Tsp(a), Problem::Tsp(b)) = problems else {
                bail!("both files hold tours");
            };
            Ok(ToursTask::new(vec![a, b]).solve(&settings)?)
        }));
    }
    features
}

/// The defaults on a user's formulas, with constraints and other kinds of variable.
fn formulas() -> Vec<Feature> {
    let solve = |file: &'static str, algorithm, sizes| {
        search((file, algorithm), sizes, 10_000, move |_, settings| {
            let Input::Function(description) = Input::read(file)? else {
                bail!("the file holds formulas");
            };
            Ok(FunctionTask::new(description.function()?).solve(&settings)?)
        })
    };
    vec![
        solve("constrained.toml", "cma-es", [5, 100]),
        solve("mixed.toml", "cma-es", [2, 20]),
        solve("constrained-front.toml", "front", [5, 50]),
        solve("equality-front.toml", "front", [5, 50]),
        solve("objectives.toml", "front", [3, 8]),
    ]
}

fn others() -> Vec<Feature> {
    let function = |name: &'static str, algorithm, more| {
        let problem = format!("--function {name} --dimensions SIZE{more}");
        search(
            (&problem, algorithm),
            [5, 50],
            20_000,
            move |size, settings| {
                Ok(FunctionTask::new(builtin(name, Some(size), None)?).solve(&settings)?)
            },
        )
    };
    let mut features = vec![
        function("rastrigin", "cma-es", ""),
        function("rastrigin", "acocd", ""),
        function("rastrigin", "peaks", " --optima"),
        function("rastrigin", "crowding", " --optima"),
        function("rastrigin", "sharing", " --optima"),
    ];
    for algorithm in ["front", "paco-mofo", "nsga-ii"] {
        features
            .push(function("zdt1", algorithm, "").beside("python", "peers.py front SIZE 20000"));
    }
    features.push(search(
        ("delays.csv", "cma-es"),
        [4, 12],
        20_000,
        |_, settings| {
            let Input::Antenna(session) = Input::read("delays.csv")? else {
                bail!("the file holds delays");
            };
            Ok(AntennaTask { session }.solve(&settings)?)
        },
    ));
    for algorithm in ["front", "saaco", "spea2"] {
        features.push(search(
            ("network.toml", algorithm),
            [20, 100],
            5000,
            |_, settings| {
                let Input::Allocation(network) = Input::read("network.toml")? else {
                    bail!("the file holds a network");
                };
                Ok(AllocationTask::new(*network).solve(&settings)?)
            },
        ));
    }
    let study = |name, sizes, file: &'static str| {
        feature(
            name,
            sizes,
            format!("study {file} -o out --threads 1"),
            move |_| {
                let (plan, folder) = (
                    StudyPlan::read(file, None, Effort::default())?,
                    Folder::new("out"),
                );
                let schedule = RunOptions {
                    threads: 1,
                    ..RunOptions::default()
                };
                ensure!(folder.run(&plan, &schedule, &|_| {})?.failures.is_empty());
                Ok(folder.report()?)
            },
        )
    };
    features.push(study("study, runs", [100, 10_000], "plan.toml"));
    features.push(study("study, outside runs", [10, 100], "outside.toml"));
    features
}

fn indicators() -> Vec<Feature> {
    fn sets(file: &str) -> Result<Vec<Vec<Vec<f64>>>> {
        Ok(Sets::read(file)?.sets)
    }
    let indicator = |name, sizes, arguments, library: fn() -> Result<f64>| {
        let command = format!("indicator {name} {arguments}");
        feature(name, sizes, command, move |_| library())
            .beside("python", format!("peers.py {name}"))
    };
    let both = "front.txt --reference-set best.txt";
    vec![
        indicator(
            "hypervolume",
            [1000, 100_000],
            "front.txt --reference 2,2,2",
            || Ok(measure::hypervolume(&sets("front.txt")?[0], &[2.0; 3])?),
        ),
        indicator("epsilon", [1000, 10_000], both, || {
            Ok(measure::additive_epsilon(
                &sets("front.txt")?[0],
                &sets("best.txt")?[0],
            )?)
        }),
        indicator("igd", [1000, 10_000], both, || {
            Ok(measure::igd_plus(
                &sets("front.txt")?[0],
                &sets("best.txt")?[0],
            )?)
        }),
        indicator("attainment", [100, 10_000], "runs.txt", || {
            Ok(measure::attainment_surface(&sets("runs.txt")?, 50.0)?.len() as f64)
        }),
    ]
}
