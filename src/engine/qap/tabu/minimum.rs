//! The best swap of a step: a tree of comparators over the cells, and a register over the rows.

use super::ports::{Best, GROUP, Offers, Sizes};
use crate::engine::Described;
use paco_rtl::rtl::{Builder, Signal, bundle};

bundle! {
    /// A row of swaps in each cycle.
    pub(super) struct Inputs(s: Sizes) {
        /// A pulse: the swaps so far are forgotten.
        clear = 1,
        /// The row.
        ..offers: Offers = s,
    }
}

/// The cells of a row that are still in the tournament.
#[derive(Clone, Copy)]
struct Heat<'m> {
    valid: Signal<'m>,
    row: Signal<'m>,
    merits: Signal<'m>,
    /// The low bits of each one's number, a bit for each level so far.
    cells: Option<Signal<'m>>,
}

pub(super) fn describe(s: Sizes) -> Described<Inputs<'static>, Best<'static>> {
    let m = Builder::new(
        "minimum",
        "Finds the allowed swap with the lowest effect; among equals, that of the lowest pair.",
    );
    let i: Inputs = m.inputs(s);
    let mut heat = Heat {
        valid: i.offers.valid,
        row: i.offers.row,
        merits: i.offers.merits,
        cells: None,
    };
    for level in 0..s.levels() {
        heat = heat.winners(level).later(&m, &format!("level{level}"));
        if 2 << level == GROUP && s.cells > GROUP {
            heat = heat.later(&m, "group");
        }
    }

    let Heat {
        valid,
        row,
        merits,
        cells,
    } = heat;
    let cell = cells.unwrap_or(m.constant(s.w.item, 0));
    let in_order = row.below(cell).select(row.concat(cell), cell.concat(row));
    let sort = m.stage("sort", valid);
    let key = sort.reg("key", merits.concat(!in_order));
    let best = m
        .control("best", key.width(), 0)
        .about("The highest merit, above its pair's facilities inverted.");
    m.when(sort.valid & key.above(best), || best.set(key));
    m.when(i.clear, || best.set(0));

    let merit = best.bits(2 * s.w.item, s.effect);
    let outputs = Best {
        found: best.top(1),
        effect: merit ^ (merit.shape().mask() >> 1),
        r: !best.bits(s.w.item, s.w.item),
        s: !best.bits(0, s.w.item),
    };
    m.block(i, outputs)
}

impl<'m> Heat<'m> {
    /// The better of each two neighbours; of equals, the lower.
    fn winners(self, level: u32) -> Self {
        let half = |vector: Signal<'m>, side: usize| {
            let places = (0..vector.len().div_ceil(2)).map(|k| 2 * k + side);
            vector.shuffle(places.map(|k| (k < vector.len()).then_some(k)))
        };
        let wins = half(self.merits, 1).above(half(self.merits, 0));
        let wins = wins.named(&format!("upper_wins{level}"));
        let winner = |vector| wins.select(half(vector, 1), half(vector, 0));
        Self {
            merits: winner(self.merits),
            cells: Some(self.cells.map_or(wins, |cells| wins.concat(winner(cells)))),
            ..self
        }
    }

    /// The same a cycle later, in the stage `name`.
    fn later(self, m: &'m Builder, name: &str) -> Self {
        let stage = m.stage(name, self.valid);
        m.when(self.valid, || Self {
            valid: stage.valid,
            row: stage.reg("row", self.row),
            merits: stage.reg("merits", self.merits),
            cells: self.cells.map(|cells| stage.reg("cells", cells)),
        })
    }
}
