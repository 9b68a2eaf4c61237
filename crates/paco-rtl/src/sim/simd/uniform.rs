//! Guesses which addresses are the same in all instances of a batch. A guess only chooses a RAM's
//! layout: the kernel compares the addresses before it relies on it.

use std::collections::{HashMap, HashSet};

use crate::rtl::netlist::{NodeId, Op, Statement};
use crate::sim::design::Design;

/// What a node's value comes from.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
enum Source {
    Register(usize),
    Memory(usize),
}

/// How many of the lowest bits of a RAM's addresses can be reached by an input that differs between
/// instances.
pub(in crate::sim) fn varying_bits(design: &Design, memory: usize) -> u32 {
    let root = design.seat(design.memories[memory].unit).root;
    let (mut feeds, mut addresses) = (HashMap::new(), Vec::new());
    for unit in design.within(root) {
        let body = &design.units[unit].body;
        note_feeds(body, &mut Vec::new(), &mut feeds);
        Statement::walk(body, &mut |statement| match *statement {
            Statement::Write(written, address, _) if written == memory => addresses.push(address),
            _ => {}
        });
    }
    addresses.extend(design.nodes.iter().filter_map(|node| match node.op {
        Op::Read(read, address) if read == memory => Some(address),
        _ => None,
    }));
    let varies = |node| varies(design, design.units[root].depth, &feeds, node);
    let bits = |address| match *design.op(address) {
        _ if !varies(address) => 0,
        Op::Concat(high, low) if !varies(high) => design.shape(low).width,
        _ => design.shape(address).width,
    };
    addresses.into_iter().map(bits).max().unwrap_or(0)
}

/// Whether an input of a unit at `depth` or below ever reaches `node`.
fn varies(
    design: &Design,
    depth: usize,
    feeds: &HashMap<Source, Vec<NodeId>>,
    node: NodeId,
) -> bool {
    let (mut seen, mut waiting) = (HashSet::new(), vec![node]);
    while let Some(node) = waiting.pop() {
        if design.nodes[node].depth < depth || !seen.insert(node) {
            continue;
        }
        let source = match *design.op(node) {
            Op::Input(_) => return true,
            Op::Register(register) => Some(Source::Register(register)),
            Op::Read(memory, _) => Some(Source::Memory(memory)),
            _ => None,
        };
        waiting.extend(
            source
                .and_then(|source| feeds.get(&source))
                .into_iter()
                .flatten(),
        );
        waiting.extend(design.op(node).operands());
    }
    false
}

/// Lists, for each register and RAM, the values that it gets and the conditions on them.
fn note_feeds(
    body: &[Statement],
    conditions: &mut Vec<NodeId>,
    feeds: &mut HashMap<Source, Vec<NodeId>>,
) {
    for statement in body {
        let (condition, arms) = match *statement {
            Statement::Assign(register, value) => {
                let all = feeds.entry(Source::Register(register)).or_default();
                all.extend(conditions.iter().chain([&value]));
                continue;
            }
            Statement::Write(memory, address, word) => {
                let all = feeds.entry(Source::Memory(memory)).or_default();
                all.extend(conditions.iter().chain([&address, &word]));
                continue;
            }
            Statement::When(condition, ref then, ref otherwise) => {
                (condition, vec![then, otherwise])
            }
            Statement::Switch(selector, ref arms) => {
                (selector, arms.iter().map(|(_, arm)| arm).collect())
            }
            Statement::Comment(_) => continue,
        };
        conditions.push(condition);
        arms.into_iter()
            .for_each(|arm| note_feeds(arm, conditions, feeds));
        conditions.pop();
    }
}
