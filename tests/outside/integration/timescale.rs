//! The core under a top of the user's, which may or may not have a time scale.

use std::fs;

use paco::job::hardware::Bus;

use super::{exported, job, shell, tour};

const TOP: &str = "module mine (input wire clk, output wire irq);
  /* verilator lint_off PINMISSING */
  paco_axi core (.aclk(clk), .aresetn(1'b0), .irq(irq));
endmodule
";

const CORE: &str = "CAPI=2:
name: ::mine:1
filesets:
  rtl: {file_type: verilogSource, files: [mine.v], depend: ['::paco']}
targets:
  lint:
    filesets: [rtl]
    toplevel: mine
    flow: lint
    flow_options: {tool: verilator, verilator_options: [-Wall]}
";

#[test]
fn any_time_scale_or_none_works_in_any_order_of_files() {
    let folder = exported(&job(tour()), "paco", Bus::Axi4Lite);
    let folder = folder.path();
    fs::remove_file(folder.join("paco_testbench.v")).unwrap();
    fs::write(folder.join("mine.core"), CORE).unwrap();
    for scale in ["", "`timescale 1ns / 1ps\n", "`timescale 10ps / 10ps\n"] {
        fs::write(folder.join("mine.v"), format!("{scale}{TOP}")).unwrap();
        for files in [
            "mine.v paco_*.v",
            "paco_*.v mine.v",
            "paco_[a-k]*.v mine.v paco_[l-z]*.v",
        ] {
            let lint = format!("verilator --lint-only -Wall --top-module mine {files}");
            assert!(!shell(folder, &lint).unwrap().contains("%Warning"));
            // The precision of the whole simulation is what cocotb's clock needs.
            let compile = format!("iverilog -s mine -o mine {files} && grep time_precision mine");
            assert!(shell(folder, &compile).unwrap().contains("- 12"));
        }
        shell(folder, "fusesoc --cores-root . run --target lint mine").unwrap();
    }
}
