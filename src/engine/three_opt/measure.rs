//! The two units that give an edge's exact length: a small one that takes a step in each cycle, for
//! a search lane, and a pipeline that takes two cities in each cycle, for the ring and the lists.

use super::points;
use super::root::{Root, Rounding};
use super::sizes::{PointWrite, Sizes};
use crate::engine::Described;
use paco_rtl::rtl::{Builder, Bundle, bits_for, bundle};

bundle! {
    /// A squared length.
    pub(super) struct Square(w: Sizes) {
        /// A root begins.
        start = 1,
        /// The squared length.
        square = w.square(),
        /// The instance's rounding.
        rounding: Rounding = (),
    }

    /// The last square's length.
    pub(super) struct Length {
        /// 0 from the cycle after a start, until `length` is known.
        ready,
        /// The length.
        length,
    }

    /// An edge to measure.
    pub(super) struct Edge(w: Sizes) {
        /// There is an edge.
        valid = 1,
        /// Its first city.
        from = w.item,
        /// Its second city.
        to = w.item,
        /// The search lane that it is for.
        lane = w.lane,
        /// The instance's rounding.
        rounding: Rounding = (),
        /// The host's coordinates.
        load: PointWrite = w,
    }

    /// An edge that was measured. They come in the order of their requests.
    pub(super) struct Measured(w: Sizes) {
        /// An edge was measured.
        valid = 1,
        /// Its length.
        length = w.length,
        /// A bit for the quadrant around its first city that holds its second; none if they coincide.
        quadrant = 4,
        /// The search lane that it is for.
        lane = w.lane,
    }
}

pub(super) fn serial(w: Sizes) -> Described<Square<'static>, Length<'static>> {
    let m = Builder::new(
        "root",
        "Turns a squared length into a length, a bit in each cycle.",
    );
    let i: Square = m.inputs(w);
    let steps = u64::from(Root::steps(w.length));
    let root: Root = m.registers("state", w.length);
    let (left, ready) = (
        m.control("left", bits_for(steps), 0),
        m.control("ready", 1, 1),
    );
    let length = m.when(!ready, || {
        root.assign(root.step(&m, "step", i.rounding, w.length, left.is(1)));
        left.set(left - 1);
        ready.set(left.is(0));
        m.delay(
            "length",
            root.root + root.rounds_up(i.rounding).resize(w.length),
        )
    });
    m.when(i.start, || {
        let first = Root::of(&m, i.square, w.length);
        root.assign(first.zip(root, |value, register| value.resize(register.width())));
        left.set(steps);
        ready.set(0);
    });
    m.block(i, Length { ready, length })
}

pub(super) fn pipelined(w: Sizes) -> Described<Edge<'static>, Measured<'static>> {
    let m = Builder::new(
        "distance",
        "Measures an edge in every cycle, from its cities' coordinates.",
    );
    let i: Edge = m.inputs(w);
    let ram = points::ram(&m, w, i.load);
    let s = m.stage("ask", i.valid);
    let (from, to, mut lane) = (
        s.reg("from", i.from),
        s.reg("to", i.to),
        s.reg("lane", i.lane),
    );
    let mut valid = s.valid;
    let mut advance = |name: &str| {
        let s = m.stage(name, valid);
        (valid, lane) = (s.valid, s.reg("lane", lane));
        (s, lane)
    };
    let (s, _) = advance("fetch");
    let (from, to) = (s.reg("from", ram.read(from)), s.reg("to", ram.read(to)));
    let (s, _) = advance("point");
    let (from, to) = (s.reg("from", from), s.reg("to", to));
    let offset = points::offset(advance("offset").0, from, to);

    let (s, _) = advance("square");
    let (negative, positive) = (offset.top(1), !offset.top(1) & !offset.is(0));
    let [left, below, right, above] = [
        negative.at(0),
        negative.at(1),
        positive.at(0),
        positive.at(1),
    ];
    let quadrants = m.join([right & !below, above & !right, left & !above, below & !left]);
    let (squares, mut quadrant) = (
        points::squares(s, offset),
        s.reg("quadrant", quadrants.pack()),
    );
    let (s, _) = advance("sum");
    let mut root = Root::of(&m, points::sum(s, squares), w.length);
    quadrant = s.reg("quadrant", quadrant);
    for step in 1..=Root::steps(w.length) {
        let name = format!("step{step}");
        let (s, _) = advance(&name);
        let is_last = m.constant(1, (step == Root::steps(w.length)).into());
        root = s.regs(root.step(&m, &name, i.rounding, w.length, is_last));
        quadrant = s.reg("quadrant", quadrant);
    }
    let (s, lane) = advance("round");
    let length = s.reg(
        "length",
        root.root + root.rounds_up(i.rounding).resize(w.length),
    );
    let quadrant = s.reg("quadrant", quadrant);
    m.block(
        i,
        Measured {
            valid: s.valid,
            length,
            quadrant,
            lane,
        },
    )
}
