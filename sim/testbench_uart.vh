  // A host on the serial line, with the frames that docs/link.md of paco describes.
  localparam BIT = @CLOCKS_PER_BIT@;
  localparam [7:0] END = 8'hc0, ESCAPE = 8'hdb, ESCAPED_END = 8'hdc, ESCAPED_ESCAPE = 8'hdd;
  localparam [7:0] WANTS_REPLY = 8'd1, GREETS = 8'd2, OPEN = 8'd1;
  localparam [31:0] RESIDUE = 32'hdebb20e3;
  // A payload that is longer has no room for another group and another write.
  localparam FULL = 236;

  reg rx = 1'b1;
  wire tx;

  // The design resets itself.
  @PREFIX@_uart engine (
      .clk(clk),
      .rst(1'b0),
      .rx_i(rx),
      .tx_o(tx),
      .working_o(),
      .done_o(done),
      .connected_o(),
      .traffic_o(),
      .damaged_o()
  );

  function [31:0] crc_after(input [31:0] crc, input [7:0] value);
    begin
      crc_after = crc ^ {24'd0, value};
      repeat (8) crc_after = (crc_after >> 1) ^ (crc_after[0] ? 32'hedb88320 : 32'd0);
    end
  endfunction

  reg [7:0] reply[0:15];
  reg [7:0] heard;
  reg [31:0] heard_crc = ~32'd0;
  reg escaped = 1'b0;
  integer heard_bytes = 0, replies = 0;
  always @(negedge tx) begin
    repeat (BIT / 2) @(negedge clk);
    repeat (8) begin
      repeat (BIT) @(negedge clk);
      heard = {tx, heard[7:1]};
    end
    repeat (BIT) @(negedge clk);
    if (tx !== 1'b1) $fatal(1, "FAIL: a byte from the engine has no stop bit");
    if (heard === END) begin
      if (heard_bytes > 0) begin
        if (heard_crc !== RESIDUE) $fatal(1, "FAIL: a reply has the wrong checksum");
        replies = replies + 1;
      end
      heard_bytes = 0;
      heard_crc   = ~32'd0;
    end else if (heard !== ESCAPE) begin
      reply[heard_bytes] = !escaped ? heard : heard == ESCAPED_END ? END : ESCAPE;
      heard_crc = crc_after(heard_crc, reply[heard_bytes]);
      heard_bytes = heard_bytes + 1;
    end
    escaped = heard === ESCAPE;
  end

  // Some bytes follow at once, and some after a pause.
  integer pauses = 1;
  task send_raw(input [7:0] value);
    reg [9:0] bits;
    begin
      bits = {1'b1, value, 1'b0};
      repeat (10) begin
        {bits, rx} = {1'b1, bits};
        repeat (BIT) tick;
      end
      if (($random(pauses) & 3) == 0) repeat ($random(pauses) & 15) tick;
    end
  endtask

  reg [31:0] sent_crc;
  task send(input [7:0] value);
    begin
      sent_crc = crc_after(sent_crc, value);
      if (value == END || value == ESCAPE) send_raw(ESCAPE);
      send_raw(value == END ? ESCAPED_END : value == ESCAPE ? ESCAPED_ESCAPE : value);
    end
  endtask

  reg [7:0] payload[0:255];
  reg [7:0] number = 0;
  integer length = 0, requests = 0;
  task exchange(input [7:0] flags);
    integer k;
    reg [31:0] checksum;
    begin
      sent_crc = ~32'd0;
      send_raw(END);
      send(flags);
      send(number);
      for (k = 0; k < length; k = k + 1) send(payload[k]);
      checksum = ~sent_crc;
      for (k = 0; k < 4; k = k + 1) send(checksum[8*k+:8]);
      send_raw(END);
      length   = 0;
      requests = requests + 1;
      while (replies < requests) tick;
      number  = reply[0];
      refused = reply[1] !== OPEN;
      answer  = {reply[6], reply[5], reply[4], reply[3]};
    end
  endtask

  task append(input [7:0] value);
    begin
      payload[length] = value;
      length = length + 1;
    end
  endtask

  // Writes wait for a read, a command or a full frame, so a refusal may be that of an earlier one.
  integer group;
  task transfer(input writes);
    reg [7:0] head;
    integer k;
    begin
      if (requests == 0) exchange(WANTS_REPLY | GREETS);
      head = address + (!writes ? 8'd0 : |data[31:16] ? 8'd3 : {7'd0, |data[15:8]});
      if (writes && length > 0 && payload[group] == head && payload[group+1] != 8'hff) begin
        payload[group+1] = payload[group+1] + 8'd1;
      end else begin
        group = length;
        append(head);
        append({writes, 7'd0});
      end
      for (k = 0; writes && k <= head[1:0]; k = k + 1) append(data[8*k+:8]);
      if (!writes || address == COMMAND || length > FULL) exchange(WANTS_REPLY);
    end
  endtask
