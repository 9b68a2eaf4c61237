//! Pictures, as SVG: tours, fronts, maps of optima, and how runs converged.

mod axes;
mod canvas;
mod chart;
pub mod compare;
mod contour;
mod convergence;
mod delays;
mod front;
mod tour;

use std::path::Path;

use crate::problem::{Problem, check_permutation};
use crate::run::Improvement;
pub use canvas::Error;
use canvas::{
    Drawn, FONT, LINE, MARK, PANEL, Panel, TEXT, caption, check_lengths, document, extent, page,
    picture,
};
pub use chart::{Chart, Series};
pub use contour::Landscape;
pub use delays::delays;
pub use front::front;

/// Checks that a file's name does not promise another format than SVG.
pub fn check_name(path: impl AsRef<Path>) -> Result<(), Error> {
    match path.as_ref().extension() {
        Some(other) if !other.eq_ignore_ascii_case("svg") => {
            Err(Error::Format(path.as_ref().into()))
        }
        _ => Ok(()),
    }
}

/// A run's picture: its tour, if the cities have places, beside its convergence.
pub fn run(problem: &Problem, solution: &[u32], history: &[Improvement]) -> Result<String, Error> {
    check_permutation(solution, problem.size())
        .map_err(|cause| Error::Mismatch(cause.to_string()))?;
    let map = match problem {
        Problem::Tsp(tsp) => tour::places(tsp).map(|places| (tsp, places)),
        Problem::Qap(_) => None,
    };
    match map {
        None => convergence(problem.name(), history),
        Some((tsp, places)) => picture(2, |panels| {
            tour::draw(&panels[0], tsp, &places, solution)?;
            convergence::draw(&panels[1], "", history)
        }),
    }
}

/// A function's optima on its map, beside the run's convergence.
pub fn optima(landscape: &Landscape, history: &[Improvement]) -> Result<String, Error> {
    let (points, variables) = (&landscape.points, landscape.function.variables().len());
    check_lengths(points.iter().map(|at| at.0.len()), variables, "variables")?;
    if landscape.points.is_empty() {
        return convergence(landscape.function.name(), history);
    }
    picture(2, |panels| {
        landscape.draw(&panels[0])?;
        convergence::draw(&panels[1], "", history)
    })
}

/// The best cost against evaluations.
pub fn convergence(name: &str, history: &[Improvement]) -> Result<String, Error> {
    picture(1, |panels| convergence::draw(&panels[0], name, history))
}

/// Charts side by side, up to three in a row.
pub fn charts(charts: &[Chart]) -> Result<String, Error> {
    let columns = if charts.len() == 4 {
        2
    } else {
        charts.len().clamp(1, 3)
    };
    let rows = charts.len().div_ceil(columns).max(1);
    page(columns as u32, rows as u32, |page| {
        let panels = page.split_evenly((rows, columns));
        (charts.iter().zip(&panels)).try_for_each(|(chart, panel)| chart.draw(panel))
    })
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::problem::{Tsp, generate};

    fn history(costs: &[i64]) -> Vec<Improvement> {
        let improvement = |(evaluations, &cost): (u64, &i64)| Improvement {
            iterations: evaluations,
            evaluations,
            seconds: 0.0,
            cost: cost.into(),
            cycles: None,
        };
        (1..).zip(costs).map(improvement).collect()
    }

    #[test]
    fn a_name_stays_text() {
        let tsp = Tsp::from_points("<b>&\u{1}", &[[0.0, 0.0], [3.0, 0.0], [3.0, 4.0]]).unwrap();
        let svg = run(&tsp.into(), &[0, 1, 2], &history(&[14, 12])).unwrap();
        assert!(svg.contains("&lt;b&gt;&amp;") && !svg.contains('\u{1}'));
        assert!(svg.contains("evaluations"));
    }

    #[test]
    fn a_cost_that_falls_by_powers_of_ten_gets_a_logarithmic_axis() {
        let labels = |costs: &[i64]| {
            let svg = convergence("", &history(costs)).unwrap();
            ["100", "1000", "10000"].map(|label| svg.lines().any(|line| line == label))
        };
        assert_eq!(labels(&[100_000, 500, 1]), [true; 3]);
        assert_ne!(labels(&[100_000, 500, -1]), [true; 3]);
    }

    #[test]
    fn degenerate_runs_have_pictures() {
        let point: Problem = Tsp::from_points("", &[[1e9, 1e9]]).unwrap().into();
        let qap: Problem = generate::uniform_qap(1, 1).unwrap().into();
        for problem in [point, qap] {
            for costs in [&[][..], &[0], &[1 << 60, (1 << 60) - 1], &[5, -5, 9]] {
                let svg = run(&problem, &[0], &history(costs)).unwrap();
                assert!(svg.trim_end().ends_with("</svg>") && !svg.contains("NaN"));
            }
        }
    }
}
