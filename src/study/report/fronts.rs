//! The figures of fronts, in two objectives at a time.

use super::album::Album;
use super::data::Entrant;
use crate::study::Error;
use crate::study::measures::Measure;
use paco_opt::measure::attainment_surface;
use paco_opt::plot::compare::{Curve, Curves, Stroke};

/// Beyond this many objectives, only neighbours are paired.
const MOST_PAIRED: usize = 3;

pub(super) fn add(album: &mut Album) -> Result<(), Error> {
    let count = album.group.subject.goals.len();
    let pairs = (0..count).flat_map(|x| (x + 1..count).map(move |y| [x, y]));
    let mut pairs = pairs.filter(|[x, y]| count <= MOST_PAIRED || x + 1 == *y);
    pairs.try_for_each(|axes| add_pair(album, axes))
}

fn add_pair(album: &mut Album, axes: [usize; 2]) -> Result<(), Error> {
    let group = album.group;
    let goals = axes.map(|axis| &group.subject.goals[axis]);
    let signs = goals.map(|goal| if goal.1 { -1.0 } else { 1.0 });
    let in_user_sign = |point: &[f64]| (point[0] * signs[0], point[1] * signs[1]);
    let projected =
        |front: &[Vec<f64>]| Vec::from_iter(front.iter().map(|point| axes.map(|axis| point[axis])));
    let surface = |entrant: &Entrant, colour, percentile, stroke| {
        let fronts = Vec::from_iter(entrant.fronts().into_iter().map(projected));
        let points = match fronts.iter().all(Vec::is_empty) {
            true => Vec::new(),
            false => attainment_surface(&fronts, percentile)?,
        };
        let points = points.iter().map(|point| in_user_sign(point)).collect();
        let name = if stroke == Stroke::Line {
            entrant.legend()
        } else {
            String::new()
        };
        Ok::<_, Error>(Curve::new(&name, colour, stroke, points).stepped())
    };
    let (mut typical, mut best, mut median) = (Vec::new(), Vec::new(), Vec::new());
    for (colour, entrant) in album.shown.iter().enumerate() {
        // Epsilon still orders the fronts beyond the reference point, which all have no volume.
        let [volumes, epsilons] =
            [Measure::Hypervolume, Measure::Epsilon].map(|at| group.sample(entrant, at));
        let mut runs: Vec<_> = volumes
            .into_iter()
            .zip(epsilons)
            .zip(entrant.fronts())
            .collect();
        runs.sort_by(|(a, _), (b, _)| a.0.total_cmp(&b.0).then(b.1.total_cmp(&a.1)));
        let points = projected(runs[runs.len() / 2].1);
        let points = points.iter().map(|point| in_user_sign(point)).collect();
        typical.push(Curve::new(&entrant.legend(), colour, Stroke::Dots, points));
        best.push(surface(entrant, colour, 0.0, Stroke::Line)?);
        median.push(surface(entrant, colour, 25.0, Stroke::Faint)?);
        median.push(surface(entrant, colour, 75.0, Stroke::Faint)?);
        median.push(surface(entrant, colour, 50.0, Stroke::Line)?);
    }
    let figures = [
        (
            "front",
            "The front of the run with the median hypervolume.",
            typical,
        ),
        (
            "best_surface",
            "The best attainment surface: what any run reached.",
            best,
        ),
        (
            "median_surface",
            "The median attainment surface, between the quartiles: what half of the runs reached.",
            median,
        ),
    ];
    for (kind, note, curves) in figures {
        let curves = Curves {
            axes: goals.map(|goal| goal.0.clone()),
            may_be_logarithmic: [false; 2],
            heights: &[],
            curves,
        };
        let note = note.to_owned() + &album.omission(album.shown.len());
        album.draw(
            &format!("{kind}_{}_{}", axes[0] + 1, axes[1] + 1),
            &note,
            curves,
        )?;
    }
    Ok(())
}
