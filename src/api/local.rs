//! Local search for tours and assignments.

pub use paco_opt::local::{Error as LocalSearchError, Improver, Method};
