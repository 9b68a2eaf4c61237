//! Axes that suit their values, with labels that carry no rounding noise.

use std::ops::Range;

use plotters::coord::ranged1d::{KeyPointHint, NoDefaultFormatting, ValueFormatter};
use plotters::coord::types::RangedCoordf64;
use plotters::prelude::*;

use super::{Drawn, FONT, Panel, TEXT, caption, extent};

/// Values that span more than this factor get a logarithmic axis.
const LOGARITHMIC_SPAN: f64 = 300.0;
const MOST_TICKS: usize = 7;
/// The width of a digit in a wide font such as DejaVu Sans, in pixels.
const DIGIT: u32 = 9;
/// The space between 0 and the least value on a logarithmic axis, as a share of the values' span.
const ZERO_GAP: f64 = 0.2;

/// The space between two axes. Its coordinates are those of [`Scale::at`].
type Frame<'a> = ChartContext<'a, SVGBackend<'a>, Cartesian2d<Axis, Axis>>;

/// Draws a horizontal and a vertical axis with their names, and a faint grid.
pub(super) fn frame<'a>(
    panel: &Panel<'a>,
    [x, y]: [&Scale; 2],
    names: [&str; 2],
) -> Drawn<Frame<'a>> {
    let y = y.axis(MOST_TICKS);
    let left = (y.label_width() + 35).max(90);
    let x = x.horizontal(panel.dim_in_pixel().0.saturating_sub(left + 60));
    let mut frame = ChartBuilder::on(panel)
        .margin(10)
        .margin_right(x.overhang())
        .x_label_area_size(45)
        .y_label_area_size(left)
        .build_cartesian_2d(x, y)?;
    frame
        .configure_mesh()
        .max_light_lines(0)
        .bold_line_style(BLACK.mix(0.1))
        .label_style((FONT, TEXT))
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
    /// On a logarithmic axis, the least place.
    floor: Option<f64>,
    /// On a logarithmic axis that has 0 at its floor, the place from which on it is logarithmic.
    above_zero: Option<f64>,
    pub range: Range<f64>,
    /// The labels of the values 0, 1 and so on, if those are categories.
    names: Vec<String>,
}

impl Scale {
    pub fn new(values: impl Iterator<Item = f64> + Clone, may_be_logarithmic: bool) -> Self {
        let values = values.filter(|&value| is_drawn(value));
        let (low, high) = extent(values.clone());
        let least = extent(values.filter(|&value| value > 0.0)).0;
        let is_wide = may_be_logarithmic && low >= 0.0 && high / least > LOGARITHMIC_SPAN;
        let (least, has_zero) = (least.log10(), is_wide && low == 0.0);
        let gap = if has_zero {
            ZERO_GAP * (high.log10() - least)
        } else {
            0.0
        };
        let mut scale = Self {
            floor: is_wide.then_some(least - gap),
            above_zero: has_zero.then_some(least),
            range: 0.0..1.0,
            names: Vec::new(),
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

    /// Labels the values 0, 1 and so on, if there are any names.
    pub fn named(self, names: &[String]) -> Self {
        let names = names.iter().map(|name| caption(name)).collect();
        Self { names, ..self }
    }

    /// A value beyond the axis is drawn at its end.
    pub fn at(&self, value: f64) -> f64 {
        self.place(value).clamp(self.range.start, self.range.end)
    }

    fn place(&self, value: f64) -> f64 {
        self.floor.map_or(value, |floor| value.log10().max(floor))
    }

    /// The axis with as many labels as stand apart in a width of so many pixels.
    pub fn horizontal(&self, width: u32) -> Axis {
        let pixels = f64::from(width) / (self.range.end - self.range.start);
        let is_legible = |axis: &Axis| {
            let needed = f64::from(axis.label_width() + DIGIT);
            (axis.ticks.windows(2)).all(|two| (two[1].0 - two[0].0) * pixels >= needed)
        };
        let mut axes = (2..=MOST_TICKS).rev().map(|most| self.axis(most));
        axes.find(is_legible).unwrap_or_else(|| self.axis(1))
    }

    /// The axis with at most so many labels besides 0. Logarithmic ones are powers of ten.
    fn axis(&self, most: usize) -> Axis {
        let Range { start, end } = self.range;
        let line = RangedCoordf64::from(start..end);
        let ticks = match self.floor {
            _ if !self.names.is_empty() => {
                let ticks = (0..).map(f64::from).zip(self.names.iter().cloned());
                ticks.step_by(self.names.len().div_ceil(most)).collect()
            }
            None => {
                let label = |place: f64| match place.abs() < (end - start) * 1e-9 {
                    true => (place, "0".into()),
                    false => (place, rounded(place, 12)),
                };
                line.key_points(most).into_iter().map(label).collect()
            }
            Some(floor) => {
                let first = self.above_zero.unwrap_or(start).ceil() as i32;
                let powers = first..end.floor() as i32 + 1;
                let stride = powers.len().div_ceil(most).max(1) as i32;
                let label = |power| (f64::from(power), rounded(10_f64.powf(f64::from(power)), 1));
                let zero = self.above_zero.map(|_| (floor, "0".into()));
                let powers = powers.filter(|power| power % stride == 0).map(label);
                zero.into_iter().chain(powers).collect()
            }
        };
        Axis { line, ticks }
    }
}

/// A scale with its labels chosen, in the form that the drawing library takes.
#[derive(Clone)]
pub(super) struct Axis {
    line: RangedCoordf64,
    /// Each label's place and text, rising.
    ticks: Vec<(f64, String)>,
}

impl Axis {
    /// The pixels that its longest label needs.
    fn label_width(&self) -> u32 {
        let letters = self.ticks.iter().map(|tick| tick.1.len() as u32).max();
        letters.unwrap_or(0) * DIGIT
    }

    /// The margin that a label at its end needs.
    pub fn overhang(&self) -> u32 {
        (self.label_width() / 2).max(35)
    }
}

impl Ranged for Axis {
    type FormatOption = NoDefaultFormatting;
    type ValueType = f64;

    fn map(&self, place: &f64, pixels: (i32, i32)) -> i32 {
        self.line.map(place, pixels)
    }

    fn key_points<Hint: KeyPointHint>(&self, hint: Hint) -> Vec<f64> {
        let places = self.ticks.iter().map(|tick| tick.0);
        places.take(hint.max_num_points()).collect()
    }

    fn range(&self) -> Range<f64> {
        self.line.range()
    }
}

impl ValueFormatter<f64> for Axis {
    fn format_ext(&self, place: &f64) -> String {
        let tick = self.ticks.iter().find(|tick| tick.0 == *place);
        tick.map(|tick| tick.1.clone()).unwrap_or_default()
    }
}
