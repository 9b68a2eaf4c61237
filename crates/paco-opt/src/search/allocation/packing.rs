//! Our default: P-ACO whose ants take some components off a member of the archive, and place them
//! again where there is room, led by another member and by their own weights for the objectives.

use libm::pow;
use rand::RngExt;
use rand::seq::{IndexedRandom, SliceRandom};

use super::{Allocation, Allocations};
use crate::problem::allocation::{Network, exceeds};
use crate::search::front::Archive;
use crate::search::{Construct, Context, Random, WorkerPool, roulette};

/// A block that has been taken off.
const NOWHERE: u16 = u16::MAX;
/// An ant that rebuilds its guide tries again, this many times at most.
const MOST_TRIES: usize = 3;
/// Ants take off this many blocks at most; more are seldom placed well.
const MOST_MOVED: usize = 30;

/// Components that must be together, as one.
struct Block {
    members: Vec<usize>,
    open: Vec<u16>,
    needs: Vec<f64>,
    /// Its largest need, as a share of all that there is.
    bulk: f64,
    costs: Vec<f64>,
    is_active: bool,
    suppliers: u64,
    /// Other blocks, with the traffic to each.
    partners: Vec<(usize, f64)>,
    rivals: Vec<usize>,
}

pub(super) struct Packing {
    plan: Plan,
    workers: WorkerPool<Ant>,
}

struct Plan {
    blocks: Vec<Block>,
    /// How much likelier the unit is that the second member has chosen.
    pheromone: f64,
}

/// One ant's partial allocation.
#[derive(Default)]
struct Ant {
    places: Vec<u16>,
    loads: Vec<f64>,
    tenants: Vec<Tenants>,
    moved: Vec<usize>,
    /// For each unit: the traffic that the block would save there, and the rivals that it would meet.
    meetings: Vec<(f64, f64)>,
    /// The units that suit the block best, with what it adds to each objective there.
    choices: Vec<(u16, [f64; 4])>,
}

#[derive(Clone, Copy, Default)]
struct Tenants {
    is_used: bool,
    is_awake: bool,
    suppliers: u64,
}

impl Packing {
    pub fn new(network: &Network, pheromone: f64) -> Self {
        let (units, kinds) = (network.units(), network.resources.len());
        let mut block_of = vec![0; network.components()];
        let mut blocks = Vec::new();
        for (members, open) in &network.blocks {
            members.iter().for_each(|&at| block_of[at] = blocks.len());
            let sum = |table: &[f64], width: usize| -> Vec<f64> {
                let total = |column| members.iter().map(|at| table[at * width + column]).sum();
                (0..width).map(total).collect()
            };
            let needs = sum(&network.needs, kinds);
            let all = |kind: usize| {
                network.capacities[kind..]
                    .iter()
                    .step_by(kinds)
                    .sum::<f64>()
            };
            let components = &network.description().components;
            blocks.push(Block {
                members: members.clone(),
                open: open.clone(),
                bulk: (0..kinds)
                    .map(|kind| needs[kind] / all(kind))
                    .fold(0.0, f64::max),
                needs,
                costs: sum(&network.costs, units),
                is_active: members.iter().any(|&at| components[at].always_active),
                suppliers: members
                    .iter()
                    .fold(0, |bits, &at| bits | network.suppliers[at]),
                partners: Vec::new(),
                rivals: Vec::new(),
            });
        }
        for &(from, to, load) in &network.signals {
            blocks[block_of[from]].partners.push((block_of[to], load));
            blocks[block_of[to]].partners.push((block_of[from], load));
        }
        for list in &network.apart {
            for &member in list {
                let rivals = list.iter().map(|&other| block_of[other]);
                blocks[block_of[member]].rivals.extend(rivals);
            }
        }
        Self {
            plan: Plan { blocks, pheromone },
            workers: WorkerPool::default(),
        }
    }
}

impl Construct<Allocations, Archive<Allocations>> for Packing {
    fn build(
        &mut self,
        context: &Context<Allocations>,
        archive: &mut Archive<Allocations>,
        count: usize,
    ) -> Vec<Allocation> {
        let (network, plan, members) = (&*context.space.0, &self.plan, archive.queue());
        let build = |ant: &mut Ant, index: usize| {
            let random = &mut context.random(index);
            let [guide, second] =
                [(); 2].map(|()| members.choose(random).map(|at| &at.solution.units[..]));
            let mut units = vec![0; network.components()];
            for _ in 0..MOST_TRIES {
                ant.take_off(network, plan, guide, random);
                ant.place_all(network, plan, second.filter(|_| second != guide), random);
                for (block, &unit) in plan.blocks.iter().zip(&ant.places) {
                    block.members.iter().for_each(|&at| units[at] = unit);
                }
                if guide != Some(&units) {
                    break;
                }
            }
            units.into()
        };
        self.workers
            .map(context.threads, 0..count, Ant::default, build)
    }
}

impl Ant {
    /// Starts from `guide` less some blocks, or without one from nothing.
    fn take_off(
        &mut self,
        network: &Network,
        plan: &Plan,
        guide: Option<&[u16]>,
        random: &mut Random,
    ) {
        let count = plan.blocks.len();
        let place = |block: &Block| guide.map_or(NOWHERE, |units| units[block.members[0]]);
        self.places.clear();
        self.places.extend(plan.blocks.iter().map(place));
        self.moved.clear();
        self.moved.extend(0..count);
        if let Some(guide) = guide {
            // Half of the ants work among a few units only, one of them overloaded if any is.
            if random.random() {
                let mut few = [(); 3].map(|()| self.places[random.random_range(0..count)]);
                let loads = network.loads(guide);
                let cells = loads.iter().zip(&network.capacities);
                let excess = cells.map(|(&load, &limit)| f64::from(exceeds(load, limit)));
                if let Some(cell) = roulette(excess, random) {
                    few[0] = (cell / network.resources.len()) as u16;
                }
                let few = &few[..random.random_range(2..=3)];
                self.moved
                    .retain(|&block| few.contains(&self.places[block]));
            }
            let most = self.moved.len().min(MOST_MOVED);
            let wanted = pow(most as f64 + 1.0, random.random()) as usize + 1;
            let kept = self.moved.partial_shuffle(random, wanted.min(most)).1.len();
            self.moved.drain(..kept);
            self.moved
                .iter()
                .for_each(|&block| self.places[block] = NOWHERE);
        } else {
            self.moved.shuffle(random);
        }
        self.loads.clear();
        self.loads.resize(network.capacities.len(), 0.0);
        self.tenants.clear();
        self.tenants.resize(network.units(), Tenants::default());
        for (index, block) in plan.blocks.iter().enumerate() {
            if self.places[index] != NOWHERE {
                self.enter(block, self.places[index]);
            }
        }
    }

    #[inline]
    fn enter(&mut self, block: &Block, unit: u16) {
        let loads = &mut self.loads[usize::from(unit) * block.needs.len()..];
        (loads.iter_mut().zip(&block.needs)).for_each(|(load, need)| *load += need);
        let tenants = &mut self.tenants[usize::from(unit)];
        tenants.is_used = true;
        tenants.is_awake |= block.is_active;
        tenants.suppliers |= block.suppliers;
    }

    fn place_all(
        &mut self,
        network: &Network,
        plan: &Plan,
        second: Option<&[u16]>,
        random: &mut Random,
    ) {
        if random.random() {
            let bulk = |block: usize| plan.blocks[block].bulk;
            self.moved.sort_by(|&a, &b| bulk(b).total_cmp(&bulk(a)));
        }
        // From an ant that ignores the objectives to one that all but obeys one of them.
        let greed = 16.0 * random.random::<f64>().powi(2);
        let weights = [(); 4].map(|()| greed * random.random::<f64>().powi(2));
        for context in 0..self.moved.len() {
            let block = &plan.blocks[self.moved[context]];
            self.list_choices(network, block);
            let mut ranges = [(f64::MAX, f64::MIN); 4];
            for (_, added) in &self.choices {
                ranges = std::array::from_fn(|at| {
                    (ranges[at].0.min(added[at]), ranges[at].1.max(added[at]))
                });
            }
            let scales: [f64; 4] =
                std::array::from_fn(|at| weights[at] / (ranges[at].1 - ranges[at].0).max(1e-200));
            let marked = second.map(|units| units[block.members[0]]);
            let weight = |&(unit, added): &(u16, [f64; 4])| {
                let harm: f64 = (0..4)
                    .map(|at| (added[at] - ranges[at].0) * scales[at])
                    .sum();
                (1.0 + plan.pheromone * f64::from(marked == Some(unit))) / (1.0 + harm).powi(2)
            };
            let unit =
                self.choices[roulette(self.choices.iter().map(weight), random).unwrap_or(0)].0;
            self.places[self.moved[context]] = unit;
            self.enter(block, unit);
        }
    }

    /// Lists the units on which a block breaks nothing, or if there are none, breaks the least.
    fn list_choices(&mut self, network: &Network, block: &Block) {
        self.meetings.clear();
        self.meetings.resize(network.units(), (0.0, 0.0));
        let partners = block
            .partners
            .iter()
            .map(|&(other, load)| (other, load, 0.0));
        for (other, load, clash) in
            partners.chain(block.rivals.iter().map(|&other| (other, 0.0, 1.0)))
        {
            if let Some(meeting) = self.meetings.get_mut(usize::from(self.places[other])) {
                *meeting = (meeting.0 + load, meeting.1 + clash);
            }
        }
        self.choices.clear();
        let mut least = f64::INFINITY;
        for &unit in &block.open {
            let index = usize::from(unit);
            let ((saved, mut harm), first) = (self.meetings[index], index * block.needs.len());
            let cells = self.loads[first..].iter().zip(&network.capacities[first..]);
            for ((load, &capacity), &need) in cells.zip(&block.needs) {
                if need > 0.0 && exceeds(load + need, capacity) {
                    harm += 1.0 - capacity / (load + need);
                }
            }
            if harm < least {
                least = harm;
                self.choices.clear();
            }
            if harm == least {
                let (own, tenants) = (&network.description().units[index], self.tenants[index]);
                let added = [
                    block.costs[index] + own.cost * f64::from(!tenants.is_used),
                    -saved,
                    own.standby * f64::from(block.is_active && !tenants.is_awake),
                    f64::from(block.suppliers & tenants.suppliers == 0),
                ];
                self.choices.push((unit, added));
            }
        }
    }
}
