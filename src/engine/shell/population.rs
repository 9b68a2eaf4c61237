//! Which solutions the population holds (Angus 2008, Algorithm 1): their costs, the admission of
//! the pending winner, restarts, and the best solution so far. The items are in the store.

use super::access::Access;
use super::replacement;
use crate::engine::Described;
use crate::engine::logic::one_hot;
use crate::engine::ports::Settings;
use crate::engine::widths::Widths;
use crate::protocol::registers as r;
use crate::rule::{Build, MAX_RESTART};
use paco_rtl::rtl::{Builder, Signal, bits_for, bundle};

/// The registers of the restart rule.
struct RestartRule<'m> {
    /// The iterations without a record before a restart; 0 for never.
    limit: Signal<'m>,
    record: Signal<'m>,
    has_record: Signal<'m>,
    stale: Signal<'m>,
    /// What [`compare`](Self::compare) found.
    exhausted: Signal<'m>,
    beaten: Signal<'m>,
}

bundle! {
    /// What the population tells the store of its items.
    pub(super) struct Update(w: Widths) {
        /// A pulse: the pending winner is to be copied.
        copy = 1,
        /// The place that it is copied to.
        copy_place = w.place,
        /// A pulse for each member that has changed.
        changed = w.members,
        /// A bit for each member that exists.
        present = w.members,
    }

    /// The winners, and when to admit them.
    pub(super) struct Inputs(w: Widths) {
        /// The host's access to a register.
        ..bus: Access = (),
        /// The parameters of the run.
        ..settings: Settings = w,
        /// The iteration, for a strategy's random stream.
        iteration = 32,
        /// A pulse: a winner has come. It is pending from then on.
        selected = 1,
        /// The cost of that winner.
        winner_cost = w.cost,
        /// A pulse: the pending winner is to enter the population.
        admit = 1,
        /// A pulse: the store has copied the winner.
        copied = 1,
    }

    /// What became of a winner.
    pub(super) struct Outputs {
        /// A pulse: `selected` or `admit` has been dealt with.
        settled,
        /// The last winner is the best solution so far.
        improved,
        /// The orders for the store.
        ..update: Update,
        /// There is a best solution.
        best_present,
        /// The cost of the best solution.
        best_cost,
        /// The register that the host reads, if it is one of this module; otherwise 0.
        read_data,
    }
}

pub(super) fn describe(build: &Build) -> Described<Inputs<'static>, Outputs<'static>> {
    let (w, wiring, places) = (Widths::of(build), build.wiring, build.places());
    let (members, first) = (wiring.members as usize, wiring.first_ordinary());
    let m = Builder::new(
        "population",
        "Keeps the members' costs, and decides where each iteration's winner goes.",
    );
    let i: Inputs = m.inputs(w);
    let [idle, assess, insert, replace, rank, take, copy] = m.states([
        "idle", "assess", "insert", "replace", "rank", "take", "copy",
    ]);
    let state = m.control("state", idle.width(), 0);
    let settled = m.bit("settled", "A pulse: the update is complete.");
    let copies = m.bit("copy", "A pulse: the store is to copy the winner.");
    let chooses = m.bit("choose", "A pulse: the strategy is to choose who leaves.");
    let improved = m.bit("improved", "The winner is the best so far.");
    let is_elite = m.bit("is_elite", "The winner takes the elite's place.");
    let restarts = m.bit("restarts", "The winner is dropped, and all members too.");
    let costs: Vec<_> = (0..places)
        .map(|place| m.control(&format!("cost{place}"), w.cost, 0))
        .collect();
    let present = m
        .control("present", places, 0)
        .about("A bit for each member, the pending winner and the best.");
    let changed = m.control("changed", wiring.members, 0);
    let target = m
        .control("target", w.place, 0)
        .about("The place that the winner moves to.");
    let shown = m
        .control("place", w.place, 0)
        .about("The place that the host's COST stands for.");
    let oldest = m.control("oldest", w.member, 0);
    let stale_bits = bits_for(u64::from(MAX_RESTART) + 1);
    let rule = RestartRule {
        limit: i.settings.restart.resize(stale_bits),
        record: m.control("record", w.cost, 0),
        has_record: m.bit(
            "has_record",
            "There has been a winner since the last restart.",
        ),
        stale: m
            .control("stale", stale_bits, 0)
            .about("The winners since the record was set."),
        exhausted: m.bit("exhausted", "`stale` has reached the limit."),
        beaten: m.bit("record_beaten", "The winner sets a new record."),
    };
    let (winner, best) = (costs[members], costs[members + 1]);
    let beats = |place: usize| !present.bit(place as u32) | winner.below(costs[place]);
    let pending = 1 << members;
    let settle = || {
        settled.set(1);
        state.set(idle);
    };
    let move_to = |place: Signal| {
        target.set(place);
        state.set(take);
    };
    let set_cost = |place: Signal, cost: Signal| {
        for (number, held) in (0..).zip(&costs) {
            m.when(place.is(number), || held.set(cost));
        }
    };

    for pulse in [settled, copies, chooses, changed] {
        pulse.set(0);
    }
    let strategy = match wiring.ordinary() {
        0 => None,
        _ => Some(m.place("strategy", &replacement::describe(build)?)),
    };
    m.case(state, idle, || {
        m.when(i.admit, || {
            rule.compare(winner);
            m.either(present.bit(members as u32), || state.set(assess), settle);
        });
        m.when(i.selected, || {
            winner.set(i.winner_cost);
            present.set(present | pending);
            state.set(rank);
        });
    });
    m.case(state, assess, || {
        present.set(present & !m.constant(places, pending));
        is_elite.set(beats(0) & u64::from(wiring.elite));
        restarts.set(rule.count(&m, winner));
        state.set(insert);
    });
    m.case(state, insert, || {
        let ordinary = || {
            if strategy.is_none() {
                return settle();
            }
            let vacant = (!present.bits(first as u32, wiring.ordinary())).named("vacant");
            let full = || {
                chooses.set(1);
                state.set(replace);
            };
            let vacancy = vacant.unpack(1).first().resize(w.place) + first as u64;
            m.either(vacant.is(0), full, || move_to(vacancy.named("vacancy")));
        };
        let restart = || {
            present.set(present & (2 * pending));
            changed.set(pending - 1);
            oldest.set(0);
            rule.has_record.set(0);
            settle();
        };
        let elite = || move_to(m.constant(w.place, 0));
        m.either(restarts, restart, || m.either(is_elite, elite, ordinary));
    });
    if let Some((pins, strategy)) = strategy {
        m.case(state, replace, || {
            m.when(strategy.chosen, || {
                let place = strategy.leaving.resize(w.place) + first as u64;
                oldest.set(strategy.oldest);
                m.either(strategy.leaves, || move_to(place), settle);
            });
        });
        pins.connect(replacement::Inputs {
            choose: chooses,
            costs: m.join(costs[first..members].iter().copied()),
            winner,
            oldest,
            seed: i.settings.seed,
            iteration: i.iteration,
        });
    }
    m.case(state, rank, || {
        let better = beats(members + 1).named("better");
        improved.set(better);
        m.either(
            better,
            || move_to(m.constant(w.place, members as u64 + 1)),
            settle,
        );
    });
    m.case(state, take, || {
        let taken = one_hot(&m, target, places).named("taken");
        set_cost(target, winner);
        present.set(present | taken);
        changed.set(taken.resize(wiring.members));
        copies.set(1);
        state.set(copy);
    });
    m.case(state, copy, || m.when(i.copied, settle));

    let cost = m
        .join(costs.iter().copied())
        .index(shown)
        .named("shown_cost");
    let flags = rule.has_record.concat(present);
    m.when(i.bus.writing, || {
        i.bus
            .on_write(&m, r::COST, cost, |cost| set_cost(shown, cost));
        i.bus.on_write(&m, r::PRESENT, flags, |flags| {
            present.set(flags.resize(places));
            rule.has_record.set(flags.top(1));
        });
    });
    let stored = [
        (r::OLDEST, oldest),
        (r::STALE, rule.stale),
        (r::RECORD, rule.record),
        (r::PLACE, shown),
    ];
    let read_data = i.bus.attach(
        &m,
        &stored,
        &[(r::PRESENT, flags), (r::COST, cost), (r::BEST_COST, best)],
    );

    let update = Update {
        copy: copies,
        copy_place: target,
        changed,
        present: present.resize(wiring.members),
    };
    let outputs = Outputs {
        settled,
        improved,
        update,
        best_present: present.top(1),
        best_cost: best,
        read_data,
    };
    m.block(i, outputs)
}

impl<'m> RestartRule<'m> {
    /// The comparisons for [`count`](Self::count), which take a cycle of their own.
    fn compare(&self, cost: Signal<'m>) {
        self.exhausted.set(!self.stale.below(self.limit));
        self.beaten.set(!self.has_record | cost.below(self.record));
    }

    /// Counts a winner of this cost, and says whether it falls to a restart. Two in a row do,
    /// because the second was also built from the population that is gone.
    fn count(&self, m: &'m Builder, cost: Signal<'m>) -> Signal<'m> {
        let Self {
            limit,
            record,
            has_record,
            stale,
            exhausted,
            beaten,
        } = *self;
        let enabled = (!limit.is(0)).named("may_restart");
        let new_record = || {
            record.set(cost);
            has_record.set(1);
            stale.set(0);
        };
        m.when(enabled, || {
            stale.set((exhausted & !stale.is(limit)).select(0, stale + 1));
            m.when(!exhausted & beaten, new_record);
        });
        enabled & exhausted
    }
}
