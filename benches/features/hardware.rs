//! The features of the engines.

use std::ops::ControlFlow;

use anyhow::Result;
use paco::engine::MIN_CLOCKS_PER_BIT;
use paco::format::read_problem;
use paco::host::serial::Emulated;
use paco::host::{Driver, Serial};
use paco::job::hardware::{Against, Backend, EngineChoice, Export, Job};
use paco::run::{Budget, Progress};
use paco::sim::explain::Trigger;

use crate::catalogue::{Feature, feature};

fn go_on(_: &Progress) -> ControlFlow<()> {
    ControlFlow::Continue(())
}

fn job(file: &str, iterations: u64) -> Result<Job> {
    Ok(Job {
        budget: Budget::iterations(iterations),
        ..Job::new(read_problem(file)?, 1)
    })
}

fn options(file: &str, iterations: u64) -> String {
    format!("{file} --seed 1 --iterations {iterations}")
}

pub fn all() -> Vec<Feature> {
    [engines(), records(), around()]
        .into_iter()
        .flatten()
        .collect()
}

/// Each engine on the simulator, on the reference, and on both.
fn engines() -> Vec<Feature> {
    let mut features = Vec::new();
    for (file, search, lanes, sizes, iterations) in [
        ("towns.tsp", "none", 1, [100, 1000], 20),
        ("a.dat", "none", 1, [12, 40], 2),
        ("towns.tsp", "3-opt", 12, [100, 2000], 3),
        ("a.dat", "tabu", 2, [12, 64], 3),
    ] {
        let options =
            options(file, iterations) + &format!(" --set search={search} --lanes {lanes}");
        let job = move || -> Result<Job> {
            let engine = EngineChoice::default()
                .with("search", search)
                .with("lanes", lanes);
            Ok(Job {
                engine,
                ..job(file, iterations)?
            })
        };
        for (on, backend) in [
            ("sim", Backend::Simulator),
            ("reference", Backend::Reference),
        ] {
            let name = format!("{on} {file}, search={search}");
            let command = format!("sim {options} --on {on}");
            features.push(feature(name, sizes, command, move |_| {
                Ok(job()?.run(backend, &mut go_on)?)
            }));
        }
        let name = format!("check {file}, search={search}");
        features.push(feature(
            name,
            sizes,
            format!("check {options}"),
            move |_| Ok(job()?.check(Against::Reference, &mut go_on)?.finding?),
        ));
    }
    features
}

/// What the simulator records of a run.
fn records() -> Vec<Feature> {
    const TRIGGER: &str = "iteration==2&&ant==7";
    let record = |name: &str, iterations, more: &str, set: fn(&mut Job)| {
        let command = format!("sim {} {more}", options("a.tsp", iterations));
        feature(name, [30, 300], command, move |_| {
            let mut job = job("a.tsp", iterations)?;
            set(&mut job);
            Ok(job.run(Backend::Simulator, &mut go_on)?)
        })
    };
    fn fst(job: &mut Job) {
        job.waveform.get_or_insert_default().fst = Some("out/a.fst".into());
    }
    vec![
        record("vcd", 1, "--vcd out/a.vcd", |job| {
            job.waveform.get_or_insert_default().vcd = Some("out/a.vcd".into());
        }),
        record("fst", 1, "--fst out/a.fst", fst),
        record(
            "trigger",
            3,
            &format!("--fst out/a.fst --trigger {TRIGGER}"),
            |job| {
                fst(job);
                job.trigger = Some(Trigger {
                    expression: TRIGGER.into(),
                    before: 100,
                    after: 100,
                });
            },
        ),
        record("decisions", 3, "--decisions out/a.csv", |job| {
            job.decisions = Some("out/a.csv".into());
        }),
    ]
}

/// The link, the Verilog and the estimate of a build.
fn around() -> Vec<Feature> {
    let command = format!("fpga run {}", options("a.tsp", 1));
    let link = feature("serial link", [30, 100], command, |_| {
        let job = job("a.tsp", 1)?;
        let build = job
            .engine
            .build(Some(job.engine.instance(&job.problem)?.needs()))?;
        let line = Serial::over(Emulated::new(&build, MIN_CLOCKS_PER_BIT)?, 1)?;
        Ok(job.run_on(&mut Driver::connect(line)?, &mut go_on)?)
    });
    let estimate = "fpga build --board ulx3s-85f --estimate --max-size SIZE";
    vec![
        Feature {
            server: Some("fpga emulate a.tsp".into()),
            ..link
        },
        feature(
            "verilog, lanes",
            [1, 64],
            "verilog --lanes SIZE -o out",
            |lanes| {
                let build = EngineChoice::default().with("lanes", lanes).build(None)?;
                Ok(Export::new(&build, "paco")?.write("out".as_ref())?)
            },
        ),
        Feature {
            name: "fpga estimate".into(),
            sizes: [32, 256],
            command: estimate.into(),
            server: None,
            library: None,
            peer: None,
        },
    ]
}
