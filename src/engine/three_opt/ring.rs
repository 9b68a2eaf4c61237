//! The ring of the engine without search, with its fallback and its members. Each of its twelve
//! places builds into a search lane of its own, and takes an ant only while that lane is vacant.

use super::lane::Arrival;
use super::sizes::{ListWrite, Sizes};
use crate::engine::datapath::LaneInputs;
use crate::engine::load::Write;
use crate::engine::ports::NewAnt;
use crate::engine::tsp::{self, Edge, Published, Replies, distances, pages, publisher};
use crate::engine::{Described, Wheel};
use crate::rule::Build;
use paco_rtl::rtl::{Builder, Signal, bits_for, bundle};

bundle! {
    /// The ants, the lanes and the lists.
    pub(super) struct Inputs(s: (Sizes, tsp::Sizes)) {
        /// What the station gives.
        ..station: LaneInputs = s.1.w,
        /// A bit for each lane that can take an ant.
        vacant = s.0.lanes,
        /// The lists, as they are made.
        made: ListWrite = s.0,
    }

    /// The ants' steps.
    pub(super) struct Outputs {
        /// The ring takes the ant that is offered, for the lane of `arrival`.
        take,
        /// An ant's step.
        arrival: Arrival,
        /// The edge of that step, unless it is the first.
        edge: Edge,
        /// An ant has nowhere to go.
        lost,
    }
}

pub(super) fn describe(build: &Build, w: Sizes) -> Described<Inputs<'static>, Outputs<'static>> {
    let sizes = tsp::Sizes::of(build);
    let m = Builder::new(
        &format!("ring_for_{}", w.lanes),
        "Builds a tour for each search lane, and adds a city to one of them in every cycle.",
    );
    let i: Inputs = m.inputs((w, sizes));
    let (shell, places) = (i.station.shell, sizes.w.contexts);

    m.comment("The place in `choose`, and whether its lane is vacant.");
    let next = m.control("next_place", bits_for(u64::from(places) - 1), 0);
    next.set((!shell.running | next.is(u64::from(places) - 1)).select(0, next + 1));
    let lane = m.flag("lane", next.resize(w.lane));
    let is_vacant = m.flag("is_vacant", i.vacant.resize(places).unpack(1).index(next));
    let ant = NewAnt {
        valid: i.station.ant.valid & is_vacant,
        ..i.station.ant
    };

    // The lanes measure the tours, so the ring is granted a distance of 0 whenever it asks.
    let asked = m.control("distance_asked", 1, 0);
    let later = |asked, k| m.flag(&format!("distance_asked{k}"), asked);
    let granted = (1..distances::GRANT_LATENCY).fold(asked, later);
    let (fallback_pins, fallback) = m.place("fallback", &pages::describe(build, sizes)?);
    let links = publisher::links(&m, sizes.w, shell.member, m.constant(1, 0));
    let unwritten = Write {
        enable: m.constant(1, 0),
        row: m.constant(sizes.length_row, 0),
        word: m.constant(w.length, 0),
    };
    let listed = Write {
        enable: i.made.valid,
        row: i.made.city,
        word: i.made.list.cities,
    };
    let tables = Replies {
        distance_granted: granted,
        distance: unwritten.word,
        page_granted: fallback.page_granted,
        page: fallback.page,
        neighbour: Write::merge(&m, "listed", &[listed]),
        published: Published {
            link: links.write,
            link_member: links.member,
            length: unwritten,
        },
    };
    let ring = tsp::ring(&m, build, LaneInputs { shell, ant }, tables)?;
    asked.set(ring.requests.distance.request);
    fallback_pins.connect(pages::Inputs {
        load: shell.load,
        size: shell.settings.size,
        page: ring.requests.page,
    });

    let (ant, report) = (ring.chosen, ring.outputs.report);
    let is_members = members_slots(&m, w, ring.slots).index(ring.slot);
    let arrival = Arrival {
        valid: report.placed | report.finished,
        lane,
        city: report.item,
        is_new: report.finished | ant.starting | ant.from_page | !is_members,
        closes: report.finished,
    };
    let edge = Edge {
        request: arrival.valid & !ant.starting,
        from: ant.city,
        to: report.finished.select(ant.first, report.item),
    };
    m.block(
        i,
        Outputs {
            take: ring.outputs.take,
            arrival,
            edge,
            lost: report.lost,
        },
    )
}

/// For the `cities` that enter the roulette, whether a member has each one's edge, when they leave.
fn members_slots<'m>(m: &'m Builder, w: Sizes, cities: Signal<'m>) -> Signal<'m> {
    let (listed, linked) = (0..w.neighbours, w.neighbours..cities.len());
    let linked = cities.shuffle(linked.map(Some));
    let shared = m.join(listed.map(|slot| linked.is(cities.at(slot)).any()));
    let delayed =
        (0..Wheel::ITEM_LATENCY).fold(shared, |bits, k| m.delay(&format!("shared{k}"), bits));
    m.join([delayed, m.constant(1, 1).repeat(linked.len())])
}
