// Starts and stops a run, and takes each iteration through its steps.
//
// Generated from a netlist.

`ifdef VERILATOR
/* verilator lint_save */
/* verilator lint_off TIMESCALEMOD */
`else
`timescale 1ns / 1ps
`endif
`default_nettype none

module paco_control (
    input  wire        clk,
    input  wire        rst,                    // synchronous, active high

  // The host's access to a register.
    // The register's byte address.
    input  wire  [7:0] address_i,
    // The word to write; 0 for a read.
    input  wire [31:0] data_i,
    // The bus checks the request, and wants `read_data` in the next cycle.
    input  wire        checking_i,
    // A write takes effect.
    input  wire        writing_i,

    // A pulse: the population has dealt with `admit`, or with the winner of `select`.
    input  wire        settled_i,
    // The last winner is the best solution so far.
    input  wire        improved_i,
    // A pulse: the store has sent every changed member.
    input  wire        published_i,
    // A bit for each bank that has ants still to start or to finish.
    input  wire  [1:0] unfinished_i,
    // An ant had nowhere to go.
    input  wire        fault_i,
    // The signature of the iteration whose winner was selected.
    input  wire [31:0] iteration_signature_i,
    // There is a best solution.
    input  wire        best_present_i,
    // The cost of the best solution.
    input  wire [45:0] best_cost_i,
    // The cycles of the run so far.
    input  wire [47:0] cycles_i,
    // A run has started, and has not ended.
    output wire        busy_o,
    // A run has ended, and the host has not acknowledged it.
    output wire        done_o,
    // The host starts a run in this cycle.
    output wire        starting_o,
    // The lanes may work.
    output wire        running_o,
    // A bit for each bank whose iteration may be built.
    output wire  [1:0] open_o,
    // The oldest unfinished iteration.
    output wire [31:0] iteration_o,
    // A pulse: the population is to admit the pending winner.
    output wire        admit_o,
    // A pulse: the store is to send the changed members.
    output wire        publish_o,
    // The bank that they go into.
    output wire        publish_bank_o,
    // A pulse: the winner of the finished iteration is to be selected.
    output wire        select_o,
    // The register that the host reads, if it is one of this module; otherwise 0.
    output wire [31:0] read_data_o
);

  localparam [3:0] IDLE                = 4'd0;
  localparam [3:0] PREPARE             = 4'd1;
  localparam [3:0] ASSESS              = 4'd2;
  localparam [3:0] DECIDE              = 4'd3;
  localparam [3:0] ADMIT               = 4'd4;
  localparam [3:0] PUBLISH             = 4'd5;
  localparam [3:0] ABSORB              = 4'd6;
  localparam [3:0] GATHER              = 4'd7;
  localparam [3:0] COLLECT             = 4'd8;
  localparam [3:0] DRAIN               = 4'd9;
  localparam [7:0] AT_COMMAND          = 8'd24;
  localparam [1:0] START               = 2'd1;
  localparam [1:0] PAUSE               = 2'd2;
  localparam [1:0] ACKNOWLEDGE         = 2'd3;
  localparam [7:0] AT_ITERATION_LIMIT  = 8'd60;
  localparam [7:0] AT_TARGET_LOW       = 8'd72;
  localparam [7:0] AT_TARGET_HIGH      = 8'd76;
  localparam [7:0] AT_STAGNATION_LIMIT = 8'd80;
  localparam [7:0] AT_CYCLE_LIMIT_LOW  = 8'd64;
  localparam [7:0] AT_CYCLE_LIMIT_HIGH = 8'd68;
  localparam [7:0] AT_ITERATION        = 8'd84;
  localparam [7:0] AT_STAGNATION       = 8'd88;
  localparam [7:0] AT_SIGNATURE        = 8'd92;
  localparam [7:0] AT_STATUS           = 8'd28;

  reg  [3:0] state_q;
  reg        busy_q;
  reg        done_q;
  reg        running_q;
  // The host has asked for a pause.
  reg        paused_q;
  reg        admit_q;
  reg        publish_q;
  reg        select_q;
  reg        publish_bank_q;
  // The limit allows the next iteration.
  reg        next_wanted_q;
  // Every ant of `iteration` has finished.
  reg        finished_q;
  // A lane has reported a fault.
  reg        lost_q;
  reg  [1:0] open_q;
  // Counts the 16 cycles of a wait for the clusters.
  reg  [3:0] timer_q;
  // Why the run ends, as in STATUS.
  reg  [4:0] stop_q;
  reg        fault_q;
  reg [31:0] iteration_q;
  reg [31:0] stagnation_q;
  reg [31:0] signature_q;
  reg [31:0] iteration_limit_q;
  reg [46:0] target_q;
  reg [31:0] stagnation_limit_q;
  reg [47:0] cycle_limit_q;
  reg [31:0] read_data_q;

  wire  [3:0] reached     = {(cycle_limit_q != 48'd0) && (cycles_i >= cycle_limit_q),
                             (stagnation_limit_q != 32'd0) && (stagnation_q >= stagnation_limit_q),
                             best_present_i && ({1'b0, best_cost_i} < target_q),
                             iteration_q >= iteration_limit_q};
  wire        commands    = writing_i && (address_i == AT_COMMAND);
  wire  [1:0] command     = data_i[1:0];
  wire  [1:0] own_bank    = {iteration_q[0] == 1'b1, iteration_q[0] == 1'b0};
  wire  [3:0] timer_d     = timer_q + 4'd1;
  wire        expired     = timer_q == 4'd15;
  wire [31:0] iteration_d = iteration_q + 32'd1;
  wire  [7:0] status      = {fault_q, stop_q, done_q, busy_q};

  always @(posedge clk) begin
    admit_q   <= 1'b0;
    publish_q <= 1'b0;
    select_q  <= 1'b0;
    case (state_q)
      PREPARE: begin
        timer_q <= timer_d;
        if (expired) begin
          state_q <= ASSESS;
        end
      end
      ASSESS: begin
        stop_q        <= {paused_q, reached};
        next_wanted_q <= iteration_d != iteration_limit_q;
        state_q       <= DECIDE;
      end
      DECIDE: begin
        if (stop_q == 5'd0) begin
          if (running_q) begin
            admit_q <= 1'b1;
            state_q <= ADMIT;
          end else begin
            running_q      <= 1'b1;
            publish_bank_q <= iteration_q[0];
            publish_q      <= 1'b1;
            state_q        <= PUBLISH;
          end
        end else begin
          state_q <= DRAIN;
        end
      end
      ADMIT: begin
        if (settled_i) begin
          publish_bank_q <= !iteration_q[0];
          if (next_wanted_q) begin
            publish_q <= 1'b1;
            state_q   <= PUBLISH;
          end else begin
            state_q <= GATHER;
          end
        end
      end
      PUBLISH: begin
        if (published_i) begin
          state_q <= ABSORB;
        end
      end
      ABSORB: begin
        timer_q <= timer_d;
        if (expired) begin
          open_q <= open_q | {publish_bank_q == 1'b1, publish_bank_q == 1'b0};
          if (open_q == 2'd0) begin
            admit_q <= 1'b1;
            state_q <= ADMIT;
          end else begin
            state_q <= GATHER;
          end
        end
      end
      GATHER: begin
        finished_q <= !finished_q && ((unfinished_i & own_bank) == 2'd0);
        lost_q     <= !lost_q && !finished_q && fault_i;
        if (finished_q) begin
          select_q <= 1'b1;
          state_q  <= COLLECT;
        end
        if (lost_q && !finished_q) begin
          finished_q <= 1'b0;
          fault_q    <= 1'b1;
          state_q    <= DRAIN;
        end
      end
      COLLECT: begin
        if (settled_i) begin
          open_q       <= open_q & ~own_bank;
          iteration_q  <= iteration_d;
          stagnation_q <= improved_i ? 32'd0 : (stagnation_q + 32'd1);
          signature_q  <= signature_q + iteration_signature_i;
          state_q      <= ASSESS;
        end
      end
      DRAIN: begin
        running_q <= 1'b0;
        open_q    <= 2'd0;
        timer_q   <= timer_d;
        if (expired) begin
          busy_q  <= 1'b0;
          done_q  <= 1'b1;
          state_q <= IDLE;
        end
      end
      default: ;
    endcase
    if (commands) begin
      if (command == START) begin
        done_q   <= 1'b0;
        paused_q <= 1'b0;
        stop_q   <= 5'd0;
        fault_q  <= 1'b0;
        busy_q   <= 1'b1;
        state_q  <= PREPARE;
      end
      if (command == PAUSE) begin
        paused_q <= 1'b1;
      end
      if ((command == ACKNOWLEDGE) && !busy_q) begin
        done_q <= 1'b0;
      end
    end

    // The host's access.
    if (writing_i) begin
      case (address_i)
        AT_ITERATION_LIMIT: begin
          iteration_limit_q <= data_i;
        end
        AT_TARGET_LOW: begin
          target_q <= {target_q[46:32], data_i};
        end
        AT_TARGET_HIGH: begin
          target_q <= {data_i[14:0], target_q[31:0]};
        end
        AT_STAGNATION_LIMIT: begin
          stagnation_limit_q <= data_i;
        end
        AT_CYCLE_LIMIT_LOW: begin
          cycle_limit_q <= {cycle_limit_q[47:32], data_i};
        end
        AT_CYCLE_LIMIT_HIGH: begin
          cycle_limit_q <= {data_i[15:0], cycle_limit_q[31:0]};
        end
        AT_ITERATION: begin
          iteration_q <= data_i;
        end
        AT_STAGNATION: begin
          stagnation_q <= data_i;
        end
        AT_SIGNATURE: begin
          signature_q <= data_i;
        end
        default: ;
      endcase
    end
    if (checking_i) begin
      read_data_q <= 32'd0;
      case (address_i)
        AT_ITERATION_LIMIT: begin
          read_data_q <= iteration_limit_q;
        end
        AT_TARGET_LOW: begin
          read_data_q <= target_q[31:0];
        end
        AT_TARGET_HIGH: begin
          read_data_q <= {17'd0, target_q[46:32]};
        end
        AT_STAGNATION_LIMIT: begin
          read_data_q <= stagnation_limit_q;
        end
        AT_CYCLE_LIMIT_LOW: begin
          read_data_q <= cycle_limit_q[31:0];
        end
        AT_CYCLE_LIMIT_HIGH: begin
          read_data_q <= {16'd0, cycle_limit_q[47:32]};
        end
        AT_ITERATION: begin
          read_data_q <= iteration_q;
        end
        AT_STAGNATION: begin
          read_data_q <= stagnation_q;
        end
        AT_SIGNATURE: begin
          read_data_q <= signature_q;
        end
        AT_STATUS: begin
          read_data_q <= {24'd0, status};
        end
        default: ;
      endcase
    end
    if (rst) begin
      state_q            <= 4'd0;
      busy_q             <= 1'b0;
      done_q             <= 1'b0;
      running_q          <= 1'b0;
      paused_q           <= 1'b0;
      admit_q            <= 1'b0;
      publish_q          <= 1'b0;
      select_q           <= 1'b0;
      publish_bank_q     <= 1'b0;
      next_wanted_q      <= 1'b0;
      finished_q         <= 1'b0;
      lost_q             <= 1'b0;
      open_q             <= 2'd0;
      timer_q            <= 4'd0;
      stop_q             <= 5'd0;
      fault_q            <= 1'b0;
      iteration_q        <= 32'd0;
      stagnation_q       <= 32'd0;
      signature_q        <= 32'd0;
      iteration_limit_q  <= 32'd0;
      target_q           <= 47'd0;
      stagnation_limit_q <= 32'd0;
      cycle_limit_q      <= 48'd0;
    end
  end

  wire starting = commands && (command == START);

  assign busy_o         = busy_q;
  assign done_o         = done_q;
  assign starting_o     = starting;
  assign running_o      = running_q;
  assign open_o         = open_q;
  assign iteration_o    = iteration_q;
  assign admit_o        = admit_q;
  assign publish_o      = publish_q;
  assign publish_bank_o = publish_bank_q;
  assign select_o       = select_q;
  assign read_data_o    = read_data_q;

endmodule

`default_nettype wire
`ifdef VERILATOR
/* verilator lint_restore */
`endif
