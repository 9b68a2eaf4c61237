//! The C driver of a core on a memory bus: what all engines share, and the loader for this one.

use crate::rule::{Architecture, Build};
use paco_rtl::rtl::verilog::File;

macro_rules! sources {
    ($name:literal) => {
        [
            include_str!(concat!($name, ".h")),
            include_str!(concat!($name, ".c")),
        ]
    };
}

/// `{prefix}_driver.h` and `{prefix}_driver.c`.
pub(super) fn files(build: &Build, prefix: &str) -> [File; 2] {
    let [header, code] = sources!("common");
    let [declarations, loader] = match build.architecture() {
        Architecture::Qap | Architecture::Tabu => sources!("assignment"),
        Architecture::ThreeOpt => sources!("points"),
        Architecture::Tsp => sources!("tables"),
    };
    let licence = concat!(
        "/* SPDX-License-Identifier: ",
        env!("CARGO_PKG_LICENSE"),
        " */"
    );
    // In this order, no replacement finds anything in what an earlier one has written.
    let file = |extension: &str, text: String| File {
        name: format!("{prefix}_driver.{extension}"),
        text: format!("{licence}\n\n{text}")
            .replace("PACO_", &format!("{}_", prefix.to_uppercase()))
            .replace("paco_", &format!("{prefix}_"))
            .replace("paco.h", &format!("{prefix}.h")),
    };
    [
        file("h", header.replace("@LOAD@", declarations.trim_end())),
        file("c", format!("{code}\n{loader}")),
    ]
}
