//! `paco check` on folders that someone has edited.

use std::fs;
use std::process::Command;

use rayon::prelude::*;
use serde_json::Value;
use tempfile::TempDir;

struct Folder(TempDir);

impl Folder {
    /// A folder in which these commands have run.
    fn after(commands: &[&str]) -> Self {
        let folder = Self(TempDir::new().unwrap());
        for command in commands {
            let (status, text) = folder.paco(command);
            assert_eq!(status, 0, "{command}: {text}");
        }
        folder
    }

    /// The status, and all that was printed.
    fn paco(&self, arguments: &str) -> (i32, String) {
        let mut paco = Command::new(env!("CARGO_BIN_EXE_paco"));
        let output = paco
            .args(arguments.split(' '))
            .current_dir(&self.0)
            .output()
            .unwrap();
        let text = String::from_utf8([output.stdout, output.stderr].concat()).unwrap();
        (output.status.code().unwrap(), text)
    }

    fn edit(&self, module: &str, from: &str, to: &str) {
        let path = self.0.path().join(format!("rtl/paco_{module}.v"));
        let text = fs::read_to_string(&path).unwrap();
        assert!(text.contains(from), "{module} lacks {from}");
        fs::write(path, text.replace(from, to)).unwrap();
    }
}

#[test]
fn the_walk_through_names_faults_that_no_plain_run_meets() {
    let page = fs::read_to_string("docs/start-hardware.md").unwrap();
    let command = |start: &str| {
        let mut commands = page.lines().filter_map(|line| line.strip_prefix("paco "));
        commands.find(|line| line.starts_with(start)).unwrap()
    };
    // The module, its text, the fault, and what the report must name.
    #[rustfmt::skip]
    let faults = [
        ("control", "paused_q <= 1'b1", "paused_q <= 1'b0", "control.paused_q"),
        ("population", "may_restart && exhausted_q", "1'b0", "population.restarts_q"),
        ("control", "} < target_q", "} <= target_q", "control.stop_q"),
        ("control", ">= stagnation_limit_q", "> stagnation_limit_q", "control.stop_q"),
        ("settings", "{data_i, seed_q[31:0]}", "{32'd0, seed_q[31:0]}", "settings.seed_q"),
        ("axi_bridge", "= rsp_data_i;", "= ~rsp_data_i;", "bridge.rdata_o"),
    ];
    faults.into_par_iter().for_each(|(module, from, to, name)| {
        let folder = Folder::after(&[command("generate"), command("verilog")]);
        folder.edit(module, from, to);
        let (status, text) = folder.paco(command("check a.tsp --against icarus"));
        assert!(status == 1 && text.contains(name), "{to}: {text}");
    });
}

const TINY: &str = "generate tsp --size 5 --seed 1 -o a.tsp";
const CHECK: &str = "check a.tsp --verilog rtl --seed 1 --iterations 1 --set ants=2 --against";

#[test]
fn harmless_edits_pass_and_the_report_says_what_was_left_out() {
    let folder = Folder::after(&[TINY, "verilog a.tsp --bus wishbone -o rtl"]);
    folder.edit("control", "lost_q", "ant_was_lost_q");
    folder.edit(
        "control",
        "iteration_q >= iteration_limit_q",
        "!(iteration_q < iteration_limit_q)",
    );
    folder.edit("shell", " counters (", " statistics (");
    for use_of_it in [
        "reg       choose_valid_q;",
        "choose_valid_q <= pick_valid_q;",
        "choose_valid_q <= 1'b0;",
        ", choose_valid_q",
    ] {
        folder.edit("roulette", use_of_it, "");
    }
    let (status, text) = folder.paco("check --against formal --verilog rtl");
    assert_eq!(status, 0, "{text}");
    fs::write(folder.0.path().join("rtl/old.v"), "module old; endmodule\n").unwrap();
    let (status, text) = folder.paco(&format!("{CHECK} verilator --json"));
    assert_eq!(status, 0, "{text}");
    let coverage = &serde_json::from_str::<Value>(&text).unwrap()["coverage"];
    assert_eq!(coverage["bus"], "wishbone");
    let absent = coverage["absent"].as_array().unwrap();
    assert_eq!(absent.len(), 3);
    assert!(absent.contains(&"engine.shell.control.lost_q".into()));
    for share in coverage["goals"].as_array().unwrap() {
        assert_eq!(share["exercised"], share["of"], "{share}");
    }
    let files = coverage["files"].to_string();
    for entry in folder.0.path().join("rtl").read_dir().unwrap() {
        let name = entry.unwrap().file_name().into_string().unwrap();
        assert!(name.starts_with('.') || files.contains(&name), "{name}");
    }
    assert!(
        coverage["files"]["passed_over"]
            .to_string()
            .contains("old.v")
    );

    // A renamed register's fault still shows, on what it drives.
    folder.edit("control", "if (ant_was_lost_q && ", "if (");
    let (status, text) = folder.paco(&format!("{CHECK} icarus --run-only"));
    assert!(status == 1 && text.contains("control."), "{text}");
}

#[test]
fn a_run_alone_says_what_it_never_exercised() {
    let folder = Folder::after(&[TINY, "verilog a.tsp -o rtl"]);
    let (status, text) = folder.paco(&format!("{CHECK} icarus --run-only"));
    assert!(status == 0 && text.contains("PAUSE during a run"), "{text}");
}

#[test]
fn a_fault_in_the_serial_link_is_found() {
    let folder = Folder::after(&[TINY, "verilog a.tsp --bus uart -o rtl"]);
    folder.edit("uart", ".tx_o(tx_o)", ".tx_o()");
    let (status, text) = folder.paco(&format!("{CHECK} icarus"));
    assert!(status == 1 && text.contains("tx_o"), "{text}");
}

#[test]
fn verilog_that_does_not_compile_is_refused_with_its_file_and_line() {
    let folder = Folder::after(&[TINY, "verilog a.tsp -o rtl"]);
    folder.edit("control", "paused_q <= 1'b1;", "paused_q <= ;");
    for tool in ["icarus", "verilator"] {
        let (status, text) = folder.paco(&format!("{CHECK} {tool}"));
        assert_eq!(status, 2);
        assert!(
            text.contains("rtl does not compile: ") && text.contains("paco_control.v:"),
            "{text}"
        );
    }
}

#[test]
fn the_waveform_of_a_difference_holds_both_sides() {
    let folder = Folder::after(&[TINY, "verilog a.tsp -o rtl"]);
    folder.edit("settings", "ants_q <= data_i[15:0]", "ants_q <= 16'd77");
    let (status, text) = folder.paco(&format!("{CHECK} icarus --vcd both.vcd"));
    assert_eq!(status, 1, "{text}");
    let vcd = fs::read_to_string(folder.0.path().join("both.vcd")).unwrap();
    let last = |name: &str| {
        let words = || {
            vcd.lines()
                .map(|line| Vec::from_iter(line.split_whitespace()))
        };
        let code = words().find(|at| at.get(4) == Some(&name)).unwrap()[3];
        let change = words().rfind(|at| at.len() == 2 && at[1] == code).unwrap();
        u64::from_str_radix(&change[0][1..], 2).unwrap()
    };
    assert_eq!((last("ants_q"), last("ants_q_verilog")), (2, 77));
}

#[test]
fn a_reset_that_a_bus_cycle_masks_is_found() {
    let folder = Folder::after(&[TINY, "verilog a.tsp --bus wishbone -o rtl"]);
    folder.edit("wishbone", ".rst(wb_rst_i)", ".rst(wb_rst_i & ~wb_cyc_i)");
    let (status, text) = folder.paco(&format!("{CHECK} icarus"));
    assert!(status == 1 && text.contains("resets"), "{text}");
}
