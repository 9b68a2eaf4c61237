//! What a table is read for, and what it holds.

use super::Error;
use crate::format::source::Source;
use crate::problem::Tsp;

/// What a table's entries are. It decides what a gap and the diagonal mean.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Role {
    /// A tour's costs: a gap forbids the edge, and the diagonal is ignored.
    Edges,
    /// Between facilities: a gap is no flow.
    Flows,
    /// Between locations: there may be no gap.
    Distances,
}

pub(super) enum Contents {
    Points(Tsp),
    Square(Square),
}

/// A full matrix, row by row, with the names of its rows.
pub(super) struct Square {
    pub size: usize,
    pub entries: Vec<f64>,
    pub names: Option<Vec<String>>,
}

impl Contents {
    pub fn into_tour(self, source: &Source) -> Result<Tsp, Error> {
        let square = match self {
            Self::Points(tsp) => return Ok(tsp),
            Self::Square(square) => square,
        };
        let tsp = Tsp::from_real_matrix(source.stem(), square.size, square.entries);
        let named = |tsp: Tsp| match square.names {
            Some(names) => tsp.with_names(names),
            None => Ok(tsp),
        };
        tsp.and_then(named).map_err(|cause| source.error(cause))
    }
}
