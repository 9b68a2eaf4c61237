//! What a run may and may not do to the files that it starts or resumes from.

use std::fs;

use crate::command::Scratch;

fn tours() -> Scratch {
    let scratch = Scratch::with(&[("s.tour", "1 2 3 4 5 6"), ("t.tour", "2 1 3 4 5 6")]);
    scratch.run("generate tsp --size 6 --seed 1 -o a.tsp", 0);
    scratch
}

#[test]
fn a_checkpoint_is_not_resumed_from_another_start() {
    for command in ["solve", "sim"] {
        let (scratch, run) = (
            tours(),
            format!("{command} a.tsp --iterations 2 --checkpoint c"),
        );
        for start in [" --start s.tour", " --start s.tour", ""] {
            scratch.run(&format!("{run}{start}"), 0);
        }
        assert!(
            scratch
                .refusal(&format!("{run} --start t.tour"))
                .contains("another start")
        );
    }
}

#[cfg(unix)]
#[test]
fn no_output_replaces_the_start_or_another_output() {
    let scratch = tours();
    std::os::unix::fs::symlink(".", scratch.path("here")).unwrap();
    for outputs in [
        "--start s.tour --history s.tour",
        "-o new --history here/new",
    ] {
        assert!(
            scratch
                .refusal(&format!("solve a.tsp {outputs}"))
                .contains("named twice")
        );
    }
    assert!(
        scratch
            .refusal("solve a.tsp -o tour.json")
            .contains("--json")
    );
}

#[cfg(unix)]
#[test]
fn a_resumed_run_does_not_evaluate_its_start_again() {
    let scratch = Scratch::with(&[("p", "0.5\n0.25")]);
    let run = "solve --variable x=0..1 --start p --iterations 1 --checkpoint c --noisy --command";
    let calls = || {
        assert!(
            scratch
                .command(run)
                .arg("tee -a calls")
                .output()
                .unwrap()
                .status
                .success()
        );
        fs::read_to_string(scratch.path("calls")).unwrap()
    };
    assert_eq!(calls(), calls());
}

#[test]
fn a_moving_window_resumes_only_at_its_own_pace() {
    let scratch = Scratch::with(&[]);
    scratch.run("generate antenna --size 2 --seed 1 -o d.csv", 0);
    let run = "solve d.csv --set shifts=2 --seed 1 --iterations";
    let first = scratch.json(&format!("{run} 6 --checkpoint c"), 0);
    assert!(
        scratch
            .refusal(&format!("{run} 9 --checkpoint c"))
            .contains("period")
    );
    let longer = format!("{run} 9 --set period={}", first["parameters"]["period"]);
    let resumed = scratch.json(&format!("{longer} --checkpoint c"), 0);
    assert_eq!(resumed["cost"], scratch.json(&longer, 0)["cost"]);
}

#[test]
fn a_waveform_starts_from_its_own_iteration_or_not_at_all() {
    let (scratch, run) = (tours(), "sim a.tsp --seed 1 --set ants=4 --iterations");
    scratch.run(&format!("{run} 20 --checkpoint c"), 0);
    for (cause, words) in [
        ("--checkpoint c", "is past"),
        ("--target 1e9", "before the one"),
    ] {
        let late = format!("{run} 30 --from-iteration 5 --vcd w.vcd {cause}");
        assert!(scratch.refusal(&late).contains(words) && !scratch.path("w.vcd").exists());
    }
}

#[test]
fn edited_verilog_is_replaced_only_by_force() {
    let scratch = tours();
    scratch.run("verilog a.tsp -o rtl", 0);
    scratch.run("verilog a.tsp -o rtl --lanes 2", 0);
    fs::write(scratch.path("rtl/paco_top.v"), "mine").unwrap();
    assert!(
        scratch
            .refusal("verilog a.tsp -o rtl")
            .contains("paco_top.v")
    );
    assert_eq!(fs::read(scratch.path("rtl/paco_top.v")).unwrap(), b"mine");
    scratch.run("verilog a.tsp -o rtl --force", 0);
    scratch.run("verilog a.tsp -o rtl", 0);
}
