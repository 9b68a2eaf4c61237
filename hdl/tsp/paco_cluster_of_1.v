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
    input  wire        query_lane_i,
    input  wire        querying_i,
    input  wire  [6:0] query_position_i,
    input  wire  [2:0] load_table_i,
    input  wire        load_valid_i,
    input  wire [15:0] load_entry_i,
    input  wire [13:0] load_row_i,
    input  wire        load_last_i,
    input  wire        member_valid_i,
    input  wire        member_first_i,
    input  wire  [6:0] member_item_i,
    input  wire        member_present_i,
    input  wire        member_number_i,
    input  wire        member_bank_i,
    input  wire        directed_i,
    output wire  [1:0] unfinished_o,
    output wire        fault_o,
    output wire  [3:0] activity_o,
    output wire        answer_found_o,
    output wire [38:0] answer_key_o,
    output wire [31:0] answer_signature_o,
    output wire  [6:0] answer_item_o,
    output wire        trace_placed_o,
    output wire        trace_finished_o,
    output wire [31:0] trace_iteration_o,
    output wire [15:0] trace_ant_o,
    output wire  [6:0] trace_item_o,
    output wire [22:0] trace_cost_o
);

  reg  [1:0] unfinished_q;
  reg        fault_q;
  reg  [3:0] activity_q;
  reg        answer_found_q;
  reg [38:0] answer_key_q;
  reg [31:0] answer_signature_q;
  reg  [6:0] answer_item_q;

  wire        tables_distance_granted;
  wire [15:0] tables_distance;
  wire        tables_page_granted;
  wire [55:0] tables_page;
  wire        tables_link_write;
  wire  [7:0] tables_link_row;
  wire [13:0] tables_link_word;
  wire        tables_link_member;
  wire        tables_length_write;
  wire [10:0] tables_length_row;
  wire [15:0] tables_length_word;
  wire        tables_neighbour_write;
  wire  [6:0] tables_neighbour_row;
  wire [51:0] tables_neighbour_word;

  wire  [1:0] station0_unfinished;
  wire        station0_fault;
  wire        station0_answer_found;
  wire [38:0] station0_answer_key;
  wire [31:0] station0_answer_signature;
  wire  [6:0] station0_answer_item;
  wire        station0_distance_request;
  wire  [6:0] station0_distance_from;
  wire  [6:0] station0_distance_to;
  wire        station0_page_request;
  wire  [6:0] station0_page_city;
  wire  [3:0] station0_page_number;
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
      .clk               (clk),
      .rst               (rst),
      .load_table_i      (load_table_i),
      .load_valid_i      (load_valid_i),
      .load_entry_i      (load_entry_i),
      .load_row_i        (load_row_i),
      .distance_request_i(station0_distance_request),
      .distance_from_i   (station0_distance_from),
      .distance_to_i     (station0_distance_to),
      .load_last_i       (load_last_i),
      .page_request_i    (station0_page_request),
      .page_city_i       (station0_page_city),
      .page_number_i     (station0_page_number),
      .member_valid_i    (member_valid_i),
      .member_first_i    (member_first_i),
      .member_item_i     (member_item_i),
      .member_present_i  (member_present_i),
      .member_number_i   (member_number_i),
      .member_bank_i     (member_bank_i),
      .directed_i        (directed_i),
      .distance_granted_o(tables_distance_granted),
      .distance_o        (tables_distance),
      .page_granted_o    (tables_page_granted),
      .page_o            (tables_page),
      .link_write_o      (tables_link_write),
      .link_row_o        (tables_link_row),
      .link_word_o       (tables_link_word),
      .link_member_o     (tables_link_member),
      .length_write_o    (tables_length_write),
      .length_row_o      (tables_length_row),
      .length_word_o     (tables_length_word),
      .neighbour_write_o (tables_neighbour_write),
      .neighbour_row_o   (tables_neighbour_row),
      .neighbour_word_o  (tables_neighbour_word)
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
      .neighbour_write_i (tables_neighbour_write),
      .neighbour_row_i   (tables_neighbour_row),
      .neighbour_word_i  (tables_neighbour_word),
      .link_write_i      (tables_link_write),
      .link_row_i        (tables_link_row),
      .link_word_i       (tables_link_word),
      .link_member_i     (tables_link_member),
      .page_granted_i    (tables_page_granted),
      .page_i            (tables_page),
      .size_i            (size_i),
      .distance_granted_i(tables_distance_granted),
      .distance_i        (tables_distance),
      .length_write_i    (tables_length_write),
      .length_row_i      (tables_length_row),
      .length_word_i     (tables_length_word),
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
      .distance_request_o(station0_distance_request),
      .distance_from_o   (station0_distance_from),
      .distance_to_o     (station0_distance_to),
      .page_request_o    (station0_page_request),
      .page_city_o       (station0_page_city),
      .page_number_o     (station0_page_number),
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
