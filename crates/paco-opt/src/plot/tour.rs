//! A tour on the map of its cities.

use plotters::prelude::*;

use super::{Drawn, FONT, LINE, MARK, PANEL, Panel, caption, extent};
use crate::problem::Tsp;

/// Above this many cities, marks would hide the tour.
const MOST_MARKS: usize = 2000;
const MARGIN: f64 = 20.0;

/// Where to draw the cities, with north up.
pub(super) fn places(tsp: &Tsp) -> Option<Vec<[f64; 2]>> {
    if let Some(places) = tsp.display() {
        return Some(places.to_vec());
    }
    let (metric, points) = tsp.coordinates()?;
    let is_globe = metric.is_on_globe();
    let place = |&[x, y, _]: &[f64; 3]| if is_globe { [y, x] } else { [x, y] };
    Some(points.iter().map(place).collect())
}

pub(super) fn draw(panel: &Panel, tsp: &Tsp, places: &[[f64; 2]], tour: &[u32]) -> Drawn {
    let title = format!("{}, {} cities", caption(tsp.name()), tsp.size());
    let panel = panel.titled(&title, (FONT, 20))?;
    let [x, y] = [0, 1].map(|axis| extent(places.iter().map(|place| place[axis])));
    // One scale for both axes, so that the map is not stretched.
    let height = f64::from(panel.dim_in_pixel().1);
    let scale = (height - 2.0 * MARGIN) / (x.1 - x.0).max(y.1 - y.0).max(1e-300);
    let pixel = |&city: &u32| {
        let place = places[city as usize];
        let across = f64::from(PANEL) / 2.0 + (place[0] - x.0.midpoint(x.1)) * scale;
        let down = height / 2.0 - (place[1] - y.0.midpoint(y.1)) * scale;
        (across.round() as i32, down.round() as i32)
    };
    let closing = tour.first().filter(|_| !tsp.is_open());
    let path: Vec<_> = tour.iter().chain(closing).map(pixel).collect();
    panel.draw(&PathElement::new(path, LINE))?;
    if tour.len() <= MOST_MARKS {
        for city in tour {
            panel.draw(&Circle::new(pixel(city), 2, MARK.filled()))?;
        }
    }
    Ok(())
}
