//! Up to four search lanes that take turns at one copy of the neighbour lists. A ring's groups form
//! a chain with a register at each link, as together they reach across the chip.

use super::lane::{self, Arrival, Broadcast, Grant, Step, Stop};
use super::sizes::{List, ListWrite, PointWrite, Sizes};
use crate::engine::Described;
use paco_rtl::rtl::{Block, Builder, Bundle, bits_for, bundle};

/// The lanes of a full group. A lane needs a list in about every fourth cycle.
pub(super) const LANES: u32 = 4;

bundle! {
    /// What comes along the chain, from either side.
    pub(super) struct Inputs(w: Sizes) {
        /// The number of this group's first lane.
        first = w.lane,
        /// What every lane hears.
        ring: Broadcast = w,
        /// The lists, as they are made.
        made: ListWrite = w,
        /// The tour that a later group sends.
        stop: Stop = w,
    }

    /// What goes on along the chain, a cycle later.
    pub(super) struct Outputs {
        /// What every lane hears.
        ring: Broadcast,
        /// The lists, as they are made.
        made: ListWrite,
        /// The tour that this group or a later one sends.
        stop: Stop,
        /// A bit for each lane that waits for the collector.
        done,
        /// How many lanes are constructing, searching and moving.
        activity,
    }
}

type Lane = Block<lane::Inputs<'static>, lane::Outputs<'static>>;

pub(super) fn describe(
    w: Sizes,
    lane: &Lane,
    lanes: u32,
) -> Described<Inputs<'static>, Outputs<'static>> {
    let m = Builder::new(
        &format!("group_of_{lanes}"),
        "Search lanes that share one copy of the neighbour lists.",
    );
    let i: Inputs = m.inputs(w);
    macro_rules! passed {
        ($name:literal, $kind:ident, $event:expr) => {
            $kind {
                valid: m.flag(concat!($name, "_valid"), $event.valid),
                ..m.when($event.valid, || m.delays($name, $event))
            }
        };
    }
    let ring = Broadcast {
        running: m.flag("running", i.ring.running),
        circle: m.delays("circle", i.ring.circle),
        rounding: m.delays("rounding", i.ring.rounding),
        load: passed!("load", PointWrite, i.ring.load),
        arrival: passed!("arrival", Arrival, i.ring.arrival),
        step: passed!("step", Step, i.ring.step),
        grant: passed!("grant", Grant, i.ring.grant),
    };
    let made = passed!("made", ListWrite, i.made);

    let placed = (0..lanes).map(|k| m.place(&format!("lane{k}"), lane));
    let (pins, lanes): (Vec<_>, Vec<_>) = placed.unzip();
    // The turns begin with the run, so that its cycles do not depend on when the host starts it.
    let turn = m
        .control("turn", LANES, 1)
        .about("A bit for the lane whose list is asked for.");
    turn.set(ring.running.select(turn.rotate_left(1), 1));
    let asking = m.join(lanes.iter().map(|lane| lane.asking));
    let turns = turn.resize(lanes.len() as u32).unpack(1);
    let city = m.delay("asked", turns.select(asking, 0).any());

    // One word holds a whole list, so that it fills its block RAMs.
    let word = made.list.lengths.concat(made.list.cities);
    let ram = m.ram("lists", word.shape(), w.cities).collisions_unused();
    m.when(made.valid, || ram.write(made.city, word));
    let word = m.delay("list", m.delay("list_read", ram.read(city)));
    let list = List {
        cities: word.resize(w.item),
        lengths: word.top(w.length),
    };
    for (k, pins) in pins.into_iter().enumerate() {
        pins.connect(lane::Inputs {
            number: i.first + k as u64,
            ring,
            turn: turns.at(k),
            list,
        });
    }

    let stop = lanes
        .iter()
        .fold(i.stop, |stop, lane| stop.zip(lane.stop, |a, b| a | b));
    let counts = lanes
        .iter()
        .map(|lane| lane.activity.resize(bits_for(LANES.into())));
    let outputs = Outputs {
        ring,
        made,
        stop: stop.map_named(|name, value| m.flag(&format!("stop_{name}"), value)),
        done: m.flag("done", m.join(lanes.iter().map(|lane| lane.done))),
        activity: m.flag(
            "activity",
            counts
                .reduce(|sum, count| sum + count)
                .expect("a group has a lane"),
        ),
    };
    m.block(i, outputs)
}
