//! Choosing where to cut a numeric column.

/// Cuts that divide `values` into at most `bins` groups, as equal in size as ties allow.
///
/// Each cut is an observed value above the smallest, so no bin is empty. NaN is a gap.
pub fn quantile_cuts(values: &[f64], bins: usize) -> Vec<f64> {
    let sorted = sorted_without_gaps(values);
    let mut cuts = Vec::new();
    let mut rest = &sorted[..];
    // Each bin takes its share of the remaining values, so that a long run of ties, such as zeros,
    // does not starve the later bins.
    for bins_left in (2..=bins.min(sorted.len())).rev() {
        let ideal = (rest.len() + bins_left / 2) / bins_left;
        let Some(&value) = rest.get(ideal) else { break };
        // A cut cannot separate ties, so it goes to the nearer end of their run.
        let run_ends =
            [rest.partition_point(|&x| x < value), rest.partition_point(|&x| x <= value)];
        let allowed = run_ends.into_iter().filter(|place| (1..rest.len()).contains(place));
        let Some(place) = allowed.min_by_key(|place| place.abs_diff(ideal)) else { break };
        rest = &rest[place..];
        cuts.push(rest[0]);
    }
    cuts
}

/// The values that are not NaN, ascending.
pub(crate) fn sorted_without_gaps(values: &[f64]) -> Vec<f64> {
    let mut sorted: Vec<_> = values.iter().copied().filter(|value| !value.is_nan()).collect();
    sorted.sort_by(f64::total_cmp);
    sorted
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn bins_are_even_and_never_empty() {
        assert_eq!(
            quantile_cuts(&[9.0, 1.0, 2.0, 3.0, f64::NAN, 4.0, 5.0, 6.0, 7.0, 8.0], 3),
            [4.0, 7.0]
        );
        assert_eq!(
            quantile_cuts(&[0.0, 0.0, 0.0, 0.0, 0.0, 0.0, 1.0, 2.0, 3.0, 4.0], 3),
            [1.0, 3.0]
        );
        assert_eq!(quantile_cuts(&[1.0, 5.0, 5.0, 5.0], 4), [5.0]);
        assert_eq!(quantile_cuts(&[2.0, 2.0], 3), []);
    }
}
