//! Pair exchange with first improvement. It asks [`difference`] for one pair after another without
//! waiting for the answers, since few pairs help; after one that does, it goes back to the next.

use super::difference;
use super::pair::Pair;
use super::ports::{Choice, Improved, Matrices, Sizes};
use crate::engine::Described;
use crate::engine::widths::Widths;
use crate::rule::Build;
use paco_rtl::rtl::{Builder, bundle};

bundle! {
    /// The assignment to improve.
    pub(super) struct Inputs(s: Sizes) {
        /// A run is under way. The assignment is forgotten while this is 0.
        running = 1,
        /// The instance is asymmetric.
        directed = 1,
        /// Each facility's first location.
        choice: Choice = s.w,
        /// The host's writes to the matrices.
        ..matrices: Matrices = s,
    }
}

pub(super) fn describe(build: &Build) -> Described<Inputs<'static>, Improved<'static>> {
    let w = Widths::of(build);
    let m = Builder::new(
        "exchange",
        "Holds an assignment, finds its cost, and exchanges pairs of locations until none helps.",
    );
    let i: Inputs = m.inputs(Sizes::of(build));
    let [idle, scan, lift, put_r, put_s, settle, report, finish] = m.states([
        "idle", "scan", "lift", "put_r", "put_s", "settle", "report", "finish",
    ]);
    let state = m.control("state", idle.width(), 0);
    let assignment = m.ram("assignment", w.item, 1 << w.item);
    // The pair whose terms are being asked for, the pair whose answer comes next, and the pair
    // that ends the search if it fails: the last that helped.
    let [asked, awaited, stop] =
        ["asked", "awaited", "stop"].map(|name| Pair::new(&m, name, w.item));
    let [k, last] = ["k", "last"].map(|name| m.control(name, w.item, 0));
    let cost = m.control("cost", w.cost, 0);
    let turned = match build.asymmetric {
        true => m.bit(
            "turned",
            "The pair's terms are asked for again, transposed.",
        ),
        false => m.constant(1, 0),
    };

    let scanning = state.is(scan).named("scanning");
    let at_last = k.is(last).named("at_last");
    let turns = match build.asymmetric {
        true => (i.directed & !turned & !asked.is_row()).named("turns"),
        false => m.constant(1, 0),
    };
    let set_turned = |value| {
        if build.asymmetric {
            turned.set(value);
        }
    };
    let [at_r, at_s, at_k] = [asked.r, asked.s, k].map(|facility| assignment.read(facility));
    let (pins, difference) = m.place("difference", &difference::describe(build)?);
    pins.connect(difference::Inputs {
        valid: scanning,
        r: asked.r,
        s: asked.s,
        k,
        at_r,
        at_s,
        at_k,
        ends: at_last & !turns,
        turned,
        directed: i.directed,
        matrices: i.matrices,
    });

    let [held_r, held_s] = ["held_r", "held_s"].map(|name| m.register(name, w.item));
    let (chosen, facility) = (i.choice.valid, i.choice.facility);
    let search = || {
        k.set(k + 1);
        m.when(at_last, || {
            k.set(0);
            set_turned(turns);
            m.when(!turns, || asked.set(asked.next(last)));
        });
        m.when(difference.summed, || {
            let sum = difference.sum;
            let helps = sum.top(1).named("helps");
            m.when(helps | awaited.is_row(), || {
                cost.set(cost + sum.resize(w.cost))
            });
            awaited.set(awaited.next(last));
            m.when(awaited.is(stop), || state.set(settle));
            m.when(helps, || {
                asked.set(awaited);
                stop.set(awaited);
                state.set(lift);
            });
        });
    };
    let pause = || {
        m.case(state, idle, || {
            m.when(i.choice.last, || {
                for register in [asked.r, asked.s, awaited.r, awaited.s, k, cost] {
                    register.set(0);
                }
                set_turned(m.constant(1, 0));
                last.set(facility);
                stop.r.set(facility.is(0).select(0, facility - 1));
                stop.s.set(facility);
                state.set(scan);
            });
        });
        m.case(state, lift, || {
            held_r.set(at_r);
            held_s.set(at_s);
            state.set(put_r);
        });
        m.case(state, put_r, || state.set(put_s));
        m.case(state, put_s, || {
            asked.set(awaited);
            k.set(0);
            set_turned(m.constant(1, 0));
            state.set(scan);
        });
        m.case(state, settle, || {
            k.set(0);
            state.set(report);
        });
        m.case(state, report, || {
            m.either(at_last, || state.set(finish), || k.set(k + 1));
        });
        m.case(state, finish, || state.set(idle));
        let first = state.is(put_r);
        m.when(chosen | first | state.is(put_s), || {
            let location = i.choice.location;
            assignment.write(
                chosen.select(facility, first.select(asked.r, asked.s)),
                chosen.select(location, first.select(held_s, held_r)),
            );
        });
    };
    m.either(scanning, search, pause);
    m.when(!i.running, || state.set(idle));

    let outputs = Improved {
        searching: !state.is(idle) & state.below(settle),
        settled: state.is(settle),
        placed: state.is(report),
        finished: state.is(finish),
        position: k,
        item: at_k,
        cost,
    };
    m.block(i, outputs)
}
