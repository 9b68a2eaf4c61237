//! The latency between two signals: the registers on the shortest path, through instances too.

use std::cmp::Reverse;
use std::collections::{BinaryHeap, HashMap};

use super::netlist::{Netlist, NodeId, Op, Statement};

/// A latency that a description relies on.
#[derive(Debug)]
pub(super) struct Latency {
    pub from: NodeId,
    pub to: NodeId,
    pub cycles: u32,
    /// Where in the Rust source it is asked for.
    pub location: String,
}

/// For an output of a module, the latency from each input that reaches it.
type Known = HashMap<(*const Netlist, usize), Vec<(usize, u32)>>;

/// Fails at the first of `latencies` that the module does not have.
pub(super) fn check(module: &Netlist, latencies: &[Latency]) -> Result<(), String> {
    let mut known = Known::new();
    for Latency {
        from,
        to,
        cycles,
        location,
    } in latencies
    {
        let found = match search(module, *to, Some(*from), &mut known)[*from] {
            Some(found) if found == *cycles => continue,
            Some(found) => format!("the shortest path has {found} registers"),
            None => "there is no path".into(),
        };
        return Err(format!(
            "expected a latency of {cycles}, but {found} ({location})"
        ));
    }
    Ok(())
}

/// Dijkstra's search backwards from `to`, until it finds `goal`: the latency from each node. The
/// one from `to` itself is that of the shortest loop.
fn search(
    module: &Netlist,
    to: NodeId,
    goal: Option<NodeId>,
    known: &mut Known,
) -> Vec<Option<u32>> {
    let mut writers = vec![Vec::new(); module.registers.len() + module.memories.len()];
    collect(&module.body, &[], module.registers.len(), &mut writers);
    let mut found = vec![None; module.nodes.len()];
    let mut pending = BinaryHeap::new();
    let (mut id, mut latency) = (to, 0);
    loop {
        let mut reach = |id, more: u32| pending.push(Reverse((latency + more, id)));
        let op = &module.nodes[id].op;
        op.operands().into_iter().for_each(|id| reach(id, 0));
        match *op {
            Op::Register(register) => writers[register].iter().for_each(|&id| reach(id, 1)),
            Op::Read(memory, _) => {
                let writers = &writers[module.registers.len() + memory];
                writers.iter().for_each(|&id| reach(id, 1));
            }
            Op::Output(instance, port) => {
                let instance = &module.instances[instance];
                for (input, more) in through(&instance.module, port, known) {
                    reach(instance.inputs[input], more);
                }
            }
            _ => {}
        }
        let nearest = std::iter::from_fn(|| pending.pop()).find(|next| found[next.0.1].is_none());
        let Some(Reverse(nearest)) = nearest else {
            return found;
        };
        (latency, id) = nearest;
        found[id] = Some(latency);
        if goal == Some(id) {
            return found;
        }
    }
}

/// The latency from each input of `module` that reaches its output `port`.
fn through(module: &Netlist, port: usize, known: &mut Known) -> Vec<(usize, u32)> {
    let key = (std::ptr::from_ref(module), port);
    if !known.contains_key(&key) {
        let output = module.outputs[port].node;
        let mut found = search(module, output, None, known);
        found[output] = Some(0);
        let inputs = module.inputs.iter().enumerate();
        let reached = inputs.filter_map(|(input, port)| Some((input, found[port.node]?)));
        known.insert(key, reached.collect());
    }
    known[&key].clone()
}

/// Adds to each register, and from `first_memory` on to each RAM, the nodes that decide what it
/// takes: its values, and the `conditions` around them.
fn collect(
    body: &[Statement],
    conditions: &[NodeId],
    first_memory: usize,
    writers: &mut [Vec<NodeId>],
) {
    let with = |more: &[NodeId]| [conditions, more].concat();
    for statement in body {
        match statement {
            &Statement::Assign(register, value) => writers[register].extend(with(&[value])),
            &Statement::Write(memory, address, word) => {
                writers[first_memory + memory].extend(with(&[address, word]));
            }
            Statement::When(condition, then, otherwise) => {
                for branch in [then, otherwise] {
                    collect(branch, &with(&[*condition]), first_memory, writers);
                }
            }
            Statement::Switch(selector, arms) => {
                for (_, arm) in arms {
                    collect(arm, &with(&[*selector]), first_memory, writers);
                }
            }
            Statement::Comment(_) => {}
        }
    }
}
