//! Optima on a contour map of their function, or on its curve if it has one variable.

use plotters::prelude::*;

use super::axes::{Scale, frame, is_placed};
use super::{Drawn, FONT, LINE, MARK, Panel, caption};
use crate::problem::function::{self, Function};

/// The values along each side of a map, and along a curve.
const GRID: usize = 101;
const CURVE: usize = 1001;
/// The contours divide the map into this many bands of equal area.
const BANDS: usize = 9;

type Place = (f64, f64);

/// Points of a function with one objective.
#[derive(Debug)]
pub struct Landscape<'a> {
    /// The function.
    pub function: &'a Function,
    /// Each point with its objective in the user's sign, best first.
    pub points: Vec<(&'a [f64], f64)>,
    /// Whether the function may be computed at about 10,000 more points, for the background.
    pub is_cheap: bool,
}

impl Landscape<'_> {
    /// With more than two variables, it is the slice through the best point along the first two.
    pub(super) fn draw(&self, panel: &Panel) -> Drawn {
        let variables = self.function.variables();
        let mut free = (0..variables.len()).filter(|&index| variables[index].range() > 0.0);
        let (across, up) = (free.next().unwrap_or(0), free.next());
        let note = free.next().map_or("", |_| ", a slice through the best");
        let mark =
            |&(point, value): &(&[f64], f64)| (point[across], up.map_or(value, |up| point[up]));
        let marks: Vec<_> = self.points.iter().map(mark).filter(is_placed).collect();
        let curve = self.curve(across, up.is_none());
        let span = |index: usize| {
            let bounds = [variables[index].low, variables[index].high];
            let is_logarithmic = variables[index].scale == function::Scale::Logarithmic;
            Scale::new(bounds.into_iter(), is_logarithmic).named(variables[index].categories())
        };
        let heights = || Scale::new(curve.iter().chain(&marks).map(|at| at.1), false);
        let goal = &self.function.goals()[0].name;
        let panel = panel.titled(&(caption(self.function.name()) + note), (FONT, 20))?;
        let scales = [span(across), up.map_or_else(heights, span)];
        let placed = |&(x, y): &Place| (scales[0].at(x), scales[1].at(y));
        let mut chart = frame(
            &panel,
            scales.each_ref(),
            [
                &variables[across].name,
                up.map_or(goal, |up| &variables[up].name),
            ],
        )?;
        for piece in curve
            .split(|place| !is_placed(place))
            .filter(|at| at.len() > 1)
        {
            chart.draw_series(LineSeries::new(piece.iter().map(placed), LINE))?;
        }
        if let Some(up) = up.filter(|_| self.is_cheap) {
            let (xs, ys) = (self.ticks(across, GRID), self.ticks(up, GRID));
            let row = |&y: &f64| {
                xs.iter()
                    .map(|&x| self.cost(&[(across, x), (up, y)]))
                    .collect()
            };
            let costs: Vec<Vec<f64>> = ys.iter().map(row).collect();
            for (band, level) in levels(&costs).into_iter().enumerate() {
                // Darker is better.
                let colour = LINE.mix(1.0 - 0.85 * band as f64 / BANDS as f64);
                let segments = contour(&xs, &ys, &costs, level).into_iter();
                chart.draw_series(segments.map(|ends| {
                    PathElement::new(Vec::from_iter(ends.iter().map(placed)), colour)
                }))?;
            }
        }
        let dot = |(rank, place)| {
            Circle::new(placed(place), if rank == 0 { 6 } else { 4 }, MARK.filled())
        };
        chart
            .draw_series(marks.iter().enumerate().map(dot))
            .map(drop)
    }

    fn ticks(&self, index: usize, count: usize) -> Vec<f64> {
        let variable = &self.function.variables()[index];
        let tick = |tick: usize| variable.at(tick as f64 / (count - 1) as f64);
        let mut ticks: Vec<_> = (0..count).map(tick).collect();
        ticks.dedup();
        ticks
    }

    /// The cost of the best point with some variables changed; NaN where that is infeasible.
    fn cost(&self, changes: &[(usize, f64)]) -> f64 {
        let mut point = self.points[0].0.to_vec();
        changes.iter().for_each(|&(index, x)| point[index] = x);
        let outcome = Some(self.function.evaluate(&point)).filter(|at| at.is_feasible());
        outcome.map_or(f64::NAN, |outcome| outcome.costs[0])
    }

    fn curve(&self, index: usize, is_wanted: bool) -> Vec<Place> {
        let sense = self.function.goals()[0].sense;
        let ticks = self.ticks(index, CURVE).into_iter();
        let ticks = ticks.filter(|_| is_wanted && self.is_cheap);
        (ticks.map(|x| (x, sense.turn(self.cost(&[(index, x)]))))).collect()
    }
}

/// The costs that divide the bands, after one that rings the very best.
fn levels(costs: &[Vec<f64>]) -> Vec<f64> {
    let known = costs.iter().flatten().filter(|cost| !cost.is_nan());
    let mut sorted: Vec<_> = known.copied().collect();
    sorted.sort_by(f64::total_cmp);
    let rank = |band: usize| (band * sorted.len() / BANDS).max(sorted.len() / 50);
    let levels = (0..BANDS).filter_map(|band| sorted.get(rank(band)).copied());
    let mut levels: Vec<_> = levels.collect();
    levels.dedup();
    levels
}

/// Marching squares: where the level crosses the sides of each cell, joined in pairs.
fn contour(xs: &[f64], ys: &[f64], costs: &[Vec<f64>], level: f64) -> Vec<Vec<Place>> {
    let mut segments = Vec::new();
    for (j, i) in (1..ys.len()).flat_map(|j| (1..xs.len()).map(move |i| (j, i))) {
        let around = [
            (i - 1, j - 1),
            (i, j - 1),
            (i, j),
            (i - 1, j),
            (i - 1, j - 1),
        ];
        let corners = around.map(|(i, j)| (xs[i], ys[j], costs[j][i]));
        if corners.iter().any(|corner| corner.2.is_nan()) {
            continue;
        }
        let crossing = |side: &[(f64, f64, f64)]| {
            let (a, b) = (side[0], side[1]);
            let share = (level / 2.0 - a.2 / 2.0) / (b.2 / 2.0 - a.2 / 2.0);
            let place = (a.0 + share * (b.0 - a.0), a.1 + share * (b.1 - a.1));
            ((a.2 <= level) != (b.2 <= level) && share.is_finite()).then_some(place)
        };
        let crossings: Vec<_> = corners.windows(2).filter_map(crossing).collect();
        segments.extend(crossings.chunks(2).map(Vec::from));
    }
    segments
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::problem::function::Variable;

    #[test]
    fn a_cone_has_a_round_contour() {
        let ticks: Vec<_> = (-20..=20).map(|tick| f64::from(tick) / 10.0).collect();
        let row = |y: &f64| ticks.iter().map(|x| x.hypot(*y)).collect();
        let segments = contour(
            &ticks,
            &ticks,
            &ticks.iter().map(row).collect::<Vec<_>>(),
            1.01,
        );
        let length = |ends: &Vec<Place>| (ends[0].0 - ends[1].0).hypot(ends[0].1 - ends[1].1);
        let total: f64 = segments.iter().map(length).sum();
        assert!(
            (total - 1.01 * std::f64::consts::TAU).abs() < 0.02,
            "{total}"
        );
    }

    #[test]
    fn categories_are_labelled_by_their_names() {
        let variables = vec![Variable::categorical("m", ["steel", "oak", "pine"])];
        let landscape = Landscape {
            function: &Function::minimize(variables, |x| x[0]).unwrap(),
            points: vec![(&[0.0], 0.0)],
            is_cheap: true,
        };
        let svg = crate::plot::optima(&landscape, &[]).unwrap();
        assert!(["steel", "oak", "pine"].iter().all(|at| svg.contains(at)));
    }

    #[test]
    fn degenerate_functions_have_pictures() {
        for (count, high) in [(1, 1.0), (1, 0.0), (2, 1.0), (3, 1e150)] {
            for value in [0.0, f64::NAN, f64::MAX] {
                let variables = Variable::many(count, 0.0, high);
                let landscape = Landscape {
                    function: &Function::maximize(variables, move |x| value - x[0]).unwrap(),
                    points: vec![(&[0.0; 3][..count], value)],
                    is_cheap: true,
                };
                let svg = crate::plot::optima(&landscape, &[]).unwrap();
                assert!(svg.trim_end().ends_with("</svg>") && !svg.contains("NaN"));
            }
        }
    }
}
