//! The checks that need a whole module: drivers, combinational loops and names.

use std::collections::{BTreeSet, HashSet};
use std::sync::Arc;

use super::netlist::{Module, Netlist, NodeId, Op, Statement, UNCONNECTED};
use super::{Part, is_identifier};

/// Every register and instance input is driven, and every RAM has one write port.
pub(super) fn drivers(module: &Netlist) -> Result<(), String> {
    let mut assigned = vec![false; module.registers.len()];
    let mut writes = vec![0; module.memories.len()];
    Statement::walk(&module.body, &mut |statement| match *statement {
        Statement::Assign(register, _) => assigned[register] = true,
        Statement::Write(memory, ..) => writes[memory] += 1,
        _ => {}
    });
    if let Some(register) = assigned.iter().position(|assigned| !assigned) {
        return Err(format!("{} is not driven", module.registers[register].name));
    }
    if let Some(memory) = writes.iter().position(|&writes| writes != 1) {
        let (name, writes) = (&module.memories[memory].name, writes[memory]);
        return Err(format!("RAM {name} has {writes} write ports, not one"));
    }
    for instance in &module.instances {
        if let Some(port) = instance.inputs.iter().position(|&id| id == UNCONNECTED) {
            let port = &instance.module.inputs[port].name;
            return Err(format!("{}.{port} is not driven", instance.name));
        }
    }
    Ok(())
}

/// The inputs that reach each output within a cycle. Operands precede their users, so a loop
/// can only close through an instance.
pub(super) fn feedthrough(module: &Netlist) -> Result<Vec<Vec<usize>>, String> {
    let sources = |id: NodeId| match module.nodes[id].op {
        Op::Output(instance, port) => {
            let instance = &module.instances[instance];
            let inputs = instance.module.feedthrough[port].iter();
            inputs.map(|&input| instance.inputs[input]).collect()
        }
        ref op => op.operands(),
    };
    let mut reached: Vec<Option<BTreeSet<usize>>> = vec![None; module.nodes.len()];
    for root in 0..module.nodes.len() {
        let mut path = vec![root];
        while let Some(&id) = path.last() {
            let sources = sources(id);
            if let Some(&next) = sources.iter().find(|&&source| reached[source].is_none()) {
                if let Some(start) = path.iter().position(|&id| id == next) {
                    return Err(describe_loop(module, &path[start..]));
                }
                path.push(next);
                continue;
            }
            let inputs = sources.iter().flat_map(|&id| reached[id].iter().flatten());
            let mut inputs: BTreeSet<usize> = inputs.copied().collect();
            if let Op::Input(input) = module.nodes[id].op {
                inputs.insert(input);
            }
            reached[id] = Some(inputs);
            path.pop();
        }
    }
    let inputs_of = |id: NodeId| reached[id].iter().flatten().copied().collect();
    Ok(module.outputs.iter().map(|o| inputs_of(o.node)).collect())
}

fn describe_loop(module: &Netlist, path: &[NodeId]) -> String {
    let port = |&id: &NodeId| match module.nodes[id].op {
        Op::Output(instance, port) => {
            let instance = &module.instances[instance];
            let port = &instance.module.outputs[port].name;
            Some(format!("{}.{port}", instance.name))
        }
        _ => None,
    };
    let ports: Vec<String> = path.iter().filter_map(port).collect();
    format!("combinational loop through {}", ports.join(", "))
}

/// Names are legal and distinct, and one module name means one module.
pub(super) fn names(module: &Netlist) -> Result<(), String> {
    let mut names = vec!["clk".to_owned(), "rst".to_owned()];
    let ports = module.inputs.iter().chain(&module.outputs);
    names.extend(ports.map(|port| port.name.clone()));
    names.extend(module.memories.iter().map(|memory| memory.name.clone()));
    names.extend(module.instances.iter().map(|child| child.name.clone()));
    let registers = module.registers.iter().map(|r| (&r.name, r.shape));
    let wires = module.nodes.iter();
    let wires = wires.filter_map(|node| Some((node.name.as_ref()?, node.shape)));
    for (name, shape) in registers.chain(wires) {
        let parts = Part::of(name, shape);
        if parts.len() > 1 {
            names.push(name.clone());
        }
        names.extend(parts.into_iter().map(|part| part.name));
    }
    let all = names.iter().chain([&module.name]);
    if let Some(name) = all.into_iter().find(|name| !is_identifier(name)) {
        return Err(format!("{name:?} is not a legal name"));
    }
    let mut seen = HashSet::new();
    if let Some(name) = names.iter().find(|&name| !seen.insert(name)) {
        return Err(format!("the name {name} is used twice"));
    }

    let mut below: Vec<Arc<Module>> = Vec::new();
    for child in module.instances.iter().flat_map(|i| i.module.hierarchy()) {
        let namesake = below.iter().find(|known| known.name == child.name);
        if child.name == module.name || namesake.is_some_and(|known| *known != child) {
            return Err(format!("two different modules are called {}", child.name));
        }
        if namesake.is_none() {
            below.push(child);
        }
    }
    Ok(())
}
