//! The strategies that choose the member who makes way for a winner (Angus 2008, 4.3.1).

mod age;
mod ports;
mod probability;
mod quality;

use crate::engine::Described;
use crate::rule::{Build, Replacement};
pub(super) use ports::{Inputs, Outputs};

pub(super) fn describe(build: &Build) -> Described<Inputs<'static>, Outputs<'static>> {
    match build.wiring.replacement {
        Replacement::Age => age::describe(build),
        Replacement::Quality => quality::describe(build),
        Replacement::Probability => probability::describe(build, false),
        Replacement::AgeProbability => probability::describe(build, true),
    }
}
