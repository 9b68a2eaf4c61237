//! A random member leaves. Its weight is its cost above the least, plus half the spread, plus 1.
//! This happens once in an iteration, so it is done in many small steps with no multiplier.

use super::{Inputs, Outputs};
use crate::engine::Described;
use crate::engine::stream::{Seed, seeder};
use crate::engine::widths::Widths;
use crate::rule::stream::DRAW_BITS;
use crate::rule::{Build, MAX_ANTS};
use paco_rtl::rtl::{Builder, Signal, bits_for};

/// If `winner_too`, the winner is one of the candidates.
pub(super) fn describe(
    build: &Build,
    winner_too: bool,
) -> Described<Inputs<'static>, Outputs<'static>> {
    let m = Builder::new(
        "probability",
        "Replaces a random member; the worse, the likelier.",
    );
    let i: Inputs = m.inputs(build);
    let members = i.costs;
    let winner = winner_too.then_some(i.winner);
    let candidates = m.join([members].into_iter().chain(winner));
    let last = candidates.len() as u64 - 1;
    // Nine candidates of one and a half times the largest cost.
    let width = members.width() + 4;

    let [idle, bound, centre, add, scale, find] =
        m.states(["idle", "bound", "centre", "add", "scale", "find"]);
    let state = m.control("state", idle.width(), 0);
    let chosen = m.bit("chosen", "A pulse: the candidate that leaves is known.");
    let candidate = m.register("candidate", bits_for(last));
    let step = m
        .register("step", 5)
        .about("The bits of the draw that are multiplied so far.");
    let (least, most) = (
        m.register("least", members.width()),
        m.register("most", members.width()),
    );
    let [bias, total, threshold] =
        ["bias", "total", "threshold"].map(|name| m.register(name, width));
    let draw = m.register("draw", DRAW_BITS);
    let cost = candidates.index(candidate).named("cost");
    let weight = (cost.resize(width) + bias).named("weight");
    let each_then = |next: Signal| {
        candidate.set(candidate.is(last).select(0, candidate + 1));
        m.when(candidate.is(last), || state.set(next));
    };

    let (pins, seeder) = m.place("seeder", &seeder(build)?);
    pins.connect(Seed {
        start: i.choose,
        seed: i.seed,
        iteration: i.iteration,
        ant: m.constant(Widths::of(build).ant, MAX_ANTS.into()),
    });

    m.case(state, idle, || {
        chosen.set(0);
        m.when(i.choose, || {
            for cleared in [candidate, step, most, total, threshold] {
                cleared.set(0);
            }
            least.set(least.shape().mask());
            state.set(bound);
        });
    });
    m.case(state, bound, || {
        m.when(cost.below(least), || least.set(cost));
        m.when(cost.above(most), || most.set(cost));
        each_then(centre);
    });
    m.case(state, centre, || {
        bias.set(((most - least) >> 1).resize(width) + 1 - least.resize(width));
        draw.set(seeder.stream.draw());
        m.when(seeder.ready, || state.set(add));
    });
    m.case(state, add, || {
        total.set(total + weight);
        each_then(scale);
    });
    m.case(state, scale, || {
        let sum = threshold.resize(width + 1) + draw.bit(0).select(total, 0).resize(width + 1);
        threshold.set(sum.top(width));
        draw.set(draw >> 1);
        step.set(step + 1);
        m.when(step.is(u64::from(DRAW_BITS) - 1), || state.set(find));
    });
    m.case(state, find, || {
        let found = || {
            chosen.set(1);
            state.set(idle);
        };
        m.either(threshold.below(weight), found, || {
            threshold.set(threshold - weight);
            candidate.set(candidate + 1);
        });
    });
    let outputs = Outputs {
        chosen,
        leaves: !(candidate.is(last) & u64::from(winner_too)),
        leaving: candidate,
        oldest: i.oldest,
    };
    m.block(i, outputs)
}
