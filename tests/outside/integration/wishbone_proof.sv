// Whatever a master does, even if it gives up on a transfer, paco_wishbone keeps the rules of
// Wishbone B4 for a slave in standard mode. The reset may come at any time.
module proof (
    input wb_clk_i, wb_rst_i, wb_cyc_i, wb_stb_i, wb_we_i,
    input [11:2] wb_adr_i,
    input [3:0] wb_sel_i,
    input [31:0] wb_dat_i
);
  wire wb_ack_o, wb_err_o, irq;
  wire [31:0] wb_dat_o;
  paco_wishbone core (.*);

  initial assume (wb_rst_i);
  wire strobed = wb_cyc_i && wb_stb_i, answered = wb_ack_o || wb_err_o;
  reg [3:0] waited;
  reg started = 1'b0;
  always @(posedge wb_clk_i) begin
    started <= 1'b1;
    waited  <= !wb_rst_i && strobed && !answered ? waited + 1 : 0;
    if (started) begin
      answer_needs_cyc_and_stb: assert (!answered || strobed);  // Rules 3.30, 3.35 and 3.50
      one_answer_at_a_time: assert (!(wb_ack_o && wb_err_o));  // Rule 3.45
      if ($past(wb_rst_i)) reset_silences: assert (!answered);  // Rule 3.00
      // An earlier answer would be that of a transfer before this one.
      answer_is_its_own: assert (!answered || waited >= 3);
      answer_comes: assert (waited <= 5);
    end
  end
endmodule
