//! The core in other people's hands: a bus client, a package manager, compilers and a prover.

mod driver;
mod proof;
mod timescale;

use std::fs;
use std::ops::ControlFlow;
use std::path::Path;
use std::process::Command;

use paco::cosim::Tool;
use paco::job::hardware::{Against, Backend, Bus, EngineChoice, Export, Job, Uart, Vectors};
use paco::problem::Problem;
use paco::run::Budget;
use paco_opt::problem::generate;
use paco_opt::process;
use serde_json::{Value, json};
use tempfile::TempDir;

const ITERATIONS: u32 = 4;

fn tour() -> Problem {
    generate::uniform_tsp(11, 1).unwrap().into()
}

fn assignment() -> Problem {
    generate::uniform_qap(6, 1).unwrap().into()
}

/// With the shortest bits.
fn uart() -> Bus {
    Bus::Uart(Uart::new(24.0, Some(3_000_000)).unwrap())
}

fn job(problem: Problem) -> Job {
    Job {
        engine: EngineChoice::default().with("ants", 3).with("lanes", 2),
        budget: Budget::iterations(ITERATIONS.into()),
        ..Job::new(problem, 7)
    }
}

/// A folder with the engine of `job`, and vectors of its run.
fn exported(job: &Job, prefix: &str, bus: Bus) -> TempDir {
    let instance = job.engine.instance(&job.problem).unwrap();
    let build = job.engine.build(Some(instance.needs())).unwrap();
    let vectors = Vectors {
        instance,
        seed: job.seed,
        iterations: ITERATIONS,
    };
    let folder = TempDir::new().unwrap();
    let export = Export::core(&build, prefix, bus, Some(&vectors)).unwrap();
    export.write(folder.path()).unwrap();
    folder
}

fn shell(folder: &Path, script: &str) -> Result<String, process::Error> {
    process::run(Command::new("sh").args(["-c", script]).current_dir(folder))
}

/// All that a script printed, which must have failed.
#[track_caller]
fn failure(result: Result<String, process::Error>) -> String {
    match result {
        Err(process::Error::Failed { log, .. }) => log,
        other => panic!("{other:?}"),
    }
}

#[track_caller]
fn edit(file: &Path, from: &str, to: &str) {
    let text = fs::read_to_string(file).unwrap();
    assert!(text.contains(from), "{text}");
    fs::write(file, text.replace(from, to)).unwrap();
}

#[test]
fn cocotb_gets_the_result_of_the_reference() {
    for (job, is_tour) in [(job(tour()), true), (job(assignment()), false)] {
        let folder = exported(&job, "paco", Bus::Axi4Lite);
        fs::write(folder.path().join("client.py"), include_str!("client.py")).unwrap();
        shell(folder.path(), "python3 client.py").unwrap();

        let reference = job.run(Backend::Reference, &mut |_| ControlFlow::Continue(()));
        let outcome = reference.unwrap().outcome;
        let instance = job.engine.instance(&job.problem).unwrap();
        let expected = json!({
            "solution": outcome.problem.labelled(&outcome.solution).unwrap(),
            "cost": instance.member(&outcome.solution).unwrap().cost,
            "signature": outcome.signature,
        });
        let found = fs::read_to_string(folder.path().join("found.jsonl")).unwrap();
        let mut found: Vec<Value> = found.lines().map(|line| line.parse().unwrap()).collect();
        // The chip keeps a tour from its ant's first city, and paco reports it from city 1.
        for result in found.iter_mut().filter(|_| is_tour) {
            let cities = result["solution"].as_array_mut().unwrap();
            let first = cities.iter().position(|city| city == 1).unwrap();
            cities.rotate_left(first);
        }
        assert_eq!(found, vec![expected; 3]);
    }
}

#[test]
fn fusesoc_lints_and_simulates_the_core() {
    for (problem, prefix, bus) in [
        (tour(), "paco", Bus::Axi4Lite),
        (assignment(), "my_ants", Bus::Axi4Lite),
        (tour(), "my_ants", Bus::Wishbone),
        (assignment(), "my_ants", uart()),
    ] {
        let folder = exported(&job(problem), prefix, bus);
        let run = |target| {
            let script = format!("fusesoc --cores-root . run --target {target} {prefix}");
            shell(folder.path(), &script).unwrap()
        };
        assert!(!run("lint").contains("%Warning"));
        assert!(run("sim").contains("PASS"));
    }
}

#[test]
fn the_testbench_passes_and_can_fail() {
    let script = "iverilog -g2005 -s paco_testbench -o testbench *.v && vvp testbench";
    for (file, from, to, message) in [
        (
            "paco_control.v",
            "signature_q + ",
            "signature_q - ",
            "FAIL: 5c reads",
        ),
        ("paco_load.hex", "28 00000007", "28 00000008", "FAIL"),
        (
            "paco_load.hex",
            "18 00000001",
            "",
            "FAIL: the engine is still silent",
        ),
        ("paco_expected.hex", "0 1c", "!", "is missing or damaged"),
    ] {
        let folder = exported(&job(tour()), "paco", Bus::Native);
        assert!(shell(folder.path(), script).unwrap().contains("PASS"));
        edit(&folder.path().join(file), from, to);
        let log = failure(shell(folder.path(), script));
        assert!(log.contains(message) && !log.contains("PASS"), "{log}");
    }
}

#[test]
fn the_testbench_fails_on_a_broken_bridge() {
    let script = "iverilog -g2005 -s paco_testbench -o testbench *.v && vvp testbench";
    for (bus, file, from, to, message) in [
        (
            Bus::Wishbone,
            "paco_wishbone_bridge.v",
            "= rsp_data_i",
            "= ~rsp_data_i",
            "FAIL: 00 reads",
        ),
        (
            uart(),
            "paco_uart.v",
            "rst | ~awake_q",
            "1'b1",
            "FAIL: the engine is still silent",
        ),
    ] {
        let folder = exported(&job(assignment()), "paco", bus);
        edit(&folder.path().join(file), from, to);
        let log = failure(shell(folder.path(), script));
        assert!(log.contains(message) && !log.contains("PASS"), "{log}");
    }
}

#[test]
fn a_folder_with_a_testbench_can_still_be_checked() {
    let mut job = job(tour());
    let folder = exported(&job, "paco", Bus::Axi4Lite);
    job.verilog.folder = Some(folder.path().into());
    for tool in [Tool::Icarus, Tool::Verilator] {
        let verdict = job.check(Against::Cosim(tool), &mut |_| ControlFlow::Continue(()));
        verdict.unwrap().finding.unwrap();
    }
}

#[test]
fn the_programs_in_the_manual_compile_as_c_and_as_cpp() {
    let folder = exported(&job(assignment()), "paco", Bus::Axi4Lite);
    let programs = include_str!("../../../docs/integration.md").split("```c\n");
    let programs = Vec::from_iter(programs.skip(1).flat_map(|rest| rest.split("```").next()));
    assert_eq!(programs.len(), 2);
    for program in programs {
        fs::write(folder.path().join("host.c"), program).unwrap();
        for compiler in ["cc -std=c99", "c++ -x c++"] {
            let script = format!("{compiler} -pedantic -Wall -Wextra -Werror -c host.c");
            shell(folder.path(), &script).unwrap();
        }
    }
}
