//! Which names are legal, and what the elements of a vector are called in Verilog and waveforms.

use std::collections::HashSet;
use std::ops::Range;
use std::sync::LazyLock;

use super::Shape;

/// The reserved words of Verilog-2005 and SystemVerilog-2017, since many tools read both alike.
const KEYWORDS: &str = "accept_on alias always always_comb always_ff always_latch and assert \
    assign assume automatic before begin bind bins binsof bit break buf bufif0 bufif1 byte case \
    casex casez cell chandle checker class clocking cmos config const constraint context continue \
    cover covergroup coverpoint cross deassign default defparam design disable dist do edge else \
    end endcase endchecker endclass endclocking endconfig endfunction endgenerate endgroup \
    endinterface endmodule endpackage endprimitive endprogram endproperty endsequence endspecify \
    endtable endtask enum event eventually expect export extends extern final first_match for \
    force foreach forever fork forkjoin function generate genvar global highz0 highz1 if iff \
    ifnone ignore_bins illegal_bins implements implies import incdir include initial inout input \
    inside instance int integer interconnect interface intersect join join_any join_none large \
    let liblist library local localparam logic longint macromodule matches medium modport module \
    nand negedge nettype new nexttime nmos nor noshowcancelled not notif0 notif1 null or output \
    package packed parameter pmos posedge primitive priority program property protected pull0 \
    pull1 pulldown pullup pulsestyle_ondetect pulsestyle_onevent pure rand randc randcase \
    randsequence rcmos real realtime ref reg reject_on release repeat restrict return rnmos rpmos \
    rtran rtranif0 rtranif1 s_always s_eventually s_nexttime s_until s_until_with scalared \
    sequence shortint shortreal showcancelled signed small soft solve specify specparam static \
    string strong strong0 strong1 struct super supply0 supply1 sync_accept_on sync_reject_on \
    table tagged task this throughout time timeprecision timeunit tran tranif0 tranif1 tri tri0 \
    tri1 triand trior trireg type typedef union unique unique0 unsigned until until_with untyped \
    use uwire var vectored virtual void wait wait_order wand weak weak0 weak1 while wildcard wire \
    with within wor xnor xor";

/// Whether `name` can stand as it is in Verilog, C and a waveform.
pub(crate) fn is_identifier(name: &str) -> bool {
    static RESERVED: LazyLock<HashSet<&str>> = LazyLock::new(|| KEYWORDS.split(' ').collect());
    name.starts_with(|c: char| c.is_ascii_alphabetic())
        && name.chars().all(|c| c.is_ascii_alphanumeric() || c == '_')
        && !name.contains("__")
        && !RESERVED.contains(name)
}

/// One Verilog variable of a register or a wire.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Part {
    /// The variable's name.
    pub name: String,
    /// The elements that it holds, the first in its lowest bits.
    pub elements: Range<u32>,
}

impl Part {
    /// The variables of a register or wire. A scalar or a vector of single bits is one variable;
    /// any other vector has one for each element, as in `weight_3_q`. Ports are never split.
    pub fn of(name: &str, shape: Shape) -> Vec<Part> {
        if shape.len == 1 || shape.width == 1 {
            let (name, elements) = (name.to_owned(), 0..shape.len);
            return vec![Part { name, elements }];
        }
        let (stem, suffix) = name.strip_suffix("_q").map_or((name, ""), |s| (s, "_q"));
        let part = |i| Part {
            name: format!("{stem}_{i}{suffix}"),
            elements: i..i + 1,
        };
        (0..shape.len).map(part).collect()
    }
}
