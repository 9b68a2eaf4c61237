//! The engine's clock: the PLL's dividers, and the serial port's.
//!
//! The PLLs' ranges and settings are those of `icepll` in IceStorm, `ecppll` in Trellis and
//! `gowin_pll` in Apycula.

use std::ops::RangeInclusive;

use super::family::GOWIN_DIE;
use super::{Board, Error, Family};
use crate::protocol::baud::{MIN_CLOCKS_PER_BIT, clocks_per_bit};

/// The slowest input of Lattice's PLLs.
const MIN_INPUT_MHZ: f64 = 10.0;
/// The middle of the range of an ECP5's VCO, which is 400 to 800 MHz.
const ECP5_VCO_MHZ: f64 = 600.0;
/// What an output of an ECP5's PLL can be.
const ECP5_OUTPUT_MHZ: RangeInclusive<f64> = 10.0..=400.0;
/// The slowest input of a Gowin PLL, and of its phase detector.
const GOWIN_MIN_MHZ: f64 = 3.0;
/// The largest divider between a Gowin PLL's output and its phase detector.
const GOWIN_MAX_FEEDBACK: u32 = 64;

/// A clock that a board's PLL can make, and that its serial port can run from.
#[derive(Debug, Clone, Copy, PartialEq)]
pub struct Clock {
    /// Its frequency.
    pub mhz: f64,
    /// Bits a second on the serial port.
    pub baud: u32,
    /// Cycles in one of those bits.
    pub clocks_per_bit: u32,
    family: Family,
    oscillator_mhz: f64,
    /// From the oscillator to the phase detector.
    reference: u32,
    /// From the PLL's own oscillator to the phase detector.
    feedback: u32,
    /// From the PLL's own oscillator to the clock.
    output: u32,
}

struct Limits {
    input_mhz: RangeInclusive<f64>,
    vco_mhz: RangeInclusive<f64>,
    output_mhz: RangeInclusive<f64>,
    min_detector_mhz: f64,
    max_reference: u32,
    max_feedback: u32,
    outputs: Vec<u32>,
}

impl Limits {
    fn of(family: Family) -> Self {
        match family {
            Family::Ecp5 => Self {
                input_mhz: MIN_INPUT_MHZ..=400.0,
                // The narrowest band around the middle that leaves no gap between the outputs.
                vco_mhz: 0.8 * ECP5_VCO_MHZ..=1.2 * ECP5_VCO_MHZ,
                output_mhz: ECP5_OUTPUT_MHZ,
                min_detector_mhz: 3.125,
                max_reference: 128,
                max_feedback: 256,
                outputs: (1..=128).collect(),
            },
            Family::Ice40 => Self {
                input_mhz: MIN_INPUT_MHZ..=133.0,
                vco_mhz: 533.0..=1066.0,
                output_mhz: 16.0..=275.0,
                min_detector_mhz: MIN_INPUT_MHZ,
                max_reference: 16,
                max_feedback: 128,
                outputs: (1..=6).map(|power| 1 << power).collect(),
            },
            // What all speed grades allow.
            Family::Gowin => Self {
                input_mhz: GOWIN_MIN_MHZ..=400.0,
                vco_mhz: 500.0..=1000.0,
                output_mhz: 4.0..=500.0,
                min_detector_mhz: GOWIN_MIN_MHZ,
                max_reference: 64,
                max_feedback: 333,
                outputs: vec![2, 4, 8, 16, 32, 48, 64, 80, 96, 112, 128],
            },
        }
    }
}

impl Clock {
    /// The fastest clock up to `mhz` that suits `baud`.
    pub fn at_most(board: &Board, mhz: f64, baud: u32) -> Result<Self, Error> {
        let limits = Limits::of(board.family);
        for (what, value, range) in [
            ("an oscillator", board.oscillator_mhz, &limits.input_mhz),
            ("a clock", mhz, &limits.output_mhz),
        ] {
            if !range.contains(&value) {
                let (name, low, high) = (&board.name, range.start(), range.end());
                return Err(Error::Unavailable(format!(
                    "the PLL of {name} needs {what} of {low} to {high} MHz, not {value}"
                )));
            }
        }
        let rate = match board.known_bridge() {
            None => f64::from(baud),
            Some(bridge) => bridge.rate(baud).map_err(|nearest| {
                let nearest: Vec<_> = nearest.iter().map(u32::to_string).collect();
                Error::Unavailable(format!(
                    "the serial adapter of {} cannot make {baud} baud; ask for {}",
                    board.name,
                    nearest.join(" or ")
                ))
            })?,
        };
        let mut best: Option<Self> = None;
        // Of equally good ones the first stays: that with the fastest phase detector.
        for reference in 1..=limits.max_reference {
            let detector = board.oscillator_mhz / f64::from(reference);
            for feedback in 1..=limits.max_feedback {
                let vco = detector * f64::from(feedback);
                if detector < limits.min_detector_mhz || !limits.vco_mhz.contains(&vco) {
                    continue;
                }
                for &output in &limits.outputs {
                    let made = vco / f64::from(output);
                    let clock = Self {
                        mhz: made,
                        baud,
                        clocks_per_bit: (made * 1e6 / rate).round() as u32,
                        family: board.family,
                        oscillator_mhz: board.oscillator_mhz,
                        reference,
                        feedback,
                        output,
                    };
                    let is_better = best.is_none_or(|best| clock.is_better_than(&best));
                    let is_allowed = (*limits.output_mhz.start()..=mhz + 1e-9).contains(&made);
                    if is_better && is_allowed && clock.suits(rate) && clock.closes_its_loop() {
                        best = Some(clock);
                    }
                }
            }
        }
        best.ok_or_else(|| {
            Error::Unavailable(format!(
                "no clock of {} up to {mhz} MHz suits {baud} baud, whose bits need a whole number \
                 of cycles, {MIN_CLOCKS_PER_BIT} or more; ask for a lower rate",
                board.name
            ))
        })
    }

    /// Whether its serial port can talk to one at `rate`.
    fn suits(&self, rate: f64) -> bool {
        clocks_per_bit(self.mhz, rate) == Some(self.clocks_per_bit)
    }

    fn vco_mhz(&self) -> f64 {
        self.oscillator_mhz * f64::from(self.feedback) / f64::from(self.reference)
    }

    /// Faster, or on an ECP5 as fast with a VCO that is nearer to the middle of its range.
    fn is_better_than(&self, other: &Self) -> bool {
        let [own, others] = [self, other].map(|clock| (clock.vco_mhz() - ECP5_VCO_MHZ).abs());
        let is_nearer = self.family == Family::Ecp5 && own < others - 1e-9;
        self.mhz > other.mhz + 1e-9 || (self.mhz > other.mhz - 1e-9 && is_nearer)
    }

    /// An ECP5's loop passes its first output, which has a range too, and then a second divider.
    /// This gives the two dividers.
    fn loop_dividers(&self) -> Option<(u32, u32)> {
        let mut pairs = (1..=80).map(|second| (self.feedback / second, second));
        pairs.find(|&(first, second)| {
            first * second == self.feedback
                && first <= 128
                && ECP5_OUTPUT_MHZ.contains(&(self.vco_mhz() / f64::from(first)))
        })
    }

    fn closes_its_loop(&self) -> bool {
        match self.family {
            Family::Ecp5 => self.loop_dividers().is_some(),
            Family::Ice40 => true,
            // The loop passes the output's divider first.
            Family::Gowin => {
                self.feedback.is_multiple_of(self.output)
                    && self.feedback / self.output <= GOWIN_MAX_FEEDBACK
            }
        }
    }

    /// The Verilog of a PLL that drives `clk` and `locked` from `oscillator_i`.
    pub(super) fn pll(&self) -> String {
        let (reference, feedback, output) = (self.reference, self.feedback, self.output);
        match self.family {
            // The first output only closes the loop, so that the second has a divider of its own.
            Family::Ecp5 => {
                let (first, second) = self.loop_dividers().unwrap_or((feedback, 1));
                format!(
                    r#"  wire feedback;
  (* ICP_CURRENT = "12", LPF_RESISTOR = "8", MFG_ENABLE_FILTEROPAMP = "1", MFG_GMCREF_SEL = "2" *)
  EHXPLLL #(
      .CLKI_DIV({reference}),
      .FEEDBK_PATH("CLKOP"),
      .CLKFB_DIV({second}),
      .CLKOP_ENABLE("ENABLED"),
      .CLKOP_DIV({first}),
      .CLKOP_CPHASE({}),
      .CLKOS_ENABLE("ENABLED"),
      .CLKOS_DIV({output}),
      .CLKOS_CPHASE({})
  ) pll (
      .CLKI(oscillator_i),
      .CLKOP(feedback),
      .CLKFB(feedback),
      .CLKOS(clk),
      .LOCK(locked),
      .RST(1'b0),
      .STDBY(1'b0),
      .PHASESEL0(1'b0),
      .PHASESEL1(1'b0),
      .PHASEDIR(1'b1),
      .PHASESTEP(1'b1),
      .PHASELOADREG(1'b1),
      .PLLWAKESYNC(1'b0),
      .ENCLKOP(1'b0)
  );
"#,
                    first - 1,
                    output - 1
                )
            }
            Family::Ice40 => {
                let detector = self.oscillator_mhz / f64::from(reference);
                let bounds = [17.0, 26.0, 44.0, 66.0, 101.0];
                format!(
                    r#"  SB_PLL40_CORE #(
      .FEEDBACK_PATH("SIMPLE"),
      .DIVR(4'd{}),
      .DIVF(7'd{}),
      .DIVQ(3'd{}),
      .FILTER_RANGE(3'd{})
  ) pll (
      .REFERENCECLK(oscillator_i),
      .PLLOUTGLOBAL(clk),
      .LOCK(locked),
      .RESETB(1'b1),
      .BYPASS(1'b0)
  );
"#,
                    reference - 1,
                    feedback - 1,
                    output.ilog2(),
                    1 + bounds.partition_point(|&bound| bound <= detector)
                )
            }
            Family::Gowin => format!(
                r#"  rPLL #(
      .DEVICE("{GOWIN_DIE}"),
      .FCLKIN("{}"),
      .IDIV_SEL({}),
      .FBDIV_SEL({}),
      .ODIV_SEL({output})
  ) pll (
      .CLKIN(oscillator_i),
      .CLKOUT(clk),
      .LOCK(locked),
      .CLKFB(1'b0),
      .RESET(1'b0),
      .RESET_P(1'b0),
      .FBDSEL(6'd0),
      .IDSEL(6'd0),
      .ODSEL(6'd0),
      .PSDA(4'd0),
      .DUTYDA(4'd0),
      .FDLY(4'd0)
  );
"#,
                self.oscillator_mhz,
                reference - 1,
                feedback / output - 1
            ),
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_clock_is_just_below_the_wish_and_keeps_the_baud_rate() {
        for board in Board::built_in() {
            for wish in (25..=250).map(f64::from) {
                let clock = Clock::at_most(&board, wish, board.baud).unwrap();
                assert!((wish - 4.0..=wish).contains(&clock.mhz), "{clock:?}");
                let bit = f64::from(clock.clocks_per_bit) / (clock.mhz * 1e6);
                assert!((bit * f64::from(board.baud) - 1.0).abs() < 0.016);
            }
        }
    }

    #[test]
    fn the_dividers_are_those_of_icepll() {
        let board = Board::find("ice40-hx8k").unwrap();
        let pll = Clock::at_most(&board, 48.0, board.baud).unwrap().pll();
        for setting in ["R(4'd0)", "F(7'd63)", "Q(3'd4)", "RANGE(3'd1)"] {
            assert!(pll.contains(setting), "{pll}");
        }
    }

    #[test]
    fn the_dividers_are_those_of_gowin_pll() {
        let board = Board::find("tang-nano-20k").unwrap();
        let pll = Clock::at_most(&board, 60.0, board.baud).unwrap().pll();
        for setting in [
            "FCLKIN(\"27\")",
            ".IDIV_SEL(8)",
            "FBDIV_SEL(19)",
            "ODIV_SEL(16)",
        ] {
            assert!(pll.contains(setting), "{pll}");
        }
    }

    #[test]
    fn what_cannot_be_made_is_refused() {
        let board = Board::find("ice40-hx8k").unwrap();
        let refusal = |mhz, baud| Clock::at_most(&board, mhz, baud).unwrap_err().to_string();
        assert!(refusal(300.0, 9600).contains("16 to 275 MHz"));
        assert!(refusal(f64::NAN, 9600).contains("16 to 275 MHz"));
        assert!(refusal(20.0, 3_000_000).contains("lower rate"));
        assert!(refusal(20.0, 0).contains("0 baud"));
    }
}
