//! `paco fpga run`, `fpga emulate` and `check --against board`, over a real pseudo-terminal.

use std::io::{BufRead, BufReader, Read};
use std::process::{Child, Stdio};
use std::sync::atomic::{AtomicBool, Ordering};
use std::time::Duration;

use paco::engine::MIN_CLOCKS_PER_BIT;
use paco::format::read_problem;
use paco::host::serial::{Emulated, LinkError, Terminal};
use paco::host::{Colony, Device, Driver, Error, Serial, Simulated};
use paco::job::hardware::{Backend, EngineChoice, Job};
use paco::protocol::Transfer;
use paco::protocol::registers::{STATUS, status};
use paco::rule::Build;
use paco::run::Budget;
use paco::sim::Simulator;
use serde_json::Value;

use crate::command::Scratch;

const RUN: &str = "a.tsp --seed 5 --set ants=8";

/// A process that ends with the test.
struct Running(Child);

impl Drop for Running {
    fn drop(&mut self) {
        let _ = self.0.kill();
        let _ = self.0.wait();
    }
}

fn scratch() -> Scratch {
    let scratch = Scratch::with(&[]);
    scratch.run("generate tsp --size 30 --seed 1 -o a.tsp", 0);
    scratch
}

fn emulate(scratch: &Scratch, engine: &str) -> (Running, String) {
    let mut command = scratch.command(&format!("fpga emulate {engine}"));
    let mut board = Running(
        command
            .stdout(Stdio::piped())
            .stderr(Stdio::null())
            .spawn()
            .unwrap(),
    );
    let port = BufReader::new(board.0.stdout.take().unwrap())
        .lines()
        .next();
    (board, port.unwrap().unwrap())
}

fn results(report: &Value) -> [&Value; 5] {
    ["solution", "cost", "signature", "cycles", "iterations"].map(|key| report.get(key).unwrap())
}

#[test]
fn an_exported_serial_top_stands_for_its_board() {
    let scratch = scratch();
    scratch.run("verilog a.tsp --lanes 2 --bus uart --clock 8 -o serial", 0);
    let (_board, port) = emulate(&scratch, "--build serial");
    let run = format!("{RUN} --build serial --iterations 3");
    let found = scratch.json(&format!("fpga run {run} --port {port}"), 0);
    assert_eq!(
        results(&found),
        results(&scratch.json(&format!("sim {run}"), 0))
    );
}

#[test]
fn a_run_on_a_board_equals_one_in_the_simulator() {
    let scratch = scratch();
    let (_board, port) = emulate(&scratch, "a.tsp --lanes 2");
    for budget in [
        "--iterations 9",
        "--cycles 3000",
        "--stagnation 2 --local-search 2-opt",
    ] {
        let expected = scratch.json(&format!("sim {RUN} --lanes 2 {budget}"), 0);
        let run = scratch.json(&format!("fpga run {RUN} --port {port} {budget}"), 0);
        assert_eq!(results(&run), results(&expected));
        let check = scratch.json(
            &format!("check {RUN} --against board --port {port} {budget}"),
            0,
        );
        assert_eq!(results(&check), results(&expected));
        assert_eq!(check["equal"], true);
    }
    let timed = scratch.json(
        &format!("check {RUN} --against board --port {port} --seconds 0.01"),
        0,
    );
    assert_eq!(timed["equal"], true);

    scratch.run("generate tsp --size 31 --seed 1 -o b.tsp", 0);
    for (arguments, cause) in [
        ("b.tsp", "31"),
        ("a.tsp --max-size 64", "the board holds build"),
        ("a.tsp --lanes 3", "cannot change"),
        ("a.tsp --baud 0", "at 0 baud"),
    ] {
        let refusal = scratch.refusal(&format!("fpga run {arguments} --port {port}"));
        assert!(refusal.contains(cause), "{refusal}");
    }
}

#[test]
fn a_killed_host_reconnects_to_the_running_board() {
    let scratch = scratch();
    let (_board, port) = emulate(&scratch, "a.tsp");
    let endless = format!("fpga run {RUN} --port {port} --seconds 1000");
    // The host is killed later each time, until that leaves the engine running.
    for milliseconds in (7..).map(|power| 1 << power) {
        let host = Running(scratch.command(&endless).spawn().unwrap());
        std::thread::sleep(Duration::from_millis(milliseconds));
        drop(host);
        let mut link = Serial::open(&port, 3_000_000).unwrap();
        let refusal = scratch.refusal(&endless);
        assert!(refusal.contains("another program is using it"), "{refusal}");
        if link.transfer(&Vec::from_iter(STATUS.read())).unwrap() == [status::BUSY.value] {
            break;
        }
        assert!(milliseconds < 30_000, "the run never began");
    }
    let run = scratch.json(&format!("fpga run {RUN} --port {port} --iterations 4"), 0);
    assert_eq!(
        results(&run),
        results(&scratch.json(&format!("sim {RUN} --iterations 4"), 0))
    );
}

#[test]
fn a_port_that_is_none_is_refused() {
    let scratch = scratch();
    for (arguments, cause) in [
        (
            "fpga run a.tsp --port absent",
            "cannot open absent as a serial port",
        ),
        (
            "fpga run a.tsp --port a.tsp",
            "cannot open a.tsp as a serial port",
        ),
        ("check a.tsp --against board", "needs --port"),
        ("check a.tsp --port absent", "needs --against board"),
    ] {
        let refusal = scratch.refusal(arguments);
        assert!(refusal.contains(cause), "{refusal}");
    }
}

/// Runs `test` with the port of a board on which `fault` acts again and again.
fn with_faulty_board<T>(
    build: &Build,
    mut fault: impl FnMut(&mut Simulator),
    test: impl FnOnce(&str) -> T + Send,
) -> T
where
    T: Send,
{
    let mut board = Emulated::new(build, MIN_CLOCKS_PER_BIT).unwrap();
    let mut terminal = Terminal::open().unwrap();
    let port = terminal.path().display().to_string();
    std::thread::scope(|scope| {
        let host = scope.spawn(|| test(&port));
        let go_on = |board: &mut Emulated| {
            fault(&mut board.simulator);
            !host.is_finished()
        };
        terminal.serve(&mut board, go_on).unwrap();
        host.join().unwrap()
    })
}

/// A word of the distances that always reads 1.
fn stick(simulator: &mut Simulator, row: usize) {
    let (_, ram) = simulator
        .memories()
        .find(|(name, _)| name.contains(".distances"))
        .unwrap();
    simulator.write_memory(ram, row, [1]).unwrap();
}

#[test]
fn a_fault_in_the_board_is_caught_in_its_first_iteration() {
    let scratch = scratch();
    let choice = EngineChoice::default().with("ants", 8);
    let instance = choice
        .instance(&read_problem(scratch.path("a.tsp")).unwrap())
        .unwrap();
    let build = choice.build(Some(instance.needs())).unwrap();
    let mut engine = Driver::connect(Simulated::new(&build).unwrap()).unwrap();
    let mut signatures = |fault: Option<usize>| -> Vec<u32> {
        engine.load(&instance, 5).unwrap();
        fault.inspect(|&row| stick(&mut engine.device.simulator, row));
        let after = |iterations| engine.run_to(iterations).and_then(|_| engine.state());
        (1..=20)
            .map(after)
            .map(|state| state.unwrap().signature)
            .collect()
    };
    let sound = signatures(None);
    let late = (0..465).find_map(|row| {
        let first = signatures(Some(row))
            .iter()
            .zip(&sound)
            .position(|(a, b)| a != b);
        first.filter(|&first| first >= 5).map(|first| (row, first))
    });
    let (row, first) = late.unwrap();

    let check = |port: &str| {
        scratch.json(&format!("check {RUN} --against board --port {port} --iterations 37 --vcd out.vcd --signals *.control.iteration_q"), 1)
    };
    let found = with_faulty_board(&build, |simulator| stick(simulator, row), check);
    assert_eq!(
        (&found["equal"], &found["iteration"]),
        (&false.into(), &first.into())
    );
    assert_ne!(found["simulator"], found["other"]);
    let mut waveform = String::new();
    scratch
        .open("out.vcd")
        .read_to_string(&mut waveform)
        .unwrap();
    let shown = waveform
        .lines()
        .filter_map(|line| line.strip_prefix('b')?.split(' ').next());
    let shown: Vec<_> = shown
        .map(|bits| usize::from_str_radix(bits, 2).unwrap())
        .collect();
    assert_eq!(shown, [first, first + 1]);
}

#[test]
fn a_wrong_cycle_count_that_does_not_come_again_is_caught() {
    let scratch = scratch();
    let choice = EngineChoice::default();
    let instance = choice
        .instance(&read_problem(scratch.path("a.tsp")).unwrap())
        .unwrap();
    let has_struck = AtomicBool::new(false);
    let upset = |simulator: &mut Simulator| {
        let is_running = simulator.get("engine.shell.control.busy_q").unwrap() == 1;
        if is_running && !has_struck.swap(true, Ordering::Relaxed) {
            simulator
                .set("engine.shell.counters.cycles_q", 1 << 20)
                .unwrap();
        }
    };
    let check = |port: &str| {
        scratch.json(
            &format!("check {RUN} --against board --port {port} --iterations 200"),
            1,
        )
    };
    let found = with_faulty_board(&choice.build(Some(instance.needs())).unwrap(), upset, check);
    let signal = found["signal"].as_str().unwrap();
    assert!(signal.starts_with("CYCLES (not repeatable"), "{found}");
}

#[test]
fn a_board_that_is_unplugged_leaves_its_best_so_far() {
    let scratch = scratch();
    let (board, port) = emulate(&scratch, "a.tsp");
    let mut command = scratch.command(&format!(
        "fpga run {RUN} --port {port} --iterations 4000000000 --json -o a.tour --checkpoint state"
    ));
    let run = command.stdout(Stdio::piped()).stderr(Stdio::piped());
    let run = run.spawn().unwrap();
    while !scratch.path("state").exists() {
        std::thread::sleep(Duration::from_millis(10));
    }
    drop(board);
    let output = run.wait_with_output().unwrap();
    let message = String::from_utf8(output.stderr).unwrap();
    assert_eq!(output.status.code(), Some(2));
    assert!(message.matches("disconnected").count() <= 1, "{message}");
    let result: Value = serde_json::from_slice(&output.stdout).unwrap();
    assert_eq!(scratch.json("eval a.tsp a.tour", 0)["cost"], result["cost"]);
    let expected = scratch.json(
        &format!("sim {RUN} --iterations {}", result["iterations"]),
        0,
    );
    assert_eq!(results(&result)[..3], results(&expected)[..3]);
}

#[test]
fn the_reference_finds_the_best_that_a_lost_board_last_showed() {
    /// A device whose cable is pulled after some waits.
    struct Pulled(Simulated, u32);

    impl Device for Pulled {
        fn transfer(&mut self, batch: &[Transfer]) -> Result<Vec<u32>, Error> {
            self.0.transfer(batch)
        }

        fn wait(&mut self, _: u64) -> Result<(), Error> {
            self.1 = self.1.checked_sub(1).ok_or(LinkError::Lost(0))?;
            self.0.wait(5000)
        }
    }

    let mut job = Job::new(paco::problem::Tsp::example().into(), 5);
    job.engine.set = vec![("ants".into(), "12".into())];
    job.budget = Budget::iterations(1);
    let observer = &mut |_: &_| std::ops::ControlFlow::Continue(());
    let build = job.run(Backend::Reference, observer).unwrap().build;
    let mut board = Driver::connect(Pulled(Simulated::new(&build).unwrap(), 10)).unwrap();
    job.budget = Budget::iterations(1000);
    let outcome = job.run_on(&mut board, observer).unwrap().outcome;
    assert!(outcome.failure.is_some() && outcome.spent.iterations > 10);
    job.budget = Budget::iterations(outcome.spent.iterations);
    let expected = job.run(Backend::Reference, observer).unwrap().outcome;
    assert_eq!(
        (outcome.solution, outcome.signature),
        (expected.solution, expected.signature)
    );
}

#[test]
fn a_boards_search_sets_the_usual_ants() {
    let scratch = scratch();
    let (_board, port) = emulate(&scratch, "a.tsp --set search=3-opt");
    let summary = scratch.run(&format!("fpga run a.tsp --port {port} --iterations 1"), 0);
    let summary = String::from_utf8(summary.stdout).unwrap();
    assert!(
        summary.contains("12 solutions") && !summary.contains("in place of"),
        "{summary}"
    );
}
