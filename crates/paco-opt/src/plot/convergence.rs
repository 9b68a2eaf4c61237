//! The best cost against evaluations. An axis that spans several powers of ten is logarithmic.

use plotters::prelude::*;

use super::axes::{Scale, frame, is_placed, stepped};
use super::{Drawn, FONT, LINE, Panel, caption};
use crate::run::Improvement;

/// A shorter axis would have ticks at fractions of an evaluation.
const LEAST_SPAN: f64 = 10.0;

pub(super) fn draw(panel: &Panel, name: &str, history: &[Improvement]) -> Drawn {
    let point = |at: &Improvement| (at.evaluations.max(1) as f64, at.cost.real());
    let mut points: Vec<_> = history.iter().map(point).filter(is_placed).collect();
    let (Some(&last), Some(best)) = (points.last(), history.last()) else {
        return panel.titled("no feasible solution", (FONT, 20)).map(drop);
    };
    // The best cost would otherwise have no width.
    points.push(((last.0 * 1.2).max(LEAST_SPAN), last.1));
    let x = Scale::new(points.iter().map(|at| at.0).chain([1.0]), true);
    let y = Scale::new(points.iter().map(|at| at.1), true);
    let title = format!("{}, cost {}", caption(name), best.cost);
    let panel = panel.titled(title.trim_start_matches(", "), (FONT, 20))?;
    let steps = stepped(&points).into_iter();
    let line = LineSeries::new(
        steps.map(|at| (x.at(at.0), y.at(at.1))),
        LINE.stroke_width(2),
    );
    (frame(&panel, [&x, &y], ["evaluations", "best cost"])?.draw_series(line)).map(drop)
}
