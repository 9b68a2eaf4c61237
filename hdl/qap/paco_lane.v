// Constructs an assignment, exchanges pairs until none helps, and reports the result.
//
// Generated from a netlist.

`ifdef VERILATOR
/* verilator lint_save */
/* verilator lint_off TIMESCALEMOD */
`else
`timescale 1ns / 1ps
`endif
`default_nettype none

module paco_lane (
    input  wire        clk,
    input  wire        rst,                 // synchronous, active high

  // What the shell tells every lane.
    // A run is under way. The lanes forget their ants while this is 0.
    input  wire        running_i,

  // The parameters of the run.
    // The instance's cities or facilities.
    input  wire  [7:0] size_i,
    // The instance is asymmetric.
    input  wire        directed_i,

  // The next ant.
    // An ant is offered, until the lane takes it.
    input  wire        ant_valid_i,
    // The bank of its iteration.
    input  wire        ant_bank_i,
    // The buffer for its solution.
    input  wire  [1:0] ant_buffer_i,

  // The first state of its random stream.
    // The first word of the random state.
    input  wire [31:0] ant_x_i,
    // The second word of the random state.
    input  wire [31:0] ant_y_i,

  // The host's writes to the flows.
    // A row is written.
    input  wire        flows_enable_i,
    // The row's number.
    input  wire [13:0] flows_row_i,
    // The row's new content.
    input  wire [15:0] flows_word_i,

  // The host's writes to the distances.
    // A row is written.
    input  wire        distances_enable_i,
    // The row's number.
    input  wire [13:0] distances_row_i,
    // The row's new content.
    input  wire [15:0] distances_word_i,

  // A member's location for a facility, below a bit that says that the member exists.
    // A row is written.
    input  wire        guide_enable_i,
    // The row's number.
    input  wire  [8:0] guide_row_i,
    // The row's new content.
    input  wire  [7:0] guide_word_i,

    // The lane takes the ant that is offered.
    output wire        take_o,

  // The ants' solutions.
    // An ant has placed `item` at `position`.
    output wire        placed_o,
    // An ant's solution is whole, and has `cost`. Never together with `placed`.
    output wire        finished_o,
    // An ant has nowhere to go.
    output wire        lost_o,
    // The bank that the ant was given.
    output wire        bank_o,
    // The buffer that the ant was given.
    output wire  [1:0] buffer_o,
    // The position in the solution.
    output wire  [6:0] position_o,
    // The city or location at that position.
    output wire  [6:0] item_o,
    // The random draw of that position, for the signature.
    output wire [17:0] draw_o,
    // The solution's cost.
    output wire [45:0] cost_o,

    // Which of the four kinds of work that the counters tell apart the lane does.
    output wire  [3:0] activity_o
);

  // The lane has an ant.
  reg        occupied_q;
  reg [31:0] x_q;
  reg [31:0] y_q;
  reg        bank_q;
  reg  [1:0] buffer_q;
  // The cycles of the present search. Its top bit is a fault.
  reg [28:0] searched_q;

  wire       construction_spun;
  wire       construction_choice_valid;
  wire [6:0] construction_choice_facility;
  wire [6:0] construction_choice_location;
  wire       construction_choice_last;

  wire exchange_searching;

  wire        begins = ant_valid_i && !occupied_q;
  wire [31:0] mixed  = x_q ^ y_q;

  always @(posedge clk) begin
    if (begins || take_o) begin
      occupied_q <= 1'b1;
      x_q        <= ant_x_i;
      y_q        <= ant_y_i;
      bank_q     <= ant_bank_i;
      buffer_q   <= ant_buffer_i;
    end
    if (construction_spun || placed_o) begin
      x_q <= {x_q[5:0], x_q[31:6]} ^ mixed ^ (mixed << 9);
      y_q <= {mixed[18:0], mixed[31:19]};
    end
    if (finished_o || !running_i) begin
      occupied_q <= 1'b0;
    end
    searched_q <= exchange_searching ? (searched_q + 29'd1) : 29'd0;
    if (rst) begin
      occupied_q <= 1'b0;
      x_q        <= 32'd0;
      y_q        <= 32'd0;
      bank_q     <= 1'b0;
      buffer_q   <= 2'd0;
      searched_q <= 29'd0;
    end
  end

  wire [31:0] random = x_q + y_q;

  paco_construction construction (
      .clk              (clk),
      .rst              (rst),
      .running_i        (running_i),
      .size_i           (size_i),
      .begin_i          (begins),
      .bank_i           (bank_q),
      .draw_i           (random[31:14]),
      .guide_enable_i   (guide_enable_i),
      .guide_row_i      (guide_row_i),
      .guide_word_i     (guide_word_i),
      .spun_o           (construction_spun),
      .choice_valid_o   (construction_choice_valid),
      .choice_facility_o(construction_choice_facility),
      .choice_location_o(construction_choice_location),
      .choice_last_o    (construction_choice_last)
  );

  paco_exchange exchange (
      .clk               (clk),
      .rst               (rst),
      .running_i         (running_i),
      .directed_i        (directed_i),
      .choice_valid_i    (construction_choice_valid),
      .choice_facility_i (construction_choice_facility),
      .choice_location_i (construction_choice_location),
      .choice_last_i     (construction_choice_last),
      .flows_enable_i    (flows_enable_i),
      .flows_row_i       (flows_row_i),
      .flows_word_i      (flows_word_i),
      .distances_enable_i(distances_enable_i),
      .distances_row_i   (distances_row_i),
      .distances_word_i  (distances_word_i),
      .searching_o       (exchange_searching),
      .settled_o         (take_o),
      .placed_o          (placed_o),
      .finished_o        (finished_o),
      .position_o        (position_o),
      .item_o            (item_o),
      .cost_o            (cost_o)
  );

  wire prepares = occupied_q && !construction_choice_valid && !exchange_searching;

  assign lost_o     = searched_q[28];
  assign bank_o     = bank_q;
  assign buffer_o   = buffer_q;
  assign draw_o     = random[31:14];
  assign activity_o = {!occupied_q, exchange_searching, prepares, construction_choice_valid};

  // Bits that nothing needs.
  wire unused_bits = &{1'b0, random[13:0]};

endmodule

`default_nettype wire
`ifdef VERILATOR
/* verilator lint_restore */
`endif
