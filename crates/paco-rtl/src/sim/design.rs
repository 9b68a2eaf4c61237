//! A whole hierarchy as one graph. It reuses the netlist's operations and statements, with
//! indices into [`Design`]; `Op::Output` never occurs.

use std::collections::HashMap;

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
    pub body: Vec<Statement>,
    pub registers: Vec<usize>,
    pub memories: Vec<usize>,
    pub inputs: Vec<usize>,
    /// Instances of one module. They are laid out alike, so one loop runs the code of the first
    /// on each.
    pub groups: Vec<Vec<UnitId>>,
}

/// A port, a register or a named wire.
pub(super) struct Name {
    pub path: String,
    pub kind: SignalKind,
    pub stage: Option<String>,
    pub node: NodeId,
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
        *self.known.entry((op, shape)).or_insert_with_key(|(op, _)| {
            let unit = match *op {
                Op::Register(register) => self.registers[register].unit,
                Op::Read(memory, _) => self.memories[memory].unit,
                Op::Input(input) => self.inputs[input].unit,
                _ => 0,
            };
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
