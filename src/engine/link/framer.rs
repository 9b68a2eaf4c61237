//! Sends the bytes of a reply as a frame.

use super::checksum::{self, Checksum};
use super::uart::Byte;
use crate::engine::Described;
use crate::protocol::frame::{self, CHECKSUM_BYTES};
use paco_rtl::rtl::{Builder, bundle};

bundle! {
    /// The bytes of a reply.
    pub(super) struct Reply(_w: ()) {
        /// A reply is under way. Its frame ends when this falls.
        active = 1,
        /// A byte is offered.
        valid = 1,
        /// The byte's value.
        byte = 8,
    }

    /// The reply, and the room for it.
    pub(super) struct Inputs(_w: ()) {
        /// The reply to send.
        reply: Reply = (),
        /// The transmitter can take a byte.
        send_ready = 1,
    }

    /// The frame.
    pub(super) struct Outputs {
        /// The reply's byte is taken in this cycle.
        reply_ready,
        /// No frame is under way.
        idle,
        /// The byte for the serial line.
        send: Byte,
    }
}

pub(super) fn describe(checksum: &Checksum) -> Described<Inputs<'static>, Outputs<'static>> {
    let m = Builder::new(
        "framer",
        "Delimits and escapes a reply, and appends its checksum.",
    );
    let i: Inputs = m.inputs(());
    let code = |name, value: u8| m.label(name, 8, value.into());
    let (end, escape) = (code("frame_end", frame::END), code("escape", frame::ESCAPE));
    let [idle, body, check, close] = m.states(["idle", "body", "check", "close"]);
    let (state, sent) = (m.control("state", 2, 0), m.control("check_bytes", 2, 0));
    let loaded = m.bit("loaded", "`data` is new, and is still to be sent.");
    let second = m.bit(
        "second_half",
        "The second byte of an escape is still to be sent.",
    );
    let sends = m.bit("send", "A pulse: `raw` goes to the transmitter.");
    let (data, raw) = (m.control("data", 8, 0), m.control("raw", 8, 0));

    let (pins, sum) = m.place("checksum", checksum);
    let in_check = state.is(check);
    // A CRC that is given its own lowest byte only shifts, which brings up the next.
    pins.connect(checksum::Inputs {
        add: loaded,
        data,
        clear: state.is(idle),
    });
    let checking = m.bit(
        "checking",
        "`data` is from the checksum, which is sent inverted.",
    );
    let plain = checking.select(!data, data).named("plain");

    let send = |byte| {
        raw.set(byte);
        sends.set(1);
    };
    let free = (i.send_ready & !sends & !loaded).named("free");
    let ready = (free & !second).named("ready");
    sends.set(0);
    loaded.set(0);
    m.when(loaded, || {
        let special = (plain.is(end) | plain.is(escape)).named("special");
        second.set(special);
        send(special.select(escape, plain));
    });
    m.when(free & second, || {
        let escaped_end = code("escaped_end", frame::ESCAPED_END);
        second.set(0);
        send(
            plain
                .is(end)
                .select(escaped_end, code("escaped_escape", frame::ESCAPED_ESCAPE)),
        );
    });
    m.when(ready, || {
        checking.set(in_check);
        m.case(state, idle, || {
            m.when(i.reply.active, || {
                send(end);
                state.set(body);
            });
        });
        m.case(state, body, || {
            // Past the reply's end the byte comes from a word that may never have been written.
            m.when(i.reply.valid, || data.set(i.reply.byte));
            loaded.set(i.reply.valid);
            m.when(!i.reply.active, || state.set(check));
        });
        m.case(state, check, || {
            data.set(sum.remainder.resize(8));
            loaded.set(1);
            sent.set(sent + 1);
            m.when(sent.is(CHECKSUM_BYTES as u64 - 1), || state.set(close));
        });
        m.case(state, close, || {
            send(end);
            state.set(idle);
        });
    });

    let outputs = Outputs {
        reply_ready: ready & state.is(body),
        idle: state.is(idle),
        send: Byte {
            valid: sends,
            data: raw,
        },
    };
    m.block(i, outputs)
}
