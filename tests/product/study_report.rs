//! A study's report: its scales, its infeasible runs, its figures, and the folder that it is in.

use std::collections::BTreeMap;
use std::fs;

use paco::measure::hypervolume;
use paco_opt::measure::{estimate_hypervolume, hypervolume_within};
use rand::{RngExt, SeedableRng};

use crate::command::Scratch;

pub type Row = BTreeMap<String, String>;

const SMALL: &str = r#"problems = [{ function = "branin" }]
algorithms = ["random"]
seeds = 2
budget = { evaluations = 20 }"#;

pub fn text(scratch: &Scratch, name: &str) -> String {
    fs::read_to_string(scratch.path(name)).unwrap()
}

pub fn table(scratch: &Scratch, name: &str) -> Vec<Row> {
    let mut reader = csv::Reader::from_path(scratch.path(name)).unwrap();
    reader.deserialize().map(Result::unwrap).collect()
}

pub fn numbers(rows: &[Row], column: &str) -> Vec<f64> {
    rows.iter().map(|at| at[column].parse().unwrap()).collect()
}

/// A folder with this plan and these files, in which the study has run into `out`.
pub fn studied(plan: &str, files: &[(&str, &str)]) -> Scratch {
    let scratch = Scratch::with(&[&[("plan.toml", plan)], files].concat());
    scratch.run("study plan.toml -o out", 0);
    scratch
}

/// The line from (0, 1) to (1, 0), and a point far out that nothing dominates.
const OUTLIER: &str = r#"variables = ["x=0..1", "y=0..1"]
minimize = ["x * (1 - floor(y + 0.2)) - 1e-6 * floor(y + 0.2)", "1 - x + 5000 * floor(y + 0.2)"]"#;

#[test]
fn poor_points_do_not_set_the_hypervolumes_scale() {
    let plan = r#"problems = ["f.toml"]
        seeds = 4
        algorithms = [
            { name = "nsga-ii", budget = { evaluations = 1000 } },
            { name = "nsga-ii", label = "brief", budget = { evaluations = 3 } },
        ]"#;
    let scratch = studied(plan, &[("f.toml", OUTLIER)]);
    for nadir in numbers(&table(&scratch, "out/tables/scales.csv"), "nadir") {
        assert!((0.95..=1.0).contains(&nadir), "{nadir}");
    }
    // The whole line has 1.21 - 0.5.
    let volumes = numbers(&table(&scratch, "out/results.csv"), "hypervolume");
    assert!(
        volumes[..4].iter().all(|at| (0.66..0.71).contains(at)),
        "{volumes:?}"
    );
}

#[test]
fn a_plans_reference_is_in_the_users_units_and_signs() {
    let plan = r#"problems = [{ file = "f.toml", reference = [12, -2] }]
        algorithms = ["nsga-ii"]
        seeds = 1
        budget = { evaluations = 2000 }"#;
    let function = "variables = [\"x=0..10\"]\nminimize = \"x\"\nmaximize = \"x\"";
    let scratch = studied(plan, &[("f.toml", function)]);
    // The whole front has 12 * 12 - 50.
    let volume = numbers(&table(&scratch, "out/results.csv"), "hypervolume")[0];
    assert!((91.0..94.0).contains(&volume), "{volume}");
    let write = |plan: String| fs::write(scratch.path("plan.toml"), plan).unwrap();
    write(format!(
        "reference = [-1, 0]\n{}",
        plan.replace(", reference = [12, -2]", "")
    ));
    assert_eq!(scratch.json("study plan.toml -o out", 0)["made"], 0);
    assert_eq!(table(&scratch, "out/results.csv")[0]["hypervolume"], "0");
    write(plan.replace("12, -2", "1, 2, 3"));
    let message = scratch.refusal("study plan.toml --check");
    assert!(
        message.contains("line 1: reference has 3 values"),
        "{message}"
    );
}

#[test]
fn an_estimated_hypervolume_is_as_near_as_it_says() {
    let mut random = rand_xoshiro::Xoshiro256PlusPlus::seed_from_u64(1);
    // The boxes are small and apart at the first reference, and overlap at the second.
    for (objectives, limit) in [(2, 1.1), (6, 1.0), (6, 3.0), (10, 1.0)] {
        let mut point = || Vec::from_iter((0..objectives).map(|_| random.random::<f64>()));
        let points = Vec::from_iter((0..30).map(|_| point()));
        let reference = vec![limit; objectives];
        let exact = hypervolume(&points, &reference).unwrap();
        let estimate = estimate_hypervolume(&points, &reference, 20_000).unwrap();
        assert!((estimate.value - exact).abs() < 4.0 * estimate.standard_error);
        assert!(estimate.standard_error < exact / 100.0);
        let within = |work| hypervolume_within(&points, &reference, work).unwrap();
        assert_eq!(within(1 << 40), Some(exact));
        assert_eq!(within(100).is_none(), objectives > 3);
    }
}

#[test]
fn fifteen_objectives_get_a_report() {
    let goals = Vec::from_iter((1..=15).map(|at| format!("\"x[{at}] / sum(i, 1, 15, x[i])\"")));
    let function = format!(
        "variables = [\"x[15]=0.1..1\"]\nminimize = [{}]",
        goals.join(", ")
    );
    let plan = r#"problems = ["f.toml"]
        algorithms = [{ name = "nsga-ii", set = { members = 100 } }]
        seeds = 1
        budget = { evaluations = 200 }"#;
    let scratch = studied(plan, &[("f.toml", &function)]);
    let volume = numbers(&table(&scratch, "out/results.csv"), "hypervolume")[0];
    assert!(volume > 0.0 && volume < 1.1_f64.powi(15));
    assert!(text(&scratch, "out/report.html").contains("estimated by sampling"));
}

#[test]
fn the_indicator_is_exact_where_it_can_afford_to_be() {
    let scratch = Scratch::with(&[("front.txt", "0 1 1 1\n1 0 1 1\n1 1 0 1\n")]);
    for option in ["", " --exact"] {
        let run = format!("indicator hypervolume front.txt --reference 2,2,2,2{option}");
        let report = scratch.json(&run, 0);
        assert_eq!(report["value"].as_f64(), Some(4.0));
        assert!(report["standard_errors"].is_null());
    }
}

#[test]
fn every_table_and_figure_shows_the_infeasible_runs() {
    let plan = r#"problems = ["f.toml"]
        seeds = 9
        compare = ["cost", "seconds_to_best", "evaluations"]
        algorithms = [
            { name = "random", label = "none", budget = { evaluations = 1 } },
            { name = "random", label = "some", budget = { evaluations = 600 } },
            { name = "random", label = "all", budget = { evaluations = 8000 } },
        ]"#;
    let function = "variables = [\"x=0..1\"]\nminimize = \"x\"\nsubject_to = [\"x >= 0.998\"]";
    let scratch = studied(plan, &[("f.toml", function)]);
    let rows = table(&scratch, "out/tables/cost.csv");
    let counts = numbers(&rows, "infeasible");
    assert!(
        counts[0] == 9.0 && (1.0..9.0).contains(&counts[1]) && counts[2] == 0.0,
        "{counts:?}"
    );
    for name in ["cost", "seconds_to_best"] {
        let means = numbers(&table(&scratch, &format!("out/tables/{name}.csv")), "mean");
        assert!(means[1].is_infinite() && means[2].is_finite());
    }
    for folder in ["out/tables", "out/figures"] {
        for file in fs::read_dir(scratch.path(folder)).unwrap() {
            let path = file.unwrap().path();
            let text = fs::read_to_string(&path).unwrap();
            if path.ends_with("1_f_convergence.csv") {
                let ends = text.lines().filter(|row| row.ends_with(','));
                assert_eq!(ends.count() as f64, counts.iter().sum::<f64>());
            } else {
                assert!(text.contains("infeasible"), "{path:?}");
            }
        }
    }
    assert!(!text(&scratch, "out/tables/median_evaluations.tex").contains("mathbf{1}"));
    let figure = |name| text(&scratch, &format!("out/figures/1_f_{name}.svg"));
    assert!(figure("convergence").contains("none (9 of 9 infeasible): no curve"));
    let medians = numbers(&rows, "median");
    let bars = figure("box_cost").matches("stroke-width=\"3\"").count();
    assert_eq!(bars, medians.iter().filter(|at| at.is_finite()).count());
    // The algorithm that always succeeds is followed to the end, which is the farthest.
    let ends = line_ends(&figure("evaluations_to_target"));
    let counted = text(&scratch, "out/results.csv").matches(",false").count();
    assert_eq!(counted as f64, counts.iter().sum::<f64>());
    assert!(
        ends.len() >= 2 && ends.is_sorted() && ends[ends.len() - 1] > 570,
        "{ends:?}"
    );
}

/// How far to the right each curve ends.
fn line_ends(svg: &str) -> Vec<u32> {
    let curves = svg.lines().filter(|at| at.contains("stroke-width=\"2\""));
    let end = |line: &str| line.rsplit_once(',')?.0.rsplit(' ').next()?.parse().ok();
    curves.filter_map(end).collect()
}

#[test]
fn medians_that_print_alike_are_bold_alike() {
    let function = "variables = [\"x=0..1\"]\nminimize = \"3.5 + x * 1e-7\"";
    let plan = r#"problems = ["f.toml"]
        seeds = 2
        algorithms = [
            { name = "random", budget = { evaluations = 2 } },
            { name = "random", label = "long", budget = { evaluations = 200 } },
        ]"#;
    let scratch = studied(plan, &[("f.toml", function)]);
    let latex = text(&scratch, "out/tables/median_cost.tex");
    assert_eq!(latex.matches("mathbf{3.500}").count(), 2, "{latex}");
}

#[test]
fn an_algorithm_has_one_colour_and_a_heat_map_tells_its_cells_apart() {
    let plan = r#"problems = ["f.toml"]
        seeds = 3
        budget = { evaluations = 100 }
        algorithms = [{ name = "acocd", set = { members = [10, 15, 20, 25, 30, 35, 40, 45, 50] } }]"#;
    let function = "variables = [\"x[3]=0..1\"]\nminimize = \"21282 + x[1] + x[2] + x[3]\"";
    let scratch = studied(plan, &[("f.toml", function)]);
    let figure = |name| text(&scratch, &format!("out/figures/1_f_{name}.svg"));
    // A box's median follows its name, and a legend's key comes just before the name.
    let colour = |line: &str| line.split_once('#').unwrap().1[..6].to_owned();
    let (boxes, curves) = (figure("box_cost"), figure("convergence"));
    let (mut coloured, mut grey) = (0, 0);
    for members in (10..=50).step_by(5) {
        let name = format!("acocd members={members}");
        let mut after = boxes.split_once(&name).unwrap().1.lines();
        let own = colour(after.find(|at| at.contains("stroke-width=\"3\"")).unwrap());
        match curves.split_once(&name) {
            Some((before, _)) => {
                assert_eq!(own, colour(before.rsplit_once("<rect").unwrap().1));
                coloured += 1;
            }
            None => grey += usize::from(own == "828282"),
        }
    }
    assert_eq!((coloured, grey), (7, 2));
    assert!(figure("sweep1_cost").contains("21282."));
}

#[test]
fn the_labels_of_an_axis_stand_apart() {
    let improvement = |evaluations, cost: f64| paco::run::Improvement {
        iterations: evaluations,
        evaluations,
        seconds: 0.0,
        cost: cost.into(),
        cycles: None,
    };
    for last in [2, 40, 251, 400, 900, 3000, 11_000, 700_000, 3_000_000_000] {
        let history = [
            improvement(1, 1e4),
            improvement(last - 1, 0.01),
            improvement(last, 0.0),
        ];
        let svg = paco_opt::plot::convergence("", &history).unwrap();
        let label = |element: &str| {
            let parts: Vec<_> = element.split('"').collect();
            let text = element.lines().nth(1)?;
            text.parse::<f64>().ok()?;
            Some((
                parts[1].parse::<usize>().ok()?,
                text.to_owned(),
                element.contains("\"middle\""),
            ))
        };
        let labels = svg.split("<text").skip(1).filter_map(label);
        let (across, up): (Vec<_>, Vec<_>) = labels.partition(|label| label.2);
        assert!(
            across.len() > 1 && up[0].1 == "0",
            "{last}: {across:?} {up:?}"
        );
        for two in across.windows(2) {
            let needed = 5 * (two[0].1.len() + two[1].1.len());
            assert!(
                two[1].0 - two[0].0 > needed && two[0].1 != two[1].1,
                "{across:?}"
            );
        }
    }
}

#[test]
fn the_users_own_files_are_replaced_only_by_force() {
    for name in [
        "results.csv",
        "report.html",
        "study.json",
        "tables/cost.csv",
        "figures/mine.svg",
    ] {
        let scratch = Scratch::with(&[("plan.toml", SMALL)]);
        let path = format!("out/{name}");
        fs::create_dir_all(scratch.path(&path).parent().unwrap()).unwrap();
        fs::write(scratch.path(&path), "mine").unwrap();
        scratch.run("study plan.toml -o other --no-report", 0);
        for command in ["plan.toml", "--merge other"] {
            let message = scratch.refusal(&format!("study -o out {command}"));
            assert!(message.contains("--force"), "{message}");
        }
        assert!(text(&scratch, &path) == "mine" && !scratch.path("out/runs").exists());
        scratch.run("study plan.toml -o out --force", 0);
        scratch.run("study plan.toml -o out", 0);
    }
    let scratch = Scratch::with(&[("plan.toml", SMALL)]);
    scratch.run("study plan.toml -o . --no-report", 0);
    fs::create_dir(scratch.path("tables")).unwrap();
    fs::write(scratch.path("tables/cost.csv"), "mine").unwrap();
    assert!(scratch.refusal("study plan.toml -o .").contains("cost.csv"));
    assert_eq!(text(&scratch, "tables/cost.csv"), "mine");
}

#[cfg(unix)]
#[test]
fn a_signal_keeps_the_finished_runs_and_leaves_no_draft() {
    use rustix::process::{Pid, Signal, kill_process};

    let plan = r#"problems = [{ function = "branin" }]
        seeds = 1
        algorithms = [
            { name = "random", budget = { evaluations = 20 } },
            { name = "random", label = "endless", budget = { seconds = 300 } },
        ]"#;
    for signal in [Signal::TERM, Signal::HUP] {
        let scratch = Scratch::with(&[("plan.toml", plan)]);
        let mut command = scratch.command("study plan.toml -o out --threads 2");
        let quiet = std::process::Stdio::null;
        let mut child = command.stdout(quiet()).stderr(quiet()).spawn().unwrap();
        while !scratch.path("out/runs").exists() {
            assert!(child.try_wait().unwrap().is_none());
            std::thread::sleep(std::time::Duration::from_millis(10));
        }
        kill_process(Pid::from_child(&child), signal).unwrap();
        assert!(!child.wait().unwrap().success());
        assert_eq!(table(&scratch, "out/results.csv").len(), 1);
        for folder in ["out", "out/tables", "out/figures"] {
            let mut files = fs::read_dir(scratch.path(folder)).unwrap();
            assert!(!files.any(|at| {
                at.unwrap()
                    .file_name()
                    .to_string_lossy()
                    .starts_with(".paco")
            }));
        }
    }
}

#[test]
fn resources_are_those_of_fpga_build() {
    let plan = r#"problems = ["a.tsp"]
        seeds = 1
        budget = { iterations = 1 }
        algorithms = [
            { name = "engine", on = "reference", set = { lanes = 16 } },
            { name = "engine", on = "reference", label = "small", board = "ice40-hx8k", problems = ["b.tsp"] },
            { name = "engine", on = "reference", label = "too large", family = "ice40", set = { lanes = 8 } },
        ]"#;
    let plan = plan.replacen("\"a.tsp\"", "\"a.tsp\", \"b.tsp\"", 1);
    let scratch = Scratch::with(&[("plan.toml", &plan)]);
    scratch.run("generate tsp --size 100 --seed 1 -o a.tsp", 0);
    scratch.run("generate tsp --size 20 --seed 1 -o b.tsp", 0);
    scratch.run("study plan.toml -o out", 0);
    let rows = table(&scratch, "out/results.csv");
    assert_eq!(numbers(&rows, "fits"), [1.0, 0.0, 1.0, 1.0, 0.0]);
    for (row, arguments) in [
        (&rows[0], "a.tsp --board ulx3s-85f --lanes 16"),
        (&rows[3], "b.tsp --board ice40-hx8k"),
    ] {
        let built = scratch.json(&format!("fpga build --estimate {arguments}"), 0);
        for name in ["logic_cells", "flip_flops", "block_rams", "multipliers"] {
            assert_eq!(
                row[name],
                built["estimate"][name].to_string(),
                "{arguments}"
            );
        }
        for name in ["lanes", "share", "visited_word"] {
            let setting = format!("{name}={}", built["parameters"][name]);
            assert!(
                row["all_parameters"].split(' ').any(|at| at == setting),
                "{setting}"
            );
        }
    }
}

#[test]
fn a_board_shows_what_fits_and_the_time_to_a_target() {
    let scratch = Scratch::with(&[]);
    scratch.run("generate tsp --size 20 --seed 1 -o a.tsp", 0);
    let sim = "sim a.tsp --seed 1 --lanes 2";
    let target = scratch.json(&format!("{sim} --iterations 3"), 0)["cost"].clone();
    let plan = format!(
        r#"problems = [{{ file = "a.tsp", target = {target} }}, {{ file = "a.tsp", label = "far", target = 1 }}]
        seeds = 1
        budget = {{ iterations = 6 }}
        compare = ["board_seconds_to_target"]
        algorithms = [{{ name = "engine", board = "tang-nano-20k", set = {{ lanes = [2, 8] }} }}]"#
    );
    fs::write(scratch.path("plan.toml"), plan).unwrap();
    scratch.run("study plan.toml -o out", 0);
    let rows = table(&scratch, "out/results.csv");
    assert_eq!(numbers(&rows, "fits"), [1.0, 0.0, 1.0, 0.0]);
    assert_eq!(numbers(&rows, "lanes"), [2.0, 8.0, 2.0, 8.0]);
    let built = scratch.json("fpga build a.tsp --board tang-nano-20k --estimate", 0);
    let mhz = built["clock_mhz"].as_f64().unwrap();
    assert_eq!(numbers(&rows, "clock_mhz"), [mhz; 4]);

    let alone = scratch.json(&format!("{sim} --iterations 6 --target {target}"), 0);
    let expected = alone["cycles"].as_f64().unwrap() / (mhz * 1e6);
    let found = numbers(&rows[..1], "board_seconds_to_target")[0];
    assert!((found / expected - 1.0).abs() < 1e-9, "{found} {expected}");
    // Too large an engine has no time, and nor has a run that misses the target.
    assert!(
        rows[1..]
            .iter()
            .all(|row| row["board_seconds_to_target"].is_empty())
    );
}
