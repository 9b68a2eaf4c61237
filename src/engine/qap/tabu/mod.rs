//! Tabu search on a table of local fields, with a cell for each facility. `docs/tabu.md` has the
//! rule and a picture.
//!
//! Cell j holds two tables. Its *field* at a location is what facility j would cost there, with
//! all others in place. Its *effect* in row i is what the swap of i and j does to the cost. A swap
//! of r and s adds an outer product to both, which the cells take a row in each cycle. The effects
//! of r and s themselves are then made anew from the fields.
//!
//! A pair has a copy of its effect in each of its two cells. The copy in the cell that has moved
//! is marked as invalid, so no table is ever transposed.

mod array;
mod cell;
mod control;
mod minimum;
mod operands;
mod ports;
mod renewal;
mod sweep;

use super::ports::{Choice, Improved, Matrices};
use crate::engine::Described;
use crate::engine::ports::Settings;
use crate::rule::Build;
use crate::rule::stream::DRAW_BITS;
use paco_rtl::rtl::{Builder, bundle};
use ports::Sizes;

bundle! {
    /// The assignment to improve.
    pub(super) struct Inputs(s: Sizes) {
        /// A run is under way. The assignment is forgotten while this is 0.
        running = 1,
        /// The parameters of the run.
        ..settings: Settings = s.w,
        /// A pulse: the construction of an ant begins.
        begin = 1,
        /// The ant's next random number.
        draw = DRAW_BITS,
        /// Each facility's first location.
        choice: Choice = s.w,
        /// The host's writes to the matrices.
        ..matrices: Matrices = s.lane,
    }

    /// The search's result.
    pub(super) struct Outputs {
        /// A pulse: `draw` is used up.
        drawn,
        /// The best assignment that the search has met.
        ..improved: Improved,
    }
}

pub(super) fn describe(build: &Build) -> Described<Inputs<'static>, Outputs<'static>> {
    let s = Sizes::of(build);
    let m = Builder::new(
        "tabu_search",
        "Makes the best swap that is not tabu, again and again, and keeps the best assignment.",
    );
    let i: Inputs = m.inputs(s);
    let (control_pins, control) = m.place("control", &control::describe(s)?);
    let (sweep_pins, sweep) = m.place("sweep", &sweep::describe(s)?);
    let (operands_pins, operands) = m.place("operands", &operands::describe(build)?);
    let (array_pins, array) = m.place("array", &array::describe(s)?);
    let (renewal_pins, renewal) = m.place("renewal", &renewal::describe(s)?);
    let (minimum_pins, minimum) = m.place("minimum", &minimum::describe(s)?);

    let (step, size) = (control.step, i.settings.size);
    control_pins.connect(control::Inputs {
        search: i,
        order: sweep.order,
        done: sweep.done,
        term: renewal.term,
        best: minimum,
    });
    sweep_pins.connect(sweep::Inputs {
        running: i.running,
        size,
        start: control.start,
        step,
    });
    operands_pins.connect(operands::Inputs {
        step,
        located: control.located,
        at_r: control.at_r,
        at_s: control.at_s,
        matrices: i.matrices,
    });
    array_pins.connect(array::Inputs {
        size,
        step,
        held: operands.held,
        entries: operands.entries,
        renewed: renewal.renewed,
    });
    renewal_pins.connect(renewal::Inputs {
        step,
        order: operands.held.order,
        entries: operands.entries,
        taps: array.taps,
    });
    minimum_pins.connect(minimum::Inputs {
        clear: control.start,
        offers: array.offers,
    });
    m.check_latency(sweep.order.insert, minimum.found, s.selection_latency());
    let (drawn, improved) = (control.drawn, control.improved);
    m.block(i, Outputs { drawn, improved })
}
