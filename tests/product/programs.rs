//! Outside programs as objectives: shell scripts that answer, crash, hang or talk nonsense.

use std::io::{BufRead, BufReader, read_to_string};
use std::process::{Command, Stdio};

use serde_json::Value;

use crate::command::Scratch;

const SOLVE: &str = "solve --variable x=-1..1 --variable y=0..1 --json --command";

/// Each point is noted in `calls`. One with a negative x meets `trouble`, and the rest cost y.
fn script(trouble: &str) -> Scratch {
    let text = format!(
        "while read x y; do\necho $x $y >> calls\ncase $x in -*) {trouble};; *) echo $y;; esac\ndone"
    );
    Scratch::with(&[("f.sh", &text)])
}

fn command(scratch: &Scratch, options: &str) -> Command {
    let mut command = scratch.command(SOLVE);
    command.arg("sh f.sh").args(options.split(' '));
    command
}

fn run(scratch: &Scratch, options: &str, status: i32) -> (Value, String) {
    let output = command(scratch, options).output().unwrap();
    assert_eq!(output.status.code(), Some(status), "{output:?}");
    let report = serde_json::from_slice(&output.stdout).unwrap_or_default();
    (report, String::from_utf8(output.stderr).unwrap())
}

fn lines(scratch: &Scratch, name: &str) -> Vec<String> {
    let lines = BufReader::new(scratch.open(name)).lines();
    lines.map(Result::unwrap).collect()
}

#[test]
fn workers_change_nothing() {
    let results = ["1", "4"].map(|workers| {
        let options = format!("--seed 1 --evaluations 60 --objectives max --workers {workers}");
        let (report, _) = run(&script("exit 3"), &options, 0);
        ["cost", "solution", "failures"].map(|key| report[key].clone())
    });
    assert_eq!(results[0], results[1]);
    assert!(results[0][0].as_f64() > Some(0.9));
}

#[test]
fn a_failed_point_is_named_and_counted_and_the_run_goes_on() {
    for (trouble, expected) in [
        ("echo broken >&2; exit 3", "(exit status: 3):\nbroken"),
        ("echo hello", "`hello`"),
        ("echo 1 2", "1 in all"),
        ("echo nan", "NaN"),
    ] {
        let scratch = script(trouble);
        let (report, messages) = run(&scratch, "--seed 1 --evaluations 16", 0);
        let calls = lines(&scratch, "calls");
        let bad: Vec<_> = calls.iter().filter(|at| at.starts_with('-')).collect();
        assert_eq!(report["failures"], bad.len());
        // The best point is evaluated again if its copy failed later. SQP's start is known.
        assert!((15..=16).contains(&calls.len()), "{calls:?}");
        let place = format!("failed at x={}", bad[0].replace(' ', " y="));
        assert!(
            messages.contains(&place) && messages.contains(expected),
            "{messages}"
        );
    }
}

/// Whatever the script starts holds a named pipe open, so reading it ends when they all have.
fn witness(scratch: &Scratch) {
    let mut make = Command::new("mkfifo");
    let folder = scratch.command("").get_current_dir().unwrap().to_owned();
    assert!(make.arg(folder.join("alive")).status().unwrap().success());
}

#[test]
fn no_process_outlives_a_time_out_an_interrupt_or_a_kill() {
    for signal in [None, Some("INT"), Some("KILL")] {
        let scratch = script("[ -e once ] && exit 1; : > once; sleep 600 > alive & wait");
        witness(&scratch);
        let limit = signal.map_or(" --timeout 2", |_| "");
        let mut command = command(&scratch, &format!("--seed 1 --evaluations 8{limit}"));
        let paco = command
            .stdout(Stdio::piped())
            .stderr(Stdio::piped())
            .spawn();
        let (paco, alive) = (paco.unwrap(), scratch.open("alive"));
        if let Some(signal) = signal {
            let script = format!("kill -s {signal} {}", paco.id());
            assert!(
                Command::new("sh")
                    .args(["-c", &script])
                    .status()
                    .unwrap()
                    .success()
            );
        }
        let messages = String::from_utf8(paco.wait_with_output().unwrap().stderr).unwrap();
        assert_eq!(messages.contains("no answer for 2 s"), signal.is_none());
        assert_eq!(read_to_string(alive).unwrap(), "");
    }
}

#[test]
fn a_resumed_run_repeats_only_a_few_evaluations() {
    let (whole, _) = run(&script("exit 3"), "--seed 5 --evaluations 50", 0);
    let scratch = script("exit 3");
    run(&scratch, "--seed 5 --evaluations 21 --log log.csv", 0);
    let log = lines(&scratch, "log.csv").join("\n");
    assert!(log.starts_with("x,y,min:f,seed\n"));

    // As a kill in the middle of a row would leave it.
    let torn = Scratch::with(&[
        ("f.sh", &read_to_string(scratch.open("f.sh")).unwrap()),
        ("log.csv", &format!("{log}\n0.5,0.")),
    ]);
    let (resumed, _) = run(&torn, "--evaluations 50 --log log.csv --workers 3", 0);
    assert_eq!(resumed["solution"], whole["solution"]);
    assert_eq!(resumed["failures"], whole["failures"]);
    assert_eq!(resumed["replayed"], 21);
    // The first row, the best, the last of each worker, a failure, and the result.
    assert!((30..=29 + 7).contains(&lines(&torn, "calls").len()));
    // A point that comes up twice, as SQP's start does, has one row.
    assert_eq!(lines(&torn, "log.csv").len(), 50);

    let (_, message) = run(&torn, "--evaluations 9 --log log.csv --constraints 1", 2);
    assert!(message.contains("log.csv, line 1"), "{message}");
}

#[test]
fn a_program_for_one_point_is_started_for_each() {
    let scratch = Scratch::with(&[("f.sh", "read x y; printf $y")]);
    assert_eq!(run(&scratch, "--evaluations 10", 0).0["failures"], 0);
}

#[test]
fn a_missing_or_hopeless_program_ends_the_run() {
    for (text, expected) in [
        ("no-such-program", "not found"),
        ("exit 1", "all of the first"),
    ] {
        let (_, message) = run(&Scratch::with(&[("f.sh", text)]), "--evaluations 1e6", 2);
        assert!(message.contains(expected), "{message}");
    }
}
