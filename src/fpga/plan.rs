//! An engine on a board: what it is likely to use, and the build from Verilog to `build.json`.

use std::path::Path;
use std::sync::Arc;

use super::estimate::estimate_with_lut_rams;
use super::flow::{self, Placer, Progress};
use super::{Board, Clock, Error, Family, Manifest, Resources, Tool, delay, top};
use crate::engine;
use crate::job::hardware::EditedVerilog;
use crate::rule::{Build, Kind};
use paco_rtl::rtl::Module;

/// An engine that is likely to fit a board.
#[derive(Debug, Clone)]
pub struct Plan {
    /// The engine.
    pub build: Build,
    /// The board.
    pub board: Board,
    /// Its clock.
    pub clock: Clock,
    /// What it is likely to use.
    pub estimate: Resources,
    /// Those of its logic cells that are RAMs of 16 by 4 bits, counted in such RAMs.
    pub(super) lut_rams: u64,
    design: Arc<Module>,
}

impl Plan {
    pub(super) fn new(build: Build, board: &Board, clock: Clock) -> Result<Self, Error> {
        build.check()?;
        let mut design = top::pins(&engine::linked(&build, clock.clocks_per_bit)?, board)?;
        let (mut used, lut_rams) = estimate_with_lut_rams(&design, board.family);
        if board.family == Family::Ice40 {
            let spare = board.capacity.block_rams.saturating_sub(used.block_rams);
            design = delay::fold(&design, spare)?;
            used = super::estimate(&design, board.family);
        }
        Ok(Self {
            build,
            board: board.clone(),
            clock,
            estimate: used,
            lut_rams,
            design,
        })
    }

    /// What to reduce, as the end of a sentence and another.
    pub(super) fn advice(&self) -> String {
        let Build {
            lanes,
            entry_bits,
            wiring,
            ..
        } = self.build;
        let is_tsp = self.build.problem == Kind::Tsp;
        let settings = [
            ("lanes", lanes, lanes > 1),
            ("depth", wiring.depth, is_tsp && wiring.depth > 0),
            ("entry_bits", entry_bits, entry_bits > 1),
            (
                "neighbours",
                wiring.neighbours,
                is_tsp && wiring.neighbours > 1,
            ),
            ("members", wiring.members, wiring.members > 1),
        ];
        let reducible = settings.iter().filter(|(.., can)| *can);
        let named = reducible.map(|(name, value, _)| format!("{name} (now {value}), "));
        format!(". Reduce {}or the size", named.collect::<String>())
    }

    /// Runs the tools in `folder`. `seed` is the placer's. What an earlier build left there is
    /// removed first, so after a failure there is no bitstream.
    pub fn build(&self, seed: u32, folder: &Path, progress: Progress) -> Result<Manifest, Error> {
        self.build_from(None, seed, folder, progress)
    }

    /// The same, with `edited` Verilog of this engine, if there is any, in place of the generated.
    pub(crate) fn build_from(
        &self,
        edited: Option<&EditedVerilog>,
        seed: u32,
        folder: &Path,
        progress: Progress,
    ) -> Result<Manifest, Error> {
        let Self {
            build,
            board,
            clock,
            ..
        } = self;
        let mut tools = std::collections::BTreeMap::new();
        for tool in Tool::flow(board.family) {
            tools.extend(tool.version()?.map(|version| (tool.to_string(), version)));
        }
        let version = tools.get(&Tool::Nextpnr(board.family).to_string());
        let version = version.map_or("", String::as_str);
        let placer = Placer { seed, version };
        let routed =
            match flow::implement(&self.design, edited, board, clock, placer, folder, progress) {
                Err(Error::DoesNotFit(cause)) => {
                    return Err(Error::DoesNotFit(cause + &self.advice()));
                }
                other => other?,
            };
        let manifest = Manifest {
            format: Manifest::FORMAT,
            version: env!("CARGO_PKG_VERSION").into(),
            board: board.name.clone(),
            parameters: *build,
            revision: Build::REVISION,
            lanes: build.lanes,
            identifier: build.identifier(),
            clock_mhz: clock.mhz,
            fmax_mhz: routed.fmax_mhz,
            baud: clock.baud,
            clocks_per_bit: clock.clocks_per_bit,
            resources: routed.resources,
            seed: routed.seed,
            tools,
            hardware: board.clone(),
            edited: edited.map(EditedVerilog::hashes),
        };
        manifest.write(folder).map(|()| manifest)
    }
}
