//! The cells, the registers that tell them all the same, and the taps on their sums.

use super::cell::{self, Chain, Command, EFFECTS, FIELDS, FLOWS, TABLE_BITS};
use super::ports::{Entries, GROUP, INVALID, Located, Offers, Order, Renewed, Sizes, Step, Taps};
use crate::engine::Described;
use paco_rtl::rtl::{Builder, Bundle, Signal, bundle};

bundle! {
    /// An order in each cycle.
    pub(super) struct Inputs(s: Sizes) {
        /// The instance's facilities.
        size = s.w.size,
        /// The step.
        step: Step = s,
        /// The order.
        ..held: Located = s,
        /// Its entries.
        ..entries: Entries = s,
        /// The parts of the new effects.
        renewed: Renewed = s,
    }

    /// The cells' sums.
    pub(super) struct Outputs {
        /// Those of the order six cycles before; 0 while the flows are copied.
        taps: Taps,
        /// Those of the order five cycles before.
        offers: Offers,
    }
}

pub(super) fn describe(s: Sizes) -> Described<Inputs<'static>, Outputs<'static>> {
    let m = Builder::new(
        "cell_array",
        "A cell for each facility, all at the same row.",
    );
    let i: Inputs = m.inputs(s);
    let (command, offered) = command(&m, s, i);

    let block = cell::describe(s)?;
    let mut before = Chain {
        distance: command.distance,
        parts: i.renewed.parts,
    };
    let mut cells = Vec::new();
    for number in 0..s.cells {
        let (pins, cell) = m.place(&format!("cell{number}"), &block);
        let number = m.constant(s.w.item, number as u64);
        pins.connect(cell::Inputs {
            number,
            command,
            before,
        });
        before = cell.held;
        cells.push(cell);
    }

    let gather = |taps| Taps::map(m.joins::<Taps>(Vec::into_iter(taps)), Signal::any);
    let groups = cells.chunks(GROUP).enumerate().map(|(number, group)| {
        let taps = gather(group.iter().map(|cell| cell.taps).collect());
        m.delays(&format!("group{number}"), taps)
    });
    let taps = gather(groups.collect()).map(|word| i.step.copies.select(0, word));
    let outputs = Outputs {
        taps: m.delays("tap", taps),
        offers: Offers {
            valid: m
                .flag("offered", offered.0)
                .about("The cells' merits are those of a row."),
            row: m.flag("offered_row", offered.1),
            merits: m.join(cells.iter().map(|cell| cell.merit)),
        },
    };
    m.block(i, outputs)
}

/// What the cells are told; and whether their sums are offers, and of which row.
fn command<'m>(m: &'m Builder, s: Sizes, i: Inputs<'m>) -> (Command<'m>, (Signal<'m>, Signal<'m>)) {
    let (step, held) = (i.step, i.held.order);
    // Each is named after the stage of the cells that works on it.
    let subtract = i.held.later(m, "subtract");
    let multiply = subtract.later(m, "multiply");
    let add = multiply.later(m, "add");
    let offer = add.order.later(m, "offer");

    let difference =
        |r: Signal<'m>, s_: Signal<'m>| r.resize(s.difference()) - s_.resize(s.difference());
    let flow = difference(i.entries.flow_r, i.entries.flow_s);
    let distance = difference(i.entries.distance_r, i.entries.distance_s);

    let table = |number| m.constant(TABLE_BITS, number);
    // The diagonal's flows are used up before the first effect is written.
    let flows = step.diagonal.select(
        table(EFFECTS),
        table(FLOWS) | step.turned.resize(TABLE_BITS),
    );
    let flows = flows.named("flows");
    let source = (held.fetch | held.effect).select(
        held.fetch.select(flows, EFFECTS).concat(held.row),
        table(FIELDS).concat(i.held.location),
    );
    let target = add.order.field.select(
        table(FIELDS).concat(add.location),
        step.copies.select(flows, EFFECTS).concat(add.order.row),
    );

    let [subtract, multiply, add] = [subtract, multiply, add].map(|stage| stage.order);
    let offers = |order: Order<'m>| {
        let is_valid = order.effect & !order.is_r & !order.is_s | order.insert;
        is_valid & step.swaps & !step.turns
    };
    let flag = |name, value, meaning| m.flag(name, value).about(meaning);
    let ban = multiply.is_s.select(step.ban_r, step.ban_s);
    let command = Command {
        size: m.flag("size", i.size),
        r: m.flag("r", step.r),
        s: m.flag("s", step.s),
        forget: held.forget,
        shift: held.field,
        latch: held.latch,
        flow: m.delay("flow", held.effect.select(flow, 0)),
        distance: m.delay("distance", distance),
        source: m.delay("source", source),
        clear: flag(
            "clear",
            step.clears & held.field | step.copies,
            "The word counts as 0.",
        ),
        fetch: multiply.fetch,
        insert_r: flag(
            "insert_r",
            subtract.insert & subtract.is_r,
            "The row of `r` is new.",
        ),
        insert_s: flag(
            "insert_s",
            subtract.insert & !subtract.is_r,
            "The row of `s` is new.",
        ),
        age: flag(
            "age",
            (subtract.field | subtract.effect) & step.ages,
            "The bans are counted down.",
        ),
        mark: flag(
            "mark",
            step.swaps & (subtract.field & (subtract.is_r | subtract.is_s) | subtract.effect),
            "The cells `r` and `s` get a new ban.",
        ),
        ban: m.flag("ban", multiply.effect.select(INVALID, ban)),
        row: add.row,
        offer: flag(
            "offer",
            offers(multiply),
            "The sums are effects to choose from.",
        ),
        write: flag(
            "write",
            add.field & !step.copies | add.effect | add.insert,
            "The sums are written.",
        ),
        target: m.delay("target", target),
        renew: i.renewed.coming,
    };
    let offered = flag(
        "offering",
        command.offer,
        "The cells work out their merits.",
    );
    (command, (offered, offer.row))
}
