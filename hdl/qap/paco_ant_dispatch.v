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

module paco_ant_dispatch (
    input  wire        clk,
    input  wire        rst,             // synchronous, active high
    // The lane's number, which is that of its first ant.
    input  wire        lane_i,

  // The state of the run.
    // A run is under way. The lanes forget their ants while this is 0.
    input  wire        running_i,
    // A bit for each bank whose iteration may be built.
    input  wire  [1:0] open_i,
    // The oldest unfinished iteration. Its lowest bit is its bank.
    input  wire [31:0] iteration_i,

  // The parameters of the run.
    // The ants of an iteration.
    input  wire [15:0] ants_i,
    // The key of every random stream.
    input  wire [63:0] seed_i,

    // A bit for each buffer that is in use.
    input  wire  [3:0] occupied_i,
    // The lane takes the ant that is offered.
    input  wire        take_i,
    // A bit for each open bank of which this lane has started all its ants.
    output wire  [1:0] issued_o,

  // The next ant's claim to a buffer.
    // A buffer is given to an ant.
    output wire        claim_valid_o,
    // The ant's bank.
    output wire        claim_bank_o,
    // The buffer's number.
    output wire  [1:0] claim_buffer_o,
    // The ant's number.
    output wire [15:0] claim_ant_o,

  // The next ant.
    // An ant is offered, until the lane takes it.
    output wire        ant_valid_o,
    // The bank of its iteration.
    output wire        ant_bank_o,
    // The buffer for its solution.
    output wire  [1:0] ant_buffer_o,

  // The first state of its random stream.
    // The first word of the random state.
    output wire [31:0] ant_x_o,
    // The second word of the random state.
    output wire [31:0] ant_y_o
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
  // `ant` is one of this iteration, not of the next.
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
      .start_i    (state_q == CLAIM),
      .seed_i     (seed_i),
      .iteration_i(iteration_i + {31'd0, bank_q ^ iteration_i[0]}),
      .ant_i      (ant_q[15:0]),
      .ready_o    (seeder_ready),
      .x_o        (ant_x_o),
      .y_o        (ant_y_o)
  );

  assign issued_o       = issued_q;
  assign claim_valid_o  = state_q == CLAIM;
  assign claim_bank_o   = bank_q;
  assign claim_buffer_o = buffer_q;
  assign claim_ant_o    = ant_q[15:0];
  assign ant_valid_o    = valid_q;
  assign ant_bank_o     = bank_q;
  assign ant_buffer_o   = buffer_q;

endmodule

`default_nettype wire
`ifdef VERILATOR
/* verilator lint_restore */
`endif
