//! Finds an iteration's winner. It asks each lane for its best key and its signature, and then
//! the winning lane for its solution, an item a cycle.

use crate::engine::Described;
use crate::engine::ports::{ANSWER_LATENCY, Answer, Query};
use crate::engine::widths::Widths;
use crate::rule::Build;
use paco_rtl::rtl::{Builder, bundle};

/// The cycles from a query to its item. With several lanes, answers pass one more register here.
fn item_latency(build: &Build) -> u32 {
    ANSWER_LATENCY + 1 + u32::from(build.stations() > 1)
}

bundle! {
    /// The best solution of an iteration, an item in each cycle.
    pub(super) struct Winner(w: Widths) {
        /// An item has come.
        write = 1,
        /// The item's position.
        position = w.item,
        /// The city or location at that position.
        item = w.item,
    }

    /// When to select, and the lanes' answers.
    pub(super) struct Inputs(w: Widths) {
        /// A pulse: every ant of the iteration has finished.
        start = 1,
        /// The items of a solution.
        size = w.size,
        /// The answer of the lane that was asked.
        answer: Answer = w,
    }

    /// The questions, and the winner.
    pub(super) struct Outputs {
        /// The question for a lane's best ant.
        query: Query,
        /// The winner's solution.
        winner: Winner,
        /// The winner's cost.
        cost,
        /// The sum of the lanes' signatures.
        signature,
        /// A pulse: the winner is whole.
        done,
    }
}

pub(super) fn describe(build: &Build) -> Described<Inputs<'static>, Outputs<'static>> {
    let w = Widths::of(build);
    let m = Builder::new(
        "best_selection",
        "Asks the lanes for their best ants, and fetches the solution of the winner.",
    );
    let i: Inputs = m.inputs(w);
    let [idle, scan, turn, fetch] = m.states(["idle", "scan", "turn", "fetch"]);
    let state = m.control("state", idle.width(), 0);
    let querying = m.bit("querying", "The lanes are being asked, or are answering.");
    let done = m.bit("done", "A pulse: the winner is in the store.");
    let (lane, position) = (
        m.control("lane", w.lane, 0),
        m.control("position", w.item, 0),
    );
    let asked = m
        .control("asked", item_latency(build), 0)
        .about("A 1 for each query on its way. Bit 1 has its key, and bit 0 its item.");
    let asking = m.bit("asking", "A query goes out in this cycle.");
    let (answer_lane, best_lane) = (
        m.register("answer_lane", w.lane),
        m.register("best_lane", w.lane),
    );
    let (best_key, signature) = (m.register("best_key", w.key), m.register("signature", 32));
    let answer_position = m.register("answer_position", w.item);

    done.set(0);
    let answer = m.when(querying, || {
        asked.set(asking.concat(asked.top(asked.width() - 1)));
        match build.stations() {
            1 => i.answer,
            _ => m.delays("answer", i.answer),
        }
    });
    let (answered, drained) = (asked.bit(0), (!asking & asked.is(0)).named("drained"));

    m.case(state, idle, || {
        m.when(i.start, || {
            for counter in [lane, answer_lane, position, answer_position, signature] {
                counter.set(0);
            }
            best_key.set(best_key.shape().mask());
            querying.set(1);
            asking.set(1);
            state.set(scan);
        });
    });
    m.case(state, scan, || {
        let last = lane.is(u64::from(build.stations()) - 1).named("last_lane");
        m.either(last, || asking.set(0), || lane.set(lane + 1));
        m.when(asked.bit(1), || {
            answer_lane.set(answer_lane + 1);
            signature.set(signature + answer.signature);
            let wins = match build.stations() {
                1 => answer.found,
                _ => answer.found & answer.key.below(best_key),
            };
            m.when(wins.named("wins"), || {
                best_key.set(answer.key);
                best_lane.set(answer_lane);
            });
        });
        m.when(drained, || {
            lane.set(best_lane);
            state.set(turn);
        });
    });
    m.case(state, turn, || {
        asking.set(1);
        state.set(fetch);
    });
    m.case(state, fetch, || {
        let next = (position.resize(w.size) + 1).named("next_position");
        let last = next.is(i.size).named("last_position");
        m.either(last, || asking.set(0), || position.set(next.resize(w.item)));
        m.when(answered, || answer_position.set(answer_position + 1));
        m.when(drained, || {
            querying.set(0);
            done.set(1);
            state.set(idle);
        });
    });

    let outputs = Outputs {
        query: Query {
            valid: querying,
            lane,
            position,
        },
        winner: Winner {
            write: state.is(fetch) & answered,
            position: answer_position,
            item: answer.item,
        },
        cost: best_key.top(w.cost),
        signature,
        done,
    };
    m.block(i, outputs)
}
