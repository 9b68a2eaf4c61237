// A Yosys techmap for the cells of each family whose models in its library are slow or missing.

// Gowin's LUT4 has the name of the ECP5's, and other ports.
`ifdef gowin
module LUT1 (input I0, output F);
  parameter [1:0] INIT = 0;
  \$lut #(.WIDTH(1), .LUT(INIT)) table_of (.A(I0), .Y(F));
endmodule

module LUT2 (input I0, I1, output F);
  parameter [3:0] INIT = 0;
  \$lut #(.WIDTH(2), .LUT(INIT)) table_of (.A({I1, I0}), .Y(F));
endmodule

module LUT3 (input I0, I1, I2, output F);
  parameter [7:0] INIT = 0;
  \$lut #(.WIDTH(3), .LUT(INIT)) table_of (.A({I2, I1, I0}), .Y(F));
endmodule

module LUT4 (input I0, I1, I2, I3, output F);
  parameter [15:0] INIT = 0;
  \$lut #(.WIDTH(4), .LUT(INIT)) table_of (.A({I3, I2, I1, I0}), .Y(F));
endmodule
`else
module LUT4 (input A, B, C, D, output Z);
  parameter [15:0] INIT = 0;
  \$lut #(.WIDTH(4), .LUT(INIT)) table_of (.A({D, C, B, A}), .Y(Z));
endmodule
`endif

module SB_LUT4 (input I0, I1, I2, I3, output O);
  parameter [15:0] LUT_INIT = 0;
  \$lut #(.WIDTH(4), .LUT(LUT_INIT)) table_of (.A({I3, I2, I1, I0}), .Y(O));
endmodule

// A PLL is locked from the start, and its output is its input.
module EHXPLLL (
    input CLKI, CLKFB, RST, STDBY, PHASESEL0, PHASESEL1, PHASEDIR, PHASESTEP, PHASELOADREG,
    input PLLWAKESYNC, ENCLKOP,
    output CLKOP, CLKOS, LOCK
);
  parameter CLKI_DIV = 1, FEEDBK_PATH = "", CLKFB_DIV = 1;
  parameter CLKOP_ENABLE = "", CLKOP_DIV = 1, CLKOP_CPHASE = 0;
  parameter CLKOS_ENABLE = "", CLKOS_DIV = 1, CLKOS_CPHASE = 0;
  assign {CLKOP, CLKOS, LOCK} = {CLKI, CLKI, !RST && !STDBY};
endmodule

module SB_PLL40_CORE (
    input REFERENCECLK, RESETB, BYPASS, EXTFEEDBACK, LATCHINPUTVALUE, SDI, SCLK,
    input [7:0] DYNAMICDELAY,
    output PLLOUTCORE, PLLOUTGLOBAL, LOCK, SDO
);
  parameter FEEDBACK_PATH = "", DIVR = 0, DIVF = 0, DIVQ = 0, FILTER_RANGE = 0;
  parameter DELAY_ADJUSTMENT_MODE_FEEDBACK = "", DELAY_ADJUSTMENT_MODE_RELATIVE = "";
  parameter PLLOUT_SELECT = "", SHIFTREG_DIV_MODE = 0, FDA_FEEDBACK = 0, FDA_RELATIVE = 0;
  parameter ENABLE_ICEGATE = 0, TEST_MODE = 0;
  assign {PLLOUTCORE, PLLOUTGLOBAL, LOCK, SDO} = {REFERENCECLK, REFERENCECLK, RESETB, 1'b0};
endmodule

module rPLL (
    input CLKIN, CLKFB, RESET, RESET_P,
    input [5:0] FBDSEL, IDSEL, ODSEL,
    input [3:0] PSDA, DUTYDA, FDLY,
    output CLKOUT, LOCK
);
  parameter DEVICE = "", FCLKIN = "", IDIV_SEL = 0, FBDIV_SEL = 0, ODIV_SEL = 0;
  assign {CLKOUT, LOCK} = {CLKIN, !RESET && !RESET_P};
endmodule
