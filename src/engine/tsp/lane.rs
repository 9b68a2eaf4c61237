//! A lane for tours: a ring of twelve stages with an ant in each. An ant makes one decision in a
//! round, so the lane makes one in a cycle, and nothing ever stalls the ring.
//!
//! Each stage is a function of its name, from the registers of the stage before to its own.

use super::ant::Ant;
use super::ports::{Edge, PageRequest, Replies, Requests, Sizes, length_row};
use super::slots::{self, Slots};
use super::visited::{self, Visited};
use super::{distances, pages};
use crate::engine::datapath::{Lane, LaneInputs, LaneOutputs};
use crate::engine::ports::Report;
use crate::engine::{Wheel, is_spread, roulette};
use crate::rule::Build;
use crate::rule::tsp::Geometry;
use paco_rtl::rtl::{Builder, Bundle, Error, Signal, Stage};

/// What every stage needs.
#[derive(Clone, Copy)]
struct Ring<'m> {
    m: &'m Builder,
    build: &'m Build,
    sizes: Sizes,
    i: LaneInputs<'m>,
    tables: Replies<'m>,
    roulette: roulette::Outputs<'m>,
}

/// What leaves a ring.
pub(in crate::engine) struct RingOutputs<'m> {
    pub outputs: LaneOutputs<'m>,
    pub requests: Requests<'m>,
    /// The ant in `choose`, and the slot that it takes.
    pub chosen: Ant<'m>,
    pub slot: Signal<'m>,
    /// The cities of the slots that enter the roulette.
    pub slots: Signal<'m>,
}

pub(super) fn describe(build: &Build) -> Lane<Sizes> {
    let sizes = Sizes::of(build);
    let m = Builder::new(
        "lane",
        "Builds twelve tours at once, and adds a city to one of them in every cycle.",
    );
    let (i, tables): (LaneInputs, Replies) = m.inputs((sizes.w, sizes));
    let ring = ring(&m, build, i, tables)?;
    m.block((i, tables), (ring.outputs, ring.requests))
}

/// Describes the twelve stages in `m`.
pub(in crate::engine) fn ring<'m>(
    m: &'m Builder,
    build: &'m Build,
    i: LaneInputs<'m>,
    tables: Replies<'m>,
) -> Result<RingOutputs<'m>, Error> {
    let sizes = Sizes::of(build);
    let wheel = Wheel {
        slots: Geometry::of(build).slots,
        item_bits: sizes.w.item,
        weight_bits: slots::weight_bits(build),
        range_bits: sizes.w.size,
        greedy: build.greedy,
    };
    let (roulette_pins, roulette) = m.place("roulette", &wheel.block(false)?);
    let ring = Ring {
        m,
        build,
        sizes,
        i,
        tables,
        roulette,
    };

    let issue = Ant::open(m.open_stage("issue"), sizes);
    let (fetch, slots) = ring.fetch(issue);
    let visited = Visited::describe(m, build, fetch);
    let (gather, slots) = ring.gather(fetch, slots);
    let (look, slots, free) = ring.look(gather, slots, visited);
    let (weigh, slots) = ring.weigh(look, slots, free);
    let sum1 = ring.sum1(weigh);
    let sum2 = ring.sum2(sum1);
    let sum3 = ring.sum3(sum2);
    let draw = ring.draw(sum3);
    let compare = ring.compare(draw);
    let pick = ring.pick(compare);
    let choose = ring.choose(pick);
    visited.mark(m, choose, roulette.item);
    let (next, take) = ring.issue(choose);
    issue.assign(next);
    roulette_pins.connect(ring.spin(weigh, slots, sum2));

    // Each answer must meet the ant that asked for it.
    m.check_latency(issue.valid, issue.valid, sizes.w.contexts);
    m.check_latency(weigh.valid, sum2.valid, Wheel::DRAW_LATENCY);
    m.check_latency(weigh.valid, draw.valid, Wheel::EMPTY_LATENCY);
    m.check_latency(weigh.valid, choose.valid, Wheel::ITEM_LATENCY);
    m.check_latency(fetch.valid, sum3.valid, distances::GRANT_LATENCY);
    m.check_latency(fetch.valid, draw.valid, distances::GRANT_LATENCY + 1);
    m.check_latency(compare.valid, fetch.valid, pages::LATENCY);

    Ok(RingOutputs {
        outputs: ring.outputs(choose, compare.lost, take),
        requests: ring.requests(fetch, compare),
        chosen: choose,
        slot: roulette.slot,
        slots: slots.cities,
    })
}

impl<'m> Ring<'m> {
    fn advance(self, ant: Ant<'m>, name: &str) -> (Ant<'m>, Stage<'m>) {
        ant.advance(self.m, name, self.sizes)
    }

    /// `issue`: the ant after its move, or a new one if the place is free. Gives the registers'
    /// next values, as it closes the ring, and whether it takes the new ant.
    fn issue(self, ant: Ant<'m>) -> (Ant<'m>, Signal<'m>) {
        let (city, running, new) = (self.roulette.item, self.i.shell.running, self.i.ant);
        let stays = (ant.valid & !ant.finishes).named("stays");
        let take = (new.valid & !stays & !ant.clearing).named("take");
        let leaves_page = (ant.places & ant.from_page).named("leaves_page");
        let counts = (ant.places | ant.clearing).named("counts");
        let position = ant.ends.select(0, ant.position + 1).named("next_position");
        let previous = ant.city.resize(ant.page_or_previous.width());
        let next = Ant {
            valid: running & (stays | take),
            bank: stays.select(ant.bank, new.bank),
            buffer: stays.select(ant.buffer, new.buffer),
            stream: ant
                .stream
                .zip(new.stream, |own, new| stays.select(own, new)),
            first: stays.select(ant.starting.select(city, ant.first), 0),
            city: ant.places.select(city, stays.select(ant.city, 0)),
            cost: stays.select(ant.cost, 0),
            page_or_previous: leaves_page.select(previous, stays.select(ant.page_or_previous, 0)),
            starting: !stays,
            complete: stays & (ant.complete | (ant.places & ant.ends)),
            paging: stays & ant.paging,
            distance_pending: stays & (ant.distance_pending | leaves_page),
            position: running.select(counts.select(position, ant.position), 0),
            clearing: !running | (ant.clearing & !ant.ends),
            polarity: running & (ant.polarity ^ ant.finishes),
            step: self.length(ant),
            steps: ant.places & !ant.from_page & !ant.starting,
            ..ant
        };
        (next, take)
    }

    /// `fetch`: the city's listed neighbours, and its two neighbours in each member.
    fn fetch(self, mut issued: Ant<'m>) -> (Ant<'m>, Slots<'m>) {
        // A register with nothing before it can lie beside its block RAM, however far that is.
        if !is_spread(self.build) {
            issued.step = issued.steps.select(issued.step, 0);
        }
        let (ant, s) = self.advance(issued, "fetch");
        (
            ant,
            slots::fetch(self.m, self.build, s, issued, self.tables),
        )
    }

    /// `gather`: the slots, or a page in their place. The last step joins the cost.
    fn gather(self, mut ant: Ant<'m>, slots: Slots<'m>) -> (Ant<'m>, Slots<'m>) {
        if is_spread(self.build) {
            ant.step = ant.steps.select(ant.step, 0);
        }
        ant.cost = ant.cost + ant.step.resize(ant.cost.width());
        ant.stalled = ant.paging & !self.tables.page_granted;
        let (mut ant, s) = self.advance(ant, "gather");
        ant.context = visited::context(self.m, self.sizes.w.contexts, "gather_context", 0);
        (ant, slots::gather(s, slots, self.tables))
    }

    /// `look`: each slot's heuristic value, and whether its city is free.
    fn look(
        self,
        gathered: Ant<'m>,
        slots: Slots<'m>,
        visited: Visited<'m>,
    ) -> (Ant<'m>, Slots<'m>, Signal<'m>) {
        let (ant, s) = self.advance(gathered, "look");
        let later = slots::look(self.m, s, slots);
        let free = visited.free(s, ant, gathered.context, [slots.cities, later.cities]);
        (ant, later, free.named("free"))
    }

    /// `weigh`: the slots' weights, which are 0 for visited cities.
    fn weigh(self, mut ant: Ant<'m>, slots: Slots<'m>, free: Signal<'m>) -> (Ant<'m>, Slots<'m>) {
        ant.direct = ant.paging | (free.at(0) & slots.values.at(0).is(0));
        let (ant, s) = self.advance(ant, "weigh");
        let mut slots = slots::weigh(self.m, self.build, s, slots);
        // A block RAM's bit comes too late to clear a whole weight in the same cycle.
        slots.values = s.reg("free", free).select(slots.values, 0);
        (ant, slots)
    }

    /// `sum1`: the ant waits while the roulette begins the prefix sums of the weights.
    fn sum1(self, ant: Ant<'m>) -> Ant<'m> {
        self.advance(ant, "sum1").0
    }

    /// `sum2`: the prefix sums go on. The roulette takes its random number from this stage.
    fn sum2(self, ant: Ant<'m>) -> Ant<'m> {
        self.advance(ant, "sum2").0
    }

    /// `sum3`: the prefix sums are whole. The ant keeps its random number for the report.
    fn sum3(self, mut ant: Ant<'m>) -> Ant<'m> {
        ant.draw = ant.stream.draw();
        self.advance(ant, "sum3").0
    }

    /// `draw`: the roulette has its threshold. The ant learns whether the matrix has served it.
    fn draw(self, mut ant: Ant<'m>) -> Ant<'m> {
        ant.granted = self.tables.distance_granted;
        ant.finishes = ant.valid & ant.granted & !ant.distance_pending;
        ant.distance_pending = ant.distance_pending & !ant.granted;
        ant.stalled = ant.stalled | ant.distance_pending;
        self.advance(ant, "draw").0
    }

    /// `compare`: the roulette has a bit for each sum above the threshold. The ant adds its
    /// distance to its cost, and turns to the next page if no slot has weight.
    fn compare(self, ant: Ant<'m>) -> Ant<'m> {
        let distance = ant.granted.select(self.tables.distance, 0);
        let decides = (ant.valid & !ant.complete & !ant.stalled).named("decides");
        let misses = (decides & self.roulette.empty).named("misses");
        let places = (decides & !misses).named("places");
        let page = ant.page_or_previous;
        let exhausted = (ant.paging & page.is(u64::from(self.sizes.pages) - 1)).named("exhausted");
        let next_page = ant.paging.select(page + 1, 0).named("next_page");
        let next = Ant {
            cost: ant.cost + distance.resize(ant.cost.width()),
            page_or_previous: (misses & !exhausted).select(next_page, page),
            paging: misses | (ant.paging & !places),
            places,
            from_page: ant.paging,
            lost: misses & exhausted,
            ..ant
        };
        self.advance(next, "compare").0
    }

    /// `pick`: the roulette has its slot. An ant that decides moves its random stream on.
    fn pick(self, mut ant: Ant<'m>) -> Ant<'m> {
        let next = ant.stream.next();
        ant.stream = next.zip(ant.stream, |next, own| ant.places.select(next, own));
        self.advance(ant, "pick").0
    }

    /// `choose`: the roulette has its city, and the ant knows whether that is its last.
    fn choose(self, mut ant: Ant<'m>) -> Ant<'m> {
        let size = self.i.shell.settings.size;
        ant.ends = (ant.position.resize(size.width()) + 1).is(size);
        self.advance(ant, "choose").0
    }

    /// The roulette's inputs: the slots from `weigh`, and the way to choose from `sum2`.
    fn spin(self, weigh: Ant<'m>, slots: Slots<'m>, sum2: Ant<'m>) -> roulette::Inputs<'m> {
        let settings = self.i.shell.settings;
        roulette::Inputs {
            turning: self.m.constant(1, 1),
            valid: weigh.valid,
            items: slots.cities,
            weights: slots.values,
            uniform: sum2.starting,
            range: settings.size,
            draw: (sum2.direct & !sum2.starting).select(0, sum2.stream.draw()),
            greedy: sum2.stream.is_greedy(settings.q0) & !sum2.direct,
        }
    }

    /// The ant in `fetch` asks for a distance that no slot had, and that in `compare` for a page.
    fn requests(self, fetch: Ant<'m>, compare: Ant<'m>) -> Requests<'m> {
        let (pending, previous) = (fetch.distance_pending, fetch.page_or_previous);
        Requests {
            distance: Edge {
                request: fetch.valid & (pending | fetch.complete),
                from: pending.select(previous.resize(self.sizes.w.item), fetch.city),
                to: pending.select(fetch.city, fetch.first),
            },
            page: PageRequest {
                request: compare.valid & compare.paging,
                city: compare.city,
                number: compare.page_or_previous.resize(self.sizes.page_bits),
            },
        }
    }

    /// What the station is told of the ant in `choose`.
    fn outputs(self, ant: Ant<'m>, lost: Signal<'m>, take: Signal<'m>) -> LaneOutputs<'m> {
        let closing = (ant.valid & ant.complete).named("closing");
        let falls_back = (ant.valid & !ant.places & !closing).named("falls_back");
        let report = Report {
            placed: ant.places,
            finished: ant.finishes,
            lost,
            bank: ant.bank,
            buffer: ant.buffer,
            position: ant.position,
            item: self.roulette.item,
            draw: ant.draw,
            cost: ant.cost,
        };
        let activity = self.m.join([ant.places, falls_back, closing, !ant.valid]);
        LaneOutputs {
            take,
            report,
            activity,
        }
    }

    /// The length of the edge that the ant in `choose` takes.
    fn length(self, ant: Ant<'m>) -> Signal<'m> {
        let Self {
            m, build, sizes, ..
        } = self;
        let rows = (sizes.lengths_per_city as usize) << sizes.w.item;
        let lengths = m.ram(Geometry::of(build).lengths.name, sizes.w.entry, rows);
        let lengths = lengths.collisions_unused();
        self.tables.published.length.apply(m, lengths);
        lengths.read(length_row(build, self.roulette.slot, ant.bank, ant.city))
    }
}
