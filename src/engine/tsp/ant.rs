//! What an ant carries round a lane's ring. A stage keeps only the fields that a later one reads.

use super::ports::Sizes;
use crate::engine::stream::Stream;
use crate::rule::stream::DRAW_BITS;
use paco_rtl::rtl::{Builder, Bundle, Stage, bits_for, bundle};

bundle! {
    /// One place in the ring, which may be empty. The fields from `step` on last only part of a
    /// round.
    pub(in crate::engine) struct Ant {
        /// An ant is here.
        valid,
        /// The bank of its iteration.
        bank,
        /// The buffer for its tour.
        buffer,
        /// Its random stream.
        ..stream: Stream,
        /// The city at which its tour began.
        first,
        /// The city at which it stands.
        city,
        /// The length of its tour so far.
        cost,
        /// The page that it asks for while `paging`; the city that it came from while
        /// `distance_pending`.
        page_or_previous,
        /// It has no city yet.
        starting,
        /// It has all cities.
        complete,
        /// Its slots were all visited, and it goes through the fallback's pages.
        paging,
        /// Its last move came from a page, and `cost` lacks that edge.
        distance_pending,
        /// The cities placed so far; while `clearing`, the visited bits cleared so far.
        position,
        /// This place clears its visited bits, as it does once after each start.
        clearing,
        /// The value of a visited bit that means "not yet". A finished tour has flipped every bit,
        /// so the next ant only flips this.
        polarity,
        /// The length of the edge of the slot that it chose.
        step,
        /// Its last move came from a slot, so `step` belongs to its cost.
        steps,
        /// A shared table did not serve it, so it makes no move in this round.
        stalled,
        /// This place's share of the visited bits.
        context,
        /// It takes its first free slot: a fixed edge, or the nearest city on a page.
        direct,
        /// The random number of this round.
        draw,
        /// The matrix has served its request.
        granted,
        /// Its tour is closed, and its cost is whole.
        finishes,
        /// It adds a city to its tour.
        places,
        /// That city is from a page.
        from_page,
        /// No page has a free city.
        lost,
        /// Its position is the last.
        ends,
    }
}

impl<'m> Ant<'m> {
    /// The registers of a stage, which [`Bundle::assign`] sets later.
    pub fn open(s: Stage<'m>, sizes: Sizes) -> Self {
        let w = sizes.w;
        let data = |name, width: u32| s.open(name, width, None).valid_with(s.valid);
        let control = |name, width: u32| s.open(name, width, Some(0));
        Self {
            valid: s.valid,
            bank: data("bank", 1),
            buffer: data("buffer", w.buffer),
            stream: Stream {
                x: data("x", 32),
                y: data("y", 32),
            },
            first: data("first", w.item),
            city: data("city", w.item),
            cost: data("cost", w.cost),
            page_or_previous: data("page_or_previous", w.item.max(sizes.page_bits)),
            starting: data("starting", 1),
            complete: data("complete", 1),
            paging: data("paging", 1),
            distance_pending: data("distance_pending", 1),
            position: control("position", w.item),
            clearing: control("clearing", 1),
            polarity: control("polarity", 1),
            step: s.open("step", w.entry, None),
            steps: data("steps", 1),
            stalled: data("stalled", 1),
            context: control("context", bits_for(u64::from(w.contexts) - 1)),
            direct: data("direct", 1),
            draw: data("draw", DRAW_BITS),
            granted: control("granted", 1),
            finishes: control("finishes", 1),
            places: control("places", 1),
            from_page: data("from_page", 1),
            lost: control("lost", 1),
            ends: control("ends", 1),
        }
    }

    /// This ant a cycle later, in a new stage called `name`.
    pub fn advance(self, m: &'m Builder, name: &str, sizes: Sizes) -> (Self, Stage<'m>) {
        let s = m.open_stage(name);
        let later = Self::open(s, sizes);
        later.assign(self);
        (later, s)
    }
}
