//! The state of a tour's local search, and its descent with don't-look bits.

use super::costs::Costs;
use super::cycle::Cycle;
use super::neighbours::Neighbours;
use super::skew::Skew;
use crate::local::{Method, Stop, go_on};
use crate::problem::Tsp;
use std::collections::VecDeque;
use std::sync::Arc;

pub(super) struct Lists<L> {
    pub(super) outgoing: Neighbours<L>,
    /// Only an asymmetric instance has these.
    pub(super) incoming: Option<Neighbours<L>>,
}

impl<L> Lists<L> {
    /// The edges that leave a city when the tour is travelled in the given direction.
    #[inline]
    pub(super) fn leaving<const FORWARD: bool>(&self) -> &Neighbours<L> {
        self.incoming
            .as_ref()
            .filter(|_| !FORWARD)
            .unwrap_or(&self.outgoing)
    }

    #[inline]
    pub(super) fn entering<const FORWARD: bool>(&self) -> &Neighbours<L> {
        self.incoming
            .as_ref()
            .filter(|_| FORWARD)
            .unwrap_or(&self.outgoing)
    }
}

#[derive(Clone)]
pub(super) struct TourSearch<C: Costs> {
    pub(super) costs: C,
    pub(super) method: Method,
    pub(super) depth: usize,
    /// The extra city, at no distance from any other, that closes an open path.
    pub(super) gap: Option<u32>,
    /// The fixed ends of a symmetric path, which say which way round it is written.
    pub(super) ends: [Option<u32>; 2],
    pub(super) lists: Arc<Lists<C::Length>>,
    /// Only an asymmetric instance needs this.
    pub(super) skew: Option<Skew<C::Length>>,
    pub(super) cycle: Cycle<C::Layout>,
    /// The cities to look at: those whose don't-look bit is off.
    pub(super) queue: VecDeque<u32>,
    pub(super) queued: Vec<bool>,
    /// The reversals since the tour was last settled, and what they have saved.
    pub(super) journal: Vec<Flip>,
    pub(super) gain: i128,
    /// The cities looked at, and the steps of chains, since the tour was loaded.
    pub(super) effort: u64,
    /// Each city's two edges when the tour was last settled. No chain starts from one of them, as
    /// it has been tried (Helsgaun's rule). Empty for a tour that has not been searched yet.
    pub(super) settled: Vec<[u32; 2]>,
}

impl<C: Costs> TourSearch<C> {
    pub(super) fn new(tsp: &Tsp, costs: C, lists: Lists<C::Length>, method: Method) -> Self {
        let size = tsp.size() + usize::from(tsp.is_open());
        Self {
            method,
            depth: if method == Method::LinKernighan {
                DEEPEST
            } else {
                1
            },
            gap: tsp.is_open().then_some(tsp.size() as u32),
            ends: tsp.ends().map(|end| end.filter(|_| tsp.is_symmetric())),
            lists: Arc::new(lists),
            skew: (!tsp.is_symmetric()).then(|| Skew::new(size)),
            cycle: Cycle::new(size),
            queue: VecDeque::with_capacity(size),
            queued: vec![false; size],
            journal: Vec::new(),
            gain: 0,
            effort: 0,
            settled: Vec::new(),
            costs,
        }
    }

    pub(super) fn wake(&mut self, cities: &[u32]) {
        for &city in cities {
            if !std::mem::replace(&mut self.queued[city as usize], true) {
                self.queue.push_back(city);
            }
        }
    }

    /// Reverses the path from `first` to `last`, notes that, and wakes the cities at its ends.
    pub(super) fn reverse<const FORWARD: bool>(&mut self, first: u32, last: u32) {
        let (first, last) = if FORWARD {
            (first, last)
        } else {
            (last, first)
        };
        let flip = [
            self.previous::<true>(first),
            first,
            last,
            self.next::<true>(last),
        ];
        if first != last {
            self.turn(first, last);
            self.journal.push(flip);
        }
        self.wake(&flip);
    }

    pub(super) fn turn(&mut self, first: u32, last: u32) {
        self.cycle.reverse::<true>(first, last);
        if let Some(skew) = &mut self.skew {
            skew.invalidate();
        }
    }

    /// Makes one move that gains at `city`, if there is one.
    pub(super) fn improve_city(&mut self, city: u32) -> bool {
        match self.method {
            Method::None => false,
            Method::ThreeOpt | Method::LinKernighan => {
                self.chain_from::<true>(city) || self.chain_from::<false>(city)
            }
            _ => self.improve_at::<true>(city) || self.improve_at::<false>(city),
        }
    }

    /// Looks at the cities that are awake until none is, or until more than `most` reversals have
    /// still left a loss.
    pub(super) fn descend(&mut self, most: usize, stop: Stop) {
        let (mut looked, mut is_stopped) = (0_u32, false);
        while let Some(city) = self.queue.pop_front() {
            (looked, self.effort) = (looked.wrapping_add(1), self.effort + 1);
            let is_hopeless = self.journal.len() > most && self.gain < 0;
            is_stopped = is_stopped || is_hopeless || go_on(looked, stop).is_none();
            while !is_stopped && self.improve_city(city) {}
            self.queued[city as usize] = false;
        }
    }
}

/// The most steps of a chain.
pub(super) const DEEPEST: usize = 8;

/// A reversal: the city before a path, its first and last cities, and the city after it.
pub(crate) type Flip = [u32; 4];
