//! A closed pipe, a full disk or an unwritable path loses no result and spoils no file.

use std::fs::{self, File};
use std::process::Output;

use serde_json::Value;

use crate::command::Scratch;

const RUNS: [&str; 7] = [
    "solve a.tsp",
    "solve a.tsp a.tsp",
    "solve --function sphere",
    "solve delays.csv",
    "solve doors.toml",
    "sim a.tsp --set ants=4",
    "check a.tsp --set ants=4",
];
const BRIEFLY: &str = "--seed 1 --iterations 2";

fn inputs() -> Scratch {
    let scratch = Scratch::with(&[
        ("a.tsp", include_str!("../stored/a.tsp")),
        ("doors.toml", include_str!("../../examples/doors.toml")),
    ]);
    scratch.run("generate antenna --size 2 --seed 1 -o delays.csv", 0);
    scratch
}

/// Runs with room for this many blocks of 512 bytes in any one file, which must prove too few.
#[track_caller]
fn cramped(scratch: &Scratch, blocks: u32, arguments: &str) -> Output {
    let output = scratch.limited(&format!("-f {blocks}"), arguments);
    let message = String::from_utf8_lossy(&output.stderr);
    assert!(
        output.status.code() == Some(2) && message.contains("cannot write"),
        "{arguments}: {output:?}"
    );
    output
}

#[track_caller]
fn result(output: &Output) -> Value {
    serde_json::from_slice(&output.stdout).unwrap_or_else(|_| panic!("no result: {output:?}"))
}

fn contents(scratch: &Scratch, folder: &str) -> Vec<(std::path::PathBuf, Vec<u8>)> {
    let entries = fs::read_dir(scratch.path(folder)).unwrap();
    let mut paths = Vec::from_iter(entries.map(|entry| entry.unwrap().path()));
    paths.sort();
    let read = |path| (fs::read(&path).unwrap(), path);
    (paths
        .into_iter()
        .map(read)
        .map(|(bytes, path)| (path, bytes)))
    .collect()
}

#[test]
fn a_full_disk_spares_the_result_and_every_old_file() {
    let scratch = inputs();
    let outputs = "-o best.csv --history history.csv --plot plot.svg --checkpoint state";
    for run in RUNS {
        // An output replaces only one of its own kind.
        for name in ["state", "best.csv"] {
            let _ = fs::remove_file(scratch.path(name));
        }
        scratch.run(&format!("{run} --seed 1 --iterations 1 {outputs}"), 0);
        let before = contents(&scratch, ".");
        let output = cramped(&scratch, 0, &format!("{run} {BRIEFLY} {outputs} --json"));
        assert_eq!(result(&output)["seed"], 1, "{run}");
        let message = String::from_utf8(output.stderr).unwrap();
        for name in ["best.csv", "history.csv", "plot.svg", "checkpoint state"] {
            assert!(message.contains(name), "{run}: {message}");
        }
        assert!(contents(&scratch, ".") == before, "{run}");
    }
}

#[test]
fn a_checkpoint_that_cannot_be_saved_ends_the_run_with_its_best() {
    for run in ["solve a.tsp --threads 1", "sim a.tsp"] {
        let endless = format!("{run} --iterations 4e9 --checkpoint state --json");
        let found = result(&cramped(&inputs(), 0, &endless));
        assert!(found["stop"] == "interrupted" && found["cost"].is_u64());
    }
}

#[test]
fn a_run_outlives_its_waveform() {
    let scratch = inputs();
    for run in ["sim a.tsp", "check a.tsp"] {
        let expected = scratch.json(&format!("{run} {BRIEFLY}"), 0);
        for kind in ["vcd", "fst"] {
            fs::write(scratch.path("wave"), "old").unwrap();
            let arguments = format!("{run} {BRIEFLY} --{kind} wave --force --json");
            let found = result(&cramped(&scratch, 128, &arguments));
            assert_eq!(found["signature"], expected["signature"]);
            assert_eq!(fs::read(scratch.path("wave")).unwrap(), b"old");
        }
    }
}

#[test]
fn a_full_log_gives_the_best_so_far_and_can_be_resumed() {
    let scratch = Scratch::with(&[]);
    let run = "solve --variable x=0..1 --command cat --seed 1 --evaluations 300";
    let cut = result(&cramped(
        &scratch,
        8,
        &format!("{run} --log log.csv --json"),
    ));
    assert!(cut["stop"] == "interrupted" && cut["cost"].is_f64());
    let resumed = scratch.json(&format!("{run} --log log.csv"), 0);
    assert_eq!(resumed["cost"], scratch.json(run, 0)["cost"]);
}

#[test]
fn a_folder_of_verilog_is_replaced_whole_or_not_at_all() {
    let scratch = Scratch::with(&[]);
    scratch.run("verilog --max-size 8 -o rtl", 0);
    let before = contents(&scratch, "rtl");
    let longest = before.iter().map(|file| file.1.len()).max().unwrap();
    cramped(
        &scratch,
        longest as u32 / 512,
        "verilog --max-size 99 -o rtl",
    );
    assert!(contents(&scratch, "rtl") == before);
}

#[test]
fn an_output_that_fails_is_kept_elsewhere() {
    let scratch = inputs();
    fs::create_dir(scratch.path("spare")).unwrap();
    let mut command = scratch.command(&format!("solve a.tsp {BRIEFLY} -o /dev/full --json"));
    let output = command
        .env("TMPDIR", scratch.path("spare"))
        .output()
        .unwrap();
    assert_eq!(output.status.code(), Some(2));
    let (path, _) = &contents(&scratch, "spare")[0];
    assert!(String::from_utf8_lossy(&output.stderr).contains(path.to_str().unwrap()));
    let saved = scratch.json(&format!("eval a.tsp {}", path.display()), 0);
    assert_eq!(saved["solution"], result(&output)["solution"]);
}

#[test]
fn standard_output_may_be_closed_or_full() {
    let scratch = inputs();
    for run in RUNS {
        let (reader, closed) = std::io::pipe().unwrap();
        drop(reader);
        let mut command = scratch.command(&format!("{run} {BRIEFLY} -o best --json"));
        assert!(command.stdout(closed).output().unwrap().status.success());
        fs::remove_file(scratch.path("best")).unwrap();
        let full = command.stdout(File::create("/dev/full").unwrap());
        let output = full.output().unwrap();
        let message = String::from_utf8(output.stderr).unwrap();
        assert!(message.contains(r#""seed":1"#), "{run}: {message}");
        assert_eq!(output.status.code(), Some(2));
        fs::remove_file(scratch.path("best")).unwrap();
    }
}

#[test]
fn an_unwritable_path_is_refused_before_the_run() {
    let scratch = inputs();
    for run in RUNS {
        for option in ["output", "history", "plot", "checkpoint"] {
            let endless = format!("{run} --iterations 4e9 --{option} missing/file.svg");
            assert!(scratch.refusal(&endless).contains("cannot write"));
        }
    }
}
