// The bus, the control of iterations, the choice of the winner, and the population.
//
// Generated from a netlist.

`ifdef VERILATOR
/* verilator lint_save */
/* verilator lint_off TIMESCALEMOD */
`else
`timescale 1ns / 1ps
`endif
`default_nettype none

module paco_shell (
    input  wire        clk,
    input  wire        rst,                 // synchronous, active high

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

  // The progress of the open iterations.
    // A bit for each bank that has ants still to start or to finish.
    input  wire  [1:0] unfinished_i,
    // An ant had nowhere to go.
    input  wire        fault_i,

  // The answer to the query.
    // The lane has finished an ant of this iteration.
    input  wire        answer_found_i,
    // The cost of its best ant, above that ant's number.
    input  wire [38:0] answer_key_i,
    // The lane's share of the iteration's signature.
    input  wire [31:0] answer_signature_i,
    // The best ant's item at the position, a cycle after the rest.
    input  wire  [6:0] answer_item_i,

    // How many lanes do each kind of work.
    input  wire  [3:0] activity_i,

  // The register bus.
    // The engine can take a request.
    output wire        req_ready_o,
    // A response is offered, until `rsp_ready`.
    output wire        rsp_valid_o,
    // The word that was read; 0 after a write or an error.
    output wire [31:0] rsp_data_o,
    // The request was refused, and changed nothing.
    output wire        rsp_error_o,

    // A run has ended, and the host has not acknowledged it.
    output wire        done_o,

  // What every lane is told.
    // A run is under way. The lanes forget their ants while this is 0.
    output wire        running_o,
    // A bit for each bank whose iteration may be built.
    output wire  [1:0] open_o,
    // The oldest unfinished iteration. Its lowest bit is its bank.
    output wire [31:0] iteration_o,

  // The parameters of the run.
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

  // The question for a lane's best ant.
    // The iteration's best ant is being selected.
    output wire        query_valid_o,
    // The lane that is to answer.
    output wire        query_lane_o,
    // The position whose item is wanted.
    output wire  [6:0] query_position_o,

  // The host's writes to the tables.
    // The host has written an entry.
    output wire        load_valid_o,
    // The table's number.
    output wire  [2:0] load_table_o,
    // The entry's row.
    output wire [13:0] load_row_o,
    // The entry's value.
    output wire [15:0] load_entry_o,
    // The entry is the last of its row.
    output wire        load_last_o,

  // The member that is being published.
    // An item is sent.
    output wire        member_valid_o,
    // The item is the member's first.
    output wire        member_first_o,
    // The member exists. A vacant one is sent as 0, 1, 2, ...
    output wire        member_present_o,
    // The member's number.
    output wire        member_number_o,
    // The bank that the member goes into.
    output wire        member_bank_o,
    // The item's position in the solution.
    output wire  [6:0] member_position_o,
    // The city or location at that position.
    output wire  [6:0] member_item_o
);

  wire  [7:0] bus_address;
  wire [31:0] bus_data;
  wire        bus_checking;
  wire        bus_writing;
  wire        bus_accessing;

  wire [31:0] settings_read_data;

  wire        window_writable;
  wire        window_readable;
  wire [13:0] window_row;
  wire [31:0] window_read_data;

  wire        control_busy;
  wire        control_starting;
  wire        control_admit;
  wire        control_publish;
  wire        control_publish_bank;
  wire        control_select;
  wire [31:0] control_read_data;

  wire [47:0] counters_cycles;
  wire [31:0] counters_read_data;

  wire        best_selection_winner_write;
  wire  [6:0] best_selection_winner_position;
  wire  [6:0] best_selection_winner_item;
  wire [22:0] best_selection_cost;
  wire [31:0] best_selection_signature;
  wire        best_selection_done;

  wire        population_settled;
  wire        population_improved;
  wire        population_copy;
  wire  [1:0] population_copy_place;
  wire  [1:0] population_changed;
  wire  [1:0] population_present;
  wire        population_best_present;
  wire [22:0] population_best_cost;
  wire [31:0] population_read_data;

  wire        store_copied;
  wire        store_published;
  wire [31:0] store_read_data;

  paco_bus bus (
      .clk          (clk),
      .rst          (rst),
      .req_valid_i  (req_valid_i),
      .req_write_i  (req_write_i),
      .req_address_i(req_address_i),
      .req_data_i   (req_data_i),
      .rsp_ready_i  (rsp_ready_i),
      .busy_i       (control_busy),
      .writable_i   (window_writable),
      .readable_i   (window_readable),
      .read_data_i  (settings_read_data | window_read_data | control_read_data |
                     counters_read_data | population_read_data | store_read_data),
      .req_ready_o  (req_ready_o),
      .rsp_valid_o  (rsp_valid_o),
      .rsp_data_o   (rsp_data_o),
      .rsp_error_o  (rsp_error_o),
      .address_o    (bus_address),
      .data_o       (bus_data),
      .checking_o   (bus_checking),
      .writing_o    (bus_writing),
      .accessing_o  (bus_accessing)
  );

  paco_settings settings (
      .clk        (clk),
      .rst        (rst),
      .address_i  (bus_address),
      .data_i     (bus_data),
      .checking_i (bus_checking),
      .writing_i  (bus_writing),
      .size_o     (size_o),
      .ants_o     (ants_o),
      .seed_o     (seed_o),
      .q0_o       (q0_o),
      .restart_o  (restart_o),
      .directed_o (directed_o),
      .read_data_o(settings_read_data)
  );

  paco_window window (
      .clk         (clk),
      .rst         (rst),
      .address_i   (bus_address),
      .data_i      (bus_data),
      .checking_i  (bus_checking),
      .writing_i   (bus_writing),
      .accessing_i (bus_accessing),
      .busy_i      (control_busy),
      .writable_o  (window_writable),
      .readable_o  (window_readable),
      .row_o       (window_row),
      .load_valid_o(load_valid_o),
      .load_table_o(load_table_o),
      .load_row_o  (load_row_o),
      .load_entry_o(load_entry_o),
      .load_last_o (load_last_o),
      .read_data_o (window_read_data)
  );

  paco_control control (
      .clk                  (clk),
      .rst                  (rst),
      .address_i            (bus_address),
      .data_i               (bus_data),
      .checking_i           (bus_checking),
      .writing_i            (bus_writing),
      .settled_i            (population_settled),
      .improved_i           (population_improved),
      .published_i          (store_published),
      .unfinished_i         (unfinished_i),
      .fault_i              (fault_i),
      .iteration_signature_i(best_selection_signature),
      .best_present_i       (population_best_present),
      .best_cost_i          (population_best_cost),
      .cycles_i             (counters_cycles),
      .busy_o               (control_busy),
      .done_o               (done_o),
      .starting_o           (control_starting),
      .running_o            (running_o),
      .open_o               (open_o),
      .iteration_o          (iteration_o),
      .admit_o              (control_admit),
      .publish_o            (control_publish),
      .publish_bank_o       (control_publish_bank),
      .select_o             (control_select),
      .read_data_o          (control_read_data)
  );

  paco_counters counters (
      .clk        (clk),
      .rst        (rst),
      .address_i  (bus_address),
      .checking_i (bus_checking),
      .busy_i     (control_busy),
      .starting_i (control_starting),
      .activity_i (activity_i),
      .cycles_o   (counters_cycles),
      .read_data_o(counters_read_data)
  );

  paco_best_selection best_selection (
      .clk               (clk),
      .rst               (rst),
      .start_i           (control_select),
      .size_i            (size_o),
      .answer_found_i    (answer_found_i),
      .answer_key_i      (answer_key_i),
      .answer_signature_i(answer_signature_i),
      .answer_item_i     (answer_item_i),
      .query_valid_o     (query_valid_o),
      .query_lane_o      (query_lane_o),
      .query_position_o  (query_position_o),
      .winner_write_o    (best_selection_winner_write),
      .winner_position_o (best_selection_winner_position),
      .winner_item_o     (best_selection_winner_item),
      .cost_o            (best_selection_cost),
      .signature_o       (best_selection_signature),
      .done_o            (best_selection_done)
  );

  paco_population population (
      .clk           (clk),
      .rst           (rst),
      .address_i     (bus_address),
      .data_i        (bus_data),
      .checking_i    (bus_checking),
      .writing_i     (bus_writing),
      .restart_i     (restart_o),
      .selected_i    (best_selection_done),
      .winner_cost_i (best_selection_cost),
      .admit_i       (control_admit),
      .copied_i      (store_copied),
      .settled_o     (population_settled),
      .improved_o    (population_improved),
      .copy_o        (population_copy),
      .copy_place_o  (population_copy_place),
      .changed_o     (population_changed),
      .present_o     (population_present),
      .best_present_o(population_best_present),
      .best_cost_o   (population_best_cost),
      .read_data_o   (population_read_data)
  );

  paco_store store (
      .clk              (clk),
      .rst              (rst),
      .address_i        (bus_address),
      .checking_i       (bus_checking),
      .busy_i           (control_busy),
      .size_i           (size_o),
      .window_row_i     (window_row),
      .load_valid_i     (load_valid_o),
      .load_table_i     (load_table_o),
      .load_row_i       (load_row_o),
      .load_entry_i     (load_entry_o),
      .winner_write_i   (best_selection_winner_write),
      .winner_position_i(best_selection_winner_position),
      .winner_item_i    (best_selection_winner_item),
      .copy_i           (population_copy),
      .copy_place_i     (population_copy_place),
      .changed_i        (population_changed),
      .present_i        (population_present),
      .publish_i        (control_publish),
      .publish_bank_i   (control_publish_bank),
      .member_valid_o   (member_valid_o),
      .member_first_o   (member_first_o),
      .member_present_o (member_present_o),
      .member_number_o  (member_number_o),
      .member_bank_o    (member_bank_o),
      .member_position_o(member_position_o),
      .member_item_o    (member_item_o),
      .copied_o         (store_copied),
      .published_o      (store_published),
      .read_data_o      (store_read_data)
  );

endmodule

`default_nettype wire
`ifdef VERILATOR
/* verilator lint_restore */
`endif
