//! Which cities each ant in a lane has visited. All slots are looked up in one cycle, which takes
//! either a RAM for each slot, or one word for each ant and a wide multiplexer for each slot.

use super::ant::Ant;
use crate::engine::widths::Widths;
use crate::rule::Build;
use paco_rtl::rtl::{Builder, Ram, Shape, Signal, Stage, bits_for};

/// `look` finds a slot's bit in each part of a word of this many bits, and `weigh` the part.
const PART_BITS: u32 = 5;

/// The visited bits of the ant in `gather`.
#[derive(Clone, Copy)]
pub(super) enum Visited<'m> {
    /// A bit for each city of each place in the ring.
    Bits(Ram<'m>),
    /// A bit for each city.
    Word(Signal<'m>),
}

/// A counter that names the ring's place in one stage.
pub(super) fn context<'m>(m: &'m Builder, contexts: u32, name: &str, first: u64) -> Signal<'m> {
    let last = u64::from(contexts) - 1;
    let context = m.control(name, bits_for(last), first);
    context.set(context.is(last).select(0, context + 1));
    context
}

impl<'m> Visited<'m> {
    /// For `ant` in `fetch`. A word gains a city when its ant stands there, so that it is read
    /// only once in a round.
    pub fn describe(m: &'m Builder, build: &Build, ant: Ant<'m>) -> Self {
        let contexts = Widths::of(build).contexts;
        if !build.visited_word {
            let rows = (contexts as usize) << build.item_bits();
            return Self::Bits(m.ram("visited", 1, rows).collisions_unused());
        }
        m.comment("The visited cities, a word for each ant.");
        let shape = Shape::vector(build.size as usize, 1);
        let ram = m.ram("visited", shape, contexts as usize);
        let ram = ram.collisions_unused();
        let before = m.delay(
            "visited_before",
            ram.read(context(m, contexts, "reading", 2)),
        );
        let cities: Vec<u64> = (0..build.size.into()).collect();
        let here = m.constants(build.item_bits(), &cities).is(ant.city);
        let word = m.delay("visited_word", ant.starting.select(0, before | here));
        ram.write(context(m, contexts, "writing", 0), word);
        Self::Word(word)
    }

    /// Adds registers to `look`, and gives for its `ant` whether each of the `cities` that were in
    /// `gather` is free. `later` are those cities in `look`.
    pub fn free(
        self,
        s: Stage<'m>,
        ant: Ant<'m>,
        context: Signal<'m>,
        [cities, later]: [Signal<'m>; 2],
    ) -> Signal<'m> {
        let word = match self {
            Self::Word(word) => word,
            Self::Bits(ram) => {
                let marks = s.reg("marks", ram.read(context.concat(cities)));
                return marks.is(ant.polarity);
            }
        };
        let marks = |part: usize| {
            let first = part << PART_BITS;
            let bits = (first..word.len()).take(1 << PART_BITS).map(Some);
            let low = cities.resize(cities.width().min(PART_BITS));
            s.reg(&format!("marks{part}"), word.shuffle(bits).index(low))
        };
        let parts = 1..word.len().div_ceil(1 << PART_BITS);
        !parts.fold(marks(0), |found, part| {
            let is_here = later.top(later.width() - PART_BITS).is(part as u64);
            is_here.select(marks(part), found)
        })
    }

    /// Notes that `ant`, in `choose`, goes to `city` if it places one.
    pub fn mark(self, m: &'m Builder, ant: Ant<'m>, city: Signal<'m>) {
        if let Self::Bits(ram) = self {
            m.when(ant.places | ant.clearing, || {
                let marked = ant.clearing.select(ant.position, city);
                ram.write(ant.context.concat(marked), !(ant.clearing | ant.polarity));
            });
        }
    }
}
