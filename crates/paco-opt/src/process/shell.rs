//! The system's shell, which runs the user's command lines.

use std::process::{Command, ExitStatus};

/// A language of command lines.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Shell {
    /// POSIX's `sh`.
    Sh,
    /// Windows's `cmd`.
    Cmd,
}

impl Shell {
    /// That of this system.
    pub const SYSTEM: Self = if cfg!(windows) { Self::Cmd } else { Self::Sh };

    /// The system's shell, set to run `line`.
    pub fn command(line: &str) -> Command {
        let mut command = Command::new(if cfg!(windows) { "cmd" } else { "sh" });
        // `cmd` does not undo the quoting of `arg`. With /S it drops just the outer quotes. /D and /Q
        // keep the user's start-up commands and the echo of a batch file out of the output.
        #[cfg(windows)]
        std::os::windows::process::CommandExt::raw_arg(
            &mut command,
            format!(r#"/D /Q /S /C "{line}""#),
        );
        #[cfg(not(windows))]
        command.args(["-c", line]);
        command
    }

    /// The words of a line, without their quotes. `None` if a quote is left open.
    pub fn words(self, line: &str) -> Option<Vec<String>> {
        if self == Self::Sh {
            return shlex::split(line);
        }
        let mut is_quoted = false;
        let words = line.split(|at: char| {
            is_quoted ^= at == '"';
            at.is_whitespace() && !is_quoted
        });
        let words = words.filter(|word| !word.is_empty());
        let words = words.map(|word| word.replace('"', "")).collect();
        (!is_quoted).then_some(words)
    }

    /// A line that runs `line` in `folder`, and nothing if that is gone. `None` if no folder can
    /// have that name.
    pub fn within(self, folder: &str, line: &str) -> Option<String> {
        Some(match self {
            Self::Sh => format!("cd {} || exit; {line}", shlex::try_quote(folder).ok()?),
            Self::Cmd if folder.contains(['"', '\0']) => return None,
            Self::Cmd => format!(r#"(cd /D "{folder}" || exit 1) & {line}"#),
        })
    }

    /// Whether it ended so because it found nothing to run.
    pub fn found_nothing(self, status: ExitStatus) -> bool {
        matches!(
            (self, status.code()),
            (Self::Sh, Some(126 | 127)) | (Self::Cmd, Some(9009))
        )
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_backslash_is_part_of_a_path_in_cmd() {
        let line = r#"C:\bin\run.exe  "my data\a.csv" it's"#;
        let words = Shell::Cmd.words(line).unwrap();
        assert_eq!(words, [r"C:\bin\run.exe", r"my data\a.csv", "it's"]);
        assert_eq!(Shell::Sh.words(line), None);
        assert_eq!(Shell::Cmd.words(r#"run "a"#), None);
    }

    #[test]
    fn each_shell_changes_folder_in_its_own_words() {
        let lines = [Shell::Sh, Shell::Cmd].map(|shell| shell.within("R&D 1", "run").unwrap());
        let expected = [
            "cd 'R&D 1' || exit; run",
            r#"(cd /D "R&D 1" || exit 1) & run"#,
        ];
        assert_eq!(lines, expected);
        assert_eq!(Shell::Cmd.within(r#"a" & b"#, "run"), None);
    }
}
