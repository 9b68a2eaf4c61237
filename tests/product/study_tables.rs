//! What a paper takes from a study: curves and fronts, IGD+, success, and ranks over problems.

use crate::command::Scratch;
use crate::study_report::{numbers, studied, table, text};

#[test]
fn rates_and_the_expected_running_time_are_those_worked_out_by_hand() {
    let plan = "problems = [{ file = 'f.toml', target = 6 }]\nseeds = 5\n\
                budget = { evaluations = 4 }\nalgorithms = [{ name = 'own', command = 'sh own.sh' }]";
    let function = "variables = ['x=0..10']\nmaximize = 'x'\nsubject_to = ['x <= 8']";
    // Two successes after 2 and 3 evaluations, a miss, an infeasible run, and a failure.
    let script = "case $PACO_SEED in
            1) all='1 6 7 2';; 2) all='2 9 8 1';; 3) all='1 2 3 4';; 4) all='9 9 9 9';; 5) exit 1
        esac
        for x in $all; do echo evaluate $x; done";
    let scratch = Scratch::with(&[
        ("plan.toml", plan),
        ("f.toml", function),
        ("own.sh", script),
    ]);
    scratch.run("study plan.toml -o out", 1);
    let rows = table(&scratch, "out/tables/success.csv");
    let columns = [
        "runs",
        "feasible (%)",
        "successful (%)",
        "ERT (evaluations)",
        "failed",
    ];
    let ert = (2.0 + 3.0 + 4.0 + 4.0) / 2.0;
    assert_eq!(
        columns.map(|name| numbers(&rows, name)[0]),
        [5.0, 60.0, 40.0, ert, 1.0]
    );

    let mut curve = table(&scratch, "out/tables/1_f_convergence.csv");
    curve.retain(|row| row["seed"] == "2");
    assert_eq!(numbers(&curve, "evaluations"), [1.0, 3.0, 4.0]);
    assert_eq!(numbers(&curve, "cost"), [2.0, 8.0, 8.0]);
}

#[test]
fn each_curve_ends_at_its_runs_result() {
    let plan = "problems = [{ function = 'sphere', label = 's' }]\nseeds = 3\n\
                budget = { evaluations = 300 }\nalgorithms = [{ name = 'default', label = '=1+1' }]";
    let scratch = studied(plan, &[]);
    let curves = table(&scratch, "out/tables/1_s_convergence.csv");
    let results = table(&scratch, "out/results.csv");
    let curves = Vec::from_iter(curves.chunk_by(|a, b| a["seed"] == b["seed"]));
    assert_eq!(curves.len(), 3);
    for (curve, result) in curves.iter().zip(results.chunks(1)) {
        assert!(curve.len() > 2 && numbers(curve, "cost").is_sorted_by(|a, b| a >= b));
        assert_eq!(curve[0]["algorithm"], "'=1+1");
        for column in ["cost", "evaluations"] {
            assert_eq!(
                numbers(curve, column).last(),
                numbers(result, column).last()
            );
        }
    }
}

const TRADE: (&str, &str) = (
    "f.toml",
    "variables = ['x=0..10', 'y=0..10']\nminimize = 'x'\nmaximize = 'y'",
);

fn front_plan(problem: &str) -> String {
    format!(
        "problems = [{{ {problem}, reference_set = 'best.txt' }}]\nseeds = 2\n\
         budget = {{ evaluations = 9 }}\nalgorithms = [{{ name = 'own', command = 'sh own.sh' }}]"
    )
}

#[test]
fn fronts_and_igd_plus_are_in_the_users_signs() {
    let script = "echo solution 3 1; echo solution 9 8; echo solution 9 7";
    let files = [TRADE, ("own.sh", script), ("best.txt", "0 5\n10 10\n")];
    let scratch = studied(&front_plan("file = 'f.toml'"), &files);
    // From (0, 5) to (3, 1) is 5, and from (10, 10) to what (9, 8) dominates is 2.
    assert_eq!(
        numbers(&table(&scratch, "out/results.csv"), "igd_plus"),
        [3.5; 2]
    );
    let fronts = text(&scratch, "out/tables/1_f_fronts.csv");
    let rows = Vec::from_iter(fronts.lines().skip(1));
    assert_eq!(
        rows,
        ["own,1,3,1,1", "own,1,9,8,1", "own,2,3,1,2", "own,2,9,8,2"]
    );
    let again = scratch.json(
        "indicator igd out/tables/1_f_fronts.csv --reference-set best.txt",
        0,
    );
    assert_eq!(again["values"], serde_json::json!([3.5, 3.5]));

    std::fs::write(scratch.path("best.txt"), "0 5\n").unwrap();
    assert_eq!(scratch.json("study plan.toml -o out", 0)["made"], 0);
    assert_eq!(
        numbers(&table(&scratch, "out/results.csv"), "igd_plus"),
        [5.0; 2]
    );
}

#[test]
fn a_reference_set_must_suit_its_problem() {
    for (problem, set, cause) in [
        ("file = 'f.toml'", "1 2 3\n", "the problem has 2"),
        ("file = 'f.toml'", "", "best.txt"),
        ("function = 'sphere'", "1 2\n", "several objectives"),
    ] {
        let scratch = Scratch::with(&[
            ("plan.toml", &front_plan(problem)),
            TRADE,
            ("best.txt", set),
        ]);
        let refusal = scratch.refusal("study plan.toml --check");
        assert!(refusal.contains(cause), "{refusal}");
    }
}

#[test]
fn mean_ranks_share_ties_and_follow_each_problems_sense() {
    let plan = "problems = ['low.toml', 'high.toml', 'flat.toml']\nseeds = 1\n\
        budget = { evaluations = 1 }\nalgorithms = [
            { name = 'a', command = 'echo solution 1' },
            { name = 'b', command = 'echo solution 2' },
            { name = 'c', command = 'echo solution 3' },
        ]";
    let files = [
        ("low.toml", "variables = ['x=0..9']\nminimize = 'x'"),
        ("high.toml", "variables = ['x=0..9']\nmaximize = '-x'"),
        (
            "flat.toml",
            "variables = ['x=0..9']\nminimize = 'floor(x / 2)'",
        ),
    ];
    let scratch = studied(plan, &files);
    let ranks = numbers(&table(&scratch, "out/tables/mean_ranks.csv"), "mean rank");
    let test = table(&scratch, "out/tables/friedman.csv");
    let found = [ranks, numbers(&test, "chi-squared"), numbers(&test, "p")].concat();
    // With two degrees of freedom, p is exp(-x / 2).
    let expected = [
        1.0,
        6.5 / 3.0,
        8.5 / 3.0,
        62.0 / 11.0,
        (-31.0_f64 / 11.0).exp(),
    ];
    let is_close = |(a, b): (&f64, f64)| (a - b).abs() < 1e-12;
    assert!(
        found.len() == 5 && found.iter().zip(expected).all(is_close),
        "{found:?}"
    );
}
