//! An engine behind a serial link, as a device. `docs/link.md` describes the protocol.

#[cfg(feature = "sim")]
mod emulated;
mod line;
mod port;
#[cfg(all(feature = "sim", unix))]
mod terminal;
#[cfg(all(feature = "cli", unix))]
mod verilated;
#[cfg(feature = "sim")]
mod wires;

use std::collections::VecDeque;
use std::io;
use std::path::Path;
use std::time::{Duration, Instant};

use super::device::{BATCH, filling};
use super::{Device, Error};
use crate::protocol::Transfer;
use crate::protocol::frame::{Decoder, MAX_BYTES, Reply, Request};
use crate::rule::Table;
#[cfg(feature = "sim")]
pub use emulated::Emulated;
use line::ATTEMPTS;
pub use line::{Line, LinkError};
pub use port::Port;
#[cfg(all(feature = "sim", unix))]
pub use terminal::Terminal;
#[cfg(all(feature = "cli", unix))]
pub(crate) use verilated::Verilated;

/// The most requests sent before a reply is awaited: fewer than half of the numbers, so that a
/// late reply cannot pass for a new one.
const MAX_WINDOW: usize = 100;
/// The first wait for a reply. A USB adapter may hold it back for 16 ms.
const FIRST_WAIT: Duration = Duration::from_millis(100);
const LONGEST_WAIT: Duration = Duration::from_secs(1);

/// What has gone over a link.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, serde::Serialize)]
pub struct Traffic {
    /// Bytes to the board.
    pub sent: u64,
    /// Bytes from the board.
    pub received: u64,
    /// The times that the host waited for a reply.
    pub round_trips: u64,
    /// Those after which it had to send a request again.
    pub retries: u64,
    /// Replies with a wrong checksum.
    pub damaged: u64,
}

/// The host's end of the link.
///
/// ```no_run
/// use paco::host::{Driver, Serial};
///
/// let engine = Driver::connect(Serial::open("/dev/ttyUSB0", 3_000_000)?)?;
/// println!("the board holds {}", engine.build());
/// # Ok::<(), paco::host::Error>(())
/// ```
pub struct Serial<L = Port> {
    /// What carries its bytes.
    pub line: L,
    /// What it has carried.
    pub traffic: Traffic,
    decoder: Decoder,
    replies: VecDeque<Reply>,
    token: u64,
    /// The number that the board awaits. After a failure it is unknown, until the next greeting.
    awaited: Option<u8>,
    /// Requests in the next burst: more while the line is good, and fewer after a loss.
    window: usize,
    /// Rows of tables that wait to share a round trip.
    queued: Vec<Transfer>,
}

debug_by_name!(Serial<L> for L);

impl Serial {
    /// Opens a serial port and greets the board on it.
    pub fn open(path: impl AsRef<Path>, baud: u32) -> Result<Self, Error> {
        Self::over(Port::open(path.as_ref(), baud)?, rand::random())
    }
}

impl<L: Line> Serial<L> {
    /// Greets the board on any line. `token` must differ from that of the host before.
    pub fn over(line: L, token: u64) -> Result<Self, Error> {
        let mut link = Self {
            line,
            traffic: Traffic::default(),
            decoder: Decoder::default(),
            replies: VecDeque::new(),
            token,
            awaited: None,
            window: MAX_WINDOW / 8,
            queued: Vec::new(),
        };
        link.awaited = Some(link.greet()?);
        Ok(link)
    }

    /// Opens the link, whatever an earlier host left half done, and gives the awaited number.
    fn greet(&mut self) -> Result<u8, LinkError> {
        self.token = self.token.wrapping_add(1);
        let (greeting, token) = (Request::greeting(self.token), self.token.to_le_bytes());
        let (mut number, mut failures) = (0, 0);
        // Each reply that is still on its way to an earlier host may give one wrong number.
        for _ in 0..3 * ATTEMPTS {
            let deadline = self.send(number, [&greeting], failures)?;
            let news = |reply: &Reply| reply.data == token || reply.awaited != number;
            match self.receive(deadline, news)? {
                Some(reply) if reply.data == token => return Ok(reply.awaited),
                Some(reply) => number = reply.awaited,
                None if failures + 1 == ATTEMPTS => break,
                None => failures += 1,
            }
        }
        Err(LinkError::Absent(self.traffic.received))
    }

    /// Sends requests of which the last asks for a reply, and gives the time by which that is due.
    fn send<'r>(
        &mut self,
        mut number: u8,
        requests: impl IntoIterator<Item = &'r Request>,
        failures: u32,
    ) -> io::Result<Instant> {
        let (mut requests, mut bytes) = (requests.into_iter().peekable(), Vec::new());
        while let Some(request) = requests.next() {
            request.encode(number, requests.peek().is_none(), &mut bytes);
            number = number.wrapping_add(1);
        }
        self.line.send(&bytes)?;
        self.traffic.sent += bytes.len() as u64;
        self.traffic.round_trips += 1;
        let on_the_line = self.line.byte_time() * (bytes.len() + 2 * MAX_BYTES) as u32;
        let wait = FIRST_WAIT.mul_f64(1.5f64.powi(failures as i32));
        Ok(Instant::now() + on_the_line + wait.min(LONGEST_WAIT))
    }

    /// The first reply that is `news`, unless none comes in time.
    fn receive(
        &mut self,
        deadline: Instant,
        news: impl Fn(&Reply) -> bool,
    ) -> io::Result<Option<Reply>> {
        loop {
            while let Some(reply) = self.replies.pop_front() {
                if news(&reply) {
                    return Ok(Some(reply));
                }
            }
            let mut bytes = Vec::new();
            self.line.receive(&mut bytes, deadline)?;
            if bytes.is_empty() {
                self.traffic.retries += 1;
                return Ok(None);
            }
            self.traffic.received += bytes.len() as u64;
            for frame in bytes.into_iter().filter_map(|b| self.decoder.push(b)) {
                match frame.ok().and_then(|body| Reply::decode(&body)) {
                    Some(reply) => self.replies.push_back(reply),
                    None => self.traffic.damaged += 1,
                }
            }
        }
    }

    /// Sends `requests` until the board has run the first of them at least. Gives how many it
    /// has run, and its reply to the last of those.
    fn deliver(&mut self, first: u8, requests: &[Request]) -> Result<(usize, Reply), LinkError> {
        let progress = |reply: &Reply| usize::from(reply.awaited.wrapping_sub(first));
        let was_reset = |reply: &Reply| !reply.open && !reply.refused;
        for failures in 0..ATTEMPTS {
            // After a silence, the reply to one request tells how far the others got.
            let burst = if failures == 0 {
                requests
            } else {
                &requests[..1]
            };
            let deadline = self.send(first, burst, failures).map_err(LinkError::Port)?;
            let news = |r: &Reply| was_reset(r) || (1..=requests.len()).contains(&progress(r));
            let Some(reply) = self.receive(deadline, news)? else {
                continue;
            };
            if was_reset(&reply) {
                return Err(LinkError::Reset);
            }
            let count = progress(&reply);
            self.traffic.retries += u64::from(count < burst.len() && !reply.refused);
            if failures > 0 || count < requests.len() {
                self.window = self.window.div_ceil(2);
            } else if count == self.window {
                self.window = MAX_WINDOW.min(2 * count);
            }
            return Ok((count, reply));
        }
        Err(LinkError::Lost(self.traffic.damaged))
    }

    fn run(&mut self, mut batch: &[Transfer]) -> Result<Vec<u32>, Error> {
        let mut awaited = match self.awaited.take() {
            Some(number) => number,
            None => self.greet()?,
        };
        let mut values = Vec::new();
        while let Some(&first) = batch.first() {
            let requests = burst(batch, self.window);
            if requests.is_empty() {
                return Err(Error::Refused(first));
            }
            let (count, reply) = self.deliver(awaited, &requests)?;
            let (last, before) = (&requests[count - 1], &requests[..count - 1]);
            batch = &batch[before.iter().map(|request| request.transfers).sum()..];
            if reply.refused && reply.transfers < last.transfers {
                return Err(Error::Refused(batch[reply.transfers]));
            }
            if (reply.transfers, reply.data.len()) != (last.transfers, 4 * last.reads) {
                return Err(LinkError::Garbled.into());
            }
            let words = reply.data.as_chunks().0.iter();
            values.extend(words.map(|&word| u32::from_le_bytes(word)));
            (batch, awaited) = (&batch[last.transfers..], reply.awaited);
        }
        self.awaited = Some(awaited);
        Ok(values)
    }
}

impl<L: Line> Device for Serial<L> {
    fn transfer(&mut self, batch: &[Transfer]) -> Result<Vec<u32>, Error> {
        let mut all = std::mem::take(&mut self.queued);
        all.extend(batch);
        self.run(&all)
    }

    fn wait(&mut self, cycles: u64) -> Result<(), Error> {
        self.line.idle(cycles);
        Ok(())
    }

    /// The rows may wait for the next transfer, which then also reports their refusal.
    fn fill(&mut self, table: &Table, first_row: u32, entries: &[u32]) -> Result<(), Error> {
        self.queued.extend(filling(table, first_row, entries));
        if self.queued.len() >= BATCH {
            self.transfer(&[])?;
        }
        Ok(())
    }
}

/// Up to `window` requests for the start of `batch`. One that reads is the last, as the board
/// keeps the values of only one.
fn burst(mut batch: &[Transfer], window: usize) -> Vec<Request> {
    let mut requests: Vec<Request> = Vec::new();
    while requests.len() < window && requests.last().is_none_or(|last| last.reads == 0) {
        let request = Request::of(batch);
        if request.transfers == 0 {
            break;
        }
        batch = &batch[request.transfers..];
        requests.push(request);
    }
    requests
}
