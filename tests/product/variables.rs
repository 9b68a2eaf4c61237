//! Logarithmic, boolean, listed and categorical variables, through every input and output.

use serde_json::json;

use crate::command::Scratch;
use crate::constraints::{formulas, settings, solve};

const MIXED: &str = r#"minimize = """
(log10(a) + 7)^2 + (d - 21)^2 + 3*(1 - on) + if(m == oak, 0, 2) + (k != '6061-T6')
  + (log(n) - log(37))^2 + (m != j)"""
subject_to = "k != ti"

[variables]
a = "1e-12..1:log"
on = "bool"
d = "{35, 10, 20}"
m = "{steel, pine, oak, ash}"
j = ["oak", "steel", "tin"]
k = "{ti, 6061-T6, c}"
n = "1..1000:int:log"
"#;

#[test]
fn each_kind_is_found_reported_and_read_back() {
    let scratch = Scratch::with(&[
        ("f.toml", MIXED),
        ("typed.txt", "1e-7 TRUE 20 oak oak 6061-T6 37"),
    ]);
    for (seed, output) in [(1, "a.csv"), (2, "a.json")] {
        let run = format!("solve f.toml --seed {seed} --evaluations 4000 -o {output}");
        let result = scratch.json(&run, 0);
        let found = result["solution"].as_array().unwrap();
        assert!(
            (found[0].as_f64().unwrap() / 1e-7 - 1.0).abs() < 1e-3,
            "{result}"
        );
        assert_eq!(
            json!(found[1..]),
            json!([1, 20, "oak", "oak", "6061-T6", 37])
        );
        let again = scratch.json(&format!("solve f.toml --evaluations 1 --start {output}"), 0);
        assert_eq!(again["solution"], result["solution"]);
    }
    let typed = scratch.json("solve f.toml --evaluations 1 --start typed.txt", 0);
    assert!((typed["cost"].as_f64().unwrap() - 1.0).abs() < 1e-12);
}

#[test]
fn every_algorithm_keeps_to_the_values() {
    let variables = "a=1e-9..1:log d={0.5,2,35} m={a,b,c} on=bool";
    let objectives = ["log(a)^2 + d + (m == a) + on", "a - d"];
    use paco_opt::search::function::Preset;
    for (presets, count) in [(Preset::SINGLE, 1), (Preset::FRONTS, 2)] {
        let function = formulas(variables, &objectives[..count], &["a < d", "on <= d"]);
        for preset in presets {
            let mut settings = settings(1, 3000);
            settings.algorithm = Some(preset.name.into());
            let solved = solve(&function, &settings);
            assert!(!solved.members.is_empty());
            for member in solved.members {
                function.check(&member.solution).unwrap();
                assert_eq!(
                    function.evaluate(&member.solution),
                    member.score,
                    "{}",
                    preset.name
                );
            }
        }
    }
}

#[test]
fn categories_have_no_order() {
    // Each variable's best category is far from its second best in the list.
    let names: Vec<_> = (0..12).map(|at| format!("c{at}")).collect();
    let cost = |at: usize| format!("{}*(m[i] == c{at})", (at * 7 + 3) % 12);
    let costs: Vec<_> = (0..12).map(cost).collect();
    let objective = format!("sum(i, 1, 6, {})", costs.join(" + "));
    let function = formulas(&format!("m[6]={{{}}}", names.join(",")), &[&objective], &[]);
    for seed in 1..=5 {
        assert_eq!(
            solve(&function, &settings(seed, 1500)).best.solution,
            [3.0; 6]
        );
    }
}

#[test]
#[cfg(unix)]
fn a_program_and_its_log_have_the_names() {
    let program = "while read m d; do case $m in NaN) echo $d;; *) echo 99;; esac; done";
    let scratch = Scratch::with(&[("f.sh", program)]);
    let run = "solve --command=.\t./f.sh --variable m={steel,NaN,7} --variable d={2.5,10} \
               --seed 1 --log l.csv --evaluations 60";
    assert_eq!(scratch.json(run, 0)["solution"], json!(["NaN", 2.5]));
    assert_eq!(scratch.json(run, 0)["replayed"], 60);
}

#[test]
fn mistakes_are_named() {
    let scratch = Scratch::with(&[
        ("p.csv", "m\nbirch\n"),
        ("f.toml", "[variables]\nd = [1, 2, 5]"),
    ]);
    for (arguments, cause) in [
        ("--variable m=0..1:log --minimize m", "above 0"),
        ("--variable m={} --minimize m", "1 to 1000"),
        ("--variable m={1,2,1} --minimize m", "1 is listed twice"),
        ("--variable m={a,b,a} --minimize 1", "a is listed twice"),
        ("--variable m={1,nan} --minimize m", "must be numbers"),
        ("--variable m={a,=b} --minimize 1", "a letter or a digit"),
        ("--variable m={a,b --minimize 1", "NAME={A,B,C}"),
        ("--variable m={a,b} --minimize 2*m", "compare it: m == a"),
        (
            "--variable m={a,b} --minimize (m==c)",
            "not a category of m={a,b}",
        ),
        (
            "--variable m={a,b} --minimize (c==m)",
            "not a category of m={a,b}",
        ),
        (
            "--variable m={a,b} --minimize (m==a) --start p.csv",
            "p.csv",
        ),
        ("f.toml --minimize d", "listed values as"),
    ] {
        let message = scratch.refusal(&format!("solve {arguments}"));
        assert!(message.contains(cause), "{arguments}: {message}");
    }
}
