//! The Verilog printer: random designs in Icarus and Verilator, lint, and RAM inference in Yosys.

use std::process::Command;
use std::sync::Arc;

use crate::check::lockstep::{Error, Lockstep};
use crate::cosim::{Options, Tool};
use paco_opt::process;
use paco_rtl::rtl::{Builder, Module, Ram, Shape, Signal, verilog};
use paco_rtl::sim::{self, Instances, Instructions, Simulator};
use rand::{RngExt, SeedableRng};

use super::random_netlist::{Random, random_crowd, random_netlist, seeds, stir};

/// The number of values that were equal.
fn compare(tool: Tool, seed: u64) -> Result<u64, Error> {
    let top = random_netlist(seed, true);
    compare_on(tool, seed, &top, Simulator::new(&top)?)
}

fn compare_on(
    tool: Tool,
    seed: u64,
    top: &Arc<Module>,
    mut simulator: Simulator,
) -> Result<u64, Error> {
    let random = &mut Random::seed_from_u64(seed);
    let mut lockstep = Lockstep::start(tool, top, &Options::default(), &mut simulator)?;
    for burst in 0..60 {
        simulator.set_reset(burst == 0 || random.random_bool(0.05));
        stir(&mut simulator, random);
        simulator.run(random.random_range(1..3));
    }
    lockstep.catch_up(&mut simulator)?;
    assert_eq!(lockstep.cycles(), simulator.cycle());
    Ok(lockstep.compared())
}

fn compare_all(tool: Tool, seeds: impl Iterator<Item = u64>) {
    for seed in seeds {
        let compared = compare(tool, seed).unwrap_or_else(|error| panic!("seed {seed}: {error}"));
        assert!(compared > 1000, "seed {seed}");
    }
}

/// Runs `program` with the Verilog's files as its last arguments, and returns what it prints.
fn run_on(top: &Arc<Module>, program: &str, arguments: &[&str]) -> Result<String, process::Error> {
    let folder = tempfile::tempdir().unwrap();
    let mut command = Command::new(process::find(program, "install it")?);
    command.current_dir(&folder).args(arguments);
    for file in verilog::print(top, "paco").unwrap() {
        std::fs::write(folder.path().join(&file.name), file.text).unwrap();
        command.arg(file.name);
    }
    process::run(&mut command)
}

#[test]
#[ignore = "needs outside tools"]
fn random_designs_equal_the_simulator_in_icarus() {
    compare_all(Tool::Icarus, seeds(10, 20));
}

#[test]
#[ignore = "needs outside tools"]
fn instances_side_by_side_equal_icarus() {
    for (instructions, first) in [
        (Instructions::Native, 13),
        (Instructions::WithoutAvx512, 14),
    ] {
        let options = sim::Options {
            instructions,
            instances: Instances::SideBySide,
            ..sim::Options::default()
        };
        let mut in_vectors = false;
        for seed in seeds(first, 2) {
            let top = random_crowd(seed, true);
            let simulator = Simulator::with_options(&top, options).unwrap();
            in_vectors |= simulator.simd().is_some();
            let compared = compare_on(Tool::Icarus, seed, &top, simulator);
            let compared = compared.unwrap_or_else(|error| panic!("seed {seed}: {error}"));
            assert!(compared > 1000, "seed {seed}");
        }
        assert_eq!(in_vectors, instructions.simd().is_some());
    }
}

#[test]
#[ignore = "needs outside tools"]
fn random_designs_equal_the_simulator_in_verilator() {
    compare_all(Tool::Verilator, seeds(11, 3));
}

#[test]
#[ignore = "needs outside tools"]
fn random_designs_pass_lint() {
    for seed in seeds(12, 12) {
        let top = random_netlist(seed, seed % 2 == 0);
        // A random design may itself compare with a constant that settles the outcome.
        let flags = ["--lint-only", "-Wall", "-Wno-UNSIGNED", "-Wno-CMPCONST"];
        let lint = run_on(&top, "verilator", &flags);
        lint.unwrap_or_else(|error| panic!("seed {seed}: {error}"));
    }
}

#[test]
#[ignore = "needs outside tools"]
fn encoders_multiplexers_and_delay_lines_are_readable_and_pass_lint() {
    let m = Builder::new("top", "One of each.");
    let (mut valid, mut word) = (m.input("valid", 1), m.input("word", 8));
    for name in ["a", "b", "c", "d"] {
        let stage = m.stage(name, valid);
        (valid, word) = (stage.valid, stage.reg("word", word));
    }
    let first = m.input("hits", Shape::vector(3, 1)).first();
    m.output("first", first);
    m.output("chosen", m.constants(8, &[7, 9, 7]).index(first));
    m.output("same", word.times(m.constant(4, 1)));
    m.output("double", word.times(m.constant(4, 2)));
    let top = m.finish().unwrap();
    let text = verilog::print(&top, "paco").unwrap().remove(0).text;
    let text = text.split_whitespace().collect::<Vec<_>>().join(" ");
    for expected in [
        "casez (hits_i) 3'b??1: first_value = 2'd0; 3'b?10: first_value = 2'd1; 3'b?00:",
        "2'd0, 2'd2: chosen_value = 8'd7;",
        "{b_word_q, c_word_q, d_word_q} <= {a_word_q, b_word_q, c_word_q};",
        "same_o = {4'd0, d_word_q};",
        "double_o = {3'd0, d_word_q, 1'b0};",
    ] {
        assert!(text.contains(expected), "{expected} in {text}");
    }
    run_on(&top, "verilator", &["--lint-only", "-Wall"]).unwrap();
}

/// The block RAMs and flip-flops that an iCE40 needs for a RAM that is read into a register.
fn cells(word: Shape, depth: usize, ports: usize, mark: fn(Ram) -> Ram) -> (usize, usize) {
    let m = Builder::new("top", "One RAM.");
    let ram = mark(m.ram("words", word, depth));
    let address = |name, len| -> Signal { m.input(name, Shape::vector(len, ram.address_bits())) };
    m.when(m.input("write", 1), || {
        ram.write(address("target", 1), m.input("word", word));
    });
    m.output("word", m.delay("word", ram.read(address("source", ports))));
    let script = "synth_ice40 -top paco_top; write_blif /dev/stdout";
    let netlist = run_on(&m.finish().unwrap(), "yosys", &["-q", "-p", script]).unwrap();
    let count = |cell: &str| netlist.matches(&format!(".subckt {cell}")).count();
    (count("SB_RAM40_4K"), count("SB_DFF"))
}

#[test]
#[ignore = "needs outside tools"]
fn rams_become_block_rams_in_yosys() {
    let free: fn(Ram) -> Ram = |ram| ram.collisions_unused();
    let forced: fn(Ram) -> Ram = |ram| ram.collisions_unused().block();
    // A block holds 256 words of 16 bits, and has one read port.
    assert_eq!(cells(16.into(), 200, 1, free), (1, 0));
    assert_eq!(cells(Shape::vector(4, 8), 256, 1, free), (2, 0));
    assert_eq!(cells(16.into(), 256, 3, free), (3, 0));
    assert_eq!(cells(1.into(), 4, 1, forced), (1, 0));
    assert_eq!(cells(1.into(), 4, 1, free).0, 0);
    // Giving the old word at a collision takes logic beside the block.
    let (blocks, flip_flops) = cells(16.into(), 256, 1, |ram| ram);
    assert!(blocks == 1 && flip_flops > 0);
}
