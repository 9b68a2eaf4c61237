//! A child in the making: parent A with the edges of an E-set exchanged, and its subtours merged.

use std::ops::Range;
use std::sync::Arc;

use super::cycles::{AbCycles, added, removed};
use super::subtours::Subtours;
use super::{Change, Parent};
use crate::local::tour::costs::Costs;
use crate::local::tour::search::Lists;

#[derive(Clone)]
pub(super) struct Draft<C: Costs> {
    pub costs: C,
    lists: Arc<Lists<C::Length>>,
    /// Each city's two neighbours: in a directed tour, the one before and the one after.
    links: Vec<[u32; 2]>,
    /// The cities whose links may not be A's.
    touched: Vec<u32>,
    subtours: Subtours,
    /// The positions in A of the subtour that is being merged, as ranges and as flags.
    ranges: Vec<Range<usize>>,
    is_inside: Vec<bool>,
}

/// Two subtours become one if `[u, u2, v, v2]` gives up `u u2` and `v2 v` for `u v` and `v2 u2`.
type Merge = [u32; 4];

impl<C: Costs> Draft<C> {
    pub fn new(costs: C, lists: Arc<Lists<C::Length>>) -> Self {
        Self {
            costs,
            lists,
            links: Vec::new(),
            touched: Vec::new(),
            subtours: Subtours::default(),
            ranges: Vec::new(),
            is_inside: Vec::new(),
        }
    }

    pub fn is_symmetric(&self) -> bool {
        self.lists.incoming.is_none()
    }

    /// Becomes a copy of A.
    pub fn load(&mut self, a: &Parent) {
        self.links.clone_from(&a.links);
        self.is_inside.resize(a.links.len(), false);
    }

    pub fn sum(&self, edges: impl Iterator<Item = [u32; 2]>) -> i128 {
        edges
            .map(|[from, to]| self.costs.length(from, to).into())
            .sum()
    }

    /// Gives `city` the neighbour `new` for `old`, which in a directed tour is on that `side`.
    fn relink(&mut self, city: u32, side: usize, old: u32, new: u32) {
        let links = &mut self.links[city as usize];
        links[side ^ usize::from(links[side] != old)] = new;
        self.touched.push(city);
    }

    /// Exchanges the edges of a closed walk that starts with one to give up.
    fn exchange(&mut self, cycle: &[u32]) {
        let mut before = cycle[cycle.len() - 1];
        for (index, [from, to]) in removed(cycle).enumerate() {
            let after = *cycle.get(2 * index + 2).unwrap_or(&cycle[0]);
            self.relink(from, 1, to, before);
            self.relink(to, 0, from, after);
            before = to;
        }
    }

    /// Writes what the child of an E-set changes, if it is shorter than A, and gives by how much.
    ///
    /// Merging is most of the work and seldom gains, so unlike the paper's, a child is given up as
    /// soon as its subtours together are no shorter than A.
    pub fn assemble(
        &mut self,
        a: &Parent,
        cycles: &AbCycles,
        e_set: &[usize],
        change: &mut Change,
    ) -> Option<i128> {
        let all = || e_set.iter().map(|&index| cycles.cycle(index));
        let gain = self.sum(all().flat_map(removed)) - self.sum(all().flat_map(added));
        if gain <= 0 {
            return None;
        }
        (self.subtours).find(a, all().flat_map(removed), all().flat_map(added));
        all().for_each(|cycle| self.exchange(cycle));
        let gain = self.merge_subtours(a, gain);
        if gain.is_some() {
            self.describe(a, change);
        }
        for city in self.touched.drain(..) {
            self.links[city as usize] = a.links[city as usize];
        }
        gain
    }

    /// Merges the smallest subtour with another until one is left, and gives what remains of `gain`.
    fn merge_subtours(&mut self, a: &Parent, mut gain: i128) -> Option<i128> {
        while let Some(segment) = self.subtours.smallest() {
            self.subtours.positions(segment, &mut self.ranges);
            self.mark(true);
            let merge = self.cheapest_merge(a);
            self.mark(false);
            let (cost, [u, u2, v, v2]) = merge?;
            gain = Some(gain - cost.into()).filter(|&gain| gain > 0)?;
            self.exchange(&[u, u2, v2, v]);
            let ends = [u, v].map(|city| self.subtours.segment_at(a.position[city as usize]));
            self.subtours.join(ends);
        }
        Some(gain)
    }

    fn mark(&mut self, is_inside: bool) {
        for range in &self.ranges {
            self.is_inside[range.clone()].fill(is_inside);
        }
    }

    /// The best merge that gives a city of the marked subtour one of its candidate edges.
    fn cheapest_merge(&self, a: &Parent) -> Option<(C::Length, Merge)> {
        let length = |from, to| self.costs.length(from, to);
        let is_outside = |edge: &&(_, u32)| !self.is_inside[a.position[edge.1 as usize] as usize];
        let mut best: Option<(C::Length, Merge)> = None;
        let mut offer = |cost, merge| {
            if best.is_none_or(|best| cost < best.0) {
                best = Some((cost, merge));
            }
        };
        for &u in self.ranges.iter().flat_map(|range| &a.order[range.clone()]) {
            let beside = self.links[u as usize];
            let outgoing = self.lists.outgoing.of(u).iter().filter(is_outside);
            let Some(incoming) = &self.lists.incoming else {
                for &(new, v) in outgoing {
                    let without = |u2| (u2, new - length(u, u2));
                    let own = [without(beside[0]), without(beside[1])];
                    for v2 in self.links[v as usize] {
                        let old = length(v2, v);
                        for (u2, cost) in own {
                            offer(cost - old + length(v2, u2), [u, u2, v, v2]);
                        }
                    }
                }
                continue;
            };
            let leaving = outgoing.map(|&(_, v)| [u, beside[1], v, self.links[v as usize][0]]);
            let entering = (incoming.of(u).iter().filter(is_outside))
                .map(|&(_, v2)| [beside[0], u, self.links[v2 as usize][1], v2]);
            for merge @ [u, u2, v, v2] in leaving.chain(entering) {
                offer(
                    length(u, v) - length(u, u2) + length(v2, u2) - length(v2, v),
                    merge,
                );
            }
        }
        best
    }

    /// Lists the edges that differ from A's. A merge may have undone a part of the E-set.
    fn describe(&mut self, a: &Parent, change: &mut Change) {
        let is_symmetric = self.is_symmetric();
        change.removed.clear();
        change.added.clear();
        change.links.clear();
        for &city in &self.touched {
            let old = a.links[city as usize];
            let new = std::mem::replace(&mut self.links[city as usize], old);
            if new == old {
                continue;
            }
            change.links.push((city, new));
            for (edges, own, others) in [
                (&mut change.removed, old, new),
                (&mut change.added, new, old),
            ] {
                if is_symmetric {
                    let ends = own
                        .into_iter()
                        .filter(|end| city < *end && !others.contains(end));
                    edges.extend(ends.map(|end| [city, end]));
                } else if own[1] != others[1] {
                    edges.push([city, own[1]]);
                }
            }
        }
    }

    /// The child that a change makes of A, after which this must be loaded again.
    pub fn finish(&mut self, change: &Change, length: i128) -> Parent {
        for &(city, links) in &change.links {
            self.links[city as usize] = links;
        }
        Parent::from_links(&self.links, length)
    }
}
