//! Reads one station: the ant in each stage, and the decision of the present cycle.
//!
//! No stage carries an ant's number. It carries the ant's buffer, and the solution buffer keeps
//! each buffer's owner. With 3-opt, a place in the ring has a search lane, and that has a buffer.

use super::taps::{DEPTH, Samples, Tap, Tapper};
use super::{Decision, Manner};
use crate::engine::Wheel;
use crate::rule::{self, Architecture, Build, RING_STAGES};
use paco_rtl::sim::{Error, MemoryId, Simulator};

/// The stages of a ring. Those from `ROULETTE` on are also the roulette's.
pub(super) const STAGES: [&str; RING_STAGES as usize] = [
    "issue", "fetch", "gather", "look", "weigh", "sum1", "sum2", "sum3", "draw", "compare", "pick",
    "choose",
];
pub(super) const ROULETTE: usize = STAGES.len() - Wheel::ITEM_LATENCY as usize;
const CHOOSE: usize = STAGES.len() - 1;
const _: () = assert!((Wheel::ITEM_LATENCY as usize) < DEPTH);

/// What a cycle is read from.
#[derive(Clone, Copy)]
pub(super) struct Moment<'a> {
    pub simulator: &'a Simulator,
    pub samples: &'a Samples,
    pub cycle: u64,
    /// The finished iterations.
    pub finished: u32,
    /// The file's number for each of the engine's items.
    pub numbers: &'a [u32],
}

/// Where an ant may be.
#[derive(Clone, Copy)]
pub(super) enum Seat {
    /// One of [`STAGES`].
    Stage(usize),
    /// One of [`Station::lanes`].
    Lane(usize),
}

pub(super) struct Station {
    /// The paths of the station, of the module that has its roulette, and of each lane that works
    /// on one ant at a time.
    pub scope: String,
    pub builder: String,
    pub lanes: Vec<String>,
    problem: rule::Kind,
    first_lane: u32,
    owners: MemoryId,
    roulette: Roulette,
    kind: Kind,
}

struct Roulette {
    items: Tap,
    weights: Tap,
    draw: Tap,
    greedy: Option<Tap>,
    threshold: Tap,
    chosen: Tap,
}

enum Kind {
    /// With each stage's buffer.
    Tours(Ring, Vec<Tap>),
    SearchedTours(Ring, Collector),
    Assignments(Construction),
}

struct Ring {
    valid: Vec<Tap>,
    direct: Tap,
    /// The others are of the stage `choose`.
    places: Tap,
    starting: Tap,
    from_page: Tap,
    bank: Tap,
    position: Tap,
    city: Tap,
}

struct Collector {
    /// The place that is in `pick`.
    next_place: Tap,
    busy: Tap,
    /// Each lane's bank above its buffer, and the bits of a buffer.
    ants: MemoryId,
    buffer_bits: u32,
}

struct Construction {
    occupied: Tap,
    buffer: Tap,
    bank: Tap,
    spun: Tap,
    uniform: Tap,
    facility: Tap,
}

impl Station {
    /// The stations of an engine, in the order of their lanes.
    pub fn all(build: &Build, tapper: &mut Tapper) -> Result<Vec<Self>, Error> {
        let (mut stations, mut first_lane) = (Vec::new(), 0);
        for (path, owners) in tapper.simulator.memories() {
            if let Some(scope) = path.strip_suffix(".solution_buffer.ants") {
                let station = Self::new(build, tapper, scope, owners, first_lane)?;
                first_lane += station.lanes.len().max(1) as u32;
                stations.push(station);
            }
        }
        Ok(stations)
    }

    fn new(
        build: &Build,
        tapper: &mut Tapper,
        scope: &str,
        owners: MemoryId,
        first_lane: u32,
    ) -> Result<Self, Error> {
        let (lane, simulator) = (format!("{scope}.lane"), tapper.simulator);
        let (builder, lanes, kind) = match build.architecture() {
            Architecture::Tsp => {
                let buffers = stages(tapper, &lane, "buffer")?;
                let ring = Ring::new(tapper, &lane)?;
                (lane, Vec::new(), Kind::Tours(ring, buffers))
            }
            Architecture::ThreeOpt => {
                let (ring, collector) = (format!("{lane}.ring"), format!("{lane}.collector"));
                let buffer = simulator.find(&format!("{collector}.buffer_o"))?;
                let collector = Collector {
                    next_place: tapper.tap(&ring, "next_place_q")?,
                    busy: tapper.tap(&collector, "busy_q")?,
                    ants: simulator.memory(&format!("{collector}.ants"))?,
                    buffer_bits: buffer.shape().width,
                };
                let kind = Kind::SearchedTours(Ring::new(tapper, &ring)?, collector);
                (ring, search_lanes(simulator, &lane), kind)
            }
            Architecture::Qap | Architecture::Tabu => {
                let builder = format!("{lane}.construction");
                let kind = Kind::Assignments(Construction {
                    occupied: tapper.tap(&lane, "occupied_q")?,
                    buffer: tapper.tap(&lane, "buffer_q")?,
                    bank: tapper.tap(&lane, "bank_q")?,
                    spun: tapper.tap(&builder, "spun_q")?,
                    uniform: tapper.tap(&builder, "roulette.uniform_i")?,
                    facility: tapper.tap(&builder, "facility_q")?,
                });
                (builder, vec![lane], kind)
            }
        };
        let mut tap = |name| tapper.tap(&format!("{builder}.roulette"), name);
        let roulette = Roulette {
            items: tap("items_i")?,
            weights: tap("weights_i")?,
            draw: tap("draw_i")?,
            greedy: build.greedy.then(|| tap("greedy_i")).transpose()?,
            threshold: tap("draw_threshold_q")?,
            chosen: tap("item_o")?,
        };
        Ok(Self {
            scope: scope.into(),
            builder,
            lanes,
            problem: build.problem,
            first_lane,
            owners,
            roulette,
            kind,
        })
    }

    pub fn has_ring(&self) -> bool {
        !matches!(self.kind, Kind::Assignments(_))
    }

    /// The roulette's slots.
    pub fn slots(&self) -> usize {
        self.roulette.items.len()
    }

    /// The number of the ant in a seat, if there is one.
    pub fn ant(&self, at: Moment, seat: Seat) -> Option<u32> {
        let now = |tap| at.samples.now(tap);
        let buffer = match (&self.kind, seat) {
            (Kind::Tours(ring, _) | Kind::SearchedTours(ring, _), Seat::Stage(stage))
                if now(&ring.valid[stage]) == 0 =>
            {
                None
            }
            (Kind::Tours(_, buffers), Seat::Stage(stage)) => Some(now(&buffers[stage])),
            (Kind::Tours(..), Seat::Lane(_)) => None,
            (Kind::SearchedTours(_, collector), Seat::Stage(stage)) => {
                collector.buffer(at, collector.place(at, stage))
            }
            (Kind::SearchedTours(_, collector), Seat::Lane(lane)) => collector.buffer(at, lane),
            (Kind::Assignments(lane), _) => (now(&lane.occupied) == 1).then(|| now(&lane.buffer)),
        };
        word(at, self.owners, buffer? as usize).map(|ant| ant as u32)
    }

    /// The choice that the roulette shows in this cycle, if it shows one.
    pub fn decision(&self, at: Moment) -> Option<Decision> {
        let (samples, roulette) = (at.samples, &self.roulette);
        let is = |tap| samples.now(tap) == 1;
        // A construction holds the roulette's inputs still until it has the choice.
        let since = |latency| u32::from(self.has_ring()) * (Wheel::ITEM_LATENCY - latency);
        let with_draw = |tap| samples.earlier(tap, since(Wheel::DRAW_LATENCY))[0];
        let spin = match roulette.greedy.as_ref().map(with_draw) {
            Some(1) => Manner::Greedy,
            _ => Manner::Roulette,
        };
        let (manner, bank, step, from) = match &self.kind {
            Kind::Tours(ring, _) | Kind::SearchedTours(ring, _) => {
                let manner = match () {
                    () if !is(&ring.places) => return None,
                    () if is(&ring.starting) => Manner::Start,
                    () if is(&ring.from_page) => Manner::Fallback,
                    () if with_draw(&ring.direct) == 1 => Manner::Fixed,
                    () => spin,
                };
                (manner, &ring.bank, &ring.position, &ring.city)
            }
            Kind::Assignments(lane) if !is(&lane.spun) || is(&lane.uniform) => return None,
            Kind::Assignments(lane) => (spin, &lane.bank, &lane.facility, &lane.facility),
        };
        let place = match &self.kind {
            Kind::SearchedTours(_, collector) => collector.place(at, CHOOSE),
            _ => 0,
        };
        let number = |item: u64| at.numbers.get(item as usize).copied();
        let has_slots = manner != Manner::Start;
        let [items, weights] =
            [&roulette.items, &roulette.weights].map(|tap| samples.earlier(tap, since(0)));
        let slots = items.iter().zip(weights).map(|(&item, &weight)| {
            (number(item).filter(|_| has_slots && weight > 0)).map(|item| (item, weight))
        });
        let is_ahead = (samples.now(bank) as u32 ^ at.finished) & 1;
        Some(Decision {
            kind: self.problem,
            cycle: at.cycle,
            lane: self.first_lane + place as u32,
            iteration: at.finished.wrapping_add(is_ahead),
            ant: self.ant(at, Seat::Stage(CHOOSE))?,
            step: samples.now(step) as u32,
            from: number(samples.now(from)).filter(|_| has_slots),
            chosen: number(samples.now(&roulette.chosen))?,
            manner,
            draw: with_draw(&roulette.draw) as u32,
            threshold: samples.earlier(&roulette.threshold, since(Wheel::EMPTY_LATENCY))[0],
            slots: slots.collect(),
        })
    }
}

impl Ring {
    fn new(tapper: &mut Tapper, scope: &str) -> Result<Self, Error> {
        let valid = stages(tapper, scope, "valid")?;
        let mut tap = |name| tapper.tap(scope, name);
        Ok(Self {
            valid,
            direct: tap("sum2_direct_q")?,
            places: tap("choose_places_q")?,
            starting: tap("choose_starting_q")?,
            from_page: tap("choose_from_page_q")?,
            bank: tap("choose_bank_q")?,
            position: tap("choose_position_q")?,
            city: tap("choose_city_q")?,
        })
    }
}

impl Collector {
    /// The place of the ring that is in a stage, which is also the number of its search lane.
    fn place(&self, at: Moment, stage: usize) -> usize {
        let in_choose = at.samples.now(&self.next_place) as usize + STAGES.len() - 1;
        (in_choose + CHOOSE - stage) % STAGES.len()
    }

    fn buffer(&self, at: Moment, lane: usize) -> Option<u64> {
        let is_busy = at.samples.now(&self.busy) >> lane & 1 == 1;
        let ant = word(at, self.ants, lane).filter(|_| is_busy)?;
        Some(ant & ((1 << self.buffer_bits) - 1))
    }
}

/// The register of this name in each stage.
fn stages(tapper: &mut Tapper, scope: &str, name: &str) -> Result<Vec<Tap>, Error> {
    let tap = |stage| tapper.tap(scope, &format!("{stage}_{name}_q"));
    STAGES.into_iter().map(tap).collect()
}

/// The paths of the instances in a colony's groups.
fn search_lanes(simulator: &Simulator, colony: &str) -> Vec<String> {
    let groups = format!("{colony}.group");
    let is_lane = |rest: &str| rest.matches('.').count() == 1;
    let scopes = simulator.signals().iter().map(|signal| signal.scope());
    let mut lanes =
        Vec::from_iter(scopes.filter(|it| it.strip_prefix(&groups).is_some_and(is_lane)));
    lanes.dedup();
    lanes.into_iter().map(String::from).collect()
}

fn word(at: Moment, memory: MemoryId, address: usize) -> Option<u64> {
    let mut word = [0];
    at.simulator.read_memory(memory, address, &mut word).ok()?;
    Some(word[0])
}
