//! A board: a folder with `board.toml` and the pin constraints that nextpnr reads.

use std::path::Path;

use serde::{Deserialize, Serialize};

use super::{Bridge, Error, Family, Resources, read_text};

const FORMAT: u32 = 1;
const DESCRIPTION: &str = "board.toml";
const MAX_LEDS: u32 = 64;
const MAX_PULLED_UP: u32 = 64;

/// The description and the pins in a folder of `fpga/`.
macro_rules! folder {
    ($name:literal, $pins:literal) => {
        (
            include_str!(concat!("../../fpga/", $name, "/board.toml")),
            include_str!(concat!("../../fpga/", $name, "/", $pins)),
        )
    };
}

/// The boards that paco knows by name. The first of a family stands for it in a study.
const BUILT_IN: [(&str, &str); 5] = [
    folder!("ulx3s-85f", "pins.lpf"),
    folder!("ulx3s-45f", "pins.lpf"),
    folder!("ulx3s-25f", "pins.lpf"),
    folder!("ice40-hx8k", "pins.pcf"),
    folder!("tang-nano-20k", "pins.cst"),
];

/// A voltage on a pin.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Level {
    /// A logical 0.
    Low,
    /// A logical 1.
    #[default]
    High,
}

/// A chip, its clock and its pins.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Board {
    format: u32,
    /// What it is called.
    pub name: String,
    /// Its chip's family.
    pub family: Family,
    /// Its chip, as nextpnr's option names it.
    pub device: String,
    /// Its chip's package. A Gowin part's name holds that, so there it is empty.
    #[serde(default, skip_serializing_if = "String::is_empty")]
    pub package: String,
    /// The speed grade of an ECP5; by default the slowest.
    pub speed: Option<u32>,
    /// Its name in `openFPGALoader --list-boards`, if it has one.
    pub loader: Option<String>,
    /// The frequency on `oscillator_i`.
    pub oscillator_mhz: f64,
    /// The engine's clock, unless a build asks for another.
    pub clock_mhz: f64,
    /// The serial port's rate, unless a build asks for another.
    pub baud: u32,
    /// Its USB serial adapter, if that is one whose rates paco knows.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub bridge: Option<Bridge>,
    /// The width of `led_o`, which may be 0.
    #[serde(default)]
    pub leds: u32,
    /// The level that lights an LED.
    #[serde(default)]
    pub led_on: Level,
    /// The level of `button_i` that resets the engine, if there is such a button.
    pub button: Option<Level>,
    /// Whether there is a pin `high_o`, which is held high.
    #[serde(default)]
    pub held_high: bool,
    /// The width of `pulled_i`: pins that the constraints pull up, and that nothing reads.
    #[serde(default)]
    pub pulled_up: u32,
    /// The listed neighbours of a TSP engine, unless a build asks for others.
    pub neighbours: Option<u32>,
    /// What the chip has.
    pub capacity: Resources,
    /// The text of the pin constraints. `build.json` leaves it to the file beside it.
    #[serde(skip)]
    pub pins: String,
}

impl Board {
    /// The boards that paco knows by name.
    pub fn built_in() -> impl Iterator<Item = Self> {
        BUILT_IN.into_iter().map(|(description, pins)| Self {
            pins: pins.into(),
            ..toml::from_str(description).expect("a test reads each built-in board")
        })
    }

    /// The built-in board of this name, or else the one in this folder.
    pub fn find(name: impl AsRef<Path>) -> Result<Self, Error> {
        let name = name.as_ref();
        if let Some(board) = Self::built_in().find(|board| name.as_os_str() == &*board.name) {
            return Ok(board);
        }
        if name.is_dir() {
            return Self::read(name);
        }
        if name.ends_with(DESCRIPTION) {
            return Self::read(name.parent().unwrap_or(name));
        }
        let names: Vec<_> = Self::built_in().map(|board| board.name).collect();
        Err(Error::Unavailable(format!(
            "there is no board {name:?}: give one of {}, or a folder with a {DESCRIPTION}",
            names.join(", ")
        )))
    }

    /// Whether openFPGALoader knows it as a ULX3S with a cable. A description need not say what
    /// all of those have.
    fn is_ulx3s(&self) -> bool {
        matches!(self.loader.as_deref(), Some("ulx3s" | "ulx3s_esp"))
    }

    /// Its USB serial adapter, if that is known.
    pub(super) fn known_bridge(&self) -> Option<Bridge> {
        self.bridge.or(self.is_ulx3s().then_some(Bridge::Ft231x))
    }

    /// The address at which the maker's optional bootloader expects a design, if there is one.
    pub(super) fn after_bootloader(&self) -> Option<u32> {
        self.is_ulx3s().then_some(0x20_0000)
    }

    fn read(folder: &Path) -> Result<Self, Error> {
        let path = folder.join(DESCRIPTION);
        let board = toml::from_str::<Self>(&read_text(&path)?);
        let mut board = board.map_err(|cause| Error::invalid(&path, cause))?;
        board
            .check()
            .map_err(|cause| Error::invalid(&path, cause))?;
        board.pins = read_text(&folder.join(board.family.pins_file()))?;
        Ok(board)
    }

    pub(super) fn check(&self) -> Result<(), String> {
        // These become arguments of tools, which must not take them for options.
        let is_word = |text: &&String| {
            text.starts_with(|first: char| first.is_ascii_alphanumeric())
                && text.chars().all(|c| c.is_ascii_graphic())
        };
        let is_gowin = self.family == Family::Gowin;
        let mut words = (self.loader.iter()).chain((!is_gowin).then_some(&self.package));
        let frequencies = [self.oscillator_mhz, self.clock_mhz, self.baud.into()];
        Err(if self.format != FORMAT {
            let format = self.format;
            format!("format is {format}, and this version of paco reads only {FORMAT}")
        } else if let Err(cause) = self.family.check_device(&self.device) {
            cause
        } else if is_gowin != self.package.is_empty() {
            "an ECP5 and an iCE40 need a package, and a Gowin chip has it in its device".into()
        } else if let Some(text) = words.find(|text| !is_word(text)) {
            format!("{text:?} is no name of a package or of a loader's board")
        } else if (self.speed).is_some_and(|s| self.family != Family::Ecp5 || !(6..=8).contains(&s))
        {
            "speed is 6, 7 or 8, and only for an ECP5".into()
        } else if !frequencies.iter().all(|f| f.is_finite() && *f > 0.0) {
            "oscillator_mhz, clock_mhz and baud must be above 0".into()
        } else if self.leds > MAX_LEDS {
            format!("leds must be at most {MAX_LEDS}")
        } else if self.pulled_up > MAX_PULLED_UP {
            format!("pulled_up must be at most {MAX_PULLED_UP}")
        } else if self.capacity.logic_cells == 0 {
            "capacity.logic_cells must be above 0".into()
        } else {
            return Ok(());
        })
    }
}

#[cfg(test)]
mod tests {
    use std::fs;

    use super::*;

    #[test]
    fn every_board_folder_is_built_in() {
        for folder in fs::read_dir(concat!(env!("CARGO_MANIFEST_DIR"), "/fpga")).unwrap() {
            let folder = folder.unwrap();
            let by_name = Board::find(folder.file_name()).unwrap();
            assert_eq!(Board::find(folder.path()).unwrap(), by_name);
        }
    }

    #[test]
    fn every_ulx3s_has_the_same_pins() {
        let boards = Vec::from_iter(Board::built_in().filter(Board::is_ulx3s));
        assert_eq!(boards.len(), 3);
        assert!(boards.iter().all(|board| board.pins == boards[0].pins));
    }

    fn edited(edit: impl Fn(&str) -> Vec<u8>) -> Result<Board, Error> {
        let (folder, (description, pins)) = (tempfile::tempdir().unwrap(), BUILT_IN[0]);
        fs::write(folder.path().join(DESCRIPTION), edit(description)).unwrap();
        fs::write(folder.path().join("pins.lpf"), edit(pins)).unwrap();
        Board::find(folder.path())
    }

    #[test]
    fn files_from_any_editor_are_read() {
        let windows = |text: &str| format!("\u{feff}{}", text.replace('\n', "\r\n"));
        let wide = |text: &str| {
            let units: Vec<_> = windows(text).encode_utf16().collect();
            units.into_iter().flat_map(u16::to_le_bytes).collect()
        };
        let original = Board::find("ulx3s-85f").unwrap();
        assert_eq!(edited(|text| windows(text).into()).unwrap(), original);
        assert_eq!(edited(wide).unwrap(), original);
    }

    #[test]
    fn mistakes_are_named() {
        for (from, to, expected) in [
            ("format = 1", "format = 2", "reads only 1"),
            ("leds", "lamps", "line 16"),
            ("\"85k\"", "\"help\"", "device must be one of 12k"),
            ("\"ulx3s\"", "\"--reset\"", "no name"),
            ("package =", "# package =", "need a package"),
            ("speed = 6", "speed = 5", "6, 7 or 8"),
            ("_mhz = 25", "_mhz = nan", "above 0"),
        ] {
            let refused = edited(|text| text.replace(from, to).into());
            let message = refused.unwrap_err().to_string();
            assert!(message.contains("board.toml: ") && message.contains(expected));
        }
        let message = Board::find("ulx").unwrap_err().to_string();
        assert!(message.contains("ulx3s-25f, ice40-hx8k, tang-nano-20k"));
    }
}
