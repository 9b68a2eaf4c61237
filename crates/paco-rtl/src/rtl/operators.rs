//! Rust's operators on signals.

use std::ops::{Add, BitAnd, BitOr, BitXor, Not, Shl, Shr, Sub};

use super::netlist::{Binary, Op, Shift};
use super::{Operand, Signal};

macro_rules! operators {
    ($($operator:ident $method:ident $kind:ident),*) => {$(
        impl<'m, T: Operand<'m>> $operator<T> for Signal<'m> {
            type Output = Self;

            #[track_caller]
            fn $method(self, other: T) -> Self {
                self.binary(Binary::$kind, other)
            }
        }
    )*};
}

operators!(BitAnd bitand And, BitOr bitor Or, BitXor bitxor Xor, Add add Add, Sub sub Subtract);

impl Not for Signal<'_> {
    type Output = Self;

    fn not(self) -> Self {
        match self.uniform() {
            Some(value) => self.m.constant(self.shape, !value & self.shape.mask()),
            None => self.m.node(Op::Not(self.id), self.shape),
        }
    }
}

impl Shl<u32> for Signal<'_> {
    type Output = Self;

    fn shl(self, distance: u32) -> Self {
        self.shift(Shift::Left, distance)
    }
}

impl Shr<u32> for Signal<'_> {
    type Output = Self;

    fn shr(self, distance: u32) -> Self {
        self.shift(Shift::Right, distance)
    }
}
