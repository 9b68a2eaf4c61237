//! Runs the `sh` blocks of a page of the manual, in order, in an empty folder.
//!
//! A `text` block right after one shows lines of its output. Times may differ, and `…` ends a
//! line that is cut short.

use std::fs;
use std::io::{BufRead, BufReader};
use std::path::{Path, PathBuf};
use std::process::{Child, Command, Stdio};

const PACO: &str = env!("CARGO_BIN_EXE_paco");
/// A block with one of these words needs more than Rust.
const TOOLS: [&str; 7] = [
    "icarus",
    "verilator",
    "formal",
    "fusesoc",
    "iverilog",
    "python3",
    "parallel",
];
/// Lines that build, test or time a checkout, or that need a cluster. They are not run.
const NOT_RUN: [&str; 6] = [
    "cargo ",
    "pip ",
    "python benches/",
    "PACO_DATA=",
    ".ci/",
    "sbatch ",
];
/// The manual's board, for which the emulator stands in.
const PORT: &str = "/dev/ttyUSB0";

struct Block {
    script: String,
    shown: String,
}

impl Block {
    fn needs_tools(&self) -> bool {
        let mut words = self.script.split([' ', '\n', '\'']);
        words.any(|word| TOOLS.contains(&word))
    }
}

/// The README and every page of the manual.
pub fn all() -> Vec<PathBuf> {
    let files = fs::read_dir("docs").unwrap().map(|at| at.unwrap().path());
    let pages = files.filter(|page| page.extension().is_some_and(|end| end == "md"));
    pages.chain(["README.md".into()]).collect()
}

fn blocks(page: &Path) -> Vec<Block> {
    let text = fs::read_to_string(page).unwrap();
    let block = |rest: &str| {
        let (script, after) = rest.split_once("```\n").unwrap();
        let script = script.replace("\\\n", " ");
        let script = script.replace("cargo run --release -- ", "paco ");
        let is_run = |line: &&str| !NOT_RUN.iter().any(|start| line.starts_with(start));
        let shown = after.strip_prefix("\n```text\n").unwrap_or("");
        Block {
            script: Vec::from_iter(script.lines().filter(is_run)).join("\n"),
            shown: shown.split("```").next().unwrap().into(),
        }
    };
    let blocks = text.split("```sh\n").skip(1).map(block);
    blocks.filter(|block| !block.script.is_empty()).collect()
}

/// Runs the blocks that need only Rust, or else the whole page if it has any others. Gives the
/// number of blocks that ran.
pub fn run(page: &Path, with_tools: bool) -> usize {
    let (folder, mut blocks) = (tempfile::tempdir().unwrap(), blocks(page));
    if with_tools && !blocks.iter().any(Block::needs_tools) {
        return 0;
    }
    blocks.retain(|block| with_tools || !block.needs_tools());
    let is_walk_through = page.to_string_lossy().contains("start-");
    if !is_walk_through && blocks.iter().any(|at| at.script.contains("examples/")) {
        copy(Path::new("examples"), &folder.path().join("examples"));
    }
    let board = (blocks.iter().any(|at| at.script.contains(PORT))).then(Board::start);
    let others = std::env::var_os("PATH").unwrap();
    let own = Path::new(PACO).parent().map(Path::to_owned);
    let path = std::env::join_paths(own.into_iter().chain(std::env::split_paths(&others))).unwrap();
    for Block { script, shown } in &blocks {
        let script = script.replace(PORT, board.as_ref().map_or(PORT, |board| &board.port));
        let mut shell = Command::new("sh");
        shell.args(["-ec", &script]).env("PATH", &path);
        let output = shell.current_dir(&folder).output().unwrap();
        let printed = String::from_utf8([output.stdout, output.stderr].concat()).unwrap();
        let context = format!("{}:\n{script}\nprinted\n{printed}", page.display());
        assert!(output.status.success(), "{context}");
        let is_time = |line: &str| line.starts_with("time ") || line.starts_with("seconds ");
        for line in shown.lines().filter(|line| !is_time(line)) {
            let is_printed = printed.lines().any(|own| match line.strip_suffix('…') {
                Some(start) => own.starts_with(start),
                None => own == line,
            });
            assert!(is_printed, "{context}\nand not\n{line}");
        }
    }
    blocks.len()
}

/// An emulated board, which ends when this is dropped.
struct Board {
    process: Child,
    port: String,
}

impl Board {
    fn start() -> Self {
        let mut paco = Command::new(PACO);
        paco.args(["fpga", "emulate", "--max-size", "32"]);
        let paco = paco.stdout(Stdio::piped()).stderr(Stdio::null());
        let mut board = Self {
            process: paco.spawn().unwrap(),
            port: String::new(),
        };
        let mut lines = BufReader::new(board.process.stdout.take().unwrap()).lines();
        board.port = lines.next().unwrap().unwrap();
        board
    }
}

impl Drop for Board {
    fn drop(&mut self) {
        _ = self.process.kill();
        _ = self.process.wait();
    }
}

/// Copies a file, or a folder with all that is in it.
pub fn copy(from: &Path, to: &Path) {
    if from.is_file() {
        return fs::copy(from, to).map(drop).unwrap();
    }
    fs::create_dir(to).unwrap();
    for entry in from.read_dir().unwrap().map(Result::unwrap) {
        copy(&entry.path(), &to.join(entry.file_name()));
    }
}
