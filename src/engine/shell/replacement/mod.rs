//! The strategies that choose the member who makes way for a winner (Angus 2008, 4.3.1).

mod age;
mod probability;
mod quality;

use crate::engine::Described;
use crate::engine::widths::Widths;
use crate::rule::{Build, Replacement};
use paco_rtl::rtl::{Shape, bundle};

bundle! {
    /// What a strategy chooses from.
    pub(super) struct Inputs(build: &Build) {
        /// A pulse: the population is full, and a winner waits.
        choose = 1,
        /// The costs of the ordinary members.
        costs = Shape::vector(build.wiring.ordinary() as usize, build.cost_bits),
        /// The winner's cost.
        winner = build.cost_bits,
        /// The oldest ordinary member.
        oldest = Widths::of(build).member,
        /// The run's seed.
        seed = 64,
        /// The iteration's number.
        iteration = 32,
    }

    /// A strategy's choice.
    pub(super) struct Outputs {
        /// A pulse, any number of cycles after `choose`: the choice is made.
        chosen,
        /// A member leaves. If not, the winner is dropped.
        leaves,
        /// The member that leaves, counted from the first ordinary one.
        leaving,
        /// The oldest member after that.
        oldest,
    }
}

pub(super) fn describe(build: &Build) -> Described<Inputs<'static>, Outputs<'static>> {
    match build.wiring.replacement {
        Replacement::Age => age::describe(build),
        Replacement::Quality => quality::describe(build),
        Replacement::Probability => probability::describe(build, false),
        Replacement::AgeProbability => probability::describe(build, true),
    }
}
