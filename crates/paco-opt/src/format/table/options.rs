//! What a user may say about a table, and the account of how one was read.

use std::fmt;
use std::str::FromStr;

use serde::{Deserialize, Serialize};

/// What the rows of a table are.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Layout {
    /// Points in the plane or in space.
    Points,
    /// Places on the globe, by latitude and longitude in degrees.
    Places,
    /// The costs from one city to all the others.
    Matrix,
    /// Two cities, and the cost from the first to the second.
    Pairs,
}

impl Layout {
    /// Every layout.
    pub const ALL: [Self; 4] = [Self::Points, Self::Places, Self::Matrix, Self::Pairs];

    /// The layout's name, as users write it.
    pub fn name(self) -> &'static str {
        match self {
            Self::Points => "points",
            Self::Places => "places",
            Self::Matrix => "matrix",
            Self::Pairs => "pairs",
        }
    }
}

impl FromStr for Layout {
    type Err = &'static str;

    fn from_str(name: &str) -> Result<Self, Self::Err> {
        let found = Self::ALL.into_iter().find(|layout| layout.name() == name);
        found.ok_or("a table holds points, places, a matrix or pairs")
    }
}

/// Settles what a table does not say about itself. The default settles nothing.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct TableOptions {
    /// What the rows are.
    pub layout: Option<Layout>,
    /// The columns to use, by heading or by number from 1: x, y and perhaps z; latitude and
    /// longitude; or origin, destination and cost. In JSON, the key of one of several matrices.
    pub columns: Vec<String>,
}

impl TableOptions {
    /// Whether everything is left to the file.
    pub fn is_empty(&self) -> bool {
        self.layout.is_none() && self.columns.is_empty()
    }

    pub(in crate::format) fn of(layout: Layout) -> Self {
        Self {
            layout: Some(layout),
            columns: Vec::new(),
        }
    }

    pub(in crate::format) fn with(
        layout: Option<Layout>,
        columns: impl IntoIterator<Item = impl Into<String>>,
    ) -> Self {
        Self {
            layout,
            columns: columns.into_iter().map(Into::into).collect(),
        }
    }
}

/// The options as the keys of a study's problem.
impl fmt::Display for TableOptions {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        let layout = self
            .layout
            .map(|layout| format!("as = {:?}", layout.name()));
        let columns = (!self.columns.is_empty()).then(|| format!("columns = {:?}", self.columns));
        out.write_str(&Vec::from_iter(layout.into_iter().chain(columns)).join(", "))
    }
}

/// How a table was read.
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
#[non_exhaustive]
pub struct Reading {
    /// What the rows are.
    #[serde(rename = "as")]
    pub layout: Layout,
    /// The number of rows of data.
    pub rows: usize,
    /// The headings of the columns that gave the costs, or their numbers from 1. For a matrix, only
    /// its key in JSON.
    pub columns: Vec<String>,
    /// `euclidean`, `great-circle`, or `explicit` for costs that the table lists.
    pub metric: &'static str,
    /// The unit of the costs, if the table or the metric gives one.
    pub unit: Option<String>,
    /// Whether the table gives only one direction of each edge, which then holds for both.
    pub mirrored: bool,
    /// The directed edges that are forbidden because they have no entry.
    pub missing: usize,
    /// The lines that hold a title, a count of rows, or totals.
    pub skipped_lines: Vec<usize>,
}

impl fmt::Display for Reading {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        match self.layout {
            Layout::Matrix => write!(out, "a matrix of {} rows", self.rows)?,
            layout => write!(out, "{} {}", self.rows, layout.name())?,
        }
        match &self.columns[..] {
            [] => {}
            [key] => write!(out, " under {key}")?,
            columns => write!(out, " in columns {}", columns.join(", "))?,
        }
        let unit = self.unit.as_deref().unwrap_or("the file's unit");
        write!(out, "; {} costs in {unit}", self.metric)?;
        if self.mirrored {
            write!(out, "; each holds both ways")?;
        }
        if self.missing > 0 {
            write!(out, "; edges forbidden as missing: {}", self.missing)?;
        }
        if !self.skipped_lines.is_empty() {
            let lines = Vec::from_iter(self.skipped_lines.iter().map(usize::to_string));
            write!(out, "; lines skipped: {}", lines.join(", "))?;
        }
        Ok(())
    }
}
