//! What the start of an ECP5's flash memory holds, by the commands that open a bitstream there.

/// Enough for a bitstream's comment, its padding and its first commands.
pub(super) const HEAD_BYTES: usize = 4096;

const PREAMBLE: [u8; 4] = [0xff, 0xff, 0xbd, 0xb3];
/// `LSC_PROG_CNTRL0`, which the value of the control register follows.
const SET_CONTROL: [u8; 4] = [0x22, 0, 0, 0];
/// The bit of that register with which a design can start another. Trellis and Diamond both set it
/// in the ULX3S's bootloaders.
const MULTIBOOT: u32 = 1 << 20;

/// Whether `head` shows that no bootloader is there: it is blank, or a design that starts no other.
pub(super) fn has_no_bootloader(head: &[u8]) -> bool {
    let control = || {
        let start = head.windows(4).position(|bytes| bytes == PREAMBLE)?;
        let mut words = head[start..].as_chunks().0.iter().take(16);
        words.find(|&&word| word == SET_CONTROL)?;
        words.next().copied().map(u32::from_be_bytes)
    };
    let is_blank = head.len() >= HEAD_BYTES && head.iter().all(|&byte| byte == 0xff);
    is_blank || control().is_some_and(|control| control & MULTIBOOT == 0)
}
