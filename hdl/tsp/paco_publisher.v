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
    input  wire        rst,               // synchronous, active high

  // The host's writes to the tables.
    // The host has written an entry.
    input  wire        load_valid_i,
    // The table's number.
    input  wire  [2:0] load_table_i,
    // The entry's row.
    input  wire [13:0] load_row_i,
    // The entry's value.
    input  wire [15:0] load_entry_i,

  // The member that is being published.
    // An item is sent.
    input  wire        member_valid_i,
    // The item is the member's first.
    input  wire        member_first_i,
    // The member exists. A vacant one is sent as 0, 1, 2, ...
    input  wire        member_present_i,
    // The member's number.
    input  wire        member_number_i,
    // The bank that the member goes into.
    input  wire        member_bank_i,
    // The city or location at that position.
    input  wire  [6:0] member_item_i,

    // The instance is asymmetric, so the edge to a predecessor has no pheromone.
    input  wire        directed_i,
    // The matrix answers a request of the publisher.
    input  wire        answered_i,
    // The tag of that request.
    input  wire [10:0] answered_tag_i,
    // The distance that it asked for.
    input  wire [15:0] distance_i,

  // The request for the length of a member's edge.
    // The edge's length is wanted.
    output wire        edge_request_o,
    // The city that the edge leaves.
    output wire  [6:0] edge_from_o,
    // The city that the edge leads to.
    output wire  [6:0] edge_to_o,

    // The row of the lanes' `lengths` that this length goes into.
    output wire [10:0] edge_tag_o,

  // A city's successor and predecessor in a member, by bank and city.
    // A row is written.
    output wire        link_enable_o,
    // The row's number.
    output wire  [7:0] link_row_o,
    // The row's new content.
    output wire [13:0] link_word_o,       // 2 x 7 bits, element 0 lowest

  // The writes into the lanes.
    // The member that `link` is for.
    output wire        link_member_o,

  // The length of a slot's edge, from the host or from a member.
    // A row is written.
    output wire        length_enable_o,
    // The row's number.
    output wire [10:0] length_row_o,
    // The row's new content.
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
    length_valid_q <= length_row_enable || answered_i;
    if (length_row_enable) begin
      length_row_q  <= {2'd0, load_row_i[8:0]};
      length_word_q <= load_entry_i;
    end
    if (answered_i) begin
      length_row_q  <= answered_tag_i;
      length_word_q <= distance_i;
    end
    if (rst) begin
      length_valid_q <= 1'b0;
    end
  end

  wire [3:0] edge_tag_bits = {1'b0, {1'b0, number_q, backward_q} + 3'd4};

  assign edge_request_o  = forward_q || backward_q;
  assign edge_from_o     = city_q;
  assign edge_to_o       = backward_q ? previous_q : next_q;
  assign edge_tag_o      = {(bank_q && (edge_tag_bits >= 4'd4)) ? (edge_tag_bits + 4'd4) :
                            edge_tag_bits,
                            city_q};
  assign link_enable_o   = link_valid_q;
  assign link_row_o      = link_row_q;
  assign link_word_o     = {link_word_1_q, link_word_0_q};
  assign link_member_o   = link_member_q;
  assign length_enable_o = length_valid_q;
  assign length_row_o    = length_row_q;
  assign length_word_o   = length_word_q;

  // Bits that nothing needs.
  wire unused_bits = &{1'b0, load_row_i[13:9]};

endmodule

`default_nettype wire
`ifdef VERILATOR
/* verilator lint_restore */
`endif
