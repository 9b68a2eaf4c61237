//! All of the engine that is particular to one problem: a lane, and the tables that lanes share.

use super::Described;
use super::ports::{Broadcast, NewAnt, Report};
use super::widths::Widths;
use crate::rule::Build;
use paco_rtl::rtl::{Builder, Bundle, Error, Shaped, bundle};

bundle! {
    /// What a lane of any problem gets from its station.
    pub(super) struct LaneInputs(w: Widths) {
        /// What the shell tells every lane.
        ..shell: Broadcast = w,
        /// The next ant.
        ant: NewAnt = w,
    }

    /// What a lane of any problem gives its station.
    pub(super) struct LaneOutputs {
        /// The lane takes the ant that is offered.
        take,
        /// The ants' solutions.
        ..report: Report,
        /// Which of the four kinds of work that the counters tell apart the lane does.
        activity,
    }
}

/// The bundle `B` in the module `'m`.
pub(super) type In<'m, B> = <B as Bundle<'static>>::In<'m>;

/// The lane of the datapath `D`.
pub(super) type Lane<D> = Described<
    (LaneInputs<'static>, <D as Datapath>::Replies),
    (LaneOutputs<'static>, <D as Datapath>::Requests),
>;

/// One problem's hardware. The type itself holds the sizes of its bundles.
pub(super) trait Datapath: Copy {
    /// What a lane asks of the shared tables.
    type Requests: Bundle<'static>;
    /// What a lane gets from the shared tables.
    type Replies: Bundle<'static> + Shaped<Self>;

    /// Describes the lane, which takes ants and reports their solutions.
    fn lane(self, build: &Build) -> Lane<Self>;

    /// The lanes that the counters see in one station.
    fn lanes(self) -> u32 {
        1
    }

    /// Places the shared tables in the cluster `m`, and gives the replies to each of its lanes.
    fn share<'m>(
        self,
        m: &'m Builder,
        build: &Build,
        shell: Broadcast<'m>,
        requests: &[In<'m, Self::Requests>],
    ) -> Result<Vec<In<'m, Self::Replies>>, Error>;
}
