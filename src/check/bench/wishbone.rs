//! A Wishbone master, for classic cycles.

use rand::RngExt;

use super::pins::{PATIENCE, hung};
use super::{Manager, Pins};
use crate::check::coverage::Group;
use crate::engine::BYTE_SELECT_BITS;
use crate::host::Error;
use crate::protocol::registers::{MAGIC, SEED};
use crate::protocol::{ADDRESS_BITS, Transfer};

const HALF: &str = "a cycle without a strobe, or a strobe without a cycle";
const ABANDONED: &str = "a transfer that the master gives up";
const PARTIAL: &str = "a write of part of a word";
const BEYOND: &str = "an address beyond the map";

const ALL_BYTES: u32 = 0b1111;

pub(super) struct Wishbone;

fn offer(pins: &mut Pins, transfer: Transfer, bytes: u32) -> Result<(), Error> {
    pins.set(&[
        ("adr_i", transfer.address() >> BYTE_SELECT_BITS),
        ("we_i", transfer.value().is_some().into()),
        ("dat_w_i", transfer.value().unwrap_or(0)),
        ("sel_i", bytes),
        ("cyc_i", 1),
        ("stb_i", 1),
    ])?;
    match transfer {
        Transfer::Read(_) => pins.scramble(&["dat_w_i", "sel_i"]),
        Transfer::Write(..) => Ok(()),
    }
}

fn exchange(pins: &mut Pins, transfer: Transfer, bytes: u32) -> Result<Option<u32>, Error> {
    offer(pins, transfer, bytes)?;
    for _ in 0..PATIENCE {
        let (is_done, is_refused) = (pins.is_high("ack_o")?, pins.is_high("err_o")?);
        let value = pins.get("dat_r_o")?;
        pins.run(1)?;
        if is_done || is_refused {
            Wishbone.rest(pins)?;
            return Ok(is_done.then_some(value));
        }
    }
    Err(hung())
}

impl Manager for Wishbone {
    fn rest(&mut self, pins: &mut Pins) -> Result<(), Error> {
        pins.set(&[("cyc_i", 0), ("stb_i", 0)])
    }

    fn access(&mut self, pins: &mut Pins, transfer: Transfer) -> Result<Option<u32>, Error> {
        while pins.hesitates() {
            pins.scramble(&["adr_i", "we_i", "dat_w_i", "sel_i"])?;
            let lines = pins.random.random_range(0..3);
            pins.set(&[("cyc_i", lines), ("stb_i", lines >> 1)])?;
            pins.run(1)?;
            if lines != 0 {
                pins.tally.note(Group::Bus, HALF);
            }
        }
        // This bus cannot name an address within a word, but it can select too few bytes.
        match (transfer, transfer.address() % 4) {
            (_, 0) => exchange(pins, transfer, ALL_BYTES),
            (Transfer::Write(..), byte) => exchange(pins, transfer, ALL_BYTES << byte),
            (Transfer::Read(_), _) => Ok(None),
        }
    }

    fn begin(&mut self, pins: &mut Pins, transfer: Transfer) -> Result<(), Error> {
        offer(pins, transfer, ALL_BYTES)
    }

    fn corners(&self) -> Vec<&'static str> {
        vec![HALF, ABANDONED, PARTIAL, BEYOND]
    }

    fn exercise(&mut self, pins: &mut Pins, _allowance: u64) -> Result<(), Error> {
        let at = SEED.address;
        for bytes in 0..=ALL_BYTES {
            exchange(pins, Transfer::Write(at, !bytes), bytes)?;
        }
        pins.tally.note(Group::Bus, PARTIAL);
        for cycles in 1..=4 {
            for line in ["cyc_i", "stb_i"] {
                offer(pins, Transfer::Read(MAGIC.address), ALL_BYTES)?;
                pins.run(cycles)?;
                pins.set(&[(line, 0)])?;
                pins.run(1)?;
                exchange(pins, Transfer::Read(at), ALL_BYTES)?;
            }
        }
        pins.tally.note(Group::Bus, ABANDONED);
        let port = pins.simulator.find("adr_i").map_err(Error::device)?;
        for bit in ADDRESS_BITS..port.shape().width + BYTE_SELECT_BITS {
            self.access(pins, Transfer::Write(at | 1 << bit, bit))?;
            self.access(pins, Transfer::Read(at | 1 << bit))?;
            pins.tally.note(Group::Bus, BEYOND);
        }
        Ok(())
    }
}
