//! Proves a folder of edited Verilog equal to the generated one, module by module. Yosys reads both
//! and decides what is not equal by its structure. `docs/formal.md` says what a proof covers.

mod circuit;
mod folder;
mod logic;
mod lowering;
mod matching;
mod miter;
mod rtlil;
mod screening;
mod solver;

use std::collections::BTreeSet;
use std::path::{Path, PathBuf};
use std::{fmt, fs, io, thread};

use serde::Serialize;

pub(crate) use folder::Folder;
use paco_opt::process;
use paco_opt::run::temporary::Temporary;
use paco_rtl::rtl::verilog::File;
use rtlil::{Design, Module};
pub(crate) use solver::read_command;

/// Lowering recurses along the longest combinational path, which an edit may make of any length.
const STACK_BYTES: usize = 256 << 20;

/// Why no proof could be tried.
#[derive(Debug, thiserror::Error)]
pub(crate) enum Error {
    #[error(transparent)]
    Tool(#[from] process::Error),
    #[error("{}: {cause}", path.display())]
    File { path: PathBuf, cause: io::Error },
    #[error("cannot use the Verilog in {}: {cause}", folder.display())]
    Refused { folder: PathBuf, cause: String },
    #[error("this version of Yosys wrote a netlist that paco cannot read, at: {0}")]
    Netlist(String),
}

impl Error {
    fn file(path: impl Into<PathBuf>) -> impl FnOnce(io::Error) -> Self {
        let path = path.into();
        |cause| Self::File { path, cause }
    }
}

/// What came of an attempt to prove a folder equal to the generated Verilog.
#[derive(Debug, Clone, Default, Serialize)]
pub struct Proof {
    /// The module whose ports the proof is about.
    pub top: String,
    /// The modules that were compared.
    pub modules: usize,
    /// The outputs, registers, write ports and instances' inputs that were compared.
    pub signals: usize,
    /// Those of them that needed the solver.
    pub solved: usize,
    /// The files that differ from the generated ones, or are new.
    pub edited: Vec<String>,
    /// What else the folder holds, which is not the design's Verilog.
    pub passed_over: Vec<String>,
    /// What could not be proved. The folder is equal if there is nothing.
    pub unproved: Vec<Doubt>,
}

/// Something that could not be proved equal. It need not be a fault: the proof also asks about
/// states that no run reaches.
#[derive(Debug, Clone, PartialEq, Eq, PartialOrd, Ord, Serialize)]
pub struct Doubt {
    /// The module; empty if the doubt is about a file's text.
    pub module: String,
    /// The signal, or the construct; empty if the doubt is about the whole module.
    pub signal: String,
    /// The file and the line of its declaration.
    pub place: Option<String>,
    /// Why it is not proved, as the rest of a sentence about it.
    pub cause: String,
}

impl Doubt {
    fn new(module: &str, signal: &str, place: Option<(&str, u32)>, cause: &str) -> Self {
        Self {
            module: plain(module).into(),
            signal: signal.into(),
            place: place.map(|(file, line)| format!("{file}:{line}")),
            cause: cause.into(),
        }
    }
}

impl fmt::Display for Doubt {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        let name = format!("{}.{}", self.module, self.signal);
        out.write_str(name.trim_matches('.'))?;
        if let Some(place) = &self.place {
            write!(out, " ({place})")?;
        }
        write!(out, " {}", self.cause)
    }
}

/// A name of Yosys's as the Verilog has it.
fn plain(name: &str) -> &str {
    name.trim_start_matches('\\')
}

/// Tries to prove that `folder` has the module `top` of the `generated` files.
pub(crate) fn prove(generated: &[File], top: &str, folder: &Folder) -> Result<Proof, Error> {
    let mut proof = Proof {
        top: top.into(),
        passed_over: folder.passed_over.clone(),
        ..Proof::default()
    };
    for (name, source) in &folder.sources {
        if (generated.iter()).any(|file| file.name == *name && file.text == source.text) {
            continue;
        }
        proof.edited.push(name.clone());
        for (hazard, line) in &source.screening.hazards {
            let cause = "may mean one thing to Yosys and another to a simulator";
            (proof.unproved).push(Doubt::new("", hazard, Some((name, *line)), cause));
        }
    }
    let scratch = Temporary::scratch().map_err(Error::file(std::env::temp_dir()))?;
    let (designs, log) = match elaborate(scratch.path(), generated, top, folder) {
        // What Yosys cannot read has most likely been named already.
        Err(Error::Refused { .. }) if !proof.unproved.is_empty() => return Ok(proof),
        other => other?,
    };
    for (name, file, line) in folder.modules() {
        let is_derived = log.contains(&format!("pre-parsed AST for module `\\{name}'"));
        if !is_derived && log.contains(&format!("Removing unused module `\\{name}'")) {
            let cause = format!("is not used by {top}, so nothing is known of it");
            (proof.unproved).push(Doubt::new(name, "", Some((file, line)), &cause));
        }
    }
    let compare = || compare(scratch.path(), &designs, &mut proof);
    thread::scope(|scope| {
        let builder = thread::Builder::new().stack_size(STACK_BYTES);
        let thread = builder.spawn_scoped(scope, compare);
        joined(thread.map_err(Error::file(&folder.path))?)
    })?;
    proof.unproved.sort();
    proof.unproved.dedup();
    Ok(proof)
}

fn joined<T>(thread: thread::ScopedJoinHandle<T>) -> T {
    (thread.join()).unwrap_or_else(|panic| std::panic::resume_unwind(panic))
}

/// The generated design and the edited one, and Yosys's log of reading the latter.
fn elaborate(
    scratch: &Path,
    generated: &[File],
    top: &str,
    folder: &Folder,
) -> Result<([Design; 2], String), Error> {
    let [ours, theirs] = ["generated", "edited"].map(|name| scratch.join(name));
    folder.copy(&theirs)?;
    fs::create_dir(&ours).map_err(Error::file(&ours))?;
    let (mut files, mut modules) = (Vec::new(), Vec::new());
    for file in generated {
        if let Some(module) = file.name.strip_suffix(".v") {
            fs::write(ours.join(&file.name), &file.text).map_err(Error::file(&ours))?;
            files.push(file.name.as_str());
            modules.push(module);
        }
    }
    thread::scope(|scope| {
        let original = scope.spawn(|| solver::elaborate(&ours, &files, top, &modules));
        let edited = solver::elaborate(&theirs, &folder.files(), top, &modules);
        let (original, _) = joined(original)?;
        match edited {
            Ok((edited, log)) => Ok(([original, edited], log)),
            Err(Error::Tool(cause @ process::Error::Failed { .. })) => Err(folder.refusal(cause)),
            Err(error) => Err(error),
        }
    })
}

fn compare(scratch: &Path, designs: &[Design; 2], proof: &mut Proof) -> Result<(), Error> {
    let top = format!("\\{}", proof.top);
    let [Some(old), Some(new)] = designs.each_ref().map(|design| design.get(&top)) else {
        return Err(Error::Netlist(format!("module {top}")));
    };
    proof.unproved.extend(other_ports(&top, old, new));
    let circuits = circuit::analyse(designs, &top);
    let (mut work, mut seen) = (vec![[top.as_str(); 2]], BTreeSet::new());
    let mut open = Vec::new();
    while let Some(modules) = work.pop() {
        if seen.insert(modules) {
            let comparison = miter::compare(circuits.each_ref(), modules);
            proof.signals += comparison.signals;
            proof.unproved.extend(comparison.doubts);
            open.extend(comparison.claims);
            work.extend(comparison.children);
        }
    }
    let (claims, doubts): (Vec<_>, Vec<_>) = open.into_iter().unzip();
    (proof.modules, proof.solved) = (seen.len(), claims.len());
    for (cause, doubt) in solver::decide(scratch, &claims)?.into_iter().zip(doubts) {
        (proof.unproved).extend(cause.map(|cause| Doubt { cause, ..doubt }));
    }
    Ok(())
}

/// The top's ports that are not the same on both sides, or that only one side drives or reads.
fn other_ports(top: &str, old: &Module, new: &Module) -> Vec<Doubt> {
    let shape = |module: &Module, name: &str| {
        let wire = module.wire(name)?;
        Some((wire.direction?, wire.nets.len()))
    };
    let wires = old.wires.iter().chain(&new.wires);
    let others = wires.filter(|wire| shape(old, &wire.name) != shape(new, &wire.name));
    let cause = "is not the same port on both sides";
    Vec::from_iter(others.map(|wire| Doubt::new(top, plain(&wire.name), None, cause)))
}
