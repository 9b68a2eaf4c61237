//! Drops what can reach no output and no instance. A description may then carry a whole record
//! through every stage of a pipeline, and only the fields that are still needed cost flip-flops.

use super::netlist::{Netlist, NodeId, Op, Statement};

/// What is in use.
struct Live {
    nodes: Vec<bool>,
    registers: Vec<bool>,
    memories: Vec<bool>,
    grew: bool,
}

impl Live {
    fn node(&mut self, module: &Netlist, id: NodeId) {
        let mut pending = vec![id];
        while let Some(id) = pending.pop() {
            if std::mem::replace(&mut self.nodes[id], true) {
                continue;
            }
            self.grew = true;
            match module.nodes[id].op {
                Op::Register(register) => {
                    let mut next = Some(register);
                    while let Some(register) = next.filter(|&r| !self.registers[r]) {
                        self.registers[register] = true;
                        next = module.registers[register].valid;
                    }
                }
                Op::Read(memory, _) => self.memories[memory] = true,
                _ => {}
            }
            pending.extend(module.nodes[id].op.operands());
        }
    }

    /// The statements that change something in use. Marks what those read.
    fn statements(&mut self, module: &Netlist, all: &[Statement]) -> Vec<Statement> {
        let mut kept = Vec::new();
        for statement in all {
            let (reads, statement) = match statement {
                &Statement::Assign(register, value) if self.registers[register] => {
                    (vec![value], statement.clone())
                }
                &Statement::Write(memory, address, word) if self.memories[memory] => {
                    (vec![address, word], statement.clone())
                }
                Statement::When(condition, then, otherwise) => {
                    let then = self.statements(module, then);
                    let otherwise = self.statements(module, otherwise);
                    if then.is_empty() && otherwise.is_empty() {
                        continue;
                    }
                    (
                        vec![*condition],
                        Statement::When(*condition, then, otherwise),
                    )
                }
                Statement::Switch(selector, arms) => {
                    let arms = arms.iter();
                    let arms = arms.map(|(label, arm)| (*label, self.statements(module, arm)));
                    let arms: Vec<_> = arms.filter(|(_, arm)| !arm.is_empty()).collect();
                    if arms.is_empty() {
                        continue;
                    }
                    let reads = arms.iter().map(|(label, _)| *label).chain([*selector]);
                    (reads.collect(), Statement::Switch(*selector, arms))
                }
                Statement::Comment(_) => (vec![], statement.clone()),
                Statement::Assign(..) | Statement::Write(..) => continue,
            };
            reads.into_iter().for_each(|id| self.node(module, id));
            kept.push(statement);
        }
        while matches!(kept.last(), Some(Statement::Comment(_))) {
            kept.pop();
        }
        kept
    }
}

pub(super) fn prune(module: &mut Netlist, keep_unread_inputs: bool) {
    let mut live = Live {
        nodes: vec![false; module.nodes.len()],
        registers: vec![false; module.registers.len()],
        memories: vec![false; module.memories.len()],
        grew: true,
    };
    let inputs = module.inputs.iter().filter(|_| keep_unread_inputs);
    let ports = inputs.chain(&module.outputs);
    let driven = module.instances.iter().flat_map(|child| &child.inputs);
    for &id in ports.map(|port| &port.node).chain(driven) {
        live.node(module, id);
    }
    let mut body = Vec::new();
    while std::mem::take(&mut live.grew) {
        body = live.statements(module, &module.body);
    }

    let read = Vec::from_iter(module.inputs.iter().map(|port| live.nodes[port.node]));
    let inputs = retain(&mut module.inputs, &read);
    let nodes = retain(&mut module.nodes, &live.nodes);
    let registers = retain(&mut module.registers, &live.registers);
    let memories = retain(&mut module.memories, &live.memories);
    for node in &mut module.nodes {
        node.op.for_operands(|id| *id = nodes[*id]);
        match &mut node.op {
            Op::Input(input) => *input = inputs[*input],
            Op::Register(register) => *register = registers[*register],
            Op::Read(memory, _) => *memory = memories[*memory],
            _ => {}
        }
    }
    for register in &mut module.registers {
        register.valid = register.valid.map(|valid| registers[valid]);
    }
    let ports = module.inputs.iter_mut().chain(&mut module.outputs);
    let driven = module.instances.iter_mut().flat_map(|c| &mut c.inputs);
    for id in ports.map(|port| &mut port.node).chain(driven) {
        *id = nodes[*id];
    }
    renumber(&mut body, [&nodes, &registers, &memories]);
    module.body = body;
}

/// Keeps the live items, and returns where each one went.
fn retain<T>(items: &mut Vec<T>, live: &[bool]) -> Vec<usize> {
    let mut flags = live.iter();
    items.retain(|_| flags.next() == Some(&true));
    let place = |next: &mut usize, &live: &bool| {
        *next += usize::from(live);
        Some(next.wrapping_sub(1))
    };
    live.iter().scan(0, place).collect()
}

fn renumber(statements: &mut [Statement], places: [&[usize]; 3]) {
    let [nodes, registers, memories] = places;
    for statement in statements {
        match statement {
            Statement::Assign(register, value) => {
                (*register, *value) = (registers[*register], nodes[*value]);
            }
            Statement::Write(memory, address, word) => {
                (*memory, *address, *word) = (memories[*memory], nodes[*address], nodes[*word]);
            }
            Statement::When(condition, then, otherwise) => {
                *condition = nodes[*condition];
                renumber(then, places);
                renumber(otherwise, places);
            }
            Statement::Switch(selector, arms) => {
                *selector = nodes[*selector];
                for (label, arm) in arms {
                    *label = nodes[*label];
                    renumber(arm, places);
                }
            }
            Statement::Comment(_) => {}
        }
    }
}
