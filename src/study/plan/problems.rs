//! A plan's problems, read from their files.

use std::collections::{HashMap, HashSet};
use std::sync::Arc;
use std::time::Duration;

use super::Context;
use super::reference::{REFERENCE_IS_FOR_FRONTS, check_reference, read_set};
use super::syntax::{self, Column, Several};
use crate::job::Task;
use crate::rule::Kind;
use crate::study::Error;
use crate::study::fingerprint::{Fingerprint, Lasting};
use crate::study::manifest::Subject;
use crate::study::task::Work;
use paco_opt::format::function::{builtin, needs_data, parse_variables};
use paco_opt::format::program::Program;
use paco_opt::format::{self, Input, Source, TableOptions};
use paco_opt::job::solve::{FunctionTask, Instance, Outline, Settings, ToursTask};

use paco_opt::problem::function::builtin::Builtin;
use paco_opt::problem::function::{Function, Goal, Sense};
use paco_opt::problem::{Permutation, Problem, Tsp};

type Fault = Box<dyn std::error::Error>;

pub(super) struct Loaded<'a> {
    pub written: &'a syntax::Problem,
    pub subject: Subject,
    pub work: Arc<Work>,
    /// Cities, facilities, variables, components or antennas.
    pub size: usize,
    pub lasting: Vec<Lasting>,
}

pub(super) fn load<'a>(
    context: &Context,
    file: &'a syntax::File,
) -> Result<Vec<Loaded<'a>>, Error> {
    let mut best_known = HashMap::new();
    for name in &file.best_known {
        let path = context.find(name.get_ref());
        let path = path.map_err(|cause| context.mistake(name, cause))?;
        best_known.extend(format::read_best_known(path)?);
    }
    let (mut problems, mut labels) = (Vec::new(), HashSet::new());
    for entry in file.problems.get_ref() {
        let written = &entry.get_ref().0;
        let dimensions = match &written.dimensions {
            None => vec![None],
            Some(Several::One(count)) => vec![Some(*count as usize)],
            Some(Several::List(list)) => list.iter().map(|&n| Some(n as usize)).collect(),
        };
        for dimensions in context.cut(dimensions) {
            let mut reader = Reader {
                context,
                written,
                fingerprint: Fingerprint::default(),
            };
            let problem = reader.load(dimensions, &best_known);
            let mut problem = problem.map_err(|cause| context.mistake(entry, cause))?;
            let subject = &mut problem.subject;
            let usual = file.reference.as_ref().filter(|_| subject.goals.len() > 1);
            if let Some(point) = written.reference.as_ref().or(usual) {
                check_reference(point.get_ref(), subject)
                    .map_err(|cause| context.mistake(point, cause))?;
                subject.reference = Some(point.get_ref().clone());
            }
            if let Some(name) = &written.reference_set {
                let set = read_set(context, name.get_ref(), &problem.work.task.outline().goals);
                subject.reference_set = Some(set.map_err(|cause| context.mistake(name, cause))?);
            }
            let label = &mut problem.subject.label;
            if let (true, None, Some(file)) =
                (labels.contains(label), &written.label, &written.file)
            {
                label.clone_from(file);
            }
            if !labels.insert(label.clone()) {
                let cause = format!(
                    "another problem is called `{}`; give one a label",
                    label.escape_debug()
                );
                return Err(context.mistake(entry, cause));
            }
            problems.push(problem);
        }
    }
    if problems.is_empty() {
        return Err(context.mistake(&file.problems, "there is no problem"));
    }
    let has_fronts = problems.iter().any(|at| at.subject.goals.len() > 1);
    match &file.reference {
        Some(point) if !has_fronts => Err(context.mistake(point, REFERENCE_IS_FOR_FRONTS)),
        _ => Ok(problems),
    }
}

/// Reads a tour's file, and adds it to a fingerprint.
pub(super) fn tour(
    context: &Context,
    name: &str,
    table: &TableOptions,
    fingerprint: &mut Fingerprint,
) -> Result<Tsp, Fault> {
    let path = context.find(name)?;
    fingerprint.path(&path)?;
    match format::read_problem_with(&path, table)?.0 {
        Problem::Tsp(tsp) => Ok(tsp),
        Problem::Qap(_) => {
            Err(format!("{name} is no tour, and only tours have several files").into())
        }
    }
}

/// A name or a number, as the command line would give it.
fn text(column: &Column) -> String {
    match column {
        Column::Heading(heading) => heading.clone(),
        Column::Number(number) => number.to_string(),
    }
}

struct Reader<'a, 'c> {
    context: &'c Context<'c>,
    written: &'a syntax::Problem,
    fingerprint: Fingerprint,
}

impl<'a> Reader<'a, '_> {
    fn load(
        &mut self,
        dimensions: Option<usize>,
        best_known: &HashMap<String, f64>,
    ) -> Result<Loaded<'a>, Fault> {
        let written = self.written;
        let work = self.work(dimensions)?;
        self.refuse_strays(&work.task)?;
        let Outline { name, goals, size } = work.task.outline();
        let goals = goals
            .into_iter()
            .map(|at| (at.name, at.sense == Sense::Maximize));
        // An edited copy, and some published files, carry another instance's name inside.
        let stem = (written.file.as_ref()).map(|file| Source::new(file, "").stem().to_owned());
        let listed = best_known.get(stem.as_ref().unwrap_or(&name));
        let listed = match &work.task {
            Task::Antenna { problem, .. } => Some(problem.session.least_squares().rms),
            _ => listed
                .copied()
                .filter(|_| written.schedule.is_none() && written.fix.is_empty()),
        };
        if [written.optimum, written.target]
            .iter()
            .flatten()
            .any(|x| !x.is_finite())
        {
            return Err("optimum and target must be finite".into());
        }
        let mut label = written.label.clone().unwrap_or(name);
        if let Some(Several::List(_)) = written.dimensions {
            label += &format!(" {size}D");
        }
        let subject = Subject {
            label,
            fingerprint: self.fingerprint.finish(),
            goals: goals.collect(),
            size: matches!(work.task, Task::Permutation { .. }).then_some(size),
            optimum: written.optimum.or(listed),
            target: written.target,
            reference: None,
            reference_set: None,
        };
        Ok(Loaded {
            written,
            subject,
            work: Arc::new(work),
            size,
            lasting: self.fingerprint.lasting.clone(),
        })
    }

    fn work(&mut self, dimensions: Option<usize>) -> Result<Work, Fault> {
        let written = self.written;
        let table = TableOptions {
            layout: written.layout,
            columns: written.columns.iter().map(text).collect(),
        };
        // A problem without these keys keeps the fingerprint of its file alone.
        if !table.is_empty() {
            self.fingerprint.text(&table);
        }
        match (
            &written.file,
            &written.files,
            &written.function,
            &written.command,
        ) {
            (Some(name), None, None, None) => {
                let path = self.context.find(name)?;
                self.fingerprint.path(&path)?;
                match Input::read_with(&path, &table)?.0 {
                    Input::Permutation(problem) => self.permutation(problem),
                    Input::Function(file) => self.function(file.function()?, Vec::new(), None),
                    input => {
                        let mut task = Task::from_input(input, Settings::new(0))?;
                        if let Task::Antenna { problem, settings } = &mut task {
                            let is_per_baseline =
                                written.per_baseline && problem.session.baselines().len() > 1;
                            self.fingerprint.text(is_per_baseline);
                            if is_per_baseline {
                                settings.set.push(("objectives".into(), "baselines".into()));
                            }
                        }
                        Ok(task.into())
                    }
                }
            }
            (None, Some(names), None, None) if written.problem == Some(Kind::Qap) => {
                let [flows, distances] = &names[..] else {
                    return Err("an assignment has two files: the flows and the distances".into());
                };
                let (flows, distances) = (self.context.find(flows)?, self.context.find(distances)?);
                self.fingerprint.text("qap").path(&flows)?;
                self.fingerprint.path(&distances)?;
                self.permutation(format::read_assignment(flows, distances, &table)?.0.into())
            }
            (None, Some(names), None, None) if names.len() > 1 => {
                let read = |name: &String| tour(self.context, name, &table, &mut self.fingerprint);
                let problem = ToursTask::new(names.iter().map(read).collect::<Result<_, _>>()?);
                Ok(Task::Tours {
                    problem,
                    settings: Settings::new(0),
                }
                .into())
            }
            (None, None, Some(name), None) => {
                let data = written.data.as_ref().map(|data| self.context.find(data));
                let data = data.transpose()?;
                if let Some(data) = &data {
                    self.fingerprint.path(data)?;
                }
                let function = match builtin(name, dimensions, data.as_deref()) {
                    Err(cause) if data.is_none() && needs_data(name) => Err(format!(
                        "{cause}; give the suite's folder with the key data"
                    ))?,
                    made => made?,
                };
                let size = function.variables().len();
                self.fingerprint.text(function.name()).text(size);
                let peaks = Builtin::named(name)?.targets(size);
                self.function(function, peaks.unwrap_or_default(), None)
            }
            (None, None, None, Some(command)) => self.program(command),
            _ => Err("a problem has one of file, files (two or more), function and command".into()),
        }
    }

    fn refuse_strays(&self, task: &Task) -> Result<(), String> {
        let at = self.written;
        let (is_builtin, is_program) = (at.function.is_some(), at.command.is_some());
        let is_permutation = matches!(task, Task::Permutation { .. });
        let is_read = at.file.is_some() || at.files.is_some();
        let kind = match task {
            Task::Permutation { problem, .. } => Some(Kind::of(&problem.problem)),
            Task::Tours { .. } => Some(Kind::Tsp),
            _ => None,
        };
        let keys = [
            ("problem", at.problem.is_some(), at.problem == kind),
            ("fix", !at.fix.is_empty(), kind == Some(Kind::Qap)),
            ("as", at.layout.is_some(), is_read),
            ("columns", !at.columns.is_empty(), is_read),
            ("dimensions", at.dimensions.is_some(), is_builtin),
            ("data", at.data.is_some(), is_builtin),
            ("variables", at.variables.is_some(), is_program),
            ("objectives", at.objectives.is_some(), is_program),
            ("constraints", at.constraints.is_some(), is_program),
            ("equalities", at.equalities.is_some(), is_program),
            (
                "equality_tolerance",
                at.equality_tolerance.is_some(),
                at.equalities.is_some(),
            ),
            ("timeout", at.timeout.is_some(), is_program),
            ("noisy", at.noisy, is_program),
            (
                "peaks",
                at.peaks.is_some(),
                matches!(task, Task::Function { .. }),
            ),
            (
                "per_baseline",
                at.per_baseline,
                matches!(task, Task::Antenna { .. }),
            ),
            ("schedule", at.schedule.is_some(), is_permutation),
            (
                "watch",
                at.watch.is_some(),
                is_permutation && at.schedule.is_none(),
            ),
        ];
        let stray = keys
            .iter()
            .find(|(_, is_given, is_used)| *is_given && !is_used);
        stray.map_or(Ok(()), |key| {
            Err(format!("{} is not for this kind of problem", key.0))
        })
    }

    fn permutation(&mut self, problem: Problem) -> Result<Work, Fault> {
        let problem = match problem {
            Problem::Qap(qap) if !self.written.fix.is_empty() => {
                let pairs = self
                    .written
                    .fix
                    .iter()
                    .map(|pair| pair.each_ref().map(text));
                let qap = qap.with_fixed_by_name(&Vec::from_iter(pairs))?;
                self.fingerprint.text(format_args!("{:?}", qap.fixed()));
                qap.into()
            }
            problem => problem,
        };
        let mut instance = Instance::new(problem);
        if let Some(name) = &self.written.schedule {
            let path = self.context.find(name)?;
            self.fingerprint.path(&path)?;
            instance.schedule = format::read_schedule(path, &instance.problem)?;
        }
        let watched = self.written.watch.clone().unwrap_or_default();
        self.fingerprint.text(format_args!("{watched:?}"));
        for solution in watched {
            let items = Vec::from_iter(solution.iter().map(|item| item.wrapping_sub(1)));
            let items = match &instance.problem {
                Problem::Qap(qap) if items.len() == qap.facilities() => {
                    qap.completed(&items).unwrap_or(items)
                }
                _ => items,
            };
            let solution = Permutation::try_from(items)
                .ok()
                .filter(|items| items.len() == instance.problem.size());
            let fault = "each solution in watch must list every number from 1 once";
            instance.watched.push(solution.ok_or(fault)?);
        }
        Ok(Task::Permutation {
            problem: instance,
            settings: Settings::new(0),
        }
        .into())
    }

    fn function(
        &mut self,
        function: Function,
        known: Vec<Vec<f64>>,
        program: Option<Program>,
    ) -> Result<Work, Fault> {
        for peak in self.written.peaks.iter().flatten() {
            (function.check(peak)).map_err(|cause| format!("in peaks: {cause}"))?;
        }
        (self.fingerprint).text(format_args!("{:?}", self.written.peaks));
        Ok(Work {
            task: Task::Function {
                problem: FunctionTask::new(function),
                settings: Settings::new(0),
            },
            peaks: self.written.peaks.clone().unwrap_or(known),
            program,
        })
    }

    fn program(&mut self, command: &str) -> Result<Work, Fault> {
        let written = self.written;
        let mut variables = Vec::new();
        for text in written.variables.iter().flatten() {
            variables.extend(parse_variables(text)?);
        }
        let senses = match &written.objectives {
            Some(names) => names.iter().map(|name| name.parse()).collect(),
            None => Ok(vec![Sense::Minimize]),
        };
        let shape = Function::new(variables, Goal::numbered(&senses?))?;
        let shape = shape.with_constraints(written.constraints.unwrap_or(0))?;
        let equalities = written.equalities.unwrap_or(0);
        let shape = shape.with_equalities(equalities, written.equality_tolerance)?;
        let shape = shape.named(command);
        self.fingerprint
            .text(format_args!("{shape:?} {:?}", written.timeout));
        let line = self.context.command(command, &mut self.fingerprint)?;
        let timeout = written.timeout.map(Duration::try_from_secs_f64).transpose();
        let program = Program {
            timeout: timeout.map_err(|_| "timeout must be a number above 0")?,
            is_noisy: written.noisy,
            ..Program::new(line)
        };
        self.function(shape, Vec::new(), Some(program))
    }
}
