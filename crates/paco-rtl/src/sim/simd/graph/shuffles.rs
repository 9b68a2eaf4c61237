//! Operations that move values between the elements of a vector.

use super::{Graph, Kind, Op, Value};
use crate::sim::Simd;

impl Graph {
    /// For each element, the element of `value` that `from` names.
    pub fn permute(&mut self, value: Value, from: impl Fn(usize) -> usize) -> Value {
        let from = self.constant(false, |i| from(i) as u32);
        self.look_up(from, value)
    }

    /// For each element of `numbers`, the element of `table` that its lowest bits name.
    pub fn look_up(&mut self, numbers: Value, table: Value) -> Value {
        let len = self.simd.elements();
        if self.is_uniform(table) {
            return table;
        }
        if let Some(inner) = self.negated(table) {
            let found = self.look_up(numbers, inner);
            return self.not(found);
        }
        if let Some(from) = self.elements(numbers) {
            if let Some(all) = self.elements(table) {
                return self.constant(self.is_mask(table), |i| all[from[i] as usize % len]);
            }
            if (0..len).all(|i| from[i] as usize == i) {
                return table;
            }
            if let Some((before, inner)) = self.parts(Kind::Permute, table)
                && self.elements(before).is_some()
            {
                let both = self.look_up(numbers, before);
                return self.look_up(both, inner);
            }
        }
        match self.simd {
            Simd::Avx512 if self.is_mask(table) => {
                let flags = self.flag(table);
                let found = self.look_up(numbers, flags);
                return self.is_set(found);
            }
            Simd::Avx2
                if let Some((mask, one)) = self.gated(table)
                    && self.is_uniform(one) =>
            {
                let found = self.look_up(numbers, mask);
                return self.gate(found, one);
            }
            _ => {}
        }
        self.alike(
            table,
            Op::Binary(Kind::Permute, numbers, table),
            self.ones(table),
        )
    }

    /// See [`Kind::Interleave`].
    pub fn interleave(&mut self, picks: u8, a: Value, b: Value) -> Value {
        let ones = self.ones(a) | self.ones(b);
        self.number(Op::Binary(Kind::Interleave(picks), a, b), ones)
    }

    /// A selection by a constant mask as one operation, where both sides differ only in a constant.
    /// That is how each instance of a group takes its own element or bit of a signal.
    pub(super) fn select_by_pattern(
        &mut self,
        mask: Value,
        one: Value,
        zero: Value,
    ) -> Option<Value> {
        let pattern = self.elements(mask)?;
        if one == zero {
            return Some(one);
        }
        match (self.op(one), self.op(zero)) {
            (Op::Constant(a), Op::Constant(b)) => {
                let each = |i: usize| if pattern[i] == 0 { b[i] } else { a[i] };
                Some(self.constant(self.is_mask(one), each))
            }
            (Op::Not(a), Op::Not(b)) => {
                let inner = self.select_by_pattern(mask, a, b)?;
                Some(self.not(inner))
            }
            (Op::Select(a, b, c), Op::Select(d, e, f)) if (b, c) == (e, f) => {
                let inner = self.select_by_pattern(mask, a, d)?;
                Some(self.select(inner, b, c))
            }
            (Op::Binary(kind, a, b), Op::Binary(other, c, d))
                if kind == other && (a == c || b == d) =>
            {
                if kind == Kind::Permute && b != d {
                    return None;
                }
                let (a, b) = (
                    self.select_by_pattern(mask, a, c)?,
                    self.select_by_pattern(mask, b, d)?,
                );
                match kind {
                    Kind::Permute => Some(self.look_up(a, b)),
                    Kind::And => Some(self.and(a, b)),
                    Kind::Add => Some(self.add(a, b)),
                    Kind::Equal => Some(self.equal(a, b)),
                    Kind::Left | Kind::Right => Some(self.shift(kind, a, b)),
                    _ => None,
                }
            }
            _ => None,
        }
    }
}
