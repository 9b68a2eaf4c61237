// Enciphers an ant's iteration and number into its first random state, a round a cycle.
//
// Generated from a netlist.

`ifdef VERILATOR
/* verilator lint_save */
/* verilator lint_off TIMESCALEMOD */
`else
`timescale 1ns / 1ps
`endif
`default_nettype none

module paco_seeder (
    input  wire        clk,
    input  wire        rst,          // synchronous, active high
    // Begins to make the stream of `ant` in `iteration`.
    input  wire        start_i,
    // The run's seed.
    input  wire [63:0] seed_i,
    // The iteration's number.
    input  wire [31:0] iteration_i,
    // The ant's number.
    input  wire [15:0] ant_i,
    // The state is that of the last `start`. It is 0 from the cycle after that.
    output wire        ready_o,

  // The first state.
    // The first word of the random state.
    output wire [31:0] x_o,
    // The second word of the random state.
    output wire [31:0] y_o
);

  reg [31:0] x_q;
  reg [31:0] y_q;
  reg  [3:0] round_q;
  reg        mixing_q;

  wire [31:0] key   = (round_q[0] ? seed_i[63:32] : seed_i[31:0]) ^ {28'd0, round_q};
  wire [31:0] mixed = ({x_q[7:0], x_q[31:8]} + y_q) ^ key;

  always @(posedge clk) begin
    if (mixing_q) begin
      x_q      <= mixed;
      y_q      <= {y_q[28:0], y_q[31:29]} ^ mixed;
      round_q  <= round_q + 4'd1;
      mixing_q <= round_q != 4'd11;
    end
    if (start_i) begin
      x_q      <= iteration_i;
      y_q      <= {16'd0, ant_i};
      round_q  <= 4'd0;
      mixing_q <= 1'b1;
    end
    if (rst) begin
      mixing_q <= 1'b0;
    end
  end

  assign ready_o = !mixing_q;
  assign x_o     = x_q;
  assign y_o     = y_q;

endmodule

`default_nettype wire
`ifdef VERILATOR
/* verilator lint_restore */
`endif
