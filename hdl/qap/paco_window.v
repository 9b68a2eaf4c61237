// Points at one entry of a table, and sends what the host writes there to every copy.
//
// Generated from a netlist.

`ifdef VERILATOR
/* verilator lint_save */
/* verilator lint_off TIMESCALEMOD */
`else
`timescale 1ns / 1ps
`endif
`default_nettype none

module paco_window (
    input  wire        clk,
    input  wire        rst,           // synchronous, active high

  // The host's access to a register.
    // The register's byte address.
    input  wire  [7:0] address_i,
    // The word to write; 0 for a read.
    input  wire [31:0] data_i,
    // The bus checks the request, and wants `read_data` in the next cycle.
    input  wire        checking_i,
    // A write takes effect.
    input  wire        writing_i,
    // A read or a write takes effect.
    input  wire        accessing_i,

    // A run is under way.
    input  wire        busy_i,
    // The window is inside its table, and the word on the bus fits an entry.
    output wire        writable_o,
    // The window is inside the one table that can be read.
    output wire        readable_o,
    // The row that the window is at.
    output wire [14:0] row_o,

  // The entry that was written, for every copy of its table.
    // The host has written an entry.
    output wire        load_valid_o,
    // The table's number.
    output wire  [1:0] load_table_o,
    // The entry's row.
    output wire [14:0] load_row_o,
    // The entry's value.
    output wire [15:0] load_entry_o,
    // The entry is the last of its row.
    output wire        load_last_o,

    // The register that the host reads, if it is one of this module; otherwise 0.
    output wire [31:0] read_data_o
);

  localparam [7:0] AT_TABLE_DATA = 8'd184;
  localparam [7:0] AT_TABLE      = 8'd176;
  localparam [7:0] AT_TABLE_ROW  = 8'd180;

  reg  [1:0] table_q;
  reg [14:0] row_q;
  reg        column_q;
  // The row is one of the table's.
  reg        inside_q;
  // The column is the last of its row.
  reg        last_q;
  // The bits that an entry of the table lacks.
  reg [31:0] excess_q;
  reg [31:0] read_data_q;

  // Registers of stage load.
  reg        load_valid_q;
  reg  [1:0] load_table_q;
  reg [14:0] load_row_q;
  reg [15:0] load_entry_q;
  reg        load_last_q;

  wire [3:0] last_bits = 4'd0;

  always @(posedge clk) begin
    if (!busy_i) begin
      inside_q <= row_q <
                  (table_q[1] ? (table_q[0] ? 15'd0 : 15'h4000) : table_q[0] ? 15'h4000 : 15'd512);
      last_q   <= column_q == last_bits[table_q];
      excess_q <= table_q[1] ? (table_q[0] ? 32'd0 : 32'hffff0000) :
                  table_q[0] ? 32'hffff0000 :
                  32'hffffff80;
    end
    if (rst) begin
      inside_q <= 1'b1;
      last_q   <= 1'b1;
      excess_q <= 32'd0;
    end
  end

  // Stage load.
  wire at_data = address_i == AT_TABLE_DATA;

  always @(posedge clk) begin
    load_valid_q <= writing_i && at_data;
    if (rst) begin
      load_valid_q <= 1'b0;
    end
  end

  always @(posedge clk) begin
    if (accessing_i) begin
      if (at_data) begin
        column_q <= last_q ? 1'b0 : (column_q + 1'b1);
        row_q    <= row_q + {14'd0, last_q};
      end
      load_table_q <= table_q;
      load_row_q   <= row_q;
      load_entry_q <= data_i[15:0];
      load_last_q  <= last_q;
    end
    if (writing_i) begin
      if (address_i == AT_TABLE) begin
        row_q <= 15'd0;
      end
      if ((address_i == AT_TABLE) || (address_i == AT_TABLE_ROW)) begin
        column_q <= 1'b0;
      end
    end

    // The host's access.
    if (writing_i) begin
      case (address_i)
        AT_TABLE: begin
          table_q <= data_i[1:0];
        end
        AT_TABLE_ROW: begin
          row_q <= data_i[14:0];
        end
        default: ;
      endcase
    end
    if (checking_i) begin
      read_data_q <= 32'd0;
      case (address_i)
        AT_TABLE: begin
          read_data_q <= {30'd0, table_q};
        end
        AT_TABLE_ROW: begin
          read_data_q <= {17'd0, row_q};
        end
        default: ;
      endcase
    end
    if (rst) begin
      table_q  <= 2'd0;
      row_q    <= 15'd0;
      column_q <= 1'b0;
    end
  end

  assign writable_o   = inside_q && ((data_i & excess_q) == 32'd0);
  assign readable_o   = inside_q && (table_q == 2'd0);
  assign row_o        = row_q;
  assign load_valid_o = load_valid_q;
  assign load_table_o = load_table_q;
  assign load_row_o   = load_row_q;
  assign load_entry_o = load_entry_q;
  assign load_last_o  = load_last_q;
  assign read_data_o  = read_data_q;

endmodule

`default_nettype wire
`ifdef VERILATOR
/* verilator lint_restore */
`endif
