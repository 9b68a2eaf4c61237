//! Deals a lane its ants. The ants of all iterations go round the lanes in turn, so every lane
//! has the same load even if the lanes do not divide the ants.

use super::logic::one_hot;
use super::ports::{Broadcast, NewAnt};
use super::widths::Widths;
use super::{Described, stream};
use crate::rule::Build;
use paco_rtl::rtl::{Builder, bundle};

bundle! {
    /// A buffer's new owner.
    pub(super) struct Claim(w: Widths) {
        /// A buffer is given to an ant.
        valid = 1,
        /// The ant's bank.
        bank = 1,
        /// The buffer's number.
        buffer = w.buffer,
        /// The ant's number.
        ant = w.ant,
    }

    /// What the dispatch needs.
    pub(super) struct Inputs(w: Widths) {
        /// The lane's number, which is that of its first ant.
        lane = w.lane,
        /// The state of the run.
        ..shell: Broadcast = w,
        /// A bit for each buffer that is in use.
        occupied = w.buffers,
        /// The lane takes the ant that is offered.
        take = 1,
    }

    /// The next ant.
    pub(super) struct Outputs {
        /// A bit for each open bank of which this lane has started all its ants.
        issued,
        /// The next ant's claim to a buffer.
        claim: Claim,
        /// The next ant.
        ant: NewAnt,
    }
}

pub(super) fn describe(build: &Build) -> Described<Inputs<'static>, Outputs<'static>> {
    let w = Widths::of(build);
    let m = Builder::new(
        "ant_dispatch",
        "Prepares the lane's next ant: its bank, a free buffer, and its random stream.",
    );
    let i: Inputs = m.inputs(w);
    let [wait, count, claim, mix, offer] = m.states(["waiting", "count", "claim", "mix", "offer"]);
    let state = m.control("state", wait.width(), 0);
    let ant = m.register("ant", w.ant + 1);
    let bank = m.bit("bank", "The bank of the next ant's iteration.");
    let buffer = m.register("buffer", w.buffer);
    let issued = m.control("issued", 2, 0);
    let valid = m.bit("valid", "The next ant is on offer to the lane.");
    let belongs = m
        .register("belongs", 1)
        .about("`ant` is one of this iteration, not of the next.");
    let (open, ants) = (i.shell.open, i.shell.settings.ants.resize(w.ant + 1));

    let (seeder_pins, seeder) = m.place("seeder", &stream::seeder(build)?);
    let mut iteration = i.shell.iteration;
    if super::is_spread(build) {
        // The shell is too far from a second cluster for a sum to follow in the same cycle.
        let near = m.register("iteration", 32);
        m.when(state.is(wait), || near.set(iteration));
        iteration = near;
    }
    seeder_pins.connect(stream::Seed {
        start: state.is(claim),
        seed: i.shell.settings.seed,
        iteration: stream::iteration_in(iteration, bank),
        ant: ant.resize(w.ant),
    });

    issued.set(issued & open);
    m.case(state, wait, || {
        belongs.set(ant.below(ants));
        let due = (open & !issued).unpack(1).index(bank).named("due");
        m.when(due, || state.set(count));
    });
    m.case(state, count, || {
        let free = (!i.occupied).named("free");
        let within = || {
            buffer.set(free.unpack(1).first());
            m.when(!free.is(0), || state.set(claim));
        };
        m.either(belongs, within, || {
            ant.set(ant - ants);
            issued.set((issued | one_hot(&m, bank, 2)) & open);
            bank.set(!bank);
            state.set(wait);
        });
    });
    m.case(state, claim, || {
        ant.set(ant + u64::from(build.stations()));
        state.set(mix);
    });
    m.case(state, mix, || {
        m.when(seeder.ready, || {
            valid.set(1);
            state.set(offer);
        });
    });
    m.case(state, offer, || {
        m.when(i.take, || {
            valid.set(0);
            state.set(wait);
        });
    });
    m.when(!i.shell.running, || {
        state.set(wait);
        valid.set(0);
        ant.set(i.lane.resize(w.ant + 1));
        bank.set(i.shell.iteration.bit(0));
    });

    let claim = Claim {
        valid: state.is(claim),
        bank,
        buffer,
        ant: ant.resize(w.ant),
    };
    let ant = NewAnt {
        valid,
        bank,
        buffer,
        stream: seeder.stream,
    };
    m.block(i, Outputs { issued, claim, ant })
}
