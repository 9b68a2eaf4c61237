//! What nextpnr says about a design: the parts that it uses, and how fast it is.

use std::collections::BTreeMap;
use std::path::Path;

use serde::Deserialize;

use super::{Error, Resources, read_text};

/// The counts in nextpnr's log. They come before placement, which a design that is too large may
/// keep busy for a long time.
#[derive(Default)]
pub(super) struct Utilisation {
    pub used: Resources,
    /// Each kind of cell of which there are too few, in words.
    pub excess: Vec<String>,
}

impl Utilisation {
    /// Takes in a line such as `Info:  DP16KD:  12/  208  5%`.
    pub fn read(&mut self, line: &str) {
        let words = line.split([' ', '\t', ':', '/']);
        let words: Vec<_> = words.filter(|word| !word.is_empty()).collect();
        match words[..] {
            ["Info", count, "LCs", "used", "as", "DFF", "only"]
            | ["Info", count, "LCs", "used", "as", "LUT4", "and", "DFF"] => {
                self.used.flip_flops += count.parse().unwrap_or(0);
            }
            ["Info", cell, used, had, share] if share.ends_with('%') => {
                if let (Ok(used), Ok(had)) = (used.parse(), had.parse()) {
                    self.count(cell, used, had);
                }
            }
            _ => {}
        }
    }

    fn count(&mut self, cell: &str, used: u64, had: u64) {
        let (name, count) = match cell {
            "TRELLIS_COMB" | "LUT4" | "ICESTORM_LC" => ("logic cells", &mut self.used.logic_cells),
            "TRELLIS_FF" | "DFF" => ("flip-flops", &mut self.used.flip_flops),
            "DP16KD" | "BSRAM" | "ICESTORM_RAM" => ("block RAMs", &mut self.used.block_rams),
            "MULT18X18D" => ("multipliers", &mut self.used.multipliers),
            "RAM16SDP4" => ("LUT RAMs", &mut 0),
            _ => (cell, &mut 0),
        };
        *count = used;
        // Gowin's three kinds are made of the same parts.
        self.used.multipliers += match cell {
            "MULT9X9" => used.div_ceil(2),
            "MULT18X18" => used,
            "MULT36X36" => 4 * used,
            _ => 0,
        };
        if used > had {
            self.excess
                .push(format!("{used} {name} where there are {had}"));
        }
    }
}

/// The router's reports in a row in which it could lay no arc without ripping up another.
#[derive(Default)]
pub(super) struct RipUps(u32);

impl RipUps {
    /// A report comes after each thousand arcs.
    const STALLED: u32 = 100;

    /// Takes in a line such as `Info:  9000 | 2210  6789 | 1000  0 | 512| 0.2  3.1|`, whose third
    /// column counts the last arcs with a rip-up and without one.
    pub fn stalls_at(&mut self, line: &str) -> bool {
        let counts = line.split('|').nth(2).unwrap_or_default();
        let counts: Vec<_> = counts.split_whitespace().map(str::parse::<u32>).collect();
        if let [Ok(_), Ok(without)] = counts[..] {
            self.0 = if without == 0 { self.0 + 1 } else { 0 };
        }
        self.0 >= Self::STALLED
    }
}

/// The fastest clock that all paths allow, from the file of nextpnr's `--report`.
pub(super) fn fmax_mhz(path: &Path) -> Result<f64, Error> {
    #[derive(Deserialize)]
    struct Report {
        fmax: BTreeMap<String, Domain>,
    }
    #[derive(Deserialize)]
    struct Domain {
        achieved: f64,
    }

    let report = serde_json::from_str::<Report>(&read_text(path)?);
    let domains = report.map_err(|cause| Error::invalid(path, cause))?.fmax;
    let slowest = domains.values().map(|d| d.achieved).min_by(f64::total_cmp);
    slowest.ok_or_else(|| Error::invalid(path, "it has no clock, so timing was not checked"))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn counts_and_excess_are_read_from_the_log() {
        let log = "Info:      900 LCs used as LUT4 only
Info:       30 LCs used as LUT4 and DFF
Info:       12 LCs used as DFF only
Info: \t         ICESTORM_LC:  1000/ 7680    13%
Info: \t        ICESTORM_RAM:    33/   32   103%
Info: \t               SB_GB:     9/    8   112%";
        let mut utilisation = Utilisation::default();
        log.lines().for_each(|line| utilisation.read(line));
        let counts = utilisation.used.named().map(|(_, count)| count);
        assert_eq!(counts, [1000, 42, 33, 0]);
        let excess = [
            "33 block RAMs where there are 32",
            "9 SB_GB where there are 8",
        ];
        assert_eq!(utilisation.excess, excess);
    }

    #[test]
    fn a_gowin_chip_counts_its_multipliers_in_one_size() {
        let log = "Info: \t                LUT4:    5832/  20736    28%
Info: \t                 DFF:    5385/  15552    34%
Info: \t           RAM16SDP4:     653/    648   100%
Info: \t               BSRAM:       3/     46     6%
Info: \t           MULT36X36:       1/     12     8%
Info: \t           MULT18X18:       2/     48     4%
Info: \t             MULT9X9:       3/     96     3%";
        let mut utilisation = Utilisation::default();
        log.lines().for_each(|line| utilisation.read(line));
        let counts = utilisation.used.named().map(|(_, count)| count);
        assert_eq!(counts, [5832, 5385, 3, 8]);
        assert_eq!(utilisation.excess, ["653 LUT RAMs where there are 648"]);
    }
}
