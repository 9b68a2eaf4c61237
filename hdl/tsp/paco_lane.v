// Builds twelve tours at once, and adds a city to one of them in every cycle.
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

  // The next ant.
    // An ant is offered, until the lane takes it.
    input  wire        ant_valid_i,
    // The bank of its iteration.
    input  wire        ant_bank_i,
    // The buffer for its solution.
    input  wire  [3:0] ant_buffer_i,

  // The first state of its random stream.
    // The first word of the random state.
    input  wire [31:0] ant_x_i,
    // The second word of the random state.
    input  wire [31:0] ant_y_i,

    // The request for a distance of six cycles ago was served.
    input  wire        distance_granted_i,
    // That distance, a cycle after its grant.
    input  wire [15:0] distance_i,
    // The request for a page of four cycles ago was served.
    input  wire        page_granted_i,
    // The cities on that page.
    input  wire [55:0] page_i,              // 8 x 7 bits, element 0 lowest

  // The host's writes to the neighbour lists.
    // A row is written.
    input  wire        neighbour_enable_i,
    // The row's number.
    input  wire  [6:0] neighbour_row_i,
    // The row's new content.
    input  wire [51:0] neighbour_word_i,    // 4 x 13 bits, element 0 lowest

  // A city's successor and predecessor in a member, by bank and city.
    // A row is written.
    input  wire        link_enable_i,
    // The row's number.
    input  wire  [7:0] link_row_i,
    // The row's new content.
    input  wire [13:0] link_word_i,         // 2 x 7 bits, element 0 lowest

  // The published members.
    // The member that `link` is for.
    input  wire        link_member_i,

  // The length of a slot's edge, from the host or from a member.
    // A row is written.
    input  wire        length_enable_i,
    // The row's number.
    input  wire [10:0] length_row_i,
    // The row's new content.
    input  wire [15:0] length_word_i,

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
    output wire  [3:0] buffer_o,
    // The position in the solution.
    output wire  [6:0] position_o,
    // The city or location at that position.
    output wire  [6:0] item_o,
    // The random draw of that position, for the signature.
    output wire [17:0] draw_o,
    // The solution's cost.
    output wire [22:0] cost_o,

    // Which of the four kinds of work that the counters tell apart the lane does.
    output wire  [3:0] activity_o,

  // The request for a distance.
    // The edge's length is wanted.
    output wire        distance_request_o,
    // The city that the edge leaves.
    output wire  [6:0] distance_from_o,
    // The city that the edge leads to.
    output wire  [6:0] distance_to_o,

  // The request for a page of the fallback.
    // A page is wanted.
    output wire        page_request_o,
    // The city that the ant stands at.
    output wire  [6:0] page_city_o,
    // The page's number among those of that city.
    output wire  [3:0] page_number_o
);

  reg [3:0] gather_context_q;

  // Registers of stage issue.
  reg        issue_valid_q;
  reg        issue_bank_q;
  reg  [3:0] issue_buffer_q;
  reg [31:0] issue_x_q;
  reg [31:0] issue_y_q;
  reg  [6:0] issue_first_q;
  reg  [6:0] issue_city_q;
  reg [22:0] issue_cost_q;
  reg  [6:0] issue_page_or_previous_q;
  reg        issue_starting_q;
  reg        issue_complete_q;
  reg        issue_paging_q;
  reg        issue_distance_pending_q;
  reg  [6:0] issue_position_q;
  reg        issue_clearing_q;
  reg        issue_polarity_q;
  reg [15:0] issue_step_q;
  reg        issue_steps_q;

  // Registers of stage fetch.
  reg        fetch_valid_q;
  reg        fetch_bank_q;
  reg  [3:0] fetch_buffer_q;
  reg [31:0] fetch_x_q;
  reg [31:0] fetch_y_q;
  reg  [6:0] fetch_first_q;
  reg  [6:0] fetch_city_q;
  reg [22:0] fetch_cost_q;
  reg  [6:0] fetch_page_or_previous_q;
  reg        fetch_starting_q;
  reg        fetch_complete_q;
  reg        fetch_paging_q;
  reg        fetch_distance_pending_q;
  reg  [6:0] fetch_position_q;
  reg        fetch_clearing_q;
  reg        fetch_polarity_q;
  reg [15:0] fetch_step_q;
  reg [12:0] fetch_listed_0_q;
  reg [12:0] fetch_listed_1_q;
  reg [12:0] fetch_listed_2_q;
  reg [12:0] fetch_listed_3_q;
  reg  [6:0] fetch_member0_0_q;
  reg  [6:0] fetch_member0_1_q;
  reg  [6:0] fetch_member1_0_q;
  reg  [6:0] fetch_member1_1_q;

  // Registers of stage gather.
  reg        gather_valid_q;
  reg        gather_bank_q;
  reg  [3:0] gather_buffer_q;
  reg [31:0] gather_x_q;
  reg [31:0] gather_y_q;
  reg  [6:0] gather_first_q;
  reg  [6:0] gather_city_q;
  reg [22:0] gather_cost_q;
  reg  [6:0] gather_page_or_previous_q;
  reg        gather_starting_q;
  reg        gather_complete_q;
  reg        gather_paging_q;
  reg        gather_distance_pending_q;
  reg  [6:0] gather_position_q;
  reg        gather_clearing_q;
  reg        gather_polarity_q;
  reg        gather_stalled_q;
  reg  [6:0] gather_cities_0_q;
  reg  [6:0] gather_cities_1_q;
  reg  [6:0] gather_cities_2_q;
  reg  [6:0] gather_cities_3_q;
  reg  [6:0] gather_cities_4_q;
  reg  [6:0] gather_cities_5_q;
  reg  [6:0] gather_cities_6_q;
  reg  [6:0] gather_cities_7_q;
  reg  [5:0] gather_etas_0_q;
  reg  [5:0] gather_etas_1_q;
  reg  [5:0] gather_etas_2_q;
  reg  [5:0] gather_etas_3_q;

  // Registers of stage look.
  reg        look_valid_q;
  reg        look_bank_q;
  reg  [3:0] look_buffer_q;
  reg [31:0] look_x_q;
  reg [31:0] look_y_q;
  reg  [6:0] look_first_q;
  reg  [6:0] look_city_q;
  reg [22:0] look_cost_q;
  reg  [6:0] look_page_or_previous_q;
  reg        look_starting_q;
  reg        look_complete_q;
  reg        look_paging_q;
  reg        look_distance_pending_q;
  reg  [6:0] look_position_q;
  reg        look_clearing_q;
  reg        look_polarity_q;
  reg        look_stalled_q;
  reg  [3:0] look_context_q;
  reg  [6:0] look_cities_0_q;
  reg  [6:0] look_cities_1_q;
  reg  [6:0] look_cities_2_q;
  reg  [6:0] look_cities_3_q;
  reg  [6:0] look_cities_4_q;
  reg  [6:0] look_cities_5_q;
  reg  [6:0] look_cities_6_q;
  reg  [6:0] look_cities_7_q;
  reg  [5:0] look_etas_0_q;
  reg  [5:0] look_etas_1_q;
  reg  [5:0] look_etas_2_q;
  reg  [5:0] look_etas_3_q;
  reg  [5:0] look_etas_4_q;
  reg  [5:0] look_etas_5_q;
  reg  [5:0] look_etas_6_q;
  reg  [5:0] look_etas_7_q;
  reg  [7:0] look_marks_q;

  // Registers of stage weigh.
  reg        weigh_valid_q;
  reg        weigh_bank_q;
  reg  [3:0] weigh_buffer_q;
  reg [31:0] weigh_x_q;
  reg [31:0] weigh_y_q;
  reg  [6:0] weigh_first_q;
  reg  [6:0] weigh_city_q;
  reg [22:0] weigh_cost_q;
  reg  [6:0] weigh_page_or_previous_q;
  reg        weigh_starting_q;
  reg        weigh_complete_q;
  reg        weigh_paging_q;
  reg        weigh_distance_pending_q;
  reg  [6:0] weigh_position_q;
  reg        weigh_clearing_q;
  reg        weigh_polarity_q;
  reg        weigh_stalled_q;
  reg  [3:0] weigh_context_q;
  reg        weigh_direct_q;
  reg  [6:0] weigh_cities_0_q;
  reg  [6:0] weigh_cities_1_q;
  reg  [6:0] weigh_cities_2_q;
  reg  [6:0] weigh_cities_3_q;
  reg  [6:0] weigh_cities_4_q;
  reg  [6:0] weigh_cities_5_q;
  reg  [6:0] weigh_cities_6_q;
  reg  [6:0] weigh_cities_7_q;
  reg [14:0] weigh_weights_0_q;
  reg [14:0] weigh_weights_1_q;
  reg [14:0] weigh_weights_2_q;
  reg [14:0] weigh_weights_3_q;
  reg [14:0] weigh_weights_4_q;
  reg [14:0] weigh_weights_5_q;
  reg [14:0] weigh_weights_6_q;
  reg [14:0] weigh_weights_7_q;
  reg  [7:0] weigh_free_q;

  // Registers of stage sum1.
  reg        sum1_valid_q;
  reg        sum1_bank_q;
  reg  [3:0] sum1_buffer_q;
  reg [31:0] sum1_x_q;
  reg [31:0] sum1_y_q;
  reg  [6:0] sum1_first_q;
  reg  [6:0] sum1_city_q;
  reg [22:0] sum1_cost_q;
  reg  [6:0] sum1_page_or_previous_q;
  reg        sum1_starting_q;
  reg        sum1_complete_q;
  reg        sum1_paging_q;
  reg        sum1_distance_pending_q;
  reg  [6:0] sum1_position_q;
  reg        sum1_clearing_q;
  reg        sum1_polarity_q;
  reg        sum1_stalled_q;
  reg  [3:0] sum1_context_q;
  reg        sum1_direct_q;

  // Registers of stage sum2.
  reg        sum2_valid_q;
  reg        sum2_bank_q;
  reg  [3:0] sum2_buffer_q;
  reg [31:0] sum2_x_q;
  reg [31:0] sum2_y_q;
  reg  [6:0] sum2_first_q;
  reg  [6:0] sum2_city_q;
  reg [22:0] sum2_cost_q;
  reg  [6:0] sum2_page_or_previous_q;
  reg        sum2_starting_q;
  reg        sum2_complete_q;
  reg        sum2_paging_q;
  reg        sum2_distance_pending_q;
  reg  [6:0] sum2_position_q;
  reg        sum2_clearing_q;
  reg        sum2_polarity_q;
  reg        sum2_stalled_q;
  reg  [3:0] sum2_context_q;
  reg        sum2_direct_q;

  // Registers of stage sum3.
  reg        sum3_valid_q;
  reg        sum3_bank_q;
  reg  [3:0] sum3_buffer_q;
  reg [31:0] sum3_x_q;
  reg [31:0] sum3_y_q;
  reg  [6:0] sum3_first_q;
  reg  [6:0] sum3_city_q;
  reg [22:0] sum3_cost_q;
  reg  [6:0] sum3_page_or_previous_q;
  reg        sum3_starting_q;
  reg        sum3_complete_q;
  reg        sum3_paging_q;
  reg        sum3_distance_pending_q;
  reg  [6:0] sum3_position_q;
  reg        sum3_clearing_q;
  reg        sum3_polarity_q;
  reg        sum3_stalled_q;
  reg  [3:0] sum3_context_q;
  reg [17:0] sum3_draw_q;

  // Registers of stage draw.
  reg        draw_valid_q;
  reg        draw_bank_q;
  reg  [3:0] draw_buffer_q;
  reg [31:0] draw_x_q;
  reg [31:0] draw_y_q;
  reg  [6:0] draw_first_q;
  reg  [6:0] draw_city_q;
  reg [22:0] draw_cost_q;
  reg  [6:0] draw_page_or_previous_q;
  reg        draw_starting_q;
  reg        draw_complete_q;
  reg        draw_paging_q;
  reg        draw_distance_pending_q;
  reg  [6:0] draw_position_q;
  reg        draw_clearing_q;
  reg        draw_polarity_q;
  reg        draw_stalled_q;
  reg  [3:0] draw_context_q;
  reg [17:0] draw_draw_q;
  reg        draw_granted_q;
  reg        draw_finishes_q;

  // Registers of stage compare.
  reg        compare_valid_q;
  reg        compare_bank_q;
  reg  [3:0] compare_buffer_q;
  reg [31:0] compare_x_q;
  reg [31:0] compare_y_q;
  reg  [6:0] compare_first_q;
  reg  [6:0] compare_city_q;
  reg [22:0] compare_cost_q;
  reg  [6:0] compare_page_or_previous_q;
  reg        compare_starting_q;
  reg        compare_complete_q;
  reg        compare_paging_q;
  reg        compare_distance_pending_q;
  reg  [6:0] compare_position_q;
  reg        compare_clearing_q;
  reg        compare_polarity_q;
  reg  [3:0] compare_context_q;
  reg [17:0] compare_draw_q;
  reg        compare_finishes_q;
  reg        compare_places_q;
  reg        compare_from_page_q;
  reg        compare_lost_q;

  // Registers of stage pick.
  reg        pick_valid_q;
  reg        pick_bank_q;
  reg  [3:0] pick_buffer_q;
  reg [31:0] pick_x_q;
  reg [31:0] pick_y_q;
  reg  [6:0] pick_first_q;
  reg  [6:0] pick_city_q;
  reg [22:0] pick_cost_q;
  reg  [6:0] pick_page_or_previous_q;
  reg        pick_starting_q;
  reg        pick_complete_q;
  reg        pick_paging_q;
  reg        pick_distance_pending_q;
  reg  [6:0] pick_position_q;
  reg        pick_clearing_q;
  reg        pick_polarity_q;
  reg  [3:0] pick_context_q;
  reg [17:0] pick_draw_q;
  reg        pick_finishes_q;
  reg        pick_places_q;
  reg        pick_from_page_q;

  // Registers of stage choose.
  reg        choose_valid_q;
  reg        choose_bank_q;
  reg  [3:0] choose_buffer_q;
  reg [31:0] choose_x_q;
  reg [31:0] choose_y_q;
  reg  [6:0] choose_first_q;
  reg  [6:0] choose_city_q;
  reg [22:0] choose_cost_q;
  reg  [6:0] choose_page_or_previous_q;
  reg        choose_starting_q;
  reg        choose_complete_q;
  reg        choose_paging_q;
  reg        choose_distance_pending_q;
  reg  [6:0] choose_position_q;
  reg        choose_clearing_q;
  reg        choose_polarity_q;
  reg  [3:0] choose_context_q;
  reg [17:0] choose_draw_q;
  reg        choose_finishes_q;
  reg        choose_places_q;
  reg        choose_from_page_q;
  reg        choose_ends_q;

  (* no_rw_check *)
  reg [51:0] neighbours [0:127];
  (* no_rw_check *)
  reg [13:0] member0 [0:255];
  (* no_rw_check *)
  reg [13:0] member1 [0:255];
  (* no_rw_check *)
  reg visited [0:1535];
  (* no_rw_check *)
  reg [15:0] lengths [0:1535];

  wire       roulette_empty;
  wire [2:0] roulette_slot;

  // Stage fetch.
  always @(posedge clk) begin
    fetch_valid_q            <= issue_valid_q;
    fetch_bank_q             <= issue_bank_q;
    fetch_buffer_q           <= issue_buffer_q;
    fetch_x_q                <= issue_x_q;
    fetch_y_q                <= issue_y_q;
    fetch_first_q            <= issue_first_q;
    fetch_city_q             <= issue_city_q;
    fetch_cost_q             <= issue_cost_q;
    fetch_page_or_previous_q <= issue_page_or_previous_q;
    fetch_starting_q         <= issue_starting_q;
    fetch_complete_q         <= issue_complete_q;
    fetch_paging_q           <= issue_paging_q;
    fetch_distance_pending_q <= issue_distance_pending_q;
    fetch_position_q         <= issue_position_q;
    fetch_clearing_q         <= issue_clearing_q;
    fetch_polarity_q         <= issue_polarity_q;
    fetch_step_q             <= issue_steps_q ? issue_step_q : 16'd0;
    if (rst) begin
      fetch_valid_q    <= 1'b0;
      fetch_position_q <= 7'd0;
      fetch_clearing_q <= 1'b0;
      fetch_polarity_q <= 1'b0;
    end
  end

  always @(posedge clk) begin
    if (neighbour_enable_i) begin
      neighbours[neighbour_row_i] <= neighbour_word_i;
    end
  end

  // Stage fetch.
  always @(posedge clk) begin
    {fetch_listed_3_q, fetch_listed_2_q, fetch_listed_1_q, fetch_listed_0_q} <=
    neighbours[issue_city_q];
  end

  always @(posedge clk) begin
    if (link_enable_i && (link_member_i == 1'b0)) begin
      member0[link_row_i] <= link_word_i;
    end
  end

  // Stage fetch.
  wire [7:0] member0_read_address = {issue_bank_q, issue_city_q};

  always @(posedge clk) begin
    {fetch_member0_1_q, fetch_member0_0_q} <= member0[member0_read_address];
  end

  always @(posedge clk) begin
    if (link_enable_i && (link_member_i == 1'b1)) begin
      member1[link_row_i] <= link_word_i;
    end
  end

  // Stage fetch.
  always @(posedge clk) begin
    {fetch_member1_1_q, fetch_member1_0_q} <= member1[member0_read_address];
  end

  // Stage gather.
  always @(posedge clk) begin
    gather_valid_q            <= fetch_valid_q;
    gather_bank_q             <= fetch_bank_q;
    gather_buffer_q           <= fetch_buffer_q;
    gather_x_q                <= fetch_x_q;
    gather_y_q                <= fetch_y_q;
    gather_first_q            <= fetch_first_q;
    gather_city_q             <= fetch_city_q;
    gather_cost_q             <= fetch_cost_q + {7'd0, fetch_step_q};
    gather_page_or_previous_q <= fetch_page_or_previous_q;
    gather_starting_q         <= fetch_starting_q;
    gather_complete_q         <= fetch_complete_q;
    gather_paging_q           <= fetch_paging_q;
    gather_distance_pending_q <= fetch_distance_pending_q;
    gather_position_q         <= fetch_position_q;
    gather_clearing_q         <= fetch_clearing_q;
    gather_polarity_q         <= fetch_polarity_q;
    gather_stalled_q          <= fetch_paging_q && !page_granted_i;
    if (rst) begin
      gather_valid_q    <= 1'b0;
      gather_position_q <= 7'd0;
      gather_clearing_q <= 1'b0;
      gather_polarity_q <= 1'b0;
    end
  end

  always @(posedge clk) begin
    gather_context_q <= (gather_context_q == 4'd11) ? 4'd0 : (gather_context_q + 4'd1);
    if (rst) begin
      gather_context_q <= 4'd0;
    end
  end

  // Stage gather.
  always @(posedge clk) begin
    gather_cities_0_q <= page_granted_i ? page_i[6:0] : fetch_listed_0_q[6:0];
    gather_cities_1_q <= page_granted_i ? page_i[13:7] : fetch_listed_1_q[6:0];
    gather_cities_2_q <= page_granted_i ? page_i[20:14] : fetch_listed_2_q[6:0];
    gather_cities_3_q <= page_granted_i ? page_i[27:21] : fetch_listed_3_q[6:0];
    gather_cities_4_q <= page_granted_i ? page_i[34:28] : fetch_member0_0_q;
    gather_cities_5_q <= page_granted_i ? page_i[41:35] : fetch_member0_1_q;
    gather_cities_6_q <= page_granted_i ? page_i[48:42] : fetch_member1_0_q;
    gather_cities_7_q <= page_granted_i ? page_i[55:49] : fetch_member1_1_q;
    gather_etas_0_q   <= fetch_listed_0_q[12:7];
    gather_etas_1_q   <= fetch_listed_1_q[12:7];
    gather_etas_2_q   <= fetch_listed_2_q[12:7];
    gather_etas_3_q   <= fetch_listed_3_q[12:7];
  end

  // Stage look.
  always @(posedge clk) begin
    look_valid_q            <= gather_valid_q;
    look_bank_q             <= gather_bank_q;
    look_buffer_q           <= gather_buffer_q;
    look_x_q                <= gather_x_q;
    look_y_q                <= gather_y_q;
    look_first_q            <= gather_first_q;
    look_city_q             <= gather_city_q;
    look_cost_q             <= gather_cost_q;
    look_page_or_previous_q <= gather_page_or_previous_q;
    look_starting_q         <= gather_starting_q;
    look_complete_q         <= gather_complete_q;
    look_paging_q           <= gather_paging_q;
    look_distance_pending_q <= gather_distance_pending_q;
    look_position_q         <= gather_position_q;
    look_clearing_q         <= gather_clearing_q;
    look_polarity_q         <= gather_polarity_q;
    look_stalled_q          <= gather_stalled_q;
    look_context_q          <= gather_context_q;
    look_cities_0_q         <= gather_cities_0_q;
    look_cities_1_q         <= gather_cities_1_q;
    look_cities_2_q         <= gather_cities_2_q;
    look_cities_3_q         <= gather_cities_3_q;
    look_cities_4_q         <= gather_cities_4_q;
    look_cities_5_q         <= gather_cities_5_q;
    look_cities_6_q         <= gather_cities_6_q;
    look_cities_7_q         <= gather_cities_7_q;
    look_etas_0_q           <= gather_etas_0_q;
    look_etas_1_q           <= gather_etas_1_q;
    look_etas_2_q           <= gather_etas_2_q;
    look_etas_3_q           <= gather_etas_3_q;
    look_etas_4_q           <= ((gather_cities_4_q == gather_cities_0_q) ? gather_etas_0_q : 6'd0) |
                               ((gather_cities_4_q == gather_cities_1_q) ? gather_etas_1_q : 6'd0) |
                               ((gather_cities_4_q == gather_cities_2_q) ? gather_etas_2_q : 6'd0) |
                               ((gather_cities_4_q == gather_cities_3_q) ? gather_etas_3_q : 6'd0);
    look_etas_5_q           <= ((gather_cities_5_q == gather_cities_0_q) ? gather_etas_0_q : 6'd0) |
                               ((gather_cities_5_q == gather_cities_1_q) ? gather_etas_1_q : 6'd0) |
                               ((gather_cities_5_q == gather_cities_2_q) ? gather_etas_2_q : 6'd0) |
                               ((gather_cities_5_q == gather_cities_3_q) ? gather_etas_3_q : 6'd0);
    look_etas_6_q           <= ((gather_cities_6_q == gather_cities_0_q) ? gather_etas_0_q : 6'd0) |
                               ((gather_cities_6_q == gather_cities_1_q) ? gather_etas_1_q : 6'd0) |
                               ((gather_cities_6_q == gather_cities_2_q) ? gather_etas_2_q : 6'd0) |
                               ((gather_cities_6_q == gather_cities_3_q) ? gather_etas_3_q : 6'd0);
    look_etas_7_q           <= ((gather_cities_7_q == gather_cities_0_q) ? gather_etas_0_q : 6'd0) |
                               ((gather_cities_7_q == gather_cities_1_q) ? gather_etas_1_q : 6'd0) |
                               ((gather_cities_7_q == gather_cities_2_q) ? gather_etas_2_q : 6'd0) |
                               ((gather_cities_7_q == gather_cities_3_q) ? gather_etas_3_q : 6'd0);
    look_marks_q            <= {visited[{gather_context_q, gather_cities_7_q}],
                                visited[{gather_context_q, gather_cities_6_q}],
                                visited[{gather_context_q, gather_cities_5_q}],
                                visited[{gather_context_q, gather_cities_4_q}],
                                visited[{gather_context_q, gather_cities_3_q}],
                                visited[{gather_context_q, gather_cities_2_q}],
                                visited[{gather_context_q, gather_cities_1_q}],
                                visited[{gather_context_q, gather_cities_0_q}]};
    if (rst) begin
      look_valid_q    <= 1'b0;
      look_position_q <= 7'd0;
      look_clearing_q <= 1'b0;
      look_polarity_q <= 1'b0;
      look_context_q  <= 4'd0;
    end
  end

  // Stage weigh.
  wire  [7:0] free                    = {look_marks_q[7] == look_polarity_q,
                                         look_marks_q[6] == look_polarity_q,
                                         look_marks_q[5] == look_polarity_q,
                                         look_marks_q[4] == look_polarity_q,
                                         look_marks_q[3] == look_polarity_q,
                                         look_marks_q[2] == look_polarity_q,
                                         look_marks_q[1] == look_polarity_q,
                                         look_marks_q[0] == look_polarity_q};
  wire  [5:0] etas_0                  = (look_etas_0_q == 6'd0) ? 6'd1 : look_etas_0_q;
  wire  [5:0] etas_1                  = (look_etas_1_q == 6'd0) ? 6'd1 : look_etas_1_q;
  wire  [5:0] etas_2                  = (look_etas_2_q == 6'd0) ? 6'd1 : look_etas_2_q;
  wire  [5:0] etas_3                  = (look_etas_3_q == 6'd0) ? 6'd1 : look_etas_3_q;
  wire  [5:0] etas_4                  = (look_etas_4_q == 6'd0) ? 6'd1 : look_etas_4_q;
  wire  [5:0] etas_5                  = (look_etas_5_q == 6'd0) ? 6'd1 : look_etas_5_q;
  wire  [5:0] etas_6                  = (look_etas_6_q == 6'd0) ? 6'd1 : look_etas_6_q;
  wire  [5:0] etas_7                  = (look_etas_7_q == 6'd0) ? 6'd1 : look_etas_7_q;
  wire [13:0] weigh_weights_product_0 = etas_0 * 8'd1;
  wire [13:0] weigh_weights_product_1 = etas_1 * 8'd1;
  wire [13:0] weigh_weights_product_2 = etas_2 * 8'd1;
  wire [13:0] weigh_weights_product_3 = etas_3 * 8'd1;
  wire [13:0] weigh_weights_product_4 = etas_4 * 8'd128;
  wire [13:0] weigh_weights_product_5 = etas_5 * 8'd128;
  wire [13:0] weigh_weights_product_6 = etas_6 * 8'd128;
  wire [13:0] weigh_weights_product_7 = etas_7 * 8'd128;

  always @(posedge clk) begin
    weigh_valid_q            <= look_valid_q;
    weigh_bank_q             <= look_bank_q;
    weigh_buffer_q           <= look_buffer_q;
    weigh_x_q                <= look_x_q;
    weigh_y_q                <= look_y_q;
    weigh_first_q            <= look_first_q;
    weigh_city_q             <= look_city_q;
    weigh_cost_q             <= look_cost_q;
    weigh_page_or_previous_q <= look_page_or_previous_q;
    weigh_starting_q         <= look_starting_q;
    weigh_complete_q         <= look_complete_q;
    weigh_paging_q           <= look_paging_q;
    weigh_distance_pending_q <= look_distance_pending_q;
    weigh_position_q         <= look_position_q;
    weigh_clearing_q         <= look_clearing_q;
    weigh_polarity_q         <= look_polarity_q;
    weigh_stalled_q          <= look_stalled_q;
    weigh_context_q          <= look_context_q;
    weigh_direct_q           <= look_paging_q || (free[0] && (look_etas_0_q == 6'd0));
    weigh_cities_0_q         <= look_cities_0_q;
    weigh_cities_1_q         <= look_cities_1_q;
    weigh_cities_2_q         <= look_cities_2_q;
    weigh_cities_3_q         <= look_cities_3_q;
    weigh_cities_4_q         <= look_cities_4_q;
    weigh_cities_5_q         <= look_cities_5_q;
    weigh_cities_6_q         <= look_cities_6_q;
    weigh_cities_7_q         <= look_cities_7_q;
    weigh_weights_0_q        <= {1'b0, weigh_weights_product_0};
    weigh_weights_1_q        <= {1'b0, weigh_weights_product_1};
    weigh_weights_2_q        <= {1'b0, weigh_weights_product_2};
    weigh_weights_3_q        <= {1'b0, weigh_weights_product_3};
    weigh_weights_4_q        <= {1'b0, weigh_weights_product_4};
    weigh_weights_5_q        <= {1'b0, weigh_weights_product_5};
    weigh_weights_6_q        <= {1'b0, weigh_weights_product_6};
    weigh_weights_7_q        <= {1'b0, weigh_weights_product_7};
    weigh_free_q             <= free;
    if (rst) begin
      weigh_valid_q    <= 1'b0;
      weigh_position_q <= 7'd0;
      weigh_clearing_q <= 1'b0;
      weigh_polarity_q <= 1'b0;
      weigh_context_q  <= 4'd0;
    end
  end

  // Stage sum1.
  always @(posedge clk) begin
    sum1_valid_q            <= weigh_valid_q;
    sum1_bank_q             <= weigh_bank_q;
    sum1_buffer_q           <= weigh_buffer_q;
    sum1_x_q                <= weigh_x_q;
    sum1_y_q                <= weigh_y_q;
    sum1_first_q            <= weigh_first_q;
    sum1_city_q             <= weigh_city_q;
    sum1_cost_q             <= weigh_cost_q;
    sum1_page_or_previous_q <= weigh_page_or_previous_q;
    sum1_starting_q         <= weigh_starting_q;
    sum1_complete_q         <= weigh_complete_q;
    sum1_paging_q           <= weigh_paging_q;
    sum1_distance_pending_q <= weigh_distance_pending_q;
    sum1_position_q         <= weigh_position_q;
    sum1_clearing_q         <= weigh_clearing_q;
    sum1_polarity_q         <= weigh_polarity_q;
    sum1_stalled_q          <= weigh_stalled_q;
    sum1_context_q          <= weigh_context_q;
    sum1_direct_q           <= weigh_direct_q;
    if (rst) begin
      sum1_valid_q    <= 1'b0;
      sum1_position_q <= 7'd0;
      sum1_clearing_q <= 1'b0;
      sum1_polarity_q <= 1'b0;
      sum1_context_q  <= 4'd0;
    end
  end

  // Stage sum2.
  always @(posedge clk) begin
    sum2_valid_q            <= sum1_valid_q;
    sum2_bank_q             <= sum1_bank_q;
    sum2_buffer_q           <= sum1_buffer_q;
    sum2_x_q                <= sum1_x_q;
    sum2_y_q                <= sum1_y_q;
    sum2_first_q            <= sum1_first_q;
    sum2_city_q             <= sum1_city_q;
    sum2_cost_q             <= sum1_cost_q;
    sum2_page_or_previous_q <= sum1_page_or_previous_q;
    sum2_starting_q         <= sum1_starting_q;
    sum2_complete_q         <= sum1_complete_q;
    sum2_paging_q           <= sum1_paging_q;
    sum2_distance_pending_q <= sum1_distance_pending_q;
    sum2_position_q         <= sum1_position_q;
    sum2_clearing_q         <= sum1_clearing_q;
    sum2_polarity_q         <= sum1_polarity_q;
    sum2_stalled_q          <= sum1_stalled_q;
    sum2_context_q          <= sum1_context_q;
    sum2_direct_q           <= sum1_direct_q;
    if (rst) begin
      sum2_valid_q    <= 1'b0;
      sum2_position_q <= 7'd0;
      sum2_clearing_q <= 1'b0;
      sum2_polarity_q <= 1'b0;
      sum2_context_q  <= 4'd0;
    end
  end

  // Stage sum3.
  wire [31:0] random = sum2_x_q + sum2_y_q;

  always @(posedge clk) begin
    sum3_valid_q            <= sum2_valid_q;
    sum3_bank_q             <= sum2_bank_q;
    sum3_buffer_q           <= sum2_buffer_q;
    sum3_x_q                <= sum2_x_q;
    sum3_y_q                <= sum2_y_q;
    sum3_first_q            <= sum2_first_q;
    sum3_city_q             <= sum2_city_q;
    sum3_cost_q             <= sum2_cost_q;
    sum3_page_or_previous_q <= sum2_page_or_previous_q;
    sum3_starting_q         <= sum2_starting_q;
    sum3_complete_q         <= sum2_complete_q;
    sum3_paging_q           <= sum2_paging_q;
    sum3_distance_pending_q <= sum2_distance_pending_q;
    sum3_position_q         <= sum2_position_q;
    sum3_clearing_q         <= sum2_clearing_q;
    sum3_polarity_q         <= sum2_polarity_q;
    sum3_stalled_q          <= sum2_stalled_q;
    sum3_context_q          <= sum2_context_q;
    sum3_draw_q             <= random[31:14];
    if (rst) begin
      sum3_valid_q    <= 1'b0;
      sum3_position_q <= 7'd0;
      sum3_clearing_q <= 1'b0;
      sum3_polarity_q <= 1'b0;
      sum3_context_q  <= 4'd0;
    end
  end

  // Stage draw.
  wire draw_distance_pending_d = sum3_distance_pending_q && !distance_granted_i;

  always @(posedge clk) begin
    draw_valid_q            <= sum3_valid_q;
    draw_bank_q             <= sum3_bank_q;
    draw_buffer_q           <= sum3_buffer_q;
    draw_x_q                <= sum3_x_q;
    draw_y_q                <= sum3_y_q;
    draw_first_q            <= sum3_first_q;
    draw_city_q             <= sum3_city_q;
    draw_cost_q             <= sum3_cost_q;
    draw_page_or_previous_q <= sum3_page_or_previous_q;
    draw_starting_q         <= sum3_starting_q;
    draw_complete_q         <= sum3_complete_q;
    draw_paging_q           <= sum3_paging_q;
    draw_distance_pending_q <= draw_distance_pending_d;
    draw_position_q         <= sum3_position_q;
    draw_clearing_q         <= sum3_clearing_q;
    draw_polarity_q         <= sum3_polarity_q;
    draw_stalled_q          <= sum3_stalled_q || draw_distance_pending_d;
    draw_context_q          <= sum3_context_q;
    draw_draw_q             <= sum3_draw_q;
    draw_granted_q          <= distance_granted_i;
    draw_finishes_q         <= sum3_valid_q && distance_granted_i && !sum3_distance_pending_q;
    if (rst) begin
      draw_valid_q    <= 1'b0;
      draw_position_q <= 7'd0;
      draw_clearing_q <= 1'b0;
      draw_polarity_q <= 1'b0;
      draw_context_q  <= 4'd0;
      draw_granted_q  <= 1'b0;
      draw_finishes_q <= 1'b0;
    end
  end

  // Stage compare.
  wire       decides   = draw_valid_q && !draw_complete_q && !draw_stalled_q;
  wire       misses    = decides && roulette_empty;
  wire       places    = decides && !misses;
  wire       exhausted = draw_paging_q && (draw_page_or_previous_q == 7'd15);
  wire [6:0] next_page = draw_paging_q ? (draw_page_or_previous_q + 7'd1) : 7'd0;

  always @(posedge clk) begin
    compare_valid_q            <= draw_valid_q;
    compare_bank_q             <= draw_bank_q;
    compare_buffer_q           <= draw_buffer_q;
    compare_x_q                <= draw_x_q;
    compare_y_q                <= draw_y_q;
    compare_first_q            <= draw_first_q;
    compare_city_q             <= draw_city_q;
    compare_cost_q             <= draw_cost_q + {7'd0, draw_granted_q ? distance_i : 16'd0};
    compare_page_or_previous_q <= (misses && !exhausted) ? next_page : draw_page_or_previous_q;
    compare_starting_q         <= draw_starting_q;
    compare_complete_q         <= draw_complete_q;
    compare_paging_q           <= misses || (draw_paging_q && !places);
    compare_distance_pending_q <= draw_distance_pending_q;
    compare_position_q         <= draw_position_q;
    compare_clearing_q         <= draw_clearing_q;
    compare_polarity_q         <= draw_polarity_q;
    compare_context_q          <= draw_context_q;
    compare_draw_q             <= draw_draw_q;
    compare_finishes_q         <= draw_finishes_q;
    compare_places_q           <= places;
    compare_from_page_q        <= draw_paging_q;
    compare_lost_q             <= misses && exhausted;
    if (rst) begin
      compare_valid_q    <= 1'b0;
      compare_position_q <= 7'd0;
      compare_clearing_q <= 1'b0;
      compare_polarity_q <= 1'b0;
      compare_context_q  <= 4'd0;
      compare_finishes_q <= 1'b0;
      compare_places_q   <= 1'b0;
      compare_lost_q     <= 1'b0;
    end
  end

  // Stage pick.
  wire [31:0] mixed = compare_x_q ^ compare_y_q;

  always @(posedge clk) begin
    pick_valid_q            <= compare_valid_q;
    pick_bank_q             <= compare_bank_q;
    pick_buffer_q           <= compare_buffer_q;
    pick_x_q                <= compare_places_q ?
                               ({compare_x_q[5:0], compare_x_q[31:6]} ^ mixed ^ (mixed << 9)) :
                               compare_x_q;
    pick_y_q                <= compare_places_q ? {mixed[18:0], mixed[31:19]} : compare_y_q;
    pick_first_q            <= compare_first_q;
    pick_city_q             <= compare_city_q;
    pick_cost_q             <= compare_cost_q;
    pick_page_or_previous_q <= compare_page_or_previous_q;
    pick_starting_q         <= compare_starting_q;
    pick_complete_q         <= compare_complete_q;
    pick_paging_q           <= compare_paging_q;
    pick_distance_pending_q <= compare_distance_pending_q;
    pick_position_q         <= compare_position_q;
    pick_clearing_q         <= compare_clearing_q;
    pick_polarity_q         <= compare_polarity_q;
    pick_context_q          <= compare_context_q;
    pick_draw_q             <= compare_draw_q;
    pick_finishes_q         <= compare_finishes_q;
    pick_places_q           <= compare_places_q;
    pick_from_page_q        <= compare_from_page_q;
    if (rst) begin
      pick_valid_q    <= 1'b0;
      pick_position_q <= 7'd0;
      pick_clearing_q <= 1'b0;
      pick_polarity_q <= 1'b0;
      pick_context_q  <= 4'd0;
      pick_finishes_q <= 1'b0;
      pick_places_q   <= 1'b0;
    end
  end

  // Stage choose.
  always @(posedge clk) begin
    choose_valid_q            <= pick_valid_q;
    choose_bank_q             <= pick_bank_q;
    choose_buffer_q           <= pick_buffer_q;
    choose_x_q                <= pick_x_q;
    choose_y_q                <= pick_y_q;
    choose_first_q            <= pick_first_q;
    choose_city_q             <= pick_city_q;
    choose_cost_q             <= pick_cost_q;
    choose_page_or_previous_q <= pick_page_or_previous_q;
    choose_starting_q         <= pick_starting_q;
    choose_complete_q         <= pick_complete_q;
    choose_paging_q           <= pick_paging_q;
    choose_distance_pending_q <= pick_distance_pending_q;
    choose_position_q         <= pick_position_q;
    choose_clearing_q         <= pick_clearing_q;
    choose_polarity_q         <= pick_polarity_q;
    choose_context_q          <= pick_context_q;
    choose_draw_q             <= pick_draw_q;
    choose_finishes_q         <= pick_finishes_q;
    choose_places_q           <= pick_places_q;
    choose_from_page_q        <= pick_from_page_q;
    choose_ends_q             <= ({1'b0, pick_position_q} + 8'd1) == size_i;
    if (rst) begin
      choose_valid_q    <= 1'b0;
      choose_position_q <= 7'd0;
      choose_clearing_q <= 1'b0;
      choose_polarity_q <= 1'b0;
      choose_context_q  <= 4'd0;
      choose_finishes_q <= 1'b0;
      choose_places_q   <= 1'b0;
      choose_ends_q     <= 1'b0;
    end
  end

  wire counts = choose_places_q || choose_clearing_q;

  always @(posedge clk) begin
    if (counts) begin
      visited[{choose_context_q, choose_clearing_q ? choose_position_q : item_o}] <=
      !(choose_clearing_q || choose_polarity_q);
    end
    if (length_enable_i) begin
      lengths[length_row_i] <= length_word_i;
    end
  end

  // Stage issue.
  wire        stays         = choose_valid_q && !choose_finishes_q;
  wire        take          = ant_valid_i && !stays && !choose_clearing_q;
  wire        leaves_page   = choose_places_q && choose_from_page_q;
  wire  [6:0] next_position = choose_ends_q ? 7'd0 : (choose_position_q + 7'd1);
  wire [15:0] issue_step_d  = lengths[{(choose_bank_q && ({1'b0, roulette_slot} >= 4'd4)) ?
                                       ({1'b0, roulette_slot} + 4'd4) :
                                       {1'b0, roulette_slot},
                                       choose_city_q}];

  always @(posedge clk) begin
    issue_valid_q            <= running_i && (stays || take);
    issue_bank_q             <= stays ? choose_bank_q : ant_bank_i;
    issue_buffer_q           <= stays ? choose_buffer_q : ant_buffer_i;
    issue_x_q                <= stays ? choose_x_q : ant_x_i;
    issue_y_q                <= stays ? choose_y_q : ant_y_i;
    issue_first_q            <= stays ? (choose_starting_q ? item_o : choose_first_q) : 7'd0;
    issue_city_q             <= choose_places_q ? item_o : stays ? choose_city_q : 7'd0;
    issue_cost_q             <= stays ? choose_cost_q : 23'd0;
    issue_page_or_previous_q <= leaves_page ? choose_city_q :
                                stays ? choose_page_or_previous_q :
                                7'd0;
    issue_starting_q         <= !stays;
    issue_complete_q         <= stays && (choose_complete_q || (choose_places_q && choose_ends_q));
    issue_paging_q           <= stays && choose_paging_q;
    issue_distance_pending_q <= stays && (choose_distance_pending_q || leaves_page);
    issue_position_q         <= running_i ? (counts ? next_position : choose_position_q) : 7'd0;
    issue_clearing_q         <= !running_i || (choose_clearing_q && !choose_ends_q);
    issue_polarity_q         <= running_i && (choose_polarity_q ^ choose_finishes_q);
    issue_step_q             <= issue_step_d;
    issue_steps_q            <= choose_places_q && !choose_from_page_q && !choose_starting_q;
    if (rst) begin
      issue_valid_q    <= 1'b0;
      issue_position_q <= 7'd0;
      issue_clearing_q <= 1'b0;
      issue_polarity_q <= 1'b0;
    end
  end

  paco_roulette roulette (
      .clk      (clk),
      .rst      (rst),
      .valid_i  (weigh_valid_q),
      .items_i  ({weigh_cities_7_q, weigh_cities_6_q, weigh_cities_5_q, weigh_cities_4_q,
                  weigh_cities_3_q, weigh_cities_2_q, weigh_cities_1_q, weigh_cities_0_q}),
      .weights_i({weigh_free_q[7] ? weigh_weights_7_q : 15'd0,
                  weigh_free_q[6] ? weigh_weights_6_q : 15'd0,
                  weigh_free_q[5] ? weigh_weights_5_q : 15'd0,
                  weigh_free_q[4] ? weigh_weights_4_q : 15'd0,
                  weigh_free_q[3] ? weigh_weights_3_q : 15'd0,
                  weigh_free_q[2] ? weigh_weights_2_q : 15'd0,
                  weigh_free_q[1] ? weigh_weights_1_q : 15'd0,
                  weigh_free_q[0] ? weigh_weights_0_q : 15'd0}),
      .uniform_i(sum2_starting_q),
      .range_i  (size_i),
      .draw_i   ((sum2_direct_q && !sum2_starting_q) ? 18'd0 : random[31:14]),
      .empty_o  (roulette_empty),
      .item_o   (item_o),
      .slot_o   (roulette_slot)
  );

  wire closing    = choose_valid_q && choose_complete_q;
  wire falls_back = choose_valid_q && !choose_places_q && !closing;

  assign take_o             = take;
  assign placed_o           = choose_places_q;
  assign finished_o         = choose_finishes_q;
  assign lost_o             = compare_lost_q;
  assign bank_o             = choose_bank_q;
  assign buffer_o           = choose_buffer_q;
  assign position_o         = choose_position_q;
  assign draw_o             = choose_draw_q;
  assign cost_o             = choose_cost_q;
  assign activity_o         = {!choose_valid_q, closing, falls_back, choose_places_q};
  assign distance_request_o = fetch_valid_q && (fetch_distance_pending_q || fetch_complete_q);
  assign distance_from_o    = fetch_distance_pending_q ? fetch_page_or_previous_q : fetch_city_q;
  assign distance_to_o      = fetch_distance_pending_q ? fetch_city_q : fetch_first_q;
  assign page_request_o     = compare_valid_q && compare_paging_q;
  assign page_city_o        = compare_city_q;
  assign page_number_o      = compare_page_or_previous_q[3:0];

  // Bits that nothing needs.
  wire unused_bits = &{1'b0, random[13:0]};

endmodule

`default_nettype wire
`ifdef VERILATOR
/* verilator lint_restore */
`endif
