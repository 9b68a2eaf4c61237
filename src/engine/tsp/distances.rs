//! The distance matrix. A slot's edge has its length in the lane, so only fallbacks, closing edges
//! and the publisher come here. It serves one request a cycle, the publisher's first, says whose six
//! cycles later, and answers in the next; a lane that was not served asks again.

use super::{arbitrate, length_row_bits, of_lanes};
use crate::engine::Described;
use crate::engine::load::Banks;
use crate::rtl::{Builder, Signal, Stage};
use crate::rule::Build;
use crate::rule::tsp::Geometry;

/// Who waits for a distance.
#[derive(Clone, Copy)]
struct Asker<'m> {
    valid: Signal<'m>,
    /// The publisher's bit, then one for each lane.
    grant: Signal<'m>,
    /// The publisher's own note.
    tag: Signal<'m>,
}

impl<'m> Asker<'m> {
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

pub(super) fn describe(build: &Build, lanes: u32) -> Described {
    let (table, item) = (Geometry::of(build).distances, build.item_bits());
    let m = Builder::new(
        &format!("distances_of_{lanes}"),
        "The triangular distance matrix, for one request a cycle.",
    );
    let banks = Banks::from_host(&m, build, &table);

    let all = |name: &str, width| {
        let of_lanes = of_lanes(&m, &format!("distance_{name}"), lanes, width);
        m.join([m.input(&format!("edge_{name}"), width), of_lanes])
    };
    let requests = all("request", 1);
    let (grant, winner) = arbitrate(&m, requests);
    let asker = Asker {
        valid: requests.any(),
        grant,
        tag: m.input("edge_tag", length_row_bits(build)),
    };
    let (asker, [from, to]) = asker.then(&m, "grant", |s| {
        ["from", "to"].map(|end| s.reg(end, all(end, item).index(winner)))
    });
    let (asker, (high, low, back)) = asker.then(&m, "order", |s| {
        let back = from.below(to).named("upward");
        let high = s.reg("high", back.select(to, from));
        (
            high,
            s.reg("low", back.select(from, to)),
            s.reg("back", back),
        )
    });
    let (asker, (square, rest, back)) = asker.then(&m, "square", |s| {
        let rest = high.resize(item + 2) + (low.resize(item + 2) << 1);
        let square = s.reg("product", high.times(high));
        (square, s.reg("rest", rest), s.reg("back", back))
    });
    let (asker, row) = asker.then(&m, "address", |s| {
        let width = 2 * item + 1;
        let mut row = (square.resize(width) + rest.resize(width)).top(width - 1);
        if build.asymmetric {
            row = row.concat(back);
        }
        s.reg("row", row.resize(banks.address_bits))
    });
    let (asker, (bank, entries)) = asker.then(&m, "read", |s| banks.read(&m, s, row));
    let (asker, (bank, entries)) = asker.then(&m, "hold", |s| {
        (s.reg("bank", bank), s.raw("entries", entries))
    });
    let granted = asker.valid.select(asker.grant, 0).named("granted");
    let (asker, distance) = asker.then(&m, "answer", |s| s.reg("distance", entries.index(bank)));

    let is_packed = granted.len() == 1;
    let to_publisher = if is_packed {
        granted.bit(0)
    } else {
        granted.at(0)
    };
    m.output("edge_answered", m.flag("edge_answered", to_publisher));
    m.output("edge_answered_tag", asker.tag);
    let to_lanes = match is_packed {
        true => granted.top(lanes).unpack(1),
        false => granted.shuffle((1..granted.len()).map(Some)),
    };
    m.output("distance_granted", to_lanes);
    m.output("distance", distance);
    m.finish()
}
