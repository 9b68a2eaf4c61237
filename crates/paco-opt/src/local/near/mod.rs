//! Which cities are near which, found without an n-by-n table where there are coordinates.

mod tree;

use super::{Stop, go_on};
use crate::problem::{Tsp, fixed_paths};
use tree::Tree;

/// Finds the edges of a city that are worth a look.
pub(crate) struct Near {
    tsp: Tsp,
    tree: Option<Tree>,
    /// Edges that may be good however far apart their cities are.
    special: Vec<Vec<u32>>,
}

/// The `count` least items, in order. Of a long list, most are turned away by one comparison.
fn least<T: Ord + Copy>(items: impl Iterator<Item = T>, count: usize) -> Vec<T> {
    let (mut kept, mut limit) = (Vec::new(), None);
    for item in items {
        if limit.is_none_or(|limit| item < limit) {
            kept.push(item);
            if kept.len() > 3 * count {
                limit = Some(*kept.select_nth_unstable(count).1);
                kept.truncate(count);
            }
        }
    }
    kept.sort_unstable();
    kept.truncate(count);
    kept
}

impl Near {
    pub fn new(tsp: &Tsp) -> Self {
        let mut special = vec![Vec::new(); tsp.size()];
        let allowed = tsp
            .is_sparse()
            .then(|| tsp.listed_edges())
            .into_iter()
            .flatten();
        for (from, to) in tsp
            .fixed_edges()
            .iter()
            .copied()
            .chain(allowed)
            .chain(tsp.edited_edges())
        {
            special[from as usize].push(to);
            special[to as usize].push(from);
        }
        Self {
            tsp: tsp.clone(),
            tree: tsp.positions().map(Tree::new),
            special,
        }
    }

    /// A city's `count` cheapest edges, cheapest first, as their lengths and far ends.
    /// An edge that has no `length` is left out.
    pub fn cheapest<L: Ord + Copy>(
        &self,
        city: u32,
        count: usize,
        length: impl Fn(u32) -> Option<L>,
    ) -> Vec<(L, u32)> {
        let size = self.tsp.size();
        let mut others = self.special[city as usize].clone();
        let edge = |other| Some((length(other)?, other));
        match &self.tree {
            _ if self.tsp.is_sparse() => {}
            Some(tree) if count < size / 4 => others.extend(tree.nearest(city, count, None)),
            _ => {
                let all = (0..size as u32).filter(|&other| other != city);
                return least(all.filter_map(edge), count);
            }
        }
        others.sort_unstable();
        others.dedup();
        least(others.into_iter().filter_map(edge), count)
    }

    /// The nearest city in each quadrant around `city` that has none of `known`. The nearest
    /// cities alone never lead out of a cluster.
    pub fn around(
        &self,
        city: u32,
        known: impl Iterator<Item = u32> + Clone,
    ) -> impl Iterator<Item = u32> {
        let tree = self.tree.iter().filter(|_| !self.tsp.is_sparse());
        let quadrants = tree.flat_map(|tree| tree::QUADRANTS.map(|quadrant| (tree, quadrant)));
        quadrants
            .filter(move |&(tree, quadrant)| {
                known
                    .clone()
                    .all(|other| tree.quadrant(city, other) != Some(quadrant))
            })
            .flat_map(move |(tree, quadrant)| tree.nearest(city, 1, Some(quadrant)))
    }

    /// The nearest unvisited city, by an allowed edge if there is one. `exhausted` has a flag for
    /// each city, is cleared at the start of a tour, and belongs to this method.
    pub fn nearest_unvisited(
        &self,
        city: u32,
        is_visited: impl Fn(u32) -> bool,
        exhausted: &mut [bool],
    ) -> u32 {
        let (tsp, from) = (&self.tsp, city as usize);
        let nearest = self
            .tree
            .as_ref()
            .and_then(|tree| tree.nearest_unvisited(city, &is_visited, exhausted));
        let nearest = nearest.filter(|&to| tsp.is_sparse() || !tsp.is_forbidden(from, to as usize));
        let all = if nearest.is_some() {
            0
        } else {
            tsp.size() as u32
        };
        let others = self.special[from]
            .iter()
            .copied()
            .chain(nearest)
            .chain(0..all);
        let price = |&to: &u32| {
            (
                tsp.is_forbidden(from, to as usize),
                tsp.distance(from, to as usize),
            )
        };
        others
            .filter(|&other| !is_visited(other))
            .min_by_key(price)
            .expect("a city is unvisited")
    }

    /// The walk that always goes to the nearest unvisited city, and from an end of one of `paths`
    /// along it. If it must stop, the remaining cities follow in any order.
    pub fn walk(&self, start: u32, paths: &[Vec<u32>], stop: Stop) -> Vec<u32> {
        self.walk_by(start, paths, |_, _| None, stop)
    }

    /// The same, where `choose` sees a city and which are visited, and may name the next.
    fn walk_by(
        &self,
        start: u32,
        paths: &[Vec<u32>],
        mut choose: impl FnMut(u32, &[bool]) -> Option<u32>,
        stop: Stop,
    ) -> Vec<u32> {
        let size = self.tsp.size();
        let (mut visited, mut exhausted) = (vec![false; size], vec![false; size]);
        let mut path_of = vec![None; size];
        for path in paths {
            for &city in path {
                (visited[city as usize], path_of[city as usize]) = (true, Some(path));
            }
            visited[path[0] as usize] = false;
            visited[path[path.len() - 1] as usize] &= !self.tsp.is_symmetric();
        }
        let (mut tour, mut city) = (Vec::with_capacity(size), start);
        for step in 0.. {
            let first = tour.len();
            match path_of[city as usize] {
                Some(path) if path[0] != city && !visited[city as usize] => {
                    tour.extend(path.iter().rev());
                }
                Some(path) => tour.extend(path),
                None => tour.push(city),
            }
            city = tour[tour.len() - 1];
            (visited[tour[first] as usize], visited[city as usize]) = (true, true);
            if tour.len() == size {
                return tour;
            } else if go_on(step, stop).is_none() {
                break;
            }
            city = choose(city, &visited).unwrap_or_else(|| {
                self.nearest_unvisited(city, |other| visited[other as usize], &mut exhausted)
            });
        }
        visited.fill(false);
        (tour.into_iter().chain(self.rough_order()))
            .filter(|&city| !std::mem::replace(&mut visited[city as usize], true))
            .collect()
    }

    /// Every city once, with near ones together if they have coordinates.
    pub fn rough_order(&self) -> Vec<u32> {
        match &self.tree {
            Some(tree) => tree.cities().collect(),
            None => (0..self.tsp.size() as u32).collect(),
        }
    }

    /// That walk along the fixed edges, as a tour that has all of them.
    pub fn nearest_neighbour_tour(&self, start: u32, stop: Stop) -> Vec<u32> {
        self.tour_by(start, |_, _| None, stop)
    }

    /// The same, where `choose` sees a city and which are visited, and may name the next.
    pub fn tour_by(
        &self,
        start: u32,
        choose: impl FnMut(u32, &[bool]) -> Option<u32>,
        stop: Stop,
    ) -> Vec<u32> {
        let tsp = &self.tsp;
        let paths = (!tsp.fixed_edges().is_empty()).then(|| fixed_paths(tsp));
        let start = tsp.ends()[0].unwrap_or(start);
        let tour = self.walk_by(start, &paths.unwrap_or_default(), choose, stop);
        if tsp.has_fixed_parts() {
            crate::problem::completed_tour(tsp, &tour)
        } else {
            tour
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::problem::generate;

    #[test]
    fn each_step_of_the_tour_is_the_shortest_left() {
        for tsp in [
            generate::clustered_tsp(400, 1).unwrap(),
            generate::asymmetric_tsp(30, 1).unwrap(),
        ] {
            let tour = Near::new(&tsp).nearest_neighbour_tour(3, &|| false);
            crate::problem::check_permutation(&tour, tsp.size()).unwrap();
            for step in 1..tour.len() {
                let away = |&city: &u32| tsp.distance(tour[step - 1] as usize, city as usize);
                assert_eq!(tour[step..].iter().map(away).min(), Some(away(&tour[step])));
            }
        }
    }
}
