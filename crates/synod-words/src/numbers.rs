//! Numbers as readers see them.

/// Four decimals, but never `0.0000` for something possible.
pub fn probability(p: f64) -> String {
    if p > 0.0 && p < 5e-5 { format!("{p:.1e}") } else { format!("{p:.4}") }
}

/// Two decimals, never a negative zero, or nothing for `None`.
pub fn two_places(value: impl Into<Option<f64>>) -> String {
    value.into().map(|value| fixed(value, 2)).unwrap_or_default()
}

/// Every digit, as a CSV cell wants it, or nothing for `None`.
pub fn all_digits(value: Option<impl ToString>) -> String {
    value.map(|value| value.to_string()).unwrap_or_default()
}

/// A share as a whole percentage.
pub fn percent(share: f64) -> String {
    format!("{}%", fixed(100.0 * share, 0))
}

/// A share as a percentage with one decimal.
pub fn percent_to_a_tenth(share: f64) -> String {
    format!("{}%", fixed((1000.0 * share).round() / 10.0, 1))
}

/// `value` with exactly so many `decimals`, and never a negative zero.
pub fn fixed(value: f64, decimals: usize) -> String {
    let text = format!("{value:.decimals$}");
    let is_zero = text.chars().all(|character| "-0.".contains(character));
    if is_zero { text.replace('-', "") } else { text }
}

/// Three decimals, never a negative zero, or nothing for `None`.
pub fn three_places(value: Option<f64>) -> String {
    value.map(|value| fixed(value, 3)).unwrap_or_default()
}

/// `value` with `digits` significant digits of its `unit`, such as a standard deviation, and no trailing zeros.
pub fn to_digits_of(value: f64, unit: f64, digits: usize) -> String {
    let unit = if unit > 0.0 { unit } else { value.abs() };
    let exponent =
        format!("{unit:e}").split_once('e').and_then(|(_, power)| power.parse::<i64>().ok());
    with_decimals(value, (digits as i64 - 1 - exponent.unwrap_or(0)).max(0) as usize)
}

/// `value` with at most so many `decimals`, and never a negative zero.
pub fn with_decimals(value: f64, decimals: usize) -> String {
    let text = format!("{value:.decimals$}");
    let text = if decimals > 0 { text.trim_end_matches('0').trim_end_matches('.') } else { &text };
    if text == "-0" { "0" } else { text }.to_owned()
}
