//! Deals a lane its ants. The ants of all iterations go round the lanes in turn, so every lane
//! has the same load even if the lanes do not divide the ants.

use super::widths::Widths;
use super::{Described, stream, wiring};
use crate::rtl::{Builder, bits_for};
use crate::rule::Build;

pub(super) fn describe(build: &Build, buffers: u32) -> Described {
    let w = Widths::of(build);
    let m = Builder::new(
        "tickets",
        "Prepares the lane's next ant: its bank, a free buffer, and its random stream.",
    );
    let [wait, count, claim, mix, offer] = m.states(["waiting", "count", "claim", "mix", "offer"]);
    let state = m.control("state", wait.width(), 0);
    let ant = m.register("ant", w.ant + 1);
    let bank = m.control("bank", 1, 0);
    let buffer = m.register("buffer", bits_for(u64::from(buffers) - 1));
    let issued = m.control("issued", 2, 0);
    let valid = m.control("valid", 1, 0);
    let belongs = m.register("belongs", 1);
    let (open, ants) = (m.input("open", 2), m.input("ants", w.ant).resize(w.ant + 1));

    let seeder = m.instance("seeder", &stream::seeder(build)?);
    seeder.connect("start", state.is(claim));
    let mut iteration = m.input("iteration", 32);
    if super::is_spread(build) {
        // The shell is too far from a second cluster for a sum to follow in the same cycle.
        let near = m.register("iteration", 32);
        m.when(state.is(wait), || near.set(iteration));
        iteration = near;
    }
    seeder.connect("iteration", stream::iteration_in(iteration, bank));
    seeder.connect("ant", ant.resize(w.ant));
    seeder.export_inputs();

    issued.set(issued & open);
    m.case(state, wait, || {
        belongs.set(ant.below(ants));
        let due = (open & !issued).unpack(1).index(bank).named("due");
        m.when(due, || state.set(count));
    });
    m.case(state, count, || {
        let free = (!m.input("occupied", buffers)).named("free");
        let within = || {
            buffer.set(free.unpack(1).first());
            m.when(!free.is(0), || state.set(claim));
        };
        m.either(belongs, within, || {
            ant.set(ant - ants);
            issued.set((issued | wiring::one_hot(&m, bank, 2)) & open);
            bank.set(!bank);
            state.set(wait);
        });
    });
    m.case(state, claim, || {
        ant.set(ant + u64::from(build.lanes));
        state.set(mix);
    });
    m.case(state, mix, || {
        m.when(seeder.output("ready"), || {
            valid.set(1);
            state.set(offer);
        });
    });
    m.case(state, offer, || {
        m.when(m.input("take", 1), || {
            valid.set(0);
            state.set(wait);
        });
    });
    m.when(!m.input("running", 1), || {
        state.set(wait);
        valid.set(0);
        ant.set(m.input("lane", w.lane).resize(w.ant + 1));
        bank.set(m.input("iteration", 32).bit(0));
    });

    m.output("issued", issued);
    m.output("claiming", state.is(claim));
    m.output("claiming_ant", ant.resize(w.ant));
    m.output("ticket_valid", valid);
    m.output("ticket_bank", bank);
    m.output("ticket_buffer", buffer);
    m.output("ticket_x", seeder.output("x"));
    m.output("ticket_y", seeder.output("y"));
    m.finish()
}
