//! A 2-opt move on the array: reverses the shorter of the two parts between two broken edges, a
//! city in every cycle. The lengths of the edges within that part move with it.

use super::sizes::{Circle, Sizes};
use super::tour::{CityWrite, LengthWrite, Positions, Words};
use crate::engine::Described;
use paco_rtl::rtl::{Builder, Shape, Signal, bundle};

bundle! {
    /// The edges to break.
    pub(super) struct Inputs(w: Sizes) {
        /// A reversal is abandoned when this is 0.
        running = 1,
        /// A reversal begins.
        start = 1,
        /// The positions that the two broken edges leave.
        cuts = Shape::vector(2, w.item),
        /// The tour's answers.
        tour: Words = w,
        /// The instance's size.
        circle: Circle = w,
    }

    /// Requests to the tour.
    pub(super) struct Outputs {
        /// The positions to read.
        read: Positions,
        /// A city to write.
        put: CityWrite,
        /// A length to write.
        join: LengthWrite,
        /// A read that is made three cycles from now sees the whole reversal.
        done,
    }
}

pub(super) fn describe(w: Sizes) -> Described<Inputs<'static>, Outputs<'static>> {
    let m = Builder::new(
        "reversal",
        "Reverses the shorter part of the tour between two edges.",
    );
    let i: Inputs = m.inputs(w);
    let sort = m.stage("sort", i.start);
    let (a, b) = (i.cuts.at(0), i.cuts.at(1));
    let (low, high) = m.when(i.start, || {
        (
            sort.reg("low", a.below(b).select(a, b)),
            sort.reg("high", a.below(b).select(b, a)),
        )
    });
    let count = m.stage("count", sort.valid);
    let inner = m.when(sort.valid, || {
        count.reg("inner", (high - low).resize(w.size))
    });

    m.comment("A swap reads the left end in one cycle and the right end in the next.");
    let [left, right, inward] =
        ["left", "right", "right_edge"].map(|name| m.register(name, w.item));
    let (swaps, reading) = (
        m.register("swaps", w.size),
        m.bit("reading", "An end of the part is read."),
    );
    let steps = m.bit("steps", "Both ends move inwards.");
    let ends = (steps & swaps.is(0)).named("ends");
    steps.set(count.valid | reading & !steps);
    m.when(steps, || {
        left.set(i.circle.after(left));
        right.set(inward);
        inward.set(i.circle.before(inward));
        swaps.set(swaps - 1);
        reading.set(!ends);
    });
    m.when(count.valid, || {
        let is_outer = inner.above(i.circle.size >> 1).named("is_outer");
        left.set(is_outer.select(high, low));
        inward.set(is_outer.select(low, high));
        swaps.set(is_outer.select(i.circle.size - inner, inner) >> 1);
    });
    m.when(!i.running, || {
        reading.set(0);
        steps.set(0);
    });

    let end = |is_right| Positions {
        city: Signal::select(is_right, right, left),
        edge: Signal::select(is_right, inward, left),
    };
    let read = m.stage("read", reading);
    let word = m.stage("word", read.valid);
    let other = m.when(reading | read.valid, || word.regs(read.regs(end(!steps))));
    let outputs = Outputs {
        read: end(steps),
        put: CityWrite {
            valid: word.valid,
            position: other.city,
            city: i.tour.city,
        },
        join: LengthWrite {
            valid: word.valid,
            position: other.edge,
            length: i.tour.length,
        },
        done: m.flag("done", ends),
    };
    m.block(i, outputs)
}
