//! What `cargo package` puts into the crate.

use std::collections::HashSet;
use std::fs;
use std::path::{Path, PathBuf};
use std::process::Command;

/// The most that crates.io takes. That is after compression, so this errs on the safe side.
const MAX_BYTES: u64 = 10_000_000;

#[test]
fn each_crate_holds_every_embedded_file_and_is_small_enough_to_publish() {
    let embedded = [".", "crates/paco-opt", "crates/paco-rtl"].map(check_package);
    assert!(embedded.iter().sum::<usize>() > 10, "{embedded:?}");
}

/// Checks the package in `folder`, and counts the files that its code embeds.
fn check_package(folder: &str) -> usize {
    let name = folder.strip_prefix("crates/").unwrap_or("paco-hw");
    let listing = Command::new(env!("CARGO"))
        .args([
            "package",
            "-p",
            name,
            "--list",
            "--allow-dirty",
            "--offline",
        ])
        .output()
        .unwrap();
    assert!(listing.status.success(), "{listing:?}");
    let listing = String::from_utf8(listing.stdout).unwrap();
    // Cargo also lists files that it would generate.
    let files = listing.lines().map(|file| Path::new(folder).join(file));
    let files: HashSet<PathBuf> = files.flat_map(fs::canonicalize).collect();
    assert!(files.iter().any(|file| file.ends_with("src/lib.rs")));

    let mut embedded = 0;
    for source in files.iter().filter(|file| is_rust(file)) {
        let text = fs::read_to_string(source).unwrap();
        for rest in text.split(concat!("include_str", "!(")).skip(1) {
            let name = rest.split('"').nth(1).unwrap();
            // A name that a macro puts together may be that of any file in its folder.
            let path = match source.with_file_name(name) {
                path if path.exists() || !rest.starts_with("concat") => path,
                _ => source.with_file_name(""),
            };
            for file in files_within(&path.canonicalize().unwrap()) {
                assert!(files.contains(&file), "the crate lacks {}", file.display());
                embedded += 1;
            }
        }
    }

    let bytes = files.iter().map(|file| file.metadata().unwrap().len());
    assert!(bytes.sum::<u64>() < MAX_BYTES);
    embedded
}

fn files_within(path: &Path) -> Vec<PathBuf> {
    match path.read_dir() {
        Ok(entries) => entries
            .flat_map(|entry| files_within(&entry.unwrap().path()))
            .collect(),
        Err(_) => vec![path.into()],
    }
}

fn is_rust(file: &Path) -> bool {
    file.extension().is_some_and(|extension| extension == "rs")
}
