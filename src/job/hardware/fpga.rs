//! The engine of an [`EngineChoice`] on a board, and the checks of what the FPGA tools make of it.

use std::fmt;
use std::path::Path;

use super::{EngineChoice, Job, Observer, Prepared, Verdict};
use crate::check::lockstep::Lockstep;
use crate::check::{BitstreamLockstep, Difference};
use crate::fpga::{
    Board, Clock, Error, FreeParameters, Manifest, Plan, Progress, Request, Unpacked,
};
use crate::host::{self, Driver, Serial};
use crate::rule::{Kind, Needs};
use crate::{cosim, engine};

/// What the FPGA tools make.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Product {
    /// The chip's cells, from Yosys.
    Netlist,
    /// What an iCE40 is loaded with.
    Bitstream,
}

impl fmt::Display for Product {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(match self {
            Self::Netlist => "the netlist",
            Self::Bitstream => "the bitstream",
        })
    }
}

impl From<Error> for host::Error {
    fn from(cause: Error) -> Self {
        Self::device(cause)
    }
}

impl EngineChoice {
    /// The engine for `board`, with the lanes that suit it unless the choice names their number.
    pub(crate) fn plan(
        &self,
        instance: Option<Needs>,
        board: &Board,
        clock: Clock,
    ) -> Result<Plan, Error> {
        self.request(instance, board)?.fit(board, clock)
    }

    /// What this choice fixes of an engine for `board`, and what it leaves free.
    pub(crate) fn request(&self, instance: Option<Needs>, board: &Board) -> Result<Request, Error> {
        let wanted = self
            .on(board, instance.map(|needs| needs.problem))
            .build(instance)?;
        let settings = self.settings(Some(wanted.problem))?;
        let sizing = settings.sizing;
        let is_free =
            |name| self.built.is_none() && self.set.iter().all(|(set, _)| set.trim() != name);
        let free = FreeParameters {
            lanes: is_free("lanes"),
            share: is_free("share"),
            visited_word: sizing.visited_word.is_none(),
        };
        Ok(Request {
            build: wanted,
            share: sizing.share,
            ants: settings.parameters.ants,
            free,
        })
    }

    /// This choice, with the board's defaults for what it does not set.
    fn on(&self, board: &Board, instance: Option<Kind>) -> Self {
        let mut choice = self.clone();
        if let (Some(count), None, Kind::Tsp) = (board.neighbours, self.built, self.kind(instance))
        {
            choice
                .set
                .insert(0, ("neighbours".into(), count.to_string()));
        }
        choice
    }
}

impl Job {
    /// Compares the simulator with a product of the build in `folder`, on its pins, while the job
    /// runs over the serial link.
    pub(crate) fn check_build(
        &self,
        product: Product,
        folder: &Path,
        progress: Progress,
        observer: Observer,
    ) -> Result<Verdict, host::Error> {
        let manifest = Manifest::read(folder)?;
        let mut job = self.clone();
        job.engine.built = Some(manifest.engine(folder)?);
        let prepared = job.prepare_against(product)?;
        job.mirror(prepared, product, (folder, &manifest), progress, observer)
    }

    /// Makes the product for `board` first. A netlist is then that of the engine alone, and is
    /// compared on the bus and on the trace of every lane.
    pub(crate) fn check_fresh(
        &self,
        product: Product,
        board: &Board,
        progress: Progress,
        observer: Observer,
    ) -> Result<Verdict, host::Error> {
        let mut job = self.clone();
        if product == Product::Bitstream {
            job.engine = self.engine.on(board, Some(Kind::of(&self.problem)));
        }
        let mut prepared = job.prepare_against(product)?;
        if product == Product::Netlist {
            let design = engine::top(&prepared.build).map_err(Error::from)?;
            let unpacked = Unpacked::synthesis(&design, board.family, progress)?;
            let options = cosim::Options {
                folder: Some(unpacked.folder()),
                ..cosim::Options::default()
            };
            let verdict = self.follow(prepared, observer, |top, simulator| {
                Lockstep::at_ports(top, &options, simulator)
            });
            return Ok(blaming(product, verdict?));
        }
        Unpacked::require_tools(board.family)?;
        let clock = Clock::at_most(board, board.clock_mhz, board.baud)?;
        let plan = (self.engine).plan(Some(prepared.run.needs()?), board, clock)?;
        let folder = paco_opt::run::temporary::Temporary::scratch().map_err(host::Error::device)?;
        let manifest = plan.build(1, folder.path(), progress)?;
        prepared.build = plan.build;
        self.mirror(
            prepared,
            product,
            (folder.path(), &manifest),
            progress,
            observer,
        )
    }

    /// Whatever can fail without the slow tools fails here.
    fn prepare_against(&self, product: Product) -> Result<Prepared, host::Error> {
        self.refuse_verilog()?;
        let programs = cosim::programs().into_iter();
        for program in programs.filter(|program| program.tool == cosim::Tool::Verilator) {
            program.path.map_err(Error::from)?;
        }
        self.prepare(match product {
            Product::Netlist => 100_000,
            // A whole run of the largest engine that an iCE40 holds.
            Product::Bitstream => 2_500_000,
        })
    }

    fn mirror(
        &self,
        mut prepared: Prepared,
        product: Product,
        (folder, manifest): (&Path, &Manifest),
        progress: Progress,
        observer: Observer,
    ) -> Result<Verdict, host::Error> {
        let unpacked = match product {
            Product::Netlist => Unpacked::netlist(folder, manifest, progress)?,
            Product::Bitstream => Unpacked::bitstream(folder, manifest, progress)?,
        };
        let mut both = BitstreamLockstep::start(manifest, &unpacked, self.waveform.as_ref())?;
        let result = Serial::over(&mut both, self.seed)
            .and_then(Driver::connect)
            .and_then(|mut driver| prepared.drive(&mut driver, observer));
        let result = both.catch_up().and(result);
        let (compared, recorder) = (both.lockstep.compared(), both.lockstep.recorder.take());
        let mut verdict = Verdict::of(prepared.build, result, compared, recorder)?;
        if let (Ok(_), Some(alteration)) = (&verdict.finding, unpacked.alteration) {
            verdict.finding = Err(Difference {
                cycle: None,
                iteration: None,
                signal: alteration.place,
                simulator: alteration.routed.into(),
                other: alteration.found.into(),
                against: String::new(),
            });
        }
        Ok(blaming(product, verdict))
    }
}

/// A difference is the product's, and not that of the simulator that ran it.
fn blaming(product: Product, mut verdict: Verdict) -> Verdict {
    if let Err(difference) = &mut verdict.finding {
        difference.against = product.to_string();
    }
    verdict
}
