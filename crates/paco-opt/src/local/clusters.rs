//! Cities that repeat one place, or lie in a tight cluster, and the smaller tour among such places.
//!
//! Their candidates all lie in their own cluster, so no local search can change the order of the
//! clusters. That order is searched on a coarse instance, with one city for each cluster. The
//! result is only ever a proposal, so an unsuitable clustering costs time and nothing else.

use std::cmp::Reverse;
use std::ops::Range;

use super::{Near, Stop};
use crate::problem::Tsp;

/// In a tour of no more cities, candidates reach nearly everywhere.
const FEWEST_CITIES: usize = 12;
/// This many cities in one place fill each other's lists of candidates.
const CROWD: usize = 6;
/// The edges into and out of a tight cluster are this many times as long as any within it.
const SEPARATION: i64 = 3;
/// Clusters up to this size are merged first, so that those among them remain to be found.
const SMALL: usize = 32;
/// Coordinates with edited edges give a coarse instance only as a matrix, of at most this size.
const MOST_TABULATED: usize = 2500;

/// A partition of the cities. A city with a fixed edge, or at a fixed end, is a cluster of its own.
#[derive(Debug)]
pub(crate) struct Clusters {
    /// Its cities are the clusters.
    pub coarse: Tsp,
    /// Whether the cities of each cluster are in exactly one place.
    pub are_repeats: bool,
    /// Each city's cluster.
    of: Vec<u32>,
}

impl Clusters {
    /// The clusters, if they are enough to matter. They show as runs of a nearest-neighbour walk,
    /// which leaves none before it has visited all of it.
    pub fn find(tsp: &Tsp, near: &Near, stop: Stop) -> Option<Self> {
        let size = tsp.size();
        if size <= FEWEST_CITIES || tsp.is_sparse() {
            return None;
        }
        let walk = near.walk(0, &[], stop);
        if stop() {
            return None;
        }
        let mut is_bound = vec![false; size];
        for &(from, to) in tsp.fixed_edges() {
            (is_bound[from as usize], is_bound[to as usize]) = (true, true);
        }
        for end in tsp.ends().into_iter().flatten() {
            is_bound[end as usize] = true;
        }
        let free = |run: &[u32]| -> Vec<u32> {
            let cities = run.iter().copied();
            cities.filter(|&city| !is_bound[city as usize]).collect()
        };
        let groups = |runs: &mut dyn Iterator<Item = &[u32]>| -> Vec<_> {
            let groups = runs.filter(|run| run.len() > 1).map(free);
            groups.filter(|group| group.len() > 1).collect()
        };
        let merged = |groups: &[Vec<u32>]| groups.iter().map(|at| at.len() - 1).sum::<usize>();

        let repeats = groups(&mut walk.chunk_by(|&a, &b| is_repeat(tsp, a, b)));
        if merged(&repeats) * 50 >= size || repeats.iter().any(|group| group.len() >= CROWD) {
            return Self::new(tsp, &repeats, true);
        }
        let runs = separated_runs(tsp, &walk);
        [SMALL.min(size / 3), size / 3]
            .into_iter()
            .find_map(|most| {
                let mut next = 0;
                let outermost = runs.iter().filter(|(run, gap)| {
                    let suits = run.start >= next
                        && run.len() <= most
                        && is_compact(tsp, &walk[run.clone()], *gap);
                    next = if suits { run.end } else { next };
                    suits
                });
                let tight = groups(&mut outermost.map(|(run, _)| &walk[run.clone()]));
                // Uniform cities have some close pairs too.
                (merged(&tight) * 4 >= size).then(|| Self::new(tsp, &tight, false))?
            })
    }

    fn new(tsp: &Tsp, groups: &[Vec<u32>], are_repeats: bool) -> Option<Self> {
        let mut centres: Vec<_> = (0..tsp.size() as u32).collect();
        for group in groups {
            let sample = group.iter().step_by(group.len().div_ceil(8));
            let spread =
                |&city: &u32| -> i64 { sample.clone().map(|&to| distance(tsp, city, to)).sum() };
            let centre = group.iter().copied().min_by_key(spread)?;
            for &city in group {
                centres[city as usize] = centre;
            }
        }
        let kept: Vec<_> = (0..tsp.size() as u32)
            .filter(|&city| centres[city as usize] == city)
            .collect();
        let cluster = |centre: &u32| kept.partition_point(|city| city < centre) as u32;
        Some(Self {
            coarse: among(tsp, &kept)?,
            are_repeats,
            of: centres.iter().map(cluster).collect(),
        })
    }

    /// The clusters in the order in which a tour first enters them.
    pub fn order(&self, tour: &[u32]) -> Vec<u32> {
        let mut seen = vec![false; self.coarse.size()];
        let clusters = tour.iter().map(|&city| self.of[city as usize]);
        clusters
            .filter(|&cluster| !std::mem::replace(&mut seen[cluster as usize], true))
            .collect()
    }

    /// The tour that visits the clusters in `order`, and the cities of each as `tour` does.
    pub fn arrange(&self, tour: &[u32], order: &[u32]) -> Vec<u32> {
        let of = |city: &u32| self.of[*city as usize];
        // A closed tour may start in the middle of a cluster.
        let first = tour.iter().position(|city| of(city) != of(&tour[0]));
        let first = first.filter(|_| !self.coarse.is_open()).unwrap_or(0);
        let tour = [&tour[first..], &tour[..first]].concat();
        let mut paths = vec![Vec::new(); order.len()];
        for city in &tour {
            paths[of(city) as usize].push(*city);
        }
        let (old, new) = (sides(&self.order(&tour)), sides(order));
        for ((path, old), new) in paths.iter_mut().zip(old).zip(new) {
            if self.coarse.is_symmetric() && (old[0] == new[1] || old[1] == new[0]) {
                path.reverse();
            }
        }
        let path = |&cluster: &u32| paths[cluster as usize].iter().copied();
        order.iter().flat_map(path).collect()
    }

    /// The length of a tour's edges within clusters.
    pub fn inner_length(&self, tsp: &Tsp, tour: &[u32]) -> i64 {
        tsp.edges(tour)
            .filter(|&(from, to)| self.of[from as usize] == self.of[to as usize])
            .map(|(from, to)| distance(tsp, from, to))
            .sum()
    }
}

fn distance(tsp: &Tsp, from: u32, to: u32) -> i64 {
    tsp.distance(from as usize, to as usize)
}

/// For each item of a cycle, those before and after it.
fn sides(cycle: &[u32]) -> Vec<[u32; 2]> {
    let mut sides = vec![[0; 2]; cycle.len()];
    for (&from, &to) in cycle.iter().zip(cycle.iter().cycle().skip(1)) {
        (sides[from as usize][1], sides[to as usize][0]) = (to, from);
    }
    sides
}

fn is_repeat(tsp: &Tsp, a: u32, b: u32) -> bool {
    match tsp.positions() {
        Some(points) => points[a as usize] == points[b as usize],
        None => rows_agree(tsp, a, b, 0),
    }
}

/// Whether two cities are equally far from every other, to within `tolerance`.
fn rows_agree(tsp: &Tsp, a: u32, b: u32, tolerance: i64) -> bool {
    let mut others = (0..tsp.size() as u32).filter(|&other| other != a && other != b);
    others.all(|other| {
        (distance(tsp, a, other) - distance(tsp, b, other)).abs() <= tolerance
            && (tsp.is_symmetric()
                || (distance(tsp, other, a) - distance(tsp, other, b)).abs() <= tolerance)
    })
}

/// The runs of a walk between two edges that are far longer than any of theirs, each with the
/// shorter of those two. A run comes before those that it holds.
fn separated_runs(tsp: &Tsp, walk: &[u32]) -> Vec<(Range<usize>, i64)> {
    // The edges that no later one has exceeded yet, as the index of their far end and their length.
    let (mut open, mut runs) = (vec![(0, i64::MAX)], Vec::new());
    for end in 1..=walk.len() {
        let length = (walk.get(end)).map_or(i64::MAX, |&to| distance(tsp, walk[end - 1], to));
        while let [.., (start, entry), (_, longest)] = open[..]
            && longest <= length
        {
            let gap = entry.min(length);
            if gap / SEPARATION >= longest.max(1) {
                runs.push((start..end, gap));
            }
            open.pop();
        }
        open.push((end, length));
    }
    runs.sort_unstable_by_key(|(run, _)| (run.start, Reverse(run.end)));
    runs
}

/// Whether one city can stand for a run. Short edges alone may form a long line, and in a matrix
/// they say nothing of the way to other cities.
fn is_compact(tsp: &Tsp, run: &[u32], gap: i64) -> bool {
    run.iter().all(|&city| distance(tsp, run[0], city) < gap)
        && (tsp.positions().is_some() || rows_agree(tsp, run[0], run[run.len() - 1], gap))
}

/// The instance of some cities, given in rising order, with the constraints among them.
fn among(tsp: &Tsp, kept: &[u32]) -> Option<Tsp> {
    let mut coarse = match tsp.coordinates() {
        Some((metric, points)) => {
            let points = kept.iter().map(|&city| points[city as usize]);
            Tsp::from_coordinates(tsp.name(), metric, points.collect())
        }
        None if tsp.positions().is_some() && kept.len() > MOST_TABULATED => return None,
        None => {
            let row = |&from: &u32| kept.iter().map(move |&to| distance(tsp, from, to));
            Tsp::from_matrix(tsp.name(), kept.len(), kept.iter().flat_map(row).collect())
        }
    }
    .ok()?;
    if !tsp.is_symmetric() {
        coarse = coarse.directed().ok()?;
    }
    let index = |city: u32| Some(kept.binary_search(&city).ok()? as u32);
    if tsp.is_open() {
        let [from, to] = tsp.ends().map(|end| end.and_then(index));
        coarse = coarse.open().ok()?.with_ends(from, to).ok()?;
    }
    let edge = |(from, to)| index(from).zip(index(to));
    let fixed: Vec<_> = tsp.fixed_edges().iter().copied().filter_map(edge).collect();
    let forbidden: Vec<_> = tsp.listed_edges().filter_map(edge).collect();
    if !forbidden.is_empty() {
        coarse = coarse.with_forbidden_edges(&forbidden).ok()?;
    }
    coarse.with_fixed_edges(&fixed).ok()
}
