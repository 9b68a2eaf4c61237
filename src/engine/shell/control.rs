//! The order of a run. While the lanes build iteration t, the shell admits the winner of t - 1,
//! publishes the population into the other bank and opens t + 1, so that no lane runs dry.
//! The state changes only in whole iterations: ants of t + 1 are dropped if the run stops at t.

use super::access::Access;
use crate::engine::Described;
use crate::engine::logic::one_hot;
use crate::engine::widths::Widths;
use crate::protocol::Register;
use crate::protocol::registers::{self as r, Code, command};
use crate::rule::Build;
use paco_rtl::rtl::{Builder, Signal, bundle};

/// The width of the timer. In its 16 cycles a lane must forget its ants, and a cluster must
/// absorb the last item of a member.
const TIMER_BITS: u32 = 4;

bundle! {
    /// The host's commands, and how far each step has come.
    pub(super) struct Inputs(w: Widths) {
        /// The host's access to a register.
        ..bus: Access = (),
        /// A pulse: the population has dealt with `admit`, or with the winner of `select`.
        settled = 1,
        /// The last winner is the best solution so far.
        improved = 1,
        /// A pulse: the store has sent every changed member.
        published = 1,
        /// A bit for each bank that has ants still to start or to finish.
        unfinished = 2,
        /// An ant had nowhere to go.
        fault = 1,
        /// The signature of the iteration whose winner was selected.
        iteration_signature = 32,
        /// There is a best solution.
        best_present = 1,
        /// The cost of the best solution.
        best_cost = w.cost,
        /// The cycles of the run so far.
        cycles = r::COUNTER_BITS,
    }

    /// The state of the run, and a pulse that begins each step.
    pub(super) struct Outputs {
        /// A run has started, and has not ended.
        busy,
        /// A run has ended, and the host has not acknowledged it.
        done,
        /// The host starts a run in this cycle.
        starting,
        /// The lanes may work.
        running,
        /// A bit for each bank whose iteration may be built.
        open,
        /// The oldest unfinished iteration.
        iteration,
        /// A pulse: the population is to admit the pending winner.
        admit,
        /// A pulse: the store is to send the changed members.
        publish,
        /// The bank that they go into.
        publish_bank,
        /// A pulse: the winner of the finished iteration is to be selected.
        select,
        /// The register that the host reads, if it is one of this module; otherwise 0.
        read_data,
    }
}

pub(super) fn describe(build: &Build) -> Described<Inputs<'static>, Outputs<'static>> {
    let m = Builder::new(
        "control",
        "Starts and stops a run, and takes each iteration through its steps.",
    );
    let i: Inputs = m.inputs(Widths::of(build));
    let [
        idle,
        prepare,
        assess,
        decide,
        admit,
        publish,
        absorb,
        gather,
        collect,
        drain,
    ] = m.states([
        "idle", "prepare", "assess", "decide", "admit", "publish", "absorb", "gather", "collect",
        "drain",
    ]);
    let state = m.control("state", idle.width(), 0);
    let busy = m.bit("busy", "A run is under way.");
    let done = m.bit("done", "A run has ended, and is not yet acknowledged.");
    let running = m.bit("running", "The lanes may work.");
    let paused = m.bit("paused", "The host has asked for a pause.");
    let admits = m.bit(
        "admit",
        "A pulse: the population is to take the pending winner.",
    );
    let publishes = m.bit(
        "publish",
        "A pulse: the members are to be sent to the lanes.",
    );
    let selects = m.bit("select", "A pulse: the best ant is to be fetched.");
    let bank = m.bit("publish_bank", "The bank that gets the members.");
    let wanted = m.bit("next_wanted", "The limit allows the next iteration.");
    let finished = m.bit("finished", "Every ant of `iteration` has finished.");
    let lost = m.bit("lost", "A lane has reported a fault.");
    let open = m.control("open", 2, 0);
    let timer = m
        .control("timer", TIMER_BITS, 0)
        .about("Counts the 16 cycles of a wait for the clusters.");
    let stop = m
        .control("stop", 5, 0)
        .about("Why the run ends, as in STATUS.");
    let fault = m.bit("fault", "The run ended because of a lane's fault.");
    let [iteration, stagnation, signature] =
        ["iteration", "stagnation", "signature"].map(|name| m.control(name, 32, 0));
    let (limits, reached) = limits(&m, i, iteration, stagnation);

    let commands = (i.bus.writing & i.bus.addresses(&m, r::COMMAND)).named("commands");
    let order = i.bus.data.resize(2).named("command");
    let is = |code: Code| order.is(m.label(code.name, 2, code.value.into()));
    let starting = (commands & is(command::START)).named("starting");
    let own_bank = one_hot(&m, iteration.bit(0), 2).named("own_bank");
    let after_timer = |then: &dyn Fn()| {
        timer.set(timer + 1);
        m.when(timer.is(timer.shape().mask()).named("expired"), then);
    };
    let begin = |pulse: Signal, next: Signal| {
        pulse.set(1);
        state.set(next);
    };

    for pulse in [admits, publishes, selects] {
        pulse.set(0);
    }
    m.case(state, prepare, || after_timer(&|| state.set(assess)));
    m.case(state, assess, || {
        stop.set(paused.concat(reached));
        wanted.set(!(iteration + 1).is(limits[0].1));
        state.set(decide);
    });
    m.case(state, decide, || {
        let first_time = || {
            running.set(1);
            bank.set(iteration.bit(0));
            begin(publishes, publish);
        };
        let go_on = || m.either(running, || begin(admits, admit), first_time);
        m.either(stop.is(0), go_on, || state.set(drain));
    });
    m.case(state, admit, || {
        m.when(i.settled, || {
            bank.set(!iteration.bit(0));
            m.either(wanted, || begin(publishes, publish), || state.set(gather));
        });
    });
    m.case(state, publish, || {
        m.when(i.published, || state.set(absorb));
    });
    m.case(state, absorb, || {
        after_timer(&|| {
            open.set(open | one_hot(&m, bank, 2));
            m.either(open.is(0), || begin(admits, admit), || state.set(gather));
        });
    });
    m.case(state, gather, || {
        // The clusters are far away, so what they say passes a register first.
        finished.set(!finished & (i.unfinished & own_bank).is(0));
        lost.set(!lost & !finished & i.fault);
        m.when(finished, || begin(selects, collect));
        m.when(lost & !finished, || {
            finished.set(0);
            fault.set(1);
            state.set(drain);
        });
    });
    m.case(state, collect, || {
        m.when(i.settled, || {
            open.set(open & !own_bank);
            iteration.set(iteration + 1);
            stagnation.set(i.improved.select(0, stagnation + 1));
            signature.set(signature + i.iteration_signature);
            state.set(assess);
        });
    });
    m.case(state, drain, || {
        running.set(0);
        open.set(0);
        after_timer(&|| {
            busy.set(0);
            done.set(1);
            state.set(idle);
        });
    });

    m.when(commands, || {
        m.when(is(command::START), || {
            for cleared in [done, paused, stop, fault] {
                cleared.set(0);
            }
            begin(busy, prepare);
        });
        m.when(is(command::PAUSE), || paused.set(1));
        m.when(is(command::ACKNOWLEDGE) & !busy, || done.set(0));
    });
    let status = fault.concat(stop).concat(done).concat(busy).named("status");
    let mut stored = limits.to_vec();
    stored.extend([
        (r::ITERATION, iteration),
        (r::STAGNATION, stagnation),
        (r::SIGNATURE, signature),
    ]);
    let read_data = i.bus.attach(&m, &stored, &[(r::STATUS, status)]);

    let outputs = Outputs {
        busy,
        done,
        starting,
        running,
        open,
        iteration,
        admit: admits,
        publish: publishes,
        publish_bank: bank,
        select: selects,
        read_data,
    };
    m.block(i, outputs)
}

/// The limits, that of the iterations first, and a bit for each that is reached, in the order of
/// the status bits.
fn limits<'m>(
    m: &'m Builder,
    i: Inputs<'m>,
    iteration: Signal<'m>,
    stagnation: Signal<'m>,
) -> ([(Register, Signal<'m>); 4], Signal<'m>) {
    let cost_bits = i.best_cost.width();
    let limits = [
        (r::ITERATION_LIMIT, 32),
        (r::TARGET, cost_bits + 1),
        (r::STAGNATION_LIMIT, 32),
        (r::CYCLE_LIMIT, r::COUNTER_BITS),
    ];
    let limits = limits.map(|(r, width)| (r, m.control(&r.name.to_lowercase(), width, 0)));
    let [iterations, target, patience, cycles] = limits.map(|(_, limit)| limit);
    let best = i.best_cost.resize(cost_bits + 1);
    let spent = i.cycles;
    let reached = m.join([
        !iteration.below(iterations),
        i.best_present & best.below(target),
        !patience.is(0) & !stagnation.below(patience),
        !cycles.is(0) & !spent.below(cycles),
    ]);
    (limits, reached.pack().named("reached"))
}
