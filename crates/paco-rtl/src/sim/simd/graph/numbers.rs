//! Arithmetic and shifts.

use super::{Graph, Kind, Op, Value};

/// The bits that a number up to `most` can have, if `zeros` of its lowest are 0.
fn ones_up_to(most: u64, zeros: u32) -> u32 {
    let all = u64::MAX.checked_shr(most.leading_zeros()).unwrap_or(0);
    all as u32 & u32::MAX.checked_shl(zeros).unwrap_or(0)
}

impl Graph {
    pub fn add(&mut self, a: Value, b: Value) -> Value {
        let (a, b) = self.sorted(a, b);
        if let Some(folded) = self.fold(false, (a, b), u32::wrapping_add) {
            return folded;
        }
        let (x, y) = (self.ones(a), self.ones(b));
        if x & y == 0 {
            return self.or(a, b);
        }
        let ones = ones_up_to(u64::from(x) + u64::from(y), (x | y).trailing_zeros());
        self.number(Op::Binary(Kind::Add, a, b), ones)
    }

    pub fn subtract(&mut self, a: Value, b: Value) -> Value {
        match self.fold(false, (a, b), u32::wrapping_sub) {
            Some(folded) => folded,
            None if self.is_zero(b) => a,
            None => self.number(Op::Binary(Kind::Subtract, a, b), u32::MAX),
        }
    }

    /// The lower half of the product.
    pub fn multiply(&mut self, a: Value, b: Value) -> Value {
        let (a, b) = self.sorted(a, b);
        if let Some(folded) = self.fold(false, (a, b), u32::wrapping_mul) {
            return folded;
        }
        if let Some(factor) = self.scalar(b).filter(|factor| factor.is_power_of_two()) {
            return self.left(a, factor.ilog2());
        }
        let (x, y) = (self.ones(a), self.ones(b));
        let zeros = x.trailing_zeros() + y.trailing_zeros();
        let ones = ones_up_to(u64::from(x) * u64::from(y), zeros);
        self.number(Op::Binary(Kind::Multiply, a, b), ones)
    }

    /// The upper half of the unsigned product.
    pub fn multiply_high(&mut self, a: Value, b: Value) -> Value {
        let most = (u64::from(self.ones(a)) * u64::from(self.ones(b))) >> 32;
        if most == 0 {
            return self.splat(0);
        }
        let [odd_a, odd_b] = [a, b].map(|value| self.permute(value, |i| i | 1));
        let [even, odd] = [(a, b), (odd_a, odd_b)]
            .map(|(a, b)| self.number(Op::Binary(Kind::MultiplyEven, a, b), u32::MAX));
        let (even, is_odd) = (self.permute(even, |i| i | 1), self.pattern(|i| i % 2 == 1));
        self.number(Op::Select(is_odd, odd, even), ones_up_to(most, 0))
    }

    /// A shift by a distance for each element.
    pub fn shift(&mut self, kind: Kind, value: Value, distances: Value) -> Value {
        let each = |value: u32, by: u32| match kind {
            Kind::Left => value.checked_shl(by).unwrap_or(0),
            Kind::Right => value.checked_shr(by).unwrap_or(0),
            _ => (value.cast_signed() >> by.min(31)).cast_unsigned(),
        };
        if let Some(folded) = self.fold(false, (value, distances), each) {
            return folded;
        }
        let ones = self.ones(value);
        let ones = match self.scalar(distances) {
            Some(0) => return value,
            Some(by) => match self.shift_parts(kind, value, by) {
                Some(simpler) => return simpler,
                None => each(ones, by),
            },
            None if kind == Kind::Right => ones_up_to(ones.into(), 0),
            None => u32::MAX,
        };
        self.number(Op::Binary(kind, value, distances), ones)
    }

    /// A simpler form of a shift by one distance, if there is one.
    fn shift_parts(&mut self, kind: Kind, value: Value, by: u32) -> Option<Value> {
        if kind == Kind::SignedRight || by >= 32 {
            return None;
        }
        let distance = self.splat(by);
        if let Some((mask, one)) = self.gated(value)
            && self.scalar(one).is_some()
        {
            let one = self.shift(kind, one, distance);
            return Some(self.gate(mask, one));
        }
        if let Some((inner, before)) = self.by_scalar(kind, value) {
            let distance = self.splat(before + by);
            return Some(self.shift(kind, inner, distance));
        }
        if kind == Kind::Left {
            let inner = self.loosely(value, u32::MAX >> by);
            return (inner != value).then(|| self.left(inner, by));
        }
        if let Some((inner, before)) = self.by_scalar(Kind::Left, value)
            && self.ones(inner).leading_zeros() >= before
        {
            return Some(match before.checked_sub(by) {
                Some(rest) => self.left(inner, rest),
                None => self.right(inner, by - before),
            });
        }
        let (a, b) = self.parts(Kind::Or, value)?;
        let (needed, _) = [(a, b), (b, a)]
            .into_iter()
            .find(|&(_, low)| self.ones(low) >> by == 0)?;
        Some(self.right(needed, by))
    }

    pub fn left(&mut self, value: Value, by: u32) -> Value {
        let by = self.splat(by);
        self.shift(Kind::Left, value, by)
    }

    pub fn right(&mut self, value: Value, by: u32) -> Value {
        let by = self.splat(by);
        self.shift(Kind::Right, value, by)
    }

    /// The lowest `width` bits as a signed number.
    pub fn sign_extend(&mut self, value: Value, width: u32) -> Value {
        if self.ones(value) >> (width - 1) == 0 {
            return value;
        }
        let (top, spare) = (self.left(value, 32 - width), self.splat(32 - width));
        self.shift(Kind::SignedRight, top, spare)
    }

    /// The position of each element's lowest 1, which it must have.
    pub fn lowest(&mut self, value: Value) -> Value {
        const MANTISSA_BITS: u32 = f32::MANTISSA_DIGITS - 1;
        let zero = self.splat(0);
        let negative = self.subtract(zero, value);
        let alone = self.and(value, negative);
        let float = self.number(Op::Float(alone), u32::MAX);
        // The exponent's bias is 127, which is -1 in five bits.
        let (exponent, one) = (self.right(float, MANTISSA_BITS), self.splat(1));
        let position = self.add(exponent, one);
        self.bits(position, 31)
    }
}
