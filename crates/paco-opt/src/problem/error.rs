//! Why an instance or a solution is refused.

/// Why an instance or a solution is refused. Cities and items count from 0; labels and messages from 1.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
#[allow(missing_docs, reason = "each message explains its variant")]
pub enum Error {
    #[error("a problem needs at least one city or facility")]
    Empty,
    #[error("a size of {size} is above the limit of {limit}")]
    TooLarge { size: usize, limit: usize },
    #[error("a matrix of size {size} needs {} entries, not {found}", size * size)]
    MatrixLength { size: usize, found: usize },
    #[error("city {} has a coordinate that is not a finite number", one_based(*city))]
    NotFinite { city: u32 },
    #[error("city {} is not on the globe: a latitude is within 90 degrees of 0, and a longitude within 360", one_based(*city))]
    OffTheGlobe { city: u32 },
    #[error("the cost from {} to {} is neither a finite number nor inf, which forbids the edge", one_based(*from), one_based(*to))]
    NotACost { from: u32, to: u32 },
    #[error("no city has the name or number `{}`", .0.escape_debug())]
    UnknownCity(String),
    #[error("several cities are called `{}`, so give a number", .0.escape_debug())]
    SharedName(String),
    #[error("there are {found} names for {size} cities")]
    NameCount { found: usize, size: usize },
    #[error(
        "the numbers are too large: a distance or entry must stay within 2^53, \
         and the cost of any solution within 2^60"
    )]
    Overflow,
    #[error(
        "the cost from {} to {} is so much larger than the others that tours cannot be told \
         apart; if it stands for an edge that must not be used, write `inf` instead",
        one_based(*from), one_based(*to)
    )]
    Imprecise { from: u32, to: u32 },
    #[error(
        "city {} is so far from the others that their tours cannot be told apart; correct its \
         coordinates or leave it out, or give a matrix with `inf` for edges that must not be used",
        one_based(*city)
    )]
    Outlier { city: u32 },
    #[error("the solution has {found} entries, but the problem's size is {size}")]
    SolutionLength { found: usize, size: usize },
    #[error("{} is not between 1 and {size}", one_based(*item))]
    OutOfRange { item: u32, size: usize },
    #[error("{} appears twice", one_based(*item))]
    Repeated { item: u32 },
    #[error("an edge joins city {} to itself", one_based(*city))]
    Loop { city: u32 },
    #[error("city {} has more fixed edges than a tour can use", one_based(*city))]
    FixedBranch { city: u32 },
    #[error("the fixed edges close a cycle through city {} that leaves cities out", one_based(*city))]
    FixedCycle { city: u32 },
    #[error("the fixed edges form a closed tour, so no open path holds them all")]
    FixedTourIsClosed,
    #[error("an open path cannot both start and end at city {}", one_based(*city))]
    SameEnds { city: u32 },
    #[error("no path with these ends holds all the fixed edges")]
    FixedAgainstEnds,
    #[error("{label} cannot be removed, as the route starts or ends there")]
    EndRemoved { label: u32 },
    #[error("the edge from {} to {} is both fixed and forbidden", one_based(*from), one_based(*to))]
    FixedAndForbidden { from: u32, to: u32 },
    #[error(
        "there are {facilities} facilities for {locations} locations, and each needs its own; the \
         first matrix is between the facilities, and the second between the locations"
    )]
    TooFewLocations { facilities: usize, locations: usize },
    #[error("there are {found} names for {size} {items}")]
    AssignmentNames {
        found: usize,
        size: usize,
        items: &'static str,
    },
    #[error("no {item} has the name or number `{}`; the numbers run from 1 to {count}{}", name.escape_debug(), some_of(names))]
    UnknownItem {
        item: &'static str,
        name: String,
        count: usize,
        names: Vec<String>,
    },
    #[error("more than one {item} is called `{}`, so give a number", name.escape_debug())]
    SharedItemName { item: &'static str, name: String },
    #[error("facility {facility} cannot be at both location {} and location {}", locations[0], locations[1])]
    FixedTwice {
        facility: String,
        locations: [String; 2],
    },
    #[error("facilities {} and {} cannot both be at location {location}", facilities[0], facilities[1])]
    FixedTogether {
        facilities: [String; 2],
        location: String,
    },
    #[error("{location} cannot be removed, as facility {facility} is fixed at that location")]
    FixedLocationRemoved { facility: u32, location: u32 },
    #[error(
        "the entry in row {}, column {} of the {} matrix is so much larger than the others that \
         assignments cannot be told apart; make it smaller, or round the others",
        one_based(*row), one_based(*column), if *matrix == 0 { "first" } else { "second" }
    )]
    ImpreciseEntry {
        matrix: usize,
        row: u32,
        column: u32,
    },
    #[error("nothing has the label {label}: labels run from 1 to {count}")]
    UnknownLabel { label: u32, count: usize },
    #[error("{label} cannot be removed, as it is already absent")]
    AlreadyAbsent { label: u32 },
    #[error("{label} cannot be restored, as it is already present")]
    AlreadyPresent { label: u32 },
    #[error(
        "a new row or column needs {needed} entries, one for each label with the new one last, not {found}"
    )]
    BorderLength { found: usize, needed: usize },
    #[error("{0}")]
    Unsuited(&'static str),
    #[error("{0}")]
    Turnover(String),
}

fn some_of(names: &[String]) -> String {
    const SHOWN: usize = 12;
    let shown = names.iter().take(SHOWN);
    let shown = Vec::from_iter(shown.map(|name| name.escape_debug().to_string()));
    match names.len() {
        0 => String::new(),
        1..=SHOWN => format!(", and the names are {}", shown.join(", ")),
        _ => format!(", and the names begin with {}", shown.join(", ")),
    }
}

fn one_based(item: u32) -> u64 {
    u64::from(item) + 1
}
