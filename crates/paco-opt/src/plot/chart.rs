//! A panel with two plain axes, and series of dots or lines on it.

use plotters::prelude::*;

use super::axes::{Scale, frame, is_placed};
use super::{Drawn, FONT, LINE, MARK, Panel, caption};

/// Colours that stay apart for colour-blind readers.
pub(super) const COLOURS: [RGBColor; 7] = [
    LINE,
    MARK,
    RGBColor(0, 158, 115),
    RGBColor(204, 121, 167),
    RGBColor(230, 159, 0),
    RGBColor(86, 180, 233),
    RGBColor(0, 0, 0),
];

/// Points to draw in one colour.
#[derive(Debug)]
pub struct Series {
    /// Its entry in the legend; none if it is empty.
    pub name: String,
    /// Its points.
    pub points: Vec<(f64, f64)>,
    /// Whether a line joins them. Otherwise they are dots.
    pub is_line: bool,
}

/// A title, the names of two axes, and what is drawn between them.
#[derive(Debug)]
pub struct Chart {
    /// The title.
    pub title: String,
    /// The names of the horizontal and the vertical axis.
    pub axes: [String; 2],
    /// The series.
    pub series: Vec<Series>,
}

impl Chart {
    pub(super) fn draw(&self, panel: &Panel) -> Drawn {
        let all = self.series.iter().flat_map(|series| &series.points);
        let all = all.copied().filter(is_placed);
        let x = Scale::new(all.clone().map(|at| at.0), false);
        let y = Scale::new(all.map(|at| at.1), false);
        let panel = panel.titled(&caption(&self.title), (FONT, 20))?;
        let mut chart = frame(&panel, [&x, &y], [&self.axes[0], &self.axes[1]])?;
        for (series, &colour) in self.series.iter().zip(COLOURS.iter().cycle()) {
            let points = series.points.iter().copied().filter(is_placed);
            let drawn = if series.is_line {
                chart.draw_series(LineSeries::new(points, colour.stroke_width(2)))?
            } else {
                chart.draw_series(points.map(|at| Circle::new(at, 2, colour.filled())))?
            };
            if !series.name.is_empty() {
                let key =
                    move |(x, y)| Rectangle::new([(x, y - 4), (x + 14, y + 4)], colour.filled());
                drawn.label(caption(&series.name)).legend(key);
            }
        }
        if self.series.iter().any(|series| !series.name.is_empty()) {
            chart
                .configure_series_labels()
                .position(SeriesLabelPosition::UpperRight)
                .background_style(WHITE.mix(0.8))
                .label_font((FONT, 14))
                .draw()?;
        }
        Ok(())
    }
}
