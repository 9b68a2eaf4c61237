// Prepares the lane's next ant: its bank, a free buffer, and its random stream.
//
// Generated from a netlist.

`ifdef VERILATOR
/* verilator lint_save */
/* verilator lint_off TIMESCALEMOD */
`else
`timescale 1ns / 1ps
`endif
`default_nettype none

module paco_tickets (
    input  wire        clk,
    input  wire        rst,              // synchronous, active high
    input  wire  [1:0] open_i,
    input  wire [15:0] ants_i,
    input  wire [31:0] iteration_i,
    input  wire [63:0] seed_i,
    input  wire  [3:0] occupied_i,
    input  wire        take_i,
    input  wire        running_i,
    input  wire        lane_i,
    output wire  [1:0] issued_o,
    output wire        claiming_o,
    output wire [15:0] claiming_ant_o,
    output wire        ticket_valid_o,
    output wire        ticket_bank_o,
    output wire  [1:0] ticket_buffer_o,
    output wire [31:0] ticket_x_o,
    output wire [31:0] ticket_y_o
);

  localparam [2:0] WAITING = 3'd0;
  localparam [2:0] COUNT   = 3'd1;
  localparam [2:0] CLAIM   = 3'd2;
  localparam [2:0] MIX     = 3'd3;
  localparam [2:0] OFFER   = 3'd4;

  reg  [2:0] state_q;
  reg [16:0] ant_q;
  reg        bank_q;
  reg  [1:0] buffer_q;
  reg  [1:0] issued_q;
  reg        valid_q;
  reg        belongs_q;

  wire seeder_ready;

  wire [1:0] due_masked = open_i & ~issued_q;
  wire       due        = due_masked[bank_q];
  wire [3:0] free       = ~occupied_i;

  always @(posedge clk) begin
    issued_q <= issued_q & open_i;
    case (state_q)
      WAITING: begin
        belongs_q <= ant_q < {1'b0, ants_i};
        if (due) begin
          state_q <= COUNT;
        end
      end
      COUNT: begin
        if (belongs_q) begin
          buffer_q <= free[0] ? 2'd0 : free[1] ? 2'd1 : free[2] ? 2'd2 : 2'd3;
          if (free != 4'd0) begin
            state_q <= CLAIM;
          end
        end else begin
          ant_q    <= ant_q - {1'b0, ants_i};
          issued_q <= (issued_q | {bank_q == 1'b1, bank_q == 1'b0}) & open_i;
          bank_q   <= !bank_q;
          state_q  <= WAITING;
        end
      end
      CLAIM: begin
        ant_q   <= ant_q + 17'd1;
        state_q <= MIX;
      end
      MIX: begin
        if (seeder_ready) begin
          valid_q <= 1'b1;
          state_q <= OFFER;
        end
      end
      OFFER: begin
        if (take_i) begin
          valid_q <= 1'b0;
          state_q <= WAITING;
        end
      end
      default: ;
    endcase
    if (!running_i) begin
      state_q <= WAITING;
      valid_q <= 1'b0;
      ant_q   <= {16'd0, lane_i};
      bank_q  <= iteration_i[0];
    end
    if (rst) begin
      state_q  <= 3'd0;
      bank_q   <= 1'b0;
      issued_q <= 2'd0;
      valid_q  <= 1'b0;
    end
  end

  paco_seeder seeder (
      .clk        (clk),
      .rst        (rst),
      .seed_i     (seed_i),
      .start_i    (state_q == CLAIM),
      .iteration_i(iteration_i + {31'd0, bank_q ^ iteration_i[0]}),
      .ant_i      (ant_q[15:0]),
      .ready_o    (seeder_ready),
      .x_o        (ticket_x_o),
      .y_o        (ticket_y_o)
  );

  assign issued_o        = issued_q;
  assign claiming_o      = state_q == CLAIM;
  assign claiming_ant_o  = ant_q[15:0];
  assign ticket_valid_o  = valid_q;
  assign ticket_bank_o   = bank_q;
  assign ticket_buffer_o = buffer_q;

endmodule

`default_nettype wire
`ifdef VERILATOR
/* verilator lint_restore */
`endif
