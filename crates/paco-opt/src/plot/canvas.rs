//! What all pictures share: the SVG document, its panels, fonts and colours.

use plotters::coord::Shift;
use plotters::prelude::*;
use std::path::PathBuf;

/// The side of one panel, in pixels.
pub(super) const PANEL: u32 = 600;

pub(super) const FONT: &str = "sans-serif";

pub(super) const TEXT: u32 = 16;

pub(super) const LINE: RGBColor = RGBColor(0, 114, 178);

pub(super) const MARK: RGBColor = RGBColor(213, 94, 0);

pub(super) type Panel<'a> = DrawingArea<SVGBackend<'a>, Shift>;

pub(super) type Drawn<T = ()> = Result<T, DrawingAreaErrorKind<std::io::Error>>;

/// Why there is no picture.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
pub enum Error {
    /// The file's name promises another format.
    #[error("cannot write {}: pictures are SVG, so end the name in .svg", .0.display())]
    Format(PathBuf),
    /// What was to be drawn does not fit its problem.
    #[error("cannot draw the picture: {0}")]
    Mismatch(String),
    /// The drawing library failed.
    #[error("cannot draw the picture: {0}")]
    Drawing(String),
}

/// Fails unless each point has a value for each of `count` things.
pub(super) fn check_lengths(
    mut lengths: impl Iterator<Item = usize>,
    count: usize,
    things: &str,
) -> Result<(), Error> {
    lengths
        .find(|&found| found != count)
        .map_or(Ok(()), |found| {
            let cause = format!("there are {found} values for {count} {things}");
            Err(Error::Mismatch(cause))
        })
}

/// An SVG document of square panels in a row.
pub(super) fn picture(panels: u32, draw: impl FnOnce(&[Panel]) -> Drawn) -> Result<String, Error> {
    page(panels, 1, |page| {
        draw(&page.split_evenly((1, panels as usize)))
    })
}

/// An SVG document with room for a grid of panels.
pub(super) fn page(
    columns: u32,
    rows: u32,
    draw: impl FnOnce(&Panel) -> Drawn,
) -> Result<String, Error> {
    document((columns * PANEL, rows * PANEL), draw)
}

/// An SVG document of this width and height.
pub(super) fn document(
    size: (u32, u32),
    draw: impl FnOnce(&Panel) -> Drawn,
) -> Result<String, Error> {
    let mut svg = String::new();
    let page = SVGBackend::with_string(&mut svg, size).into_drawing_area();
    page.fill(&WHITE)
        .and_then(|()| draw(&page))
        .and_then(|()| page.present())
        .map_err(|cause| Error::Drawing(cause.to_string()))?;
    drop(page);
    Ok(svg)
}

/// A user's text as a caption. The library escapes markup, but XML has no control characters.
pub(super) fn caption(text: &str) -> String {
    let is_shown =
        |letter: &char| !letter.is_control() && !matches!(letter, '\u{fffe}' | '\u{ffff}');
    let mut letters: Vec<_> = text.chars().filter(is_shown).collect();
    // Long names often differ only at their ends.
    if letters.len() > 60 {
        letters.splice(24..letters.len() - 35, ['…']);
    }
    String::from_iter(letters)
}

/// The least and the greatest value.
pub(super) fn extent(values: impl Iterator<Item = f64>) -> (f64, f64) {
    values.fold((f64::INFINITY, f64::NEG_INFINITY), |(low, high), value| {
        (low.min(value), high.max(value))
    })
}
