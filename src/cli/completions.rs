//! `paco completions`.

use std::process::ExitCode;

use clap_complete::Shell;

/// Print a script that completes paco's commands and options in a shell
#[derive(clap::Args)]
#[command(after_help = "Examples:
  paco completions bash > ~/.local/share/bash-completion/completions/paco
  paco completions fish > ~/.config/fish/completions/paco.fish")]
pub struct Arguments {
    /// The shell
    shell: Shell,
}

pub fn run(arguments: &Arguments, mut command: clap::Command) -> anyhow::Result<ExitCode> {
    let mut script = Vec::new();
    clap_complete::generate(arguments.shell, &mut command, "paco", &mut script);
    super::print::text(String::from_utf8(script)?)?;
    Ok(ExitCode::SUCCESS)
}
