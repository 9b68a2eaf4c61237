//! What it costs to travel a path of an asymmetric tour backwards, from running sums.

use super::costs::{Costs, Length};
use super::cycle::Cycle;
use super::layout::Layout;

#[derive(Clone)]
pub(super) struct Skew<L> {
    cities: Vec<Entry<L>>,
    total: L,
    is_current: bool,
}

#[derive(Clone, Copy, Default)]
struct Entry<L> {
    /// The city's successor when last seen, and the extra cost of reversing that edge. Most
    /// edges survive a move, so most of an update reads no distances.
    edge: Option<(u32, L)>,
    /// The number of edges from city 0 to here, and the extra cost of reversing them.
    rank: usize,
    sum: L,
}

impl<L: Length> Skew<L> {
    pub fn new(size: usize) -> Self {
        Self {
            cities: vec![Entry::default(); size],
            total: L::default(),
            is_current: false,
        }
    }

    /// To be called whenever the tour changes.
    pub fn invalidate(&mut self) {
        self.is_current = false;
    }

    /// The extra cost of reversing the path that leads forward from `first` to `last`.
    pub fn of_path(
        &mut self,
        costs: &impl Costs<Length = L>,
        cycle: &Cycle<impl Layout>,
        first: u32,
        last: u32,
    ) -> L {
        if !self.is_current {
            self.update(costs, cycle);
        }
        let (first, last) = (&self.cities[first as usize], &self.cities[last as usize]);
        let wrap = if first.rank > last.rank {
            self.total
        } else {
            L::default()
        };
        last.sum - first.sum + wrap
    }

    fn update(&mut self, costs: &impl Costs<Length = L>, cycle: &Cycle<impl Layout>) {
        let (mut city, mut sum) = (0, L::default());
        for rank in 0..self.cities.len() {
            let next = cycle.step::<true>(city);
            let entry = &mut self.cities[city as usize];
            let extra = match entry.edge {
                Some((known, extra)) if known == next => extra,
                _ => costs.length(next, city) - costs.length(city, next),
            };
            *entry = Entry {
                edge: Some((next, extra)),
                rank,
                sum,
            };
            (city, sum) = (next, sum + extra);
        }
        (self.total, self.is_current) = (sum, true);
    }
}
