// Constructs an assignment, exchanges pairs until none helps, and reports the result.
//
// Generated from a netlist.

`ifdef VERILATOR
/* verilator lint_save */
/* verilator lint_off TIMESCALEMOD */
`else
`timescale 1ns / 1ps
`endif
`default_nettype none

module paco_lane (
    input  wire        clk,
    input  wire        rst,                // synchronous, active high
    input  wire        ticket_valid_i,
    input  wire [31:0] ticket_x_i,
    input  wire [31:0] ticket_y_i,
    input  wire        ticket_bank_i,
    input  wire  [1:0] ticket_buffer_i,
    input  wire        running_i,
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
    output wire        take_o,
    output wire        lost_o,
    output wire        bank_o,
    output wire  [1:0] buffer_o,
    output wire [17:0] draw_o,
    output wire  [3:0] activity_o,
    output wire        placed_o,
    output wire        finished_o,
    output wire  [6:0] position_o,
    output wire  [6:0] item_o,
    output wire [45:0] cost_o
);

  reg        occupied_q;
  reg [31:0] x_q;
  reg [31:0] y_q;
  reg        bank_q;
  reg  [1:0] buffer_q;
  reg [28:0] searched_q;

  wire       construction_spun;
  wire       construction_chosen;
  wire [6:0] construction_chosen_facility;
  wire [6:0] construction_chosen_location;
  wire       construction_constructed;

  wire exchange_searching;

  wire        begins = ticket_valid_i && !occupied_q;
  wire [31:0] mixed  = x_q ^ y_q;

  always @(posedge clk) begin
    if (begins || take_o) begin
      occupied_q <= 1'b1;
      x_q        <= ticket_x_i;
      y_q        <= ticket_y_i;
      bank_q     <= ticket_bank_i;
      buffer_q   <= ticket_buffer_i;
    end
    if (construction_spun || placed_o) begin
      x_q <= {x_q[5:0], x_q[31:6]} ^ mixed ^ (mixed << 9);
      y_q <= {mixed[18:0], mixed[31:19]};
    end
    if (finished_o || !running_i) begin
      occupied_q <= 1'b0;
    end
    searched_q <= exchange_searching ? (searched_q + 29'd1) : 29'd0;
    if (rst) begin
      occupied_q <= 1'b0;
      x_q        <= 32'd0;
      y_q        <= 32'd0;
      bank_q     <= 1'b0;
      buffer_q   <= 2'd0;
      searched_q <= 29'd0;
    end
  end

  wire [31:0] random = x_q + y_q;

  paco_construction construction (
      .clk              (clk),
      .rst              (rst),
      .guide_write_i    (guide_write_i),
      .guide_row_i      (guide_row_i),
      .guide_word_i     (guide_word_i),
      .size_i           (size_i),
      .draw_i           (random[31:14]),
      .begin_i          (begins),
      .running_i        (running_i),
      .bank_i           (bank_q),
      .spun_o           (construction_spun),
      .chosen_o         (construction_chosen),
      .chosen_facility_o(construction_chosen_facility),
      .chosen_location_o(construction_chosen_location),
      .constructed_o    (construction_constructed)
  );

  paco_exchange exchange (
      .clk              (clk),
      .rst              (rst),
      .directed_i       (directed_i),
      .flows_write_i    (flows_write_i),
      .flows_row_i      (flows_row_i),
      .flows_word_i     (flows_word_i),
      .distances_write_i(distances_write_i),
      .distances_row_i  (distances_row_i),
      .distances_word_i (distances_word_i),
      .chosen_i         (construction_chosen),
      .chosen_facility_i(construction_chosen_facility),
      .constructed_i    (construction_constructed),
      .chosen_location_i(construction_chosen_location),
      .running_i        (running_i),
      .searching_o      (exchange_searching),
      .settled_o        (take_o),
      .placed_o         (placed_o),
      .finished_o       (finished_o),
      .position_o       (position_o),
      .item_o           (item_o),
      .cost_o           (cost_o)
  );

  assign lost_o     = searched_q[28];
  assign bank_o     = bank_q;
  assign buffer_o   = buffer_q;
  assign draw_o     = random[31:14];
  assign activity_o = {!occupied_q, exchange_searching,
                       occupied_q && !construction_chosen && !exchange_searching,
                       construction_chosen};

  // Bits that nothing needs.
  wire unused_bits = &{1'b0, random[13:0]};

endmodule

`default_nettype wire
`ifdef VERILATOR
/* verilator lint_restore */
`endif
