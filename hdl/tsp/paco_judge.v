// Asks the lanes for their best ants, and fetches the solution of the winner.
//
// Generated from a netlist.

`ifdef VERILATOR
/* verilator lint_save */
/* verilator lint_off TIMESCALEMOD */
`else
`timescale 1ns / 1ps
`endif
`default_nettype none

module paco_judge (
    input  wire        clk,
    input  wire        rst,                    // synchronous, active high
    input  wire        answer_found_i,
    input  wire [38:0] answer_key_i,
    input  wire [31:0] answer_signature_i,
    input  wire  [6:0] answer_item_i,
    input  wire        judge_i,
    input  wire  [7:0] size_i,
    output wire        querying_o,
    output wire        query_lane_o,
    output wire  [6:0] query_position_o,
    output wire        winner_write_o,
    output wire  [6:0] winner_position_o,
    output wire  [6:0] winner_item_o,
    output wire [22:0] winner_cost_o,
    output wire [31:0] iteration_signature_o,
    output wire        judged_o
);

  localparam [1:0] IDLE  = 2'd0;
  localparam [1:0] SCAN  = 2'd1;
  localparam [1:0] TURN  = 2'd2;
  localparam [1:0] FETCH = 2'd3;

  reg  [1:0] state_q;
  reg        querying_q;
  reg        judged_q;
  reg        lane_q;
  reg  [6:0] position_q;
  reg  [2:0] asked_q;
  reg        asking_q;
  reg        heard_lane_q;
  reg        best_lane_q;
  reg [38:0] best_key_q;
  reg [31:0] signature_q;
  reg  [6:0] heard_position_q;

  wire       silent        = !asking_q && (asked_q == 3'd0);
  wire [7:0] next_position = {1'b0, position_q} + 8'd1;

  always @(posedge clk) begin
    judged_q <= 1'b0;
    if (querying_q) begin
      asked_q <= {asking_q, asked_q[2:1]};
    end
    case (state_q)
      IDLE: begin
        if (judge_i) begin
          lane_q           <= 1'b0;
          heard_lane_q     <= 1'b0;
          position_q       <= 7'd0;
          heard_position_q <= 7'd0;
          signature_q      <= 32'd0;
          best_key_q       <= 39'h7fffffffff;
          querying_q       <= 1'b1;
          asking_q         <= 1'b1;
          state_q          <= SCAN;
        end
      end
      SCAN: begin
        if (lane_q == 1'b0) begin
          asking_q <= 1'b0;
        end else begin
          lane_q <= lane_q + 1'b1;
        end
        if (asked_q[1]) begin
          heard_lane_q <= heard_lane_q + 1'b1;
          signature_q  <= signature_q + answer_signature_i;
          if (answer_found_i) begin
            best_key_q  <= answer_key_i;
            best_lane_q <= heard_lane_q;
          end
        end
        if (silent) begin
          lane_q  <= best_lane_q;
          state_q <= TURN;
        end
      end
      TURN: begin
        asking_q <= 1'b1;
        state_q  <= FETCH;
      end
      FETCH: begin
        if (next_position == size_i) begin
          asking_q <= 1'b0;
        end else begin
          position_q <= next_position[6:0];
        end
        if (asked_q[0]) begin
          heard_position_q <= heard_position_q + 7'd1;
        end
        if (silent) begin
          querying_q <= 1'b0;
          judged_q   <= 1'b1;
          state_q    <= IDLE;
        end
      end
      default: ;
    endcase
    if (rst) begin
      state_q    <= 2'd0;
      querying_q <= 1'b0;
      judged_q   <= 1'b0;
      lane_q     <= 1'b0;
      position_q <= 7'd0;
      asked_q    <= 3'd0;
      asking_q   <= 1'b0;
    end
  end

  assign querying_o            = querying_q;
  assign query_lane_o          = lane_q;
  assign query_position_o      = position_q;
  assign winner_write_o        = (state_q == FETCH) && asked_q[0];
  assign winner_position_o     = heard_position_q;
  assign winner_item_o         = answer_item_i;
  assign winner_cost_o         = best_key_q[38:16];
  assign iteration_signature_o = signature_q;
  assign judged_o              = judged_q;

  // Bits that nothing needs.
  wire unused_bits = &{1'b0, best_key_q[15:0]};

endmodule

`default_nettype wire
`ifdef VERILATOR
/* verilator lint_restore */
`endif
