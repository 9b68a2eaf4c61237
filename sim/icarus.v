// Runs a design in Icarus Verilog under the host's commands. README.md has the protocol.

`timescale 1ns / 1ps

module Harness;

  localparam SET = 0, STEP = 1, WAIT = 2, STREAM = 3;
  localparam ANSWER = 0, RECORD = 1, HEARTBEAT = 2, FINISHED = 3;
  localparam STDIN = 32'h8000_0000, STDOUT = 32'h8000_0001;
  localparam IS_TEXT = @IS_TEXT@;
  // Long enough for the small delays that some designs put on their assignments.
  localparam HALF_PERIOD = 50;
  localparam HEARTBEAT_CYCLES = 64;

  reg         clk = 1'b0;
  reg  [31:0] inputs[0:@INPUTS@-1];
  wire [31:0] probes[0:@PROBES@-1];

@WIRING@
  integer host, i;
  reg [31:0] command, index, count, gate_index = 0, gate_count = 0, record_length = 0;
  reg [63:0] value, limit, waited, cycle = 0;
  reg gate_open;
  reg [8*4096-1:0] vcd_path;

  initial
    if ($value$plusargs("vcd=%s", vcd_path)) begin
      $dumpfile(vcd_path);
      $dumpvars(0, dut);
    end

  task receive(output [31:0] word);
    if (IS_TEXT) begin
      if ($fscanf(STDIN, "%h", word) != 1) $finish;
    end else if ($fread(word, STDIN) != 4) $finish;
  endtask

  task receive_long(output [63:0] long);
    begin
      receive(long[63:32]);
      receive(long[31:0]);
    end
  endtask

  task send(input [31:0] kind, input [63:0] number, input [31:0] first, input [31:0] length);
    begin
      $fwrite(host, "@TWO_STATE@", {number, length, kind});
      for (i = first; i < first + length && i < @PROBES@; i = i + 1)
        $fwrite(host, "@FOUR_STATE@", probes[i]);
      if (first + length > @PROBES@) begin
@PACKED@      end
      if (kind >= HEARTBEAT) $fflush(host);
    end
  endtask

  function keep_waiting(input [31:0] first);
    reg [63:0] present;
    begin
      present = {count > 1 ? probes[first+1] : 32'd0, probes[first]};
      keep_waiting = ^present !== 1'bx && present != value;
    end
  endfunction

  // Starts and ends with the clock low and all logic settled.
  task tick;
    begin
      gate_open = gate_count == 0;
      for (i = gate_index; i < gate_index + gate_count; i = i + 1)
        gate_open = gate_open || probes[i] !== 0;
      if (record_length != 0 && gate_open) send(RECORD, cycle, 0, record_length);
      clk = 1'b1;
      #HALF_PERIOD clk = 1'b0;
      #HALF_PERIOD cycle = cycle + 1;
      if (cycle % HEARTBEAT_CYCLES == 0) send(HEARTBEAT, cycle, 0, 0);
    end
  endtask

  initial begin
    if (IS_TEXT) host = STDOUT;
    else host = $fopen("/dev/fd/3", "wb");
    for (i = 0; i < @INPUTS@; i = i + 1) inputs[i] = 0;
    forever begin
      receive(command);
      index = command[23:0];
      if (command[31:24] != SET) #HALF_PERIOD;
      case (command[31:24])
        SET: receive(inputs[index]);
        STEP: begin
          receive_long(limit);
          for (waited = 0; waited < limit; waited = waited + 1) tick;
        end
        WAIT: begin
          receive(count);
          receive_long(value);
          receive_long(limit);
          waited = 0;
          while (waited < limit && keep_waiting(index)) begin
            tick;
            waited = waited + 1;
          end
          send(ANSWER, waited, index, count);
        end
        STREAM: begin
          gate_index = index;
          receive(gate_count);
          receive(record_length);
        end
        default: send(FINISHED, cycle, 0, 0);
      endcase
    end
  end

endmodule
