//! The top module on a bus: the design, with the names from which tools infer that interface.

use super::{Bus, Core};
use crate::engine::BYTE_SELECT_BITS;
use paco_rtl::rtl::Module;
use paco_rtl::rtl::verilog::{self, File};

/// AXI's channels, by how their signals' names start.
const CHANNELS: [&str; 6] = ["aw", "w", "b", "ar", "r", "irq"];

/// A port of a core's top module.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Pin {
    /// Its name on the top module.
    pub name: String,
    /// The design's port behind it, such as `rst` or `awaddr_i`. `None` for an ignored input.
    pub port: Option<String>,
    /// Whether the core drives it.
    pub is_output: bool,
    /// Whether it is the opposite of the design's port.
    pub is_inverted: bool,
    /// Its bits.
    pub width: u32,
    /// The index of its lowest bit.
    pub low_bit: u32,
}

impl Core {
    /// The ports of the top module around [`design`](Self::design): the clock, the reset, the rest.
    pub fn pins(&self, design: &Module) -> Vec<Pin> {
        let pin = |port: &str, width, is_output| Pin {
            name: self.bus.pin_name(port),
            port: Some(port.into()),
            is_output,
            is_inverted: (self.bus, port) == (Bus::Axi4Lite, "rst"),
            width,
            low_bit: if port == "adr_i" { BYTE_SELECT_BITS } else { 0 },
        };
        let inputs = design.inputs.iter().map(|port| (port, false));
        let outputs = design.outputs.iter().map(|port| (port, true));
        let mut ports: Vec<_> = inputs.chain(outputs).collect();
        if self.bus == Bus::Axi4Lite {
            ports.sort_by_key(|(port, _)| CHANNELS.iter().position(|c| port.name.starts_with(c)));
        }
        let mut pins = vec![pin("clk", 1, false), pin("rst", 1, false)];
        for (port, is_output) in ports {
            let pin = pin(&port.name, design.nodes[port.node].shape.width, is_output);
            let protection = pin.name.strip_suffix("addr").map(|channel| Pin {
                name: format!("{channel}prot"),
                port: None,
                width: 3,
                ..pin.clone()
            });
            pins.extend([pin].into_iter().chain(protection));
        }
        pins
    }

    /// The top module, unless `design` is the top itself.
    pub(super) fn wrapper(&self, design: &Module) -> Option<File> {
        let interrupt =
            "irq is high from the end\n// of a run until it is acknowledged or another starts.";
        let (about, body) = match self.bus {
            Bus::Native => return None,
            Bus::Axi4Lite => (
                format!("The engine as an AXI4-Lite subordinate. The reset is synchronous. {interrupt}"),
                "  // Every level of protection may use every register.
  wire unused = &{1'b0, s_axi_awprot, s_axi_arprot};

",
            ),
            Bus::Wishbone => (
                format!("The engine as a Wishbone B4 slave in standard mode, 32 bits wide. {interrupt}"),
                "",
            ),
            Bus::Uart(uart) => (
                format!(
                    "The engine behind a serial port of {} baud, 8N1. clk must be {} MHz. rst is
// synchronous and active high, and may be tied low. rx_i may change at any time. The outputs after
// tx_o are for LEDs, and may stay open.",
                    uart.baud(),
                    uart.clock_mhz()
                ),
                "  // Configuration gives this register its first value, so the design resets itself.
  reg awake_q;
  initial awake_q = 1'b0;
  always @(posedge clk) awake_q <= 1'b1;

",
            ),
        };
        let pins = self.pins(design);
        let connection = |pin: &Pin| {
            let (port, name) = (pin.port.as_deref()?, &pin.name);
            Some(match (self.bus, port) {
                (Bus::Uart(_), "rst") => format!(".rst({name} | ~awake_q)"),
                _ if pin.is_inverted => format!(".{port}(~{name})"),
                _ => format!(".{port}({name})"),
            })
        };
        let ports = Vec::from_iter(pins.iter().map(declaration)).join(",\n    ");
        let connections = Vec::from_iter(pins.iter().filter_map(connection)).join(",\n      ");
        let (top, inner) = (self.top(), verilog::module_name(design, &self.prefix));
        let module = verilog::with_directives(&format!(
            "module {top} (
    {ports}
);

{body}  {inner} core (
      {connections}
  );

endmodule
"
        ));
        Some(File {
            name: format!("{top}.v"),
            text: format!("// {about}\n\n{module}"),
        })
    }
}

impl Bus {
    fn pin_name(self, port: &str) -> String {
        match (self, port) {
            (Self::Native | Self::Uart(_), _) => port.into(),
            (_, "irq_o") => "irq".into(),
            (Self::Axi4Lite, "clk") => "aclk".into(),
            (Self::Axi4Lite, "rst") => "aresetn".into(),
            (Self::Axi4Lite, _) => format!("s_axi_{}", &port[..port.len() - "_i".len()]),
            (Self::Wishbone, "clk" | "rst") => format!("wb_{port}_i"),
            (Self::Wishbone, "dat_w_i") => "wb_dat_i".into(),
            (Self::Wishbone, "dat_r_o") => "wb_dat_o".into(),
            (Self::Wishbone, _) => format!("wb_{port}"),
        }
    }
}

fn declaration(pin: &Pin) -> String {
    let direction = if pin.is_output { "output" } else { "input " };
    let range = match pin.width {
        1 => String::new(),
        width => format!("[{}:{}]", pin.low_bit + width - 1, pin.low_bit),
    };
    format!("{direction} wire {range:>6} {}", pin.name)
}
