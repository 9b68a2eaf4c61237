//! Finds requests in the received bytes. A request is stored as it arrives, behind the place that
//! the sequencer has reached in the one before, and is offered once its checksum is found right.

use super::checksum::{self, Checksum};
use super::uart::Byte;
use crate::engine::Described;
use crate::protocol::frame::{self, CHECKSUM_BYTES, HEADER_BYTES, MAX_BYTES};
use paco_rtl::rtl::{Builder, bundle};

bundle! {
    /// A request on its way into the sequencer's RAM.
    pub(super) struct Arrival(_w: ()) {
        /// A byte is to be stored.
        store = 1,
        /// The byte's place in the request.
        store_address = 8,
        /// The byte's value.
        store_byte = 8,
        /// A whole request with the right checksum waits, until it is `taken`.
        offered = 1,
        /// The bytes of that request, without its checksum.
        offered_length = 8,
    }

    /// How far the sequencer has come.
    pub(super) struct Execution(_w: ()) {
        /// A pulse: the sequencer has begun the request that was offered.
        taken = 1,
        /// A pulse: that request was a greeting.
        greeted = 1,
        /// The sequencer reads a request.
        executing = 1,
        /// The first byte that it still needs.
        cursor = 8,
    }

    /// The received bytes, and the room for them.
    pub(super) struct Inputs(_w: ()) {
        /// The byte from the serial line.
        received: Byte = (),
        /// The sequencer's progress.
        ..execution: Execution = (),
    }

    /// The requests.
    pub(super) struct Outputs {
        /// The request that arrives.
        ..arrival: Arrival,
        /// A frame has been dropped since the last greeting.
        damaged,
    }
}

pub(super) fn describe(checksum: &Checksum) -> Described<Inputs<'static>, Outputs<'static>> {
    let m = Builder::new(
        "deframer",
        "Undoes the escapes, stores a request, and offers it if it is whole.",
    );
    let i: Inputs = m.inputs(());
    let code = |name, value: u8| m.label(name, 8, value.into());
    let (end, escape) = (code("frame_end", frame::END), code("escape", frame::ESCAPE));
    let escaped = m.bit("escaped", "The byte before was an escape.");
    let arrived = m.bit("arrived", "A byte of the body or the checksum has come.");
    let ended = m.bit("ended", "A frame's delimiter has come.");
    let stores = m.bit("store", "A pulse: `data` goes to the buffer.");
    let offered = m.bit("offered", "A whole request waits for the sequencer.");
    let overrun = m.bit("overrun", "A byte of this frame found no room.");
    let (data, length) = (m.control("data", 8, 0), m.control("length", 8, 0));
    let body = m.control("body_length", 8, 0);
    let damaged = m.bit("damaged", "A frame was dropped since the last greeting.");

    let (pins, sum) = m.place("checksum", checksum);
    pins.connect(checksum::Inputs {
        add: stores,
        data,
        clear: ended,
    });

    for pulse in [arrived, ended, stores] {
        pulse.set(0);
    }
    m.when(i.received.valid, || {
        let raw = i.received.data;
        let stands_for = |name, value| escaped & raw.is(code(name, value));
        let other = stands_for("escaped_escape", frame::ESCAPED_ESCAPE).select(escape, raw);
        data.set(stands_for("escaped_end", frame::ESCAPED_END).select(end, other));
        escaped.set(raw.is(escape));
        ended.set(raw.is(end));
        arrived.set(!raw.is(end) & !raw.is(escape));
    });
    m.when(arrived, || {
        let unread = (i.execution.executing & !length.below(i.execution.cursor)).named("unread");
        let no_room = (offered | unread | length.is(MAX_BYTES as u64)).named("no_room");
        m.either(overrun | no_room, || overrun.set(1), || stores.set(1));
    });
    m.when(stores, || length.set(length + 1));
    m.when(i.execution.taken, || offered.set(0));
    m.when(i.execution.greeted, || damaged.set(0));

    let residue = m.label("residue", 32, frame::RESIDUE.into());
    let long_enough = (!length.below((HEADER_BYTES + CHECKSUM_BYTES) as u64)).named("long_enough");
    let whole = m
        .flag("whole", sum.remainder.is(residue) & long_enough)
        .about("The bytes so far are a frame with the right checksum.");
    m.when(ended, || {
        let offer = || {
            offered.set(1);
            body.set(length - CHECKSUM_BYTES as u64);
        };
        m.either(whole & !overrun, offer, || {
            m.when(overrun | !length.is(0), || damaged.set(1));
        });
        overrun.set(0);
        length.set(0);
    });

    let arrival = Arrival {
        store: stores,
        store_address: length,
        store_byte: data,
        offered,
        offered_length: body,
    };
    m.block(i, Outputs { arrival, damaged })
}
