//! Starts a program out of reach of the terminal's Ctrl-C, so that we decide when it ends.

use std::io;
use std::process::{ChildStderr, ChildStdout, Command};
use std::sync::{Mutex, MutexGuard, PoisonError};

#[cfg(not(windows))]
pub(super) type Process = std::process::Child;
/// Killing it, dropping it or our own end, however that comes, ends all that it has started.
#[cfg(windows)]
pub(super) type Process = Box<dyn process_wrap::std::ChildWrapper>;

type Spawned = (Process, Option<ChildStdout>, Option<ChildStderr>);

/// Starts `command` as the leader of a new process group.
#[cfg(not(windows))]
pub(super) fn spawn(command: &mut Command) -> io::Result<Spawned> {
    #[cfg(unix)]
    std::os::unix::process::CommandExt::process_group(command, 0);
    let mut process = command.spawn()?;
    let (stdout, stderr) = (process.stdout.take(), process.stderr.take());
    Ok((process, stdout, stderr))
}

/// Starts `command` in a new process group and a job object, which it joins before it runs.
#[cfg(windows)]
pub(super) fn spawn(command: &mut Command) -> io::Result<Spawned> {
    use process_wrap::std::{CommandWrap, CreationFlags, JobObject, KillOnDrop};

    const CREATE_NEW_PROCESS_GROUP: u32 = 0x200;
    let unused = Command::new(command.get_program());
    let mut process = CommandWrap::from(std::mem::replace(command, unused))
        .wrap(CreationFlags(CREATE_NEW_PROCESS_GROUP))
        .wrap(KillOnDrop)
        .wrap(JobObject)
        .spawn()?;
    let (stdout, stderr) = (process.stdout().take(), process.stderr().take());
    Ok((process, stdout, stderr))
}

/// Whether the program itself has ended, whatever became of those that it started.
pub(super) fn has_ended(process: &mut Process) -> bool {
    #[cfg(windows)]
    let process = process.inner_mut();
    !matches!(process.try_wait(), Ok(None))
}

/// To be held from making a program's pipes until it has started. macOS makes a pipe and marks it
/// close-on-exec in two steps; a program that another thread starts in between would keep it open.
pub(super) fn exclusively() -> Option<MutexGuard<'static, ()>> {
    static STARTING: Mutex<()> = Mutex::new(());
    cfg!(target_vendor = "apple").then(|| STARTING.lock().unwrap_or_else(PoisonError::into_inner))
}
