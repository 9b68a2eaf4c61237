//! Which clocks can make which baud rates.

/// A byte is sampled up to 9.5 bits after its edge, so the two ends may differ by 5% at most.
/// This leaves most of that to the adapter and to the sampling.
const BAUD_TOLERANCE: f64 = 0.015;
/// A bit must last this long for its middle to be found.
pub(crate) const MIN_CLOCKS_PER_BIT: u32 = 8;

/// The cycles in a bit of a serial port that runs from `mhz`, if it can talk to one at `rate`.
pub(crate) fn clocks_per_bit(mhz: f64, rate: f64) -> Option<u32> {
    let cycles = (mhz * 1e6 / rate).round() as u32;
    let own = mhz * 1e6 / f64::from(cycles);
    (cycles >= MIN_CLOCKS_PER_BIT && (own / rate - 1.0).abs() <= BAUD_TOLERANCE).then_some(cycles)
}
