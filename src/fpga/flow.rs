//! The tools' steps from any design with a serial port to its bitstream.

use std::fmt;
use std::fs;
use std::io::ErrorKind;
use std::path::Path;
use std::sync::Arc;

use super::report::{self, Utilisation};
use super::top::{self, TOP};
use super::{Board, Clock, Error, Family, Manifest, Resources, Tool};
use crate::rtl::Module;
use crate::rtl::verilog::{self, File};

/// What Yosys made, in a build's folder.
pub const NETLIST: &str = "netlist.json";
const SOURCES: &str = "rtl";
const SCRIPT: &str = "synthesis.ys";
const ARITHMETIC: &str = "arithmetic.v";
pub(super) const ROUTED: &str = "routed.txt";
const REPORT: &str = "nextpnr.json";
const ROUTER_LOG: &str = "nextpnr.log";
/// A bitstream gets its real name only when it is whole.
const PACKED: &str = "packed.tmp";

/// A part of the work, for a display of progress.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Step {
    /// Yosys maps the Verilog to the chip's cells.
    Synthesis,
    /// nextpnr gives each cell a place.
    Placement,
    /// nextpnr connects them.
    Routing,
    /// The result becomes a bitstream.
    Packing,
    /// A netlist or a bitstream becomes Verilog again.
    Unpacking,
}

impl fmt::Display for Step {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&format!("{self:?}").to_lowercase())
    }
}

/// Is told each line that a tool prints, and the step that it belongs to.
pub type Progress<'a> = &'a mut dyn FnMut(Step, &str);

/// What a design that has met its timing uses and achieves.
#[derive(Debug, Clone, Copy, PartialEq)]
pub(super) struct Routed {
    /// What it uses.
    pub resources: Resources,
    /// The fastest clock that it allows.
    pub fmax_mhz: f64,
}

/// nextpnr's seed, and the version that it reports.
pub(super) struct Placer<'a> {
    pub seed: u32,
    pub version: &'a str,
}

/// Builds `design`, from [`top::pins`], into `folder`. What an earlier build
/// left there is removed first, so after a failure there is no bitstream.
pub(super) fn implement(
    design: &Arc<Module>,
    board: &Board,
    clock: &Clock,
    placer: Placer,
    folder: &Path,
    progress: Progress,
) -> Result<Routed, Error> {
    let family = board.family;
    let mut files = verilog::print(design, "paco")?;
    files.push(top::board_top(board, clock));
    remove_results(folder)?;
    run_yosys(&files, TOP, family, folder, progress)?;
    write(&folder.join(family.pins_file()), &board.pins)?;
    let resources = place_and_route(board, clock, placer, folder, progress)?;
    let fmax_mhz = report::fmax_mhz(&folder.join(REPORT))?;
    if fmax_mhz < clock.mhz {
        remove(&folder.join(ROUTED))?;
        return Err(Error::Timing {
            clock_mhz: clock.mhz,
            fmax_mhz,
            log: folder.join(ROUTER_LOG),
        });
    }
    let arguments: &[&str] = match family {
        Family::Ecp5 => &["--compress", ROUTED, PACKED],
        Family::Ice40 => &[ROUTED, PACKED],
    };
    run(
        Tool::Packer(family),
        Step::Packing,
        folder,
        arguments,
        progress,
    )?;
    let bitstream = folder.join(family.bitstream_file());
    fs::rename(folder.join(PACKED), &bitstream).map_err(Error::file(bitstream))?;
    Ok(Routed {
        resources,
        fmax_mhz,
    })
}

/// Synthesises any design with all its ports, and no board around it, into [`NETLIST`] in `folder`.
pub(super) fn synthesise(
    design: &Arc<Module>,
    family: Family,
    folder: &Path,
    progress: Progress,
) -> Result<(), Error> {
    let (files, top) = (
        verilog::print(design, "paco")?,
        verilog::module_name(design, "paco"),
    );
    run_yosys(&files, &top, family, folder, progress)
}

fn run_yosys(
    files: &[File],
    top: &str,
    family: Family,
    folder: &Path,
    progress: Progress,
) -> Result<(), Error> {
    let sources = folder.join(SOURCES);
    fs::create_dir_all(&sources).map_err(Error::file(&sources))?;
    let mut script = String::new();
    for file in files {
        write(&sources.join(&file.name), &file.text)?;
        script += &format!("read_verilog {SOURCES}/{}\n", file.name);
    }
    script += &match family {
        Family::Ecp5 => format!("synth_ecp5 -top {top} -nowidelut\n"),
        // These chips are small, so their logic is mapped for area and not for speed.
        Family::Ice40 => {
            write(&folder.join(ARITHMETIC), include_str!("ice40_arithmetic.v"))?;
            format!(
                "synth_ice40 -top {top} -run :coarse
opt_expr; opt_clean; wreduce; opt_clean
techmap -map {ARITHMETIC} t:$mul t:$lt t:$le t:$gt t:$ge
synth_ice40 -dffe_min_ce_use 4 -run coarse:map_luts
abc -lut 4 -script +strash;dc2;dch;if,-a;mfs2,-a;strash;dch;if,-a;mfs2,-a;lutpack,-S,1
synth_ice40 -run map_luts:
"
            )
        }
    };
    // A newer Yosys leaves these cells, which an older nextpnr refuses.
    script += &format!("delete t:$scopeinfo\nwrite_json {NETLIST}\n");
    write(&folder.join(SCRIPT), &script)?;
    run(
        Tool::Yosys,
        Step::Synthesis,
        folder,
        &["-s", SCRIPT],
        progress,
    )
}

fn place_and_route(
    board: &Board,
    clock: &Clock,
    Placer { seed, version }: Placer,
    folder: &Path,
    progress: Progress,
) -> Result<Resources, Error> {
    let (device, package, pins) = (&board.device, &board.package, board.family.pins_file());
    let family_options = match board.family {
        Family::Ecp5 => {
            let speed = board.speed.map(|speed| format!("--speed {speed}"));
            let speed = speed.unwrap_or_default();
            let placer = placer(version);
            format!("{speed} {placer} --lpf {pins} --textcfg {ROUTED}")
        }
        Family::Ice40 => format!("--pcf {pins} --asc {ROUTED}"),
    };
    // Timing is judged from the report, against the clock that the PLL really makes.
    let arguments = format!(
        "--{device} --package {package} {family_options} --json {NETLIST} --report {REPORT} \
         --freq {} --seed {seed} --timing-allow-fail",
        clock.mhz
    );
    let arguments: Vec<_> = arguments.split_whitespace().collect();
    let (mut utilisation, mut step) = (Utilisation::default(), Step::Placement);
    let mut violates_hold = false;
    let outcome = Tool::Nextpnr(board.family).run(folder, &arguments, ROUTER_LOG, |line| {
        if line.starts_with("Info: Routing") {
            step = Step::Routing;
        }
        progress(step, line);
        utilisation.read(line);
        // `--timing-allow-fail` makes these warnings, and the report does not list them.
        violates_hold |= line.contains("Hold/min time violation");
        // An empty line ends the table.
        if line.is_empty() && !utilisation.excess.is_empty() {
            return Err(Error::DoesNotFit(format!(
                "the design does not fit {}: it needs {}",
                board.name,
                utilisation.excess.join(" and ")
            )));
        }
        Ok(())
    });
    match outcome {
        Err(Error::Failed { excerpt, log, .. }) if is_crowded(&excerpt) => {
            Err(Error::DoesNotFit(format!(
                "the design does not fit {}: nextpnr found no room for its {} (see {})",
                board.name,
                utilisation.used,
                log.display()
            )))
        }
        Ok(()) if violates_hold => {
            remove(&folder.join(ROUTED))?;
            let log = folder.join(ROUTER_LOG);
            Err(Error::Hold { log })
        }
        other => other.map(|()| utilisation.used),
    }
}

/// On a full ECP5, the electrostatic placer of nextpnr 0.11 takes 30% less wire than the usual
/// one. Earlier versions have not been tried with it, and the oldest do not have it.
fn placer(version: &str) -> &'static str {
    let numbers = version.split(|c: char| !c.is_ascii_digit());
    let numbers: Vec<u32> = numbers.map_while(|number| number.parse().ok()).collect();
    match numbers[..] >= [0, 11][..] {
        true => "--placer static",
        false => "",
    }
}

fn is_crowded(errors: &str) -> bool {
    let signs = ["legal placement", "to expand region", "Failed to route"];
    signs.iter().any(|sign| errors.contains(sign))
}

/// Runs a tool, with a log that is named after it.
pub(super) fn run(
    tool: Tool,
    step: Step,
    folder: &Path,
    arguments: &[&str],
    progress: Progress,
) -> Result<(), Error> {
    progress(step, "");
    tool.run(folder, arguments, &format!("{tool}.log"), |line| {
        progress(step, line);
        Ok(())
    })
}

fn remove_results(folder: &Path) -> Result<(), Error> {
    let bitstreams = [Family::Ecp5, Family::Ice40].map(Family::bitstream_file);
    let others = [NETLIST, ROUTED, REPORT, ROUTER_LOG];
    let mut names = [Manifest::FILE].iter().chain(&bitstreams).chain(&others);
    names.try_for_each(|name| remove(&folder.join(name)))
}

pub(super) fn remove(path: &Path) -> Result<(), Error> {
    match fs::remove_file(path) {
        Err(cause) if cause.kind() != ErrorKind::NotFound => Err(Error::file(path)(cause)),
        _ => Ok(()),
    }
}

pub(super) fn write(path: &Path, text: &str) -> Result<(), Error> {
    fs::write(path, text).map_err(Error::file(path))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_a_recent_nextpnr_gets_the_electrostatic_placer() {
        let versions = ["", "0.4-1+b1", "0.9", "0.11", "0.11.1", "1.0-3-gabc"];
        let chosen = versions.map(|version| !placer(version).is_empty());
        assert_eq!(chosen, [false, false, false, true, true, true]);
    }
}
