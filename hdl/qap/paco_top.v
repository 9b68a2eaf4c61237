// Counter-based P-ACO for up to 128 facilities in 1 lane.
//
// Generated from a netlist.

`ifdef VERILATOR
/* verilator lint_save */
/* verilator lint_off TIMESCALEMOD */
`else
`timescale 1ns / 1ps
`endif
`default_nettype none

module paco_top (
    input  wire        clk,
    input  wire        rst,                // synchronous, active high
    // A request is offered. It is taken in a cycle with `req_ready`.
    input  wire        req_valid_i,
    // The request is a write, not a read.
    input  wire        req_write_i,
    // The register's byte address.
    input  wire  [7:0] req_address_i,
    // The word to write.
    input  wire [31:0] req_data_i,
    // The host takes the response in this cycle.
    input  wire        rsp_ready_i,

  // The register bus.
    // The engine can take a request.
    output wire        req_ready_o,
    // A response is offered, until `rsp_ready`.
    output wire        rsp_valid_o,
    // The word that was read; 0 after a write or an error.
    output wire [31:0] rsp_data_o,
    // The request was refused, and changed nothing.
    output wire        rsp_error_o,

    // The interrupt: a run has ended, and the host has not acknowledged it.
    output wire        done_o,

  // What each lane does, for checks. These may stay open.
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

  wire        shell_running;
  wire  [1:0] shell_open;
  wire [31:0] shell_iteration;
  wire  [7:0] shell_size;
  wire [15:0] shell_ants;
  wire [63:0] shell_seed;
  wire [10:0] shell_q0;
  wire [15:0] shell_restart;
  wire        shell_directed;
  wire        shell_query_valid;
  wire        shell_query_lane;
  wire  [6:0] shell_query_position;
  wire        shell_load_valid;
  wire  [1:0] shell_load_table;
  wire [14:0] shell_load_row;
  wire [15:0] shell_load_entry;
  wire        shell_load_last;
  wire        shell_member_valid;
  wire        shell_member_first;
  wire        shell_member_present;
  wire        shell_member_number;
  wire        shell_member_bank;
  wire  [6:0] shell_member_position;
  wire  [6:0] shell_member_item;

  wire  [1:0] cluster0_unfinished;
  wire        cluster0_fault;
  wire        cluster0_answer_found;
  wire [61:0] cluster0_answer_key;
  wire [31:0] cluster0_answer_signature;
  wire  [6:0] cluster0_answer_item;
  wire  [3:0] cluster0_activity;

  paco_shell shell (
      .clk               (clk),
      .rst               (rst),
      .req_valid_i       (req_valid_i),
      .req_write_i       (req_write_i),
      .req_address_i     (req_address_i),
      .req_data_i        (req_data_i),
      .rsp_ready_i       (rsp_ready_i),
      .unfinished_i      (cluster0_unfinished),
      .fault_i           (cluster0_fault),
      .answer_found_i    (cluster0_answer_found),
      .answer_key_i      (cluster0_answer_key),
      .answer_signature_i(cluster0_answer_signature),
      .answer_item_i     (cluster0_answer_item),
      .activity_i        (cluster0_activity),
      .req_ready_o       (req_ready_o),
      .rsp_valid_o       (rsp_valid_o),
      .rsp_data_o        (rsp_data_o),
      .rsp_error_o       (rsp_error_o),
      .done_o            (done_o),
      .running_o         (shell_running),
      .open_o            (shell_open),
      .iteration_o       (shell_iteration),
      .size_o            (shell_size),
      .ants_o            (shell_ants),
      .seed_o            (shell_seed),
      .q0_o              (shell_q0),
      .restart_o         (shell_restart),
      .directed_o        (shell_directed),
      .query_valid_o     (shell_query_valid),
      .query_lane_o      (shell_query_lane),
      .query_position_o  (shell_query_position),
      .load_valid_o      (shell_load_valid),
      .load_table_o      (shell_load_table),
      .load_row_o        (shell_load_row),
      .load_entry_o      (shell_load_entry),
      .load_last_o       (shell_load_last),
      .member_valid_o    (shell_member_valid),
      .member_first_o    (shell_member_first),
      .member_present_o  (shell_member_present),
      .member_number_o   (shell_member_number),
      .member_bank_o     (shell_member_bank),
      .member_position_o (shell_member_position),
      .member_item_o     (shell_member_item)
  );

  paco_cluster_of_1 cluster0 (
      .clk               (clk),
      .rst               (rst),
      .first_lane_i      (1'b0),
      .running_i         (shell_running),
      .open_i            (shell_open),
      .iteration_i       (shell_iteration),
      .size_i            (shell_size),
      .ants_i            (shell_ants),
      .seed_i            (shell_seed),
      .directed_i        (shell_directed),
      .query_valid_i     (shell_query_valid),
      .query_lane_i      (shell_query_lane),
      .query_position_i  (shell_query_position),
      .load_valid_i      (shell_load_valid),
      .load_table_i      (shell_load_table),
      .load_row_i        (shell_load_row),
      .load_entry_i      (shell_load_entry),
      .member_valid_i    (shell_member_valid),
      .member_present_i  (shell_member_present),
      .member_number_i   (shell_member_number),
      .member_bank_i     (shell_member_bank),
      .member_position_i (shell_member_position),
      .member_item_i     (shell_member_item),
      .unfinished_o      (cluster0_unfinished),
      .fault_o           (cluster0_fault),
      .answer_found_o    (cluster0_answer_found),
      .answer_key_o      (cluster0_answer_key),
      .answer_signature_o(cluster0_answer_signature),
      .answer_item_o     (cluster0_answer_item),
      .activity_o        (cluster0_activity),
      .trace_placed_o    (trace_placed_o),
      .trace_finished_o  (trace_finished_o),
      .trace_iteration_o (trace_iteration_o),
      .trace_ant_o       (trace_ant_o),
      .trace_item_o      (trace_item_o),
      .trace_cost_o      (trace_cost_o)
  );

  // Bits that nothing needs.
  wire unused_bits = &{1'b0, shell_q0, shell_restart, shell_load_last, shell_member_first};

endmodule

`default_nettype wire
`ifdef VERILATOR
/* verilator lint_restore */
`endif
