//! The serialised form of a [`Tsp`]. Reading it makes the checks of the constructors.

use serde::{Deserialize, Deserializer, Serialize, Serializer, de};

use super::{Tsp, Unrounded};
use crate::problem::{Metric, Point};

#[derive(Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
struct Stored {
    name: String,
    size: usize,
    distances: Distances,
    symmetric: bool,
    open: bool,
    ends: [Option<u32>; 2],
    fixed: Vec<(u32, u32)>,
    /// Whether `listed` are the only allowed edges, or else the forbidden ones.
    sparse: bool,
    listed: Vec<(u32, u32)>,
    display: Option<Vec<[f64; 2]>>,
    names: Option<Vec<String>>,
    scale: Option<f64>,
    unrounded: Option<Lengths>,
}

#[derive(Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
enum Distances {
    Matrix(Vec<i64>),
    Points(Metric, Vec<Point>, Vec<((u32, u32), i64)>),
}

/// [`Unrounded`], with a list for its map, as JSON's keys can only be text.
#[derive(Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
enum Lengths {
    Matrix(Vec<f64>),
    Points(Vec<Point>, Point, Vec<((u32, u32), f64)>),
}

impl Serialize for Tsp {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        let edit = |(from, to)| ((from, to), self.distance(from as usize, to as usize));
        let row = |from| (0..self.size).map(move |to| self.distance(from, to));
        let stored = Stored {
            name: self.name().into(),
            size: self.size,
            distances: match self.space() {
                Some(space) => Distances::Points(
                    space.metric,
                    space.points.clone(),
                    self.edited_edges().map(edit).collect(),
                ),
                None => Distances::Matrix((0..self.size).flat_map(row).collect()),
            },
            symmetric: self.symmetric,
            open: self.open,
            ends: self.ends,
            fixed: self.fixed.to_vec(),
            sparse: self.is_sparse(),
            listed: self.listed_edges().collect(),
            display: self.display().map(Into::into),
            names: self.names().map(Into::into),
            scale: self.scale,
            unrounded: self.unrounded().map(|unrounded| match unrounded {
                Unrounded::Matrix(costs) => Lengths::Matrix(costs.clone()),
                Unrounded::Points {
                    points,
                    origin,
                    edits,
                } => Lengths::Points(points.clone(), *origin, Vec::from_iter(edits.clone())),
            }),
        };
        stored.serialize(serializer)
    }
}

impl<'de> Deserialize<'de> for Tsp {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        Stored::deserialize(deserializer)?
            .tsp()
            .map_err(de::Error::custom)
    }
}

impl Stored {
    fn tsp(self) -> Result<Tsp, Box<dyn std::error::Error>> {
        let (name, size) = (&self.name, self.size);
        let mut tsp = match self.distances {
            Distances::Matrix(entries) => Tsp::from_matrix(name, size, entries)?,
            Distances::Points(metric, points, edits) => {
                Tsp::from_edited_coordinates(name, metric, points, edits.into_iter().collect())?
            }
        };
        let is_mirrored = |(from, to): (u32, u32)| {
            let (from, to) = (from as usize, to as usize);
            from.max(to) < size
                && (!self.symmetric || tsp.distance(from, to) == tsp.distance(to, from))
        };
        let is_whole = tsp.size == size
            && (tsp.symmetric || !self.symmetric)
            && tsp.edited_edges().all(is_mirrored)
            && self.display.as_ref().is_none_or(|all| all.len() == size)
            && self
                .scale
                .map_or(self.unrounded.is_none(), |scale| scale > 0.0)
            && match &self.unrounded {
                Some(Lengths::Matrix(costs)) => costs.len() == size * size,
                Some(Lengths::Points(points, ..)) => points.len() == size,
                None => true,
            };
        if !is_whole {
            return Err(format!("the parts of the instance {name:?} do not agree").into());
        }
        if self.ends != [None; 2] {
            tsp = tsp.with_ends(self.ends[0], self.ends[1])?;
        }
        (tsp.symmetric, tsp.scale) = (self.symmetric, self.scale);
        tsp.open |= self.open;
        tsp.display = self.display.map(Into::into);
        tsp.unrounded = self.unrounded.map(|lengths| match lengths {
            Lengths::Matrix(costs) => Unrounded::Matrix(costs).into(),
            Lengths::Points(points, origin, edits) => Unrounded::Points {
                points,
                origin,
                edits: edits.into_iter().collect(),
            }
            .into(),
        });
        if let Some(names) = self.names {
            tsp = tsp.with_names(names)?;
        }
        let tsp = match self.sparse {
            true => tsp.with_only_edges(&self.listed)?,
            false => tsp.with_forbidden_edges(&self.listed)?,
        };
        Ok(tsp.with_fixed_edges(&self.fixed)?)
    }
}
