// The triangular distance matrix, for one request a cycle.
//
// Generated from a netlist.

`ifdef VERILATOR
/* verilator lint_save */
/* verilator lint_off TIMESCALEMOD */
`else
`timescale 1ns / 1ps
`endif
`default_nettype none

module paco_distances_of_1 (
    input  wire        clk,
    input  wire        rst,                  // synchronous, active high

  // The host's writes to the tables.
    // The host has written an entry.
    input  wire        load_valid_i,
    // The table's number.
    input  wire  [2:0] load_table_i,
    // The entry's row.
    input  wire [13:0] load_row_i,
    // The entry's value.
    input  wire [15:0] load_entry_i,

  // The publisher's request, which is always served.
    // The edge's length is wanted.
    input  wire        edge_request_i,
    // The city that the edge leaves.
    input  wire  [6:0] edge_from_i,
    // The city that the edge leads to.
    input  wire  [6:0] edge_to_i,

    // What the publisher wants back with its answer.
    input  wire [10:0] edge_tag_i,

  // The lanes' requests, an element for each.
    // The edge's length is wanted.
    input  wire        distance_request_i,
    // The city that the edge leaves.
    input  wire  [6:0] distance_from_i,
    // The city that the edge leads to.
    input  wire  [6:0] distance_to_i,

    // `distance` is the publisher's.
    output wire        edge_answered_o,
    // The tag of the publisher's request.
    output wire [10:0] edge_answered_tag_o,
    // A bit for each lane: its request of six cycles ago was served.
    output wire        distance_granted_o,
    // The distance, seven cycles after its request.
    output wire [15:0] distance_o
);

  reg edge_answered_q;

  // Registers of stage grant.
  reg        grant_valid_q;
  reg  [1:0] grant_grant_q;
  reg [10:0] grant_tag_q;
  reg  [6:0] grant_from_q;
  reg  [6:0] grant_to_q;

  // Registers of stage order.
  reg        order_valid_q;
  reg  [1:0] order_grant_q;
  reg [10:0] order_tag_q;
  reg  [6:0] order_high_q;
  reg  [6:0] order_low_q;

  // Registers of stage square.
  reg        square_valid_q;
  reg  [1:0] square_grant_q;
  reg [10:0] square_tag_q;
  reg [13:0] square_product_q;
  reg  [8:0] square_rest_q;

  // Registers of stage address.
  reg        address_valid_q;
  reg  [1:0] address_grant_q;
  reg [10:0] address_tag_q;
  reg [13:0] address_row_q;

  // Registers of stage read.
  reg        read_valid_q;
  reg  [1:0] read_grant_q;
  reg [10:0] read_tag_q;
  reg [15:0] read_entry0_q;
  reg [15:0] read_entry1_q;
  reg        read_bank_q;

  // Registers of stage hold.
  reg        hold_valid_q;
  reg  [1:0] hold_grant_q;
  reg [10:0] hold_tag_q;
  reg        hold_bank_q;
  reg [15:0] hold_entries_0_q;
  reg [15:0] hold_entries_1_q;

  // Registers of stage answer.
  reg        answer_valid_q;
  reg [10:0] answer_tag_q;
  reg [15:0] answer_distance_q;

  (* no_rw_check *)
  reg [15:0] distances_bank0 [0:8191];
  (* no_rw_check *)
  reg [15:0] distances_bank1 [0:63];

  always @(posedge clk) begin
    if (load_valid_i && (load_table_i == 3'd4)) begin
      if (load_row_i[13] == 1'b0) begin
        distances_bank0[load_row_i[12:0]] <= load_entry_i;
      end
      if (load_row_i[13] == 1'b1) begin
        distances_bank1[load_row_i[5:0]] <= load_entry_i;
      end
    end
  end

  // Stage grant.
  wire winner        = edge_request_i ? 1'b0 : 1'b1;
  wire grant_valid_d = |{distance_request_i, edge_request_i};

  always @(posedge clk) begin
    grant_valid_q <= grant_valid_d;
    if (grant_valid_d) begin
      grant_grant_q <= {winner == 1'b1, winner == 1'b0};
      grant_tag_q   <= edge_tag_i;
      grant_from_q  <= winner ? distance_from_i : edge_from_i;
      grant_to_q    <= winner ? distance_to_i : edge_to_i;
    end
    if (rst) begin
      grant_valid_q <= 1'b0;
    end
  end

  // Stage order.
  wire upward = grant_from_q < grant_to_q;

  always @(posedge clk) begin
    order_valid_q <= grant_valid_q;
    if (grant_valid_q) begin
      order_grant_q <= grant_grant_q;
      order_tag_q   <= grant_tag_q;
      order_high_q  <= upward ? grant_to_q : grant_from_q;
      order_low_q   <= upward ? grant_from_q : grant_to_q;
    end
    if (rst) begin
      order_valid_q <= 1'b0;
    end
  end

  // Stage square.
  always @(posedge clk) begin
    square_valid_q <= order_valid_q;
    if (order_valid_q) begin
      square_grant_q   <= order_grant_q;
      square_tag_q     <= order_tag_q;
      square_product_q <= order_high_q * order_high_q;
      square_rest_q    <= {2'd0, order_high_q} + ({2'd0, order_low_q} << 1);
    end
    if (rst) begin
      square_valid_q <= 1'b0;
    end
  end

  // Stage address.
  wire [14:0] address_row_sum = {1'b0, square_product_q} + {6'd0, square_rest_q};

  always @(posedge clk) begin
    address_valid_q <= square_valid_q;
    if (square_valid_q) begin
      address_grant_q <= square_grant_q;
      address_tag_q   <= square_tag_q;
      address_row_q   <= address_row_sum[14:1];
    end
    if (rst) begin
      address_valid_q <= 1'b0;
    end
  end

  // Stage read.
  always @(posedge clk) begin
    read_valid_q <= address_valid_q;
    if (address_valid_q) begin
      read_grant_q <= address_grant_q;
      read_tag_q   <= address_tag_q;
      if (address_row_q[13] == 1'b0) begin
        read_entry0_q <= distances_bank0[address_row_q[12:0]];
      end
      if (address_row_q[13] == 1'b1) begin
        read_entry1_q <= distances_bank1[address_row_q[5:0]];
      end
      read_bank_q <= address_row_q[13];
    end
    if (rst) begin
      read_valid_q <= 1'b0;
    end
  end

  // Stage hold.
  always @(posedge clk) begin
    hold_valid_q <= read_valid_q;
    if (read_valid_q) begin
      hold_grant_q     <= read_grant_q;
      hold_tag_q       <= read_tag_q;
      hold_bank_q      <= read_bank_q;
      hold_entries_0_q <= read_entry0_q;
      hold_entries_1_q <= read_entry1_q;
    end
    if (rst) begin
      hold_valid_q <= 1'b0;
    end
  end

  // Stage answer.
  always @(posedge clk) begin
    answer_valid_q <= hold_valid_q;
    if (hold_valid_q) begin
      answer_tag_q      <= hold_tag_q;
      answer_distance_q <= hold_bank_q ? hold_entries_1_q : hold_entries_0_q;
    end
    if (rst) begin
      answer_valid_q <= 1'b0;
    end
  end

  wire [1:0] granted = hold_valid_q ? hold_grant_q : 2'd0;

  always @(posedge clk) begin
    edge_answered_q <= granted[0];
    if (rst) begin
      edge_answered_q <= 1'b0;
    end
  end

  assign edge_answered_o     = edge_answered_q;
  assign edge_answered_tag_o = answer_tag_q;
  assign distance_granted_o  = granted[1];
  assign distance_o          = answer_distance_q;

  // Bits that nothing needs.
  wire unused_bits = &{1'b0, address_row_sum[0], answer_valid_q};

endmodule

`default_nettype wire
`ifdef VERILATOR
/* verilator lint_restore */
`endif
