//! The ports that all replacement strategies share.

use crate::engine::widths::Widths;
use crate::rule::Build;
use paco_rtl::rtl::{Shape, bundle};

bundle! {
    /// What a strategy chooses from.
    pub(in crate::engine::shell) struct Inputs(build: &Build) {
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
    pub(in crate::engine::shell) struct Outputs {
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
