  reg cyc = 1'b0;
  reg stb = 1'b0;
  reg we = 1'b0;
  wire ack, err;
  wire [31:0] rdata;

  @PREFIX@_wishbone engine (
      .wb_clk_i(clk),
      .wb_rst_i(rst),
      .wb_cyc_i(cyc),
      .wb_stb_i(stb),
      .wb_we_i(we),
      .wb_adr_i({4'd0, address[7:2]}),
      .wb_sel_i(4'b1111),
      .wb_dat_i(data),
      .wb_dat_o(rdata),
      .wb_ack_o(ack),
      .wb_err_o(err),
      .irq(done)
  );

  task transfer(input writes);
    begin
      {cyc, stb, we} = {2'b11, writes};
      tick;
      while ((ack | err) !== 1'b1) tick;
      answer  = rdata;
      refused = err;
      // The transfer ends at the rising edge that sees its answer.
      tick;
      {cyc, stb} = 2'b00;
    end
  endtask
