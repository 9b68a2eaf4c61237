// Stations that share one copy of the large tables.
//
// Generated from a netlist.

`ifdef VERILATOR
/* verilator lint_save */
/* verilator lint_off TIMESCALEMOD */
`else
`timescale 1ns / 1ps
`endif
`default_nettype none

module paco_cluster_of_1 (
    input  wire        clk,
    input  wire        rst,                 // synchronous, active high
    // The number of the cluster's first lane in the engine.
    input  wire        first_lane_i,

  // What the shell tells every cluster.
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

  // The host's writes to the tables.
    // The host has written an entry.
    input  wire        load_valid_i,
    // The table's number.
    input  wire  [1:0] load_table_i,
    // The entry's row.
    input  wire [14:0] load_row_i,
    // The entry's value.
    input  wire [15:0] load_entry_i,

  // The member that is being published.
    // An item is sent.
    input  wire        member_valid_i,
    // The member exists. A vacant one is sent as 0, 1, 2, ...
    input  wire        member_present_i,
    // The member's number.
    input  wire        member_number_i,
    // The bank that the member goes into.
    input  wire        member_bank_i,
    // The item's position in the solution.
    input  wire  [6:0] member_position_i,
    // The city or location at that position.
    input  wire  [6:0] member_item_i,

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

  reg  [3:0] activity_q;
  reg  [1:0] unfinished_q;
  reg        fault_q;
  reg        answer_found_q;
  reg [61:0] answer_key_q;
  reg [31:0] answer_signature_q;
  reg  [6:0] answer_item_q;

  wire  [1:0] station0_unfinished;
  wire        station0_fault;
  wire        station0_answer_found;
  wire [61:0] station0_answer_key;
  wire [31:0] station0_answer_signature;
  wire  [6:0] station0_answer_item;
  wire  [3:0] station0_activity;

  wire        tables_flows_enable;
  wire [13:0] tables_flows_row;
  wire [15:0] tables_flows_word;
  wire        tables_distances_enable;
  wire [13:0] tables_distances_row;
  wire [15:0] tables_distances_word;
  wire        tables_guide_enable;
  wire  [8:0] tables_guide_row;
  wire  [7:0] tables_guide_word;

  // All that goes to the shell passes a register.
  always @(posedge clk) begin
    activity_q   <= station0_activity;
    unfinished_q <= station0_unfinished;
    fault_q      <= station0_fault;
    if (query_valid_i) begin
      answer_found_q     <= station0_answer_found;
      answer_key_q       <= station0_answer_key;
      answer_signature_q <= station0_answer_signature;
      answer_item_q      <= station0_answer_item;
    end
    if (rst) begin
      activity_q   <= 4'd0;
      unfinished_q <= 2'd0;
      fault_q      <= 1'b0;
    end
  end

  paco_station station0 (
      .clk               (clk),
      .rst               (rst),
      .lane_i            (first_lane_i),
      .running_i         (running_i),
      .open_i            (open_i),
      .iteration_i       (iteration_i),
      .size_i            (size_i),
      .ants_i            (ants_i),
      .seed_i            (seed_i),
      .directed_i        (directed_i),
      .query_valid_i     (query_valid_i),
      .query_lane_i      (query_lane_i),
      .query_position_i  (query_position_i),
      .flows_enable_i    (tables_flows_enable),
      .flows_row_i       (tables_flows_row),
      .flows_word_i      (tables_flows_word),
      .distances_enable_i(tables_distances_enable),
      .distances_row_i   (tables_distances_row),
      .distances_word_i  (tables_distances_word),
      .guide_enable_i    (tables_guide_enable),
      .guide_row_i       (tables_guide_row),
      .guide_word_i      (tables_guide_word),
      .unfinished_o      (station0_unfinished),
      .fault_o           (station0_fault),
      .answer_found_o    (station0_answer_found),
      .answer_key_o      (station0_answer_key),
      .answer_signature_o(station0_answer_signature),
      .answer_item_o     (station0_answer_item),
      .activity_o        (station0_activity),
      .trace_placed_o    (trace_placed_o),
      .trace_finished_o  (trace_finished_o),
      .trace_iteration_o (trace_iteration_o),
      .trace_ant_o       (trace_ant_o),
      .trace_item_o      (trace_item_o),
      .trace_cost_o      (trace_cost_o)
  );

  paco_tables_of_1 tables (
      .clk               (clk),
      .rst               (rst),
      .load_valid_i      (load_valid_i),
      .load_table_i      (load_table_i),
      .load_row_i        (load_row_i),
      .load_entry_i      (load_entry_i),
      .member_valid_i    (member_valid_i),
      .member_present_i  (member_present_i),
      .member_number_i   (member_number_i),
      .member_bank_i     (member_bank_i),
      .member_position_i (member_position_i),
      .member_item_i     (member_item_i),
      .flows_enable_o    (tables_flows_enable),
      .flows_row_o       (tables_flows_row),
      .flows_word_o      (tables_flows_word),
      .distances_enable_o(tables_distances_enable),
      .distances_row_o   (tables_distances_row),
      .distances_word_o  (tables_distances_word),
      .guide_enable_o    (tables_guide_enable),
      .guide_row_o       (tables_guide_row),
      .guide_word_o      (tables_guide_word)
  );

  assign unfinished_o       = unfinished_q;
  assign fault_o            = fault_q;
  assign answer_found_o     = answer_found_q;
  assign answer_key_o       = answer_key_q;
  assign answer_signature_o = answer_signature_q;
  assign answer_item_o      = answer_item_q;
  assign activity_o         = activity_q;

endmodule

`default_nettype wire
`ifdef VERILATOR
/* verilator lint_restore */
`endif
