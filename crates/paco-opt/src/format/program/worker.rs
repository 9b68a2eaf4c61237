//! One running copy of the program, and the count that shows whether its answers are in step.
//!
//! Only their order ties answers to points, so one stray line shifts all that follow it.

use std::process::{Command, ExitStatus};
use std::time::{Duration, Instant};

use super::{Mismatch, Program};
use crate::format::source::{is_separator, quoted};
use crate::problem::function::{MustStop, Values};
use crate::process::{Child, Error, Shell};

/// What errors call it; its command line may be long.
const NAME: &str = "the program";
/// How long a copy has to end once its input is closed, beyond the time that an answer may take.
const TIME_TO_END: Duration = Duration::from_secs(3);
/// The same after an interrupt, in all.
const TIME_TO_END_INTERRUPTED: Duration = Duration::from_millis(400);
/// The longest wait for a line that a program prints as it starts.
const BANNER_WAIT: Duration = Duration::from_millis(400);
/// How long a signal may take to reach all the processes of a job.
const SIGNAL_DELAY: Duration = Duration::from_millis(100);

pub(super) enum Answer {
    Values(Values),
    /// It crashed, or answered something other than its numbers.
    Failed(String),
    /// It ran out of time or was ended from outside, which says nothing of the point.
    Stopped(String),
    /// The shell found nothing to run.
    Missing(Error),
    /// It had done all the points that it was written for, and a new copy must be asked.
    Exhausted,
    /// The caller would wait no longer.
    Abandoned,
}

/// What the end of a copy says about its answers.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Pairing {
    /// It printed one line for each that it read.
    Counted,
    /// It was cut short or failed, with no sign of a stray line.
    Uncounted,
    /// It left a point unread or was still at work, as a copy that is one line behind would.
    Suspect,
}

pub(super) struct Worker {
    child: Child,
    /// The numbers in an answer.
    width: usize,
    /// How many lines of numbers it has given.
    pub answers: usize,
    /// The last point and its answer, then the last whose answer differs from the next one's.
    /// A shift shows in the second even where the function is flat.
    pub witnesses: Vec<(String, Values)>,
    pub slowest: Duration,
    /// How long its first line took, and the longest wait since, whether or not a line ended it.
    first_wait: Duration,
    longest_wait: Duration,
    /// The answer to an abandoned point, if it came as the copy ended and the count vouches for it.
    pub late: Option<Values>,
    /// Whether the last point that was sent awaits its line.
    is_owing: bool,
    /// Once it has ended, whether it did so with status 0.
    ended_well: Option<bool>,
    /// Whether it can take another point.
    pub is_ready: bool,
}

/// The system's shell, set to run a command line that talks to us through pipes.
pub fn shell(line: &str) -> Command {
    let mut command = Shell::command(line);
    // Python holds back what it prints to a pipe, and the run would wait for ever.
    command.env("PYTHONUNBUFFERED", "1");
    command
}

impl Worker {
    pub fn start(program: &Program, width: usize) -> Result<Self, Error> {
        let mut command = shell(&program.command);
        let patience = program.timeout.unwrap_or(Duration::MAX);
        Ok(Self {
            child: Child::start(NAME, &mut command, patience)?.guarded()?,
            width,
            answers: 0,
            witnesses: Vec::new(),
            slowest: Duration::ZERO,
            first_wait: Duration::ZERO,
            longest_wait: Duration::ZERO,
            late: None,
            is_owing: false,
            ended_well: None,
            is_ready: true,
        })
    }

    /// Sends a point, and waits for its line for as long as `may_wait` allows.
    pub fn ask(&mut self, point: &str, may_wait: impl FnMut() -> bool) -> Result<Answer, Mismatch> {
        self.is_ready = false;
        if self.answers > 0 {
            self.refuse_more()?;
        }
        self.child.send(format!("{point}\n").into());
        self.is_owing = true;
        let began = Instant::now();
        let line = self.child.receive_line(may_wait);
        match self.answers {
            0 => self.first_wait = began.elapsed(),
            _ => self.longest_wait = self.longest_wait.max(began.elapsed()),
        }
        let line = match line {
            Ok(Some(line)) => line,
            Ok(None) => return Ok(Answer::Abandoned),
            Err(error) => return Ok(self.failure(error)),
        };
        self.slowest = self.slowest.max(began.elapsed());
        self.is_owing = false;
        let is_unread = self.has_unread_point();
        if is_unread && self.answers > 0 {
            return Err(Mismatch::stray(&line));
        }
        let values = match self.numbers(&line) {
            Ok(values) => values,
            Err(fault) => {
                let line = quoted(line.trim());
                return Ok(Answer::Failed(format!("{NAME} answered {line}, {fault}")));
            }
        };
        self.refuse_more()?;
        self.answers += 1;
        let latest = (point.into(), values.clone());
        match self.witnesses.first_mut() {
            Some(last) if last.1 == values => *last = latest,
            _ => self.witnesses.insert(0, latest),
        }
        self.witnesses.truncate(2);
        self.is_ready = !is_unread;
        Ok(Answer::Values(values))
    }

    /// Closes its input, and counts what it still prints. It gets the usual time to end, or
    /// longer while `may_wait` allows.
    pub fn end(
        &mut self,
        must_stop: MustStop,
        may_wait: impl Fn() -> bool,
    ) -> Result<Pairing, Mismatch> {
        self.child.close_input();
        let (began, owed) = (Instant::now(), usize::from(self.is_owing));
        let usual = TIME_TO_END + 2 * self.slowest;
        let may_wait = || match must_stop() {
            true => began.elapsed() < TIME_TO_END_INTERRUPTED || may_wait(),
            false => began.elapsed() < usual || may_wait(),
        };
        let (mut lines, mut answers) = (0, Vec::new());
        while self.ended_well.is_none() && may_wait() {
            match self.child.receive_line(may_wait) {
                Ok(Some(line)) => {
                    lines += 1;
                    answers.extend(self.numbers(&line));
                    if answers.len() > owed {
                        return Err(Mismatch::stray(&line));
                    }
                }
                Err(Error::Ended { status, .. }) => self.ended_well = Some(status.success()),
                _ => break,
            }
        }
        self.child.kill();
        Ok(match (self.ended_well, self.has_unread_point()) {
            (Some(true), false) if lines == owed => {
                self.late = answers.pop();
                Pairing::Counted
            }
            _ if self.answers == 0 => Pairing::Counted,
            // It was written for one point, or for a limited number.
            (Some(true), true) if lines < owed && self.answers == 1 => Pairing::Counted,
            (Some(true), true) if lines < owed => Pairing::Uncounted,
            (_, true) => Pairing::Suspect,
            (None, _) if lines >= owed => Pairing::Suspect,
            _ => Pairing::Uncounted,
        })
    }

    /// Fails if a new copy prints a line before it is given a point. That needs no evaluation, and
    /// sees through `ssh` or a pipeline, which leave no point unread. It is tried only if this
    /// copy's first line came early, although that had the program's start to wait for.
    pub fn refuse_banner(&self, program: &Program) -> Result<(), Mismatch> {
        if self.first_wait < self.longest_wait / 2
            && let Ok(mut idle) = Self::start(program, self.width)
        {
            let began = Instant::now();
            let patience = (2 * self.first_wait + BANNER_WAIT / 4).min(BANNER_WAIT);
            let line = idle.child.receive_line(|| began.elapsed() < patience);
            idle.child.kill();
            if let Ok(Some(line)) = line {
                return Err(Mismatch::stray(&line));
            }
        }
        Ok(())
    }

    fn failure(&mut self, error: Error) -> Answer {
        self.ended_well = Some(false);
        match error {
            Error::Silent { .. } => Answer::Stopped(error.to_string()),
            Error::Ended { status, .. }
                if self.answers > 0 && (status.success() || self.has_unread_point()) =>
            {
                self.ended_well = Some(status.success());
                Answer::Exhausted
            }
            Error::Ended { status, .. } if Shell::SYSTEM.found_nothing(status) => {
                Answer::Missing(error)
            }
            Error::Ended { status, .. } if is_terminated(status) => {
                // A scheduler signals every process of a job, and ours may be the last to hear.
                std::thread::sleep(SIGNAL_DELAY);
                Answer::Stopped(error.to_string())
            }
            _ => Answer::Failed(error.to_string()),
        }
    }

    fn refuse_more(&mut self) -> Result<(), Mismatch> {
        let more = self.child.unreceived();
        more.map_or(Ok(()), |line| Err(Mismatch::stray(&line)))
    }

    /// A program that has read a point may have left its newline.
    pub fn has_unread_point(&self) -> bool {
        self.child.unread_input() > 1
    }

    fn numbers(&self, line: &str) -> Result<Values, String> {
        let words = line.split(|at| is_separator(at) || "[]()".contains(at));
        let numbers = words.filter(|word| !word.is_empty()).map(str::parse);
        match numbers.collect::<Result<Values, _>>() {
            Err(_) => Err("which is not a line of numbers; print anything else to stderr".into()),
            Ok(values) if values.len() == self.width => Ok(values),
            Ok(_) => Err(format!(
                "but its objectives and constraints are {} in all",
                self.width
            )),
        }
    }
}

/// Whether SIGHUP, SIGINT, SIGKILL or SIGTERM ended it, or the program of a shell. On Windows,
/// whether Ctrl-Break or the end of its console did.
fn is_terminated(status: ExitStatus) -> bool {
    const STATUS_CONTROL_C_EXIT: u32 = 0xc000_013a;
    if cfg!(windows) {
        return status.code() == Some(STATUS_CONTROL_C_EXIT.cast_signed());
    }
    let signal = status.code().map(|code| code.saturating_sub(128));
    #[cfg(unix)]
    let signal = signal.or(std::os::unix::process::ExitStatusExt::signal(&status));
    matches!(signal, Some(1 | 2 | 9 | 15))
}
