//! The buses that an exported engine can have.

use serde::{Deserialize, Serialize};

use crate::protocol::baud::clocks_per_bit;
use crate::rule::RuleError;

/// How a design reaches the engine's registers.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum Bus {
    /// The engine's own requests and responses, on `{prefix}_top`.
    #[default]
    Native,
    /// AXI4-Lite, on `{prefix}_axi`. A C header, a driver and a FuseSoC core come with it.
    Axi4Lite,
    /// Wishbone B4, on `{prefix}_wishbone`. The same files come with it.
    Wishbone,
    /// The serial link of `paco fpga run`, on `{prefix}_uart`. A FuseSoC core comes with it.
    Uart(Uart),
}

impl Bus {
    /// Its name after `--bus`.
    pub fn name(self) -> &'static str {
        match self {
            Self::Native => "native",
            Self::Axi4Lite => "axi4-lite",
            Self::Wishbone => "wishbone",
            Self::Uart(_) => "uart",
        }
    }

    /// Whether a processor sees the registers as memory.
    pub fn is_mapped(self) -> bool {
        matches!(self, Self::Axi4Lite | Self::Wishbone)
    }
}

/// A clock, and a baud rate that can be made from it.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
#[serde(try_from = "Rates")]
pub struct Uart {
    clock_hz: u32,
    baud: u32,
    clocks_per_bit: u32,
}

#[derive(Deserialize)]
struct Rates {
    clock_hz: u32,
    baud: u32,
}

impl TryFrom<Rates> for Uart {
    type Error = RuleError;

    fn try_from(Rates { clock_hz, baud }: Rates) -> Result<Self, RuleError> {
        Self::new(f64::from(clock_hz) / 1e6, Some(baud))
    }
}

impl Uart {
    /// A clock that the engine meets on most chips, and that makes the hosts' usual rate exactly.
    pub const USUAL_MHZ: f64 = 48.0;
    /// Rates that USB adapters commonly make, the fastest first.
    const COMMON_RATES: [u32; 9] = [
        3_000_000, 2_000_000, 1_000_000, 921_600, 500_000, 230_400, 115_200, 57_600, 9_600,
    ];

    /// Without a `baud`, it is the fastest common rate that suits the clock.
    pub fn new(clock_mhz: f64, baud: Option<u32>) -> Result<Self, RuleError> {
        if !(1.0..=1000.0).contains(&clock_mhz) {
            let cause = format!("the clock must be 1 to 1000 MHz, not {clock_mhz}");
            return Err(RuleError::Parameter(cause));
        }
        let clock_hz = (clock_mhz * 1e6).round() as u32;
        let at = |baud: u32| {
            let clocks_per_bit = clocks_per_bit(f64::from(clock_hz) / 1e6, baud.into())?;
            Some(Self {
                clock_hz,
                baud,
                clocks_per_bit,
            })
        };
        let common = Self::COMMON_RATES.into_iter().find_map(at);
        let common = common.expect("the lowest rate suits every clock from 1 MHz");
        baud.map_or(Ok(common), |baud| {
            at(baud).ok_or_else(|| {
                RuleError::Parameter(format!(
                    "a clock of {clock_mhz} MHz does not suit {baud} baud, whose bits need nearly \
                     a whole number of cycles, and enough to find their middle; {} baud suits it",
                    common.baud
                ))
            })
        })
    }

    /// The clock that the design must be given.
    pub fn clock_mhz(self) -> f64 {
        f64::from(self.clock_hz) / 1e6
    }

    /// The rate of the host's serial port.
    pub fn baud(self) -> u32 {
        self.baud
    }

    /// Clock cycles in one serial bit.
    pub fn clocks_per_bit(self) -> u32 {
        self.clocks_per_bit
    }
}
