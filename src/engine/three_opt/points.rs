//! A copy of the coordinates, and the stages that turn two points into a squared length.

use super::sizes::{PointWrite, Sizes};
use paco_rtl::rtl::{Builder, Ram, Signal, Stage};

/// A RAM with each city's x and y. Nothing reads it while the host writes it.
pub(super) fn ram<'m>(m: &'m Builder, w: Sizes, write: PointWrite<'m>) -> Ram<'m> {
    let ram = m.ram("points", w.point(), w.cities).collisions_unused();
    m.when(write.valid, || ram.write(write.city, write.point));
    ram
}

/// Registers in `s` the way from one point to another, in two's complement.
pub(super) fn offset<'m>(s: Stage<'m>, from: Signal<'m>, to: Signal<'m>) -> Signal<'m> {
    let width = from.width() + 1;
    s.reg("offset", to.resize(width) - from.resize(width))
}

/// Registers in `s` the square of each part of an offset.
pub(super) fn squares<'m>(s: Stage<'m>, offset: Signal<'m>) -> Signal<'m> {
    let squares = offset.times_signed(offset);
    s.reg("squares", squares.resize(2 * offset.width() - 2))
}

/// Registers in `s` the squared length.
pub(super) fn sum<'m>(s: Stage<'m>, squares: Signal<'m>) -> Signal<'m> {
    s.reg("square", squares.resize(squares.width() + 1).sum())
}
