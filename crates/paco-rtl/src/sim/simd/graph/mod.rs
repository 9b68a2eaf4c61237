//! Operations on vectors of 32-bit elements, and on masks, with an element for each instance.
//!
//! Equal operations share a value, and each is simplified as it is made. A value means what it
//! gives for the state before the clock edge, wherever its instruction ends up.

mod logic;
mod numbers;
mod shuffles;

use std::collections::HashMap;

use super::Limb;
use crate::sim::Simd;

/// An index into the graph.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub(super) struct Value(u32);

/// The elements of a constant. With AVX2, the upper eight repeat the lower. A mask has 0 or all ones.
pub(super) type Elements = [u32; 16];

/// A row of the batch's state.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash)]
pub(super) struct Row {
    pub sliding: bool,
    pub offset: i32,
}

/// An operation on two operands, element by element unless it says otherwise.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash)]
pub(super) enum Kind {
    And,
    Or,
    Xor,
    Add,
    Subtract,
    /// The lower half of the product.
    Multiply,
    /// The whole products of the even elements, each in a pair of elements.
    MultiplyEven,
    /// Shifts. A distance of 32 or more leaves nothing of the first operand but its sign.
    Left,
    Right,
    SignedRight,
    /// A mask.
    Equal,
    /// A mask. The operands are unsigned with AVX-512, and signed with AVX2.
    Less,
    /// For each element of the first operand, the element of the second with that number.
    Permute,
    /// In each four elements, two of the first operand and then two of the second, as `shufps`
    /// picks them by this byte.
    Interleave(u8),
}

/// A load from a RAM, at an offset for each element.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash)]
pub(super) struct Gather {
    /// Where the RAM begins, which also names it.
    pub ram: i32,
    /// What is added to each offset.
    pub displacement: i32,
    pub offsets: Value,
    /// The bytes that each load takes: 4, 8 or 16.
    pub bytes: u8,
    /// The elements whose offsets are used, in order. The loads lie side by side in the result.
    pub elements: [u8; 16],
    pub count: u8,
    /// If this mask is all zeros, the offsets are those of one whole row.
    pub scattered: Option<Value>,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash)]
pub(super) enum Op {
    Constant(Elements),
    Load(Row),
    /// A row as earlier steps have left it. The number tells one such load from another.
    Reload(Row, usize),
    Broadcast(Limb),
    /// The complement of a mask.
    Not(Value),
    Binary(Kind, Value, Value),
    /// (Mask, elements where it is set, elements elsewhere).
    Select(Value, Value, Value),
    /// Each signed element as a floating-point number.
    Float(Value),
    Gather(Gather),
}

impl Op {
    pub fn operands(self) -> impl Iterator<Item = Value> {
        let operands = match self {
            Self::Constant(_) | Self::Load(_) | Self::Reload(..) | Self::Broadcast(_) => [None; 3],
            Self::Not(a) | Self::Float(a) => [Some(a), None, None],
            Self::Binary(_, a, b) => [Some(a), Some(b), None],
            Self::Select(a, b, c) => [a, b, c].map(Some),
            Self::Gather(gather) => [Some(gather.offsets), gather.scattered, None],
        };
        operands.into_iter().flatten()
    }
}

/// A store into a RAM, at an offset for each element.
#[derive(Debug, Clone, Copy)]
pub(super) struct Scatter {
    pub ram: i32,
    pub displacement: i32,
    pub offsets: Value,
    pub value: Value,
}

/// What a clock edge does, in order.
#[derive(Debug, Clone)]
pub(super) enum Step {
    /// Stores the elements that a mask selects; only AVX-512 has the mask.
    Store(Row, Value, Option<Value>),
    /// Stores 1, 2 or 4 bytes of each element that has its bit in the last field.
    Scatter(Scatter, u8, u16),
    /// Stores the elements that a mask selects, where the offsets are those of one whole row.
    StoreRow(Scatter, Option<Value>),
    /// Runs the steps if whether a mask has any element set is as the flag says.
    If(Value, bool, Vec<Step>),
}

impl Step {
    /// The values that it needs itself, without those of a branch's steps.
    pub fn values(&self) -> impl Iterator<Item = Value> + use<> {
        let values = match *self {
            Self::Store(_, value, mask) => [Some(value), mask, None],
            Self::Scatter(scatter, ..) => [Some(scatter.offsets), Some(scatter.value), None],
            Self::StoreRow(row, mask) => [Some(row.offsets), Some(row.value), mask],
            Self::If(mask, ..) => [Some(mask), None, None],
        };
        values.into_iter().flatten()
    }
}

struct Node {
    op: Op,
    is_mask: bool,
    /// The bits that can be 1 in an element.
    ones: u32,
    /// Whether its elements are sure to be equal.
    is_uniform: bool,
}

pub(super) struct Graph {
    pub simd: Simd,
    nodes: Vec<Node>,
    known: HashMap<(Op, bool), Value>,
}

impl Value {
    /// The lowest value. It is the mask of all elements.
    pub const FIRST: Self = Self(0);

    pub fn index(self) -> usize {
        self.0 as usize
    }
}

impl Graph {
    pub fn new(simd: Simd) -> Self {
        let mut graph = Self {
            simd,
            nodes: Vec::new(),
            known: HashMap::new(),
        };
        graph.truth(true);
        graph
    }

    pub fn len(&self) -> usize {
        self.nodes.len()
    }

    /// Every value, each after its operands.
    pub fn values(&self) -> impl Iterator<Item = Value> {
        (0..self.nodes.len() as u32).map(Value)
    }

    pub fn op(&self, value: Value) -> Op {
        self.nodes[value.index()].op
    }

    pub fn is_mask(&self, value: Value) -> bool {
        self.nodes[value.index()].is_mask
    }

    /// The bits that can be 1 in an element.
    pub fn ones(&self, value: Value) -> u32 {
        self.nodes[value.index()].ones
    }

    /// Whether its elements are sure to be equal.
    pub fn is_uniform(&self, value: Value) -> bool {
        self.nodes[value.index()].is_uniform
    }

    /// Whether it lies in memory, so that it needs no instruction of its own.
    pub fn is_leaf(&self, value: Value) -> bool {
        self.op(value).operands().next().is_none()
    }

    /// A number of which only the bits `ones` can be 1.
    pub fn number(&mut self, op: Op, ones: u32) -> Value {
        match ones {
            0 => self.splat(0),
            _ => self.insert(op, false, ones),
        }
    }

    pub fn mask(&mut self, op: Op) -> Value {
        self.insert(op, true, u32::MAX)
    }

    /// A mask if `like` is one, and otherwise a number.
    pub fn alike(&mut self, like: Value, op: Op, ones: u32) -> Value {
        match self.is_mask(like) {
            true => self.mask(op),
            false => self.number(op, ones),
        }
    }

    fn insert(&mut self, op: Op, is_mask: bool, ones: u32) -> Value {
        if let Some(&known) = self.known.get(&(op, is_mask)) {
            return known;
        }
        let is_uniform = match op {
            Op::Constant(all) => all == [all[0]; 16],
            Op::Broadcast(_) => true,
            Op::Binary(Kind::Permute, a, b) => self.is_uniform(a) || self.is_uniform(b),
            Op::Binary(Kind::MultiplyEven | Kind::Interleave(_), ..) => false,
            Op::Load(_) | Op::Reload(..) | Op::Gather(_) => false,
            _ => op.operands().all(|operand| self.is_uniform(operand)),
        };
        let value = Value(self.nodes.len() as u32);
        self.nodes.push(Node {
            op,
            is_mask,
            ones,
            is_uniform,
        });
        self.known.insert((op, is_mask), value);
        value
    }

    /// The constant whose elements `element` gives.
    pub fn constant(&mut self, is_mask: bool, element: impl Fn(usize) -> u32) -> Value {
        let all: Elements = std::array::from_fn(|i| element(i & (self.simd.elements() - 1)));
        let ones = all.iter().fold(0, |ones, element| ones | element);
        self.insert(Op::Constant(all), is_mask, ones)
    }

    pub fn splat(&mut self, value: u32) -> Value {
        self.insert(Op::Constant([value; 16]), false, value)
    }

    /// The mask of the elements that `is_set` accepts.
    pub fn pattern(&mut self, is_set: impl Fn(usize) -> bool) -> Value {
        self.constant(true, |i| if is_set(i) { u32::MAX } else { 0 })
    }

    /// The mask of all elements, or of none.
    pub fn truth(&mut self, is_true: bool) -> Value {
        self.pattern(|_| is_true)
    }

    pub fn elements(&self, value: Value) -> Option<Elements> {
        match self.op(value) {
            Op::Constant(all) => Some(all),
            _ => None,
        }
    }

    /// Each element of a constant whose elements are equal.
    pub fn scalar(&self, value: Value) -> Option<u32> {
        let all = self.elements(value).filter(|_| self.is_uniform(value));
        all.map(|all| all[0])
    }

    pub fn is_zero(&self, value: Value) -> bool {
        self.scalar(value) == Some(0)
    }

    pub fn is_full(&self, value: Value) -> bool {
        self.scalar(value) == Some(u32::MAX)
    }

    /// The operands of a value, if it is of this kind.
    pub fn parts(&self, kind: Kind, value: Value) -> Option<(Value, Value)> {
        match self.op(value) {
            Op::Binary(found, a, b) if found == kind => Some((a, b)),
            _ => None,
        }
    }

    /// The same, if the second operand is the same constant in all elements.
    pub fn by_scalar(&self, kind: Kind, value: Value) -> Option<(Value, u32)> {
        let (a, b) = self.parts(kind, value)?;
        Some((a, self.scalar(b)?))
    }

    /// The operands of a commutative operation in their usual order, with a constant last.
    fn sorted(&self, a: Value, b: Value) -> (Value, Value) {
        let rank = |value| (self.elements(value).is_some(), value);
        if rank(a) <= rank(b) { (a, b) } else { (b, a) }
    }

    /// The result of `each`, if both operands are constants.
    fn fold(
        &mut self,
        is_mask: bool,
        (a, b): (Value, Value),
        each: impl Fn(u32, u32) -> u32,
    ) -> Option<Value> {
        let (a, b) = (self.elements(a)?, self.elements(b)?);
        Some(self.constant(is_mask, |i| each(a[i], b[i])))
    }
}
