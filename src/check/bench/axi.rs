//! An AXI4-Lite manager.

use super::pins::{PATIENCE, hung};
use super::{Manager, Pins};
use crate::check::coverage::Group;
use crate::host::Error;
use crate::protocol::registers::SEED;
use crate::protocol::{ADDRESS_BITS, Transfer};

const WAITING: &str = "a response that must wait";
const APART: &str = "a write's address and data in different cycles";
const TOGETHER: &str = "a read and a write at once";
const PARTIAL: &str = "a write of part of a word";
const BEYOND: &str = "an address beyond the map";

const ALL_BYTES: u32 = 0b1111;

pub(super) struct Axi;

/// What the manager has to send on one channel.
struct Offer {
    valid: &'static str,
    ready: &'static str,
    payload: Vec<(&'static str, u32)>,
    is_made: bool,
}

fn offers(transfer: Transfer, strobes: u32) -> Vec<Offer> {
    let offer = |valid, ready, payload| Offer {
        valid,
        ready,
        payload,
        is_made: false,
    };
    match transfer {
        Transfer::Read(address) => {
            vec![offer("arvalid_i", "arready_o", vec![("araddr_i", address)])]
        }
        Transfer::Write(address, value) => vec![
            offer("awvalid_i", "awready_o", vec![("awaddr_i", address)]),
            offer(
                "wvalid_i",
                "wready_o",
                vec![("wdata_i", value), ("wstrb_i", strobes)],
            ),
        ],
    }
}

impl Offer {
    fn make(&mut self, pins: &mut Pins) -> Result<(), Error> {
        self.is_made = true;
        pins.set(&self.payload)?;
        pins.set(&[(self.valid, 1)])
    }

    fn withdraw(&self, pins: &mut Pins) -> Result<(), Error> {
        pins.scramble(&Vec::from_iter(self.payload.iter().map(|&(name, _)| name)))?;
        pins.set(&[(self.valid, 0)])
    }
}

/// Runs a read, a write or one of each side by side, and gives the last response.
fn exchange(pins: &mut Pins, transfers: &[Transfer], strobes: u32) -> Result<Option<u32>, Error> {
    let mut open = Vec::from_iter(transfers.iter().flat_map(|&at| offers(at, strobes)));
    let mut awaited = transfers.len();
    for _ in 0..PATIENCE {
        let mut taken = Vec::new();
        for offer in &mut open {
            if !offer.is_made && !pins.hesitates() {
                offer.make(pins)?;
            }
        }
        for offer in &open {
            taken.push(offer.is_made && pins.is_high(offer.ready)?);
        }
        let (address, data) = (pins.is_high("awvalid_i")?, pins.is_high("wvalid_i")?);
        if address != data {
            pins.tally.note(Group::Bus, APART);
        } else if address && pins.is_high("arvalid_i")? {
            pins.tally.note(Group::Bus, TOGETHER);
        }
        let mut response = None;
        for (valid, ready, code) in [
            ("bvalid_o", "bready_i", "bresp_o"),
            ("rvalid_o", "rready_i", "rresp_o"),
        ] {
            let takes = !pins.hesitates();
            pins.set(&[(ready, takes.into())])?;
            match (pins.is_high(valid)?, takes) {
                (true, true) => {
                    awaited -= 1;
                    response = (pins.get(code)? == 0).then_some(pins.get("rdata_o")?);
                }
                (true, false) => pins.tally.note(Group::Bus, WAITING),
                (false, _) => {}
            }
        }
        pins.run(1)?;
        for at in (0..open.len()).rev().filter(|&at| taken[at]) {
            open.remove(at).withdraw(pins)?;
        }
        if awaited == 0 {
            return Ok(response);
        }
    }
    Err(hung())
}

impl Manager for Axi {
    fn rest(&mut self, pins: &mut Pins) -> Result<(), Error> {
        pins.set(&[("awvalid_i", 0), ("wvalid_i", 0), ("arvalid_i", 0)])
    }

    fn access(&mut self, pins: &mut Pins, transfer: Transfer) -> Result<Option<u32>, Error> {
        exchange(pins, &[transfer], ALL_BYTES)
    }

    fn begin(&mut self, pins: &mut Pins, transfer: Transfer) -> Result<(), Error> {
        pins.set(&[("bready_i", 0), ("rready_i", 0)])?;
        (offers(transfer, ALL_BYTES).iter_mut()).try_for_each(|offer| offer.make(pins))
    }

    fn corners(&self) -> Vec<&'static str> {
        vec![WAITING, APART, TOGETHER, PARTIAL, BEYOND]
    }

    fn exercise(&mut self, pins: &mut Pins, _allowance: u64) -> Result<(), Error> {
        let at = SEED.address;
        for strobes in 0..=ALL_BYTES {
            exchange(
                pins,
                &[Transfer::Write(at, !strobes), Transfer::Read(at)],
                strobes,
            )?;
            // The turns depend on which kind came last.
            if strobes % 2 == 0 {
                self.access(pins, Transfer::Write(at, strobes))?;
            }
        }
        pins.tally.note(Group::Bus, PARTIAL);
        let port = pins.simulator.find("awaddr_i").map_err(Error::device)?;
        for bit in ADDRESS_BITS..port.shape().width {
            self.access(pins, Transfer::Write(at | 1 << bit, bit))?;
            self.access(pins, Transfer::Read(at | 1 << bit))?;
            pins.tally.note(Group::Bus, BEYOND);
        }
        Ok(())
    }
}
