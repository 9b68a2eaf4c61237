//! The order in which the exchange goes through pairs of facilities.

use paco_rtl::rtl::{Builder, Signal};

/// Two facilities, of which `r` is the lower. A facility with itself stands for its row of the cost.
#[derive(Clone, Copy)]
pub(super) struct Pair<'m> {
    pub r: Signal<'m>,
    pub s: Signal<'m>,
}

impl<'m> Pair<'m> {
    /// Two registers.
    pub fn new(m: &'m Builder, name: &str, width: u32) -> Self {
        let [r, s] = ["r", "s"].map(|end| m.control(&format!("{name}_{end}"), width, 0));
        Self { r, s }
    }

    pub fn set(self, to: Self) {
        self.r.set(to.r);
        self.s.set(to.s);
    }

    pub fn is(self, other: Self) -> Signal<'m> {
        self.r.is(other.r) & self.s.is(other.s)
    }

    pub fn is_row(self) -> Signal<'m> {
        self.r.is(self.s)
    }

    /// After the rows (0, 0) to (`last`, `last`) come (0, 1), (0, 2), ..., (1, 2), ... for ever.
    /// A single facility has only its row.
    pub fn next(self, last: Signal<'m>) -> Self {
        let Self { r, s } = self;
        let (at_end, below) = (s.is(last), r + 1);
        let wraps = at_end & (self.is_row() | below.is(s));
        let second = (!last.is(0)).resize(s.width());
        Self {
            r: wraps.select(0, (at_end | self.is_row()).select(below, r)),
            s: wraps.select(second, at_end.select(below, s) + 1),
        }
    }
}
