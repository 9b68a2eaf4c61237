//! Values as strings of `0` and `1`, eight digits at a time.

use super::selection::Trace;

/// Bytes past the digits that may be overwritten.
pub(super) const SLACK: usize = 64;

const DIGITS: [[u8; 8]; 256] = {
    let mut table = [[0; 8]; 256];
    let mut i = 0;
    while i < 8 * 256 {
        table[i / 8][i % 8] = b'0' + ((i / 8) >> (7 - i % 8) & 1) as u8;
        i += 1;
    }
    table
};

/// Writes the lowest `digits` bits of `value`, which has `width`, to the start of `text`.
#[inline]
pub(super) fn write_number(text: &mut [u8; SLACK], value: u64, digits: u32, width: u32) {
    let bytes = (value << (64 - digits)).to_be_bytes();
    let eights = text.as_chunks_mut().0;
    let mut write = |part: std::ops::Range<usize>| {
        part.for_each(|i| eights[i] = DIGITS[usize::from(bytes[i])]);
    };
    // The width decides, since a branch on the value could not be predicted.
    write(0..2);
    if width > 16 {
        write(2..4);
        if width > 32 {
            write(4..8);
        }
    }
}

/// Writes all the bits of a trace to the start of `text`.
pub(super) fn write_trace(text: &mut [u8], trace: &Trace, values: &[u64]) {
    let (elements, width) = (values[trace.elements.clone()].iter().rev(), trace.width);
    if width == 1 {
        let digits = text.iter_mut().zip(elements);
        return digits.for_each(|(digit, &bit)| *digit = b'0' + bit as u8);
    }
    for (position, &value) in elements.enumerate() {
        let room = text[position * width as usize..].first_chunk_mut();
        write_number(room.expect("the text has slack"), value, width, width);
    }
}
