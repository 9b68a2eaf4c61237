//! A run's progress bar, and the request to stop it.

use std::ops::ControlFlow;
use std::sync::Arc;
use std::sync::atomic::AtomicBool;
use std::time::{Duration, Instant};

use indicatif::{ProgressBar, ProgressFinish, ProgressStyle};
use paco_opt::run::Progress;

use crate::cli::{caller, signals};

const BAR_STEPS: f64 = 1000.0;

/// Shows a run's progress on a terminal, and turns Ctrl-C and its like into a request to stop.
///
/// The bar goes when the monitor is dropped.
pub struct Monitor {
    bar: ProgressBar,
    next_drawing: Instant,
}

impl Monitor {
    /// Takes over Ctrl-C, so call it just before the run.
    pub fn start() -> Self {
        signals::catch();
        Self::after_setup()
    }

    /// Takes over Ctrl-C when it first sees progress. Compiling and loading an engine may take
    /// minutes, in which there is no result to lose.
    pub fn after_setup() -> Self {
        let style = ProgressStyle::with_template("{elapsed:>4} [{bar:24}] {wide_msg}");
        let style = style.expect("the template is valid").progress_chars("=> ");
        let bar = caller::with(|_, _| ProgressBar::hidden());
        let bar = bar.unwrap_or_else(|| ProgressBar::new(BAR_STEPS as u64).with_style(style));
        Self {
            bar: bar.with_finish(ProgressFinish::AndClear),
            next_drawing: Instant::now(),
        }
    }

    /// The flag that Ctrl-C sets once a monitor has started.
    pub fn interrupt() -> Arc<AtomicBool> {
        signals::interrupt()
    }

    /// Shows the progress, and says whether to go on. Cheap enough for every iteration.
    pub fn observe(&mut self, progress: &Progress) -> ControlFlow<()> {
        let is_interrupted = signals::catch();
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
        if is_interrupted {
            ControlFlow::Break(())
        } else {
            ControlFlow::Continue(())
        }
    }
}
