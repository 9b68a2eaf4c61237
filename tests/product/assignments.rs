//! Assignments as people bring them: two tables, decimals, spare locations and fixed facilities.

use paco::format;
use paco::problem::{Problem, Qap};
use paco_opt::job::solve::{Instance, Settings};
use paco_opt::local::Method;
use paco_opt::run::Budget;
use paco_opt::search::permutation::Preset;
use rand::seq::SliceRandom;
use rand::{RngExt, SeedableRng};
use rand_xoshiro::Xoshiro256PlusPlus;
use serde_json::json;

use crate::command::Scratch;

const FLOW: &str =
    "0,8,14,9,9,4\n8,0,5,8,11,8\n14,5,0,8,9,6\n9,8,8,0,11,8\n9,11,9,11,0,2\n4,8,6,8,2,0\n";
const DIST: &str = "0,25,11,8,11,3\n25,0,14,25,14,22\n11,14,0,11,2,8\n8,25,11,0,11,5\n11,14,2,11,0,8\n3,22,8,5,8,0\n";
const FOUR: &str = "0,1,1,7\n1,0,7,9\n1,7,0,5\n7,9,5,0\n";
/// Its columns are in another order than its rows.
const SHOPS: &str = "Trips a day\n;Paint;Press;=Weld\nPress;;;2,5\n=Weld;4;0,1;\nPaint;;1;\n";
const HALLS: &str = ",North,Dock,Yard,East\nNorth,-\nDock,1.5,-\nYard,9,7,-\nEast,2,4,8.25,-\n";
const NAMED: &str = "--problem qap shops.csv halls.csv";
const SHORT: &str = "--seed 1 --iterations 20";

fn scratch(more: &[(&str, &str)]) -> Scratch {
    let rectangular = format!("4 6\n{FOUR}\n{DIST}").replace(',', " ");
    let files = [
        ("flow.csv", FLOW),
        ("dist.csv", DIST),
        ("four.csv", FOUR),
        ("shops.csv", SHOPS),
        ("halls.csv", HALLS),
        ("four.dat", &rectangular),
    ];
    Scratch::with(&[&files, more].concat())
}

/// The user's own sum, for a location of each facility.
fn sum([a, b]: &[Vec<f64>; 2], placed: &[u32]) -> f64 {
    let (m, n) = (placed.len(), b.len().isqrt());
    let term = |cell: usize| a[cell] * b[placed[cell / m] as usize * n + placed[cell % m] as usize];
    (0..m * m).map(term).sum()
}

/// The least cost of all that begin as `placed` and hold `fixed`.
fn least(given: &[Vec<f64>; 2], fixed: &[(u32, u32)], placed: &[u32]) -> f64 {
    if placed.len() == given[0].len().isqrt() {
        let holds = fixed.iter().all(|&(at, to)| placed[at as usize] == to);
        return if holds { sum(given, placed) } else { f64::MAX };
    }
    let free = (0..given[1].len().isqrt() as u32).filter(|at| !placed.contains(at));
    free.map(|next| least(given, fixed, &[placed, &[next]].concat()))
        .fold(f64::MAX, f64::min)
}

#[test]
fn every_algorithm_holds_fixed_facilities_and_reaches_the_enumerated_optimum() {
    let random = &mut Xoshiro256PlusPlus::seed_from_u64(1);
    for case in 0..30 {
        let n = random.random_range(1..=6);
        let m = random.random_range(1..=n);
        let unit = [1.0, 100.0, std::f64::consts::PI][case % 3];
        let mut entry = |_| f64::from(random.random_range(-20..100)) / unit;
        let given = [m, n].map(|size| (0..size * size).map(&mut entry).collect::<Vec<_>>());
        let mut orders = [m, n].map(|size| Vec::from_iter(0..size as u32));
        orders.iter_mut().for_each(|order| order.shuffle(random));
        let [facilities, locations] = orders;
        let pairs = facilities.into_iter().zip(locations);
        let fixed = Vec::from_iter(pairs.take(random.random_range(0..=m)));
        let [a, b] = given.clone();
        let qap = Qap::from_real_matrices("", m, n, a, b).unwrap();
        let qap = qap.with_fixed(&fixed).unwrap();
        let stored = serde_json::to_string(&qap).unwrap();
        assert_eq!(
            serde_json::from_str::<Qap>(&stored).unwrap().fixed(),
            qap.fixed()
        );

        let optimum = least(&given, &fixed, &[]);
        for (at, preset) in Preset::ALL.iter().enumerate() {
            for method in [Method::None, Method::Exchange, Method::Tabu] {
                let mut instance = Instance::new(qap.clone());
                instance.local_search = Some(method);
                let in_order = Vec::from_iter(0..n as u32).try_into().unwrap();
                instance.start = (case % 2 == 0).then_some(in_order);
                let settings = Settings {
                    algorithm: Some(preset.name.into()),
                    budget: Budget::iterations(10),
                    threads: 1,
                    ..Settings::new(case as u64)
                };
                let best = instance.solve(&settings).unwrap().best;
                let (cost, place) = (best.score.cost.real(), (case, preset.name, method));
                assert!(
                    fixed
                        .iter()
                        .all(|&(at, to)| best.solution[at as usize] == to),
                    "{place:?}"
                );
                assert!(
                    (cost - sum(&given, &best.solution[..m])).abs() < 1e-9,
                    "{place:?}"
                );
                let must_find = method == Method::Tabu || at == 0 && method == Method::Exchange;
                assert!(!must_find || (cost - optimum).abs() < 1e-9, "{place:?}");
            }
        }
    }
}

#[test]
fn two_tables_and_spare_locations_serve_every_command() {
    let scratch = scratch(&[]);
    for (files, cost, size) in [
        ("--problem qap flow.csv dist.csv", 2416, 6),
        ("--problem qap four.csv dist.csv", 338, 4),
        ("four.dat", 338, 4),
    ] {
        for (command, output) in [("solve", "a.sln"), ("solve", "a.csv"), ("sim", "a.csv")] {
            let found = scratch.json(&format!("{command} {files} {SHORT} -o {output}"), 0);
            assert_eq!(found["cost"], cost, "{command} {files}");
            assert_eq!(found["solution"].as_array().unwrap().len(), size);
            let checked = scratch.json(&format!("eval {files} {output}"), 0);
            assert_eq!(
                (&checked["cost"], &checked["solution"]),
                (&found["cost"], &found["solution"])
            );
        }
        scratch.run(&format!("check {files} --seed 1 --iterations 1"), 0);
        scratch.run(
            &format!("fpga build {files} --board ulx3s-85f --estimate"),
            0,
        );
    }
    scratch.run("verilog --problem qap four.csv dist.csv -o rtl", 0);
    let optima = scratch.json(&format!("solve four.dat --optima {SHORT}"), 0);
    let optima = optima["solutions"].as_array().unwrap();
    assert!((1..optima.len()).all(|at| !optima[..at].contains(&optima[at])));
}

#[test]
fn names_and_decimals_carry_through() {
    let typed = "Facility;Location\nPaint;East\nPress;Dock\n=Weld;North\n";
    let scratch = scratch(&[("typed.csv", typed)]);
    let run = format!("solve {NAMED} {SHORT} --fix Press 2");
    let found = scratch.json(&format!("{run} -o plan.csv"), 0);
    // 2.6 × 1.5 + 4 × 2 + 1 × 4
    assert_eq!(found["cost"], 15.9);
    assert_eq!(found["facility_names"], json!(["Press", "=Weld", "Paint"]));
    assert_eq!(found["names"], json!(["Dock", "North", "East"]));
    assert_eq!(
        (&found["locations"], &found["tables"][1]["mirrored"]),
        (&json!(4), &json!(true))
    );
    let summary = String::from_utf8(scratch.run(&format!("{run} -o plan.sln"), 0).stdout).unwrap();
    assert!(summary.contains("Press at Dock, =Weld at North, Paint at East"));
    let read = |name| std::fs::read_to_string(scratch.path(name)).unwrap();
    assert!(read("plan.csv").ends_with("1,Press,2,Dock\n2,'=Weld,1,North\n3,Paint,4,East\n"));
    assert_eq!(read("plan.sln"), "3 15.9\n2 1 4\n");
    for solution in ["plan.csv", "plan.sln", "typed.csv"] {
        let checked = scratch.json(&format!("eval {NAMED} {solution}"), 0);
        assert_eq!(
            (&checked["cost"], checked.get("warning")),
            (&found["cost"], None)
        );
        scratch.run(
            &format!("solve {NAMED} {SHORT} --start {solution} --fix Paint Yard"),
            0,
        );
    }
    let sorted = ",Paint,Press,=Weld\nPaint,,1,\nPress,,,2.5\n=Weld,4,0.1,\n";
    std::fs::write(scratch.path("shops.csv"), sorted).unwrap();
    assert_eq!(
        scratch.json(&format!("eval {NAMED} plan.csv"), 0)["cost"],
        15.9
    );
}

#[test]
fn flows_may_be_pairs_and_locations_points() {
    let scratch = scratch(&[
        ("trips.csv", "from,to,trips\nA,B,2\nB,C,1\nA,B,1\nC,C,5\n"),
        ("spots.csv", "name,x,y\nP,0,0\nQ,3,4\nR,3,5\nS,90,0\n"),
        ("own.csv", "2,1\n0,3\n"),
        ("own.dat", "2\n2 1\n0 3\n0.5 1\n0 3\n"),
    ]);
    let cost =
        |files| scratch.json(&format!("solve --problem qap {files} {SHORT}"), 0)["cost"].clone();
    assert_eq!(cost("trips.csv spots.csv"), 8.0);
    // Diagonals count.
    assert_eq!(cost("own.csv own.csv"), 12);
    assert_eq!(cost("own.dat"), 7.5);
}

#[test]
fn a_gap_in_the_corner_makes_no_labels_of_a_symmetric_matrix() {
    for corner in ["", "NaN", "n/a"] {
        let scratch = scratch(&[("gap.csv", &FLOW.replacen('0', corner, 1))]);
        let found = scratch.json(&format!("solve --problem qap gap.csv dist.csv {SHORT}"), 0);
        assert_eq!(found["cost"], 2416);
    }
}

#[test]
fn what_cannot_be_honoured_is_refused() {
    let wild = format!("0,{0},{0}\n1e15,0,0.002\n0.003,0.004,0\n", 1.0 / 3.0);
    let scratch = scratch(&[("gap.csv", "0,1,2\n,0,3\n2,3,0\n"), ("wild.csv", &wild)]);
    for (arguments, cause) in [
        (
            "solve --problem qap dist.csv four.csv",
            "6 facilities for 4 locations",
        ),
        ("solve --problem qap flow.csv", "two tables"),
        ("solve --problem qap flow.csv four.dat", "whole instance"),
        ("solve --problem tsp four.dat", "is a QAP"),
        (
            "solve --problem qap shops.csv gap.csv",
            "gap.csv, line 2: column 1 is empty",
        ),
        (
            "solve --problem qap shops.csv wild.csv",
            "wild.csv: the entry in row 2, column 1",
        ),
        (
            "solve --problem qap flow.csv dist.csv --columns cost",
            "both tables are matrices",
        ),
        (
            "solve --problem qap flow.csv dist.csv -o dist.csv",
            "named twice",
        ),
        (
            "solve --problem qap shops.csv halls.csv --fix Dock Press",
            "the names are Press, =Weld, Paint",
        ),
        ("solve four.csv dist.csv", "need `--problem qap`"),
        (
            "solve four.dat --fix 5 1",
            "no facility has the name or number `5`",
        ),
        (
            "solve four.dat --fix 1 2 --fix 1 3",
            "both location 2 and location 3",
        ),
        (
            &format!("solve {NAMED} --fix Press Dock --fix 3 2"),
            "`Press` and `Paint` cannot both",
        ),
        ("sim four.dat --fix 1 2", "fixed location"),
        ("check four.dat --fix 1 2", "fixed location"),
        (&format!("sim {NAMED}"), "has decimals"),
        (&format!("verilog {NAMED} -o rtl"), "has decimals"),
        ("sim flow.csv dist.csv", "--problem qap"),
    ] {
        let message = scratch.refusal(arguments);
        assert!(message.contains(cause), "{arguments}: {message}");
    }
}

#[test]
fn a_checkpoint_knows_its_fixed_facilities() {
    let scratch = scratch(&[]);
    let run = |more| format!("solve {NAMED} --seed 1 --checkpoint state {more}");
    scratch.run(&run("--fix 1 3 --iterations 3"), 0);
    for other in ["--iterations 6", "--fix 1 2 --iterations 6"] {
        assert!(scratch.refusal(&run(other)).contains("problem"));
    }
    assert_eq!(
        scratch.json(&run("--fix Press Yard --iterations 6"), 0)["solution"][0],
        3
    );
}

#[test]
fn schedules_keep_fixed_facilities_and_the_users_numbers() {
    let change = |text| format!("[[change]]\niteration = 2\n{text}\n");
    let scratch = scratch(&[
        (
            "less.toml",
            &change("remove = [1]\nb = [{ from = 2, to = 3, value = 0.125 }]"),
        ),
        ("gone.toml", &change("remove = [4]")),
        (
            "more.toml",
            &change("add = [{ a_row = [0.5, 0], b_row = [0.25, 0] }]"),
        ),
        ("one.dat", "1\n0\n0\n"),
    ]);
    let run = |more| format!("solve {NAMED} {SHORT} --schedule {more}");
    assert_eq!(scratch.json(&run("less.toml"), 0)["cost"], 0.5);
    let found = scratch.json(&run("less.toml --fix Paint East"), 0);
    assert_eq!(
        (&found["cost"], &found["names"]),
        (&json!(16.0), &json!(["Dock", "East"]))
    );
    assert!(
        scratch
            .refusal(&run("gone.toml --fix Paint East"))
            .contains("facility 3 is fixed")
    );
    let grown = scratch.json(&format!("solve one.dat {SHORT} --schedule more.toml"), 0);
    assert_eq!(grown["cost"], 0.25);
    assert!(
        scratch
            .refusal("sim one.dat --schedule more.toml")
            .contains("has decimals")
    );
}

#[test]
fn a_study_takes_two_tables_and_fixed_facilities() {
    let plan = "seeds = 2\nbudget = { iterations = 10 }\nalgorithms = [\"mmas\"]\n\
        problems = [{ problem = \"qap\", files = [\"shops.csv\", \"halls.csv\"], fix = [[\"Press\", 2]] }]\n";
    let scratch = scratch(&[("plan.toml", plan)]);
    scratch.run("study plan.toml -o out", 0);
    let results = std::fs::read_to_string(scratch.path("out/results.csv")).unwrap();
    assert_eq!(
        results.lines().filter(|row| row.contains(",15.9,")).count(),
        2,
        "{results}"
    );
}

#[test]
fn an_instance_is_written_with_its_own_numbers() {
    let scratch = scratch(&[]);
    let (flows, distances) = (scratch.path("shops.csv"), scratch.path("halls.csv"));
    let (qap, _) = format::read_assignment(flows, distances, &Default::default()).unwrap();
    let problem = Problem::Qap(qap);
    paco_opt::format::write_problem(scratch.path("both.dat"), &problem).unwrap();
    let again = format::read_problem(scratch.path("both.dat")).unwrap();
    assert_eq!(again.user_cost(&[1, 0, 3, 2]), Ok(15.9.into()));
    assert_eq!(again.reported_size(), 3);
}
