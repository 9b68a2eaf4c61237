//! The orders of one step: a sweep of the fields, one of the effects, and the two new rows.
//!
//! Both sweeps go from the last facility down, so that what is shifted into the first cell during
//! a sweep ends in the cell that it belongs to.

use super::ports::{Order, Sizes, Step, WRITE_LATENCY};
use crate::engine::Described;
use paco_rtl::rtl::{Builder, bundle};

/// The cycles from the last fetch until the cells have their flows.
const FETCH_GAP: u64 = 2;
/// The cycles from the last row of the fields until the cells have the parts of their new effects.
const RENEWAL_GAP: u64 = 5;

bundle! {
    /// The step to make.
    pub(super) struct Inputs(s: Sizes) {
        /// A run is under way. The step is forgotten while this is 0.
        running = 1,
        /// The instance's facilities.
        size = s.w.size,
        /// A pulse: a step starts.
        start = 1,
        /// The step.
        ..step: Step = s,
    }

    /// The step's progress.
    pub(super) struct Outputs {
        /// An order in each cycle.
        order: Order,
        /// A pulse: every order has had its effect.
        done,
    }
}

pub(super) fn describe(s: Sizes) -> Described<Inputs<'static>, Outputs<'static>> {
    let m = Builder::new(
        "sweep",
        "Orders the cells through the rows of their fields and effects, a row in each cycle.",
    );
    let i: Inputs = m.inputs(s);
    let step = i.step;
    let [
        idle,
        fetch_s,
        fetch_r,
        fetching,
        peek_r,
        peek_s,
        fields,
        latch,
        effects,
        renewing,
        insert_r,
        insert_s,
        draining,
    ] = m.states([
        "idle", "fetch_s", "fetch_r", "fetching", "peek_r", "peek_s", "fields", "latch", "effects",
        "renewing", "insert_r", "insert_s", "draining",
    ]);
    let state = m.control("state", idle.width(), 0);
    let row = m.control("row", s.w.item, 0);
    let timer = m
        .control("timer", 5, 0)
        .about("The cycles that are still to be waited.");
    let done = m.bit("done", "Every order of the step has had its effect.");
    let last = (i.size - 1).resize(s.w.item).named("last");
    let (is_due, ends) = (timer.is(0).named("is_due"), row.is(0).named("ends"));
    let inserts = (step.copies | !step.places & !step.turns).named("inserts");
    let drain = |latency: u32| {
        timer.set(u64::from(latency) - 1);
        state.set(draining);
    };

    done.set(0);
    m.when(!is_due, || timer.set(timer - 1));
    m.case(state, idle, || {
        row.set(step.s);
        m.when(i.start, || state.set(fetch_s));
    });
    m.case(state, fetch_s, || {
        row.set(step.r);
        state.set(fetch_r);
    });
    m.case(state, fetch_r, || {
        timer.set(FETCH_GAP - 1);
        state.set(fetching);
    });
    m.case(state, fetching, || m.when(is_due, || state.set(peek_r)));
    m.case(state, peek_r, || {
        row.set(step.s);
        state.set(peek_s);
    });
    m.case(state, peek_s, || {
        row.set(last);
        state.set(fields);
    });
    m.case(state, fields, || {
        row.set(row - 1);
        timer.set(RENEWAL_GAP - 1);
        m.when(ends, || state.set(step.swaps.select(latch, renewing)));
    });
    m.case(state, latch, || {
        row.set(last);
        state.set(effects);
    });
    m.case(state, effects, || {
        row.set(row - 1);
        m.when(ends, || state.set(renewing));
    });
    m.case(state, renewing, || {
        row.set(step.r);
        let insert = || m.when(is_due, || state.set(insert_r));
        m.either(inserts, insert, || drain(WRITE_LATENCY));
    });
    m.case(state, insert_r, || {
        row.set(step.s);
        state.set(insert_s);
    });
    m.case(state, insert_s, || {
        let select = || drain(s.selection_latency() - 1);
        m.either(step.swaps, select, || drain(WRITE_LATENCY));
    });
    m.case(state, draining, || {
        m.when(is_due, || {
            done.set(1);
            state.set(idle);
        });
    });
    m.when(!i.running, || {
        done.set(0);
        state.set(idle);
    });

    let order = Order {
        forget: state.is(fetch_s),
        fetch: state.is(fetch_s) & step.swaps | state.is(fetch_r) & (step.swaps | step.places),
        peek: state.is(peek_r) | state.is(peek_s),
        field: state.is(fields),
        latch: state.is(latch),
        effect: state.is(effects),
        insert: state.is(insert_r) | state.is(insert_s),
        is_r: row.is(step.r),
        is_s: row.is(step.s),
        row,
    };
    m.block(i, Outputs { order, done })
}
