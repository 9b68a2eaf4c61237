//! Runs the `paco` command in a scratch folder.

use std::fs::File;
use std::process::{Command, Output};

/// The command under test. A build for another processor names a script that emulates it.
pub const PACO: &str = match option_env!("PACO_EMULATED") {
    Some(script) => script,
    None => env!("CARGO_BIN_EXE_paco"),
};

pub struct Scratch(tempfile::TempDir);

impl Scratch {
    /// A folder that holds the given names and texts.
    pub fn with(files: &[(&str, &str)]) -> Self {
        let folder = tempfile::tempdir().unwrap();
        for (name, text) in files {
            std::fs::write(folder.path().join(name), text).unwrap();
        }
        Self(folder)
    }

    pub fn path(&self, name: &str) -> std::path::PathBuf {
        self.0.path().join(name)
    }

    pub fn open(&self, name: &str) -> File {
        File::open(self.path(name)).unwrap()
    }

    /// `paco` with arguments that are separated by spaces.
    pub fn command(&self, arguments: &str) -> Command {
        let mut command = Command::new(PACO);
        command.args(arguments.split(' ')).current_dir(&self.0);
        command
    }

    /// Runs `paco` under a limit of the shell's `ulimit`. Past `-f`, a write fails as on a full disk.
    #[cfg(target_os = "linux")]
    pub fn limited(&self, limit: &str, arguments: &str) -> Output {
        let script = format!("trap '' XFSZ; ulimit {limit} && exec \"$@\"");
        let mut shell = Command::new("sh");
        shell.args(["-c", &script, "sh", PACO]);
        shell.args(arguments.split(' ')).current_dir(&self.0);
        shell.env("TMPDIR", self.0.path()).output().unwrap()
    }

    /// Runs `paco`, which must exit with `status`.
    #[track_caller]
    pub fn run(&self, arguments: &str, status: i32) -> Output {
        let output = self.command(arguments).output().unwrap();
        assert_eq!(
            output.status.code(),
            Some(status),
            "{arguments}: {output:?}"
        );
        output
    }

    #[track_caller]
    pub fn json(&self, arguments: &str, status: i32) -> serde_json::Value {
        serde_json::from_slice(&self.run(&format!("{arguments} --json"), status).stdout).unwrap()
    }

    /// The message with which `paco` refuses bad input.
    #[track_caller]
    pub fn refusal(&self, arguments: &str) -> String {
        String::from_utf8(self.run(arguments, 2).stderr).unwrap()
    }
}
