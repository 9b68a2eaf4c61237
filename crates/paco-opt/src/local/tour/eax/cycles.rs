//! AB-cycles: the edges of two parents, split at random into closed walks that take an edge of
//! parent A and an edge of parent B in turn.
//!
//! Edges that both have take part too, as cycles through them lead to edges that neither has.
//! Without them, pools seldom reached the optimum of d2103.

use rand::{Rng, RngExt};

use super::{Parent, Random};

const NONE: u32 = u32::MAX;

#[derive(Clone, Default)]
pub(super) struct AbCycles {
    /// The cycles, one after the other. A's edges join the first two cities, the next two, and so
    /// on; in a directed tour, they lead that way and B's lead the other.
    cities: Vec<u32>,
    starts: Vec<usize>,
    /// For each city, the far ends of A's and of B's edges that are in no walk yet, [`NONE`] last.
    unused: Vec<[[u32; 2]; 2]>,
    /// The cities at which the parents differ, but for some that have no such edge left.
    open: Vec<u32>,
    walk: Vec<u32>,
    /// For each city, its even and its odd index in the walk.
    indices: Vec<[u32; 2]>,
}

impl AbCycles {
    pub fn count(&self) -> usize {
        self.starts.len() - 1
    }

    pub fn cycle(&self, index: usize) -> &[u32] {
        &self.cities[self.starts[index]..self.starts[index + 1]]
    }

    /// Finds cycles until there are `most`, or a few more, or no edge is left.
    pub fn find(
        &mut self,
        parents: [&Parent; 2],
        symmetric: bool,
        most: usize,
        random: &mut Random,
    ) {
        self.compare(parents, symmetric);
        self.cities.clear();
        self.starts.clear();
        self.starts.push(0);
        while self.count() < most && !self.open.is_empty() {
            let slot = random.random_range(0..self.open.len() as u32) as usize;
            match self.open[slot] {
                city if self.unused[city as usize][0][0] == NONE => {
                    self.open.swap_remove(slot);
                }
                city => self.walk_from(city, symmetric, random),
            }
        }
    }

    fn compare(&mut self, [a, b]: [&Parent; 2], symmetric: bool) {
        let size = a.links.len();
        let pairs = a.links.iter().zip(&b.links);
        self.unused.clear();
        self.unused
            .extend(pairs.clone().map(|(&a, &b)| match symmetric {
                true => [a, b],
                false => [[a[1], NONE], [b[0], NONE]],
            }));
        self.indices.resize(size, [NONE; 2]);
        self.open.resize(size, 0);
        // Which cities differ cannot be predicted, so nothing here branches on it.
        let mut count = 0;
        for (city, (a, b)) in (0..).zip(pairs) {
            let is_same = (a == b) | symmetric & (*a == [b[1], b[0]]);
            self.open[count] = city;
            count += usize::from(!is_same);
        }
        self.open.truncate(count);
    }

    /// Walks until it is back at `start`, and cuts off each cycle that it closes on the way.
    fn walk_from(&mut self, start: u32, symmetric: bool, random: &mut Random) {
        self.walk.clear();
        self.walk.push(start);
        self.indices[start as usize][0] = 0;
        let mut city = start;
        loop {
            let (index, parent) = (self.walk.len(), (self.walk.len() - 1) % 2);
            let ends = self.unused[city as usize][parent];
            let slot = usize::from(ends[1] != NONE) & (random.next_u64() >> 63) as usize;
            let next = ends[slot];
            self.unused[city as usize][parent] = [ends[1 - slot], NONE];
            if symmetric {
                let back = &mut self.unused[next as usize][parent];
                *back = [back[0] ^ back[1] ^ city, NONE];
            }
            city = next;
            let earlier = self.indices[city as usize][index % 2] as usize;
            if earlier == NONE as usize {
                self.indices[city as usize][index % 2] = index as u32;
                self.walk.push(city);
                continue;
            }
            // There and back along a common edge changes nothing.
            if index - earlier > 2 {
                let odd = earlier % 2;
                self.cities.extend(&self.walk[earlier + odd..]);
                self.cities.extend(&self.walk[earlier..earlier + odd]);
                self.starts.push(self.cities.len());
            }
            for index in earlier + 1..index {
                self.indices[self.walk[index] as usize][index % 2] = NONE;
            }
            self.walk.truncate(earlier + 1);
            if earlier == 0 {
                self.indices[start as usize][0] = NONE;
                return;
            }
        }
    }
}

/// The edges of A in a cycle.
pub(super) fn removed(cycle: &[u32]) -> impl Iterator<Item = [u32; 2]> {
    cycle.as_chunks().0.iter().copied()
}

/// The edges of B in a cycle.
pub(super) fn added(cycle: &[u32]) -> impl Iterator<Item = [u32; 2]> {
    let inner = removed(&cycle[1..]).map(|[to, from]| [from, to]);
    inner.chain([[cycle[0], cycle[cycle.len() - 1]]])
}
