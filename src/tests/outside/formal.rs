//! The proof of edited Verilog: harmless edits pass, and no wrong one does.

use std::fs;

use crate::formal::{self, Folder, Proof};
use crate::job::hardware::{Bus, Core, EngineChoice};
use paco_rtl::rtl::verilog::File;

/// One of each thing that generated Verilog has.
const TOP: &str = "`default_nettype none
module t_top (input wire clk, input wire rst, input wire [3:0] a, input wire [3:0] b,
              output wire [3:0] y, output wire [3:0] z, output wire [3:0] w);
  reg [3:0] sum_q;
  reg [3:0] spare_q;
  reg [3:0] word_q;
  reg [1:0] state_q;
  reg [3:0] ram [0:15];
  reg [3:0] chosen;
  always @* begin
    case (state_q)
      2'd0: chosen = a;
      2'd1: chosen = b & a;
      2'd2: chosen = word_q;
      default: chosen = 4'bx;
    endcase
  end
  always @(posedge clk) begin
    sum_q <= sum_q + a;
    spare_q <= b;
    state_q <= state_q == 2'd2 ? 2'd0 : state_q + 2'd1;
    if (a[0]) ram[b] <= sum_q;
    word_q <= ram[a + b];
    if (rst) begin sum_q <= 4'd0; state_q <= 2'd0; end
  end
  t_leaf first (.clk(clk), .p(a), .q(sum_q), .r(y));
  t_leaf second (.clk(clk), .p(b), .q(a), .r(w));
  assign z = chosen;
endmodule
";
const LEAF: &str = "module t_leaf (input wire clk, input wire [3:0] p, input wire [3:0] q,
               output wire [3:0] r);
  reg [3:0] r_q;
  always @(posedge clk) r_q <= p - q;
  assign r = r_q;
endmodule
";

/// Replacements in either file. One of nothing adds a file.
type Edit<'a> = &'a [(&'a str, &'a str)];

fn prove(edit: Edit) -> Result<Proof, formal::Error> {
    let generated = [("t_top.v", TOP), ("t_leaf.v", LEAF)].map(|(name, text)| File {
        name: name.into(),
        text: text.into(),
    });
    let (folder, mut files) = (tempfile::tempdir().unwrap(), generated.to_vec());
    for &(old, new) in edit {
        if old.is_empty() {
            let name = if new.starts_with('`') { "a.vh" } else { "a.v" };
            fs::write(folder.path().join(name), new).unwrap();
            continue;
        }
        assert!(files.iter().any(|file| file.text.contains(old)), "{old}");
        (files.iter_mut()).for_each(|file| file.text = file.text.replace(old, new));
    }
    for file in files {
        fs::write(folder.path().join(file.name), file.text).unwrap();
    }
    formal::prove(&generated, "t_top", &Folder::read(folder.path(), "t")?)
}

const ADDER: &str = "module add #(parameter K = 1) (input wire [3:0] i, j, output wire [3:0] o);
  assign o = i + j + K;
endmodule";

#[test]
#[ignore = "needs Yosys"]
fn harmless_edits_are_proved() {
    let instance = "wire [3:0] s; add #(.K(0)) add (sum_q, a, s); reg [3:0] chosen;";
    let edits: &[Edit] = &[
        &[("sum_q", "total_q")],
        &[("_q", "_r"), ("ram", "store"), ("chosen", "picked")],
        &[("reg [3:0] spare_q;", ""), ("spare_q <= b;", "")],
        &[("p - q", "p + ~q + 4'd1")],
        &[("b & a", "~(~a | ~b)")],
        &[("ram[a + b]", "ram[(a ^ b) + ((a & b) << 1)]")],
        &[("if (a[0])", "if (a[0] != 1'b0 && (b[0] || !b[0]))")],
        &[("4'bx", "4'd0")],
        &[
            ("first", "one"),
            (".p(", ".left("),
            ("] p,", "] left,"),
            ("p - q", "left - q"),
        ],
        &[
            ("", ADDER),
            ("reg [3:0] chosen;", instance),
            ("sum_q + a", "s"),
        ],
        &[
            ("", "`define STEP 2'd1\n"),
            ("+ 2'd1", "+ `STEP"),
            ("none", "none\n`include \"a.vh\""),
        ],
    ];
    for edit in edits {
        assert_eq!(prove(edit).unwrap().unproved, [], "{edit:?}");
    }
    assert_eq!(
        prove(&[("endmodule", "endmodule // end")]).unwrap().solved,
        0
    );
}

#[test]
#[ignore = "needs Yosys"]
fn wrong_edits_are_named() {
    let instance = "wire [3:0] s; add add (sum_q, a, s); reg [3:0] chosen;";
    let parameter = [
        ("module t_leaf (", "module t_leaf #(parameter K = 0) ("),
        ("p - q", "p - q + K"),
        ("t_leaf second", "t_leaf #(.K(1)) second"),
    ];
    let hidden = "assign z = chosen\n`ifdef VERILATOR\n+ 1\n`endif\n;";
    let skipped = "chosen /* synopsys translate_off */ + 1 /* synopsys translate_on */;\nendm";
    let edits: &[(Edit, &str)] = &[
        (&[("sum_q <= 4'd0;", "")], "t_top.sum_q (t_top.v:4) differs"),
        (&[("sum_q <= 4'd0", "sum_q <= 4'd1")], "sum_q"),
        // Nothing uses it, but a simulation would show the difference.
        (&[("spare_q <= b", "spare_q <= a")], "spare_q"),
        (&[("sum_q", "total_q"), ("+ a;", "- a;")], "total_q"),
        (&[("reg [3:0] sum_q", "reg [2:0] sum_q")], "first.q"),
        (&[("reg [3:0] r_q", "reg [3:0] r_q = 1")], "initial value"),
        (&[("posedge clk) r_q", "negedge clk) r_q")], "other edge"),
        (&[("posedge clk) r_q", "posedge p[0]) r_q")], "t_leaf.r_q"),
        (
            &[(
                "clk) r_q",
                "clk or posedge p[0]) if (p[0]) r_q <= 0; else r_q",
            )],
            "asynchronous",
        ),
        (&[("default: chosen = 4'bx;", "")], "latch"),
        (&[("[0:15]", "[0:14]")], "another size"),
        (&[("[0:15]", "[1:16]")], "another size"),
        (
            &[("reg [3:0] ram", "(* no_rw_check *) reg [3:0] ram")],
            "no_rw_check",
        ),
        (
            &[("assign z", "initial ram[3] = 1; assign z")],
            "initial contents",
        ),
        (&[("ram[b]", "ram[a]")], "t_top.ram"),
        (&[("if (a[0])", "if (a[1])")], "t_top.ram"),
        (
            &[("ram[b] <= sum_q", "ram[b][2:0] <= sum_q[2:0]")],
            "t_top.ram",
        ),
        (&[("spare_q <= b;", "if (rst) ram[0] <= 0;")], "write ports"),
        (&[("ram[a + b]", "ram[a - b]")], "word_q"),
        (&[(".p(a), .q(sum_q)", ".q(a), .p(sum_q)")], "first.p"),
        (
            &[(".r(y)", ".r(W)"), (".r(w)", ".r(y)"), ("(W)", "(w)")],
            "t_top.y",
        ),
        (&[(".q(a), ", "")], "second.q"),
        (&[(".clk(clk), .p(b)", ".clk(~clk), .p(b)")], "second.clk"),
        (&parameter, "t_leaf.r_q"),
        (
            &[
                ("", ADDER),
                ("reg [3:0] chosen;", instance),
                ("sum_q + a", "s"),
            ],
            "sum_q",
        ),
        (&[("", ADDER)], "add (a.v:1) is not used"),
        (
            &[("assign z = chosen;", "assign z = a; assign z = chosen;")],
            "one driver",
        ),
        (&[("assign z = chosen;", "")], "t_top.z"),
        (&[("assign z = chosen", "assign z = chosen | z")], "loop"),
        (
            &[("output wire [3:0] z", "output wire [4:0] z")],
            "same port",
        ),
        (&[("chosen = a;", "chosen = 4'bx;")], "t_top.z"),
        (&[("sum_q <= 4'd0", "sum_q <= 4'bx")], "sum_q"),
        (&[("sum_q <= 4'd0", "sum_q <= a[{1'b1, b[1:0]}]")], "sum_q"),
        (&[("sum_q <= 4'd0", "sum_q <= 4'd0 / b")], "sum_q"),
        (&[("assign z = chosen;", hidden)], "`ifdef"),
        (&[("chosen;\nendm", skipped)], "translate_off"),
        (&[("always @*", "always @(a)")], "@*"),
        (&[("assign z", "assign #20 z")], "delay"),
        (
            &[("assign z", "initial force first.r_q = 0; assign z")],
            "force",
        ),
        (
            &[
                ("", "`define STEP 2'd2\n"),
                ("+ 2'd1", "+ `STEP"),
                ("none", "none\n`include \"a.vh\""),
            ],
            "state_q",
        ),
    ];
    for (edit, expected) in edits {
        let proof = prove(edit).unwrap();
        let doubts = Vec::from_iter(proof.unproved.iter().map(ToString::to_string));
        let is_named = doubts.iter().any(|doubt| doubt.contains(expected));
        assert!(is_named, "{edit:?} gives {doubts:?}");
    }
}

#[test]
#[ignore = "needs Yosys"]
fn a_folder_that_does_not_compile_is_refused() {
    let edits: [(Edit, &str); 4] = [
        (&[("p - q", "p -")], "t_leaf.v:4"),
        (&[("", LEAF)], "t_leaf"),
        (&[("module t_leaf", "module t_other")], "t_leaf"),
        (
            &[("none", "none\n`include \"../a.vh\"")],
            "t_top.v:2 includes",
        ),
    ];
    for (edit, expected) in edits {
        let error = prove(edit).unwrap_err().to_string();
        assert!(
            error.contains("cannot use") && error.contains(expected),
            "{error}"
        );
    }
}

#[test]
#[ignore = "needs Yosys"]
fn an_engine_is_proved_with_its_bus() {
    let core = Core {
        build: EngineChoice::default().build(None).unwrap(),
        bus: Bus::Axi4Lite,
        prefix: "paco".into(),
    };
    let folder = tempfile::tempdir().unwrap();
    core.export().unwrap().write(folder.path()).unwrap();
    let edit = |file: &str, old: &str, new: &str| {
        let path = folder.path().join(file);
        let text = fs::read_to_string(&path).unwrap();
        assert!(text.contains(old));
        fs::write(path, text.replace(old, new)).unwrap();
        core.prove(folder.path()).unwrap()
    };
    let renamed = edit("paco_control.v", "busy_q", "running_now_q");
    assert_eq!((renamed.unproved.len(), renamed.solved), (0, 0));
    assert_eq!(renamed.edited, ["paco_control.v"]);
    let wrong = edit("paco_axi.v", "~aresetn", "aresetn").unproved;
    assert_eq!(
        Vec::from_iter(wrong.iter().map(|d| &*d.signal)),
        ["core.rst"]
    );
}
