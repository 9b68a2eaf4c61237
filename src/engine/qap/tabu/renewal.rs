//! The parts of the new effects of r and s that a cell cannot know.
//!
//! With `f(j, l)` the field of facility j at location l, the swap of r and j has the effect
//!
//! ```text
//! f(j, p[r]) + f(r, p[j]) - f(r, p[r]) - f(j, p[j]) + (a[r][j] + a[j][r]) * (b[p[r]][p[j]] + b[p[j]][p[r]])
//! ```
//!
//! Cell j adds the first term itself. A symmetric instance's fields count one direction only, which
//! halves every term.

use super::ports::{BAN_BITS, Entries, Order, Parts, Renewed, Sizes, Step, Taps};
use crate::engine::Described;
use paco_rtl::rtl::{Builder, Bundle, Signal, bundle};

bundle! {
    /// A term of an assignment's cost.
    pub(super) struct Term(s: Sizes) {
        /// There is one.
        valid = 1,
        /// A flow times its distance.
        cost = s.w.cost,
    }

    /// An order in each cycle.
    pub(super) struct Inputs(s: Sizes) {
        /// The step.
        step: Step = s,
        /// The order.
        ..order: Order = s,
        /// Its entries.
        ..entries: Entries = s,
        /// The cells' sums for the order of six cycles before.
        taps: Taps = s,
    }

    /// What follows from the rows of the fields.
    pub(super) struct Outputs {
        /// The parts for the row's cell; or its flows, while those are copied.
        renewed: Renewed,
        /// The cost between `r` and the row's facility.
        term: Term,
    }
}

pub(super) fn describe(s: Sizes) -> Described<Inputs<'static>, Outputs<'static>> {
    let m = Builder::new(
        "renewal",
        "Works out what each cell needs for its swaps with the two facilities that have moved.",
    );
    let i: Inputs = m.inputs(s);
    let step = i.step;
    let mut order = i.order;
    let stages = [
        "sum", "multiply", "double", "wait", "group", "tap", "subtract",
    ];
    let [_, multiplied, .., tapped, subtracted] = stages.map(|name| {
        order = order.later(&m, name);
        order
    });

    let sums = m.delays("sum", both_ways(&m, s, i));
    let mut products = Vec::new();
    let sides = [
        ("r", sums.flow_r, sums.distance_r, i.taps.of_r, tapped.is_r),
        ("s", sums.flow_s, sums.distance_s, i.taps.of_s, tapped.is_s),
    ];
    let [with_r, with_s] = sides.map(|(side, flow, distance, tap, is_own)| {
        let delay = |name: &str, value| m.delay(&format!("{name}_{side}"), value);
        let product = flow.times(step.copies.select(1, distance));
        let product = product.resize(product.width().min(s.w.cost.max(s.effect)));
        let product = delay("multiply", product);
        products.push(product);
        let product = product.resize(s.effect);
        let between = delay(
            "double",
            (step.copies | step.turned).select(product, product << 1),
        );
        let between = ["wait", "group", "tap"]
            .iter()
            .fold(between, |value, name| delay(name, value));

        let own = m.register(&format!("own_{side}"), s.effect);
        m.when(tapped.peek & is_own, || own.set(i.taps.own));
        let between = delay("subtract_between", between - own);
        let field = delay("subtract_field", tap.resize(s.effect) - i.taps.own);
        let ban = delay("subtract_ban", tap.top(BAN_BITS));
        delay("part", ban.concat(field + between))
    });

    let outputs = Outputs {
        renewed: Renewed {
            coming: subtracted.field,
            parts: Parts { with_r, with_s },
        },
        term: Term {
            valid: multiplied.field & !step.turned,
            cost: products[0].resize(s.w.cost),
        },
    };
    m.block(i, outputs)
}

/// The entries; in a transposed step, each plus that of the step before.
fn both_ways<'m>(m: &'m Builder, s: Sizes, i: Inputs<'m>) -> Entries<'m> {
    if !s.asymmetric {
        return i.entries;
    }
    let earlier = m.ram(
        "earlier",
        m.join(i.entries.signals()).shape(),
        1 << s.w.item,
    );
    m.when(i.order.field & !i.step.turned, || {
        earlier.write(i.order.row, m.join(i.entries.signals()));
    });
    let adds = (i.step.turned & !i.step.copies).named("adds");
    let earlier = earlier.read(i.order.row).named("earlier_entries");
    let wide = |entry: Signal<'m>| entry.resize(s.w.entry + 1);
    i.entries
        .zip(Entries::assemble(&mut earlier.elements()), |now, before| {
            wide(now) + wide(adds.select(before, 0))
        })
}
