//! Connects a ring, the distance unit, the maker of the lists, the groups of search lanes and the
//! collector.

use super::lane::{self, Arrival, Step, Stop};
use super::root::Rounding;
use super::sizes::{Circle, PointWrite, Sizes};
use super::{collector, group, lists, measure, ring};
use crate::engine::datapath::{Datapath, Lane, LaneInputs, LaneOutputs};
use crate::engine::load::Write;
use crate::engine::logic::total;
use crate::engine::ports::Broadcast;
use crate::engine::widths::Widths;
use crate::rule::{Build, three_opt};
use paco_rtl::rtl::{Builder, Error, bits_for};

impl Datapath for Sizes {
    type Requests = ();
    type Replies = ();

    fn lane(self, build: &Build) -> Lane<Self> {
        describe(build, self)
    }

    fn share<'m>(
        self,
        _: &'m Builder,
        _: &Build,
        _: Broadcast<'m>,
        _: &[()],
    ) -> Result<Vec<()>, Error> {
        Ok(vec![()])
    }

    fn lanes(self) -> u32 {
        self.lanes
    }
}

fn describe(build: &Build, w: Sizes) -> Lane<Sizes> {
    let widths = Widths::of(build);
    let m = Builder::new(
        &format!("colony_of_{}", w.lanes),
        "A ring that builds tours, and the search lanes that improve them.",
    );
    let i: LaneInputs = m.inputs(widths);
    let (running, settings) = (i.shell.running, i.shell.settings);
    let (ring_pins, ring) = m.place("ring", &ring::describe(build, w)?);
    let (distance_pins, measured) = m.place("distance", &measure::pipelined(w)?);
    let (lists_pins, lists) = m.place("lists", &lists::describe(w)?);
    let (collector_pins, collector) = m.place("collector", &collector::describe(build, w)?);

    m.comment("The instance. A change to any part of it outdates the lists.");
    let circle = Circle {
        size: m.flag("size", settings.size),
        last: m.flag("last", (settings.size - 1).resize(w.item)),
    };
    let metric = m.flag("metric", settings.metric);
    let rounding = m.delays("rounding", Rounding::of(metric));
    let Write { enable, row, word } =
        Write::from_afar(&m, build, i.shell.load, &three_opt::points(build));
    let load = PointWrite {
        valid: enable,
        city: row,
        point: word,
    };
    let outdated = enable | !circle.size.is(settings.size) | !metric.is(settings.metric);

    lists_pins.skipped_when_idle().connect(lists::Inputs {
        running,
        outdated,
        circle,
        measured,
    });
    ring_pins.connect(ring::Inputs {
        station: i,
        vacant: lists.ready.select(collector.vacant, 0),
        made: lists.write,
    });
    distance_pins.connect(measure::Edge {
        valid: lists.asks | ring.edge.request,
        from: lists.asks.select(lists.from, ring.edge.from),
        to: lists.asks.select(lists.to, ring.edge.to),
        lane: ring.arrival.lane,
        rounding,
        load,
    });

    let arriving = m.stage("arrival", ring.arrival.valid);
    let mut heard = lane::Broadcast {
        running: m.flag("running", running),
        circle,
        rounding,
        load,
        arrival: Arrival {
            valid: arriving.valid,
            ..arriving.raws(ring.arrival)
        },
        step: Step {
            valid: measured.valid & lists.ready,
            lane: measured.lane,
            length: measured.length,
        },
        grant: collector.grant,
    };
    let (lane, mut groups) = (lane::describe(w)?, Vec::new());
    for first in (0..w.lanes).step_by(group::LANES as usize) {
        let block = group::describe(w, &lane, group::LANES.min(w.lanes - first))?;
        groups.push((first, m.place(&format!("group{}", groups.len()), &block)));
    }
    let outputs = Vec::from_iter(groups.iter().map(|(_, (_, outputs))| *outputs));
    let silence = Stop {
        valid: m.constant(1, 0),
        city: m.constant(w.item, 0),
        length: m.constant(w.length, 0),
    };
    let mut made = lists.write;
    for (k, (first, (pins, group))) in groups.into_iter().enumerate() {
        let stop = outputs.get(k + 1).map_or(silence, |later| later.stop);
        pins.connect(group::Inputs {
            first: m.constant(w.lane, first.into()),
            ring: heard,
            made,
            stop,
        });
        (heard, made) = (group.ring, group.made);
    }
    collector_pins.connect(collector::Inputs {
        running,
        take: ring.take,
        lane: ring.arrival.lane,
        bank: i.ant.bank,
        buffer: i.ant.buffer,
        done: m.join(outputs.iter().map(|group| group.done)),
        stop: outputs[0].stop,
        circle,
        lost: ring.lost,
    });

    let working = m.flag(
        "working",
        total(outputs.iter().map(|group| group.activity), w.lanes),
    );
    let waiting = m.constant(bits_for(w.lanes.into()), w.lanes.into()) - working.sum();
    let activity = m.join([working, waiting]);
    m.block(
        (i, ()),
        (
            LaneOutputs {
                take: ring.take,
                report: collector.report,
                activity,
            },
            (),
        ),
    )
}
