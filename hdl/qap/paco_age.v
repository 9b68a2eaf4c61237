// Replaces the members in turn.
//
// Generated from a netlist.

`ifdef VERILATOR
/* verilator lint_save */
/* verilator lint_off TIMESCALEMOD */
`else
`timescale 1ns / 1ps
`endif
`default_nettype none

module paco_age (
    input  wire clk,
    input  wire rst,        // synchronous, active high
    input  wire oldest_i,
    input  wire choose_i,
    output wire chosen_o,
    output wire leaves_o,
    output wire leaving_o,
    output wire oldest_o
);

  assign chosen_o  = choose_i;
  assign leaves_o  = 1'b1;
  assign leaving_o = oldest_i;
  assign oldest_o  = (oldest_i == 1'b0) ? 1'b0 : (oldest_i + 1'b1);

  // Bits that nothing needs.
  wire unused_bits = &{1'b0, clk, rst};

endmodule

`default_nettype wire
`ifdef VERILATOR
/* verilator lint_restore */
`endif
