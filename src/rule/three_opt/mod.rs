//! Tours with 3-opt on the chip: the grid that holds their cities, and the reference's search.

mod grid;
mod search;
mod tables;

pub(crate) use grid::MAX_GRID_BITS;
#[cfg(feature = "sim")]
pub(crate) use grid::USUAL_GRID_BITS;
pub(crate) use tables::{Tables, eta};

use super::stream::Stream;
use super::tsp::Construction;
use super::{Build, RuleMember, Table};

/// Table 1, the only one that the host fills. Row `city` holds its x and y.
pub(crate) fn points(build: &Build) -> Table {
    Table {
        number: 1,
        name: "points",
        rows: build.size,
        columns: 2,
        width: build.entry_bits - 1,
    }
}

/// One ant's tour: built as without search, and then improved from the ends of the edges that no
/// member has. The edge that closes it counts as one of those.
pub(super) fn ant(
    tables: &Tables,
    construction: &Construction<Tables>,
    stream: Stream,
) -> RuleMember {
    let tour = construction.tour(stream);
    let mut due = vec![false; tour.len()];
    for (at, &city) in tour.iter().enumerate() {
        let next = tour[(at + 1) % tour.len()];
        if at + 1 == tour.len() || !construction.members_have(city, next) {
            (due[city as usize], due[next as usize]) = (true, true);
        }
    }
    let items = search::improve(tables, tour, &due);
    let cost = tables.cost(&items);
    RuleMember { items, cost }
}
