//! The bundles of signals that cross the engine.

use super::logic::total;
use super::stream::Stream;
use super::widths::Widths;
use crate::protocol::ADDRESS_BITS;
use crate::rule::qap::{MAX_BAN, SWAP_BITS};
use crate::rule::stream::{CHANCE_BITS, DRAW_BITS};
use paco_rtl::rtl::{Builder, Bundle, bits_for, bundle};

/// The cycles from a [`Query`] to the key in a cluster's [`Answer`]. The item takes one more.
pub(super) const ANSWER_LATENCY: u32 = 2;

bundle! {
    /// What the host drives on the register bus.
    pub(super) struct Request(_w: ()) {
        /// A request is offered. It is taken in a cycle with `req_ready`.
        req_valid = 1,
        /// The request is a write, not a read.
        req_write = 1,
        /// The register's byte address.
        req_address = ADDRESS_BITS,
        /// The word to write.
        req_data = 32,
        /// The host takes the response in this cycle.
        rsp_ready = 1,
    }

    /// What the engine drives on the register bus.
    pub(super) struct Response(_w: ()) {
        /// The engine can take a request.
        req_ready = 1,
        /// A response is offered, until `rsp_ready`.
        rsp_valid = 1,
        /// The word that was read; 0 after a write or an error.
        rsp_data = 32,
        /// The request was refused, and changed nothing.
        rsp_error = 1,
    }

    /// The parameters of a run, which stay as they are while it lasts.
    pub(super) struct Settings(w: Widths) {
        /// The instance's cities or facilities.
        size = w.size,
        /// The ants of an iteration.
        ants = w.ant,
        /// The key of every random stream.
        seed = 64,
        /// How many decisions in 1,024 are greedy.
        q0 = CHANCE_BITS + 1,
        /// The iterations without a record before a restart; 0 for never.
        restart = w.restart,
        /// The instance is asymmetric.
        directed = 1,
        /// How a length follows from coordinates, in an engine that computes it.
        metric = 2,
        /// The most swaps of an ant's tabu search.
        swaps = SWAP_BITS,
        /// The periods of its longest ban.
        tenure = bits_for(MAX_BAN.into()),
    }

    /// An entry that the host writes into a table.
    pub(super) struct Load(w: Widths) {
        /// The host has written an entry.
        valid = 1,
        /// The table's number.
        table = w.table,
        /// The entry's row.
        row = w.row,
        /// The entry's value.
        entry = w.datum,
        /// The entry is the last of its row.
        last = 1,
    }

    /// An item of a member that is being published.
    pub(super) struct Member(w: Widths) {
        /// An item is sent.
        valid = 1,
        /// The item is the member's first.
        first = 1,
        /// The member exists. A vacant one is sent as 0, 1, 2, ...
        present = 1,
        /// The member's number.
        number = w.member,
        /// The bank that the member goes into.
        bank = 1,
        /// The item's position in the solution.
        position = w.item,
        /// The city or location at that position.
        item = w.item,
    }

    /// The shell's question for one lane's best ant.
    pub(super) struct Query(w: Widths) {
        /// The iteration's best ant is being selected.
        valid = 1,
        /// The lane that is to answer.
        lane = w.lane,
        /// The position whose item is wanted.
        position = w.item,
    }

    /// The answer to a [`Query`]. All is 0 from a lane that was not asked.
    pub(super) struct Answer(w: Widths) {
        /// The lane has finished an ant of this iteration.
        found = 1,
        /// The cost of its best ant, above that ant's number.
        key = w.key,
        /// The lane's share of the iteration's signature.
        signature = 32,
        /// The best ant's item at the position, a cycle after the rest.
        item = w.item,
    }

    /// What the shell tells every cluster, station and lane.
    pub(super) struct Broadcast(w: Widths) {
        /// A run is under way. The lanes forget their ants while this is 0.
        running = 1,
        /// A bit for each bank whose iteration may be built.
        open = 2,
        /// The oldest unfinished iteration. Its lowest bit is its bank.
        iteration = 32,
        /// The parameters of the run.
        ..settings: Settings = w,
        /// The question for a lane's best ant.
        query: Query = w,
        /// The host's writes to the tables.
        load: Load = w,
        /// The member that is being published.
        member: Member = w,
    }

    /// What stations tell the shell, as the bitwise or over them.
    pub(super) struct Progress(w: Widths) {
        /// A bit for each bank that has ants still to start or to finish.
        unfinished = 2,
        /// An ant had nowhere to go.
        fault = 1,
        /// The answer to the query.
        answer: Answer = w,
    }

    /// The ant that a lane is to start next.
    pub(super) struct NewAnt(w: Widths) {
        /// An ant is offered, until the lane takes it.
        valid = 1,
        /// The bank of its iteration.
        bank = 1,
        /// The buffer for its solution.
        buffer = w.buffer,
        /// The first state of its random stream.
        ..stream: Stream = (),
    }

    /// What a lane says of its ants: each item of a solution, and then its cost.
    pub(super) struct Report(w: Widths) {
        /// An ant has placed `item` at `position`.
        placed = 1,
        /// An ant's solution is whole, and has `cost`. Never together with `placed`.
        finished = 1,
        /// An ant has nowhere to go.
        lost = 1,
        /// The bank that the ant was given.
        bank = 1,
        /// The buffer that the ant was given.
        buffer = w.buffer,
        /// The position in the solution.
        position = w.item,
        /// The city or location at that position.
        item = w.item,
        /// The random draw of that position, for the signature.
        draw = DRAW_BITS,
        /// The solution's cost.
        cost = w.cost,
    }

    /// What lanes do, an element for each lane. Only checks need it.
    pub(super) struct Trace {
        /// The lane has placed an item.
        placed,
        /// The lane has finished a solution.
        finished,
        /// The ant's iteration; 0 unless `placed` or `finished`.
        iteration,
        /// The ant's number; 0 unless `placed` or `finished`.
        ant,
        /// The item; 0 unless `placed`.
        item,
        /// The cost; 0 unless `finished`.
        cost,
    }

    /// What a station or a cluster gives to the module around it.
    pub(super) struct Status {
        /// The progress of the open iterations.
        ..progress: Progress,
        /// How many lanes do each of the four kinds of work that the counters tell apart.
        activity,
        /// What each lane does.
        trace: Trace,
    }
}

impl<'m> Status<'m> {
    /// The status of one or more `parts` together, which have `lanes` lanes.
    pub fn merge(m: &'m Builder, parts: impl Iterator<Item = Self> + Clone, lanes: u32) -> Self {
        let progress = parts.clone().map(|part| part.progress);
        let progress = progress.reduce(|all, part| all.zip(part, |a, b| a | b));
        Self {
            progress: progress.expect("there is a part"),
            activity: total(parts.clone().map(|part| part.activity), lanes),
            trace: m.joins(parts.map(|part| part.trace)),
        }
    }
}
