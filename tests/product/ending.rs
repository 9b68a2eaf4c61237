//! However a run ends, it gives its best so far, leaves no draft, and spoils no other file.

use std::fs;
use std::process::{Child, Command, Stdio};
use std::thread::sleep;
use std::time::{Duration, Instant};

use serde_json::Value;

use crate::command::Scratch;

const FOR_EVER: &str = "--seed 1 --iterations 4000000000";

fn inputs() -> Scratch {
    let scratch = Scratch::with(&[("doors.toml", include_str!("../../examples/doors.toml"))]);
    scratch.run("generate tsp --size 30 --seed 1 -o a.tsp", 0);
    scratch.run("generate qap --size 6 --seed 1 -o a.dat", 0);
    scratch.run("generate antenna --size 2 --seed 1 -o delays.csv", 0);
    scratch
}

fn drafts(scratch: &Scratch) -> Vec<fs::DirEntry> {
    let entries = fs::read_dir(scratch.path("")).unwrap().flatten();
    let is_hidden = |entry: &fs::DirEntry| entry.file_name().to_string_lossy().starts_with('.');
    entries.filter(is_hidden).collect()
}

#[track_caller]
fn wait_until(holds: impl Fn() -> bool) {
    let began = Instant::now();
    while !holds() {
        assert!(began.elapsed() < Duration::from_secs(120), "it never did");
        sleep(Duration::from_millis(10));
    }
}

/// Starts a run with no end, and waits for its first checkpoint.
fn under_way(scratch: &Scratch, mut command: Command) -> Child {
    let _ = fs::remove_file(scratch.path("state"));
    command.args(FOR_EVER.split(' '));
    command.args(["--json", "--checkpoint", "state"]);
    let child = command.stdout(Stdio::piped()).spawn().unwrap();
    wait_until(|| scratch.path("state").exists());
    child
}

fn signal(child: &Child, name: &str) {
    let script = format!("kill -s {name} {}", child.id());
    let status = Command::new("sh").args(["-c", &script]).status().unwrap();
    assert!(status.success());
}

#[track_caller]
fn result(child: Child) -> Value {
    let output = child.wait_with_output().unwrap();
    assert!(output.status.success(), "{output:?}");
    serde_json::from_slice(&output.stdout).unwrap()
}

#[test]
fn every_signal_gives_the_best_so_far_and_leaves_no_draft() {
    let scratch = inputs();
    let waveform = "sim a.tsp --set ants=8 --fst a.fst --signals *done_o";
    for (run, name) in [
        ("solve a.tsp", "TERM"),
        ("solve a.tsp", "HUP"),
        ("solve a.tsp", "USR1"),
        (waveform, "TERM"),
    ] {
        let child = under_way(&scratch, scratch.command(&format!("{run} -o a.tour")));
        // `timeout` sends each signal twice.
        signal(&child, name);
        signal(&child, name);
        let result = result(child);
        assert_eq!(result["stop"], "interrupted");
        assert_eq!(scratch.json("eval a.tsp a.tour", 0)["cost"], result["cost"]);
        assert!(drafts(&scratch).is_empty(), "{run}");
    }
    assert!(scratch.path("a.fst").exists());
}

#[test]
fn a_run_under_nohup_outlives_its_terminal() {
    let scratch = inputs();
    let mut shell = Command::new("sh");
    let script = "trap '' HUP; exec \"$@\"";
    shell.args(["-c", script, "sh", env!("CARGO_BIN_EXE_paco")]);
    shell.args(["solve", "a.tsp"]).current_dir(scratch.path(""));
    let child = under_way(&scratch, shell);
    signal(&child, "HUP");
    // An interrupted run would save once more at most.
    for _ in 0..2 {
        fs::remove_file(scratch.path("state")).unwrap();
        wait_until(|| scratch.path("state").exists());
    }
    signal(&child, "INT");
    assert_eq!(result(child)["stop"], "interrupted");
}

#[test]
fn a_checkpoint_serves_one_run_and_a_kills_drafts_are_cleared() {
    let scratch = inputs();
    let run = "sim a.tsp --set ants=8";
    let waveform = format!("{run} --fst a.fst --signals *done_o");
    let mut first = under_way(&scratch, scratch.command(&waveform));
    let again = format!("{run} --iterations 1 --checkpoint ./state");
    assert!(scratch.refusal(&again).contains("another run is using it"));
    first.kill().unwrap();
    first.wait().unwrap();
    assert!(!drafts(&scratch).is_empty());
    assert!(scratch.json(&again, 0)["iterations"].as_u64() > Some(1));
    assert!(drafts(&scratch).is_empty());
}

#[test]
fn an_output_replaces_only_an_earlier_one_of_its_kind() {
    let scratch = inputs();
    let brief = "--seed 1 --iterations 2";
    let writers = [
        ("tour", format!("solve a.tsp {brief} -o"), "csv"),
        ("tour", format!("sim a.tsp {brief} --set ants=2 -o"), "gz"),
        ("assignment", format!("solve a.dat {brief} -o"), "sln"),
        ("results", format!("solve a.tsp a.tsp {brief} -o"), "csv"),
        ("results", format!("solve a.tsp a.tsp {brief} -o"), "json"),
        (
            "results",
            format!("solve --function sphere {brief} -o"),
            "csv",
        ),
        (
            "results",
            format!("solve --function sphere {brief} -o"),
            "json",
        ),
        ("results", format!("solve delays.csv {brief} -o"), "csv"),
        ("results", format!("solve delays.csv {brief} -o"), "json"),
        ("history", format!("solve a.tsp {brief} --history"), "csv"),
        ("picture", format!("solve a.tsp {brief} --plot"), "svg"),
        (
            "waveform",
            format!("sim a.tsp {brief} --set ants=2 --vcd"),
            "vcd",
        ),
        (
            "waveform",
            format!("sim a.tsp {brief} --set ants=2 --fst"),
            "fst",
        ),
        ("instance", "generate tsp --size 5 -o".into(), "tsp"),
        ("instance", "generate qap --size 5 -o".into(), "dat"),
        ("instance", "generate allocation -o".into(), "toml"),
    ];
    let mut files = vec![
        ("program", b"print(1)\n".to_vec()),
        ("table", b"x,y\n1,2\n".to_vec()),
        ("drawing", b"<svg width=\"1\">\n<g/></svg>\n".to_vec()),
        ("qaplib", b" 2\n\n0 1\n1 0\n\n0 2\n2 0\n".to_vec()),
    ];
    for (kind, writer, ending) in &writers {
        let (path, command) = (
            scratch.path(&format!("out.{ending}")),
            format!("{writer} out.{ending}"),
        );
        for (_, bytes) in files.iter().filter(|(other, _)| other != kind) {
            fs::write(&path, bytes).unwrap();
            assert!(scratch.refusal(&command).contains("--force"), "{command}");
            assert_eq!(&fs::read(&path).unwrap(), bytes);
        }
        scratch.run(&format!("{command} --force"), 0);
        scratch.run(&command, 0);
        if files.iter().all(|(other, _)| other != kind) {
            files.push((kind, fs::read(&path).unwrap()));
        }
    }
}

#[test]
fn a_schedule_is_completed_before_stagnation_or_a_target_ends_the_run() {
    let scratch = inputs();
    fs::write(
        scratch.path("s.toml"),
        "[[change]]\niteration = 60\nremove = [3]\n",
    )
    .unwrap();
    for run in [
        "solve",
        "sim --set ants=4",
        "sim --set ants=4 --on reference",
    ] {
        for budget in ["--stagnation 2", "--target 1000000"] {
            let result = scratch.json(
                &format!("{run} a.tsp --seed 1 --schedule s.toml {budget}"),
                0,
            );
            assert_eq!(
                result["solution"].as_array().unwrap().len(),
                29,
                "{run} {budget}"
            );
        }
    }
}

/// Each of these iterations takes hours.
#[test]
fn the_time_limit_holds_within_an_iteration() {
    let scratch = inputs();
    scratch.run("generate qap --size 200 --seed 1 -o large.dat", 0);
    for run in ["sim", "sim --on reference", "check --against reference"] {
        let message = scratch.refusal(&format!("{run} large.dat --set ants=60000 --seconds 0.1"));
        assert!(message.contains("before any result"), "{run}: {message}");
    }
    for algorithm in ["sharing", "crowding"] {
        let large = "--function sphere --dimensions 500 --set members=100000";
        let result = scratch.json(&format!("solve {large} -a {algorithm} --seconds 0.1"), 0);
        assert_eq!(result["stop"], "seconds");
    }
}

#[test]
fn an_engine_that_is_stopped_within_an_iteration_gives_its_last_whole_one() {
    use std::ops::ControlFlow;

    use paco::host::{Colony, Driver, Error, Limits, Simulated, Urgency};
    use paco::rule::{Build, Instance, Kind, Reference, Settings};

    let mut settings = Settings::new(Kind::Tsp);
    settings.parameters.ants = 400;
    let problem = paco::problem::Tsp::example().into();
    let instance = Instance::new(&problem, &settings.parameters).unwrap();
    let build = Build::new(instance.needs(), &settings).unwrap();
    let mut engine = Driver::connect(Simulated::new(&build).unwrap()).unwrap();
    engine.load(&instance, 3).unwrap();
    let ended = engine.run(&Limits::until(1000), &mut |now| match now.iteration {
        0..5 => ControlFlow::Continue(()),
        _ => ControlFlow::Break(Urgency::AtOnce),
    });
    let Err(Error::Abandoned(Some(remains))) = ended else {
        panic!("{ended:?}");
    };
    let mut reference = Reference::new(&instance, 3);
    reference.run_to(remains.state.iteration).unwrap();
    assert_eq!(remains.state.best, reference.state.best);
    assert_eq!(remains.state.signature, reference.state.signature);
    engine.load(&instance, 3).unwrap();
    engine.run_to(reference.state.iteration).unwrap();
    assert_eq!(engine.state().unwrap(), reference.state);
}
