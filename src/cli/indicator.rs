//! `paco indicator`: the quality of fronts and of sets of optima.

use std::fmt;
use std::path::PathBuf;
use std::process::ExitCode;

use anyhow::{Context, bail, ensure};
use paco_opt::format::front::{Entry, Front, Sets};
use paco_opt::problem::function::Sense;
use paco_opt::run::Cost;
use paco_opt::{format, measure, plot};
use serde::Serialize;
use serde_json::{Value, json};

use super::print::{self, Style};
use super::run::{all_written, written};
use super::table::with_flags;

/// The work that one set's exact hypervolume may take: some seconds.
const MOST_COMPARISONS: u64 = 10_000_000_000;
/// An estimate's samples, times the set's points.
const SAMPLED_POINTS: usize = 500_000_000;

/// Measure the quality of fronts
///
/// A file is a front that paco wrote, a plain table, or columns of numbers in which a blank line
/// begins a new set. Each set gets one value.
#[derive(clap::Args)]
#[command(after_help = "Examples:\n  \
    paco indicator hypervolume front.csv --reference 1.1,1.1\n  \
    paco indicator igd runs.dat --reference-set best.csv\n  \
    paco indicator attainment run*.csv --percentile 50 --plot median.svg")]
pub struct Arguments {
    #[command(subcommand)]
    indicator: Indicator,
}

#[derive(clap::Subcommand)]
enum Indicator {
    /// The volume that a front dominates; higher is better
    Hypervolume {
        #[command(flatten)]
        input: Input,
        /// The point that bounds the volume, worse than the front in every objective
        #[arg(
            long,
            value_name = "A,B,…",
            required = true,
            value_delimiter = ',',
            allow_hyphen_values = true
        )]
        reference: Vec<f64>,
        /// Never estimate, though many objectives may then take days
        #[arg(long)]
        exact: bool,
    },
    /// How far a front must move to dominate a reference set; lower is better
    Epsilon {
        #[command(flatten)]
        against: Against,
        /// Give a factor, not an amount to add; objectives must be above 0
        #[arg(long)]
        multiplicative: bool,
    },
    /// IGD+, the mean distance from a reference set to a front; lower is better
    #[command(visible_alias = "igd-plus")]
    Igd {
        #[command(flatten)]
        against: Against,
        /// Give the older IGD, which also counts where the front is the better
        #[arg(long)]
        classic: bool,
    },
    /// The best points that a share of the sets attain, as CSV
    Attainment {
        #[command(flatten)]
        input: Input,
        /// The share: 0 for the best surface, 100 for the worst
        #[arg(long, value_name = "P", default_value_t = 50.0)]
        percentile: f64,
        /// Save the surface as CSV or JSON
        #[arg(short, long, value_name = "FILE")]
        output: Option<PathBuf>,
        /// Save a picture of the surface, as SVG
        #[arg(long, value_name = "FILE")]
        plot: Option<PathBuf>,
        #[command(flatten)]
        force: super::run::Force,
    },
    /// The share of a function's global optima that are among the points
    PeakRatio(Optima),
}

#[derive(clap::Args)]
struct Input {
    /// The fronts; - is standard input
    #[arg(required = true)]
    files: Vec<PathBuf>,
    /// The objectives' columns in every file, by heading or by number from 1
    #[arg(long, value_name = "A,B,…", value_delimiter = ',')]
    columns: Vec<String>,
    /// In a plain table, the objectives to maximise, counted from 1
    #[arg(long, value_name = "I,J,…", value_delimiter = ',')]
    maximize: Vec<usize>,
    #[command(flatten)]
    style: Style,
}

#[derive(clap::Args)]
struct Against {
    #[command(flatten)]
    input: Input,
    /// The points to compare with, such as the best known front
    #[arg(long, value_name = "FILE")]
    reference_set: PathBuf,
}

#[derive(clap::Args)]
struct Optima {
    /// What `solve --optima` wrote, or a table of variables with the objective last
    file: PathBuf,
    /// The columns of the variables and then the objective, by heading or by number from 1
    #[arg(long, value_name = "A,B,…", value_delimiter = ',')]
    columns: Vec<String>,
    /// The number of global optima
    #[arg(long, value_name = "N", value_parser = super::run::count)]
    count: u64,
    /// Their value
    #[arg(long, value_name = "VALUE", allow_hyphen_values = true)]
    optimum: f64,
    /// Points this close are at the same optimum
    #[arg(long, value_name = "R")]
    radius: f64,
    /// A point counts if its value is this close to theirs
    #[arg(long, value_name = "A", default_value_t = 1e-4)]
    accuracy: f64,
    /// In a plain table, the objective is maximised
    #[arg(long)]
    maximize: bool,
    #[command(flatten)]
    style: Style,
}

#[derive(Serialize)]
struct Report {
    indicator: &'static str,
    /// A number for one set, and a list for several.
    value: Value,
    values: Vec<f64>,
    /// One for each value, if any is an estimate.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    standard_errors: Vec<f64>,
    /// The columns that were read, as `min:NAME` or `max:NAME`.
    objectives: Vec<String>,
    /// What each set is called, if columns tell them apart.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    sets: Vec<String>,
}

pub fn run(arguments: &Arguments) -> anyhow::Result<ExitCode> {
    match &arguments.indicator {
        Indicator::Hypervolume {
            input,
            reference,
            exact,
        } => {
            let sets = input.read()?;
            let (given, wanted) = (reference.len(), sets.goals.len());
            ensure!(
                given == wanted,
                "--reference has {given} values for {wanted} objectives, {}; --columns chooses among them",
                Vec::from_iter(
                    sets.goals
                        .iter()
                        .map(|goal| goal.name.escape_debug().to_string())
                )
                .join(", ")
            );
            hypervolume(input, &sets, &sets.turned(reference), *exact)
        }
        Indicator::Epsilon {
            against,
            multiplicative: false,
        } => {
            let (sets, reference) = against.read()?;
            let epsilon = |set: &[_]| measure::additive_epsilon(set, &reference);
            report(
                against.input.style,
                &against.input.files,
                "additive epsilon",
                &sets,
                epsilon,
            )
        }
        Indicator::Epsilon { against, .. } => {
            let (sets, reference) = against.read()?;
            let goals = sets.goals.iter();
            let is_negated: Vec<_> = goals.map(|goal| goal.sense == Sense::Maximize).collect();
            let epsilon = |set: &[_]| measure::multiplicative_epsilon(set, &reference, &is_negated);
            report(
                against.input.style,
                &against.input.files,
                "multiplicative epsilon",
                &sets,
                epsilon,
            )
        }
        Indicator::Igd { against, classic } => {
            let ((sets, reference), input) = (against.read()?, &against.input);
            match classic {
                true => report(input.style, &input.files, "IGD", &sets, |set| {
                    measure::igd(set, &reference)
                }),
                false => report(input.style, &input.files, "IGD+", &sets, |set| {
                    measure::igd_plus(set, &reference)
                }),
            }
        }
        Indicator::Attainment {
            input,
            percentile,
            output,
            plot,
            force,
        } => attainment(input, *percentile, output, plot, *force),
        Indicator::PeakRatio(optima) => peak_ratio(optima),
    }?;
    Ok(ExitCode::SUCCESS)
}

/// A set's volume is exact if that is affordable or asked for, and else estimated.
fn hypervolume(input: &Input, sets: &Sets, reference: &[f64], exact: bool) -> anyhow::Result<()> {
    let comparisons = if exact { u64::MAX } else { MOST_COMPARISONS };
    let volume = |set: &Vec<Vec<f64>>| volume_and_error(set, reference, comparisons);
    let both: Result<(Vec<_>, Vec<_>), _> = sets.costs().iter().map(volume).collect();
    let (values, mut errors) = both.with_context(|| named(&input.files))?;
    match errors.iter().copied().fold(0.0, f64::max) {
        0.0 => errors.clear(),
        largest => print::aside(format_args!(
            "estimated by sampling, with a standard error of up to {largest:.1e}; --exact may take days"
        )),
    }
    print_values(input.style, "hypervolume", sets, values, errors)
}

/// A set's volume, and its standard error: 0, unless `comparisons` are too few for the exact one.
fn volume_and_error(
    set: &[Vec<f64>],
    reference: &[f64],
    comparisons: u64,
) -> Result<(f64, f64), measure::Error> {
    if let Some(value) = measure::hypervolume_within(set, reference, comparisons)? {
        return Ok((value, 0.0));
    }
    let samples = (SAMPLED_POINTS / set.len()).clamp(10_000, 1_000_000);
    let estimate = measure::estimate_hypervolume(set, reference, samples)?;
    Ok((estimate.value, estimate.standard_error))
}

fn peak_ratio(optima: &Optima) -> anyhow::Result<()> {
    ensure!(
        optima.radius >= 0.0 && optima.accuracy >= 0.0,
        "--radius and --accuracy are 0 or more"
    );
    let mut sets = Sets::read_optima_with(&optima.file, &optima.columns).map_err(with_flags)?;
    let [_, .., goal] = &mut sets.goals[..] else {
        bail!(
            "{} needs columns of variables before the objective",
            optima.file.display()
        );
    };
    if optima.maximize {
        goal.sense = Sense::Maximize;
    }
    let peaks = measure::Peaks {
        count: optima.count as usize,
        cost: goal.sense.turn(optima.optimum),
        radius: optima.radius,
    };
    report(
        optima.style,
        std::slice::from_ref(&optima.file),
        "peak ratio",
        &sets,
        |set| peaks.ratio(set, optima.accuracy),
    )
}

fn attainment(
    input: &Input,
    percentile: f64,
    output: &Option<PathBuf>,
    picture: &Option<PathBuf>,
    force: super::run::Force,
) -> anyhow::Result<()> {
    picture.iter().try_for_each(plot::check_name)?;
    let inputs = input.files.iter().map(PathBuf::as_path);
    let mut taken: Vec<_> = inputs.filter_map(paco_opt::format::file_behind).collect();
    for (path, kind) in [
        (output, format::Output::Results),
        (picture, format::Output::Picture),
    ] {
        let Some(path) = path else { continue };
        super::run::claim(path, &mut taken, input.style)?;
        force.allows(path, kind)?;
    }
    let sets = input.read()?;
    let entry = |point: Vec<f64>| Entry {
        costs: sets.turned(&point).into_iter().map(Cost::Real).collect(),
        solution: (),
        feasible: true,
    };
    let surface = measure::attainment_surface(&sets.costs(), percentile);
    let surface = surface.with_context(|| named(&input.files))?;
    let front = Front::new(&sets.goals, surface.into_iter().map(entry));
    let drawn = written(picture, |path| {
        let title = format!("{percentile}% attainment");
        let picture = plot::front(&title, &front.objectives, &front.points())?;
        Ok(format::write_atomically(path, picture)?)
    });
    let is_free = !input.style.json && !picture.iter().any(format::is_standard_output);
    let saved = written(&output.clone().or(is_free.then(|| "-".into())), |path| {
        Ok(front.write(path, &[], |()| Vec::new())?)
    });
    let printed = input.style.json.then(|| {
        let report = json!({
            "indicator": "attainment",
            "percentile": percentile,
            "objectives": front.objectives,
            "value": front.points(),
        });
        print::text(format_args!("{report}\n"))
    });
    all_written([drawn, saved].into_iter().chain(printed))
}

impl Input {
    fn read(&self) -> anyhow::Result<Sets> {
        let mut sets = Sets::read_all_with(&self.files, &self.columns).map_err(with_flags)?;
        ensure!(
            self.maximize.is_empty() || !sets.states_senses,
            "--maximize is for plain tables, and these objectives are marked min: or max:"
        );
        let count = sets.goals.len();
        for &column in &self.maximize {
            let goal = sets.goals.get_mut(column.wrapping_sub(1));
            let fault = || format!("--maximize takes objectives from 1 to {count}, not {column}");
            goal.with_context(fault)?.sense = Sense::Maximize;
            sets.states_senses = true;
        }
        Ok(sets)
    }
}

/// The files, for a message.
fn named(files: &[PathBuf]) -> String {
    Vec::from_iter(files.iter().map(|file| file.display().to_string())).join(", ")
}

fn report(
    style: Style,
    files: &[PathBuf],
    indicator: &'static str,
    sets: &Sets,
    measure: impl Fn(&[Vec<f64>]) -> Result<f64, measure::Error>,
) -> anyhow::Result<()> {
    let values: Result<Vec<_>, _> = sets.costs().iter().map(|set| measure(set)).collect();
    let values = values.with_context(|| named(files))?;
    print_values(style, indicator, sets, values, Vec::new())
}

fn print_values(
    style: Style,
    indicator: &'static str,
    sets: &Sets,
    values: Vec<f64>,
    standard_errors: Vec<f64>,
) -> anyhow::Result<()> {
    let objectives = Vec::from_iter(sets.goals.iter().map(ToString::to_string));
    let is_labelled = sets.labels.iter().any(|label| !label.is_empty());
    let labels = if is_labelled {
        sets.labels.clone()
    } else {
        Vec::new()
    };
    // Standard output has nothing but the values, for scripts.
    if !style.json && sets.states_names {
        let order = is_labelled.then(|| format!("; a value for each of {}", labels.join(", ")));
        let account = format!(
            "read {}{}",
            objectives.join(", "),
            order.unwrap_or_default()
        );
        print::aside(account.replace(char::is_control, " "));
    }
    style.print(&Report {
        objectives,
        sets: labels,
        indicator,
        value: match values[..] {
            [value] => json!(value),
            _ => json!(values),
        },
        values,
        standard_errors,
    })
}

impl Against {
    /// The sets, and the reference set as costs.
    fn read(&self) -> anyhow::Result<(Sets, Vec<Vec<f64>>)> {
        let mut sets = self.input.read()?;
        let reference = sets.read_alike_with(&self.reference_set, &self.input.columns);
        let reference = reference.map_err(with_flags)?.concat();
        let reference = reference.iter().map(|point| sets.turned(point)).collect();
        Ok((sets, reference))
    }
}

impl fmt::Display for Report {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        let mut values = self.values.iter();
        values.try_for_each(|&value| writeln!(out, "{}", Cost::Real(value)))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_volume_that_cannot_be_afforded_is_estimated() {
        let point = |at: usize| Vec::from_iter((0..6).map(|axis| ((at + axis) % 6) as f64));
        let set = Vec::from_iter((0..6).map(point));
        let (exact, none) = volume_and_error(&set, &[7.0; 6], u64::MAX).unwrap();
        let (estimate, error) = volume_and_error(&set, &[7.0; 6], 0).unwrap();
        assert_eq!(none, 0.0);
        assert!(error > 0.0 && error < exact / 1000.0);
        assert!((estimate - exact).abs() < 4.0 * error);
    }
}
