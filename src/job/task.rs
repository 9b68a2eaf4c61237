//! A run as data, and the one way to run it.

use serde::{Deserialize, Serialize};

#[cfg(feature = "sim")]
use super::hardware::{Backend, Job};
use paco_opt::format::Input;
use paco_opt::job::solve::{
    AllocationTask, AntennaTask, FunctionTask, Instance, Listing, Outline, Report, Settings, Solve,
    ToursTask,
};
use paco_opt::problem::function;
use paco_opt::run::Observer;
use paco_opt::search;

/// Declares [`Task`] with a variant for each kind of problem, and all that depends on the variant.
macro_rules! tasks {
    ($($variant:ident($problem:ty, $kind:literal),)*) => {
        /// A run, with all that decides its result.
        ///
        /// It can be serialised unless a closure computes its function. A task whose function is
        /// an outside program holds a shell command, so trust a stored one as you would a script.
        ///
        /// ```
        /// use std::ops::ControlFlow;
        /// use paco::job::Task;
        /// use paco::job::solve::{Instance, Settings};
        /// use paco::{problem::Tsp, run::Budget};
        ///
        /// let settings = Settings { budget: Budget::iterations(20), ..Settings::new(1) };
        /// let task = Task::Permutation { problem: Instance::new(Tsp::example()), settings };
        /// let copy: Task = serde_json::from_str(&serde_json::to_string(&task)?)?;
        /// let report = copy.run(&mut |_| ControlFlow::Continue(()))?;
        /// assert_eq!(report.solution().len(), 64);
        /// # Ok::<(), Box<dyn std::error::Error>>(())
        /// ```
        #[derive(Clone, Debug, Serialize, Deserialize)]
        #[serde(rename_all = "snake_case", deny_unknown_fields)]
        #[non_exhaustive]
        #[allow(clippy::large_enum_variant, reason = "a program holds few tasks")]
        pub enum Task {
            $(
                #[doc = concat!("A run of the CPU path, for ", $kind, ".")]
                $variant {
                    /// What to solve.
                    problem: $problem,
                    /// How to search.
                    settings: Settings,
                },
            )*
            /// A run of the engine.
            #[cfg(feature = "sim")]
            Engine {
                /// The problem, the engine and the budget.
                job: Job,
                /// What makes the iterations.
                backend: Backend,
            },
        }

        impl Task {
            /// Runs until the budget ends, or the observer breaks.
            pub fn run(&self, observer: Observer) -> Result<Report, TaskError> {
                Ok(match self {
                    $(Self::$variant { problem, settings } => problem.report(settings, observer)?,)*
                    #[cfg(feature = "sim")]
                    Self::Engine { job, backend } => {
                        job.report(job.run(*backend, observer)?, backend.name())
                    }
                })
            }

            /// The problem's name, objectives and size.
            pub fn outline(&self) -> Outline {
                match self {
                    $(Self::$variant { problem, settings } => problem.outline(settings),)*
                    #[cfg(feature = "sim")]
                    Self::Engine { job, .. } => {
                        Instance::new(job.problem.clone()).outline(&Settings::new(job.seed))
                    }
                }
            }

            /// The kind of problem in words, such as "antennas".
            pub fn kind(&self) -> &'static str {
                match self {
                    $(Self::$variant { .. } => $kind,)*
                    #[cfg(feature = "sim")]
                    Self::Engine { .. } => "the engine",
                }
            }

            /// The settings of a run of the CPU path. A job of the engine has its own.
            pub fn settings_mut(&mut self) -> Option<&mut Settings> {
                match self {
                    $(Self::$variant { settings, .. } => Some(settings),)*
                    #[cfg(feature = "sim")]
                    Self::Engine { .. } => None,
                }
            }

            /// The algorithms of each kind of problem, for `paco list`.
            pub(super) fn listings() -> Vec<Listing> {
                vec![$(<$problem>::algorithms()),*]
            }
        }
    };
}

// Each line is a variant, its problem, which implements `Solve`, and its kind in words.
tasks! {
    Permutation(Instance, "tours and assignments"),
    Function(FunctionTask, "functions"),
    Tours(ToursTask, "fronts of tours"),
    Allocation(AllocationTask, "allocations"),
    Antenna(AntennaTask, "antennas"),
}

/// Why a task could not be made or run.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
pub enum TaskError {
    /// A file's formulas do not make a function.
    #[error(transparent)]
    Function(#[from] function::Error),
    /// The CPU path failed.
    #[error(transparent)]
    Search(#[from] search::Error),
    /// The engine failed.
    #[error(transparent)]
    Engine(#[from] crate::host::Error),
}

impl Task {
    /// The task of solving what a file holds on the CPU.
    pub fn from_input(input: Input, settings: Settings) -> Result<Self, TaskError> {
        Ok(match input {
            Input::Permutation(problem) => Self::Permutation {
                problem: Instance::new(problem),
                settings,
            },
            Input::Function(file) => Self::Function {
                problem: FunctionTask::new(file.function()?),
                settings,
            },
            Input::Allocation(network) => Self::Allocation {
                problem: AllocationTask::new(*network),
                settings,
            },
            Input::Antenna(session) => Self::Antenna {
                problem: AntennaTask { session },
                settings,
            },
        })
    }
}
