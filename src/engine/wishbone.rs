//! The engine as a Wishbone slave, for the classic cycles of revision B4 in standard mode. The
//! rules that the comments name are those of the specification's chapter 3.

use std::sync::Arc;

use super::Described;
use super::axi::{Interrupt, PAGE_BITS, register_address};
use super::ports::{Request, Response};
use crate::rule::Build;
use paco_rtl::rtl::{Builder, Error, Module, bundle};

/// The bits of a byte address that `sel` stands for, and `adr` leaves out.
pub(crate) const BYTE_SELECT_BITS: u32 = 2;

bundle! {
    /// What a Wishbone master drives.
    pub(super) struct Master(_w: ()) {
        /// A bus cycle is under way. Nothing else counts without it.
        cyc = 1,
        /// A transfer is offered, until `ack` or `err`.
        stb = 1,
        /// The transfer is a write, not a read.
        we = 1,
        /// The address of a word: bits 11 to 2 of its byte address.
        adr = PAGE_BITS - BYTE_SELECT_BITS,
        /// The bytes to write. Anything but all four is refused.
        sel = 4,
        /// The word to write.
        dat_w = 32,
    }

    /// What a Wishbone slave drives.
    pub(super) struct Slave {
        /// The transfer has succeeded.
        ack,
        /// The transfer was refused, and changed nothing.
        err,
        /// The word that was read, with `ack`.
        dat_r,
    }
}

/// The engine with the signals of Wishbone as its ports, and `irq`, which is `DONE`.
pub fn wishbone(build: &Build) -> Result<Arc<Module>, Error> {
    let m = Builder::new("wishbone_engine", "The engine behind its Wishbone bridge.");
    let master: Master = m.inputs(());
    let (bridge_pins, (request, slave)) = m.place("bridge", &bridge()?);
    let (engine_pins, engine) = m.place("engine", &super::assembly::describe(build)?);
    bridge_pins.connect((master, engine.host));
    engine_pins.connect(request);
    let interrupt = Interrupt { irq: engine.done };
    Ok(m.block(master, (slave, interrupt))?.module)
}

fn bridge() -> Described<(Master<'static>, Response<'static>), (Request<'static>, Slave<'static>)> {
    let m = Builder::new(
        "wishbone_bridge",
        "Passes Wishbone transfers to the bus, and answers those that the master still awaits.",
    );
    let (i, engine): (Master, Response) = m.inputs(((), ()));
    let strobed = (i.cyc & i.stb).named("strobed");
    let awaited = m.bit(
        "awaited",
        "The master has held its strobe since the bus took the transfer. If it gives up, the next \
         transfer must not get this one's answer.",
    );
    awaited.set(strobed & (engine.req_ready | awaited));

    let bytes = m.constant(BYTE_SELECT_BITS, 0);
    let address = i.adr.concat(bytes).named("address");
    let request = Request {
        req_valid: strobed,
        req_write: i.we,
        req_address: register_address(address, i.we, i.sel),
        req_data: i.dat_w,
        rsp_ready: m.constant(1, 1),
    };

    // Rules 3.35 and 3.50: an answer needs `cyc` and `stb`, and falls with them. 3.45: only one.
    let answers = (strobed & awaited & engine.rsp_valid).named("answers");
    let slave = Slave {
        ack: answers & !engine.rsp_error,
        err: answers & engine.rsp_error,
        dat_r: engine.rsp_data,
    };
    m.block((i, engine), (request, slave))
}
