//! Population-based ant colony optimisation (P-ACO), in hardware and on the CPU.
//!
//! # Solve a tour
//!
//! ```no_run
//! use paco::job::solve::{Instance, Settings};
//!
//! let problem = paco::format::read_problem("berlin52.tsp")?;
//! let solved = Instance::new(problem).solve(&Settings::new(1))?;
//! println!("{} {:?}", solved.best.score.cost, solved.best.solution);
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```
//!
//! # Minimise a function
//!
//! ```no_run
//! use paco::job::solve::{FunctionTask, Settings};
//! use paco::problem::function::{Function, Variable};
//!
//! let bowl = Function::minimize(Variable::many(2, -5.0, 5.0), |x| x[0].hypot(x[1] - 1.0))?;
//! println!("{:?}", FunctionTask::new(bowl).solve(&Settings::new(1))?.best);
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```
//!
//! # Run any kind of problem
//!
//! A [`job::Task`] is a run as data. Every kind gives the same [`job::Report`].
//!
//! ```no_run
//! use paco::{format::Input, job::Task, job::solve::Settings};
//!
//! let task = Task::from_input(Input::read("design.toml")?, Settings::new(1))?;
//! let report = task.run(&mut |_| std::ops::ControlFlow::Continue(()))?;
//! println!("{:?}", report.solution());
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```
//!
//! # Simulate the engine, check it and export its Verilog
//!
//! ```no_run
//! use paco::job::hardware::{Against, Backend, Export, Job};
//! use paco::{problem::Tsp, run::Budget};
//!
//! let observer = &mut |_: &_| std::ops::ControlFlow::Continue(());
//! let job = Job { budget: Budget::iterations(100), ..Job::new(Tsp::example().into(), 1) };
//! let solved = job.run(Backend::Simulator, observer)?;
//! println!("{:?}", job.check(Against::Reference, observer)?.finding);
//! Export::new(&solved.build, "paco")?.write("rtl".as_ref())?;
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```
//!
//! # Run a study
//!
//! ```no_run
//! use paco::study::{Effort, Folder, RunOptions, StudyPlan};
//!
//! let folder = Folder::new("out");
//! let plan = StudyPlan::read("plan.toml", None, Effort::default())?;
//! folder.run(&plan, &RunOptions::default(), &|_| {})?;
//! folder.report()?;
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```
//!
//! # Other jobs
//!
//! | to | see |
//! | --- | --- |
//! | Drive an engine on a board | [`host`] |
//! | Assemble a colony from parts | [`search`] |
//! | Compare fronts or samples | [`measure`] |
//! | Describe hardware of your own | [`rtl`] |

// Parts of co-simulation, of the link's hardware and of the FPGA flow serve only the command.
#![cfg_attr(not(feature = "cli"), allow(dead_code))]

#[macro_use]
mod debug;

mod api;
#[cfg(feature = "sim")]
pub mod check;
#[cfg(feature = "cli")]
mod cli;
pub mod cosim;
pub mod engine;
#[cfg(feature = "sim")]
mod formal;
#[cfg(feature = "sim")]
#[cfg_attr(not(feature = "cli"), allow(unused_imports))]
mod fpga;
pub mod host;
pub mod job;
pub mod protocol;
pub mod rule;
#[cfg(feature = "sim")]
pub mod sim;
#[cfg(feature = "sim")]
pub mod study;
#[cfg(all(test, feature = "sim"))]
mod tests;

pub use api::{format, local, measure, problem, rtl, run, search};
#[cfg(feature = "cli")]
pub use cli::command_line;
#[cfg(feature = "cli")]
#[doc(hidden)]
pub use cli::{Answer, Caller, command_line_from};
