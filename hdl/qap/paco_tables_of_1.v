// Passes the host's matrices and the published members on to the lanes.
//
// Generated from a netlist.

`ifdef VERILATOR
/* verilator lint_save */
/* verilator lint_off TIMESCALEMOD */
`else
`timescale 1ns / 1ps
`endif
`default_nettype none

module paco_tables_of_1 (
    input  wire        clk,
    input  wire        rst,                 // synchronous, active high

  // The host's writes to the tables.
    // The host has written an entry.
    input  wire        load_valid_i,
    // The table's number.
    input  wire  [1:0] load_table_i,
    // The entry's row.
    input  wire [14:0] load_row_i,
    // The entry's value.
    input  wire [15:0] load_entry_i,

  // The member that is being published.
    // An item is sent.
    input  wire        member_valid_i,
    // The member exists. A vacant one is sent as 0, 1, 2, ...
    input  wire        member_present_i,
    // The member's number.
    input  wire        member_number_i,
    // The bank that the member goes into.
    input  wire        member_bank_i,
    // The item's position in the solution.
    input  wire  [6:0] member_position_i,
    // The city or location at that position.
    input  wire  [6:0] member_item_i,

  // The host's writes to the flows.
    // A row is written.
    output wire        flows_enable_o,
    // The row's number.
    output wire [13:0] flows_row_o,
    // The row's new content.
    output wire [15:0] flows_word_o,

  // The host's writes to the distances.
    // A row is written.
    output wire        distances_enable_o,
    // The row's number.
    output wire [13:0] distances_row_o,
    // The row's new content.
    output wire [15:0] distances_word_o,

  // A member's location for a facility, below a bit that says that the member exists.
    // A row is written.
    output wire        guide_enable_o,
    // The row's number.
    output wire  [8:0] guide_row_o,
    // The row's new content.
    output wire  [7:0] guide_word_o
);

  // Registers of stage flows.
  reg        flows_valid_q;
  reg [13:0] flows_row_q;
  reg [15:0] flows_word_q;

  // Registers of stage distances.
  reg        distances_valid_q;
  reg [13:0] distances_row_q;
  reg [15:0] distances_word_q;

  // Registers of stage guide.
  reg       guide_valid_q;
  reg [8:0] guide_row_q;
  reg [7:0] guide_word_q;

  // Stage flows.
  wire flows_valid_d = load_valid_i && (load_table_i == 2'd1);

  always @(posedge clk) begin
    flows_valid_q <= flows_valid_d;
    if (flows_valid_d) begin
      flows_row_q  <= load_row_i[13:0];
      flows_word_q <= load_entry_i;
    end
    if (rst) begin
      flows_valid_q <= 1'b0;
    end
  end

  // Stage distances.
  wire distances_valid_d = load_valid_i && (load_table_i == 2'd2);

  always @(posedge clk) begin
    distances_valid_q <= distances_valid_d;
    if (distances_valid_d) begin
      distances_row_q  <= load_row_i[13:0];
      distances_word_q <= load_entry_i;
    end
    if (rst) begin
      distances_valid_q <= 1'b0;
    end
  end

  // Stage guide.
  always @(posedge clk) begin
    guide_valid_q <= member_valid_i;
    if (member_valid_i) begin
      guide_row_q  <= {member_number_i, member_bank_i, member_position_i};
      guide_word_q <= {member_present_i, member_item_i};
    end
    if (rst) begin
      guide_valid_q <= 1'b0;
    end
  end

  assign flows_enable_o     = flows_valid_q;
  assign flows_row_o        = flows_row_q;
  assign flows_word_o       = flows_word_q;
  assign distances_enable_o = distances_valid_q;
  assign distances_row_o    = distances_row_q;
  assign distances_word_o   = distances_word_q;
  assign guide_enable_o     = guide_valid_q;
  assign guide_row_o        = guide_row_q;
  assign guide_word_o       = guide_word_q;

  // Bits that nothing needs.
  wire unused_bits = &{1'b0, load_row_i[14]};

endmodule

`default_nettype wire
`ifdef VERILATOR
/* verilator lint_restore */
`endif
