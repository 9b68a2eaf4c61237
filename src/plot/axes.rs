//! Axes that suit their values, with labels that carry no rounding noise.

use std::ops::Range;

use plotters::coord::types::RangedCoordf64;
use plotters::prelude::*;

use super::{Drawn, FONT, Panel, TEXT, caption, extent};

/// Values that span more than this factor get a logarithmic axis.
const LOGARITHMIC_SPAN: f64 = 300.0;

/// The space between two axes. Its coordinates are those of [`Scale::at`].
type Frame<'a> = ChartContext<'a, SVGBackend<'a>, Cartesian2d<RangedCoordf64, RangedCoordf64>>;

/// Draws a horizontal and a vertical axis with their names, and a faint grid.
pub(super) fn frame<'a>(
    panel: &Panel<'a>,
    [x, y]: [&Scale; 2],
    names: [&str; 2],
) -> Drawn<Frame<'a>> {
    let mut frame = ChartBuilder::on(panel)
        .margin(10)
        .margin_right(35)
        .x_label_area_size(45)
        .y_label_area_size(90)
        .build_cartesian_2d(x.range.clone(), y.range.clone())?;
    frame
        .configure_mesh()
        .max_light_lines(0)
        .bold_line_style(BLACK.mix(0.1))
        .label_style((FONT, TEXT))
        .x_labels(x.ticks())
        .y_labels(y.ticks())
        .x_label_formatter(&|&place| x.label(place))
        .y_label_formatter(&|&place| y.label(place))
        .x_desc(caption(names[0]))
        .y_desc(caption(names[1]))
        .draw()?;
    Ok(frame)
}

/// A line that is level from each point to the next one's x.
pub(super) fn stepped(points: &[(f64, f64)]) -> Vec<(f64, f64)> {
    let steps = (points.windows(2)).flat_map(|two| [two[0], (two[1].0, two[0].1)]);
    steps.chain(points.last().copied()).collect()
}

/// Whether both of a point's values can be drawn.
pub(super) fn is_placed(&(x, y): &(f64, f64)) -> bool {
    is_drawn(x) && is_drawn(y)
}

/// Wider ranges would overflow an axis's arithmetic.
pub(super) fn is_drawn(value: f64) -> bool {
    value.abs() < 1e300
}

/// A number with at most this many significant digits.
pub(super) fn rounded(value: f64, digits: usize) -> String {
    let value = format!("{value:.0$e}", digits - 1).parse().unwrap_or(value);
    match value == 0.0 || (1e-3..1e7).contains(&f64::abs(value)) {
        true => (value + 0.0).to_string(),
        false => format!("{value:e}"),
    }
}

/// An axis that suits its values.
pub(super) struct Scale {
    /// On a logarithmic axis, where 0 is drawn.
    floor: Option<f64>,
    pub range: Range<f64>,
}

impl Scale {
    pub fn new(values: impl Iterator<Item = f64> + Clone, may_be_logarithmic: bool) -> Self {
        let values = values.filter(|&value| is_drawn(value));
        let (low, high) = extent(values.clone());
        let least = extent(values.filter(|&value| value > 0.0)).0;
        let is_wide = may_be_logarithmic && low >= 0.0 && high / least > LOGARITHMIC_SPAN;
        let mut scale = Self {
            floor: is_wide.then_some(least.max(1e-300) / 2.0),
            range: 0.0..1.0,
        };
        if low <= high {
            let (low, high) = (scale.place(low), scale.place(high));
            let least = if low == high { 1e-2 } else { 1e-9 } * high.abs();
            let padding = ((high - low) * 0.04).max(least);
            let padding = if padding > 1e-290 { padding } else { 1.0 };
            scale.range = low - padding..high + padding;
        }
        scale
    }

    /// A value beyond the axis is drawn at its end.
    pub fn at(&self, value: f64) -> f64 {
        self.place(value).clamp(self.range.start, self.range.end)
    }

    fn place(&self, value: f64) -> f64 {
        self.floor.map_or(value, |floor| value.max(floor).log10())
    }

    /// Few enough that those of a logarithmic axis fall on powers of ten.
    pub fn ticks(&self) -> usize {
        let decades = (self.range.end - self.range.start) as usize;
        self.floor.map_or(7, |_| (decades + 1).min(7))
    }

    pub fn label(&self, place: f64) -> String {
        match self.floor {
            Some(_) => rounded(10_f64.powf(place), 2),
            None if place.abs() < (self.range.end - self.range.start) * 1e-9 => "0".into(),
            None => rounded(place, 10),
        }
    }
}
