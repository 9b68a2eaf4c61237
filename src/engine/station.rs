//! A lane, with the dispatch of its ants and the buffer for their solutions.

use super::datapath::{Datapath, In, LaneInputs};
use super::ports::{Broadcast, Status};
use super::widths::Widths;
use super::{ant_dispatch, solution_buffer};
use crate::rule::Build;
use paco_rtl::rtl::{Block, Builder, Error, bundle};

bundle! {
    /// What a station gets, beside the replies of the shared tables.
    pub(super) struct Inputs(w: Widths) {
        /// The lane's number in the engine.
        lane = w.lane,
        /// What the shell tells every station.
        ..shell: Broadcast = w,
    }
}

/// A station of the datapath `D`.
pub(super) type Station<D> = Block<
    (Inputs<'static>, <D as Datapath>::Replies),
    (Status<'static>, <D as Datapath>::Requests),
>;

pub(super) fn describe<D: Datapath>(build: &Build, datapath: D) -> Result<Station<D>, Error> {
    let w = Widths::of(build);
    let m = Builder::new(
        &match datapath.lanes() {
            1 => "station".into(),
            lanes => format!("station_of_{lanes}"),
        },
        "A lane, with the dispatch of its ants and the buffer for their solutions.",
    );
    let (i, replies): (Inputs, In<D::Replies>) = m.inputs((w, datapath));
    let (dispatch_pins, dispatch) = m.place("ant_dispatch", &ant_dispatch::describe(build)?);
    let (lane_pins, (lane, requests)) = m.place("lane", &datapath.lane(build)?);
    // A lane that works on one ant at a time has nothing to report for most of it.
    let seldom = w.contexts == 1;
    let (mut buffer_pins, buffer) = m.place(
        "solution_buffer",
        &solution_buffer::describe(build, seldom)?,
    );
    if seldom {
        buffer_pins = buffer_pins.skipped_when_idle();
    }

    let (shell, ant) = (i.shell, dispatch.ant);
    dispatch_pins
        .skipped_when_idle()
        .connect(ant_dispatch::Inputs {
            lane: i.lane,
            shell,
            occupied: buffer.occupied,
            take: lane.take,
        });
    lane_pins.connect((LaneInputs { shell, ant }, replies));
    buffer_pins.connect(solution_buffer::Inputs {
        lane: i.lane,
        shell,
        issued: dispatch.issued,
        claim: dispatch.claim,
        report: lane.report,
    });
    let status = Status {
        progress: buffer.progress,
        activity: lane.activity,
        trace: buffer.trace,
    };
    m.block((i, replies), (status, requests))
}
