//! `paco sim`, `check` and `verilog`, as a user calls them.

use std::io::{BufRead, BufReader, Read};
use std::path::Path;

use serde_json::{Value, json};

use crate::command::Scratch;

fn tour(points: &str) -> String {
    let cities: Vec<_> = (1..)
        .zip(points.split(','))
        .map(|(k, at)| format!("{k} {at}\n"))
        .collect();
    let size = cities.len();
    format!(
        "TYPE: TSP\nDIMENSION: {size}\nEDGE_WEIGHT_TYPE: EUC_2D\nNODE_COORD_SECTION\n{}",
        cities.concat()
    )
}

fn with_cities(size: u32) -> Scratch {
    let scratch = Scratch::with(&[]);
    scratch.run(&format!("generate tsp --size {size} --seed 3 -o a.tsp"), 0);
    scratch
}

fn text(scratch: &Scratch, name: &str) -> String {
    let mut text = String::new();
    scratch.open(name).read_to_string(&mut text).unwrap();
    text
}

/// What must not depend on the back end.
fn result(run: &Value) -> Value {
    json!([
        run["cost"],
        run["solution"],
        run["signature"],
        run["iterations"],
        run["stop"]
    ])
}

#[test]
fn with_no_file_it_solves_the_built_in_tour() {
    let printed = Scratch::with(&[]).run("sim --seed 1", 0);
    let text = String::from_utf8(printed.stdout).unwrap();
    assert!(
        text.contains("decisions a clock") && text.contains("% fallback"),
        "{text}"
    );
    assert!(printed.stderr.is_empty());
}

#[test]
fn tiny_and_degenerate_tours_are_solved() {
    for (points, cost) in [
        ("0 0", 0),
        ("0 0,7 0", 14),
        ("0 0,3 0,3 4", 12),
        ("1 1,1 1,1 1,1 1", 0),
    ] {
        let scratch = Scratch::with(&[("a.tsp", &tour(points))]);
        let run = scratch.json("check a.tsp --iterations 3", 0);
        assert_eq!((&run["cost"], &run["equal"]), (&json!(cost), &json!(true)));
    }
}

#[test]
fn every_budget_stops_each_back_end_at_the_same_iteration() {
    let scratch = with_cities(30);
    let best = scratch.json("sim a.tsp --seed 2 --set ants=10 --iterations 20", 0)["cost"].clone();
    for (budget, stop) in [
        ("--iterations 7".to_owned(), "iterations"),
        ("--evaluations 71".into(), "evaluations"),
        ("--stagnation 6".into(), "stagnation"),
        (format!("--target {best}"), "target"),
    ] {
        let run = |engine| {
            scratch.json(
                &format!("sim a.tsp --seed 2 --set ants=10 {budget} {engine}"),
                0,
            )
        };
        let expected = run("--on reference");
        assert_eq!(expected["stop"], stop);
        assert!(expected.get("cycles").is_none());
        for engine in ["--lanes 1", "--lanes 5 --max-size 40 --set entry_bits=24"] {
            assert_eq!(result(&run(engine)), result(&expected), "{budget} {engine}");
        }
    }
}

#[test]
fn a_budget_of_cycles_or_seconds_is_rounded_up_to_an_iteration() {
    let scratch = with_cities(30);
    for budget in ["--cycles 1", "--seconds 0.000001"] {
        assert_eq!(
            scratch.json(&format!("sim a.tsp {budget}"), 0)["iterations"],
            1
        );
    }
    let run = scratch.json("sim a.tsp --cycles 100000", 0);
    assert!(
        (100_000..110_000).contains(&run["cycles"].as_u64().unwrap()),
        "{run}"
    );
    assert_eq!(run["decisions"], run["evaluations"].as_u64().unwrap() * 30);
}

#[test]
fn the_history_is_the_references_and_the_tour_has_its_cost() {
    let scratch = with_cities(40);
    let history = |engine: &str| {
        let run = scratch.json(
            &format!("sim a.tsp --seed 4 --iterations 60 --history h.csv -o a.tour {engine}"),
            0,
        );
        assert_eq!(scratch.json("eval a.tsp a.tour", 0)["cost"], run["cost"]);
        let untimed = |row: &str| {
            row.split(',')
                .enumerate()
                .filter(|(k, _)| ![2, 4].contains(k))
                .map(|(_, cell)| format!("{cell} "))
                .collect()
        };
        text(&scratch, "h.csv")
            .lines()
            .map(untimed)
            .collect::<Vec<String>>()
    };
    for ants in [3, 192] {
        let expected = history(&format!("--set ants={ants} --on reference"));
        assert!(expected.len() > 3);
        assert_eq!(history(&format!("--set ants={ants}")), expected);
        assert_eq!(history(&format!("--set ants={ants} --lanes 4")), expected);
    }
}

#[test]
fn a_run_with_the_host_in_the_loop_resumes_on_another_back_end() {
    let schedule =
        "[[change]]\niteration = 4\nremove = [3, 9]\n[[change]]\niteration = 11\nrestore = [3]\n";
    let scratch = Scratch::with(&[("s.toml", schedule)]);
    scratch.run("generate tsp --size 30 --seed 3 -o a.tsp", 0);
    let run = "a.tsp --seed 6 --set ants=8 --schedule s.toml --local-search 2-opt";
    let whole = scratch.json(&format!("check {run} --iterations 16"), 0);
    assert_eq!(whole["solution"].as_array().unwrap().len(), 29);
    scratch.run(
        &format!("sim {run} --iterations 4 --checkpoint c --lanes 2"),
        0,
    );
    scratch.run(
        &format!("sim {run} --iterations 9 --checkpoint c --on reference"),
        0,
    );
    let resumed = scratch.json(&format!("sim {run} --iterations 16 --checkpoint c"), 0);
    assert_eq!(result(&resumed), result(&whole));
    assert!(
        scratch
            .refusal(&format!("sim {run} --set beta=2 --checkpoint c"))
            .contains("its beta is 5")
    );
}

#[test]
fn a_warm_start_is_never_lost() {
    let scratch = with_cities(60);
    let good = scratch.json("sim a.tsp --seed 1 --iterations 80 -o good.tour", 0);
    let run = scratch.json(
        "check a.tsp --seed 2 --iterations 1 --set ants=1 --start good.tour",
        0,
    );
    assert!(run["cost"].as_i64() <= good["cost"].as_i64());
}

#[test]
fn a_waveform_begins_at_any_iteration() {
    let scratch = with_cities(20);
    let run = "sim a.tsp --seed 1 --set ants=12 --iterations 302";
    let late = scratch.json(&format!("{run} --from-iteration 300 --vcd w.vcd --from-cycle 10 --to-cycle 19 --signals *.control.iteration_q --signals *.counters.cycles_q"), 0);
    assert_eq!(result(&late), result(&scratch.json(run, 0)));
    let lines: Vec<_> = BufReader::new(scratch.open("w.vcd"))
        .lines()
        .map(Result::unwrap)
        .collect();
    let shows = |value: u32| {
        lines.iter().any(|line| {
            line.trim_start_matches(['b', '0'])
                .starts_with(&format!("{value:b} "))
        })
    };
    assert!(
        shows(300) && shows(10) && shows(19) && !shows(9) && !shows(20),
        "{lines:?}"
    );
    assert!(text(&scratch, "w.gtkw").contains("iteration_q"));
}

#[test]
fn what_does_not_fit_is_refused() {
    let scratch = Scratch::with(&[
        ("huge.tsp", &tour("0 0,3e9 0,3e9 4e9")),
        ("wide.tsp", &tour("0 0,0 99999")),
        ("real.csv", "name,x,y\na,0,0\nb,1,0\nc,1,1\nd,0,1\n"),
    ]);
    scratch.run("generate tsp --size 64 --seed 1 -o a64.tsp", 0);
    scratch.run("generate tsp --size 4097 --seed 1 -o large.tsp", 0);
    for (arguments, cause) in [
        ("sim huge.tsp", "would overflow"),
        ("sim real.csv", "needs whole distances"),
        ("sim large.tsp", "1 to 4096 cities"),
        ("sim a64.tsp --max-size 63", "holds 63"),
        ("sim wide.tsp --max-size 8", "entry_bits=16"),
        ("sim --set cost_bits=12", "cost_bits=12"),
        ("sim --lanes 0", "lanes cannot be `0`"),
        ("sim --set colour=red", "no parameter `colour`"),
        ("sim --on reference --cycles 9", "no cycles"),
        (
            "sim --on reference --vcd w.vcd",
            "only the compiled simulator",
        ),
        ("sim wide.tsp --vcd wide.tsp", "named twice"),
        (
            "sim --from-iteration 9 --iterations 9",
            "counts from iteration 0",
        ),
        ("check --verilog rtl", "only Icarus and Verilator"),
        ("verilog -o rtl --prefix 9", "legal Verilog names"),
    ] {
        let message = scratch.refusal(arguments);
        assert!(message.contains(cause), "{arguments}: {message}");
    }
}

#[test]
fn a_tour_that_needs_a_forbidden_edge_is_a_failure() {
    let matrix = "TYPE: ATSP\nDIMENSION: 3\nEDGE_WEIGHT_TYPE: EXPLICIT\nEDGE_WEIGHT_FORMAT: FULL_MATRIX\n\
        EDGE_WEIGHT_SECTION\n0 1 1\ninf 0 1\ninf 1 0\n";
    let scratch = Scratch::with(&[("a.atsp", matrix)]);
    assert_eq!(
        scratch.json("sim a.atsp --iterations 2", 1)["feasible"],
        false
    );
    assert_eq!(
        scratch.json("sim a.atsp --iterations 2 --open", 0)["cost"],
        2
    );
}

#[test]
fn the_command_in_a_verilog_header_writes_the_same_file() {
    let scratch = Scratch::with(&[]);
    scratch.run("generate tsp --size 30 --seed 1 -o a.tsp", 0);
    for (folder, options) in [
        (
            "a",
            "a.tsp --open --lanes 3 --set q0=0.5 --set replacement=age-probability",
        ),
        (
            "b",
            "--problem qap --max-size 9 --set entry_bits=5 --prefix x --bus axi4-lite",
        ),
    ] {
        let first = scratch.json(&format!("verilog {options} -o {folder}"), 0);
        let text = |folder, file: &str| text(&scratch, &format!("{folder}/{file}"));
        let files = first["files"]
            .as_array()
            .unwrap()
            .iter()
            .map(|file| file.as_str().unwrap());
        let files: Vec<_> = files.filter(|file| file.ends_with(".v")).collect();
        let head = text(folder, files[0]);
        let command = head
            .lines()
            .find_map(|line| line.strip_prefix("//   paco "))
            .unwrap();
        let again = scratch.json(&command.replace("-o .", "-o again"), 0);
        assert_eq!(again["parameters"], first["parameters"]);
        for file in files {
            assert!(
                text(folder, file).starts_with("// SPDX-License-Identifier: MIT OR Apache-2.0\n")
            );
            assert_eq!(text(folder, file), text("again", file));
        }
    }
}

#[test]
fn the_verilog_in_hdl_is_that_of_the_default_engines() {
    let scratch = Scratch::with(&[]);
    for (problem, engine) in [
        ("tsp", "--problem tsp"),
        ("qap", "--problem qap"),
        ("tsp-3-opt", "--set search=3-opt"),
        ("qap-tabu", "--set search=tabu"),
    ] {
        let written = scratch.json(&format!("verilog {engine} -o {problem}"), 0);
        let mut files = written["files"].as_array().unwrap().clone();
        files.push(written["description"].clone());
        let folder = Path::new("hdl").join(problem);
        let remedy =
            format!("empty hdl/{problem} and run `paco verilog {engine} -o hdl/{problem}`");
        let kept = folder
            .read_dir()
            .unwrap()
            .map(|entry| entry.unwrap().path());
        assert_eq!(
            kept.filter(|path| path.extension().is_some()).count(),
            files.len(),
            "{remedy}"
        );
        for name in files.iter().filter_map(Value::as_str) {
            let kept = std::fs::read_to_string(folder.join(name)).unwrap_or_default();
            assert!(
                kept == text(&scratch, &format!("{problem}/{name}")),
                "{name} is stale: {remedy}"
            );
        }
    }
}
