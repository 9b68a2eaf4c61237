// Picks a slot with a chance in proportion to its weight, one spin a cycle.
//
// Generated from a netlist.

`ifdef VERILATOR
/* verilator lint_save */
/* verilator lint_off TIMESCALEMOD */
`else
`timescale 1ns / 1ps
`endif
`default_nettype none

module paco_roulette (
    input  wire        clk,
    input  wire        rst,        // synchronous, active high
    // The clock enable, which only a roulette that mostly stands still has.
    input  wire        turning_i,
    // A spin begins.
    input  wire        valid_i,
    // What each slot offers.
    input  wire [20:0] items_i,    // 3 x 7 bits, element 0 lowest
    // Each slot's weight.
    input  wire [23:0] weights_i,  // 3 x 8 bits, element 0 lowest
    // Two cycles later: the item is to be any number below `range`, whatever the slots.
    input  wire        uniform_i,
    // Two cycles later: the bound of a uniform choice.
    input  wire  [7:0] range_i,
    // Two cycles later: the random number, as a fraction of 1.
    input  wire [17:0] draw_i,
    // Four cycles after the slots: nothing has weight.
    output wire        empty_o,
    // Seven cycles after the slots: the chosen item.
    output wire  [6:0] item_o,
    // Seven cycles after the slots: the chosen slot.
    output wire  [1:0] slot_o
);

  // Registers of stage sum1.
  reg       sum1_valid_q;
  reg [6:0] sum1_items_0_q;
  reg [6:0] sum1_items_1_q;
  reg [6:0] sum1_items_2_q;
  reg [7:0] sum1_sums_0_q;
  reg [7:0] sum1_sums_1_q;
  reg [7:0] sum1_sums_2_q;

  // Registers of stage sum2.
  reg       sum2_valid_q;
  reg [6:0] sum2_items_0_q;
  reg [6:0] sum2_items_1_q;
  reg [6:0] sum2_items_2_q;
  reg [7:0] sum2_sums_0_q;
  reg [7:0] sum2_sums_1_q;
  reg [7:0] sum2_sums_2_q;

  // Registers of stage sum3.
  reg        sum3_valid_q;
  reg  [7:0] sum3_range_q;
  reg        sum3_uniform_q;
  reg [17:0] sum3_draw_q;
  reg  [6:0] sum3_items_0_q;
  reg  [6:0] sum3_items_1_q;
  reg  [6:0] sum3_items_2_q;
  reg  [7:0] sum3_sums_0_q;
  reg  [7:0] sum3_sums_1_q;
  reg  [7:0] sum3_sums_2_q;

  // Registers of stage draw.
  reg       draw_valid_q;
  reg       draw_empty_q;
  reg [6:0] draw_items_0_q;
  reg [6:0] draw_items_1_q;
  reg [6:0] draw_items_2_q;
  reg       draw_uniform_q;
  reg [7:0] draw_threshold_q;
  reg [7:0] draw_sums_0_q;
  reg [7:0] draw_sums_1_q;
  reg [7:0] draw_sums_2_q;

  // Registers of stage compare.
  reg       compare_valid_q;
  reg [2:0] compare_hits_q;
  reg [6:0] compare_items_0_q;
  reg [6:0] compare_items_1_q;
  reg [6:0] compare_items_2_q;
  reg       compare_uniform_q;
  reg [6:0] compare_threshold_q;

  // Registers of stage pick.
  reg       pick_valid_q;
  reg [1:0] pick_slot_q;
  reg [6:0] pick_items_0_q;
  reg [6:0] pick_items_1_q;
  reg [6:0] pick_items_2_q;
  reg       pick_uniform_q;
  reg [6:0] pick_threshold_q;

  // Registers of stage choose.
  reg       choose_valid_q;
  reg [6:0] choose_item_q;
  reg [1:0] choose_slot_q;

  // Stage sum1.
  wire [25:0] draw_threshold_product = sum3_draw_q * sum3_range_q;

  always @(posedge clk) begin
    if (turning_i) begin
      sum1_valid_q        <= valid_i;
      sum1_items_0_q      <= items_i[6:0];
      sum1_items_1_q      <= items_i[13:7];
      sum1_items_2_q      <= items_i[20:14];
      sum1_sums_0_q       <= weights_i[7:0];
      sum1_sums_1_q       <= weights_i[15:8] + weights_i[7:0];
      sum1_sums_2_q       <= weights_i[23:16] + weights_i[15:8];
      sum2_valid_q        <= sum1_valid_q;
      sum2_items_0_q      <= sum1_items_0_q;
      sum2_items_1_q      <= sum1_items_1_q;
      sum2_items_2_q      <= sum1_items_2_q;
      sum2_sums_0_q       <= sum1_sums_0_q;
      sum2_sums_1_q       <= sum1_sums_1_q;
      sum2_sums_2_q       <= sum1_sums_2_q + sum1_sums_0_q;
      sum3_valid_q        <= sum2_valid_q;
      sum3_range_q        <= uniform_i ? range_i : sum2_sums_2_q;
      sum3_uniform_q      <= uniform_i;
      sum3_draw_q         <= draw_i;
      sum3_items_0_q      <= sum2_items_0_q;
      sum3_items_1_q      <= sum2_items_1_q;
      sum3_items_2_q      <= sum2_items_2_q;
      sum3_sums_0_q       <= sum2_sums_0_q;
      sum3_sums_1_q       <= sum2_sums_1_q;
      sum3_sums_2_q       <= sum2_sums_2_q;
      draw_valid_q        <= sum3_valid_q;
      draw_empty_q        <= sum3_range_q == 8'd0;
      draw_items_0_q      <= sum3_items_0_q;
      draw_items_1_q      <= sum3_items_1_q;
      draw_items_2_q      <= sum3_items_2_q;
      draw_uniform_q      <= sum3_uniform_q;
      draw_threshold_q    <= draw_threshold_product[25:18];
      draw_sums_0_q       <= sum3_sums_0_q;
      draw_sums_1_q       <= sum3_sums_1_q;
      draw_sums_2_q       <= sum3_sums_2_q;
      compare_valid_q     <= draw_valid_q;
      compare_hits_q      <= {draw_threshold_q < draw_sums_2_q, draw_threshold_q < draw_sums_1_q,
                              draw_threshold_q < draw_sums_0_q};
      compare_items_0_q   <= draw_items_0_q;
      compare_items_1_q   <= draw_items_1_q;
      compare_items_2_q   <= draw_items_2_q;
      compare_uniform_q   <= draw_uniform_q;
      compare_threshold_q <= draw_threshold_q[6:0];
      pick_valid_q        <= compare_valid_q;
      pick_slot_q         <= compare_hits_q[0] ? 2'd0 : compare_hits_q[1] ? 2'd1 : 2'd2;
      pick_items_0_q      <= compare_items_0_q;
      pick_items_1_q      <= compare_items_1_q;
      pick_items_2_q      <= compare_items_2_q;
      pick_uniform_q      <= compare_uniform_q;
      pick_threshold_q    <= compare_threshold_q;
      choose_valid_q      <= pick_valid_q;
      choose_item_q       <= pick_uniform_q ? pick_threshold_q :
                             pick_slot_q[1] ? (pick_slot_q[0] ? 7'd0 : pick_items_2_q) :
                             pick_slot_q[0] ? pick_items_1_q :
                             pick_items_0_q;
      choose_slot_q       <= pick_slot_q;
    end
    if (rst) begin
      sum1_valid_q    <= 1'b0;
      sum2_valid_q    <= 1'b0;
      sum3_valid_q    <= 1'b0;
      draw_valid_q    <= 1'b0;
      compare_valid_q <= 1'b0;
      pick_valid_q    <= 1'b0;
      choose_valid_q  <= 1'b0;
    end
  end

  assign empty_o = draw_empty_q;
  assign item_o  = choose_item_q;
  assign slot_o  = choose_slot_q;

  // Bits that nothing needs.
  wire unused_bits = &{1'b0, draw_threshold_product[17:0], compare_hits_q[2], choose_valid_q};

endmodule

`default_nettype wire
`ifdef VERILATOR
/* verilator lint_restore */
`endif
