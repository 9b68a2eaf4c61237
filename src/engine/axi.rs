//! The engine as an AXI4-Lite subordinate. The bridge holds no data: it offers a request to the
//! engine's bus in the cycle in which it takes it, and the bus holds the response.

use std::sync::Arc;

use super::Described;
use super::ports::{Request, Response};
use crate::protocol::ADDRESS_BITS;
use crate::rule::Build;
use paco_rtl::rtl::{Builder, Error, Module, Signal, bundle};

/// The width of an address on a memory bus: a page of 4 KiB, so that no register appears twice in one.
pub(super) const PAGE_BITS: u32 = 12;

const OKAY: u64 = 0b00;
const SLVERR: u64 = 0b10;

bundle! {
    /// What an AXI4-Lite manager drives.
    pub(super) struct Manager(_w: ()) {
        /// A write's address is offered.
        awvalid = 1,
        /// A write's data is offered.
        wvalid = 1,
        /// A read's address is offered.
        arvalid = 1,
        /// The write's byte address.
        awaddr = PAGE_BITS,
        /// The read's byte address.
        araddr = PAGE_BITS,
        /// The bytes to write. Anything but all four is refused.
        wstrb = 4,
        /// The word to write.
        wdata = 32,
        /// The manager takes the write's response.
        bready = 1,
        /// The manager takes the read's response.
        rready = 1,
    }

    /// What an AXI4-Lite subordinate drives.
    pub(super) struct Subordinate {
        /// The write's address is taken, together with its data.
        awready,
        /// The write's data is taken, together with its address.
        wready,
        /// The write's response is offered.
        bvalid,
        /// OKAY, or SLVERR if the write was refused.
        bresp,
        /// The read's address is taken.
        arready,
        /// The read's response is offered.
        rvalid,
        /// The word that was read.
        rdata,
        /// OKAY, or SLVERR if the read was refused.
        rresp,
    }

    /// The core's interrupt.
    pub(super) struct Interrupt {
        /// A run has ended, and the host has not acknowledged it.
        irq,
    }
}

/// The engine with the signals of AXI4-Lite as its ports, and `irq`, which is `DONE`.
pub fn axi_lite(build: &Build) -> Result<Arc<Module>, Error> {
    let m = Builder::new("axi_engine", "The engine behind its AXI4-Lite bridge.");
    let manager: Manager = m.inputs(());
    let (bridge_pins, (request, subordinate)) = m.place("bridge", &bridge()?);
    let (engine_pins, engine) = m.place("engine", &super::assembly::describe(build)?);
    bridge_pins.connect((manager, engine.host));
    engine_pins.connect(request);
    let interrupt = Interrupt { irq: engine.done };
    Ok(m.block(manager, (subordinate, interrupt))?.module)
}

fn bridge()
-> Described<(Manager<'static>, Response<'static>), (Request<'static>, Subordinate<'static>)> {
    let m = Builder::new(
        "axi_bridge",
        "Passes AXI4-Lite reads and writes to the bus, one at a time and in turn.",
    );
    let (i, engine): (Manager, Response) = m.inputs(((), ()));
    let offering = m
        .control("offering", 1, 0)
        .about("A request passes from AXI to the bus in this cycle.");
    let writing = m
        .control("writing", 1, 0)
        .about("The latest request is a write. If both kinds wait, they take turns.");
    let wants_write = (i.awvalid & i.wvalid).named("wants_write");
    let wants_read = i.arvalid;
    let begins = (engine.req_ready & !offering & (wants_write | wants_read)).named("begins");
    offering.set(begins);
    m.when(begins, || {
        writing.set(wants_write & !(wants_read & writing))
    });

    let address = writing.select(i.awaddr, i.araddr).named("address");
    let request = Request {
        req_valid: offering,
        req_write: writing,
        req_address: register_address(address, writing, i.wstrb),
        req_data: i.wdata,
        rsp_ready: writing.select(i.bready, i.rready),
    };

    let (slverr, okay) = (m.label("slverr", 2, SLVERR), m.label("okay", 2, OKAY));
    let response = engine.rsp_error.select(slverr, okay).named("response");
    let takes_write = (offering & writing).named("takes_write");
    let subordinate = Subordinate {
        awready: takes_write,
        wready: takes_write,
        bvalid: engine.rsp_valid & writing,
        bresp: response,
        arready: offering & !writing,
        rvalid: engine.rsp_valid & !writing,
        rdata: engine.rsp_data,
        rresp: response,
    };
    m.block((i, engine), (request, subordinate))
}

/// The address on the engine's bus for one in the page, of an access to the bytes in `strobes`.
pub(super) fn register_address<'m>(
    address: Signal<'m>,
    writing: Signal<'m>,
    strobes: Signal<'m>,
) -> Signal<'m> {
    let partial = (writing & !strobes.is(0b1111)).named("partial");
    let beyond = (!address.top(PAGE_BITS - ADDRESS_BITS).is(0)).named("beyond");
    // No register is at an odd address, so the bus refuses these like any other mistake.
    let invalid = (partial | beyond).named("invalid").resize(ADDRESS_BITS);
    address.resize(ADDRESS_BITS) | invalid
}
