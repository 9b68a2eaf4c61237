//! The families of chips: their devices, and the names of their files.

use serde::{Deserialize, Serialize};

/// The die of every Gowin part below, as nextpnr and Apycula name it.
pub(super) const GOWIN_DIE: &str = "GW2A-18C";

const ECP5_DEVICES: &str = "12k 25k 45k 85k um-25k um-45k um-85k um5g-25k um5g-45k um5g-85k";
/// All but the LP384, which has neither a PLL nor block RAM.
const ICE40_DEVICES: &str = "hx1k hx4k hx8k lp1k lp4k lp8k up3k up5k u1k u2k u4k";
/// The parts in nextpnr 0.11's database of that die. A device is one of them and a speed grade.
const GOWIN_PARTS: &str = "GW2A-LV18QN88 GW2A-LV18EQ144 GW2A-LV18MG196 GW2A-LV18PG256 \
    GW2A-LV18PG256C GW2A-LV18PG256CF GW2A-LV18PG256E GW2A-LV18PG256S GW2A-LV18PG256SF \
    GW2A-LV18UG324 GW2A-LV18PG484 GW2A-LV18PG484C GW2A-LV18UG484 GW2AR-LV18QN88 GW2AR-LV18QN88P \
    GW2AR-LV18QN88PF GW2AR-LV18EQ144 GW2AR-LV18EQ144P GW2AR-LV18EQ144PF GW2AR-LV18EQ176";
const GOWIN_GRADES: [&str; 3] = ["C7/I6", "C8/I7", "C9/I8"];

/// A family of chips that open tools can build for.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Family {
    /// Lattice ECP5.
    Ecp5,
    /// Lattice iCE40.
    Ice40,
    /// Gowin GW2A-18 and GW2AR-18.
    Gowin,
}

impl Family {
    /// Every family.
    pub const ALL: [Self; 3] = [Self::Ecp5, Self::Ice40, Self::Gowin];

    /// Its name in the tools' commands.
    pub fn name(self) -> &'static str {
        match self {
            Self::Ecp5 => "ecp5",
            Self::Ice40 => "ice40",
            Self::Gowin => "gowin",
        }
    }

    /// The file of pin constraints, in a board's folder and in a build's.
    pub fn pins_file(self) -> &'static str {
        match self {
            Self::Ecp5 => "pins.lpf",
            Self::Ice40 => "pins.pcf",
            Self::Gowin => "pins.cst",
        }
    }

    /// The bitstream in a build's folder.
    pub fn bitstream_file(self) -> &'static str {
        match self {
            Self::Ecp5 => "paco.bit",
            Self::Ice40 => "paco.bin",
            Self::Gowin => "paco.fs",
        }
    }

    /// Refuses, with the list, what is not one of its chips as nextpnr names them.
    pub(super) fn check_device(self, device: &str) -> Result<(), String> {
        let ungraded = || GOWIN_GRADES.iter().find_map(|at| device.strip_suffix(at));
        let (names, name, ending) = match self {
            Self::Ecp5 => (ECP5_DEVICES, Some(device), String::new()),
            Self::Ice40 => (ICE40_DEVICES, Some(device), String::new()),
            Self::Gowin => {
                let ending = format!(", followed by one of {}", GOWIN_GRADES.join(" "));
                (GOWIN_PARTS, ungraded(), ending)
            }
        };
        match names.split(' ').any(|known| Some(known) == name) {
            true => Ok(()),
            false => Err(format!(
                "device must be one of {names}{ending}, not {device:?}"
            )),
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_device_is_named_as_in_nextpnr_or_refused_with_the_list() {
        for (family, known, unknown, listed) in [
            (Family::Ecp5, "um5g-45k", "LFE5U-45F", "12k 25k 45k"),
            (Family::Ice40, "up5k", "lp384", "hx8k"),
            (
                Family::Gowin,
                "GW2A-LV18PG256C8/I7",
                "GW2A-LV18PG256",
                "C8/I7",
            ),
            (
                Family::Gowin,
                "GW2A-LV18PG256CC8/I7",
                "GW1NR-LV9QN88PC6/I5",
                "GW2AR-LV18QN88 ",
            ),
        ] {
            assert_eq!(family.check_device(known), Ok(()));
            let refusal = family.check_device(unknown).unwrap_err();
            assert!(
                refusal.contains(listed) && refusal.contains(unknown),
                "{refusal}"
            );
        }
    }
}
