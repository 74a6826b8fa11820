//! Reading what an expert types. An error is the advice that the expert sees.

use synod_data::{natural_order, position_of};

/// `3`, `3:1`, `3 to 1`, `75%`, `certain` or `never`. No answer means even odds.
pub(super) fn odds(text: &str) -> Result<f64, String> {
    let odds = match text.to_lowercase().as_str() {
        "" => Some(1.0),
        "certain" | "always" => Some(f64::INFINITY),
        "never" | "impossible" => Some(0.0),
        _ => numeric_odds(text),
    };
    odds.filter(|odds| *odds >= 0.0)
        .ok_or_else(|| "give odds such as 3, 1:4 or 75%, or say certain or never".to_owned())
}

/// Odds as a percentage, a ratio or one number.
fn numeric_odds(text: &str) -> Option<f64> {
    if let Some(percent) = text.strip_suffix('%') {
        let percent = non_negative(percent)?;
        return Some(percent / (100.0 - percent));
    }
    match text.split_once([':', '/']).or(text.split_once(" to ")) {
        Some((in_favour, against)) => Some(non_negative(in_favour)? / non_negative(against)?),
        None => non_negative(text),
    }
}

/// A number with a decimal point or a decimal comma.
fn non_negative(text: &str) -> Option<f64> {
    text.trim().replace(',', ".").parse().ok().filter(|number| *number >= 0.0)
}

/// The power to raise all odds to. It may be written as odds are, such as `1/2`.
pub(super) fn temper(text: &str) -> Result<f64, String> {
    match odds(text) {
        Ok(temper) if temper <= 1.0 => Ok(temper),
        _ => Err("give a number from 0 to 1".to_owned()),
    }
}

/// A number of parents or children.
pub(super) fn count(text: &str) -> Result<u32, String> {
    text.parse::<u16>().map(u32::from).map_err(|_| "give a whole number, such as 3".to_owned())
}

/// The position, counted from 0, of the entry with this number in a list that is numbered from 1.
pub(super) fn position(text: &str) -> Option<usize> {
    text.parse::<usize>().ok()?.checked_sub(1)
}

/// What stands between commas or semicolons.
pub(super) fn items(text: &str) -> impl Iterator<Item = &str> {
    text.split([',', ';']).map(str::trim).filter(|item| !item.is_empty())
}

/// The names of the study's variables, sorted.
pub(super) fn new_variables(text: &str) -> Result<Vec<String>, String> {
    let mut names: Vec<_> = items(text).map(str::to_owned).collect();
    names.sort_by(|a, b| natural_order(a, b));
    names.dedup();
    if names.len() < 2 {
        return Err("name at least two, such as: age, weight, relapse".to_owned());
    }
    Ok(names)
}

/// Variables by name, in any case, none of them twice or among `taken`.
pub(super) fn variables(
    text: &str,
    names: &[String],
    taken: &[usize],
) -> Result<Vec<usize>, String> {
    // A name may itself hold a comma.
    let is_one_name = names.iter().any(|name| name == text);
    let typed = if is_one_name { vec![text] } else { items(text).collect() };
    let mut nodes = Vec::new();
    for item in typed {
        let node = find_variable(item, names)?;
        if taken.contains(&node) || nodes.contains(&node) {
            return Err(format!("`{item}` is already part of this statement; name another"));
        }
        nodes.push(node);
    }
    Ok(nodes)
}

/// The variable with exactly this name, or else the first that differs only in case.
fn find_variable(typed: &str, names: &[String]) -> Result<usize, String> {
    position_of("variable", typed, names.iter().map(String::as_str)).or_else(|unknown| {
        let lowered = typed.to_lowercase();
        let in_any_case = names.iter().position(|name| name.to_lowercase() == lowered);
        in_any_case.ok_or_else(|| unknown.to_string())
    })
}

/// The positions of statements that are given by their numbers, ascending. Each must be among `allowed`.
pub(super) fn statements(text: &str, allowed: &[usize]) -> Result<Vec<usize>, String> {
    let mut chosen = Vec::new();
    for word in text.split([',', ' ']).filter(|word| !word.is_empty()) {
        let Some(statement) = position(word).filter(|statement| allowed.contains(statement)) else {
            let numbers: Vec<_> =
                allowed.iter().map(|position| (position + 1).to_string()).collect();
            return Err(format!("`{word}` is not one of {}", numbers.join(", ")));
        };
        chosen.push(statement);
    }
    chosen.sort_unstable();
    chosen.dedup();
    Ok(chosen)
}
