//! Remembers which ant each search lane has, and reports the finished tours to the station, one
//! lane at a time. A tour's cost is the sum of the lengths that come with it.

use super::lane::{Grant, Stop};
use super::sizes::{Circle, Sizes};
use crate::engine::Described;
use crate::engine::logic::one_hot;
use crate::engine::ports::Report;
use crate::engine::widths::Widths;
use crate::rule::Build;
use crate::rule::stream::DRAW_BITS;
use paco_rtl::rtl::{Builder, Shape, bits_for, bundle};

bundle! {
    /// The ants that begin, and the tours that are finished.
    pub(super) struct Inputs(s: (Sizes, Widths)) {
        /// Every lane is vacant while this is 0.
        running = 1,
        /// The ring takes an ant.
        take = 1,
        /// That ant's search lane.
        lane = s.0.lane,
        /// The bank of its iteration.
        bank = 1,
        /// The buffer for its tour.
        buffer = s.1.buffer,
        /// A bit for each lane whose tour is finished.
        done = Shape::vector(s.0.lanes as usize, 1),
        /// The tour that a lane sends.
        stop: Stop = s.0,
        /// The instance's size.
        circle: Circle = s.0,
        /// An ant in the ring has nowhere to go.
        lost = 1,
    }

    /// The lanes' state, and the report.
    pub(super) struct Outputs {
        /// A bit for each lane that has no ant.
        vacant,
        /// The call for a lane's tour.
        grant: Grant,
        /// The finished tours.
        ..report: Report,
    }
}

pub(super) fn describe(build: &Build, w: Sizes) -> Described<Inputs<'static>, Outputs<'static>> {
    let widths = Widths::of(build);
    let m = Builder::new(
        &format!("collector_of_{}", w.lanes),
        "Takes the finished tours from the search lanes, and adds up their costs.",
    );
    let i: Inputs = m.inputs((w, widths));
    let ants = m
        .ram("ants", 1 + widths.buffer, w.lanes as usize)
        .collisions_unused();
    let bits = ants.address_bits();
    m.when(i.take, || {
        ants.write(i.lane.resize(bits), i.bank.concat(i.buffer))
    });

    m.comment("The lowest lane that is done sends its tour.");
    let (done, receiving) = (
        m.flag("done", i.done),
        m.bit(
            "receiving",
            "A lane has been called, and its tour is not yet whole.",
        ),
    );
    let calls = (done.any() & !receiving & i.running).named("calls");
    let grant = m.stage("grant", calls);
    let lane = m.when(calls, || {
        receiving.set(1);
        grant.reg("lane", done.first().resize(w.lane))
    });
    let (position, cost) = (
        m.control("position", w.item, 0),
        m.control("cost", widths.cost, 0),
    );
    let ant = m.when(grant.valid, || {
        position.set(0);
        cost.set(0);
        m.delay("ant", ants.read(lane.resize(bits)))
    });
    let placed = (i.stop.valid & receiving).named("placed");
    m.when(placed, || {
        position.set(position + 1);
        cost.set(cost + i.stop.length.resize(widths.cost));
    });
    let finished = m.flag("finished", placed & position.is(i.circle.last));

    let busy = m
        .control("busy", w.lanes, 0)
        .about("A bit for each lane that has an ant.");
    let taken = i
        .take
        .select(one_hot(&m, i.lane, w.lanes), 0)
        .named("taken");
    let freed = finished
        .select(one_hot(&m, lane, w.lanes), 0)
        .named("freed");
    busy.set(i.running.select(busy & !freed | taken, 0));
    m.when(finished | !i.running, || receiving.set(0));

    // Members that are no tours can give a lane one that it improves for ever.
    let most = build.architecture().most_cycles(build.size.into());
    let waited = m
        .control("waited", bits_for(most) + 1, 0)
        .about("The cycles with an ant, since the last one finished. Its top bit is a fault.");
    waited.set(
        m.flag("is_waiting", !finished & !busy.is(0))
            .select(waited + 1, 0),
    );

    let report = Report {
        placed,
        finished,
        lost: i.lost | waited.top(1),
        bank: ant.top(1),
        buffer: ant.resize(widths.buffer),
        position,
        item: i.stop.city,
        // The signature weighs each city by its position.
        draw: position.resize(DRAW_BITS),
        cost,
    };
    let grant = Grant {
        valid: grant.valid,
        lane,
    };
    m.block(
        i,
        Outputs {
            vacant: !busy,
            grant,
            report,
        },
    )
}
