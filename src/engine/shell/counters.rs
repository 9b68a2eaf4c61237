//! Counts the cycles of a run, and what the lanes did in them.

use super::access::Access;
use crate::engine::Described;
use crate::engine::widths::Widths;
use crate::protocol::registers::{ACTIVITIES, COUNTER_BITS, CYCLES};
use crate::rule::Build;
use paco_rtl::rtl::{Builder, Shape, bits_for, bundle};

bundle! {
    /// What is counted.
    pub(super) struct Inputs(w: Widths) {
        /// The host's access to a register.
        ..bus: Access = (),
        /// A run is under way.
        busy = 1,
        /// A run starts, which clears the counters.
        starting = 1,
        /// How many lanes do each kind of work.
        activity = Shape::vector(ACTIVITIES.len(), bits_for(w.lanes.into())),
    }

    /// The counts.
    pub(super) struct Outputs {
        /// The cycles of the run so far.
        cycles,
        /// The register that the host reads, if it is one of this module; otherwise 0.
        read_data,
    }
}

pub(super) fn describe(build: &Build) -> Described<Inputs<'static>, Outputs<'static>> {
    let m = Builder::new(
        "counters",
        "Counts a run's cycles, and what the lanes did in them.",
    );
    let i: Inputs = m.inputs(Widths::of(build));
    let cycles = m.control("cycles", COUNTER_BITS, 0);
    let activities = m.control(
        "activities",
        Shape::vector(ACTIVITIES.len(), COUNTER_BITS),
        0,
    );
    let activity = m.flag("activity", i.activity);

    m.when(i.busy, || {
        cycles.set(cycles + 1);
        activities.set(activities + activity.resize(COUNTER_BITS));
    });
    m.when(i.starting, || {
        cycles.set(0);
        activities.set(0);
    });
    let mut shown = vec![(CYCLES, cycles)];
    shown.extend(ACTIVITIES.into_iter().zip(activities.elements()));
    let read_data = i.bus.attach(&m, &[], &shown);
    m.block(i, Outputs { cycles, read_data })
}
