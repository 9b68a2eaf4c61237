//! What generated and hand-written Verilog files have in common.

use crate::rtl::Module;

/// What `module` is called in Verilog.
pub fn module_name(module: &Module, prefix: &str) -> String {
    format!("{prefix}_{}", module.name)
}

/// `module` between the directives that every file needs.
///
/// Most simulators want a time scale in each file. Verilator wants one in all files or in none,
/// and the user's may have either, so there ours have none and are excused from that check.
pub fn with_directives(module: &str) -> String {
    format!(
        "`ifdef VERILATOR
/* verilator lint_save */
/* verilator lint_off TIMESCALEMOD */
`else
`timescale 1ns / 1ps
`endif
`default_nettype none

{module}
`default_nettype wire
`ifdef VERILATOR
/* verilator lint_restore */
`endif
"
    )
}
