//! Builds and runs an engine's Verilog in Verilator, as fast as Verilator can be made.

use std::hash::{DefaultHasher, Hash, Hasher};
use std::path::{Path, PathBuf};
use std::process::Command;

use anyhow::{Context, Result, ensure};
use paco::job::hardware::Export;
use paco::protocol::registers;
use paco_opt::{format, process};

const HARNESS: [(&str, &str); 2] = [
    ("main.cpp", include_str!("main.cpp")),
    ("bench.v", include_str!("bench.v")),
];
const FASTEST: &str = "--cc --exe --top-module bench -Wno-fatal -Wno-lint -O3 --x-assign fast \
    --x-initial fast --noassert --output-split 0";

/// One timed run.
#[derive(Clone, Copy)]
pub struct Timing {
    pub seconds: f64,
    pub cycles: u64,
    pub signature: u32,
}

/// A compiled model.
pub struct Peer {
    /// Its own flags for Verilator.
    pub flags: String,
    folder: PathBuf,
}

impl Peer {
    /// Compiles twice: the second time with the profile of a run of `training`. A model that is
    /// in Cargo's scratch folder already is used again.
    pub fn build(verilator: &Path, engine: &Export, flags: &str, training: &str) -> Result<Self> {
        let version = process::run(Command::new(verilator).arg("--version"))?;
        let files = engine.files.iter().map(|file| (&*file.name, &*file.text));
        let files = files.chain(HARNESS);
        let mut hasher = DefaultHasher::new();
        (files.clone().collect::<Vec<_>>(), &version, flags).hash(&mut hasher);
        let folder = Path::new(env!("CARGO_TARGET_TMPDIR")).join(format!("{:x}", hasher.finish()));
        let peer = Self {
            flags: flags.into(),
            folder,
        };
        let ready = peer.folder.join("ready");
        if ready.exists() {
            return Ok(peer);
        }
        format::write_files(&peer.folder, files.clone())?;
        let mut translate = Command::new(verilator);
        translate.args(FASTEST.split(' ').chain(flags.split_whitespace()));
        process::run(
            translate
                .args(files.map(|(name, _)| name))
                .current_dir(&peer.folder),
        )?;
        peer.compile("-fprofile-generate")?;
        peer.run(training)?;
        peer.compile("-fprofile-use -fprofile-correction")?;
        std::fs::write(ready, version)?;
        Ok(peer)
    }

    fn compile(&self, profile: &str) -> Result<()> {
        let options = format!("-O3 -march=native -flto {profile}");
        let mut make = Command::new("make");
        make.args([
            "-B",
            "-C",
            "obj_dir",
            "-f",
            "Vbench.mk",
            "CXX=g++",
            "LINK=g++",
            "AR=gcc-ar",
            "OBJCACHE=",
        ]);
        make.args(
            ["OPT_FAST", "OPT_GLOBAL", "USER_LDFLAGS"].map(|name| format!("{name}={options}")),
        );
        Ok(process::run(make.current_dir(&self.folder)).map(drop)?)
    }

    /// Makes the bus writes in `script`, and times the run that they start.
    pub fn run(&self, script: &str) -> Result<Timing> {
        std::fs::write(self.folder.join("script"), script)?;
        let mut model = Command::new(self.folder.join("obj_dir/Vbench"));
        let signature = registers::ALL.iter().find(|r| r.name == "SIGNATURE");
        let signature = signature.expect("the map has a signature");
        model.args(["script", &signature.address.to_string(), "waveform"]);
        let printed = process::run(model.current_dir(&self.folder))?;
        std::fs::remove_file(self.folder.join("waveform")).ok();
        let words: Vec<_> = printed.split_whitespace().collect();
        ensure!(words.len() == 3, "the model printed {printed}");
        Ok(Timing {
            seconds: words[0].parse().context(printed.clone())?,
            cycles: words[1].parse()?,
            signature: words[2].parse()?,
        })
    }
}
