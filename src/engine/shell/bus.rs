//! The register bus. It takes one request at a time, refuses what the map does not allow, and
//! answers three cycles later. The other modules see only the accesses that it lets through.

use std::ops::RangeInclusive;

use super::access::{Access, label};
use crate::engine::Described;
use crate::engine::ports::{Request, Response};
use crate::protocol::registers::{self as r, Word, command};
use crate::protocol::{self, ADDRESS_BITS, Register};
use crate::rule::qap::{MAX_BAN, SWAP_BITS};
use crate::rule::stream::CHANCE_BITS;
use crate::rule::{Build, MAX_ANTS, MAX_RESTART};
use paco_rtl::rtl::{Builder, Signal, bundle};

bundle! {
    /// The host's requests, and what decides their answers.
    pub(super) struct Inputs(_w: ()) {
        /// The register bus.
        ..host: Request = (),
        /// A run is under way, so nothing may be set.
        busy = 1,
        /// The table window is inside its table, and the word fits an entry.
        writable = 1,
        /// The table window is inside the one table that can be read.
        readable = 1,
        /// The addressed register, in the cycle after `checking`.
        read_data = 32,
    }

    /// The responses, and the access that the other modules see.
    pub(super) struct Outputs {
        /// The register bus.
        ..host: Response,
        /// The request that is being worked on.
        ..bus: Access,
    }
}

pub(super) fn describe(build: &Build) -> Described<Inputs<'static>, Outputs<'static>> {
    let m = Builder::new(
        "bus",
        "Takes one request at a time, refuses what the register map does not allow, and responds.",
    );
    let i: Inputs = m.inputs(());
    let [accept, check, answer, respond] = m.states(["accept", "check", "answer", "respond"]);
    let state = m.control("state", accept.width(), 0);
    let (address, data) = (
        m.control("address", ADDRESS_BITS, 0),
        m.control("data", 32, 0),
    );
    let write = m.bit("write", "The request is a write.");
    let refused = m.bit("refused", "The register map does not allow the request.");
    let checking = m.bit("checking", "The request is being checked.");
    let answering = m.bit(
        "answering",
        "The request takes effect, unless it is refused.",
    );
    let response = m.control("response", 32, 0);

    m.case(state, accept, || {
        m.when(i.host.req_valid, || {
            let writes = i.host.req_write;
            address.set(i.host.req_address);
            data.set(writes.select(i.host.req_data, 0));
            write.set(writes);
            checking.set(1);
            state.set(check);
        });
    });
    m.case(state, check, || {
        refused.set(1);
        for &register in r::ALL.iter().filter(|&&at| build.has_register(at)) {
            for word in register.words() {
                let refusal = refusal(i, build, register, &word, write, data);
                m.case(address, label(&m, &word.name, word.address), || {
                    refused.set(refusal)
                });
            }
        }
        checking.set(0);
        answering.set(1);
        state.set(answer);
    });
    m.case(state, answer, || {
        response.set((refused | write).select(0, i.read_data));
        answering.set(0);
        state.set(respond);
    });
    m.case(state, respond, || {
        m.when(i.host.rsp_ready, || state.set(accept));
    });

    let host = Response {
        req_ready: state.is(accept),
        rsp_valid: state.is(respond),
        rsp_data: response,
        rsp_error: refused,
    };
    let accessing = (answering & !refused).named("accessing");
    let bus = Access {
        address,
        data,
        checking,
        writing: accessing & write,
        accessing,
    };
    m.block(i, Outputs { host, bus })
}

/// Whether an access to `word` is refused.
fn refusal<'m>(
    i: Inputs<'m>,
    build: &Build,
    register: Register,
    word: &Word,
    write: Signal<'m>,
    data: Signal<'m>,
) -> Signal<'m> {
    let busy = i.busy;
    let (least, most) = allowed(build, register).into_inner();
    let half = |bound: u64| u64::from((bound >> word.low_bit) as u32);
    let outside = outside(data, half(least), half(most));
    match register.access {
        protocol::Access::Read => write,
        protocol::Access::Write => {
            !write | outside | (busy & data.is(u64::from(command::START.value)))
        }
        protocol::Access::ReadWrite if register == r::TABLE_DATA => {
            busy | !write.select(i.writable, i.readable)
        }
        protocol::Access::ReadWrite => write & (busy | outside),
    }
}

/// Compares only the bits that `most` has, which keeps the carry chains short.
fn outside(data: Signal<'_>, least: u64, most: u64) -> Signal<'_> {
    let width = paco_rtl::rtl::bits_for(most);
    let low = data.resize(width);
    let beyond = low.below(least) | low.above(most);
    match 32 - width {
        0 => beyond,
        rest => beyond | !data.top(rest).is(0),
    }
}

/// The values that may be written to a register.
fn allowed(build: &Build, register: Register) -> RangeInclusive<u64> {
    let bits = |width: u32| 0..=(1 << width) - 1;
    let below = |count: u32| 0..=u64::from(count.max(1)) - 1;
    let tables = build.tables();
    match register {
        r::COMMAND => 1..=command::ALL.len() as u64,
        r::SIZE => 1..=build.size.into(),
        r::ANTS => 1..=MAX_ANTS.into(),
        r::Q0 => 0..=u64::from(build.greedy) << CHANCE_BITS,
        r::RESTART => 0..=MAX_RESTART.into(),
        r::STALE => 0..=u64::from(MAX_RESTART) + 1,
        r::DIRECTED => 0..=build.asymmetric.into(),
        r::METRIC => below(r::metric::ALL.len() as u32),
        r::SWAPS => bits(SWAP_BITS),
        r::TENURE => 1..=MAX_BAN.into(),
        r::CYCLE_LIMIT => bits(r::COUNTER_BITS),
        r::TARGET => bits(build.cost_bits + 1),
        r::RECORD | r::COST => bits(build.cost_bits),
        r::OLDEST => below(build.wiring.ordinary()),
        r::PRESENT => bits(build.places() + 1),
        r::PLACE => below(build.places()),
        r::TABLE => below(tables.len() as u32),
        r::TABLE_ROW => below(tables.iter().fold(0, |rows, table| rows.max(table.rows))),
        _ => 0..=u64::MAX,
    }
}
