//! An engine whose registers are mapped into memory, as beside the fabric of a Zynq.

use std::fs::{self, File};
use std::io;
use std::os::unix::fs::{FileTypeExt, MetadataExt, OpenOptionsExt};
use std::path::Path;

use memmap2::{MmapOptions, MmapRaw};

use super::device::pause;
use super::{Device, Error};
use crate::protocol::{ADDRESS_BITS, Access, Transfer, registers};

const BYTES: usize = 1 << ADDRESS_BITS;

/// The registers of an AXI4-Lite core, through a UIO device or `/dev/mem`.
///
/// A load or a store cannot return the core's error response; on many systems that ends the
/// process with `SIGBUS`. So this refuses by itself what the map never allows, and a
/// [`Driver`](super::Driver) makes no access that a sound engine refuses.
///
/// ```no_run
/// use paco::host::{Driver, Mapped};
///
/// let engine = Driver::connect(Mapped::open("/dev/uio0", 0)?)?;
/// println!("the fabric holds {}", engine.build());
/// # Ok::<(), paco::host::Error>(())
/// ```
pub struct Mapped {
    map: MmapRaw,
    /// What each word allows.
    access: [Option<Access>; BYTES / 4],
}

debug_by_name!(Mapped);

impl Mapped {
    /// Maps the registers at `offset` of a file: the core's physical address for `/dev/mem`, and 0
    /// for a UIO device, whose driver says where in its first map they lie.
    pub fn open(path: impl AsRef<Path>, offset: u64) -> Result<Self, Error> {
        let path = path.as_ref();
        let map = map(path, offset, Path::new("/sys/dev/char")).map_err(|cause| {
            let text = format!("cannot map {} at {offset:#x}: {cause}", path.display());
            Error::device(io::Error::new(cause.kind(), text))
        })?;
        let mut access = [None; BYTES / 4];
        for register in registers::ALL {
            for word in register.words() {
                access[word.address as usize / 4] = Some(register.access);
            }
        }
        Ok(Self { map, access })
    }

    /// The word that `transfer` reaches, if the map allows it.
    fn word(&self, transfer: Transfer) -> Option<*mut u32> {
        let (address, writes) = (transfer.address() as usize, transfer.value().is_some());
        let forbidden = if writes { Access::Read } else { Access::Write };
        let allowed = address.is_multiple_of(4) && (*self.access.get(address / 4)?)? != forbidden;
        allowed.then(|| self.map.as_mut_ptr().wrapping_add(address).cast())
    }
}

/// Where the first map of a UIO device starts within its page, from the device's folder in sysfs.
/// A core is aligned to 4 KiB, and a page may be larger. Any other device gives 0.
fn offset_in_page(device: &Path) -> io::Result<u64> {
    let path = device.join("maps/map0/offset");
    let invalid = |cause: String| io::Error::other(format!("{}: {cause}", path.display()));
    match fs::read_to_string(&path) {
        Ok(text) => u64::from_str_radix(text.trim().trim_start_matches("0x"), 16)
            .map_err(|cause| invalid(cause.to_string())),
        Err(cause) if cause.kind() == io::ErrorKind::NotFound => Ok(0),
        Err(cause) => Err(invalid(cause.to_string())),
    }
}

/// `devices` is the folder in which sysfs lists character devices by their numbers.
fn map(path: &Path, mut offset: u64, devices: &Path) -> io::Result<MmapRaw> {
    // With O_SYNC, /dev/mem gives a mapping that is not cached.
    let uncached = rustix::fs::OFlags::SYNC.bits() as i32;
    let file = File::options()
        .read(true)
        .write(true)
        .custom_flags(uncached)
        .open(path)?;
    let metadata = file.metadata()?;
    if offset == 0 && metadata.file_type().is_char_device() {
        let number = metadata.rdev() as rustix::fs::Dev;
        let name = format!(
            "{}:{}",
            rustix::fs::major(number),
            rustix::fs::minor(number)
        );
        offset = offset_in_page(&devices.join(name))?;
    }
    if !offset.is_multiple_of(4) {
        return Err(io::Error::other("the offset must be a multiple of 4"));
    }
    if metadata.is_file() && metadata.len() < offset.saturating_add(BYTES as u64) {
        return Err(io::Error::other("the file ends before the last register"));
    }
    MmapOptions::new().offset(offset).len(BYTES).map_raw(&file)
}

impl Device for Mapped {
    fn transfer(&mut self, batch: &[Transfer]) -> Result<Vec<u32>, Error> {
        let mut values = Vec::new();
        for &transfer in batch {
            let word = self.word(transfer).ok_or(Error::Refused(transfer))?;
            // SAFETY: `word` is aligned and inside the mapping, which lives as long as `self`
            // and which no reference points into.
            unsafe {
                match transfer.value() {
                    Some(value) => word.write_volatile(value.to_le()),
                    None => values.push(u32::from_le(word.read_volatile())),
                }
            }
        }
        Ok(values)
    }

    fn wait(&mut self, cycles: u64) -> Result<(), Error> {
        pause(cycles);
        Ok(())
    }
}

#[cfg(all(test, target_os = "linux"))]
mod tests {
    use super::*;

    #[test]
    fn a_uio_device_is_mapped_where_sysfs_says() {
        let devices = tempfile::tempdir().unwrap();
        let start = |offset| {
            let mapped = map(Path::new("/dev/zero"), offset, devices.path());
            mapped.map(|map| map.as_ptr() as usize % 4096)
        };
        assert_eq!(start(0).unwrap(), 0);
        let folder = devices.path().join("1:5/maps/map0");
        fs::create_dir_all(&folder).unwrap();
        fs::write(folder.join("offset"), "0x400\n").unwrap();
        assert_eq!(start(0).unwrap(), 0x400);
        assert_eq!(start(0x100).unwrap(), 0x100);
        fs::write(folder.join("offset"), "none\n").unwrap();
        assert!(start(0).unwrap_err().to_string().contains("map0/offset"));
    }
}
