//! The one RAM that holds the members, the pending winner and the best solution.
//!
//! To publish a bank, it sends each member that has changed since that bank was last published:
//! an item every second cycle, round the whole solution and on to its first two items again.
//! A vacant member is sent as 0, 1, 2, ..., with `member_present` at 0.

use super::access::Access;
use super::best_selection::Winner;
use super::population::Update;
use crate::engine::Described;
use crate::engine::load::{self, Write};
use crate::engine::logic::one_hot;
use crate::engine::ports::{Load, Member};
use crate::engine::widths::Widths;
use crate::protocol::registers::TABLE_DATA;
use crate::rule::Build;
use paco_rtl::rtl::{Builder, Ram, Signal, bundle};

/// An item that has left the RAM.
struct Fetched<'m> {
    position: Signal<'m>,
    item: Signal<'m>,
}

bundle! {
    /// What is written, copied and published.
    pub(super) struct Inputs(w: Widths) {
        /// The host's access to a register.
        ..bus: Access = (),
        /// A run is under way. In between, the host has the RAM.
        busy = 1,
        /// The items of a solution.
        size = w.size,
        /// The row that the host's window is at.
        window_row = w.row,
        /// The host's writes to the tables.
        load: Load = w,
        /// The solution that becomes the pending winner.
        winner: Winner = w,
        /// The population's orders.
        ..update: Update = w,
        /// A pulse: the members that have changed are to be sent.
        publish = 1,
        /// The bank that they go into.
        publish_bank = 1,
    }

    /// The published members.
    pub(super) struct Outputs {
        /// The member that is being published.
        member: Member,
        /// A pulse: the winner is copied.
        copied,
        /// A pulse: every changed member is sent.
        published,
        /// The register that the host reads, if it is one of this module; otherwise 0.
        read_data,
    }
}

pub(super) fn describe(build: &Build) -> Described<Inputs<'static>, Outputs<'static>> {
    let (w, members) = (Widths::of(build), build.wiring.members);
    let m = Builder::new(
        "store",
        "Holds the population's solutions, copies the winner among them, and publishes members.",
    );
    let i: Inputs = m.inputs(w);
    let ram = load::ram(&m, &build.population());
    let [idle, copy, finish, choose, send, rest] =
        m.states(["idle", "copy", "finish", "choose", "send", "rest"]);
    let state = m.control("state", idle.width(), 0);
    let (place, position) = (
        m.control("place", w.place, 0),
        m.control("position", w.item, 0),
    );
    let left = m
        .register("left", w.size + 1)
        .about("The member's items still to send, less one.");
    let first = m
        .register("first", 1)
        .about("No item of this member has been sent yet.");
    let stale = [0, 1].map(|bank| {
        m.control(&format!("bank{bank}_stale"), members, 0)
            .about("A bit for each member that this bank lacks.")
    });
    let (size, bank) = (i.size, i.publish_bank);
    let next = (position.resize(w.size) + 1).named("next_position");
    let wraps = next.is(size).named("wraps");
    let step = || position.set(wraps.select(0, next.resize(w.item)));

    let (busy, working) = (i.busy, (!state.is(idle)).named("working"));
    let fetched = m.when(working | !busy, || {
        let window = i.window_row.resize(ram.address_bits());
        Fetched {
            item: m.delay(
                "item",
                ram.read(busy.select(place.concat(position), window)),
            ),
            position: m.delay("item_position", position),
        }
    });
    let copying = m
        .flag("copying", state.is(copy))
        .about("The item that was just read is to be copied.");
    write(&m, build, i, ram, copying, &fetched);

    let copied = m
        .flag("copied", state.is(finish))
        .about("A pulse: the copy is complete.");
    let published = m.bit("published", "A pulse: every changed member has been sent.");
    m.case(state, idle, || {
        published.set(0);
        position.set(0);
        place.set(u64::from(members));
        m.when(i.update.copy, || state.set(copy));
        m.when(i.publish, || state.set(choose));
        let changed = i.update.changed | busy.select(0, !m.constant(members, 0));
        stale.iter().for_each(|stale| stale.set(*stale | changed));
    });
    m.case(state, copy, || {
        step();
        m.when(wraps, || state.set(finish));
    });
    m.case(state, finish, || state.set(idle));
    m.case(state, choose, || {
        let due = bank.select(stale[1], stale[0]).named("due");
        let member = due.unpack(1).first().named("member");
        let others = (due & !one_hot(&m, member, members)).named("still_due");
        m.either(bank, || stale[1].set(others), || stale[0].set(others));
        place.set(member.resize(w.place));
        position.set(0);
        left.set(size.resize(w.size + 1) + 1);
        first.set(1);
        published.set(due.is(0));
        state.set(due.is(0).select(idle, send));
    });
    m.case(state, send, || state.set(rest));
    m.case(state, rest, || {
        step();
        first.set(0);
        left.set(left - 1);
        state.set(left.is(0).select(choose, send));
    });

    let s = m.stage("member", state.is(rest));
    let number = place.resize(w.member);
    let present = i.update.present.unpack(1).index(number).named("present");
    let (valid, item) = (s.valid, present.select(fetched.item, position));
    let member = Member {
        valid,
        first,
        present,
        number,
        bank,
        position,
        item,
    };
    let member = Member {
        valid,
        ..m.when(state.is(rest), || s.regs(member))
    };

    let read_data = i.bus.attach(&m, &[], &[(TABLE_DATA, fetched.item)]);
    m.block(
        i,
        Outputs {
            member,
            copied,
            published,
            read_data,
        },
    )
}

/// The write port, which the host, the selection and a copy use at different times.
fn write<'m>(
    m: &'m Builder,
    build: &Build,
    i: Inputs<'m>,
    ram: Ram<'m>,
    copying: Signal<'m>,
    item: &Fetched<'m>,
) {
    let w = Widths::of(build);
    let pending = m.constant(w.place, build.wiring.members.into());
    let winner = Write {
        enable: i.winner.write,
        row: pending.concat(i.winner.position),
        word: i.winner.item,
    };
    let copy = Write {
        enable: copying,
        row: i.update.copy_place.concat(item.position),
        word: item.item,
    };
    let host = Write::from_host(m, i.load, &build.population());
    Write::merge(m, "write", &[host, winner, copy]).apply(m, ram);
}
