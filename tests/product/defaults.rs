//! What the hardware commands do with what a user leaves out: the budget, the file, a clean folder.

use serde_json::json;

use crate::command::Scratch;

fn with(kind: &str, size: u32) -> Scratch {
    let scratch = Scratch::with(&[]);
    let file = if kind == "qap" { "a.dat" } else { "a.tsp" };
    scratch.run(
        &format!("generate {kind} --size {size} --seed 3 -o {file}"),
        0,
    );
    scratch
}

fn printed(scratch: &Scratch, arguments: &str) -> String {
    String::from_utf8(scratch.run(arguments, 0).stdout).unwrap()
}

#[test]
fn an_iteration_that_is_far_too_long_loses_ants_unless_they_were_asked_for() {
    let scratch = with("qap", 20);
    let endless = "sim a.dat --seed 1 --fst w.fst --signals done_o";
    let run = scratch.json(endless, 0);
    assert_eq!(run["parameters"]["ants"], 1);
    assert!(run["cycles"].as_u64().unwrap() < 100_000, "{run}");
    assert!(printed(&scratch, endless).contains("1 in place of 16"));
    for wish in ["--iterations 1", "--set ants=16", "--checkpoint c"] {
        let run = scratch.json(&format!("{endless} {wish}"), 0);
        assert_eq!(run["parameters"]["ants"], 16, "{wish}");
    }
}

#[test]
fn minutes_in_an_outside_simulator_need_a_budget() {
    for (scratch, file) in [(with("qap", 100), "a.dat"), (with("tsp", 500), "a.tsp")] {
        for command in ["sim --on", "check --against"] {
            let message = scratch.refusal(&format!("{command} icarus {file}"));
            assert!(message.contains("with a budget"), "{message}");
        }
    }
}

#[test]
fn a_run_lasts_until_a_late_waveform_is_filled() {
    let scratch = with("tsp", 10);
    let late = "sim a.tsp --seed 1 --vcd w.vcd --signals done_o --from-cycle 300000";
    assert!(printed(&scratch, &format!("{late} --to-cycle 300009")).contains(" 10 cycles"));
    let cycles = scratch.json(late, 0)["cycles"].as_u64().unwrap();
    assert!((350_000..360_000).contains(&cycles), "{cycles}");
}

#[test]
fn an_engine_for_assignments_has_a_built_in_one() {
    let scratch = Scratch::with(&[]);
    let run = scratch.json("check --problem qap --iterations 2", 0);
    assert_eq!(run["solution"].as_array().unwrap().len(), 12);
    assert!(
        scratch
            .refusal("sim --problem qap --open")
            .contains("is for tours")
    );
}

#[test]
fn an_engine_for_the_other_problem_is_named_as_the_cause() {
    let scratch = with("qap", 5);
    for command in ["sim", "verilog -o rtl"] {
        let message = scratch.refusal(&format!("{command} a.dat --problem tsp"));
        assert!(message.contains("for cities, not facilities"), "{message}");
    }
}

#[test]
fn the_files_of_an_earlier_engine_are_named_and_kept() {
    let scratch = Scratch::with(&[("mine.v", ""), ("paco_top.v.orig", "")]);
    let leftovers = |lanes| {
        scratch.json(&format!("verilog --problem qap --lanes {lanes} -o ."), 0)["leftovers"].take()
    };
    assert_eq!(leftovers(1), json!([]));
    assert_eq!(
        leftovers(2),
        json!(["paco_cluster_of_1.v", "paco_tables_of_1.v"])
    );
    assert!(scratch.path("paco_cluster_of_1.v").exists());
}

#[test]
fn the_lanes_shares_add_up_after_a_resume_with_other_lanes() {
    let scratch = with("tsp", 10);
    scratch.run("sim a.tsp --iterations 3 --checkpoint c", 0);
    let text = printed(
        &scratch,
        "sim a.tsp --iterations 4 --checkpoint c --lanes 4",
    );
    let shares = text.split(' ').filter_map(|word| word.strip_suffix('%'));
    let total: f64 = shares.map(|share| share.parse::<f64>().unwrap()).sum();
    assert!((total - 100.0).abs() < 0.5, "{text}");
}
