//! The rates that a board's USB serial adapter can make (FTDI's application note AN232B-05).

use serde::{Deserialize, Serialize};

/// How far the rate that an adapter makes may be from the one that it is asked for. Beyond this,
/// drivers that round the divisor differently would make different rates.
const TOLERANCE: f64 = 0.015;
/// A divisor is counted in eighths, and has 17 bits.
const MAX_EIGHTHS: u32 = (1 << 17) - 1;

/// The chip between a board's USB socket and its serial pins.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Bridge {
    /// FTDI's full-speed chips, up to 3,000,000 baud: the FT231X, and the FT232R alike.
    #[serde(alias = "ft232r")]
    Ft231x,
    /// FTDI's high-speed chips, up to 12,000,000 baud: the FT2232H, FT232H and FT4232H.
    #[serde(alias = "ft232h", alias = "ft4232h")]
    Ft2232h,
}

impl Bridge {
    /// The rate that it makes when it is asked for `baud`, or else the nearest that it can make.
    pub(super) fn rate(self, baud: u32) -> Result<f64, Vec<u32>> {
        let fastest = match self {
            Self::Ft2232h if baud >= 1200 => 12e6,
            _ => 3e6,
        };
        // Below 2, the only divisors are 1 and 1.5.
        let divisors = [8, 12].into_iter().chain(16..=MAX_EIGHTHS);
        let rates = divisors.map(|eighths| 8.0 * fastest / f64::from(eighths));
        let baud = f64::from(baud);
        let above = rates.clone().take_while(|&rate| rate >= baud).last();
        let below = rates.clone().find(|&rate| rate < baud);
        let nearest = || below.into_iter().chain(above);
        let tolerance = if baud > fastest / 2.0 { 0.0 } else { TOLERANCE };
        let error = |rate: &f64| (rate / baud - 1.0).abs();
        let best = nearest().min_by(|a, b| error(a).total_cmp(&error(b)));
        best.filter(|rate| error(rate) <= tolerance)
            .ok_or_else(|| nearest().map(|rate| rate.round() as u32).collect())
    }
}
