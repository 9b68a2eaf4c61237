//! A run's progress bar, and Ctrl-C.

use std::ops::ControlFlow;
use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::{Arc, LazyLock, Once};
use std::time::{Duration, Instant};

use indicatif::{ProgressBar, ProgressFinish, ProgressStyle};
use paco::run::Progress;

static INTERRUPTED: LazyLock<Arc<AtomicBool>> = LazyLock::new(Arc::default);
/// A signal this soon after the first is the same request: `timeout` sends each one twice.
const ECHO: Duration = Duration::from_millis(200);
const BAR_STEPS: f64 = 1000.0;

/// Shows a run's progress on a terminal, and turns Ctrl-C into a request to stop.
///
/// A second Ctrl-C ends the process at once. The bar goes when the monitor is dropped.
pub struct Monitor {
    bar: ProgressBar,
    next_drawing: Instant,
}

impl Monitor {
    /// Takes over Ctrl-C, so call it just before the run.
    pub fn start() -> Self {
        static HANDLER: Once = Once::new();
        HANDLER.call_once(|| {
            // Without a handler, Ctrl-C keeps its usual meaning, and the run is still right.
            let mut first = None;
            let _ = ctrlc::set_handler(move || {
                INTERRUPTED.store(true, Ordering::Relaxed);
                if first.get_or_insert_with(Instant::now).elapsed() > ECHO {
                    std::process::exit(130);
                }
            });
        });
        let style = ProgressStyle::with_template("{elapsed:>4} [{bar:24}] {wide_msg}");
        let style = style.expect("the template is valid").progress_chars("=> ");
        let bar = ProgressBar::new(BAR_STEPS as u64).with_style(style);
        Self {
            bar: bar.with_finish(ProgressFinish::AndClear),
            next_drawing: Instant::now(),
        }
    }

    /// The flag that Ctrl-C sets once a monitor has started.
    pub fn interrupt() -> Arc<AtomicBool> {
        INTERRUPTED.clone()
    }

    /// Shows the progress, and says whether to go on. Cheap enough for every iteration.
    pub fn observe(&mut self, progress: &Progress) -> ControlFlow<()> {
        if !self.bar.is_hidden() && Instant::now() >= self.next_drawing {
            self.next_drawing = Instant::now() + Duration::from_millis(100);
            let cost = progress.cost.map(|cost| format!(", best {cost}"));
            self.bar
                .set_position((progress.fraction * BAR_STEPS) as u64);
            self.bar.set_message(format!(
                "iteration {}{}",
                progress.iterations,
                cost.unwrap_or_default()
            ));
        }
        if INTERRUPTED.load(Ordering::Relaxed) {
            ControlFlow::Break(())
        } else {
            ControlFlow::Continue(())
        }
    }
}
