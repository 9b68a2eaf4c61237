//! The command that writes an engine's Verilog again, for the head of each file.

use super::Bus;
use crate::job::hardware::EngineChoice;
use crate::rule::{Build, Settings};

/// The `paco verilog` command for exactly `build`, with no setting that it does not need.
pub(super) fn command(build: &Build, prefix: &str, bus: Bus) -> String {
    let gives = |set: &[(String, String)]| {
        let choice = EngineChoice {
            problem: Some(build.problem),
            max_size: Some(build.size),
            built: None,
            set: set.into(),
        };
        choice.build(None)
    };
    let named = Settings::of(build).named().into_iter();
    let mut set: Vec<_> = named
        .map(|(name, value)| (name, value.to_string().replace('"', "")))
        .collect();
    for i in (0..set.len()).rev() {
        let setting = set.remove(i);
        if gives(&set).as_ref() != Ok(build) {
            set.insert(i, setting);
        }
    }
    let problem = format!("{:?}", build.problem).to_lowercase();
    let mut words = vec![format!(
        "paco verilog --problem {problem} --max-size {}",
        build.size
    )];
    words.extend(
        set.iter()
            .map(|(name, value)| format!("--set {name}={value}")),
    );
    // The printer has refused any prefix that is not an identifier.
    words.extend((prefix != "paco").then(|| format!("--prefix {prefix}")));
    words.extend((bus != Bus::Native).then(|| format!("--bus {}", bus.name())));
    if let Bus::Uart(uart) = bus {
        words.push(format!(
            "--clock {} --baud {}",
            uart.clock_mhz(),
            uart.baud()
        ));
    }
    words.join(" ")
}
