//! The roulette (Angus 2008, 4.6): a pipeline that takes weighted slots in every cycle, and picks
//! each with a chance in proportion to its weight. It needs no division.

use std::sync::Arc;

use super::Described;
use crate::rule::stream::DRAW_BITS;
use paco_rtl::rtl::{Builder, Error, Module, Shape, Signal, Stage, bundle};

const PURPOSE: &str = "Picks a slot with a chance in proportion to its weight, one spin a cycle.";

/// The dimensions of a roulette.
///
/// | cycle | ports |
/// | --- | --- |
/// | 0 | in: `valid`, `items`, `weights` |
/// | 2 | in: `draw`; `greedy`, for the item whose slots weigh most; `uniform`, for any number below `range` |
/// | 4 | out: `empty`, if nothing has weight |
/// | 7 | out: `slot`, `item` |
#[derive(Debug, Clone, Copy)]
pub struct Wheel {
    /// Places on the wheel, from 2 to 64.
    pub slots: u32,
    /// The width of what a slot offers.
    pub item_bits: u32,
    /// A width that holds the sum of all weights.
    pub weight_bits: u32,
    /// The width of `range`.
    pub range_bits: u32,
    /// Whether it has the logic for greedy choices.
    pub greedy: bool,
}

bundle! {
    /// A spin: its slots, and two cycles later how to choose among them.
    pub(super) struct Inputs(w: Wheel) {
        /// The clock enable, which only a roulette that mostly stands still has.
        turning = 1,
        /// A spin begins.
        valid = 1,
        /// What each slot offers.
        items = Shape::vector(w.slots as usize, w.item_bits),
        /// Each slot's weight.
        weights = Shape::vector(w.slots as usize, w.weight_bits),
        /// Two cycles later: the item is to be any number below `range`, whatever the slots.
        uniform = 1,
        /// Two cycles later: the bound of a uniform choice.
        range = w.range_bits,
        /// Two cycles later: the random number, as a fraction of 1.
        draw = DRAW_BITS,
        /// Two cycles later: the item whose slots weigh most is to be chosen.
        greedy = 1,
    }

    /// The outcome of a spin.
    pub(super) struct Outputs {
        /// Four cycles after the slots: nothing has weight.
        empty,
        /// Seven cycles after the slots: the chosen item.
        item,
        /// Seven cycles after the slots: the chosen slot.
        slot,
    }
}

/// The slots on their way through the three stages that add.
#[derive(Clone, Copy)]
struct Summed<'m> {
    valid: Signal<'m>,
    items: Signal<'m>,
    weights: Signal<'m>,
    /// At the end, each slot's weight plus those before it.
    sums: Signal<'m>,
    /// At the end, the weight of all slots that offer the same item.
    scores: Signal<'m>,
}

/// A spin that is under way.
#[derive(Clone, Copy)]
struct Spin<'m> {
    valid: Signal<'m>,
    items: Signal<'m>,
    uniform: Signal<'m>,
    threshold: Signal<'m>,
}

/// The registers of the stage `draw`.
struct Drawn<'m> {
    spin: Spin<'m>,
    sums: Signal<'m>,
    empty: Signal<'m>,
    /// Whether the choice is greedy, and the slots that it could then take.
    heaviest: Option<(Signal<'m>, Signal<'m>)>,
}

impl Wheel {
    /// The cycles from a spin's slots to its draw, to `empty`, and to its item.
    pub(crate) const DRAW_LATENCY: u32 = 2;
    pub(crate) const EMPTY_LATENCY: u32 = 4;
    pub(crate) const ITEM_LATENCY: u32 = 7;

    /// Describes a roulette of these dimensions.
    pub fn describe(self) -> Result<Arc<Module>, Error> {
        Ok(self.block(false)?.module)
    }

    /// The roulette with its typed ports. If it is `gated`, it moves only while `turning`.
    pub(super) fn block(self, gated: bool) -> Described<Inputs<'static>, Outputs<'static>> {
        let widths = [self.item_bits, self.weight_bits, self.range_bits];
        if !(2..=64).contains(&self.slots) || !widths.iter().all(|w| (1..=64).contains(w)) {
            return Err(Error {
                module: "roulette".into(),
                cause: format!("a wheel has 2 to 64 slots and widths of 1 to 64, not {self:?}"),
            });
        }
        let m = Builder::new("roulette", PURPOSE);
        let i: Inputs = m.inputs(self);
        let outputs = match gated {
            true => m.when(i.turning, || self.stages(&m, i)),
            false => self.stages(&m, i),
        };
        m.check_latency(i.weights, outputs.empty, Self::EMPTY_LATENCY);
        m.check_latency(i.weights, outputs.item, Self::ITEM_LATENCY);
        m.check_latency(
            i.draw,
            outputs.item,
            Self::ITEM_LATENCY - Self::DRAW_LATENCY,
        );
        m.block(i, outputs)
    }

    fn stages<'m>(self, m: &'m Builder, i: Inputs<'m>) -> Outputs<'m> {
        let weights = i.weights;
        let slots = Summed {
            valid: i.valid,
            items: i.items,
            weights,
            sums: weights,
            scores: weights,
        };
        let slots = slots.added(0).through(m.stage("sum1", slots.valid));
        let slots = slots.added(1).through(m.stage("sum2", slots.valid));
        let Drawn {
            spin,
            sums,
            empty,
            heaviest,
        } = self.draw(m, i, slots);

        let s = m.stage("compare", spin.valid);
        let mut hits = spin.threshold.resize(self.weight_bits).below(sums);
        if let Some((greedy, heaviest)) = heaviest {
            hits = greedy.select(heaviest, hits);
        }
        let hits = s.reg("hits", hits).about("A bit for each slot whose prefix sum exceeds the threshold, or that is the heaviest in a greedy spin.");
        let spin = spin.through(s, self.item_bits);

        let s = m.stage("pick", spin.valid);
        let slot = s.reg("slot", hits.first());
        let spin = spin.through(s, self.item_bits);

        let s = m.stage("choose", spin.valid);
        let item = spin.uniform.select(spin.threshold, spin.items.index(slot));
        Outputs {
            empty,
            item: s.reg("item", item),
            slot: s.reg("slot", slot),
        }
    }

    /// The last sum, and the stage that scales the draw to the total.
    fn draw<'m>(self, m: &'m Builder, i: Inputs<'m>, slots: Summed<'m>) -> Drawn<'m> {
        let s = m.stage("sum3", slots.valid);
        let width = self.weight_bits.max(self.range_bits);
        let added = slots.added(2);
        let total = added.sums.at(added.sums.len() - 1).resize(width);
        let (uniform, range) = (i.uniform, i.range);
        let range = s.reg("range", uniform.select(range.resize(width), total));
        let uniform = s
            .reg("uniform", uniform)
            .about("The spin draws a number below `range`, and ignores the weights.");
        let draw = s.reg("draw", i.draw);
        let greedy = self.greedy.then(|| {
            s.reg("greedy", i.greedy)
                .about("The spin takes the heaviest slot.")
        });
        let slots = added.through(s);

        let s = m.stage("draw", slots.valid);
        let empty = s
            .reg("empty", range.is(0))
            .about("The weights add up to 0.");
        let spin = Spin {
            valid: s.valid,
            items: s.reg("items", slots.items),
            uniform: s
                .reg("uniform", uniform)
                .about("The spin draws a number below `range`, and ignores the weights."),
            threshold: s.reg("threshold", draw.times(range).top(width)),
        };
        let heaviest = greedy.map(|greedy| {
            let unbeaten = |so_far, by| so_far & !slots.scores.below(rotated(slots.scores, by));
            let heaviest = (1..slots.scores.len()).fold(!slots.weights.is(0), unbeaten);
            (
                s.reg("greedy", greedy)
                    .about("The spin takes the heaviest slot."),
                s.reg("heaviest", heaviest),
            )
        });
        Drawn {
            spin,
            sums: s.reg("sums", slots.sums),
            empty,
            heaviest,
        }
    }
}

impl<'m> Summed<'m> {
    /// With the share of the additions that falls to the stage `third`.
    fn added(mut self, third: usize) -> Self {
        let len = self.sums.len();
        let strides = (0..).map(|level| 1 << level).take_while(|&by| by < len);
        for by in strides.skip(third).step_by(3) {
            let before = (0..len).map(|slot| slot.checked_sub(by));
            self.sums = self.sums + self.sums.shuffle(before);
        }
        for by in (1..len).skip(third).step_by(3) {
            let same = self.items.is(rotated(self.items, by));
            self.scores = self.scores + same.select(rotated(self.weights, by), 0);
        }
        self
    }

    fn through(self, s: Stage<'m>) -> Self {
        Self {
            valid: s.valid,
            items: s.reg("items", self.items),
            weights: s.reg("weights", self.weights),
            sums: s.reg("sums", self.sums),
            scores: s.reg("scores", self.scores),
        }
    }
}

impl<'m> Spin<'m> {
    fn through(self, s: Stage<'m>, item_bits: u32) -> Self {
        Self {
            valid: s.valid,
            items: s.reg("items", self.items),
            uniform: s
                .reg("uniform", self.uniform)
                .about("The spin draws a number below `range`, and ignores the weights."),
            threshold: s.reg("threshold", self.threshold.resize(item_bits)),
        }
    }
}

fn rotated(vector: Signal<'_>, by: usize) -> Signal<'_> {
    vector.shuffle((0..vector.len()).map(|slot| Some((slot + by) % vector.len())))
}
