//! Builds and runs an engine's Verilog in Verilator, as fast as Verilator can be made.

use std::hash::{DefaultHasher, Hash, Hasher};
use std::path::{Path, PathBuf};
use std::process::Command;

use anyhow::{Context, Result, ensure};
use paco::cosim::Sharing;
use paco::protocol::registers;
use paco::rtl::verilog::File;
use paco_opt::{format, process};

use crate::{Timing, Waveform, ours};

const HARNESS: [(&str, &str); 2] = [
    ("main.cpp", include_str!("main.cpp")),
    ("bench.v", include_str!("bench.v")),
];
const FASTEST: &str = "--cc --exe --top-module bench -Wno-fatal -Wno-lint -O3 --x-assign fast \
    --x-initial fast --noassert --output-split 0";

/// Verilator, and the folder that keeps its models.
pub struct Peers {
    /// Those of Verilator and of the compiler, on a line each.
    pub versions: String,
    verilator: PathBuf,
    folder: PathBuf,
}

/// A compiled model.
pub struct Peer {
    /// How Verilator made it, for the table.
    pub settings: String,
    folder: PathBuf,
}

impl Peers {
    pub fn new(verilator: &Path, folder: &Path) -> Result<Self> {
        let version = |program: &Path| -> Result<String> {
            let printed = process::run(Command::new(program).arg("--version"))?;
            Ok(printed.lines().next().unwrap_or_default().trim().into())
        };
        // Both are used from within a model's folder.
        let verilator = std::path::absolute(which::which(verilator).context("no Verilator")?)?;
        Ok(Self {
            versions: [version(&verilator)?, version("g++".as_ref())?].join("\n"),
            verilator,
            folder: std::path::absolute(folder)?,
        })
    }

    /// Compiles twice: the second time with the profile of a run of `training`. A model that was
    /// made of the same code by the same tools, for the same instructions, is used again.
    pub fn build(
        &self,
        engine: &[File],
        sharing: &Sharing,
        flags: &str,
        waveform: Option<Waveform>,
        training: &str,
    ) -> Result<Peer> {
        let settings = match (sharing.is_empty(), flags) {
            (true, "") => "inlined",
            (false, "") => "shared",
            _ => flags,
        };
        let mut flags: Vec<_> = FASTEST.split(' ').chain(flags.split_whitespace()).collect();
        flags.extend(sharing.flags());
        flags.extend(waveform.map(|waveform| match waveform {
            Waveform::Vcd => "--trace",
            Waveform::Fst => "--trace-fst",
        }));
        let rules = sharing.configuration();
        let mut files = vec![(Sharing::FILE, &*rules)];
        files.extend(engine.iter().map(|file| (&*file.name, &*file.text)));
        files.extend(HARNESS);

        let mut hasher = DefaultHasher::new();
        (&files, &flags, &self.versions, ours::features()).hash(&mut hasher);
        let peer = Peer {
            settings: settings.into(),
            folder: self.folder.join(format!("{:016x}", hasher.finish())),
        };
        let ready = peer.folder.join("ready");
        if ready.exists() {
            return Ok(peer);
        }
        // An interrupted build may have left a profile of other code.
        std::fs::remove_dir_all(peer.folder.join("obj_dir")).ok();
        format::write_files(&peer.folder, files.iter().copied())?;
        let mut translate = Command::new(&self.verilator);
        translate
            .args(flags)
            .args(files.iter().map(|(name, _)| name));
        process::run(translate.current_dir(&peer.folder))?;
        peer.compile("-fprofile-generate")?;
        peer.run(training)?;
        peer.compile("-fprofile-use -fprofile-correction")?;
        std::fs::write(ready, &self.versions)?;
        Ok(peer)
    }
}

impl Peer {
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
