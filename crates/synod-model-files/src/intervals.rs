//! States that a file gives as the bounds of intervals.

use std::borrow::Cow;

/// A name for the interval between each two neighbours among `bounds`, in the style of Synod's bins.
/// The bounds may rise or fall. An interval holds its lower bound, and the highest also its upper one.
pub(crate) fn interval_names(bounds: &[f64]) -> Vec<Cow<'static, str>> {
    let highest = bounds.iter().copied().fold(f64::NEG_INFINITY, f64::max);
    let mut names = Vec::new();
    for &[a, b] in bounds.array_windows() {
        let (low, high) = (a.min(b), a.max(b));
        let name = if low == high {
            format!("{low}")
        } else if high == f64::INFINITY {
            format!(">={low}")
        } else if low == f64::NEG_INFINITY {
            format!("<{high}")
        } else if high == highest {
            format!("{low} to {high}")
        } else {
            format!("{low} to <{high}")
        };
        names.push(name.into());
    }
    names
}

/// The position of the interval among `bounds` that holds `value`.
pub(crate) fn interval_of(bounds: &[f64], value: f64) -> Option<usize> {
    let intervals = || bounds.array_windows().map(|&[a, b]| (a.min(b), a.max(b)));
    let is_point = intervals().position(|(low, high)| low == value && high == value);
    is_point
        .or_else(|| intervals().position(|(low, high)| (low..high).contains(&value)))
        .or_else(|| intervals().position(|(_, high)| high == value))
}
