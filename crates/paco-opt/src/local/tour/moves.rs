//! 2-opt and Or-opt. Each is written for one direction of travel; `FORWARD = false` is its mirror image.

use super::TourSearch;
use super::costs::Costs;
use crate::local::Method;

/// Or-opt moves at most this many cities.
const LONGEST_SEGMENT: usize = 3;

/// Consecutive cities that might move, with the cities `before` and `after` them.
#[derive(Clone, Copy)]
struct Segment<L> {
    before: u32,
    first: u32,
    middle: u32,
    last: u32,
    after: u32,
    /// What the tour saves if `before` and `after` are joined instead.
    saving: L,
}

impl<C: Costs> TourSearch<C> {
    /// Makes the first move found that gains by giving `a` a nearer successor.
    pub(super) fn improve_at<const FORWARD: bool>(&mut self, a: u32) -> bool {
        let b = self.next::<FORWARD>(a);
        let old = self.length::<FORWARD>(a, b);
        for rank in 0.. {
            let neighbours = self.lists.leaving::<FORWARD>();
            let Some(&(new, c)) = neighbours.of(a).get(rank).filter(|&&(new, _)| new < old) else {
                break;
            };
            if self.method != Method::OrOpt && self.try_two_opt::<FORWARD>(b, c, old - new)
                || self.method != Method::TwoOpt && self.try_or_opt::<FORWARD>([a, b, c])
            {
                return true;
            }
        }
        false
    }

    /// `a b .. c d` becomes `a c .. b d`. `gain` is what `a c` saves over `a b`.
    #[inline]
    fn try_two_opt<const FORWARD: bool>(&mut self, b: u32, c: u32, gain: C::Length) -> bool {
        let d = self.next::<FORWARD>(c);
        let mut gain = gain + self.length::<FORWARD>(c, d) - self.length::<FORWARD>(b, d);
        if let Some(skew) = &mut self.skew {
            let (first, last) = if FORWARD { (b, c) } else { (c, b) };
            gain = gain - skew.of_path(&self.costs, &self.cycle, first, last);
        }
        if gain <= C::Length::default() {
            return false;
        }
        self.reverse::<FORWARD>(b, c);
        self.gain += gain.into();
        true
    }

    /// Joins `a` to `c` by moving a segment that ends in one of them to the side of the other.
    fn try_or_opt<const FORWARD: bool>(&mut self, [a, b, c]: [u32; 3]) -> bool {
        let (before_c, after_c) = (self.previous::<FORWARD>(c), self.next::<FORWARD>(c));
        let (mut from_c, mut to_c, mut to_a) = (c, c, a);
        // A segment leaves at least two cities behind, so that it has somewhere to go.
        for count in 1..=LONGEST_SEGMENT.min(self.queued.len().saturating_sub(2)) {
            let starting = self.segment::<FORWARD>(c, from_c);
            let own = self.segment::<FORWARD>(to_a, a);
            if self.try_insert::<FORWARD>(starting, [a, b], false)
                || self.try_insert::<FORWARD>(own, [before_c, c], false)
                || self.try_insert::<FORWARD>(own, [c, after_c], true)
                || count > 1
                    && self.try_insert::<FORWARD>(self.segment::<FORWARD>(to_c, c), [a, b], true)
            {
                return true;
            }
            (from_c, to_c, to_a) = (starting.after, self.previous::<FORWARD>(to_c), own.before);
        }
        false
    }

    #[inline]
    fn segment<const FORWARD: bool>(&self, first: u32, last: u32) -> Segment<C::Length> {
        let (before, after) = (self.previous::<FORWARD>(first), self.next::<FORWARD>(last));
        let middle = if first == last {
            first
        } else {
            self.next::<FORWARD>(first)
        };
        let length = |from, to| self.length::<FORWARD>(from, to);
        let saving = length(before, first) + length(last, after) - length(before, after);
        Segment {
            before,
            first,
            middle,
            last,
            after,
            saving,
        }
    }

    /// Moves a segment between two consecutive cities, perhaps turned round, if that gains.
    #[inline]
    fn try_insert<const FORWARD: bool>(
        &mut self,
        segment: Segment<C::Length>,
        [left, right]: [u32; 2],
        turn: bool,
    ) -> bool {
        let Segment {
            before,
            first,
            middle,
            last,
            after,
            saving,
        } = segment;
        if [before, first, middle, last].contains(&left) {
            return false;
        }
        let length = |from, to| self.length::<FORWARD>(from, to);
        let (head, tail) = if turn { (last, first) } else { (first, last) };
        let mut gain = saving + length(left, right) - length(left, head) - length(tail, right);
        if turn && self.skew.is_some() {
            gain = gain + length(first, middle) + length(middle, last);
            gain = gain - length(last, middle) - length(middle, first);
        }
        if gain <= C::Length::default() {
            return false;
        }
        self.reverse::<FORWARD>(first, left);
        self.reverse::<FORWARD>(left, after);
        if !turn {
            self.reverse::<FORWARD>(last, first);
        }
        self.gain += gain.into();
        true
    }

    #[inline]
    pub(super) fn length<const FORWARD: bool>(&self, from: u32, to: u32) -> C::Length {
        if FORWARD {
            self.costs.length(from, to)
        } else {
            self.costs.length(to, from)
        }
    }

    #[inline]
    pub(super) fn next<const FORWARD: bool>(&self, city: u32) -> u32 {
        self.cycle.step::<FORWARD>(city)
    }

    #[inline]
    pub(super) fn previous<const FORWARD: bool>(&self, city: u32) -> u32 {
        if FORWARD {
            self.cycle.step::<false>(city)
        } else {
            self.cycle.step::<true>(city)
        }
    }
}
