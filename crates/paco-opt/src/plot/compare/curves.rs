//! Lines, bands and dots on two axes, with a legend below them.

use plotters::prelude::*;
use plotters::style::text_anchor::HPos;

use super::{
    COLOURS, Drawn, Error, GREY, Panel, Scale, WIDTH, anchored, caption, colour, is_drawn, room,
    sheet,
};
use crate::plot::axes::{frame, is_placed, stepped};

const HEIGHT: u32 = 420;
const LEGEND_ROW: u32 = 20;

/// How a curve's points are drawn.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Stroke {
    /// Joined.
    Line,
    /// Joined by a thin, pale line.
    Faint,
    /// Each alone.
    Dots,
}

/// Points in one colour.
#[derive(Debug)]
pub struct Curve {
    /// Its entry in the legend; none if it is empty.
    pub name: String,
    /// Its colour's place in the palette. When the colours repeat, dots take another shape.
    pub colour: usize,
    /// How it is drawn.
    pub stroke: Stroke,
    /// Those that are not finite are left out.
    pub points: Vec<(f64, f64)>,
    /// A shaded band: x, and the least and greatest y there. One of them may be infinite.
    pub band: Vec<[f64; 3]>,
}

impl Curve {
    /// A curve with no band.
    pub fn new(name: &str, colour: usize, stroke: Stroke, points: Vec<(f64, f64)>) -> Self {
        Self {
            name: name.into(),
            colour,
            stroke,
            points,
            band: Vec::new(),
        }
    }

    /// The same, but level from each point to the next one's x.
    pub fn stepped(mut self) -> Self {
        self.points = stepped(&self.points);
        self
    }

    fn is_absent(&self) -> bool {
        self.drawn().chain(self.outline()).next().is_none()
    }

    /// Its text in the legend.
    fn entry(&self) -> String {
        match self.is_absent() {
            true => format!("{}: no curve", self.name),
            false => self.name.clone(),
        }
    }

    fn outline(&self) -> impl Iterator<Item = (f64, f64)> + Clone {
        let band =
            (self.band.iter()).filter(|at| is_drawn(at[0]) && at[1..].iter().any(|&y| is_drawn(y)));
        let low = band.clone().map(|at| (at[0], at[1]));
        low.chain(band.rev().map(|at| (at[0], at[2])))
    }

    fn drawn(&self) -> impl Iterator<Item = (f64, f64)> + Clone {
        (self.points.iter().copied()).filter(is_placed)
    }
}

/// Curves on common axes.
#[derive(Debug)]
pub struct Curves {
    /// The names of the horizontal and the vertical axis.
    pub axes: [String; 2],
    /// Whether each becomes logarithmic if its values span several powers of ten.
    pub may_be_logarithmic: [bool; 2],
    /// Values that the vertical axis spans, whatever the curves.
    pub heights: &'static [f64],
    /// The curves.
    pub curves: Vec<Curve>,
}

impl Curves {
    /// The figure.
    pub fn svg(&self, title: &str) -> Result<String, Error> {
        let all = (self.curves.iter()).flat_map(|curve| curve.drawn().chain(curve.outline()));
        let x = Scale::new(all.clone().map(|at| at.0), self.may_be_logarithmic[0]);
        let y = Scale::new(
            all.map(|at| at.1).chain(self.heights.iter().copied()),
            self.may_be_logarithmic[1],
        );
        let place = |at: (f64, f64)| (x.at(at.0), y.at(at.1));
        let named: Vec<_> = (self.curves.iter())
            .filter(|at| !at.name.is_empty())
            .collect();
        let entries: Vec<_> = named.iter().map(|curve| curve.entry()).collect();
        let entry = room(entries.iter()) + 20;
        let columns = ((WIDTH - 110) / entry).max(1);
        let height = HEIGHT + (named.len() as u32).div_ceil(columns) * LEGEND_ROW + 40;
        sheet(title, (WIDTH, height), |page| {
            let (page, legend) = page.split_vertically(HEIGHT);
            let chart = frame(&page, [&x, &y], [&self.axes[0], &self.axes[1]])?;
            let area = chart.plotting_area();
            for curve in &self.curves {
                let outline: Vec<_> = curve.outline().map(place).collect();
                area.draw(&Polygon::new(outline, colour(curve.colour).mix(0.15)))?;
            }
            for curve in &self.curves {
                let (colour, mut points) = (
                    colour(curve.colour),
                    Vec::from_iter(curve.drawn().map(place)),
                );
                points.dedup_by_key(|point| area.map_coordinate(point));
                match curve.stroke {
                    Stroke::Line if points.len() > 1 => {
                        area.draw(&PathElement::new(points, colour.stroke_width(2)))?;
                    }
                    Stroke::Faint => area.draw(&PathElement::new(points, colour.mix(0.5)))?,
                    _ => {
                        let base = page.get_base_pixel();
                        for (x, y) in points.iter().map(|at| area.map_coordinate(at)) {
                            dot(&page, (x - base.0, y - base.1), curve.colour)?;
                        }
                    }
                }
            }
            for ((index, curve), text) in (0..).zip(named).zip(&entries) {
                let x = (100 + index % columns * entry) as i32;
                let y = (index / columns * LEGEND_ROW + 8) as i32;
                let key = [(x, y - 4), (x + 14, y + 4)];
                let mut style = anchored(HPos::Left);
                match curve.stroke {
                    _ if curve.is_absent() => style = style.color(&GREY),
                    Stroke::Dots => dot(&legend, (x + 7, y), curve.colour)?,
                    _ => legend.draw(&Rectangle::new(key, colour(curve.colour).filled()))?,
                }
                legend.draw_text(&caption(text), &style, (x + 20, y))?;
            }
            Ok(())
        })
    }
}

/// A dot in the colour and shape of this place in the palette.
fn dot(page: &Panel, (x, y): (i32, i32), index: usize) -> Drawn {
    let style = colour(index).mix(0.7);
    match index / COLOURS.len() % 4 {
        0 => page.draw(&Circle::new((x, y), 3, style.filled())),
        1 => page.draw(&TriangleMarker::new((x, y), 5, style.filled())),
        2 => page.draw(&Cross::new((x, y), 4, style.stroke_width(2))),
        _ => page.draw(&Rectangle::new([(x - 4, y - 4), (x + 4, y + 4)], style)),
    }
}
