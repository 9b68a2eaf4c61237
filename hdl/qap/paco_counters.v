// Counts a run's cycles, and what the lanes did in them.
//
// Generated from a netlist.

`ifdef VERILATOR
/* verilator lint_save */
/* verilator lint_off TIMESCALEMOD */
`else
`timescale 1ns / 1ps
`endif
`default_nettype none

module paco_counters (
    input  wire        clk,
    input  wire        rst,          // synchronous, active high

  // The host's access to a register.
    // The register's byte address.
    input  wire  [7:0] address_i,
    // The bus checks the request, and wants `read_data` in the next cycle.
    input  wire        checking_i,

    // A run is under way.
    input  wire        busy_i,
    // A run starts, which clears the counters.
    input  wire        starting_i,
    // How many lanes do each kind of work.
    input  wire  [3:0] activity_i,
    // The cycles of the run so far.
    output wire [47:0] cycles_o,
    // The register that the host reads, if it is one of this module; otherwise 0.
    output wire [31:0] read_data_o
);

  localparam [7:0] AT_CYCLES_LOW      = 8'd136;
  localparam [7:0] AT_CYCLES_HIGH     = 8'd140;
  localparam [7:0] AT_ACTIVITY_0_LOW  = 8'd144;
  localparam [7:0] AT_ACTIVITY_0_HIGH = 8'd148;
  localparam [7:0] AT_ACTIVITY_1_LOW  = 8'd152;
  localparam [7:0] AT_ACTIVITY_1_HIGH = 8'd156;
  localparam [7:0] AT_ACTIVITY_2_LOW  = 8'd160;
  localparam [7:0] AT_ACTIVITY_2_HIGH = 8'd164;
  localparam [7:0] AT_ACTIVITY_3_LOW  = 8'd168;
  localparam [7:0] AT_ACTIVITY_3_HIGH = 8'd172;

  reg [47:0] cycles_q;
  reg [47:0] activities_0_q;
  reg [47:0] activities_1_q;
  reg [47:0] activities_2_q;
  reg [47:0] activities_3_q;
  reg  [3:0] activity_q;
  reg [31:0] read_data_q;

  always @(posedge clk) begin
    activity_q <= activity_i;
    if (busy_i) begin
      cycles_q       <= cycles_q + 48'd1;
      activities_0_q <= activities_0_q + {47'd0, activity_q[0]};
      activities_1_q <= activities_1_q + {47'd0, activity_q[1]};
      activities_2_q <= activities_2_q + {47'd0, activity_q[2]};
      activities_3_q <= activities_3_q + {47'd0, activity_q[3]};
    end
    if (starting_i) begin
      cycles_q       <= 48'd0;
      activities_0_q <= 48'd0;
      activities_1_q <= 48'd0;
      activities_2_q <= 48'd0;
      activities_3_q <= 48'd0;
    end
    if (rst) begin
      cycles_q       <= 48'd0;
      activities_0_q <= 48'd0;
      activities_1_q <= 48'd0;
      activities_2_q <= 48'd0;
      activities_3_q <= 48'd0;
      activity_q     <= 4'd0;
    end
  end

  // The host's access.
  always @(posedge clk) begin
    if (checking_i) begin
      read_data_q <= 32'd0;
      case (address_i)
        AT_CYCLES_LOW: begin
          read_data_q <= cycles_q[31:0];
        end
        AT_CYCLES_HIGH: begin
          read_data_q <= {16'd0, cycles_q[47:32]};
        end
        AT_ACTIVITY_0_LOW: begin
          read_data_q <= activities_0_q[31:0];
        end
        AT_ACTIVITY_0_HIGH: begin
          read_data_q <= {16'd0, activities_0_q[47:32]};
        end
        AT_ACTIVITY_1_LOW: begin
          read_data_q <= activities_1_q[31:0];
        end
        AT_ACTIVITY_1_HIGH: begin
          read_data_q <= {16'd0, activities_1_q[47:32]};
        end
        AT_ACTIVITY_2_LOW: begin
          read_data_q <= activities_2_q[31:0];
        end
        AT_ACTIVITY_2_HIGH: begin
          read_data_q <= {16'd0, activities_2_q[47:32]};
        end
        AT_ACTIVITY_3_LOW: begin
          read_data_q <= activities_3_q[31:0];
        end
        AT_ACTIVITY_3_HIGH: begin
          read_data_q <= {16'd0, activities_3_q[47:32]};
        end
        default: ;
      endcase
    end
  end

  assign cycles_o    = cycles_q;
  assign read_data_o = read_data_q;

endmodule

`default_nettype wire
`ifdef VERILATOR
/* verilator lint_restore */
`endif
