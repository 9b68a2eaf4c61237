//! The widths of the signals that cross the engine.

use crate::rule::{Architecture, Build, MAX_ANTS, MAX_RESTART, RING_STAGES};
use paco_rtl::rtl::bits_for;

/// Bits in each kind of number.
#[derive(Clone, Copy)]
pub(super) struct Widths {
    /// A city, a location or a position.
    pub item: u32,
    /// A count of items.
    pub size: u32,
    pub entry: u32,
    pub cost: u32,
    pub ant: u32,
    /// A cost above an ant's number: the lowest key wins an iteration.
    pub key: u32,
    pub lane: u32,
    /// A member's number.
    pub member: u32,
    /// A member's number, or the place of the pending winner or the best.
    pub place: u32,
    /// A table's number, a row of any table, and an entry of any table.
    pub table: u32,
    pub row: u32,
    pub datum: u32,
    /// The stagnant iterations before a restart.
    pub restart: u32,
    /// A buffer's number in a station.
    pub buffer: u32,
    /// Not a width: the most ants in a lane at once.
    pub contexts: u32,
    /// Not a width: a station's places for a solution. Each ant in the lane has one, and so have
    /// the next ant and the best of each bank.
    pub buffers: u32,
    /// Not a width: the members of the population.
    pub members: u32,
    /// Not a width: the lanes of the engine.
    pub lanes: u32,
}

impl Widths {
    pub fn of(build: &Build) -> Self {
        let tables = build.tables();
        let below = |count: u32| bits_for(u64::from(count) - 1);
        let ant = bits_for(MAX_ANTS.into());
        let (contexts, held) = match build.architecture() {
            Architecture::Tsp => (RING_STAGES, RING_STAGES),
            Architecture::ThreeOpt => (RING_STAGES, build.share),
            Architecture::Qap | Architecture::Tabu => (1, 1),
        };
        let buffers = held + 3;
        Self {
            item: build.item_bits(),
            size: bits_for(build.size.into()),
            entry: build.entry_bits,
            cost: build.cost_bits,
            ant,
            key: build.cost_bits + ant,
            lane: below(build.stations()),
            member: below(build.wiring.members),
            place: below(build.places()),
            table: below(tables.len() as u32),
            row: tables.iter().fold(1, |w, t| w.max(bits_for(t.rows.into()))),
            datum: tables.iter().fold(1, |w, t| w.max(t.width)),
            restart: bits_for(MAX_RESTART.into()),
            buffer: below(buffers),
            contexts,
            buffers,
            members: build.wiring.members,
            lanes: build.lanes,
        }
    }
}
