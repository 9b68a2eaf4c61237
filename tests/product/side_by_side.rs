//! Instances in the elements of vectors, in each set of instructions that this processor has.

use std::sync::Arc;

use paco::host::{Colony, Driver, Error, Simulated, Watcher};
use paco::job::hardware::EngineChoice;
use paco::problem::Problem;
use paco_opt::problem::generate;
use paco_rtl::rtl::{Builder, Module, Shape};
use paco_rtl::sim::{Instances, Instructions, Options, Probe, SignalKind, Simulator};
use rand::SeedableRng;
use rand::seq::IndexedRandom;

use crate::compiler::compare_on;
use crate::interpreter::Interpreter;
use crate::random_netlist::{Random, random_crowd, random_value, seeds};

const SETS: [Instructions; 2] = [Instructions::Native, Instructions::WithoutAvx512];

fn side_by_side(instructions: Instructions) -> Options {
    Options {
        instructions,
        instances: Instances::SideBySide,
        ..Options::default()
    }
}

fn compare_crowds(instructions: Instructions, first: u64, count: u64, bursts: usize, longest: u64) {
    let (options, mut in_vectors) = (side_by_side(instructions), 0);
    for seed in seeds(first, count) {
        let top = random_crowd(seed, seed.is_multiple_of(8));
        in_vectors += u64::from(compare_on(&top, seed, options, bursts, longest).is_some());
    }
    assert_eq!(2 * in_vectors >= count, instructions.simd().is_some());
}

#[test]
fn the_widest_vectors_equal_the_interpreter() {
    compare_crowds(Instructions::Native, 20, 12, 10, 2);
}

#[test]
fn avx2_equals_the_interpreter() {
    compare_crowds(Instructions::WithoutAvx512, 21, 12, 10, 2);
}

/// Instances with a RAM of each layout. No depth is a power of two, so many addresses lie past an
/// end, and each instance has its own.
fn rams(instances: usize) -> Arc<Module> {
    let m = Builder::new("rams", "A RAM of each layout.");
    let (noise, count) = (m.input("noise", 64), m.control("count", 16, 0));
    count.set(count + 1);
    let [target, source] = [0, 16].map(|low| noise.bits(low, 16));
    // Each address has so many low bits of the instance's own, and the rest from the counter.
    for (name, word, depth, own_bits) in [
        ("bytes", Shape::from(7), 300, 9),
        ("halves", 13.into(), 67, 7),
        ("wide", 41.into(), 5, 3),
        ("vectors", Shape::vector(3, 20), 11, 4),
        ("one_page", 3.into(), 19, 5),
        ("paged", 1.into(), 600, 6),
        ("bits", 1.into(), 1100, 11),
        ("rows", Shape::vector(2, 35), 5, 0),
        ("flags", Shape::vector(40, 1), 3, 2),
    ] {
        let ram = m.ram(name, word, depth);
        let bits = ram.address_bits();
        let [target, source] =
            [(target, count), (source, count + 3)].map(|(own, common)| match own_bits {
                0 => common.bits(0, bits),
                _ if own_bits == bits => own.bits(0, bits),
                _ => common
                    .bits(0, bits - own_bits)
                    .concat(own.bits(0, own_bits)),
            });
        let elements = (0..word.len).map(|k| noise.rotate_left(k + 1).top(word.width));
        let value = m.join(elements);
        m.when(noise.bit(40) | noise.bit(41), || ram.write(target, value));
        m.output(name, m.delay(&format!("{name}_read"), ram.read(source)));
        // The kernel knows that this address is the same in all instances.
        let second = ram.read(m.constant(bits, 1));
        let name = format!("{name}_second");
        m.output(&name, m.delay(&name, second));
    }
    let (inner, m) = (m.finish().unwrap(), Builder::new("top", "Many of them."));
    let (seed, mut noise) = (m.input("seed", 64), m.register("noise", 64));
    noise.set((noise.rotate_left(23) ^ seed) + noise.rotate_left(7));
    for k in 0..instances {
        let child = m.instance(&format!("rams_{k}"), &inner);
        child.connect("noise", noise);
        for port in child.outputs() {
            m.output(&format!("{port}_{k}"), child.output(&port));
        }
        noise = noise.rotate_left(11) + seed;
    }
    m.finish().unwrap()
}

#[test]
fn addresses_past_the_end_and_idle_elements_harm_nothing() {
    for instructions in SETS {
        for instances in [3, 16, 17] {
            let options = side_by_side(instructions);
            let simd = compare_on(&rams(instances), instances as u64, options, 25, 8);
            assert_eq!(simd, instructions.simd());
        }
    }
}

#[test]
fn a_run_may_wrap_the_frame_twice() {
    let (top, seed) = (rams(3), 0x9e37_79b9_7f4a_7c15);
    let mut interpreter = Interpreter::new(&top);
    interpreter.set("seed_i", vec![seed]);
    (0..4200).for_each(|_| interpreter.step(false));
    for instructions in SETS {
        let mut simulator = Simulator::with_options(&top, side_by_side(instructions)).unwrap();
        simulator.set("seed_i", seed).unwrap();
        simulator.run(4200);
        for (path, expected) in interpreter.signals() {
            assert_eq!(simulator.get_vector(&path).unwrap(), expected, "{path}");
        }
        for (path, expected) in interpreter.memories() {
            let (memory, mut found) = (simulator.memory(&path).unwrap(), vec![0; expected.len()]);
            simulator.read_memory(memory, 0, &mut found).unwrap();
            assert_eq!(found, expected, "{path}");
        }
    }
}

/// There are more samplers and peeks than get code of their own.
#[test]
fn a_few_wires_are_settled_without_the_others() {
    for seed in seeds(22, 3) {
        let (top, random) = (random_crowd(seed, false), &mut Random::seed_from_u64(seed));
        let options = side_by_side(Instructions::Native);
        let mut simulator = Simulator::with_options(&top, options).unwrap();
        let (mut interpreter, signals) = (Interpreter::new(&top), simulator.signals().to_vec());
        let mut samplers = Vec::new();
        for round in 0..80 {
            for input in signals
                .iter()
                .take_while(|signal| signal.kind == SignalKind::Input)
            {
                let values = (0..input.shape.len).map(|_| random_value(random, input.shape.width));
                let values = Vec::from_iter(values);
                simulator.poke_vector(input.probe, &values).unwrap();
                interpreter.set(&input.path, values);
            }
            let expected = interpreter.signals();
            let [peeked, chosen @ ..] = [(); 5].map(|()| signals.choose(random).unwrap());
            assert_eq!(
                simulator.get_vector(&peeked.path).unwrap(),
                expected[&peeked.path]
            );
            samplers.push((
                simulator.sampler(&chosen.map(|signal| signal.probe)),
                chosen,
            ));
            for (sampler, chosen) in [&samplers[round / 2], &samplers[round]] {
                let mut found = vec![0; sampler.len()];
                simulator.sample(sampler, &mut found);
                let wanted = chosen.map(|signal| &expected[&signal.path][..]).concat();
                assert_eq!(found, wanted, "seed {seed}, round {round}");
            }
            simulator.step();
            interpreter.step(false);
        }
    }
}

fn is_in_second_lane(path: &str) -> bool {
    path.starts_with("cluster0.station1.") || path.contains("group0.lane1.")
}

/// Takes over a run once it has started, makes the second lane differ, and ends the run.
#[derive(Default)]
struct Meddler {
    is_armed: bool,
    start: Option<u64>,
    /// All registers, some time after each change.
    seen: Vec<Vec<u64>>,
}

impl Meddler {
    fn meddle(&mut self, simulator: &mut Simulator) {
        let mut registers = simulator.signals().to_vec();
        registers.retain(|signal| signal.kind == SignalKind::Register);
        let sampler = simulator.sampler(&Vec::from_iter(registers.iter().map(|r| r.probe)));
        let mut look = |simulator: &mut Simulator| {
            simulator.run(100);
            let mut values = vec![0; sampler.len()];
            simulator.sample(&sampler, &mut values);
            self.seen.push(values);
        };
        look(simulator);
        let memories = simulator
            .memories()
            .filter(|(path, _)| is_in_second_lane(path));
        let memories = Vec::from_iter(memories.map(|(_, memory)| memory));
        assert!(!memories.is_empty());
        for memory in memories {
            let filled = simulator.write_memory(memory, 0, std::iter::repeat(1));
            assert!(matches!(filled, Err(paco_rtl::sim::Error::PastEnd { .. })));
            look(simulator);
        }
        // The layout of `visited` counts on equal contexts in all lanes, so they come first.
        registers.retain(|register| is_in_second_lane(&register.path));
        registers.sort_by_key(|register| register.name != "gather_context_q");
        for register in registers.iter().step_by(3) {
            let probe = register.probe.element(0).unwrap();
            let flipped = simulator.peek(probe) ^ 1;
            simulator.poke(probe, flipped).unwrap();
            look(simulator);
        }
    }
}

impl Watcher for Meddler {
    fn clock(
        &mut self,
        simulator: &mut Simulator,
        cycles: u64,
        until: Option<Probe>,
    ) -> Result<(), Error> {
        if self
            .start
            .take_if(|start| simulator.cycle() >= *start)
            .is_none()
        {
            return ().clock(simulator, cycles, until);
        }
        self.meddle(simulator);
        Err(Error::device(std::io::Error::other("the run is spoilt")))
    }

    fn starting(&mut self, cycle: u64) {
        self.start = self.is_armed.then_some(cycle);
    }
}

fn compare_engines(problem: &Problem, choice: &EngineChoice, lane_counts: [u32; 2]) {
    for lanes in lane_counts {
        let choice = choice.clone().with("lanes", lanes);
        let instance = choice.instance(problem).unwrap();
        let build = choice.build(Some(instance.needs())).unwrap();
        let run = |options: Options| {
            let device = Simulated::watched(&build, options, |_, _| Ok(Meddler::default()));
            let mut driver = Driver::connect(device.unwrap()).unwrap();
            driver.load(&instance, 5).unwrap();
            let cycles = driver.run_to(3).unwrap().cycles;
            let signature = driver.state().unwrap().signature;
            driver.device.watcher.is_armed = true;
            assert!(driver.run_to(1000).is_err());
            let simd = driver.device.simulator.simd();
            (simd, (cycles, signature), driver.device.watcher.seen)
        };
        let (_, result, seen) = run(Options {
            instances: Instances::OneByOne,
            ..Options::default()
        });
        assert!(seen.len() > 2);
        for instructions in SETS {
            let found = run(side_by_side(instructions));
            assert_eq!(
                (found.0, found.1),
                (instructions.simd(), result),
                "{lanes} lanes"
            );
            let wrong = (0..seen.len()).find(|&change| found.2[change] != seen[change]);
            assert_eq!(wrong, None, "{lanes} lanes, {instructions:?}");
        }
    }
}

#[test]
fn the_engine_for_tours_runs_alike() {
    let problem = generate::uniform_tsp(70, 1).unwrap().into();
    compare_engines(&problem, &EngineChoice::default(), [5, 16]);
}

#[test]
fn the_engine_for_assignments_runs_alike() {
    let problem = generate::uniform_qap(12, 1).unwrap().into();
    compare_engines(&problem, &EngineChoice::default(), [5, 16]);
}

#[test]
fn the_engine_with_three_opt_runs_alike() {
    let problem = generate::uniform_tsp(30, 1).unwrap().into();
    compare_engines(
        &problem,
        &EngineChoice::default().with("search", "3-opt"),
        [12, 16],
    );
}

#[test]
fn the_engine_with_tabu_search_runs_alike() {
    let problem = generate::uniform_qap(8, 1).unwrap().into();
    compare_engines(
        &problem,
        &EngineChoice::default().with("search", "tabu"),
        [2, 3],
    );
}

#[test]
fn a_common_address_reads_each_instances_own_bit() {
    let m = Builder::new("bits", "A RAM that is too long for one page.");
    let ram = m.ram("bits", 1, 1100);
    ram.write(m.input("target", 11), m.constant(1, 1));
    m.output("second", m.delay("second", ram.read(m.constant(11, 1))));
    let (inner, m) = (m.finish().unwrap(), Builder::new("top", "Three of them."));
    let target = m.input("target", 11);
    for k in 0..3 {
        let child = m.instance(&format!("bits_{k}"), &inner);
        child.connect("target", target + k);
        m.output(&format!("second_{k}"), child.output("second"));
    }
    let top = m.finish().unwrap();
    for instructions in SETS {
        let mut simulator = Simulator::with_options(&top, side_by_side(instructions)).unwrap();
        simulator.run(2);
        let found = [0, 1, 2].map(|k| simulator.get(&format!("second_{k}_o")).unwrap());
        assert_eq!(found, [0, 1, 0], "{instructions:?}");
    }
}

#[test]
fn constant_inputs_within_an_instance_leave_other_state_alone() {
    let m = Builder::new("leaf", "Looks a constant up, and adds its input.");
    let (index, addends) = (
        m.input("index", 2),
        m.input("addends", Shape::vector(16, 64)),
    );
    let found = m.constants(64, &[3, 5, 7, 9]).index(index).named("found");
    m.output("sum", m.delay("sum", found + addends.sum()));
    let mut module = m.finish().unwrap();
    for level in 0..2 {
        let m = Builder::new(&format!("pair{level}"), "Two instances.");
        let index = m.input("index", 2);
        let sums = [1, 2].map(|number| {
            let child = m.instance(&format!("child{number}"), &module);
            child.connect("index", index);
            if level == 0 {
                child.connect("addends", m.constants(64, &[number << 40; 16]));
            }
            child.output("sum")
        });
        m.output("sum", m.delay("sum", sums[0] ^ sums[1]));
        module = m.finish().unwrap();
    }
    compare_on(&module, 1, side_by_side(Instructions::Native), 5, 2);
}
