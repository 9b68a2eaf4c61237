//! Bitwise operations, comparisons and selections.

use super::{Graph, Kind, Op, Value};
use crate::sim::Simd;

impl Graph {
    pub fn not(&mut self, mask: Value) -> Value {
        match self.op(mask) {
            Op::Not(inner) => inner,
            Op::Constant(all) => self.constant(true, |i| !all[i]),
            _ => self.mask(Op::Not(mask)),
        }
    }

    /// The mask that `value` is the complement of.
    pub fn negated(&self, value: Value) -> Option<Value> {
        match self.op(value) {
            Op::Not(inner) => Some(inner),
            _ => None,
        }
    }

    fn are_opposite(&self, a: Value, b: Value) -> bool {
        self.negated(a) == Some(b) || self.negated(b) == Some(a)
    }

    /// The mask and the elements of a value that is zero outside a mask.
    pub fn gated(&self, value: Value) -> Option<(Value, Value)> {
        match self.op(value) {
            Op::Select(mask, one, zero) if self.is_zero(zero) => Some((mask, one)),
            _ => None,
        }
    }

    /// The mask of a number that is 1 in its elements and 0 elsewhere.
    fn flag_of(&self, value: Value) -> Option<Value> {
        let (mask, one) = self.gated(value)?;
        (self.scalar(one) == Some(1)).then_some(mask)
    }

    /// Whether `part` is `whole`, or one of the operands that `kind` has combined into it.
    fn is_part(&self, kind: Kind, part: Value, whole: Value) -> bool {
        let parts = self.parts(kind, whole);
        part == whole || parts.is_some_and(|(a, b)| part == a || part == b)
    }

    pub fn and(&mut self, a: Value, b: Value) -> Value {
        let (a, b) = self.sorted(a, b);
        if let Some(folded) = self.fold(self.is_mask(a), (a, b), |a, b| a & b) {
            return folded;
        }
        if self.is_zero(b) || self.is_part(Kind::And, a, b) {
            return b;
        }
        if self.is_part(Kind::And, b, a) {
            return a;
        }
        if self.are_opposite(a, b) {
            return self.truth(false);
        }
        if let Some(kept) = self.scalar(b) {
            if self.ones(a) & !kept == 0 {
                return a;
            }
            if let Some(simpler) = self.keep(a, kept) {
                return simpler;
            }
        }
        if let (Some(a), Some(b)) = (self.negated(a), self.negated(b)) {
            let either = self.or(a, b);
            return self.not(either);
        }
        self.alike(a, Op::Binary(Kind::And, a, b), self.ones(a) & self.ones(b))
    }

    /// A simpler form of the bits `kept` of a number, if there is one.
    fn keep(&mut self, value: Value, kept: u32) -> Option<Value> {
        if let Some((inner, before)) = self.by_scalar(Kind::And, value) {
            return Some(self.bits(inner, before & kept));
        }
        if let Some((mask, one)) = self.gated(value)
            && let Some(one) = self.scalar(one)
        {
            let one = self.splat(one & kept);
            return Some(self.gate(mask, one));
        }
        let (a, b) = self.parts(Kind::Or, value)?;
        let needed = [(a, b), (b, a)].into_iter();
        let (needed, _) = needed
            .into_iter()
            .find(|&(_, other)| self.ones(other) & kept == 0)?;
        Some(self.bits(needed, kept))
    }

    /// The bits `kept` of a number.
    pub fn bits(&mut self, value: Value, kept: u32) -> Value {
        let kept = self.splat(kept);
        self.and(value, kept)
    }

    /// A number that has the bits `kept` of `value`, and anything in the others.
    pub fn loosely(&self, value: Value, kept: u32) -> Value {
        match self.by_scalar(Kind::And, value) {
            Some((inner, before)) if kept & !before == 0 => inner,
            _ => value,
        }
    }

    pub fn or(&mut self, a: Value, b: Value) -> Value {
        let (a, b) = self.sorted(a, b);
        if let Some(folded) = self.fold(self.is_mask(a), (a, b), |a, b| a | b) {
            return folded;
        }
        if self.is_zero(b) || self.is_part(Kind::Or, b, a) {
            return a;
        }
        if self.is_full(b) || self.is_part(Kind::Or, a, b) {
            return b;
        }
        if self.are_opposite(a, b) {
            return self.truth(true);
        }
        // Both instruction sets have and-not, and most users of a mask take its complement too.
        if self.negated(a).or(self.negated(b)).is_some() {
            let (a, b) = (self.not(a), self.not(b));
            let neither = self.and(a, b);
            return self.not(neither);
        }
        self.alike(a, Op::Binary(Kind::Or, a, b), self.ones(a) | self.ones(b))
    }

    pub fn xor(&mut self, a: Value, b: Value) -> Value {
        let (a, b) = self.sorted(a, b);
        if let Some(folded) = self.fold(self.is_mask(a), (a, b), |a, b| a ^ b) {
            return folded;
        }
        if self.is_zero(b) {
            return a;
        }
        if self.is_mask(a) && self.is_full(b) {
            return self.not(a);
        }
        for (a, b) in [(a, b), (b, a)] {
            if let Some(a) = self.negated(a) {
                let differs = self.xor(a, b);
                return self.not(differs);
            }
        }
        self.alike(a, Op::Binary(Kind::Xor, a, b), self.ones(a) | self.ones(b))
    }

    pub fn equal(&mut self, a: Value, b: Value) -> Value {
        let (a, b) = self.sorted(a, b);
        let each = |a, b| if a == b { u32::MAX } else { 0 };
        if let Some(folded) = self.fold(true, (a, b), each) {
            return folded;
        }
        if a == b {
            return self.truth(true);
        }
        if let (Some(a), Some(b)) = (self.flag_of(a), self.flag_of(b)) {
            let differs = self.xor(a, b);
            return self.not(differs);
        }
        match self.scalar(b) {
            Some(0) => self.is_empty(a),
            Some(wanted) if wanted & !self.ones(a) != 0 => self.truth(false),
            Some(wanted) if wanted == self.ones(a) && wanted.is_power_of_two() => self.is_set(a),
            _ => self.mask(Op::Binary(Kind::Equal, a, b)),
        }
    }

    /// The mask of a number's elements that are not zero.
    pub fn is_set(&mut self, value: Value) -> Value {
        let is_empty = self.is_empty(value);
        self.not(is_empty)
    }

    fn is_empty(&mut self, value: Value) -> Value {
        if let Some(all) = self.elements(value) {
            return self.pattern(|i| all[i] == 0);
        }
        if let Some((mask, one)) = self.gated(value)
            && self.scalar(one).is_some()
        {
            return self.not(mask);
        }
        // A shift changes nothing about which bits are tested.
        let (inner, kept) = self
            .by_scalar(Kind::And, value)
            .unwrap_or((value, u32::MAX));
        let unshifted = (self
            .by_scalar(Kind::Right, inner)
            .map(|(all, by)| (all, kept << by)))
        .or(self
            .by_scalar(Kind::Left, inner)
            .map(|(all, by)| (all, kept >> by)));
        if let Some((all, kept)) = unshifted {
            let tested = self.bits(all, kept);
            return self.is_empty(tested);
        }
        let zero = self.splat(0);
        self.mask(Op::Binary(Kind::Equal, value, zero))
    }

    /// The mask of the elements in which `a` is less than `b`, both unsigned.
    pub fn less(&mut self, mut a: Value, mut b: Value) -> Value {
        let each = |a, b| if a < b { u32::MAX } else { 0 };
        if let Some(folded) = self.fold(true, (a, b), each) {
            return folded;
        }
        if a == b || self.scalar(a).is_some_and(|a| a >= self.ones(b)) || self.is_zero(b) {
            return self.truth(false);
        }
        if self.scalar(b).is_some_and(|b| b > self.ones(a)) {
            return self.truth(true);
        }
        if self.simd == Simd::Avx2 && (self.ones(a) | self.ones(b)) >> 31 != 0 {
            let sign = self.splat(1 << 31);
            (a, b) = (self.xor(a, sign), self.xor(b, sign));
        }
        self.mask(Op::Binary(Kind::Less, a, b))
    }

    /// `value` in the elements of `mask`, and zero elsewhere.
    pub fn gate(&mut self, mask: Value, value: Value) -> Value {
        let zero = self.constant(self.is_mask(value), |_| 0);
        self.select(mask, value, zero)
    }

    /// A mask as the numbers 1 and 0.
    pub fn flag(&mut self, mask: Value) -> Value {
        let one = self.splat(1);
        self.gate(mask, one)
    }

    pub fn select(&mut self, mask: Value, one: Value, zero: Value) -> Value {
        if one == zero || self.is_full(mask) {
            return one;
        }
        if self.is_zero(mask) {
            return zero;
        }
        if let Some(simpler) = self.select_by_pattern(mask, one, zero) {
            return simpler;
        }
        if self.is_mask(one) {
            return self.select_masks(mask, one, zero);
        }
        let as_mask = |graph: &mut Self, value| match graph.scalar(value) {
            Some(bit @ (0 | 1)) => Some(graph.truth(bit == 1)),
            _ => graph.flag_of(value),
        };
        let is_flag = self.scalar(one) == Some(1) && self.is_zero(zero);
        if !is_flag && let (Some(one), Some(zero)) = (as_mask(self, one), as_mask(self, zero)) {
            let chosen = self.select(mask, one, zero);
            return self.flag(chosen);
        }
        // Zero stays last, where the rules above look for it.
        if self.is_zero(one) {
            let mask = self.not(mask);
            return self.select(mask, zero, one);
        }
        if let Some(inner) = self.negated(mask).filter(|_| !self.is_zero(zero)) {
            return self.select(inner, zero, one);
        }
        match (self.op(one), self.op(zero)) {
            (Op::Select(same, one, _), _) if same == mask => self.select(mask, one, zero),
            (_, Op::Select(same, _, zero)) if same == mask => self.select(mask, one, zero),
            _ => self.number(
                Op::Select(mask, one, zero),
                self.ones(one) | self.ones(zero),
            ),
        }
    }

    fn select_masks(&mut self, mask: Value, one: Value, zero: Value) -> Value {
        let other = self.not(mask);
        if self.is_full(one) {
            return self.or(mask, zero);
        }
        if self.is_full(zero) {
            return self.or(other, one);
        }
        if self.simd == Simd::Avx512 || self.is_zero(one) || self.is_zero(zero) {
            let (one, zero) = (self.and(mask, one), self.and(other, zero));
            return self.or(one, zero);
        }
        match self.negated(mask) {
            Some(inner) => self.mask(Op::Select(inner, zero, one)),
            None => self.mask(Op::Select(mask, one, zero)),
        }
    }
}
