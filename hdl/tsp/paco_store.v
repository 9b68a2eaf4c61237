// Holds the population's solutions, copies the winner among them, and publishes members.
//
// Generated from a netlist.

`ifdef VERILATOR
/* verilator lint_save */
/* verilator lint_off TIMESCALEMOD */
`else
`timescale 1ns / 1ps
`endif
`default_nettype none

module paco_store (
    input  wire        clk,
    input  wire        rst,                // synchronous, active high

  // The host's access to a register.
    // The register's byte address.
    input  wire  [7:0] address_i,
    // The bus checks the request, and wants `read_data` in the next cycle.
    input  wire        checking_i,

    // A run is under way. In between, the host has the RAM.
    input  wire        busy_i,
    // The items of a solution.
    input  wire  [7:0] size_i,
    // The row that the host's window is at.
    input  wire [13:0] window_row_i,

  // The host's writes to the tables.
    // The host has written an entry.
    input  wire        load_valid_i,
    // The table's number.
    input  wire  [2:0] load_table_i,
    // The entry's row.
    input  wire [13:0] load_row_i,
    // The entry's value.
    input  wire [15:0] load_entry_i,

  // The solution that becomes the pending winner.
    // An item has come.
    input  wire        winner_write_i,
    // The item's position.
    input  wire  [6:0] winner_position_i,
    // The city or location at that position.
    input  wire  [6:0] winner_item_i,

  // The population's orders.
    // A pulse: the pending winner is to be copied.
    input  wire        copy_i,
    // The place that it is copied to.
    input  wire  [1:0] copy_place_i,
    // A pulse for each member that has changed.
    input  wire  [1:0] changed_i,
    // A bit for each member that exists.
    input  wire  [1:0] present_i,

    // A pulse: the members that have changed are to be sent.
    input  wire        publish_i,
    // The bank that they go into.
    input  wire        publish_bank_i,

  // The member that is being published.
    // An item is sent.
    output wire        member_valid_o,
    // The item is the member's first.
    output wire        member_first_o,
    // The member exists. A vacant one is sent as 0, 1, 2, ...
    output wire        member_present_o,
    // The member's number.
    output wire        member_number_o,
    // The bank that the member goes into.
    output wire        member_bank_o,
    // The item's position in the solution.
    output wire  [6:0] member_position_o,
    // The city or location at that position.
    output wire  [6:0] member_item_o,

    // A pulse: the winner is copied.
    output wire        copied_o,
    // A pulse: every changed member is sent.
    output wire        published_o,
    // The register that the host reads, if it is one of this module; otherwise 0.
    output wire [31:0] read_data_o
);

  localparam [2:0] IDLE          = 3'd0;
  localparam [2:0] COPY          = 3'd1;
  localparam [2:0] FINISH        = 3'd2;
  localparam [2:0] CHOOSE        = 3'd3;
  localparam [2:0] SEND          = 3'd4;
  localparam [2:0] REST          = 3'd5;
  localparam [7:0] AT_TABLE_DATA = 8'd184;

  reg  [2:0] state_q;
  reg  [1:0] place_q;
  reg  [6:0] position_q;
  // The member's items still to send, less one.
  reg  [8:0] left_q;
  reg        first_q;
  // A bit for each member that this bank lacks.
  reg  [1:0] bank0_stale_q;
  // A bit for each member that this bank lacks.
  reg  [1:0] bank1_stale_q;
  reg  [6:0] item_q;
  reg  [6:0] item_position_q;
  // The item that was just read is to be copied.
  reg        copying_q;
  reg        copied_q;
  reg        published_q;
  reg [31:0] read_data_q;

  // Registers of stage write.
  reg       write_valid_q;
  reg [8:0] write_row_q;
  reg [6:0] write_word_q;

  // Registers of stage member.
  reg       member_valid_q;
  reg       member_first_q;
  reg       member_present_q;
  reg       member_number_q;
  reg       member_bank_q;
  reg [6:0] member_position_q;
  reg [6:0] member_item_q;

  (* no_rw_check *)
  reg [6:0] solutions [0:511];

  wire       working                = state_q != IDLE;
  wire [8:0] solutions_read_address = busy_i ? {place_q, position_q} : window_row_i[8:0];

  always @(posedge clk) begin
    if (working || !busy_i) begin
      item_q          <= solutions[solutions_read_address];
      item_position_q <= position_q;
    end
    copying_q <= state_q == COPY;
    if (rst) begin
      copying_q <= 1'b0;
    end
  end

  // Stage write.
  wire write_row_enable = load_valid_i && (load_table_i == 3'd0);

  always @(posedge clk) begin
    write_valid_q <= write_row_enable || winner_write_i || copying_q;
    if (write_row_enable) begin
      write_row_q  <= load_row_i[8:0];
      write_word_q <= load_entry_i[6:0];
    end
    if (winner_write_i) begin
      write_row_q  <= {2'd2, winner_position_i};
      write_word_q <= winner_item_i;
    end
    if (copying_q) begin
      write_row_q  <= {copy_place_i, item_position_q};
      write_word_q <= item_q;
    end
    if (rst) begin
      write_valid_q <= 1'b0;
    end
  end

  wire [7:0] next_position      = {1'b0, position_q} + 8'd1;
  wire       wraps              = next_position == size_i;
  wire [1:0] bank0_stale_merged = changed_i | (busy_i ? 2'd0 : 2'd3);
  wire [6:0] position_d         = wraps ? 7'd0 : next_position[6:0];
  wire [1:0] due                = publish_bank_i ? bank1_stale_q : bank0_stale_q;
  wire       member             = due[0] ? 1'b0 : 1'b1;
  wire [1:0] still_due          = due & ~{member == 1'b1, member == 1'b0};

  always @(posedge clk) begin
    if (write_valid_q) begin
      solutions[write_row_q] <= write_word_q;
    end
    copied_q <= state_q == FINISH;
    case (state_q)
      IDLE: begin
        published_q <= 1'b0;
        position_q  <= 7'd0;
        place_q     <= 2'd2;
        if (copy_i) begin
          state_q <= COPY;
        end
        if (publish_i) begin
          state_q <= CHOOSE;
        end
        bank0_stale_q <= bank0_stale_q | bank0_stale_merged;
        bank1_stale_q <= bank1_stale_q | bank0_stale_merged;
      end
      COPY: begin
        position_q <= position_d;
        if (wraps) begin
          state_q <= FINISH;
        end
      end
      FINISH: begin
        state_q <= IDLE;
      end
      CHOOSE: begin
        if (publish_bank_i) begin
          bank1_stale_q <= still_due;
        end else begin
          bank0_stale_q <= still_due;
        end
        place_q     <= {1'b0, member};
        position_q  <= 7'd0;
        left_q      <= {1'b0, size_i} + 9'd1;
        first_q     <= 1'b1;
        published_q <= due == 2'd0;
        state_q     <= (due == 2'd0) ? IDLE : SEND;
      end
      SEND: begin
        state_q <= REST;
      end
      REST: begin
        position_q <= position_d;
        first_q    <= 1'b0;
        left_q     <= left_q - 9'd1;
        state_q    <= (left_q == 9'd0) ? CHOOSE : SEND;
      end
      default: ;
    endcase
    if (rst) begin
      state_q       <= 3'd0;
      place_q       <= 2'd0;
      position_q    <= 7'd0;
      bank0_stale_q <= 2'd0;
      bank1_stale_q <= 2'd0;
      copied_q      <= 1'b0;
      published_q   <= 1'b0;
    end
  end

  // Stage member.
  wire present = present_i[place_q[0]];

  always @(posedge clk) begin
    member_valid_q <= state_q == REST;
    if (state_q == REST) begin
      member_first_q    <= first_q;
      member_present_q  <= present;
      member_number_q   <= place_q[0];
      member_bank_q     <= publish_bank_i;
      member_position_q <= position_q;
      member_item_q     <= present ? item_q : position_q;
    end
    if (rst) begin
      member_valid_q <= 1'b0;
    end
  end

  // The host's access.
  always @(posedge clk) begin
    if (checking_i) begin
      read_data_q <= 32'd0;
      case (address_i)
        AT_TABLE_DATA: begin
          read_data_q <= {25'd0, item_q};
        end
        default: ;
      endcase
    end
  end

  assign member_valid_o    = member_valid_q;
  assign member_first_o    = member_first_q;
  assign member_present_o  = member_present_q;
  assign member_number_o   = member_number_q;
  assign member_bank_o     = member_bank_q;
  assign member_position_o = member_position_q;
  assign member_item_o     = member_item_q;
  assign copied_o          = copied_q;
  assign published_o       = published_q;
  assign read_data_o       = read_data_q;

  // Bits that nothing needs.
  wire unused_bits = &{1'b0, window_row_i[13:9], load_row_i[13:9], load_entry_i[15:7]};

endmodule

`default_nettype wire
`ifdef VERILATOR
/* verilator lint_restore */
`endif
