//! An algorithm that is a command. It reads its task as a line of JSON, and prints requests.

use std::time::Duration;

use serde_json::{Value, json};

use super::statement::writable;
use super::{Judge, OutsideAlgorithm, Refusal, Trial};
use paco_opt::format::{self, program::shell};
use paco_opt::problem::Problem;
use paco_opt::process::{Child, Error};
use paco_opt::run::{Cost, temporary::Temporary};

type Fault = Box<dyn std::error::Error>;

/// What errors call it; its command line may be long.
const NAME: &str = "the command";
/// The characters of a stray line that an error shows.
const SHOWN: usize = 80;

pub(in crate::study) struct Command {
    /// As the plan has it.
    pub written: String,
    /// The same for the shell, from any folder.
    pub line: String,
}

impl OutsideAlgorithm for Command {
    fn identity(&self) -> String {
        self.written.clone()
    }

    fn run(&self, trial: &Trial) -> Result<(), String> {
        self.converse(trial).map_err(|cause| cause.to_string())
    }

    fn counts_from(&self) -> u32 {
        1
    }
}

impl Command {
    fn converse(&self, trial: &Trial) -> Result<(), Fault> {
        let folder = Temporary::scratch()?;
        let mut statement = trial.statement();
        let mut files = Vec::new();
        for (number, problem) in (1..).zip(trial.instances()) {
            let ending = match problem {
                Problem::Tsp(_) => "tsp",
                Problem::Qap(_) => "dat",
            };
            let path = folder.path().join(format!("problem{number}.{ending}"));
            format::write_problem(&path, &writable(problem)?)?;
            files.push(path);
        }
        statement["problem"]["files"] = serde_json::to_value(files)?;
        statement["folder"] = serde_json::to_value(folder.path())?;
        let mut command = shell(&self.line);
        command.env("PACO_SEED", trial.terms.seed.to_string());
        trial.start_clock();
        let mut child = Child::start(NAME, &mut command, Duration::MAX)?.guarded()?;
        child.send(format!("{statement}\n").into());
        let served = serve(&mut child, trial);
        child.kill();
        served
    }
}

fn serve(child: &mut Child, trial: &Trial) -> Result<(), Fault> {
    while trial.may_go_on() {
        let line = match child.receive_line(|| trial.may_go_on()) {
            Ok(Some(line)) => line,
            Err(Error::Ended {
                program,
                status,
                log,
            }) if !status.success() && !trial.was_stopped() => {
                return Err(Error::Failed {
                    program,
                    status,
                    log,
                }
                .into());
            }
            _ => break,
        };
        let words = line.split(|at: char| at.is_whitespace() || ",[]()".contains(at));
        let mut words = words.filter(|word| !word.is_empty());
        let request = words.next().unwrap_or_default();
        let answer = match request {
            "evaluate" => numbers(trial, words).and_then(|solution| {
                let outcome = trial.evaluate(&solution)?;
                let values = outcome.costs.iter().chain(&outcome.constraints);
                let values = values.map(|&value| Cost::Real(value).to_string());
                Ok(Some(Vec::from_iter(values).join(" ")))
            }),
            "solution" => numbers(trial, words).and_then(|at| trial.submit(&at).map(|()| None)),
            "matrices" => Ok(Some(matrices(trial).to_string())),
            "points" => Ok(Some(json!(trial.points()).to_string())),
            _ if trial.was_stopped() => Ok(None),
            _ => {
                let line = String::from_iter(line.trim().chars().take(SHOWN));
                return Err(format!(
                    "{NAME} printed `{}`, which is none of evaluate, solution, matrices and \
                     points; print anything else to stderr",
                    line.escape_debug()
                )
                .into());
            }
        };
        match answer {
            Ok(Some(answer)) => child.send((answer + "\n").into()),
            Ok(None) => {}
            Err(Refusal::Over) => child.close_input(),
            Err(cause) => return Err(format!("{NAME}'s `{request}` is invalid: {cause}").into()),
        }
    }
    Ok(())
}

/// A category may go by its name, unless that is a number.
fn numbers<'a>(trial: &Trial, words: impl Iterator<Item = &'a str>) -> Result<Vec<f64>, Refusal> {
    let number = |(index, word): (usize, &str)| {
        let named = || match &trial.shape {
            Judge::Function(function) => function.variables().get(index)?.named_value(word),
            Judge::Permutation(_) => None,
        };
        word.parse().ok().or_else(named).ok_or_else(|| {
            let word = String::from_iter(word.chars().take(SHOWN));
            Refusal::Invalid(format!("`{}` is not a number", word.escape_debug()))
        })
    };
    words.enumerate().map(number).collect()
}

/// As lists of rows, where JSON makes null of infinity.
fn matrices(trial: &Trial) -> Value {
    let rows = |matrix: &Vec<f64>| json!(Vec::from_iter(matrix.chunks(matrix.len().isqrt())));
    trial.matrices().iter().map(rows).collect()
}
