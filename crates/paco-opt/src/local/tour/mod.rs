//! Local search for tours, with neighbour lists and don't-look bits, in linear memory.

mod ascent;
mod chain;
mod costs;
mod cycle;
mod eax;
mod edit;
mod layout;
mod moves;
mod neighbours;
mod prepare;
mod search;
mod skew;
mod staged;

pub(crate) use eax::{Crossover, Frequencies, Parent, Strategy};
pub(crate) use edit::Editor;
pub(crate) use prepare::{breeding, editor, improve_once};
pub(crate) use search::Flip;
use search::TourSearch;
pub(super) use staged::Staged;
