//! The lane's matrices, and the four entries that go with an order.

use super::ports::{Entries, Located, Sizes, Step};
use crate::engine::Described;
use crate::engine::qap::matrix::{both, read};
use crate::engine::qap::ports::Matrices;
use crate::rule::Build;
use crate::rule::qap::Geometry;
use paco_rtl::rtl::{Builder, Signal, bundle};

bundle! {
    /// An order in each cycle.
    pub(super) struct Inputs(s: Sizes) {
        /// The step.
        ..step: Step = s,
        /// The order.
        ..located: Located = s,
        /// The location of `r`.
        at_r = s.w.item,
        /// The location of `s`.
        at_s = s.w.item,
        /// The host's writes to the matrices.
        ..matrices: Matrices = s.lane,
    }

    /// The order of three cycles before.
    pub(super) struct Outputs {
        /// The order.
        ..held: Located,
        /// Its entries.
        ..entries: Entries,
    }
}

pub(super) fn describe(build: &Build) -> Described<Inputs<'static>, Outputs<'static>> {
    let geometry = Geometry::of(build);
    let m = Builder::new(
        "operands",
        "Reads the flows and distances between a row's facility and the two that a step is about.",
    );
    let i: Inputs = m.inputs(Sizes::of(build));
    let (step, order) = (i.step, i.located.order);

    // While the flows are copied, the facilities have no locations yet.
    let stage = m.stage(
        "address",
        (order.peek | order.field | order.effect) & !step.copies,
    );
    let cell = |own, other| match build.asymmetric {
        true => {
            let own = step.diagonal.select(other, own);
            let transposed = Signal::concat(other, own);
            step.turned.select(transposed, own.concat(other))
        }
        false => Signal::concat(own, other),
    };
    let flows = [step.r, step.s].map(|facility| cell(facility, order.row));
    let distances = [i.at_r, i.at_s].map(|location| cell(location, i.located.location));
    let (flows, distances) = (
        both(stage, "flow", flows),
        both(stage, "distance", distances),
    );
    let addressed = i.located.later(&m, "address");

    let stage = m.stage("read", stage.valid);
    let flows = read(&m, stage, &geometry.flows, i.matrices.flows, flows);
    let distances = read(
        &m,
        stage,
        &geometry.distances,
        i.matrices.distances,
        distances,
    );
    let arrived = addressed.later(&m, "read");

    // A block RAM's output takes half a cycle, and the way from it to a lane's logic the rest.
    let absent = [
        (arrived.order.is_r & !step.diagonal).named("lacks_r"),
        (arrived.order.is_s & !step.diagonal | step.places).named("lacks_s"),
    ];
    let hold = |name: &str, entries: [Signal<'_>; 2], which: usize| {
        m.delay(
            &format!("hold_{name}"),
            absent[which].select(0, entries[which]),
        )
    };
    let entries = Entries {
        flow_r: hold("flow_r", flows, 0),
        flow_s: hold("flow_s", flows, 1),
        distance_r: hold("distance_r", distances, 0),
        distance_s: hold("distance_s", distances, 1),
    };
    let held = arrived.later(&m, "hold");
    m.block(i, Outputs { held, entries })
}
