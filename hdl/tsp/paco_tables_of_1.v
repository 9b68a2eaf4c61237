// The distances and the fallback's pages, and all that is written into the lanes' tables.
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

  // The parameters of the run.
    // The instance is asymmetric.
    input  wire        directed_i,

  // The host's writes to the tables.
    // The host has written an entry.
    input  wire        load_valid_i,
    // The table's number.
    input  wire  [2:0] load_table_i,
    // The entry's row.
    input  wire [13:0] load_row_i,
    // The entry's value.
    input  wire [15:0] load_entry_i,
    // The entry is the last of its row.
    input  wire        load_last_i,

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

  // The request for a distance.
    // The edge's length is wanted.
    input  wire        distance_request_i,
    // The city that the edge leaves.
    input  wire  [6:0] distance_from_i,
    // The city that the edge leads to.
    input  wire  [6:0] distance_to_i,

  // The request for a page of the fallback.
    // A page is wanted.
    input  wire        page_request_i,
    // The city that the ant stands at.
    input  wire  [6:0] page_city_i,
    // The page's number among those of that city.
    input  wire  [3:0] page_number_i,

    // The request for a distance of six cycles ago was served.
    output wire        distance_granted_o,
    // That distance, a cycle after its grant.
    output wire [15:0] distance_o,
    // The request for a page of four cycles ago was served.
    output wire        page_granted_o,
    // The cities on that page.
    output wire [55:0] page_o,              // 8 x 7 bits, element 0 lowest

  // The host's writes to the neighbour lists.
    // A row is written.
    output wire        neighbour_enable_o,
    // The row's number.
    output wire  [6:0] neighbour_row_o,
    // The row's new content.
    output wire [51:0] neighbour_word_o,    // 4 x 13 bits, element 0 lowest

  // A city's successor and predecessor in a member, by bank and city.
    // A row is written.
    output wire        link_enable_o,
    // The row's number.
    output wire  [7:0] link_row_o,
    // The row's new content.
    output wire [13:0] link_word_o,         // 2 x 7 bits, element 0 lowest

  // The published members.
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

  reg [12:0] neighbours_entries_0_q;
  reg [12:0] neighbours_entries_1_q;
  reg [12:0] neighbours_entries_2_q;

  wire        matrix_edge_answered;
  wire [10:0] matrix_edge_answered_tag;

  wire        publisher_edge_request;
  wire  [6:0] publisher_edge_from;
  wire  [6:0] publisher_edge_to;
  wire [10:0] publisher_edge_tag;

  wire neighbours_entries_enable = load_valid_i && (load_table_i == 3'd1);

  always @(posedge clk) begin
    if (neighbours_entries_enable) begin
      neighbours_entries_0_q <= neighbours_entries_1_q;
      neighbours_entries_1_q <= neighbours_entries_2_q;
      neighbours_entries_2_q <= load_entry_i[12:0];
    end
  end

  paco_distances_of_1 matrix (
      .clk                (clk),
      .rst                (rst),
      .load_valid_i       (load_valid_i),
      .load_table_i       (load_table_i),
      .load_row_i         (load_row_i),
      .load_entry_i       (load_entry_i),
      .edge_request_i     (publisher_edge_request),
      .edge_from_i        (publisher_edge_from),
      .edge_to_i          (publisher_edge_to),
      .edge_tag_i         (publisher_edge_tag),
      .distance_request_i (distance_request_i),
      .distance_from_i    (distance_from_i),
      .distance_to_i      (distance_to_i),
      .edge_answered_o    (matrix_edge_answered),
      .edge_answered_tag_o(matrix_edge_answered_tag),
      .distance_granted_o (distance_granted_o),
      .distance_o         (distance_o)
  );

  paco_pages_of_1 fallback (
      .clk           (clk),
      .rst           (rst),
      .load_valid_i  (load_valid_i),
      .load_table_i  (load_table_i),
      .load_row_i    (load_row_i),
      .load_entry_i  (load_entry_i),
      .load_last_i   (load_last_i),
      .page_request_i(page_request_i),
      .page_city_i   (page_city_i),
      .page_number_i (page_number_i),
      .page_granted_o(page_granted_o),
      .page_o        (page_o)
  );

  paco_publisher publisher (
      .clk             (clk),
      .rst             (rst),
      .load_valid_i    (load_valid_i),
      .load_table_i    (load_table_i),
      .load_row_i      (load_row_i),
      .load_entry_i    (load_entry_i),
      .member_valid_i  (member_valid_i),
      .member_first_i  (member_first_i),
      .member_present_i(member_present_i),
      .member_number_i (member_number_i),
      .member_bank_i   (member_bank_i),
      .member_item_i   (member_item_i),
      .directed_i      (directed_i),
      .answered_i      (matrix_edge_answered),
      .answered_tag_i  (matrix_edge_answered_tag),
      .distance_i      (distance_o),
      .edge_request_o  (publisher_edge_request),
      .edge_from_o     (publisher_edge_from),
      .edge_to_o       (publisher_edge_to),
      .edge_tag_o      (publisher_edge_tag),
      .link_enable_o   (link_enable_o),
      .link_row_o      (link_row_o),
      .link_word_o     (link_word_o),
      .link_member_o   (link_member_o),
      .length_enable_o (length_enable_o),
      .length_row_o    (length_row_o),
      .length_word_o   (length_word_o)
  );

  assign neighbour_enable_o = neighbours_entries_enable && load_last_i;
  assign neighbour_row_o    = load_row_i[6:0];
  assign neighbour_word_o   = {load_entry_i[12:0], neighbours_entries_2_q, neighbours_entries_1_q,
                               neighbours_entries_0_q};

endmodule

`default_nettype wire
`ifdef VERILATOR
/* verilator lint_restore */
`endif
