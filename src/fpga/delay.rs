//! Moves long shift registers into spare block RAM, which changes nothing at a design's ports.
//!
//! On an iCE40 a flip-flop that only passes a value on takes a whole logic cell, and a lane's ring
//! has over a thousand of them.

use std::collections::HashMap;
use std::sync::Arc;

use paco_rtl::rtl::netlist::{Netlist, NodeId, Op, Statement};
use paco_rtl::rtl::{self, Builder, Module, Shape, bits_for};

/// The widest word of an iCE40's block RAM.
const BLOCK_BITS: u32 = 16;
/// A shorter line would read the word that it is writing, or save less than its counters cost.
const MIN_CYCLES: usize = 4;

/// Registers of one module that only hand a value from the first to the last.
struct Chain {
    registers: Vec<usize>,
    shape: Shape,
}

/// The ends of some chains of one module, as one RAM.
struct Line {
    module: Arc<Module>,
    cycles: usize,
    chains: Vec<Chain>,
    block_rams: u64,
    flip_flops: u64,
}

/// `design` with as many flip-flops as possible in up to `spare` block RAMs.
pub(super) fn fold(design: &Arc<Module>, mut spare: u64) -> Result<Arc<Module>, rtl::Error> {
    let mut design = design.clone();
    for number in 0.. {
        let modules = design.hierarchy();
        let lines = modules.iter().flat_map(|module| {
            let copies = copies(&design, module);
            (MIN_CYCLES..=16).map(move |cycles| Line::best(module, copies, cycles, spare))
        });
        let worthwhile = lines.filter(|line| line.flip_flops >= 3 * u64::from(BLOCK_BITS));
        let Some(line) = worthwhile.max_by_key(|line| line.flip_flops) else {
            break;
        };
        spare -= line.block_rams;
        let folded = line.apply(&format!("delay{number}"))?;
        design = replaced(&design, &line.module, &folded);
    }
    Ok(design)
}

fn copies(design: &Arc<Module>, module: &Arc<Module>) -> u64 {
    let inside = design.instances.iter().map(|i| copies(&i.module, module));
    u64::from(design == module) + inside.sum::<u64>()
}

fn replaced(design: &Arc<Module>, old: &Arc<Module>, new: &Arc<Module>) -> Arc<Module> {
    if design == old {
        return new.clone();
    }
    design.with_children(|child| replaced(child, old, new))
}

/// The node that each register without a reset takes in every cycle, if there is one.
fn sources(module: &Module) -> HashMap<usize, NodeId> {
    let mut assignments = vec![0; module.registers.len()];
    Statement::walk(&module.body, &mut |statement| {
        if let Statement::Assign(register, _) = statement {
            assignments[*register] += 1;
        }
    });
    let is_plain = |r: usize| assignments[r] == 1 && module.registers[r].reset.is_none();
    let plain = module.body.iter().filter_map(|statement| match *statement {
        Statement::Assign(register, node) if is_plain(register) => Some((register, node)),
        _ => None,
    });
    plain.collect()
}

/// How often each register is read.
fn readers(module: &Module) -> Vec<usize> {
    let mut read: Vec<NodeId> = module.nodes.iter().flat_map(|n| n.op.operands()).collect();
    read.extend(module.outputs.iter().map(|port| port.node));
    read.extend(module.instances.iter().flat_map(|i| &i.inputs));
    Statement::walk(&module.body, &mut |statement| match *statement {
        Statement::Assign(_, node) | Statement::When(node, ..) | Statement::Switch(node, _) => {
            read.push(node);
        }
        Statement::Write(_, address, word) => read.extend([address, word]),
        Statement::Comment(_) => {}
    });
    let mut counts = vec![0; module.registers.len()];
    for node in read {
        if let Op::Register(register) = module.nodes[node].op {
            counts[register] += 1;
        }
    }
    counts
}

/// For each register, the longest chain that ends in it, unless it is inside a longer one. A
/// register behind logic is in none: it shares that logic's cell.
fn chains(module: &Module) -> Vec<Chain> {
    let (sources, readers) = (sources(module), readers(module));
    let source = |register: usize| sources.get(&register).map(|&node| &module.nodes[node].op);
    let passes = |register| matches!(source(register), Some(Op::Register(_) | Op::Input(_)));
    let before = |register: usize| match source(register) {
        Some(&Op::Register(earlier)) if readers[earlier] == 1 && passes(earlier) => Some(earlier),
        _ => None,
    };
    let all = 0..module.registers.len();
    let inner: Vec<_> = all.clone().filter_map(before).collect();
    let ends = all.filter(|&register| passes(register) && !inner.contains(&register));
    let chain = |end: usize| {
        let mut registers: Vec<_> = std::iter::successors(Some(end), |&r| before(r)).collect();
        registers.reverse();
        let shape = module.registers[end].shape;
        Chain { registers, shape }
    };
    ends.map(chain).collect()
}

impl Line {
    /// The widest chains of at least `cycles` that fit, in each of the `copies` of `module`.
    fn best(module: &Arc<Module>, copies: u64, cycles: usize, spare: u64) -> Self {
        let mut chains = chains(module);
        chains.sort_by_key(|chain| std::cmp::Reverse(chain.shape.bits()));
        let (room, mut bits) = (spare / copies * u64::from(BLOCK_BITS), 0);
        chains.retain(|chain| {
            let wider = bits + u64::from(chain.shape.bits());
            let fits = chain.registers.len() >= cycles && wider <= room;
            bits = if fits { wider } else { bits };
            fits
        });
        Self {
            module: module.clone(),
            cycles,
            chains,
            block_rams: copies * bits.div_ceil(BLOCK_BITS.into()),
            flip_flops: copies * bits * cycles as u64,
        }
    }

    fn describe(&self, name: &str) -> Result<Arc<Module>, rtl::Error> {
        let cycles = self.cycles as u64;
        let m = Builder::new(name, &format!("Delays words by {cycles} cycles, in a RAM."));
        let inputs = (self.chains.iter().enumerate())
            .map(|(number, chain)| m.input(&format!("word{number}"), chain.shape));
        let elements = inputs.flat_map(|input| input.elements());
        let bits = m.join(elements.map(|element| element.unpack(1)));
        let width = bits_for(cycles - 1);
        let ram = m.ram("words", bits.shape(), 1 << width);
        let ram = ram.block().collisions_unused();
        let [reading, writing] = [("reading", 0), ("writing", cycles - 1)].map(|(name, first)| {
            let counter = m.control(name, width, first);
            counter.set(counter + 1);
            counter
        });
        ram.write(writing, bits);
        let (later, mut taken) = (m.delay("later", ram.read(reading)), 0);
        for (number, Chain { shape, .. }) in self.chains.iter().enumerate() {
            let elements = (0..shape.len).map(|_| {
                taken += shape.width as usize;
                let own = taken - shape.width as usize..taken;
                later.shuffle(own.map(Some)).pack()
            });
            m.output(&format!("word{number}"), m.join(elements));
        }
        m.finish()
    }

    /// The module, with the line in place of the last registers of each chain.
    fn apply(&self, name: &str) -> Result<Arc<Module>, rtl::Error> {
        let (mut module, sources) = (Netlist::clone(&self.module), sources(&self.module));
        let mut inputs = Vec::new();
        for (number, Chain { registers, .. }) in self.chains.iter().enumerate() {
            inputs.push(sources[&registers[registers.len() - self.cycles]]);
            let end = Op::Register(registers[registers.len() - 1]);
            for node in module.nodes.iter_mut().filter(|node| node.op == end) {
                node.op = Op::Output(module.instances.len(), number);
            }
        }
        module.with_instance(name, &self.describe(name)?, inputs)
    }
}

#[cfg(all(test, feature = "sim"))]
mod tests {
    use super::*;
    use crate::fpga::{Family, estimate};
    use paco_rtl::sim::Simulator;

    #[test]
    fn a_folded_design_gives_the_same_values() {
        let m = Builder::new(
            "pipe",
            "Delays a word and a pair, and taps the word on its way.",
        );
        for (name, shape, cycles) in [("word", 13.into(), 12), ("pair", Shape::vector(2, 7), 8)] {
            let mut value = m.input(name, shape);
            for stage in 0..cycles {
                value = m.delay(&format!("{name}{stage}"), value);
                if (name, stage) == ("word", 2) {
                    m.output("tap", value);
                }
            }
            m.output(name, value);
        }
        let plain = m.finish().unwrap();
        let folded = fold(&plain, 2).unwrap();
        let [before, after] = [&plain, &folded].map(|design| estimate(design, Family::Ice40));
        assert_eq!(after.block_rams, 2);
        assert!(after.flip_flops + 200 <= before.flip_flops);

        let outputs = [plain, folded].map(|design| {
            let mut simulator = Simulator::new(&design).unwrap();
            simulator.set_reset(true);
            simulator.step();
            simulator.set_reset(false);
            let second = |name| simulator.find(name).unwrap().element(1).unwrap();
            let (fed, pair) = (second("pair_i"), second("pair_o"));
            let [word, tap] = ["word_o", "tap_o"].map(|name| simulator.find(name).unwrap());
            let cycle = |cycle: u64| {
                simulator.set("word_i", cycle * 1237 % 8192).unwrap();
                simulator.poke(fed, cycle * 37 % 128).unwrap();
                simulator.step();
                [word, tap, pair].map(|probe| simulator.peek(probe))
            };
            (0..60).map(cycle).collect::<Vec<_>>()
        });
        assert_eq!(outputs[0], outputs[1]);
    }
}
