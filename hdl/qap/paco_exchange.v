// Holds an assignment, finds its cost, and exchanges pairs of locations until none helps.
//
// Generated from a netlist.

`ifdef VERILATOR
/* verilator lint_save */
/* verilator lint_off TIMESCALEMOD */
`else
`timescale 1ns / 1ps
`endif
`default_nettype none

module paco_exchange (
    input  wire        clk,
    input  wire        rst,                 // synchronous, active high
    // A run is under way. The assignment is forgotten while this is 0.
    input  wire        running_i,
    // The instance is asymmetric.
    input  wire        directed_i,

  // Each facility's first location.
    // A facility has been given its location.
    input  wire        choice_valid_i,
    // That facility.
    input  wire  [6:0] choice_facility_i,
    // Its location.
    input  wire  [6:0] choice_location_i,
    // The facility is the last, so the assignment is whole.
    input  wire        choice_last_i,

  // The host's writes to the flows.
    // A row is written.
    input  wire        flows_enable_i,
    // The row's number.
    input  wire [13:0] flows_row_i,
    // The row's new content.
    input  wire [15:0] flows_word_i,

  // The host's writes to the distances.
    // A row is written.
    input  wire        distances_enable_i,
    // The row's number.
    input  wire [13:0] distances_row_i,
    // The row's new content.
    input  wire [15:0] distances_word_i,

    // Pairs are being tried.
    output wire        searching_o,
    // A pulse: no pair helps, and the report begins in the next cycle.
    output wire        settled_o,
    // `item` is the location of the facility `position`.
    output wire        placed_o,
    // A pulse: the report is whole.
    output wire        finished_o,
    // The facility that is reported.
    output wire  [6:0] position_o,
    // Its location.
    output wire  [6:0] item_o,
    // The assignment's cost.
    output wire [45:0] cost_o
);

  localparam [2:0] IDLE   = 3'd0;
  localparam [2:0] SCAN   = 3'd1;
  localparam [2:0] LIFT   = 3'd2;
  localparam [2:0] PUT_R  = 3'd3;
  localparam [2:0] PUT_S  = 3'd4;
  localparam [2:0] SETTLE = 3'd5;
  localparam [2:0] REPORT = 3'd6;
  localparam [2:0] FINISH = 3'd7;

  reg  [2:0] state_q;
  reg  [6:0] asked_r_q;
  reg  [6:0] asked_s_q;
  reg  [6:0] awaited_r_q;
  reg  [6:0] awaited_s_q;
  reg  [6:0] stop_r_q;
  reg  [6:0] stop_s_q;
  reg  [6:0] k_q;
  reg  [6:0] last_q;
  reg [45:0] cost_q;
  // The pair's terms are asked for again, transposed.
  reg        turned_q;
  reg  [6:0] held_r_q;
  reg  [6:0] held_s_q;

  reg [6:0] assignment [0:127];

  wire        difference_summed;
  wire [46:0] difference_sum;

  wire       scanning                 = state_q == SCAN;
  wire       at_last                  = k_q == last_q;
  wire       turns_match              = asked_r_q == asked_s_q;
  wire       turns                    = directed_i && !turned_q && !turns_match;
  wire [6:0] k_d                      = k_q + 7'd1;
  wire       asked_r_match            = asked_s_q == last_q;
  wire [6:0] asked_r_sum              = asked_r_q + 7'd1;
  wire       asked_r_condition        = asked_r_match &&
                                        (turns_match || (asked_r_sum == asked_s_q));
  wire [6:0] asked_s_bits             = {6'd0, last_q != 7'd0};
  wire       helps                    = difference_sum[46];
  wire       cost_match               = awaited_r_q == awaited_s_q;
  wire       awaited_r_match          = awaited_s_q == last_q;
  wire [6:0] awaited_r_sum            = awaited_r_q + 7'd1;
  wire       awaited_r_condition      = awaited_r_match &&
                                        (cost_match || (awaited_r_sum == awaited_s_q));
  wire [6:0] assignment_write_address = choice_valid_i ? choice_facility_i :
                                        (state_q == PUT_R) ? asked_r_q :
                                        asked_s_q;

  always @(posedge clk) begin
    if (scanning) begin
      k_q <= k_d;
      if (at_last) begin
        k_q      <= 7'd0;
        turned_q <= turns;
        if (!turns) begin
          asked_r_q <= asked_r_condition ? 7'd0 :
                       (asked_r_match || turns_match) ? asked_r_sum :
                       asked_r_q;
          asked_s_q <= asked_r_condition ? asked_s_bits :
                       ((asked_r_match ? asked_r_sum : asked_s_q) + 7'd1);
        end
      end
      if (difference_summed) begin
        if (helps || cost_match) begin
          cost_q <= cost_q + difference_sum[45:0];
        end
        awaited_r_q <= awaited_r_condition ? 7'd0 :
                       (awaited_r_match || cost_match) ? awaited_r_sum :
                       awaited_r_q;
        awaited_s_q <= awaited_r_condition ? asked_s_bits :
                       ((awaited_r_match ? awaited_r_sum : awaited_s_q) + 7'd1);
        if ((awaited_r_q == stop_r_q) && (awaited_s_q == stop_s_q)) begin
          state_q <= SETTLE;
        end
        if (helps) begin
          asked_r_q <= awaited_r_q;
          asked_s_q <= awaited_s_q;
          stop_r_q  <= awaited_r_q;
          stop_s_q  <= awaited_s_q;
          state_q   <= LIFT;
        end
      end
    end else begin
      case (state_q)
        IDLE: begin
          if (choice_last_i) begin
            asked_r_q   <= 7'd0;
            asked_s_q   <= 7'd0;
            awaited_r_q <= 7'd0;
            awaited_s_q <= 7'd0;
            k_q         <= 7'd0;
            cost_q      <= 46'd0;
            turned_q    <= 1'b0;
            last_q      <= choice_facility_i;
            stop_r_q    <= (choice_facility_i == 7'd0) ? 7'd0 : (choice_facility_i - 7'd1);
            stop_s_q    <= choice_facility_i;
            state_q     <= SCAN;
          end
        end
        LIFT: begin
          held_r_q <= assignment[asked_r_q];
          held_s_q <= assignment[asked_s_q];
          state_q  <= PUT_R;
        end
        PUT_R: begin
          state_q <= PUT_S;
        end
        PUT_S: begin
          asked_r_q <= awaited_r_q;
          asked_s_q <= awaited_s_q;
          k_q       <= 7'd0;
          turned_q  <= 1'b0;
          state_q   <= SCAN;
        end
        SETTLE: begin
          k_q     <= 7'd0;
          state_q <= REPORT;
        end
        REPORT: begin
          if (at_last) begin
            state_q <= FINISH;
          end else begin
            k_q <= k_d;
          end
        end
        FINISH: begin
          state_q <= IDLE;
        end
        default: ;
      endcase
      if (choice_valid_i || (state_q == PUT_R) || (state_q == PUT_S)) begin
        assignment[assignment_write_address] <=
        choice_valid_i ? choice_location_i : (state_q == PUT_R) ? held_s_q : held_r_q;
      end
    end
    if (!running_i) begin
      state_q <= IDLE;
    end
    if (rst) begin
      state_q     <= 3'd0;
      asked_r_q   <= 7'd0;
      asked_s_q   <= 7'd0;
      awaited_r_q <= 7'd0;
      awaited_s_q <= 7'd0;
      stop_r_q    <= 7'd0;
      stop_s_q    <= 7'd0;
      k_q         <= 7'd0;
      last_q      <= 7'd0;
      cost_q      <= 46'd0;
      turned_q    <= 1'b0;
    end
  end

  wire [6:0] item_value = assignment[k_q];

  paco_difference difference (
      .clk               (clk),
      .rst               (rst),
      .valid_i           (scanning),
      .r_i               (asked_r_q),
      .s_i               (asked_s_q),
      .k_i               (k_q),
      .at_r_i            (assignment[asked_r_q]),
      .at_s_i            (assignment[asked_s_q]),
      .at_k_i            (item_value),
      .ends_i            (at_last && !turns),
      .turned_i          (turned_q),
      .directed_i        (directed_i),
      .flows_enable_i    (flows_enable_i),
      .flows_row_i       (flows_row_i),
      .flows_word_i      (flows_word_i),
      .distances_enable_i(distances_enable_i),
      .distances_row_i   (distances_row_i),
      .distances_word_i  (distances_word_i),
      .summed_o          (difference_summed),
      .sum_o             (difference_sum)
  );

  assign searching_o = (state_q != IDLE) && (state_q < SETTLE);
  assign settled_o   = state_q == SETTLE;
  assign placed_o    = state_q == REPORT;
  assign finished_o  = state_q == FINISH;
  assign position_o  = k_q;
  assign item_o      = item_value;
  assign cost_o      = cost_q;

endmodule

`default_nettype wire
`ifdef VERILATOR
/* verilator lint_restore */
`endif
