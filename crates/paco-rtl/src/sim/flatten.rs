//! Turns a hierarchy of modules into one [`Design`].

use std::collections::HashMap;
use std::sync::Arc;

use super::design::{Design, Input, Memory, Name, Register, Unit, UnitId};
use super::machines::{self, States};
use super::simd::plan;
use super::sleep::Sleeper;
use super::{Error, Options, SignalKind, stack::with_stack};
use crate::rtl::netlist::{Binary, NodeId, Op, Statement};
use crate::rtl::{Module, Shape};

/// One instance of a module.
struct Scope<'a> {
    module: &'a Module,
    /// Its path and a dot; empty for the top.
    prefix: String,
    /// The enclosing scope, and the nodes there that drive the inputs.
    parent: Option<(usize, &'a [NodeId])>,
    /// If it is a unit of a group: whether each input has one driver in the whole group.
    broadcast: Option<Vec<bool>>,
    unit: UnitId,
    /// Its place in [`Flattener::sleepers`], if it or one around it is skipped when idle.
    sleeper: Option<usize>,
    children: Vec<usize>,
    first_register: usize,
    first_memory: usize,
    /// The design's node for each of the module's, without and with scrambled collisions.
    nodes: Vec<[Option<NodeId>; 2]>,
}

#[derive(Default)]
struct Flattener<'a> {
    design: Design,
    scopes: Vec<Scope<'a>>,
    sleepers: Vec<Sleeper>,
}

pub(super) fn flatten(top: &Module, options: Options) -> Result<Design, Error> {
    let mut flattener = Flattener::default();
    flattener.design.name.clone_from(&top.name);
    flattener.design.units.push(Unit::default());
    flattener.declare(top, String::new(), None, 0, None);
    let nodes = flattener.scopes.iter().map(|scope| scope.nodes.len()).sum();
    with_stack(nodes, || {
        for scope in 0..flattener.scopes.len() {
            flattener.describe(scope, options.scramble_collisions);
        }
        plan::seat(&mut flattener.design, &flattener.sleepers, options);
        for sleeper in flattener.sleepers {
            sleeper.install(&mut flattener.design);
        }
        flattener.design
    })
}

impl<'a> Flattener<'a> {
    /// Makes the scopes, units and state of `module` and all below it.
    fn declare(
        &mut self,
        module: &'a Module,
        prefix: String,
        parent: Option<(usize, &'a [NodeId])>,
        unit: UnitId,
        sleeper: Option<usize>,
    ) -> usize {
        let (scope, design) = (self.scopes.len(), &mut self.design);
        self.scopes.push(Scope {
            module,
            prefix: prefix.clone(),
            parent,
            broadcast: None,
            unit,
            sleeper,
            children: Vec::new(),
            first_register: design.registers.len(),
            first_memory: design.memories.len(),
            nodes: vec![[None; 2]; module.nodes.len()],
        });
        if let Some(sleeper) = sleeper.map(|index| &mut self.sleepers[index]) {
            sleeper
                .registers
                .extend((design.registers.len()..).take(module.registers.len()));
            sleeper
                .memories
                .extend((design.memories.len()..).take(module.memories.len()));
        }
        for register in &module.registers {
            let (shape, reset) = (register.shape, register.reset);
            design.units[unit].registers.push(design.registers.len());
            design.registers.push(Register { shape, reset, unit });
        }
        for memory in &module.memories {
            design.units[unit].memories.push(design.memories.len());
            design.memories.push(Memory {
                path: format!("{prefix}{}", memory.name),
                shape: memory.shape,
                depth: memory.depth,
                unit,
            });
        }

        let mut groups = HashMap::new();
        let is_parent = sleeper.is_none()
            && module
                .instances
                .iter()
                .any(|instance| instance.skipped_when_idle);
        let own_sleeper = is_parent.then(|| {
            self.sleepers.push(Sleeper {
                unit,
                ..Sleeper::default()
            });
            self.sleepers.len() - 1
        });
        for instance in &module.instances {
            let child = &instance.module;
            let sleeper = sleeper.or(own_sleeper.filter(|_| instance.skipped_when_idle));
            let alike = module
                .instances
                .iter()
                .filter(|other| sleeper.is_none() && !other.skipped_when_idle);
            let alike: Vec<_> = alike.filter(|other| other.module == *child).collect();
            let common = |i: usize| alike.iter().all(|o| o.inputs[i] == instance.inputs[i]);
            // The enclosing unit computes the outputs, before the inputs that differ are stored.
            let looped = alike.len() > 1 && child.feedthrough.iter().flatten().all(|&i| common(i));
            let units = &mut self.design.units;
            let child_unit = if looped { units.len() } else { unit };
            if looped {
                let group = *groups
                    .entry(Arc::as_ptr(&alike[0].module))
                    .or_insert_with(|| {
                        units[unit].groups.push(Vec::new());
                        units[unit].groups.len() - 1
                    });
                units[unit].groups[group].push(child_unit);
                units.push(Unit {
                    depth: units[unit].depth + 1,
                    parent: unit,
                    ..Unit::default()
                });
            }
            let prefix = format!("{prefix}{}.", instance.name);
            let inner = self.declare(
                child,
                prefix,
                Some((scope, &instance.inputs)),
                child_unit,
                sleeper,
            );
            self.scopes[inner].broadcast =
                looped.then(|| (0..child.inputs.len()).map(common).collect());
            self.scopes[scope].children.push(inner);
        }
        scope
    }

    /// Adds a scope's names and statements.
    fn describe(&mut self, scope: usize, scramble: bool) {
        let Scope {
            module,
            unit,
            sleeper,
            first_register,
            ..
        } = self.scopes[scope];
        let name = |this: &mut Self, name: &str, kind, stage, node| {
            let path = format!("{}{name}", this.scopes[scope].prefix);
            this.design.names.push(Name {
                path,
                kind,
                stage,
                node,
                states: States::new(),
            });
        };
        for port in &module.inputs {
            let node = self.resolve(scope, port.node, scramble);
            name(self, &port.name, SignalKind::Input, None, node);
            if let Some(sleeper) = sleeper {
                self.sleepers[sleeper].inputs.push(node);
            }
            // Here, and not when they are first needed, so that all units list them in one order.
            if let &Op::Input(input) = self.design.op(node)
                && self.design.inputs[input].unit == unit
                && !self.design.units[unit].inputs.contains(&input)
            {
                self.design.units[unit].inputs.push(input);
            }
        }
        for port in &module.outputs {
            let node = self.resolve(scope, port.node, scramble);
            name(self, &port.name, SignalKind::Output, None, node);
        }
        let registers = module.registers.iter().zip(machines::states(module));
        for (index, (register, states)) in registers.enumerate() {
            let node = self
                .design
                .node(Op::Register(first_register + index), register.shape);
            let stage = register.stage.clone();
            name(self, &register.name, SignalKind::Register, stage, node);
            let last = self.design.names.len() - 1;
            self.design.names[last].states = states;
        }
        for (id, node) in module.nodes.iter().enumerate() {
            if let Some(wire) = &node.name
                && !matches!(node.op, Op::Constant(_))
            {
                let node = self.resolve(scope, id, scramble);
                name(self, wire, SignalKind::Wire, None, node);
            }
        }
        let body = self.statements(scope, &module.body, scramble);
        match sleeper {
            Some(sleeper) => self.sleepers[sleeper].body.extend(body),
            None => self.design.units[unit].body.extend(body),
        }
    }

    fn statements(&mut self, scope: usize, body: &[Statement], scramble: bool) -> Vec<Statement> {
        let Scope {
            first_register,
            first_memory,
            ..
        } = self.scopes[scope];
        let node = |this: &mut Self, id| this.resolve(scope, id, scramble);
        let block = |this: &mut Self, body| this.statements(scope, body, scramble);
        let mut flat = Vec::new();
        for statement in body {
            flat.push(match *statement {
                Statement::Assign(register, value) => {
                    Statement::Assign(first_register + register, node(self, value))
                }
                Statement::Write(memory, address, word) => {
                    Statement::Write(first_memory + memory, node(self, address), node(self, word))
                }
                Statement::When(condition, ref then, ref otherwise) => Statement::When(
                    node(self, condition),
                    block(self, then),
                    block(self, otherwise),
                ),
                Statement::Switch(selector, ref arms) => {
                    let arms = arms.iter();
                    let arms = arms.map(|(label, arm)| (node(self, *label), block(self, arm)));
                    let arms = arms.collect();
                    Statement::Switch(node(self, selector), arms)
                }
                Statement::Comment(_) => continue,
            });
        }
        flat
    }

    /// The design's node for node `id` of a scope.
    fn resolve(&mut self, scope: usize, id: NodeId, scramble: bool) -> NodeId {
        let here = &self.scopes[scope];
        let (module, node) = (here.module, &here.module.nodes[id]);
        let stored = matches!(node.op, Op::Input(_)) && (scope == 0 || here.broadcast.is_some());
        let variant = usize::from(scramble && !stored);
        if let Some(known) = here.nodes[id][variant] {
            return known;
        }
        let flat = match node.op {
            Op::Input(input) => self.input(scope, input, node.shape, scramble),
            Op::Register(index) => self
                .design
                .node(Op::Register(here.first_register + index), node.shape),
            Op::Output(child, port) => {
                let output = module.instances[child].module.outputs[port].node;
                self.resolve(here.children[child], output, scramble)
            }
            Op::Read(memory, address) => {
                let flat_memory = here.first_memory + memory;
                let address = self.resolve(scope, address, scramble);
                let word = self.design.node(Op::Read(flat_memory, address), node.shape);
                if scramble && module.memories[memory].collisions_unused {
                    let collision = self.collision(scope, &module.body, memory, address);
                    let wrong = self.design.node(Op::Not(word), node.shape);
                    collision.map_or(word, |c| {
                        self.design.node(Op::Select(c, wrong, word), node.shape)
                    })
                } else {
                    word
                }
            }
            _ => {
                let mut op = node.op.clone();
                op.for_operands(|operand| *operand = self.resolve(scope, *operand, scramble));
                self.design.node(op, node.shape)
            }
        };
        self.scopes[scope].nodes[id][variant] = Some(flat);
        flat
    }

    fn input(&mut self, scope: usize, input: usize, shape: Shape, scramble: bool) -> NodeId {
        let Scope { parent, unit, .. } = self.scopes[scope];
        let driver = parent.map(|(parent, drivers)| self.resolve(parent, drivers[input], scramble));
        if let Some(driver) = driver {
            // A loop can evaluate a broadcast for itself, unless that reads what loops change.
            let outside = self.design.nodes[driver].depth < self.design.units[unit].depth;
            let broadcast = self.scopes[scope].broadcast.as_ref();
            if broadcast.is_none_or(|broadcast| broadcast[input] && outside) {
                return driver;
            }
        }
        self.design.inputs.push(Input {
            shape,
            unit,
            driver,
        });
        self.design
            .node(Op::Input(self.design.inputs.len() - 1), shape)
    }

    /// For each element of `address`, whether `body` writes there; `None` if it has no such
    /// write. The write port is seen unscrambled, as it may depend on the read.
    fn collision(
        &mut self,
        scope: usize,
        body: &[Statement],
        memory: usize,
        address: NodeId,
    ) -> Option<NodeId> {
        let shape = self.design.shape(address);
        let bits = Shape { width: 1, ..shape };
        let never = self
            .design
            .node(Op::Constant(vec![0; shape.len as usize]), bits);
        let equal = |a, b| Op::Binary(Binary::Equal, a, b);
        body.iter().find_map(|statement| match *statement {
            Statement::Write(written, target, _) if written == memory => {
                let target = Some((self.resolve(scope, target, false), 0));
                let targets = self
                    .design
                    .node(Op::Pick(vec![target; shape.len as usize]), shape);
                Some(self.design.node(equal(targets, address), bits))
            }
            Statement::When(condition, ref then, ref otherwise) => {
                let hits = [then, otherwise].map(|b| self.collision(scope, b, memory, address));
                hits[0].or(hits[1])?;
                let condition = self.resolve(scope, condition, false);
                let [one, zero] = hits.map(|hit| hit.unwrap_or(never));
                Some(self.design.node(Op::Select(condition, one, zero), bits))
            }
            Statement::Switch(selector, ref arms) => arms.iter().find_map(|(label, arm)| {
                let hit = self.collision(scope, arm, memory, address)?;
                let [a, b] = [selector, *label].map(|id| self.resolve(scope, id, false));
                let chosen = self.design.node(equal(a, b), 1.into());
                Some(self.design.node(Op::Select(chosen, hit, never), bits))
            }),
            _ => None,
        })
    }
}
