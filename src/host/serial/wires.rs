//! The host's end of a simulated serial port: bytes to levels, and levels to bytes.

use std::collections::VecDeque;

pub(super) const BITS_PER_BYTE: u64 = 10;

#[derive(Default)]
pub(super) struct Wires {
    /// The levels that are yet to go to the board.
    pub levels: VecDeque<bool>,
    /// The bits of the byte that is coming from the board, and how many of them have come.
    arriving: Option<(u8, u32)>,
    pub arrived: Vec<u8>,
}

impl Wires {
    pub fn send(&mut self, bytes: &[u8]) {
        for &byte in bytes {
            let bits = 1 << 9 | u16::from(byte) << 1;
            self.levels
                .extend((0..BITS_PER_BYTE).map(|k| bits >> k & 1 == 1));
        }
    }

    /// The level of the next bit to the board.
    pub fn next_level(&mut self) -> bool {
        self.levels.pop_front().unwrap_or(true)
    }

    /// Takes the level of one bit from the board.
    pub fn see(&mut self, seen: u8) {
        self.arriving = match self.arriving {
            None => (seen == 0).then_some((0, 0)),
            Some((byte, 8)) => {
                self.arrived.push(byte);
                None
            }
            Some((byte, count)) => Some((byte | seen << count, count + 1)),
        };
    }
}
