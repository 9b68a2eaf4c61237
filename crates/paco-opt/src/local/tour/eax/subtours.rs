//! The subtours that an E-set leaves, as sets of segments of parent A. Finding and joining them
//! takes time in proportion to the E-set, and not to the tour.

use std::ops::Range;

use super::Parent;

#[derive(Clone, Default)]
pub(super) struct Subtours {
    /// The position in A at which each segment starts, rising. The last one wraps round.
    starts: Vec<u32>,
    /// The segment of each city that is at an end of one.
    segment_of: Vec<u32>,
    /// A union-find forest of the segments, with the cities under each root.
    parents: Vec<u32>,
    sizes: Vec<u32>,
    /// The segments of each subtour, as a ring.
    next: Vec<u32>,
    roots: Vec<u32>,
}

impl Subtours {
    /// Cuts `a` at the edges `removed`, and joins its segments by those `added`.
    pub fn find(
        &mut self,
        a: &Parent,
        removed: impl Iterator<Item = [u32; 2]>,
        added: impl Iterator<Item = [u32; 2]>,
    ) {
        let size = a.order.len() as u32;
        self.starts.clear();
        self.starts.extend(removed.map(|edge| a.cut(edge)));
        self.starts.sort_unstable();
        let count = self.starts.len() as u32;
        self.segment_of.resize(size as usize, 0);
        self.sizes.clear();
        for (segment, &start) in (0..).zip(&self.starts) {
            let end = *self
                .starts
                .get(segment as usize + 1)
                .unwrap_or(&self.starts[0]);
            let last = a.links[a.order[end as usize] as usize][0];
            self.segment_of[a.order[start as usize] as usize] = segment;
            self.segment_of[last as usize] = segment;
            self.sizes.push(if end > start {
                end - start
            } else {
                end + size - start
            });
        }
        for list in [&mut self.parents, &mut self.next, &mut self.roots] {
            list.clear();
            list.extend(0..count);
        }
        for [one, other] in added {
            self.join([
                self.segment_of[one as usize],
                self.segment_of[other as usize],
            ]);
        }
    }

    fn root(&mut self, mut segment: u32) -> usize {
        while self.parents[segment as usize] != segment {
            let above = self.parents[self.parents[segment as usize] as usize];
            (self.parents[segment as usize], segment) = (above, above);
        }
        segment as usize
    }

    /// Makes one subtour of those with these segments.
    pub fn join(&mut self, segments: [u32; 2]) {
        let (one, other) = (self.root(segments[0]), self.root(segments[1]));
        if one != other {
            self.parents[one] = other as u32;
            self.sizes[other] += self.sizes[one];
            self.next.swap(one, other);
        }
    }

    /// A segment of the subtour with the fewest cities, unless there is only one subtour.
    pub fn smallest(&mut self) -> Option<u32> {
        (self.roots).retain(|&root| self.parents[root as usize] == root);
        let roots = self.roots.iter().copied();
        (roots.min_by_key(|&root| self.sizes[root as usize])).filter(|_| self.roots.len() > 1)
    }

    pub fn segment_at(&self, position: u32) -> u32 {
        let after = self.starts.partition_point(|&start| start <= position);
        (if after == 0 { self.starts.len() } else { after }) as u32 - 1
    }

    /// Lists the positions in A of the cities in a segment's subtour.
    pub fn positions(&self, first: u32, ranges: &mut Vec<Range<usize>>) {
        ranges.clear();
        let mut segment = first as usize;
        loop {
            let start = self.starts[segment] as usize;
            match self.starts.get(segment + 1) {
                Some(&end) => ranges.push(start..end as usize),
                None => ranges.extend([start..self.segment_of.len(), 0..self.starts[0] as usize]),
            }
            segment = self.next[segment] as usize;
            if segment == first as usize {
                return;
            }
        }
    }
}
