//! A whole hierarchy as one graph. It reuses the netlist's operations and statements, with
//! indices into [`Design`]; `Op::Output` never occurs.

use std::collections::HashMap;

use super::Simd;
use super::machines::States;
use crate::rtl::Shape;
use crate::rtl::netlist::{Binary, NodeId, Op, Statement};

/// What a signal is in its module.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash)]
pub enum SignalKind {
    /// An input port.
    Input,
    /// An output port.
    Output,
    /// Flip-flops.
    Register,
    /// Named logic.
    Wire,
}

/// An index into [`Design::units`].
pub(super) type UnitId = usize;

#[derive(Default)]
pub(super) struct Design {
    /// The name of the top module.
    pub name: String,
    /// Operands first.
    pub nodes: Vec<Node>,
    pub registers: Vec<Register>,
    pub memories: Vec<Memory>,
    pub inputs: Vec<Input>,
    /// The first is the top.
    pub units: Vec<Unit>,
    pub names: Vec<Name>,
    /// The registers that are 1 while [idle instances](super::sleep) sleep.
    pub sleeping: Vec<usize>,
    /// The instructions of the units that have a [`Seat`], if there are any.
    pub simd: Option<Simd>,
    known: HashMap<(Op, Shape), NodeId>,
}

pub(super) struct Node {
    pub op: Op,
    pub shape: Shape,
    /// The depth of the deepest unit whose state it depends on.
    pub depth: usize,
}

pub(super) struct Register {
    pub shape: Shape,
    pub reset: Option<u64>,
    pub unit: UnitId,
}

pub(super) struct Memory {
    pub path: String,
    pub shape: Shape,
    pub depth: usize,
    pub unit: UnitId,
}

/// An input of the top, or one that differs between the units of a group.
pub(super) struct Input {
    pub shape: Shape,
    pub unit: UnitId,
    /// What the enclosing unit drives it with; the user drives those of the top.
    pub driver: Option<NodeId>,
}

/// An instance, merged with all those below it that are not units themselves.
#[derive(Default)]
pub(super) struct Unit {
    /// How many units enclose it.
    pub depth: usize,
    /// The unit that encloses it.
    pub parent: UnitId,
    /// Set if it runs side by side with others.
    pub seat: Option<Seat>,
    pub body: Vec<Statement>,
    pub registers: Vec<usize>,
    pub memories: Vec<usize>,
    pub inputs: Vec<usize>,
    /// Instances of one module. They are laid out alike, so one loop runs the code of the first
    /// on each.
    pub groups: Vec<Vec<UnitId>>,
}

/// Where a unit sits in the vectors of a *batch*: as many instances of a group as run at once.
///
/// An instance has several elements if units within it sit side by side too. Its own state and
/// logic are then repeated in each. Elements that no instance needs mirror the batch's first one.
#[derive(Debug, Clone, Copy)]
pub(super) struct Seat {
    /// The instance of the batched group that it is, or is part of.
    pub root: UnitId,
    /// The unit whose elements it has: itself, or the nearest around it that sits beside its group.
    pub owner: UnitId,
    /// The unit in the first element of the first batch whose code runs this one too.
    pub like: UnitId,
    /// Its first element, and how many it has.
    pub first: usize,
    pub span: usize,
    /// A bit for each of those, and for each that mirrors one.
    pub holders: u16,
}

/// A port, a register or a named wire.
pub(super) struct Name {
    pub path: String,
    pub kind: SignalKind,
    pub stage: Option<String>,
    pub node: NodeId,
    /// Empty unless it is the register of a state machine.
    pub states: States,
}

impl Design {
    /// The node of an operation. Equal ones share a node.
    pub fn node(&mut self, op: Op, shape: Shape) -> NodeId {
        if let Op::Binary(Binary::Equal, bit, value) = op
            && self.shape(bit) == 1.into()
            && let Op::Constant(value) = self.op(value)
        {
            return match value[0] {
                0 => self.node(Op::Not(bit), shape),
                _ => bit,
            };
        }
        let unit = self.unit_of(&op).unwrap_or(0);
        *self.known.entry((op, shape)).or_insert_with_key(|(op, _)| {
            let (mut op, mut depth) = (op.clone(), self.units[unit].depth);
            op.for_operands(|operand| depth = depth.max(self.nodes[*operand].depth));
            self.nodes.push(Node { op, shape, depth });
            self.nodes.len() - 1
        })
    }

    pub fn op(&self, node: NodeId) -> &Op {
        &self.nodes[node].op
    }

    pub fn shape(&self, node: NodeId) -> Shape {
        self.nodes[node].shape
    }

    /// A unit and all within it, each before those that it encloses.
    pub fn within(&self, unit: UnitId) -> Vec<UnitId> {
        let inner = self.units[unit].groups.iter().flatten();
        let inner = inner.flat_map(|&inner| self.within(inner));
        std::iter::once(unit).chain(inner).collect()
    }

    /// The seat of a unit that has one.
    pub fn seat(&self, unit: UnitId) -> Seat {
        self.units[unit].seat.expect("the unit is in a batch")
    }

    /// Whether a unit's inputs have a place. Within a batch's instance they are only shuffles.
    pub fn stores_inputs(&self, unit: UnitId) -> bool {
        self.units[unit].seat.is_none_or(|seat| seat.root == unit)
    }

    /// The units within a batch's first instance whose code runs the whole batch.
    pub fn coded(&self, root: UnitId) -> Vec<UnitId> {
        let mut units = self.within(root);
        units.retain(|&unit| self.seat(unit).like == unit);
        units
    }

    /// The unit whose state or input a node reads directly.
    pub fn unit_of(&self, op: &Op) -> Option<UnitId> {
        match *op {
            Op::Register(register) => Some(self.registers[register].unit),
            Op::Read(memory, _) => Some(self.memories[memory].unit),
            Op::Input(input) => Some(self.inputs[input].unit),
            _ => None,
        }
    }

    /// The node that gives `node` its value, past any inputs of units.
    pub fn source(&self, mut node: NodeId) -> NodeId {
        while let &Op::Input(input) = self.op(node)
            && let Some(driver) = self.inputs[input].driver
        {
            node = driver;
        }
        node
    }
}
