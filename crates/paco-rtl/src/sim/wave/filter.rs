//! Chooses variables by globs.

use globset::GlobBuilder;

use super::Error;
use super::selection::joined;

/// The user's globs, and whether each has chosen anything.
pub(super) struct Filter<'a> {
    globs: globset::GlobSet,
    used: Vec<bool>,
    top: &'a str,
}

impl<'a> Filter<'a> {
    pub fn new(globs: &[String], top: &'a str) -> Result<Self, Error> {
        let build = |glob: &String| GlobBuilder::new(glob).backslash_escape(true).build();
        let built: Result<Vec<_>, _> = globs.iter().map(build).collect();
        Ok(Self {
            globs: globset::GlobSet::new(built?)?,
            used: vec![false; globs.len()],
            top,
        })
    }

    /// The first of its `globs` that has chosen nothing.
    pub fn unused(&self, globs: &[String]) -> Option<String> {
        let place = self.used.iter().position(|used| !used)?;
        Some(globs[place].clone())
    }

    /// Whether a variable in `scope` that goes by these names is chosen.
    pub fn accepts(&mut self, scope: &str, names: &[&str]) -> bool {
        if self.used.is_empty() {
            return true;
        }
        let mut candidates: Vec<String> = names.iter().map(|&name| name.into()).collect();
        for name in names {
            let path = joined(scope, name);
            for path in [joined(self.top, &path), path] {
                let instances = path
                    .match_indices('.')
                    .map(|(end, _)| path[..end].to_owned());
                candidates.extend(instances);
                candidates.push(path);
            }
        }
        let matches = candidates.iter().flat_map(|text| self.globs.matches(text));
        let matches: Vec<usize> = matches.collect();
        matches.iter().for_each(|&glob| self.used[glob] = true);
        !matches.is_empty()
    }
}
