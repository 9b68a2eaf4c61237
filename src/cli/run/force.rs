//! `--force`.

use std::path::Path;

use anyhow::bail;
use paco_opt::format::Output;

/// The `--force` option, for a command to flatten into its arguments.
#[derive(clap::Args, Clone, Copy)]
pub struct Force {
    /// Let an output replace a file that is not an earlier output of its kind
    #[arg(long)]
    force: bool,
}

impl Force {
    /// Fails if an output of this `kind` may not replace what is at `path`.
    pub fn allows(self, path: &Path, kind: Output) -> anyhow::Result<()> {
        match kind.check_replaces(path) {
            Err(error) if !self.force => bail!("{error}; choose another name, or give --force"),
            _ => Ok(()),
        }
    }
}
