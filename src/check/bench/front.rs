//! An engine as the outside sees it: its design, its top module and the manager of its bus.

use std::sync::Arc;

use super::{Manager, axi::Axi, native::Native, uart::Serial, wishbone::Wishbone};
use crate::cosim::{self, Outline, Wrapper};
use crate::host::Error;
use crate::job::hardware::{Bus, Core};
use crate::rule::{Build, RuleError};
use paco_rtl::rtl::Module;

/// The core in the folder that `options` names, and otherwise `build` on the native bus.
pub(crate) fn core_of(build: &Build, options: &cosim::Options) -> Result<Core, Error> {
    let on = |bus| Core {
        build: *build,
        bus,
        prefix: options.prefix.clone(),
    };
    let Some(folder) = &options.folder else {
        return Ok(on(Bus::Native));
    };
    let texts = cosim::texts(folder)?;
    if let Some(core) = Core::open(folder, Some(&options.prefix))? {
        if core.build != *build {
            let (folder, built) = (folder.display(), core.build);
            return Err(RuleError::Mismatch(format!(
                "the Verilog in {folder} was written for another engine, of {built}"
            ))
            .into());
        }
        return Ok(core);
    }
    // Release 1 wrote no description.
    let outlines = Vec::from_iter(texts.iter().map(|(_, text)| Outline::of(text)));
    let has = |core: &Core| {
        outlines
            .iter()
            .flat_map(Outline::modules)
            .any(|at| at == core.top())
    };
    let found = [Bus::Axi4Lite, Bus::Wishbone].map(on).into_iter().find(has);
    Ok(found.unwrap_or_else(|| on(Bus::Native)))
}

pub(super) struct Front {
    pub design: Arc<Module>,
    pub wrapper: Option<Wrapper>,
    pub manager: Box<dyn Manager>,
}

impl Front {
    pub fn of(core: &Core) -> Result<Self, Error> {
        let design = core.design()?;
        let pins = core.pins(&design);
        let ignored = pins.iter().filter(|pin| pin.port.is_none());
        let names = pins
            .iter()
            .filter_map(|pin| Some((pin.port.clone()?, pin.name.clone())));
        let wrapper = Wrapper {
            module: core.top(),
            instance: "core",
            names: names.collect(),
            inverts_reset: pins.iter().any(|pin| pin.is_inverted),
            resets_itself: matches!(core.bus, Bus::Uart(_)),
            ignored: ignored.map(|pin| (pin.name.clone(), pin.width)).collect(),
        };
        Ok(Self {
            design,
            wrapper: (core.bus != Bus::Native).then_some(wrapper),
            manager: match core.bus {
                Bus::Native => Box::new(Native),
                Bus::Axi4Lite => Box::new(Axi),
                Bus::Wishbone => Box::new(Wishbone),
                Bus::Uart(uart) => Box::new(Serial::new(uart.clocks_per_bit())),
            },
        })
    }
}
