//! The compiled simulator against the plain interpreter, on random designs.

use std::collections::HashSet;
use std::mem::discriminant;
use std::sync::Arc;

use paco::rtl::{Builder, Module};
use paco::sim::{Probe, Simulator};
use paco_rtl::rtl::netlist::Statement;
use paco_rtl::sim::{Instances, Instructions, Options, SignalInfo, SignalKind, Simd};
use rand::seq::IndexedRandom;
use rand::{RngExt, SeedableRng};

use crate::interpreter::Interpreter;
use crate::random_netlist::{Random, random_netlist, random_value, seeds};

/// Compares all signals after each of `bursts` runs of up to `longest` cycles, then the RAMs.
fn compare(seed: u64, instructions: Instructions, bursts: usize, longest: u64) {
    let top = random_netlist(seed, seed.is_multiple_of(8));
    let options = Options {
        instructions,
        ..Options::default()
    };
    compare_on(&top, seed, options, bursts, longest);
}

/// Gives the instructions with which instances ran side by side.
pub fn compare_on(
    top: &Arc<Module>,
    seed: u64,
    options: Options,
    bursts: usize,
    longest: u64,
) -> Option<Simd> {
    let mut simulator = Simulator::with_options(top, options).unwrap();
    let mut interpreter = Interpreter::new(top);
    let random = &mut Random::seed_from_u64(seed);
    let signals = simulator.signals().to_vec();
    let probes: Vec<Probe> = signals.iter().map(|signal| signal.probe).collect();
    let sampler = simulator.sampler(&probes);
    let mut sample = vec![0; sampler.len()];
    let on_top = |signal: &SignalInfo, kind| signal.kind == kind && signal.scope().is_empty();

    for burst in 0..bursts {
        for signal in &signals {
            let upset = signal.kind == SignalKind::Register && random.random_bool(0.03);
            if upset || on_top(signal, SignalKind::Input) && random.random_bool(0.8) {
                let values =
                    (0..signal.shape.len).map(|_| random_value(random, signal.shape.width));
                let values: Vec<u64> = values.collect();
                simulator.poke_vector(signal.probe, &values).unwrap();
                interpreter.set(&signal.path, values);
            }
        }
        if random.random_bool(0.2) {
            rewrite_rams(&mut simulator, &mut interpreter, random);
        }
        let expected = interpreter.signals();
        assert_eq!(expected.len(), signals.len(), "seed {seed}");
        // Outputs come first, while the code that settles only them has run.
        for signal in signals.iter().filter(|s| on_top(s, SignalKind::Output)) {
            let found = simulator.get_vector(&signal.path).unwrap();
            assert_eq!(
                found, expected[&signal.path],
                "seed {seed}, burst {burst}, {}",
                signal.path
            );
        }
        simulator.sample(&sampler, &mut sample);
        let mut rest = &sample[..];
        for signal in &signals {
            let found = rest.split_off(..signal.shape.len as usize).unwrap();
            assert_eq!(
                found, expected[&signal.path],
                "seed {seed}, burst {burst}, {}",
                signal.path
            );
        }

        let (reset, cycles) = (random.random_bool(0.08), random.random_range(1..=longest));
        simulator.set_reset(reset);
        let watched = &signals[random.random_range(0..signals.len())];
        let goal = random_value(random, watched.shape.width);
        if longest > 1 && random.random_bool(0.5) {
            let ran = simulator.run_until(watched.probe, goal, cycles);
            let mut wanted = 0;
            while wanted < cycles && interpreter.signals()[&watched.path][0] != goal {
                interpreter.step(reset);
                wanted += 1;
            }
            assert_eq!(ran, wanted, "seed {seed}, until {} is {goal}", watched.path);
        } else {
            simulator.run(cycles);
            (0..cycles).for_each(|_| interpreter.step(reset));
        }
    }
    for (path, expected) in interpreter.memories() {
        let (memory, mut found) = (simulator.memory(&path).unwrap(), vec![0; expected.len()]);
        simulator.read_memory(memory, 0, &mut found).unwrap();
        assert_eq!(found, expected, "seed {seed}, {path}");
    }
    simulator.simd()
}

/// Fills some RAMs of one name with the same words: often all, as a host loads a table.
fn rewrite_rams(simulator: &mut Simulator, interpreter: &mut Interpreter, random: &mut Random) {
    let paths = Vec::from_iter(simulator.memories().map(|(path, _)| path.to_owned()));
    let Some(chosen) = paths.choose(random) else {
        return;
    };
    let (share, seed) = (*[1.0, 1.0, 0.3].choose(random).unwrap(), random.random());
    for path in &paths {
        if path.rsplit('.').next() == chosen.rsplit('.').next() && random.random_bool(share) {
            let random = &mut Random::seed_from_u64(seed);
            let elements = interpreter.fill(path, |width| random_value(random, width));
            let memory = simulator.memory(path).unwrap();
            simulator.write_memory(memory, 0, elements).unwrap();
        }
    }
}

#[test]
fn native_code_equals_the_interpreter() {
    seeds(0, 40).for_each(|seed| compare(seed, Instructions::Native, 20, 1));
}

#[test]
fn the_oldest_vector_instructions_equal_the_interpreter() {
    seeds(1, 15).for_each(|seed| compare(seed, Instructions::OldestVectors, 20, 1));
}

#[test]
fn scalar_code_equals_the_interpreter() {
    seeds(2, 10).for_each(|seed| compare(seed, Instructions::Scalar, 20, 1));
}

#[test]
fn runs_long_enough_to_wrap_the_frame_equal_the_interpreter() {
    seeds(3, 6).for_each(|seed| compare(seed, Instructions::Native, 70, 20));
}

/// The instances of one module share a loop, before which their inputs are stored.
#[test]
fn an_input_may_pass_through_instances_that_share_a_loop() {
    let m = Builder::new("relay", "A register, and a sum that passes through.");
    let (z, x) = (m.input("z", 8), m.input("x", 8));
    m.output("r", m.delay("r", z));
    m.output("y", x + 1);
    let mut module = m.finish().unwrap();
    for level in 0..3 {
        let m = Builder::new(&format!("pair{level}"), "Each feeds the other.");
        let [a, b] = ["a", "b"].map(|name| m.instance(name, &module));
        let (z, x) = (m.input("z", 8), m.input("x", 8));
        for (own, other) in [(a, b), (b, a)] {
            own.connect("x", a.output("r") + x);
            own.connect("z", other.output("y") ^ z);
        }
        m.output("r", b.output("r"));
        m.output("y", a.output("y"));
        module = m.finish().unwrap();
        for instances in [Instances::OneByOne, Instances::SideBySide] {
            let options = Options {
                instances,
                ..Options::default()
            };
            compare_on(&module, level, options, 30, 3);
        }
    }
}

/// Neither the condition, as a tree, nor every register's view of every other would fit in memory.
#[test]
fn many_registers_may_wait_on_one_tangled_condition() {
    let m = Builder::new("stall", "All registers move when any of them says so.");
    let registers = Vec::from_iter((0..3000).map(|k| m.control(&format!("r{k}"), 8, k % 256)));
    let mut any = [m.input("go", 1); 2];
    for register in &registers {
        any = [any[1], any[0] | any[1] | register.is(255)];
    }
    for &register in &registers {
        m.when(any[1], || register.set(register + 1));
    }
    m.output("last", registers[2999]);
    let mut simulator = Simulator::new(&m.finish().unwrap()).unwrap();
    simulator.set("go_i", 1).unwrap();
    simulator.run(7);
    assert_eq!(simulator.get("last_o"), Ok(7));
}

#[test]
fn random_designs_use_every_operation_statement_and_width() {
    let (mut operations, mut statements, mut widths) =
        (HashSet::new(), HashSet::new(), HashSet::new());
    for module in (0..40).flat_map(|seed| random_netlist(seed, false).hierarchy()) {
        operations.extend(module.nodes.iter().map(|node| discriminant(&node.op)));
        widths.extend(module.nodes.iter().map(|node| node.shape.width));
        Statement::walk(&module.body, &mut |statement| {
            statements.insert(discriminant(statement));
        });
    }
    assert_eq!(
        (operations.len(), statements.len(), widths.len()),
        (18, 5, 64)
    );
}
