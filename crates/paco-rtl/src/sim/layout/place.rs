//! The home of one value, and the bytes and bits that hold each of its elements.

use crate::rtl::Shape;

/// Bytes in one of Cranelift's vectors. A plain value lies in chunks of this size.
pub(in crate::sim) const ROW: usize = 16;

/// Bytes in a plain element.
pub(in crate::sim) fn lane_bytes(width: u32) -> usize {
    width.div_ceil(8).next_power_of_two() as usize
}

/// Bytes in a plain value: a power of two up to a row, or whole rows.
pub(in crate::sim) fn value_bytes(shape: Shape) -> usize {
    match lane_bytes(shape.width) * shape.len as usize {
        bytes @ ..ROW => bytes.next_power_of_two(),
        bytes => bytes.next_multiple_of(ROW),
    }
}

/// The packed elements of this width in 32 bits. Each takes a power of two of them.
pub(in crate::sim) fn per_limb(width: u32) -> usize {
    32 >> width.next_power_of_two().ilog2()
}

/// How far byte `byte` of a plain value is from the first.
pub(in crate::sim) fn spread(byte: usize, pitch: usize) -> usize {
    byte / ROW * pitch + byte % ROW
}

/// How a value's bits lie in its rows. Bits that belong to no element are always zero.
///
/// In all forms but the first, a row is a SIMD vector with an entry for each instance of a batch.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq)]
pub(in crate::sim) enum Form {
    /// The elements follow each other, in 1, 2, 4 or 8 bytes each.
    #[default]
    Plain,
    /// A row for each 32 bits of each element.
    Limbs,
    /// A row for as many elements as [`per_limb`] says.
    Packed,
    /// A row for each one-bit element, which fills its entry: a mask of AVX2.
    Filled,
    /// A row of two bytes for each one-bit element, with a bit for an entry: a mask of AVX-512.
    Opmask,
}

impl Form {
    /// The rows of a value.
    pub fn rows(self, shape: Shape) -> usize {
        let len = shape.len as usize;
        match self {
            Self::Plain => value_bytes(shape).div_ceil(ROW),
            Self::Limbs => len * shape.width.div_ceil(32) as usize,
            Self::Packed => len.div_ceil(per_limb(shape.width)),
            Self::Filled | Self::Opmask => len,
        }
    }
}

/// The home of a value.
#[derive(Debug, Clone, Copy)]
pub(in crate::sim) struct Place {
    /// Whether `offset` counts from the frame.
    pub sliding: bool,
    pub offset: usize,
    /// From one row to the next.
    pub pitch: usize,
    pub form: Form,
    /// A bit for each entry of a row, or copy of a plain RAM, that holds this value. All are
    /// written, and the first is read.
    pub holders: u16,
    /// From one holder to the next.
    pub spacing: usize,
}

impl Default for Place {
    fn default() -> Self {
        Self {
            sliding: false,
            offset: 0,
            pitch: ROW,
            form: Form::Plain,
            holders: 1,
            spacing: 0,
        }
    }
}

/// Some of an element's bits.
#[derive(Debug, Clone, Copy)]
pub(in crate::sim) struct Field {
    /// The little-endian number that holds them.
    pub offset: usize,
    pub bytes: usize,
    /// Their place in that number, and in the element.
    pub shift: u32,
    pub low: u32,
    pub bits: u32,
}

impl Field {
    /// Ones in as many of the lowest bits as the field has.
    pub fn mask(self) -> u64 {
        u64::MAX >> (64 - self.bits)
    }
}

impl Place {
    /// The holders, in order.
    pub fn holders(self) -> impl Iterator<Item = usize> + Clone {
        let rest = |&all: &u16| Some(all & (all - 1)).filter(|&rest| rest != 0);
        std::iter::successors(Some(self.holders), rest).map(|all| all.trailing_zeros() as usize)
    }

    /// The holder that is read.
    #[inline]
    pub fn first(self) -> usize {
        self.holders.trailing_zeros() as usize
    }

    /// The same place, `bytes` further on.
    pub fn moved(self, bytes: usize) -> Self {
        let offset = self.offset + bytes;
        Self { offset, ..self }
    }

    /// The same place, with offsets that count from its own start.
    pub fn relative(self) -> Self {
        Self { offset: 0, ..self }
    }

    /// Where `holder` has an element: one field, or two from the lowest bits up.
    #[inline]
    pub fn fields(self, width: u32, element: usize, holder: usize) -> impl Iterator<Item = Field> {
        let (start, bytes) = (self.offset + holder * self.spacing, lane_bytes(width));
        let row = |row| start + row * self.pitch;
        let limbs = width.div_ceil(32) as usize;
        let (offset, bytes, shift) = match self.form {
            Form::Plain => (start + spread(element * bytes, self.pitch), bytes, 0),
            Form::Limbs | Form::Filled => (row(element * limbs), 4, 0),
            Form::Packed => {
                let count = per_limb(width);
                (row(element / count), 4, element % count * (32 / count))
            }
            Form::Opmask => (row(element), 2, holder),
        };
        let field = Field {
            offset,
            bytes,
            shift: shift as u32,
            low: 0,
            bits: width.min(8 * bytes as u32),
        };
        let high = (field.bits < width).then(|| Field {
            offset: offset + self.pitch,
            low: 32,
            bits: width - 32,
            ..field
        });
        std::iter::once(field).chain(high)
    }
}

/// The home of a RAM. Every address has a word, so reads need no check; those past the depth stay
/// zero.
#[derive(Debug, Clone, Copy, Default)]
pub(in crate::sim) struct Ram {
    /// The first word.
    pub place: Place,
    /// From one word to the next. It is 0 if the whole RAM is one packed vector.
    pub stride: usize,
    /// In a batch, the distance from the start of `place` to a word that takes disabled writes.
    pub spare: usize,
    /// In a packed RAM: the instances' addresses are likely to lie in one page of this many rows,
    /// which are few enough to choose from by blends.
    pub window: Option<usize>,
    /// Set if the instances of a batch read one copy while theirs are all equal.
    pub sharing: Option<Sharing>,
}

/// The copies of one RAM in a batch.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(in crate::sim) struct Sharing {
    /// The offset of a row of zeros while the copies are known to be equal, and of ones otherwise.
    pub flag: usize,
    pub copies: usize,
}

impl Ram {
    /// The place of the word at `address`, and its first element there.
    pub fn word(self, address: usize) -> (Place, usize) {
        let first = if self.stride == 0 { address } else { 0 };
        (self.place.moved(address * self.stride), first)
    }
}
