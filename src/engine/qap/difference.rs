//! The matrices, and a pipeline that adds one term a cycle to what an exchange does to the cost.
//!
//! With flows `a`, distances `b` and locations `p`, the term of facility `k` for the pair (r, s) is
//!
//! ```text
//! (a[r][k] - a[s][j]) * (b[p[s]][p[j]] - b[p[r]][p[k]])
//! ```
//!
//! where `j` is `k`, except that r and s stand for each other. Those two terms are the change on
//! the diagonal and that between the pair. Every other term has a twin in the transposed matrices:
//! it counts double if they are symmetric, and is otherwise asked for again with `turned` at 1.
//! If r is s, the terms are `a[r][k] * b[p[r]][p[k]]`: that row's share of the cost.

use super::matrix::{Two, both, read};
use super::ports::{Matrices, Sizes};
use crate::engine::Described;
use crate::engine::widths::Widths;
use crate::rule::Build;
use crate::rule::qap::Geometry;
use paco_rtl::rtl::{Builder, Signal, Stage, bundle};

/// What travels beside a term.
#[derive(Clone, Copy)]
struct Term<'m> {
    valid: Signal<'m>,
    /// It is the last of its sum.
    ends: Signal<'m>,
    /// It is part of a row's cost.
    of_row: Signal<'m>,
    /// It counts twice; or not at all, as the pair's own terms do the second time.
    doubled: Signal<'m>,
    skipped: Signal<'m>,
}

bundle! {
    /// A term in each cycle.
    pub(super) struct Inputs(s: Sizes) {
        /// A term is asked for. A cycle without one empties the pipeline.
        valid = 1,
        /// The pair's lower facility.
        r = s.w.item,
        /// The pair's higher facility; `r` again for that row's cost.
        s = s.w.item,
        /// The term's facility.
        k = s.w.item,
        /// The location of `r`.
        at_r = s.w.item,
        /// The location of `s`.
        at_s = s.w.item,
        /// The location of `k`.
        at_k = s.w.item,
        /// The term is the last of its sum.
        ends = 1,
        /// The term is that of the transposed matrices.
        turned = 1,
        /// The instance is asymmetric, so no term counts twice.
        directed = 1,
        /// The host's writes to the matrices.
        ..matrices: Matrices = s,
    }

    /// The sums.
    pub(super) struct Outputs {
        /// A pulse: `sum` is whole.
        summed,
        /// The change in cost, in two's complement.
        sum,
    }
}

pub(super) fn describe(build: &Build) -> Described<Inputs<'static>, Outputs<'static>> {
    let (w, geometry) = (Widths::of(build), Geometry::of(build));
    let m = Builder::new(
        "difference",
        "Adds up what an exchange of two locations does to the cost, a term a cycle.",
    );
    let i: Inputs = m.inputs(Sizes::of(build));
    let (term, [flows, distances]) = address(&m, build, i);

    let (term, s) = term.advance(&m, i.valid, "read");
    let flows = read(&m, s, &geometry.flows, i.matrices.flows, flows);
    let distances = read(&m, s, &geometry.distances, i.matrices.distances, distances);

    // A block RAM's output takes half a cycle, and the way from it to a lane's logic the rest.
    let (term, s) = term.advance(&m, i.valid, "hold");
    let (flows, distances) = (both(s, "flow", flows), both(s, "distance", distances));

    let wide = |entry| Signal::resize(entry, w.entry + 1);
    let flow = wide(flows[0]) - wide(term.of_row.select(0, flows[1]));
    let distance = wide(distances[1]) - wide(term.of_row.select(0, distances[0]));
    let flow = term.skipped.select(0, flow);
    let (term, s) = term.advance(&m, i.valid, "subtract");
    let (flow, distance) = (s.reg("flow", flow), s.reg("distance", distance));

    // A whole sum fits this width with its sign, so it is exact even if a part of it wraps.
    let width = w.cost + 1;
    let (term, s) = term.advance(&m, i.valid, "multiply");
    let product = flow.times_signed(distance);
    let product = s.reg("product", product.resize(product.width().min(width)));

    let product = product.resize_signed(width);
    let addend = term.doubled.select(product << 1, product).named("addend");
    let sum = m.control("sum", width, 0);
    let summed = m.bit("summed", "The sum holds its last term.");
    summed.set(term.valid & term.ends & i.valid);
    sum.set(term.valid.select(summed.select(0, sum) + addend, 0));
    m.block(i, Outputs { summed, sum })
}

/// `locate` and `address`: the rows that a term reads in the flows and in the distances.
fn address<'m>(m: &'m Builder, build: &Build, i: Inputs<'m>) -> (Term<'m>, [Two<'m>; 2]) {
    let stage = m.stage("locate", i.valid);
    let facilities = [("r", i.r), ("s", i.s), ("k", i.k)];
    let locations = [("at_r", i.at_r), ("at_s", i.at_s), ("at_k", i.at_k)];
    let [facilities, locations] =
        [facilities, locations].map(|three| three.map(|(name, item)| stage.reg(name, item)));
    let (turned, directed) = match build.asymmetric {
        true => (
            stage
                .reg("turned", i.turned)
                .about("The term is from the transposed matrices."),
            i.directed,
        ),
        false => (m.constant(1, 0), m.constant(1, 0)),
    };
    let [r, s, k] = facilities;
    let (is_r, is_s) = (k.is(r).named("is_r"), k.is(s).named("is_s"));
    let (own, of_row) = ((is_r | is_s).named("own"), r.is(s).named("of_row"));
    let term = Term {
        valid: stage.valid,
        ends: stage
            .reg("ends", i.ends)
            .about("The term is the last of its sum."),
        of_row,
        doubled: !(own | of_row | directed),
        skipped: own & turned,
    };

    let (term, stage) = term.advance(m, i.valid, "address");
    let cell = |i: Signal<'m>, j: Signal<'m>| turned.select(j.concat(i), i.concat(j));
    let rows = [("flow", facilities), ("distance", locations)].map(|(name, [r, s, k])| {
        let j = is_r.select(s, is_s.select(r, k));
        both(stage, name, [cell(r, k), cell(s, j)])
    });
    (term, rows)
}

impl<'m> Term<'m> {
    /// This term in a new stage. A cycle in which none is `fed` empties the whole pipeline.
    fn advance(self, m: &'m Builder, fed: Signal<'m>, name: &str) -> (Self, Stage<'m>) {
        let s = m.stage(name, self.valid & fed);
        let later = Self {
            valid: s.valid,
            ends: s
                .reg("ends", self.ends)
                .about("The term is the last of its sum."),
            of_row: s
                .reg("of_row", self.of_row)
                .about("The term is part of a row's cost."),
            doubled: s
                .reg("doubled", self.doubled)
                .about("The term counts twice."),
            skipped: s
                .reg("skipped", self.skipped)
                .about("The term does not count."),
        };
        (later, s)
    }
}
