//! A k-d tree, to find near cities without looking at all of them. Its answers are the same on
//! every platform, and stay quick when many cities share a point.

use crate::problem::Point;

const LEAF: usize = 8;
/// A search of a quadrant gives up after this many branches: cities on a line leave two quadrants
/// empty, and proving that would take a full scan for each city.
const PATIENCE: usize = 256;

/// Whether a quadrant lies on the high side of a point along the first axis, and the second.
pub(super) type Quadrant = [bool; 2];
pub(super) const QUADRANTS: [Quadrant; 4] =
    [[true, true], [false, true], [false, false], [true, false]];

/// Each slice of `nodes` longer than a leaf is split by its middle node, along that node's axis.
pub(super) struct Tree {
    points: Vec<Point>,
    nodes: Vec<Node>,
}

struct Node {
    point: Point,
    city: u32,
    axis: usize,
}

impl Tree {
    pub fn new(points: &[Point]) -> Self {
        let node = |(city, &point)| Node {
            point,
            city,
            axis: 0,
        };
        let mut nodes: Vec<_> = (0..).zip(points).map(node).collect();
        split(&mut nodes);
        Self {
            points: points.into(),
            nodes,
        }
    }

    /// The `count` other cities nearest to a city in a straight line, perhaps in one quadrant.
    pub fn nearest(
        &self,
        city: u32,
        count: usize,
        quadrant: Option<Quadrant>,
    ) -> impl Iterator<Item = u32> + use<> {
        let mut query = self.query(city, count, |_| false);
        if quadrant.is_some() {
            (query.quadrant, query.patience) = (quadrant, PATIENCE);
        }
        query.visit(&self.nodes, 0);
        query.found.into_iter().map(|(_, city)| city)
    }

    /// The nearest city that is not yet visited. `exhausted` has a flag for each city, starts
    /// false, and remembers from call to call which branches hold only visited cities.
    pub fn nearest_unvisited(
        &self,
        city: u32,
        is_visited: impl Fn(u32) -> bool,
        exhausted: &mut [bool],
    ) -> Option<u32> {
        let mut query = self.query(city, 1, is_visited);
        query.exhausted = exhausted;
        query.visit(&self.nodes, 0);
        query.found.first().map(|&(_, city)| city)
    }

    /// Every city, with those of a branch together.
    pub fn cities(&self) -> impl Iterator<Item = u32> {
        self.nodes.iter().map(|node| node.city)
    }

    /// Where `other` lies from `city`, if there is such a city and it lies elsewhere.
    pub fn quadrant(&self, city: u32, other: u32) -> Option<Quadrant> {
        quadrant(
            &self.points[city as usize],
            self.points.get(other as usize)?,
        )
    }

    fn query<'b, V>(&self, city: u32, count: usize, visited: V) -> Query<'b, V> {
        Query {
            city,
            point: self.points[city as usize],
            count,
            quadrant: None,
            patience: usize::MAX,
            visited,
            exhausted: &mut [],
            found: Vec::with_capacity(count + 1),
        }
    }
}

/// Each half-axis belongs to one quadrant, so cities on a grid fill all four.
fn quadrant(from: &Point, to: &Point) -> Option<Quadrant> {
    let (x, y) = (to[0] - from[0], to[1] - from[1]);
    (x != 0.0 || y != 0.0).then_some([
        x > 0.0 || x == 0.0 && y < 0.0,
        y > 0.0 || y == 0.0 && x > 0.0,
    ])
}

fn split(nodes: &mut [Node]) {
    if nodes.len() <= LEAF {
        return nodes.sort_unstable_by_key(|node| node.city);
    }
    let widths = [0, 1, 2].map(|axis| {
        let values = nodes.iter().map(|node| node.point[axis]);
        values.clone().fold(f64::MIN, f64::max) - values.fold(f64::MAX, f64::min)
    });
    let axis = (0..3)
        .max_by(|&a, &b| widths[a].total_cmp(&widths[b]))
        .unwrap_or(0);
    let order = |a: &Node, b: &Node| {
        a.point[axis]
            .total_cmp(&b.point[axis])
            .then(a.city.cmp(&b.city))
    };
    let (low, middle, high) = nodes.select_nth_unstable_by(nodes.len() / 2, order);
    middle.axis = axis;
    split(low);
    split(high);
}

struct Query<'a, V> {
    city: u32,
    point: Point,
    count: usize,
    quadrant: Option<Quadrant>,
    /// Says which cities do not count.
    visited: V,
    /// By the index of a branch's middle node.
    exhausted: &'a mut [bool],
    /// How many more branches may be entered.
    patience: usize,
    /// Squared distances and cities, nearest first.
    found: Vec<(f64, u32)>,
}

impl<V: Fn(u32) -> bool> Query<'_, V> {
    /// `nodes` begin at index `first` of the tree.
    fn visit(&mut self, nodes: &[Node], first: usize) {
        let half = nodes.len() / 2;
        if self.patience == 0 || self.is_exhausted(nodes, first) {
            return;
        }
        self.patience -= 1;
        let is_spent = if nodes.len() <= LEAF {
            nodes.iter().for_each(|node| self.offer(node));
            nodes.iter().all(|node| self.is_visited(node))
        } else {
            let middle = &nodes[half];
            let sides = [
                (&nodes[..half], first),
                (&nodes[half + 1..], first + half + 1),
            ];
            let offset = self.point[middle.axis] - middle.point[middle.axis];
            let is_low = offset < 0.0 || offset == 0.0 && self.city < middle.city;
            let (near, far) = (sides[usize::from(!is_low)], sides[usize::from(is_low)]);
            self.visit(near.0, near.1);
            if self.wants(offset * offset) && !self.is_behind(middle.axis, offset, is_low) {
                self.offer(middle);
                self.visit(far.0, far.1);
            }
            self.is_visited(middle) && sides.iter().all(|side| self.is_exhausted(side.0, side.1))
        };
        if is_spent {
            self.exhausted[first + half] = true;
        }
    }

    /// Whether the far side of a split has nothing in the quadrant.
    fn is_behind(&self, axis: usize, offset: f64, far_is_high: bool) -> bool {
        let wants_high = self
            .quadrant
            .and_then(|quadrant| quadrant.get(axis).copied());
        wants_high.is_some_and(|wants_high| wants_high != far_is_high && offset != 0.0)
    }

    fn is_visited(&self, node: &Node) -> bool {
        (self.visited)(node.city)
    }

    fn is_exhausted(&self, nodes: &[Node], first: usize) -> bool {
        self.exhausted.get(first + nodes.len() / 2) == Some(&true)
    }

    fn wants(&self, squared: f64) -> bool {
        self.found
            .get(self.count - 1)
            .is_none_or(|&(worst, _)| squared < worst)
    }

    fn offer(&mut self, node: &Node) {
        let [x, y, z] = [0, 1, 2].map(|axis| self.point[axis] - node.point[axis]);
        let squared = x * x + y * y + z * z;
        let is_inside =
            || self.quadrant.is_none() || self.quadrant == quadrant(&self.point, &node.point);
        if self.wants(squared) && node.city != self.city && !self.is_visited(node) && is_inside() {
            let place = self.found.partition_point(|&(other, _)| other <= squared);
            self.found.insert(place, (squared, node.city));
            self.found.truncate(self.count);
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::problem::{Tsp, generate};

    #[test]
    fn it_finds_what_a_full_scan_finds() {
        let crowd = Tsp::from_points("", &[[5.0, 5.0]; 40]).unwrap();
        for tsp in [generate::clustered_tsp(300, 1).unwrap(), crowd] {
            let tree = Tree::new(tsp.positions().unwrap());
            for city in 0..tsp.size() {
                let others = (0..tsp.size()).filter(|&other| other != city);
                let mut all: Vec<_> = others.map(|other| tsp.distance(city, other)).collect();
                all.sort_unstable();
                let found = tree
                    .nearest(city as u32, 7, None)
                    .map(|other| tsp.distance(city, other as usize));
                assert_eq!(found.collect::<Vec<_>>(), all[..7]);
            }
        }
    }
}
