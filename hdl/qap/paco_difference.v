// Adds up what an exchange of two locations does to the cost, a term a cycle.
//
// Generated from a netlist.

`ifdef VERILATOR
/* verilator lint_save */
/* verilator lint_off TIMESCALEMOD */
`else
`timescale 1ns / 1ps
`endif
`default_nettype none

module paco_difference (
    input  wire        clk,
    input  wire        rst,                 // synchronous, active high
    // A term is asked for. A cycle without one empties the pipeline.
    input  wire        valid_i,
    // The pair's lower facility.
    input  wire  [6:0] r_i,
    // The pair's higher facility; `r` again for that row's cost.
    input  wire  [6:0] s_i,
    // The term's facility.
    input  wire  [6:0] k_i,
    // The location of `r`.
    input  wire  [6:0] at_r_i,
    // The location of `s`.
    input  wire  [6:0] at_s_i,
    // The location of `k`.
    input  wire  [6:0] at_k_i,
    // The term is the last of its sum.
    input  wire        ends_i,
    // The term is that of the transposed matrices.
    input  wire        turned_i,
    // The instance is asymmetric, so no term counts twice.
    input  wire        directed_i,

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

    // A pulse: `sum` is whole.
    output wire        summed_o,
    // The change in cost, in two's complement.
    output wire [46:0] sum_o
);

  reg [46:0] sum_q;
  reg        summed_q;

  // Registers of stage locate.
  reg       locate_valid_q;
  reg [6:0] locate_r_q;
  reg [6:0] locate_s_q;
  reg [6:0] locate_k_q;
  reg [6:0] locate_at_r_q;
  reg [6:0] locate_at_s_q;
  reg [6:0] locate_at_k_q;
  reg       locate_turned_q;
  reg       locate_ends_q;

  // Registers of stage address.
  reg        address_valid_q;
  reg        address_ends_q;
  reg        address_of_row_q;
  reg        address_doubled_q;
  reg        address_skipped_q;
  reg [13:0] address_flow_r_q;
  reg [13:0] address_flow_s_q;
  reg [13:0] address_distance_r_q;
  reg [13:0] address_distance_s_q;

  // Registers of stage read.
  reg        read_valid_q;
  reg        read_ends_q;
  reg        read_of_row_q;
  reg        read_doubled_q;
  reg        read_skipped_q;
  reg [15:0] read_flows_r_q;
  reg [15:0] read_flows_s_q;
  reg [15:0] read_distances_r_q;
  reg [15:0] read_distances_s_q;

  // Registers of stage hold.
  reg        hold_valid_q;
  reg        hold_ends_q;
  reg        hold_of_row_q;
  reg        hold_doubled_q;
  reg        hold_skipped_q;
  reg [15:0] hold_flow_r_q;
  reg [15:0] hold_flow_s_q;
  reg [15:0] hold_distance_r_q;
  reg [15:0] hold_distance_s_q;

  // Registers of stage subtract.
  reg        subtract_valid_q;
  reg        subtract_ends_q;
  reg        subtract_doubled_q;
  reg [16:0] subtract_flow_q;
  reg [16:0] subtract_distance_q;

  // Registers of stage multiply.
  reg        multiply_valid_q;
  reg        multiply_ends_q;
  reg        multiply_doubled_q;
  reg [33:0] multiply_product_q;

  (* no_rw_check *)
  reg [15:0] flows [0:16383];
  (* no_rw_check *)
  reg [15:0] distances [0:16383];

  // Stage locate.
  always @(posedge clk) begin
    locate_valid_q  <= valid_i;
    locate_r_q      <= r_i;
    locate_s_q      <= s_i;
    locate_k_q      <= k_i;
    locate_at_r_q   <= at_r_i;
    locate_at_s_q   <= at_s_i;
    locate_at_k_q   <= at_k_i;
    locate_turned_q <= turned_i;
    locate_ends_q   <= ends_i;
    if (rst) begin
      locate_valid_q <= 1'b0;
    end
  end

  // Stage address.
  wire       is_r                      = locate_k_q == locate_r_q;
  wire       is_s                      = locate_k_q == locate_s_q;
  wire       own                       = is_r || is_s;
  wire       of_row                    = locate_r_q == locate_s_q;
  wire [6:0] address_flow_s_choice     = is_r ? locate_s_q : is_s ? locate_r_q : locate_k_q;
  wire [6:0] address_distance_s_choice = is_r ? locate_at_s_q :
                                         is_s ? locate_at_r_q :
                                         locate_at_k_q;

  always @(posedge clk) begin
    address_valid_q      <= locate_valid_q && valid_i;
    address_ends_q       <= locate_ends_q;
    address_of_row_q     <= of_row;
    address_doubled_q    <= !(own || of_row || directed_i);
    address_skipped_q    <= own && locate_turned_q;
    address_flow_r_q     <= locate_turned_q ? {locate_k_q, locate_r_q} : {locate_r_q, locate_k_q};
    address_flow_s_q     <= locate_turned_q ? {address_flow_s_choice, locate_s_q} :
                            {locate_s_q, address_flow_s_choice};
    address_distance_r_q <= locate_turned_q ? {locate_at_k_q, locate_at_r_q} :
                            {locate_at_r_q, locate_at_k_q};
    address_distance_s_q <= locate_turned_q ? {address_distance_s_choice, locate_at_s_q} :
                            {locate_at_s_q, address_distance_s_choice};
    if (rst) begin
      address_valid_q <= 1'b0;
    end
  end

  // Stage read.
  always @(posedge clk) begin
    read_valid_q   <= address_valid_q && valid_i;
    read_ends_q    <= address_ends_q;
    read_of_row_q  <= address_of_row_q;
    read_doubled_q <= address_doubled_q;
    read_skipped_q <= address_skipped_q;
    if (rst) begin
      read_valid_q <= 1'b0;
    end
  end

  wire [13:0] flows_port = flows_enable_i ? flows_row_i : address_flow_r_q;

  always @(posedge clk) begin
    if (flows_enable_i) begin
      flows[flows_port] <= flows_word_i;
    end
  end

  // Stage read.
  always @(posedge clk) begin
    read_flows_r_q <= flows[flows_port];
    read_flows_s_q <= flows[address_flow_s_q];
  end

  wire [13:0] distances_port = distances_enable_i ? distances_row_i : address_distance_r_q;

  always @(posedge clk) begin
    if (distances_enable_i) begin
      distances[distances_port] <= distances_word_i;
    end
  end

  // Stage read.
  always @(posedge clk) begin
    read_distances_r_q <= distances[distances_port];
    read_distances_s_q <= distances[address_distance_s_q];
  end

  // Stage hold.
  always @(posedge clk) begin
    hold_valid_q      <= read_valid_q && valid_i;
    hold_ends_q       <= read_ends_q;
    hold_of_row_q     <= read_of_row_q;
    hold_doubled_q    <= read_doubled_q;
    hold_skipped_q    <= read_skipped_q;
    hold_flow_r_q     <= read_flows_r_q;
    hold_flow_s_q     <= read_flows_s_q;
    hold_distance_r_q <= read_distances_r_q;
    hold_distance_s_q <= read_distances_s_q;
    if (rst) begin
      hold_valid_q <= 1'b0;
    end
  end

  // Stage subtract.
  always @(posedge clk) begin
    subtract_valid_q    <= hold_valid_q && valid_i;
    subtract_ends_q     <= hold_ends_q;
    subtract_doubled_q  <= hold_doubled_q;
    subtract_flow_q     <= hold_skipped_q ? 17'd0 :
                           ({1'b0, hold_flow_r_q} - {1'b0, hold_of_row_q ? 16'd0 : hold_flow_s_q});
    subtract_distance_q <= {1'b0, hold_distance_s_q} -
                           {1'b0, hold_of_row_q ? 16'd0 : hold_distance_r_q};
    if (rst) begin
      subtract_valid_q <= 1'b0;
    end
  end

  // Stage multiply.
  always @(posedge clk) begin
    multiply_valid_q   <= subtract_valid_q && valid_i;
    multiply_ends_q    <= subtract_ends_q;
    multiply_doubled_q <= subtract_doubled_q;
    multiply_product_q <= $signed(subtract_flow_q) * $signed(subtract_distance_q);
    if (rst) begin
      multiply_valid_q <= 1'b0;
    end
  end

  wire [46:0] addend_bits = {{13{multiply_product_q[33]}}, multiply_product_q};
  wire [46:0] addend      = multiply_doubled_q ? (addend_bits << 1) : addend_bits;

  always @(posedge clk) begin
    summed_q <= multiply_valid_q && multiply_ends_q && valid_i;
    sum_q    <= multiply_valid_q ? ((summed_q ? 47'd0 : sum_q) + addend) : 47'd0;
    if (rst) begin
      sum_q    <= 47'd0;
      summed_q <= 1'b0;
    end
  end

  assign summed_o = summed_q;
  assign sum_o    = sum_q;

endmodule

`default_nettype wire
`ifdef VERILATOR
/* verilator lint_restore */
`endif
