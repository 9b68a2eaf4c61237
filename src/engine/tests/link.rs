//! The ways to the bus: the serial link, and the AXI bridge.

use super::{Bench, build};
use crate::engine;
use crate::protocol::frame;
use crate::rule::Kind;

/// The module `name` of a link with four cycles for each bit.
fn link(name: &str) -> Bench {
    Bench::new(&engine::linked(&build(Kind::Qap, &[]), 4).unwrap(), name)
}

/// The bytes on the line for `body`.
fn framed(body: &[u8]) -> Vec<u8> {
    let mut line = Vec::new();
    frame::encode(body, &mut line);
    line
}

#[test]
fn the_checksum_takes_eight_cycles_for_a_byte() {
    link("checksum").run(
        "
        1 | add=1 data=0x31 | remainder=0xffffffff
        8 | add=0           |
        1 | clear=1         | remainder=0x7c231048 | the inverse of the CRC-32 of '1'
        1 |                 | remainder=0xffffffff
        ",
    );
}

#[test]
fn the_receiver_gives_a_byte_in_its_stop_bit() {
    link("uart_receiver").run(
        "
         4 | rx=1 | valid=0
         4 | rx=0 | valid=0        | the start bit
        12 | rx=1 | valid=0        | the lowest three bits
        20 | rx=0 | valid=0
         5 | rx=1 | valid=0        | half a bit, and three registers
         1 |      | valid=1 data=7
         4 |      | valid=0
        ",
    );
}

#[test]
fn the_transmitter_sends_the_lowest_bit_first() {
    link("uart_transmitter").run(
        "
         1 | valid=1 data=7 | tx=1 ready=1
         4 | valid=0        | tx=0 ready=0 | the start bit
        12 |                | tx=1
        20 |                | tx=0
         4 |                | tx=1 ready=0 | the stop bit
         1 |                | tx=1 ready=1
        ",
    );
}

#[test]
fn the_deframer_offers_a_whole_frame_and_drops_a_short_one() {
    let mut deframer = link("deframer");
    for byte in framed(&[1, frame::END]) {
        deframer.run(&format!(
            "
         1 | received_valid=1 received_data={byte} | offered=0
        39 | received_valid=0 |
        "
        ));
    }
    deframer.run(
        "
        1 |                  | offered=1 offered_length=2 damaged=0
        1 | taken=1          |
        1 | taken=0 received_valid=1 received_data=9 | offered=0
        1 | received_valid=0 | store=0
        1 |                  | store=1 store_address=0 store_byte=9
        1 | received_valid=1 received_data=0xc0 |                     | the frame ends too soon
        1 | received_valid=0 | damaged=0
        1 |                  | damaged=1 offered=0
        ",
    );
}

#[test]
fn the_framer_escapes_a_byte_and_appends_the_checksum() {
    let mut framer = link("framer");
    framer.run(
        "
        1 | reply_active=1 send_ready=1   | idle=1
        1 |                               | send_valid=1 send_data=0xc0 | the frame begins
        1 | reply_valid=1 reply_byte=0xc0 | reply_ready=1
        1 | reply_active=0 reply_valid=0  | reply_ready=0
        ",
    );
    for byte in &framed(&[0xc0])[1..] {
        framer.run(&format!(
            "
        ... | send_ready=1 | send_valid=1
         39 | send_ready=0 | send_valid=0 send_data={byte}
        "
        ));
    }
    framer.run("1 | | idle=1");
}

#[test]
fn the_sequencer_echoes_a_greeting_after_the_head_of_its_reply() {
    link("sequencer").run("
          1 | store=1 store_byte=3               |                               | a greeting that wants a reply
          1 | store_address=1 store_byte=0       |                               | its number
          1 | store_address=2 store_byte=0x5a    |
          1 | store=0 offered=1 offered_length=3 | connected=0
          1 | offered=0                          | taken=1 executing=1
        ... |                                    | greeted=1 connected=1
        ... | framer_idle=1 reply_ready=1        | reply_valid=1 reply_byte=1    | the next number
          1 |                                    | reply_valid=1 reply_byte=1    | the link is open
          1 |                                    | reply_valid=1 reply_byte=0    | no transfers
          1 |                                    | reply_valid=1 reply_byte=0x5a
        ... |                                    | reply_active=0
        ");
}

#[test]
fn the_link_replies_to_a_greeting_on_the_line() {
    let mut link = link("link");
    link.run("4 | rx=1 | tx=1");
    for byte in framed(&[3, 0]) {
        // A start bit, the byte and a stop bit.
        let bits = 0x200 | u32::from(byte) << 1;
        (0..10).for_each(|bit| link.run(&format!("4 | rx={} | connected=0", bits >> bit & 1)));
    }
    link.run(
        "
        ... |   | connected=1 damaged=0
        ... |   | tx=0                  | the reply's first start bit
        ",
    );
}

#[test]
fn the_axi_bridge_lets_a_write_and_a_read_take_turns() {
    let core = engine::axi_lite(&build(Kind::Qap, &[])).unwrap();
    Bench::new(&core, "axi_bridge").run(
        "
        1 | awvalid=1 wvalid=1 wstrb=15 awaddr=0x20 arvalid=1 araddr=0x120 | req_valid=0
        1 | req_ready=1             | req_valid=0
        1 |                         | req_valid=1 req_write=1 req_address=0x20 awready=1 arready=0
        1 | req_ready=0 rsp_valid=1 | bvalid=1 bresp=0 rsp_ready=0
        1 | bready=1                | bvalid=1 rsp_ready=1
        1 | req_ready=1 rsp_valid=0 |                              | another write waits
        1 |                         | arready=1 req_address=0x21   | beyond the map, so made odd
        1 | req_ready=0 rsp_valid=1 rsp_error=1 | rvalid=1 rresp=2 bvalid=0
        ",
    );
}
