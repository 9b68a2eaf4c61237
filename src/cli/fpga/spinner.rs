//! The progress of the FPGA tools.

use std::time::Duration;

use crate::fpga::Step;
use indicatif::{ProgressBar, ProgressStyle};

/// Shows on a terminal which step the tools are at, and their last line.
pub struct Spinner(ProgressBar);

impl Spinner {
    pub fn new() -> Self {
        let style = ProgressStyle::with_template("{spinner} {elapsed:>4} {prefix} {wide_msg}");
        let style = style.expect("the template is a constant");
        Self(ProgressBar::new_spinner().with_style(style))
    }

    pub fn show(&self, step: Step, line: &str) {
        if line.is_empty() {
            self.0.enable_steady_tick(Duration::from_millis(200));
        } else {
            self.0.set_message(line.trim().to_owned());
        }
        self.0.set_prefix(step.to_string());
    }

    pub fn hide(&self) {
        if !self.0.is_finished() {
            self.0.finish_and_clear();
        }
    }
}

impl Drop for Spinner {
    fn drop(&mut self) {
        self.hide();
    }
}
