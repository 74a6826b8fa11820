//! Numbers as readers see them.

/// Four decimals, but never `0.0000` for something possible.
pub fn probability(p: f64) -> String {
    if p > 0.0 && p < 5e-5 { format!("{p:.1e}") } else { format!("{p:.4}") }
}

/// Two decimals, or nothing for `None`.
pub fn two_places(value: impl Into<Option<f64>>) -> String {
    value.into().map(|value| format!("{value:.2}")).unwrap_or_default()
}

/// Every digit, as a CSV cell wants it, or nothing for `None`.
pub fn all_digits(value: Option<impl ToString>) -> String {
    value.map(|value| value.to_string()).unwrap_or_default()
}

/// A share as a whole percentage.
pub fn percent(share: f64) -> String {
    format!("{:.0}%", 100.0 * share)
}

/// A share as a percentage with one decimal. It rounds as [`thousandths`] does.
pub fn percent_to_a_tenth(share: f64) -> String {
    format!("{:.1}%", f64::from(thousandths(share)) / 10.0)
}

/// A share as a whole number of thousandths, which is how a report stores it for its script.
pub fn thousandths(share: f64) -> u32 {
    (1000.0 * share).round() as u32
}

/// Three decimals, never a negative zero, or nothing for `None`.
pub fn three_places(value: Option<f64>) -> String {
    value.map(|value| format!("{value:.3}").replace("-0.000", "0.000")).unwrap_or_default()
}
