//! Verilog expressions over plain bit strings. Equal terms are shared and constants are folded,
//! since a linter objects to logic that is constant.
//!
//! An operator's operands are as wide as its result, so Verilog's context never widens one. The
//! exceptions are a product and an index, whose operands the naming step gives wires.

use std::collections::HashMap;

use crate::rtl::Shape;
use crate::rtl::netlist::{Binary, NodeId};

/// An index into [`Terms`]. A term comes after its operands.
pub(super) type TermId = usize;

#[derive(Debug, Clone, PartialEq, Eq, Hash)]
pub(super) enum Kind {
    Literal(u64),
    /// A `localparam`.
    Label(String, u64),
    /// A port, or one variable of a register.
    Variable(String),
    /// (Instance, output).
    Pin(usize, usize),
    /// A wire that the design named.
    Wire(String, TermId),
    /// (Memory, address).
    Word(usize, TermId),
    Not(TermId),
    /// Two or more operands, combined from the left.
    Chain(Binary, Vec<TermId>),
    /// (First, second, whether signed).
    Product(TermId, TermId, bool),
    /// (Operand, distance towards the top).
    Shift(TermId, i64),
    Select(TermId, TermId, TermId),
    /// (Selector, each arm's labels and value). Exactly one arm matches a selector that is known.
    Case(TermId, Vec<(Vec<String>, TermId)>),
    /// (Operand, lowest bit).
    Slice(TermId, u32),
    /// (Operand, the position of one bit).
    Bit(TermId, TermId),
    /// Lowest first.
    Concat(Vec<TermId>),
    /// One bit in every position.
    Repeat(TermId),
    Reduce(Binary, TermId),
}

impl Kind {
    pub fn operands(&self) -> Vec<TermId> {
        match *self {
            Kind::Literal(_) | Kind::Label(..) | Kind::Variable(_) | Kind::Pin(..) => vec![],
            Kind::Wire(_, a)
            | Kind::Word(_, a)
            | Kind::Not(a)
            | Kind::Shift(a, _)
            | Kind::Slice(a, _)
            | Kind::Repeat(a)
            | Kind::Reduce(_, a) => vec![a],
            Kind::Product(a, b, _) | Kind::Bit(a, b) => vec![a, b],
            Kind::Select(a, b, c) => vec![a, b, c],
            Kind::Case(a, ref arms) => arms.iter().map(|arm| arm.1).chain([a]).collect(),
            Kind::Chain(_, ref all) | Kind::Concat(ref all) => all.clone(),
        }
    }
}

/// The node that a term was made for, and the element if that node has several variables.
pub(super) type Origin = (NodeId, Option<u32>);

pub(super) struct Term {
    pub kind: Kind,
    pub width: u32,
    pub origin: Origin,
}

#[derive(Default)]
pub(super) struct Terms {
    pub all: Vec<Term>,
    /// The origin of the terms that are made next.
    pub origin: Origin,
    known: HashMap<(Kind, u32), TermId>,
}

fn ones(width: u32) -> u64 {
    Shape::from(width).mask()
}

impl Terms {
    /// A term that is not shared with its equals.
    pub fn fresh(&mut self, kind: Kind, width: u32) -> TermId {
        let origin = self.origin;
        self.all.push(Term {
            kind,
            width,
            origin,
        });
        self.all.len() - 1
    }

    pub fn shared(&mut self, kind: Kind, width: u32) -> TermId {
        let key = (kind, width);
        if let Some(&id) = self.known.get(&key) {
            return id;
        }
        let id = self.fresh(key.0.clone(), width);
        self.known.insert(key, id);
        id
    }

    pub fn width(&self, id: TermId) -> u32 {
        self.all[id].width
    }

    /// The value of a constant term.
    pub fn value(&self, id: TermId) -> Option<u64> {
        match self.all[id].kind {
            Kind::Literal(value) | Kind::Label(_, value) => Some(value),
            Kind::Wire(_, inner) => self.value(inner),
            _ => None,
        }
    }

    /// A constant of at most 64 bits.
    pub fn literal(&mut self, value: u64, width: u32) -> TermId {
        self.shared(Kind::Literal(value & ones(width)), width)
    }

    pub fn zeros(&mut self, width: u32) -> TermId {
        let zero = self.literal(0, 1);
        self.repeat(zero, width)
    }

    pub fn repeat(&mut self, bit: TermId, width: u32) -> TermId {
        match self.value(bit) {
            _ if width == 1 => bit,
            Some(value) if width <= 64 => self.literal(value.wrapping_neg(), width),
            _ => self.shared(Kind::Repeat(bit), width),
        }
    }

    pub fn not(&mut self, a: TermId) -> TermId {
        match (self.value(a), &self.all[a].kind) {
            (Some(value), _) => self.literal(!value, self.width(a)),
            (_, &Kind::Not(inner)) => inner,
            _ => self.shared(Kind::Not(a), self.width(a)),
        }
    }

    pub fn binary(&mut self, kind: Binary, a: TermId, b: TermId) -> TermId {
        use Binary::{Add, And, Equal, Less, Or, Subtract, Xor};
        let full = Some(ones(self.width(a)));
        let width = match kind {
            Equal | Less => 1,
            _ => self.width(a),
        };
        match (kind, self.value(a), self.value(b)) {
            (_, Some(x), Some(y)) => {
                let value = match kind {
                    And => x & y,
                    Or => x | y,
                    Xor => x ^ y,
                    Add => x.wrapping_add(y),
                    Subtract => x.wrapping_sub(y),
                    Equal => u64::from(x == y),
                    Less => u64::from(x < y),
                };
                self.literal(value, width)
            }
            (And | Or, ..) if a == b => a,
            (Equal, ..) if a == b => self.literal(1, 1),
            (Xor | Subtract | Less, ..) if a == b => self.zeros(width),
            (Less, x, y) if x == full || y == Some(0) => self.zeros(1),
            (And, x, y) if x == Some(0) || y == full => a,
            (And, x, y) if y == Some(0) || x == full => b,
            (Or, x, _) if x == full => a,
            (Or, _, y) if y == full => b,
            (Or | Xor | Add | Subtract, _, Some(0)) => a,
            (Or | Xor | Add, Some(0), _) => b,
            (Equal, ..) if self.all[b].kind == Kind::Literal(1) && full == Some(1) => a,
            (Equal, ..) if self.all[b].kind == Kind::Literal(0) && full == Some(1) => self.not(a),
            _ => self.shared(Kind::Chain(kind, vec![a, b]), width),
        }
    }

    /// All of `operands` combined by an associative operator.
    pub fn combine(&mut self, kind: Binary, operands: &[TermId]) -> TermId {
        let constant = operands.iter().any(|&id| self.value(id).is_some());
        match *operands {
            [only] => only,
            // Not every tool balances a chain of adders by itself.
            _ if kind == Binary::Add || constant || operands.len() == 2 => {
                let (low, high) = operands.split_at(operands.len().div_ceil(2));
                let (low, high) = (self.combine(kind, low), self.combine(kind, high));
                self.binary(kind, low, high)
            }
            _ => self.shared(Kind::Chain(kind, operands.into()), self.width(operands[0])),
        }
    }

    /// The bits of `a` combined into one.
    pub fn reduce(&mut self, kind: Binary, a: TermId) -> TermId {
        let Some(value) = self.value(a) else {
            return match self.width(a) {
                1 => a,
                _ => self.shared(Kind::Reduce(kind, a), 1),
            };
        };
        let bit = match kind {
            Binary::And => value == ones(self.width(a)),
            Binary::Or => value != 0,
            _ => value.count_ones() % 2 == 1,
        };
        self.literal(bit.into(), 1)
    }

    pub fn product(&mut self, a: TermId, b: TermId, signed: bool) -> TermId {
        let width = self.width(a) + self.width(b);
        let extended = |id| {
            let spare = if signed { 64 - self.width(id) } else { 0 };
            Some((self.value(id)? << spare).cast_signed() >> spare)
        };
        match (extended(a), extended(b)) {
            (Some(x), Some(y)) => self.literal(x.wrapping_mul(y).cast_unsigned(), width),
            (Some(0), _) | (_, Some(0)) => self.zeros(width),
            (Some(_), None) => self.product(b, a, signed),
            (_, Some(factor @ 1..)) if factor.count_ones() == 1 => {
                let low = factor.ilog2();
                let extended = self.extend(a, width - low, signed);
                let zeros = (low > 0).then(|| self.zeros(low));
                self.concat(zeros.into_iter().chain([extended]).collect())
            }
            _ => self.shared(Kind::Product(a, b, signed), width),
        }
    }

    /// `a` made wider, with copies of its sign or with zeros.
    pub fn extend(&mut self, a: TermId, width: u32, signed: bool) -> TermId {
        let fill = match signed {
            true => self.slice(a, self.width(a) - 1, 1),
            false => self.zeros(1),
        };
        let fill = self.repeat(fill, width - self.width(a));
        self.concat(vec![a, fill])
    }

    pub fn shift(&mut self, a: TermId, distance: i64) -> TermId {
        match self.value(a) {
            Some(value) if distance < 0 => self.literal(value >> -distance, self.width(a)),
            Some(value) => self.literal(value << distance, self.width(a)),
            None => self.shared(Kind::Shift(a, distance), self.width(a)),
        }
    }

    pub fn select(&mut self, condition: TermId, one: TermId, zero: TermId) -> TermId {
        match self.value(condition) {
            Some(0) => zero,
            Some(_) => one,
            None if one == zero => one,
            None if self.width(one) == 1 && self.all[one].kind == Kind::Literal(1) => {
                self.binary(Binary::Or, condition, zero)
            }
            None if self.width(one) == 1 && self.all[zero].kind == Kind::Literal(0) => {
                self.binary(Binary::And, condition, one)
            }
            None => self.shared(Kind::Select(condition, one, zero), self.width(one)),
        }
    }

    /// Verilog can only slice a variable, so a slice is taken from the pieces of mere wiring.
    pub fn slice(&mut self, a: TermId, low: u32, width: u32) -> TermId {
        if width == self.width(a) {
            return a;
        }
        if let Some(value) = self.value(a) {
            return self.literal(value >> low, width);
        }
        let pieces = match self.all[a].kind {
            Kind::Slice(inner, base) => return self.slice(inner, base + low, width),
            Kind::Repeat(bit) => return self.repeat(bit, width),
            Kind::Concat(ref pieces) => pieces.clone(),
            Kind::Shift(inner, distance) => {
                let gap = distance.unsigned_abs() as u32;
                let (zeros, kept) = (self.zeros(gap), self.width(a) - gap);
                match distance {
                    0.. => vec![zeros, self.slice(inner, 0, kept)],
                    _ => vec![self.slice(inner, gap, kept), zeros],
                }
            }
            _ => return self.shared(Kind::Slice(a, low), width),
        };
        let (mut start, mut inside) = (0, Vec::new());
        for piece in pieces {
            let end = start + self.width(piece);
            let (from, to) = (low.max(start), end.min(low + width));
            if from < to {
                inside.push(self.slice(piece, from - start, to - from));
            }
            start = end;
        }
        self.concat(inside)
    }

    /// `pieces` side by side, lowest first.
    pub fn concat(&mut self, pieces: Vec<TermId>) -> TermId {
        let flat = pieces.into_iter().flat_map(|id| match &self.all[id].kind {
            Kind::Concat(inner) => inner.clone(),
            _ => vec![id],
        });
        let mut merged: Vec<TermId> = Vec::new();
        for piece in flat.collect::<Vec<_>>() {
            match merged.last().and_then(|&low| self.merge(low, piece)) {
                Some(both) => *merged.last_mut().expect("it was just merged") = both,
                None => merged.push(piece),
            }
        }
        match merged[..] {
            [only] => only,
            _ => {
                let width = merged.iter().map(|&id| self.width(id)).sum();
                self.shared(Kind::Concat(merged), width)
            }
        }
    }

    /// Two neighbours in a concatenation as one term, if there is one.
    fn merge(&mut self, low: TermId, high: TermId) -> Option<TermId> {
        let (gap, width) = (self.width(low), self.width(low) + self.width(high));
        let repeated = |id: TermId| match self.all[id].kind {
            Kind::Repeat(bit) => Some(bit),
            _ => (self.width(id) == 1).then_some(id),
        };
        match (&self.all[low].kind, &self.all[high].kind) {
            (&Kind::Literal(x), &Kind::Literal(y)) if width <= 64 => {
                Some(self.literal(y << gap | x, width))
            }
            (&Kind::Slice(a, from), &Kind::Slice(b, next)) if a == b && next == from + gap => {
                Some(self.slice(a, from, width))
            }
            _ => {
                let bit = repeated(low).filter(|&bit| repeated(high) == Some(bit))?;
                Some(self.repeat(bit, width))
            }
        }
    }
}
