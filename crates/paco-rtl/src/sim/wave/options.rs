//! The options of waveforms.

use std::ops::RangeInclusive;
use std::path::PathBuf;

/// What a [`Recorder`](super::Recorder) writes, and where.
#[derive(Debug, Clone, PartialEq, Eq, serde::Serialize, serde::Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct Options {
    /// Where the VCD goes. It may be a pipe, or `-` for standard output.
    pub vcd: Option<PathBuf>,
    /// Where the FST goes.
    pub fst: Option<PathBuf>,
    /// Whether a GTKWave save file goes beside the waveform, with the extension `gtkw`. One that
    /// the user has saved there is kept.
    pub save_file: bool,
    /// Globs that choose the signals; none chooses all. Each is tried on a signal's path, with and
    /// without the top module, on its name, and on the paths of the instances that it is in. The
    /// top's `clk` and `rst` are always there.
    pub signals: Vec<String>,
    /// Globs that choose RAMs, each of whose words is then a variable; none chooses none. They are
    /// tried as those of `signals` are.
    pub rams: Vec<String>,
    /// The window: the cycles to record, counted from the [origin](super::Recorder::set_origin).
    pub cycles: RangeInclusive<u64>,
    /// What the top module's name starts with, as in the Verilog.
    pub prefix: String,
}

impl Default for Options {
    fn default() -> Self {
        Self {
            vcd: None,
            fst: None,
            save_file: true,
            signals: Vec::new(),
            rams: Vec::new(),
            cycles: 0..=u64::MAX,
            prefix: "paco".into(),
        }
    }
}
