//! 3-opt, and a Lin-Kernighan search whose steps are 3-opt moves.
//!
//! Taking out one edge leaves a path from a head to an anchor. A step gives the head a new edge,
//! takes out another, does so again, and leaves a path with a new head. The first step whose path
//! closes to a shorter tour ends the chain; otherwise the chain goes on from the best step.
//!
//! Steps are reversals of ranks that are only noted, and looked through, until a chain gains. So a
//! failed chain, which nearly all are, moves no city however long the tour is.

use super::TourSearch;
use super::costs::Costs;
use super::cycle::Path;
use super::layout::Layout;
use super::search::DEEPEST;

/// The first and last rank of a reversal.
type Range = [u32; 2];

/// A short list of ranges or edges, on the stack.
#[derive(Clone, Copy)]
struct Pairs<const MOST: usize> {
    ranges: [Range; MOST],
    count: usize,
}

impl<const MOST: usize> Pairs<MOST> {
    #[inline]
    fn of(ranges: &[Range]) -> Self {
        let mut reversals = Self {
            ranges: [[0; 2]; MOST],
            count: 0,
        };
        reversals.extend(ranges);
        reversals
    }

    #[inline]
    fn extend(&mut self, ranges: &[Range]) {
        for &range in ranges {
            self.ranges[self.count] = range;
            self.count += 1;
        }
    }

    #[inline]
    fn all(&self) -> &[Range] {
        &self.ranges[..self.count]
    }
}

#[inline]
fn mirrored(rank: u32, &[low, high]: &Range) -> u32 {
    let is_inside = rank.wrapping_sub(low) <= high - low;
    std::hint::select_unpredictable(is_inside, (low + high).wrapping_sub(rank), rank)
}

/// The path as it would be after the steps so far.
struct Chain<'a, Y> {
    path: Path<'a, Y>,
    anchor: u32,
    reversals: Pairs<{ 3 * DEEPEST }>,
    /// Edges that the chain has put in. It may not take them out again, or it could go in circles.
    added: Pairs<{ 2 * DEEPEST }>,
}

impl<Y: Layout> Chain<'_, Y> {
    #[inline]
    fn rank(&self, city: u32) -> u32 {
        self.reversals
            .all()
            .iter()
            .fold(self.path.rank(city), mirrored)
    }

    #[inline]
    fn city(&self, rank: u32) -> u32 {
        self.path
            .city(self.reversals.all().iter().rfold(rank, mirrored))
    }
}

struct Step<L> {
    /// The edges taken out less those put in, before the path is closed.
    gain: L,
    head: u32,
    reversals: Pairs<3>,
    added: [[u32; 2]; 2],
    /// What the tour saves, if the path closes to a shorter one.
    saving: Option<L>,
}

impl<C: Costs> TourSearch<C> {
    /// Makes the first chain that gains by taking out the edge after `anchor`.
    pub(super) fn chain_from<const FORWARD: bool>(&mut self, anchor: u32) -> bool {
        let mut head = self.next::<FORWARD>(anchor);
        if self
            .settled
            .get(anchor as usize)
            .is_some_and(|ends| ends.contains(&head))
        {
            return false;
        }
        let mut gain = self.length::<FORWARD>(anchor, head);
        let mut chain = Chain {
            path: self.cycle.path::<FORWARD>(head),
            anchor,
            reversals: Pairs::of(&[]),
            added: Pairs::of(&[]),
        };
        for _ in 0..self.depth {
            self.effort += 1;
            let Some(step) = self.best_step::<FORWARD>(&chain, head, gain) else {
                break;
            };
            chain.reversals.extend(step.reversals.all());
            if let Some(saving) = step.saving {
                let reversals = chain.reversals;
                for &range in reversals.all() {
                    let path = self.cycle.path::<FORWARD>(self.next::<FORWARD>(anchor));
                    let [first, last] = range.map(|rank| path.city(rank));
                    self.reverse::<FORWARD>(first, last);
                }
                self.gain += saving.into();
                return true;
            }
            chain.added.extend(&step.added);
            (head, gain) = (step.head, step.gain);
        }
        false
    }

    /// The first step that closes with a saving, or else the one with the most gain.
    ///
    /// With Lin and Kernighan's names: the anchor is `t1` and the head `t2`; `t3 t2` goes in,
    /// `t3 t4` out, `t5 t4` in and `t5 t6` out.
    #[inline]
    fn best_step<const FORWARD: bool>(
        &self,
        chain: &Chain<C::Layout>,
        t2: u32,
        gain: C::Length,
    ) -> Option<Step<C::Length>> {
        let (t1, may_reverse) = (chain.anchor, self.skew.is_none());
        let length = |from, to| self.length::<FORWARD>(from, to);
        let lists = self.lists.entering::<FORWARD>();
        let cheaper = |city, gain: C::Length| {
            let edges = lists
                .of(city)
                .iter()
                .take_while(move |&&(new, _)| new < gain);
            edges
                .filter(move |&&(_, other)| other != t1)
                .map(move |&(new, other)| (gain - new, other))
        };
        let mut best: Option<Step<C::Length>> = None;
        // Says whether the step closes with a saving.
        let mut offer = |gain: C::Length, [t3, t4, t5, head]: [u32; 4], ranges: &[Range]| {
            let closing = length(t1, head);
            let is_best = || {
                let is_last_out = |edge: &[u32; 2]| *edge == [t5, head] || *edge == [head, t5];
                t5 != head
                    && best.as_ref().is_none_or(|best| gain > best.gain)
                    && !chain.added.all().iter().any(is_last_out)
            };
            if closing < gain || is_best() {
                let (reversals, added) = (Pairs::of(ranges), [[t3, t2], [t5, t4]]);
                let saving = (closing < gain).then(|| gain - closing);
                best = Some(Step {
                    gain,
                    head,
                    reversals,
                    added,
                    saving,
                });
            }
            closing < gain
        };
        'search: for (gain, t3) in cheaper(t2, gain) {
            let p = chain.rank(t3);
            if may_reverse {
                if p == 1 {
                    continue;
                }
                // With t4 before t3, reversing up to t4 leaves a path again.
                let (t4, first) = (chain.city(p - 1), [0, p - 1]);
                let gain = gain + length(t3, t4);
                if offer(gain, [t3, t4, t4, t4], &[first]) {
                    break;
                }
                for (gain, t5) in cheaper(t4, gain).filter(|&(_, t5)| t5 != t3) {
                    let q = mirrored(chain.rank(t5), &first);
                    if q > 1 {
                        let t6 = chain.city(mirrored(q - 1, &first));
                        if offer(
                            gain + length(t5, t6),
                            [t3, t4, t5, t6],
                            &[first, [0, q - 1]],
                        ) {
                            break 'search;
                        }
                    }
                }
            }
            // With t4 after t3, the cities up to t3 form a ring, which t5 must open.
            let t4 = chain.city(p + 1);
            for (gain, t5) in cheaper(t4, gain + length(t3, t4)) {
                let q = chain.rank(t5);
                if q >= p {
                    continue;
                }
                let (t6, swap) = (chain.city(q + 1), [[0, p], [0, p - q - 1], [p - q, p]]);
                if offer(gain + length(t5, t6), [t3, t4, t5, t6], &swap) {
                    break 'search;
                }
                if may_reverse && q > 0 {
                    let t6 = chain.city(q - 1);
                    if offer(
                        gain + length(t5, t6),
                        [t3, t4, t5, t6],
                        &[[0, q - 1], [q, p]],
                    ) {
                        break 'search;
                    }
                }
            }
        }
        best
    }
}
