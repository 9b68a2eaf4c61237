// The build's description, and the parameters that the host sets for a run.
//
// Generated from a netlist.

`ifdef VERILATOR
/* verilator lint_save */
/* verilator lint_off TIMESCALEMOD */
`else
`timescale 1ns / 1ps
`endif
`default_nettype none

module paco_settings (
    input  wire        clk,
    input  wire        rst,          // synchronous, active high
    // The register's byte address.
    input  wire  [7:0] address_i,
    // The word to write; 0 for a read.
    input  wire [31:0] data_i,
    // The bus checks the request, and wants `read_data` in the next cycle.
    input  wire        checking_i,
    // A write takes effect.
    input  wire        writing_i,

  // The parameters of a run.
    // The instance's cities or facilities.
    output wire  [7:0] size_o,
    // The ants of an iteration.
    output wire [15:0] ants_o,
    // The key of every random stream.
    output wire [63:0] seed_o,
    // How many decisions in 1,024 are greedy.
    output wire [10:0] q0_o,
    // The iterations without a record before a restart; 0 for never.
    output wire [15:0] restart_o,
    // The instance is asymmetric.
    output wire        directed_o,

    // The register that the host reads, if it is one of this module; otherwise 0.
    output wire [31:0] read_data_o
);

  localparam [7:0] AT_SIZE               = 8'd32;
  localparam [7:0] AT_ANTS               = 8'd36;
  localparam [7:0] AT_SEED_LOW           = 8'd40;
  localparam [7:0] AT_SEED_HIGH          = 8'd44;
  localparam [7:0] AT_Q0                 = 8'd48;
  localparam [7:0] AT_RESTART            = 8'd52;
  localparam [7:0] AT_DIRECTED           = 8'd56;
  localparam [7:0] AT_MAGIC              = 8'd0;
  localparam [7:0] AT_BUILD_ID           = 8'd4;
  localparam [7:0] AT_DESCRIPTION_A_LOW  = 8'd8;
  localparam [7:0] AT_DESCRIPTION_A_HIGH = 8'd12;
  localparam [7:0] AT_DESCRIPTION_B_LOW  = 8'd16;
  localparam [7:0] AT_DESCRIPTION_B_HIGH = 8'd20;

  reg  [7:0] size_q;
  reg [15:0] ants_q;
  reg [63:0] seed_q;
  reg [10:0] q0_q;
  reg [15:0] restart_q;
  reg        directed_q;
  reg [31:0] read_data_q;

  // The host's access.
  always @(posedge clk) begin
    if (writing_i) begin
      case (address_i)
        AT_SIZE: begin
          size_q <= data_i[7:0];
        end
        AT_ANTS: begin
          ants_q <= data_i[15:0];
        end
        AT_SEED_LOW: begin
          seed_q <= {seed_q[63:32], data_i};
        end
        AT_SEED_HIGH: begin
          seed_q <= {data_i, seed_q[31:0]};
        end
        AT_Q0: begin
          q0_q <= data_i[10:0];
        end
        AT_RESTART: begin
          restart_q <= data_i[15:0];
        end
        AT_DIRECTED: begin
          directed_q <= data_i[0];
        end
        default: ;
      endcase
    end
    if (checking_i) begin
      read_data_q <= 32'd0;
      case (address_i)
        AT_SIZE: begin
          read_data_q <= {24'd0, size_q};
        end
        AT_ANTS: begin
          read_data_q <= {16'd0, ants_q};
        end
        AT_SEED_LOW: begin
          read_data_q <= seed_q[31:0];
        end
        AT_SEED_HIGH: begin
          read_data_q <= seed_q[63:32];
        end
        AT_Q0: begin
          read_data_q <= {21'd0, q0_q};
        end
        AT_RESTART: begin
          read_data_q <= {16'd0, restart_q};
        end
        AT_DIRECTED: begin
          read_data_q <= {31'd0, directed_q};
        end
        AT_MAGIC: begin
          read_data_q <= 32'h50414301;
        end
        AT_BUILD_ID: begin
          read_data_q <= 32'hcb41238c;
        end
        AT_DESCRIPTION_A_LOW: begin
          read_data_q <= 32'h1010200;
        end
        AT_DESCRIPTION_A_HIGH: begin
          read_data_q <= 32'h281710;
        end
        AT_DESCRIPTION_B_LOW: begin
          read_data_q <= 32'h800080;
        end
        AT_DESCRIPTION_B_HIGH: begin
          read_data_q <= 32'h7f0604;
        end
        default: ;
      endcase
    end
    if (rst) begin
      size_q     <= 8'd1;
      ants_q     <= 16'd1;
      seed_q     <= 64'd0;
      q0_q       <= 11'd0;
      restart_q  <= 16'd0;
      directed_q <= 1'b0;
    end
  end

  assign size_o      = size_q;
  assign ants_o      = ants_q;
  assign seed_o      = seed_q;
  assign q0_o        = q0_q;
  assign restart_o   = restart_q;
  assign directed_o  = directed_q;
  assign read_data_o = read_data_q;

endmodule

`default_nettype wire
`ifdef VERILATOR
/* verilator lint_restore */
`endif
