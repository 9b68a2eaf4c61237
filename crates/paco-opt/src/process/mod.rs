//! Finds, runs and stops outside programs.

mod child;
mod shell;
mod spawn;

use std::io::{self, Read};
use std::path::{Path, PathBuf};
use std::process::{Command, ExitStatus, Stdio};

pub use child::Child;
pub use shell::Shell;

/// Lines of a log that an error shows. The first are kept: later errors follow from them.
const SHOWN_LINES: usize = 30;

/// Why an outside program did not do its job.
#[derive(Debug, thiserror::Error)]
pub enum Error {
    /// It is not installed.
    #[error("{program} was not found on PATH; {remedy}")]
    Missing {
        /// What was looked for.
        program: String,
        /// How to get it.
        remedy: String,
    },
    /// The system could not start it or talk to it.
    #[error("cannot run {program}: {cause}")]
    System {
        /// The program.
        program: String,
        /// What the system said.
        cause: io::Error,
    },
    /// It ended with an error.
    #[error("{program} failed ({status}){}", excerpt(log))]
    Failed {
        /// The program.
        program: String,
        /// How it ended.
        status: ExitStatus,
        /// All that it printed.
        log: String,
    },
    /// It ended while an answer was due.
    #[error("{program} ended early ({status}){}", excerpt(log))]
    Ended {
        /// The program.
        program: String,
        /// How it ended.
        status: ExitStatus,
        /// The last lines that it printed.
        log: String,
    },
    /// It said nothing for too long while an answer was due.
    #[error("{program} gave no answer for {seconds} s, and was stopped")]
    Silent {
        /// The program.
        program: String,
        /// How long it was given.
        seconds: f64,
    },
}

fn excerpt(log: &str) -> String {
    let lines: Vec<_> = log.trim().lines().collect();
    match lines.len() {
        0 => String::new(),
        1..=SHOWN_LINES => format!(":\n{}", lines.join("\n")),
        all => {
            let (shown, more) = (lines[..SHOWN_LINES].join("\n"), all - SHOWN_LINES);
            format!(":\n{shown}\n({more} more lines)")
        }
    }
}

/// The path of `program`. If there is none, the error ends in `remedy`, which says how to get it.
pub fn find(program: &str, remedy: &str) -> Result<PathBuf, Error> {
    let path = which::which(program).ok();
    // PATH may hold relative folders, and the program may be run from another one.
    let path = path.and_then(|path| std::path::absolute(path).ok());
    path.ok_or_else(|| Error::Missing {
        program: program.into(),
        remedy: remedy.into(),
    })
}

/// Runs `command` to its end, and returns what it printed on both of its outputs.
pub fn run(command: &mut Command) -> Result<String, Error> {
    let program = name(command);
    let mut capture = || {
        let starting = spawn::exclusively();
        let (mut reader, writer) = io::pipe()?;
        command.stdout(writer.try_clone()?).stderr(writer);
        let child = command.stdin(Stdio::null()).spawn();
        drop(starting);
        // The log ends only once the command's own copies of the pipe are closed.
        command.stdout(Stdio::null()).stderr(Stdio::null());
        let (mut child, mut log) = (child?, Vec::new());
        let read = reader.read_to_end(&mut log);
        let status = child.wait()?;
        read.map(|_| (status, String::from_utf8_lossy(&log).into_owned()))
    };
    match capture() {
        Ok((status, log)) if status.success() => Ok(log),
        Ok((status, log)) => Err(Error::Failed {
            program,
            status,
            log,
        }),
        Err(cause) => Err(Error::System { program, cause }),
    }
}

/// The version that `program` reports when it is given `option`.
pub fn version(program: &Path, option: &str) -> Result<Option<String>, Error> {
    run(Command::new(program).arg(option)).map(|text| version_in(&text))
}

fn version_in(text: &str) -> Option<String> {
    let words = text.split_whitespace();
    let numbers = words.map(|word| word.trim_start_matches(|c: char| !c.is_ascii_digit()));
    let mut numbers = numbers.map(|number| number.trim_end_matches([')', ',', '.']));
    let is_version = |number: &&str| {
        let rest = number.split_once('.').map_or("", |(_, rest)| rest);
        rest.starts_with(|c: char| c.is_ascii_digit())
    };
    numbers.find(is_version).map(str::to_owned)
}

fn name(command: &Command) -> String {
    let path = Path::new(command.get_program());
    let name = path.file_name().unwrap_or(path.as_os_str());
    name.to_string_lossy().into_owned()
}

#[cfg(all(test, unix))]
mod tests {
    use super::*;

    pub(super) fn shell(script: &str) -> Command {
        Shell::command(script)
    }

    #[test]
    fn a_missing_program_comes_with_its_remedy() {
        let error = find("no-such-program", "install it").unwrap_err();
        let expected = "no-such-program was not found on PATH; install it";
        assert_eq!(error.to_string(), expected);
        assert!(find("sh", "").unwrap().is_absolute());
    }

    #[test]
    fn a_version_is_found_among_other_words() {
        let yowasp = "Preparing to run yowasp-nextpnr-ecp5. This might take a while...\n\
            \"yowasp-nextpnr-ecp5\" -- Next Generation Place and Route (Version nextpnr-0.11.1)";
        assert_eq!(version_in(yowasp).unwrap(), "0.11.1");
        assert_eq!(version_in("Yosys 0.23 (git sha1 7ce5)").unwrap(), "0.23");
        assert_eq!(version_in("usage: icepack"), None);
    }

    #[test]
    fn the_log_holds_both_outputs_in_order() {
        let log = run(&mut shell("echo a; echo b >&2; echo c")).unwrap();
        assert_eq!(log, "a\nb\nc\n");
    }

    #[test]
    fn a_failure_shows_the_start_of_the_log() {
        let error = run(&mut shell("seq 100; exit 3")).unwrap_err().to_string();
        assert!(error.starts_with("sh failed (exit status: 3):\n1\n2\n"));
        assert!(error.ends_with("\n30\n(70 more lines)"), "{error}");
    }
}
