//! Writes a netlist as portable Verilog-2005, one module a file, in three steps: a tree of
//! scalar terms, names for the terms that need a wire, and the text.
//!
//! ```
//! # use paco_rtl as paco;
//! use paco::rtl::{Builder, verilog};
//!
//! let m = Builder::new("invert", "Inverts a byte.");
//! m.output("byte", !m.input("byte", 8));
//! let files = verilog::print(&m.finish()?, "demo")?;
//! assert_eq!(files[0].name, "demo_invert.v");
//! assert!(files[0].text.contains("assign byte_o = ~byte_i;"));
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```

mod delay;
mod expression;
mod file;
mod layout;
mod lower;
mod naming;
mod printing;
mod term;
mod tree;
mod unused;

use std::sync::Arc;

use super::{Module, is_identifier};
pub use file::{module_name, with_directives};

/// The longest prefix: file names stay far below every file system's limit, and Verilator
/// replaces names of more than 127 characters by hashes.
const MAX_PREFIX: usize = 64;

/// The Verilog of one module.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct File {
    /// `{prefix}_{module}.v`.
    pub name: String,
    /// Its contents.
    pub text: String,
}

/// A prefix that does not give legal module names.
#[derive(Debug, Clone, PartialEq, Eq, thiserror::Error)]
#[error(
    "the prefix {0:?} does not give legal Verilog names: it must start with a letter, hold at most \
     {MAX_PREFIX} letters, digits and single underscores between them, and make no keyword"
)]
pub struct BadPrefix(pub String);

/// The files of `top` and of each module below it, every module after those that it uses.
pub fn print(top: &Arc<Module>, prefix: &str) -> Result<Vec<File>, BadPrefix> {
    let file = |module: &Arc<Module>| {
        let name = module_name(module, prefix);
        if prefix.len() > MAX_PREFIX || !is_identifier(&name) {
            return Err(BadPrefix(prefix.into()));
        }
        let tree = tree::Tree::of(module);
        let names = naming::Names::of(module, &tree, &name);
        Ok(File {
            name: format!("{name}.v"),
            text: printing::print(module, &tree, &names, prefix),
        })
    };
    top.hierarchy().iter().map(file).collect()
}
