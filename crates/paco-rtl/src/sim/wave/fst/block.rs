//! A block of value changes: for each trace a list of its own, compressed by itself.

use std::io::{self, Write};

use flate2::Compression;
use flate2::write::ZlibEncoder;

/// The block's type, which GTKWave calls `FST_BL_VCDATA_DYN_ALIAS2`.
const VALUE_CHANGES: u8 = 8;
/// Says that the lists are packed by LZ4.
const LZ4: u8 = b'4';

#[derive(Default)]
pub(super) struct Block {
    /// The times that it spans.
    pub start: u64,
    pub end: u64,
    /// The digits of every trace before the first change.
    pub frame: Vec<u8>,
    /// The step to each time, the first from 0, and how many there are.
    pub steps: Vec<u8>,
    pub times: u32,
    pub lists: Vec<List>,
}

/// One trace's changes. Each begins with how many times it comes after the last.
#[derive(Clone, Default)]
pub(super) struct List {
    bytes: Vec<u8>,
    last: u32,
}

/// Seven bits to a byte, the lowest first.
#[inline]
fn push_number(bytes: &mut Vec<u8>, mut number: u64) {
    while number >= 0x80 {
        bytes.push(number as u8 | 0x80);
        number >>= 7;
    }
    bytes.push(number as u8);
}

/// The same for a number that readers take as signed, so that its top bit must be 0.
fn push_positive(bytes: &mut Vec<u8>, number: u64) {
    push_number(bytes, number);
    if let Some(last) = bytes.last_mut().filter(|last| **last >= 0x40) {
        *last |= 0x80;
        bytes.push(0);
    }
}

impl List {
    /// Notes the value of a trace at the time of index `now`, and returns how many bytes that
    /// took. The elements have `width` bits each, and the lowest is first.
    #[inline]
    pub fn push(&mut self, now: u32, elements: &[u64], width: u32) -> usize {
        let (bytes, wait) = (&mut self.bytes, u64::from(now - self.last));
        let before = bytes.len();
        self.last = now;
        if let (&[bit], 1) = (elements, width) {
            push_number(bytes, wait << 2 | bit << 1);
            return bytes.len() - before;
        }
        push_number(bytes, wait << 1);
        // The bits gather at the top of `held`, and leave eight bytes at a time.
        let (mut held, mut count) = (0_u128, 0);
        for &element in elements.iter().rev() {
            count += width;
            held |= u128::from(element) << (128 - count);
            if count > 64 {
                bytes.extend(((held >> 64) as u64).to_be_bytes());
                (held, count) = (held << 64, count - 64);
            }
        }
        let length = bytes.len() + count.div_ceil(8) as usize;
        bytes.extend_from_slice(&((held >> 64) as u64).to_be_bytes());
        bytes.truncate(length);
        length - before
    }
}

impl Block {
    /// Adds a time, and gives its index.
    pub fn advance(&mut self, time: u64) -> u32 {
        let last = if self.times == 0 { 0 } else { self.end };
        push_number(&mut self.steps, time - last);
        self.end = time;
        self.times += 1;
        self.times - 1
    }

    /// Writes the block, and leaves it empty.
    pub fn write(&mut self, file: &mut impl Write) -> io::Result<()> {
        let (traces, digits) = (self.lists.len() as u64, self.frame.len() as u64);
        let mut body = Vec::new();
        // Equal lengths before and after packing say that the frame is not packed.
        for number in [digits, digits, traces] {
            push_number(&mut body, number);
        }
        body.append(&mut self.frame);
        push_number(&mut body, traces);
        let unpacked = self.append_lists(&mut body);
        self.append_times(&mut body)?;

        let fields = [body.len() as u64 + 32, self.start, self.end, unpacked];
        file.write_all(&[VALUE_CHANGES])?;
        file.write_all(fields.map(u64::to_be_bytes).as_flattened())?;
        file.write_all(&body)
    }

    /// The lists and the table of their places. Returns their size before packing.
    fn append_lists(&mut self, body: &mut Vec<u8>) -> u64 {
        let (mut places, mut place, mut unpacked) = (Vec::new(), body.len(), 0);
        body.push(LZ4);
        let are_idle = |a: &List, b: &List| a.bytes.is_empty() && b.bytes.is_empty();
        for lists in self.lists.chunk_by_mut(are_idle) {
            let (count, list) = (lists.len() as u64, &mut lists[0]);
            if list.bytes.is_empty() {
                push_number(&mut places, count << 1);
                continue;
            }
            push_positive(&mut places, ((body.len() - place) as u64) << 1 | 1);
            place = body.len();
            let packed = lz4_flex::compress(&list.bytes);
            let (length, stored) = match packed.len() < list.bytes.len() {
                true => (list.bytes.len(), &packed),
                false => (0, &list.bytes),
            };
            push_number(body, length as u64);
            body.extend(stored);
            unpacked += list.bytes.len() as u64;
            list.bytes.clear();
            list.last = 0;
        }
        body.extend(&places);
        body.extend((places.len() as u64).to_be_bytes());
        unpacked
    }

    fn append_times(&mut self, body: &mut Vec<u8>) -> io::Result<()> {
        let mut encoder = ZlibEncoder::new(Vec::new(), Compression::fast());
        encoder.write_all(&self.steps)?;
        let (packed, steps) = (encoder.finish()?, std::mem::take(&mut self.steps));
        let stored = std::cmp::min_by_key(&steps, &packed, |bytes| bytes.len());
        body.extend(stored);
        let times = std::mem::take(&mut self.times) as usize;
        for count in [steps.len(), stored.len(), times] {
            body.extend((count as u64).to_be_bytes());
        }
        Ok(())
    }
}
