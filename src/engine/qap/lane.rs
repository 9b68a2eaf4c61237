//! A lane for assignments. It has one ant at a time, which is constructed, improved and reported.
//!
//! The report needs the ant's stream from its beginning again. The dispatch still holds that,
//! so the lane works on the ant that is on offer, and takes it only when the report begins.

use super::ports::{Improved, Sizes, Writes};
use super::{construction, exchange, tabu};
use crate::engine::datapath::{Lane, LaneInputs, LaneOutputs};
use crate::engine::ports::Report;
use crate::engine::stream::Stream;
use crate::rule::{Architecture, Build};
use paco_rtl::rtl::{Builder, Bundle, Signal, bits_for};

pub(super) fn describe(build: &Build) -> Lane<Sizes> {
    let sizes = Sizes::of(build);
    let is_tabu = build.architecture() == Architecture::Tabu;
    let purpose = match is_tabu {
        true => "Constructs an assignment, makes a tabu search from it, and reports the best.",
        false => {
            "Constructs an assignment, exchanges pairs until none helps, and reports the result."
        }
    };
    let m = Builder::new("lane", purpose);
    let (i, writes): (LaneInputs, Writes) = m.inputs((sizes.w, sizes));
    let (running, settings) = (i.shell.running, i.shell.settings);
    let (construction_pins, construction) =
        m.place("construction", &construction::describe(build)?);
    let occupied = m.bit("occupied", "The lane has an ant.");
    let stream = Stream {
        x: m.control("x", 32, 0),
        y: m.control("y", 32, 0),
    };
    let bank = m.bit("bank", "The bank of that ant's iteration.");
    let buffer = m.control("buffer", sizes.w.buffer, 0);

    let begins = (i.ant.valid & !occupied).named("begins");
    let (choice, matrices) = (construction.choice, writes.matrices);
    let (search, drawn, lost) = if is_tabu {
        let (pins, search) = m.place("search", &tabu::describe(build)?);
        pins.connect(tabu::Inputs {
            running,
            settings,
            begin: begins,
            draw: stream.draw(),
            choice,
            matrices,
        });
        let drawn = construction.spun | search.drawn;
        (search.improved, drawn, m.constant(1, 0))
    } else {
        let (pins, search) = m.place("exchange", &exchange::describe(build)?);
        pins.connect(exchange::Inputs {
            running,
            directed: settings.directed,
            choice,
            matrices,
        });
        (search, construction.spun, is_endless(&m, build, search))
    };
    let (take, placed) = (search.settled, search.placed);
    m.when(begins | take, || {
        occupied.set(1);
        stream.assign(i.ant.stream);
        bank.set(i.ant.bank);
        buffer.set(i.ant.buffer);
    });
    m.when(drawn | placed, || {
        stream.assign(stream.next());
    });
    m.when(search.finished | !running, || occupied.set(0));

    construction_pins.connect(construction::Inputs {
        running,
        size: settings.size,
        begin: begins,
        bank,
        draw: stream.draw(),
        greedy: stream.is_greedy(settings.q0),
        guide: writes.guide,
    });

    let (decides, exchanges) = (construction.choice.valid, search.searching);
    let prepares = (occupied & !decides & !exchanges).named("prepares");
    let report = Report {
        placed,
        finished: search.finished,
        lost,
        bank,
        buffer,
        position: search.position,
        item: search.item,
        draw: stream.draw(),
        cost: search.cost,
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

/// Matrices that are not what `DIRECTED` says can make exchanges undo each other for ever.
fn is_endless<'m>(m: &'m Builder, build: &Build, search: Improved<'m>) -> Signal<'m> {
    let most = build.architecture().most_cycles(build.size.into());
    let searched = m
        .control("searched", bits_for(most) + 1, 0)
        .about("The cycles of the present search. Its top bit is a fault.");
    searched.set(search.searching.select(searched + 1, 0));
    searched.top(1)
}
