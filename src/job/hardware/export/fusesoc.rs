//! The FuseSoC core of an engine on a bus.

use super::Core;
use paco_rtl::rtl::verilog::File;

/// A core with the target `lint`, and `sim` if `bench` has a testbench's files.
pub(super) fn file(core: &Core, rtl: &[File], bench: &[File]) -> File {
    let (Core { build, prefix, bus }, top) = (core, core.top());
    let bus = bus.name();
    let entry = |File { name, .. }: &File| match name.ends_with(".v") {
        true => format!("      - {name}\n"),
        false => format!("      - {name}: {{file_type: user, copyto: {name}}}\n"),
    };
    let fileset = |name: &str, files: &[File]| {
        let files: String = files.iter().map(entry).collect();
        format!("  {name}:\n    file_type: verilogSource-2005\n    files:\n{files}")
    };
    let (mut filesets, mut simulation) = (fileset("rtl", rtl), String::new());
    if !bench.is_empty() {
        filesets += &fileset("testbench", bench);
        simulation = format!(
            "  sim:
    description: Runs the self-checking testbench
    filesets: [rtl, testbench]
    toplevel: {prefix}_testbench
    flow: sim
    flow_options:
      tool: icarus
"
        );
    }
    let version = env!("CARGO_PKG_VERSION");
    let text = format!(
        "CAPI=2:
name: ::{prefix}:{version}
description: \"Counter-based P-ACO for {build}, on {bus}\"

filesets:
{filesets}
targets:
  default:
    filesets: [rtl]
    toplevel: {top}
  lint:
    description: Lints the design with every warning on
    filesets: [rtl]
    toplevel: {top}
    flow: lint
    flow_options:
      tool: verilator
      verilator_options: [-Wall]
{simulation}"
    );
    File {
        name: format!("{prefix}.core"),
        text,
    }
}
