//! The figures of one problem.

use super::album::{Album, Figure};
use super::data::{Entrant, Group, Run, legend};
use super::fronts;
use super::table::short;
use crate::study::Error;
use crate::study::manifest::{BEST_KNOWN, Setting};
use crate::study::measures::Measure;
use paco_opt::measure::Summary;
use paco_opt::plot::compare::{Boxes, Curve, Curves, Heat, Sample, Stroke, Tile};

/// As many as there are colours.
const MOST_CURVES: usize = 7;
const MOST_BOXES: usize = 40;
const MOST_CELLS: usize = 2000;
/// The places at which a convergence band is computed.
const STEPS: i32 = 80;
/// The first columns of a history.
const TIMES: [&str; 2] = ["evaluations", "seconds"];

pub(super) fn of(group: &Group) -> Result<Vec<Figure>, Error> {
    let mut album = Album {
        group,
        shown: group.leaders(group.compared[0], MOST_CURVES),
        figures: Vec::new(),
    };
    if album.shown.is_empty() {
        return Ok(Vec::new());
    }
    for &measure in &group.compared {
        album.boxes(measure)?;
        album.sweeps(measure)?;
    }
    if group.has_fronts() {
        fronts::add(&mut album)?;
    } else {
        album.convergence(0)?;
        if !album.shown.iter().all(|entrant| entrant.is_timed(0)) {
            album.convergence(1)?;
        }
        album.time_to_target()?;
        album.trade_offs()?;
        album.censuses()?;
    }
    Ok(album.figures)
}

impl Album<'_> {
    /// A sentence for a figure that leaves algorithms out.
    pub fn omission(&self, shown: usize) -> String {
        match self.group.entrants.len() {
            all if all > shown => format!(" Shown are the best {shown} of {all}."),
            _ => String::new(),
        }
    }

    fn boxes(&mut self, measure: Measure) -> Result<(), Error> {
        let (group, axis) = (self.group, measure.heading().into());
        // An algorithm has the colour of its curves, and is grey if it has none.
        let sample = |entrant: &Entrant| Sample {
            name: entrant.legend(),
            colour: (self.shown.iter()).position(|at| std::ptr::eq(at.case, entrant.case)),
            values: group.sample(entrant, measure),
        };
        let samples = Vec::from_iter(group.leaders(measure, MOST_BOXES).into_iter().map(sample));
        let omission = self.omission(samples.len());
        let note = format!("Medians and quartiles of {}.{omission}", measure.words());
        let svg = Boxes { axis, samples }.svg(&group.subject.label)?;
        self.add(&format!("box_{}", measure.name()), note, svg);
        Ok(())
    }

    /// A heat map for each grid. Its last parameter runs across, and the others down.
    fn sweeps(&mut self, measure: Measure) -> Result<(), Error> {
        let is_same_grid = |a: &Entrant, b: &Entrant| {
            let alike = |(a, b): (&Setting, &Setting)| {
                a == b || a.is_varied && b.is_varied && a.name == b.name
            };
            let (a, b) = (a.case, b.case);
            a.algorithm == b.algorithm
                && a.set.len() == b.set.len()
                && a.set.iter().zip(&b.set).all(alike)
        };
        let group = self.group;
        for (number, grid) in (1..).zip(group.entrants.chunk_by(is_same_grid)) {
            let Some(across) = grid[0].case.varied().next_back() else {
                continue;
            };
            if !(3..=MOST_CELLS).contains(&grid.len()) {
                continue;
            }
            let mut heat = Heat {
                axis: across.name.clone(),
                columns: Vec::new(),
                rows: Vec::new(),
                is_larger_better: group.sign(measure) < 0.0,
            };
            for entrant in grid {
                let mut settings = entrant.case.varied();
                let value = &settings.next_back().unwrap_or(across).value;
                let row = Vec::from_iter(settings.map(Setting::to_string));
                let remark = match entrant.infeasible() {
                    0 => String::new(),
                    count => format!(" ({count}/{})", entrant.runs.len()),
                };
                let tile = (group.median(entrant, measure)).map(|value| Tile { value, remark });
                heat.put(&row.join(" "), value, tile);
            }
            if grid.iter().any(|entrant| entrant.infeasible() > 0) {
                heat.axis += "; in brackets, the infeasible runs";
            }
            let algorithm = &grid[0].case.algorithm;
            let note = format!(
                "Median {} of {algorithm}. Darker is better.",
                measure.heading()
            );
            let svg = heat.svg(&format!(
                "{}: {algorithm}, {}",
                group.subject.label,
                measure.heading()
            ))?;
            self.add(&format!("sweep{number}_{}", measure.name()), note, svg);
        }
        Ok(())
    }

    /// The entrants whose runs have this column of a history, each with its colour.
    fn timed(&self, column: usize) -> impl Iterator<Item = (usize, &&Entrant<'_>)> {
        (self.shown.iter().enumerate()).filter(move |at| at.1.is_timed(column))
    }

    /// Over evaluations (0) or seconds (1).
    fn convergence(&mut self, column: usize) -> Result<(), Error> {
        let group = self.group;
        let curve = |(colour, entrant): (usize, &&Entrant)| {
            let histories = entrant.runs.iter().map(Run::history);
            let starts = histories.clone().filter_map(|at| Some(at.first()?[column]));
            let least = [1.0, 1e-6][column];
            let ends = entrant.runs.iter().map(|run| run.length()[column]);
            // A run that returns one solution at its end would otherwise be a single point.
            let others = group
                .runs()
                .filter(|_| column > 0)
                .map(|run| run.length()[column]);
            let last = ends.chain(others).fold(least, f64::max);
            let first = starts.fold(last, f64::min).max(least);
            let mut curve = Curve::new(&entrant.legend(), colour, Stroke::Line, Vec::new());
            for step in 0..=STEPS {
                let x = first * (last / first).powf(f64::from(step) / f64::from(STEPS));
                let x = match column {
                    0 => x.round(),
                    _ if step == STEPS => last,
                    _ => x,
                };
                let cost = |history: &[[f64; 3]]| {
                    let known = &history[..history.partition_point(|at| at[column] <= x)];
                    let cost = known.last().map_or(group.worst(), |at| at[2]);
                    group.gap(cost).unwrap_or(cost)
                };
                let costs = Vec::from_iter(histories.clone().map(cost));
                let quartiles = Summary::of(&costs)?.quartiles;
                curve.points.push((x, quartiles[2]));
                if quartiles[2].is_finite() {
                    curve.band.push([x, quartiles[1], quartiles[3]]);
                }
            }
            Ok(curve)
        };
        let measure = group.quality();
        let curves = Curves {
            axes: [TIMES[column].into(), measure.heading().into()],
            may_be_logarithmic: [true; 2],
            heights: &[],
            curves: self
                .timed(column)
                .map(curve)
                .collect::<Result<_, Error>>()?,
        };
        let omission = self.omission(self.shown.len());
        let note =
            format!("The best so far: its median, in a band between the quartiles.{omission}");
        self.draw(
            ["convergence", "convergence_by_seconds"][column],
            &note,
            curves,
        )
    }

    /// Without a target in the plan, it is the worst of the medians.
    fn time_to_target(&mut self) -> Result<(), Error> {
        let group = self.group;
        let given = group
            .success()
            .filter(|at| at.1 != BEST_KNOWN)
            .map(|at| at.0);
        let Some(target) = given.or(group.worst_median(self.shown.iter().copied())) else {
            return Ok(());
        };
        for (column, axis) in TIMES.into_iter().enumerate() {
            let time = |run: &Run| Some(group.time_to(run, target)?[column]);
            let length = |run: &Run| run.length()[column];
            let runs: Vec<_> = self.timed(column).flat_map(|at| &at.1.runs).collect();
            let runs = runs.into_iter();
            let Some(first) = runs.clone().filter_map(time).reduce(f64::min) else {
                continue;
            };
            let longest = runs.map(length).fold(first, f64::max);
            // A curve goes on for as long as its share is known: while a run without success
            // lasted, or to the figure's end if there is none.
            let curve = |(colour, entrant): (usize, &&Entrant)| {
                let mut times = Vec::from_iter(entrant.runs.iter().filter_map(time));
                times.sort_by(f64::total_cmp);
                let end = match times.len() == entrant.runs.len() {
                    true => longest,
                    false => entrant.runs.iter().map(length).fold(0.0, f64::max),
                };
                let share = |count: usize| 100.0 * count as f64 / entrant.runs.len() as f64;
                let mut points = vec![(first.min(end), 0.0)];
                points.extend((1..).zip(&times).map(|(count, &time)| (time, share(count))));
                points.push((end.max(points[times.len()].0), share(times.len())));
                Curve::new(&entrant.legend(), colour, Stroke::Line, points).stepped()
            };
            let curves = Curves {
                axes: [
                    axis.into(),
                    format!("runs at a cost of {} (%)", short(target)),
                ],
                may_be_logarithmic: [true, false],
                heights: &[0.0, 100.0],
                curves: self.timed(column).map(curve).collect(),
            };
            let (target, omission) = (short(target), self.omission(self.shown.len()));
            let note = format!("The {axis} that runs take to reach a cost of {target}.{omission}");
            self.draw(&format!("{axis}_to_target"), &note, curves)?;
        }
        Ok(())
    }

    /// A dot for each engine, coloured by its algorithm's first varied parameter.
    fn trade_offs(&mut self) -> Result<(), Error> {
        let group = self.group;
        let quality = group.quality();
        let pairs = [
            [Measure::Cycles, quality],
            [Measure::LogicCells, quality],
            [Measure::LogicCells, Measure::Cycles],
            [Measure::BlockRams, Measure::Cycles],
        ];
        for [x, y] in pairs {
            // Each series, with its infeasible runs and all its runs.
            let mut series: Vec<(Curve, usize, usize)> = Vec::new();
            for entrant in &group.entrants {
                let Some(point) = group.median(entrant, x).zip(group.median(entrant, y)) else {
                    continue;
                };
                let first = entrant.case.varied().next();
                let name = first.map_or(entrant.name.clone(), |setting| {
                    format!("{} {setting}", entrant.case.algorithm)
                });
                if series.last().is_none_or(|last| last.0.name != name) {
                    series.push((
                        Curve::new(&name, series.len(), Stroke::Dots, Vec::new()),
                        0,
                        0,
                    ));
                }
                if let Some((curve, infeasible, runs)) = series.last_mut() {
                    curve.points.push(point);
                    *infeasible += entrant.infeasible();
                    *runs += entrant.runs.len();
                }
            }
            let named = |(curve, infeasible, runs): (Curve, _, _)| Curve {
                name: legend(&curve.name, infeasible, runs),
                ..curve
            };
            let curves: Vec<_> = series.into_iter().map(named).collect();
            if curves.iter().flat_map(|curve| &curve.points).count() < 2 {
                continue;
            }
            let curves = Curves {
                axes: [x, y].map(|measure| measure.heading().into()),
                may_be_logarithmic: [true; 2],
                heights: &[],
                curves,
            };
            let note = "A dot for each engine, at its medians. Resources are estimates.";
            self.draw(&format!("{}_by_{}", y.name(), x.name()), note, curves)?;
        }
        Ok(())
    }

    /// Of each algorithm's first run: an average would hide that runs settle on different ones.
    fn censuses(&mut self) -> Result<(), Error> {
        for (number, entrant) in (1..).zip(self.shown.clone()) {
            let (seed, census) = (entrant.runs[0].record.id.1, &entrant.runs[0].finding.census);
            let curve = |which: usize| {
                let points = (1..)
                    .zip(census)
                    .map(|(x, at)| (f64::from(x), at[which].into()));
                let name = format!("{}, solution {}", entrant.legend(), which + 1);
                Curve::new(&name, which, Stroke::Line, points.collect())
            };
            let curves = Curves {
                axes: ["iteration".into(), "ants that built it".into()],
                may_be_logarithmic: [false; 2],
                heights: &[],
                curves: (0..census.first().map_or(0, Vec::len)).map(curve).collect(),
            };
            let note = format!("The watched solutions in the run with seed {seed}.");
            self.draw(&format!("watched{number}"), &note, curves)?;
        }
        Ok(())
    }
}
