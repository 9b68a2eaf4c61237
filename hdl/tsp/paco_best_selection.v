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

module paco_best_selection (
    input  wire        clk,
    input  wire        rst,                 // synchronous, active high
    // A pulse: every ant of the iteration has finished.
    input  wire        start_i,
    // The items of a solution.
    input  wire  [7:0] size_i,

  // The answer of the lane that was asked.
    // The lane has finished an ant of this iteration.
    input  wire        answer_found_i,
    // The cost of its best ant, above that ant's number.
    input  wire [38:0] answer_key_i,
    // The lane's share of the iteration's signature.
    input  wire [31:0] answer_signature_i,
    // The best ant's item at the position, a cycle after the rest.
    input  wire  [6:0] answer_item_i,

  // The question for a lane's best ant.
    // The iteration's best ant is being selected.
    output wire        query_valid_o,
    // The lane that is to answer.
    output wire        query_lane_o,
    // The position whose item is wanted.
    output wire  [6:0] query_position_o,

  // The winner's solution.
    // An item has come.
    output wire        winner_write_o,
    // The item's position.
    output wire  [6:0] winner_position_o,
    // The city or location at that position.
    output wire  [6:0] winner_item_o,

    // The winner's cost.
    output wire [22:0] cost_o,
    // The sum of the lanes' signatures.
    output wire [31:0] signature_o,
    // A pulse: the winner is whole.
    output wire        done_o
);

  localparam [1:0] IDLE  = 2'd0;
  localparam [1:0] SCAN  = 2'd1;
  localparam [1:0] TURN  = 2'd2;
  localparam [1:0] FETCH = 2'd3;

  reg  [1:0] state_q;
  reg        querying_q;
  reg        done_q;
  reg        lane_q;
  reg  [6:0] position_q;
  // A 1 for each query on its way. Bit 1 has its key, and bit 0 its item.
  reg  [2:0] asked_q;
  // A query goes out in this cycle.
  reg        asking_q;
  reg        answer_lane_q;
  reg        best_lane_q;
  reg [38:0] best_key_q;
  reg [31:0] signature_q;
  reg  [6:0] answer_position_q;

  wire       drained       = !asking_q && (asked_q == 3'd0);
  wire       last_lane     = lane_q == 1'b0;
  wire [7:0] next_position = {1'b0, position_q} + 8'd1;
  wire       last_position = next_position == size_i;

  always @(posedge clk) begin
    done_q <= 1'b0;
    if (querying_q) begin
      asked_q <= {asking_q, asked_q[2:1]};
    end
    case (state_q)
      IDLE: begin
        if (start_i) begin
          lane_q            <= 1'b0;
          answer_lane_q     <= 1'b0;
          position_q        <= 7'd0;
          answer_position_q <= 7'd0;
          signature_q       <= 32'd0;
          best_key_q        <= 39'h7fffffffff;
          querying_q        <= 1'b1;
          asking_q          <= 1'b1;
          state_q           <= SCAN;
        end
      end
      SCAN: begin
        if (last_lane) begin
          asking_q <= 1'b0;
        end else begin
          lane_q <= lane_q + 1'b1;
        end
        if (asked_q[1]) begin
          answer_lane_q <= answer_lane_q + 1'b1;
          signature_q   <= signature_q + answer_signature_i;
          if (answer_found_i) begin
            best_key_q  <= answer_key_i;
            best_lane_q <= answer_lane_q;
          end
        end
        if (drained) begin
          lane_q  <= best_lane_q;
          state_q <= TURN;
        end
      end
      TURN: begin
        asking_q <= 1'b1;
        state_q  <= FETCH;
      end
      FETCH: begin
        if (last_position) begin
          asking_q <= 1'b0;
        end else begin
          position_q <= next_position[6:0];
        end
        if (asked_q[0]) begin
          answer_position_q <= answer_position_q + 7'd1;
        end
        if (drained) begin
          querying_q <= 1'b0;
          done_q     <= 1'b1;
          state_q    <= IDLE;
        end
      end
      default: ;
    endcase
    if (rst) begin
      state_q    <= 2'd0;
      querying_q <= 1'b0;
      done_q     <= 1'b0;
      lane_q     <= 1'b0;
      position_q <= 7'd0;
      asked_q    <= 3'd0;
      asking_q   <= 1'b0;
    end
  end

  assign query_valid_o     = querying_q;
  assign query_lane_o      = lane_q;
  assign query_position_o  = position_q;
  assign winner_write_o    = (state_q == FETCH) && asked_q[0];
  assign winner_position_o = answer_position_q;
  assign winner_item_o     = answer_item_i;
  assign cost_o            = best_key_q[38:16];
  assign signature_o       = signature_q;
  assign done_o            = done_q;

  // Bits that nothing needs.
  wire unused_bits = &{1'b0, best_key_q[15:0]};

endmodule

`default_nettype wire
`ifdef VERILATOR
/* verilator lint_restore */
`endif
