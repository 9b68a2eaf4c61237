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
    // A pulse: the population is full, and a winner waits.
    input  wire choose_i,
    // The oldest ordinary member.
    input  wire oldest_i,
    // A pulse, any number of cycles after `choose`: the choice is made.
    output wire chosen_o,
    // A member leaves. If not, the winner is dropped.
    output wire leaves_o,
    // The member that leaves, counted from the first ordinary one.
    output wire leaving_o,
    // The oldest member after that.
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
