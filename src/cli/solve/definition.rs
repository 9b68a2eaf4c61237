//! The options that define a function.

use std::path::PathBuf;
use std::sync::Arc;
use std::sync::atomic::{AtomicUsize, Ordering};
use std::time::Duration;

use anyhow::{bail, ensure};
use clap::{Arg, ArgAction, ArgMatches, Command};
use paco_opt::format::formula::parse_tolerance;
use paco_opt::format::function::{Description, Role, builtin, needs_data, parse_variables};
use paco_opt::format::program::Program;
use paco_opt::job::solve::Settings;
use paco_opt::problem::function::{Function, Goal, Sense};

use crate::cli::run::seconds;
use crate::cli::{caller, print};

const FORMULAS: &str = "Your own function";
const PROGRAMS: &str = "Your own program";
/// After this many messages about a program, the rest are left to the summary and the log.
const MOST_MESSAGES: usize = 20;

#[derive(clap::Args)]
#[command(next_help_heading = "Built-in functions")]
pub struct Definition {
    /// A test function; `paco list` names them
    #[arg(long, value_name = "NAME", conflicts_with_all = ["variable", "command", "formulas"])]
    pub function: Option<String>,
    /// Its number of variables, if it scales
    #[arg(long, value_name = "N", requires = "function")]
    dimensions: Option<usize>,
    /// The folder with the CEC 2013 suite's data files
    #[arg(long, value_name = "DIR", requires = "function")]
    data: Option<PathBuf>,

    /// A variable: x=-6..6, n=1..9:int, a=1e-12..1:log, on=bool, 'd={10,20,35}', 'm={steel,oak}',
    /// or x[10]=0..1 for x1 to x10; may be repeated
    #[arg(long, value_name = "NAME=LOW..HIGH", help_heading = FORMULAS)]
    variable: Vec<String>,
    #[command(flatten)]
    formulas: Formulas,
    /// The share of an equality's size by which its sides may differ [default: 1e-6, or for a
    /// program 1e-9]
    #[arg(long, alias = "tolerance", value_name = "SHARE", value_parser = parse_tolerance,
        conflicts_with = "function", help_heading = FORMULAS)]
    equality_tolerance: Option<f64>,

    /// A shell command that reads a line of variables, answers a line of objectives and then
    /// constraints, and goes on until its input ends
    #[arg(long, value_name = "PROGRAM", conflicts_with = "formulas", help_heading = PROGRAMS)]
    pub command: Option<String>,
    /// Whether to minimise or maximise each objective, such as min,max [default: min]
    #[arg(long, value_name = "SENSES", value_delimiter = ',', requires = "command", help_heading = PROGRAMS)]
    objectives: Vec<Sense>,
    /// How many constraints follow the objectives; each is met at 0 or less
    #[arg(long, value_name = "N", requires = "command", help_heading = PROGRAMS)]
    constraints: Option<usize>,
    /// How many equalities follow the constraints; each is met at 0
    #[arg(long, value_name = "N", requires = "command", help_heading = PROGRAMS)]
    equalities: Option<usize>,
    /// Copies that run at once, which never change the result [default: 1]
    #[arg(long, value_name = "N", requires = "command", help_heading = PROGRAMS,
        value_parser = clap::value_parser!(u16).range(1..=256))]
    workers: Option<u16>,
    /// Count a point as failed after this long, and start its worker again
    #[arg(long, value_name = "SECONDS", value_parser = seconds, requires = "command", help_heading = PROGRAMS)]
    timeout: Option<f64>,
    /// Append each evaluation to this CSV file, and replay those that it holds
    #[arg(long, value_name = "FILE", requires = "command", help_heading = PROGRAMS)]
    pub log: Option<PathBuf>,
    /// The program's answers vary, so trust stored ones without evaluating any again
    #[arg(long, requires = "command", help_heading = PROGRAMS)]
    noisy: bool,
}

impl Definition {
    /// Whether the options speak of a function.
    pub fn is_given(&self) -> bool {
        let is_named = self.function.is_some() || self.command.is_some();
        is_named
            || self.equality_tolerance.is_some()
            || !self.variable.is_empty()
            || !self.formulas.0.is_empty()
    }

    /// The function. The options add to what the file says.
    pub fn read(&self, file: Option<Description>, settings: &Settings) -> anyhow::Result<Function> {
        if let Some(given) = caller::with(|caller, _| caller.function.clone()).flatten() {
            ensure!(
                !self.is_given(),
                "a function in memory takes no formulas and no program"
            );
            return Ok(given);
        }
        if let Some(name) = &self.function {
            ensure!(file.is_none(), "give a file or --function, not both");
            return match builtin(name, self.dimensions, self.data.as_deref()) {
                Err(cause) if self.data.is_none() && needs_data(name) => {
                    bail!("{cause}; give the suite's folder with --data")
                }
                made => Ok(made?),
            };
        }
        let mut description = file.unwrap_or_default();
        for text in &self.variable {
            description.variables.extend(parse_variables(text)?);
        }
        description.formulas.extend(self.formulas.0.iter().cloned());
        description.equality_tolerance = self.equality_tolerance.or(description.equality_tolerance);
        let mut roles = description.formulas.iter().map(|formula| formula.0);
        ensure!(
            self.command.is_some() || roles.any(|role| matches!(role, Role::Objective(_))),
            "there is nothing to solve: give a problem's file, --function, --minimize, --maximize \
             or --command"
        );
        ensure!(
            !description.variables.is_empty(),
            "there is no variable: give each with its bounds, as in --variable x=-6..6"
        );
        match &self.command {
            Some(command) => self.program(command, description, settings),
            None => Ok(description.function()?),
        }
    }

    fn program(
        &self,
        command: &str,
        description: Description,
        settings: &Settings,
    ) -> anyhow::Result<Function> {
        ensure!(
            description.formulas.is_empty(),
            "with --command, the file can give only variables"
        );
        ensure!(
            !settings.budget.is_empty(),
            "--command needs a budget, such as --evaluations 500"
        );
        let goals = match &self.objectives[..] {
            [] => Goal::numbered(&[Sense::Minimize]),
            senses => Goal::numbered(senses),
        };
        let tolerance = description.equality_tolerance;
        ensure!(
            tolerance.is_none() || self.equalities.is_some(),
            "a program's equality tolerance needs --equalities"
        );
        let shape = Function::new(description.variables, goals)?
            .with_constraints(self.constraints.unwrap_or(0))?
            .with_equalities(self.equalities.unwrap_or(0), tolerance)?;
        let said = AtomicUsize::new(0);
        let listener = move |message: &str| match said.fetch_add(1, Ordering::Relaxed) {
            ..MOST_MESSAGES => print::aside(message),
            MOST_MESSAGES => print::aside("further failures are only counted"),
            _ => {}
        };
        let program = Program {
            command: command.into(),
            workers: self.workers.unwrap_or(1).into(),
            timeout: (self.timeout).and_then(|limit| Duration::try_from_secs_f64(limit).ok()),
            log: self.log.clone().map(|path| (path, settings.seed)),
            is_noisy: self.noisy,
            interrupt: settings.interrupt.clone(),
            listener: Some(Arc::new(listener)),
        };
        Ok(program.compute(shape)?)
    }
}

/// The formulas in the order of the command line, which derived options would lose.
struct Formulas(Vec<(Role, String, String)>);

const ROLES: [(&str, Role, &str); 4] = [
    (
        "minimize",
        Role::Objective(Sense::Minimize),
        "An objective to minimise; may be repeated",
    ),
    (
        "maximize",
        Role::Objective(Sense::Maximize),
        "An objective to maximise; may be repeated",
    ),
    (
        "subject-to",
        Role::Constraint,
        "A constraint, such as 'x+y<=1'; may be repeated",
    ),
    (
        "define",
        Role::Definition,
        "A name for other formulas to use, such as 'r=hypot(x,y)'; may be repeated",
    ),
];

impl clap::Args for Formulas {
    fn augment_args(command: Command) -> Command {
        let option = |(name, _, help): (&'static str, Role, &'static str)| {
            let option = Arg::new(name).long(name).help(help).help_heading(FORMULAS);
            let option = option.value_name("FORMULA").allow_hyphen_values(true);
            option.action(ArgAction::Append).group("formulas")
        };
        let command = command.group(clap::ArgGroup::new("formulas").multiple(true));
        (command.args(ROLES.map(option)))
            .mut_arg("minimize", |option| option.alias("minimise"))
            .mut_arg("maximize", |option| option.alias("maximise"))
    }

    fn augment_args_for_update(command: Command) -> Command {
        Self::augment_args(command)
    }
}

impl clap::FromArgMatches for Formulas {
    fn from_arg_matches(matches: &ArgMatches) -> Result<Self, clap::Error> {
        let mut found = Vec::new();
        for (name, role, _) in ROLES {
            let places = matches.indices_of(name).into_iter().flatten();
            let texts = matches.get_many::<String>(name).into_iter().flatten();
            found.extend(places.zip(texts.map(|text| (role, text.clone(), format!("--{name}")))));
        }
        found.sort_by_key(|&(place, _)| place);
        Ok(Self(found.into_iter().map(|pair| pair.1).collect()))
    }

    fn update_from_arg_matches(&mut self, matches: &ArgMatches) -> Result<(), clap::Error> {
        *self = Self::from_arg_matches(matches)?;
        Ok(())
    }
}
