//! Finding a city, a facility or a location by what a user calls it.

/// Those of `count` items that have this name, or else the one with this number from 1.
pub(super) fn candidates(name: &str, names: Option<&[String]>, count: usize) -> Vec<u32> {
    let named = (0..).zip(names.unwrap_or_default());
    let named = Vec::from_iter(named.filter_map(|(item, known)| (known == name).then_some(item)));
    match name.parse::<u32>() {
        Ok(number) if named.is_empty() && (1..=count).contains(&(number as usize)) => {
            vec![number - 1]
        }
        _ => named,
    }
}
