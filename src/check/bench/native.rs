//! The engine's own requests and responses.

use super::{Manager, Pins};
use crate::check::coverage::Group;
use crate::host::Error;
use crate::protocol::Transfer;
use crate::protocol::registers::{SEED, STATUS};

const WAITING: &str = "a response that must wait";
const EARLY: &str = "a request before the last response";

pub(super) struct Native;

fn offer(pins: &mut Pins, transfer: Transfer) -> Result<(), Error> {
    pins.set(&[
        ("req_address_i", transfer.address()),
        ("req_write_i", transfer.value().is_some().into()),
        ("req_data_i", transfer.value().unwrap_or(0)),
        ("req_valid_i", 1),
    ])?;
    match transfer {
        Transfer::Read(_) => pins.scramble(&["req_data_i"]),
        Transfer::Write(..) => Ok(()),
    }
}

impl Manager for Native {
    fn rest(&mut self, pins: &mut Pins) -> Result<(), Error> {
        pins.set(&[("req_valid_i", 0), ("rsp_ready_i", 1)])
    }

    fn access(&mut self, pins: &mut Pins, transfer: Transfer) -> Result<Option<u32>, Error> {
        while pins.hesitates() {
            pins.run(1)?;
        }
        pins.expect("req_ready_o")?;
        offer(pins, transfer)?;
        pins.run(1)?;
        let is_slow = pins.hesitates();
        pins.set(&[("req_valid_i", 0), ("rsp_ready_i", (!is_slow).into())])?;
        pins.scramble(&["req_address_i", "req_write_i", "req_data_i"])?;
        pins.expect("rsp_valid_o")?;
        if is_slow {
            pins.run(2)?;
            pins.tally.note(Group::Bus, WAITING);
            self.rest(pins)?;
        }
        let (value, refused) = (pins.get("rsp_data_o")?, pins.is_high("rsp_error_o")?);
        pins.run(1)?;
        Ok((!refused).then_some(value))
    }

    fn begin(&mut self, pins: &mut Pins, transfer: Transfer) -> Result<(), Error> {
        offer(pins, transfer)
    }

    fn corners(&self) -> Vec<&'static str> {
        vec![WAITING, EARLY]
    }

    fn exercise(&mut self, pins: &mut Pins, _allowance: u64) -> Result<(), Error> {
        let write = Transfer::Write(SEED.address, u32::MAX);
        for transfer in [write, Transfer::Read(STATUS.address), write] {
            offer(pins, transfer)?;
            pins.expect("req_ready_o")?;
            pins.run(1)?;
        }
        pins.tally.note(Group::Bus, EARLY);
        self.rest(pins)?;
        pins.expect("req_ready_o")
    }
}
