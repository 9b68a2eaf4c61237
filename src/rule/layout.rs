//! Which tables a build has.

use super::{Architecture, Build, Table, qap, three_opt, tsp};

impl Build {
    /// Places for a solution: the members, the pending winner and the best.
    pub fn places(&self) -> u32 {
        self.wiring.members.saturating_add(2)
    }

    /// Table 0. Row `place << item_bits | position` holds an item of the solution at that place.
    pub fn population(&self) -> Table {
        Table {
            number: 0,
            name: "solutions",
            rows: self.places().unbounded_shl(self.item_bits()),
            columns: 1,
            width: self.item_bits(),
        }
    }

    /// Every table, by number. A build that fails its [`check`](Self::check) has none.
    pub fn tables(&self) -> Vec<Table> {
        if self.check().is_err() {
            return Vec::new();
        }
        let own = match self.architecture() {
            Architecture::ThreeOpt => vec![three_opt::points(self)],
            Architecture::Tsp => tsp::Geometry::of(self).tables().to_vec(),
            Architecture::Qap | Architecture::Tabu => qap::Geometry::of(self).tables().to_vec(),
        };
        [vec![self.population()], own].concat()
    }
}
