//! Every command line that the help shows is one that paco accepts.

use clap::{CommandFactory, Parser};

use super::Arguments;

/// Parses each line of `text` that calls paco, and gives their number.
fn accepted(place: &str, text: &str) -> usize {
    let text = text.replace("\\\n", " ");
    let calls = text
        .lines()
        .map(|line| line.trim().trim_start_matches("$ "));
    let calls = calls.filter(|line| line.starts_with("paco "));
    let parse = |line: &str| {
        let words = shlex::split(line).unwrap_or_else(|| panic!("{place}: {line}"));
        let words = words
            .iter()
            .take_while(|word| !["|", ">", "&", "<", "&&"].contains(&word.as_str()));
        if let Err(error) = Arguments::try_parse_from(words) {
            assert!(!error.use_stderr(), "{place}: {line}\n{error}");
        }
    };
    calls.map(parse).count()
}

#[test]
fn each_command_has_an_example() {
    let mut commands = vec![Arguments::command()];
    while let Some(command) = commands.pop() {
        let examples = command.get_after_help().map(ToString::to_string);
        let count = accepted(command.get_name(), &examples.unwrap_or_default());
        if count == 0 {
            commands.extend(command.get_subcommands().cloned());
        }
        assert!(
            count > 0 || command.has_subcommands(),
            "{} has none",
            command.get_name()
        );
    }
}
