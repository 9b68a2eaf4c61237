//! What goes around a design on a board: its LEDs, and then the PLL and the reset.

use std::sync::Arc;

use super::{Board, Clock, Level};
use paco_rtl::rtl::verilog::{self, File};
use paco_rtl::rtl::{self, Builder, Module, bundle};

/// The top module of a build.
pub(super) const TOP: &str = "paco_board";

/// The module of [`pins`].
pub(super) const PINS: &str = "paco_pins";

/// How long the reset lasts once the PLL has locked.
pub const RESET_CYCLES: u64 = 4;

bundle! {
    /// What comes from the board.
    struct Inputs(_w: ()) {
        /// The serial line from the host.
        rx = 1,
    }

    /// The serial port's output.
    struct Serial {
        /// The serial line to the host.
        tx,
    }

    /// The outputs of a board that has LEDs.
    struct Leds {
        /// The LEDs, at the board's level. The lowest is lit once the reset is over.
        led,
    }
}

/// `design` as the pins show it: `rx_i`, `tx_o` and, if the board has LEDs, `led_o`.
///
/// The first LED is lit once the reset is over. The others show the design's other outputs.
pub fn pins(design: &Arc<Module>, board: &Board) -> Result<Arc<Module>, rtl::Error> {
    board.check().map_err(|cause| rtl::Error {
        module: "pins".into(),
        cause,
    })?;
    let m = Builder::new(
        "pins",
        "Puts the serial port and the status on a board's pins.",
    );
    let linked = m.instance("linked", design);
    let i: Inputs = m.inputs(());
    linked.connect("rx", i.rx);
    let serial = Serial {
        tx: linked.output("tx"),
    };
    if board.leds == 0 {
        return Ok(m.block(i, serial)?.module);
    }
    let statuses = linked.outputs().into_iter().filter(|name| name != "tx");
    let lit = std::iter::once(m.flag("awake", m.constant(1, 1)))
        .chain(statuses.map(|name| linked.output(&name).bit(0)))
        .chain(std::iter::repeat(m.constant(1, 0)));
    let lit = m.join(lit.take(board.leds as usize)).pack();
    let led = if board.led_on == Level::High {
        lit
    } else {
        !lit
    };
    Ok(m.block(i, (serial, Leds { led }))?.module)
}

/// The module that holds [`pins`]. It is plain Verilog, as a netlist can describe neither a PLL
/// nor the source of its own reset.
pub(super) fn board_top(board: &Board, clock: &Clock) -> File {
    let mut ports = vec!["input  wire oscillator_i".to_owned()];
    let mut connections = vec![".clk(clk)", ".rst(rst_q)", ".rx_i(rx_i)", ".tx_o(tx_o)"];
    ports.extend(board.button.map(|_| "input  wire button_i".into()));
    ports.extend(["input  wire rx_i".into(), "output wire tx_o".into()]);
    if board.leds > 0 {
        ports.push(format!("output wire [{}:0] led_o", board.leds - 1));
        connections.push(".led_o(led_o)");
    }
    if board.pulled_up > 0 {
        ports.push(format!("input  wire [{}:0] pulled_i", board.pulled_up - 1));
    }
    let mut held = "";
    if board.held_high {
        ports.push("output wire high_o".into());
        held = "  assign high_o = 1'b1;\n\n";
    }
    let released = match board.button {
        Some(Level::High) => " & ~button_i",
        Some(Level::Low) => " & button_i",
        None => "",
    };
    let (ports, connections) = (ports.join(",\n    "), connections.join(",\n      "));
    let (pll, mhz, last) = (clock.pll(), clock.mhz, RESET_CYCLES - 2);
    let module = verilog::with_directives(&format!(
        "module {TOP} (
    {ports}
);

  wire clk;
  wire locked;
{pll}
  // What ends the reset may change at any time, so it passes a synchroniser. Configuration
  // gives these registers their first values.
  reg [{last}:0] ready_q = 0;
  reg rst_q = 1'b1;
  always @(posedge clk) begin
    ready_q <= {{ready_q[{}:0], locked{released}}};
    rst_q   <= ~ready_q[{last}];
  end

  {PINS} pins (
      {connections}
  );

{held}endmodule
",
        last - 1
    ));
    let text =
        format!("// The top level on a board: a clock of {mhz:.3} MHz, and the reset.\n\n{module}");
    File {
        name: format!("{TOP}.v"),
        text,
    }
}

/// The opposite of [`board_top`], for a simulation: a module with the ports of [`pins`] that holds
/// the whole chip, which makes its own reset.
pub(super) fn socket(board: &Board) -> String {
    let mut ports = "input clk, rst, rx_i, output tx_o".to_owned();
    let mut connections = ".oscillator_i(clk), .rx_i(rx_i), .tx_o(tx_o)".to_owned();
    if board.leds > 0 {
        ports += &format!(", output [{}:0] led_o", board.leds - 1);
        connections += ", .led_o(led_o)";
    }
    if let Some(pressed) = board.button {
        connections += &format!(", .button_i(1'b{})", u8::from(pressed == Level::Low));
    }
    format!("module {PINS} ({ports});\n  {TOP} chip ({connections});\nendmodule\n")
}
