//! Algorithms by name.

use std::fmt;

use super::Error;

/// A named algorithm. Each kind of problem has a list of them, with its own `M` that makes one.
pub struct Preset<M> {
    /// The name by which a user chooses it.
    pub name: &'static str,
    /// What it is.
    pub about: &'static str,
    pub(super) make: M,
}

impl<M> Preset<M> {
    pub(super) const fn new(name: &'static str, about: &'static str, make: M) -> Self {
        Self { name, about, make }
    }

    /// The preset of this name, or an error that lists those for this `kind` of problem.
    pub(super) fn find<'a>(name: &str, among: &'a [Self], kind: &str) -> Result<&'a Self, Error> {
        let is_it = |preset: &&Self| preset.name.eq_ignore_ascii_case(name);
        among.iter().find(is_it).ok_or_else(|| {
            let names: Vec<_> = among.iter().map(|preset| preset.name).collect();
            let (name, names) = (name.escape_debug(), names.join(", "));
            Error::Setting(format!(
                "`{name}` is not an algorithm for {kind}; choose from {names}"
            ))
        })
    }
}

impl<M> fmt::Debug for Preset<M> {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        out.debug_tuple("Preset").field(&self.name).finish()
    }
}
