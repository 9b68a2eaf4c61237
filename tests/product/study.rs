//! `paco study`: what it stores, what it makes again, and what it refuses.

use std::collections::BTreeMap;
use std::fs;
use std::io::Write;
use std::path::PathBuf;
use std::process::{Command, Stdio};

use crate::command::Scratch;
use crate::pages::copy;

const PLAN: &str = r#"problems = ["a.tsp", "b.dat"]
seeds = 4
budget = { evaluations = 60 }

[[algorithms]]
name = "mmas"
set = { ants = [5, 10] }

[[algorithms]]
name = "paco"
"#;

type Row = BTreeMap<String, String>;

struct Study(Scratch);

impl Study {
    fn with(plan: &str) -> Self {
        let scratch = Scratch::with(&[("plan.toml", plan)]);
        scratch.run("generate tsp --size 12 --seed 1 -o a.tsp", 0);
        scratch.run("generate qap --size 7 --seed 1 -o b.dat", 0);
        Self(scratch)
    }

    fn path(&self, name: &str) -> PathBuf {
        self.0.command("").get_current_dir().unwrap().join(name)
    }

    fn text(&self, name: &str) -> String {
        fs::read_to_string(self.path(name)).unwrap()
    }

    fn edit(&self, name: &str, old: &str, new: &str) {
        assert!(self.text(name).contains(old));
        fs::write(self.path(name), self.text(name).replacen(old, new, 1)).unwrap();
    }

    /// Runs the plan into a folder, and says how many runs were made.
    #[track_caller]
    fn made(&self, arguments: &str) -> u64 {
        let summary = self.0.json(&format!("study plan.toml -o {arguments}"), 0);
        summary["made"].as_u64().unwrap()
    }

    fn table(&self, name: &str) -> Vec<Row> {
        let mut reader = csv::Reader::from_path(self.path(name)).unwrap();
        reader.deserialize().map(Result::unwrap).collect()
    }

    /// The results without their times.
    fn results(&self, folder: &str) -> Vec<Row> {
        let mut rows = self.table(&format!("{folder}/results.csv"));
        for row in &mut rows {
            row.retain(|name, _| !name.starts_with("seconds"));
        }
        rows
    }

    fn stored_bytes(&self, folder: &str) -> u64 {
        let journals = fs::read_dir(self.path(folder).join("runs"))
            .into_iter()
            .flatten();
        journals
            .map(|file| file.unwrap().metadata().unwrap().len())
            .sum()
    }
}

#[test]
fn a_row_is_what_the_single_command_gives() {
    let study = Study::with(&format!(
        "{PLAN}[[algorithms]]\nname = \"engine\"\nproblems = [\"a.tsp\"]"
    ));
    assert_eq!(study.made("out"), 28);
    let rows = study.results("out");
    for (algorithm, command) in [
        ("mmas", "solve a.tsp -a mmas --set ants=5"),
        ("engine", "sim a.tsp"),
    ] {
        let alone = study
            .0
            .json(&format!("{command} --seed 3 --evaluations 60"), 0);
        let row = rows
            .iter()
            .find(|row| row["algorithm"] == algorithm && row["seed"] == "3")
            .unwrap();
        assert_eq!(row["cost"], alone["cost"].to_string());
        assert_eq!(
            row["solution"].replace(' ', ""),
            alone["solution"].to_string()
        );
    }
    let page = study.text("out/report.html");
    assert_eq!(
        page.matches("<svg").count(),
        fs::read_dir(study.path("out/figures")).unwrap().count()
    );
    assert!(
        page.contains("convergence") && page.contains("to_target") && !page.contains("<script")
    );
}

#[test]
fn only_what_is_new_or_changed_runs_again() {
    let study = Study::with(PLAN);
    assert_eq!([study.made("out"), study.made("out")], [24, 0]);
    for (old, new, made) in [
        ("seeds = 4", "seeds = 5", 6),
        ("[5, 10]", "[10, 3, 5]", 10),
        ("name = \"paco\"", "name = \"paco\"\nlabel = \"renamed\"", 0),
        ("label", "budget = { evaluations = 70 }\nlabel", 10),
    ] {
        study.edit("plan.toml", old, new);
        assert_eq!(study.made("out"), made, "{new}");
    }
    study.0.run("generate tsp --size 12 --seed 2 -o a.tsp", 0);
    assert_eq!([study.made("out"), study.made("fresh")], [20, 40]);
    assert_eq!(study.results("out"), study.results("fresh"));
    let figures = |folder| {
        fs::read_dir(study.path(folder).join("figures"))
            .unwrap()
            .count()
    };
    assert_eq!(figures("out"), figures("fresh"));
}

#[test]
fn shards_and_rivals_give_the_results_of_one_process() {
    let study = Study::with(PLAN);
    study.made("whole --threads 1");
    for shard in 1..=3 {
        assert_eq!(study.made(&format!("part{shard} --shard {shard}/3")), 8);
    }
    study
        .0
        .run("study -o merged --merge part3 part1 part2 part1", 0);
    assert_eq!(study.results("merged"), study.results("whole"));
    let start = || {
        study
            .0
            .command("study plan.toml -o shared")
            .stdout(Stdio::null())
            .spawn()
            .unwrap()
    };
    for mut rival in [start(), start()] {
        assert!(rival.wait().unwrap().success());
    }
    assert_eq!(study.results("shared"), study.results("whole"));
}

#[test]
fn a_killed_study_loses_nothing() {
    let study = Study::with(&PLAN.replace("seeds = 4", "seeds = 60"));
    study.made("whole");
    for step in 1..=4 {
        let goal = study.stored_bytes("whole") * step / 7;
        let mut command = study.0.command("study plan.toml -o out");
        let mut child = command.stdout(Stdio::null()).spawn().unwrap();
        while study.stored_bytes("out") < goal && child.try_wait().unwrap().is_none() {
            std::thread::yield_now();
        }
        child.kill().unwrap();
        child.wait().unwrap();
    }
    assert!(study.made("out") < 200);
    assert_eq!(study.results("out"), study.results("whole"));
}

#[cfg(unix)]
#[test]
fn a_full_disk_loses_nothing() {
    let study = Study::with(PLAN);
    study.made("whole");
    let limited = "trap '' XFSZ; ulimit -f 8; exec \"$0\" study plan.toml -o out";
    let mut shell = Command::new("sh");
    shell.args(["-c", limited, env!("CARGO_BIN_EXE_paco")]);
    let output = shell.current_dir(study.path("")).output().unwrap();
    assert_eq!(output.status.code(), Some(2));
    assert!(String::from_utf8_lossy(&output.stderr).contains("cannot write"));
    assert!((1..24).contains(&study.made("out")));
    assert_eq!(study.results("out"), study.results("whole"));
}

#[test]
fn another_build_shares_no_result_and_stands_beside_ours() {
    let study = Study(Scratch::with(&[]));
    // Release 1 made the stored study from this plan.
    for name in ["plan.toml", "a.tsp"] {
        fs::copy(format!("tests/stored/{name}"), study.path(name)).unwrap();
    }
    for folder in ["study", "new"] {
        copy("tests/stored/study".as_ref(), &study.path(folder));
    }
    assert_eq!((study.made("new"), study.made("new")), (4, 0));
    study.0.run("study -o both --merge study new", 0);
    let rows = study.results("both");
    let count = |label| rows.iter().filter(|row| row["algorithm"] == label).count();
    assert_eq!(
        (rows.len(), count("mmas (study)"), count("mmas (new)")),
        (8, 2, 2)
    );
}

#[test]
fn missing_data_names_the_option_or_the_key_that_gives_it() {
    for (problem, remedy) in [
        (r#""absent.tsp""#, "--data names another folder"),
        (r#"{ function = "cec2013-11" }"#, "with the key data"),
    ] {
        let plan = PLAN.replace(r#""a.tsp", "b.dat""#, problem);
        let scratch = Scratch::with(&[("plan.toml", &plan)]);
        let output = scratch
            .command("study plan.toml --check")
            .env_remove("PACO_DATA")
            .output();
        let message = String::from_utf8(output.unwrap().stderr).unwrap();
        assert!(message.contains(remedy), "{message}");
    }
}

#[cfg(unix)]
#[test]
fn a_failed_run_stops_no_other_and_is_tried_again() {
    let study = Study::with(
        r#"problems = [{ command = "sh f.sh", variables = ["x=0..1"] }, { function = "branin" }]
        algorithms = ["random"]
        seeds = 2
        budget = { evaluations = 100 }"#,
    );
    fs::write(study.path("f.sh"), "test -e ready && exec cat").unwrap();
    let summary = study.0.json("study plan.toml -o out", 1);
    assert_eq!(
        (&summary["made"], &summary["study"]["failed"]),
        (&2.into(), &2.into())
    );
    assert_eq!(study.table("out/tables/failures.csv").len(), 2);
    fs::write(study.path("ready"), "").unwrap();
    assert_eq!(study.made("out"), 2);
    assert!(!study.path("out/tables/failures.csv").exists());
    let mut script = fs::File::options()
        .append(true)
        .open(study.path("f.sh"))
        .unwrap();
    writeln!(script, " -").unwrap();
    assert_eq!(study.made("out"), 2);
}

#[test]
fn names_stay_text() {
    let plan = r#"problems = ["a.tsp", { file = "b.dat", label = "=1+1/../x" }]
        title = "<b>"
        algorithms = [{ name = "paco", label = "@<b>" }, "as"]
        seeds = 2
        budget = { iterations = 2 }"#;
    let study = Study::with(plan);
    let name = study.text("a.tsp").lines().next().unwrap().to_owned();
    study.edit("a.tsp", &name, "NAME: <b>=1+1_&");
    study.made("out");
    let rows = study.results("out");
    assert_eq!(
        [&rows[0]["problem"], &rows[0]["algorithm"]],
        ["<b>=1+1_&", "'@<b>"]
    );
    assert_eq!(rows[7]["problem"], "'=1+1/../x");
    assert!(!study.text("out/report.html").contains("<b>"));
    assert!(
        study
            .text("out/tables/gap.tex")
            .contains(r"\textless{}b\textgreater{}=1+1\_\& &")
    );
}

#[test]
fn a_mistake_names_its_line_before_any_run() {
    let study = Study::with(PLAN);
    for (old, new, line, words) in [
        ("b.dat", "c.dat", 1, "no `c.dat`"),
        (
            "\"b.dat\"",
            "\n{ file = \"b.dat\", dimensions = 2 }",
            2,
            "dimensions is not for",
        ),
        ("seeds = 4", "seed = 4", 2, "unknown field"),
        ("seeds = 4", "seeds = 0", 2, "from 1"),
        ("seeds = 4", "seeds = 4000000", 6, "over 5000000 runs"),
        ("60", "0.5", 3, "whole numbers"),
        ("evaluations", "cycles", 3, "never end"),
        ("[5, 10]", "[5, 0]", 7, "ants cannot be `0`"),
        ("[5, 10]", "[]", 7, "no value"),
        ("ants", "antz", 7, "no parameter `antz`"),
        ("\"paco\"", "\"pako\"", 10, "not an algorithm"),
        (
            "\"paco\"",
            "\"mmas\"\nset = { ants = 5 }",
            10,
            "give one of them a label",
        ),
        (
            "\"paco\"",
            "\"engine\"\nset.ants = 16\nset.members = 99",
            12,
            "members",
        ),
        ("\"paco\"", "\"engine\"\nverilog = \"rtl\"", 11, "no `rtl`"),
        (
            "\"paco\"",
            "\"paco\"\nproblems = []",
            9,
            "problems is empty",
        ),
        ("\"paco\"", "\"paco", 10, "string"),
    ] {
        fs::write(study.path("plan.toml"), PLAN.replace(old, new)).unwrap();
        let message = study.0.refusal("study plan.toml -o out");
        assert!(
            message.contains(&format!("plan.toml, line {line}:")) && message.contains(words),
            "{new}: {message}"
        );
        assert!(!study.path("out").exists());
    }
}

#[test]
fn maxima_and_fronts_are_judged_the_right_way_round() {
    let study = Study::with(
        r#"problems = ["hill.toml", { function = "mop2" }]
        seeds = 6
        budget = { evaluations = 1500 }
        algorithms = [
            { name = "default", label = "brief", budget = { evaluations = 10 } },
            { name = "default", label = "long" },
        ]"#,
    );
    fs::write(
        study.path("hill.toml"),
        "variables = [\"x=-9..9\"]\nmaximize = \"5 - x^2\"",
    )
    .unwrap();
    study.made("out");
    for name in [
        "mann_whitney_cost",
        "mann_whitney_hypervolume",
        "mann_whitney_epsilon",
        "attainment",
    ] {
        assert_eq!(
            study.table(&format!("out/tables/{name}.csv"))[0]["better"],
            "long",
            "{name}"
        );
    }
    assert!(
        study
            .path("out/figures/2_mop2_median_surface_1_2.svg")
            .exists()
    );
}

#[cfg(unix)]
#[test]
fn no_result_of_a_broken_or_changing_program_is_kept_in_silence() {
    let study = Study::with(
        r#"problems = [{ command = "sh f.sh 2>> err.log", variables = ["x=0..1"] }]
        algorithms = ["random"]
        seeds = 1
        budget = { evaluations = 10 }"#,
    );
    for (script, cause) in [
        ("exit 3", "no point had a value"),
        ("echo >> f.sh; exec cat", "f.sh changed"),
    ] {
        fs::write(study.path("f.sh"), script).unwrap();
        let summary = study.0.json("study plan.toml -o out", 1);
        assert!(summary["failures"].to_string().contains(cause), "{summary}");
    }
    let fussy =
        "echo hello >&2; while read x; do case $x in 0.[0-4]*) echo nan;; *) echo $x;; esac; done";
    fs::write(study.path("f.sh"), fussy).unwrap();
    assert_eq!([study.made("out"), study.made("out")], [1, 0]);
    assert_ne!(study.results("out")[0]["failed_points"], "0");
    assert!(
        study
            .text("out/report.html")
            .contains("could not be computed")
    );
    study.edit("plan.toml", "sh f.sh", "./absent");
    assert!(
        study
            .0
            .refusal("study plan.toml --check")
            .contains("no program `./absent`")
    );
}

#[test]
fn merges_add_up_and_keep_their_baseline() {
    let study = Study::with(&format!("baseline = \"paco\"\n{PLAN}"));
    for (folder, scale) in [("one", 1.0), ("two", 0.5), ("three", 0.25)] {
        study.made(&format!("{folder} --scale {scale} --seeds 2"));
    }
    study.edit("plan.toml", "seeds", "title = 'Together'\nseeds");
    for arguments in ["plan.toml --merge one two", "--merge three", "--merge two"] {
        study.0.run(&format!("study -o all {arguments}"), 0);
    }
    assert!(study.text("all/report.html").contains("<h1>Together"));
    let rows = study.results("all");
    assert_eq!((rows.len(), &*rows[0]["budget"]), (36, "evaluations=60"));
    let tests = study.table("all/tables/mann_whitney_gap.csv");
    assert_eq!(tests.len(), 2 * 8);
    assert!(
        tests
            .iter()
            .all(|row| row.values().any(|cell| cell == "paco (one)"))
    );
    assert!(study.text("all/report.html").contains("0.5 times the plan"));
}

#[test]
fn a_target_is_met_only_on_the_problem_that_a_schedule_ends_with() {
    let study = Study::with(
        r#"problems = [{ file = "a.tsp", schedule = "s.toml", target = 1e6 }]
        algorithms = ["paco", { name = "engine", set = { ants = 4 } }]
        seeds = 2
        budget = { iterations = 6 }"#,
    );
    let change = "[[change]]\niteration = 3\nadd = [{ at = [1e6, 0] }]";
    fs::write(study.path("s.toml"), change).unwrap();
    study.made("out");
    let page = study.text("out/report.html");
    assert!(page.contains("convergence") && !page.contains("to_target"));
}

#[test]
fn a_best_known_cost_goes_by_the_files_name() {
    let study = Study::with(&format!("best_known = [\"best.csv\"]\n{PLAN}"));
    let name = study.text("a.tsp").lines().next().unwrap().to_owned();
    study.edit("a.tsp", &name, "NAME: original");
    fs::write(study.path("best.csv"), "original,5\nb,900000000").unwrap();
    study.made("out");
    assert_eq!(study.results("out")[0]["gap"], "");
    assert!(
        study
            .text("out/report.html")
            .contains("On b, 12 of the runs beat the best known")
    );
}
