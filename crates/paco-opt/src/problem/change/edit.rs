//! The kinds of change, and the labels by which they name items.

use crate::problem::Point;
use serde::Serialize;

/// The lasting name of a city or facility: its number in the original instance, counted from 1.
/// A new item takes the next number. In a QAP, a label names a facility and a location together.
pub type Label = u32;

/// One change to a problem.
///
/// An edit to a symmetric instance or matrix applies in both directions. An item that is absent
/// can be edited too, and comes back as edited.
#[derive(Clone, Debug, PartialEq, Serialize, serde::Deserialize)]
#[allow(missing_docs, reason = "each variant explains its fields")]
pub enum Change {
    /// Takes an item out. Its fixed edges, or its fixed location, lapse while it is away.
    Remove(Label),
    /// Brings back an item that was removed.
    Restore(Label),
    /// Adds a city to an instance given by coordinates.
    AddPoint(Point),
    /// Adds a city to an instance given by a matrix.
    AddCity(Border),
    /// Adds a facility, with its entries in `a`, and a location, with its entries in `b`.
    AddFacility { a: Border, b: Border },
    /// Moves a city `to` new coordinates, which undoes each `SetCost` on its edges.
    Move { city: Label, to: Point },
    /// Sets the length of the edge `from` one city `to` another.
    SetCost { from: Label, to: Label, value: i64 },
    /// Sets the entry in row `from` and column `to` of a QAP's first matrix.
    SetA { from: Label, to: Label, value: i64 },
    /// Sets the entry in row `from` and column `to` of a QAP's second matrix.
    SetB { from: Label, to: Label, value: i64 },
    /// A change to a QAP, and the real numbers that stand for its entries: a value, or the row
    /// and any column of `a`, and then those of `b`.
    Decimal(Box<Change>, Vec<f64>),
    /// A change to a TSP with a [scale](super::super::Tsp::scale), and the user's own numbers that it was
    /// rounded from: a point's three coordinates, a length, or a row and then its column.
    #[serde(untagged, serialize_with = "rounded_only")]
    Rounded(Box<Change>, Vec<f64>),
}

/// A checkpoint identifies a schedule by what the search sees of it.
pub(super) fn rounded_only<S: serde::Serializer>(
    change: &Change,
    _: &[f64],
    serializer: S,
) -> Result<S::Ok, S::Error> {
    change.serialize(serializer)
}

/// A matrix's new last row and column. Each has an entry for every label so far, absent or not,
/// and then the new diagonal entry.
#[derive(Clone, Debug, PartialEq, Serialize, serde::Deserialize)]
pub struct Border {
    /// From the new item to each label.
    pub row: Vec<i64>,
    /// From each label to the new item; `None` if it equals the row.
    pub column: Option<Vec<i64>>,
}

pub(super) fn index_of(labels: &[Label], label: Label) -> Option<u32> {
    labels.binary_search(&label).ok().map(|index| index as u32)
}

/// The names of the items with these labels. One that was added is called by its label.
pub(super) fn names_of(names: &[String], labels: &[Label]) -> Vec<String> {
    let name = |&label: &Label| {
        names
            .get(label as usize - 1)
            .cloned()
            .unwrap_or(label.to_string())
    };
    labels.iter().map(name).collect()
}
