//! Studies with algorithms that are commands, or the caller's own.

use std::fs;
use std::sync::Arc;

use paco::study::{Effort, Folder, OutsideAlgorithm, Refusal, RunOptions, StudyPlan, Trial};
use serde_json::{Value, json};

use crate::command::Scratch;
use crate::study_report::{numbers, studied, table, text};

/// A rectangle of 3 by 4: its rim has length 14, and the tour 1 3 2 4 has 18.
const RECTANGLE: (&str, &str) = (
    "a.tsp",
    "NAME: a\nTYPE: TSP\nDIMENSION: 4\nEDGE_WEIGHT_TYPE: EUC_2D\nNODE_COORD_SECTION\n\
     1 0 0\n2 3 0\n3 3 4\n4 0 4\nEOF\n",
);
const HILL: (&str, &str) = (
    "f.toml",
    "variables = ['x=0..10', 'n=0..5:int']\nmaximize = 'x + n'\nsubject_to = ['x <= 8']",
);

/// A plan of one run of `sh own.sh`.
fn plan(problem: &str) -> String {
    format!(
        "problems = [{problem}]\nseeds = [7]\nbudget = {{ evaluations = 3 }}\n\
         [[algorithms]]\nname = 'own'\ncommand = 'sh own.sh'\n"
    )
}

fn task(scratch: &Scratch, name: &str) -> Value {
    serde_json::from_str(&text(scratch, name)).unwrap()
}

#[test]
fn a_command_gets_its_task_and_paco_computes_the_cost() {
    let script = r#"read -r task; echo "$task" > task.json; echo $PACO_SEED > seed
        cp "$(echo "$task" | sed 's/.*"files":\["\([^"]*\)".*/\1/')" copy.tsp
        echo matrices; read -r line; echo "$line" > matrices.json
        echo points; read -r line; echo "$line" > points.json
        echo 'solution [3, 2, 4, 1]'"#;
    let plan = plan("'a.tsp'") + "set = { depth = 2, mode = 'deep' }";
    let scratch = studied(&plan, &[RECTANGLE, ("own.sh", script)]);
    let told = task(&scratch, "task.json");
    assert_eq!(
        json!([
            told["seed"],
            told["budget"],
            told["parameters"],
            told["problem"]["size"]
        ]),
        json!([7, { "evaluations": 3 }, { "depth": 2, "mode": "deep" }, 4])
    );
    assert_eq!(text(&scratch, "seed"), "7\n");
    assert!(!fs::exists(told["folder"].as_str().unwrap()).unwrap());
    assert_eq!(scratch.json("solve copy.tsp --iterations 1", 0)["cost"], 14);
    assert_eq!(
        task(&scratch, "matrices.json")[0][0],
        json!([0.0, 3.0, 5.0, 4.0])
    );
    assert_eq!(task(&scratch, "points.json")[2], json!([3.0, 4.0]));
    let row = &table(&scratch, "out/results.csv")[0];
    let cells = ["cost", "solution", "evaluations", "stop"].map(|name| &*row[name]);
    assert_eq!(cells, ["18", "[1, 3, 2, 4]", "", "returned"]);

    let made = || scratch.json("study plan.toml -o out", 0)["made"].clone();
    assert_eq!(made(), 0);
    fs::write(scratch.path("own.sh"), "echo solution 1 2 3 4").unwrap();
    assert_eq!(made(), 1);
    assert_eq!(table(&scratch, "out/results.csv")[0]["cost"], "14");
}

#[test]
fn an_assignment_lists_each_facilitys_location() {
    let files = [
        ("b.dat", "3\n0 1 2\n5 0 3\n7 4 0\n0 9 1\n2 0 6\n8 3 0\n"),
        ("own.sh", "echo solution 2 3 1"),
    ];
    let scratch = studied(&plan("'b.dat'"), &files);
    // 1·6 + 2·2 + 5·3 + 3·8 + 7·9 + 4·1
    assert_eq!(table(&scratch, "out/results.csv")[0]["cost"], "116");
}

#[test]
fn evaluations_end_with_the_budget_and_the_best_feasible_point_counts() {
    let script = r#"read -r task
        for point in "1 1" "9 5" "4 2.2" "8 5"; do
            echo evaluate $point; read -r answer || exit 3; echo "$answer" >> answers
        done"#;
    let scratch = studied(&plan("'f.toml'"), &[HILL, ("own.sh", script)]);
    assert_eq!(text(&scratch, "answers"), "-2 -7\n-14 1\n-6 -4\n");
    let row = &table(&scratch, "out/results.csv")[0];
    let cells = ["cost", "solution", "evaluations", "stop"].map(|name| &*row[name]);
    assert_eq!(cells, ["6", "[4, 2]", "3", "evaluations"]);
}

#[test]
fn a_point_that_is_returned_after_the_budget_does_not_count() {
    let script = "for x in 1 2 3 8; do echo solution $x 0; done";
    let scratch = studied(&plan("'f.toml'"), &[HILL, ("own.sh", script)]);
    assert_eq!(table(&scratch, "out/results.csv")[0]["cost"], "3");
}

#[test]
fn a_command_can_search_a_function_that_a_program_computes() {
    let problem = "{ command = 'sh f.sh', variables = ['n=0..9:int'] }";
    let files = [
        ("f.sh", "while read n; do echo $((n * n + 1)); done"),
        ("own.sh", "echo solution 3; echo solution 2"),
    ];
    let scratch = studied(&plan(problem), &files);
    assert_eq!(table(&scratch, "out/results.csv")[0]["cost"], "5");
    assert_eq!(scratch.json("study plan.toml -o out", 0)["reused"], 1);
}

#[test]
fn a_failure_or_nonsense_is_a_failed_run_beside_the_others() {
    for (problem, script, cause) in [
        (
            "a.tsp",
            "echo solution 1 2 3 4; echo '<b>oh' >&2; exit 3",
            "<b>oh",
        ),
        ("a.tsp", "no-such-program", "127"),
        ("a.tsp", "true", "it returned no solution"),
        ("a.tsp", "echo cost 1", "printed `cost 1`"),
        ("a.tsp", "echo solution 1 2 3", "4 numbers, not 3"),
        ("a.tsp", "echo solution 1 2 2 4", "2 appears twice"),
        (
            "a.tsp",
            "echo solution 0 1 2 3",
            "0 is not a whole number from 1 to 4",
        ),
        ("a.tsp", "echo solution 1 2 3 x", "`x` is not a number"),
        ("f.toml", "echo solution 11 1", "11 is outside"),
        ("f.toml", "echo evaluate nan 1", "is outside"),
    ] {
        let plan = plan(&format!("'{problem}'")) + "[[algorithms]]\nname = 'default'";
        let scratch = Scratch::with(&[("plan.toml", &plan), RECTANGLE, HILL, ("own.sh", script)]);
        let standing = &scratch.json("study plan.toml -o out", 1)["study"];
        assert_eq!(
            *standing,
            json!({ "finished": 1, "failed": 1, "missing": 0 })
        );
        let found = &table(&scratch, "out/tables/failures.csv")[0]["cause"];
        assert!(found.contains(cause), "{script}: {found}");
        assert!(!text(&scratch, "out/report.html").contains("<b>oh"));
        let rates = table(&scratch, "out/tables/success.csv");
        assert_eq!(numbers(&rates, "feasible (%)")[0], 0.0);
    }
}

#[test]
fn a_hang_is_a_failed_run_and_all_its_processes_end() {
    let plan = plan("'a.tsp'") + "timeout = 1";
    let script = "echo solution 1 2 3 4; sleep 1000 > held & wait";
    let scratch = Scratch::with(&[("plan.toml", &plan), RECTANGLE, ("own.sh", script)]);
    let held = scratch.path("held");
    let made = std::process::Command::new("mkfifo").arg(&held).status();
    assert!(made.unwrap().success());
    // The pipe ends only when the command's child does.
    let reader = std::thread::spawn(|| fs::read(held).unwrap());
    let failures = scratch.json("study plan.toml -o out", 1)["failures"].to_string();
    assert!(failures.contains("timed out after 1 s"), "{failures}");
    assert!(reader.join().unwrap().is_empty());
}

#[test]
fn a_mistake_about_an_outside_algorithm_has_its_line() {
    let start = "problems = ['f.toml']\nbudget = { evaluations = 3 }\n";
    for (algorithm, cause) in [
        ("command = './absent'", "there is no program"),
        ("command = ' '", "the command is empty"),
        ("command = 'true', timeout = 0", "timeout must be"),
        ("command = 'true', optima = true", "not for an outside"),
        ("name = 'default', timeout = 1", "timeout is for an outside"),
        (
            "command = 'true', budget = { iterations = 1 }",
            "evaluations or seconds",
        ),
    ] {
        let plan = format!("{start}algorithms = [{{ {algorithm} }}]");
        let refusal =
            Scratch::with(&[("plan.toml", &plan), HILL]).refusal("study plan.toml --check");
        assert!(
            refusal.contains(cause) && refusal.contains('3'),
            "{refusal}"
        );
    }
}

/// Walks along x until it is refused, and panics with seed 2.
struct Walk;

impl OutsideAlgorithm for Walk {
    fn identity(&self) -> String {
        "walk".into()
    }

    fn run(&self, trial: &Trial) -> Result<(), String> {
        assert!(trial.statement()["seed"] != 2, "unlucky");
        assert!(matches!(trial.evaluate(&[1.0]), Err(Refusal::Invalid(_))));
        let refusal = (1..).find_map(|x| trial.evaluate(&[f64::from(x), 0.0]).err());
        assert_eq!(refusal, Some(Refusal::Over));
        Ok(())
    }
}

#[test]
fn the_library_adds_the_callers_algorithms_to_a_plan() {
    let plan = "problems = ['f.toml']\nseeds = 2\nbudget = { evaluations = 5 }";
    let scratch = Scratch::with(&[("plan.toml", plan), HILL]);
    let own = [("walk".into(), Arc::new(Walk) as _)];
    let plan = StudyPlan::read_with(scratch.path("plan.toml"), None, Effort::default(), &own);
    let folder = Folder::new(scratch.path("out"));
    let tally = (folder.run(&plan.unwrap(), &RunOptions::default(), &|_| {})).unwrap();
    assert!(
        tally.made == 1 && tally.failures[0].contains("unlucky"),
        "{tally:?}"
    );
    folder.report().unwrap();
    assert_eq!(table(&scratch, "out/results.csv")[0]["cost"], "5");
}

#[test]
fn the_file_of_a_table_has_the_tables_best_tour() {
    let script = format!(
        r#"read -r task; file=$(echo "$task" | sed 's/.*"files":\["\([^"]*\)".*/\1/')
        '{}' solve "$file" --seed 1 --iterations 5 --json |
            sed 's/.*"solution":\(\[[^]]*\]\).*/solution \1/'"#,
        env!("CARGO_BIN_EXE_paco")
    );
    for cities in [
        "x,y\n0.01,0.02\n0.31,0.44\n0.33,0.01\n0.02,0.41\n0.15,0.6\n",
        "lat,lon\n48.85,2.35\n52.52,13.4\n41.9,12.5\n51.5,-0.12\n40.4,-3.7\n",
        ",a,b,c,d\na,0,0.1,0.5,0.9\nb,0.8,0,0.7,0.2\nc,0.3,0.6,0,0.9\nd,0.9,0.7,0.1,0\n",
        "from,to,cost\na,b,9.5\nb,c,9\nc,d,9\nd,a,9\na,c,1\n",
    ] {
        let scratch = studied(&plan("'t.csv'"), &[("t.csv", cities), ("own.sh", &script)]);
        let best = scratch.json("solve t.csv --seed 1 --iterations 5", 0)["cost"].as_f64();
        let found = numbers(&table(&scratch, "out/results.csv"), "cost")[0];
        assert!((found / best.unwrap() - 1.0).abs() < 1e-12, "{cities}");
    }
}
