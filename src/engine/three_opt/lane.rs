//! A search lane: takes one ant's tour from the ring, improves it until no queued city has a move
//! that gains, and hands it to the collector.
//!
//! A lane is constructing, searching, moving, done or sending, in that order, and returns to
//! searching after each move. Those states decide who has the ports of the tour's RAMs. The *ring*
//! is the pipeline that builds the ants, and the *queue* holds the cities whose don't-look bit is
//! off. `docs/search.md` has the picture.

use super::root::Rounding;
use super::sizes::{Circle, List, PointWrite, Sizes};
use super::tour::{CityWrite, LengthWrite, Positions};
use super::{branches, gain, measure, mover, queue, reversal, tour};
use crate::engine::Described;
use paco_rtl::rtl::{Builder, Bundle, bundle};

bundle! {
    /// A step of an ant in the ring.
    pub(super) struct Arrival(w: Sizes) {
        /// An ant has made a step.
        valid = 1,
        /// Its search lane.
        lane = w.lane,
        /// The city that it has reached.
        city = w.item,
        /// No member has the edge that led there.
        is_new = 1,
        /// It is back at its first city.
        closes = 1,
    }

    /// The length of an ant's next edge.
    pub(super) struct Step(w: Sizes) {
        /// An edge was measured.
        valid = 1,
        /// Its ant's search lane.
        lane = w.lane,
        /// Its length.
        length = w.length,
    }

    /// The collector's call.
    pub(super) struct Grant(w: Sizes) {
        /// A lane is to send its tour.
        valid = 1,
        /// That lane.
        lane = w.lane,
    }

    /// What every lane of a ring hears.
    pub(super) struct Broadcast(w: Sizes) {
        /// A lane forgets its ant while this is 0.
        running = 1,
        /// The instance's size.
        circle: Circle = w,
        /// The instance's rounding.
        rounding: Rounding = (),
        /// The host's coordinates.
        load: PointWrite = w,
        /// The ants' cities.
        arrival: Arrival = w,
        /// The lengths of the ants' edges.
        step: Step = w,
        /// The collector's call.
        grant: Grant = w,
    }

    /// A finished tour, a position in each cycle. All is 0 in other cycles.
    pub(super) struct Stop(w: Sizes) {
        /// A lane sends its tour.
        valid = 1,
        /// The next city, or 0.
        city = w.item,
        /// The length of the edge that leaves it, or 0.
        length = w.length,
    }

    /// A lane's inputs.
    pub(super) struct Inputs(w: Sizes) {
        /// This lane's number among those of its ring.
        number = w.lane,
        /// What every lane hears.
        ring: Broadcast = w,
        /// The shared lists take `asking` in this cycle, and answer three cycles later.
        turn = 1,
        /// The answer.
        list: List = w,
    }

    /// A lane's outputs.
    pub(super) struct Outputs {
        /// The city whose list is wanted.
        asking,
        /// Its tour is a local optimum, and waits for the collector.
        done,
        /// That tour.
        stop: Stop,
        /// A bit each for constructing, searching and moving.
        activity,
    }
}

pub(super) fn describe(w: Sizes) -> Described<Inputs<'static>, Outputs<'static>> {
    let m = Builder::new(
        "search_lane",
        "Improves one ant's tour by 2-opt and 3-opt moves.",
    );
    let i: Inputs = m.inputs(w);
    let Broadcast {
        running,
        circle,
        rounding,
        load,
        arrival,
        step,
        grant,
    } = i.ring;
    let (tour_pins, words) = m.place("tour", &tour::describe(w)?);
    let (queue_pins, queue) = m.place("queue", &queue::describe(w)?);
    let (branches_pins, branches) = m.place("branches", &branches::describe(w)?);
    let (gain_pins, gain) = m.place("gain", &gain::describe(w)?);
    let (root_pins, root) = m.place("root", &measure::serial(w)?);
    let (mover_pins, mover) = m.place("mover", &mover::describe(w)?);
    let (reversal_pins, reversal) = m.place("reversal", &reversal::describe(w)?);

    let constructing = m.bit("constructing", "The ring builds this lane's ant.");
    let searching = m.bit("searching", "The lane looks for a move.");
    let moving = m.bit("moving", "The lane makes a move.");
    let done = m.bit(
        "done",
        "The tour is a local optimum, and waits for the collector.",
    );
    let sending = m.bit("sending", "The tour goes to the collector.");
    let [position, edge] = ["position", "edge"].map(|name| m.control(name, w.item, 0));

    // The group's registers may be far away, so the lane takes copies. Each copy has an enable of
    // the lane's own, or synthesis would merge it with those of the other lanes.
    let (circle, rounding) = m.when(!searching, || {
        (m.delays("circle", circle), m.delays("rounding", rounding))
    });
    let own = |name, valid, lane| {
        let is_own = i.number.is(lane) & valid;
        (is_own, m.flag(name, is_own))
    };
    let (is_own, arrives) = own("arrives", arrival.valid, arrival.lane);
    let arrival = m.when(is_own, || m.delays("arrival", arrival));
    let (is_own, measured) = own("measured", step.valid, step.lane);
    let length = m.when(is_own, || m.delay("step_length", step.length));
    let (_, granted) = own("granted", grant.valid, grant.lane);

    m.comment("The ant's cities come first, and the lengths of their edges later.");
    let places = (arrives & !arrival.closes).named("places");
    let (previous, was_new) = m.when(arrives, || {
        constructing.set(1);
        (
            m.delay("previous", arrival.city),
            m.delay("was_new", arrival.is_new),
        )
    });
    m.when(places | sending, || position.set(circle.after(position)));
    m.when(measured, || {
        edge.set(circle.after(edge));
        m.when(edge.is(circle.last), || {
            constructing.set(0);
            searching.set(1);
        });
    });

    m.comment("The search, a queued city at a time.");
    let start = m.bit("start", "The search from the queue's front begins.");
    let is_idle = (searching & !start & !gain.scanning & !gain.found).named("is_idle");
    let is_free = (is_idle & queue.ready).named("is_free");
    start.set(is_free & !queue.empty);
    for (event, from, to) in [
        (gain.found, searching, moving),
        (mover.done, moving, searching),
        (is_free & queue.empty, searching, done),
        (granted, done, sending),
    ] {
        m.when(event, || {
            from.set(0);
            to.set(1);
        });
    }
    m.when(sending & position.is(circle.last), || sending.set(0));
    m.when(!running, || {
        for register in [
            constructing,
            searching,
            moving,
            done,
            sending,
            position,
            edge,
        ] {
            register.set(0);
        }
    });
    let sends = m.flag("sends", m.flag("fetches", sending));

    // The tour's ports serve the search, a move, or the lane itself, by the lane's state.
    let own = Positions {
        city: position,
        edge: position,
    };
    let others = own.zip(reversal.read, |own, reversed| sending.select(own, reversed));
    let put = CityWrite {
        valid: places,
        position,
        city: arrival.city,
    };
    let join = LengthWrite {
        valid: measured,
        position: edge,
        length,
    };
    let moved = reversal
        .join
        .zip(mover.join, |a, b| reversal.join.valid.select(a, b));
    tour_pins.connect(tour::Inputs {
        find: moving.select(mover.find, gain.find),
        read: gain
            .read
            .zip(others, |gain, others| searching.select(gain, others)),
        put: reversal.put.zip(put, |a, b| moving.select(a, b)),
        join: moved.zip(join, |a, b| moving.select(a, b)),
    });
    queue_pins.connect(queue::Inputs {
        clear: !running,
        enter: arrives & constructing,
        due: was_new | arrival.is_new,
        entering: previous,
        wake: mover.wake,
        waking: mover.find,
        pop: start,
    });
    branches_pins.connect(branches::Inputs {
        start,
        scanning: gain.scanning,
        push: gain.push,
        new: gain.new,
        turn: i.turn,
        list: i.list,
        found: gain.found,
        recall: gain.best.trial.number,
    });
    gain_pins.connect(gain::Inputs {
        running,
        start,
        city: queue.front,
        valid: branches.valid,
        trial: branches.trial,
        idle: branches.idle,
        tour: words,
        circle,
        rounding,
        load,
    });
    root_pins.connect(measure::Square {
        start: gain.found,
        square: gain.best.square,
        rounding,
    });
    mover_pins.connect(mover::Inputs {
        running,
        start: gain.found,
        best: gain.best,
        branch: branches.head,
        position: words.position,
        reversed: reversal.done,
        measured: root.ready,
        closing: root.length,
        circle,
    });
    reversal_pins.connect(reversal::Inputs {
        running,
        start: mover.reverse,
        cuts: mover.cuts,
        tour: words,
        circle,
    });
    let stop = Stop {
        valid: sends,
        city: words.city,
        length: words.length,
    };
    let outputs = Outputs {
        asking: branches.head.end,
        done,
        stop: stop.map_named(|name, value| m.flag(&format!("stop_{name}"), sends.select(value, 0))),
        activity: m.join([constructing, searching, moving]),
    };
    m.block(i, outputs)
}
