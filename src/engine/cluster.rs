//! A few stations, and one copy of the problem's large tables for them.

use super::Described;
use super::datapath::Datapath;
use super::ports::{ANSWER_LATENCY, Broadcast, Progress, Status};
use super::station::{self, Station};
use super::widths::Widths;
use crate::rule::Build;
use paco_rtl::rtl::{Builder, bundle};

bundle! {
    /// What a cluster gets.
    pub(super) struct Inputs(w: Widths) {
        /// The number of the cluster's first station in the engine.
        first_lane = w.lane,
        /// What the shell tells every cluster.
        ..shell: Broadcast = w,
    }
}

pub(super) fn describe<D: Datapath>(
    build: &Build,
    datapath: D,
    station: &Station<D>,
    stations: u32,
) -> Described<Inputs<'static>, Status<'static>> {
    let lanes = stations * datapath.lanes();
    let m = Builder::new(
        &format!("cluster_of_{lanes}"),
        "Stations that share one copy of the large tables.",
    );
    let i: Inputs = m.inputs(Widths::of(build));
    let stations = (0..stations).map(|k| m.place(&format!("station{k}"), station));
    let (pins, (stations, requests)): (Vec<_>, (Vec<_>, Vec<_>)) = stations.unzip();
    let replies = datapath.share(&m, build, i.shell, &requests)?;
    for (k, (pins, replies)) in (0..).zip(pins.into_iter().zip(replies)) {
        let (lane, shell) = (i.first_lane + k, i.shell);
        pins.connect((station::Inputs { lane, shell }, replies));
    }

    m.comment("All that goes to the shell passes a register.");
    let (all, query) = (
        Status::merge(&m, stations.into_iter(), lanes),
        i.shell.query,
    );
    let (activity, trace) = (m.flag("activity", all.activity), all.trace);
    let progress = Progress {
        unfinished: m
            .flag("unfinished", all.progress.unfinished)
            .about("A lane still has ants of this bank."),
        fault: m
            .flag("fault", all.progress.fault)
            .about("A lane has lost an ant."),
        answer: m.when(query.valid, || m.delays("answer", all.progress.answer)),
    };
    m.check_latency(query.lane, progress.answer.key, ANSWER_LATENCY);
    m.check_latency(query.position, progress.answer.item, ANSWER_LATENCY + 1);
    m.block(
        i,
        Status {
            progress,
            activity,
            trace,
        },
    )
}
