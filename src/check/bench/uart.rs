//! A host on the serial link, bit by bit.

use super::pins::hung;
use super::{Manager, Pins};
use crate::check::coverage::Group;
use crate::host::Error;
use crate::protocol::Transfer::{self, Read, Write};
use crate::protocol::frame::{self, Decoder, END, ESCAPE, MAX_BYTES, Reply, Request};
use crate::protocol::registers::{COMMAND, MAGIC, SEED, command};

const BITS_PER_BYTE: u64 = 10;
/// The cycles that the link may take for the transfers of one request.
const WORKING_CYCLES: u64 = 4096;

type Step = fn(&mut Serial, &mut Pins) -> Result<(), Error>;

/// What the link is made to do, each with about the bytes that it takes in both directions.
#[rustfmt::skip]
const STEPS: [(&str, u64, Step); 8] = [
    ("a greeting with escaped bytes", 40, Serial::greet),
    ("writes of each width, and reads", 60, |host, pins| {
        let (low, high) = (SEED.address, SEED.address + 4);
        let start = Write(COMMAND.address, command::START.value);
        let batch = [Write(low, 0x1234), Write(high, 0xdb_c0ff), Read(high), Write(low, 0xa55a_5aa5),
            Read(low), Read(low), start];
        host.ask(pins, &Request::of(&batch)).map(drop)
    }),
    ("a request that comes again", 35, |host, pins| {
        host.number = host.number.wrapping_sub(1);
        host.ask(pins, &Request::of(&[Write(SEED.address, 1)])).map(drop)
    }),
    ("a damaged frame, a glitch and a break", 15, |host, pins| {
        host.send(pins, &[END, 1, host.number, 2, 3, 4, 5, END])?;
        for cycles in [host.clocks_per_bit, 1, 2 * host.clocks_per_bit, BITS_PER_BYTE * host.clocks_per_bit] {
            pins.run(cycles)?;
            let level = pins.get("rx_i")?;
            pins.set(&[("rx_i", !level)])?;
        }
        pins.run(2 * BITS_PER_BYTE * host.clocks_per_bit)
    }),
    ("a request that wants no reply", 15, |host, pins| {
        let mut line = Vec::new();
        Request::of(&[Write(SEED.address, 2)]).encode(host.number, false, &mut line);
        host.number = host.number.wrapping_add(1);
        host.send(pins, &line)?;
        pins.run(BITS_PER_BYTE * host.clocks_per_bit)
    }),
    ("a refusal, which closes the link", 50, |host, pins| {
        host.ask(pins, &Request::of(&[Write(MAGIC.address, 1), Read(MAGIC.address)]))?;
        host.ask(pins, &Request::of(&[Read(MAGIC.address)])).map(drop)
    }),
    ("the longest request and reply", 600, |host, pins| {
        host.greet(pins)?;
        host.ask(pins, &Request::of(&[Write(SEED.address, 0xff); MAX_BYTES]))?;
        host.ask(pins, &Request::of(&[Read(MAGIC.address); MAX_BYTES])).map(drop)
    }),
    ("frames that are too short and too long", 300, |host, pins| {
        let mut line = Vec::new();
        frame::encode(&[0], &mut line);
        frame::encode(&[0; MAX_BYTES], &mut line);
        host.send(pins, &line)?;
        pins.run(BITS_PER_BYTE * host.clocks_per_bit)
    }),
];

pub(super) struct Serial {
    clocks_per_bit: u64,
    /// That of the request which the board awaits.
    number: u8,
    is_open: bool,
}

impl Serial {
    pub fn new(clocks_per_bit: u32) -> Self {
        Self {
            clocks_per_bit: clocks_per_bit.into(),
            number: 0,
            is_open: false,
        }
    }

    /// Returns as the last stop bit begins, so that no reply is missed.
    fn send(&self, pins: &mut Pins, bytes: &[u8]) -> Result<(), Error> {
        for &byte in bytes {
            for bit in 0..BITS_PER_BYTE {
                pins.run(self.clocks_per_bit)?;
                pins.set(&[("rx_i", (1 << 9 | u32::from(byte) << 1) >> bit)])?;
            }
        }
        Ok(())
    }

    fn receive(&self, pins: &mut Pins) -> Result<u8, Error> {
        let tx = pins.simulator.find("tx_o").map_err(Error::device)?;
        let patience = WORKING_CYCLES + BITS_PER_BYTE * self.clocks_per_bit;
        if pins.simulator.run_until(tx, 0, patience) == patience {
            return Err(hung());
        }
        pins.run(self.clocks_per_bit / 2)?;
        let mut bits = 0;
        for bit in 0..BITS_PER_BYTE - 1 {
            pins.run(self.clocks_per_bit)?;
            bits |= pins.simulator.peek(tx) << bit;
        }
        Ok(bits as u8)
    }

    fn ask(&mut self, pins: &mut Pins, request: &Request) -> Result<Reply, Error> {
        let (mut line, mut decoder) = (Vec::new(), Decoder::default());
        request.encode(self.number, true, &mut line);
        self.send(pins, &line)?;
        let body = loop {
            if let Some(body) = decoder.push(self.receive(pins)?) {
                break body;
            }
        };
        let reply = body
            .ok()
            .and_then(|body| Reply::decode(&body))
            .ok_or_else(hung)?;
        (self.number, self.is_open) = (reply.awaited, reply.open);
        Ok(reply)
    }

    fn greet(&mut self, pins: &mut Pins) -> Result<(), Error> {
        let token = u64::from_le_bytes([END, ESCAPE, 0, 0xff, 0xdc, 0xdd, 0x55, 0xaa]);
        self.ask(pins, &Request::greeting(token)).map(drop)
    }
}

impl Manager for Serial {
    fn rest(&mut self, pins: &mut Pins) -> Result<(), Error> {
        (self.number, self.is_open) = (0, false);
        pins.set(&[("rx_i", 1)])
    }

    fn access(&mut self, pins: &mut Pins, transfer: Transfer) -> Result<Option<u32>, Error> {
        if !self.is_open {
            self.greet(pins)?;
        }
        let reply = self.ask(pins, &Request::of(&[transfer]))?;
        let value = reply
            .data
            .first_chunk()
            .map_or(0, |&word| u32::from_le_bytes(word));
        Ok((reply.transfers == 1).then_some(value))
    }

    fn begin(&mut self, pins: &mut Pins, transfer: Transfer) -> Result<(), Error> {
        let mut line = Vec::new();
        Request::of(&[transfer]).encode(self.number, true, &mut line);
        self.send(pins, &line)
    }

    fn corners(&self) -> Vec<&'static str> {
        STEPS.map(|(name, ..)| name).into()
    }

    fn exercise(&mut self, pins: &mut Pins, allowance: u64) -> Result<(), Error> {
        let mut left = allowance / (BITS_PER_BYTE * self.clocks_per_bit);
        for (name, bytes, step) in STEPS {
            let Some(rest) = left.checked_sub(bytes) else {
                break;
            };
            left = rest;
            step(self, pins)?;
            pins.tally.note(Group::Bus, name);
        }
        Ok(())
    }
}
