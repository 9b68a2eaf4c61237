// Loads an instance, runs it, and compares the engine's state and counters with paco's.
// Prints PASS, or ends with an error. Run it in the folder of its two files of vectors:
//
//   iverilog -s @PREFIX@_testbench -o testbench *.v && vvp testbench
//
// @PREFIX@_load.hex has lines of `address value`, to be written in order.
// @PREFIX@_expected.hex has lines of `write address value`, for when the run is done.

`timescale 1ns / 1ps
`default_nettype none

module @PREFIX@_testbench;

  localparam [63:0] RUN_CYCLES = 64'd@CYCLES@;
  localparam CHECKS = @CHECKS@;
  localparam [7:0] COMMAND = 8'h@COMMAND@;
  localparam [31:0] ACKNOWLEDGE = @ACKNOWLEDGE@;
  // Cycles that the bus may take for one access.
  localparam [63:0] PATIENCE = 64'd@PATIENCE@;

  reg clk = 1'b0;
  reg rst = 1'b1;
  always #5 clk = ~clk;

  // The testbench acts at falling edges, so that nothing races with the design.
  reg [63:0] cycle = 0;
  reg [63:0] deadline = PATIENCE;
  task tick;
    begin
      @(negedge clk);
      cycle = cycle + 1;
      if (cycle > deadline) $fatal(1, "FAIL: the engine is still silent in cycle %0d", cycle);
    end
  endtask

  wire done;
  reg [7:0] address = 0;
  reg [31:0] data = 0;
  reg [31:0] answer;
  reg refused;

@BUS@

  // Writes a value, or reads and compares it.
  task apply(input writes, input [7:0] at, input [31:0] value);
    begin
      deadline = cycle + PATIENCE;
      address = at;
      data = value;
      transfer(writes);
      if (refused !== 1'b0) $fatal(1, "FAIL: the engine refused an access to %h", at);
      if (!writes && answer !== value) $fatal(1, "FAIL: %h reads %h, not %h", at, answer, value);
    end
  endtask

  integer file, checks;
  reg [31:0] first, second, third;
  initial begin
    repeat (2) tick;
    rst = 1'b0;
    tick;

    file = $fopen("@PREFIX@_load.hex", "r");
    if (file == 0) $fatal(1, "FAIL: cannot open @PREFIX@_load.hex");
    while ($fscanf(file, "%h %h", first, second) == 2) begin
      if (done !== 1'b0) $fatal(1, "FAIL: done is high before the run");
      apply(1'b1, first[7:0], second);
    end
    $fclose(file);

    deadline = cycle + RUN_CYCLES + PATIENCE;
    while (done !== 1'b1) tick;

    file = $fopen("@PREFIX@_expected.hex", "r");
    if (file == 0) $fatal(1, "FAIL: cannot open @PREFIX@_expected.hex");
    for (checks = 0; checks < CHECKS; checks = checks + 1) begin
      if ($fscanf(file, "%h %h %h", first, second, third) != 3)
        $fatal(1, "FAIL: line %0d of @PREFIX@_expected.hex is missing or damaged", checks + 1);
      apply(first[0], second[7:0], third);
    end
    $fclose(file);

    apply(1'b1, COMMAND, ACKNOWLEDGE);
    if (done !== 1'b0) $fatal(1, "FAIL: done stays high after it is acknowledged");
    $display("PASS: %0d accesses as expected, after a run of %0d cycles", CHECKS, RUN_CYCLES);
    $finish;
  end

endmodule

`default_nettype wire
