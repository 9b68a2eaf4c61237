//! The cities that a search lane has still to look at: a queue with don't-look bits (Bentley 1992).

use super::sizes::Sizes;
use crate::engine::Described;
use paco_rtl::rtl::{Builder, bundle};

bundle! {
    /// At most one of `enter`, `wake` and `pop` is 1.
    pub(super) struct Inputs(w: Sizes) {
        /// Empties the queue. The bits stay, until each city has entered.
        clear = 1,
        /// A city of a new tour gets its bit, and joins the queue if it is `due`.
        enter = 1,
        /// Whether the city that enters is at the end of a new edge.
        due = 1,
        /// The city that enters.
        entering = w.item,
        /// A city joins the queue unless it is there. It may not come again in the next two cycles.
        wake = 1,
        /// The city to wake.
        waking = w.item,
        /// The front leaves the queue.
        pop = 1,
    }

    /// The front of the queue.
    pub(super) struct Outputs {
        /// `empty` and `front` have caught up with every request.
        ready,
        /// No city is queued.
        empty,
        /// The city that has waited longest.
        front,
    }
}

pub(super) fn describe(w: Sizes) -> Described<Inputs<'static>, Outputs<'static>> {
    let m = Builder::new("queue", "The cities to search from, each at most once.");
    let i: Inputs = m.inputs(w);
    let entries = m.ram("entries", w.item, 1 << w.item).collisions_unused();
    let queued = m.ram("queued", 1, w.cities).collisions_unused();
    let (head, tail) = (
        m.control("head", w.item + 1, 0),
        m.control("tail", w.item + 1, 0),
    );
    let front = m.delay("front", m.delay("read", entries.read(head.resize(w.item))));

    let look = m.stage("look", i.wake);
    let (waking, is_queued) = (
        look.reg("city", i.waking),
        look.reg("queued", queued.read(i.waking)),
    );
    let mark = m.stage("mark", look.valid & !is_queued | i.enter | i.pop);
    let city = mark.reg(
        "city",
        look.valid.select(waking, i.pop.select(front, i.entering)),
    );
    let joins = mark.reg("joins", look.valid | i.enter & i.due);
    m.when(mark.valid, || {
        queued.write(city, joins);
        m.when(joins, || {
            entries.write(tail.resize(w.item), city);
            tail.set(tail + 1);
        });
    });
    m.when(i.pop, || head.set(head + 1));
    m.when(i.clear, || {
        head.set(0);
        tail.set(0);
    });

    let reading = m.flag("reading", mark.valid);
    let outputs = Outputs {
        ready: !(look.valid | mark.valid | reading | m.flag("arriving", reading)),
        empty: m.flag("empty", head.is(tail)),
        front,
    };
    m.block(i, outputs)
}
