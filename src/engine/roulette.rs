//! The roulette (Angus 2008, 4.6): a pipeline that takes weighted slots in every cycle, and picks
//! each with a chance in proportion to its weight. It needs no division.

use super::Described;
use crate::rtl::{Builder, Shape, Signal, Stage};
use crate::rule::stream::DRAW_BITS;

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

impl Wheel {
    /// The hardware.
    pub fn describe(self) -> Described {
        let widths = [self.item_bits, self.weight_bits, self.range_bits];
        if !(2..=64).contains(&self.slots) || !widths.iter().all(|w| (1..=64).contains(w)) {
            return Err(crate::rtl::Error {
                module: "roulette".into(),
                cause: format!("a wheel has 2 to 64 slots and widths of 1 to 64, not {self:?}"),
            });
        }
        let m = Builder::new("roulette", PURPOSE);
        self.stages(&m);
        m.finish()
    }

    /// The same with a clock enable, `turning`, for a roulette that mostly stands still.
    pub(super) fn describe_with_enable(self) -> Described {
        let m = Builder::new("roulette", PURPOSE);
        m.when(m.input("turning", 1), || self.stages(&m));
        m.finish()
    }

    fn stages(self, m: &Builder) {
        let vector = |width| Shape::vector(self.slots as usize, width);
        let weights = m.input("weights", vector(self.weight_bits));
        let slots = Summed {
            valid: m.input("valid", 1),
            items: m.input("items", vector(self.item_bits)),
            weights,
            sums: weights,
            scores: weights,
        };
        let slots = slots.added(0).through(m.stage("sum1", slots.valid));
        let slots = slots.added(1).through(m.stage("sum2", slots.valid));
        let (spin, sums, heaviest) = self.draw(m, slots);

        let s = m.stage("compare", spin.valid);
        let mut hits = spin.threshold.resize(self.weight_bits).below(sums);
        if let Some((greedy, heaviest)) = heaviest {
            hits = greedy.select(heaviest, hits);
        }
        let hits = s.reg("hits", hits);
        let spin = spin.through(s, self.item_bits);

        let s = m.stage("pick", spin.valid);
        let slot = s.reg("slot", hits.first());
        let spin = spin.through(s, self.item_bits);

        let s = m.stage("choose", spin.valid);
        let item = spin.uniform.select(spin.threshold, spin.items.index(slot));
        m.output("item", s.reg("item", item));
        m.output("slot", s.reg("slot", slot));
    }

    /// The last sum, and the stage that scales the draw to the total. Gives the spin, the sums,
    /// and whether the choice is greedy with the slots that it could take.
    fn draw<'m>(
        self,
        m: &'m Builder,
        slots: Summed<'m>,
    ) -> (Spin<'m>, Signal<'m>, Option<(Signal<'m>, Signal<'m>)>) {
        let s = m.stage("sum3", slots.valid);
        let width = self.weight_bits.max(self.range_bits);
        let added = slots.added(2);
        let total = added.sums.at(added.sums.len() - 1).resize(width);
        let (uniform, range) = (m.input("uniform", 1), m.input("range", self.range_bits));
        let range = s.reg("range", uniform.select(range.resize(width), total));
        let uniform = s.reg("uniform", uniform);
        let draw = s.reg("draw", m.input("draw", DRAW_BITS));
        let greedy = self.greedy.then(|| s.reg("greedy", m.input("greedy", 1)));
        let slots = added.through(s);

        let s = m.stage("draw", slots.valid);
        m.output("empty", s.reg("empty", range.is(0)));
        let spin = Spin {
            valid: s.valid,
            items: s.reg("items", slots.items),
            uniform: s.reg("uniform", uniform),
            threshold: s.reg("threshold", draw.times(range).top(width)),
        };
        let heaviest = greedy.map(|greedy| {
            let unbeaten = |so_far, by| so_far & !slots.scores.below(rotated(slots.scores, by));
            let heaviest = (1..slots.scores.len()).fold(!slots.weights.is(0), unbeaten);
            (s.reg("greedy", greedy), s.reg("heaviest", heaviest))
        });
        (spin, s.reg("sums", slots.sums), heaviest)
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
            uniform: s.reg("uniform", self.uniform),
            threshold: s.reg("threshold", self.threshold.resize(item_bits)),
        }
    }
}

fn rotated(vector: Signal<'_>, by: usize) -> Signal<'_> {
    vector.shuffle((0..vector.len()).map(|slot| Some((slot + by) % vector.len())))
}
