//! The bundles that the modules of a tabu search share.

use crate::engine::qap;
use crate::engine::widths::Widths;
use crate::rule::Build;
use paco_rtl::rtl::{Builder, Bundle, Shape, bits_for, bundle};

/// The width of the count of periods for which a move stays tabu.
pub(super) const BAN_BITS: u32 = 4;
/// The ban of an effect whose valid copy is in the pair's other cell. It never runs out.
pub(super) const INVALID: u64 = (1 << BAN_BITS) - 1;
/// The cycles from an order of `sweep` to the end of the cells' write.
pub(super) const WRITE_LATENCY: u32 = 9;
/// Cells that lie close together. What leaves such a group passes a register.
pub(super) const GROUP: usize = 8;

/// The sizes of the bundles.
#[derive(Clone, Copy)]
pub(in crate::engine::qap) struct Sizes {
    pub(super) lane: qap::Sizes,
    pub(super) w: Widths,
    pub(super) cells: usize,
    pub(super) asymmetric: bool,
    /// The width of an effect with its sign. Fields wrap at it, which leaves every effect exact.
    pub(super) effect: u32,
}

impl Sizes {
    pub(super) fn of(build: &Build) -> Self {
        let lane = qap::Sizes::of(build);
        // A symmetric instance's effects are halved. Each has fewer terms than facilities then.
        let directions = u32::from(build.asymmetric);
        let term = ((1_u64 << build.entry_bits) - 1).pow(2);
        let by_entries = bits_for(term.saturating_mul(build.size.into())) + 1;
        Self {
            lane,
            w: lane.w,
            cells: build.size as usize,
            asymmetric: build.asymmetric,
            effect: by_entries.min(build.cost_bits).max(2) + directions,
        }
    }

    /// The width of a difference of two entries, with its sign.
    pub(super) fn difference(self) -> u32 {
        (self.w.entry + 1).min(self.effect)
    }

    /// The width of a ban above a field or an effect.
    pub(super) fn word(self) -> u32 {
        BAN_BITS + self.effect
    }

    /// The levels of the tree that finds the best cell.
    pub(super) fn levels(self) -> u32 {
        self.cells.next_power_of_two().ilog2()
    }

    /// The cycles from the last order of a step to the best swap.
    pub(super) fn selection_latency(self) -> u32 {
        WRITE_LATENCY + self.levels() + u32::from(self.cells > GROUP) + 2
    }
}

bundle! {
    /// What a step does. It stays as it is until the step is done.
    pub(super) struct Step(s: Sizes) {
        /// The step copies the flows of `r` and `s` into the cells.
        copies = 1,
        /// The step adds facility `r` to the fields.
        places = 1,
        /// The step follows a swap of `r` and `s`. With none of the three, it makes their effects.
        swaps = 1,
        /// The step begins the fields from 0.
        clears = 1,
        /// The step is about the matrices' diagonals, in place of their rows.
        diagonal = 1,
        /// The step reads the matrices transposed.
        turned = 1,
        /// The step comes again, transposed.
        turns = 1,
        /// The step counts every ban down.
        ages = 1,
        /// The first facility.
        r = s.w.item,
        /// The second facility.
        s = s.w.item,
        /// The periods for which `r` may not return to the location that it has left.
        ban_r = BAN_BITS,
        /// The same for `s`.
        ban_s = BAN_BITS,
    }

    /// What the cells do with one row.
    pub(super) struct Order(s: Sizes) {
        /// The cells forget the last step's flows and distances.
        forget = 1,
        /// The cells read their flows from the row's facility.
        fetch = 1,
        /// The cells update their fields at the row's location, and write nothing.
        peek = 1,
        /// The cells update their fields at the row's location.
        field = 1,
        /// The cells take up the distances that came with the fields.
        latch = 1,
        /// The cells update their effects with the row's facility.
        effect = 1,
        /// The cells write the row anew.
        insert = 1,
        /// The row is that of facility `r`.
        is_r = 1,
        /// The row is that of facility `s`.
        is_s = 1,
        /// The row's facility.
        row = s.w.item,
    }

    /// An order with its facility's place.
    pub(super) struct Located(s: Sizes) {
        /// The order.
        ..order: Order = s,
        /// The location of the row's facility.
        location = s.w.item,
    }

    /// The matrices' entries for a row. Those on a diagonal are 0, but in the diagonal's step.
    pub(super) struct Entries(s: Sizes) {
        /// The flow between `r` and the row's facility.
        flow_r = s.w.entry,
        /// The flow between `s` and the row's facility.
        flow_s = s.w.entry,
        /// The distance between the locations of `r` and of the row's facility.
        distance_r = s.w.entry,
        /// The distance between the locations of `s` and of the row's facility.
        distance_s = s.w.entry,
    }

    /// Three cells' words of a row of the fields, each a ban above a field.
    pub(super) struct Taps(s: Sizes) {
        /// The word of facility `r`.
        of_r = s.word(),
        /// The word of facility `s`.
        of_s = s.word(),
        /// The field of the row's own facility.
        own = s.effect,
    }

    /// What a cell's new effects lack beside its own fields, each below a ban.
    pub(super) struct Parts(s: Sizes) {
        /// The part of the swap with `r`.
        with_r = s.word(),
        /// The part of the swap with `s`.
        with_s = s.word(),
    }

    /// The parts of one cell after another, from the last cell down.
    pub(super) struct Renewed(s: Sizes) {
        /// Parts come in the next cycle.
        coming = 1,
        /// The parts.
        ..parts: Parts = s,
    }

    /// The swaps of one row that may be made.
    pub(super) struct Offers(s: Sizes) {
        /// The row has swaps to choose from.
        valid = 1,
        /// The row's facility.
        row = s.w.item,
        /// Each cell's merit: the higher, the lower its effect; 0 for a swap that is not allowed.
        merits = Shape::vector(s.cells, s.effect + 1),
    }

    /// The best swap of those that were offered.
    pub(super) struct Best(s: Sizes) {
        /// There is one.
        found = 1,
        /// Its effect, in two's complement.
        effect = s.effect,
        /// Its lower facility.
        r = s.w.item,
        /// Its higher facility.
        s = s.w.item,
    }
}

impl<'m> Order<'m> {
    /// This order a cycle later, in the stage `name`.
    pub(super) fn later(self, m: &'m Builder, name: &str) -> Self {
        let later =
            self.map_named(|field, value| m.control(&format!("{name}_{field}"), value.shape(), 0));
        later.assign(self);
        later
    }
}

impl<'m> Located<'m> {
    /// This order a cycle later, in the stage `name`.
    pub(super) fn later(self, m: &'m Builder, name: &str) -> Self {
        Self {
            order: self.order.later(m, name),
            location: m.delay(&format!("{name}_location"), self.location),
        }
    }
}
