// A lane, with the dispatch of its ants and the buffer for their solutions.
//
// Generated from a netlist.

`ifdef VERILATOR
/* verilator lint_save */
/* verilator lint_off TIMESCALEMOD */
`else
`timescale 1ns / 1ps
`endif
`default_nettype none

module paco_station (
    input  wire        clk,
    input  wire        rst,                 // synchronous, active high
    // The lane's number in the engine.
    input  wire        lane_i,

  // What the shell tells every station.
    // A run is under way. The lanes forget their ants while this is 0.
    input  wire        running_i,
    // A bit for each bank whose iteration may be built.
    input  wire  [1:0] open_i,
    // The oldest unfinished iteration. Its lowest bit is its bank.
    input  wire [31:0] iteration_i,

  // The parameters of the run.
    // The instance's cities or facilities.
    input  wire  [7:0] size_i,
    // The ants of an iteration.
    input  wire [15:0] ants_i,
    // The key of every random stream.
    input  wire [63:0] seed_i,
    // The instance is asymmetric.
    input  wire        directed_i,

  // The question for a lane's best ant.
    // The iteration's best ant is being selected.
    input  wire        query_valid_i,
    // The lane that is to answer.
    input  wire        query_lane_i,
    // The position whose item is wanted.
    input  wire  [6:0] query_position_i,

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

  // A member's location for a facility, below a bit that says that the member exists.
    // A row is written.
    input  wire        guide_enable_i,
    // The row's number.
    input  wire  [8:0] guide_row_i,
    // The row's new content.
    input  wire  [7:0] guide_word_i,

  // The progress of the open iterations.
    // A bit for each bank that has ants still to start or to finish.
    output wire  [1:0] unfinished_o,
    // An ant had nowhere to go.
    output wire        fault_o,

  // The answer to the query.
    // The lane has finished an ant of this iteration.
    output wire        answer_found_o,
    // The cost of its best ant, above that ant's number.
    output wire [61:0] answer_key_o,
    // The lane's share of the iteration's signature.
    output wire [31:0] answer_signature_o,
    // The best ant's item at the position, a cycle after the rest.
    output wire  [6:0] answer_item_o,

    // How many lanes do each of the four kinds of work that the counters tell apart.
    output wire  [3:0] activity_o,

  // What each lane does.
    // The lane has placed an item.
    output wire        trace_placed_o,
    // The lane has finished a solution.
    output wire        trace_finished_o,
    // The ant's iteration; 0 unless `placed` or `finished`.
    output wire [31:0] trace_iteration_o,
    // The ant's number; 0 unless `placed` or `finished`.
    output wire [15:0] trace_ant_o,
    // The item; 0 unless `placed`.
    output wire  [6:0] trace_item_o,
    // The cost; 0 unless `finished`.
    output wire [45:0] trace_cost_o
);

  wire  [1:0] ant_dispatch_issued;
  wire        ant_dispatch_claim_valid;
  wire        ant_dispatch_claim_bank;
  wire  [1:0] ant_dispatch_claim_buffer;
  wire [15:0] ant_dispatch_claim_ant;
  wire        ant_dispatch_ant_valid;
  wire        ant_dispatch_ant_bank;
  wire  [1:0] ant_dispatch_ant_buffer;
  wire [31:0] ant_dispatch_ant_x;
  wire [31:0] ant_dispatch_ant_y;

  wire        lane_take;
  wire        lane_placed;
  wire        lane_finished;
  wire        lane_lost;
  wire        lane_bank;
  wire  [1:0] lane_buffer;
  wire  [6:0] lane_position;
  wire  [6:0] lane_item;
  wire [17:0] lane_draw;
  wire [45:0] lane_cost;

  wire [3:0] solution_buffer_occupied;

  paco_ant_dispatch ant_dispatch (
      .clk           (clk),
      .rst           (rst),
      .lane_i        (lane_i),
      .running_i     (running_i),
      .open_i        (open_i),
      .iteration_i   (iteration_i),
      .ants_i        (ants_i),
      .seed_i        (seed_i),
      .occupied_i    (solution_buffer_occupied),
      .take_i        (lane_take),
      .issued_o      (ant_dispatch_issued),
      .claim_valid_o (ant_dispatch_claim_valid),
      .claim_bank_o  (ant_dispatch_claim_bank),
      .claim_buffer_o(ant_dispatch_claim_buffer),
      .claim_ant_o   (ant_dispatch_claim_ant),
      .ant_valid_o   (ant_dispatch_ant_valid),
      .ant_bank_o    (ant_dispatch_ant_bank),
      .ant_buffer_o  (ant_dispatch_ant_buffer),
      .ant_x_o       (ant_dispatch_ant_x),
      .ant_y_o       (ant_dispatch_ant_y)
  );

  paco_lane lane (
      .clk               (clk),
      .rst               (rst),
      .running_i         (running_i),
      .size_i            (size_i),
      .directed_i        (directed_i),
      .ant_valid_i       (ant_dispatch_ant_valid),
      .ant_bank_i        (ant_dispatch_ant_bank),
      .ant_buffer_i      (ant_dispatch_ant_buffer),
      .ant_x_i           (ant_dispatch_ant_x),
      .ant_y_i           (ant_dispatch_ant_y),
      .flows_enable_i    (flows_enable_i),
      .flows_row_i       (flows_row_i),
      .flows_word_i      (flows_word_i),
      .distances_enable_i(distances_enable_i),
      .distances_row_i   (distances_row_i),
      .distances_word_i  (distances_word_i),
      .guide_enable_i    (guide_enable_i),
      .guide_row_i       (guide_row_i),
      .guide_word_i      (guide_word_i),
      .take_o            (lane_take),
      .placed_o          (lane_placed),
      .finished_o        (lane_finished),
      .lost_o            (lane_lost),
      .bank_o            (lane_bank),
      .buffer_o          (lane_buffer),
      .position_o        (lane_position),
      .item_o            (lane_item),
      .draw_o            (lane_draw),
      .cost_o            (lane_cost),
      .activity_o        (activity_o)
  );

  paco_solution_buffer solution_buffer (
      .clk               (clk),
      .rst               (rst),
      .lane_i            (lane_i),
      .running_i         (running_i),
      .open_i            (open_i),
      .iteration_i       (iteration_i),
      .query_valid_i     (query_valid_i),
      .query_lane_i      (query_lane_i),
      .query_position_i  (query_position_i),
      .issued_i          (ant_dispatch_issued),
      .claim_valid_i     (ant_dispatch_claim_valid),
      .claim_bank_i      (ant_dispatch_claim_bank),
      .claim_buffer_i    (ant_dispatch_claim_buffer),
      .claim_ant_i       (ant_dispatch_claim_ant),
      .placed_i          (lane_placed),
      .finished_i        (lane_finished),
      .lost_i            (lane_lost),
      .bank_i            (lane_bank),
      .buffer_i          (lane_buffer),
      .position_i        (lane_position),
      .item_i            (lane_item),
      .draw_i            (lane_draw),
      .cost_i            (lane_cost),
      .occupied_o        (solution_buffer_occupied),
      .unfinished_o      (unfinished_o),
      .fault_o           (fault_o),
      .answer_found_o    (answer_found_o),
      .answer_key_o      (answer_key_o),
      .answer_signature_o(answer_signature_o),
      .answer_item_o     (answer_item_o),
      .trace_placed_o    (trace_placed_o),
      .trace_finished_o  (trace_finished_o),
      .trace_iteration_o (trace_iteration_o),
      .trace_ant_o       (trace_ant_o),
      .trace_item_o      (trace_item_o),
      .trace_cost_o      (trace_cost_o)
  );

endmodule

`default_nettype wire
`ifdef VERILATOR
/* verilator lint_restore */
`endif
