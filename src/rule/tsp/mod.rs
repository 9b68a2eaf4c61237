//! The rule for tours.

mod construction;
mod geometry;
mod layout;
mod tables;

pub(super) use construction::Construction;
pub use geometry::Geometry;
pub use tables::{Listed, Neighbours, Tables, nearest_neighbour_order};
