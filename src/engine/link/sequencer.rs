//! Runs a request's transfers on the bus, once, and replies as often as it is asked to.
//! The lower half of its RAM holds the request, and the upper half the values that were read.

use super::deframer::{Arrival, Execution};
use super::framer::Reply;
use crate::engine::Described;
use crate::engine::ports::{Request, Response};
use crate::protocol::frame::{GREETING_BIT, OPEN_BIT, REFUSED_BIT, REPLY_BIT, WRITE_BIT};
use paco_rtl::rtl::{Builder, Signal, bundle};

bundle! {
    /// The requests, and the engine's responses.
    pub(super) struct Inputs(_w: ()) {
        /// The request that arrives.
        ..arrival: Arrival = (),
        /// The engine's register bus.
        ..bus: Response = (),
        /// The framer takes the reply's byte in this cycle.
        reply_ready = 1,
        /// The framer can begin a reply.
        framer_idle = 1,
    }

    /// The transfers, and the replies.
    pub(super) struct Outputs {
        /// The progress through the request.
        ..execution: Execution,
        /// The engine's register bus.
        ..bus: Request,
        /// The reply to send.
        reply: Reply,
        /// A host has greeted the board, and no transfer has been refused since.
        connected,
        /// Changes with every request.
        traffic,
    }
}

pub(super) fn describe() -> Described<Inputs<'static>, Outputs<'static>> {
    let m = Builder::new(
        "sequencer",
        "Runs each request once, keeps what it read, and replies.",
    );
    let i: Inputs = m.inputs(());
    let [
        idle,
        flags,
        number,
        echo,
        group,
        extent,
        operand,
        response,
        finish,
        head,
        tail,
    ] = m.states([
        "idle", "flags", "number", "echo", "group", "extent", "operand", "response", "finish",
        "head", "tail",
    ]);
    let state = m.control("state", idle.width(), 0);
    let byte = |name| m.control(name, 8, 0);
    let open = m.bit("open", "Requests other than greetings may run.");
    let refused = m.bit(
        "refused",
        "The engine refused a transfer of the last request.",
    );
    let awaited = byte("awaited").about("The number of the next request to run.");
    let transfers = byte("transfers").about("The transfers of the last request that succeeded.");
    let kept = byte("kept_length");
    let executing = m.bit("executing", "A request is being read from the buffer.");
    let replying = m.bit("replying", "A reply is being read from the buffer.");
    let wants_reply = m.bit("wants_reply", "The request asks for a reply.");
    let greeting = m.bit("greeting", "The request is a greeting.");
    let (cursor, end) = (byte("cursor"), byte("end_of_data"));
    let place = byte("address_and_width").about("The address, plus a value's bytes less one.");
    let writes = m.bit("write", "The transfers of this group are writes.");
    let count = m
        .control("count", WRITE_BIT, 0)
        .about("The group's transfers still to come after this one.");
    let part = m
        .control("part", 2, 0)
        .about("The byte of the word, or of the reply's head.");
    let word: [_; 4] = std::array::from_fn(|k| m.control(&format!("word{k}"), 8, 0));
    let taken = m.bit("taken", "A pulse: the offered request is accepted.");
    let greeted = m.bit("greeted", "A pulse: a greeting is accepted.");
    let keeps = m.bit("keep", "`keep_byte` waits to join the reply.");
    let asks = m.bit("req_valid", "A transfer waits for the bus.");
    let answered = m.bit("rsp_ready", "A pulse: the bus's response is consumed.");
    let keep_byte = byte("keep_byte");
    let stale = m
        .control("stale", 2, 0)
        .about("Not 0 until the byte at the cursor is ready.");

    m.comment("A byte is ready two cycles after the cursor has moved.");
    let buffer = m.ram("link_buffer", 8, 512).block().collisions_unused();
    let fetched = m.register("fetched", 8);
    let next = m.register("next_byte", 8);
    m.when(executing | replying, || {
        fetched.set(buffer.read(replying.concat(cursor)));
        next.set(fetched);
    });
    let at_end = m
        .flag("at_end", cursor.is(end))
        .about("The cursor has reached the end of the data.");
    stale.set(stale >> 1);

    m.comment("An arriving byte goes first. A byte to keep waits for it.");
    let stores = i.arrival.store;
    m.when(stores | keeps, || {
        let address = stores.select(i.arrival.store_address, kept);
        let value = stores.select(i.arrival.store_byte, keep_byte);
        buffer.write((!stores).concat(address), value);
    });
    m.when(keeps & !stores, || {
        keeps.set(0);
        kept.set(kept + 1);
    });

    let move_to = |position: Signal| {
        cursor.set(position);
        stale.set(3);
    };
    let keep = |value: Signal| {
        keep_byte.set(value);
        keeps.set(1);
    };
    // A request that ends too early just ends, so no request can hang the link.
    let consume = |then: &dyn Fn()| {
        m.either(
            at_end,
            || state.set(finish),
            || {
                move_to(cursor + 1);
                then();
            },
        );
    };
    let ask = || {
        asks.set(1);
        state.set(response);
    };
    let begin_transfer = |writes: Signal| {
        part.set(0);
        word.iter().for_each(|byte| byte.set(0));
        m.either(writes, || state.set(operand), ask);
    };

    for pulse in [taken, greeted, answered] {
        pulse.set(0);
    }
    let steady = (!stale.bit(0) & !keeps).named("steady");
    m.when(steady, || {
        m.case(state, idle, || {
            m.when(i.arrival.offered, || {
                move_to(m.constant(8, 0));
                end.set(i.arrival.offered_length);
                taken.set(1);
                executing.set(1);
                state.set(flags);
            });
        });
        m.case(state, flags, || {
            move_to(cursor + 1);
            wants_reply.set(next.bit(REPLY_BIT));
            greeting.set(next.bit(GREETING_BIT));
            state.set(number);
        });
        m.case(state, number, || {
            move_to(cursor + 1);
            state.set(finish);
            let is_due = (next.is(awaited) & (open | greeting)).named("is_due");
            m.when(is_due, || {
                awaited.set(awaited + 1);
                transfers.set(0);
                kept.set(0);
                open.set(1);
                refused.set(0);
                greeted.set(greeting);
                state.set(greeting.select(echo, group));
            });
        });
        m.case(state, echo, || consume(&|| keep(next)));
        m.case(state, group, || {
            consume(&|| {
                place.set(next);
                state.set(extent);
            });
        });
        m.case(state, extent, || {
            consume(&|| {
                writes.set(next.bit(WRITE_BIT));
                count.set(next.resize(WRITE_BIT));
                begin_transfer(next.bit(WRITE_BIT));
            });
        });
        m.case(state, operand, || {
            consume(&|| {
                for (k, byte) in (0..).zip(word) {
                    m.when(part.is(k), || byte.set(next));
                }
                part.set(part + 1);
                m.when(part.is(place.resize(2)), ask);
            });
        });
        m.case(state, response, || {
            let succeed = || {
                m.when(!writes, || keep(i.bus.rsp_data.unpack(8).index(part)));
                part.set(part + 1);
                m.when(writes | part.is(3), || {
                    answered.set(1);
                    transfers.set(transfers + 1);
                    count.set(count - 1);
                    m.either(count.is(0), || state.set(group), || begin_transfer(writes));
                });
            };
            let fail = || {
                answered.set(1);
                open.set(0);
                refused.set(1);
                state.set(finish);
            };
            m.when(i.bus.rsp_valid & !answered, || {
                m.either(i.bus.rsp_error, fail, succeed);
            });
        });
        m.case(state, finish, || {
            executing.set(0);
            m.when(!wants_reply, || state.set(idle));
            m.when(wants_reply & i.framer_idle, || {
                move_to(m.constant(8, 0));
                end.set(kept);
                part.set(0);
                replying.set(1);
                state.set(head);
            });
        });
        m.case(state, head, || {
            m.when(i.reply_ready, || {
                part.set(part + 1);
                m.when(part.is(2), || state.set(tail));
            });
        });
        m.case(state, tail, || {
            m.when(i.reply_ready, || move_to(cursor + 1));
            m.when(at_end, || {
                replying.set(0);
                state.set(idle);
            });
        });
    });
    m.when(asks & i.bus.req_ready, || asks.set(0));

    let status = open.resize(8) << OPEN_BIT | refused.resize(8) << REFUSED_BIT;
    let outputs = Outputs {
        execution: Execution {
            taken,
            greeted,
            executing,
            cursor,
        },
        bus: Request {
            req_valid: asks,
            req_write: writes,
            req_address: place.top(6).concat(m.constant(2, 0)),
            req_data: m.join(word).pack(),
            rsp_ready: answered,
        },
        reply: Reply {
            active: replying,
            valid: replying & steady & (state.is(head) | !at_end),
            byte: m
                .join([awaited, status.named("status"), transfers, next])
                .index(part),
        },
        connected: open,
        traffic: awaited.bit(0),
    };
    m.block(i, outputs)
}
