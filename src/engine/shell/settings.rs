//! What the host sets once for an instance, and what the engine says about itself.

use super::access::Access;
use crate::engine::Described;
use crate::engine::ports::Settings;
use crate::engine::widths::Widths;
use crate::protocol::registers as r;
use crate::rule::Build;
use crate::rule::qap::{MAX_BAN, SWAP_BITS};
use crate::rule::stream::CHANCE_BITS;
use paco_rtl::rtl::{Builder, bits_for, bundle};

bundle! {
    /// What the host has set.
    pub(super) struct Outputs {
        /// The parameters of a run.
        ..settings: Settings,
        /// The register that the host reads, if it is one of this module; otherwise 0.
        read_data,
    }
}

pub(super) fn describe(build: &Build) -> Described<Access<'static>, Outputs<'static>> {
    let w = Widths::of(build);
    let m = Builder::new(
        "settings",
        "The build's description, and the parameters that the host sets for a run.",
    );
    let i: Access = m.inputs(());
    let parameters = [
        (r::SIZE, w.size, 1),
        (r::ANTS, w.ant, 1),
        (r::SEED, 64, 0),
        (r::Q0, CHANCE_BITS + 1, 0),
        (r::RESTART, w.restart, 0),
        (r::DIRECTED, 1, 0),
        (r::METRIC, 2, 0),
        (r::SWAPS, SWAP_BITS, 0),
        (r::TENURE, bits_for(MAX_BAN.into()), 1),
    ];
    let stored = parameters.map(|(register, width, reset)| {
        let name = register.name.to_lowercase();
        match build.has_register(register) {
            true => (register, m.control(&name, width, reset)),
            false => (register, m.constant(width, reset)),
        }
    });
    let [a, b, c, d] = build.description().map(u64::from);
    let shown = [
        (r::MAGIC, m.constant(32, r::MAGIC_VALUE.into())),
        (r::BUILD_ID, m.constant(32, build.identifier().into())),
        (r::DESCRIPTION_A, m.constant(64, b << 32 | a)),
        (r::DESCRIPTION_B, m.constant(64, d << 32 | c)),
    ];
    let held = stored
        .into_iter()
        .filter(|&(register, _)| build.has_register(register));
    let read_data = i.attach(&m, &Vec::from_iter(held), &shown);
    let [
        size,
        ants,
        seed,
        q0,
        restart,
        directed,
        metric,
        swaps,
        tenure,
    ] = stored.map(|(_, held)| held);
    let settings = Settings {
        size,
        ants,
        seed,
        q0,
        restart,
        directed,
        metric,
        swaps,
        tenure,
    };
    m.block(
        i,
        Outputs {
            settings,
            read_data,
        },
    )
}
