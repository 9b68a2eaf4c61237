//! The pipes to a running harness. `sim/README.md` has the protocol.

use std::collections::VecDeque;
use std::process::Command;
use std::time::{Duration, Instant};

use paco_opt::process::{Child, Error};

use super::Tool;

/// What a line of text begins with if it holds plain words, or words with unknown bits.
pub(super) const TWO_STATE: &str = "paco-harness-2:";
pub(super) const FOUR_STATE: &str = "paco-harness-4:";

/// The last lines that the design printed are kept, to explain an early end.
const PRINTED_LINES: usize = 10;

/// How the words of commands and frames are written.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(crate) enum Encoding {
    Binary,
    /// For Icarus on Windows. A test bench has only its standard streams there, and cannot stop
    /// the C library from treating them as text.
    Text,
}

impl Encoding {
    /// The fastest that works for `tool` on this system.
    pub fn of(tool: Tool) -> Self {
        match tool {
            Tool::Icarus if cfg!(windows) => Self::Text,
            _ => Self::Binary,
        }
    }
}

/// Takes and gives the bytes of the binary encoding, whichever is in use.
pub(super) struct Channel {
    child: Child,
    tool: Tool,
    encoding: Encoding,
    patience: Duration,
    /// The frames that were read as text, and how many of their bytes were handed on.
    decoded: Vec<u8>,
    taken: usize,
    printed: VecDeque<String>,
}

impl Channel {
    pub fn open(
        tool: Tool,
        harness: &mut Command,
        encoding: Encoding,
        patience: Duration,
    ) -> Result<Self, Error> {
        Ok(Self {
            child: Child::start(&tool.to_string(), harness, patience)?,
            tool,
            encoding,
            patience,
            decoded: Vec::new(),
            taken: 0,
            printed: VecDeque::new(),
        })
    }

    pub fn send(&mut self, commands: Vec<u8>) {
        self.child.send(match self.encoding {
            Encoding::Binary => commands,
            Encoding::Text => {
                let line = |&word| format!("{:x}\n", u32::from_be_bytes(word)).into_bytes();
                commands.as_chunks().0.iter().flat_map(line).collect()
            }
        });
    }

    /// The next `count` bytes of frames. After an error the harness is no longer running.
    pub fn receive(&mut self, count: usize) -> Result<&[u8], Error> {
        if self.encoding == Encoding::Binary {
            return self.child.receive(count);
        }
        self.decoded.drain(..std::mem::take(&mut self.taken));
        while self.decoded.len() < count {
            self.decode_line()?;
        }
        self.taken = count;
        Ok(&self.decoded[..count])
    }

    pub fn stop(&mut self) {
        self.child.stop();
    }

    /// Reads up to the harness's next line. What the design prints does not count as progress.
    fn decode_line(&mut self) -> Result<(), Error> {
        let began = Instant::now();
        loop {
            let mut line = self.child.receive_line(|| true);
            if let Err(Error::Ended { log, .. }) = &mut line {
                *log = self.printed.drain(..).collect::<String>() + log;
            }
            let line = line?.unwrap_or_default();
            if let Some(words) = words(&line) {
                let bytes = words.into_iter().flat_map(u32::to_ne_bytes);
                self.decoded.extend(bytes);
                return Ok(());
            }
            if began.elapsed() > self.patience {
                self.stop();
                let (program, seconds) = (self.tool.to_string(), self.patience.as_secs_f64());
                return Err(Error::Silent { program, seconds });
            }
            if self.printed.len() == PRINTED_LINES {
                self.printed.pop_front();
            }
            self.printed.push_back(format!("{}\n", line.trim_end()));
        }
    }
}

/// What `%u` or `%z` would have written of the value that a line holds as `%b`. `None` if the line
/// is not the harness's.
fn words(line: &str) -> Option<Vec<u32>> {
    let (digits, planes) = match line.strip_prefix(TWO_STATE) {
        Some(digits) => (digits, 1),
        None => (line.strip_prefix(FOUR_STATE)?, 2),
    };
    let word = |digits: &[u8]| {
        [b"1x", b"zx"].map(|ones| {
            let shift_in = |word: u32, digit| word << 1 | u32::from(ones.contains(digit));
            digits.iter().fold(0, shift_in)
        })
    };
    let words = digits.trim_end().as_bytes().rchunks(32).map(word);
    Some(
        words
            .flat_map(|both| both.into_iter().take(planes))
            .collect(),
    )
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_line_gives_its_low_word_first_and_marks_unknown_bits() {
        let digits = format!("{:0>32}{:0>32}\r", "11", "1zx0");
        let plain = words(&format!("{TWO_STATE}{}", digits.replace(['x', 'z'], "0")));
        assert_eq!(plain.unwrap(), [0b1000, 0b11]);
        let marked = words(&format!("{FOUR_STATE}{digits}"));
        assert_eq!(marked.unwrap(), [0b1010, 0b0110, 0b11, 0]);
        assert_eq!(words("0101"), None);
    }
}
