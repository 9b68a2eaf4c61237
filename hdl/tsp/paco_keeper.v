// Stores a lane's solutions, and keeps the best one and the signature of each bank.
//
// Generated from a netlist.

`ifdef VERILATOR
/* verilator lint_save */
/* verilator lint_off TIMESCALEMOD */
`else
`timescale 1ns / 1ps
`endif
`default_nettype none

module paco_keeper (
    input  wire        clk,
    input  wire        rst,                 // synchronous, active high
    input  wire  [3:0] buffer_i,
    input  wire        placed_i,
    input  wire  [6:0] item_i,
    input  wire        claiming_i,
    input  wire  [3:0] ticket_buffer_i,
    input  wire [15:0] claiming_ant_i,
    input  wire  [6:0] position_i,
    input  wire        finished_i,
    input  wire        bank_i,
    input  wire [17:0] draw_i,
    input  wire [22:0] cost_i,
    input  wire        ticket_bank_i,
    input  wire  [1:0] open_i,
    input  wire  [1:0] issued_i,
    input  wire        lost_i,
    input  wire        running_i,
    input  wire        query_lane_i,
    input  wire        lane_i,
    input  wire        querying_i,
    input  wire  [6:0] query_position_i,
    input  wire [31:0] iteration_i,
    output wire [14:0] occupied_o,
    output wire  [1:0] unfinished_o,
    output wire        fault_o,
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

  reg        placed_q;
  reg        finished_q;
  reg        bank_q;
  reg  [3:0] buffer_q;
  reg [15:0] ant_q;
  reg  [6:0] item_q;
  reg [17:0] draw_q;
  reg [22:0] cost_q;
  reg [14:0] bank0_busy_q;
  reg [14:0] bank0_kept_q;
  reg  [3:0] bank0_buffer_q;
  reg [38:0] bank0_key_q;
  reg [31:0] bank0_signature_q;
  reg [14:0] bank1_busy_q;
  reg [14:0] bank1_kept_q;
  reg  [3:0] bank1_buffer_q;
  reg [38:0] bank1_key_q;
  reg [31:0] bank1_signature_q;
  reg        fault_q;
  reg        asked_q;
  reg        asked_bank_q;
  reg  [6:0] answer_item_q;
  reg  [6:0] held_item_q;

  // Registers of stage hash.
  reg        hash_valid_q;
  reg [31:0] hash_term_q;
  reg        hash_bank_q;

  (* no_rw_check *)
  reg [6:0] buffers [0:1919];
  (* no_rw_check *)
  reg [15:0] ants [0:14];

  always @(posedge clk) begin
    if (claiming_i) begin
      ants[ticket_buffer_i] <= claiming_ant_i;
    end
    if (placed_i) begin
      buffers[{buffer_i, position_i}] <= item_i;
    end
    placed_q   <= placed_i;
    finished_q <= finished_i;
    bank_q     <= bank_i;
    buffer_q   <= buffer_i;
    ant_q      <= ants[buffer_i];
    item_q     <= item_i;
    draw_q     <= draw_i;
    cost_q     <= cost_i;
    if (rst) begin
      placed_q   <= 1'b0;
      finished_q <= 1'b0;
    end
  end

  // Stage hash. An ant adds each item times its draw to the signature, and at last its cost.
  wire        hash_valid_d      = placed_q || finished_q;
  wire [24:0] hash_term_product = draw_q * item_q;

  always @(posedge clk) begin
    hash_valid_q <= hash_valid_d;
    hash_term_q  <= placed_q ? {7'd0, hash_term_product} : {9'd0, cost_q};
    hash_bank_q  <= bank_q;
    if (rst) begin
      hash_valid_q <= 1'b0;
    end
  end

  // Bank 0.
  wire        bank0_busy_condition  = claiming_i && (ticket_bank_i == 1'b0);
  wire        bank0_busy_condition2 = finished_q && (bank_q == 1'b0);
  wire [14:0] claimed               = {ticket_buffer_i == 4'd14, ticket_buffer_i == 4'd13,
                                       ticket_buffer_i == 4'd12, ticket_buffer_i == 4'd11,
                                       ticket_buffer_i == 4'd10, ticket_buffer_i == 4'd9,
                                       ticket_buffer_i == 4'd8, ticket_buffer_i == 4'd7,
                                       ticket_buffer_i == 4'd6, ticket_buffer_i == 4'd5,
                                       ticket_buffer_i == 4'd4, ticket_buffer_i == 4'd3,
                                       ticket_buffer_i == 4'd2, ticket_buffer_i == 4'd1,
                                       ticket_buffer_i == 4'd0};
  wire [14:0] ended                 = {buffer_q == 4'd14, buffer_q == 4'd13, buffer_q == 4'd12,
                                       buffer_q == 4'd11, buffer_q == 4'd10, buffer_q == 4'd9,
                                       buffer_q == 4'd8, buffer_q == 4'd7, buffer_q == 4'd6,
                                       buffer_q == 4'd5, buffer_q == 4'd4, buffer_q == 4'd3,
                                       buffer_q == 4'd2, buffer_q == 4'd1, buffer_q == 4'd0};
  wire [38:0] key                   = {cost_q, ant_q};

  always @(posedge clk) begin
    if (open_i[0]) begin
      bank0_signature_q <= bank0_signature_q +
                           ((hash_valid_q && (hash_bank_q == 1'b0)) ? hash_term_q : 32'd0);
      if (bank0_busy_condition || bank0_busy_condition2) begin
        bank0_busy_q <= (bank0_busy_q | (bank0_busy_condition ? claimed : 15'd0)) &
                        ~(bank0_busy_condition2 ? ended : 15'd0);
        if (bank0_busy_condition2 && (key < bank0_key_q)) begin
          bank0_kept_q   <= ended;
          bank0_buffer_q <= buffer_q;
          bank0_key_q    <= key;
        end
      end
    end else begin
      bank0_busy_q      <= 15'd0;
      bank0_kept_q      <= 15'd0;
      bank0_buffer_q    <= 4'd0;
      bank0_key_q       <= 39'h7fffffffff;
      bank0_signature_q <= 32'd0;
    end
    if (rst) begin
      bank0_busy_q      <= 15'd0;
      bank0_kept_q      <= 15'd0;
      bank0_signature_q <= 32'd0;
    end
  end

  // Bank 1.
  wire bank1_busy_condition  = claiming_i && (ticket_bank_i == 1'b1);
  wire bank1_busy_condition2 = finished_q && (bank_q == 1'b1);

  always @(posedge clk) begin
    if (open_i[1]) begin
      bank1_signature_q <= bank1_signature_q +
                           ((hash_valid_q && (hash_bank_q == 1'b1)) ? hash_term_q : 32'd0);
      if (bank1_busy_condition || bank1_busy_condition2) begin
        bank1_busy_q <= (bank1_busy_q | (bank1_busy_condition ? claimed : 15'd0)) &
                        ~(bank1_busy_condition2 ? ended : 15'd0);
        if (bank1_busy_condition2 && (key < bank1_key_q)) begin
          bank1_kept_q   <= ended;
          bank1_buffer_q <= buffer_q;
          bank1_key_q    <= key;
        end
      end
    end else begin
      bank1_busy_q      <= 15'd0;
      bank1_kept_q      <= 15'd0;
      bank1_buffer_q    <= 4'd0;
      bank1_key_q       <= 39'h7fffffffff;
      bank1_signature_q <= 32'd0;
    end
    fault_q <= (fault_q || lost_i) && running_i;
    if (rst) begin
      bank1_busy_q      <= 15'd0;
      bank1_kept_q      <= 15'd0;
      bank1_signature_q <= 32'd0;
      fault_q           <= 1'b0;
    end
  end

  // The answer to the shell's query.
  wire asked_match = query_lane_i == lane_i;

  always @(posedge clk) begin
    asked_q <= querying_i && asked_match;
    if (asked_q) begin
      answer_item_q <= buffers[{asked_bank_q ? bank1_buffer_q : bank0_buffer_q, query_position_i}];
    end
    if (querying_i) begin
      asked_bank_q <= asked_match && iteration_i[0];
      held_item_q  <= asked_q ? answer_item_q : 7'd0;
    end
    if (rst) begin
      asked_q      <= 1'b0;
      asked_bank_q <= 1'b0;
    end
  end

  assign occupied_o         = bank0_busy_q | bank0_kept_q | (bank1_busy_q | bank1_kept_q);
  assign unfinished_o       = ~({bank1_busy_q == 15'd0, bank0_busy_q == 15'd0} & issued_i);
  assign fault_o            = fault_q;
  assign answer_found_o     = asked_q && ((asked_bank_q ? bank1_kept_q : bank0_kept_q) != 15'd0);
  assign answer_key_o       = asked_q ? (asked_bank_q ? bank1_key_q : bank0_key_q) : 39'd0;
  assign answer_signature_o = asked_q ? (asked_bank_q ? bank1_signature_q : bank0_signature_q) :
                              32'd0;
  assign answer_item_o      = held_item_q;
  assign trace_placed_o     = placed_q;
  assign trace_finished_o   = finished_q;
  assign trace_iteration_o  = hash_valid_d ? (iteration_i + {31'd0, bank_q ^ iteration_i[0]}) :
                              32'd0;
  assign trace_ant_o        = hash_valid_d ? ant_q : 16'd0;
  assign trace_item_o       = placed_q ? item_q : 7'd0;
  assign trace_cost_o       = finished_q ? cost_q : 23'd0;

endmodule

`default_nettype wire
`ifdef VERILATOR
/* verilator lint_restore */
`endif
