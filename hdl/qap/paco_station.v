// A lane, with the source of its ants and the keeper of their solutions.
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
    input  wire  [1:0] open_i,
    input  wire [15:0] ants_i,
    input  wire [31:0] iteration_i,
    input  wire [63:0] seed_i,
    input  wire        running_i,
    input  wire        lane_i,
    input  wire        guide_write_i,
    input  wire  [8:0] guide_row_i,
    input  wire  [7:0] guide_word_i,
    input  wire  [7:0] size_i,
    input  wire        directed_i,
    input  wire        flows_write_i,
    input  wire [13:0] flows_row_i,
    input  wire [15:0] flows_word_i,
    input  wire        distances_write_i,
    input  wire [13:0] distances_row_i,
    input  wire [15:0] distances_word_i,
    input  wire        query_lane_i,
    input  wire        querying_i,
    input  wire  [6:0] query_position_i,
    output wire  [1:0] unfinished_o,
    output wire        fault_o,
    output wire        answer_found_o,
    output wire [61:0] answer_key_o,
    output wire [31:0] answer_signature_o,
    output wire  [6:0] answer_item_o,
    output wire        trace_placed_o,
    output wire        trace_finished_o,
    output wire [31:0] trace_iteration_o,
    output wire [15:0] trace_ant_o,
    output wire  [6:0] trace_item_o,
    output wire [45:0] trace_cost_o,
    output wire  [3:0] activity_o
);

  wire  [1:0] tickets_issued;
  wire        tickets_claiming;
  wire [15:0] tickets_claiming_ant;
  wire        tickets_ticket_valid;
  wire        tickets_ticket_bank;
  wire  [1:0] tickets_ticket_buffer;
  wire [31:0] tickets_ticket_x;
  wire [31:0] tickets_ticket_y;

  wire        lane_take;
  wire        lane_lost;
  wire        lane_bank;
  wire  [1:0] lane_buffer;
  wire [17:0] lane_draw;
  wire        lane_placed;
  wire        lane_finished;
  wire  [6:0] lane_position;
  wire  [6:0] lane_item;
  wire [45:0] lane_cost;

  wire [3:0] keeper_occupied;

  paco_tickets tickets (
      .clk            (clk),
      .rst            (rst),
      .open_i         (open_i),
      .ants_i         (ants_i),
      .iteration_i    (iteration_i),
      .seed_i         (seed_i),
      .occupied_i     (keeper_occupied),
      .take_i         (lane_take),
      .running_i      (running_i),
      .lane_i         (lane_i),
      .issued_o       (tickets_issued),
      .claiming_o     (tickets_claiming),
      .claiming_ant_o (tickets_claiming_ant),
      .ticket_valid_o (tickets_ticket_valid),
      .ticket_bank_o  (tickets_ticket_bank),
      .ticket_buffer_o(tickets_ticket_buffer),
      .ticket_x_o     (tickets_ticket_x),
      .ticket_y_o     (tickets_ticket_y)
  );

  paco_lane lane (
      .clk              (clk),
      .rst              (rst),
      .ticket_valid_i   (tickets_ticket_valid),
      .ticket_x_i       (tickets_ticket_x),
      .ticket_y_i       (tickets_ticket_y),
      .ticket_bank_i    (tickets_ticket_bank),
      .ticket_buffer_i  (tickets_ticket_buffer),
      .running_i        (running_i),
      .guide_write_i    (guide_write_i),
      .guide_row_i      (guide_row_i),
      .guide_word_i     (guide_word_i),
      .size_i           (size_i),
      .directed_i       (directed_i),
      .flows_write_i    (flows_write_i),
      .flows_row_i      (flows_row_i),
      .flows_word_i     (flows_word_i),
      .distances_write_i(distances_write_i),
      .distances_row_i  (distances_row_i),
      .distances_word_i (distances_word_i),
      .take_o           (lane_take),
      .lost_o           (lane_lost),
      .bank_o           (lane_bank),
      .buffer_o         (lane_buffer),
      .draw_o           (lane_draw),
      .activity_o       (activity_o),
      .placed_o         (lane_placed),
      .finished_o       (lane_finished),
      .position_o       (lane_position),
      .item_o           (lane_item),
      .cost_o           (lane_cost)
  );

  paco_keeper keeper (
      .clk               (clk),
      .rst               (rst),
      .buffer_i          (lane_buffer),
      .placed_i          (lane_placed),
      .item_i            (lane_item),
      .claiming_i        (tickets_claiming),
      .ticket_buffer_i   (tickets_ticket_buffer),
      .claiming_ant_i    (tickets_claiming_ant),
      .position_i        (lane_position),
      .finished_i        (lane_finished),
      .bank_i            (lane_bank),
      .draw_i            (lane_draw),
      .cost_i            (lane_cost),
      .ticket_bank_i     (tickets_ticket_bank),
      .open_i            (open_i),
      .issued_i          (tickets_issued),
      .lost_i            (lane_lost),
      .running_i         (running_i),
      .query_lane_i      (query_lane_i),
      .lane_i            (lane_i),
      .querying_i        (querying_i),
      .query_position_i  (query_position_i),
      .iteration_i       (iteration_i),
      .occupied_o        (keeper_occupied),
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
