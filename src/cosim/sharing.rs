//! Has Verilator compile a repeated module once, and not once for each instance.
//!
//! Left alone, Verilator inlines or specialises every instance, and the code of many lanes outgrows
//! the processor's caches. An instance's code stays general only while its inputs are public and
//! no pass folds its neighbours into it.

use std::collections::HashMap;
use std::sync::Arc;

use paco_rtl::rtl::Module;
use paco_rtl::rtl::verilog::module_name;

/// The modules of a design whose instances should share their code in Verilator.
#[derive(Debug, Clone, Default, PartialEq, Eq, Hash)]
pub struct Sharing {
    /// Their names in the Verilog. With none, Verilator is left to inline, which is then faster.
    modules: Vec<String>,
}

impl Sharing {
    /// A name for the file that holds [`configuration`](Self::configuration).
    pub const FILE: &str = "sharing.vlt";

    /// Chooses the modules that one parent uses several times, and those beside them that the
    /// design has several of. The modules inside these are best inlined: keeping every module
    /// apart took twice the time on 16 lanes.
    pub fn of(top: &Arc<Module>, prefix: &str) -> Self {
        let mut copies = HashMap::from([(&*top.name, 1_usize)]);
        let hierarchy = top.hierarchy();
        for parent in hierarchy.iter().rev() {
            let parents = copies[&*parent.name];
            for child in &parent.instances {
                *copies.entry(&child.module.name).or_default() += parents;
            }
        }
        let mut modules = Vec::new();
        for parent in &hierarchy {
            let children = || parent.instances.iter().map(|child| &child.module);
            let uses = |name: &str| children().filter(|child| child.name == name).count();
            if children().any(|child| uses(&child.name) > 1) {
                let several = children().filter(|child| copies[&*child.name] > 1);
                modules.extend(several.map(|child| module_name(child, prefix)));
            }
        }
        modules.sort();
        modules.dedup();
        Self { modules }
    }

    /// Whether nothing is shared.
    pub fn is_empty(&self) -> bool {
        self.modules.is_empty()
    }

    /// Verilator's flags.
    pub fn flags(&self) -> &'static [&'static str] {
        match self.is_empty() {
            true => &[],
            false => &["-fno-dfg", "-fno-table"],
        }
    }

    /// The text of a `.vlt` file, which Verilator must read before the Verilog. It ignores the
    /// rules for a module that an edited design no longer has.
    pub fn configuration(&self) -> String {
        let rules = self.modules.iter().map(|name| {
            format!(
                "no_inline -module \"{name}\"\npublic_flat_rw -module \"{name}\" -var \"*_i\"\n"
            )
        });
        format!("`verilator_config\n{}", rules.collect::<String>())
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::engine;
    use crate::job::hardware::EngineChoice;

    fn shared(settings: &[(&str, &str)]) -> Vec<String> {
        let choice = EngineChoice::default();
        let choice = (settings.iter()).fold(choice, |choice, &(name, to)| choice.with(name, to));
        let top = engine::top(&choice.build(None).unwrap()).unwrap();
        Sharing::of(&top, "my").modules
    }

    #[test]
    fn repeated_modules_and_their_neighbours_are_shared_but_not_their_parts() {
        assert_eq!(shared(&[("lanes", "1")]), [""; 0]);
        assert_eq!(shared(&[("lanes", "2")]), ["my_station"]);
        assert_eq!(
            shared(&[("lanes", "16")]),
            ["my_cluster_of_2", "my_station", "my_tables_of_2"]
        );
        assert_eq!(
            shared(&[("lanes", "12"), ("search", "3-opt")]),
            ["my_group_of_4", "my_search_lane"]
        );
    }
}
