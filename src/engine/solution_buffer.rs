//! Holds a lane's solutions. Each ant writes into a buffer of its own; the buffer of the best
//! finished ant of each bank is kept until the bank closes, so nothing is ever copied.

use super::ant_dispatch::Claim;
use super::logic::one_hot;
use super::ports::{Answer, Broadcast, Progress, Report, Trace};
use super::widths::Widths;
use super::{Described, stream};
use crate::rule::Build;
use paco_rtl::rtl::{Builder, Ram, Signal, bundle};

/// The lane's report, a cycle later.
struct Reported<'m> {
    placed: Signal<'m>,
    finished: Signal<'m>,
    bank: Signal<'m>,
    buffer: Signal<'m>,
    ant: Signal<'m>,
    item: Signal<'m>,
    draw: Signal<'m>,
    cost: Signal<'m>,
}

/// What a station knows of one open iteration.
struct Bank<'m> {
    /// A bit for each buffer whose ant is under way.
    busy: Signal<'m>,
    /// The best ant's buffer as a mask, which is 0 if none has finished, and as a number.
    kept: Signal<'m>,
    buffer: Signal<'m>,
    key: Signal<'m>,
    signature: Signal<'m>,
}

bundle! {
    /// What the buffer hears from the shell, the dispatch and the lane.
    pub(super) struct Inputs(w: Widths) {
        /// The lane's number, by which the shell asks it.
        lane = w.lane,
        /// The state of the run.
        ..shell: Broadcast = w,
        /// A bit for each open bank of which the lane has started all its ants.
        issued = 2,
        /// The next ant's claim to a buffer.
        claim: Claim = w,
        /// The lane's report.
        ..report: Report = w,
    }

    /// What the buffer holds.
    pub(super) struct Outputs {
        /// A bit for each buffer whose ant is under way, or is the best of its bank.
        occupied,
        /// The progress of the open iterations.
        ..progress: Progress,
        /// The lane's report, a cycle later.
        trace: Trace,
    }
}

/// If the lane reports `seldom`, the registers stand still in between.
pub(super) fn describe(
    build: &Build,
    seldom: bool,
) -> Described<Inputs<'static>, Outputs<'static>> {
    let w = Widths::of(build);
    let m = Builder::new(
        "solution_buffer",
        "Stores a lane's solutions, and keeps the best one and the signature of each bank.",
    );
    let i: Inputs = m.inputs(w);
    let store = m.ram("buffers", w.item, (w.buffers as usize) << w.item);
    let store = store.collisions_unused();
    let report = register_report(&m, w, i, store, seldom);

    m.comment("An ant adds each item times its draw to the signature, and at last its cost.");
    let hash = m.stage("hash", report.placed | report.finished);
    let product = report.draw.times(report.item).resize(32);
    let term = hash.reg(
        "term",
        report.placed.select(product, report.cost.resize(32)),
    );
    let hash_bank = hash.reg("bank", report.bank);
    let banks = [0, 1].map(|number| {
        let term = (hash.valid & hash_bank.is(number)).select(term, 0);
        bank(&m, w, i, number, &report, term)
    });

    let occupied = banks.each_ref().map(|bank| bank.busy | bank.kept);
    let idle = banks[1]
        .busy
        .is(0)
        .concat(banks[0].busy.is(0))
        .named("idle");
    let fault = m.bit("fault", "The lane has lost an ant in this run.");
    fault.set((fault | i.report.lost) & i.shell.running);

    let outputs = Outputs {
        occupied: occupied[0] | occupied[1],
        progress: Progress {
            unfinished: !(idle & i.issued),
            fault,
            answer: answer(&m, w, i, &banks, store, seldom),
        },
        trace: trace(i.shell.iteration, &report),
    };
    m.block(i, outputs)
}

/// What `describe` assigns matters only in cycles with `condition`; if `gated`, it waits for those.
fn during<T>(m: &Builder, gated: bool, condition: Signal, describe: impl FnOnce() -> T) -> T {
    if gated {
        m.when(condition, describe)
    } else {
        describe()
    }
}

fn register_report<'m>(
    m: &'m Builder,
    w: Widths,
    i: Inputs<'m>,
    store: Ram<'m>,
    seldom: bool,
) -> Reported<'m> {
    let ants = m.ram("ants", w.ant, w.buffers as usize).collisions_unused();
    let Report {
        placed,
        buffer,
        item,
        ..
    } = i.report;
    m.when(i.claim.valid, || ants.write(i.claim.buffer, i.claim.ant));
    m.when(placed, || {
        store.write(buffer.concat(i.report.position), item);
    });
    let reports = placed | i.report.finished;
    let placed = m
        .flag("placed", placed)
        .about("The lane has placed an item.");
    let finished = m
        .flag("finished", i.report.finished)
        .about("The lane has finished a solution.");
    let with_item = |name, value| m.delay(name, value).valid_with(placed);
    during(m, seldom, reports, || Reported {
        placed,
        finished,
        bank: with_item("bank", i.report.bank),
        buffer: with_item("buffer", buffer),
        ant: with_item("ant", ants.read(buffer)),
        item: with_item("item", item),
        draw: with_item("draw", i.report.draw),
        cost: m.delay("cost", i.report.cost).valid_with(finished),
    })
}

fn bank<'m>(
    m: &'m Builder,
    w: Widths,
    i: Inputs<'m>,
    number: u64,
    report: &Reported<'m>,
    term: Signal<'m>,
) -> Bank<'m> {
    m.comment(&format!("Bank {number}."));
    let name = |what| format!("bank{number}_{what}");
    let bank = Bank {
        busy: m
            .control(&name("busy"), w.buffers, 0)
            .about("A bit for each buffer whose ant is under way."),
        kept: m
            .control(&name("kept"), w.buffers, 0)
            .about("The buffer of the best finished ant as a mask, or 0."),
        buffer: m.register(&name("buffer"), w.buffer),
        key: m.register(&name("key"), w.key),
        signature: m.control(&name("signature"), 32, 0),
    };
    let claims = (i.claim.valid & i.claim.bank.is(number)).named(&name("claims"));
    let finishes = (report.finished & report.bank.is(number)).named(&name("finishes"));
    let claimed = one_hot(m, i.claim.buffer, w.buffers);
    let (claimed, ended) = (
        claimed.named("claimed"),
        one_hot(m, report.buffer, w.buffers),
    );
    let key = report.cost.concat(report.ant).named("key");

    let open = || {
        bank.signature.set(bank.signature + term);
        m.when(claims | finishes, || {
            let busy = bank.busy | claims.select(claimed, 0);
            bank.busy
                .set(busy & !finishes.select(ended.named("ended"), 0));
            m.when(finishes & key.below(bank.key), || {
                bank.kept.set(ended);
                bank.buffer.set(report.buffer);
                bank.key.set(key);
            });
        });
    };
    m.either(i.shell.open.bit(number as u32), open, || {
        bank.busy.set(0);
        bank.kept.set(0);
        bank.buffer.set(0);
        // No ant has the highest number, so each beats this key.
        bank.key.set(bank.key.shape().mask());
        bank.signature.set(0);
    });
    bank
}

/// Answers the shell a cycle after it names this lane, and with an item a cycle after that. All
/// other lanes answer 0.
fn answer<'m>(
    m: &'m Builder,
    w: Widths,
    i: Inputs<'m>,
    banks: &[Bank<'m>; 2],
    store: Ram<'m>,
    seldom: bool,
) -> Answer<'m> {
    m.comment("The answer to the shell's query.");
    let named = i.shell.query.lane.is(i.lane);
    let asked = m.bit("asked", "The shell has named this lane.");
    let bank = m.bit("asked_bank", "The bank that the shell asks about.");
    let querying = i.shell.query.valid;
    during(m, seldom, querying | asked, || asked.set(querying & named));
    let of_bank =
        |field: fn(&Bank<'m>) -> Signal<'m>| bank.select(field(&banks[1]), field(&banks[0]));
    let row = of_bank(|bank| bank.buffer).concat(i.shell.query.position);
    let item = m.when(asked, || m.delay("answer_item", store.read(row)));
    let held = m.register("held_item", w.item);
    m.when(querying, || {
        // Each lane needs its own copy near its keys, and synthesis would merge equal registers.
        bank.set(named & i.shell.iteration.bit(0));
        held.set(asked.select(item, 0));
    });
    Answer {
        found: asked & !of_bank(|bank| bank.kept).is(0),
        key: asked.select(of_bank(|bank| bank.key), 0),
        signature: asked.select(of_bank(|bank| bank.signature), 0),
        item: held,
    }
}

fn trace<'m>(iteration: Signal<'m>, report: &Reported<'m>) -> Trace<'m> {
    let reports = report.placed | report.finished;
    Trace {
        placed: report.placed,
        finished: report.finished,
        iteration: reports.select(stream::iteration_in(iteration, report.bank), 0),
        ant: reports.select(report.ant, 0),
        item: report.placed.select(report.item, 0),
        cost: report.finished.select(report.cost, 0),
    }
}
