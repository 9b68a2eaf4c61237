//! What a run reports of the parameters that adapt by themselves.

use crate::command::Scratch;
use crate::fronts::assert_repeatable;

fn scratch() -> Scratch {
    let scratch = Scratch::with(&[]);
    scratch.run("generate tsp --size 30 --seed 1 -o a.tsp", 0);
    scratch.run("generate qap --size 8 --seed 1 -o b.dat", 0);
    scratch.run("generate allocation --size 9 --seed 1 -o car.toml", 0);
    scratch
}

#[test]
fn adapted_parameters_are_reported_and_drawn() {
    for (run, name, range) in [
        ("a.tsp -a adaptive", "beta", 1.0..=5.0),
        ("b.dat -a adaptive --set islands=2", "q0", 0.0..=1.0),
        ("car.toml -a saaco", "update_by_step", 0.9..=1.0),
        ("car.toml -a sa-spea2", "mutations", 0.2..=4.2),
    ] {
        let scratch = scratch();
        let report = assert_repeatable(&scratch, run, "adaptation");
        let list = |name| -> Vec<f64> {
            serde_json::from_value(report["adaptation"][name].clone()).unwrap()
        };
        let (evaluations, values) = (list("evaluations"), list(name));
        assert_eq!(report["iterations"], values.len(), "{run}");
        assert!(evaluations.is_sorted() && evaluations[values.len() - 1] == 3000.0);
        assert!(values.iter().all(|value| range.contains(value)), "{run}");
        assert!(values.iter().any(|&value| value != values[0]), "{run}");

        let drawn = format!("solve {run} --seed 3 --evaluations 3000 --plot-parameters p.svg");
        let summary = String::from_utf8(scratch.run(&drawn, 0).stdout).unwrap();
        let row = summary.lines().find(|row| row.starts_with("adapted"));
        let mut words = row.unwrap().split([' ', ',']);
        words.find(|word| *word == name);
        let shown: f64 = words.next().unwrap().parse().unwrap();
        let mean = values.iter().sum::<f64>() / values.len() as f64;
        assert!((shown - mean).abs() < 0.006, "{summary}");
        let picture = std::fs::read_to_string(scratch.path("p.svg")).unwrap();
        assert!(picture.contains(&format!("{name}, from")), "{run}");
    }
}

#[test]
fn fixed_parameters_are_neither() {
    let scratch = scratch();
    for run in ["a.tsp -a acs", "a.tsp", "car.toml", "--function branin"] {
        let report = scratch.json(&format!("solve {run} --seed 1 --evaluations 200"), 0);
        assert!(report.get("adaptation").is_none(), "{run}");
        let message = scratch.refusal(&format!("solve {run} --plot-parameters p.svg"));
        assert!(message.contains("needs an algorithm that adapts them"));
    }
}
