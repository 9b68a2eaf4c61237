//! A front: its points in each pair of up to three objectives, or else parallel coordinates.

use plotters::prelude::*;
use plotters::style::text_anchor::{HPos, Pos, VPos};

use super::axes::rounded;
use super::chart::{Chart, Series};
use super::{Drawn, Error, FONT, LINE, Panel, caption, charts, check_lengths, page};
use crate::measure::{extents, normalised};

const MARGIN: i32 = 70;

/// A front's picture. Each point has a value for each of `objectives`, which name the axes.
pub fn front(name: &str, objectives: &[String], points: &[Vec<f64>]) -> Result<String, Error> {
    check_lengths(points.iter().map(Vec::len), objectives.len(), "objectives")?;
    let title = format!("{}, {} points", caption(name), points.len());
    match objectives.len() {
        0..=3 => charts(&front_charts(&title, objectives, points)),
        count => page((count as u32).div_ceil(5), 1, |page| {
            parallel(page, &title, objectives, points)
        }),
    }
}

fn front_charts(title: &str, objectives: &[String], points: &[Vec<f64>]) -> Vec<Chart> {
    let pairs: &[[usize; 2]] = match objectives.len() {
        0 => &[],
        1 => &[[0, 0]],
        2 => &[[0, 1]],
        _ => &[[0, 1], [0, 2], [1, 2]],
    };
    let chart = |&[x, y]: &[usize; 2]| Chart {
        title: title.into(),
        axes: [objectives[x].clone(), objectives[y].clone()],
        series: vec![Series {
            name: String::new(),
            points: points.iter().map(|point| (point[x], point[y])).collect(),
            is_line: false,
        }],
    };
    pairs.iter().map(chart).collect()
}

/// An upright axis for each objective, from its least value to its greatest, and a line for each
/// point.
fn parallel(page: &Panel, title: &str, objectives: &[String], points: &[Vec<f64>]) -> Drawn {
    let page = page.titled(title, (FONT, 20))?;
    let (width, height) = page.dim_in_pixel();
    let (width, top, bottom) = (width as i32 - 2 * MARGIN, 35, height as i32 - 55);
    let across = |axis: usize| MARGIN + width * axis as i32 / (objectives.len() as i32 - 1);
    let strength = (8.0 / points.len() as f64).sqrt().clamp(0.1, 0.8);
    for point in normalised(points) {
        let pixel = |(axis, share)| {
            (
                across(axis),
                bottom - (share * f64::from(bottom - top)) as i32,
            )
        };
        let path: Vec<_> = point.into_iter().enumerate().map(pixel).collect();
        page.draw(&PathElement::new(path, LINE.mix(strength)))?;
    }
    let style = TextStyle::from((FONT, 14)).pos(Pos::new(HPos::Center, VPos::Center));
    for (axis, (name, (low, high))) in objectives.iter().zip(extents(points)).enumerate() {
        let x = across(axis);
        page.draw(&PathElement::new([(x, top), (x, bottom)], BLACK))?;
        page.draw_text(&rounded(high, 5), &style, (x, top - 12))?;
        page.draw_text(&rounded(low, 5), &style, (x, bottom + 14))?;
        page.draw_text(&caption(name), &style, (x, bottom + 36))?;
    }
    Ok(())
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_front_has_a_picture_and_names_stay_text() {
        for count in [2, 3, 4, 12] {
            let names = vec!["<a>".to_owned(); count];
            for points in [
                vec![],
                vec![vec![1e9; count]],
                vec![vec![-1e308; count], vec![1e308; count]],
            ] {
                let svg = front("&", &names, &points).unwrap();
                assert!(svg.trim_end().ends_with("</svg>") && !svg.contains("<a>"));
                assert!(!svg.contains("NaN"));
            }
        }
    }
}
