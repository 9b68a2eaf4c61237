//! The oldest member leaves.

use super::{Inputs, Outputs};
use crate::engine::Described;
use crate::rule::Build;
use paco_rtl::rtl::Builder;

pub(super) fn describe(build: &Build) -> Described<Inputs<'static>, Outputs<'static>> {
    let m = Builder::new("age", "Replaces the members in turn.");
    let i: Inputs = m.inputs(build);
    let oldest = i.oldest;
    let last = oldest.is(u64::from(build.wiring.ordinary()) - 1);
    let outputs = Outputs {
        chosen: i.choose,
        leaves: m.constant(1, 1),
        leaving: oldest,
        oldest: last.select(0, oldest + 1),
    };
    m.block(i, outputs)
}
