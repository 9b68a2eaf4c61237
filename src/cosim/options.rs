//! The choice of a Verilog simulator, and its options.

use std::fmt;
use std::path::PathBuf;
use std::time::Duration;

/// A Verilog simulator.
#[derive(Debug, Clone, Copy, PartialEq, Eq, serde::Serialize, serde::Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Tool {
    /// Icarus Verilog: slow, but it knows which bits are unknown.
    Icarus,
    /// Verilator: all state starts as zeros. Its builds are kept in the user's cache folder.
    Verilator,
}

impl fmt::Display for Tool {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        fmt::Debug::fmt(self, f)
    }
}

/// How to start a tool.
#[derive(Debug, Clone, serde::Serialize, serde::Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct Options {
    /// What the modules' names start with.
    pub prefix: String,
    /// The folder whose `.v` and `.sv` files are run in place of a fresh copy of the Verilog.
    pub folder: Option<PathBuf>,
    /// Whether `observed` holds every port and register, or only the top's ports.
    pub observe: bool,
    /// Whether a check compares only the top's ports, for Verilog whose inside has been reworked.
    #[serde(skip_serializing_if = "std::ops::Not::not")]
    pub ports_only: bool,
    /// Whether a check ends with the job's own run, and does not exercise the rest of the engine.
    #[serde(skip_serializing_if = "std::ops::Not::not")]
    pub run_only: bool,
    /// Where Icarus writes a VCD of the design, which is complete once the session is dropped.
    /// Verilator writes none.
    pub vcd: Option<PathBuf>,
    /// How long the tool may make no progress before it is taken to hang.
    pub patience: Duration,
}

impl Default for Options {
    fn default() -> Self {
        Self {
            prefix: "paco".into(),
            folder: None,
            observe: false,
            ports_only: false,
            run_only: false,
            vcd: None,
            patience: Duration::from_secs(30),
        }
    }
}
