//! A table of numbers, shaded by their size.

use plotters::prelude::*;
use plotters::style::text_anchor::HPos;

use super::{Error, Scale, WIDTH, anchored, caption, colour, is_drawn, room, rounded, sheet};

const ROW: i32 = 24;

/// One value for each row and column. The better it is, the darker its cell.
#[derive(Debug)]
pub struct Heat {
    /// What the columns differ in.
    pub axis: String,
    /// The columns' names.
    pub columns: Vec<String>,
    /// Each row's name and cells.
    pub rows: Vec<(String, Vec<Option<Tile>>)>,
    /// Which way is better.
    pub is_larger_better: bool,
}

/// A cell.
#[derive(Clone, Debug)]
pub struct Tile {
    /// One that is not finite is not shaded.
    pub value: f64,
    /// What follows the value.
    pub remark: String,
}

impl Tile {
    /// Whole digits are never rounded away.
    fn text(&self, digits: usize) -> String {
        let whole = self.value.abs().log10().floor() + 1.0;
        let digits = digits.max(if whole <= 7.0 { whole as usize } else { 0 });
        let value = rounded(self.value, digits).replace("inf", "∞");
        value + &caption(&self.remark)
    }
}

impl Heat {
    /// Sets a cell, and adds its row or column if that is new.
    pub fn put(&mut self, row: &str, column: &str, tile: Option<Tile>) {
        let x = self.columns.iter().position(|name| name == column);
        let x = x.unwrap_or_else(|| {
            self.columns.push(column.into());
            self.columns.len() - 1
        });
        let y = self.rows.iter().position(|known| known.0 == row);
        let y = y.unwrap_or_else(|| {
            self.rows.push((row.into(), Vec::new()));
            self.rows.len() - 1
        });
        self.rows[y].1.resize(self.columns.len(), None);
        self.rows[y].1[x] = tile;
    }

    /// The figure.
    pub fn svg(&self, title: &str) -> Result<String, Error> {
        let tiles = self.rows.iter().flat_map(|row| &row.1).flatten();
        let scale = Scale::new(tiles.clone().map(|tile| tile.value), true);
        let digits = telling_digits(tiles.clone().map(|tile| tile.value).collect());
        let texts: Vec<_> = tiles.map(|tile| tile.text(digits)).collect();
        let left = room(self.rows.iter().map(|row| &row.0));
        let count = self.columns.len().max(1) as u32;
        let cell = room(self.columns.iter().chain(&texts))
            .max(62)
            .max(WIDTH.saturating_sub(left + 20) / count);
        let bottom = 8 + self.rows.len() as i32 * ROW;
        let size = (left + count * cell + 20, bottom as u32 + 90);
        let (left, cell) = (left as i32, cell as i32);
        sheet(title, size, |page| {
            let centred = anchored(HPos::Center);
            for (top, (name, values)) in (8..).step_by(ROW as usize).zip(&self.rows) {
                let middle = top + ROW / 2;
                page.draw_text(&caption(name), &anchored(HPos::Right), (left - 8, middle))?;
                let cells = (left..).step_by(cell as usize).zip(values);
                for (x, tile) in cells.filter_map(|(x, tile)| Some((x, tile.as_ref()?))) {
                    let (low, high) = (scale.range.start, scale.range.end);
                    let share = (scale.at(tile.value) - low) / (high - low);
                    let merit = match self.is_larger_better {
                        _ if !is_drawn(tile.value) => 0.0,
                        true => share,
                        false => 1.0 - share,
                    };
                    let corners = [(x, top), (x + cell - 1, top + ROW - 1)];
                    page.draw(&Rectangle::new(
                        corners,
                        colour(0).mix(0.7 * merit).filled(),
                    ))?;
                    page.draw_text(&tile.text(digits), &centred, (x + cell / 2, middle))?;
                }
            }
            for (x, name) in (left..).step_by(cell as usize).zip(&self.columns) {
                page.draw_text(&caption(name), &centred, (x + cell / 2, bottom + 14))?;
            }
            let middle = left + count as i32 * cell / 2;
            page.draw_text(&caption(&self.axis), &centred, (middle, bottom + 36))
        })
    }
}

/// The significant digits with which values that differ in shade also differ in print.
fn telling_digits(mut values: Vec<f64>) -> usize {
    values.retain(|&value| is_drawn(value));
    values.sort_by(f64::total_cmp);
    let (low, high) = super::extent(values.iter().copied());
    let tells = |&digits: &usize| {
        let is_told = |two: &[f64]| {
            two[1] - two[0] <= (high - low) / 100.0
                || rounded(two[0], digits) != rounded(two[1], digits)
        };
        values.windows(2).all(is_told)
    };
    (4..12).find(tells).unwrap_or(12)
}
