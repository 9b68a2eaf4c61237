//! The task that the options of `paco solve` ask for.

use std::path::{Path, PathBuf};

use anyhow::{bail, ensure};
use paco_opt::format::function::{Description, read_points};
use paco_opt::format::program::logged_seed;
use paco_opt::format::{self, Input, Output, Reading};
use paco_opt::job::solve::{FunctionTask, Settings, ToursTask};
use paco_opt::plot;
use paco_opt::problem::Problem;
use paco_opt::search::{allocation, permutation};

use super::arguments::Arguments;
use crate::job::Task;
use crate::rule::Kind;

/// Reads the input, and makes sure that the outputs can be written. With the task comes how its
/// tables were read.
pub fn read(arguments: &Arguments) -> anyhow::Result<(Task, Vec<Reading>)> {
    let (files, function, options) = (
        &arguments.files[..],
        &arguments.function,
        &arguments.options,
    );
    let (input, tables) = match (files, arguments.problem) {
        ([], _) => (None, arguments.table.refuse().map(|()| Vec::new())?),
        ([file], None) => {
            let (input, table) = arguments.table.input(file)?;
            (Some(input), Vec::from_iter(table))
        }
        ([_], kind) | (_, kind @ Some(Kind::Qap)) => {
            let (problem, tables) = arguments.table.instance(files, kind)?;
            (Some(Input::Permutation(problem)), tables)
        }
        _ => (None, Vec::new()),
    };
    ensure!(
        arguments.reference_antenna.is_none() || matches!(input, Some(Input::Antenna(_))),
        "--reference-antenna is for a file of delays"
    );
    if let Some(path) = &arguments.plot_parameters {
        plot::check_name(path)?;
        ensure!(
            adapts(input.as_ref(), arguments.algorithm.as_deref())?,
            "--plot-parameters needs an algorithm that adapts them: adaptive for a tour or an \
             assignment, and saaco or sa-spea2 for a file of components and units"
        );
    }
    let output = match &input {
        Some(Input::Permutation(problem)) => Output::solution_of(problem),
        _ => Output::Results,
    };
    let inputs: Vec<_> = (files.iter().chain(&function.log))
        .map(PathBuf::as_path)
        .collect();
    let more = Vec::from_iter(
        arguments
            .plot_parameters
            .iter()
            .map(|path| (path, Output::Picture)),
    );
    options.check_outputs(output, &inputs, &more)?;
    let settings = arguments.settings()?;
    let task = match input {
        None if files.is_empty() => function_task(arguments, None, settings)?,
        None if function.is_given() => {
            bail!("give a function or several files of cities, not both")
        }
        None => return tours_task(arguments, settings),
        Some(Input::Function(file)) => function_task(arguments, Some(file), settings)?,
        Some(_) if function.is_given() => {
            bail!("give a function or {}, not both", files[0].display())
        }
        Some(Input::Permutation(problem)) => Task::Permutation {
            problem: options.complete(problem)?,
            settings,
        },
        Some(input) => other_task(arguments, input, settings)?,
    };
    Ok((task, tables))
}

/// Whether the algorithm has self-adapting parameters on this kind of problem.
fn adapts(input: Option<&Input>, algorithm: Option<&str>) -> anyhow::Result<bool> {
    let adapted = match (input, algorithm) {
        (Some(Input::Allocation(_)), Some(name)) => allocation::Preset::named(name)?.adapted(),
        (Some(Input::Permutation(_)), Some(name)) => permutation::Preset::named(name)?.adapted(),
        _ => &[],
    };
    Ok(!adapted.is_empty())
}

fn function_task(
    arguments: &Arguments,
    file: Option<Description>,
    mut settings: Settings,
) -> anyhow::Result<Task> {
    let (options, log) = (&arguments.options, arguments.function.log.as_deref());
    arguments.refuse_tour_options("functions")?;
    let has_checkpoint = options.checkpoint.as_deref().is_some_and(Path::exists);
    if let Some(log) = log.filter(|_| options.seed.is_none() && !has_checkpoint) {
        settings.seed = logged_seed(log)?.unwrap_or(settings.seed);
    }
    let mut problem = FunctionTask::new(arguments.function.read(file, &settings)?);
    if let Some(path) = &options.start {
        problem.start = read_points(path, &problem.function)?;
    }
    Ok(Task::Function { problem, settings })
}

fn tours_task(arguments: &Arguments, settings: Settings) -> anyhow::Result<(Task, Vec<Reading>)> {
    let options = &arguments.options;
    ensure!(
        options.schedule.is_none(),
        "--schedule is for one objective, so give one file"
    );
    let (mut problem, mut tables) = (ToursTask::new(Vec::new()), Vec::new());
    problem.local_search = options.local_search;
    let mut tours = Vec::new();
    for file in &arguments.files {
        let (objective, table) = arguments.table.problem(file)?;
        tables.extend(table);
        let Problem::Tsp(tsp) = objective else {
            bail!(
                "{} is a QAP; only tours can have several objectives",
                file.display()
            );
        };
        tours.push(tsp);
    }
    // An edge of the options has a direction if it has one in any objective.
    let has_edges = !options.fix.is_empty() || !options.forbid.is_empty();
    let is_directed = has_edges && tours.iter().any(|tsp| !tsp.is_symmetric());
    for tsp in tours {
        let tsp = if is_directed { tsp.directed()? } else { tsp };
        if let Problem::Tsp(tsp) = options.constrained(tsp.into())? {
            problem.objectives.push(tsp);
        }
    }
    if let Some(path) = &options.start {
        let tour = format::read_solution(path, &problem.objectives[0].clone().into())?;
        problem.start.push(tour.try_into()?);
    }
    Ok((Task::Tours { problem, settings }, tables))
}

/// The task of a kind of problem that has no start, and none of the options for tours.
fn other_task(arguments: &Arguments, input: Input, settings: Settings) -> anyhow::Result<Task> {
    let mut task = Task::from_input(input, settings)?;
    arguments.refuse_tour_options(task.kind())?;
    ensure!(
        arguments.options.start.is_none(),
        "--start is not for {}",
        task.kind()
    );
    if let (Task::Antenna { problem, .. }, Some(name)) = (&mut task, &arguments.reference_antenna) {
        problem.session = problem.session.clone().with_reference(name)?;
    }
    Ok(task)
}
