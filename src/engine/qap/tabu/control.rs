//! The course of one ant's search, and the assignment itself.
//!
//! The flows are copied into the cells while the ant is being constructed. Then each facility is
//! added to the fields, and each pair of rows of the effects is made. The swaps begin with that of
//! facility 0 with itself, which changes nothing and finds the first real one.

use super::Inputs as Search;
use super::ports::{BAN_BITS, Best, Located, Order, Sizes, Step};
use super::renewal::Term;
use crate::engine::Described;
use crate::engine::qap::ports::Improved;
use crate::rule::qap::{BAN_PERIOD, SWAP_BITS};
use paco_rtl::rtl::{Builder, Signal, bundle};

bundle! {
    /// The ant, and what the steps find.
    pub(super) struct Inputs(s: Sizes) {
        /// The ant.
        ..search: Search = s,
        /// The present order.
        order: Order = s,
        /// A pulse: the step is done.
        done = 1,
        /// A term of the first cost.
        term: Term = s,
        /// The best swap after a step.
        best: Best = s,
    }

    /// The step to make, and the result.
    pub(super) struct Outputs {
        /// A pulse: a step starts.
        start,
        /// The step.
        step: Step,
        /// The order of the cycle before.
        located: Located,
        /// The location of `r`.
        at_r,
        /// The location of `s`.
        at_s,
        /// A pulse: `draw` is used up.
        drawn,
        /// The best assignment that the search has met.
        ..improved: Improved,
    }
}

pub(super) fn describe(sizes: Sizes) -> Described<Inputs<'static>, Outputs<'static>> {
    let w = sizes.w;
    let m = Builder::new(
        "search_control",
        "Holds an assignment and the best one so far, and leads the cells from swap to swap.",
    );
    let i: Inputs = m.inputs(sizes);
    let (settings, choice) = (i.search.settings, i.search.choice);
    let [
        idle,
        copying,
        waiting,
        placing,
        pairing,
        swapping,
        lift,
        put_r,
        put_s,
        settle,
        report,
        finish,
    ] = m.states([
        "idle", "copying", "waiting", "placing", "pairing", "swapping", "lift", "put_r", "put_s",
        "settle", "report", "finish",
    ]);
    let state = m.control("state", idle.width(), 0);
    let [assignment, kept] = ["assignment", "best"].map(|name| m.ram(name, w.item, 1 << w.item));
    let [r, s] = ["r", "s"].map(|name| m.control(name, w.item, 0));
    let [cost, best_cost] = ["cost", "best_cost"].map(|name| m.control(name, w.cost, 0));
    let swaps = m
        .control("swaps", SWAP_BITS, 0)
        .about("The swaps that the ant has made.");
    let start = m.bit("start", "A pulse: a step starts.");
    let whole = m.bit("whole", "The ant's construction has ended.");
    let is_best = m.bit("is_best", "No assignment before has cost so little.");
    let zero = m.constant(1, 0);
    let if_asymmetric = |name, meaning| sizes.asymmetric.then(|| m.bit(name, meaning));
    let turned = if_asymmetric("turned", "The step reads the matrices transposed.");
    let diagonal = if_asymmetric("diagonal", "The step is about the diagonals.");
    let directed = if sizes.asymmetric {
        settings.directed
    } else {
        zero
    };
    let (is_turned, on_diagonal) = (turned.unwrap_or(zero), diagonal.unwrap_or(zero));
    let turns = (directed & !is_turned & !on_diagonal).named("turns");

    let last = m.flag("last", (settings.size - 1).resize(w.item));
    let [at_r, at_s] =
        [("at_r", r), ("at_s", s)].map(|(name, f)| m.delay(name, assignment.read(f)));
    let located = Located {
        order: i.order.later(&m, "locate"),
        location: m.delay("locate_location", assignment.read(i.order.row)),
    };
    m.when(located.order.field & is_best, || {
        kept.write(located.order.row, located.location);
    });

    let start_at = |first: Signal, is_pair: bool| {
        r.set(first);
        s.set(match is_pair {
            true => first.is(last).select(first, first + 1),
            false => first,
        });
        start.set(1);
    };
    let origin = m.constant(w.item, 0);
    // Goes through the facilities, and then through the diagonals if the instance has them.
    let go_on = |is_pair: bool, has_diagonal: bool, then: &dyn Fn()| {
        let end = || match diagonal.filter(|_| has_diagonal) {
            None => then(),
            Some(diagonal) => {
                let is_next = (directed & !diagonal).named("diagonal_is_next");
                diagonal.set(is_next);
                m.either(is_next, || start_at(origin, false), then);
            }
        };
        m.either(s.is(last) | on_diagonal, end, || start_at(s + 1, is_pair));
    };
    let stepped = (i.done & !turns).named("stepped");

    start.set(i.done & turns);
    if let Some(turned) = turned {
        m.when(i.done, || turned.set(turns));
    }
    m.when(choice.last, || whole.set(1));
    m.case(state, idle, || {
        whole.set(0);
        m.when(i.search.begin, || {
            start_at(origin, true);
            state.set(copying);
        });
    });
    m.case(state, copying, || {
        m.when(stepped, || go_on(true, true, &|| state.set(waiting)));
    });
    m.case(state, waiting, || {
        cost.set(0);
        swaps.set(0);
        is_best.set(1);
        m.when(whole, || {
            start_at(origin, false);
            state.set(placing);
        });
    });
    m.case(state, placing, || {
        m.when(i.term.valid, || cost.set(cost + i.term.cost));
        m.when(stepped, || {
            go_on(false, true, &|| {
                start_at(origin, true);
                state.set(pairing);
            });
        });
    });
    m.case(state, pairing, || {
        m.when(stepped, || {
            go_on(true, false, &|| {
                start_at(origin, false);
                state.set(swapping);
            });
        });
    });
    m.case(state, swapping, || {
        m.when(is_best, || best_cost.set(cost));
        m.when(stepped, || {
            r.set(i.best.r);
            s.set(i.best.s);
            state.set((i.best.found & !swaps.is(settings.swaps)).select(lift, settle));
        });
    });
    m.case(state, lift, || {
        let effect = i.best.effect.resize_signed(w.cost).named("effect");
        cost.set(cost + directed.select(effect, effect << 1));
        swaps.set(swaps + 1);
        state.set(put_r);
    });
    m.case(state, put_r, || state.set(put_s));
    m.case(state, put_s, || {
        is_best.set(cost.below(best_cost));
        start.set(1);
        state.set(swapping);
    });
    m.case(state, settle, || {
        r.set(0);
        state.set(report);
    });
    m.case(state, report, || {
        m.either(r.is(last), || state.set(finish), || r.set(r + 1));
    });
    m.case(state, finish, || state.set(idle));
    m.when(!i.search.running, || {
        state.set(idle);
        for flag in [Some(start), turned, diagonal].into_iter().flatten() {
            flag.set(0);
        }
    });

    let (puts_r, puts_s) = (state.is(put_r), state.is(put_s));
    m.when(choice.valid | puts_r | puts_s, || {
        assignment.write(
            choice.valid.select(choice.facility, puts_r.select(r, s)),
            choice
                .valid
                .select(choice.location, puts_r.select(at_s, at_r)),
        );
    });

    let drawn = (state.is(lift) | puts_r).named("drawn");
    let [ban_r, ban_s] = bans(&m, drawn, i.search.draw, settings.tenure);
    let step = Step {
        copies: m.flag("copies", state.is(copying)),
        places: m.flag("places", state.is(placing)),
        swaps: m.flag("follows_swap", state.is(swapping)),
        clears: m.flag(
            "clears",
            state.is(placing) & r.is(0) & !is_turned & !on_diagonal,
        ),
        diagonal: on_diagonal,
        turned: is_turned,
        turns: m.flag("comes_again", turns),
        ages: m.flag("ages", swaps.resize(BAN_PERIOD.ilog2()).is(1) & !is_turned),
        r,
        s,
        ban_r,
        ban_s,
    };
    let improved = Improved {
        searching: state.above(pairing) & state.below(settle),
        settled: state.is(settle),
        placed: state.is(report),
        finished: state.is(finish),
        position: r,
        item: kept.read(r),
        cost: best_cost,
    };
    let outputs = Outputs {
        start,
        step,
        located,
        at_r,
        at_s,
        drawn,
        improved,
    };
    m.block(i, outputs)
}

/// The last two draws, each as a ban of 1 to `tenure` periods.
fn bans<'m>(
    m: &'m Builder,
    drawn: Signal<'m>,
    draw: Signal<'m>,
    tenure: Signal<'m>,
) -> [Signal<'m>; 2] {
    let [ban_r, ban_s] = ["ban_r", "ban_s"].map(|name| m.control(name, BAN_BITS, 0));
    let stage = m.stage("draw", drawn);
    let draw = m.when(drawn, || stage.reg("number", draw));
    let scale = m.stage("scale", stage.valid);
    let periods = scale.reg("periods", draw.times(tenure).top(BAN_BITS));
    m.when(scale.valid, || {
        ban_r.set(ban_s);
        ban_s.set(periods + 1);
    });
    [ban_r, ban_s]
}
