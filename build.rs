//! Gives this build of paco an identifier, so that a study never mixes the results of two.
//!
//! It is a hash of the sources and of how they are compiled. Only this package holds it, so a change
//! here rebuilds none of the others. A published package has no `crates`; its manifest pins them.

use std::hash::{DefaultHasher, Hash, Hasher};
use std::path::{Path, PathBuf};
use std::{env, fs, io};

const INPUTS: [&str; 6] = ["Cargo.toml", "Cargo.lock", "src", "sim", "fpga", "crates"];

fn main() -> io::Result<()> {
    let mut hasher = DefaultHasher::new();
    for name in ["TARGET", "OPT_LEVEL", "CARGO_ENCODED_RUSTFLAGS"] {
        env::var_os(name).hash(&mut hasher);
    }
    for path in INPUTS.map(Path::new).iter().filter(|path| path.exists()) {
        println!("cargo::rerun-if-changed={}", path.display());
        add(path, &mut hasher)?;
    }
    println!("cargo::rustc-env=PACO_BUILD={}", hasher.finish());
    widen_the_stack();
    Ok(())
}

/// Windows gives the main thread 1 MiB. This asks for the 8 MiB with which the tests run on Linux.
fn widen_the_stack() {
    const BYTES: u32 = 8 << 20;
    let is = |key, value| env::var(key).is_ok_and(|found| found == value);
    if is("CARGO_CFG_TARGET_ENV", "msvc") {
        println!("cargo::rustc-link-arg-bins=/STACK:{BYTES}");
    } else if is("CARGO_CFG_TARGET_OS", "windows") {
        println!("cargo::rustc-link-arg-bins=-Wl,--stack,{BYTES}");
    }
}

fn add(path: &Path, hasher: &mut DefaultHasher) -> io::Result<()> {
    path.hash(hasher);
    if !path.is_dir() {
        return fs::read(path).map(|bytes| bytes.hash(hasher));
    }
    let entries = fs::read_dir(path)?.map(|entry| Ok(entry?.path()));
    let mut paths: Vec<PathBuf> = entries.collect::<io::Result<_>>()?;
    // Editors keep locks and drafts in hidden files.
    paths.retain(|path| {
        !path
            .file_name()
            .is_some_and(|name| name.as_encoded_bytes().starts_with(b"."))
    });
    paths.sort();
    paths.iter().try_for_each(|path| add(path, hasher))
}
