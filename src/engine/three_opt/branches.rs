//! The search tree of one city, breadth first. A *branch* is a path that ends in a broken edge;
//! each of its end's neighbours that keeps the gain above 0 gives a *trial* for each side.
//!
//! The lists are shared, so a branch asks for its list in the lane's turn, every fourth cycle. If
//! the branch before still has trials when the list comes, it asks again.

use super::sizes::{List, Sizes};
use crate::engine::Described;
use paco_rtl::rtl::{Builder, Bundle, bits_for, bundle};

bundle! {
    /// The start of a move, in Lin and Kernighan's names: t1 t2, or t1 t2 t3 t4.
    pub(super) struct Branch(w: Sizes) {
        /// It has t3 and t4.
        deep = 1,
        /// t2 follows t1 in the array.
        forward = 1,
        /// t4 lies beyond t3, so that only a third exchange closes the tour.
        beyond = 1,
        /// Its last city: t2 or t4.
        end = w.item,
        /// The city t3.
        t3 = w.item,
        /// The position of t3.
        t3_position = w.item,
        /// The length of the new edge from t2 to t3.
        length = w.length,
        /// The lengths of its broken edges, less that of its new one.
        gain = w.gain,
    }

    /// A new edge from a branch's end, and the edge to break after it.
    pub(super) struct Trial(w: Sizes) {
        /// The branch's number.
        number = w.branch(),
        /// The branch.
        branch: Branch = w,
        /// Where the new edge leads: t3 or t5.
        city = w.item,
        /// The new edge's length.
        length = w.length,
        /// The edge to break is the one beyond `city`, where there is a choice.
        side = 1,
    }

    /// New branches, and their lists.
    pub(super) struct Inputs(w: Sizes) {
        /// A city's search begins.
        start = 1,
        /// A city's search is under way.
        scanning = 1,
        /// The branch `new` joins the tree.
        push = 1,
        /// A new branch.
        new: Branch = w,
        /// The shared lists take `head_end` in this cycle, and answer three cycles later.
        turn = 1,
        /// The answer.
        list: List = w,
        /// The search has ended in a move.
        found = 1,
        /// That move's branch, which is `head` from two cycles later until the next start.
        recall = w.branch(),
    }

    /// The trials.
    pub(super) struct Outputs {
        /// There is a trial.
        valid,
        /// That trial.
        trial: Trial,
        /// The branch that waits for its list.
        head: Branch,
        /// No branch is left.
        idle,
    }
}

pub(super) fn describe(w: Sizes) -> Described<Inputs<'static>, Outputs<'static>> {
    let m = Builder::new(
        "branches",
        "Queues the branches of a city's search, and lists their trials.",
    );
    let i: Inputs = m.inputs(w);
    let (first, free) = (
        m.control("first", w.branch(), 0)
            .about("The oldest branch that is still to be taken."),
        m.control("free", w.branch(), 0)
            .about("The place for the next branch."),
    );
    let stored = i.new.map_named(|name, field| {
        let ram = m.ram(&format!("tree_{name}"), field.shape(), 1 << w.branch());
        m.when(i.push, || ram.write(free, field));
        ram.collisions_unused().read(first)
    });
    m.when(i.push, || free.set(free + 1));

    m.comment("The branch that waits for its list.");
    let head: Branch = m.registers("head", w);
    let (waiting, number) = (
        m.bit("waiting", "`head` holds a branch."),
        m.register("head_number", w.branch()),
    );
    let (takes, has_more) = (
        m.bit(
            "takes",
            "The head's list is here, and its trials begin in the next cycle.",
        ),
        (!first.is(free)).named("has_more"),
    );
    m.when(!waiting | takes | !i.scanning, || {
        head.assign(stored);
        number.set(first);
        waiting.set(has_more & i.scanning);
        first.set(first + (has_more & i.scanning).resize(w.branch()));
    });
    m.when(i.found, || first.set(i.recall));
    m.when(i.start, || {
        first.set(0);
        free.set(0);
    });

    m.comment("The branch whose trials go out. A bit of `left` stands for each entry to come.");
    let (branch, list): (Branch, List) = (m.registers("branch", w), m.registers("list", w));
    let own_number = m.register("branch_number", w.branch());
    let left = m
        .control("left", w.neighbours as u32, 0)
        .about("A bit for each entry of the list that is still to be tried.");
    let (entry, side) = (
        m.register("entry", bits_for(w.neighbours as u64 - 1)),
        m.control("side", 1, 0),
    );
    let has_sides = m.bit("has_sides", "Each entry gives two trials.");
    m.when(left.bit(0), || {
        side.set(has_sides & !side);
        m.when(side | !has_sides, || {
            left.set(left >> 1);
            entry.set(entry + 1);
        });
    });
    m.when(takes, || {
        branch.assign(head);
        list.assign(i.list);
        own_number.set(number);
        left.set(i.list.lengths.resize(w.gain).below(head.gain).pack());
        entry.set(0);
        side.set(0);
        has_sides.set(!head.deep | head.beyond);
    });
    let asked = m.flag("asked", i.turn & waiting & i.scanning);
    let ends_soon = has_sides.select(!(left >> 1).bit(0), !(left >> 2).bit(0));
    takes.set(m.flag("reading", asked & i.scanning) & ends_soon & i.scanning);
    m.when(!i.scanning, || left.set(0));

    let trial = Trial {
        number: own_number,
        branch,
        city: list.cities.index(entry),
        length: list.lengths.index(entry),
        side,
    };
    let idle = !(has_more | waiting | left.bit(0));
    m.block(
        i,
        Outputs {
            valid: left.bit(0),
            trial,
            head,
            idle,
        },
    )
}
