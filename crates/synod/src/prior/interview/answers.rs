//! Reading what an expert types.

use synod_data::position_of;

/// `3`, `3:1`, `3 to 1`, `75%`, `certain` or `never`. No answer means even odds.
pub(super) fn odds(text: &str) -> Result<f64, String> {
    let number = |text: &str| {
        text.trim().replace(',', ".").parse::<f64>().ok().filter(|number| *number >= 0.0)
    };
    let ratio = text.split_once([':', '/']).or(text.split_once(" to "));
    let odds = match (text.to_lowercase().as_str(), text.strip_suffix('%'), ratio) {
        ("", ..) => Some(1.0),
        ("certain" | "always", ..) => Some(f64::INFINITY),
        ("never" | "impossible", ..) => Some(0.0),
        (_, Some(percent), _) => number(percent).map(|percent| percent / (100.0 - percent)),
        (_, _, Some((one, other))) => {
            number(one).zip(number(other)).map(|(one, other)| one / other)
        }
        _ => number(text),
    };
    odds.filter(|odds| *odds >= 0.0)
        .ok_or_else(|| "give odds such as 3, 1:4 or 75%, or say certain or never".to_owned())
}

pub(super) fn count(text: &str) -> Result<u32, String> {
    text.parse::<u16>().map(u32::from).map_err(|_| "give a whole number, such as 3".to_owned())
}

pub(super) fn items(text: &str) -> impl Iterator<Item = &str> {
    text.split([',', ';']).map(str::trim).filter(|item| !item.is_empty())
}

/// Variables by name, in any case, none of them twice or among `taken`.
pub(super) fn variables(
    text: &str,
    names: &[String],
    taken: &[usize],
) -> Result<Vec<usize>, String> {
    let mut nodes = Vec::new();
    for item in
        if names.iter().any(|name| name == text) { vec![text] } else { items(text).collect() }
    {
        let alike = || names.iter().position(|name| name.to_lowercase() == item.to_lowercase());
        let node = position_of("variable", item, names.iter().map(String::as_str))
            .or_else(|unknown| alike().ok_or(unknown.to_string()))?;
        if taken.contains(&node) || nodes.contains(&node) {
            return Err(format!("`{item}` is already part of this statement; name another"));
        }
        nodes.push(node);
    }
    Ok(nodes)
}

/// Statements by their numbers from 1, ascending, each one of `allowed`.
pub(super) fn statements(text: &str, allowed: &[usize]) -> Result<Vec<usize>, String> {
    let choices =
        || allowed.iter().map(|place| (place + 1).to_string()).collect::<Vec<_>>().join(", ");
    let place = |word: &str| {
        word.parse::<usize>()
            .ok()
            .and_then(|number| number.checked_sub(1))
            .filter(|place| allowed.contains(place))
            .ok_or_else(|| format!("`{word}` is not one of {}", choices()))
    };
    let mut places = text
        .split([',', ' '])
        .filter(|word| !word.is_empty())
        .map(place)
        .collect::<Result<Vec<_>, _>>()?;
    places.sort_unstable();
    places.dedup();
    Ok(places)
}
