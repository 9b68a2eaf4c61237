//! Lets instances sleep that are [skipped when idle](crate::rtl::Child::skipped_when_idle). A cycle
//! in which they change none of their state would repeat until something that they read changes,
//! so their statements are skipped until then.
//!
//! Their narrow inputs are compared with the last values in every cycle. A statement that reads
//! anything else from outside keeps them awake.

use std::collections::{HashMap, HashSet};

use super::design::{Design, Register, UnitId};
use crate::rtl::Shape;
use crate::rtl::netlist::{Binary, NodeId, Op, Statement};

/// Wider inputs are mostly data, which changes without mattering.
const WATCHED_BITS: u32 = 2;

/// The instances of one module that are skipped when idle, and all below them.
#[derive(Default)]
pub(super) struct Sleeper {
    pub unit: UnitId,
    pub body: Vec<Statement>,
    pub registers: HashSet<usize>,
    pub memories: HashSet<usize>,
    /// What drives the instances' inputs.
    pub inputs: Vec<NodeId>,
}

struct Guard<'a> {
    design: &'a mut Design,
    sleeper: &'a Sleeper,
    /// Whether a node can change while the sleeper sleeps, unnoticed.
    foreign: HashMap<NodeId, bool>,
    /// The registers that an earlier statement may have assigned.
    assigned: HashSet<usize>,
    wake: Statement,
}

impl Sleeper {
    /// Adds the statements to their unit, under the condition that they are awake.
    pub fn install(self, design: &mut Design) {
        // A whole batch is seldom asleep. Its code skips each statement that no instance needs.
        if design.units[self.unit].seat.is_some() {
            return design.units[self.unit].body.extend(self.body);
        }
        let (asleep, is_asleep) = self.register(design, 1.into(), Some(0));
        let [zero, one] = [0, 1].map(|value| design.node(Op::Constant(vec![value]), 1.into()));
        design.sleeping.push(asleep);
        let mut guard = Guard {
            design,
            sleeper: &self,
            foreign: HashMap::new(),
            assigned: HashSet::new(),
            wake: Statement::Assign(asleep, zero),
        };

        let mut body = vec![Statement::Assign(asleep, one)];
        let mut watched = Vec::new();
        let mut inputs = self.inputs.clone();
        // Operands come first, so an input that only combines watched ones is not watched itself.
        inputs.sort_unstable();
        for input in inputs {
            let shape = guard.design.shape(input);
            if shape.len == 1 && shape.width <= WATCHED_BITS && guard.is_foreign(input) {
                guard.foreign.insert(input, false);
                watched.push(input);
            }
        }
        let guarded = guard.statements(&self.body);
        let mut awake = design.node(Op::Not(is_asleep), 1.into());
        // Side by side in a word, they take one comparison.
        for inputs in watched.chunks((u64::BITS / WATCHED_BITS) as usize) {
            let word = inputs[1..].iter().fold(inputs[0], |word, &input| {
                let width = design.shape(word).width + design.shape(input).width;
                design.node(Op::Concat(word, input), width.into())
            });
            let (last, _) = self.register(design, design.shape(word), None);
            body.push(Statement::Assign(last, word));
            let changed = differs(design, last, word);
            awake = design.node(Op::Binary(Binary::Or, changed, awake), 1.into());
        }
        body.extend(guarded);
        design.units[self.unit]
            .body
            .push(Statement::When(awake, body, Vec::new()));
    }

    fn register(&self, design: &mut Design, shape: Shape, reset: Option<u64>) -> (usize, NodeId) {
        let (index, unit) = (design.registers.len(), self.unit);
        design.registers.push(Register { shape, reset, unit });
        design.units[unit].registers.push(index);
        (index, design.node(Op::Register(index), shape))
    }
}

impl Guard<'_> {
    fn is_foreign(&mut self, node: NodeId) -> bool {
        if let Some(&known) = self.foreign.get(&node) {
            return known;
        }
        let mut op = self.design.op(node).clone();
        let mut foreign = match op {
            Op::Input(_) => true,
            Op::Register(register) => !self.sleeper.registers.contains(&register),
            Op::Read(memory, _) => !self.sleeper.memories.contains(&memory),
            _ => false,
        };
        op.for_operands(|operand| foreign |= self.is_foreign(*operand));
        self.foreign.insert(node, foreign);
        foreign
    }

    /// `body`, with a wake-up call wherever it changes state or reads what is not watched.
    fn statements(&mut self, body: &[Statement]) -> Vec<Statement> {
        let mut guarded = Vec::new();
        for statement in body {
            let (restless, statement) = match *statement {
                Statement::Assign(register, value) if !self.is_foreign(value) => {
                    let (changes, mut then) = (
                        differs(self.design, register, value),
                        vec![self.wake.clone()],
                    );
                    // A first assignment of the present value does nothing, and most are that.
                    if self.assigned.insert(register) {
                        then.push(statement.clone());
                        (false, Statement::When(changes, then, Vec::new()))
                    } else {
                        guarded.push(Statement::When(changes, then, Vec::new()));
                        (false, statement.clone())
                    }
                }
                Statement::Assign(register, _) => {
                    self.assigned.insert(register);
                    (true, statement.clone())
                }
                Statement::When(condition, ref then, ref otherwise) => (
                    self.is_foreign(condition),
                    Statement::When(condition, self.statements(then), self.statements(otherwise)),
                ),
                Statement::Switch(selector, ref arms) => {
                    let arms = arms
                        .iter()
                        .map(|(label, arm)| (*label, self.statements(arm)));
                    let arms = arms.collect();
                    (self.is_foreign(selector), Statement::Switch(selector, arms))
                }
                Statement::Write(..) | Statement::Comment(_) => (true, statement.clone()),
            };
            guarded.extend(restless.then(|| self.wake.clone()));
            guarded.push(statement);
        }
        guarded
    }
}

fn differs(design: &mut Design, register: usize, value: NodeId) -> NodeId {
    let shape = design.shape(value);
    let held = design.node(Op::Register(register), shape);
    let mut same = design.node(
        Op::Binary(Binary::Equal, held, value),
        Shape { width: 1, ..shape },
    );
    if shape.len > 1 {
        same = design.node(Op::Reduce(Binary::And, same), 1.into());
    }
    design.node(Op::Not(same), 1.into())
}
