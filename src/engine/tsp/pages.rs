//! The fallback: the cities that an ant tries, a page at a time, when all its slots are visited.
//! The first pages hold a city's further neighbours, nearest first. If they do not hold every
//! city, the pages after them are generated: the cities at 1, -1, 2, -2, ... from its own number.
//! It serves one request a cycle and answers four cycles later.

use super::arbiter::arbitrate;
use super::ports::{PageRequest, Sizes};
use crate::engine::Described;
use crate::engine::load::{self, Write};
use crate::engine::ports::Load;
use crate::engine::widths::Widths;
use crate::rule::Build;
use crate::rule::tsp::Geometry;
use paco_rtl::rtl::{Builder, Signal, Stage, bits_for, bundle};

/// The cycles from a request to its page.
pub(in crate::engine) const LATENCY: u32 = 4;

bundle! {
    /// The requests.
    pub(in crate::engine) struct Inputs(s: Sizes) {
        /// The host's writes to the tables.
        load: Load = s.w,
        /// The instance's cities.
        size = s.w.size,
        /// The lanes' requests, an element for each.
        page: PageRequest[s.lanes] = s,
    }

    /// The answers.
    pub(in crate::engine) struct Outputs {
        /// A bit for each lane: its request of four cycles ago was served.
        page_granted,
        /// The cities on that page.
        page,
    }
}

pub(in crate::engine) fn describe(
    build: &Build,
    sizes: Sizes,
) -> Described<Inputs<'static>, Outputs<'static>> {
    let geometry = Geometry::of(build);
    let m = Builder::new(
        &format!("pages_of_{}", sizes.lanes),
        "Each city's further neighbours, a page at a time, for one request a cycle.",
    );
    let i: Inputs = m.inputs(sizes);
    let stored = u64::from(geometry.pages_per_city);
    let ram = (stored > 0).then(|| {
        let ram = load::ram(&m, &geometry.pages);
        Write::from_afar(&m, build, i.load, &geometry.pages).apply(&m, ram);
        ram
    });

    let requests = i.page.request;
    let (grant, winner) = arbitrate(&m, requests);
    let granting = m.stage("grant", requests.any());
    let (grant, city, number) = m.when(requests.any(), || {
        (
            granting.reg("grant", grant),
            granting.reg("city", i.page.city.index(winner)),
            granting.reg("number", i.page.number.index(winner)),
        )
    });

    let address = m.stage("address", granting.valid);
    let (grant, row, beyond) = m.when(granting.valid, || {
        let row = ram.map(|ram| {
            let width = ram.address_bits();
            address.reg(
                "row",
                scaled(&m, city, stored, width) + number.resize(width),
            )
        });
        let beyond = (sizes.pages > geometry.pages_per_city)
            .then(|| Beyond::describe(&m, address, build, city, number));
        (address.reg("grant", grant), row, beyond)
    });

    let read = m.stage("read", address.valid);
    let (grant, page) = m.when(address.valid, || {
        let stored = ram
            .zip(row)
            .map(|(ram, row)| read.raw("page", ram.read(row)));
        let generated = beyond.map(|beyond| {
            let generated = read.reg("generated", beyond.generated);
            let others = read.reg("others", beyond.page(&m, build, i.size));
            stored.map_or(others, |stored| generated.select(others, stored))
        });
        let page = generated.or(stored).expect("a city has a page");
        (read.reg("grant", grant), page)
    });

    let page_granted = m
        .flag("granted", read.valid.select(grant, 0))
        .about("A bit for each lane: the page answers its request.")
        .unpack(1);
    let page = m.when(read.valid, || m.delay("page", page));
    m.check_latency(requests, page_granted, LATENCY);
    m.check_latency(i.page.city, page, LATENCY);
    m.block(i, Outputs { page_granted, page })
}

/// `value * factor` from shifts and sums, which are quicker than the way to a multiplier and back.
fn scaled<'m>(m: &'m Builder, value: Signal<'m>, factor: u64, width: u32) -> Signal<'m> {
    let value = value.resize(width);
    let terms = (0..width).filter(|bit| factor >> bit & 1 == 1);
    let sum = terms.map(|bit| value << bit).reduce(|sum, term| sum + term);
    sum.unwrap_or_else(|| m.constant(width, 0))
}

/// A request that may lie beyond the stored pages.
#[derive(Clone, Copy)]
struct Beyond<'m> {
    generated: Signal<'m>,
    city: Signal<'m>,
    /// The last numbers of the page before, above and below the city's own.
    above: Signal<'m>,
    below: Signal<'m>,
}

impl<'m> Beyond<'m> {
    fn describe(
        m: &'m Builder,
        s: Stage<'m>,
        build: &Build,
        city: Signal<'m>,
        number: Signal<'m>,
    ) -> Self {
        let geometry = Geometry::of(build);
        let (pairs, stored) = (geometry.slots / 2, u64::from(geometry.pages_per_city));
        // Wide enough that a number below zero is above every size.
        let width = bits_for(2 * u64::from(build.size + pairs)) + 1;
        let reach = scaled(m, number - stored, pairs.into(), width).named("reach");
        Self {
            generated: s.reg("generated", !number.below(stored)),
            city: s.reg("city", city),
            above: s.reg("above", city.resize(width) + reach),
            below: s.reg("below", city.resize(width) - reach),
        }
    }

    /// The generated page. A city that does not exist is the asking one itself.
    fn page(self, m: &'m Builder, build: &Build, size: Signal<'m>) -> Signal<'m> {
        let (w, slots) = (Widths::of(build), Geometry::of(build).slots as usize);
        let (pairs, width) = (slots / 2, self.above.width());
        let steps = m.constants(width, &(1..=pairs as u64).collect::<Vec<_>>());
        let own = self.city.resize(width);
        let both = m.join([self.above + steps, self.below - steps, own]);
        let order = (0..slots).map(|slot| match slot / 2 {
            pair if pair < pairs => Some(slot % 2 * pairs + pair),
            _ => Some(2 * pairs),
        });
        let others = both.shuffle(order).named("numbers");
        let exists = others.below(size.resize(width));
        exists.select(others.resize(w.item), self.city)
    }
}
