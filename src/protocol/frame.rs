//! The frames of the serial link. `docs/link.md` is the reference.
//!
//! A frame is a body and its CRC-32, delimited and escaped as in SLIP (RFC 1055). A board runs a
//! request only if its number follows that of the last one that it ran, and keeps the answer until
//! it runs another. So a request may be sent any number of times, and takes effect once.

use super::{ADDRESS_BITS, Transfer};

/// Ends a frame.
pub const END: u8 = 0xc0;
/// Precedes the byte that stands for an [`END`] or an `ESCAPE` in a body.
pub const ESCAPE: u8 = 0xdb;
/// After [`ESCAPE`], stands for [`END`].
pub(crate) const ESCAPED_END: u8 = 0xdc;
/// After [`ESCAPE`], stands for [`ESCAPE`].
pub(crate) const ESCAPED_ESCAPE: u8 = 0xdd;

/// The CRC-32 of Ethernet and zlib, lowest bit first.
pub(crate) const POLYNOMIAL: u32 = 0xedb8_8320;
/// What the CRC's register holds after a body and its right checksum.
pub(crate) const RESIDUE: u32 = 0xdebb_20e3;
/// The length of the checksum.
pub(crate) const CHECKSUM_BYTES: usize = 4;
/// The length of a request's flags and number.
pub(crate) const HEADER_BYTES: usize = 2;
/// The longest request with its checksum, and the most data in a reply.
pub(crate) const MAX_BYTES: usize = 255;

/// The bit of a request's flags that asks for a reply.
pub const REPLY_BIT: u32 = 0;
/// The bit of a request's flags that opens the link. The rest of the request comes back as data.
pub(crate) const GREETING_BIT: u32 = 1;
/// The bit of a reply's status that says that the board takes transfers.
pub(crate) const OPEN_BIT: u32 = 0;
/// The bit of a reply's status that says that the engine refused a transfer, which closed the link.
pub(crate) const REFUSED_BIT: u32 = 1;
/// The bit of a group's second byte that makes it write. The bits below hold its count less one.
pub(crate) const WRITE_BIT: u32 = 7;

/// The bytes that name a group's address, width, direction and count.
const GROUP_BYTES: usize = 2;
const MAX_COUNT: usize = 1 << WRITE_BIT;
const MAX_READS: usize = MAX_BYTES / 4;
const MAX_PAYLOAD: usize = MAX_BYTES - HEADER_BYTES - CHECKSUM_BYTES;

/// What one request asks for.
#[derive(Debug, Clone, Default, PartialEq, Eq)]
pub struct Request {
    greeting: bool,
    payload: Vec<u8>,
    /// The transfers in it.
    pub transfers: usize,
    /// Those of them that read.
    pub reads: usize,
}

impl Request {
    /// Opens the link. The reply holds `token`, which tells it from a reply to an earlier host.
    pub fn greeting(token: u64) -> Self {
        Self {
            greeting: true,
            payload: token.to_le_bytes().into(),
            ..Self::default()
        }
    }

    /// Whether a request can name the address of `transfer`.
    fn can_hold(transfer: Transfer) -> bool {
        transfer.address().is_multiple_of(4) && transfer.address() < 1 << ADDRESS_BITS
    }

    /// The first transfers of `batch`: as many as fit, up to one with an address that no register
    /// can have. Neighbours with one address and direction make a group, whose values all take as
    /// many bytes as the largest needs.
    pub fn of(batch: &[Transfer]) -> Self {
        let mut request = Self::default();
        while request.add_group(&batch[request.transfers..]) {}
        request
    }

    fn add_group(&mut self, rest: &[Transfer]) -> bool {
        let Some(&first) = rest.first().filter(|&&first| Self::can_hold(first)) else {
            return false;
        };
        let Some(room) = MAX_PAYLOAD.checked_sub(self.payload.len() + GROUP_BYTES) else {
            return false;
        };
        let kind = |transfer: &Transfer| (transfer.address(), transfer.value().is_some());
        let alike = rest.iter().take_while(|next| kind(next) == kind(&first));
        // A reply counts the transfers in one byte.
        let most = MAX_COUNT.min(usize::from(u8::MAX) - self.transfers);
        let (mut count, mut width) = (0, 1);
        for transfer in alike.take(most) {
            let needs = |value: u32| (u32::BITS - value.leading_zeros()).div_ceil(8) as usize;
            let wider = width.max(transfer.value().map_or(0, needs));
            let fits = match transfer {
                Transfer::Read(_) => self.reads + count < MAX_READS,
                Transfer::Write(..) => (count + 1) * wider <= room,
            };
            if !fits {
                break;
            }
            (count, width) = (count + 1, wider);
        }
        if count == 0 {
            return false;
        }
        let writes = first.value().is_some();
        self.payload.extend([
            first.address() as u8 | (width - 1) as u8,
            u8::from(writes) << WRITE_BIT | (count - 1) as u8,
        ]);
        for value in rest[..count].iter().filter_map(|next| next.value()) {
            self.payload.extend(&value.to_le_bytes()[..width]);
        }
        self.transfers += count;
        self.reads += if writes { 0 } else { count };
        true
    }

    /// Appends it to `line`, as the frame with this number.
    pub fn encode(&self, number: u8, wants_reply: bool, line: &mut Vec<u8>) {
        let flags = u8::from(wants_reply) << REPLY_BIT | u8::from(self.greeting) << GREETING_BIT;
        encode(&[&[flags, number][..], &self.payload].concat(), line);
    }
}

/// What a board says of the last request that it ran.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Reply {
    /// The number after that request's: the only one that the board will run.
    pub awaited: u8,
    /// Whether the board has been greeted since its reset, and since the last refusal.
    pub open: bool,
    /// Whether the engine refused a transfer of it.
    pub refused: bool,
    /// How many of its transfers succeeded.
    pub transfers: usize,
    /// The values read, the lowest byte first.
    pub data: Vec<u8>,
}

impl Reply {
    /// Reads the body of a frame.
    pub fn decode(body: &[u8]) -> Option<Self> {
        let (&[awaited, status, transfers], data) = body.split_first_chunk()?;
        Some(Self {
            awaited,
            open: status >> OPEN_BIT & 1 == 1,
            refused: status >> REFUSED_BIT & 1 == 1,
            transfers: transfers.into(),
            data: data.into(),
        })
    }
}

/// Appends a frame to `line`. It starts with [`END`] too, which ends whatever noise came before.
pub fn encode(body: &[u8], line: &mut Vec<u8>) {
    line.push(END);
    for &byte in body.iter().chain(&crc32fast::hash(body).to_le_bytes()) {
        match byte {
            END => line.extend([ESCAPE, ESCAPED_END]),
            ESCAPE => line.extend([ESCAPE, ESCAPED_ESCAPE]),
            _ => line.push(byte),
        }
    }
    line.push(END);
}

/// A frame whose checksum is wrong.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub struct Damaged;

/// Finds the frames in the bytes of a line.
#[derive(Debug, Default)]
pub struct Decoder {
    bytes: Vec<u8>,
    escaped: bool,
}

impl Decoder {
    /// Takes the next byte. If that ends a frame, gives the frame's body.
    pub fn push(&mut self, byte: u8) -> Option<Result<Vec<u8>, Damaged>> {
        let escaped = std::mem::replace(&mut self.escaped, byte == ESCAPE);
        match byte {
            END if self.bytes.is_empty() => {}
            END => {
                let frame = std::mem::take(&mut self.bytes);
                return Some(match frame.split_last_chunk() {
                    Some((body, sum)) if crc32fast::hash(body) == u32::from_le_bytes(*sum) => {
                        Ok(body.into())
                    }
                    _ => Err(Damaged),
                });
            }
            // No frame is this long, and a line that never ends one must not fill the memory.
            _ if self.bytes.len() > 2 * MAX_BYTES => {}
            ESCAPE => {}
            ESCAPED_END if escaped => self.bytes.push(END),
            ESCAPED_ESCAPE if escaped => self.bytes.push(ESCAPE),
            _ => self.bytes.push(byte),
        }
        None
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn decoded(line: &[u8]) -> Vec<Result<Vec<u8>, Damaged>> {
        let mut decoder = Decoder::default();
        line.iter().filter_map(|&byte| decoder.push(byte)).collect()
    }

    #[test]
    fn the_checksum_is_the_usual_crc_32() {
        let mut line = Vec::new();
        encode(b"123456789", &mut line);
        assert_eq!(line, b"\xc0123456789\x26\x39\xf4\xcb\xc0");
        assert_eq!(!crc32fast::hash(&line[1..14]), RESIDUE);
    }

    #[test]
    fn a_frame_survives_the_loss_of_any_byte_of_the_one_before() {
        let body: Vec<u8> = (0xb0..0xe0).collect();
        let mut first = Vec::new();
        encode(&body, &mut first);
        for lost in 1..first.len() - 1 {
            let mut line = first.clone();
            line.remove(lost);
            encode(&body, &mut line);
            assert_eq!(decoded(&line), [Err(Damaged), Ok(body.clone())]);
        }
    }

    #[test]
    fn a_group_is_as_wide_as_its_largest_value() {
        let [write, read] = [Transfer::Write(0xb8, 7), Transfer::Read(0x1c)];
        let request = Request::of(&[write, Transfer::Write(0xb8, 0x102), read, read]);
        assert_eq!(request.payload, [0xb9, 0x81, 7, 0, 2, 1, 0x1c, 0x01]);
        assert_eq!((request.transfers, request.reads), (4, 2));
    }

    #[test]
    fn a_request_stops_at_what_it_cannot_hold() {
        let held = |transfer| Request::of(&[transfer; 1000]).transfers;
        assert_eq!(held(Transfer::Read(0)), 63);
        assert_eq!(held(Transfer::Write(0, 255)), 245);
        assert_eq!(held(Transfer::Write(0, u32::MAX)), 61);
        assert_eq!(held(Transfer::Read(2)) + held(Transfer::Read(256)), 0);
    }
}
