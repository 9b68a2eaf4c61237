//! A plan's commands, which compute a function or are an algorithm.

use paco_opt::process::Shell;

use super::Context;
use crate::study::fingerprint::Fingerprint;

impl Context<'_> {
    /// A line for the shell that runs `command` in the plan's folder. Each of its words that names
    /// a file there joins the fingerprint, unless output goes there, and so does its program.
    pub(super) fn command(
        &self,
        command: &str,
        fingerprint: &mut Fingerprint,
    ) -> Result<String, Box<dyn std::error::Error>> {
        let folder = self.folder;
        let words = Shell::SYSTEM
            .words(command)
            .ok_or("the command has an open quote")?;
        let program = which::which(words.first().ok_or("the command is empty")?).ok();
        let is_path = |word: &&String| {
            ["/", "./", "../"]
                .iter()
                .any(|start| word.starts_with(start))
        };
        if let Some(word) = words.first().filter(is_path).filter(|word| {
            !word.contains(['$', '*', ';', '<', '>', '|', '&']) && !folder.join(word).is_file()
        }) {
            return Err(format!("there is no program `{}`", word.escape_debug()).into());
        }
        let is_read = |&at: &usize| at == 0 || !words[at - 1].ends_with('>');
        let files = (0..words.len())
            .filter(is_read)
            .map(|at| folder.join(&words[at]))
            .chain(program);
        for path in files.filter(|path| path.is_file()) {
            fingerprint.lasting_path(&path)?;
        }
        let whole = std::path::absolute(folder)?;
        let place = whole.to_str().ok_or("the plan's path is not UTF-8")?;
        let line = Shell::SYSTEM.within(place, command);
        Ok(line.ok_or("the plan's path cannot be given to the shell")?)
    }
}
