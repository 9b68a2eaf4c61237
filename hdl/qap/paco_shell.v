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
    input  wire        req_valid_i,
    input  wire        req_write_i,
    input  wire  [7:0] req_address_i,
    input  wire [31:0] req_data_i,
    input  wire        rsp_ready_i,
    input  wire  [1:0] unfinished_i,
    input  wire        fault_i,
    input  wire  [3:0] activity_i,
    input  wire        answer_found_i,
    input  wire [61:0] answer_key_i,
    input  wire [31:0] answer_signature_i,
    input  wire  [6:0] answer_item_i,
    output wire        req_ready_o,
    output wire        rsp_valid_o,
    output wire [31:0] rsp_data_o,
    output wire        rsp_error_o,
    output wire        done_o,
    output wire        running_o,
    output wire  [1:0] open_o,
    output wire [31:0] iteration_o,
    output wire  [7:0] size_o,
    output wire [15:0] ants_o,
    output wire [63:0] seed_o,
    output wire [10:0] q0_o,
    output wire        directed_o,
    output wire        querying_o,
    output wire        query_lane_o,
    output wire  [6:0] query_position_o,
    output wire        load_valid_o,
    output wire  [1:0] load_table_o,
    output wire [14:0] load_row_o,
    output wire [15:0] load_entry_o,
    output wire        load_last_o,
    output wire        member_valid_o,
    output wire        member_first_o,
    output wire        member_present_o,
    output wire        member_number_o,
    output wire        member_bank_o,
    output wire  [6:0] member_position_o,
    output wire  [6:0] member_item_o
);

  wire  [7:0] bus_address;
  wire [31:0] bus_data;
  wire        bus_checking;
  wire        bus_writing;
  wire        bus_accessing;

  wire [15:0] settings_restart;
  wire [31:0] settings_read_data;

  wire        window_writable;
  wire        window_readable;
  wire [14:0] window_window_row;
  wire [31:0] window_read_data;

  wire [31:0] control_read_data;
  wire        control_busy;
  wire        control_starting;
  wire        control_admit;
  wire        control_publish;
  wire        control_publish_bank;
  wire        control_judge;

  wire [47:0] counters_cycles;
  wire [31:0] counters_read_data;

  wire        judge_winner_write;
  wire  [6:0] judge_winner_position;
  wire  [6:0] judge_winner_item;
  wire [45:0] judge_winner_cost;
  wire [31:0] judge_iteration_signature;
  wire        judge_judged;

  wire [31:0] population_read_data;
  wire        population_settled;
  wire        population_improved;
  wire        population_copy;
  wire  [1:0] population_copy_place;
  wire  [1:0] population_changed;
  wire  [1:0] population_present;
  wire        population_best_present;
  wire [45:0] population_best_cost;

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
      .busy_i       (control_busy),
      .writable_i   (window_writable),
      .readable_i   (window_readable),
      .read_data_i  (settings_read_data | window_read_data | control_read_data |
                     counters_read_data | population_read_data | store_read_data),
      .rsp_ready_i  (rsp_ready_i),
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
      .writing_i  (bus_writing),
      .address_i  (bus_address),
      .data_i     (bus_data),
      .checking_i (bus_checking),
      .size_o     (size_o),
      .ants_o     (ants_o),
      .seed_o     (seed_o),
      .q0_o       (q0_o),
      .restart_o  (settings_restart),
      .directed_o (directed_o),
      .read_data_o(settings_read_data)
  );

  paco_window window (
      .clk         (clk),
      .rst         (rst),
      .busy_i      (control_busy),
      .data_i      (bus_data),
      .writing_i   (bus_writing),
      .address_i   (bus_address),
      .accessing_i (bus_accessing),
      .checking_i  (bus_checking),
      .writable_o  (window_writable),
      .readable_o  (window_readable),
      .window_row_o(window_window_row),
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
      .best_cost_i          (population_best_cost),
      .cycles_i             (counters_cycles),
      .best_present_i       (population_best_present),
      .writing_i            (bus_writing),
      .address_i            (bus_address),
      .data_i               (bus_data),
      .settled_i            (population_settled),
      .published_i          (store_published),
      .unfinished_i         (unfinished_i),
      .fault_i              (fault_i),
      .improved_i           (population_improved),
      .iteration_signature_i(judge_iteration_signature),
      .checking_i           (bus_checking),
      .read_data_o          (control_read_data),
      .busy_o               (control_busy),
      .done_o               (done_o),
      .starting_o           (control_starting),
      .running_o            (running_o),
      .open_o               (open_o),
      .iteration_o          (iteration_o),
      .admit_o              (control_admit),
      .publish_o            (control_publish),
      .publish_bank_o       (control_publish_bank),
      .judge_o              (control_judge)
  );

  paco_counters counters (
      .clk        (clk),
      .rst        (rst),
      .activity_i (activity_i),
      .busy_i     (control_busy),
      .starting_i (control_starting),
      .writing_i  (bus_writing),
      .address_i  (bus_address),
      .checking_i (bus_checking),
      .cycles_o   (counters_cycles),
      .read_data_o(counters_read_data)
  );

  paco_judge judge (
      .clk                  (clk),
      .rst                  (rst),
      .answer_found_i       (answer_found_i),
      .answer_key_i         (answer_key_i),
      .answer_signature_i   (answer_signature_i),
      .answer_item_i        (answer_item_i),
      .judge_i              (control_judge),
      .size_i               (size_o),
      .querying_o           (querying_o),
      .query_lane_o         (query_lane_o),
      .query_position_o     (query_position_o),
      .winner_write_o       (judge_winner_write),
      .winner_position_o    (judge_winner_position),
      .winner_item_o        (judge_winner_item),
      .winner_cost_o        (judge_winner_cost),
      .iteration_signature_o(judge_iteration_signature),
      .judged_o             (judge_judged)
  );

  paco_population population (
      .clk           (clk),
      .rst           (rst),
      .admit_i       (control_admit),
      .restart_i     (settings_restart),
      .judged_i      (judge_judged),
      .winner_cost_i (judge_winner_cost),
      .copied_i      (store_copied),
      .writing_i     (bus_writing),
      .address_i     (bus_address),
      .data_i        (bus_data),
      .checking_i    (bus_checking),
      .read_data_o   (population_read_data),
      .settled_o     (population_settled),
      .improved_o    (population_improved),
      .copy_o        (population_copy),
      .copy_place_o  (population_copy_place),
      .changed_o     (population_changed),
      .present_o     (population_present),
      .best_present_o(population_best_present),
      .best_cost_o   (population_best_cost)
  );

  paco_store store (
      .clk              (clk),
      .rst              (rst),
      .size_i           (size_o),
      .publish_bank_i   (control_publish_bank),
      .busy_i           (control_busy),
      .window_row_i     (window_window_row),
      .winner_write_i   (judge_winner_write),
      .winner_position_i(judge_winner_position),
      .winner_item_i    (judge_winner_item),
      .copy_place_i     (population_copy_place),
      .load_table_i     (load_table_o),
      .load_valid_i     (load_valid_o),
      .load_entry_i     (load_entry_o),
      .load_row_i       (load_row_o),
      .copy_i           (population_copy),
      .publish_i        (control_publish),
      .changed_i        (population_changed),
      .present_i        (population_present),
      .writing_i        (bus_writing),
      .address_i        (bus_address),
      .checking_i       (bus_checking),
      .member_first_o   (member_first_o),
      .member_present_o (member_present_o),
      .member_number_o  (member_number_o),
      .member_bank_o    (member_bank_o),
      .member_position_o(member_position_o),
      .member_item_o    (member_item_o),
      .member_valid_o   (member_valid_o),
      .copied_o         (store_copied),
      .published_o      (store_published),
      .read_data_o      (store_read_data)
  );

endmodule

`default_nettype wire
`ifdef VERILATOR
/* verilator lint_restore */
`endif
