//! The kinds of file that paco writes, so that an output replaces only an earlier one of its kind.

use std::fs::File;
use std::io::{self, Read};
use std::path::Path;

use flate2::read::MultiGzDecoder;

use super::{Error, qaplib, read_problem, table};
use crate::problem::Problem;
use crate::run::{file, history_csv};

/// A kind is told from this many bytes, which hold the headings of 10,000 variables.
const HEAD: u64 = 1 << 20;
/// An FST begins with a header block of this type and length.
const FST_HEADER: [u8; 9] = [0, 0, 0, 0, 0, 0, 0, 1, 0x49];

/// The first line of a log of decisions.
pub const DECISIONS_HEADER: &str =
    "cycle,lane,iteration,ant,step,from,chosen,how,candidates,weights,draw,threshold";

/// A kind of file that paco writes.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
#[non_exhaustive]
pub enum Output {
    /// A TSPLIB tour, or a route in CSV.
    Tour,
    /// A QAPLIB solution, or the same in CSV.
    Assignment,
    /// Solutions with their objectives, or antennas' corrections, in CSV or JSON.
    Results,
    /// A run's improvements.
    History,
    /// An SVG.
    Picture,
    /// A VCD or an FST.
    Waveform,
    /// The log of an engine's decisions.
    Decisions,
    /// A generated instance.
    Instance,
}

impl Output {
    /// The kind of a problem's solutions.
    pub fn solution_of(problem: &Problem) -> Self {
        match problem {
            Problem::Tsp(_) => Self::Tour,
            Problem::Qap(_) => Self::Assignment,
        }
    }

    /// Fails if writing this kind to `path` would replace anything but an earlier one of it.
    pub fn check_replaces(self, path: impl AsRef<Path>) -> Result<(), Error> {
        let path = path.as_ref();
        if !file::would_replace(path) || head(path).is_ok_and(|head| self.begins(&head, path)) {
            return Ok(());
        }
        let cause = format!("it exists, and is not {} that paco wrote", self.noun());
        Err(Error::write(path, io::Error::other(cause)))
    }

    fn noun(self) -> &'static str {
        match self {
            Self::Tour => "a tour",
            Self::Assignment => "an assignment",
            Self::Results => "a list of results",
            Self::History => "a history",
            Self::Picture => "a picture",
            Self::Waveform => "a waveform",
            Self::Decisions => "a log of decisions",
            Self::Instance => "a generated instance",
        }
    }

    /// Whether the file at `path`, which begins with `head`, is of this kind.
    fn begins(self, head: &[u8], path: &Path) -> bool {
        let text = String::from_utf8_lossy(head);
        let lines: Vec<_> = text.lines().take(8).collect();
        let line = |index: usize| lines.get(index).copied().unwrap_or_default();
        match self {
            Self::Tour => line(0) == "city,name,distance" || line(2) == "TYPE: TOUR",
            Self::Assignment if line(0) == table::placement::HEADER.join(",") => true,
            Self::Assignment => {
                let numbers = |line: &str| -> Option<Vec<f64>> {
                    line.split(' ').map(|word| word.parse().ok()).collect()
                };
                let rows = lines.iter().map(|line| numbers(line));
                match rows.collect::<Option<Vec<_>>>().as_deref() {
                    Some([top, items]) => top.len() == 2 && top[0] == items.len() as f64,
                    _ => false,
                }
            }
            Self::Results if text.starts_with('{') => {
                let keys = ["corrections", "objectives", "version"];
                keys.iter()
                    .any(|key| text.starts_with(&format!("{{\"{key}\":")))
                    && ["\"solutions\":[", "\"determined\":"]
                        .iter()
                        .any(|key| text.contains(key))
            }
            Self::Results => {
                let mut reader = csv::Reader::from_reader(head);
                let headings = reader.headers().cloned().unwrap_or_default();
                let is_verdict = |name: &&str| matches!(*name, "feasible" | "violation");
                let mut last = headings.iter().rev().skip_while(is_verdict);
                let is_objective =
                    |name: &str| name.starts_with("min:") || name.starts_with("max:");
                last.next().is_some_and(is_objective)
                    || line(0) == "antenna,parameter,value,error,unit,determined"
            }
            Self::History => line(0).trim_end_matches(",cycles") == history_csv(&[]).trim_end(),
            Self::Decisions => line(0) == DECISIONS_HEADER,
            Self::Picture => {
                line(0).starts_with("<svg width=\"") && line(1).starts_with("<rect x=\"0\" y=\"0\"")
            }
            Self::Waveform if head.starts_with(&FST_HEADER) => head
                .get(74..)
                .is_some_and(|writer| writer.starts_with(b"paco ")),
            Self::Waveform => {
                let mut words = text.split_whitespace().take(16);
                words.any(|word| word == "$version") && words.next() == Some("paco")
            }
            Self::Instance => {
                let name = line(0).strip_prefix("NAME: ").unwrap_or_default();
                let shape = name.trim_end_matches(|c: char| c.is_ascii_digit() || c == '-');
                let is_named = ["uniform", "clustered", "asymmetric"].contains(&shape);
                is_named && name.contains('-')
                    || line(0).starts_with("# Synthetic: made by paco generate")
                    || is_our_qap(&text, path)
            }
        }
    }
}

/// QAPLIB's format has no room for a remark, so ours are known by their exact layout.
fn is_our_qap(head: &str, path: &Path) -> bool {
    let Ok(Problem::Qap(qap)) = read_problem(path) else {
        return false;
    };
    qaplib::Instance(&qap).to_string().starts_with(head)
}

fn head(path: &Path) -> io::Result<Vec<u8>> {
    let mut unpacked = Vec::new();
    let packed = MultiGzDecoder::new(File::open(path)?);
    if packed.take(HEAD).read_to_end(&mut unpacked).is_ok() {
        return Ok(unpacked);
    }
    let mut head = Vec::new();
    File::open(path)?.take(HEAD).read_to_end(&mut head)?;
    Ok(head)
}
