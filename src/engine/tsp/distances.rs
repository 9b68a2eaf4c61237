//! The distance matrix. A slot's edge has its length in the lane, so only fallbacks, closing edges
//! and the publisher come here. It serves one request a cycle, the publisher's first, says whose six
//! cycles later, and answers in the next; a lane that was not served asks again.

use super::arbiter::arbitrate;
use super::ports::{Edge, Sizes};
use crate::engine::Described;
use crate::engine::load::Banks;
use crate::engine::ports::Load;
use crate::rule::Build;
use crate::rule::tsp::Geometry;
use paco_rtl::rtl::{Builder, Signal, Stage, bundle};

/// The cycles from a request to its grant. The distance takes one more.
pub(in crate::engine) const GRANT_LATENCY: u32 = 6;

/// Who waits for a distance.
#[derive(Clone, Copy)]
struct Requester<'m> {
    valid: Signal<'m>,
    /// The publisher's bit, then one for each lane.
    grant: Signal<'m>,
    /// The publisher's own note.
    tag: Signal<'m>,
}

impl<'m> Requester<'m> {
    /// The next stage, whose registers `describe` adds to.
    fn then<T>(
        self,
        m: &'m Builder,
        name: &str,
        describe: impl FnOnce(Stage<'m>) -> T,
    ) -> (Self, T) {
        let s = m.stage(name, self.valid);
        m.when(self.valid, || {
            let (grant, tag) = (s.reg("grant", self.grant), s.raw("tag", self.tag));
            (
                Self {
                    valid: s.valid,
                    grant,
                    tag,
                },
                describe(s),
            )
        })
    }
}

bundle! {
    /// The requests.
    pub(super) struct Inputs(s: Sizes) {
        /// The host's writes to the tables.
        load: Load = s.w,
        /// The publisher's request, which is always served.
        edge: Edge = s,
        /// What the publisher wants back with its answer.
        edge_tag = s.length_row,
        /// The lanes' requests, an element for each.
        distance: Edge[s.lanes] = s,
    }

    /// The answers.
    pub(super) struct Outputs {
        /// `distance` is the publisher's.
        edge_answered,
        /// The tag of the publisher's request.
        edge_answered_tag,
        /// A bit for each lane: its request of six cycles ago was served.
        distance_granted,
        /// The distance, seven cycles after its request.
        distance,
    }
}

pub(super) fn describe(
    build: &Build,
    sizes: Sizes,
) -> Described<Inputs<'static>, Outputs<'static>> {
    let (table, item) = (Geometry::of(build).distances, build.item_bits());
    let lanes = sizes.lanes;
    let m = Builder::new(
        &format!("distances_of_{lanes}"),
        "The triangular distance matrix, for one request a cycle.",
    );
    let i: Inputs = m.inputs(sizes);
    let banks = Banks::from_host(&m, build, i.load, &table);

    let all = m.joins([i.edge, i.distance]);
    let requests = all.request;
    let (grant, winner) = arbitrate(&m, requests);
    let requester = Requester {
        valid: requests.any(),
        grant,
        tag: i.edge_tag,
    };
    let (requester, [from, to]) = requester.then(&m, "grant", |s| {
        [("from", all.from), ("to", all.to)].map(|(end, all)| s.reg(end, all.index(winner)))
    });
    let (requester, (high, low, back)) = requester.then(&m, "order", |s| {
        let back = from.below(to).named("upward");
        let high = s.reg("high", back.select(to, from));
        (
            high,
            s.reg("low", back.select(from, to)),
            s.reg("back", back),
        )
    });
    let (requester, (square, rest, back)) = requester.then(&m, "square", |s| {
        let rest = high.resize(item + 2) + (low.resize(item + 2) << 1);
        let square = s.reg("product", high.times(high));
        (square, s.reg("rest", rest), s.reg("back", back))
    });
    let (requester, row) = requester.then(&m, "address", |s| {
        let width = 2 * item + 1;
        let mut row = (square.resize(width) + rest.resize(width)).top(width - 1);
        if build.asymmetric {
            row = row.concat(back);
        }
        s.reg("row", row.resize(banks.address_bits))
    });
    let (requester, (bank, entries)) = requester.then(&m, "read", |s| banks.read(&m, s, row));
    let (requester, (bank, entries)) = requester.then(&m, "hold", |s| {
        (s.reg("bank", bank), s.raw("entries", entries))
    });
    let granted = requester.valid.select(requester.grant, 0).named("granted");
    let (requester, distance) =
        requester.then(&m, "answer", |s| s.reg("distance", entries.index(bank)));

    let is_packed = granted.len() == 1;
    let to_publisher = if is_packed {
        granted.bit(0)
    } else {
        granted.at(0)
    };
    let to_lanes = match is_packed {
        true => granted.top(lanes).unpack(1),
        false => granted.shuffle((1..granted.len()).map(Some)),
    };
    let outputs = Outputs {
        edge_answered: m
            .flag("edge_answered", to_publisher)
            .about("The distance answers the publisher's request."),
        edge_answered_tag: requester.tag,
        distance_granted: to_lanes,
        distance,
    };
    m.check_latency(i.distance.request, to_lanes, GRANT_LATENCY);
    m.check_latency(i.distance.from, distance, GRANT_LATENCY + 1);
    m.check_latency(i.edge.request, outputs.edge_answered, GRANT_LATENCY + 1);
    m.block(i, outputs)
}
