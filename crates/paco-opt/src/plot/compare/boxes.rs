//! Box plots, one below the other.

use plotters::prelude::*;
use plotters::style::text_anchor::HPos;

use super::{
    Error, FONT, GREY, Scale, TEXT, WIDTH, anchored, caption, colour, is_drawn, room, sheet,
};
use crate::measure::Summary;

const ROW: u32 = 30;

/// Named samples. A box spans the quartiles, and its whiskers reach the last values within one and
/// a half of its lengths. A sample with an infinite quartile has no box, but a dot for each finite
/// value.
#[derive(Debug)]
pub struct Boxes {
    /// What the values are.
    pub axis: String,
    /// From the top.
    pub samples: Vec<Sample>,
}

/// The values of one box.
#[derive(Debug)]
pub struct Sample {
    /// Its label.
    pub name: String,
    /// Its colour's place in the palette. Without one, it is grey.
    pub colour: Option<usize>,
    /// The values.
    pub values: Vec<f64>,
}

impl Boxes {
    /// The figure.
    pub fn svg(&self, title: &str) -> Result<String, Error> {
        let values = self.samples.iter().flat_map(|sample| &sample.values);
        let scale = Scale::new(values.copied(), true);
        let names = room(self.samples.iter().map(|sample| &sample.name));
        let rows = self.samples.len().max(1) as u32;
        let width = WIDTH.max(names + 440);
        let axis = scale.horizontal(width - names - 60);
        sheet(title, (width, rows * ROW + 100), |page| {
            let mut chart = ChartBuilder::on(page)
                .margin(8)
                .margin_left(names)
                .margin_right(axis.overhang())
                .x_label_area_size(45)
                .build_cartesian_2d(axis, 0.0..f64::from(rows))?;
            chart
                .configure_mesh()
                .disable_y_mesh()
                .max_light_lines(0)
                .bold_line_style(BLACK.mix(0.1))
                .label_style((FONT, TEXT))
                .x_desc(caption(&self.axis))
                .draw()?;
            let (area, base) = (chart.plotting_area(), page.get_base_pixel());
            for (index, sample) in self.samples.iter().enumerate() {
                let y = f64::from(rows) - index as f64 - 0.5;
                let colour = sample.colour.map_or(GREY, colour);
                let left = area.map_coordinate(&(scale.range.start, y));
                let place = (left.0 - base.0 - 8, left.1 - base.1);
                page.draw_text(&caption(&sample.name), &anchored(HPos::Right), place)?;
                let Ok(Summary { quartiles, .. }) = Summary::of(&sample.values) else {
                    continue;
                };
                let [_, first, median, third, _] = quartiles;
                let (has_box, reach) = (is_drawn(first) && is_drawn(third), 1.5 * (third - first));
                let is_far =
                    |&value: &f64| !has_box || value < first - reach || value > third + reach;
                let values = sample.values.iter().copied().filter(|&at| is_drawn(at));
                let (far, near): (Vec<_>, Vec<_>) = values.partition(is_far);
                let at = |value: f64, offset: f64| (scale.at(value), y + offset);
                if has_box {
                    let (low, high) = super::extent(near.into_iter().chain([first, third]));
                    let corners = [at(first, 0.3), at(third, -0.3)];
                    area.draw(&PathElement::new([at(low, 0.0), at(first, 0.0)], colour))?;
                    area.draw(&PathElement::new([at(third, 0.0), at(high, 0.0)], colour))?;
                    area.draw(&Rectangle::new(corners, colour.mix(0.25).filled()))?;
                    area.draw(&Rectangle::new(corners, colour))?;
                }
                if is_drawn(median) {
                    let middle = [at(median, 0.3), at(median, -0.3)];
                    area.draw(&PathElement::new(middle, colour.stroke_width(3)))?;
                }
                let mut far: Vec<_> = far.into_iter().map(|value| at(value, 0.0)).collect();
                far.sort_by(|a, b| a.0.total_cmp(&b.0));
                far.dedup_by_key(|point| area.map_coordinate(point));
                (far.into_iter())
                    .try_for_each(|point| area.draw(&Circle::new(point, 2, colour)))?;
            }
            Ok(())
        })
    }
}
