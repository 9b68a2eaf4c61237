//! Numbers of up to 64 bits, as two vectors.

use crate::rtl::Shape;
use crate::rtl::netlist::Binary;
use crate::sim::simd::graph::{Graph, Kind, Value};

/// The lower and the upper 32 bits. In a narrow number the upper are the constant 0, which the
/// graph's rules remove from every operation.
#[derive(Debug, Clone, Copy)]
pub(super) struct Limbs(pub [Value; 2]);

/// The bits of each limb in a number of this width.
pub(super) fn limb_masks(width: u32) -> [u32; 2] {
    let mask = Shape::from(width).mask();
    [mask as u32, (mask >> 32) as u32]
}

impl Limbs {
    pub fn constant(g: &mut Graph, value: u64) -> Self {
        Self([value as u32, (value >> 32) as u32].map(|limb| g.splat(limb)))
    }

    pub fn narrow(g: &mut Graph, low: Value) -> Self {
        Self([low, g.splat(0)])
    }

    /// The number 1 in the elements of a mask, and 0 elsewhere.
    pub fn flag(g: &mut Graph, mask: Value) -> Self {
        let flag = g.flag(mask);
        Self::narrow(g, flag)
    }

    /// The number of this width whose limbs `limb` gives.
    pub fn of_width(
        g: &mut Graph,
        width: u32,
        mut limb: impl FnMut(&mut Graph, usize) -> Value,
    ) -> Self {
        let low = limb(g, 0);
        Self([low, if width > 32 { limb(g, 1) } else { g.splat(0) }])
    }

    pub fn low(self) -> Value {
        self.0[0]
    }

    fn zip(self, g: &mut Graph, other: Self, each: fn(&mut Graph, Value, Value) -> Value) -> Self {
        Self([0, 1].map(|limb| each(g, self.0[limb], other.0[limb])))
    }

    /// Its lowest `width` bits.
    pub fn cut(self, g: &mut Graph, width: u32) -> Self {
        Self::of_width(g, width, |g, limb| {
            g.bits(self.0[limb], limb_masks(width)[limb])
        })
    }

    /// Those, with anything above them.
    fn loosely(self, g: &Graph, width: u32) -> Self {
        Self([0, 1].map(|limb| g.loosely(self.0[limb], limb_masks(width)[limb])))
    }

    /// The mask of the elements that are not zero.
    pub fn is_set(self, g: &mut Graph) -> Value {
        let any = g.or(self.0[0], self.0[1]);
        g.is_set(any)
    }

    pub fn select(g: &mut Graph, mask: Value, one: Self, zero: Self) -> Self {
        Self([0, 1].map(|limb| g.select(mask, one.0[limb], zero.0[limb])))
    }

    /// An operation on two numbers of this width.
    pub fn binary(self, g: &mut Graph, kind: Binary, other: Self, width: u32) -> Self {
        let logic = match kind {
            Binary::Equal => {
                let Self([low, high]) = self.zip(g, other, Graph::equal);
                let both = g.and(low, high);
                return Self::flag(g, both);
            }
            Binary::Less => {
                let Self([low, high]) = self.zip(g, other, Graph::less);
                let is_tied = g.equal(self.0[1], other.0[1]);
                let by_low = g.and(is_tied, low);
                let either = g.or(high, by_low);
                return Self::flag(g, either);
            }
            Binary::And => Graph::and,
            Binary::Or => Graph::or,
            Binary::Add | Binary::Subtract if width > 1 => return self.sum(g, kind, other, width),
            _ => Graph::xor,
        };
        if width > 1 {
            return self.zip(g, other, logic);
        }
        let [a, b] = [self, other].map(|bit| bit.is_set(g));
        let mask = logic(g, a, b);
        Self::flag(g, mask)
    }

    fn sum(self, g: &mut Graph, kind: Binary, other: Self, width: u32) -> Self {
        let each = if kind == Binary::Add {
            Graph::add
        } else {
            Graph::subtract
        };
        let (a, b) = (self.loosely(g, width), other.loosely(g, width));
        let low = each(g, a.low(), b.low());
        let whole = Self::of_width(g, width, |g, limb| {
            if limb == 0 {
                return low;
            }
            let carries = match kind {
                Binary::Add => g.less(low, a.low()),
                _ => g.less(a.low(), b.low()),
            };
            let (high, carry) = (each(g, a.0[1], b.0[1]), g.flag(carries));
            each(g, high, carry)
        });
        whole.cut(g, width)
    }

    /// The lowest `width` bits of the product.
    pub fn times(self, g: &mut Graph, other: Self, width: u32) -> Self {
        let (Self([a, a_high]), Self([b, b_high])) = (self, other);
        let whole = Self::of_width(g, width, |g, limb| {
            if limb == 0 {
                return g.multiply(a, b);
            }
            let (left, right) = (g.multiply(a, b_high), g.multiply(a_high, b));
            let (crossed, carried) = (g.add(left, right), g.multiply_high(a, b));
            g.add(crossed, carried)
        });
        whole.cut(g, width)
    }

    /// A signed number of this width, in all 64 bits.
    pub fn signed(self, g: &mut Graph, width: u32) -> Self {
        if width > 32 {
            return Self([self.low(), g.sign_extend(self.0[1], width - 32)]);
        }
        let (low, last) = (g.sign_extend(self.low(), width), g.splat(31));
        Self([low, g.shift(Kind::SignedRight, low, last)])
    }

    pub fn left(self, g: &mut Graph, by: u32) -> Self {
        let Self([low, high]) = self;
        let risen = match by.checked_sub(32) {
            Some(rest) => g.left(low, rest),
            None => g.right(low, 32 - by),
        };
        let high = g.left(high, by);
        Self([g.left(low, by), g.or(high, risen)])
    }

    pub fn right(self, g: &mut Graph, by: u32) -> Self {
        let Self([low, high]) = self;
        let fallen = match by.checked_sub(32) {
            Some(rest) => g.right(high, rest),
            None => g.left(high, 32 - by),
        };
        let low = g.right(low, by);
        Self([g.or(low, fallen), g.right(high, by)])
    }

    /// The `width` bits from `lowest` on.
    pub fn bits(self, g: &mut Graph, lowest: u32, width: u32) -> Self {
        self.right(g, lowest).cut(g, width)
    }

    /// This number with `upper` from bit `lowest` on, where it has zeros.
    pub fn below(self, g: &mut Graph, upper: Self, lowest: u32) -> Self {
        upper.left(g, lowest).zip(g, self, Graph::or)
    }

    /// The entry of `table` whose position is this number without its `skipped` lowest bits, or 0.
    pub fn choose(self, g: &mut Graph, mut table: Vec<Self>, skipped: u32) -> Self {
        let (zero, mut bit) = (Self::constant(g, 0), skipped);
        while table.len() > 1 {
            let is_upper = self.bits(g, bit, 1).is_set(g);
            let better =
                |pair: &[Self]| Self::select(g, is_upper, *pair.get(1).unwrap_or(&zero), pair[0]);
            (table, bit) = (table.chunks(2).map(better).collect(), bit + 1);
        }
        let is_past = self.right(g, bit).is_set(g);
        Self::select(g, is_past, zero, table[0])
    }
}
