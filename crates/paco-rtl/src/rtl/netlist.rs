//! The netlist: what the builder makes, the simulator executes and the printer writes.
//!
//! There is one clock, `clk`, and one synchronous reset, `rst`; both are implicit. Every
//! expression reads the state from before the clock edge, so a RAM that is read and written at
//! one address in one cycle gives the old word.

use std::ops::Deref;
use std::sync::Arc;

/// A vector of `len` unsigned elements of `width` bits. A scalar is a vector of one.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash)]
pub struct Shape {
    /// Elements, at least one.
    pub len: u32,
    /// Bits in each element, from 1 to 64.
    pub width: u32,
}

impl Shape {
    /// A vector of `len` elements.
    pub fn vector(len: usize, width: u32) -> Self {
        let len = u32::try_from(len).unwrap_or(u32::MAX);
        Self { len, width }
    }

    /// The largest value of an element.
    pub fn mask(self) -> u64 {
        u64::MAX >> (64 - self.width.clamp(1, 64))
    }

    /// Bits in all elements together.
    pub fn bits(self) -> u32 {
        self.len.saturating_mul(self.width)
    }
}

impl From<u32> for Shape {
    fn from(width: u32) -> Self {
        Self { len: 1, width }
    }
}

/// The bits needed to hold `largest`; never zero, so that no signal is empty.
pub fn bits_for(largest: u64) -> u32 {
    (u64::BITS - largest.leading_zeros()).max(1)
}

/// An index into [`Netlist::nodes`].
pub type NodeId = usize;

/// Stands for an instance's input until it is connected.
pub(super) const UNCONNECTED: NodeId = NodeId::MAX;

/// An operation on two operands of one shape, element by element.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash)]
pub enum Binary {
    /// Bitwise and.
    And,
    /// Bitwise or.
    Or,
    /// Bitwise exclusive or.
    Xor,
    /// Sum, wrapped to the width.
    Add,
    /// Difference, wrapped to the width.
    Subtract,
    /// One bit: the operands are equal.
    Equal,
    /// One bit: the first is less than the second, both unsigned.
    Less,
}

/// A move of each element's bits by a constant that is less than its width.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash)]
pub enum Shift {
    /// Towards the top, filled with zeros.
    Left,
    /// Towards the bottom, filled with zeros.
    Right,
    /// Towards the top, and round to the bottom.
    RotateLeft,
}

/// What a node computes. Operands always come earlier in [`Netlist::nodes`].
#[derive(Debug, Clone, PartialEq, Eq, Hash)]
pub enum Op {
    /// One value for each element.
    Constant(Vec<u64>),
    /// An index into [`Netlist::inputs`].
    Input(usize),
    /// The present value of one of [`Netlist::registers`].
    Register(usize),
    /// (One of [`Netlist::instances`], one of its module's outputs).
    Output(usize, usize),
    /// (One of [`Netlist::memories`], address). A vector of addresses reads one scalar word for
    /// each. An address past the depth gives 0 in the simulator and is undefined in Verilog.
    Read(usize, NodeId),
    /// Bitwise complement.
    Not(NodeId),
    /// See [`Binary`].
    Binary(Binary, NodeId, NodeId),
    /// (First, second, whether both are two's complement): the whole product of each pair of
    /// elements. The operands' widths add up to the node's.
    Multiply(NodeId, NodeId, bool),
    /// (Kind, operand, distance).
    Shift(Shift, NodeId, u32),
    /// (Condition, value if 1, value if 0). The condition is one bit, or one for each element.
    Select(NodeId, NodeId, NodeId),
    /// (Operand, lowest bit): the node's width of bits from each element.
    Bits(NodeId, u32),
    /// (Operand, whether to copy its sign): each element, made wider.
    Extend(NodeId, bool),
    /// (High, low): each pair of elements, side by side.
    Concat(NodeId, NodeId),
    /// For each element, the (node, element) that it copies, or zero.
    Pick(Vec<Option<(NodeId, u32)>>),
    /// (Table, index): the table's element for each element of the index. An index past the
    /// end gives 0.
    Index(NodeId, NodeId),
    /// The operand's bits, at most 64, cut into the node's elements; element 0 is lowest.
    Reshape(NodeId),
    /// All elements combined into one by `And`, `Or`, `Xor` or `Add`.
    Reduce(Binary, NodeId),
    /// The position of the first 1 in a vector of at most 64 bits; the last position if none.
    First(NodeId),
}

impl Op {
    /// Calls `visit` on each operand, which it may change.
    pub(crate) fn for_operands(&mut self, mut visit: impl FnMut(&mut NodeId)) {
        match self {
            Op::Constant(_) | Op::Input(_) | Op::Register(_) | Op::Output(..) => {}
            Op::Read(_, a)
            | Op::Not(a)
            | Op::Shift(_, a, _)
            | Op::Bits(a, _)
            | Op::Extend(a, _)
            | Op::Reshape(a)
            | Op::Reduce(_, a)
            | Op::First(a) => visit(a),
            Op::Binary(_, a, b) | Op::Multiply(a, b, _) | Op::Concat(a, b) | Op::Index(a, b) => {
                [a, b].into_iter().for_each(visit);
            }
            Op::Select(a, b, c) => [a, b, c].into_iter().for_each(visit),
            Op::Pick(elements) => elements.iter_mut().flatten().for_each(|(a, _)| visit(a)),
        }
    }

    /// The nodes that this one reads, with repeats.
    pub fn operands(&self) -> Vec<NodeId> {
        let mut operands = Vec::new();
        self.clone().for_operands(|id| operands.push(*id));
        operands
    }
}

/// A combinational value.
#[derive(Debug, Clone, PartialEq, Eq, Hash)]
pub struct Node {
    /// What it computes.
    pub op: Op,
    /// Its elements and their width.
    pub shape: Shape,
    /// The name of its wire; for a constant, of its `localparam`.
    pub name: Option<String>,
}

/// An input or an output. Input names end in `_i` and output names in `_o`.
#[derive(Debug, Clone, Default, PartialEq, Eq, Hash)]
pub struct Port {
    /// Its full name.
    pub name: String,
    /// The node that reads the input, or that drives the output.
    pub node: NodeId,
    /// What it means, for its comment in the Verilog. May be empty.
    pub about: String,
    /// The comment on the innermost bundle that it is part of. May be empty.
    pub group: String,
}

impl Port {
    /// A field of the bundle that this describes, for [`bundle!`](super::bundle).
    #[doc(hidden)]
    pub fn field(&self, name: &str, about: &str) -> Self {
        Self {
            name: [&self.name, name].join("_").trim_matches('_').into(),
            node: 0,
            about: about.trim().into(),
            group: self.about.clone(),
        }
    }
}

/// Flip-flops. A register keeps its value in a cycle in which no statement assigns it.
#[derive(Debug, Clone, PartialEq, Eq, Hash)]
pub struct Register {
    /// Its full name, which ends in `_q`.
    pub name: String,
    /// Its elements and their width.
    pub shape: Shape,
    /// What each element becomes while `rst` is high, whatever the statements say. Such a
    /// register is control: it is never unknown after a reset. Others ignore `rst`.
    pub reset: Option<u64>,
    /// A one-bit register of this module. While that is 1, this one is never unknown.
    pub valid: Option<usize>,
    /// The pipeline stage that it belongs to.
    pub stage: Option<String>,
    /// What it means, for its comment in the Verilog. May be empty.
    pub about: String,
}

/// A RAM with one write port, which ignores `rst`. A write past the depth does nothing.
#[derive(Debug, Clone, PartialEq, Eq, Hash)]
pub struct Memory {
    /// Its name.
    pub name: String,
    /// One word.
    pub shape: Shape,
    /// Words. Addresses have just the bits that `depth - 1` needs.
    pub depth: usize,
    /// The design never uses a word that it read in the cycle in which that word was written,
    /// so synthesis may give anything for it and needs no bypass logic.
    pub collisions_unused: bool,
    /// Synthesis is asked for block RAM, however small this is.
    pub block: bool,
}

/// A use of another module.
#[derive(Debug, Clone, PartialEq, Eq, Hash)]
pub struct Instance {
    /// Its name.
    pub name: String,
    /// What it is an instance of. Instances of one module share one `Arc`.
    pub module: Arc<Module>,
    /// The node that drives each of the module's inputs.
    pub inputs: Vec<NodeId>,
    /// See [`Child::skipped_when_idle`](super::Child::skipped_when_idle).
    pub skipped_when_idle: bool,
}

/// What happens at a clock edge. Of several assignments to one register, the last one wins.
#[derive(Debug, Clone, PartialEq, Eq, Hash)]
pub enum Statement {
    /// (Register, its next value).
    Assign(usize, NodeId),
    /// (Memory, address, word). Each memory has exactly one.
    Write(usize, NodeId, NodeId),
    /// (One-bit condition, statements if 1, statements if 0).
    When(NodeId, Vec<Statement>, Vec<Statement>),
    /// (Scalar selector, arms). Each arm has a different constant node; if none is equal to the
    /// selector, nothing happens.
    Switch(NodeId, Vec<(NodeId, Vec<Statement>)>),
    /// A remark for the reader of the Verilog, about the statements that follow.
    Comment(String),
}

impl Statement {
    /// Calls `visit` on each of `statements` and all that they contain, in order.
    pub fn walk<'a>(statements: &'a [Statement], visit: &mut impl FnMut(&'a Statement)) {
        for statement in statements {
            visit(statement);
            match statement {
                Statement::When(_, then, otherwise) => {
                    Self::walk(then, visit);
                    Self::walk(otherwise, visit);
                }
                Statement::Switch(_, arms) => {
                    arms.iter().for_each(|(_, arm)| Self::walk(arm, visit));
                }
                _ => {}
            }
        }
    }
}

/// A checked hardware module, from [`Builder::finish`](super::Builder::finish).
///
/// Its names are legal and distinct, it has no combinational loop, and it holds nothing that
/// cannot reach an output or an instance. The simulator's machine code relies on those checks, so
/// the fields of its [`Netlist`] can be read but never changed:
///
/// ```compile_fail,E0596
/// fn shrink(module: &mut paco::rtl::Module) {
///     module.memories[0].depth = 1;
/// }
/// ```
#[derive(Debug, Clone, PartialEq, Eq, Hash)]
pub struct Module(pub(super) Netlist);

impl Deref for Module {
    type Target = Netlist;

    fn deref(&self) -> &Netlist {
        &self.0
    }
}

/// What a [`Module`] is made of.
#[derive(Debug, Clone, Default, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub struct Netlist {
    /// Its name, without the prefix that the printer adds.
    pub name: String,
    /// Its job, for the head of its Verilog file.
    pub purpose: String,
    /// Its inputs, but for `clk` and `rst`.
    pub inputs: Vec<Port>,
    /// Its outputs.
    pub outputs: Vec<Port>,
    /// Its combinational logic, operands first.
    pub nodes: Vec<Node>,
    /// Its flip-flops.
    pub registers: Vec<Register>,
    /// Its RAMs.
    pub memories: Vec<Memory>,
    /// The modules inside it.
    pub instances: Vec<Instance>,
    /// What it does at each clock edge.
    pub body: Vec<Statement>,
    /// For each output, the inputs that reach it within a cycle.
    pub feedthrough: Vec<Vec<usize>>,
}

impl Module {
    /// This module and each distinct one below it, every module after those that it uses.
    pub fn hierarchy(self: &Arc<Self>) -> Vec<Arc<Module>> {
        fn collect(module: &Arc<Module>, found: &mut Vec<Arc<Module>>) {
            if !found.iter().any(|known| known == module) {
                for instance in &module.instances {
                    collect(&instance.module, found);
                }
                found.push(module.clone());
            }
        }
        let mut found = Vec::new();
        collect(self, &mut found);
        found
    }
}
