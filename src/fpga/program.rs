//! Loads a build onto its board with openFPGALoader.

use std::ffi::{OsStr, OsString};
use std::fs;
use std::path::Path;

use super::{Error, Manifest, Tool, flash, flow};

const LOG: &str = "program.log";
/// The start of the flash memory, while it is looked at.
const FLASH_HEAD: &str = "flash.bin";

/// Where a bitstream goes.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Memory {
    /// Into the chip, until the power goes.
    Chip,
    /// Into the board's flash memory, in place of the design that it held. What may be a bootloader
    /// is replaced only if the options give an address.
    Flash,
}

/// Loads the build in `folder`. `options` go to openFPGALoader as they are, such as the serial
/// number of one of several boards; `watch` sees each line that it prints.
pub fn program(
    folder: &Path,
    memory: Memory,
    options: &[OsString],
    mut watch: impl FnMut(&str),
) -> Result<Manifest, Error> {
    let manifest = Manifest::read(folder)?;
    let (board, bitstream) = (&manifest.hardware, manifest.bitstream(folder));
    fs::metadata(&bitstream).map_err(Error::file(&bitstream))?;
    let cable: Vec<OsString> = match &board.loader {
        Some(name) => vec!["--board".into(), name.into()],
        None if options.is_empty() => {
            return Err(Error::Unavailable(format!(
                "the board {} names no loader, so openFPGALoader needs options that name a cable",
                board.name
            )));
        }
        None => Vec::new(),
    };
    let mut run = |action: &[&str], file: &str| {
        let action = action.iter().map(OsString::from);
        let arguments = cable.iter().cloned().chain(action);
        let arguments = arguments
            .chain(options.iter().cloned())
            .chain([file.into()]);
        run_loader(folder, &arguments.collect::<Vec<_>>(), &mut watch)
    };
    if memory == Memory::Flash
        && let Some(address) = board.after_bootloader()
        && !options.iter().any(|option| chooses_address(option))
    {
        let (path, size) = (folder.join(FLASH_HEAD), flash::HEAD_BYTES.to_string());
        flow::remove(&path)?;
        let dumped = run(&["--dump-flash", "--file-size", &size], FLASH_HEAD);
        let head = fs::read(&path).unwrap_or_default();
        flow::remove(&path).and(dumped)?;
        // Other designs can start a second one too, so only the user knows which this is.
        if !flash::has_no_bootloader(&head) {
            return Err(Error::Unavailable(format!(
                "the flash memory of {} may start with a bootloader, so nothing was written. Pass \
                 openFPGALoader an address: `-- --offset {address:#x}` keeps the bootloader, which \
                 then starts the engine, and `-- --offset 0` replaces what is there",
                board.name
            )));
        }
    }
    let action = match memory {
        Memory::Chip => "--write-sram",
        Memory::Flash => "--write-flash",
    };
    run(&[action], board.family.bitstream_file())?;
    Ok(manifest)
}

/// Whether an option of openFPGALoader gives the address, or leaves that to a DFU bootloader.
fn chooses_address(option: &OsStr) -> bool {
    let option = option.to_string_lossy();
    option.starts_with("--offset") || option.starts_with("-o") || option.ends_with("dfu")
}

/// Runs openFPGALoader, which after many failures still ends with success.
fn run_loader(
    folder: &Path,
    arguments: &[OsString],
    watch: &mut impl FnMut(&str),
) -> Result<(), Error> {
    let mut failures = Vec::new();
    Tool::Loader.run(folder, arguments, LOG, |line| {
        watch(line);
        // A bar of progress is redrawn after each carriage return.
        let parts = line.split('\r').filter(|part| reports_failure(part));
        failures.extend(parts.map(str::to_owned));
        Ok(())
    })?;
    match failures.is_empty() {
        true => Ok(()),
        false => Err(Error::Failed {
            tool: Tool::Loader.to_string(),
            log: folder.join(LOG),
            excerpt: failures.join("\n"),
        }),
    }
}

fn reports_failure(line: &str) -> bool {
    let signs = [
        "fail", "fails", "failed", "failure", "error", "timeout", "overflow",
    ];
    let mut words = line.split(|c: char| !c.is_ascii_alphanumeric() && c != '_');
    // With `--verbose`, a sound chip's status register is listed too, with this heading.
    line.trim() != "BSE Error Code"
        && words.any(|word| signs.iter().any(|sign| word.eq_ignore_ascii_case(sign)))
}
