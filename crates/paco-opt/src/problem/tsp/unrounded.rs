//! The user's own numbers behind an instance's whole distances.

use crate::problem::Point;
use std::collections::BTreeMap;

/// The numbers that an instance's distances were rounded from.
#[derive(Debug, PartialEq)]
pub(in crate::problem) enum Unrounded {
    /// Row by row.
    Matrix(Vec<f64>),
    Points {
        points: Vec<Point>,
        /// What was subtracted from the points before they were scaled.
        origin: Point,
        /// The edges whose lengths were set.
        edits: BTreeMap<(u32, u32), f64>,
    },
}
