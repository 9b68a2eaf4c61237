//! Figures that compare many runs: box plots, curves with bands, and heat maps.

mod boxes;
mod curves;
mod heat;

use plotters::prelude::*;
use plotters::style::text_anchor::{HPos, Pos, VPos};

use super::axes::{Scale, is_drawn, rounded};
use super::chart::COLOURS;
use super::{Drawn, Error, FONT, Panel, TEXT, caption, extent};
pub use boxes::{Boxes, Sample};
pub use curves::{Curve, Curves, Stroke};
pub use heat::{Heat, Tile};

const WIDTH: u32 = 640;
const GREY: RGBColor = RGBColor(130, 130, 130);
/// The room that a letter of text usually takes, in pixels.
const LETTER: u32 = 8;

/// A titled SVG document.
fn sheet(
    title: &str,
    size: (u32, u32),
    draw: impl FnOnce(&Panel) -> Drawn,
) -> Result<String, Error> {
    super::document(size, |page| {
        draw(
            &page
                .margin(8, 0, 0, 0)
                .titled(&caption(title), (FONT, 20))?,
        )
    })
}

fn colour(index: usize) -> RGBColor {
    COLOURS[index % COLOURS.len()]
}

/// Text that is centred on a line, and begins, ends or is centred at its place.
fn anchored(side: HPos) -> TextStyle<'static> {
    TextStyle::from((FONT, TEXT)).pos(Pos::new(side, VPos::Center))
}

/// The pixels that the longest of these names needs.
fn room<'a>(names: impl Iterator<Item = &'a String>) -> u32 {
    let letters = names.map(|name| caption(name).chars().count() as u32).max();
    letters.unwrap_or(0) * LETTER + 20
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn any_values_have_figures_and_names_stay_text() {
        let (name, none) = ("<b>&\u{1}".to_owned(), f64::INFINITY);
        for values in [
            &[][..],
            &[0.0],
            &[1e9; 2],
            &[0.0, 1e-30, 1.0],
            &[-1e308, none],
            &[none],
        ] {
            let points: Vec<_> = values.iter().map(|&value| (value, value)).collect();
            let curve = |stroke| Curve {
                band: values.iter().map(|&value| [value; 3]).collect(),
                ..Curve::new(&name, 0, stroke, points.clone())
            };
            let curves = Curves {
                axes: [name.clone(), name.clone()],
                may_be_logarithmic: [true; 2],
                heights: &[],
                curves: [Stroke::Line, Stroke::Faint, Stroke::Dots]
                    .map(curve)
                    .into(),
            };
            let boxes = Boxes {
                axis: name.clone(),
                samples: vec![Sample {
                    name: name.clone(),
                    colour: None,
                    values: values.into(),
                }],
            };
            let tile = |&value: &f64| Tile {
                value,
                remark: name.clone(),
            };
            let heat = Heat {
                axis: name.clone(),
                columns: vec![name.clone(); values.len()],
                rows: vec![(name.clone(), values.iter().map(tile).map(Some).collect())],
                is_larger_better: false,
            };
            for svg in [curves.svg(&name), boxes.svg(&name), heat.svg(&name)] {
                let svg = svg.unwrap();
                assert!(svg.contains("&lt;b&gt;&amp;") && !svg.contains("<b>"));
                assert!(!svg.contains("NaN") && !svg.contains('\u{1}'));
            }
        }
    }
}
