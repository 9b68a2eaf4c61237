//! The way back: a netlist or a bitstream as plain Verilog, with the ports of the design that it
//! was made from.

use std::fs;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use super::configuration::{Alteration, first_alteration};
use super::flow::{self, NETLIST, Progress, ROUTED, Step, write};
use super::top::{self, TOP};
use super::{Error, Family, Manifest, Tool, read_text};
use paco_opt::run::temporary::Temporary;
use paco_rtl::rtl::{Module, verilog};

const CELLS: &str = include_str!("../../sim/fpga_cells.v");
const ECP5_CELLS: &str = include_str!("../../sim/ecp5_cells.v");
const GOWIN_CELLS: &str = include_str!("../../sim/gowin_cells.v");
const VERILOG: &str = "unpacked";

/// Verilog that needs no library of cells, in a folder that lasts as long as this.
#[derive(Debug)]
pub struct Unpacked {
    scratch: Temporary,
    /// Where a bitstream is not what nextpnr routed. A run shows that only if it uses the place.
    pub alteration: Option<Alteration>,
}

impl Unpacked {
    /// What Yosys makes of `design` for `family`, with all its ports and no board around it.
    pub fn synthesis(
        design: &Arc<Module>,
        family: Family,
        progress: Progress,
    ) -> Result<Self, Error> {
        let this = Self::new()?;
        flow::synthesise(design, family, this.scratch.path(), progress)?;
        let top = verilog::module_name(design, "paco");
        this.flatten(&read_netlist(&top), &top, family, progress)
    }

    /// The netlist of the build in `folder`, with the ports of [`pins`](super::pins).
    pub fn netlist(folder: &Path, manifest: &Manifest, progress: Progress) -> Result<Self, Error> {
        let this = Self::new()?;
        this.copy(&folder.join(NETLIST), NETLIST)?;
        this.on_board(&read_netlist(TOP), manifest, progress)
    }

    /// The bitstream of the build in `folder`, with the ports of [`pins`](super::pins).
    pub fn bitstream(
        folder: &Path,
        manifest: &Manifest,
        progress: Progress,
    ) -> Result<Self, Error> {
        let board = &manifest.hardware;
        Self::require_tools(board.family)?;
        let routed = read_text(&folder.join(ROUTED))?;
        let mut this = Self::new()?;
        let scratch = this.scratch.path();
        this.copy(&manifest.bitstream(folder), "chip.bin")?;
        match flow::run(
            Tool::Unpacker,
            Step::Unpacking,
            scratch,
            &["chip.bin", "chip.asc"],
            progress,
        ) {
            Err(Error::Failed { excerpt, .. }) => {
                let cause = format!("not a bitstream that iceunpack can read: {excerpt}");
                return Err(Error::invalid(&manifest.bitstream(folder), cause));
            }
            other => other?,
        }
        this.alteration = first_alteration(&routed, &read_text(&scratch.join("chip.asc"))?);
        let pins = read_text(&folder.join(board.family.pins_file()))?;
        write(&scratch.join("sites.pcf"), &sites(&pins))?;
        // nextpnr knows the 4K chips as the 8K die in packages of their own.
        let suffix = if matches!(&*board.device, "hx4k" | "lp4k") {
            ":4k"
        } else {
            ""
        };
        let package = format!("{}{suffix}", board.package);
        let arguments = [
            "-s",
            "-c",
            "-n",
            TOP,
            "-d",
            &package,
            "-p",
            "sites.pcf",
            "chip.asc",
        ];
        Tool::Decompiler.run(scratch, &arguments, "chip.v", |_| Ok(()))?;
        // The tool's log is its Verilog, after whatever Python has warned of.
        let log = read_text(&scratch.join("chip.v"))?;
        let start = log.find(&format!("module {TOP}")).unwrap_or(0);
        write(&scratch.join("chip.v"), &log[start..])?;
        this.on_board("read_verilog chip.v", manifest, progress)
    }

    /// Fails unless the bitstreams of `family` can be unpacked here.
    pub fn require_tools(family: Family) -> Result<(), Error> {
        if family != Family::Ice40 {
            return Err(Error::Unavailable(
                "only an iCE40's bitstream can be unpacked and simulated; check the netlist".into(),
            ));
        }
        let tools = [Tool::Unpacker, Tool::Decompiler, Tool::Yosys];
        Ok(tools
            .into_iter()
            .try_for_each(|tool| tool.find().map(drop))?)
    }

    /// Where the Verilog is.
    pub fn folder(&self) -> PathBuf {
        self.scratch.path().join(VERILOG)
    }

    fn new() -> Result<Self, Error> {
        let scratch = Temporary::scratch().map_err(Error::file(std::env::temp_dir()))?;
        let this = Self {
            scratch,
            alteration: None,
        };
        fs::create_dir(this.folder()).map_err(Error::file(this.folder()))?;
        Ok(this)
    }

    fn copy(&self, file: &Path, name: &str) -> Result<(), Error> {
        let copied = fs::copy(file, self.scratch.path().join(name));
        copied.map(drop).map_err(Error::file(file))
    }

    fn on_board(self, read: &str, manifest: &Manifest, progress: Progress) -> Result<Self, Error> {
        let board = &manifest.hardware;
        write(&self.scratch.path().join("socket.v"), &top::socket(board))?;
        let read = format!("{read}\nread_verilog socket.v");
        self.flatten(&read, top::PINS, board.family, progress)
    }

    /// Puts each cell's model in its place. Yosys has them wherever it is installed.
    fn flatten(
        self,
        read: &str,
        top: &str,
        family: Family,
        progress: Progress,
    ) -> Result<Self, Error> {
        let (scratch, library) = (self.scratch.path(), family.name());
        let (models, substitutions) = own_models(family);
        let script = format!(
            "{read}
techmap -D {library} -map cells.v t:*LUT[1-4] t:*PLL*
{substitutions}
read_verilog -defer -DNO_ICE40_DEFAULT_ASSIGNMENTS +/{library}/cells_sim.v
hierarchy -top {top}
setattr -mod -unset whitebox =*
proc
flatten -wb
delete t:$scopeinfo t:$spec*
hierarchy -top {top}
splitnets
opt_expr
opt_clean -purge
rename -hide w:*
write_verilog -noattr {VERILOG}/design.v
"
        );
        write(&scratch.join("cells.v"), CELLS)?;
        write(&scratch.join("unpack.ys"), &script)?;
        write(&self.folder().join("cells.v"), &models)?;
        flow::run(
            Tool::yosys(family),
            Step::Unpacking,
            scratch,
            &["-s", "unpack.ys"],
            progress,
        )?;
        // A bit of a block RAM that is never written gets an unknown address, which stops Verilator.
        let design = self.folder().join("design.v");
        let text = fs::read_to_string(&design).map_err(Error::file(&design))?;
        write(&design, &text.replace("[8'hxx]", "[8'h00]"))?;
        Ok(self)
    }
}

/// The models of the cells that have none in Yosys, and the commands that put them in place.
fn own_models(family: Family) -> (String, String) {
    // No design gives a RAM its contents.
    let blank = |name| String::from_iter((0..64).map(|row| format!(" -unset {name}_{row:02X}")));
    if family != Family::Gowin {
        let commands = format!(
            "setparam{} t:DP16KD
chtype -map DP16KD model_DP16KD
chtype -map MULT18X18D model_MULT18X18D",
            blank("INITVAL")
        );
        return (with_ports(ECP5_CELLS), commands);
    }
    let cells = [
        ("SP", "single_port", "BYTE 8"),
        ("SPX9", "single_port", "BYTE 9"),
        ("SDPB", "semi_dual_port", "BYTE 8"),
        ("SDPX9B", "semi_dual_port", "BYTE 9"),
        ("DPB", "dual_port", "BYTE 8"),
        ("DPX9B", "dual_port", "BYTE 9"),
        ("MULT9X9", "multiplier", "WIDTH 9"),
        ("MULT18X18", "multiplier", "WIDTH 18"),
        ("MULT36X36", "multiplier", "WIDTH 36"),
    ];
    let commands = cells
        .map(|(cell, model, size)| format!("setparam -type model_{model} -set {size} t:{cell}\n"));
    let commands = format!(
        "{}setparam{} t:model_*_port",
        commands.concat(),
        blank("INIT_RAM")
    );
    (GOWIN_CELLS.into(), commands)
}

/// A netlist also holds the library's cells, but without their behaviour.
fn read_netlist(top: &str) -> String {
    format!("read_json {NETLIST}\ndesign -stash netlist\ndesign -copy-from netlist {top}")
}

/// Pin constraints without the options that `icebox_vlog` would take for names.
fn sites(pins: &str) -> String {
    let site = |line: &str| {
        let words: Vec<_> = line.split('#').next()?.split_whitespace().collect();
        match words[..] {
            ["set_io", .., port, site] => Some(format!("set_io {port} {site}\n")),
            _ => None,
        }
    };
    pins.lines().filter_map(site).collect()
}

/// `models` with `P1, P0` in place of each `@P:2`.
fn with_ports(models: &str) -> String {
    let expand = |piece: &str| {
        let (name, rest) = piece.split_once(':')?;
        let (width, rest) = rest.split_at(rest.find(|c: char| !c.is_ascii_digit())?);
        let bits = (0..width.parse::<u32>().ok()?).rev();
        Some(
            bits.map(|bit| format!("{name}{bit}"))
                .collect::<Vec<_>>()
                .join(", ")
                + rest,
        )
    };
    let mut pieces = models.split('@');
    let head = pieces.next().unwrap_or_default().to_owned();
    pieces.fold(head, |text, piece| match piece.starts_with('(') {
        true => text + "@" + piece,
        false => text + &expand(piece).unwrap_or_default(),
    })
}
