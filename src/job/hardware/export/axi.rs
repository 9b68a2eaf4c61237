//! What an AXI4-Lite core has beside its generated modules.

use crate::protocol::listing::{self, Constant};
use crate::protocol::registers::MAGIC_VALUE;
use crate::rule::Build;
use paco_rtl::rtl::Module;
use paco_rtl::rtl::netlist::Port;
use paco_rtl::rtl::verilog::{self, File};

/// The channels, by how their signals' names start.
const CHANNELS: [&str; 6] = ["aw", "w", "b", "ar", "r", "irq"];

/// `design` with the port names and the reset from which vendors' tools infer an AXI interface.
pub(super) fn wrapper(design: &Module, prefix: &str) -> File {
    let inputs = design.inputs.iter().map(|port| ("input ", port));
    let mut own: Vec<(&str, &Port)> = inputs
        .chain(design.outputs.iter().map(|port| ("output", port)))
        .collect();
    own.sort_by_key(|(_, port)| {
        CHANNELS
            .iter()
            .position(|channel| port.name.starts_with(channel))
    });
    let declare = |direction: &str, width: u32, name: &str| {
        let range = if width > 1 {
            format!("[{}:0]", width - 1)
        } else {
            String::new()
        };
        format!("{direction} wire {range:>6} {name}")
    };
    let mut ports = vec![
        declare("input ", 1, "aclk"),
        declare("input ", 1, "aresetn"),
    ];
    let mut connections = vec![".clk(aclk)".to_owned(), ".rst(~aresetn)".into()];
    for (direction, port) in own {
        let name = match &port.name[..port.name.len() - "_i".len()] {
            "irq" => "irq".into(),
            signal => format!("s_axi_{signal}"),
        };
        ports.push(declare(
            direction,
            design.nodes[port.node].shape.width,
            &name,
        ));
        if let Some(channel) = name.strip_suffix("addr") {
            ports.push(declare(direction, 3, &format!("{channel}prot")));
        }
        connections.push(format!(".{}({name})", port.name));
    }
    let (ports, connections) = (ports.join(",\n    "), connections.join(",\n      "));
    let inner = verilog::module_name(design, prefix);
    let module = verilog::with_directives(&format!(
        "module {prefix}_axi (
    {ports}
);

  // Every level of protection may use every register.
  wire unused = &{{1'b0, s_axi_awprot, s_axi_arprot}};

  {inner} core (
      {connections}
  );

endmodule
"
    ));
    let text = format!(
        "// The engine as an AXI4-Lite subordinate. The reset is synchronous. irq is high from the end
// of a run until it is acknowledged or another starts.

{module}"
    );
    File {
        name: format!("{prefix}_axi.v"),
        text,
    }
}

/// The register map in C, with what a program must know of this build.
pub(super) fn header(build: &Build, prefix: &str) -> File {
    let constants = [
        ("MAGIC_VALUE", MAGIC_VALUE, "What MAGIC holds."),
        (
            "BUILD_ID_VALUE",
            build.identifier(),
            "What BUILD_ID holds in this build.",
        ),
        ("MAX_SIZE", build.size, "The largest SIZE."),
        (
            "SOLUTIONS_TABLE",
            build.population().number,
            "The TABLE that holds the solution of each place.",
        ),
        (
            "ROWS_PER_PLACE",
            1 << build.item_bits(),
            "A solution starts at TABLE_ROW = place * ROWS_PER_PLACE.",
        ),
        (
            "BEST_PLACE",
            build.places() - 1,
            "The place of the best solution.",
        ),
    ];
    let constants = constants.map(|(name, value, meaning)| Constant {
        name,
        value,
        meaning,
    });
    File {
        name: format!("{prefix}.h"),
        text: listing::c_header(prefix, &constants),
    }
}

/// A core with the target `lint`, and `sim` if `bench` has a testbench's files.
pub(super) fn fusesoc_core(build: &Build, prefix: &str, rtl: &[File], bench: &[File]) -> File {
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
description: \"Counter-based P-ACO for {build}, on AXI4-Lite\"

filesets:
{filesets}
targets:
  default:
    filesets: [rtl]
    toplevel: {prefix}_axi
  lint:
    description: Lints the design with every warning on
    filesets: [rtl]
    toplevel: {prefix}_axi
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
