//! Makes each city's neighbour list: the nearest city in each quadrant, and then the nearest of the
//! others. It measures every pair, one in each cycle, before the first run on new coordinates.

use super::measure::Measured;
use super::sizes::{Circle, List, ListWrite, Sizes};
use crate::engine::Described;
use paco_rtl::rtl::{Builder, Shape, Signal, bundle};

const QUADRANTS: usize = 4;
/// The cycles between two cities' rows: one to make room, one for each quadrant, one to write.
const GAP: u32 = QUADRANTS as u32 + 2;

bundle! {
    /// When to begin, and the lengths.
    pub(super) struct Inputs(w: Sizes) {
        /// The engine runs, and needs the lists.
        running = 1,
        /// The coordinates, the size or the metric are being written.
        outdated = 1,
        /// The instance's size.
        circle: Circle = w,
        /// The answers to its requests.
        measured: Measured = w,
    }

    /// Edges to measure, and the lists.
    pub(super) struct Outputs {
        /// The lists are those of the instance.
        ready,
        /// An edge is to be measured.
        asks,
        /// Its first city.
        from,
        /// Its second city.
        to,
        /// A finished list.
        write: ListWrite,
    }
}

pub(super) fn describe(w: Sizes) -> Described<Inputs<'static>, Outputs<'static>> {
    let m = Builder::new(
        "lists",
        "Makes each city's neighbour list from the length of every edge.",
    );
    let i: Inputs = m.inputs(w);
    let (ready, building) = (
        m.bit("ready", "The lists are those of the instance."),
        m.bit("building", "The lists are being made."),
    );
    let asks = m.bit("asks", "An edge is to be measured.");
    let [from, to] = ["from", "to"].map(|name| m.control(name, w.item, 0));
    let resting = m
        .control("resting", GAP, 0)
        .about("A 1 walks through this between two rows.");
    let write = m.when(building, || {
        let (row_ends, is_last) = (asks & to.is(i.circle.last), from.is(i.circle.last));
        m.when(asks, || to.set(i.circle.after(to)));
        m.when(row_ends, || from.set(i.circle.after(from)));
        resting.set(resting << 1 | (row_ends & !is_last).resize(GAP));
        asks.set(asks & !row_ends | resting.top(1));

        let write = gather(&m, w, i.circle, i.measured);
        m.when(write.valid & write.city.is(i.circle.last), || {
            ready.set(1);
            building.set(0);
        });
        write
    });
    m.when(i.running & !ready & !building, || {
        building.set(1);
        asks.set(1);
    });
    m.when(i.outdated, || ready.set(0));
    m.block(
        i,
        Outputs {
            ready,
            asks,
            from,
            to,
            write,
        },
    )
}

/// Keeps the best of a row's edges. Each is a key: its length above its second city.
fn gather<'m>(m: &'m Builder, w: Sizes, circle: Circle<'m>, edge: Measured<'m>) -> ListWrite<'m> {
    let keys = |len| Shape::vector(len, w.length + w.item);
    let none = keys(1).mask();
    let [row, column] = ["row", "column"].map(|name| m.control(name, w.item, 0));
    let ends = (edge.valid & column.is(circle.last)).named("ends");
    m.when(edge.valid, || column.set(circle.after(column)));
    let city = m.when(ends, || {
        row.set(circle.after(row));
        m.delay("ended_row", row)
    });
    let s = m.stage("edge", edge.valid & !column.is(row));
    let (key, quadrant) = (
        s.reg("key", edge.length.concat(column)),
        s.reg("quadrant", edge.quadrant),
    );
    let closing = m
        .control("closing", GAP + 2, 0)
        .about("A 1 walks through this from a row's last edge on.");
    closing.set(closing << 1 | ends.resize(GAP + 2));

    m.comment("Each quadrant keeps its nearest, and passes on the loser; after the row, itself.");
    let nearest = m
        .control("nearest", keys(QUADRANTS), none)
        .about("Each quadrant's nearest city so far, below its distance.");
    let wins = (s.valid & quadrant.unpack(1) & key.below(nearest)).named("wins");
    let displaced = wins.select(nearest, 0).any();
    let loser = m
        .control("loser", keys(1), none)
        .about("The city that its quadrant did not keep.");
    nearest.set(wins.select(key, nearest));
    loser.set(wins.any().select(displaced, s.valid.select(key, none)));
    m.when(!closing.bits(2, QUADRANTS as u32).is(0), || {
        loser.set(nearest.at(0));
        nearest.set(m.join([
            nearest.shuffle((1..QUADRANTS).map(Some)),
            m.constant(keys(1), none),
        ]));
    });

    m.comment("An insertion sort. Before the quadrants' nearest come, it makes room for them.");
    let sorted = m
        .control("sorted", keys(w.neighbours), none)
        .about("The nearest of the other cities, in order.");
    let yields = loser.below(sorted).named("yields");
    let earlier = |vector: Signal<'m>| vector.shuffle((0..w.neighbours).map(|k| k.checked_sub(1)));
    sorted.set(earlier(yields).select(earlier(sorted), yields.select(loser, sorted)));
    let filled = m.delay(
        "filled",
        (!nearest.top(w.length).is(none >> w.item)).resize(5).sum(),
    );
    let room = m.constants(5, &Vec::from_iter((0..w.neighbours as u64).rev()));
    m.when(closing.bit(2), || {
        sorted.set(room.below(filled).select(none, sorted))
    });

    let is_done = closing.top(1);
    m.when(is_done, || sorted.set(none));
    let lengths = sorted.top(w.length);
    let cities = lengths
        .is(none >> w.item)
        .select(city, sorted.resize(w.item));
    ListWrite {
        valid: is_done,
        city,
        list: List { cities, lengths },
    }
}
