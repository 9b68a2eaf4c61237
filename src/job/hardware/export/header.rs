//! The C header of a core on a memory bus.

use crate::protocol::listing::{self, Constant};
use crate::protocol::registers::MAGIC_VALUE;
use crate::rule::Build;
use paco_rtl::rtl::verilog::File;

/// The register map in C, with what a program must know of this build.
pub(super) fn header(build: &Build, prefix: &str) -> File {
    let constants = [
        ("MAGIC_VALUE", MAGIC_VALUE, "What MAGIC holds."),
        (
            "BUILD_ID_VALUE",
            build.identifier(),
            "What BUILD_ID holds in this build.",
        ),
        ("MAX_SIZE", build.size, "The largest SIZE."),
        (
            "SOLUTIONS_TABLE",
            build.population().number,
            "The TABLE that holds the solution of each place.",
        ),
        (
            "ROWS_PER_PLACE",
            1 << build.item_bits(),
            "A solution starts at TABLE_ROW = place * ROWS_PER_PLACE.",
        ),
        (
            "BEST_PLACE",
            build.places() - 1,
            "The place of the best solution.",
        ),
    ];
    let constants = constants.map(|(name, value, meaning)| Constant {
        name,
        value,
        meaning,
    });
    File {
        name: format!("{prefix}.h"),
        text: listing::c_header(prefix, &constants),
    }
}
