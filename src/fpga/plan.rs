//! An engine on a board: how many lanes fit, and the build from Verilog to `build.json`.

use std::path::Path;
use std::sync::Arc;

use super::flow::{self, Placer, Progress};
use super::{Board, Clock, Error, Family, Manifest, Resources, Tool, delay, estimate, top};
use crate::engine;
use crate::rule::{Architecture, Build, Kind, MAX_LANES, TABU_ANTS};
use paco_rtl::rtl::Module;

/// The shares of a chip that count as there.
#[derive(Clone, Copy)]
struct Fill {
    logic: f64,
    /// Of block RAM, once more than [`CROWDED`] of the logic is used.
    crowded_ram: f64,
}

const CROWDED: f64 = 0.4;
const WHOLE: Fill = Fill {
    logic: 1.0,
    crowded_ram: 1.0,
};
/// With more logic, routing takes far longer and gives a slower clock. With more block RAM, some of
/// it lies far from its lane.
const ECP5_FILL: Fill = Fill {
    logic: 0.78,
    crowded_ram: 0.85,
};
/// Each cell of a tabu lane lies between a multiplier and a block RAM, so its wires are long. On an
/// ECP5, two lanes routed at 42% of the logic, and at 56% they did not.
const TABU_FILL: Fill = Fill {
    logic: 0.45,
    ..ECP5_FILL
};
/// An HX8K routed in two minutes at 90% of its logic, and at 98% it did not converge.
const ICE40_FILL: Fill = Fill {
    logic: 0.93,
    ..WHOLE
};
/// An estimate of logic may be too high by this factor, so up to there the tools decide.
const DOUBT: Fill = Fill {
    logic: 1.12,
    ..WHOLE
};
/// In larger clusters the lanes wait for their tables: on kroA100, 12 lanes decide in 85% of their
/// cycles with 4 in a cluster, and in 75% with 12.
const MAX_SHARE: u32 = 5;

/// What [`Plan::fit`] may choose. None of it changes a result.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq)]
pub struct FreeParameters {
    /// [`Build::lanes`].
    pub lanes: bool,
    /// [`Build::share`], from the given one upwards.
    pub share: bool,
    /// [`Build::visited_word`].
    pub visited_word: bool,
}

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
    design: Arc<Module>,
}

impl Plan {
    /// `wanted` with as many lanes as fit, as far as `free` allows. `share` is the least number
    /// of lanes in a cluster, which `wanted` cannot tell if it has fewer lanes.
    pub fn fit(
        wanted: Build,
        share: u32,
        free: FreeParameters,
        board: &Board,
        clock: Clock,
    ) -> Result<Self, Error> {
        Build { share: 1, ..wanted }.check()?;
        let closest = |lanes: u32, fill: Fill| -> Result<Self, Error> {
            let mut best: Option<Self> = None;
            let rank = |plan: &Self| (plan.load(fill).max(1.0), plan.estimate.logic_cells);
            for build in variants(Build { lanes, ..wanted }, share, free) {
                let plan = Self::new(build, board, clock)?;
                // An iCE40 is always nearly full, and spare block RAM saves it logic.
                if plan.load(fill) <= 1.0 && board.family != Family::Ice40 {
                    return Ok(plan);
                }
                best = best.filter(|b| rank(b) <= rank(&plan)).or(Some(plan));
            }
            Ok(best.expect("a build is a variant of itself"))
        };
        let fill = match board.family {
            Family::Ecp5 if wanted.architecture() == Architecture::Tabu => TABU_FILL,
            Family::Ecp5 | Family::Gowin => ECP5_FILL,
            Family::Ice40 => ICE40_FILL,
        };
        let mut plan = closest(if free.lanes { 1 } else { wanted.lanes }, fill)?;
        if plan.load(fill) > 1.0 {
            plan = Some(closest(plan.build.lanes, WHOLE)?)
                .filter(|p| p.load(DOUBT) <= 1.0)
                .unwrap_or(plan);
            return plan.admitted();
        }
        let most = match wanted.architecture() {
            // More lanes would have no ants, unless the host asks for more than usual.
            Architecture::ThreeOpt => share,
            Architecture::Tabu => 2 * TABU_ANTS,
            _ => MAX_LANES,
        };
        let mut too_many = if free.lanes { most + 1 } else { 0 };
        while plan.build.lanes + 1 < too_many {
            let lanes = (2 * plan.build.lanes).min(plan.build.lanes.midpoint(too_many));
            match closest(lanes, fill)? {
                larger if larger.load(fill) <= 1.0 => plan = larger,
                _ => too_many = lanes,
            }
        }
        Ok(plan)
    }

    fn new(build: Build, board: &Board, clock: Clock) -> Result<Self, Error> {
        build.check()?;
        let mut design = top::pins(&engine::linked(&build, clock.clocks_per_bit)?, board)?;
        let mut used = estimate(&design, board.family);
        if board.family == Family::Ice40 {
            let spare = board.capacity.block_rams.saturating_sub(used.block_rams);
            design = delay::fold(&design, spare)?;
            used = estimate(&design, board.family);
        }
        Ok(Self {
            build,
            board: board.clone(),
            clock,
            estimate: used,
            design,
        })
    }

    /// The fullest kind of part, as a share of what counts as there.
    fn load(&self, fill: Fill) -> f64 {
        let logic = self.estimate.logic_cells as f64 / self.board.capacity.logic_cells as f64;
        let ram_fill = if logic > CROWDED {
            fill.crowded_ram
        } else {
            1.0
        };
        let pairs = self
            .estimate
            .named()
            .into_iter()
            .zip(self.board.capacity.named());
        let shares = pairs
            .zip([fill.logic, fill.logic, ram_fill, 1.0])
            .map(|(((_, used), (_, had)), fill)| used as f64 / (had as f64 * fill).max(0.5));
        shares.fold(0.0, f64::max)
    }

    fn admitted(self) -> Result<Self, Error> {
        let excess = self.estimate.excess(&self.board.capacity);
        let (used, had) = (self.estimate.logic_cells, self.board.capacity.logic_cells);
        let is_crowded =
            self.board.family == Family::Ice40 && used as f64 > ICE40_FILL.logic * had as f64;
        let crowded =
            is_crowded.then(|| format!("{used} of {had} logic cells, which is too full to route"));
        match excess.filter(|_| self.load(DOUBT) > 1.0).or(crowded) {
            None => Ok(self),
            Some(excess) => Err(Error::DoesNotFit(format!(
                "an engine for {} does not fit {}: it needs about {excess}{}",
                self.build,
                self.board.name,
                self.advice()
            ))),
        }
    }

    fn advice(&self) -> String {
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
        let routed = match flow::implement(&self.design, board, clock, placer, folder, progress) {
            Err(Error::DoesNotFit(cause)) => return Err(Error::DoesNotFit(cause + &self.advice())),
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
            seed,
            tools,
            hardware: board.clone(),
        };
        manifest.write(folder).map(|()| manifest)
    }
}

/// The forms of an engine with these lanes, the best first: a smaller cluster waits less for its
/// tables, and visited words take more logic.
fn variants(build: Build, share: u32, free: FreeParameters) -> Vec<Build> {
    let is_tsp = build.architecture() == Architecture::Tsp;
    let most_clusters = build.lanes.div_ceil(share.max(1));
    let mut shares: Vec<u32> = match free.share && is_tsp {
        true => (build.lanes.div_ceil(share.max(MAX_SHARE))..=most_clusters)
            .rev()
            .map(|n| build.lanes.div_ceil(n))
            .collect(),
        false => vec![share.min(build.lanes)],
    };
    shares.dedup();
    let words: &[bool] = match free.visited_word && is_tsp {
        true => &[false, true],
        false => &[build.visited_word],
    };
    let forms = shares.into_iter().flat_map(|share| {
        (words.iter()).map(move |&visited_word| Build {
            share,
            visited_word,
            ..build
        })
    });
    forms.collect()
}
