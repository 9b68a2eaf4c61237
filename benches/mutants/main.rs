//! How many random one-operator mutants of each engine's Verilog `paco check` catches.
//!
//! `cargo bench --bench mutants -- [--count N] [--seed N] [--formal] [ENGINE...]`
//!
//! All mutants of an engine are compiled into one model, and a file chooses among them (mutant
//! schemata: Untch, Offutt and Harrold 1993). Each then goes through the command as users run it.
//! `--formal` also gives each mutant to `--against formal`, and `--formal-survivors` only those
//! that were not caught. One that it proves is harmless, and left out.

mod sites;

use std::error::Error;
use std::fs;
use std::path::Path;
use std::process::{Command, ExitCode, Output};

use rand::SeedableRng;
use rand::seq::SliceRandom;
use rand_xoshiro::Xoshiro256PlusPlus;
use sites::{SELECTOR, Site};

type Result<T> = std::result::Result<T, Box<dyn Error>>;

/// Each engine's name, its instance, and its options. Two lanes bring in the logic that they share.
#[rustfmt::skip]
const ENGINES: [(&str, &str, &str); 4] = [
    ("tsp", "tsp --size 20", "--lanes 2"),
    ("qap", "qap --size 8", "--lanes 2"),
    ("3-opt", "tsp --size 16", "--lanes 2 --set search=3-opt"),
    ("tabu", "qap --size 8", "--set search=tabu"),
];

/// The share of the mutants, without the harmless ones, that must be caught.
const BAR: f64 = 0.95;

struct Options {
    count: usize,
    seed: u64,
    /// Whether the proof is tried on the caught mutants, and on the others.
    proves: [bool; 2],
    engines: Vec<String>,
}

fn main() -> Result<ExitCode> {
    let mut options = Options {
        count: 200,
        seed: 1,
        proves: [false; 2],
        engines: Vec::new(),
    };
    let mut arguments = std::env::args().skip(1);
    while let Some(argument) = arguments.next() {
        let mut value = || arguments.next().ok_or("an option lacks its value");
        match argument.as_str() {
            "--bench" => {}
            "--count" => options.count = value()?.parse()?,
            "--seed" => options.seed = value()?.parse()?,
            "--formal" => options.proves = [true; 2],
            "--formal-survivors" => options.proves[1] = true,
            name if ENGINES.iter().any(|engine| engine.0 == name) => options.engines.push(argument),
            other => return Err(format!("{other} is no option and no engine").into()),
        }
    }
    let mut passes = true;
    for engine in ENGINES {
        if options.engines.is_empty() || options.engines.iter().any(|name| name == engine.0) {
            passes &= measure(engine, &options)?;
        }
    }
    Ok(ExitCode::from(u8::from(!passes)))
}

/// Runs a command. Status 1 is a finding, and any other failure an error.
fn paco(folder: &Path, arguments: &str) -> Result<Output> {
    let mut command = Command::new(env!("CARGO_BIN_EXE_paco"));
    let output = command
        .args(arguments.split(' '))
        .current_dir(folder)
        .output()?;
    match output.status.code() {
        Some(0 | 1) => Ok(output),
        _ => Err(format!(
            "paco {arguments}: {}",
            String::from_utf8_lossy(&output.stderr)
        )
        .into()),
    }
}

/// Prints an engine's survivors and its score, and says whether that meets the bar.
fn measure((name, instance, engine): (&str, &str, &str), options: &Options) -> Result<bool> {
    let folder = tempfile::tempdir()?;
    let folder = folder.path();
    let file = if instance.starts_with("tsp") {
        "a.tsp"
    } else {
        "a.dat"
    };
    paco(folder, &format!("generate {instance} --seed 1 -o {file}"))?;
    for copy in ["all", "one"] {
        paco(
            folder,
            &format!("verilog {file} {engine} --bus axi4-lite -o {copy}"),
        )?;
    }
    let mut files = Vec::new();
    for entry in folder.join("all").read_dir()? {
        let name = entry?.file_name().display().to_string();
        if name.ends_with(".v") {
            files.push((fs::read_to_string(folder.join("all").join(&name))?, name));
        }
    }
    files.sort_by(|a, b| a.1.cmp(&b.1));
    let mut mutants: Vec<(usize, Site)> = Vec::new();
    for (at, (text, _)) in files.iter().enumerate() {
        mutants.extend(sites::find(text).into_iter().map(|site| (at, site)));
    }
    let operators = mutants.len();
    mutants.shuffle(&mut Xoshiro256PlusPlus::seed_from_u64(options.seed));
    mutants.truncate(options.count);
    for (at, (text, name)) in files.iter().enumerate() {
        let own = (1..).zip(&mutants).filter(|(_, mutant)| mutant.0 == at);
        let own = Vec::from_iter(own.map(|(number, mutant)| (number, &mutant.1)));
        if !own.is_empty() {
            fs::write(folder.join("all").join(name), sites::schemata(text, &own))?;
        }
    }

    // The shortest run, so that the score is the exercises' own.
    let check = format!(
        "check {file} --against verilator --verilog all --seed 1 --iterations 1 --set ants=1"
    );
    let survives = |number: usize| -> Result<bool> {
        fs::write(folder.join("all").join(SELECTOR), format!("{number}\n"))?;
        Ok(paco(folder, &check)?.status.success())
    };
    if !survives(0)? {
        return Err(format!("{name}: the schemata differ with no mutant active").into());
    }
    let (mut caught, mut harmless, mut wrongly_proved) = (0, 0, 0);
    for (number, (at, site)) in (1..).zip(&mutants) {
        let ((text, source), has_survived) = (&files[*at], survives(number)?);
        let mut is_proved = false;
        if options.proves[usize::from(has_survived)] {
            let path = folder.join("one").join(source);
            fs::write(&path, site.mutant(text))?;
            is_proved = paco(folder, "check --against formal --verilog one")?
                .status
                .success();
            fs::write(&path, text)?;
        }
        caught += usize::from(!has_survived);
        harmless += usize::from(has_survived && is_proved);
        wrongly_proved += usize::from(!has_survived && is_proved);
        eprint!("{name}: {caught} of {number} caught\r");
        let fate = match (has_survived, is_proved) {
            (false, false) => continue,
            (false, true) => "CAUGHT BUT PROVED",
            (true, true) => "proved harmless",
            (true, false) => "survived",
        };
        println!("{name} {number} {fate}: {source}:{}", site.show(text));
    }
    let counted = mutants.len() - harmless;
    let share = caught as f64 / counted.max(1) as f64;
    println!(
        "{name}: caught {caught} of {counted} ({:.1}%), with {harmless} more proved harmless; \
         the Verilog has {operators} operators",
        100.0 * share
    );
    Ok(share >= BAR && wrongly_proved == 0)
}
