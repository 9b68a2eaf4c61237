//! Results and checkpoints do not depend on the processor. `.ci/arm` runs these tests on Arm, and
//! names a `paco` for x86 in `PACO_OTHER`.

use std::process::Command;

use serde_json::Value;

use crate::command::{PACO, Scratch};
use crate::stored::{runs, stored};

/// This build's command, and the other processor's.
fn both() -> [String; 2] {
    let other = std::env::var("PACO_OTHER").expect("PACO_OTHER names the other processor's paco");
    [PACO.into(), other]
}

/// What a command reports, without its times.
fn report(scratch: &Scratch, paco: &str, arguments: &str) -> Value {
    let mut command = Command::new(paco);
    command.args(arguments.split(' ')).arg("--json");
    let output = command.current_dir(scratch.path("")).output().unwrap();
    assert!(output.status.success(), "{paco} {arguments}: {output:?}");
    let mut report: Value = serde_json::from_slice(&output.stdout).unwrap();
    let fields = report.as_object_mut().unwrap();
    fields.retain(|key, _| !key.contains("seconds"));
    report
}

/// Makes the `first` iterations of a run on each processor, and the rest on the other. Both must go
/// as the run does that stays on the other.
fn cross(scratch: &Scratch, run: &str, [first, all]: [u32; 2]) {
    let [this, other] = both();
    let probe = report(scratch, &other, &format!("{run} --iterations {all}"));
    let mut run = run.to_owned();
    // These follow the budget unless they are set.
    for name in ["horizon", "period"] {
        if let Some(value) = probe["parameters"].get(name) {
            run += &format!(" --set {name}={value}");
        }
    }
    let halves = |begins: &str, ends: &str| {
        let half = |paco, more| report(scratch, paco, &format!("{run} --checkpoint saved {more}"));
        // Only the checkpoint tells the second half its seed.
        let reports = [
            half(begins, format!("--iterations {first} --seed 7")),
            half(ends, format!("--iterations {all}")),
        ];
        std::fs::remove_file(scratch.path("saved")).unwrap();
        reports
    };
    let expected = halves(&other, &other);
    assert_eq!(expected[1]["seed"], 7, "{run}");
    assert_eq!(halves(&this, &other), expected, "begun here: {run}");
    assert_eq!(halves(&other, &this), expected, "ended here: {run}");
}

/// Instances that both processors must generate alike.
fn generated(instances: &[(&str, &str)]) -> Scratch {
    let scratch = Scratch::with(&[]);
    for (name, shape) in instances {
        let [here, there] = both().map(|paco| {
            let generate = format!("generate {shape} --seed 1 -o {name}");
            report(&scratch, &paco, &generate);
            std::fs::read(scratch.path(name)).unwrap()
        });
        assert!(here == there, "generate {shape}");
    }
    scratch
}

#[test]
#[ignore = "needs another processor"]
fn every_algorithm_moves_both_ways() {
    let scratch = stored();
    runs()
        .iter()
        .for_each(|(_, run)| cross(&scratch, run, [4, 12]));
}

#[test]
#[ignore = "needs another processor"]
fn engines_give_the_same_signatures() {
    let scratch = generated(&[("a.tsp", "tsp --size 40"), ("b.dat", "qap --size 12")]);
    for engine in [
        // x86 runs so many lanes side by side, and Arm one by one.
        "a.tsp --lanes 16 --set ants=16",
        "a.tsp --lanes 2 --set ants=2 --set search=3-opt",
        "b.dat --lanes 2 --set ants=2 --set search=tabu",
    ] {
        cross(&scratch, &format!("sim {engine}"), [4, 12]);
    }
}

#[test]
#[ignore = "needs another processor"]
fn instances_that_fill_vectors_give_the_same_tours_and_assignments() {
    let scratch = generated(&[
        ("a.tsp", "tsp --size 150"),
        ("b.tsp", "tsp --size 300 --shape clustered"),
        ("c.tsp", "tsp --size 60 --shape asymmetric"),
        ("d.dat", "qap --size 35"),
    ]);
    let place = |at: i32| format!("{}.5,{}.25\n", at * 37 % 160 - 80, at * 101 % 340 - 170);
    let places: String = (0..50).map(place).collect();
    std::fs::write(scratch.path("e.csv"), format!("lat,lon\n{places}")).unwrap();
    for problem in [
        "a.tsp -a paco",
        "a.tsp -a mmas",
        "b.tsp",
        "c.tsp",
        "d.dat",
        "d.dat -a paco",
        "e.csv",
    ] {
        cross(&scratch, &format!("solve {problem}"), [4, 12]);
    }
}

#[test]
#[ignore = "needs another processor"]
fn formulas_give_the_same_optima_and_fronts() {
    let scratch = Scratch::with(&[]);
    let plane = "--variable x=-4..4 --variable y=-4..4";
    for problem in [
        format!("{plane} --minimize sin(3*x)*exp(y/4)+abs(y)^1.7 --subject-to x^2+y^2<=9"),
        // The NaN that an invalid operation gives is negative on x86, and positive on Arm.
        format!("{plane} --minimize sqrt(x)+sqrt(y-1)"),
        format!("{plane} --minimize sqrt(x) --maximize sqrt(x*y)-y^2"),
        "--function rastrigin --dimensions 20".into(),
        "--function dtlz2".into(),
    ] {
        cross(&scratch, &format!("solve {problem}"), [40, 120]);
    }
}
