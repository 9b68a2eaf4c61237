//! The lock step finds what is wrong with edited Verilog, and only that.

use crate::check::lockstep::{CYCLES_PAST, Error, Lockstep};
use crate::cosim::{Options, Tool};
use crate::sim::wave;
use paco_rtl::sim::Simulator;

use super::harness::{TOOLS, counter, edited};

fn start(tool: Tool, options: &Options) -> (Simulator, Lockstep) {
    let top = counter();
    let mut simulator = Simulator::new(&top).unwrap();
    simulator.set("step_i", 1).unwrap();
    let lockstep = Lockstep::start(tool, &top, options, &mut simulator).unwrap();
    // The port `late_o` is known only after a second cycle.
    simulator.set_reset(true);
    simulator.run(2);
    simulator.set_reset(false);
    (simulator, lockstep)
}

fn verdict(tool: Tool, from: &str, to: &str) -> String {
    let (_folder, options) = edited(from, to);
    let (mut simulator, mut lockstep) = start(tool, &options);
    simulator.run(100);
    let result = lockstep.catch_up(&mut simulator);
    result.map_or_else(|error| error.to_string(), |()| "equal".into())
}

#[test]
#[ignore = "needs outside tools"]
fn a_long_run_is_compared_in_chunks_and_counted() {
    for tool in TOOLS {
        let (mut simulator, mut lockstep) = start(tool, &Options::default());
        for cycle in 0..10_000 {
            simulator.set("step_i", cycle % 256).unwrap();
            simulator
                .set_vector("echo_i", &[cycle, 7, cycle << 40])
                .unwrap();
            simulator.step();
            lockstep.follow(&mut simulator).unwrap();
            assert!(simulator.cycle() - lockstep.cycles() < 4096);
        }
        simulator.run(5_000);
        lockstep.catch_up(&mut simulator).unwrap();
        // Before the reset eight of the 16 values are unknown, and three of them for a cycle more.
        let unknown = if tool == Tool::Icarus { 8 + 3 } else { 0 };
        assert_eq!(lockstep.cycles(), 15_002);
        assert_eq!(lockstep.compared(), 16 * 15_002 - unknown);
    }
}

#[test]
#[ignore = "needs outside tools"]
fn the_first_difference_names_its_cycle_and_its_cause() {
    for tool in TOOLS {
        assert_eq!(
            verdict(
                tool,
                "{32'd0, step_i};",
                "{32'd0, step_i} + (count_q == 50);"
            ),
            format!("in cycle 53, inner.count_q is 51 in the simulator and 52 in {tool}")
        );
        assert_eq!(
            verdict(tool, "count_o = count_q", "count_o = count_q & ~40'd8"),
            format!("in cycle 10, inner.count_o is 8 in the simulator and 0 in {tool}")
        );
    }
}

#[test]
#[ignore = "needs outside tools"]
fn unknown_bits_count_in_control_on_ports_and_in_valid_data() {
    let late = "late_count_q <= count_q[7:0]";
    let unknown_at = |count| format!("late_count_q <= count_q == {count} ? 8'bx : count_q[7:0]");
    for (from, to, expected) in [
        (
            "count_q <= 40'd0",
            "count_q <= 40'b0x",
            "cycle 2, inner.count_q",
        ),
        (late, &unknown_at(5), "cycle 8, inner.late_count_q is 5"),
        // The register is not valid then, but it drives a port.
        (
            late,
            &unknown_at(4),
            "cycle 7, late_o is 4 in the simulator and 8'bxxxxxxxx",
        ),
    ] {
        let verdict = verdict(Tool::Icarus, from, to);
        assert!(verdict.contains(expected), "{verdict}");
    }
}

#[test]
#[ignore = "needs outside tools"]
fn a_waveform_ends_just_past_the_difference() {
    let (folder, options) = edited("count_o = count_q", "count_o = count_q & ~40'd8");
    let (mut simulator, mut lockstep) = start(Tool::Icarus, &options);
    let options = wave::Options {
        vcd: Some(folder.path().join("run.vcd")),
        ..wave::Options::default()
    };
    lockstep.record(&options).unwrap();
    for _ in 0..2 {
        simulator.run(100);
        let result = lockstep.catch_up(&mut simulator);
        assert!(matches!(result, Err(Error::Different(d)) if d.cycle == 10));
    }
    let recorded = lockstep.recorder.take().unwrap().finish().unwrap();
    assert_eq!(recorded, 11 + CYCLES_PAST);
}

#[test]
#[ignore = "needs outside tools"]
fn a_register_that_was_set_directly_is_refused() {
    let (mut simulator, mut lockstep) = start(Tool::Icarus, &Options::default());
    simulator.set("inner.count_q", 5).unwrap();
    let result = lockstep.catch_up(&mut simulator);
    assert!(matches!(result, Err(Error::Unrepeatable)));
}
