//! An instance as the engine with 3-opt holds it, and the neighbour lists that the chip makes of it.

use std::sync::OnceLock;

use super::grid::{Fit, Grid, square};
use crate::rule::tsp::{Listed, Neighbours, nearest_neighbour_order};
use crate::rule::{Kind, Needs, RuleError, RuleParameters, Wiring, bits};
use paco_opt::problem::Tsp;

/// The cities on the chip's grid, in the engine's numbering.
#[derive(Debug)]
pub(crate) struct Tables {
    grid: Grid,
    /// The problem's city for each of the engine's.
    cities: Vec<u32>,
    wiring: Wiring,
    /// Only the reference needs them.
    lists: OnceLock<Vec<Vec<Listed>>>,
}

/// The heuristic value of a city's neighbour of this rank, from 0: a quarter of the one before.
pub(crate) fn eta(wiring: &Wiring, rank: u32) -> u32 {
    (1_u32 << (wiring.eta_bits - 1) >> (2 * rank)).max(1)
}

impl Tables {
    pub fn new(tsp: &Tsp, parameters: &RuleParameters) -> Result<Self, RuleError> {
        let mut grid = Grid::new(tsp, parameters.grid_bits)?;
        let point = |city: u32| grid.points[city as usize];
        let cities = nearest_neighbour_order(tsp.size(), |from, to| square(point(from), point(to)));
        grid.points = cities.iter().map(|&city| point(city)).collect();
        Ok(Self {
            grid,
            cities,
            wiring: parameters.wiring,
            lists: OnceLock::new(),
        })
    }

    pub fn grid(&self) -> &Grid {
        &self.grid
    }

    /// The problem's city for each of the engine's.
    pub fn cities(&self) -> &[u32] {
        &self.cities
    }

    /// Whether the engine's costs are the problem's.
    pub fn is_exact(&self) -> bool {
        self.grid.fit == Fit::Exact
    }

    /// No tour that reaches `target` costs the engine this much.
    pub fn target_bound(&self, target: i64) -> u64 {
        let bound = match self.grid.fit {
            Fit::Exact => target as f64,
            Fit::Scaled { factor, slack } => {
                factor * target as f64 + slack * f64::from(self.size())
            }
            Fit::Projected => f64::INFINITY,
        };
        ((bound + 1.0) as u64).min(self.largest_cost() + 1)
    }

    pub fn distance(&self, from: u32, to: u32) -> u32 {
        (self.grid).length(
            self.grid.points[from as usize],
            self.grid.points[to as usize],
        )
    }

    /// The length of a closed tour.
    pub fn cost(&self, tour: &[u32]) -> u64 {
        let edges = tour.iter().zip(tour.iter().cycle().skip(1));
        edges
            .map(|(&from, &to)| u64::from(self.distance(from, to)))
            .sum()
    }

    pub fn largest_cost(&self) -> u64 {
        u64::from(self.size()) * u64::from(self.grid.length([0, 0], self.grid.corner()))
    }

    /// An entry is a length, which has one bit more than a coordinate.
    pub fn needs(&self) -> Needs {
        let [x, y] = self.grid.corner();
        Needs {
            problem: Kind::Tsp,
            size: self.size(),
            entry_bits: bits(x.max(y).into()) + 1,
            cost_bits: bits(self.largest_cost()),
            asymmetric: false,
        }
    }

    /// The nearest city in each quadrant around `city`, and then the nearest of the others. Ties go
    /// to the lower number, and a city at the same point is in no quadrant.
    fn list(&self, city: u32) -> Vec<Listed> {
        use std::cmp::Ordering::*;

        let others = (0..self.size()).filter(|&other| other != city);
        let mut others = Vec::from_iter(others.map(|other| (self.distance(city, other), other)));
        let [x, y] = self.grid.points[city as usize];
        let quadrant = |&(_, other): &(u32, u32)| {
            let [u, v] = self.grid.points[other as usize];
            match (u.cmp(&x), v.cmp(&y)) {
                (Greater, Greater | Equal) => Some(0),
                (Less | Equal, Greater) => Some(1),
                (Less, Less | Equal) => Some(2),
                (Greater | Equal, Less) => Some(3),
                (Equal, Equal) => None,
            }
        };
        let nearest = |wanted| {
            others
                .iter()
                .copied()
                .filter(|at| quadrant(at) == Some(wanted))
                .min()
        };
        let mut listed = Vec::from_iter((0..4).filter_map(nearest));
        let room = self.wiring.neighbours as usize;
        while listed.len() < room {
            others.retain(|other| !listed.contains(other));
            let Some(&next) = others.iter().min() else {
                break;
            };
            listed.push(next);
        }
        listed.sort_unstable();
        let ranked = (0..).zip(listed).take(room);
        ranked
            .map(|(rank, (_, city))| Listed {
                city,
                eta: eta(&self.wiring, rank),
            })
            .collect()
    }
}

impl Neighbours for Tables {
    fn size(&self) -> u32 {
        self.cities.len() as u32
    }

    fn directed(&self) -> bool {
        false
    }

    fn listed(&self, city: u32) -> &[Listed] {
        let all = || (0..self.size()).map(|city| self.list(city)).collect();
        &self.lists.get_or_init(all)[city as usize]
    }

    fn fallback(&self, _: u32) -> &[u16] {
        &[]
    }
}
