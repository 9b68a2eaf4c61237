//! The engine with 3-opt: a ring, and up to twelve search lanes that improve its ants. To its
//! station, all of that is one lane that reports finished tours. `docs/search.md` has the picture.

mod branches;
mod collector;
mod colony;
mod gain;
mod group;
mod lane;
mod lists;
mod measure;
mod mover;
mod points;
mod queue;
mod reversal;
mod ring;
mod root;
mod sizes;
mod tour;

pub(super) use sizes::Sizes;
