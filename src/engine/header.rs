//! The first lines of each Verilog file that paco writes.

use paco_rtl::rtl::verilog::File;

/// Heads the Verilog among `files` with the licence, and with `origin` as a comment.
pub(crate) fn add_headers(files: &mut [File], origin: &str) {
    let licence = concat!("SPDX-License-Identifier: ", env!("CARGO_PKG_LICENSE"));
    let lines = [licence].into_iter().chain(origin.lines());
    let header: String = lines.map(|line| format!("// {line}\n")).collect();
    for file in files.iter_mut().filter(|file| file.name.ends_with(".v")) {
        file.text = format!("{header}//\n{}", file.text);
    }
}
