//! A lane for tours: a ring of twelve stages with an ant in each. An ant makes one decision in a
//! round, so the lane makes one in a cycle, and nothing ever stalls the ring.

use super::ant::Ant;
use super::slots::{self, Slots};
use super::visited::{self, Visited};
use super::{length_row, length_row_bits, lengths_per_city, pages};
use crate::engine::load::Write;
use crate::engine::stream::Stream;
use crate::engine::widths::Widths;
use crate::engine::{Described, Wheel, is_spread};
use crate::rtl::{Builder, Child, Signal, Stage};
use crate::rule::Build;
use crate::rule::stream::CHANCE_BITS;
use crate::rule::tsp::Geometry;

/// What every stage needs.
#[derive(Clone, Copy)]
struct Lane<'m> {
    m: &'m Builder,
    build: &'m Build,
    w: Widths,
    roulette: Child<'m>,
}

/// An ant with weighted slots.
struct Weighed<'m> {
    ant: Ant<'m>,
    /// Its place's share of the visited bits.
    context: Signal<'m>,
    /// It takes its first free slot: a fixed edge, or the nearest city on a page.
    direct: Signal<'m>,
}

/// An ant whose round has an outcome.
#[derive(Clone, Copy)]
struct Decided<'m> {
    ant: Ant<'m>,
    context: Signal<'m>,
    draw: Signal<'m>,
    /// It adds a city to its tour; and that city is from a page.
    places: Signal<'m>,
    from_page: Signal<'m>,
    /// Its tour is closed and its cost is whole.
    finishes: Signal<'m>,
}

pub(super) fn describe(build: &Build) -> Described {
    let w = Widths::of(build);
    let m = Builder::new(
        "lane",
        "Builds twelve tours at once, and adds a city to one of them in every cycle.",
    );
    let wheel = Wheel {
        slots: Geometry::of(build).slots,
        item_bits: w.item,
        weight_bits: slots::weight_bits(build),
        range_bits: w.size,
        greedy: build.greedy,
    };
    let lane = Lane {
        m: &m,
        build,
        w,
        roulette: m.instance("roulette", &wheel.describe()?),
    };
    let issue = m.open_stage("issue");
    let issued = Ant::open(&m, issue, build);
    let step = issue.open("step", w.entry, None);
    let steps = issue.open("steps", 1, None).valid_with(issue.valid);

    let (ant, slots, visited) = lane.fetch(issued, steps, step);
    let weighed = lane.weigh(ant, slots, visited);
    let (decided, ends) = lane.choose(lane.spin(weighed));
    let city = lane.roulette.output("item");
    visited.mark(&m, decided.ant, decided.context, decided.places, city);
    lane.report(decided);
    issued.close(lane.issue(decided, ends));
    step.set(lane.length(decided.ant));
    steps.set(decided.places & !decided.from_page & !decided.ant.starting);
    m.finish()
}

impl<'m> Lane<'m> {
    /// `fetch` and `gather`: finds the slots, adds the last `step` to the cost if it `steps`, and
    /// asks for a distance that no slot had.
    fn fetch(
        self,
        issued: Ant<'m>,
        steps: Signal<'m>,
        step: Signal<'m>,
    ) -> (Ant<'m>, Slots<'m>, Visited<'m>) {
        let Self { m, build, w, .. } = self;
        let (ant, s) = issued.advance(m, "fetch", build);
        let slots = slots::fetch(m, build, s, issued);
        // A register with nothing before it can lie beside its block RAM, however far that is.
        let step = match is_spread(build) {
            true => s.reg("steps", steps).select(s.raw("step", step), 0),
            false => s.reg("step", steps.select(step, 0)),
        };
        m.output("distance_request", ant.valid & (ant.owes | ant.complete));
        m.output(
            "distance_from",
            ant.owes.select(ant.aside.resize(w.item), ant.city),
        );
        m.output("distance_to", ant.owes.select(ant.city, ant.first));
        let visited = Visited::describe(m, build, ant);

        let ant = Ant {
            cost: ant.cost + step.resize(w.cost),
            stalled: ant.paging & !m.input("page_granted", 1),
            ..ant
        };
        let (ant, s) = ant.advance(m, "gather", build);
        (ant, slots::gather(m, s, slots), visited)
    }

    /// `look` and `weigh`: visited cities lose their weight.
    fn weigh(self, ant: Ant<'m>, slots: Slots<'m>, visited: Visited<'m>) -> Weighed<'m> {
        let Self { m, build, .. } = self;
        let context = visited::context(m, "gather_context", 0);

        let (ant, s) = ant.advance(m, "look", build);
        let (gathered, slots) = (slots.cities, slots::look(m, s, slots));
        let free = visited.free(s, ant, context, [gathered, slots.cities]);
        let context = s.flag("context", context);

        let direct = ant.paging | (free.at(0) & slots.values.at(0).is(0));
        let (ant, s) = ant.advance(m, "weigh", build);
        let slots = slots::weigh(m, build, s, slots);
        // A block RAM's bit comes too late to clear a whole weight in the same cycle.
        let weights = s.reg("free", free).select(slots.values, 0);
        self.roulette.connect("valid", ant.valid);
        self.roulette.connect("items", slots.cities);
        self.roulette.connect("weights", weights);
        Weighed {
            ant,
            context: s.flag("context", context),
            direct: s.reg("direct", direct),
        }
    }

    /// `sum1` to `compare`, beside the roulette: takes the distance that was asked for, and asks
    /// for a page if no slot has weight.
    fn spin(self, weighed: Weighed<'m>) -> Decided<'m> {
        let Self {
            m,
            build,
            w,
            roulette,
            ..
        } = self;
        let Weighed {
            mut ant,
            mut context,
            mut direct,
        } = weighed;
        for name in ["sum1", "sum2"] {
            let s;
            (ant, s) = ant.advance(m, name, build);
            (context, direct) = (s.flag("context", context), s.reg("direct", direct));
        }
        let draw = ant.stream.draw();
        roulette.connect("draw", (direct & !ant.starting).select(0, draw));
        roulette.connect("uniform", ant.starting);
        roulette.connect("range", m.input("size", w.size));
        if build.greedy {
            let greedy = ant.stream.is_greedy(m.input("q0", CHANCE_BITS + 1));
            roulette.connect("greedy", greedy & !direct);
        }
        let (ant, s) = ant.advance(m, "sum3", build);
        let (context, draw) = (s.flag("context", context), s.reg("draw", draw));

        let granted = m.input("distance_granted", 1);
        let finishes = ant.valid & granted & !ant.owes;
        let ant = Ant {
            stalled: ant.stalled | (ant.owes & !granted),
            owes: ant.owes & !granted,
            ..ant
        };
        let (ant, s) = ant.advance(m, "draw", build);
        let (context, draw) = (s.flag("context", context), s.reg("draw", draw));
        let finishes = s.flag("finishes", finishes);
        let distance = m.input("distance", w.entry);
        let distance = s.flag("granted", granted).select(distance, 0);

        let decides = (ant.valid & !ant.complete & !ant.stalled).named("decides");
        let misses = (decides & roulette.output("empty")).named("misses");
        let places = (decides & !misses).named("places");
        let exhausted = ant.paging & ant.aside.is(u64::from(pages::count(build)) - 1);
        let next_page = ant.paging.select(ant.aside + 1, 0);
        let onward = Ant {
            cost: ant.cost + distance.resize(w.cost),
            aside: (misses & !exhausted).select(next_page, ant.aside),
            paging: misses | (ant.paging & !places),
            ..ant
        };
        let decided = Decided {
            ant: onward,
            context,
            draw,
            places,
            from_page: ant.paging,
            finishes,
        };
        let (decided, s) = decided.advance(self, "compare");
        m.output("lost", s.flag("lost", misses & exhausted));
        m.output("page_request", decided.ant.valid & decided.ant.paging);
        m.output("page_city", decided.ant.city);
        m.output(
            "page_number",
            decided.ant.aside.resize(pages::number_bits(build)),
        );
        decided
    }

    /// `pick` and `choose`. Also says whether the position is the last.
    fn choose(self, mut decided: Decided<'m>) -> (Decided<'m>, Signal<'m>) {
        let stream = decided.ant.stream;
        decided.ant.stream = stream.next().provided(decided.places, stream);
        let (decided, _) = decided.advance(self, "pick");
        let size = self.m.input("size", self.w.size);
        let ends = (decided.ant.position.resize(self.w.size) + 1).is(size);
        let (decided, s) = decided.advance(self, "choose");
        (decided, s.flag("ends", ends))
    }

    /// Tells the station.
    fn report(self, decided: Decided<'m>) {
        let (m, Decided { ant, places, .. }) = (self.m, decided);
        let city = self.roulette.output("item");
        let closing = ant.valid & ant.complete;
        let activity = m.join([places, ant.valid & !places & !closing, closing, !ant.valid]);
        let outputs = [
            ("placed", places),
            ("finished", decided.finishes),
            ("bank", ant.bank),
            ("buffer", ant.buffer),
            ("position", ant.position),
            ("item", city),
            ("draw", decided.draw),
            ("cost", ant.cost),
            ("activity", activity),
        ];
        for (name, value) in outputs {
            m.output(name, value);
        }
    }

    /// The length of the chosen slot's edge.
    fn length(self, ant: Ant<'m>) -> Signal<'m> {
        let Self { m, build, w, .. } = self;
        let rows = (lengths_per_city(build) as usize) << w.item;
        let lengths = m
            .ram(Geometry::of(build).lengths.name, w.entry, rows)
            .collisions_unused();
        Write::receive(m, "length", length_row_bits(build), w.entry.into()).apply(m, lengths);
        lengths.read(length_row(
            build,
            self.roulette.output("slot"),
            ant.bank,
            ant.city,
        ))
    }

    /// What begins the next round: the ant after its move, or a new one if the place is free.
    fn issue(self, decided: Decided<'m>, ends: Signal<'m>) -> Ant<'m> {
        let m = self.m;
        let Decided {
            ant,
            places,
            finishes,
            ..
        } = decided;
        let (city, running) = (self.roulette.output("item"), m.input("running", 1));
        let stays = (ant.valid & !finishes).named("stays");
        let take = m.input("ticket_valid", 1) & !stays & !ant.wiping;
        m.output("take", take);
        let ticket = |name, held: Signal<'m>| stays.select(held, m.input(name, held.width()));
        let owes = (places & decided.from_page).named("owes");
        let counts = places | ant.wiping;
        let position = ends.select(0, ant.position + 1);
        Ant {
            valid: running & (stays | take),
            bank: ticket("ticket_bank", ant.bank),
            buffer: ticket("ticket_buffer", ant.buffer),
            stream: Stream {
                x: ticket("ticket_x", ant.stream.x),
                y: ticket("ticket_y", ant.stream.y),
            },
            first: stays.select(ant.starting.select(city, ant.first), 0),
            city: places.select(city, stays.select(ant.city, 0)),
            cost: stays.select(ant.cost, 0),
            aside: owes.select(
                ant.city.resize(ant.aside.width()),
                stays.select(ant.aside, 0),
            ),
            starting: !stays,
            complete: stays & (ant.complete | (places & ends)),
            paging: stays & ant.paging,
            owes: stays & (ant.owes | owes),
            stalled: ant.stalled,
            position: running.select(counts.select(position, ant.position), 0),
            wiping: !running | (ant.wiping & !ends),
            polarity: running & (ant.polarity ^ finishes),
        }
    }
}

impl<'m> Decided<'m> {
    fn advance(self, lane: Lane<'m>, name: &str) -> (Self, Stage<'m>) {
        let (ant, s) = self.ant.advance(lane.m, name, lane.build);
        let later = Self {
            ant,
            context: s.flag("context", self.context),
            draw: s.reg("draw", self.draw),
            places: s.flag("places", self.places),
            from_page: s.reg("from_page", self.from_page),
            finishes: s.flag("finishes", self.finishes),
        };
        (later, s)
    }
}
