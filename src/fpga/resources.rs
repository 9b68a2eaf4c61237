//! What a design uses of a chip, or what the chip has.

use std::fmt;

use serde::{Deserialize, Serialize};

/// Counts of a chip's parts.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Resources {
    /// Four-input LUTs, whether they hold logic, a carry or RAM. On an iCE40, a flip-flop that no
    /// LUT of its own feeds takes one too.
    pub logic_cells: u64,
    /// Flip-flops.
    pub flip_flops: u64,
    /// Block RAMs: 18 kbit on an ECP5 or a Gowin chip, 4 kbit on an iCE40.
    pub block_rams: u64,
    /// Multipliers of 18 by 18 bits.
    pub multipliers: u64,
}

impl Resources {
    /// Each count with its name.
    pub fn named(&self) -> [(&'static str, u64); 4] {
        [
            ("logic cells", self.logic_cells),
            ("flip-flops", self.flip_flops),
            ("block RAMs", self.block_rams),
            ("multipliers", self.multipliers),
        ]
    }
}

impl fmt::Display for Resources {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let counts = self.named().map(|(name, count)| format!("{count} {name}"));
        f.write_str(&counts.join(", "))
    }
}
