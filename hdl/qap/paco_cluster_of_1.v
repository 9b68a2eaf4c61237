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
    input  wire        first_lane_i,
    input  wire  [1:0] open_i,
    input  wire [15:0] ants_i,
    input  wire [31:0] iteration_i,
    input  wire [63:0] seed_i,
    input  wire        running_i,
    input  wire  [7:0] size_i,
    input  wire        directed_i,
    input  wire        query_lane_i,
    input  wire        querying_i,
    input  wire  [6:0] query_position_i,
    input  wire  [1:0] load_table_i,
    input  wire        load_valid_i,
    input  wire [15:0] load_entry_i,
    input  wire [14:0] load_row_i,
    input  wire        member_number_i,
    input  wire        member_bank_i,
    input  wire        member_valid_i,
    input  wire  [6:0] member_position_i,
    input  wire        member_present_i,
    input  wire  [6:0] member_item_i,
    output wire  [1:0] unfinished_o,
    output wire        fault_o,
    output wire  [3:0] activity_o,
    output wire        answer_found_o,
    output wire [61:0] answer_key_o,
    output wire [31:0] answer_signature_o,
    output wire  [6:0] answer_item_o,
    output wire        trace_placed_o,
    output wire        trace_finished_o,
    output wire [31:0] trace_iteration_o,
    output wire [15:0] trace_ant_o,
    output wire  [6:0] trace_item_o,
    output wire [45:0] trace_cost_o
);

  reg  [1:0] unfinished_q;
  reg        fault_q;
  reg  [3:0] activity_q;
  reg        answer_found_q;
  reg [61:0] answer_key_q;
  reg [31:0] answer_signature_q;
  reg  [6:0] answer_item_q;

  wire        tables_flows_write;
  wire [13:0] tables_flows_row;
  wire [15:0] tables_flows_word;
  wire        tables_distances_write;
  wire [13:0] tables_distances_row;
  wire [15:0] tables_distances_word;
  wire        tables_guide_write;
  wire  [8:0] tables_guide_row;
  wire  [7:0] tables_guide_word;

  wire  [1:0] station0_unfinished;
  wire        station0_fault;
  wire        station0_answer_found;
  wire [61:0] station0_answer_key;
  wire [31:0] station0_answer_signature;
  wire  [6:0] station0_answer_item;
  wire  [3:0] station0_activity;

  always @(posedge clk) begin
    unfinished_q <= station0_unfinished;
    fault_q      <= station0_fault;
    activity_q   <= station0_activity;
    if (querying_i) begin
      answer_found_q     <= station0_answer_found;
      answer_key_q       <= station0_answer_key;
      answer_signature_q <= station0_answer_signature;
      answer_item_q      <= station0_answer_item;
    end
    if (rst) begin
      unfinished_q <= 2'd0;
      fault_q      <= 1'b0;
      activity_q   <= 4'd0;
    end
  end

  paco_tables_of_1 tables (
      .clk              (clk),
      .rst              (rst),
      .load_table_i     (load_table_i),
      .load_valid_i     (load_valid_i),
      .load_entry_i     (load_entry_i),
      .load_row_i       (load_row_i),
      .member_number_i  (member_number_i),
      .member_bank_i    (member_bank_i),
      .member_valid_i   (member_valid_i),
      .member_position_i(member_position_i),
      .member_present_i (member_present_i),
      .member_item_i    (member_item_i),
      .flows_write_o    (tables_flows_write),
      .flows_row_o      (tables_flows_row),
      .flows_word_o     (tables_flows_word),
      .distances_write_o(tables_distances_write),
      .distances_row_o  (tables_distances_row),
      .distances_word_o (tables_distances_word),
      .guide_write_o    (tables_guide_write),
      .guide_row_o      (tables_guide_row),
      .guide_word_o     (tables_guide_word)
  );

  paco_station station0 (
      .clk               (clk),
      .rst               (rst),
      .open_i            (open_i),
      .ants_i            (ants_i),
      .iteration_i       (iteration_i),
      .seed_i            (seed_i),
      .running_i         (running_i),
      .lane_i            (first_lane_i),
      .guide_write_i     (tables_guide_write),
      .guide_row_i       (tables_guide_row),
      .guide_word_i      (tables_guide_word),
      .size_i            (size_i),
      .directed_i        (directed_i),
      .flows_write_i     (tables_flows_write),
      .flows_row_i       (tables_flows_row),
      .flows_word_i      (tables_flows_word),
      .distances_write_i (tables_distances_write),
      .distances_row_i   (tables_distances_row),
      .distances_word_i  (tables_distances_word),
      .query_lane_i      (query_lane_i),
      .querying_i        (querying_i),
      .query_position_i  (query_position_i),
      .unfinished_o      (station0_unfinished),
      .fault_o           (station0_fault),
      .answer_found_o    (station0_answer_found),
      .answer_key_o      (station0_answer_key),
      .answer_signature_o(station0_answer_signature),
      .answer_item_o     (station0_answer_item),
      .trace_placed_o    (trace_placed_o),
      .trace_finished_o  (trace_finished_o),
      .trace_iteration_o (trace_iteration_o),
      .trace_ant_o       (trace_ant_o),
      .trace_item_o      (trace_item_o),
      .trace_cost_o      (trace_cost_o),
      .activity_o        (station0_activity)
  );

  assign unfinished_o       = unfinished_q;
  assign fault_o            = fault_q;
  assign activity_o         = activity_q;
  assign answer_found_o     = answer_found_q;
  assign answer_key_o       = answer_key_q;
  assign answer_signature_o = answer_signature_q;
  assign answer_item_o      = answer_item_q;

endmodule

`default_nettype wire
`ifdef VERILATOR
/* verilator lint_restore */
`endif
