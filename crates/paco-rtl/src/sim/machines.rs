//! Finds a module's state machines, and the names of their states.

use std::collections::BTreeMap;

use crate::rtl::Module;
use crate::rtl::netlist::{Binary, NodeId, Op, Statement};

/// A machine's states by their values.
pub(super) type States = BTreeMap<u64, String>;

/// The states of each register. A register is a machine's if a label is assigned to it; the labels
/// that it is compared with are then states too.
pub(super) fn states(module: &Module) -> Vec<States> {
    let mut all = vec![States::new(); module.registers.len()];
    let mut compared = Vec::new();
    Statement::walk(&module.body, &mut |statement| match statement {
        &Statement::Assign(register, value) => gather(module, value, &mut all[register]),
        Statement::Switch(selector, arms) => {
            compared.extend(arms.iter().map(|&(label, _)| (*selector, label)));
        }
        _ => {}
    });
    compared.extend(module.nodes.iter().filter_map(|node| match node.op {
        Op::Binary(Binary::Equal, value, label) => Some((value, label)),
        _ => None,
    }));
    for (value, label) in compared {
        if let Op::Register(register) = module.nodes[value].op
            && !all[register].is_empty()
        {
            gather(module, label, &mut all[register]);
        }
    }
    all
}

/// Adds the labels that `node` may stand for.
fn gather(module: &Module, node: NodeId, states: &mut States) {
    let (mut pending, mut seen) = (vec![node], std::collections::HashSet::new());
    while let Some(node) = pending.pop().map(|id| &module.nodes[id]) {
        match (&node.op, &node.name) {
            (Op::Constant(values), Some(name)) if values.len() == 1 => {
                states.insert(values[0], name.clone());
            }
            (&Op::Select(_, a, b), _) => {
                pending.extend([a, b].into_iter().filter(|&id| seen.insert(id)));
            }
            _ => {}
        }
    }
}
