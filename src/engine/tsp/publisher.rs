//! Turns a published member into what the lanes look up by city: its successor, its predecessor,
//! and the lengths of the edges to them. An edge that carries no pheromone leads to the city itself.

use super::ports::{Edge, Published, Sizes, length_row};
use crate::engine::Described;
use crate::engine::load::Write;
use crate::engine::ports::{Load, Member};
use crate::engine::widths::Widths;
use crate::rule::Build;
use crate::rule::tsp::Geometry;
use paco_rtl::rtl::{Builder, Signal, bits_for, bundle};

bundle! {
    /// The members, and the lengths of their edges.
    pub(super) struct Inputs(s: Sizes) {
        /// The host's writes to the tables.
        load: Load = s.w,
        /// The member that is being published.
        member: Member = s.w,
        /// The instance is asymmetric, so the edge to a predecessor has no pheromone.
        directed = 1,
        /// The matrix answers a request of the publisher.
        answered = 1,
        /// The tag of that request.
        answered_tag = s.length_row,
        /// The distance that it asked for.
        distance = s.w.entry,
    }

    /// The requests to the matrix, and the writes into the lanes.
    pub(super) struct Outputs {
        /// The request for the length of a member's edge.
        edge: Edge,
        /// The row of the lanes' `lengths` that this length goes into.
        edge_tag,
        /// The writes into the lanes.
        ..published: Published,
    }
}

pub(super) fn describe(build: &Build) -> Described<Inputs<'static>, Outputs<'static>> {
    let (w, geometry) = (Widths::of(build), Geometry::of(build));
    let m = Builder::new(
        "publisher",
        "Writes each city's two edges in a member, and their lengths, into the lanes.",
    );
    let i: Inputs = m.inputs(Sizes::of(build));
    let links = links(&m, w, i.member, i.directed);
    let (forward, [previous, city, next]) = (links.forward, links.cities);

    m.comment("The edge to the successor takes one cycle, and that to the predecessor the next.");
    let backward = m
        .flag("backward", forward)
        .about("The edge to the predecessor is being measured.");
    let slot_bits = bits_for(u64::from(geometry.slots) - 1);
    let slot = links.number.concat(backward).resize(slot_bits) + u64::from(build.wiring.neighbours);
    let edge = Edge {
        request: forward | backward,
        from: city,
        to: backward.select(previous, next),
    };
    let edge_tag = length_row(build, slot, links.bank, city);

    let measured = Write {
        enable: i.answered,
        row: i.answered_tag,
        word: i.distance,
    };
    let listed = Write::from_host(&m, i.load, &geometry.lengths);
    let length = Write::merge(&m, "length", &[listed, measured]);
    let published = Published {
        link: links.write,
        link_member: links.member,
        length,
    };
    m.block(
        i,
        Outputs {
            edge,
            edge_tag,
            published,
        },
    )
}

/// Each city of a published member with its two neighbours there.
pub(in crate::engine) struct Links<'m> {
    /// The predecessor, the city and the successor, and their member and its bank.
    cities: [Signal<'m>; 3],
    number: Signal<'m>,
    bank: Signal<'m>,
    /// Those are new in this cycle.
    forward: Signal<'m>,
    /// A cycle later, the write into the lanes, and the member that it is for.
    pub write: Write<'m>,
    pub member: Signal<'m>,
}

pub(in crate::engine) fn links<'m>(
    m: &'m Builder,
    w: Widths,
    sent: Member<'m>,
    directed: Signal<'m>,
) -> Links<'m> {
    let [previous, city, next] = ["previous", "city", "next"].map(|name| m.register(name, w.item));
    let filled = m.bit(
        "filled",
        "`city` and `next` belong to the member that arrives.",
    );
    let (arrives, first) = (sent.valid, sent.first);
    let [present, member, bank] = m.when(arrives, || {
        previous.set(city);
        city.set(next);
        next.set(sent.item);
        filled.set(!first);
        [
            ("present", sent.present),
            ("number", sent.number),
            ("bank", sent.bank),
        ]
        .map(|(name, value)| m.delay(name, value))
    });

    let forward = m
        .flag("forward", arrives & filled & !first)
        .about("The city and its two neighbours are new.");
    let s = m.stage("link", forward);
    let (write, link_member) = m.when(forward, || {
        let returns = present & !directed;
        let word = m.join([present.select(next, city), returns.select(previous, city)]);
        let link = Write {
            enable: s.valid,
            row: s.reg("row", bank.concat(city)),
            word: s.reg("word", word),
        };
        (link, s.reg("member", member))
    });

    Links {
        cities: [previous, city, next],
        number: member,
        bank,
        forward,
        write,
        member: link_member,
    }
}
