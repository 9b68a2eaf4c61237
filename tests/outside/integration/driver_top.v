// The engine twice, on each of its memory buses.
module driver_top (
    input aclk, wb_clk_i, rst,
    input s_axi_awvalid, s_axi_wvalid, s_axi_bready, s_axi_arvalid, s_axi_rready,
    input [11:0] s_axi_awaddr, s_axi_araddr,
    input [2:0] s_axi_awprot, s_axi_arprot,
    input [31:0] s_axi_wdata,
    input [3:0] s_axi_wstrb,
    output s_axi_awready, s_axi_wready, s_axi_bvalid, s_axi_arready, s_axi_rvalid, axi_irq,
    output [1:0] s_axi_bresp, s_axi_rresp,
    output [31:0] s_axi_rdata,

    input wb_cyc_i, wb_stb_i, wb_we_i,
    input [11:2] wb_adr_i,
    input [3:0] wb_sel_i,
    input [31:0] wb_dat_i,
    output wb_ack_o, wb_err_o, wb_irq,
    output [31:0] wb_dat_o
);
  my_ants_axi axi (.aresetn(!rst), .irq(axi_irq), .*);
  my_ants_wishbone wishbone (.wb_rst_i(rst), .irq(wb_irq), .*);
endmodule
