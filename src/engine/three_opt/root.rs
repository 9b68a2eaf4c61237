//! The length of an edge from its square, exactly as TSPLIB rounds it: the digit-by-digit square
//! root, after a long division by ten for `ATT`. Both take two bits of the square in a step.

use crate::protocol::registers::metric;
use paco_rtl::rtl::{Builder, Signal, bundle};

bundle! {
    /// Which rounding is in force. With neither, it is to the nearest whole number.
    pub(super) struct Rounding(_w: ()) {
        /// Lengths are rounded up.
        up = 1,
        /// Squares are divided by ten before their root is taken.
        tenth = 1,
    }

    /// A square root between two steps.
    pub(super) struct Root(bits: u32) {
        /// The bits of the square that are still to be divided, highest first.
        square = 2 * bits,
        /// The remainder of the division.
        carry = 4,
        /// The quotient's two bits that the root takes next.
        digit = 2,
        /// The quotient so far, less the square of `root`.
        rest = bits + 1,
        /// The root's bits so far.
        root = bits,
    }
}

impl<'m> Rounding<'m> {
    /// From the value of the `METRIC` register.
    pub fn of(code: Signal<'m>) -> Self {
        Self {
            up: !code.is(u64::from(metric::EUC_2D.value)),
            tenth: code.is(u64::from(metric::ATT.value)),
        }
    }

    /// The largest square of an edge that is no longer than `length`, whose square is `squared`.
    pub fn largest_square(self, length: Signal<'m>, squared: Signal<'m>) -> Signal<'m> {
        let (length, squared) = (
            length.resize(squared.width() + 4),
            squared.resize(squared.width() + 4),
        );
        let slack = self.tenth.select(squared << 1, self.up.select(0, length));
        self.tenth.select(squared << 3, squared) + slack
    }
}

impl<'m> Root<'m> {
    /// The steps that a root of `bits` bits takes. The division is one ahead.
    pub fn steps(bits: u32) -> u32 {
        bits + 1
    }

    /// Before the first step. Each step widens `root` and `rest` by a bit.
    pub fn of(m: &'m Builder, square: Signal<'m>, bits: u32) -> Self {
        Self {
            square: square.resize(2 * bits),
            carry: m.constant(4, 0),
            digit: m.constant(2, 0),
            rest: m.constant(2, 0),
            root: m.constant(1, 0),
        }
    }

    /// One step, whose wires are named after `name`, with a root of at most `bits` bits. The `last` leaves the division's remainder.
    pub fn step(
        self,
        m: &'m Builder,
        name: &str,
        rounding: Rounding<'m>,
        bits: u32,
        last: Signal<'m>,
    ) -> Self {
        let dividend = self
            .carry
            .concat(self.square.top(2))
            .named(&format!("{name}_dividend"));
        let by_ten = |part: fn(u64) -> u64, width| {
            m.constants(width, &Vec::from_iter((0..40).map(part)))
                .index(dividend)
        };
        let rest = self.rest.concat(self.digit);
        let trial = self.root.concat(m.constant(2, 1)).resize(rest.width() + 1);
        let reduced = (rest.resize(trial.width()) - trial).named(&format!("{name}_reduced"));
        let fits = (!reduced.top(1)).named(&format!("{name}_fits"));
        let bits = bits.min(self.root.width() + 1);
        Self {
            square: self.square << 2,
            carry: last.select(
                self.carry,
                rounding.tenth.select(by_ten(|at| at % 10, 4), 0),
            ),
            digit: rounding
                .tenth
                .select(by_ten(|at| at / 10, 2), self.square.top(2)),
            rest: fits.select(reduced.resize(bits + 1), rest.resize(bits + 1)),
            root: self.root.concat(fits).resize(bits),
        }
    }

    /// After the last step, whether the length is one more than `root`.
    pub fn rounds_up(self, rounding: Rounding<'m>) -> Signal<'m> {
        let is_inexact = !self.rest.is(0) | !self.carry.is(0);
        let is_past_half = self.rest.above(self.root.resize(self.rest.width()));
        rounding.up.select(is_inexact, is_past_half)
    }
}
