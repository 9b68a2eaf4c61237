//! Times a run in paco's simulator.

use std::time::Instant;

use anyhow::Result;
use paco::host::{Colony, Driver, Error, Replay, Simulated, Watcher};
use paco::rule::{Build, Instance};
use paco::sim::wave::{self, Recorder};
use paco_rtl::sim::{Instances, Instructions, Options};

use crate::{Timing, Waveform};

const SEED: u64 = 1;

/// The vector instructions of this processor that matter to either simulator.
pub fn features() -> Vec<&'static str> {
    #[cfg(target_arch = "x86_64")]
    let all = {
        macro_rules! detect {
            ($($name:tt)*) => { [$(($name, is_x86_feature_detected!($name))),*] };
        }
        detect!("sse4.1" "avx" "avx2" "avx512f" "avx512bw" "avx512dq" "avx512vl" "avx512vbmi")
    };
    #[cfg(not(target_arch = "x86_64"))]
    let all = [("neon", cfg!(target_feature = "neon"))];
    let present = all.into_iter().filter(|&(_, is_present)| is_present);
    present.map(|(name, _)| name).collect()
}

/// The simulator's options for each set of instructions with which this processor can run instances
/// side by side, and for running them one by one.
pub fn ways() -> Vec<(String, Options)> {
    let mut ways = Vec::new();
    for instructions in [Instructions::Native, Instructions::WithoutAvx512] {
        let options = Options {
            instructions,
            ..Options::default()
        };
        ways.extend(instructions.simd().map(|simd| (simd.to_string(), options)));
    }
    ways.dedup_by(|a, b| a.0 == b.0);
    let one_by_one = Options {
        instances: Instances::OneByOne,
        ..Options::default()
    };
    ways.push(("one by one".into(), one_by_one));
    ways
}

/// What both simulators do.
pub struct Run<'a> {
    pub build: &'a Build,
    pub instance: &'a Instance,
    pub iterations: u32,
    pub waveform: Option<Waveform>,
}

impl Run<'_> {
    /// The bus writes that load the engine and start the first of so many `parts` of the run.
    pub fn script(&self, parts: u32) -> Result<String> {
        let (device, iterations) = (Simulated::new(self.build)?, self.iterations.div_ceil(parts));
        Ok(Replay::record(device, self.instance, SEED, iterations)?.script())
    }

    pub fn time(&self, options: Options) -> Result<Timing> {
        let Some(waveform) = self.waveform else {
            let device = Simulated::watched(self.build, options, |_, _| Ok(()))?;
            return self.time_on(device, |()| Ok(()));
        };
        let folder = tempfile::tempdir_in(env!("CARGO_TARGET_TMPDIR"))?;
        let path = |format| (waveform == format).then(|| folder.path().join("waveform"));
        let files = wave::Options {
            vcd: path(Waveform::Vcd),
            fst: path(Waveform::Fst),
            ..Default::default()
        };
        let device = Simulated::watched(self.build, options, |_, simulator| {
            let mut recorder = Recorder::new(simulator, &files).map_err(Error::device)?;
            recorder.set_origin(u64::MAX);
            Ok(recorder)
        })?;
        self.time_on(device, |recorder| Ok(recorder.finish().map(drop)?))
    }

    fn time_on<W: Watcher>(
        &self,
        device: Simulated<W>,
        finish: impl FnOnce(W) -> Result<()>,
    ) -> Result<Timing> {
        let mut driver = Driver::connect(device)?;
        driver.load(self.instance, SEED)?;
        let began = Instant::now();
        let cycles = driver.run_to(self.iterations)?.cycles;
        let signature = driver.state()?.signature;
        finish(driver.device.watcher)?;
        Ok(Timing {
            seconds: began.elapsed().as_secs_f64(),
            cycles,
            signature,
        })
    }
}
