//! What `cargo package` puts into the crate.

use std::collections::HashSet;
use std::fs;
use std::path::{Path, PathBuf};
use std::process::Command;

/// The most that crates.io takes. That is after compression, so this errs on the safe side.
const MAX_BYTES: u64 = 10_000_000;

#[test]
fn the_crate_holds_every_embedded_file_and_is_small_enough_to_publish() {
    let listing = Command::new(env!("CARGO"))
        .args(["package", "--list", "--allow-dirty", "--offline"])
        .output()
        .unwrap();
    assert!(listing.status.success(), "{listing:?}");
    let listing = String::from_utf8(listing.stdout).unwrap();
    // Cargo also lists files that it would generate.
    let files: HashSet<PathBuf> = listing.lines().flat_map(fs::canonicalize).collect();

    let mut embedded = 0;
    for source in files.iter().filter(|file| is_rust(file)) {
        let text = fs::read_to_string(source).unwrap();
        for rest in text.split(concat!("include_str", "!(")).skip(1) {
            let name = rest.split('"').nth(1).unwrap();
            let file = source.with_file_name(name).canonicalize().unwrap();
            assert!(files.contains(&file), "the crate lacks {}", file.display());
            embedded += 1;
        }
    }
    assert!(embedded > 10, "{embedded}");

    let bytes = files.iter().map(|file| file.metadata().unwrap().len());
    assert!(bytes.sum::<u64>() < MAX_BYTES);
}

fn is_rust(file: &Path) -> bool {
    file.extension().is_some_and(|extension| extension == "rs")
}
