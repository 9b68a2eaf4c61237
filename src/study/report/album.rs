//! The figures of a problem, as they are collected.

use super::data::{Entrant, Group};
use crate::study::Error;
use paco_opt::plot::compare::{Curve, Curves};

/// A figure, with its file's name and what it shows.
pub(super) struct Figure {
    pub name: String,
    pub note: String,
    pub svg: String,
}

/// Collects a problem's figures.
pub(super) struct Album<'a> {
    pub group: &'a Group<'a>,
    /// The entrants that get a curve.
    pub shown: Vec<&'a Entrant<'a>>,
    pub figures: Vec<Figure>,
}

impl Album<'_> {
    pub fn add(&mut self, kind: &str, note: String, svg: String) {
        let name = format!("{}_{kind}", self.group.stem());
        self.figures.push(Figure { name, note, svg });
    }

    pub fn draw(&mut self, kind: &str, note: &str, curves: Curves) -> Result<(), Error> {
        let has_value = |curve: &Curve| curve.points.iter().any(|at| at.1.is_finite());
        if curves.curves.iter().any(has_value) {
            self.add(kind, note.into(), curves.svg(&self.group.subject.label)?);
        }
        Ok(())
    }
}
