//! A program that keeps running, and answers on its standard output what is sent to its input.
//!
//! A thread serves each of its three pipes, so no order of sending and receiving can deadlock.

use std::io::{self, Read, Write};
use std::process::{Command, Stdio};
use std::sync::mpsc::{self, Receiver, RecvTimeoutError, Sender};
use std::thread;
use std::time::{Duration, Instant};

use super::Error;
use super::spawn::{self, Process, exclusively, spawn};

/// Bytes in one read from a pipe.
const CHUNK: usize = 1 << 16;

/// Chunks that may wait to be received before the program is held up.
const BACKLOG: usize = 16;

/// How much of the end of its standard error is kept, to explain an early end.
const LOG_BYTES: usize = 2000;
const LOG_LINES: usize = 10;

/// How long a program has to end by itself, and save its files, once its input is closed.
const GRACE: Duration = Duration::from_millis(500);

/// Patience is spent in this many waits, so that time in which we were suspended costs only one.
const WAITS: u32 = 10;

/// How often a wait for a line looks at the clock, the program and whether the caller must stop.
const POLL: Duration = Duration::from_millis(20);
/// Output with no newline is cut into lines of about this many bytes.
const LONGEST_LINE: usize = 1 << 22;

/// A running program. It does not get the terminal's Ctrl-C, and ends when this is dropped.
pub struct Child {
    name: String,
    process: Process,
    patience: Duration,
    input: Option<Sender<Vec<u8>>>,
    /// The program's end of its input, to see what it has not read.
    unread: io::PipeReader,
    output: Option<Receiver<Vec<u8>>>,
    log: Receiver<Vec<u8>>,
    received: Vec<u8>,
    /// How many of the received bytes were handed on.
    taken: usize,
    guard: Option<std::process::Child>,
}

debug_fields!(Child { name, process });

/// Serves one of a program's pipes. The stack is small, as there may be hundreds of programs.
fn attend(work: impl FnOnce() + Send + 'static) -> std::io::Result<()> {
    thread::Builder::new()
        .stack_size(256 << 10)
        .spawn(work)
        .map(drop)
}

impl Child {
    /// Starts `command`, which errors call `name`. It may be silent for `patience` at most while
    /// an answer is due.
    pub fn start(name: &str, command: &mut Command, patience: Duration) -> Result<Self, Error> {
        let system = |cause| Error::System {
            program: name.into(),
            cause,
        };
        let starting = exclusively();
        let (unread, mut stdin) = io::pipe().map_err(system)?;
        command.stdin(unread.try_clone().map_err(system)?);
        command.stdout(Stdio::piped()).stderr(Stdio::piped());
        let spawned = spawn(command);
        drop(starting);
        // The command would otherwise keep its copy of the pipe open.
        command.stdin(Stdio::null());
        let (process, stdout, stderr) = spawned.map_err(system)?;
        let (stdout, stderr) = stdout.zip(stderr).expect("both are piped");

        let (input, to_send) = mpsc::channel::<Vec<u8>>();
        let sender =
            attend(move || _ = to_send.iter().try_for_each(|bytes| stdin.write_all(&bytes)));
        let (chunks, output) = mpsc::sync_channel(BACKLOG);
        let reader = attend(move || drain(stdout, |chunk| chunks.send(chunk.to_vec()).is_ok()));
        let (last_words, log) = mpsc::channel();
        let logger = attend(move || {
            let mut tail = Vec::new();
            drain(stderr, |chunk| {
                tail.extend(chunk);
                tail.drain(..tail.len().saturating_sub(LOG_BYTES));
                true
            });
            _ = last_words.send(tail);
        });
        let child = Self {
            name: name.into(),
            process,
            patience,
            input: Some(input),
            unread,
            output: Some(output),
            log,
            received: Vec::new(),
            taken: 0,
            guard: None,
        };
        sender.and(reader).and(logger).map_err(system)?;
        Ok(child)
    }

    /// Makes sure that it and all that it starts end when it is stopped, or when we are killed.
    ///
    /// A shell joins its process group, and kills that group once a pipe from us closes. On Windows
    /// its job object does that.
    #[cfg_attr(not(unix), expect(unused_mut))]
    pub fn guarded(mut self) -> Result<Self, Error> {
        #[cfg(unix)]
        {
            let _starting = exclusively();
            let mut shell = Command::new("sh");
            let script = "trap '' HUP INT TERM TSTP TTIN TTOU; read line; kill -s KILL 0";
            shell.args(["-c", script]);
            std::os::unix::process::CommandExt::process_group(&mut shell, self.process.id() as i32);
            shell.stdout(Stdio::null()).stderr(Stdio::null());
            let guard = shell.stdin(Stdio::piped()).spawn();
            let program = self.name.clone();
            self.guard = Some(guard.map_err(|cause| Error::System { program, cause })?);
        }
        Ok(self)
    }

    /// Queues `bytes` for its input. If it has ended, [`receive`](Self::receive) says so.
    pub fn send(&mut self, bytes: Vec<u8>) {
        if let Some(input) = &self.input {
            input.send(bytes).ok();
        }
    }

    /// The next `count` bytes of its output. After an error the program is no longer running.
    pub fn receive(&mut self, count: usize) -> Result<&[u8], Error> {
        while self.received.len() - self.taken < count {
            let chunk = self.next_chunk()?;
            self.received.drain(..std::mem::take(&mut self.taken));
            self.received.extend(chunk);
        }
        self.taken += count;
        Ok(&self.received[self.taken - count..self.taken])
    }

    /// Its next line that is not blank, all of which must come within its patience.
    /// `None` if `may_wait`, which is asked many times a second, says no.
    pub fn receive_line(
        &mut self,
        mut may_wait: impl FnMut() -> bool,
    ) -> Result<Option<String>, Error> {
        let (mut waited, mut has_ended) = (Duration::ZERO, false);
        loop {
            let held = self.received[self.taken..].trim_ascii_start();
            self.taken = self.received.len() - held.len();
            let end = held.iter().position(|&byte| byte == b'\n');
            let is_cut = held.len() > LONGEST_LINE || has_ended && !held.is_empty();
            if let Some(end) = end.or(is_cut.then_some(held.len())) {
                self.taken += end;
                return Ok(Some(String::from_utf8_lossy(&held[..end]).into()));
            }
            if has_ended || waited >= self.patience {
                self.kill();
                return Err(self.give_up(!has_ended));
            }
            if !may_wait() {
                return Ok(None);
            }
            self.received.drain(..std::mem::take(&mut self.taken));
            let began = Instant::now();
            match self.output.as_ref().map(|output| output.recv_timeout(POLL)) {
                Some(Ok(chunk)) => self.received.extend(chunk),
                // Something that it started may hold the pipe open after it has ended.
                Some(Err(RecvTimeoutError::Timeout)) => {
                    if spawn::has_ended(&mut self.process) {
                        self.kill();
                    }
                }
                _ => {
                    self.await_end();
                    has_ended = true;
                }
            }
            // Time in which we were suspended does not count.
            waited += began.elapsed().min(POLL * WAITS);
        }
    }

    /// The first line that it has printed beyond those received, other than white space.
    pub fn unreceived(&mut self) -> Option<String> {
        let waiting = self.output.iter().flat_map(Receiver::try_iter);
        self.received.extend(waiting.take(BACKLOG).flatten());
        let rest = String::from_utf8_lossy(self.received[self.taken..].trim_ascii());
        rest.lines().next().map(Into::into)
    }

    /// The bytes that wait in its input, even after its end; 0 where the system does not tell.
    pub fn unread_input(&self) -> u64 {
        #[cfg(unix)]
        let count = rustix::io::ioctl_fionread(&self.unread).unwrap_or(0);
        // On Windows, a look into the pipe would wait for as long as the program waits to read it.
        #[cfg(not(unix))]
        let (count, _) = (0, &self.unread);
        count
    }

    /// Ends its input after all that was sent. Its output can still be received.
    pub fn close_input(&mut self) {
        self.input = None;
    }

    /// Closes its pipes, and kills it unless it then ends by itself.
    pub fn stop(&mut self) {
        (self.input, self.output) = (None, None);
        (self.received, self.taken) = (Vec::new(), 0);
        self.await_end();
        self.kill();
    }

    fn await_end(&mut self) {
        let deadline = Instant::now() + GRACE;
        while !spawn::has_ended(&mut self.process) && Instant::now() < deadline {
            thread::sleep(Duration::from_millis(1));
        }
    }

    /// Ends it at once.
    pub fn kill(&mut self) {
        if let Some(mut guard) = self.guard.take() {
            // The guard may have been stopped with its group, whose number it still holds.
            #[cfg(unix)]
            {
                use rustix::process::{Pid, Signal, kill_process_group};
                kill_process_group(Pid::from_child(&self.process), Signal::KILL).ok();
            }
            guard.wait().ok();
        }
        // These fail only if it has ended already.
        self.process.kill().ok();
        self.process.wait().ok();
    }

    fn next_chunk(&mut self) -> Result<Vec<u8>, Error> {
        let waits = self.output.iter();
        let mut waits =
            waits.flat_map(|o| (0..WAITS).map(|_| o.recv_timeout(self.patience / WAITS)));
        let outcome = waits.find(|wait| *wait != Err(RecvTimeoutError::Timeout));
        let silent = match outcome {
            Some(Ok(chunk)) => return Ok(chunk),
            Some(Err(_)) => false,
            None => self.output.is_some(),
        };
        Err(self.give_up(silent))
    }

    fn give_up(&mut self, silent: bool) -> Error {
        self.stop();
        let program = self.name.clone();
        if silent {
            let seconds = self.patience.as_secs_f64();
            return Error::Silent { program, seconds };
        }
        let log = self.log.recv_timeout(GRACE).unwrap_or_default();
        let log = String::from_utf8_lossy(&log);
        let lines: Vec<_> = log.lines().collect();
        match self.process.wait() {
            Ok(status) => Error::Ended {
                program,
                status,
                log: lines[lines.len().saturating_sub(LOG_LINES)..].join("\n"),
            },
            Err(cause) => Error::System { program, cause },
        }
    }
}

impl Drop for Child {
    fn drop(&mut self) {
        self.stop();
    }
}

/// Hands each chunk of `pipe` to `accept`, until the pipe ends or `accept` returns false.
fn drain(mut pipe: impl Read, mut accept: impl FnMut(&[u8]) -> bool) {
    let mut buffer = vec![0; CHUNK];
    loop {
        match pipe.read(&mut buffer) {
            Ok(count) if count > 0 && accept(&buffer[..count]) => {}
            Err(error) if error.kind() == io::ErrorKind::Interrupted => {}
            _ => return,
        }
    }
}

#[cfg(all(test, unix))]
mod tests {
    use super::super::{run, tests::shell};
    use super::*;

    fn start(script: &str) -> Child {
        Child::start("it", &mut shell(script), Duration::from_secs(60)).unwrap()
    }

    #[test]
    fn far_more_than_a_pipe_holds_can_be_sent_before_any_is_received() {
        let bytes: Vec<u8> = (0..5_000_000_u32).map(|i| (i % 251) as u8).collect();
        let mut child = start("exec cat");
        child.send(bytes.clone());
        assert_eq!(child.receive(7).unwrap(), &bytes[..7]);
        assert!(child.receive(bytes.len() - 7).unwrap() == &bytes[7..]);
    }

    #[test]
    fn an_early_end_shows_the_last_words() {
        let mut child = start("seq 100000 >&2; exit 4");
        let error = child.receive(1).unwrap_err().to_string();
        assert!(error.starts_with("it ended early (exit status: 4):\n99991\n"));
        assert!(error.ends_with("\n100000"), "{error}");
    }

    #[test]
    fn silence_is_an_error() {
        let patience = Duration::from_millis(50);
        let mut child = Child::start("it", &mut shell("exec sleep 100"), patience).unwrap();
        assert!(matches!(child.receive(1), Err(Error::Silent { .. })));
        assert!(matches!(child.receive(1), Err(Error::Ended { .. })));
    }

    #[test]
    fn a_group_that_was_stopped_still_times_out() {
        let mut script = shell("read line; kill -s STOP 0");
        let child = Child::start("it", &mut script, Duration::from_millis(100));
        let mut child = child.unwrap().guarded().unwrap();
        child.send("\n".into());
        let answer = child.receive_line(|| true);
        assert!(matches!(answer, Err(Error::Silent { .. })));
    }

    #[test]
    fn it_leads_its_own_process_group_and_ends_when_dropped() {
        let child = start("exec sleep 100");
        // Signal 0 only asks whether the group exists.
        let mut ask = shell(&format!("kill -s 0 -- -{}", child.process.id()));
        assert!(run(&mut ask).is_ok());
        drop(child);
        assert!(run(&mut ask).is_err());
    }
}
