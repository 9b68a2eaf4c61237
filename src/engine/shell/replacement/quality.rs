//! The worst member leaves, if the winner is better.

use super::{Inputs, Outputs};
use crate::engine::Described;
use crate::rule::Build;
use paco_rtl::rtl::{Builder, bits_for};

pub(super) fn describe(build: &Build) -> Described<Inputs<'static>, Outputs<'static>> {
    let m = Builder::new(
        "quality",
        "Replaces the worst member, if the winner is better.",
    );
    let i: Inputs = m.inputs(build);
    let costs = i.costs;
    let last = costs.len() as u64 - 1;
    let (member, leaving) = (
        m.register("member", bits_for(last)),
        m.register("leaving", bits_for(last)),
    );
    let worst = m.register("worst", costs.width());
    let leaves = m
        .register("leaves", 1)
        .about("A member is worse than the winner.");
    let scanning = m.bit("scanning", "The members' costs are being compared.");
    let chosen = m.bit("chosen", "A pulse: the last member has been compared.");

    chosen.set(0);
    m.when(i.choose, || {
        worst.set(i.winner);
        for cleared in [member, leaving, leaves] {
            cleared.set(0);
        }
        scanning.set(1);
    });
    m.when(scanning, || {
        let cost = costs.index(member).named("cost");
        m.when(cost.above(worst), || {
            worst.set(cost);
            leaving.set(member);
            leaves.set(1);
        });
        member.set(member + 1);
        scanning.set(!member.is(last));
        chosen.set(member.is(last));
    });
    let oldest = i.oldest;
    m.block(
        i,
        Outputs {
            chosen,
            leaves,
            leaving,
            oldest,
        },
    )
}
