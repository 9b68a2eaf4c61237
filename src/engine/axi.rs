//! The engine as an AXI4-Lite subordinate. The bridge holds no data: it offers a request to the
//! engine's bus in the cycle in which it takes it, and the bus holds the response.

use super::{Described, wiring};
use crate::protocol::ADDRESS_BITS;
use crate::rtl::Builder;
use crate::rule::Build;

/// The width of an AXI address: a page of 4 KiB, so that no register appears twice in one.
const AXI_ADDRESS_BITS: u32 = 12;

const OKAY: u64 = 0b00;
const SLVERR: u64 = 0b10;
const OUTPUTS: [&str; 8] = [
    "awready", "wready", "bvalid", "bresp", "arready", "rvalid", "rdata", "rresp",
];

/// The engine with the signals of AXI4-Lite as its ports, and `irq`, which is `DONE`.
pub fn axi_lite(build: &Build) -> Described {
    let m = Builder::new("axi_engine", "The engine behind its AXI4-Lite bridge.");
    let bridge = m.instance("bridge", &bridge()?);
    let engine = m.instance("engine", &super::top(build)?);
    wiring::connect_siblings(&[bridge, engine]);
    wiring::export(&m, &[bridge], &OUTPUTS);
    m.output("irq", engine.output("done"));
    m.finish()
}

fn bridge() -> Described {
    let m = Builder::new(
        "axi_bridge",
        "Passes AXI4-Lite reads and writes to the bus, one at a time and in turn.",
    );
    let (offering, writing) = (m.control("offering", 1, 0), m.control("writing", 1, 0));
    let wants_write = (m.input("awvalid", 1) & m.input("wvalid", 1)).named("wants_write");
    let wants_read = m.input("arvalid", 1);
    let begins = (m.input("req_ready", 1) & !offering & (wants_write | wants_read)).named("begins");
    offering.set(begins);
    m.when(begins, || {
        writing.set(wants_write & !(wants_read & writing))
    });

    let address = |name| m.input(name, AXI_ADDRESS_BITS);
    let address = writing
        .select(address("awaddr"), address("araddr"))
        .named("address");
    let partial = (writing & !m.input("wstrb", 4).is(0b1111)).named("partial");
    let beyond = (!address.top(AXI_ADDRESS_BITS - ADDRESS_BITS).is(0)).named("beyond");
    // No register is at an odd address, so the bus refuses these like any other mistake.
    let spoiled = (partial | beyond).resize(ADDRESS_BITS);
    m.output("req_valid", offering);
    m.output("req_write", writing);
    m.output("req_address", address.resize(ADDRESS_BITS) | spoiled);
    m.output("req_data", m.input("wdata", 32));
    m.output(
        "rsp_ready",
        writing.select(m.input("bready", 1), m.input("rready", 1)),
    );

    let responds = m.input("rsp_valid", 1);
    let code = |name, value| m.label(name, 2, value);
    let response = m
        .input("rsp_error", 1)
        .select(code("slverr", SLVERR), code("okay", OKAY));
    let (response, takes_write) = (
        response.named("response"),
        (offering & writing).named("takes_write"),
    );
    let values = [
        takes_write,
        takes_write,
        responds & writing,
        response,
        offering & !writing,
        responds & !writing,
        m.input("rsp_data", 32),
        response,
    ];
    for (name, value) in OUTPUTS.into_iter().zip(values) {
        m.output(name, value);
    }
    m.finish()
}
