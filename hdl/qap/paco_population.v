// Keeps the members' costs, and decides where each iteration's winner goes.
//
// Generated from a netlist.

`ifdef VERILATOR
/* verilator lint_save */
/* verilator lint_off TIMESCALEMOD */
`else
`timescale 1ns / 1ps
`endif
`default_nettype none

module paco_population (
    input  wire        clk,
    input  wire        rst,             // synchronous, active high

  // The host's access to a register.
    // The register's byte address.
    input  wire  [7:0] address_i,
    // The word to write; 0 for a read.
    input  wire [31:0] data_i,
    // The bus checks the request, and wants `read_data` in the next cycle.
    input  wire        checking_i,
    // A write takes effect.
    input  wire        writing_i,

  // The parameters of the run.
    // The iterations without a record before a restart; 0 for never.
    input  wire [15:0] restart_i,

    // A pulse: a winner has come. It is pending from then on.
    input  wire        selected_i,
    // The cost of that winner.
    input  wire [45:0] winner_cost_i,
    // A pulse: the pending winner is to enter the population.
    input  wire        admit_i,
    // A pulse: the store has copied the winner.
    input  wire        copied_i,
    // A pulse: `selected` or `admit` has been dealt with.
    output wire        settled_o,
    // The last winner is the best solution so far.
    output wire        improved_o,

  // The orders for the store.
    // A pulse: the pending winner is to be copied.
    output wire        copy_o,
    // The place that it is copied to.
    output wire  [1:0] copy_place_o,
    // A pulse for each member that has changed.
    output wire  [1:0] changed_o,
    // A bit for each member that exists.
    output wire  [1:0] present_o,

    // There is a best solution.
    output wire        best_present_o,
    // The cost of the best solution.
    output wire [45:0] best_cost_o,
    // The register that the host reads, if it is one of this module; otherwise 0.
    output wire [31:0] read_data_o
);

  localparam [2:0] IDLE              = 3'd0;
  localparam [2:0] ASSESS            = 3'd1;
  localparam [2:0] INSERT            = 3'd2;
  localparam [2:0] REPLACE           = 3'd3;
  localparam [2:0] RANK              = 3'd4;
  localparam [2:0] TAKE              = 3'd5;
  localparam [2:0] COPY              = 3'd6;
  localparam [7:0] AT_COST_LOW       = 8'd120;
  localparam [7:0] AT_COST_HIGH      = 8'd124;
  localparam [7:0] AT_PRESENT        = 8'd112;
  localparam [7:0] AT_OLDEST         = 8'd96;
  localparam [7:0] AT_STALE          = 8'd100;
  localparam [7:0] AT_RECORD_LOW     = 8'd104;
  localparam [7:0] AT_RECORD_HIGH    = 8'd108;
  localparam [7:0] AT_PLACE          = 8'd116;
  localparam [7:0] AT_BEST_COST_LOW  = 8'd128;
  localparam [7:0] AT_BEST_COST_HIGH = 8'd132;

  reg  [2:0] state_q;
  reg        settled_q;
  reg        copy_q;
  reg        choose_q;
  reg        improved_q;
  // The winner takes the elite's place.
  reg        is_elite_q;
  // The winner is dropped, and all members too.
  reg        restarts_q;
  reg [45:0] cost0_q;
  reg [45:0] cost1_q;
  reg [45:0] cost2_q;
  reg [45:0] cost3_q;
  // A bit for each member, the pending winner and the best.
  reg  [3:0] present_q;
  reg  [1:0] changed_q;
  // The place that the winner moves to.
  reg  [1:0] target_q;
  // The place that the host's COST stands for.
  reg  [1:0] place_q;
  reg        oldest_q;
  reg [45:0] record_q;
  reg        has_record_q;
  // The winners since the record was set.
  reg [16:0] stale_q;
  // `stale` has reached the limit.
  reg        exhausted_q;
  // The winner sets a new record.
  reg        record_beaten_q;
  reg [31:0] read_data_q;

  wire strategy_chosen;
  wire strategy_leaves;
  wire strategy_leaving;
  wire strategy_oldest;

  wire        may_restart = {1'b0, restart_i} != 17'd0;
  wire        vacant      = !present_q[1];
  wire        better      = !present_q[3] || (cost2_q < cost3_q);
  wire  [3:0] taken       = {target_q == 2'd3, target_q == 2'd2, target_q == 2'd1,
                             target_q == 2'd0};
  wire [45:0] shown_cost  = place_q[1] ? (place_q[0] ? cost3_q : cost2_q) :
                            place_q[0] ? cost1_q :
                            cost0_q;
  wire [45:0] cost0_d     = {shown_cost[45:32], data_i};
  wire [45:0] cost0_d2    = {data_i[13:0], shown_cost[31:0]};

  always @(posedge clk) begin
    settled_q <= 1'b0;
    copy_q    <= 1'b0;
    choose_q  <= 1'b0;
    changed_q <= 2'd0;
    case (state_q)
      IDLE: begin
        if (admit_i) begin
          exhausted_q     <= stale_q >= {1'b0, restart_i};
          record_beaten_q <= !has_record_q || (cost2_q < record_q);
          if (present_q[2]) begin
            state_q <= ASSESS;
          end else begin
            settled_q <= 1'b1;
            state_q   <= IDLE;
          end
        end
        if (selected_i) begin
          cost2_q   <= winner_cost_i;
          present_q <= present_q | 4'd4;
          state_q   <= RANK;
        end
      end
      ASSESS: begin
        present_q  <= present_q & 4'd11;
        is_elite_q <= !present_q[0] || (cost2_q < cost0_q);
        if (may_restart) begin
          stale_q <= (exhausted_q && (stale_q != {1'b0, restart_i})) ? 17'd0 : (stale_q + 17'd1);
          if (!exhausted_q && record_beaten_q) begin
            record_q     <= cost2_q;
            has_record_q <= 1'b1;
            stale_q      <= 17'd0;
          end
        end
        restarts_q <= may_restart && exhausted_q;
        state_q    <= INSERT;
      end
      INSERT: begin
        if (restarts_q) begin
          present_q    <= present_q & 4'd8;
          changed_q    <= 2'd3;
          oldest_q     <= 1'b0;
          has_record_q <= 1'b0;
          settled_q    <= 1'b1;
          state_q      <= IDLE;
        end else if (is_elite_q) begin
          target_q <= 2'd0;
          state_q  <= TAKE;
        end else if (vacant == 1'b0) begin
          choose_q <= 1'b1;
          state_q  <= REPLACE;
        end else begin
          target_q <= 2'd1;
          state_q  <= TAKE;
        end
      end
      REPLACE: begin
        if (strategy_chosen) begin
          oldest_q <= strategy_oldest;
          if (strategy_leaves) begin
            target_q <= {1'b0, strategy_leaving} + 2'd1;
            state_q  <= TAKE;
          end else begin
            settled_q <= 1'b1;
            state_q   <= IDLE;
          end
        end
      end
      RANK: begin
        improved_q <= better;
        if (better) begin
          target_q <= 2'd3;
          state_q  <= TAKE;
        end else begin
          settled_q <= 1'b1;
          state_q   <= IDLE;
        end
      end
      TAKE: begin
        if (target_q == 2'd0) begin
          cost0_q <= cost2_q;
        end
        if (target_q == 2'd1) begin
          cost1_q <= cost2_q;
        end
        if (target_q == 2'd2) begin
          cost2_q <= cost2_q;
        end
        if (target_q == 2'd3) begin
          cost3_q <= cost2_q;
        end
        present_q <= present_q | taken;
        changed_q <= taken[1:0];
        copy_q    <= 1'b1;
        state_q   <= COPY;
      end
      COPY: begin
        if (copied_i) begin
          settled_q <= 1'b1;
          state_q   <= IDLE;
        end
      end
      default: ;
    endcase
    if (writing_i) begin
      case (address_i)
        AT_COST_LOW: begin
          if (place_q == 2'd0) begin
            cost0_q <= cost0_d;
          end
          if (place_q == 2'd1) begin
            cost1_q <= cost0_d;
          end
          if (place_q == 2'd2) begin
            cost2_q <= cost0_d;
          end
          if (place_q == 2'd3) begin
            cost3_q <= cost0_d;
          end
        end
        AT_COST_HIGH: begin
          if (place_q == 2'd0) begin
            cost0_q <= cost0_d2;
          end
          if (place_q == 2'd1) begin
            cost1_q <= cost0_d2;
          end
          if (place_q == 2'd2) begin
            cost2_q <= cost0_d2;
          end
          if (place_q == 2'd3) begin
            cost3_q <= cost0_d2;
          end
        end
        AT_PRESENT: begin
          present_q    <= data_i[3:0];
          has_record_q <= data_i[4];
        end
        default: ;
      endcase
    end

    // The host's access.
    if (writing_i) begin
      case (address_i)
        AT_OLDEST: begin
          oldest_q <= data_i[0];
        end
        AT_STALE: begin
          stale_q <= data_i[16:0];
        end
        AT_RECORD_LOW: begin
          record_q <= {record_q[45:32], data_i};
        end
        AT_RECORD_HIGH: begin
          record_q <= {data_i[13:0], record_q[31:0]};
        end
        AT_PLACE: begin
          place_q <= data_i[1:0];
        end
        default: ;
      endcase
    end
    if (checking_i) begin
      read_data_q <= 32'd0;
      case (address_i)
        AT_OLDEST: begin
          read_data_q <= {31'd0, oldest_q};
        end
        AT_STALE: begin
          read_data_q <= {15'd0, stale_q};
        end
        AT_RECORD_LOW: begin
          read_data_q <= record_q[31:0];
        end
        AT_RECORD_HIGH: begin
          read_data_q <= {18'd0, record_q[45:32]};
        end
        AT_PLACE: begin
          read_data_q <= {30'd0, place_q};
        end
        AT_PRESENT: begin
          read_data_q <= {27'd0, has_record_q, present_q};
        end
        AT_COST_LOW: begin
          read_data_q <= shown_cost[31:0];
        end
        AT_COST_HIGH: begin
          read_data_q <= {18'd0, shown_cost[45:32]};
        end
        AT_BEST_COST_LOW: begin
          read_data_q <= cost3_q[31:0];
        end
        AT_BEST_COST_HIGH: begin
          read_data_q <= {18'd0, cost3_q[45:32]};
        end
        default: ;
      endcase
    end
    if (rst) begin
      state_q         <= 3'd0;
      settled_q       <= 1'b0;
      copy_q          <= 1'b0;
      choose_q        <= 1'b0;
      improved_q      <= 1'b0;
      is_elite_q      <= 1'b0;
      restarts_q      <= 1'b0;
      cost0_q         <= 46'd0;
      cost1_q         <= 46'd0;
      cost2_q         <= 46'd0;
      cost3_q         <= 46'd0;
      present_q       <= 4'd0;
      changed_q       <= 2'd0;
      target_q        <= 2'd0;
      place_q         <= 2'd0;
      oldest_q        <= 1'b0;
      record_q        <= 46'd0;
      has_record_q    <= 1'b0;
      stale_q         <= 17'd0;
      exhausted_q     <= 1'b0;
      record_beaten_q <= 1'b0;
    end
  end

  paco_age strategy (
      .clk      (clk),
      .rst      (rst),
      .choose_i (choose_q),
      .oldest_i (oldest_q),
      .chosen_o (strategy_chosen),
      .leaves_o (strategy_leaves),
      .leaving_o(strategy_leaving),
      .oldest_o (strategy_oldest)
  );

  assign settled_o      = settled_q;
  assign improved_o     = improved_q;
  assign copy_o         = copy_q;
  assign copy_place_o   = target_q;
  assign changed_o      = changed_q;
  assign present_o      = present_q[1:0];
  assign best_present_o = present_q[3];
  assign best_cost_o    = cost3_q;
  assign read_data_o    = read_data_q;

endmodule

`default_nettype wire
`ifdef VERILATOR
/* verilator lint_restore */
`endif
