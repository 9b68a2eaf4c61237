//! `paco check --against formal`.

use std::fmt;
use std::process::ExitCode;
use std::time::Instant;

use serde::Serialize;

use crate::cli::hardware::Options;
use crate::cli::print::row;
use crate::job::hardware::{Job, Proof};
use crate::rule::Build;

/// The summary names this many of the signals that were not proved.
const SHOWN: usize = 20;

#[derive(Serialize)]
struct Finding {
    /// Null without a proof, since that does not show a difference.
    equal: Option<bool>,
    proved: bool,
    #[serde(flatten)]
    proof: Proof,
    parameters: Build,
    seconds: f64,
}

pub fn run(options: &Options, job: &Job) -> anyhow::Result<ExitCode> {
    let run = &options.run;
    let outputs = [&run.output, &run.history, &run.plot, &run.checkpoint];
    anyhow::ensure!(
        outputs.iter().all(|path| path.is_none()),
        "a proof runs nothing, so it has no solution, history, plot or checkpoint to write"
    );
    let began = Instant::now();
    let (core, proof) = job.prove()?;
    let proved = proof.unproved.is_empty();
    options.print(&Finding {
        equal: proved.then_some(true),
        proved,
        proof,
        parameters: core.build,
        seconds: began.elapsed().as_secs_f64(),
    })?;
    Ok(ExitCode::from(u8::from(!proved)))
}

impl fmt::Display for Finding {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        let proof = &self.proof;
        row(out, "engine", self.parameters)?;
        row(out, "top module", &proof.top)?;
        match &proof.edited[..] {
            [] => row(out, "edited", "no file")?,
            files => row(out, "edited", files.join(" "))?,
        }
        if !proof.passed_over.is_empty() {
            row(out, "not read", proof.passed_over.join(" "))?;
        }
        row(out, "seconds", format_args!("{:.1}", self.seconds))?;
        if self.proved {
            let (signals, modules, solved) = (proof.signals, proof.modules, proof.solved);
            let extent = format!("all {signals} signals of {modules} modules");
            return row(
                out,
                "equal",
                format!("proved for {extent}; {solved} needed the solver"),
            );
        }
        for doubt in proof.unproved.iter().take(SHOWN) {
            row(out, "not proved", doubt)?;
        }
        if let Some(more @ 1..) = proof.unproved.len().checked_sub(SHOWN) {
            row(
                out,
                "not proved",
                format!("{more} more, which --json names"),
            )?;
        }
        let note = "the Verilog may still be right, as the proof covers states that no run reaches; \
                    try --against verilator";
        row(out, "note", note)
    }
}
