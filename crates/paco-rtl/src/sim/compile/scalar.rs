//! Code for single elements, each in a 64-bit register.

use cranelift_codegen::ir::condcodes::{CondCode, IntCC};
use cranelift_codegen::ir::types::{I32, I64};
use cranelift_codegen::ir::{InstBuilder, Type, Value};

use super::emitter::{Emitter, Target};
use super::value::{Address, Form, Scalar};
use crate::rtl::Shape;
use crate::rtl::netlist::{Binary, NodeId, Op, Shift};
use crate::sim::layout::{ROW, lane_bytes, value_bytes};

fn scalar(value: Value, bits: u32) -> Scalar {
    Scalar {
        value,
        bits: bits.min(64),
    }
}

/// An operation other than a comparison, on scalars or on chunks of vectors.
pub(super) fn arithmetic(e: &mut Emitter, kind: Binary, a: Value, b: Value) -> Value {
    match kind {
        Binary::And => e.ins().band(a, b),
        Binary::Or => e.ins().bor(a, b),
        Binary::Xor => e.ins().bxor(a, b),
        Binary::Add => e.ins().iadd(a, b),
        Binary::Subtract => e.ins().isub(a, b),
        Binary::Equal | Binary::Less => unreachable!("comparisons are made apart"),
    }
}

/// The bits of [`arithmetic`]'s result that can be 1, from those of its operands.
pub(super) fn result_bits(kind: Binary, a: u32, b: u32) -> u32 {
    match kind {
        Binary::And => a.min(b),
        Binary::Add => a.max(b) + 1,
        Binary::Subtract => 64,
        _ => a.max(b),
    }
}

impl Emitter<'_, '_> {
    /// An element of `node`, with zeros above its width.
    pub fn element(&mut self, node: NodeId, element: usize) -> Value {
        self.clean(node, element).value
    }

    fn clean(&mut self, node: NodeId, element: usize) -> Scalar {
        let raw = self.raw(node, element);
        self.cut(raw, self.design.shape(node).width)
    }

    fn cut(&mut self, raw: Scalar, width: u32) -> Scalar {
        if raw.bits <= width {
            return raw;
        }
        let value = match Type::int(width as u16) {
            Some(narrow) => {
                let low = self.ins().ireduce(narrow, raw.value);
                self.ins().uextend(I64, low)
            }
            None => self
                .ins()
                .band_imm_u(raw.value, Shape::from(width).mask() as i64),
        };
        scalar(value, width)
    }

    /// An element of `node`, with anything above its width.
    pub fn raw(&mut self, node: NodeId, element: usize) -> Scalar {
        let node = self.through(node);
        if let Op::Constant(values) = self.design.op(node) {
            let value = values[element];
            return scalar(self.number(value), 64 - value.leading_zeros());
        }
        if let Some(known) = self.scalars.get((node, Some(element))) {
            return known;
        }
        let value = match self.locate(node) {
            Some(address) => self.load_element(address, self.design.shape(node).width, element),
            None if self.is_vectorised(node) => {
                let vector = self.native(node, 1, Form::Raw);
                self.extract(&vector, element)
            }
            None => self.compute(node, element),
        };
        if matches!(self.design.op(node), Op::Register(_) | Op::Input(_)) {
            self.reloadable.push((node, Some(element)));
        }
        self.scalars.insert((node, Some(element)), value);
        value
    }

    /// A value that is not zero when a one-bit element is 1; or, if the flag is false, when it is 0.
    pub fn condition(&mut self, node: NodeId, element: usize) -> (Value, bool) {
        match *self.design.op(node) {
            Op::Not(inner) => {
                let (value, sense) = self.condition(inner, element);
                (value, !sense)
            }
            // The comparison itself, which a branch or a selection then absorbs.
            Op::Binary(kind @ (Binary::Equal | Binary::Less), a, b)
                if self.is_pending(node, element) =>
            {
                (self.relation(kind, true, a, b, element), true)
            }
            _ => (self.element(node, element), true),
        }
    }

    /// Whether an element is still to be computed as a scalar, so that its user may absorb it.
    pub fn is_pending(&self, node: NodeId, element: usize) -> bool {
        !self.is_vectorised(node) && self.scalars.get((node, Some(element))).is_none()
    }

    /// Whether the truth of a comparison is `sense`.
    fn relation(&mut self, kind: Binary, sense: bool, a: NodeId, b: NodeId, i: usize) -> Value {
        let (a, b) = (self.element(a, i), self.element(b, i));
        let relation = match kind {
            Binary::Equal => IntCC::Equal,
            _ => IntCC::UnsignedLessThan,
        };
        let relation = if sense {
            relation
        } else {
            relation.complement()
        };
        self.ins().icmp(relation, a, b)
    }

    fn not(&mut self, node: NodeId, i: usize) -> Scalar {
        if let Op::Binary(kind @ (Binary::Equal | Binary::Less), a, b) = *self.design.op(node)
            && self.is_pending(node, i)
        {
            let fails = self.relation(kind, false, a, b, i);
            return self.truth(fails);
        }
        let (a, shape) = (self.raw(node, i), self.design.shape(node));
        let flipped = self.ins().bxor_imm_u(a.value, shape.mask() as i64);
        scalar(flipped, a.bits.max(shape.width))
    }

    /// One instruction takes a complement too.
    fn and(&mut self, a: NodeId, b: NodeId, i: usize) -> Scalar {
        for (kept, other) in [(a, b), (b, a)] {
            if let Op::Not(removed) = *self.design.op(other)
                && self.is_pending(other, i)
            {
                let (kept, removed) = (self.raw(kept, i), self.raw(removed, i));
                return scalar(self.ins().band_not(kept.value, removed.value), kept.bits);
            }
        }
        let (a, b) = (self.raw(a, i), self.raw(b, i));
        self.binary(Binary::And, a, b)
    }

    fn select(&mut self, condition: NodeId, one: NodeId, zero: NodeId, i: usize) -> Scalar {
        let (one, zero) = (self.raw(one, i), self.raw(zero, i));
        let element = i.min(self.design.shape(condition).len as usize - 1);
        let (condition, sense) = self.condition(condition, element);
        let (a, b) = if sense { (one, zero) } else { (zero, one) };
        // One multiplication by 0 or 1 replaces a zero, a test and a conditional move.
        let is_number = self.code.func.dfg.value_type(condition) == I64;
        let value = match b.bits {
            0 if is_number => self.ins().imul(a.value, condition),
            _ => self.ins().select(condition, a.value, b.value),
        };
        scalar(value, a.bits.max(b.bits))
    }

    fn compute(&mut self, node: NodeId, i: usize) -> Scalar {
        let design = self.design;
        let Shape { width, .. } = design.shape(node);
        match *design.op(node) {
            _ if self.is_in_batch(node) => self.load_from_batch(node, i),
            Op::Constant(_) | Op::Input(_) | Op::Register(_) | Op::Output(..) => {
                unreachable!("constants and stored values are not computed")
            }
            Op::Read(memory, index) => {
                self.note_read(Target::Memory(memory));
                let address = self.word_address(memory, index, i);
                self.load_element(address, width, 0)
            }
            Op::Not(a) => self.not(a, i),
            Op::Binary(Binary::And, a, b) => self.and(a, b, i),
            Op::Binary(kind @ (Binary::Equal | Binary::Less), a, b) => {
                let holds = self.relation(kind, true, a, b, i);
                self.truth(holds)
            }
            Op::Binary(kind, a, b) => {
                let (a, b) = (self.raw(a, i), self.raw(b, i));
                self.binary(kind, a, b)
            }
            Op::Multiply(a, b, signed) => {
                let [a, b] = [a, b].map(|operand| self.extended(operand, i, signed));
                scalar(self.ins().imul(a.value, b.value), a.bits + b.bits)
            }
            Op::Shift(Shift::Left, a, distance) => {
                let a = self.raw(a, i);
                self.shift_left(a, distance)
            }
            Op::Shift(Shift::Right, a, distance) => {
                let a = self.clean(a, i);
                self.shift_right(a, distance)
            }
            Op::Shift(Shift::RotateLeft, a, distance) => {
                let a = self.clean(a, i);
                if width == 64 {
                    return scalar(self.ins().rotl_imm_u(a.value, i64::from(distance)), 64);
                }
                if width == 32 {
                    let word = self.ins().ireduce(I32, a.value);
                    let rotated = self.ins().rotl_imm_u(word, i64::from(distance));
                    return scalar(self.ins().uextend(I64, rotated), 32);
                }
                let high = self.shift_left(a, distance);
                let low = self.shift_right(a, width - distance);
                self.binary(Binary::Or, high, low)
            }
            Op::Select(condition, one, zero) => self.select(condition, one, zero, i),
            Op::Bits(a, low) => {
                let a = self.raw(a, i);
                self.shift_right(a, low)
            }
            Op::Extend(a, signed) => self.extended(a, i, signed),
            Op::Concat(high, low) => {
                let (top, bottom) = (self.raw(high, i), self.clean(low, i));
                let top = self.shift_left(top, design.shape(low).width);
                // Unlike an or, a sum can absorb a short shift.
                let both = self.ins().iadd(bottom.value, top.value);
                scalar(both, top.bits.max(bottom.bits))
            }
            Op::Pick(ref elements) => match elements[i] {
                Some((source, element)) => self.raw(source, element as usize),
                None => scalar(self.number(0), 0),
            },
            Op::Index(table, index) => self.index(table, index, i),
            Op::Reshape(a) => {
                let all = self.packed(a);
                self.shift_right(all, i as u32 * width)
            }
            Op::Reduce(kind, a) => self.reduce(kind, a),
            Op::First(a) => {
                let (all, last) = (self.packed(a), design.shape(a).len - 1);
                let stopped = self.ins().bor_imm_u(all.value, 1 << last);
                scalar(self.ins().ctz(stopped), width)
            }
        }
    }

    fn binary(&mut self, kind: Binary, a: Scalar, b: Scalar) -> Scalar {
        scalar(
            arithmetic(self, kind, a.value, b.value),
            result_bits(kind, a.bits, b.bits),
        )
    }

    /// A comparison as a number.
    fn truth(&mut self, holds: Value) -> Scalar {
        scalar(self.ins().uextend(I64, holds), 1)
    }

    fn shift_left(&mut self, a: Scalar, distance: u32) -> Scalar {
        match distance {
            0 => a,
            _ => scalar(
                self.ins().ishl_imm_u(a.value, i64::from(distance)),
                a.bits + distance,
            ),
        }
    }

    fn shift_right(&mut self, a: Scalar, distance: u32) -> Scalar {
        let bits = a.bits.saturating_sub(distance);
        match distance {
            0 => a,
            _ => scalar(self.ins().ushr_imm_u(a.value, i64::from(distance)), bits),
        }
    }

    /// An element as a 64-bit number.
    fn extended(&mut self, node: NodeId, element: usize, signed: bool) -> Scalar {
        if !signed {
            return self.clean(node, element);
        }
        let (raw, spare) = (self.raw(node, element), 64 - self.design.shape(node).width);
        let top = self.shift_left(raw, spare);
        scalar(self.ins().sshr_imm_u(top.value, i64::from(spare)), 64)
    }

    /// All of a node's bits, at most 64, with anything above them.
    pub fn packed(&mut self, node: NodeId) -> Scalar {
        let node = self.through(node);
        let shape = self.design.shape(node);
        if let Some(known) = self.scalars.get((node, None)) {
            return known;
        }
        let all = match *self.design.op(node) {
            _ if shape.len == 1 => self.raw(node, 0),
            Op::Reshape(inner) => self.packed(inner),
            _ if shape.width == 1 && self.lies_in_vectors(node) => {
                let mask = self.vector(node, 1, Form::Mask);
                self.high_bits(&mask)
            }
            _ => (1..shape.len).fold(self.clean(node, 0), |all, position| {
                let element = self.clean(node, position as usize);
                let element = self.shift_left(element, position * shape.width);
                self.binary(Binary::Or, all, element)
            }),
        };
        self.scalars.insert((node, None), all);
        all
    }

    /// Whether a vector is better taken whole than by its elements, which may be scalars anyway.
    fn lies_in_vectors(&self, node: NodeId) -> bool {
        let is_vector = |&(source, _): &(NodeId, u32)| self.design.shape(source).len > 1;
        self.use_vectors
            && match self.design.op(node) {
                Op::Pick(elements) => elements.iter().flatten().any(is_vector),
                _ => true,
            }
    }

    fn reduce(&mut self, kind: Binary, node: NodeId) -> Scalar {
        let shape = self.design.shape(node);
        if self.lies_in_vectors(node) {
            if shape.width > 1 || shape.len > 64 {
                return self.reduce_lanes(kind, node);
            }
            let all = self.packed(node);
            let all = self.cut(all, shape.len).value;
            let (relation, value) = match kind {
                Binary::Or => (IntCC::NotEqual, 0),
                Binary::And => (IntCC::Equal, Shape::from(shape.len).mask()),
                _ => return scalar(self.ins().popcnt(all), 7),
            };
            let value = self.number(value);
            let holds = self.ins().icmp(relation, all, value);
            return self.truth(holds);
        }
        (1..shape.len as usize).fold(self.raw(node, 0), |all, position| {
            let element = self.raw(node, position);
            self.binary(kind, all, element)
        })
    }

    fn index(&mut self, table: NodeId, index: NodeId, element: usize) -> Scalar {
        let table = self.through(table);
        let (shape, index) = (self.design.shape(table), self.clean(index, element));
        let stored = match self.layout.tables.contains_key(&table) {
            true => shape.len.next_power_of_two(),
            false => shape.len,
        };
        let checked = index.bits > stored.ilog2();
        let inside = checked.then(|| {
            let limit = i64::from(shape.len);
            self.ins()
                .icmp_imm_u(IntCC::UnsignedLessThan, index.value, limit)
        });
        let or_zero = |this: &mut Self, value| match inside {
            Some(inside) => {
                let zero = this.number(0);
                this.ins().select(inside, value, zero)
            }
            None => value,
        };
        let found = if let Op::Reshape(_) = self.design.op(table) {
            let all = self.packed(table);
            let distance = self.scale(index.value, shape.width as usize);
            scalar(self.ins().ushr(all.value, distance), all.bits)
        } else {
            let (start, index) = (self.materialise(table), or_zero(self, index.value));
            let mut distance = self.scale(index, lane_bytes(shape.width));
            if start.pitch != ROW && value_bytes(shape) > ROW {
                let row = self.ins().ushr_imm_u(distance, i64::from(ROW.ilog2()));
                let gaps = self.scale(row, start.pitch - ROW);
                distance = self.ins().iadd(distance, gaps);
            }
            let base = self.ins().iadd(start.base, distance);
            self.load_element(Address { base, ..start }, shape.width, 0)
        };
        scalar(or_zero(self, found.value), found.bits)
    }
}
