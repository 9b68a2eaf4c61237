//! The meaning of a netlist in the plainest code: the oracle for the compiled simulator.

use std::collections::HashMap;

use paco::rtl::{Module, Shape};
use paco_rtl::rtl::netlist::{Binary, NodeId, Op, Shift, Statement};

/// The elements of a signal.
type Value = Vec<u64>;

/// One instance of a module.
struct Scope<'a> {
    module: &'a Module,
    prefix: String,
    /// The enclosing scope, and its nodes that drive the inputs.
    parent: Option<(usize, &'a [NodeId])>,
    children: Vec<usize>,
    registers: Vec<Value>,
    memories: Vec<Vec<Value>>,
}

/// A design and its state, which starts as zeros.
pub struct Interpreter<'a> {
    scopes: Vec<Scope<'a>>,
    inputs: Vec<Value>,
    /// By scope and node, since the last change.
    values: HashMap<(usize, NodeId), Value>,
}

fn zeros(shape: Shape) -> Value {
    vec![0; shape.len as usize]
}

fn signed(value: u64, width: u32) -> u64 {
    ((value << (64 - width)) as i64 >> (64 - width)) as u64
}

fn binary(kind: Binary, a: u64, b: u64) -> u64 {
    match kind {
        Binary::And => a & b,
        Binary::Or => a | b,
        Binary::Xor => a ^ b,
        Binary::Add => a.wrapping_add(b),
        Binary::Subtract => a.wrapping_sub(b),
        Binary::Equal => (a == b).into(),
        Binary::Less => (a < b).into(),
    }
}

impl<'a> Interpreter<'a> {
    pub fn new(top: &'a Module) -> Self {
        let inputs = top.inputs.iter().map(|p| zeros(top.nodes[p.node].shape));
        let mut this = Self {
            scopes: Vec::new(),
            inputs: inputs.collect(),
            values: HashMap::new(),
        };
        this.add(top, String::new(), None);
        this
    }

    fn add(&mut self, module: &'a Module, prefix: String, parent: Option<(usize, &'a [NodeId])>) {
        let scope = self.scopes.len();
        self.scopes.push(Scope {
            module,
            prefix: prefix.clone(),
            parent,
            children: Vec::new(),
            registers: module.registers.iter().map(|r| zeros(r.shape)).collect(),
            memories: module
                .memories
                .iter()
                .map(|m| vec![zeros(m.shape); m.depth])
                .collect(),
        });
        for instance in &module.instances {
            let child = self.scopes.len();
            self.scopes[scope].children.push(child);
            let prefix = format!("{prefix}{}.", instance.name);
            self.add(&instance.module, prefix, Some((scope, &instance.inputs)));
        }
    }

    /// Sets the top-level input or the register at `path`.
    pub fn set(&mut self, path: &str, value: Value) {
        self.values.clear();
        for scope in &mut self.scopes {
            let mut registers = scope.module.registers.iter();
            let name = path.strip_prefix(&scope.prefix);
            if let Some(index) = registers.position(|r| Some(&r.name[..]) == name) {
                scope.registers[index] = value;
                return;
            }
        }
        let mut inputs = self.scopes[0].module.inputs.iter();
        self.inputs[inputs.position(|port| port.name == path).unwrap()] = value;
    }

    /// Gives each element of the RAM at `path` what `element` makes for its width, and returns them.
    pub fn fill(&mut self, path: &str, mut element: impl FnMut(u32) -> u64) -> Vec<u64> {
        self.values.clear();
        for scope in &mut self.scopes {
            for (memory, words) in scope.module.memories.iter().zip(&mut scope.memories) {
                if path.strip_prefix(&scope.prefix) == Some(&memory.name) {
                    let elements = words.iter_mut().flatten();
                    elements.for_each(|each| *each = element(memory.shape.width));
                    return words.concat();
                }
            }
        }
        panic!("no RAM is called {path}");
    }

    /// Every port, register and named wire, by path.
    pub fn signals(&mut self) -> HashMap<String, Value> {
        let mut all = HashMap::new();
        for scope in 0..self.scopes.len() {
            let (module, prefix) = (self.scopes[scope].module, self.scopes[scope].prefix.clone());
            let ports = module.inputs.iter().chain(&module.outputs);
            let wires = module.nodes.iter().enumerate();
            let wires = wires.filter(|(_, node)| !matches!(node.op, Op::Constant(_)));
            let wires = wires.filter_map(|(id, node)| Some((node.name.as_ref()?, id)));
            for (name, id) in ports.map(|port| (&port.name, port.node)).chain(wires) {
                all.insert(format!("{prefix}{name}"), self.value(scope, id));
            }
            for (register, value) in module.registers.iter().zip(&self.scopes[scope].registers) {
                all.insert(format!("{prefix}{}", register.name), value.clone());
            }
        }
        all
    }

    /// Every RAM's path and elements.
    pub fn memories(&self) -> Vec<(String, Value)> {
        let mut all = Vec::new();
        for scope in &self.scopes {
            for (memory, words) in scope.module.memories.iter().zip(&scope.memories) {
                all.push((format!("{}{}", scope.prefix, memory.name), words.concat()));
            }
        }
        all
    }

    /// One clock edge.
    pub fn step(&mut self, reset: bool) {
        let mut next = Vec::new();
        for scope in 0..self.scopes.len() {
            let Scope {
                module,
                registers,
                memories,
                ..
            } = &self.scopes[scope];
            let (module, mut registers, mut memories) =
                (*module, registers.clone(), memories.clone());
            self.execute(scope, &module.body, &mut registers, &mut memories);
            for (register, value) in module.registers.iter().zip(&mut registers) {
                if let (true, Some(initial)) = (reset, register.reset) {
                    value.fill(initial);
                }
            }
            next.push((registers, memories));
        }
        for (scope, state) in self.scopes.iter_mut().zip(next) {
            (scope.registers, scope.memories) = state;
        }
        self.values.clear();
    }

    fn execute(
        &mut self,
        scope: usize,
        body: &[Statement],
        registers: &mut [Value],
        memories: &mut [Vec<Value>],
    ) {
        for statement in body {
            match statement {
                Statement::Assign(register, value) => {
                    registers[*register] = self.value(scope, *value)
                }
                Statement::Write(memory, address, word) => {
                    let address = self.value(scope, *address)[0] as usize;
                    if let Some(slot) = memories[*memory].get_mut(address) {
                        *slot = self.value(scope, *word);
                    }
                }
                Statement::When(condition, then, otherwise) => {
                    let holds = self.value(scope, *condition) == [1];
                    self.execute(
                        scope,
                        if holds { then } else { otherwise },
                        registers,
                        memories,
                    );
                }
                Statement::Switch(selector, arms) => {
                    for (label, arm) in arms {
                        if self.value(scope, *label) == self.value(scope, *selector) {
                            self.execute(scope, arm, registers, memories);
                        }
                    }
                }
                Statement::Comment(_) => {}
            }
        }
    }

    fn value(&mut self, scope: usize, id: NodeId) -> Value {
        if let Some(known) = self.values.get(&(scope, id)) {
            return known.clone();
        }
        let mask = self.scopes[scope].module.nodes[id].shape.mask();
        let value: Value = self.evaluate(scope, id).iter().map(|v| v & mask).collect();
        self.values.insert((scope, id), value.clone());
        value
    }

    /// A node's value, before it is cut to its width.
    fn evaluate(&mut self, scope: usize, id: NodeId) -> Value {
        let module = self.scopes[scope].module;
        let (node, width_of) = (&module.nodes[id], |id: NodeId| module.nodes[id].shape.width);
        let operands: Vec<Value> = node
            .op
            .operands()
            .iter()
            .map(|&id| self.value(scope, id))
            .collect();
        let Shape { len, width } = node.shape;
        let each = |element: &dyn Fn(usize) -> u64| (0..len as usize).map(element).collect();
        let (a, b) = (|i: usize| operands[0][i], |i: usize| operands[1][i]);
        match node.op {
            Op::Constant(ref values) => values.clone(),
            Op::Input(input) => match self.scopes[scope].parent {
                Some((parent, drivers)) => self.value(parent, drivers[input]),
                None => self.inputs[input].clone(),
            },
            Op::Register(register) => self.scopes[scope].registers[register].clone(),
            Op::Output(child, port) => {
                let output = module.instances[child].module.outputs[port].node;
                self.value(self.scopes[scope].children[child], output)
            }
            Op::Read(memory, _) => {
                let (words, empty) = (
                    &self.scopes[scope].memories[memory],
                    zeros(module.memories[memory].shape),
                );
                let word = |&address: &u64| words.get(address as usize).unwrap_or(&empty).clone();
                operands[0].iter().flat_map(word).collect()
            }
            Op::Not(_) => each(&|i| !a(i)),
            Op::Binary(kind, ..) => each(&|i| binary(kind, a(i), b(i))),
            Op::Multiply(_, _, false) => each(&|i| a(i) * b(i)),
            Op::Multiply(x, y, true) => {
                each(&|i| signed(a(i), width_of(x)).wrapping_mul(signed(b(i), width_of(y))))
            }
            Op::Shift(Shift::Left, _, distance) => each(&|i| a(i) << distance),
            Op::Shift(Shift::Right, _, distance) | Op::Bits(_, distance) => {
                each(&|i| a(i) >> distance)
            }
            Op::Shift(Shift::RotateLeft, _, distance) => {
                each(&|i| a(i) << distance | a(i) >> (width - distance))
            }
            Op::Select(..) => each(&|i| operands[2 - a(i % operands[0].len()) as usize][i]),
            Op::Extend(_, false) => each(&a),
            Op::Extend(x, true) => each(&|i| signed(a(i), width_of(x))),
            Op::Concat(_, low) => each(&|i| a(i) << width_of(low) | b(i)),
            Op::Pick(ref elements) => {
                let mut copy = |(source, i): (NodeId, u32)| self.value(scope, source)[i as usize];
                elements.iter().map(|e| e.map_or(0, &mut copy)).collect()
            }
            Op::Index(..) => each(&|i| operands[0].get(b(i) as usize).copied().unwrap_or(0)),
            Op::Reshape(x) => {
                let all: u64 = (0..)
                    .zip(&operands[0])
                    .map(|(i, v)| v << (i * width_of(x)))
                    .sum();
                each(&|i| all >> (i as u32 * width))
            }
            Op::Reduce(kind, _) => vec![
                operands[0][1..]
                    .iter()
                    .fold(a(0), |all, &v| binary(kind, all, v)),
            ],
            Op::First(_) => {
                let first = operands[0].iter().position(|&bit| bit == 1);
                vec![first.unwrap_or(operands[0].len() - 1) as u64]
            }
        }
    }
}
