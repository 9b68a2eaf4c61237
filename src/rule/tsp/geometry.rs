//! The dimensions of a TSP engine's tables.

use crate::rule::{Architecture, Build, Table};

/// Sizes that follow from a build. A place for a city that does not exist holds the row's own
/// city, which an ant has always visited.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub struct Geometry {
    /// Places on the roulette: the neighbours, and two for each member. Also cities on a page.
    pub slots: u32,
    /// Rows of `pages` for each city.
    pub pages_per_city: u32,
    /// Row `city`: its listed neighbours, each as `eta << item_bits | neighbour`.
    pub neighbours: Table,
    /// Row `k << item_bits | city`: the distance to its `k`th listed neighbour.
    pub lengths: Table,
    /// Row `city * pages_per_city + page`: the fallback's cities, nearest first.
    pub pages: Table,
    /// Row `high * (high + 1) / 2 + low`: the distance between two cities. An asymmetric build
    /// has two rows for each: from `high` to `low`, and back.
    pub distances: Table,
}

impl Geometry {
    /// The geometry of `build`.
    pub fn of(build: &Build) -> Self {
        let (wiring, size, item) = (build.wiring, build.size, build.item_bits());
        let slots = wiring.neighbours + 2 * wiring.members;
        // With 3-opt, no page is stored, and a neighbour's rank stands for its heuristic value.
        let (pages_per_city, eta_bits) = match build.architecture() {
            Architecture::ThreeOpt => (0, 0),
            _ => (wiring.depth.div_ceil(slots).max(1), wiring.eta_bits),
        };
        let distances = (size * (size + 1) / 2) << u32::from(build.asymmetric);
        let table = |number, name, rows, columns, width| Table {
            number,
            name,
            rows,
            columns,
            width,
        };
        Self {
            slots,
            pages_per_city,
            neighbours: table(1, "neighbours", size, wiring.neighbours, item + eta_bits),
            lengths: table(2, "lengths", wiring.neighbours << item, 1, build.entry_bits),
            pages: table(3, "pages", size * pages_per_city, slots, item),
            distances: table(4, "distances", distances, 1, build.entry_bits),
        }
    }

    /// The tables, by number.
    pub fn tables(&self) -> [Table; 4] {
        [self.neighbours, self.lengths, self.pages, self.distances]
    }
}
