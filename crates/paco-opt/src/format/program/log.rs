//! Each evaluation as a row of CSV: the variables, objectives, constraints, equalities and the run's seed.

use std::fs::File;
use std::io::{self, Read, Seek, SeekFrom, Write};
use std::path::{Path, PathBuf};
use std::time::{Duration, Instant};

use crate::format::Error;
use crate::format::function::{headings, value_of};
use crate::format::rows::csv_text;
use crate::format::source::{Source, lines, words};
use crate::problem::function::{Function, Values};
use crate::run::Cost;

/// A row is in the file at once. It is forced onto the disk if the last one was this long ago.
const SYNC_INTERVAL: Duration = Duration::from_secs(1);

/// Marks a point that is to be tried again. A failure that would only recur is spelt `nan`.
const UNANSWERED: &str = "NaN";

/// An evaluation that the log held when it was opened.
pub(super) struct Row {
    pub point: Vec<f64>,
    pub values: Values,
    /// Whether it has the run's seed.
    pub is_own: bool,
    pub is_answered: bool,
}

pub(super) struct Log {
    path: PathBuf,
    file: File,
    seed: u64,
    synced: Instant,
    /// The file's length when it was opened.
    start: u64,
    /// The bytes of each row since then, and the copy of the program that it came from.
    added: Vec<(usize, usize)>,
}

/// The seed of a log's last row, if there is one: a run resumes without being told it.
pub fn logged_seed(path: &Path) -> Result<Option<u64>, Error> {
    if !path.is_file() {
        return Ok(None);
    }
    let source = Source::read(path)?;
    let last = lines(whole_lines(&source.text)).last();
    Ok(last.and_then(|row| words(row).last()?.parse().ok()))
}

/// A run that was killed may have left half a row.
fn whole_lines(text: &str) -> &str {
    &text[..text.rfind(['\n', '\r']).map_or(0, |end| end + 1)]
}

impl Log {
    /// Opens or starts a log, and gives the rows that it has.
    pub fn open(path: &Path, shape: &Function, seed: u64) -> Result<(Self, Vec<Row>), Error> {
        let refusal = |cause| Error::write(path, cause);
        if path == "-" || path.exists() && !path.is_file() {
            return Err(refusal(io::Error::other("a log must be an ordinary file")));
        }
        let Some(mut file) = open_alone(path).map_err(refusal)? else {
            return Err(refusal(io::Error::other("another run is using it")));
        };
        let constraints = (1..=shape.constraints()).map(|number| format!("g{number}"));
        let equalities = (1..=shape.equalities()).map(|number| format!("h{number}"));
        let columns = headings(shape)
            .chain(constraints)
            .chain(equalities)
            .chain(["seed".into()]);
        let header = csv_text([columns.collect()]);
        let source = Source::read(path)?;
        let whole = whole_lines(&source.text);
        let (first, body) = whole.split_once(['\n', '\r']).unwrap_or((&source.text, ""));
        if !source.text.is_empty() && (whole.is_empty() || !words(first).eq(words(&header))) {
            let cause = format!("it is not a log with the columns {}", header.trim());
            return Err(source.error_at(first, cause));
        }
        let rows = lines(body).map(|line| row(&source, line, shape, seed));
        let rows = rows.collect::<Result<_, _>>()?;

        let (length, torn) = (
            file.metadata().map_err(refusal)?.len(),
            source.text.len() - whole.len(),
        );
        // Rows are appended as plain UTF-8, which may follow nothing else but its byte-order mark.
        if !matches!(length.checked_sub(source.text.len() as u64), Some(0 | 3)) {
            return Err(source.error("a log must be plain UTF-8, so that rows can be added"));
        }
        cut(&mut file, length - torn as u64).map_err(refusal)?;
        if whole.is_empty() {
            file.write_all(header.as_bytes()).map_err(refusal)?;
        }
        let log = Self {
            path: path.into(),
            start: file.metadata().map_err(refusal)?.len(),
            added: Vec::new(),
            file,
            seed,
            synced: Instant::now(),
        };
        Ok((log, rows))
    }

    /// Adds the row of a copy of the program. Unless it `is_final`, a later run tries it again.
    pub fn append(
        &mut self,
        mut cells: Vec<String>,
        values: &[f64],
        is_final: bool,
        copy: usize,
    ) -> Result<(), Error> {
        cells.extend(values.iter().map(|&value| match is_final {
            true => Cost::Real(value).to_string().to_lowercase(),
            false => UNANSWERED.into(),
        }));
        let row = format!("{},{}\n", cells.join(","), self.seed);
        self.added.push((row.len(), copy));
        let mut written = self.file.write_all(row.as_bytes());
        if self.synced.elapsed() >= SYNC_INTERVAL {
            written = written.and_then(|()| self.file.sync_data());
            self.synced = Instant::now();
        }
        written.map_err(|cause| Error::write(&self.path, cause))
    }

    /// Moves a copy's rows to a file beside the log that no run reads, and says so.
    pub fn reject(&mut self, copy: usize) -> Result<Option<String>, Error> {
        let count = self.added.iter().filter(|row| row.1 == copy).count();
        if count == 0 {
            return Ok(None);
        }
        let rejected = self.remove(copy);
        let rejected = rejected.map_err(|cause| Error::write(&self.path, cause))?;
        let path = self.path.with_added_extension("rejected");
        let file = File::options().append(true).create(true).open(&path);
        (file.and_then(|mut file| file.write_all(&rejected)))
            .map_err(|cause| Error::write(&path, cause))?;
        Ok(Some(format!(
            "{count} rows of the log were moved to {}",
            path.display()
        )))
    }

    /// Takes a copy's rows out of the file, which is rewritten in place to keep its lock.
    fn remove(&mut self, copy: usize) -> io::Result<Vec<u8>> {
        let (mut kept, mut removed) = (Vec::new(), Vec::new());
        self.file.seek(SeekFrom::Start(self.start))?;
        let mut rows = io::BufReader::new(&self.file);
        for &(length, from) in &self.added {
            let into = if from == copy {
                &mut removed
            } else {
                &mut kept
            };
            rows.by_ref().take(length as u64).read_to_end(into)?;
        }
        self.added.retain(|row| row.1 != copy);
        cut(&mut self.file, self.start)?;
        self.file.write_all(&kept)?;
        self.file.sync_data().map(|()| removed)
    }
}

/// Opens a file that others may then read but no other run may write; `None` if one has it.
///
/// It is not opened for appending, since Windows cannot shorten such a file.
fn open_alone(path: &Path) -> io::Result<Option<File>> {
    let mut options = File::options();
    options.read(true).write(true).create(true).truncate(false);
    // A lock on Windows would keep readers out too.
    #[cfg(windows)]
    {
        const FILE_SHARE_READ: u32 = 1;
        const ERROR_SHARING_VIOLATION: i32 = 32;
        std::os::windows::fs::OpenOptionsExt::share_mode(&mut options, FILE_SHARE_READ);
        match options.open(path) {
            Err(error) if error.raw_os_error() == Some(ERROR_SHARING_VIOLATION) => Ok(None),
            file => file.map(Some),
        }
    }
    #[cfg(not(windows))]
    {
        let file = options.open(path)?;
        let is_held = matches!(file.try_lock(), Err(std::fs::TryLockError::WouldBlock));
        Ok((!is_held).then_some(file))
    }
}

/// Ends a file after `length` bytes, where the next write then goes.
fn cut(file: &mut File, length: u64) -> io::Result<()> {
    file.set_len(length)?;
    file.seek(SeekFrom::Start(length)).map(drop)
}

fn row(source: &Source, line: &str, shape: &Function, seed: u64) -> Result<Row, Error> {
    let variables = shape.variables();
    let number = |(index, word): (usize, &str)| {
        value_of(variables.get(index), word, word.parse().ok())
            .map_err(|cause| source.error_at(word, cause))
    };
    let numbers = words(line).enumerate().map(number);
    let numbers = numbers.collect::<Result<Vec<f64>, _>>()?;
    let columns = variables.len() + shape.width() + 1;
    if numbers.len() != columns {
        let cause = format!("a row has {columns} numbers, not {}", numbers.len());
        return Err(source.error_at(line, cause));
    }
    let (point, values) = numbers[..columns - 1].split_at(variables.len());
    Ok(Row {
        point: point.into(),
        values: values.into(),
        is_own: words(line).last().and_then(|word| word.parse().ok()) == Some(seed),
        is_answered: words(line)
            .skip(variables.len())
            .all(|word| word != UNANSWERED),
    })
}
