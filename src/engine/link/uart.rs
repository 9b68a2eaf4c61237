//! Bytes as serial bits: a start bit, eight data bits from the lowest up, and a stop bit.

use crate::engine::Described;
use paco_rtl::rtl::{Builder, bits_for, bundle};

bundle! {
    /// A byte that was received, or that is to be sent.
    pub(in crate::engine) struct Byte(_w: ()) {
        /// A pulse: there is a byte.
        valid = 1,
        /// The byte's value.
        data = 8,
    }

    /// The serial input.
    pub(in crate::engine) struct Line(_w: ()) {
        /// The serial line from the host, which may change at any time.
        rx = 1,
    }

    /// The serial output.
    pub(in crate::engine) struct Transmitted {
        /// The transmitter can take a byte.
        ready,
        /// The serial line to the host.
        tx,
    }
}

pub(super) fn receiver(clocks_per_bit: u32) -> Described<Line<'static>, Byte<'static>> {
    let m = Builder::new(
        "uart_receiver",
        "Synchronises the serial input, and samples the middle of each bit.",
    );
    let i: Line = m.inputs(());
    let period = u64::from(clocks_per_bit);
    let [unstable, line, before] = ["unstable", "line", "line_before"].map(|n| m.control(n, 1, 1));
    m.comment("The input may change at any time, so it passes two registers.");
    unstable.set(i.rx);
    line.set(unstable);
    before.set(line);

    let active = m.bit("active", "A byte is being received.");
    let valid = m.bit("valid", "A pulse: a byte has arrived with its stop bit.");
    let timer = m.control("timer", bits_for(period - 1), 0);
    let bit = m
        .control("bit_number", 4, 0)
        .about("The start bit is 0, and the stop bit 9.");
    let bits = m.control("bits", 8, 0);
    let sample = || {
        timer.set(period - 1);
        bit.set(bit + 1);
        m.when(bit.is(0), || active.set(!line));
        let stop = || {
            active.set(0);
            valid.set(line);
        };
        m.either(bit.is(9), stop, || bits.set(line.concat(bits.top(7))));
    };
    let await_start = || {
        active.set(before & !line);
        timer.set(period / 2 - 1);
        bit.set(0);
    };
    valid.set(0);
    m.either(
        active,
        || m.either(timer.is(0), sample, || timer.set(timer - 1)),
        await_start,
    );
    m.block(i, Byte { valid, data: bits })
}

pub(super) fn transmitter(clocks_per_bit: u32) -> Described<Byte<'static>, Transmitted<'static>> {
    let m = Builder::new("uart_transmitter", "Sends a byte, bit by bit.");
    let i: Byte = m.inputs(());
    let period = u64::from(clocks_per_bit);
    let (timer, left) = (
        m.control("timer", bits_for(period - 1), 0),
        m.control("bits_left", 4, 0),
    );
    let bits = m.control("bits", 9, 0x1ff);
    let ready = m.control("ready", 1, 1).about("No byte is being sent.");
    let await_byte = || {
        timer.set(period - 1);
        left.set(9);
        m.when(i.valid, || {
            bits.set(i.data.concat(m.constant(1, 0)));
            ready.set(0);
        });
    };
    let next_bit = || {
        timer.set(period - 1);
        left.set(left - 1);
        bits.set(m.constant(1, 1).concat(bits.top(8)));
        ready.set(left.is(0));
    };
    m.either(ready, await_byte, || {
        m.either(timer.is(0), next_bit, || timer.set(timer - 1));
    });
    let tx = bits.bit(0);
    m.block(i, Transmitted { ready, tx })
}
