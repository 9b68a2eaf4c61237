//! One facility's fields and effects, in one RAM, with one multiplier.
//!
//! For the row of facility i, cell j adds `(a[i] - a[j]) * (c[j] - c[i])` to a word. There `a` is
//! the flow from r less that from s, and `c` is the distance from r's location less that from
//! s's. For a field, `a[i]` and `c[j]` are 0. The stages are `subtract`, `multiply`, `add`, and the
//! write beside `offer`.

use super::ports::{BAN_BITS, INVALID, Parts, Sizes, Taps};
use crate::engine::Described;
use paco_rtl::rtl::{Builder, Bundle, Signal, bundle};

/// The tables in a cell's RAM. The transposed flows follow the flows.
pub(super) const FIELDS: u64 = 0;
pub(super) const EFFECTS: u64 = 1;
pub(super) const FLOWS: u64 = 2;
pub(super) const TABLE_BITS: u32 = 2;

bundle! {
    /// What every cell is told. Each flag comes a cycle early, since a cell keeps its own copy.
    pub(super) struct Command(s: Sizes) {
        /// The instance's facilities.
        size = s.w.size,
        /// The step's first facility.
        r = s.w.item,
        /// The step's second facility.
        s = s.w.item,
        /// `subtract`: the cell's own flow and distance become 0.
        forget = 1,
        /// `subtract`: each cell takes the distance that the cell before it holds.
        shift = 1,
        /// `subtract`: that distance becomes the cell's own.
        latch = 1,
        /// `subtract`: the row's flow.
        flow = s.difference(),
        /// `subtract`: the row's distance.
        distance = s.difference(),
        /// `subtract`: the word to read.
        source = TABLE_BITS + s.w.item,
        /// `multiply`: the word counts as 0.
        clear = 1,
        /// `add`: the cell's own flow becomes the word less that flow.
        fetch = 1,
        /// `add`: the part of the swap with `r` takes the place of the product.
        insert_r = 1,
        /// `add`: the same for `s`.
        insert_s = 1,
        /// `add`: the word's ban is counted down.
        age = 1,
        /// `add`: in the cells `r` and `s`, the word's ban becomes `ban`.
        mark = 1,
        /// `add`: the new ban.
        ban = BAN_BITS,
        /// `offer`: the row's facility, a cycle early.
        row = s.w.item,
        /// `offer`: the sum is an effect to choose from.
        offer = 1,
        /// The sum is written.
        write = 1,
        /// The word to write.
        target = TABLE_BITS + s.w.item,
        /// Each cell takes the parts that the cell before it holds.
        renew = 1,
    }

    /// What a cell passes to the next.
    pub(super) struct Chain(s: Sizes) {
        /// A row's distance.
        distance = s.difference(),
        /// The parts of two new effects.
        ..parts: Parts = s,
    }

    /// A cell's place in the array.
    pub(super) struct Inputs(s: Sizes) {
        /// The cell's facility.
        number = s.w.item,
        /// What every cell is told.
        ..command: Command = s,
        /// What the cell before holds.
        before: Chain = s,
    }

    /// A cell's results.
    pub(super) struct Outputs {
        /// What the cell holds.
        held: Chain,
        /// The sum, in each tap that this cell is meant by; otherwise 0.
        ..taps: Taps,
        /// The higher, the lower the effect; 0 for a swap that is not allowed.
        merit,
    }
}

pub(super) fn describe(s: Sizes) -> Described<Inputs<'static>, Outputs<'static>> {
    let m = Builder::new(
        "tabu_cell",
        "Holds what one facility would cost at each location, and the effect of each of its swaps.",
    );
    let i: Inputs = m.inputs(s);
    let c = i.command;
    let tables = FLOWS as usize + 1 + usize::from(s.asymmetric);
    let words = m.ram("words", s.word(), tables << s.w.item);
    let words = words.collisions_unused().block();

    // Synthesis would merge equal copies into one register that has to drive the whole array.
    let present = m
        .flag("present", i.number.resize(s.w.size).below(c.size))
        .about("The instance has this facility.");
    let own = |name, flag| m.flag(name, flag & present);
    let (is_r, is_s) = (own("is_r", c.r.is(i.number)), own("is_s", c.s.is(i.number)));
    let held: Chain = m.registers("held", s);
    m.when(own("shift", c.shift), || {
        held.distance.set(i.before.distance)
    });
    m.when(own("renew", c.renew), || held.parts.assign(i.before.parts));

    let [flow, distance] = ["flow", "distance"].map(|name| m.register(name, s.difference()));
    let wide = |value| Signal::resize_signed(value, (s.difference() + 1).min(s.effect));
    let flows = m.delay("subtract_flow", wide(c.flow) - wide(flow));
    let distances = m.delay("subtract_distance", wide(distance) - wide(c.distance));
    let word = m.delay("subtract_word", words.read(c.source));

    let product = m.delay("multiply_product", product(flows, distances, s.effect));
    let word = m.delay("multiply_word", own("clear", c.clear).select(0, word));
    m.when(own("fetch", c.fetch), || {
        flow.set(word.resize(flow.width()) - flow)
    });
    m.when(own("latch", c.latch), || distance.set(held.distance));
    m.when(own("forget", c.forget), || {
        flow.set(0);
        distance.set(0);
    });

    let (inserts, second) = (
        own("inserts", c.insert_r | c.insert_s),
        own("second", c.insert_s),
    );
    let part = second
        .select(held.parts.with_s, held.parts.with_r)
        .named("part");
    let addend = inserts.select(part.resize(s.effect), product.resize_signed(s.effect));
    let sum = m.delay("add_sum", word.resize(s.effect) + addend.named("addend"));
    let (ban, other) = (word.top(BAN_BITS).named("ban"), part.top(BAN_BITS));
    let ages = (own("age", c.age) & !ban.is(0) & !ban.is(INVALID)).named("ages");
    // A swap is tabu while both of its facilities are banned.
    let ban = (inserts & other.below(ban)).select(other, ages.select(ban - 1, ban));
    let marks = m.flag("marks", c.mark & (is_r | is_s));
    let ban = m.delay("add_ban", marks.select(c.ban, ban));

    let word = ban.concat(sum).named("word");
    m.when(c.write, || words.write(c.target, word));
    let is_allowed = (own("offer", c.offer) & ban.is(0) & !sum.is(0)).named("is_allowed");
    let merit = m.constant(1, 1).concat(sum ^ (sum.shape().mask() >> 1));
    let merit = m.delay("offer_merit", is_allowed.select(merit, 0));
    let taps = Taps {
        of_r: is_r.select(word, 0),
        of_s: is_s.select(word, 0),
        own: own("is_row", c.row.is(i.number)).select(sum, 0),
    };
    m.block(i, Outputs { held, taps, merit })
}

/// At most the lowest `width` bits of a signed product.
fn product<'m>(a: Signal<'m>, b: Signal<'m>, width: u32) -> Signal<'m> {
    if a.width() + b.width() <= 64 {
        let whole = a.times_signed(b);
        return whole.resize(whole.width().min(width));
    }
    // No signal is wider than 64 bits.
    let (high, low) = (a.top(a.width() - 2), a.resize(2).resize(3));
    let [high, low] = [high, low].map(|part| part.times_signed(b).resize_signed(width));
    (high << 2) + low
}
