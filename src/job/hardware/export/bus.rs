//! The buses that an exported engine can have.

/// How a design reaches the engine's registers.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq)]
pub enum Bus {
    /// The engine's own requests and responses, on `{prefix}_top`.
    #[default]
    Native,
    /// AXI4-Lite, on `{prefix}_axi`. A C header and a FuseSoC core come with it.
    Axi4Lite,
}
