//! Makes a move, as one to three reversals, and then writes the lengths of its new edges and wakes
//! their cities. A small program names the cities, two for each edge, and the tour finds them.
//!
//! The cities have Lin and Kernighan's names, t1 to t6, as in `gain.rs`. A reversal is a 2-opt
//! move, given by the two edges that it breaks. To *wake* a city is to clear its don't-look bit
//! and queue it.

use super::branches::Branch;
use super::gain::Move;
use super::sizes::{Circle, Sizes};
use super::tour::LengthWrite;
use crate::engine::Described;
use paco_rtl::rtl::{Builder, Signal, bits_for, bundle};

/// The cities of a move. With two exchanges, its branch ends in t2, and its trial holds t3 and t4.
#[derive(Clone, Copy)]
enum City {
    T1,
    T2,
    T3,
    /// The branch's end, the trial's city and the last city: t4, t5 and t6.
    End,
    Tried,
    Last,
}

/// What happens to an edge once it is found.
#[derive(Clone, Copy)]
enum Action {
    /// It is the first of a reversal's broken edges.
    Cut,
    /// It is the second.
    Reverse,
    /// It is new: the branch's edge, the trial's, or the one that closes the tour.
    Join,
    JoinTried,
    Close,
}

/// The broken edges of each reversal, for each kind of move.
const REVERSALS: [&[[City; 4]]; 4] = {
    use City::*;
    [
        // 2-opt.
        &[[T1, T2, Last, Tried]],
        // Two 2-opt moves in a row.
        &[[T1, T2, End, T3], [T1, End, Last, Tried]],
        // Two neighbouring parts are reversed where they are.
        &[[T1, T2, Last, Tried], [T2, Tried, T3, End]],
        // Or-opt: two neighbouring parts change places.
        &[
            [T1, T2, Tried, Last],
            [T2, Last, T3, End],
            [T1, Tried, Last, End],
        ],
    ]
};

bundle! {
    /// A move, and the answers that making it needs.
    pub(super) struct Inputs(w: Sizes) {
        /// A move is abandoned when this is 0.
        running = 1,
        /// A move begins.
        start = 1,
        /// That move.
        best: Move = w,
        /// Its branch, from the second cycle after the start.
        branch: Branch = w,
        /// The position of the city that was to be found two cycles before.
        position = w.item,
        /// The reversal is done.
        reversed = 1,
        /// `closing` is known.
        measured = 1,
        /// The length of the edge back to t1.
        closing = w.length,
        /// The instance's size.
        circle: Circle = w,
    }

    /// Requests to the tour, the reversal and the queue.
    pub(super) struct Outputs {
        /// The city whose position is wanted.
        find,
        /// That city is to be woken.
        wake,
        /// A reversal begins.
        reverse,
        /// The positions that its broken edges leave.
        cuts,
        /// A length to write.
        join: LengthWrite,
        /// The move is made.
        done,
    }
}

/// The steps of every move, and where each kind begins. A city that comes twice among a move's new
/// edges does so at least three steps apart, as the queue needs.
fn program() -> (Vec<(City, Action)>, Vec<u64>) {
    use {Action::*, City::*};
    let (mut steps, mut starts) = (Vec::new(), Vec::new());
    for (kind, reversals) in REVERSALS.into_iter().enumerate() {
        starts.push(steps.len() as u64);
        for &[a, b, c, d] in reversals {
            steps.extend([(a, Cut), (b, Cut), (c, Reverse), (d, Reverse)]);
        }
        if kind > 0 {
            steps.extend([(T2, Join), (T3, Join)]);
        }
        steps.extend([
            (End, JoinTried),
            (Tried, JoinTried),
            (T1, Close),
            (Last, Close),
        ]);
    }
    (steps, starts)
}

pub(super) fn describe(w: Sizes) -> Described<Inputs<'static>, Outputs<'static>> {
    let m = Builder::new(
        "mover",
        "Makes a move as reversals, and writes its new edges.",
    );
    let i: Inputs = m.inputs(w);
    let (steps, starts) = program();
    let step = m.control("step", bits_for(steps.len() as u64 - 1), 0);
    let column = |field: fn(&(City, Action)) -> u64| {
        m.constants(3, &Vec::from_iter(steps.iter().map(field)))
            .index(step)
    };
    let (role, action) = (
        column(|at| at.0 as u64).named("role"),
        column(|at| at.1 as u64).named("action"),
    );
    let is = |action, wanted: Action| Signal::is(action, wanted as u64);
    let (issuing, active) = (
        m.bit("issuing", "The program moves on."),
        m.bit("active", "A move is under way."),
    );
    let closes = m.bit("closes", "The closing edge waits for its length.");
    let done = (closes & i.measured).named("done");

    let outputs = m.when(active, || {
        m.when(issuing, || step.set(step + 1));
        // After an edge's second city, the program waits for a reversal, or has ended.
        let pauses = step.bit(0) & (is(action, Action::Reverse) | is(action, Action::Close));
        issuing.set(issuing & !pauses | i.reversed);
        let mut s = m.stage("decode", issuing);
        let (role, mut action, mut second) = (
            s.reg("role", role),
            s.reg("action", action),
            s.reg("second", step.bit(0)),
        );
        let cities = [
            i.best.t1,
            i.best.t2,
            i.branch.t3,
            i.branch.end,
            i.best.trial.city,
            i.best.last,
        ];
        let mut asked = None;
        for name in ["name", "find", "place"] {
            s = m.stage(name, s.valid);
            (action, second) = (s.reg("action", action), s.reg("second", second));
            asked.get_or_insert_with(|| {
                let is_new = !action.below(Action::Join as u64);
                (s.reg("city", m.join(cities).index(role)), s.valid & is_new)
            });
        }
        let (find, wake) = asked.expect("there is a first stage");

        m.comment("An edge is known by the position that it leaves.");
        let (first, after) = (
            m.delay("first", i.position),
            m.delay("after_first", i.circle.after(i.position)),
        );
        let found = s.valid & second;
        let s = m.stage("edge", found);
        let (edge, action) = m.when(found, || {
            (
                s.reg("position", i.position.is(after).select(first, i.position)),
                s.reg("action", action),
            )
        });
        let cut = m.when(s.valid, || m.delay("cut", edge));
        closes.set(closes & !done | s.valid & is(action, Action::Close));
        active.set(!done);
        let is_join = is(action, Action::Join);
        let join = LengthWrite {
            valid: done | s.valid & (is_join | is(action, Action::JoinTried)),
            position: edge,
            length: closes.select(
                i.closing,
                is_join.select(i.branch.length, i.best.trial.length),
            ),
        };
        let reverse = s.valid & is(action, Action::Reverse);
        Outputs {
            find,
            wake,
            reverse,
            cuts: m.join([cut, edge]),
            join,
            done,
        }
    });
    m.when(i.start, || {
        let (branch, side) = (i.best.trial.branch, i.best.trial.side);
        // The row of `REVERSALS`.
        let kind = (branch.deep & branch.beyond).concat(branch.deep & (side | !branch.beyond));
        step.set(m.constants(step.width(), &starts).index(kind));
        issuing.set(1);
        active.set(1);
    });
    m.when(!i.running, || {
        issuing.set(0);
        closes.set(0);
        // The stages empty themselves before the next run.
        active.set(1);
    });
    m.block(i, outputs)
}
