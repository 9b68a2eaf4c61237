//! Candidate edges by Helsgaun's α-nearness, under Held-Karp penalties from a subgradient ascent.
//!
//! A penalty on each city, added to its edges, changes every tour's length alike, but changes the
//! shortest 1-tree (a spanning tree of all cities but the first, and two edges of the first). The
//! ascent moves the penalties until that tree is almost a tour. An edge's α is how much longer the
//! tree gets if it must hold the edge. All of it is done on a sparse graph, in linear memory.

use crate::local::{Near, Stop, go_on};
use crate::problem::Tsp;

// These four gave the least time to 0.5% on pcb442, dsj1000, pr1002 and pcb1173.
const ROUNDS: usize = 50;
/// In lengths of a city's short edges, for each edge that it has too many.
const FIRST_STEP: f32 = 1.5;
const MOMENTUM: f32 = 0.7;
/// The nearest cities in the sparse graph; twice as many where there are no coordinates.
const SPARSE: usize = 8;

/// The penalties, and for each city its candidates, lowest α first.
pub(super) struct Ascent {
    pub penalties: Vec<f64>,
    pub candidates: Vec<Vec<u32>>,
}

struct Edge {
    ends: [u32; 2],
    length: f32,
}

/// The 1-tree, by Kruskal's method. No path is compressed, so it remembers
/// when any two cities were joined.
struct OneTree {
    parents: Vec<u32>,
    sizes: Vec<u32>,
    /// The weight of the edge that joined a city's tree to its parent's.
    joined: Vec<f32>,
    degrees: Vec<i32>,
    /// The weights of edges, each above its index, as numbers that sort as the weights do.
    order: Vec<u64>,
}

/// For a symmetric instance of at least three cities, keeping `count` candidates for each.
pub(super) fn ascend(tsp: &Tsp, near: &Near, count: usize, stop: Stop) -> Option<Ascent> {
    let (edges, reach) = sparse_graph(tsp, near, stop)?;
    let size = tsp.size();
    let mut tree = OneTree {
        parents: vec![0; size],
        sizes: vec![0; size],
        joined: vec![0.0; size],
        degrees: vec![0; size],
        order: (0..edges.len() as u64).collect(),
    };
    let (mut penalties, mut direction) = (vec![0.0_f32; size], vec![0.0; size]);
    for round in 0..ROUNDS {
        if stop() {
            return None;
        }
        tree.grow(&edges, &penalties);
        let left = 1.0 - round as f32 / ROUNDS as f32;
        for (city, (penalty, direction)) in penalties.iter_mut().zip(&mut direction).enumerate() {
            *direction =
                MOMENTUM * *direction + (1.0 - MOMENTUM) * (tree.degrees[city] - 2).min(3) as f32;
            *penalty += FIRST_STEP * left * left * reach[city] * *direction;
        }
    }
    tree.grow(&edges, &penalties);

    let mut ranked = vec![Vec::new(); size];
    for (step, edge) in (0..).zip(&edges) {
        go_on(step, stop)?;
        let ([a, b], weight) = (edge.ends, edge.weight(&penalties));
        let alpha = (weight - tree.replaced(a, b)).max(0.0);
        ranked[a as usize].push((alpha, weight, b));
        ranked[b as usize].push((alpha, weight, a));
    }
    let best = |mut edges: Vec<(f32, f32, u32)>| {
        edges.sort_by(|a, b| a.0.total_cmp(&b.0).then(a.1.total_cmp(&b.1)));
        edges.iter().take(count).map(|&(.., end)| end).collect()
    };
    Some(Ascent {
        penalties: penalties.into_iter().map(f64::from).collect(),
        candidates: ranked.into_iter().map(best).collect(),
    })
}

/// The edges, and for each city the length of its short ones, which sets the pace of its penalty.
fn sparse_graph(tsp: &Tsp, near: &Near, stop: Stop) -> Option<(Vec<Edge>, Vec<f32>)> {
    let length = |a: u32, b: u32| tsp.distance(a as usize, b as usize);
    let count = SPARSE * if tsp.positions().is_some() { 1 } else { 2 };
    let (mut pairs, mut reach) = (Vec::new(), Vec::new());
    for city in 0..tsp.size() as u32 {
        go_on(city, stop)?;
        let cheapest = near.cheapest(city, count, |other| Some(length(city, other)));
        let nearest = cheapest.iter().map(|&(_, other)| other);
        let others = near.around(city, nearest.clone()).chain(nearest);
        pairs.extend(others.map(|other| [city.min(other), city.max(other)]));
        let few = &cheapest[..cheapest.len().min(5)];
        let mean = few.iter().map(|edge| edge.0 as f32).sum::<f32>() / few.len() as f32;
        reach.push(mean - (cheapest[0].0 as f32).min(0.0));
    }
    // With a tour in it, the graph is connected and the penalties are bounded.
    let tour = near.nearest_neighbour_tour(0, stop);
    if stop() {
        return None;
    }
    pairs.extend(
        tour.iter()
            .zip(tour.iter().cycle().skip(1))
            .map(|(&a, &b)| [a.min(b), a.max(b)]),
    );
    pairs.sort_unstable();
    pairs.dedup();
    let edge = |ends: [u32; 2]| Edge {
        ends,
        length: length(ends[0], ends[1]) as f32,
    };
    Some((pairs.into_iter().map(edge).collect(), reach))
}

impl Edge {
    #[inline]
    fn weight(&self, penalties: &[f32]) -> f32 {
        self.length + penalties[self.ends[0] as usize] + penalties[self.ends[1] as usize]
    }
}

impl OneTree {
    /// Becomes the shortest 1-tree under these penalties.
    fn grow(&mut self, edges: &[Edge], penalties: &[f32]) {
        for key in &mut self.order {
            let bits = edges[*key as u32 as usize].weight(penalties).to_bits();
            let ordered = bits ^ ((bits as i32 >> 31) as u32 | 1 << 31);
            *key = u64::from(ordered) << 32 | *key & 0xffff_ffff;
        }
        self.order.sort_unstable();
        self.parents
            .iter_mut()
            .zip(0..)
            .for_each(|(parent, city)| *parent = city);
        self.sizes.fill(1);
        self.degrees.fill(0);
        self.joined.fill(f32::INFINITY);
        // Roots are found through a compressed copy.
        let (mut roots, mut missing) = (self.parents.clone(), self.parents.len());
        for &key in &self.order {
            let edge = &edges[key as u32 as usize];
            let a = root(&mut roots, edge.ends[0]);
            let b = root(&mut roots, edge.ends[1]);
            if a == b || a == 0 && self.degrees[0] == 2 {
                continue;
            }
            if a == 0 {
                self.joined[0] = edge.weight(penalties);
            } else {
                let (small, large) = if self.sizes[a] < self.sizes[b] {
                    (a, b)
                } else {
                    (b, a)
                };
                (self.parents[small], roots[small]) = (large as u32, large as u32);
                self.sizes[large] += self.sizes[small];
                self.joined[small] = edge.weight(penalties);
            }
            edge.ends
                .iter()
                .for_each(|&city| self.degrees[city as usize] += 1);
            missing -= 1;
            if missing == 0 {
                return;
            }
        }
    }

    /// The weight of the tree's edge that would make way for one between `a` and a higher `b`.
    fn replaced(&self, a: u32, b: u32) -> f32 {
        if a == 0 {
            return self.joined[0];
        }
        let (mut a, mut b, mut weight) = (a as usize, b as usize, f32::MIN);
        while a != b {
            // The smaller of two trees cannot hold the other.
            if self.sizes[a] > self.sizes[b] {
                (a, b) = (b, a);
            }
            weight = weight.max(self.joined[a]);
            a = self.parents[a] as usize;
        }
        weight
    }
}

#[inline]
fn root(parents: &mut [u32], mut city: u32) -> usize {
    loop {
        let parent = parents[city as usize];
        let above = parents[parent as usize];
        if parent == above {
            return parent as usize;
        }
        (parents[city as usize], city) = (above, above);
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_two_nearest_edges_of_a_ladder_are_its_outline() {
        // The rungs are shortest, but the one best tour uses only the first and the last.
        let points: Vec<_> = (0..12)
            .map(|city| {
                [
                    f64::from(city.min(11 - city) * 120),
                    f64::from(city / 6 * 100),
                ]
            })
            .collect();
        let tsp = Tsp::from_points("", &points).unwrap();
        for (city, ends) in (0..).zip(
            ascend(&tsp, &Near::new(&tsp), 3, &|| false)
                .unwrap()
                .candidates,
        ) {
            assert!(
                ends.contains(&((city + 1) % 12)) && ends.contains(&((city + 11) % 12)),
                "{city}: {ends:?}"
            );
        }
    }
}
