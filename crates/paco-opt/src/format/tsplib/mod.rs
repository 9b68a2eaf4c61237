//! TSPLIB instances and tours, after Reinelt's "TSPLIB 95".

mod document;
mod edges;
mod weights;
mod write;

use super::Error;
use super::source::{Source, comma_hint, lines, words};
use crate::problem::{MAX_CITIES, MAX_MATRIX_SIZE, Metric, Point, Tsp};
use document::Document;
pub(super) use write::{Instance, Tour};

/// Each `EDGE_WEIGHT_TYPE` that has a formula, with the number of coordinates that it takes.
pub const METRICS: [(&str, (Metric, usize)); 19] = [
    ("EUC_2D", (Metric::Euclidean, 2)),
    ("EUC_3D", (Metric::Euclidean, 3)),
    ("CEIL_2D", (Metric::Ceiling, 2)),
    ("MAN_2D", (Metric::Manhattan, 2)),
    ("MAN_3D", (Metric::Manhattan, 3)),
    ("MAX_2D", (Metric::Maximum, 2)),
    ("MAX_3D", (Metric::Maximum, 3)),
    ("ATT", (Metric::Att, 2)),
    ("GEO", (Metric::Geographic, 2)),
    ("XRAY1", (Metric::Xray1, 3)),
    ("XRAY2", (Metric::Xray2, 3)),
    // LKH's additions.
    ("CEIL_3D", (Metric::Ceiling, 3)),
    ("FLOOR_2D", (Metric::Floor, 2)),
    ("FLOOR_3D", (Metric::Floor, 3)),
    ("EXACT_2D", (Metric::Thousandths, 2)),
    ("EXACT_3D", (Metric::Thousandths, 3)),
    ("GEOM", (Metric::GeographicMetres, 2)),
    ("GEO_MEEUS", (Metric::Meeus, 2)),
    ("GEOM_MEEUS", (Metric::MeeusMetres, 2)),
];

/// Whether a line near the top is TSPLIB's, and could be no row of a table.
pub(super) fn has_keywords(text: &str) -> bool {
    lines(text).take(1000).any(|line| {
        let mut words = line.split(|letter: char| !letter.is_ascii_alphabetic() && letter != '_');
        let word = words.next().unwrap_or(line).to_ascii_uppercase();
        word.ends_with("_SECTION") || word.starts_with("EDGE_WEIGHT_")
    })
}

pub(super) fn read(source: &Source) -> Result<Tsp, Error> {
    let document = Document::parse(source, &["TSP", "ATSP"])?;
    let name = document.get("NAME").filter(|name| !name.is_empty());
    let name = name.map_or(source.stem(), |name| {
        name.strip_suffix(".tsp").unwrap_or(name)
    });
    let directed = document.choice("TYPE", [("TSP", false), ("ATSP", true)])?;
    let dimension = document.require("DIMENSION")?;
    let size = source.size(dimension, MAX_CITIES)?;

    let formulas = METRICS
        .into_iter()
        .map(|(name, formula)| (name, Some(formula)));
    let weight_type = document.choice("EDGE_WEIGHT_TYPE", formulas.chain([("EXPLICIT", None)]))?;
    check_factor(&document, weight_type.flatten().map(|(metric, _)| metric))?;
    let first = first_number(&document);
    let mut tsp = match (weight_type, document.get("EDGE_WEIGHT_SECTION")) {
        (None, None) => return Err(document.missing("EDGE_WEIGHT_TYPE")),
        (Some(Some(_)), Some(section)) => {
            let cause = "with an EDGE_WEIGHT_SECTION, EDGE_WEIGHT_TYPE must be EXPLICIT";
            return Err(source.error_at(section, cause));
        }
        (Some(Some((metric, axes))), None) => {
            let section = document.require("NODE_COORD_SECTION")?;
            let points = read_points(source, section, (first, size), axes)?;
            let tsp = Tsp::from_coordinates(name, metric, points);
            let tsp = tsp.map_err(|cause| source.error_at(section, cause))?;
            check_scale(&tsp).map_err(|cause| source.error_at(section, cause))?;
            tsp
        }
        _ => weights::read(
            &document,
            name,
            source.size(dimension, MAX_MATRIX_SIZE)?,
            directed,
        )?,
    };
    if directed == Some(true) {
        tsp = tsp.directed().map_err(|cause| source.error(cause))?;
    }
    if let Some(points) = read_display(&document, &tsp)? {
        tsp = tsp.with_display(points);
    }
    if first == 0 {
        // Solutions count from 1, so the file's own numbers serve as names.
        let names = (0..size).map(|city| city.to_string()).collect();
        tsp = tsp.with_names(names).map_err(|cause| source.error(cause))?;
    }
    edges::read(&document, tsp, first)
}

/// The number of the first city: 0 if the list of cities has one with that number, and otherwise 1.
fn first_number(document: &Document) -> i64 {
    let section = (document.get("NODE_COORD_SECTION")).or(document.get("DISPLAY_DATA_SECTION"));
    let numbers = lines(section.unwrap_or_default()).filter_map(|line| words(line).next());
    let mut numbers = numbers.map(str::parse::<f64>);
    let size = document.get("DIMENSION").map(str::parse::<f64>);
    // With a last city too, the 0 is the mistake.
    let is_from_zero =
        numbers.clone().any(|number| number == Ok(0.0)) && !numbers.any(|at| Some(at) == size);
    i64::from(!is_from_zero)
}

/// Refuses a `SCALE`, by which LKH multiplies distances, unless it is the one that is implied.
fn check_factor(document: &Document, metric: Option<Metric>) -> Result<(), Error> {
    let implied = match metric {
        Some(Metric::Thousandths) => 1000,
        _ => 1,
    };
    match document.get("SCALE") {
        Some(word) if document.source.integer(word)? != implied => {
            let cause = format!(
                "this EDGE_WEIGHT_TYPE has a SCALE of {implied}; remove the line, and multiply \
                 the coordinates or weights instead"
            );
            Err(document.source.error_at(word, cause))
        }
        _ => Ok(()),
    }
}

/// Where to draw the cities. Beside a matrix, node coordinates serve only for that.
fn read_display(document: &Document, tsp: &Tsp) -> Result<Option<Vec<[f64; 2]>>, Error> {
    let (section, axes) = match (
        document.get("DISPLAY_DATA_SECTION"),
        document.get("NODE_COORD_SECTION"),
    ) {
        (Some(section), _) => (section, 2),
        (None, Some(section)) if tsp.coordinates().is_none() => {
            let types = [("TWOD_COORDS", 2), ("THREED_COORDS", 3)];
            (
                section,
                document.choice("NODE_COORD_TYPE", types)?.unwrap_or(2),
            )
        }
        _ => return Ok(None),
    };
    let numbers = (first_number(document), tsp.size());
    let points = read_points(document.source, section, numbers, axes)?;
    Ok(Some(points.into_iter().map(|[x, y, _]| [x, y]).collect()))
}

/// Reads lines of a city's number and its coordinates, in any order.
fn read_points(
    source: &Source,
    section: &str,
    (first, size): (i64, usize),
    axes: usize,
) -> Result<Vec<Point>, Error> {
    // Some writers end every section with -1.
    let rows = lines(section).filter(|&line| line != "-1");
    let found = rows.clone().count();
    if found != size {
        let place = rows.take(size + 1).last().unwrap_or(section);
        let cause = format!("DIMENSION is {size}, but the section has {found} cities");
        return Err(source.error_at(place, cause));
    }
    let mut points = vec![[0.0; 3]; size];
    let mut seen = vec![false; size];
    let mut fields = Vec::new();
    for line in rows {
        fields.clear();
        fields.extend(words(line));
        if fields.len() != axes + 1 {
            let hint = if fields.len() > axes {
                comma_hint(line)
            } else {
                ""
            };
            let found = fields.len();
            let cause = format!(
                "expected a city's number and {axes} coordinates, but found {found} values{hint}"
            );
            return Err(source.error_at(line, cause));
        }
        let city = edges::city(source, fields[0], (first, size))? as usize;
        if std::mem::replace(&mut seen[city], true) {
            let number = city as i64 + first;
            return Err(source.error_at(line, format!("city {number} is numbered twice")));
        }
        for (coordinate, word) in points[city].iter_mut().zip(&fields[1..]) {
            *coordinate = source.real(word)?;
        }
    }
    Ok(points)
}

/// Refuses cities, typically in the unit square, whose differences are all lost to rounding.
fn check_scale(tsp: &Tsp) -> Result<(), &'static str> {
    let Some((metric, points)) = tsp.coordinates() else {
        return Ok(());
    };
    // The unit square's diagonal comes to 2 under these.
    let diagonal = if matches!(metric, Metric::Ceiling | Metric::Manhattan) {
        2
    } else {
        1
    };
    let fractional = points.iter().flatten().any(|value| value.fract() != 0.0);
    if tsp.distance_bound() <= diagonal
        && fractional
        && points.iter().any(|point| *point != points[0])
    {
        return Err(
            "TSPLIB rounds distances to whole numbers, and these cities are so close that \
                    theirs all round to about 0 or 1; write EDGE_WEIGHT_TYPE: EXACT_2D for thousandths, or \
                    multiply the coordinates, say by 1000000",
        );
    }
    Ok(())
}

/// A tour file's `DIMENSION`, if it has one, and its cities.
pub(super) fn read_tour(
    source: &Source,
) -> Result<(Option<&str>, impl Iterator<Item = &str>), Error> {
    let document = Document::parse(source, &["TOUR", "TSP", "ATSP"])?;
    let (numbers, is_city) = (words(document.require("TOUR_SECTION")?), |word: &&str| {
        *word != "-1"
    });
    if let Some(word) = numbers.clone().skip_while(is_city).find(is_city) {
        return Err(source.error_at(word, "a second tour begins here; give one tour a file"));
    }
    Ok((document.get("DIMENSION"), numbers.take_while(is_city)))
}
