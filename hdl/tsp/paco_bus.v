// Takes one request at a time, refuses what the register map does not allow, and responds.
//
// Generated from a netlist.

`ifdef VERILATOR
/* verilator lint_save */
/* verilator lint_off TIMESCALEMOD */
`else
`timescale 1ns / 1ps
`endif
`default_nettype none

module paco_bus (
    input  wire        clk,
    input  wire        rst,            // synchronous, active high

  // The register bus.
    // A request is offered. It is taken in a cycle with `req_ready`.
    input  wire        req_valid_i,
    // The request is a write, not a read.
    input  wire        req_write_i,
    // The register's byte address.
    input  wire  [7:0] req_address_i,
    // The word to write.
    input  wire [31:0] req_data_i,
    // The host takes the response in this cycle.
    input  wire        rsp_ready_i,

    // A run is under way, so nothing may be set.
    input  wire        busy_i,
    // The table window is inside its table, and the word fits an entry.
    input  wire        writable_i,
    // The table window is inside the one table that can be read.
    input  wire        readable_i,
    // The addressed register, in the cycle after `checking`.
    input  wire [31:0] read_data_i,

  // The register bus.
    // The engine can take a request.
    output wire        req_ready_o,
    // A response is offered, until `rsp_ready`.
    output wire        rsp_valid_o,
    // The word that was read; 0 after a write or an error.
    output wire [31:0] rsp_data_o,
    // The request was refused, and changed nothing.
    output wire        rsp_error_o,

  // The request that is being worked on.
    // The register's byte address.
    output wire  [7:0] address_o,
    // The word to write; 0 for a read.
    output wire [31:0] data_o,
    // The bus checks the request, and wants `read_data` in the next cycle.
    output wire        checking_o,
    // A write takes effect.
    output wire        writing_o,
    // A read or a write takes effect.
    output wire        accessing_o
);

  localparam [1:0] ACCEPT                = 2'd0;
  localparam [1:0] CHECK                 = 2'd1;
  localparam [1:0] ANSWER                = 2'd2;
  localparam [1:0] RESPOND               = 2'd3;
  localparam [7:0] AT_MAGIC              = 8'd0;
  localparam [7:0] AT_BUILD_ID           = 8'd4;
  localparam [7:0] AT_DESCRIPTION_A_LOW  = 8'd8;
  localparam [7:0] AT_DESCRIPTION_A_HIGH = 8'd12;
  localparam [7:0] AT_DESCRIPTION_B_LOW  = 8'd16;
  localparam [7:0] AT_DESCRIPTION_B_HIGH = 8'd20;
  localparam [7:0] AT_COMMAND            = 8'd24;
  localparam [7:0] AT_STATUS             = 8'd28;
  localparam [7:0] AT_SIZE               = 8'd32;
  localparam [7:0] AT_ANTS               = 8'd36;
  localparam [7:0] AT_SEED_LOW           = 8'd40;
  localparam [7:0] AT_SEED_HIGH          = 8'd44;
  localparam [7:0] AT_Q0                 = 8'd48;
  localparam [7:0] AT_RESTART            = 8'd52;
  localparam [7:0] AT_DIRECTED           = 8'd56;
  localparam [7:0] AT_ITERATION_LIMIT    = 8'd60;
  localparam [7:0] AT_CYCLE_LIMIT_LOW    = 8'd64;
  localparam [7:0] AT_CYCLE_LIMIT_HIGH   = 8'd68;
  localparam [7:0] AT_TARGET_LOW         = 8'd72;
  localparam [7:0] AT_TARGET_HIGH        = 8'd76;
  localparam [7:0] AT_STAGNATION_LIMIT   = 8'd80;
  localparam [7:0] AT_ITERATION          = 8'd84;
  localparam [7:0] AT_STAGNATION         = 8'd88;
  localparam [7:0] AT_SIGNATURE          = 8'd92;
  localparam [7:0] AT_OLDEST             = 8'd96;
  localparam [7:0] AT_STALE              = 8'd100;
  localparam [7:0] AT_RECORD_LOW         = 8'd104;
  localparam [7:0] AT_RECORD_HIGH        = 8'd108;
  localparam [7:0] AT_PRESENT            = 8'd112;
  localparam [7:0] AT_PLACE              = 8'd116;
  localparam [7:0] AT_COST_LOW           = 8'd120;
  localparam [7:0] AT_COST_HIGH          = 8'd124;
  localparam [7:0] AT_BEST_COST_LOW      = 8'd128;
  localparam [7:0] AT_BEST_COST_HIGH     = 8'd132;
  localparam [7:0] AT_CYCLES_LOW         = 8'd136;
  localparam [7:0] AT_CYCLES_HIGH        = 8'd140;
  localparam [7:0] AT_ACTIVITY_0_LOW     = 8'd144;
  localparam [7:0] AT_ACTIVITY_0_HIGH    = 8'd148;
  localparam [7:0] AT_ACTIVITY_1_LOW     = 8'd152;
  localparam [7:0] AT_ACTIVITY_1_HIGH    = 8'd156;
  localparam [7:0] AT_ACTIVITY_2_LOW     = 8'd160;
  localparam [7:0] AT_ACTIVITY_2_HIGH    = 8'd164;
  localparam [7:0] AT_ACTIVITY_3_LOW     = 8'd168;
  localparam [7:0] AT_ACTIVITY_3_HIGH    = 8'd172;
  localparam [7:0] AT_TABLE              = 8'd176;
  localparam [7:0] AT_TABLE_ROW          = 8'd180;
  localparam [7:0] AT_TABLE_DATA         = 8'd184;

  reg  [1:0] state_q;
  reg  [7:0] address_q;
  reg [31:0] data_q;
  reg        write_q;
  // The register map does not allow the request.
  reg        refused_q;
  reg        checking_q;
  // The request takes effect, unless it is refused.
  reg        answering_q;
  reg [31:0] response_q;

  wire refused_condition  = data_q[31:2] != 30'd0;
  wire refused_condition2 = data_q[31:16] != 16'd0;
  wire refused_d          = write_q && busy_i;
  wire refused_d2         = write_q && (busy_i || ((data_q[0] > 1'b0) || (data_q[31:1] != 31'd0)));
  wire refused_d3         = write_q && (busy_i || refused_condition2);
  wire refused_d4         = write_q && (busy_i || (data_q[31:23] != 9'd0));

  always @(posedge clk) begin
    case (state_q)
      ACCEPT: begin
        if (req_valid_i) begin
          address_q  <= req_address_i;
          data_q     <= req_write_i ? req_data_i : 32'd0;
          write_q    <= req_write_i;
          checking_q <= 1'b1;
          state_q    <= CHECK;
        end
      end
      CHECK: begin
        refused_q <= 1'b1;
        case (address_q)
          AT_MAGIC: begin
            refused_q <= write_q;
          end
          AT_BUILD_ID: begin
            refused_q <= write_q;
          end
          AT_DESCRIPTION_A_LOW: begin
            refused_q <= write_q;
          end
          AT_DESCRIPTION_A_HIGH: begin
            refused_q <= write_q;
          end
          AT_DESCRIPTION_B_LOW: begin
            refused_q <= write_q;
          end
          AT_DESCRIPTION_B_HIGH: begin
            refused_q <= write_q;
          end
          AT_COMMAND: begin
            refused_q <= !write_q || ((data_q[1:0] < 2'd1) || refused_condition) ||
                         (busy_i && (data_q == 32'd1));
          end
          AT_STATUS: begin
            refused_q <= write_q;
          end
          AT_SIZE: begin
            refused_q <= write_q &&
                         (busy_i ||
                          ((data_q[7:0] < 8'd1) || (data_q[7:0] > 8'd128) ||
                           (data_q[31:8] != 24'd0)));
          end
          AT_ANTS: begin
            refused_q <= write_q && (busy_i || ((data_q[15:0] < 16'd1) || refused_condition2));
          end
          AT_SEED_LOW: begin
            refused_q <= refused_d;
          end
          AT_SEED_HIGH: begin
            refused_q <= refused_d;
          end
          AT_Q0: begin
            refused_q <= refused_d2;
          end
          AT_RESTART: begin
            refused_q <= refused_d3;
          end
          AT_DIRECTED: begin
            refused_q <= refused_d2;
          end
          AT_ITERATION_LIMIT: begin
            refused_q <= refused_d;
          end
          AT_CYCLE_LIMIT_LOW: begin
            refused_q <= refused_d;
          end
          AT_CYCLE_LIMIT_HIGH: begin
            refused_q <= refused_d3;
          end
          AT_TARGET_LOW: begin
            refused_q <= write_q && (busy_i || (data_q[31:24] != 8'd0));
          end
          AT_TARGET_HIGH: begin
            refused_q <= refused_d2;
          end
          AT_STAGNATION_LIMIT: begin
            refused_q <= refused_d;
          end
          AT_ITERATION: begin
            refused_q <= refused_d;
          end
          AT_STAGNATION: begin
            refused_q <= refused_d;
          end
          AT_SIGNATURE: begin
            refused_q <= refused_d;
          end
          AT_OLDEST: begin
            refused_q <= refused_d2;
          end
          AT_STALE: begin
            refused_q <= write_q &&
                         (busy_i || ((data_q[16:0] > 17'h10000) || (data_q[31:17] != 15'd0)));
          end
          AT_RECORD_LOW: begin
            refused_q <= refused_d4;
          end
          AT_RECORD_HIGH: begin
            refused_q <= refused_d2;
          end
          AT_PRESENT: begin
            refused_q <= write_q && (busy_i || (data_q[31:5] != 27'd0));
          end
          AT_PLACE: begin
            refused_q <= write_q && (busy_i || refused_condition);
          end
          AT_COST_LOW: begin
            refused_q <= refused_d4;
          end
          AT_COST_HIGH: begin
            refused_q <= refused_d2;
          end
          AT_BEST_COST_LOW: begin
            refused_q <= write_q;
          end
          AT_BEST_COST_HIGH: begin
            refused_q <= write_q;
          end
          AT_CYCLES_LOW: begin
            refused_q <= write_q;
          end
          AT_CYCLES_HIGH: begin
            refused_q <= write_q;
          end
          AT_ACTIVITY_0_LOW: begin
            refused_q <= write_q;
          end
          AT_ACTIVITY_0_HIGH: begin
            refused_q <= write_q;
          end
          AT_ACTIVITY_1_LOW: begin
            refused_q <= write_q;
          end
          AT_ACTIVITY_1_HIGH: begin
            refused_q <= write_q;
          end
          AT_ACTIVITY_2_LOW: begin
            refused_q <= write_q;
          end
          AT_ACTIVITY_2_HIGH: begin
            refused_q <= write_q;
          end
          AT_ACTIVITY_3_LOW: begin
            refused_q <= write_q;
          end
          AT_ACTIVITY_3_HIGH: begin
            refused_q <= write_q;
          end
          AT_TABLE: begin
            refused_q <= write_q && (busy_i || ((data_q[2:0] > 3'd4) || (data_q[31:3] != 29'd0)));
          end
          AT_TABLE_ROW: begin
            refused_q <= write_q &&
                         (busy_i || ((data_q[13:0] > 14'h203f) || (data_q[31:14] != 18'd0)));
          end
          AT_TABLE_DATA: begin
            refused_q <= busy_i || !(write_q ? writable_i : readable_i);
          end
          default: ;
        endcase
        checking_q  <= 1'b0;
        answering_q <= 1'b1;
        state_q     <= ANSWER;
      end
      ANSWER: begin
        response_q  <= (refused_q || write_q) ? 32'd0 : read_data_i;
        answering_q <= 1'b0;
        state_q     <= RESPOND;
      end
      RESPOND: begin
        if (rsp_ready_i) begin
          state_q <= ACCEPT;
        end
      end
      default: ;
    endcase
    if (rst) begin
      state_q     <= 2'd0;
      address_q   <= 8'd0;
      data_q      <= 32'd0;
      write_q     <= 1'b0;
      refused_q   <= 1'b0;
      checking_q  <= 1'b0;
      answering_q <= 1'b0;
      response_q  <= 32'd0;
    end
  end

  wire accessing = answering_q && !refused_q;

  assign req_ready_o = state_q == ACCEPT;
  assign rsp_valid_o = state_q == RESPOND;
  assign rsp_data_o  = response_q;
  assign rsp_error_o = refused_q;
  assign address_o   = address_q;
  assign data_o      = data_q;
  assign checking_o  = checking_q;
  assign writing_o   = accessing && write_q;
  assign accessing_o = accessing;

endmodule

`default_nettype wire
`ifdef VERILATOR
/* verilator lint_restore */
`endif
