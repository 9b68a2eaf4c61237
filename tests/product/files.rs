//! `paco eval` and `paco generate`, and the ways in which files reach a command.

use std::io::Write;
use std::process::Stdio;

use flate2::{Compression, write::GzEncoder};
use serde_json::json;

use crate::command::Scratch;

const RECTANGLE: &str = "\u{feff}DIMENSION: 4\nEDGE_WEIGHT_TYPE: EUC_2D\nNODE_COORD_SECTION\n\
                         1 0 0\n2 3 0\n3 3 4\n4 0 4\nFIXED_EDGES_SECTION\n1 2\n-1\n";

#[test]
fn eval_costs_tours_and_paths_and_names_broken_constraints() {
    let scratch = Scratch::with(&[("r.tsp", RECTANGLE), ("cross.tour", "1 3 2 4")]);
    assert_eq!(scratch.json("eval r.tsp", 0)["cost"], 14);
    assert_eq!(scratch.json("eval r.tsp --open", 0)["cost"], 10);
    let crossed = scratch.json("eval r.tsp cross.tour", 1);
    assert_eq!(crossed["solution"], json!([1, 3, 2, 4]));
    assert_eq!(crossed["fixed_edges_missing"], json!([[1, 2]]));
    assert!(
        scratch
            .refusal("eval missing.tsp")
            .contains("cannot read missing.tsp")
    );
}

#[test]
fn eval_says_when_a_stated_cost_is_that_of_the_inverse() {
    let instance = "3\n0 1 2 3 0 4 5 6 0\n0 7 1 2 0 9 4 3 0";
    let scratch = Scratch::with(&[("q.dat", instance), ("q.sln", "3 98\n2 3 1")]);
    let report = scratch.json("eval q.dat q.sln", 0);
    assert_eq!(report["cost"], 79);
    assert!(report["warning"].as_str().unwrap().contains("inverse"));
}

#[test]
fn an_assignment_with_large_entries_and_diagonals_is_exact() {
    let instance = "2 0\n5000000000 1\n2 3\n7 11\n13 1000001";
    let scratch = Scratch::with(&[("q.dat", instance), ("q.sln", "2,0\n1,0")]);
    let cost = 5_000_000_000_i64 * 1_000_001 + 13 + 2 * 11 + 3 * 7;
    assert_eq!(scratch.json("eval q.dat q.sln", 0)["cost"], cost);
}

#[test]
fn every_reader_takes_a_packed_file_and_a_pipe() {
    let scratch = Scratch::with(&[
        ("r.tsp", RECTANGLE),
        ("r.tour", "1 2 4 3"),
        ("points.csv", "x;y\n0;0\n1,5;2\n4;1"),
        ("start.csv", "x1,x2\n0,0"),
        ("front.csv", "1,2\n2,1"),
        ("doors.toml", include_str!("../../examples/doors.toml")),
        ("vessel.toml", include_str!("../../examples/vessel.toml")),
        ("change.toml", "[[change]]\niteration = 0\nremove = [3]"),
        (
            "plan.toml",
            "problems = ['r.tsp']\nbudget.iterations = 1\n[[algorithms]]\nname = 'as'",
        ),
    ]);
    scratch.run("generate antenna --size 2 --seed 1 -o delays.csv", 0);
    scratch.run("generate qap --size 4 --seed 1 -o q.dat", 0);
    for (command, file) in [
        ("solve {}", "r.tsp"),
        ("solve {}", "q.dat"),
        ("solve {}", "points.csv"),
        ("solve {}", "delays.csv"),
        ("solve {}", "doors.toml"),
        ("solve {}", "vessel.toml"),
        ("solve r.tsp --schedule {}", "change.toml"),
        ("solve r.tsp r.tsp --start {}", "r.tour"),
        ("solve --function ackley --start {}", "start.csv"),
        ("indicator hypervolume {} --reference 3,3", "front.csv"),
        ("study {} --check", "plan.toml"),
    ] {
        let mut packed = GzEncoder::new(Vec::new(), Compression::fast());
        std::io::copy(&mut scratch.open(file), &mut packed).unwrap();
        let (packed, name) = (packed.finish().unwrap(), format!("{file}.gz"));
        std::fs::write(scratch.path(&name), &packed).unwrap();
        let budget = if command.starts_with("solve") {
            " --seed 1 --iterations 5"
        } else {
            ""
        };
        let [plain, from_file, from_pipe] = [file, &name, "-"].map(|name| {
            let mut paco =
                scratch.command(&format!("{}{budget} --json", command.replace("{}", name)));
            let mut paco = paco
                .stdin(Stdio::piped())
                .stdout(Stdio::piped())
                .spawn()
                .unwrap();
            let fed = if name == "-" { &packed[..] } else { &[] };
            paco.stdin.take().unwrap().write_all(fed).unwrap();
            let output = paco.wait_with_output().unwrap().stdout;
            let report: serde_json::Value = serde_json::from_slice(&output).expect(command);
            ["cost", "solutions", "value", "runs"].map(|key| report[key].clone())
        });
        assert!(plain.iter().any(|value| !value.is_null()));
        assert!(
            plain == from_file && plain == from_pipe,
            "{command}: {file}"
        );
    }
    let twice = scratch
        .command("eval - -")
        .stdin(scratch.open("r.tsp"))
        .output();
    assert!(
        String::from_utf8(twice.unwrap().stderr)
            .unwrap()
            .contains("only one of the files")
    );
}

#[test]
fn toml_from_a_web_page_is_told_what_it_holds() {
    let scratch = Scratch::with(&[
        ("space.toml", "variables = ['x=0..1']\nminimize\u{a0}= 'x'"),
        ("quotes.toml", "variables = ['x=0..1']\nminimize = “x”"),
        (
            "late.toml",
            "variables = ['x=0..1']\nminimize = 'x'\n\nsubject_to = [\n'x<1',\n'y<1']",
        ),
    ]);
    assert!(
        scratch
            .refusal("solve space.toml")
            .contains("no-break space")
    );
    assert!(
        scratch
            .refusal("solve quotes.toml")
            .contains("curly quotes")
    );
    assert!(
        scratch
            .refusal("solve late.toml")
            .contains("late.toml, line 6")
    );
}

#[test]
fn a_reported_seed_gives_the_same_instance_again() {
    let scratch = Scratch::with(&[]);
    for kind in ["tsp", "tsp --shape asymmetric", "qap --shape structured"] {
        let seed = &scratch.json(&format!("generate {kind} -o first"), 0)["seed"];
        scratch.run(&format!("generate {kind} --seed {seed} -o second.gz"), 0);
        let piped = scratch
            .command("eval - --json")
            .stdin(scratch.open("second.gz"))
            .output();
        let piped: serde_json::Value = serde_json::from_slice(&piped.unwrap().stdout).unwrap();
        assert_eq!(piped["cost"], scratch.json("eval first", 0)["cost"]);
    }
    assert!(
        scratch
            .refusal("generate tsp --size 4000000000")
            .contains("limit")
    );
    assert!(
        scratch
            .refusal("generate tsp -o missing/a.tsp")
            .contains("cannot write")
    );
}

#[test]
fn a_closed_pipe_is_no_error() {
    let (reader, writer) = std::io::pipe().unwrap();
    drop(reader);
    let scratch = Scratch::with(&[]);
    let output = scratch
        .command("generate tsp --seed 1")
        .stdout(writer)
        .output()
        .unwrap();
    assert!(
        output.status.success() && output.stderr.is_empty(),
        "{output:?}"
    );
}
