//! The board that a study's engine is fitted to, and how it fits.

use crate::fpga::{Board, Resources};
use crate::rule::Build;

/// The board that an engine is fitted to.
#[derive(Debug)]
pub(in crate::study) struct Target {
    pub board: Board,
    /// Whether the plan names it. Only then does the board choose lanes and neighbours.
    pub is_named: bool,
}

/// An engine on its board.
#[derive(Clone, Copy)]
pub(in crate::study) struct Fitted {
    pub build: Build,
    pub resources: Resources,
    pub fits: bool,
    /// The clock of a board that the plan names.
    pub clock_mhz: Option<f64>,
}
