//! Local search for tours, with neighbour lists and don't-look bits, in linear memory.

mod ascent;
mod chain;
mod costs;
mod cycle;
mod edit;
mod layout;
mod moves;
mod neighbours;
mod skew;
mod staged;

use std::collections::VecDeque;
use std::sync::Arc;

use super::{Method, Near, Search, Stop, go_on};
use crate::problem::Tsp;
use costs::{Constrained, Costs, Plain, Plane, Priced};
use cycle::Cycle;
pub(crate) use edit::{Editor, Flip};
use neighbours::Neighbours;
use skew::Skew;
pub(super) use staged::Staged;

/// 2-opt and Or-opt stop at the first neighbour that is too far, so long lists cost them little.
const NEIGHBOURS: usize = 16;
/// Candidates chosen by nearness. With 4, some tours of 1,000 cities stuck above 0.5%; 6 gained nothing.
const CHOSEN_NEIGHBOURS: usize = 5;

/// A tour that is changed in place, and searched by `method`. `None` if its set-up must stop.
pub(crate) fn editor(
    tsp: &Tsp,
    near: &Near,
    method: Method,
    stop: Stop,
) -> Option<Box<dyn Editor>> {
    if is_constrained(tsp) {
        with_nearest(tsp, near, Constrained::new(tsp), method, stop)
    } else if let Some(plane) = Plane::new(tsp) {
        with_best_lists(tsp, near, plane, method, stop)
    } else {
        with_best_lists(tsp, near, Plain(tsp.clone()), method, stop)
    }
}

/// Improves a single tour, for which the best lists would take longer to choose than they save.
pub(crate) fn improve_once(tsp: &Tsp, method: Method, tour: &mut [u32], stop: Stop) {
    let near = &Near::new(tsp);
    let search = match is_constrained(tsp) {
        true => editor(tsp, near, method, stop),
        false => with_nearest(tsp, near, Plain(tsp.clone()), method, stop),
    };
    if let Some(mut search) = search {
        search.improve(tour, stop);
    }
}

fn is_constrained(tsp: &Tsp) -> bool {
    tsp.has_forbidden() || tsp.has_fixed_parts()
}

/// Lin-Kernighan's work grows quickly with its lists, so they are worth the time to choose well.
fn with_best_lists(
    tsp: &Tsp,
    near: &Near,
    costs: impl Costs<Length = i64>,
    method: Method,
    stop: Stop,
) -> Option<Box<dyn Editor>> {
    if method != Method::LinKernighan || !tsp.is_symmetric() || tsp.size() <= NEIGHBOURS {
        return with_nearest(tsp, near, costs, method, stop);
    }
    let ascent = ascent::ascend(tsp, near, CHOSEN_NEIGHBOURS, stop)?;
    let costs = Priced::new(tsp, costs, &ascent.prices);
    let outgoing = Neighbours::new(tsp, ascent.candidates.into_iter(), |city, other| {
        costs.length(city, other)
    });
    Some(Box::new(TourSearch::new(
        tsp,
        costs,
        Lists {
            outgoing,
            incoming: None,
        },
        method,
    )))
}

fn with_nearest(
    tsp: &Tsp,
    near: &Near,
    costs: impl Costs,
    method: Method,
    stop: Stop,
) -> Option<Box<dyn Editor>> {
    let count = if method == Method::LinKernighan {
        NEIGHBOURS / 2
    } else {
        NEIGHBOURS
    };
    let (leaving, entering) = (
        |city, to| costs.length(city, to),
        |city, from| costs.length(from, city),
    );
    let lists = Lists {
        outgoing: Neighbours::nearest(tsp, near, count, leaving, stop)?,
        incoming: match tsp.is_symmetric() {
            true => None,
            false => Some(Neighbours::nearest(tsp, near, count, entering, stop)?),
        },
    };
    Some(Box::new(TourSearch::new(tsp, costs, lists, method)))
}

struct Lists<L> {
    outgoing: Neighbours<L>,
    /// Only an asymmetric instance has these.
    incoming: Option<Neighbours<L>>,
}

impl<L> Lists<L> {
    /// The edges that leave a city when the tour is travelled in the given direction.
    #[inline]
    fn leaving<const FORWARD: bool>(&self) -> &Neighbours<L> {
        self.incoming
            .as_ref()
            .filter(|_| !FORWARD)
            .unwrap_or(&self.outgoing)
    }

    #[inline]
    fn entering<const FORWARD: bool>(&self) -> &Neighbours<L> {
        self.incoming
            .as_ref()
            .filter(|_| FORWARD)
            .unwrap_or(&self.outgoing)
    }
}

#[derive(Clone)]
struct TourSearch<C: Costs> {
    costs: C,
    method: Method,
    depth: usize,
    /// The extra city, at no distance from any other, that closes an open path.
    gap: Option<u32>,
    /// The fixed ends of a symmetric path, which say which way round it is written.
    ends: [Option<u32>; 2],
    lists: Arc<Lists<C::Length>>,
    /// Only an asymmetric instance needs this.
    skew: Option<Skew<C::Length>>,
    cycle: Cycle<C::Layout>,
    /// The cities to look at: those whose don't-look bit is off.
    queue: VecDeque<u32>,
    queued: Vec<bool>,
    /// The reversals since the tour was last settled, and what they have saved.
    journal: Vec<Flip>,
    gain: i128,
    /// Each city's two edges when the tour was last settled. No chain starts from one of them, as
    /// it has been tried (Helsgaun's rule). Empty for a tour that has not been searched yet.
    settled: Vec<[u32; 2]>,
}

impl<C: Costs> TourSearch<C> {
    fn new(tsp: &Tsp, costs: C, lists: Lists<C::Length>, method: Method) -> Self {
        let size = tsp.size() + usize::from(tsp.is_open());
        Self {
            method,
            depth: if method == Method::LinKernighan {
                chain::DEEPEST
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
            settled: Vec::new(),
            costs,
        }
    }

    fn wake(&mut self, cities: &[u32]) {
        for &city in cities {
            if !std::mem::replace(&mut self.queued[city as usize], true) {
                self.queue.push_back(city);
            }
        }
    }

    /// Reverses the path from `first` to `last`, notes that, and wakes the cities at its ends.
    fn reverse<const FORWARD: bool>(&mut self, first: u32, last: u32) {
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

    fn turn(&mut self, first: u32, last: u32) {
        self.cycle.reverse::<true>(first, last);
        if let Some(skew) = &mut self.skew {
            skew.invalidate();
        }
    }

    /// Makes one move that gains at `city`, if there is one.
    fn improve_city(&mut self, city: u32) -> bool {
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
    fn descend(&mut self, most: usize, stop: Stop) {
        let (mut looked, mut is_stopped) = (0_u32, false);
        while let Some(city) = self.queue.pop_front() {
            looked = looked.wrapping_add(1);
            let is_hopeless = self.journal.len() > most && self.gain < 0;
            is_stopped = is_stopped || is_hopeless || go_on(looked, stop).is_none();
            while !is_stopped && self.improve_city(city) {}
            self.queued[city as usize] = false;
        }
    }
}

impl<C: Costs> Search for TourSearch<C> {
    fn fork(&self) -> Box<dyn Search> {
        self.twin()
    }

    fn improve(&mut self, tour: &mut [u32], stop: Stop) {
        self.load(tour);
        self.settled.clear();
        self.wake(tour);
        self.descend(usize::MAX, stop);
        self.store(tour);
    }
}
