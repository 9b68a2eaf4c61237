//! How the reference's ants build assignments. As for tours there is no pheromone matrix (Angus
//! 2008, 4.6): a facility's roulette has a slot for its location in each member, and one for a
//! random free location.

use super::{FREE_WEIGHT, Tables, exchange, tabu};
use crate::rule::roulette::{Choice, Slot, choose};
use crate::rule::stream::Stream;
use crate::rule::{ChipSearch, RuleMember, RuleParameters};

/// One iteration's view of the instance and the population.
pub(in crate::rule) struct Construction<'a> {
    tables: &'a Tables,
    /// Each member's locations, and its weight.
    guides: Vec<(&'a [u32], u32)>,
    parameters: &'a RuleParameters,
}

impl<'a> Construction<'a> {
    pub fn new(
        tables: &'a Tables,
        parameters: &'a RuleParameters,
        members: &'a [Option<RuleMember>],
    ) -> Self {
        let guide = |(place, member): (usize, &'a Option<RuleMember>)| {
            Some((&member.as_ref()?.items[..], parameters.wiring.weight(place)))
        };
        Self {
            tables,
            guides: members.iter().enumerate().filter_map(guide).collect(),
            parameters,
        }
    }

    /// One ant's assignment, after its search.
    pub fn build(&self, mut stream: Stream) -> RuleMember {
        let mut items = self.place(&mut stream, |_| {});
        match self.parameters.wiring.search {
            ChipSearch::Tabu => items = tabu::search(self.tables, self.parameters, items, stream),
            _ => exchange::descend(self.tables, &mut items),
        }
        let cost = self.tables.cost(&items);
        RuleMember { items, cost }
    }

    /// Places the facilities in order, each with two steps of the stream. The locations behind
    /// those of the placed facilities are the free list.
    pub fn place(&self, stream: &mut Stream, mut observe: impl FnMut(Choice)) -> Vec<u32> {
        let mut locations: Vec<u32> = (0..self.tables.size()).collect();
        for facility in 0..locations.len() {
            let free = &mut locations[facility..];
            let any = free[stream.take().below(free.len() as u64) as usize];
            let guided = self.guides.iter();
            let offers = guided.map(|&(member, weight)| (member[facility], weight));
            let slots: Vec<Slot> = offers
                .chain([(any, FREE_WEIGHT)])
                .filter(|(item, _)| free.contains(item))
                .map(|(item, weight)| Slot {
                    item,
                    weight: weight.into(),
                })
                .collect();
            let random = stream.take();
            let chosen = choose(&slots, random, self.parameters.greedy_chances());
            let at = free.iter().position(|&location| Some(location) == chosen);
            free.swap(0, at.expect("the last slot is always free"));
            observe(Choice {
                slots: &slots,
                random,
                item: free[0],
            });
        }
        locations
    }
}
