//! Residual delays as a table, with columns that are found by their headings.

use super::Table;
use crate::format::Error;
use crate::format::source::{Source, lines, quoted};
use crate::problem::antenna::{MAX_ANTENNAS, Observation, Session};

/// Headings, each with what turns its numbers into days or into nanoseconds.
const TIMES: [(&str, f64); 7] = [
    ("time", 1.0),
    ("time_day", 1.0),
    ("time_days", 1.0),
    ("mjd", 1.0),
    ("utc", 1.0),
    ("time_h", 1.0 / 24.0),
    ("time_s", 1.0 / 86_400.0),
];
const DELAYS: [(&str, f64); 3] = [("delay_ns", 1.0), ("delay_ps", 1e-3), ("delay_s", 1e9)];
/// The header is within this many lines of the top, remarks aside.
const MOST_TITLES: usize = 20;

/// `Delay (ns)` as `delay_ns`.
fn key(heading: &str) -> String {
    let words = heading.split(|letter: char| !letter.is_alphanumeric());
    let words: Vec<_> = words.filter(|word| !word.is_empty()).collect();
    words.join("_").to_lowercase()
}

fn is_header<'a>(cells: impl Iterator<Item = &'a str>) -> bool {
    let is_telling = |key: &String| {
        matches!(
            &**key,
            "baseline" | "band" | "sx" | "sy" | "sz" | "hour_angle" | "declination" | "delay"
        ) || DELAYS.iter().any(|(name, _)| name == key)
    };
    cells.take(100).map(key).filter(is_telling).count() >= 2
}

/// Whether the text is meant as delays, though it may lack a column.
pub(in crate::format) fn is_meant(text: &str) -> bool {
    (lines(text).take(MOST_TITLES)).any(|line| is_header(line.split([',', ';', '\t'])))
}

pub(in crate::format) fn read(source: &Source) -> Result<Session, Error> {
    let table = Table::new(source)?;
    let header = (0..table.height())
        .find(|&row| is_header(table.row(row)))
        .unwrap_or(0);
    let keys: Vec<_> = table.row(header).map(key).collect();
    let find = |name: &str| keys.iter().position(|key| key == name);
    let missing = |what: &str| table.error(header, format!("there is no column {what}"));
    let need = |name: &str| find(name).ok_or_else(|| missing(&format!("`{name}`")));
    let scaled = |names: &[(&str, f64)]| {
        names
            .iter()
            .find_map(|&(name, scale)| Some((find(name)?, scale)))
    };
    let time = scaled(&TIMES).ok_or_else(|| missing("`time`"))?;
    let delay = scaled(&DELAYS).ok_or_else(|| missing("`delay_ns`, `delay_ps` or `delay_s`"))?;
    let band = need("band")?;
    let baseline = match (find("baseline"), find("from").or(find("to"))) {
        (None, Some(_)) => vec![need("from")?, need("to")?],
        _ => vec![need("baseline")?],
    };
    let direction = match (find("sx"), find("hour_angle").or(find("declination"))) {
        (None, Some(_)) => vec![need("hour_angle")?, need("declination")?],
        _ => vec![need("sx")?, need("sy")?, need("sz")?],
    };
    let columns = [time.0, delay.0, band]
        .into_iter()
        .chain(baseline.clone())
        .chain(direction.clone());
    if let Some(twin) = columns
        .map(|at| &keys[at])
        .find(|&own| keys.iter().filter(|&key| key == own).count() > 1)
    {
        return Err(table.error(header, format!("two columns are called `{twin}`")));
    }

    let (mut antennas, mut bands, mut observations) = (Vec::new(), Vec::new(), Vec::new());
    for row in header + 1..table.height() {
        table.check_length(row, header)?;
        let cell = |column: usize| table.cell(row, column);
        let names: Vec<_> = match baseline[..] {
            [column] => cell(column).split('-').map(str::trim).collect(),
            _ => baseline.iter().map(|&column| cell(column)).collect(),
        };
        if names.len() != 2 || names.contains(&"") {
            let wanted =
                "two antennas, as A-B; if a name has a hyphen, use columns `from` and `to`";
            return Err(table.bad_cell(row, baseline[0], wanted));
        } else if cell(band).is_empty() {
            return Err(table.bad_cell(row, band, "a band's name"));
        }
        let index = |known: &mut Vec<String>, name: &str, most: usize, kind: &str| {
            let index = known
                .iter()
                .position(|old| old == name)
                .unwrap_or(known.len());
            known.extend((index == known.len()).then(|| name.into()));
            let cause = || {
                format!(
                    "there can be {most} {kind}, and {} is one more",
                    quoted(name)
                )
            };
            (index < most)
                .then_some(index)
                .ok_or_else(|| table.error(row, cause()))
        };
        let parts: Result<Vec<_>, _> = direction.iter().map(|&at| table.finite(row, at)).collect();
        let parts = parts?;
        let days = table.finite(row, time.0).map(|number| number * time.1).ok();
        let wanted = "a number, or a time such as 2024-03-01T12:30:00";
        let mut antenna = |end: usize| index(&mut antennas, names[end], MAX_ANTENNAS, "antennas");
        observations.push(Observation {
            time: (days.or_else(|| julian(cell(time.0))))
                .ok_or_else(|| table.bad_cell(row, time.0, wanted))?,
            ends: [antenna(0)?, antenna(1)?],
            band: index(&mut bands, cell(band), 2, "bands")?,
            direction: match parts[..] {
                [x, y, z] => [x, y, z],
                _ if parts[1].abs() <= 90.0 => Observation::towards(parts[0], parts[1]),
                _ => return Err(table.bad_cell(row, direction[1], "degrees from -90 to 90")),
            },
            delay: table.finite(row, delay.0)? * delay.1,
        });
    }
    // The bands' order must not depend on that of the rows.
    if !bands.is_sorted() {
        bands.reverse();
        observations.iter_mut().for_each(|at| at.band = 1 - at.band);
    }
    Session::new(source.stem(), antennas, bands, observations).map_err(|error| {
        match error.observation {
            Some(index) => table.error(header + 1 + index, error),
            None => source.error(error),
        }
    })
}

/// A date and time as a modified Julian date. Without a zone, it is UTC.
fn julian(text: &str) -> Option<f64> {
    let stamp: toml::value::Datetime = text.parse().ok()?;
    let (date, time) = (stamp.date?, stamp.time?);
    // Years that begin in March end with their leap day.
    let months = i64::from(date.year) * 12 + i64::from(date.month) - 3;
    let (year, month) = (months.div_euclid(12), months.rem_euclid(12));
    let days = 365 * year + year / 4 - year / 100 + year / 400 + (153 * month + 2) / 5;
    let zone = match stamp.offset {
        Some(toml::value::Offset::Custom { minutes }) => minutes,
        _ => 0,
    };
    let minutes = f64::from(time.hour) * 60.0 + f64::from(time.minute) - f64::from(zone);
    let seconds =
        f64::from(time.second.unwrap_or(0)) + f64::from(time.nanosecond.unwrap_or(0)) * 1e-9;
    Some((days + i64::from(date.day) - 678_882) as f64 + (minutes * 60.0 + seconds) / 86_400.0)
}

#[cfg(test)]
mod tests {
    use super::*;

    fn session(text: &str) -> Result<Session, String> {
        assert!(is_meant(text));
        read(&Source::new("delays.csv", text)).map_err(|error| error.to_string())
    }

    #[test]
    fn every_spelling_gives_the_same_observation() {
        for text in [
            "time,baseline,band,sx,sy,sz,delay_ns\n51544.5,A-B,X,1,0,0,1.5",
            "# note\nDelay (ps);From;To;Band;Hour angle;Declination;MJD\r\n1500;A;B;X;0;0;51544,5\r\n",
            "Run 7\nutc\tbaseline\tband\tsx\tsy\tsz\tdelay_s\n2000-01-01 13:00:00+01:00\tA - B\tX\t1\t0\t0\t1.5e-9",
        ] {
            let read = session(text).unwrap();
            let at = &read.observations()[0];
            assert_eq!(
                (at.time, at.direction),
                (51544.5, [1.0, 0.0, 0.0]),
                "{text}"
            );
            assert!((at.delay - 1.5).abs() < 1e-12 && read.antennas() == ["A", "B"]);
        }
    }

    #[test]
    fn a_fault_names_its_line_and_cause() {
        let header = "time,baseline,band,sx,sy,sz,delay_ns\n0,A-B,X,1,0,0,1\n";
        for (text, fault) in [
            (
                header.replace("band", "bund"),
                "line 1: there is no column `band`",
            ),
            (header.replace("_ns", ""), "`delay_ns`"),
            (
                format!("{header}0,A-A,X,1,0,0,1"),
                "line 3: a baseline needs two different",
            ),
            (
                format!("{header}0,A-B,X,1,1,0,1"),
                "line 3: the direction must be a unit vector",
            ),
            (format!("{header}0,A-B-C,X,1,0,0,1"), "`from` and `to`"),
            (
                format!("{header}0,A-B,S,1,0,0,1\n0,A-B,K,1,0,0,1"),
                "line 4: there can be 2 bands",
            ),
            (
                format!("{header}noon,A-B,X,1,0,0,1"),
                "line 3: column 1 holds `noon`",
            ),
        ] {
            let message = session(&text).unwrap_err();
            assert!(message.contains(fault), "{message}");
        }
    }
}
