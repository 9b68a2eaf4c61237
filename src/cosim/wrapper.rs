//! A module around a design that gives its ports the names that a bus prescribes.

use std::collections::HashMap;

/// What a harness must know to drive a design through such a module.
#[derive(Debug, Clone)]
pub(crate) struct Wrapper {
    /// The module's name.
    pub module: String,
    /// The design's instance in it.
    pub instance: &'static str,
    /// Its name for each port of the design, `clk` and `rst` included.
    pub names: HashMap<String, String>,
    /// Whether its reset is active low.
    pub inverts_reset: bool,
    /// Whether it resets the design in the first cycle. The harness then leaves that to it.
    pub resets_itself: bool,
    /// Inputs that must have no effect, with their widths of up to 8 bits. They get noise.
    pub ignored: Vec<(String, u32)>,
}
