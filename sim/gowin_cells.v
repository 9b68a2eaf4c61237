// The cells of a Gowin GW2A that Yosys's library gives no behaviour, as far as Yosys uses them: one
// clock, no optional registers, and every block RAM selected.

// What every kind of block RAM is made of: 512 rows of four bytes, and two ports. A word that is
// read while the other port writes it is undefined in the chip; here it comes out inverted, so that
// a design which uses it fails.
module model_bsram #(
    parameter BYTE = 9, WIDTH_A = 18, WIDTH_B = 18, MODE_A = 0, MODE_B = 0
) (
    input clk, ce_a, we_a, reset_a, ce_b, we_b, reset_b,
    input [13:0] a, b,
    input [35:0] d_a, d_b,
    output reg [35:0] q_a = 0, q_b = 0
);
  // While a port writes, its output stays, shows the new word, or else shows the old one.
  localparam HOLD = 0, THROUGH = 1;

  // The lowest bit of a word in its row.
  function [5:0] offset(input [4:0] address, input integer width);
    offset = width < BYTE ? address & ~(width - 1) : BYTE * (address[4:3] & ~(width / BYTE - 1));
  endfunction

  // The bits of the row that a write changes. In a word of several bytes, the address enables each.
  function [35:0] mask(input [4:0] address, input integer width);
    reg [35:0] enabled;
    begin
      enabled = {{BYTE{address[3]}}, {BYTE{address[2]}}, {BYTE{address[1]}}, {BYTE{address[0]}}};
      mask = ((width > BYTE ? enabled : {36{1'b1}}) & ~({36{1'b1}} << width)) << offset(address, width);
    end
  endfunction

  reg [35:0] rows[0:511];
  reg [35:0] mask_a, mask_b, old_a, old_b, new_a, new_b;

  always @(posedge clk) begin
    mask_a = ce_a && we_a ? mask(a[4:0], WIDTH_A) : 0;
    mask_b = ce_b && we_b ? mask(b[4:0], WIDTH_B) : 0;
    old_a = rows[a[13:5]];
    old_b = rows[b[13:5]];
    new_a = old_a & ~mask_a | d_a << offset(a[4:0], WIDTH_A) & mask_a;
    new_b = old_b & ~mask_b | d_b << offset(b[4:0], WIDTH_B) & mask_b;
    if (a[13:5] == b[13:5]) begin
      new_b = new_b & ~mask_a | new_a & mask_a;
      old_a = old_a ^ mask_b;
      old_b = old_b ^ mask_a;
    end
    if (mask_a != 0) rows[a[13:5]] <= new_a;
    if (mask_b != 0) rows[b[13:5]] <= new_b;
    if (reset_a) q_a <= 0;
    else if (ce_a && !(we_a && MODE_A == HOLD))
      q_a <= (we_a && MODE_A == THROUGH ? new_a : old_a) >> offset(a[4:0], WIDTH_A);
    if (reset_b) q_b <= 0;
    else if (ce_b && !(we_b && MODE_B == HOLD))
      q_b <= (we_b && MODE_B == THROUGH ? new_b : old_b) >> offset(b[4:0], WIDTH_B);
  end
endmodule

// SP and SPX9: one port.
module model_single_port #(
    parameter BYTE = 9, BIT_WIDTH = 36, WRITE_MODE = 0, READ_MODE = 0, BLK_SEL = 0, RESET_MODE = ""
) (
    input CLK, CE, OCE, WRE, RESET,
    input [2:0] BLKSEL,
    input [13:0] AD,
    input [4*BYTE-1:0] DI,
    output [4*BYTE-1:0] DO
);
  wire [35:0] q;
  assign DO = q;
  model_bsram #(BYTE, BIT_WIDTH, BIT_WIDTH, WRITE_MODE, 0) ram (
      .clk(CLK), .ce_a(CE), .we_a(WRE), .reset_a(RESET), .a(AD), .d_a(36'b0 | DI), .q_a(q),
      .ce_b(1'b0), .we_b(1'b0), .reset_b(1'b0), .b(14'b0), .d_b(36'b0), .q_b()
  );
endmodule

// SDPB and SDPX9B: port A writes, and port B reads.
module model_semi_dual_port #(
    parameter BYTE = 9, BIT_WIDTH_0 = 36, BIT_WIDTH_1 = 36,
    parameter READ_MODE = 0, BLK_SEL_0 = 0, BLK_SEL_1 = 0, RESET_MODE = ""
) (
    input CLKA, CEA, RESETA, CLKB, CEB, RESETB, OCE,
    input [2:0] BLKSELA, BLKSELB,
    input [13:0] ADA, ADB,
    input [4*BYTE-1:0] DI,
    output [4*BYTE-1:0] DO
);
  wire [35:0] q;
  assign DO = q;
  model_bsram #(BYTE, BIT_WIDTH_0, BIT_WIDTH_1, 0, 0) ram (
      .clk(CLKA), .ce_a(CEA), .we_a(1'b1), .reset_a(1'b0), .a(ADA), .d_a(36'b0 | DI), .q_a(),
      .ce_b(CEB), .we_b(1'b0), .reset_b(RESETB), .b(ADB), .d_b(36'b0), .q_b(q)
  );
endmodule

// DPB and DPX9B: both ports read and write.
module model_dual_port #(
    parameter BYTE = 9, BIT_WIDTH_0 = 18, BIT_WIDTH_1 = 18, WRITE_MODE0 = 0, WRITE_MODE1 = 0,
    parameter READ_MODE0 = 0, READ_MODE1 = 0, BLK_SEL_0 = 0, BLK_SEL_1 = 0, RESET_MODE = ""
) (
    input CLKA, CEA, OCEA, WREA, RESETA, CLKB, CEB, OCEB, WREB, RESETB,
    input [2:0] BLKSELA, BLKSELB,
    input [13:0] ADA, ADB,
    input [2*BYTE-1:0] DIA, DIB,
    output [2*BYTE-1:0] DOA, DOB
);
  wire [35:0] q_a, q_b;
  assign DOA = q_a;
  assign DOB = q_b;
  model_bsram #(BYTE, BIT_WIDTH_0, BIT_WIDTH_1, WRITE_MODE0, WRITE_MODE1) ram (
      .clk(CLKA | CLKB),
      .ce_a(CEA), .we_a(WREA), .reset_a(RESETA), .a(ADA), .d_a(36'b0 | DIA), .q_a(q_a),
      .ce_b(CEB), .we_b(WREB), .reset_b(RESETB), .b(ADB), .d_b(36'b0 | DIB), .q_b(q_b)
  );
endmodule

// MULT9X9, MULT18X18 and MULT36X36.
module model_multiplier #(
    parameter WIDTH = 18
) (
    input [WIDTH-1:0] A, B, SIA, SIB,
    input ASIGN, BSIGN, ASEL, BSEL, CLK, CE, RESET,
    output [2*WIDTH-1:0] DOUT
);
  assign DOUT = {{WIDTH{ASIGN & A[WIDTH-1]}}, A} * {{WIDTH{BSIGN & B[WIDTH-1]}}, B};
endmodule
