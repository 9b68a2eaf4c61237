//! Builds a harness with Verilator and a C++ compiler.
//!
//! The compiler is called directly: Verilator's makefiles refuse folders with spaces in their
//! names, and compile its run-time library, which takes longer than most designs, every time.

use std::env::consts::EXE_SUFFIX;
use std::path::{Path, PathBuf};
use std::process::Command;

use super::sources::{Sources, files};
use super::wiring::Wiring;
use super::{Error, Sharing, cache::Cache};
use paco_opt::process;

const WRAPPER: &str = include_str!("../../sim/verilator.sv");
const MAIN: &str = include_str!("../../sim/verilator.cpp");
const LIBRARY: &str = "#include \"verilated.cpp\"\n#include \"verilated_threads.cpp\"\n";

const REMEDY: &str = "install Verilator 5, as in `apt install verilator` or \
    `brew install verilator`";
const COMPILER_REMEDY: &str = "Verilator needs a C++ compiler: install one, as in \
    `apt install g++`, or name it in CXX";

/// Of two modules with one name Verilator would quietly run the first, so that is an error.
const VERILATOR_FLAGS: &str = "--cc --top-module Harness --prefix Vharness -O3 --no-timing \
    --x-assign 0 --x-initial 0 -Wno-fatal -Wno-lint -Wno-style -Werror-MODDUP";
const COMPILER_FLAGS: &str = "-std=c++17 -O1 -w -pthread";

/// `verilator` is a Perl script around `verilator_bin`, and Windows cannot start a script.
pub(super) fn translator() -> Result<PathBuf, process::Error> {
    let name = match cfg!(windows) {
        true => "verilator_bin",
        false => "verilator",
    };
    process::find(name, REMEDY)
}

/// The C++ compiler.
pub(super) fn compiler() -> Result<PathBuf, process::Error> {
    let name = std::env::var("CXX").unwrap_or_else(|_| "c++".into());
    process::find(&name, COMPILER_REMEDY)
}

pub(super) fn preprocess(sources: &Sources) -> Result<String, Error> {
    sources.compile(Command::new(translator()?).args(["-E", "-P"]))
}

/// The command that runs the harness. `design` is the preprocessed text of `sources`.
pub(super) fn build(
    sources: &Sources,
    design: &str,
    wiring: &Wiring,
    sharing: &Sharing,
) -> Result<Command, Error> {
    let verilator = translator()?;
    let compiler = compiler()?;
    let ask =
        |program: &Path, question: &[&str]| process::run(Command::new(program).args(question));
    let versions = [
        ask(&verilator, &["--version"])?,
        ask(&compiler, &["--version"])?,
    ];
    let harness = wiring.fill(WRAPPER);
    let wrapper = sources.write("harness.sv", &harness)?;

    let cache = Cache::open(sources.scratch());
    let tools = (&versions, COMPILER_FLAGS, LIBRARY);
    let rules = sharing.configuration();
    let key = (
        tools,
        VERILATOR_FLAGS,
        sharing.flags(),
        &rules,
        MAIN,
        &harness,
        design,
    );
    let program = cache.get(&format!("harness{EXE_SUFFIX}"), key, |program| {
        let root = ask(&verilator, &["--getenv", "VERILATOR_ROOT"])?;
        let include = Path::new(root.lines().last().unwrap_or_default()).join("include");
        let compile = |source: PathBuf, output: &Path, last: &Path| {
            let mut command = Command::new(&compiler);
            command.args(COMPILER_FLAGS.split(' '));
            command
                .arg("-I")
                .arg(&include)
                .arg("-I")
                .arg(include.join("vltstd"));
            process::run(command.arg(source).arg(last).arg("-o").arg(output))?;
            Ok(())
        };
        let mut translate = Command::new(&verilator);
        translate.args(VERILATOR_FLAGS.split_whitespace());
        translate.args(sharing.flags());
        translate.arg(sources.write(Sharing::FILE, &rules)?);
        sources.compile(translate.arg("--Mdir").arg(sources.scratch()).arg(&wrapper))?;
        let model = files(sources.scratch(), &["cpp"])?.into_iter();
        let model = model.map(|file| format!("#include \"{}\"\n", file.display()));
        let whole = sources.write("harness.cpp", &(model.collect::<String>() + MAIN))?;
        let library = cache.get("library", tools, |object| {
            compile(
                sources.write("library.cpp", LIBRARY)?,
                object,
                "-c".as_ref(),
            )
        })?;
        compile(whole, program, &library)
    })?;
    Ok(Command::new(program))
}
