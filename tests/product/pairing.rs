//! A program's costs belong to their points, and stored results to their program.

use std::fs;
use std::process::Output;

use serde_json::Value;

use crate::command::Scratch;

/// Its cost is x. `n` counts the points that a copy has read.
fn script(start: &str, before: &str, after: &str, end: &str) -> String {
    format!("{start}\nn=0\nwhile read x; do\nn=$((n+1))\n{before}\necho $x\n{after}\ndone\n{end}")
}

fn solve(scratch: &Scratch, program: &str, options: &str) -> Output {
    fs::write(scratch.path("f.sh"), program).unwrap();
    let run = format!("solve --variable x=0..1 --seed 1 --json {options} --command");
    scratch.command(&run).arg("sh f.sh").output().unwrap()
}

fn result(output: Output) -> Value {
    assert!(output.status.success(), "{output:?}");
    serde_json::from_slice(&output.stdout).unwrap()
}

fn refusal(output: Output) -> String {
    assert!(
        output.status.code() == Some(2) && output.stdout.is_empty(),
        "{output:?}"
    );
    String::from_utf8(output.stderr).unwrap()
}

fn logged(scratch: &Scratch) -> Vec<[f64; 2]> {
    let text = fs::read_to_string(scratch.path("log.csv")).unwrap();
    let row = |line: &str| [0, 1].map(|at| line.split(',').nth(at).unwrap().parse().unwrap());
    text.lines().skip(1).map(row).collect()
}

fn assert_nothing_comes_of(program: &str, options: &str) {
    let scratch = Scratch::with(&[]);
    refusal(solve(
        &scratch,
        program,
        &format!("{options} --log log.csv --checkpoint c"),
    ));
    let is_right = |&[x, cost]: &[f64; 2]| x == cost || cost.is_nan();
    assert!(logged(&scratch).iter().all(is_right), "{program}");
    assert!(!scratch.path("c").exists());
}

#[test]
fn no_stray_line_yields_a_result_or_rows() {
    let pause = "sleep 0.02";
    let once = "[ $n = 2 ] && mkdir once 2> /dev/null && echo -7; sleep 0.02";
    for program in [
        script("echo -7", pause, "", ""),
        script("echo hello", pause, "", ""),
        script("", once, "", ""),
        script("", "echo -7; sleep 0.02", "", ""),
        script("", "", "sleep 0.02; echo -7", ""),
        script("", "", "", "echo -7"),
        "echo -7; read x; sleep 0.05; echo $x".into(),
    ] {
        for workers in [1, 3] {
            assert_nothing_comes_of(&program, &format!("--evaluations 16 --workers {workers}"));
        }
    }
    assert_nothing_comes_of(&script("echo -7", "sleep 0.3", "", ""), "--evaluations 1");
}

#[test]
fn a_stray_line_is_noticed_in_a_copy_that_is_cut_short() {
    let stray = |trouble: &str| {
        let before = format!("[ $n = 2 ] && echo -7; sleep 0.1; [ $n = 4 ] && {trouble}");
        script("", &before, "", "")
    };
    assert_nothing_comes_of(&stray("exit 3"), "--evaluations 8");
    assert_nothing_comes_of(&stray("sleep 600"), "--evaluations 8 --timeout 2");
    assert_nothing_comes_of(&stray("sleep 600"), "--seconds 2");
    assert_nothing_comes_of(&script("echo -7", "sleep 600", "", ""), "--seconds 1");
    let piped = format!("cat | ({})", script("echo -7", "sleep 600", "", ""));
    assert_nothing_comes_of(&piped, "--seconds 2");
}

#[test]
fn programs_that_keep_the_protocol_go_on() {
    for program in [
        script("echo; echo 5 >&2", "", "echo", "echo done"),
        script("", "", "[ $n = 3 ] && exit 0", ""),
        script("", "", "[ $n = 3 ] && exit 1", ""),
        script("", "", "sleep 0.02", "sleep 0.7"),
    ] {
        let found = result(solve(&Scratch::with(&[]), &program, "--evaluations 12"));
        assert!(
            found["cost"] == found["solution"][0] && found["failures"] == 0,
            "{found}"
        );
    }
    let noisy = script("", "[ $n = 5 ] && exit 3; x=$x$n; x=0.$$$n", "", "");
    result(solve(&Scratch::with(&[]), &noisy, "--evaluations 20"));
}

#[test]
fn the_results_of_another_program_are_refused_unless_it_is_noisy() {
    for store in ["--log log.csv", "--checkpoint c"] {
        let scratch = Scratch::with(&[]);
        let run =
            |program, more| solve(&scratch, program, &format!("{store} --evaluations {more}"));
        assert_eq!(result(run("cat", "16"))["replayed"], 0);
        assert_eq!(result(run("cat", "24"))["replayed"], 16);
        let other = "while read x; do echo -$x; done";
        assert!(refusal(run(other, "24")).contains("--noisy"));
        assert!(refusal(run("no-such-program", "24")).contains("not found"));
        assert_eq!(result(run(other, "32 --noisy"))["replayed"], 24);
    }
}

#[test]
fn the_shifted_rows_of_a_killed_run_are_refused() {
    let log = "x,min:f,seed\n0.1,0.1,1\n0.2,0.2,1\n0.3,7,1\n0.4,0.3,1\n";
    let scratch = Scratch::with(&[("log.csv", log)]);
    let message = refusal(solve(&scratch, "cat", "--evaluations 8 --log log.csv"));
    assert!(message.contains("`0.4` gave `0.3`"), "{message}");
}

#[test]
fn time_outs_and_mended_failures_are_tried_again() {
    for (trouble, limit) in [("sleep 600", " --timeout 1"), ("exit 3", "")] {
        let (scratch, options) = (Scratch::with(&[]), "--evaluations 8 --log log.csv");
        let program = script("", &format!("[ $n = 5 ] && {trouble}"), "", "");
        let first = result(solve(&scratch, &program, &format!("{options}{limit}")));
        assert_ne!(first["failures"], 0);
        assert_eq!(result(solve(&scratch, "cat", options))["failures"], 0);
    }
}

#[test]
fn nan_is_an_answer() {
    let program = script("", "[ $n -le 70 ] && x=nan", "", "");
    let found = result(solve(&Scratch::with(&[]), &program, "--evaluations 90"));
    assert_eq!(found["failures"], 70);
}

#[test]
fn a_time_limit_keeps_every_answer_of_the_cut_iteration() {
    let scratch = Scratch::with(&[("p", "0.5")]);
    let program = script("", "mkdir once 2> /dev/null && sleep 600", "", "");
    let found = result(solve(
        &scratch,
        &program,
        "--seconds 2 --workers 2 --log log.csv",
    ));
    let costs: Vec<_> = logged(&scratch).iter().map(|row| row[1]).collect();
    assert!(
        found["stop"] == "seconds" && found["evaluations"] == 7 && costs.len() == 7,
        "{found}"
    );
    assert!(
        (found["cost"].as_f64().unwrap() - costs.into_iter().fold(1.0, f64::min)).abs() < 1e-12
    );
    for options in ["--seconds 0.3", "--seconds 0.3 --start p"] {
        let message = refusal(solve(&scratch, "sleep 600", options));
        assert!(message.contains("before any"), "{message}");
    }
}

#[test]
fn a_signal_that_also_ends_the_program_fails_no_point() {
    let scratch = Scratch::with(&[]);
    let run = "solve --variable x=0..1 --evaluations 99 --json --log log.csv --command";
    let program = script("", "[ $n = 4 ] && kill $PPID $$", "", "");
    let found = result(scratch.command(run).arg(program).output().unwrap());
    assert!(
        found["stop"] == "interrupted" && found["failures"] == 0,
        "{found}"
    );
    assert_eq!(logged(&scratch).len(), 3);
}

#[cfg(target_os = "linux")]
#[test]
fn many_variables_fit_a_gigabyte_or_are_refused() {
    let run = "solve --function sphere --dimensions 10000 -a acocd --seconds 0.3 --threads 1";
    let scratch = Scratch::with(&[]);
    assert!(refusal(scratch.limited("-v 1000000", run)).contains("fewer members"));
    let output = scratch.limited("-v 1000000", &format!("{run} --set members=800"));
    assert!(output.status.success());
}

#[test]
fn a_study_notices_a_change_in_what_its_program_imports() {
    for (objectives, answer) in [("'min'", "$x"), ("'min', 'max'", "$x $x")] {
        let plan = format!(
            "seeds = 2\nalgorithms = ['default']\nbudget = {{ evaluations = 16 }}\n[[problems]]\n\
             command = 'sh f.sh'\nvariables = ['x=0..1']\nobjectives = [{objectives}]\n"
        );
        let scratch = Scratch::with(&[
            ("plan.toml", &plan),
            ("noisy.toml", &format!("{plan}noisy = true")),
            ("f.sh", "while read x; do . ./module.sh; done"),
            ("module.sh", &format!("echo {answer}")),
        ]);
        scratch.run("study plan.toml -o out", 0);
        scratch.run("study plan.toml -o out", 0);
        fs::write(scratch.path("module.sh"), format!("echo -{answer}")).unwrap();
        assert!(
            scratch
                .refusal("study plan.toml -o out")
                .contains("noisy = true")
        );
        scratch.run("study noisy.toml -o out", 0);
    }
}
