//! Turns any tour problem into a closed tour whose only constraint is pairs of cities that must
//! stay together, which is all that the engine knows.
//!
//! - An open path gets one more city, at no distance from any other; the path ends beside it. A
//!   fixed end has a fixed edge to that city.
//! - A chain of fixed edges becomes one city if it has a direction, and otherwise its two ends.

use paco_opt::problem::Tsp;

/// The extra city of an open path.
const GAP: u32 = u32::MAX;

/// One of the engine's cities.
#[derive(Debug, Clone)]
struct Node {
    /// The problem's cities that a tour passes from here until the next node, and perhaps [`GAP`].
    cities: Vec<u32>,
    /// The other end of its chain. `cities` after the first are passed only on the way there.
    partner: Option<u32>,
}

/// The engine's cities in terms of the problem's.
#[derive(Debug, Clone)]
pub(in crate::rule) struct Layout {
    nodes: Vec<Node>,
    /// The length of the fixed edges that lie inside nodes or between partners.
    pub fixed_length: i64,
}

impl Layout {
    pub fn new(tsp: &Tsp) -> Self {
        let chains = chains(tsp);
        let edges = chains.iter().flat_map(|chain| chain.windows(2));
        let fixed_length = edges
            .filter(|e| !e.contains(&GAP))
            .map(|e| tsp.distance(e[0] as usize, e[1] as usize))
            .sum();
        // A lone chain has no other direction worth trying.
        let reversible = tsp.is_symmetric() && chains.iter().filter(|at| **at != [GAP]).count() > 1;
        let mut nodes = Vec::new();
        for mut cities in chains {
            if reversible && cities.len() > 1 {
                let number = nodes.len() as u32;
                for partner in [Some(number + 1), Some(number)] {
                    let cities_before_partner = cities[..cities.len() - 1].to_vec();
                    nodes.push(Node {
                        cities: cities_before_partner,
                        partner,
                    });
                    cities.reverse();
                }
            } else {
                nodes.push(Node {
                    cities,
                    partner: None,
                });
            }
        }
        Self {
            nodes,
            fixed_length,
        }
    }

    pub fn len(&self) -> usize {
        self.nodes.len()
    }

    pub fn partner(&self, node: u32) -> Option<u32> {
        self.nodes[node as usize].partner
    }

    /// The problem's cities that each node stands for.
    pub fn legend(&self) -> Vec<Vec<u32>> {
        let own = |node: &Node| {
            node.cities
                .iter()
                .copied()
                .filter(|&at| at != GAP)
                .collect()
        };
        self.nodes.iter().map(own).collect()
    }

    /// Whether a tour that comes to this node comes to the extra city of an open path.
    pub fn is_gap(&self, node: u32) -> bool {
        self.nodes[node as usize].cities[0] == GAP
    }

    /// Whether a tour that leaves this node, for any but its partner, leaves that city.
    pub fn leaves_gap(&self, node: u32) -> bool {
        self.exit(node) == GAP
    }

    fn exit(&self, node: u32) -> u32 {
        let Node { cities, partner } = &self.nodes[node as usize];
        cities[if partner.is_some() {
            0
        } else {
            cities.len() - 1
        }]
    }

    /// The problem's edge that a tour travels between two nodes, if it travels one that is not
    /// counted in `fixed_length`.
    pub fn edge(&self, from: u32, to: u32) -> Option<(usize, usize)> {
        let ends = [self.exit(from), self.nodes[to as usize].cities[0]];
        if self.partner(from) == Some(to) || ends.contains(&GAP) {
            return None;
        }
        let edge = (ends[0] as usize, ends[1] as usize);
        Some(edge).filter(|_| edge.0 != edge.1 && (from != to || self.len() == 1))
    }

    /// Numbers the nodes anew: `order[k]` becomes node `k`.
    pub fn renumber(&mut self, order: &[u32]) {
        let numbers = paco_opt::problem::inverse(order);
        let renumbered = |&old: &u32| Node {
            partner: self.partner(old).map(|partner| numbers[partner as usize]),
            ..self.nodes[old as usize].clone()
        };
        self.nodes = order.iter().map(renumbered).collect();
    }

    /// The problem's solution for a tour of the nodes.
    pub fn expand(&self, tour: &[u32]) -> Vec<u32> {
        let at = |step: usize| tour[step % tour.len()];
        let mut solution: Vec<u32> = Vec::new();
        for step in 0..tour.len() {
            let node = &self.nodes[at(step) as usize];
            let passed = match node.partner {
                Some(partner) if partner != at(step + 1) => &node.cities[..1],
                _ => &node.cities,
            };
            solution.extend(passed);
        }
        if let Some(gap) = solution.iter().position(|&city| city == GAP) {
            solution.remove(gap);
            solution.rotate_left(gap);
        }
        solution
    }

    /// The tour of the nodes for a solution that has every fixed edge and end.
    pub fn contract(&self, solution: &[u32]) -> Vec<u32> {
        let positions = paco_opt::problem::inverse(solution);
        let mut tour: Vec<u32> = (0..self.len() as u32).collect();
        // The gap has no position, and so comes first.
        tour.sort_by_key(|&node| positions.get(self.nodes[node as usize].cities[0] as usize));
        tour
    }
}

/// The paths that the fixed edges form; a city with none is a path of one.
fn chains(tsp: &Tsp) -> Vec<Vec<u32>> {
    let size = tsp.size() + usize::from(tsp.is_open());
    let mut onward = vec![Vec::new(); size];
    let mut arrivals = vec![0; size];
    for (from, to) in tsp.fixed_edges_with_gap() {
        onward[from as usize].push(to);
        arrivals[to as usize] += 1;
        if tsp.is_symmetric() {
            onward[to as usize].push(from);
            arrivals[from as usize] += 1;
        }
    }
    let is_end = |&city: &usize| arrivals[city] <= usize::from(tsp.is_symmetric());
    let mut taken = vec![false; size];
    let mut chains = Vec::new();
    // City 0 comes again for fixed edges that form a whole tour, which has no end.
    for end in (0..size).filter(is_end).chain([0]) {
        let mut chain = Vec::new();
        let mut next = Some(end as u32).filter(|_| !taken[end]);
        while let Some(city) = next {
            taken[city as usize] = true;
            chain.push(if city as usize == tsp.size() {
                GAP
            } else {
                city
            });
            next = onward[city as usize]
                .iter()
                .copied()
                .find(|&c| !taken[c as usize]);
        }
        if !chain.is_empty() {
            chains.push(chain);
        }
    }
    chains
}
