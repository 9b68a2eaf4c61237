//! Small pieces of logic that several modules use.

use paco_rtl::rtl::{Builder, Signal, bits_for};

/// A mask of `width` bits with a 1 at `position`.
pub(super) fn one_hot<'m>(m: &'m Builder, position: Signal<'m>, width: u32) -> Signal<'m> {
    let numbers: Vec<u64> = (0..width.into()).collect();
    m.constants(position.width(), &numbers).is(position).pack()
}

/// The sum of one or more `counts`, in the width that `most` needs.
pub(super) fn total<'m>(counts: impl Iterator<Item = Signal<'m>>, most: u32) -> Signal<'m> {
    let counts = counts.map(|count| count.resize(bits_for(most.into())));
    counts
        .reduce(|sum, count| sum + count)
        .expect("there is a count")
}
