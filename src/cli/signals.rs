//! What Ctrl-C and the signals of `timeout`, Slurm and a closed terminal do.
//!
//! Once a command has a result to lose, they ask it to stop. Before that they end the process.

use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::{Arc, LazyLock};
use std::time::{Duration, Instant};

use paco_opt::run::discard_drafts;

use super::caller;

static INTERRUPTED: LazyLock<Arc<AtomicBool>> = LazyLock::new(Arc::default);
static IS_CAUGHT: AtomicBool = AtomicBool::new(false);

/// A run stops within a second. A second request ends the process only after this long, so that
/// neither `timeout`, which sends each signal twice, nor an impatient hand loses the result.
const PATIENCE: Duration = Duration::from_secs(3);

/// The flag that a signal sets after [`catch`].
pub fn interrupt() -> Arc<AtomicBool> {
    caller::with(|caller, _| caller.interrupt.clone()).unwrap_or_else(|| INTERRUPTED.clone())
}

/// From now on, a signal is a request to stop. It says whether there has been one.
pub fn catch() -> bool {
    caller::listen().unwrap_or_else(|| {
        IS_CAUGHT.store(true, Ordering::Relaxed);
        INTERRUPTED.load(Ordering::Relaxed)
    })
}

/// Takes a signal, and says whether the process is to end at once.
fn is_fatal(first: &mut Option<Instant>, insists: bool) -> bool {
    INTERRUPTED.store(true, Ordering::Relaxed);
    let is_overdue = first.get_or_insert_with(Instant::now).elapsed() > PATIENCE;
    !IS_CAUGHT.load(Ordering::Relaxed) || insists && is_overdue
}

/// Takes over the signals. If the system refuses, they keep their usual meaning.
#[cfg(unix)]
pub fn install() {
    use signal_hook::consts::signal::*;

    // `nohup` ignores SIGHUP on purpose. A shell ignores SIGINT in every background job, which a
    // script still expects to stop with it.
    let others = [SIGTERM, SIGHUP, SIGUSR1, SIGUSR2, SIGALRM, SIGXCPU];
    let ending = others.into_iter().filter(|&signal| !is_ignored(signal));
    // Past a limit on file sizes, the write then fails as on a full disk.
    let handled: Vec<_> = ending.chain([SIGINT, SIGQUIT, SIGXFSZ]).collect();
    let (ready, is_ready) = std::sync::mpsc::channel::<()>();
    let attend = move || {
        let Ok(mut signals) = signal_hook::iterator::Signals::new(handled) else {
            return;
        };
        drop(ready);
        let mut first = None;
        for signal in &mut signals {
            let insists = [SIGINT, SIGTERM, SIGQUIT].contains(&signal);
            if signal != SIGXFSZ && is_fatal(&mut first, insists) {
                let _ = discard_drafts(|| signal_hook::low_level::emulate_default_handler(signal));
            }
        }
    };
    let _ = std::thread::Builder::new().spawn(attend);
    let _ = is_ready.recv();
}

#[cfg(unix)]
fn is_ignored(signal: std::ffi::c_int) -> bool {
    // SAFETY: zeros are a valid `sigaction`, and with no new action the call only fills it in.
    unsafe {
        let mut action: libc::sigaction = std::mem::zeroed();
        libc::sigaction(signal, std::ptr::null(), &mut action) == 0
            && action.sa_sigaction == libc::SIG_IGN
    }
}

/// Takes over Ctrl-C. If the system refuses, it keeps its usual meaning.
#[cfg(not(unix))]
pub fn install() {
    let mut first = None;
    let _ = ctrlc::set_handler(move || {
        if is_fatal(&mut first, true) {
            discard_drafts(|| std::process::exit(130));
        }
    });
}
