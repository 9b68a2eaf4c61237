//! Gives each facility in turn a location, with two spins of the roulette: one for a random free
//! location, and one between that and the facility's locations in the members.
//!
//! The free list is the tail of a permutation, as in a Fisher-Yates shuffle: `locations` from the
//! facility's number on. `ranks` is its inverse, so a location is taken if its rank is below that.

use super::ports::{Choice, Sizes};
use crate::engine::load::Write;
use crate::engine::widths::Widths;
use crate::engine::{Described, Wheel, roulette};
use crate::rule::Build;
use crate::rule::qap::FREE_WEIGHT;
use crate::rule::stream::DRAW_BITS;
use paco_rtl::rtl::{Builder, Shape, Signal, bits_for, bundle};

bundle! {
    /// The ant, and the members.
    pub(super) struct Inputs(s: Sizes) {
        /// A run is under way. The ant is forgotten while this is 0.
        running = 1,
        /// The instance's facilities.
        size = s.w.size,
        /// A pulse: a new ant starts.
        begin = 1,
        /// The bank of the ant's iteration.
        bank = 1,
        /// The ant's next random number.
        draw = DRAW_BITS,
        /// The ant's next choice is greedy.
        greedy = 1,
        /// The writes of the published members.
        guide: Write = s.guide(),
    }

    /// The ant's decisions.
    pub(super) struct Outputs {
        /// A pulse: a spin has ended, and has used up `draw`.
        spun,
        /// Each facility's location.
        choice: Choice,
    }
}

pub(super) fn describe(build: &Build) -> Described<Inputs<'static>, Outputs<'static>> {
    let (w, members) = (Widths::of(build), build.wiring.members);
    let m = Builder::new(
        "construction",
        "Places each facility where a member has it, or at a random free location.",
    );
    let i: Inputs = m.inputs(Sizes::of(build));
    let [
        list,
        fetch,
        hold,
        offer,
        pick,
        look,
        add,
        spin,
        find,
        fill,
        mark,
    ] = m.states([
        "list", "fetch", "hold", "offer", "pick", "look", "add", "spin", "find", "fill", "mark",
    ]);
    let state = m.control("state", list.width(), 0);
    let active = m.bit("active", "An ant is being constructed.");
    let [facility, location, rank] =
        ["facility", "location", "rank"].map(|name| m.control(name, w.item, 0));
    let (member, timer) = (m.control("member", w.member, 0), m.control("timer", 3, 0));
    let valid = m.bit("valid", "A pulse: the roulette starts a spin.");
    let spun = m.bit("spun", "The roulette's item is ready.");
    let chosen = m.bit("chosen", "A pulse: the facility has its location.");
    let complete = m.bit("complete", "That facility is the last.");
    let slots = |width| Shape::vector(members as usize + 1, width);
    let items = m.control("items", slots(w.item), 0);
    let free = m
        .control("free", slots(1), 0)
        .about("Whether each slot's location is still free.");
    // A member's location for this facility, below a bit that says that the member is present.
    // A block RAM's output comes too late to look anything up with, so it is held for a cycle.
    let [fetched, guide] = ["fetched", "guide"].map(|name| m.register(name, w.item + 1));
    let head = m
        .register("head", w.item)
        .about("The first free location, which fills the chosen one's gap.");

    let guides = m.ram("guides", w.item + 1, (2 * members as usize) << w.item);
    let guides = guides.collisions_unused();
    let row = i.guide.row.resize(guides.address_bits());
    Write { row, ..i.guide }.apply(&m, guides);
    let [locations, ranks] = ["locations", "ranks"].map(|name| m.ram(name, w.item, 1 << w.item));

    let size = i.size;
    let range = m
        .control("range", w.size, 0)
        .about("How many locations are free.");
    let (wheel, weights) = wheel(build);
    let (pins, roulette) = m.place("roulette", &wheel.block(true)?);
    pins.connect(roulette::Inputs {
        turning: active,
        valid,
        items,
        weights: free.select(m.constants(wheel.weight_bits, &weights), 0),
        uniform: state.is(pick),
        range,
        draw: i.draw,
        greedy: i.greedy,
    });

    let is_last = (facility.resize(w.size) + 1).is(size).named("is_last");
    let next_facility = || facility.set(is_last.select(0, facility + 1));
    let shift_in = |item: Signal, is_free: Signal| {
        for (vector, last) in [(items, item), (free, is_free)] {
            let earlier = vector.shuffle((1..vector.len()).map(Some));
            vector.set(m.join([earlier, last]));
        }
    };
    let after_spin = |then: &dyn Fn(Signal)| {
        timer.set(timer + 1);
        valid.set(0);
        spun.set(timer.is(u64::from(Wheel::ITEM_LATENCY) - 1));
        m.when(spun, || then(roulette.item));
    };
    // Both tables have one read port, and the state says what it is for.
    let listed = locations
        .read(state.is(look).select(rank, facility))
        .named("listed");
    let ranked = ranks
        .read(state.is(offer).select(guide.resize(w.item), location))
        .named("ranked");

    let step = || {
        m.case(state, list, || {
            next_facility();
            m.when(is_last, || state.set(fetch));
        });
        m.case(state, fetch, || {
            let row = member.concat(i.bank).concat(facility);
            fetched.set(guides.read(row.resize(guides.address_bits())));
            range.set(size - facility.resize(w.size));
            state.set(hold);
        });
        m.case(state, hold, || {
            guide.set(fetched);
            state.set(offer);
        });
        m.case(state, offer, || {
            shift_in(guide.resize(w.item), guide.top(1) & !ranked.below(facility));
            let all = member.is(u64::from(members) - 1).named("all_offered");
            member.set(all.select(0, member + 1));
            valid.set(all);
            state.set(all.select(pick, fetch));
        });
        m.case(state, pick, || {
            after_spin(&|offset| {
                rank.set(facility + offset);
                state.set(look);
            });
        });
        m.case(state, look, || {
            location.set(listed);
            state.set(add);
        });
        m.case(state, add, || {
            shift_in(location, m.constant(1, 1));
            valid.set(1);
            state.set(spin);
        });
        m.case(state, spin, || {
            after_spin(&|item| {
                location.set(item);
                state.set(find);
            });
        });
        m.case(state, find, || {
            rank.set(ranked);
            head.set(listed);
            state.set(fill);
        });
        m.case(state, fill, || {
            chosen.set(1);
            complete.set(is_last);
            state.set(mark);
        });
        m.case(state, mark, || {
            chosen.set(0);
            complete.set(0);
            next_facility();
            active.set(!complete);
            state.set(complete.select(list, fetch));
        });
    };
    let write = || {
        let (lists, fills) = (state.is(list), state.is(fill));
        m.when(lists | fills | chosen, || {
            let at = fills.select(rank, facility).named("written_rank");
            let item = lists.select(facility, fills.select(head, location));
            locations.write(at, item.named("written_location"));
            ranks.write(item, at);
        });
    };
    m.when(i.begin, || active.set(1));
    m.when(active, || {
        m.either(i.running, step, || {
            state.set(list);
            for register in [
                active, facility, member, timer, valid, spun, chosen, complete,
            ] {
                register.set(0);
            }
        });
        write();
    });

    let choice = Choice {
        valid: chosen,
        facility,
        location,
        last: complete,
    };
    m.block(i, Outputs { spun, choice })
}

/// The roulette and its weights: a slot for each member, and last the random location's.
fn wheel(build: &Build) -> (Wheel, Vec<u64>) {
    let (w, wiring) = (Widths::of(build), build.wiring);
    let members = (0..wiring.members as usize).map(|place| wiring.weight(place));
    let weights: Vec<u64> = members.chain([FREE_WEIGHT]).map(u64::from).collect();
    let wheel = Wheel {
        slots: wiring.members + 1,
        item_bits: w.item,
        weight_bits: bits_for(weights.iter().sum()),
        range_bits: w.size,
        greedy: build.greedy,
    };
    (wheel, weights)
}
