//! A plan's algorithms, each with its grid of parameters.

use std::collections::HashSet;
use std::sync::{Arc, Mutex};
use std::time::Duration;

use toml::{Spanned, Value};

use super::Context;
use super::problems::{Loaded, tour};
use super::syntax::{self, On, Short};
use crate::cosim::Tool;
use crate::fpga::{Board, Family};
use crate::job::hardware::Backend;
use crate::study::Error;
use crate::study::fingerprint::Fingerprint;
use crate::study::manifest::Setting;
use crate::study::outside::{Command, Outside, OutsideAlgorithm};
use crate::study::task::{Cpu, Solver, Target};

pub(super) struct Entry<'a> {
    pub written: &'a syntax::Algorithm,
    /// Where its name is in the plan.
    pub place: usize,
    pub label: String,
    pub solver: Arc<Solver>,
    /// Of all but its parameters and budget.
    pub fingerprint: Fingerprint,
    axes: Vec<Axis>,
}

/// A parameter with its values.
struct Axis {
    name: String,
    values: Vec<String>,
    place: usize,
}

/// The caller's algorithms, with their names.
type Own<'a> = &'a [(String, Arc<dyn OutsideAlgorithm>)];

/// Adds those of the caller's algorithms that the plan does not name.
pub(super) fn add_unnamed(file: &mut syntax::File, own: Own) {
    let entries = file.algorithms.get_mut();
    for (name, _) in own {
        let mut names = entries.iter().flat_map(|entry| &entry.get_ref().0.name);
        if !names.any(|known| known.get_ref() == name) {
            entries.push(Spanned::new(0..0, Short(name.clone().into())));
        }
    }
}

pub(super) fn read<'a>(
    context: &Context,
    file: &'a syntax::File,
    problems: &[Loaded],
    own: Own,
) -> Result<Vec<Entry<'a>>, Error> {
    let (mut entries, turn) = (Vec::new(), Arc::default());
    for entry in file.algorithms.get_ref() {
        let written = &entry.get_ref().0;
        let Some(name) = written.name.as_ref().or(written.command.as_ref()) else {
            return Err(context.mistake(entry, "an algorithm needs a name; `paco list` has them"));
        };
        let (place, name) = (name.span().start.max(entry.span().start), name.get_ref());
        for wanted in written.problems.iter().flatten() {
            if !problems
                .iter()
                .any(|problem| problem.is_called(wanted.get_ref()))
            {
                let labels = problems.iter().map(|problem| &*problem.subject.label);
                let labels = Vec::from_iter(labels).join(", ");
                return Err(context.mistake(wanted, format!("the problems are {labels}")));
            }
        }
        if written.problems.as_ref().is_some_and(Vec::is_empty) {
            return Err(context.mistake(entry, "problems is empty; leave it out for all of them"));
        }
        let mut fingerprint = Fingerprint::default();
        let outside = outside(context, written, own, &turn, &mut fingerprint)?;
        if outside.is_none() {
            fingerprint.text(name.to_lowercase());
        }
        let is_engine = outside.is_none() && name.eq_ignore_ascii_case("engine");
        let has_hardware = written.verilog.is_some()
            || written.on.is_some()
            || written.family.is_some()
            || written.board.is_some();
        let has_aims = written.optima || !written.unjudged.is_empty();
        let refuse = |cause: &str| Err(context.mistake(entry, cause));
        let solver = match outside {
            _ if is_engine && has_aims => refuse("optima and unjudged are not for the engine"),
            _ if has_hardware && !is_engine => {
                refuse("verilog, on, family and board are for the engine")
            }
            Some(_) if has_aims || written.local_search.is_some() => {
                refuse("optima, unjudged and local_search are not for an outside algorithm")
            }
            Some(outside) => Ok(Solver::Outside(outside)),
            None if written.timeout.is_some() => refuse("timeout is for an outside algorithm"),
            None if is_engine => engine(context, written, &mut fingerprint),
            None => cpu(context, name, written, &mut fingerprint),
        }?;
        entries.push(Entry {
            written,
            place,
            label: written.label.as_ref().unwrap_or(name).clone(),
            solver: Arc::new(solver),
            fingerprint,
            axes: axes(context, written)?,
        });
    }
    let is_label = |name: &String| entries.iter().any(|entry| entry.label == *name);
    match &file.baseline {
        _ if entries.is_empty() => Err(context.mistake(&file.algorithms, "there is no algorithm")),
        Some(baseline) if !is_label(baseline.get_ref()) => {
            Err(context.mistake(baseline, "the baseline must be an algorithm's label"))
        }
        _ => Ok(entries),
    }
}

/// `None` for one of paco's algorithms.
fn outside(
    context: &Context,
    written: &syntax::Algorithm,
    own: Own,
    turn: &Arc<Mutex<()>>,
    fingerprint: &mut Fingerprint,
) -> Result<Option<Outside>, Error> {
    let name = written.name.as_ref().map(Spanned::get_ref);
    let algorithm = match (own.iter().find(|at| Some(&at.0) == name), &written.command) {
        (None, None) => return Ok(None),
        (Some((_, algorithm)), None) => algorithm.clone(),
        (None, Some(command)) => {
            let line = context.command(command.get_ref(), fingerprint);
            Arc::new(Command {
                written: command.get_ref().clone(),
                line: line.map_err(|cause| context.mistake(command, cause))?,
            })
        }
        (Some(_), Some(command)) => {
            return Err(context.mistake(command, "the caller has another algorithm of this name"));
        }
    };
    fingerprint.text("outside").text(algorithm.identity());
    let time = |seconds: &Spanned<f64>| {
        let time = Duration::try_from_secs_f64(*seconds.get_ref()).ok();
        let time = time.filter(|time| !time.is_zero());
        time.ok_or_else(|| context.mistake(seconds, "timeout must be a number above 0"))
    };
    let timeout = written.timeout.as_ref().map(time).transpose()?;
    Ok(Some(Outside {
        timeout: timeout.or(algorithm.timeout()),
        algorithm,
        turn: turn.clone(),
    }))
}

fn cpu(
    context: &Context,
    name: &str,
    written: &syntax::Algorithm,
    fingerprint: &mut Fingerprint,
) -> Result<Solver, Error> {
    fingerprint.text(written.optima);
    let read = |file: &syntax::Text| {
        tour(context, file.get_ref(), &Default::default(), fingerprint)
            .map_err(|cause| context.mistake(file, cause))
    };
    Ok(Solver::Cpu(Cpu {
        name: name.into(),
        wants_optima: written.optima,
        unjudged: written
            .unjudged
            .iter()
            .map(read)
            .collect::<Result<_, _>>()?,
    }))
}

fn engine(
    context: &Context,
    written: &syntax::Algorithm,
    fingerprint: &mut Fingerprint,
) -> Result<Solver, Error> {
    let on = written.on.as_ref().map(|on| *on.get_ref());
    let backend = match (on, &written.verilog) {
        (Some(On::Icarus), _) => Backend::Cosim(Tool::Icarus),
        (Some(On::Verilator), _) | (None, Some(_)) => Backend::Cosim(Tool::Verilator),
        (Some(On::Sim) | None, None) => Backend::Simulator,
        (Some(On::Reference), None) => Backend::Reference,
        (Some(_), Some(folder)) => {
            return Err(
                context.mistake(folder, "only icarus and verilator run a folder of Verilog")
            );
        }
    };
    let mut verilog = None;
    if let Some(name) = &written.verilog {
        let folder = context.find(name.get_ref());
        let folder = folder.map_err(|cause| context.mistake(name, cause))?;
        if !folder.is_dir() {
            return Err(context.mistake(name, "verilog must name a folder"));
        }
        (fingerprint.lasting_path(&folder)).map_err(|cause| context.mistake(name, cause))?;
        verilog = Some(folder);
    }
    let target = Box::new(target(context, written)?);
    fingerprint.text(format_args!("{backend:?} {target:?}"));
    Ok(Solver::Engine {
        backend,
        verilog,
        target,
    })
}

/// The board that the plan names, or else the first built-in one of its family.
fn target(context: &Context, written: &syntax::Algorithm) -> Result<Target, Error> {
    let family = written.family.as_ref().map(|family| *family.get_ref());
    let Some(name) = &written.board else {
        let board = Board::built_in().find(|board| board.family == family.unwrap_or(Family::Ecp5));
        return Ok(Target {
            board: board.expect("each family has a built-in board"),
            is_named: false,
        });
    };
    let text = name.get_ref();
    let board = match (
        Board::built_in().find(|at| at.name == *text),
        context.find(text),
    ) {
        (Some(board), _) => Ok(board),
        (None, found) => Board::find(found.unwrap_or_else(|_| context.folder.join(text))),
    };
    let board = board.map_err(|cause| context.mistake(name, cause))?;
    if written.verilog.is_some() {
        return Err(context.mistake(name, "a folder of Verilog cannot be fitted to a board"));
    } else if family.is_some_and(|family| family != board.family) {
        return Err(context.mistake(name, "this board is of another family; leave family out"));
    }
    Ok(Target {
        board,
        is_named: true,
    })
}

/// In the order in which they are written.
fn axes(context: &Context, written: &syntax::Algorithm) -> Result<Vec<Axis>, Error> {
    let set = written.set.iter().map(|(name, value)| (&**name, value));
    let mut given: Vec<(_, &Spanned<Value>)> = set.collect();
    given.extend(
        written
            .local_search
            .iter()
            .map(|value| ("local_search", value)),
    );
    given.sort_by_key(|(_, value)| value.span().start);
    let mut axes: Vec<Axis> = Vec::new();
    for (name, value) in given {
        let name = name.trim().replace('-', "_");
        let mistake = |cause: &str| context.mistake(value, format!("{name} {cause}"));
        let text = |value: &Value| match value {
            Value::String(text) => Ok(text.clone()),
            Value::Integer(number) => Ok(number.to_string()),
            Value::Float(number) => Ok(number.to_string()),
            Value::Boolean(switch) => Ok(switch.to_string()),
            _ => Err(mistake(
                "takes a number, a string, true or false, or a list of those",
            )),
        };
        let values = match value.get_ref() {
            Value::Array(list) => list.iter().map(text).collect::<Result<_, _>>()?,
            one => vec![text(one)?],
        };
        if values.is_empty() {
            return Err(mistake("has no value"));
        } else if HashSet::<_>::from_iter(&values).len() < values.len() {
            return Err(mistake("lists a value twice"));
        } else if axes.iter().any(|axis| axis.name == name) {
            return Err(mistake("is set twice"));
        }
        axes.push(Axis {
            name,
            values: context.cut(values),
            place: value.span().start,
        });
    }
    Ok(axes)
}

impl Loaded<'_> {
    /// By its label, or as the plan names it.
    fn is_called(&self, name: &str) -> bool {
        let written = [
            &self.written.label,
            &self.written.file,
            &self.written.function,
        ];
        (written.into_iter().flatten().chain([&self.subject.label])).any(|known| known == name)
    }
}

impl Entry<'_> {
    pub fn takes(&self, problem: &Loaded) -> bool {
        let wanted = self.written.problems.as_ref();
        wanted.is_none_or(|names| names.iter().any(|name| problem.is_called(name.get_ref())))
    }

    /// The points of its grid.
    pub fn size(&self) -> usize {
        let lengths = self.axes.iter().map(|axis| axis.values.len());
        lengths.fold(1, usize::saturating_mul)
    }

    /// Every combination of values. The last parameter changes fastest.
    pub fn grid(&self) -> impl Iterator<Item = Vec<Setting>> {
        (0..self.size()).map(|point| {
            let mut stride = self.size();
            let setting = |axis: &Axis| {
                stride /= axis.values.len();
                Setting {
                    name: axis.name.clone(),
                    value: axis.values[point / stride % axis.values.len()].clone(),
                    is_varied: axis.values.len() > 1,
                }
            };
            self.axes.iter().map(setting).collect()
        })
    }

    /// Where each parameter is in the plan.
    pub fn places(&self) -> Vec<usize> {
        self.axes.iter().map(|axis| axis.place).collect()
    }
}
