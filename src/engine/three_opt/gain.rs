//! The pipeline that takes a trial in every cycle, and finds the first that shortens the tour.
//!
//! ```text
//! trial ▶ find ▶ place ▶ side ▶ read ▶ edge ▶ fetch ▶ point ▶ offset ▶ square ▶ sum ▶ move
//!                                               └─▶ a new branch
//! ```
//!
//! The names are Lin and Kernighan's: a move breaks the edges t1 t2, t3 t4 and perhaps t5 t6, joins
//! t2 t3 and t4 t5, and closes the tour from its last city to t1. A *branch* is such a path up to a
//! broken edge, and a *trial* extends a branch by one new edge and one broken edge. The *gain* is
//! the length of the broken edges, less that of the new ones.
//!
//! A city's search begins with two *seeds*: trials that find its two neighbours in the tour, each
//! the t1 of a branch. The closing edge is never measured: its square is compared with the gain's.

use super::branches::{Branch, Trial};
use super::points;
use super::root::Rounding;
use super::sizes::{Circle, PointWrite, Sizes};
use super::tour::{Positions, Words};
use crate::engine::Described;
use paco_rtl::rtl::{Builder, Ram, Signal, Stage, bundle};

bundle! {
    /// A city to search from, and its trials.
    pub(super) struct Inputs(w: Sizes) {
        /// Nothing is searched while this is 0.
        running = 1,
        /// The search from `city` begins.
        start = 1,
        /// The city t2.
        city = w.item,
        /// There is a trial.
        valid = 1,
        /// That trial.
        trial: Trial = w,
        /// No further trial will come, unless a branch is pushed.
        idle = 1,
        /// The tour's answers.
        tour: Words = w,
        /// The instance's size.
        circle: Circle = w,
        /// The instance's rounding.
        rounding: Rounding = (),
        /// The host's coordinates.
        load: PointWrite = w,
    }

    /// A move that gains. It holds until the next start.
    pub(super) struct Move(w: Sizes) {
        /// The city t1.
        t1 = w.item,
        /// The city t2.
        t2 = w.item,
        /// Its last trial.
        trial: Trial = w,
        /// Its last city, t4 or t6, from which an edge returns to t1.
        last = w.item,
        /// That edge's squared length.
        square = w.square(),
    }

    /// Requests to the tour, new branches, and the move.
    pub(super) struct Outputs {
        /// The search is under way.
        scanning,
        /// The city whose position is wanted.
        find,
        /// The positions to read.
        read: Positions,
        /// There is a new branch.
        push,
        /// That branch.
        new: Branch,
        /// The search has ended in a move, in the cycle before.
        found,
        /// That move.
        best: Move,
    }

    /// What a trial carries through the stages. Each keeps only the fields that a later one reads.
    struct Probe {
        /// It only looks for t1.
        seed,
        /// The trial.
        trial: Trial,
        /// The gain so far.
        gain,
        /// The position of the trial's city.
        position,
        /// The other end of the edge that it breaks.
        last,
    }
}

/// The stages, which stand still and empty themselves when no search is under way.
struct Pipeline<'m> {
    m: &'m Builder,
    i: Inputs<'m>,
    w: Sizes,
    t2: Signal<'m>,
    /// Both t1: the one after t2 in the array, and the one before.
    t1: [Signal<'m>; 2],
    stages: Vec<Stage<'m>>,
}

pub(super) fn describe(w: Sizes) -> Described<Inputs<'static>, Outputs<'static>> {
    let m = Builder::new(
        "gain",
        "Computes the gain of a trial in every cycle, until one is above 0.",
    );
    let i: Inputs = m.inputs(w);
    let (scanning, seeds) = (
        m.bit("scanning", "A city's search is under way."),
        m.control("seeds", 2, 0)
            .about("A bit for each seed that is still to enter."),
    );
    let found = m.bit("found", "The search has just ended in a move.");
    let mut pipeline = Pipeline {
        m: &m,
        i,
        w,
        t2: m.register("t2", w.item),
        t1: ["t1_after", "t1_before"].map(|name| m.register(name, w.item)),
        stages: Vec::new(),
    };
    let points = points::ram(&m, w, i.load);

    found.set(0);
    let outputs = m.when(scanning, || {
        seeds.set(seeds >> 1);
        let (s, probe) = pipeline.trial(seeds);
        let find = probe.trial.city;
        let (s, probe, read) = pipeline.locate(s, probe);
        let (s, probe, point) = pipeline.break_edge(s, probe, points);
        let Trial {
            branch,
            city,
            length,
            side,
            ..
        } = probe.trial;
        let new = Branch {
            deep: !probe.seed,
            forward: branch.forward,
            beyond: side,
            end: probe.seed.select(city, probe.last),
            t3: city,
            t3_position: probe.position,
            length,
            gain: probe.gain,
        };
        let (gains, probe, square) = pipeline.close(s, probe, point);

        let probe = m.delays("move", probe);
        let best = Move {
            t1: pipeline.t1(probe.trial.branch.forward),
            t2: pipeline.t2,
            trial: probe.trial,
            last: probe.last,
            square: m.delay("move_square", square),
        };
        let busy = m.join(pipeline.stages.iter().map(|s| s.valid)).any();
        found.set(gains);
        scanning.set(!gains & (busy | seeds.bit(0) | !i.idle));
        let push = s.valid & !branch.deep & scanning;
        Outputs {
            scanning,
            find,
            read,
            push,
            new,
            found,
            best,
        }
    });
    m.when(!scanning, || {
        pipeline.stages.iter().for_each(|s| s.valid.set(0))
    });
    m.when(i.start, || {
        pipeline.t2.set(i.city);
        seeds.set(3);
        scanning.set(1);
    });
    m.when(!i.running, || scanning.set(0));
    m.block(i, outputs)
}

impl<'m> Pipeline<'m> {
    fn t1(&self, forward: Signal<'m>) -> Signal<'m> {
        forward.select(self.t1[1], self.t1[0])
    }

    fn advance(
        &mut self,
        name: &str,
        valid: Signal<'m>,
        probe: Probe<'m>,
    ) -> (Stage<'m>, Probe<'m>) {
        let s = self.m.stage(name, valid);
        self.stages.push(s);
        (s, s.raws(probe))
    }

    /// `trial`: a seed, or the next trial of the tree.
    fn trial(&mut self, seeds: Signal<'m>) -> (Stage<'m>, Probe<'m>) {
        let (seed, mut trial) = (seeds.bit(0), self.i.trial);
        trial.city = seed.select(self.t2, trial.city);
        trial.side = trial.side & !seed;
        trial.branch.deep = trial.branch.deep & !seed;
        trial.branch.forward = seed.select(!seeds.bit(1), trial.branch.forward);
        let (gain, unknown) = (trial.branch.gain, self.m.constant(self.w.item, 0));
        let probe = Probe {
            seed,
            trial,
            gain,
            position: unknown,
            last: unknown,
        };
        self.advance("trial", seed | self.i.valid, probe)
    }

    /// `find` to `read`: refuses a new edge that the tour has, and chooses the edge to break.
    fn locate(
        &mut self,
        s: Stage<'m>,
        mut probe: Probe<'m>,
    ) -> (Stage<'m>, Probe<'m>, Positions<'m>) {
        let (m, circle) = (self.m, self.i.circle);
        let Trial {
            branch,
            city,
            length,
            ..
        } = probe.trial;
        let other = branch.deep.select(branch.t3, self.t1(!branch.forward));
        let is_old = city.is(self.t1(branch.forward)) | city.is(other) | city.is(branch.end);
        probe.gain = probe
            .seed
            .select(0, probe.gain - length.resize(self.w.gain));
        let (s, probe) = self.advance(
            "find",
            s.valid & (probe.seed | !is_old.named("is_old")),
            probe,
        );
        let (s, mut probe) = self.advance("place", s.valid, probe);

        let (position, t2_position) =
            (self.i.tour.position, m.register("t2_position", self.w.item));
        m.when(s.valid & probe.seed, || t2_position.set(position));
        probe.position = position;
        let Trial {
            branch, city, side, ..
        } = probe.trial;
        let is_t2 = city.is(self.t2).named("is_t2");
        // Whether the city lies from t2 to t3 in the array's order is the majority of these.
        let order = m.join([
            !position.below(t2_position),
            position.below(branch.t3_position),
            branch.t3_position.below(t2_position),
        ]);
        // After a 2-opt move, only the edge on t4's side of t5 closes the tour. Any other trial
        // names its side, and votes for it now, so that one LUT lies before the RAMs' addresses.
        let has_one_side = (branch.deep & !branch.beyond).named("has_one_side");
        let named_side = (has_one_side | side).is(branch.forward).repeat(order.len());
        let votes = (has_one_side & !is_t2).select(order, named_side);

        let (s, probe) = self.advance("side", s.valid, probe);
        let (after, before) = (
            s.raw("after", circle.after(position)),
            s.raw("before", circle.before(position)),
        );
        let ahead = majority(s.raw("votes", votes)).named("ahead");
        let read = Positions {
            city: ahead.select(after, before),
            edge: ahead.select(probe.position, before),
        };
        // Beyond t3, the part from t2 to t3 has become a cycle, which t5 must lie on.
        let branch = probe.trial.branch;
        let is_on_cycle =
            s.raw("is_t2", is_t2) | majority(s.raw("order", order)).is(branch.forward);
        let leaves_cycle = (branch.deep & branch.beyond & !is_on_cycle).named("leaves_cycle");
        let (s, probe) = self.advance("read", s.valid & !leaves_cycle, probe);
        (s, probe, read)
    }

    /// `edge` and `fetch`: adds the broken edge to the gain, and reads the point at its far end.
    fn break_edge(
        &mut self,
        s: Stage<'m>,
        probe: Probe<'m>,
        points: Ram<'m>,
    ) -> (Stage<'m>, Probe<'m>, Signal<'m>) {
        let (s, mut probe) = self.advance("edge", s.valid, probe);
        let (m, forward) = (self.m, probe.trial.branch.forward);
        probe.last = self.i.tour.city;
        probe.gain = (probe.gain + self.i.tour.length.resize(self.w.gain)).named("gained");
        m.when(s.valid & probe.seed, || {
            m.either(
                forward,
                || self.t1[1].set(probe.last),
                || self.t1[0].set(probe.last),
            );
        });
        let stands = s.valid & (probe.seed | !probe.last.is(self.t1(forward)));
        let point = points.read(probe.last);
        let (s, probe) = self.advance("fetch", stands.named("stands"), probe);
        (s, probe, s.reg("point", point))
    }

    /// `point` to `sum`: whether the edge from `point` back to t1 is shorter than the gain. Also
    /// gives its square.
    fn close(
        &mut self,
        s: Stage<'m>,
        probe: Probe<'m>,
        point: Signal<'m>,
    ) -> (Signal<'m>, Probe<'m>, Signal<'m>) {
        let (m, w) = (self.m, self.w);
        let can_close = probe.trial.branch.deep | !probe.trial.side;
        // Lengths are whole, so the closing edge gains if it is at most the gain less 1.
        let spare = (probe.gain - 1).named("spare");
        let longest = spare
            .top(2)
            .is(0)
            .select(spare.resize(w.length), !m.constant(w.length, 0));

        let (s, probe) = self.advance("point", s.valid & can_close, probe);
        let (point, longest) = (s.reg("point", point), s.raw("longest", longest));
        let forward = probe.trial.branch.forward;
        let t1 = ["t1_after_point", "t1_before_point"].map(|name| m.register(name, w.point()));
        m.when(s.valid & probe.seed, || {
            m.either(forward, || t1[1].set(point), || t1[0].set(point));
        });

        let (s, probe) = self.advance("offset", s.valid & !probe.seed, probe);
        let (offset, longest) = (
            points::offset(s, forward.select(t1[1], t1[0]), point),
            s.reg("longest", longest),
        );
        let (s, probe) = self.advance("square", s.valid, probe);
        let squares = points::squares(s, offset);
        let (squared, longest) = (
            s.reg("longest_squared", longest.times(longest)),
            s.reg("longest", longest),
        );
        let (s, probe) = self.advance("sum", s.valid, probe);
        let square = points::sum(s, squares);
        let bound = s.reg("bound", self.i.rounding.largest_square(longest, squared));
        (
            s.valid & !bound.below(square.resize(bound.width())),
            probe,
            square,
        )
    }
}

/// Whether at least two of three bits are 1.
fn majority(bits: Signal<'_>) -> Signal<'_> {
    let [a, b, c] = [0, 1, 2].map(|k| bits.at(k));
    a & b | c & (a | b)
}
