//! A lane for assignments. It has one ant at a time, which is constructed, improved and reported.
//!
//! The report needs the ant's stream from its beginning again. The dispatch still holds that,
//! so the lane works on the ant that is on offer, and takes it only when the report begins.

use super::ports::{Sizes, Writes};
use super::{construction, exchange};
use crate::engine::datapath::{Lane, LaneInputs, LaneOutputs};
use crate::engine::ports::Report;
use crate::engine::stream::Stream;
use crate::rule::Build;
use paco_rtl::rtl::{Builder, Bundle, bits_for};

pub(super) fn describe(build: &Build) -> Lane<Sizes> {
    let sizes = Sizes::of(build);
    let m = Builder::new(
        "lane",
        "Constructs an assignment, exchanges pairs until none helps, and reports the result.",
    );
    let (i, writes): (LaneInputs, Writes) = m.inputs((sizes.w, sizes));
    let (running, settings) = (i.shell.running, i.shell.settings);
    let (construction_pins, construction) =
        m.place("construction", &construction::describe(build)?);
    let (exchange_pins, exchange) = m.place("exchange", &exchange::describe(build)?);
    let occupied = m.bit("occupied", "The lane has an ant.");
    let stream = Stream {
        x: m.control("x", 32, 0),
        y: m.control("y", 32, 0),
    };
    let bank = m.bit("bank", "The bank of that ant's iteration.");
    let buffer = m.control("buffer", sizes.w.buffer, 0);

    let begins = (i.ant.valid & !occupied).named("begins");
    let (take, placed) = (exchange.settled, exchange.placed);
    m.when(begins | take, || {
        occupied.set(1);
        stream.assign(i.ant.stream);
        bank.set(i.ant.bank);
        buffer.set(i.ant.buffer);
    });
    m.when(construction.spun | placed, || {
        stream.assign(stream.next());
    });
    m.when(exchange.finished | !running, || occupied.set(0));

    construction_pins.connect(construction::Inputs {
        running,
        size: settings.size,
        begin: begins,
        bank,
        draw: stream.draw(),
        greedy: stream.is_greedy(settings.q0),
        guide: writes.guide,
    });
    exchange_pins.connect(exchange::Inputs {
        running,
        directed: settings.directed,
        choice: construction.choice,
        matrices: writes.matrices,
    });

    let (decides, exchanges) = (construction.choice.valid, exchange.searching);
    let prepares = (occupied & !decides & !exchanges).named("prepares");
    // Matrices that are not what `DIRECTED` says can make exchanges undo each other for ever.
    let most = build.architecture().most_cycles(build.size.into());
    let searched = m
        .control("searched", bits_for(most) + 1, 0)
        .about("The cycles of the present search. Its top bit is a fault.");
    searched.set(exchanges.select(searched + 1, 0));
    let report = Report {
        placed,
        finished: exchange.finished,
        lost: searched.top(1),
        bank,
        buffer,
        position: exchange.position,
        item: exchange.item,
        draw: stream.draw(),
        cost: exchange.cost,
    };
    let activity = m.join([decides, prepares, exchanges, !occupied]);
    m.block(
        (i, writes),
        (
            LaneOutputs {
                take,
                report,
                activity,
            },
            (),
        ),
    )
}
