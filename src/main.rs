//! The `paco` command.

fn main() -> std::process::ExitCode {
    paco::command_line()
}
