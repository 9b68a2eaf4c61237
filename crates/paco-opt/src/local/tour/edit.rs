//! Trial changes to a tour: made in place, searched locally, and then kept or taken back.
//! Each costs time in proportion to what it touches, not to the tour's size.

use super::TourSearch;
use super::costs::Costs;
use super::search::Flip;
use crate::local::{Search, Stop};

/// A tour under change. An open path has one more city, numbered last, that closes it.
pub(crate) trait Editor: Search {
    /// Another editor, for another thread.
    fn twin(&self) -> Box<dyn Editor>;

    fn load(&mut self, tour: &[u32]);

    /// Writes the tour out. A closed one starts with the city that `tour` starts with.
    fn store(&self, tour: &mut [u32]);

    /// Searches a tour around the edges that `searched`, a local optimum, does not have.
    fn improve_since(&mut self, searched: &[u32], tour: &mut [u32], stop: Stop);

    /// The cities after and before a city.
    fn beside(&self, city: u32) -> [u32; 2];

    /// Takes the `count` cities from `first` on, or fewer if `city` is among them, and puts them
    /// after `city`, all in one direction of travel. Gives the last of them.
    fn splice(&mut self, forward: bool, city: u32, first: u32, count: u32) -> u32;

    /// Searches around the changes so far, and gives what they have saved in all.
    fn settle(&mut self, stop: Stop) -> i128;

    /// The steps of search since the tour was loaded: a measure of time that no machine changes.
    fn effort(&self) -> u64;

    /// Keeps the changes, and gives them in the form that [`Editor::replay`] takes.
    fn keep(&mut self) -> Vec<Flip>;

    /// Takes the changes back.
    fn undo(&mut self);

    /// Makes changes that were kept on a similar tour, if they all fit; then they save as much.
    fn replay(&mut self, flips: &[Flip]);
}

impl<C: Costs> TourSearch<C> {
    /// `city b .. c first .. last d` becomes `city first .. last b .. c d`.
    fn splice_along<const FORWARD: bool>(&mut self, city: u32, first: u32, count: u32) -> u32 {
        let b = self.next::<FORWARD>(city);
        let path = self.cycle.path::<FORWARD>(b);
        let last = path.city((path.rank(first) + count - 1).min(path.rank(city) - 1));
        if first == b {
            return last;
        }
        let (c, d) = (self.previous::<FORWARD>(first), self.next::<FORWARD>(last));
        let length = |[from, to]: [u32; 2]| self.length::<FORWARD>(from, to).into();
        let sum = |edges: [[u32; 2]; 3]| edges.map(length).iter().sum::<i128>();
        self.gain +=
            sum([[city, b], [c, first], [last, d]]) - sum([[city, first], [last, b], [c, d]]);
        self.reverse::<FORWARD>(b, last);
        self.reverse::<FORWARD>(last, first);
        self.reverse::<FORWARD>(c, b);
        last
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

impl<C: Costs> Editor for TourSearch<C> {
    fn twin(&self) -> Box<dyn Editor> {
        Box::new(self.clone())
    }

    fn load(&mut self, tour: &[u32]) {
        self.cycle.load(tour.iter().copied().chain(self.gap));
        if let Some(skew) = &mut self.skew {
            skew.invalidate();
        }
        self.journal.clear();
        (self.gain, self.effort) = (0, 0);
        self.settled.resize(self.queued.len(), [0; 2]);
        self.cycle.write_edges(&mut self.settled);
    }

    fn store(&self, tour: &mut [u32]) {
        let first = self.gap.map_or(tour[0], |gap| self.next::<true>(gap));
        let path = self.cycle.path::<true>(first);
        for (rank, place) in (0..).zip(&mut *tour) {
            *place = path.city(rank);
        }
        if tour.last() == self.ends[0].as_ref() || tour.first() == self.ends[1].as_ref() {
            tour.reverse();
        }
    }

    fn improve_since(&mut self, searched: &[u32], tour: &mut [u32], stop: Stop) {
        self.load(searched);
        self.cycle.load(tour.iter().copied().chain(self.gap));
        for &city in &*tour {
            let (old, new) = (self.settled[city as usize], self.beside(city));
            if !new.iter().all(|end| old.contains(end)) {
                self.wake(&[city]);
            }
        }
        self.descend(usize::MAX, stop);
        self.store(tour);
    }

    fn beside(&self, city: u32) -> [u32; 2] {
        [self.next::<true>(city), self.previous::<true>(city)]
    }

    fn splice(&mut self, forward: bool, city: u32, first: u32, count: u32) -> u32 {
        if forward {
            self.splice_along::<true>(city, first, count)
        } else {
            self.splice_along::<false>(city, first, count)
        }
    }

    fn settle(&mut self, stop: Stop) -> i128 {
        self.descend(C::MOST_LOSING_FLIPS, stop);
        self.costs.saving(self.gain)
    }

    fn effort(&self) -> u64 {
        self.effort
    }

    fn keep(&mut self) -> Vec<Flip> {
        self.gain = 0;
        for &city in self.journal.as_flattened() {
            self.settled[city as usize] = self.beside(city);
        }
        self.journal.drain(..).collect()
    }

    fn undo(&mut self) {
        self.gain = 0;
        while let Some([_, first, last, _]) = self.journal.pop() {
            self.turn(last, first);
        }
    }

    fn replay(&mut self, flips: &[Flip]) {
        let is_symmetric = self.skew.is_none();
        for &[before, first, last, after] in flips {
            let fits =
                |[a, b, c, d]: &Flip| self.next::<true>(*a) == *b && self.next::<true>(*c) == *d;
            let ways = [[before, first, last, after], [after, last, first, before]];
            let Some(flip) = ways
                .into_iter()
                .take(1 + usize::from(is_symmetric))
                .find(fits)
            else {
                return self.undo();
            };
            self.turn(flip[1], flip[2]);
            self.journal.push(flip);
        }
        self.journal.clear();
    }
}
