// Each city's further neighbours, a page at a time, for one request a cycle.
//
// Generated from a netlist.

`ifdef VERILATOR
/* verilator lint_save */
/* verilator lint_off TIMESCALEMOD */
`else
`timescale 1ns / 1ps
`endif
`default_nettype none

module paco_pages_of_1 (
    input  wire        clk,
    input  wire        rst,             // synchronous, active high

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

  // The lanes' requests, an element for each.
    // A page is wanted.
    input  wire        page_request_i,
    // The city that the ant stands at.
    input  wire  [6:0] page_city_i,
    // The page's number among those of that city.
    input  wire  [3:0] page_number_i,

    // A bit for each lane: its request of four cycles ago was served.
    output wire        page_granted_o,
    // The cities on that page.
    output wire [55:0] page_o           // 8 x 7 bits, element 0 lowest
);

  reg [6:0] pages_entries_0_q;
  reg [6:0] pages_entries_1_q;
  reg [6:0] pages_entries_2_q;
  reg [6:0] pages_entries_3_q;
  reg [6:0] pages_entries_4_q;
  reg [6:0] pages_entries_5_q;
  reg [6:0] pages_entries_6_q;
  reg       granted_q;
  reg [6:0] page_0_q;
  reg [6:0] page_1_q;
  reg [6:0] page_2_q;
  reg [6:0] page_3_q;
  reg [6:0] page_4_q;
  reg [6:0] page_5_q;
  reg [6:0] page_6_q;
  reg [6:0] page_7_q;

  // Registers of stage grant.
  reg       grant_valid_q;
  reg       grant_grant_q;
  reg [6:0] grant_city_q;
  reg [3:0] grant_number_q;

  // Registers of stage address.
  reg        address_valid_q;
  reg [10:0] address_row_q;
  reg        address_grant_q;

  // Registers of stage read.
  reg       read_valid_q;
  reg [6:0] read_page_0_q;
  reg [6:0] read_page_1_q;
  reg [6:0] read_page_2_q;
  reg [6:0] read_page_3_q;
  reg [6:0] read_page_4_q;
  reg [6:0] read_page_5_q;
  reg [6:0] read_page_6_q;
  reg [6:0] read_page_7_q;
  reg       read_grant_q;

  (* no_rw_check *)
  reg [55:0] pages [0:2047];

  wire pages_entries_enable = load_valid_i && (load_table_i == 3'd3);

  always @(posedge clk) begin
    if (pages_entries_enable) begin
      pages_entries_0_q <= pages_entries_1_q;
      pages_entries_1_q <= pages_entries_2_q;
      pages_entries_2_q <= pages_entries_3_q;
      pages_entries_3_q <= pages_entries_4_q;
      pages_entries_4_q <= pages_entries_5_q;
      pages_entries_5_q <= pages_entries_6_q;
      pages_entries_6_q <= load_entry_i[6:0];
    end
    if (pages_entries_enable && load_last_i) begin
      pages[load_row_i[10:0]] <=
      {load_entry_i[6:0], pages_entries_6_q, pages_entries_5_q, pages_entries_4_q,
       pages_entries_3_q, pages_entries_2_q, pages_entries_1_q, pages_entries_0_q};
    end
  end

  // Stage grant.
  always @(posedge clk) begin
    grant_valid_q <= page_request_i;
    if (page_request_i) begin
      grant_grant_q  <= 1'b1;
      grant_city_q   <= page_city_i;
      grant_number_q <= page_number_i;
    end
    if (rst) begin
      grant_valid_q <= 1'b0;
    end
  end

  // Stage address.
  always @(posedge clk) begin
    address_valid_q <= grant_valid_q;
    if (grant_valid_q) begin
      address_row_q   <= ({4'd0, grant_city_q} << 4) + {7'd0, grant_number_q};
      address_grant_q <= grant_grant_q;
    end
    if (rst) begin
      address_valid_q <= 1'b0;
    end
  end

  // Stage read.
  always @(posedge clk) begin
    read_valid_q <= address_valid_q;
    if (address_valid_q) begin
      {read_page_7_q, read_page_6_q, read_page_5_q, read_page_4_q, read_page_3_q, read_page_2_q,
       read_page_1_q, read_page_0_q} <=
      pages[address_row_q];
      read_grant_q <= address_grant_q;
    end
    if (rst) begin
      read_valid_q <= 1'b0;
    end
  end

  always @(posedge clk) begin
    granted_q <= read_valid_q ? read_grant_q : 1'b0;
    if (read_valid_q) begin
      page_0_q <= read_page_0_q;
      page_1_q <= read_page_1_q;
      page_2_q <= read_page_2_q;
      page_3_q <= read_page_3_q;
      page_4_q <= read_page_4_q;
      page_5_q <= read_page_5_q;
      page_6_q <= read_page_6_q;
      page_7_q <= read_page_7_q;
    end
    if (rst) begin
      granted_q <= 1'b0;
    end
  end

  assign page_granted_o = granted_q;
  assign page_o         = {page_7_q, page_6_q, page_5_q, page_4_q, page_3_q, page_2_q, page_1_q,
                           page_0_q};

  // Bits that nothing needs.
  wire unused_bits = &{1'b0, load_row_i[13:11], load_entry_i[15:7]};

endmodule

`default_nettype wire
`ifdef VERILATOR
/* verilator lint_restore */
`endif
