//! Self-adapting parameters in a summary and in a picture.

use std::fmt;

use super::report::row;
use crate::plot::{Chart, Series};
use crate::search::{Adaptation, AdaptiveParameter};

impl Adaptation {
    /// A chart for each parameter: the ants' mean value against evaluations.
    pub fn charts(&self) -> Vec<Chart> {
        let chart = |(index, parameter): (usize, &AdaptiveParameter)| Chart {
            title: format!(
                "{}, from {} to {}",
                parameter.name, parameter.range.0, parameter.range.1
            ),
            axes: ["evaluations".into(), "mean of the ants".into()],
            series: vec![Series {
                name: String::new(),
                points: Vec::from_iter(self.course(index).map(|(at, value)| (at as f64, value))),
                is_line: true,
            }],
        };
        self.adapted.iter().enumerate().map(chart).collect()
    }

    /// Writes each parameter's mean over the run, to about a hundredth of its range.
    pub(super) fn summary_row(&self, out: &mut fmt::Formatter) -> fmt::Result {
        if self.is_empty() {
            return Ok(());
        }
        let mean = |(index, parameter): (usize, &AdaptiveParameter)| {
            let sum: f64 = self.course(index).map(|(_, value)| value).sum();
            let mean = sum / self.course(index).count() as f64;
            let decimals = (2.0 - libm::log10(parameter.range.1 - parameter.range.0)).round();
            format!("{} {mean:.*}", parameter.name, decimals.max(2.0) as usize)
        };
        let means = Vec::from_iter(self.adapted.iter().enumerate().map(mean));
        row(out, "adapted", means.join(", "))
    }
}
