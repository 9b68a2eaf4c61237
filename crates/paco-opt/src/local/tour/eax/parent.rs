//! A tour in the form that crossover reads.

use crate::problem::Tsp;

/// A closed tour. That of an open path has one more city, numbered last, that closes it.
#[derive(Clone)]
pub(crate) struct Parent {
    pub(super) order: Vec<u32>,
    pub(super) position: Vec<u32>,
    /// The cities before and after each city.
    pub(super) links: Vec<[u32; 2]>,
    /// Under the local search's costs, which rank tours as the problem does.
    pub length: i128,
}

impl Parent {
    pub(super) fn new(order: Vec<u32>, length: i128) -> Self {
        let size = order.len();
        let (mut position, mut links) = (vec![0; size], vec![[0; 2]; size]);
        let mut before = order[size - 1];
        for (index, &city) in (0..).zip(&order) {
            position[city as usize] = index;
            links[city as usize][0] = before;
            links[before as usize][1] = city;
            before = city;
        }
        Self {
            order,
            position,
            links,
            length,
        }
    }

    /// The tour in which each city has these two neighbours. It leaves city 0 by the second, so
    /// directed links keep their direction.
    pub(super) fn from_links(links: &[[u32; 2]], length: i128) -> Self {
        let (mut before, mut city) = (links[0][0], 0);
        let step = |_| {
            let [one, other] = links[city as usize];
            (before, city) = (city, one ^ other ^ before);
            before
        };
        Self::new((0..links.len()).map(step).collect(), length)
    }

    /// Its cities from the first, or from an end of a path. [`Crossover::parent`] turns that into a
    /// parent with the same links.
    ///
    /// [`Crossover::parent`]: super::Crossover::parent
    pub fn cities(&self, tsp: &Tsp) -> Vec<u32> {
        match self.position.get(tsp.size()) {
            Some(&gap) => [&self.order[gap as usize + 1..], &self.order[..gap as usize]].concat(),
            None => self.order.clone(),
        }
    }

    /// The position of the later city of one of its edges.
    pub(super) fn cut(&self, [one, other]: [u32; 2]) -> u32 {
        let later = if self.links[one as usize][1] == other {
            other
        } else {
            one
        };
        self.position[later as usize]
    }

    pub(super) fn edges(&self) -> impl Iterator<Item = [u32; 2]> {
        (0..).zip(&self.links).map(|(city, links)| [city, links[1]])
    }
}
