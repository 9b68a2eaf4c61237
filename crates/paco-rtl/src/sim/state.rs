//! The bytes of a running design: the fixed storage, then the track that the frame slides down.

use memmap2::MmapMut;

use super::Error;
use super::layout::{Extent, Place, ROW, lane_bytes, spread};

/// Cycles before the frame must be carried back to the top of its track. The track should be a
/// small part of the first-level cache.
const TRACK_CYCLES: usize = 256;

pub(super) struct State {
    /// Pages of zeros, which cost nothing until they are written.
    pub bytes: MmapMut,
    /// The frame's present offset.
    pub frame: usize,
    /// Its lowest offset.
    floor: usize,
    frame_bytes: usize,
}

impl State {
    pub fn new(size: Extent) -> Result<Self, Error> {
        let floor = size.fixed.next_multiple_of(ROW);
        let frame = floor + TRACK_CYCLES * ROW;
        // The spare row lets any element be read as eight bytes.
        let bytes = frame + size.frame + ROW;
        let map = MmapMut::map_anon(bytes).map_err(|error| Error::Reserve {
            bytes,
            cause: error.to_string(),
        })?;
        Ok(Self {
            bytes: map,
            frame,
            floor,
            frame_bytes: size.frame,
        })
    }

    /// How many cycles the frame can slide; at least one.
    pub fn make_room(&mut self) -> usize {
        if self.frame == self.floor {
            self.frame += TRACK_CYCLES * ROW;
            let old = self.floor..self.floor + self.frame_bytes;
            self.bytes.copy_within(old, self.frame);
        }
        (self.frame - self.floor) / ROW
    }

    /// The present offset of an element.
    #[inline]
    pub fn offset(&self, place: Place, width: u32, element: usize) -> usize {
        let base = if place.sliding { self.frame } else { 0 };
        base + place.offset + spread(element * lane_bytes(width), place.pitch)
    }

    #[inline]
    pub fn read(&self, place: Place, width: u32, element: usize) -> u64 {
        let offset = self.offset(place, width, element);
        // An access as wide as the store that came before it is much the fastest.
        match lane_bytes(width) {
            1 => self.bytes[offset].into(),
            2 => u16::from_le_bytes(self.array(offset)).into(),
            4 => u32::from_le_bytes(self.array(offset)).into(),
            _ => u64::from_le_bytes(self.array(offset)),
        }
    }

    /// `value` must fit `width`: compiled code uses stored values as addresses unchecked.
    #[inline]
    pub fn write(&mut self, place: Place, width: u32, element: usize, value: u64) {
        let offset = self.offset(place, width, element);
        let (target, value) = (&mut self.bytes[offset..], value.to_le_bytes());
        match lane_bytes(width) {
            1 => target[0] = value[0],
            2 => target[..2].copy_from_slice(&value[..2]),
            4 => target[..4].copy_from_slice(&value[..4]),
            _ => target[..8].copy_from_slice(&value),
        }
    }

    pub fn write_all(&mut self, place: Place, width: u32, values: impl Iterator<Item = u64>) {
        for (element, value) in values.enumerate() {
            self.write(place, width, element, value);
        }
    }

    #[inline]
    pub fn array<const N: usize>(&self, offset: usize) -> [u8; N] {
        let mut array = [0; N];
        array.copy_from_slice(&self.bytes[offset..offset + N]);
        array
    }
}
