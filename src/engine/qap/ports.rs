//! The bundles that the modules of an assignment's lane share.

use crate::engine::load::{self, Write};
use crate::engine::widths::Widths;
use crate::rule::Build;
use crate::rule::qap::Geometry;
use paco_rtl::rtl::{Shape, bits_for, bundle};

/// The sizes of the bundles.
#[derive(Clone, Copy)]
pub(in crate::engine) struct Sizes {
    pub(super) w: Widths,
    /// A write to either matrix.
    matrix: (u32, Shape),
}

impl Sizes {
    pub fn of(build: &Build) -> Self {
        let flows = Geometry::of(build).flows;
        Self {
            w: Widths::of(build),
            matrix: (bits_for(u64::from(flows.rows) - 1), load::word(&flows)),
        }
    }

    /// A write to the members' locations.
    pub(super) fn guide(self) -> (u32, Shape) {
        (self.w.member + 1 + self.w.item, (self.w.item + 1).into())
    }
}

bundle! {
    /// The host's writes to a lane's copies of the matrices.
    pub(in crate::engine) struct Matrices(s: Sizes) {
        /// The host's writes to the flows.
        flows: Write = s.matrix,
        /// The host's writes to the distances.
        distances: Write = s.matrix,
    }

    /// All that is written into a lane's tables.
    pub(in crate::engine) struct Writes(s: Sizes) {
        /// The host's writes to the matrices.
        ..matrices: Matrices = s,
        /// A member's location for a facility, below a bit that says that the member exists.
        guide: Write = s.guide(),
    }

    /// The construction's decisions.
    pub(in crate::engine) struct Choice(w: Widths) {
        /// A facility has been given its location.
        valid = 1,
        /// That facility.
        facility = w.item,
        /// Its location.
        location = w.item,
        /// The facility is the last, so the assignment is whole.
        last = 1,
    }

    /// The improved assignment.
    pub(super) struct Improved {
        /// Pairs are being tried.
        searching,
        /// A pulse: no pair helps, and the report begins in the next cycle.
        settled,
        /// `item` is the location of the facility `position`.
        placed,
        /// A pulse: the report is whole.
        finished,
        /// The facility that is reported.
        position,
        /// Its location.
        item,
        /// The assignment's cost.
        cost,
    }
}
