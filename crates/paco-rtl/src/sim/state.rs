//! The bytes of a running design: the fixed storage, then the track that the frame slides down.

use memmap2::MmapMut;

use super::Error;
use super::layout::{Field, Form, Layout, Place, ROW};

/// Cycles before the frame must be carried back to the top of its track. The track should be a
/// small part of the first-level cache; but the frame of a batch is so large that carrying it costs more.
fn track_cycles(step: usize) -> usize {
    if step == ROW { 256 } else { 2048 }
}

pub(super) struct State {
    /// Pages of zeros, which cost nothing until they are written.
    pub bytes: MmapMut,
    /// The frame's present offset.
    pub frame: usize,
    /// Its lowest offset.
    floor: usize,
    frame_bytes: usize,
    /// How far it slides in a cycle.
    pub step: usize,
}

impl State {
    pub fn new(layout: &Layout) -> Result<Self, Error> {
        let Layout { size, step, .. } = *layout;
        let floor = size.fixed.next_multiple_of(step);
        let frame = floor + track_cycles(step) * step;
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
            step,
        })
    }

    /// How many cycles the frame can slide; at least one.
    pub fn make_room(&mut self) -> usize {
        if self.frame == self.floor {
            self.frame += track_cycles(self.step) * self.step;
            let old = self.floor..self.floor + self.frame_bytes;
            self.bytes.copy_within(old, self.frame);
        }
        (self.frame - self.floor) >> self.step.ilog2()
    }

    /// What the offsets of a place count from at present.
    #[inline]
    fn base(&self, place: Place) -> usize {
        if place.sliding { self.frame } else { 0 }
    }

    /// The little-endian number of 1, 2, 4 or 8 `bytes` at `offset`.
    #[inline]
    pub fn load(&self, offset: usize, bytes: usize) -> u64 {
        // An access as wide as the store that came before it is much the fastest.
        match bytes {
            1 => self.bytes[offset].into(),
            2 => u16::from_le_bytes(self.array(offset)).into(),
            4 => u32::from_le_bytes(self.array(offset)).into(),
            _ => u64::from_le_bytes(self.array(offset)),
        }
    }

    #[inline]
    pub fn store(&mut self, offset: usize, bytes: usize, value: u64) {
        let (target, value) = (&mut self.bytes[offset..], value.to_le_bytes());
        match bytes {
            1 => target[0] = value[0],
            2 => target[..2].copy_from_slice(&value[..2]),
            4 => target[..4].copy_from_slice(&value[..4]),
            _ => target[..8].copy_from_slice(&value),
        }
    }

    #[inline]
    pub fn read(&self, place: Place, width: u32, element: usize) -> u64 {
        let bits = |field: Field| {
            self.load(self.base(place) + field.offset, field.bytes) >> field.shift & field.mask()
        };
        let fields = place.fields(width, element, place.first());
        fields.fold(0, |value, field| value | bits(field) << field.low)
    }

    /// `value` must fit `width`: compiled code uses stored values as addresses unchecked.
    #[inline]
    pub fn write(&mut self, place: Place, width: u32, element: usize, value: u64) {
        let base = self.base(place);
        for holder in place.holders() {
            for field in place.fields(width, element, holder) {
                let number = match place.form {
                    Form::Plain | Form::Limbs => value >> field.low,
                    Form::Filled => value.wrapping_neg(),
                    Form::Packed | Form::Opmask => {
                        self.load(base + field.offset, field.bytes) & !(field.mask() << field.shift)
                            | value << field.shift
                    }
                };
                self.store(base + field.offset, field.bytes, number);
            }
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
