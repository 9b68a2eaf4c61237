//! The integers that stand for a TSP instance: distances, listed neighbours with their heuristic
//! values, and the fallback's lists. All powers and roundings happen here, on the host.

use super::layout::Layout;
use crate::rule::kind::MAX_ENTRY_BITS;
use crate::rule::{Kind, Needs, RuleError, RuleParameters, bits};
use paco_opt::problem::Tsp;

/// A neighbour that has a slot in a city's roulette.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub struct Listed {
    /// The neighbour.
    pub city: u32,
    /// The heuristic value, from 1 up. 0 marks a fixed edge, which is listed first.
    pub eta: u32,
}

/// The tables of one instance, in the engine's numbering.
#[derive(Debug)]
pub struct Tables {
    layout: Layout,
    directed: bool,
    /// Row by row; only up to the diagonal unless `directed`.
    distances: Vec<u32>,
    listed: Vec<Vec<Listed>>,
    fallback: Vec<Vec<u16>>,
    offset: i64,
    /// The length of a forbidden edge: more than any tour without one.
    penalty: Option<u32>,
    largest_entry: u32,
    largest_cost: u64,
}

/// What an ant needs to know of an instance.
pub trait Neighbours {
    /// The engine's cities.
    fn size(&self) -> u32;

    /// Whether an edge and its reverse are different edges.
    fn directed(&self) -> bool;

    /// A city's nearest neighbours: at most `neighbours`, and none over a forbidden edge.
    fn listed(&self, city: u32) -> &[Listed];

    /// The next `depth` cities after the listed ones, nearest first.
    fn fallback(&self, city: u32) -> &[u16];
}

impl Neighbours for Tables {
    fn size(&self) -> u32 {
        self.layout.len() as u32
    }

    fn directed(&self) -> bool {
        self.directed
    }

    fn listed(&self, city: u32) -> &[Listed] {
        &self.listed[city as usize]
    }

    fn fallback(&self, city: u32) -> &[u16] {
        &self.fallback[city as usize]
    }
}

impl Tables {
    pub(in crate::rule) fn new(tsp: &Tsp, parameters: &RuleParameters) -> Result<Self, RuleError> {
        if tsp.scale().is_some() {
            return Err(RuleError::DoesNotFit(
                "the engine needs whole distances, and this instance's are not rounded; give it a \
                 TSPLIB file or a matrix of whole numbers, or use `paco solve`"
                    .into(),
            ));
        }
        let mut layout = Layout::new(tsp);
        let size = layout.len();
        Kind::Tsp.check_size(size).map_err(|cause| {
            RuleError::DoesNotFit(format!("{cause}; an open path needs one city more"))
        })?;
        if (parameters.wiring.depth as usize) < size - 1 {
            let key = |from, to| {
                let edge = layout.edge(from, to);
                let length = edge.map_or(i64::MIN, |(from, to)| tsp.distance(from, to));
                (layout.is_gap(to), length)
            };
            let order = nearest_neighbour_order(size, key);
            layout.renumber(&order);
        }
        let mut tables = Self {
            offset: layout.fixed_length,
            layout,
            directed: !tsp.is_symmetric(),
            distances: Vec::new(),
            listed: Vec::new(),
            fallback: Vec::new(),
            penalty: None,
            largest_entry: 0,
            largest_cost: 0,
        };
        tables.measure(tsp)?;
        for city in 0..size as u32 {
            tables.rank_neighbours(city, parameters);
        }
        Ok(tables)
    }

    /// The length of an edge.
    pub fn distance(&self, from: u32, to: u32) -> u32 {
        let (high, low) = (from.max(to) as usize, from.min(to) as usize);
        match self.directed {
            true => self.distances[from as usize * self.layout.len() + to as usize],
            false => self.distances[high * (high + 1) / 2 + low],
        }
    }

    /// The length of a closed tour.
    pub fn cost(&self, tour: &[u32]) -> u64 {
        let edges = tour.iter().zip(tour.iter().cycle().skip(1));
        edges
            .map(|(&from, &to)| u64::from(self.distance(from, to)))
            .sum()
    }

    pub(in crate::rule) fn layout(&self) -> &Layout {
        &self.layout
    }

    pub(in crate::rule) fn offset(&self) -> i64 {
        self.offset
    }

    pub(in crate::rule) fn infeasible(&self) -> u64 {
        self.penalty.map_or(self.largest_cost + 1, u64::from)
    }

    pub(in crate::rule) fn needs(&self) -> Needs {
        Needs {
            problem: Kind::Tsp,
            size: self.size(),
            entry_bits: bits(self.largest_entry.into()),
            cost_bits: bits(self.largest_cost),
            asymmetric: self.directed,
        }
    }

    /// Fills `distances`. If some are negative, all are raised by as much as that needs.
    fn measure(&mut self, tsp: &Tsp) -> Result<(), RuleError> {
        let (size, directed) = (self.size(), self.directed);
        let row = move |from| (0..if directed { size } else { from + 1 }).map(move |to| (from, to));
        let edges = || {
            (0..size)
                .flat_map(row)
                .map(|(from, to)| self.layout.edge(from, to))
        };
        let allowed = |&(from, to): &(usize, usize)| !tsp.is_forbidden(from, to);
        let length = |(from, to)| tsp.distance(from, to);
        let fit = |length: i64, what: &str| {
            u32::try_from(length).map_err(|_| {
                RuleError::DoesNotFit(format!(
                    "{what} {length} would overflow the engine's widest entry, {MAX_ENTRY_BITS} \
                     bits; scale the instance down"
                ))
            })
        };
        let lengths = edges().flatten().filter(allowed).map(length);
        let lowest = match tsp.coordinates() {
            Some(_) => 0,
            None => lengths.fold(0, i64::min),
        };
        let mut distances = Vec::with_capacity(edges().size_hint().0);
        for edge in edges() {
            distances.push(fit(
                edge.filter(allowed).map_or(0, length) - lowest,
                "the distance",
            )?);
        }
        if tsp.has_forbidden() {
            let longest = distances.iter().copied().max().unwrap_or(0);
            let penalty = i64::from(longest) * i64::from(size) + 1;
            let penalty = fit(penalty, "a forbidden edge's stand-in length")?;
            for (edge, distance) in edges().zip(&mut distances) {
                if edge.is_some_and(|edge| !allowed(&edge)) {
                    *distance = penalty;
                }
            }
            self.penalty = Some(penalty);
        }
        self.offset += lowest * i64::from(size);
        self.distances = distances;
        Ok(())
    }

    /// Appends one city's `listed` and `fallback`.
    fn rank_neighbours(&mut self, city: u32, parameters: &RuleParameters) {
        let (wiring, layout) = (parameters.wiring, &self.layout);
        let partner = layout.partner(city);
        let lengths: Vec<u32> = (0..self.size()).map(|to| self.distance(city, to)).collect();
        let longest = lengths.iter().copied().max().unwrap_or(0);

        // The gap of an open path is no one's neighbour, or every path would end at once.
        let unlisted = |to: u32| {
            layout.leaves_gap(city)
                || layout.is_gap(to)
                || Some(lengths[to as usize]) == self.penalty
        };
        let key = |to: u32| {
            let class = u64::from(unlisted(to));
            class << 48 | u64::from(lengths[to as usize]) << 16 | u64::from(to)
        };
        let others = (0..self.size()).filter(|&to| to != city && Some(to) != partner);
        let mut keys: Vec<u64> = others.map(key).collect();
        keys.sort_unstable();
        let mut others = keys.iter().map(|&key| u32::from(key as u16)).peekable();

        // Cities at this very point would make every other ratio zero.
        let apart = others
            .clone()
            .map(|to| lengths[to as usize])
            .find(|&length| length > 0);
        let top = f64::from((1u32 << wiring.eta_bits) - 1);
        let eta = |length: u32| {
            let ratio = f64::from(apart.unwrap_or(1)) / f64::from(length);
            (top * libm::pow(ratio.min(1.0), parameters.beta))
                .round()
                .max(1.0) as u32
        };
        let mut listed: Vec<_> = partner
            .map(|city| Listed { city, eta: 0 })
            .into_iter()
            .collect();
        while listed.len() < wiring.neighbours as usize
            && let Some(city) = others.next_if(|&to| !unlisted(to))
        {
            listed.push(Listed {
                city,
                eta: eta(lengths[city as usize]),
            });
        }
        let fallback = others
            .take(wiring.depth as usize)
            .map(|city| city as u16)
            .collect();

        self.listed.push(listed);
        self.fallback.push(fallback);
        self.largest_entry = self.largest_entry.max(longest);
        self.largest_cost += u64::from(longest);
    }
}

/// An order in which cities with near numbers are mostly near, for a fallback that goes by number.
pub fn nearest_neighbour_order<K: Ord>(size: usize, length: impl Fn(u32, u32) -> K) -> Vec<u32> {
    let mut order: Vec<u32> = (0..size as u32).collect();
    for step in 1..order.len() {
        let key = |&at: &usize| (length(order[step - 1], order[at]), order[at]);
        let nearest = (step..order.len()).min_by_key(key).unwrap_or(step);
        order.swap(step, nearest);
    }
    order
}

#[cfg(test)]
mod tests {
    use super::*;

    fn tables(points: &[[f64; 2]], beta: f64) -> Tables {
        let parameters = RuleParameters {
            beta,
            ..RuleParameters::new(Kind::Tsp)
        };
        Tables::new(&Tsp::from_points("", points).unwrap(), &parameters).unwrap()
    }

    #[test]
    fn eta_falls_with_the_power_of_the_distance() {
        let line = [0.0, 10.0, 20.0, -15.0, 100.0, 900.0].map(|x| [x, 0.0]);
        let tables = tables(&line, 2.0);
        let listed: Vec<_> = tables.listed(0).iter().map(|n| (n.city, n.eta)).collect();
        assert_eq!(listed, [(1, 63), (3, 28), (2, 16), (4, 1)]);
        assert_eq!(tables.fallback(0), [5]);
    }

    #[test]
    fn a_city_at_the_same_point_does_not_flatten_the_others() {
        let tables = tables(&[[0.0, 0.0], [0.0, 0.0], [10.0, 0.0], [20.0, 0.0]], 1.0);
        let etas: Vec<_> = tables.listed(0).iter().map(|n| n.eta).collect();
        assert_eq!(etas, [63, 63, 32]);
    }

    #[test]
    fn distances_that_would_wrap_are_refused() {
        let huge = Tsp::from_points("", &[[0.0, 0.0], [3e9, 0.0], [3e9, 4e9]]).unwrap();
        let refusal = Tables::new(&huge, &RuleParameters::new(Kind::Tsp)).unwrap_err();
        assert!(refusal.to_string().contains("5000000000 would overflow"));
    }
}
