// Writes each city's two edges in a member, and their lengths, into the lanes.
//
// Generated from a netlist.

`ifdef VERILATOR
/* verilator lint_save */
/* verilator lint_off TIMESCALEMOD */
`else
`timescale 1ns / 1ps
`endif
`default_nettype none

module paco_publisher (
    input  wire        clk,
    input  wire        rst,                  // synchronous, active high
    input  wire        member_valid_i,
    input  wire        member_first_i,
    input  wire  [6:0] member_item_i,
    input  wire        member_present_i,
    input  wire        member_number_i,
    input  wire        member_bank_i,
    input  wire        directed_i,
    input  wire        edge_answered_i,
    input  wire [10:0] edge_answered_tag_i,
    input  wire [15:0] distance_i,
    input  wire  [2:0] load_table_i,
    input  wire        load_valid_i,
    input  wire [15:0] load_entry_i,
    input  wire [13:0] load_row_i,
    output wire        edge_request_o,
    output wire  [6:0] edge_from_o,
    output wire  [6:0] edge_to_o,
    output wire [10:0] edge_tag_o,
    output wire        link_write_o,
    output wire  [7:0] link_row_o,
    output wire [13:0] link_word_o,          // 2 x 7 bits, element 0 lowest
    output wire        link_member_o,
    output wire        length_write_o,
    output wire [10:0] length_row_o,
    output wire [15:0] length_word_o
);

  reg [6:0] previous_q;
  reg [6:0] city_q;
  reg [6:0] next_q;
  reg       filled_q;
  reg       present_q;
  reg       number_q;
  reg       bank_q;
  reg       forward_q;
  reg       backward_q;

  // Registers of stage link.
  reg       link_valid_q;
  reg [7:0] link_row_q;
  reg [6:0] link_word_0_q;
  reg [6:0] link_word_1_q;
  reg       link_member_q;

  // Registers of stage length.
  reg        length_valid_q;
  reg [10:0] length_row_q;
  reg [15:0] length_word_q;

  always @(posedge clk) begin
    if (member_valid_i) begin
      previous_q <= city_q;
      city_q     <= next_q;
      next_q     <= member_item_i;
      filled_q   <= !member_first_i;
      present_q  <= member_present_i;
      number_q   <= member_number_i;
      bank_q     <= member_bank_i;
    end
    if (rst) begin
      filled_q <= 1'b0;
    end
  end

  // The edge to the successor takes one cycle, and that to the predecessor the next.
  always @(posedge clk) begin
    forward_q  <= member_valid_i && filled_q && !member_first_i;
    backward_q <= forward_q;
    if (rst) begin
      forward_q  <= 1'b0;
      backward_q <= 1'b0;
    end
  end

  // Stage link.
  always @(posedge clk) begin
    link_valid_q <= forward_q;
    if (forward_q) begin
      link_row_q    <= {bank_q, city_q};
      link_word_0_q <= present_q ? next_q : city_q;
      link_word_1_q <= (present_q && !directed_i) ? previous_q : city_q;
      link_member_q <= number_q;
    end
    if (rst) begin
      link_valid_q <= 1'b0;
    end
  end

  // Stage length.
  wire length_row_enable = load_valid_i && (load_table_i == 3'd2);

  always @(posedge clk) begin
    length_valid_q <= length_row_enable || edge_answered_i;
    if (length_row_enable) begin
      length_row_q  <= {2'd0, load_row_i[8:0]};
      length_word_q <= load_entry_i;
    end
    if (edge_answered_i) begin
      length_row_q  <= edge_answered_tag_i;
      length_word_q <= distance_i;
    end
    if (rst) begin
      length_valid_q <= 1'b0;
    end
  end

  wire [3:0] edge_tag_bits = {1'b0, {1'b0, number_q, backward_q} + 3'd4};

  assign edge_request_o = forward_q || backward_q;
  assign edge_from_o    = city_q;
  assign edge_to_o      = backward_q ? previous_q : next_q;
  assign edge_tag_o     = {(bank_q && (edge_tag_bits >= 4'd4)) ? (edge_tag_bits + 4'd4) :
                           edge_tag_bits,
                           city_q};
  assign link_write_o   = link_valid_q;
  assign link_row_o     = link_row_q;
  assign link_word_o    = {link_word_1_q, link_word_0_q};
  assign link_member_o  = link_member_q;
  assign length_write_o = length_valid_q;
  assign length_row_o   = length_row_q;
  assign length_word_o  = length_word_q;

  // Bits that nothing needs.
  wire unused_bits = &{1'b0, load_row_i[13:9]};

endmodule

`default_nettype wire
`ifdef VERILATOR
/* verilator lint_restore */
`endif
