//! An ant's random stream: the seeder that makes its first state, and the step to the next.

use super::Described;
use super::widths::Widths;
use crate::rule::Build;
use crate::rule::stream::{CHANCE_BITS, DRAW_BITS, SEEDING_ROUNDS};
use paco_rtl::rtl::{Builder, Signal, bits_for, bundle};

bundle! {
    /// The two words of a xoroshiro64 generator.
    pub(super) struct Stream(_w: ()) {
        /// The first word of the random state.
        x = 32,
        /// The second word of the random state.
        y = 32,
    }

    /// What decides a stream.
    pub(super) struct Seed(w: Widths) {
        /// Begins to make the stream of `ant` in `iteration`.
        start = 1,
        /// The run's seed.
        seed = 64,
        /// The iteration's number.
        iteration = 32,
        /// The ant's number.
        ant = w.ant,
    }

    /// A stream's first state.
    pub(super) struct Seeded {
        /// The state is that of the last `start`. It is 0 from the cycle after that.
        ready,
        /// The first state.
        ..stream: Stream,
    }
}

impl<'m> Stream<'m> {
    /// The number that turns a roulette.
    pub fn draw(self) -> Signal<'m> {
        self.sum().top(DRAW_BITS)
    }

    /// Whether this decision is greedy, if `q0` in 1,024 are.
    pub fn is_greedy(self, q0: Signal<'m>) -> Signal<'m> {
        let chance = self.sum().bits(32 - DRAW_BITS - CHANCE_BITS, CHANCE_BITS);
        chance.resize(q0.width()).below(q0)
    }

    /// The state after a decision.
    pub fn next(self) -> Self {
        let mixed = (self.x ^ self.y).named("mixed");
        Self {
            x: self.x.rotate_left(26) ^ mixed ^ (mixed << 9),
            y: mixed.rotate_left(13),
        }
    }

    fn sum(self) -> Signal<'m> {
        (self.x + self.y).named("random")
    }
}

/// Describes the module that makes a stream's first state.
pub(super) fn seeder(build: &Build) -> Described<Seed<'static>, Seeded<'static>> {
    let m = Builder::new(
        "seeder",
        "Enciphers an ant's iteration and number into its first random state, a round a cycle.",
    );
    let i: Seed = m.inputs(Widths::of(build));
    let rounds = u64::from(SEEDING_ROUNDS);
    let (x, y) = (m.register("x", 32), m.register("y", 32));
    let round = m.register("round", bits_for(rounds - 1));
    let mixing = m.bit("mixing", "The rounds are under way.");

    m.when(mixing, || {
        let half = round.bit(0).select(i.seed.top(32), i.seed.bits(0, 32));
        let key = (half ^ round.resize(32)).named("key");
        let mixed = ((x.rotate_left(24) + y) ^ key).named("mixed");
        x.set(mixed);
        y.set(y.rotate_left(3) ^ mixed);
        round.set(round + 1);
        mixing.set(!round.is(rounds - 1));
    });
    m.when(i.start, || {
        x.set(i.iteration);
        y.set(i.ant.resize(32));
        round.set(0);
        mixing.set(1);
    });
    let (ready, stream) = (!mixing, Stream { x, y });
    m.block(i, Seeded { ready, stream })
}

/// The number of the open iteration in `bank`: the shell's own `iteration`, or the next.
pub(super) fn iteration_in<'m>(iteration: Signal<'m>, bank: Signal<'m>) -> Signal<'m> {
    iteration + (bank ^ iteration.bit(0)).resize(32)
}
