//! A pool of diverse tours, whose ants are built from two members' edges: the genetic algorithm
//! with edge assembly crossover of Nagata and Kobayashi (2013).
//!
//! In a generation, each member is parent A once and may give way to its own child, and to no
//! other. That, and the choice of the child by edge entropy, keep the members apart.

use rand::RngExt;
use rand::seq::{IndexedRandom, SliceRandom};
use serde::{Deserialize, Serialize};

use crate::local::{
    Crossover, Editor, Frequencies, Method, Near, Parent, Stop, Strategy, breeding,
};
use crate::problem::{Tsp, check_permutation};
use crate::search::permutation::{Graph, Permutations};
use crate::search::{Context, Random, WorkerPool};

/// The members of the first pool. With 64, it missed the optimum of 1,500 cities too often.
const FIRST_MEMBERS: usize = 96;
/// This many later pools each have twice the members of the last.
const DOUBLINGS: u64 = 3;
/// The cities of all members together, at 16 bytes each. A tour that leaves room for fewer than
/// the fewest members has no pool.
const MOST_ENTRIES: usize = 1 << 21;
const FEWEST_MEMBERS: usize = 32;
/// Local search alone solves a shorter tour.
const FEWEST_CITIES: usize = 12;

/// The crossings of an iteration, for each ant. They take about as long as its other work.
const CROSSINGS: usize = 12;
/// The crossings of the elite in an iteration.
const ELITE_CROSSINGS: usize = 4;
/// The chance that an ant of the first generation takes each next nearest city.
const GREED: f64 = 0.7;
/// A strategy is spent after this many generations in a row in which at most one member in
/// [`FEW`] gave way.
const PATIENCE: usize = 3;
const FEW: usize = 16;

pub(super) struct Pool {
    tsp: Tsp,
    members: Vec<Parent>,
    progress: Progress,
    /// Counted once the pool is full.
    frequencies: Option<Frequencies>,
    editor: Box<dyn Editor>,
    crossover: Box<dyn Crossover>,
    founders: WorkerPool<Box<dyn Editor>>,
    breeders: WorkerPool<Box<dyn Crossover>>,
}

#[derive(Clone, Copy, Serialize, Deserialize)]
struct Progress {
    capacity: usize,
    /// None once the pool has converged.
    strategy: Option<Strategy>,
    /// The next parent A of this generation, and how many before it gave way.
    next: usize,
    replaced: usize,
    /// The generations in a row in which few did.
    idle: usize,
}

/// A pool in a checkpoint.
#[derive(Serialize, Deserialize)]
pub(super) struct Stored {
    progress: Progress,
    tours: Vec<Vec<u32>>,
}

impl Pool {
    /// The members of a pool that follows `earlier` ones, if tours of this size suit a pool.
    pub fn capacity(size: usize, earlier: u64) -> Option<usize> {
        let wanted = FIRST_MEMBERS << earlier.min(DOUBLINGS);
        let capacity = wanted.min(MOST_ENTRIES / size);
        (size >= FEWEST_CITIES && capacity >= FEWEST_MEMBERS).then_some(capacity)
    }

    /// An empty pool. `None` if its set-up must stop.
    pub fn new(
        tsp: &Tsp,
        near: &Near,
        method: Method,
        capacity: usize,
        stop: Stop,
    ) -> Option<Self> {
        // Lin-Kernighan makes the first members too much alike, and takes longer than it saves.
        let method = match method {
            Method::LinKernighan if tsp.is_symmetric() => Method::TwoOptOrOpt,
            Method::LinKernighan => Method::ThreeOpt,
            method => method,
        };
        let (editor, crossover) = breeding(tsp, near, method, stop)?;
        Some(Self {
            tsp: tsp.clone(),
            members: Vec::with_capacity(capacity),
            progress: Progress {
                capacity,
                strategy: Some(Strategy::Single),
                next: 0,
                replaced: 0,
                idle: 0,
            },
            frequencies: None,
            editor,
            crossover,
            founders: WorkerPool::default(),
            breeders: WorkerPool::default(),
        })
    }

    /// The tours of an iteration, from one to `count`. `None` once the pool has converged.
    pub fn advance(
        &mut self,
        context: &Context<Permutations>,
        (near, graph): (&Near, &Graph),
        elite: &[u32],
        count: usize,
    ) -> Option<Vec<Vec<u32>>> {
        let strategy = self.progress.strategy?;
        Some(match self.progress.capacity - self.members.len() {
            0 => self.breed(context, strategy, elite, count),
            vacancies => self.found(context, near, graph, count.min(vacancies)),
        })
    }

    /// Adds members that owe nothing to earlier tours: randomised nearest-neighbour tours, each
    /// taken to a local optimum.
    fn found(
        &mut self,
        context: &Context<Permutations>,
        near: &Near,
        graph: &Graph,
        count: usize,
    ) -> Vec<Vec<u32>> {
        let build = |editor: &mut Box<dyn Editor>, ant| {
            let (mut random, stop) = (context.random(ant), &|| context.must_stop());
            let start = random.random_range(0..graph.size() as u32);
            let choose = |city, visited: &[bool]| {
                let is_open = |&end: &u32| visited.get(end as usize) == Some(&false);
                let mut open = graph.ends(city).iter().copied().filter(is_open);
                let nearest = open.clone().next();
                open.find(|_| random.random_bool(GREED)).or(nearest)
            };
            let mut tour = near.tour_by(start, choose, stop);
            editor.improve(&mut tour, stop);
            tour
        };
        let tours = (self.founders).map(context.threads, 0..count, || self.editor.twin(), build);
        (self.members).extend(tours.iter().map(|tour| self.crossover.parent(tour)));
        tours
    }

    /// Crosses the next members of the generation, each with the one after it. An ant hands in the
    /// shortest of its share of them.
    fn breed(
        &mut self,
        context: &Context<Permutations>,
        strategy: Strategy,
        elite: &[u32],
        count: usize,
    ) -> Vec<Vec<u32>> {
        let (size, first) = (self.members.len(), self.progress.next);
        let random = &mut context.fork(1).random(0);
        if first == 0 {
            self.members.shuffle(random);
        }
        let count_edges = || Frequencies::new(&self.members, self.tsp.is_symmetric());
        let frequencies = self.frequencies.get_or_insert_with(count_edges);
        let turn = first..size.min(first + CROSSINGS * count);
        let cross = |crossover: &mut Box<dyn Crossover>, index: usize| {
            let parents = [index, (index + 1) % size].map(|index| &self.members[index]);
            crossover.cross(
                parents,
                strategy,
                Some(frequencies),
                &mut context.random(index),
            )
        };
        let twin = || self.crossover.twin();
        let children = (self.breeders).map_until(context.threads, turn.clone(), twin, cross);
        for (member, child) in self.members[first..].iter_mut().zip(children) {
            if let Some((child, change)) = child {
                frequencies.apply(&change);
                *member = child;
                self.progress.replaced += 1;
            }
        }
        self.progress.reach(turn.end);

        let heir = self.cross_elite(elite, strategy, random);
        let shares = self.members[turn.clone()].chunks(turn.len().div_ceil(count));
        let mut ants: Vec<_> = shares
            .filter_map(|share| share.iter().min_by_key(|member| member.length))
            .collect();
        if let Some(heir) = heir.as_ref().filter(|heir| heir.length < ants[0].length) {
            ants[0] = heir;
        }
        let tour = |ant: &Parent| {
            let mut tour = ant.cities(&self.tsp);
            self.tsp.orient(&mut tour);
            tour
        };
        ants.into_iter().map(tour).collect()
    }

    /// The elite with what it can gain from a few members, if anything. It is no member itself, as
    /// it would draw the others to its own local optimum; but so it improves long before they pass it.
    fn cross_elite(
        &mut self,
        elite: &[u32],
        strategy: Strategy,
        random: &mut Random,
    ) -> Option<Parent> {
        let (elite, mut heir) = (self.crossover.parent(elite), None);
        for _ in 0..ELITE_CROSSINGS {
            let parents = [
                heir.as_ref().unwrap_or(&elite),
                self.members.choose(random)?,
            ];
            let child = self.crossover.cross(parents, strategy, None, random);
            heir = child.map(|(child, _)| child).or(heir);
        }
        heir
    }

    pub fn save(&self) -> Stored {
        Stored {
            progress: self.progress,
            tours: Vec::from_iter(self.members.iter().map(|member| member.cities(&self.tsp))),
        }
    }

    /// Takes a new pool to a stored state; `None` if that is of another pool or problem.
    pub fn restored(mut self, Stored { progress, tours }: Stored) -> Option<Self> {
        let is_tour = |tour: &Vec<u32>| check_permutation(tour, self.tsp.size()).is_ok();
        let fits = progress.capacity == self.progress.capacity
            && tours.len() <= progress.capacity
            && progress.replaced <= progress.next
            && progress.next < progress.capacity
            && progress.idle < PATIENCE
            && tours.iter().all(is_tour);
        fits.then_some(())?;
        self.members = Vec::from_iter(tours.iter().map(|tour| self.crossover.parent(tour)));
        self.progress = progress;
        Some(self)
    }
}

impl Progress {
    /// Moves on to this member. At the end of a generation, a spent strategy makes way for the next.
    fn reach(&mut self, next: usize) {
        self.next = next % self.capacity;
        if self.next > 0 {
            return;
        }
        let is_idle = std::mem::take(&mut self.replaced) <= self.capacity / FEW;
        self.idle = if is_idle { self.idle + 1 } else { 0 };
        if self.idle == PATIENCE {
            self.idle = 0;
            self.strategy = (self.strategy == Some(Strategy::Single)).then_some(Strategy::Block2);
        }
    }
}
