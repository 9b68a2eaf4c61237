// Places each facility where a member has it, or at a random free location.
//
// Generated from a netlist.

`ifdef VERILATOR
/* verilator lint_save */
/* verilator lint_off TIMESCALEMOD */
`else
`timescale 1ns / 1ps
`endif
`default_nettype none

module paco_construction (
    input  wire        clk,
    input  wire        rst,                // synchronous, active high
    // A run is under way. The ant is forgotten while this is 0.
    input  wire        running_i,
    // The instance's facilities.
    input  wire  [7:0] size_i,
    // A pulse: a new ant starts.
    input  wire        begin_i,
    // The bank of the ant's iteration.
    input  wire        bank_i,
    // The ant's next random number.
    input  wire [17:0] draw_i,

  // The writes of the published members.
    // A row is written.
    input  wire        guide_enable_i,
    // The row's number.
    input  wire  [8:0] guide_row_i,
    // The row's new content.
    input  wire  [7:0] guide_word_i,

    // A pulse: a spin has ended, and has used up `draw`.
    output wire        spun_o,

  // Each facility's location.
    // A facility has been given its location.
    output wire        choice_valid_o,
    // That facility.
    output wire  [6:0] choice_facility_o,
    // Its location.
    output wire  [6:0] choice_location_o,
    // The facility is the last, so the assignment is whole.
    output wire        choice_last_o
);

  localparam [3:0] LIST  = 4'd0;
  localparam [3:0] FETCH = 4'd1;
  localparam [3:0] HOLD  = 4'd2;
  localparam [3:0] OFFER = 4'd3;
  localparam [3:0] PICK  = 4'd4;
  localparam [3:0] LOOK  = 4'd5;
  localparam [3:0] ADD   = 4'd6;
  localparam [3:0] SPIN  = 4'd7;
  localparam [3:0] FIND  = 4'd8;
  localparam [3:0] FILL  = 4'd9;
  localparam [3:0] MARK  = 4'd10;

  reg [3:0] state_q;
  // An ant is being constructed.
  reg       active_q;
  reg [6:0] facility_q;
  reg [6:0] location_q;
  reg [6:0] rank_q;
  reg       member_q;
  reg [2:0] timer_q;
  reg       valid_q;
  reg       spun_q;
  reg       chosen_q;
  reg       complete_q;
  reg [6:0] items_0_q;
  reg [6:0] items_1_q;
  reg [6:0] items_2_q;
  // Whether each slot's location is still free.
  reg [2:0] free_q;
  reg [7:0] fetched_q;
  reg [7:0] guide_q;
  // The first free location, which fills the chosen one's gap.
  reg [6:0] head_q;
  // How many locations are free.
  reg [7:0] range_q;

  (* no_rw_check *)
  reg [7:0] guides [0:511];
  reg [6:0] locations [0:127];
  reg [6:0] ranks [0:127];

  wire       roulette_empty;
  wire [6:0] roulette_item;
  wire [1:0] roulette_slot;

  wire       is_last                = ({1'b0, facility_q} + 8'd1) == size_i;
  wire [6:0] locations_read_address = (state_q == LOOK) ? rank_q : facility_q;
  wire [6:0] listed                 = locations[locations_read_address];
  wire [6:0] ranks_read_address     = (state_q == OFFER) ? guide_q[6:0] : location_q;
  wire [6:0] ranked                 = ranks[ranks_read_address];
  wire [6:0] facility_d             = is_last ? 7'd0 : (facility_q + 7'd1);
  wire       all_offered            = member_q == 1'b1;
  wire [2:0] timer_d                = timer_q + 3'd1;
  wire [6:0] written_rank           = (state_q == FILL) ? rank_q : facility_q;
  wire [6:0] written_location       = (state_q == LIST) ? facility_q :
                                      (state_q == FILL) ? head_q :
                                      location_q;

  always @(posedge clk) begin
    if (guide_enable_i) begin
      guides[guide_row_i] <= guide_word_i;
    end
    if (begin_i) begin
      active_q <= 1'b1;
    end
    if (active_q) begin
      if (running_i) begin
        case (state_q)
          LIST: begin
            facility_q <= facility_d;
            if (is_last) begin
              state_q <= FETCH;
            end
          end
          FETCH: begin
            fetched_q <= guides[{member_q, bank_i, facility_q}];
            range_q   <= size_i - {1'b0, facility_q};
            state_q   <= HOLD;
          end
          HOLD: begin
            guide_q <= fetched_q;
            state_q <= OFFER;
          end
          OFFER: begin
            items_0_q <= items_1_q;
            items_1_q <= items_2_q;
            items_2_q <= guide_q[6:0];
            free_q    <= {guide_q[7] && (ranked >= facility_q), free_q[2:1]};
            member_q  <= all_offered ? 1'b0 : (member_q + 1'b1);
            valid_q   <= all_offered;
            state_q   <= all_offered ? PICK : FETCH;
          end
          PICK: begin
            timer_q <= timer_d;
            valid_q <= 1'b0;
            spun_q  <= timer_q == 3'd6;
            if (spun_q) begin
              rank_q  <= facility_q + roulette_item;
              state_q <= LOOK;
            end
          end
          LOOK: begin
            location_q <= listed;
            state_q    <= ADD;
          end
          ADD: begin
            items_0_q <= items_1_q;
            items_1_q <= items_2_q;
            items_2_q <= location_q;
            free_q    <= {1'b1, free_q[2:1]};
            valid_q   <= 1'b1;
            state_q   <= SPIN;
          end
          SPIN: begin
            timer_q <= timer_d;
            valid_q <= 1'b0;
            spun_q  <= timer_q == 3'd6;
            if (spun_q) begin
              location_q <= roulette_item;
              state_q    <= FIND;
            end
          end
          FIND: begin
            rank_q  <= ranked;
            head_q  <= listed;
            state_q <= FILL;
          end
          FILL: begin
            chosen_q   <= 1'b1;
            complete_q <= is_last;
            state_q    <= MARK;
          end
          MARK: begin
            chosen_q   <= 1'b0;
            complete_q <= 1'b0;
            facility_q <= facility_d;
            active_q   <= !complete_q;
            state_q    <= complete_q ? LIST : FETCH;
          end
          default: ;
        endcase
      end else begin
        state_q    <= LIST;
        active_q   <= 1'b0;
        facility_q <= 7'd0;
        member_q   <= 1'b0;
        timer_q    <= 3'd0;
        valid_q    <= 1'b0;
        spun_q     <= 1'b0;
        chosen_q   <= 1'b0;
        complete_q <= 1'b0;
      end
      if ((state_q == LIST) || (state_q == FILL) || chosen_q) begin
        locations[written_rank] <= written_location;
        ranks[written_location] <= written_rank;
      end
    end
    if (rst) begin
      state_q    <= 4'd0;
      active_q   <= 1'b0;
      facility_q <= 7'd0;
      location_q <= 7'd0;
      rank_q     <= 7'd0;
      member_q   <= 1'b0;
      timer_q    <= 3'd0;
      valid_q    <= 1'b0;
      spun_q     <= 1'b0;
      chosen_q   <= 1'b0;
      complete_q <= 1'b0;
      items_0_q  <= 7'd0;
      items_1_q  <= 7'd0;
      items_2_q  <= 7'd0;
      free_q     <= 3'd0;
      range_q    <= 8'd0;
    end
  end

  paco_roulette roulette (
      .clk      (clk),
      .rst      (rst),
      .turning_i(active_q),
      .valid_i  (valid_q),
      .items_i  ({items_2_q, items_1_q, items_0_q}),
      .weights_i({free_q[2] ? 8'd16 : 8'd0, free_q[1] ? 8'd80 : 8'd0, free_q[0] ? 8'd80 : 8'd0}),
      .uniform_i(state_q == PICK),
      .range_i  (range_q),
      .draw_i   (draw_i),
      .empty_o  (roulette_empty),
      .item_o   (roulette_item),
      .slot_o   (roulette_slot)
  );

  assign spun_o            = spun_q;
  assign choice_valid_o    = chosen_q;
  assign choice_facility_o = facility_q;
  assign choice_location_o = location_q;
  assign choice_last_o     = complete_q;

  // Bits that nothing needs.
  wire unused_bits = &{1'b0, roulette_empty, roulette_slot};

endmodule

`default_nettype wire
`ifdef VERILATOR
/* verilator lint_restore */
`endif
